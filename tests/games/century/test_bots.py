"""How the bots of both games of Century play, and the studies of the merchant cards."""

from pathlib import Path

import numpy as np
import pytest
from games.century.table import FaceToFace, Postal, claim, heap
from support import player, rules_for, run

import sim
from sim.engine.match import Match
from sim.games import century, century_postal
from sim.games.century.rules import DATA
from sim.games.century.state import Move
from sim.games.century_postal.state import Move as Order
from sim.games.century_postal.state import place_and_amount
from sim.kernel import kind_of, move_of

HOUSE = ["rusher", "builder", "scavenger"]
face_to_face, by_post = (pytest.mark.xdist_group(name) for name in ("century", "century-postal"))
each_game = pytest.mark.parametrize(
    "game",
    [
        pytest.param(century.GAME, id="century", marks=face_to_face),
        pytest.param(century_postal.GAME, id="century-postal", marks=by_post),
    ],
)


def one_among(game, bot, others, games, players=4):
    """The rows, and which seats the one bot held. It takes each seat in turn."""
    bots = [player(game, others), player(game, bot)]
    seating = np.eye(players, dtype=int)[np.arange(games) % players]
    rows = Match(game, rules_for(game, players), bots, checked=True).play(1, 0, seating)
    return rows, seating == 1


@each_game
@pytest.mark.parametrize("rival", HOUSE)
def test_default_beats_a_table_of_each_house_bot(game, rival):
    rows, own = one_among(game, "default", rival, 400)
    assert rows.seats["win"][own].mean() > 0.25 + 4 * (0.25 * 0.75 / 400) ** 0.5


@face_to_face
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_face_to_face_default_finishes_and_scores_at_least_1_7_points_a_round(players):
    rows, _ = one_among(century.GAME, "default", "default", 100, players)
    assert rows.games["finished"].all()
    assert rows.seats["score"].mean() / rows.games["rounds"].mean() >= 1.7


@each_game
def test_a_rusher_claims_cheaper_cards_and_a_builder_gains_more_merchants(game):
    rows, own = one_among(game, "rusher", "default", 100)
    points, claims = rows.seat_columns["card_points"], rows.seat_columns["claims"]
    assert points[own].sum() / claims[own].sum() < points[~own].sum() / claims[~own].sum() - 0.5
    rows, own = one_among(game, "builder", "default", 100)
    assert rows.seat_columns["merchants"][own].mean() > rows.seat_columns["merchants"][~own].mean()


@by_post
def test_a_scavenger_wins_most_of_the_pots():
    rows, own = one_among(century_postal.GAME, "scavenger", "default", 100)
    assert rows.seat_columns["pots"][own].sum() > rows.seat_columns["pots"][~own].sum()


def test_it_trades_towards_a_point_card():
    table = FaceToFace()
    table.lay_points("BBBBB", "GGGGG", "RRRRR", "RRRR", "YYRR")
    table.give(0, "YYGGGGB", "GG→BB", "G→RR")
    table.state.merchants.length = 0
    assert table.choice_of("default") == table.plays("GG→BB")["YYBBBBB"]


@pytest.mark.parametrize(("rival_points", "claims"), [(40, True), (90, False)])
def test_it_ends_the_game_only_when_that_wins(rival_points, claims):
    table = FaceToFace(2)
    table.lay_points("GGGG", "BBBB", "YYRR")
    table.give(0, "YYRR")
    table.players["card_points"], table.players["claims"] = (50, rival_points), (5, 3)
    assert (table.choice_of("default") == move_of(Move.CLAIM, 2)) == claims


def test_it_discards_what_its_point_card_does_not_need():
    table = FaceToFace()
    table.lay_points("YYBBB")
    table.state.points.length = 1
    table.give(0, "RRRRRRBBB")
    table.use("get YY")
    assert table.choice_of("default") == move_of(Move.DISCARD, 1)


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


def small_deck():
    """Seven of the spice cards, and one far better that gets seven cubes."""
    lines = (DATA / "merchant-cards.csv").read_text().splitlines()[:8]
    Path("deck.csv").write_text("\n".join([*lines, "best,0,0,0,0,2,2,2,1,0"]))
    return {"merchant_cards": "deck.csv"}


@face_to_face
def test_the_face_to_face_study_ranks_cards_by_what_a_gift_adds():
    found = run("century-cards", games=200, players=2, rules=small_deck())
    assert "century-cards" in sim.describe("century")
    assert found.findings["answer"][0].startswith("best get YYRRGGB ranks 1 of 8")
    (gifts,) = found.out.glob("gifts-*/")
    wins = sim.load(gifts).seats.query("seat == 1").groupby("variant", observed=True)["win"].mean()
    assert found.findings["size"][0] == pytest.approx(wins.max() - wins["no gift"])


@by_post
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
