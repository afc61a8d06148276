"""How the bots play by post. What holds of both games is in `century/test_bots.py`."""

import pytest
from games.century.table import heap, one_among, small_deck
from games.century_postal.table import Postal, bid, claim
from support import player, run

import sim
from sim.games import century_postal
from sim.games.century_postal.state import Move as Order
from sim.games.century_postal.state import place_and_amount
from sim.kernel import kind_of


def test_a_scavenger_wins_most_of_the_pots():
    rows, own = one_among(century_postal.GAME, "scavenger", "default", 100)
    assert rows.seat_columns["pots"][own].sum() > rows.seat_columns["pots"][~own].sum()


def test_a_postal_claim_gets_a_fallback():
    table = Postal(turn_cap=1)
    table.lay_points("GGGG", "RRRR")
    table.state.points.length = 2
    table.give(0, "GGGG")
    table.give(1, "YYRRGGGG")
    table.begin()
    table.write(claim(1))
    while table.state.to_move == 1:
        table.play(table.choice_of("default"))
    table.write()
    assert table.players["card_points"].tolist() == [12, 8, 0]


@pytest.mark.parametrize(("cubes", "wanted"), [("YYYYYYYYY", "YYY→RRR"), ("GGGGGG", "GGG→BBB")])
def test_it_bids_first_for_the_card_that_suits_its_caravan(cubes, wanted):
    table = Postal(turn_cap=4)
    table.lay_merchants("GGG→BBB", "YYY→RRR")
    table.lay_points("RRRRR", "BBBBB")
    table.state.merchants.length = 2
    table.give(0, cubes)
    table.begin()
    table.play(Order.NO_PLAY, Order.NO_CLAIM)
    move = table.choice_of("default")
    assert kind_of(move) == Order.BID
    assert table.merchants()[place_and_amount(move)[0]] == table.card(wanted)


@pytest.mark.parametrize(
    ("tie", "knobs", "move"),
    [
        (2, {}, bid(1, 2)),
        (2, {"raising": 1}, bid(1, 3)),
        (5, {"raising": 1}, bid(1, 5)),
        (2, {"yielding": 1}, Order.NO_CARD),
    ],
)
def test_after_a_tie_it_bids_as_before_or_outbids_it_or_gives_way(tie, knobs, move):
    table = Postal()
    table.lay_merchants("GGG→BBB", "YYY→RRR")
    table.state.merchants.length, table.state.merchants.deck = 2, 0
    table.turn([bid(2, tie)], [bid(2, tie)], [Order.UNSPECIFIED_CARD])
    table.give(1, "YYYYYYYYY")
    table.begin()
    table.play(Order.NO_PLAY, Order.NO_CLAIM)
    assert table.choice_of("default", shading=0, blind=0, engine=5, **knobs) == move


def test_if_it_may_not_bid_for_a_card_it_bids_for_another():
    table = Postal()
    table.lay_merchants("YYY→RRR", "YY→RR")
    table.state.merchants.length = 2
    table.give(0, "YYYYYYYYY")
    table.begin()
    table.play(Order.NO_PLAY, Order.NO_CLAIM)
    bot, knobs, *_ = player(table.game, "default", blind=0)

    def place_chosen(moves):
        move = bot.choose(table.state, table.rules, moves, knobs[0], table.luck.seat[0])
        return kind_of(move), place_and_amount(move)[0]

    moves = table.listed()
    assert place_chosen(moves) == (Order.BID, 0)
    allowed = table.moves()[4:]  # Without the four bids for the first card.
    moves.move[: len(allowed)], moves.count = allowed, len(allowed)
    assert place_chosen(moves) == (Order.BID, 1)


@pytest.mark.parametrize(("pot", "kind"), [("", Order.NO_POT_BID), ("YYRG", Order.BID_FOR_POT)])
def test_it_bids_only_for_a_pot_with_something_in_it(pot, kind):
    table = Postal()
    table.state.pot = heap(pot)
    table.play(Order.NO_PLAY, Order.NO_CLAIM, Order.NO_CARD)
    assert kind_of(table.choice_of("default")) == kind


def test_if_it_must_discard_before_it_claims_it_keeps_the_cubes_for_the_claim():
    table = Postal(turn_cap=1, limit_applies="after_each_gain")
    table.lay_points("YYBBB")
    table.state.points.length = 1
    table.give(0, "GGGGGGGBBB")
    table.players[0].hand = 1 << table.card("get YY")
    table.begin()
    while table.state.to_move == 0:
        table.play(table.choice_of("default"))
    table.write()
    table.write()
    assert (table.cubes(0), table.players[0].card_points) == ("GGGGG", 14)


def test_the_postal_study_judges_every_card_at_1_and_the_better_ones_at_5():
    found = run("century-postal-cards", games=60, players=3, rules=small_deck())
    assert "century-postal-cards" in sim.describe("century-postal")
    assert found.findings["question"].value_counts(sort=False).tolist() == [3, 3]
    assert "these clearly gain" in found.findings["answer"][0]
    assert found.findings["measure"][0] == "the win rate added by best get YYRRGGB"
    at_one = " ".join(found.findings["answer"][3:])
    assert all(at_one.count(name) == 1 for name in ["best get", *(f"M0{n}" for n in range(1, 8))])
    (dear,) = found.out.glob("at-5-*/")
    given = sim.load(dear).seats.query("seat == 1 and condition > 0")
    assert (given["points_for_cards"] + given["cubes_for_cards"] >= 5).all()
