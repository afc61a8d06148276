"""The face-to-face rules of Century, and the check figures of its cards."""

import itertools
from collections import Counter

import numpy as np
import pytest
from games.century.table import FaceToFace, heap
from support import near, rules_for

from sim.games.century import GAME, cubes
from sim.games.century.cards import draw
from sim.games.century.cubes import LETTERS
from sim.games.century.state import Move
from sim.kernel import GAME_OVER, InputError, move_of

WORTH = np.array([1, 2, 3, 4])
RULES = rules_for(GAME, 4)[0]
MERCHANTS = RULES.merchant_cards[: RULES.merchant_cards_count]
TRADES = MERCHANTS[MERCHANTS["pay"].any(axis=1)]
POINT_CARDS = RULES.point_cards[: RULES.point_cards_count]


def claim(place):
    return move_of(Move.CLAIM, place)


def acquire(place, payment=""):
    left = [move_of(Move.LEAVE_CUBE, LETTERS.index(letter)) for letter in payment]
    return move_of(Move.ACQUIRE, place), *left


def discard(letter):
    return move_of(Move.DISCARD, LETTERS.index(letter))


def claim_at(table, place):
    """The seat to move is handed the cubes, and claims."""
    table.players[table.state.to_move].cubes = table.rules.cost[table.state.points.cards[place]]
    table.play(claim(place))


def test_packed_cubes_add_up_as_counts_do():
    heaps = [*itertools.product((0, 1, 6), repeat=4), (500, 0, 300, 2)]
    for one, other in itertools.product(heaps, heaps[::4]):
        held, price = cubes.packed(one), cubes.packed(other)
        assert cubes.can_pay(held, price) == (np.array(one) >= other).all()
        assert cubes.is_heap(held - price) == (np.array(one) >= other).all()
        assert cubes.missing(held, price) == cubes.packed(np.maximum(np.subtract(other, one), 0))
        assert (cubes.count(held), cubes.worth(held)) == (sum(one), WORTH @ one)
    assert cubes.trimmed(heap("YYRRGB"), 3) == heap("RGB")


@pytest.mark.parametrize("text", ["", "BB", "YYGB", "YYYRRGGGGB"])
def test_the_cheapest_cubes_are_the_first_to_go(text):
    for number in range(len(text) + 2):
        assert cubes.cheapest(heap(text), number) == heap(text[:number])
        assert cubes.trimmed(heap(text), len(text) - number) == heap(text[number:])


def test_the_merchant_deck_has_8_spice_cards_1_upgrade_and_34_trades_all_different():
    spices = MERCHANTS[~MERCHANTS["pay"].any(axis=1) & (MERCHANTS["upgrades"] == 0)]
    assert (len(MERCHANTS), len(spices), len(TRADES)) == (43, 8, 34)
    assert [steps for steps in MERCHANTS["upgrades"] if steps] == [3]
    assert len({(*card.pay, *card.get) for card in MERCHANTS}) == 43
    assert spices["get"].sum(axis=0).tolist() == [11, 4, 2, 1]
    assert TRADES["pay"].sum(axis=0).tolist() == [34, 20, 15, 9]
    assert TRADES["get"].sum(axis=0).tolist() == [27, 27, 26, 18]


def test_every_trade_raises_worth_and_returns_no_colour_that_it_takes():
    assert Counter((TRADES["get"] - TRADES["pay"]) @ WORTH) == {1: 5, 2: 19, 3: 7, 4: 3}
    assert not (TRADES["get"] * TRADES["pay"]).any()


def test_the_36_point_cards_differ_and_total_468():
    costs, points = POINT_CARDS["cost"], POINT_CARDS["points"]
    assert len({tuple(cost) for cost in costs}) == len(costs) == 36
    assert (points.sum(), points.min(), points.max()) == (468, 6, 20)
    assert costs.sum(axis=0).tolist() == [37, 46, 46, 46]
    assert Counter(costs.sum(axis=1)) == {4: 13, 5: 15, 6: 8}


def test_a_point_card_scores_its_worth_and_more_for_three_or_four_colours():
    colours = (POINT_CARDS["cost"] > 0).sum(axis=1)
    assert (POINT_CARDS["points"] == POINT_CARDS["cost"] @ WORTH + np.maximum(colours - 2, 0)).all()


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_setup(players):
    table = FaceToFace(players)
    caravans = ["YYY", "YYYY", "YYYY", "YYYR", "YYYR"]
    assert [table.cubes(seat) for seat in range(players)] == caravans[:players]
    assert (table.state.points.length, table.state.merchants.length) == (5, 6)
    assert table.state.gold == table.state.silver == 2 * players
    assert table.told().count("holds get YY, upgrade 2; has played nothing") == players
    assert "Deck: 37" in table.told()


def test_each_card_left_in_a_deck_is_as_likely_as_another():
    rng, draws = FaceToFace().luck.table, 900
    drawn = Counter(draw(rng, 0b100101, 8) for _ in range(draws))
    assert drawn.keys() == {0, 2, 5}
    assert all(near(times / draws, 1 / 3, draws) for times in drawn.values())


def test_a_spice_card_gives_its_cubes_once_and_stays_played():
    table = FaceToFace(2)
    table.use("get YY")
    table.play(Move.REST)
    assert table.cubes(0) == "YYYYY"
    assert table.plays("get YY") == {}


def test_upgrades_may_be_spread_stacked_or_left_unused():
    table = FaceToFace()
    table.give(0, "YG")
    assert table.plays("upgrade 2").keys() == {"YG", "RG", "YB", "GG", "RB"}


def test_upgrade_3_takes_a_yellow_to_brown_and_no_further():
    table = FaceToFace()
    table.give(0, "YB", "upgrade 3")
    assert table.plays("upgrade 3").keys() == {"YB", "RB", "GB", "BB"}


def test_a_trade_is_made_once_or_as_often_as_can_be_paid_for():
    table = FaceToFace()
    table.give(0, "YYYYYYY", "YYY→B")
    assert table.plays("YYY→B").keys() == {"YYYYB", "YBB"}


def test_a_trade_needs_the_very_colours():
    table = FaceToFace()
    table.give(0, "YYYGGB", "YR→B", "YYG→BB")
    assert table.plays("YR→B") == {}
    assert table.plays("YYG→BB").keys() == {"YGBBB"}


def test_the_first_merchant_is_free_and_the_row_slides():
    table = FaceToFace()
    row = table.merchants()
    table.play(*acquire(0))
    assert table.cubes(0) == "YYY"
    assert table.players[0].hand >> row[0] & 1
    assert table.merchants()[:5] == row[1:]
    assert table.merchants()[5] not in row


def test_an_acquire_leaves_a_chosen_cube_on_each_card_passed_over():
    table = FaceToFace()
    table.give(0, "YRGB")
    table.play(*acquire(3, "BYG"))
    assert table.cubes(0) == "R"
    assert table.state.lying_on[:4].tolist() == [heap("B"), heap("Y"), heap("G"), 0]


def test_cubes_come_with_their_card_and_slide_with_the_others():
    table = FaceToFace()
    table.give(0, "YRGB")
    table.play(*acquire(3, "BYG"), *acquire(1, "Y"))
    assert table.cubes(1) == "YYYY"
    assert table.state.lying_on[:3].tolist() == [heap("YB"), heap("G"), 0]


def test_cubes_on_a_card_cannot_help_to_pay_for_it():
    table = FaceToFace()
    table.give(0, "Y")
    table.state.lying_on[2] = heap("YYY")
    assert table.offered(Move.ACQUIRE) == [0, 1]


def test_with_no_merchant_deck_the_row_shrinks():
    table = FaceToFace()
    table.state.merchants.deck = 0
    for _ in range(6):
        table.play(*acquire(0))
    assert table.merchants() == table.offered(Move.ACQUIRE) == []


def test_a_rest_takes_back_every_played_card():
    table = FaceToFace(2)
    table.use("get YY")
    table.play(Move.REST)  # With nothing played, a pass.
    table.use("upgrade 2", "YYYRR")
    table.play(Move.REST, Move.REST)
    assert table.holds(0, "get YY") and table.holds(0, "upgrade 2")
    assert table.cubes(0) == "YYYRR"


def test_a_claim_takes_the_exact_cubes_and_the_row_slides():
    table = FaceToFace()
    table.lay_points("YYRR", "GGGG", "YYGG", "RRRR", "YYRB")
    table.give(0, "YYRGGB")
    row = table.row(table.state.points)
    assert table.offered(Move.CLAIM) == [2, 4]
    table.play(claim(2))
    assert (table.cubes(0), table.players[0].card_points) == ("RB", 8)
    assert table.row(table.state.points)[:4] == [*row[:2], *row[3:]]
    assert table.state.points.length == 5


@pytest.mark.parametrize(
    ("gold", "silver", "coins"),
    [
        (2, 2, ["gold", "silver", ""]),
        (2, 0, ["gold", "", ""]),
        (0, 2, ["silver", "", ""]),
        (0, 0, ["", "", ""]),
    ],
)
def test_coins_go_with_the_first_two_places(gold, silver, coins):
    for place, coin in enumerate(coins):
        table = FaceToFace()
        table.state.gold, table.state.silver = gold + 1, silver
        claim_at(table, 0)
        claim_at(table, place)
        assert (table.players[1].gold, table.players[1].silver) == (
            coin == "gold",
            coin == "silver",
        )
        assert (table.players[0].gold, table.players[0].silver) == (1, 0)


def test_a_caravan_is_cut_to_ten_as_its_owner_likes_and_no_further():
    table = FaceToFace()
    table.give(0, "YYYYYYYYGB")
    table.use("get YY")
    assert table.moves() == [discard(letter) for letter in "YGB"]
    table.play(discard("B"), discard("Y"))
    assert (table.cubes(0), table.state.to_move) == ("YYYYYYYYYG", 1)


def test_the_limit_also_follows_an_acquire():
    table = FaceToFace()
    table.give(0, "YYYYYYYYY")
    table.state.lying_on[0] = heap("RR")
    table.play(*acquire(0), discard("Y"))
    assert (table.cubes(0), table.state.to_move) == ("YYYYYYYYRR", 1)


@pytest.mark.parametrize(("players", "goal"), [(2, 6), (3, 6), (4, 5), (5, 5)])
def test_the_last_point_card_ends_the_game_once_the_round_is_played_out(players, goal):
    table = FaceToFace(players)
    table.players[0].claims = goal - 2
    for _ in range(2):
        claim_at(table, 2)
        table.play(*[Move.REST] * (players - 1))
    assert (table.state.to_move, table.state.round) == (GAME_OVER, 2)


def test_the_last_seat_ends_the_game_at_once():
    table = FaceToFace(2)
    table.players[1].claims = 5
    table.play(Move.REST)
    claim_at(table, 2)
    assert table.state.to_move == GAME_OVER


def test_the_score_is_cards_coins_and_cubes_other_than_yellow():
    table = FaceToFace(2)
    table.give(0, "YYRGGB", "get B")
    table.players[0].card_points, table.players[0].gold, table.players[0].silver = 50, 2, 1
    assert table.scores() == [50 + 6 + 1 + 4, 0]


def test_of_tied_players_the_one_who_moved_last_wins():
    table = FaceToFace(4)
    table.players["card_points"] = 40, 40, 40, 30
    assert table.wins() == [0, 0, 1, 0]


def test_a_gift_starts_in_hand_and_leaves_the_other_cards_in_their_order():
    usual = FaceToFace().merchants()
    table = FaceToFace(**{"gift@2": usual[0] + 1})
    assert table.players[1].hand - table.players[0].hand == 1 << usual[0]
    assert table.merchants()[:5] == usual[1:]
    GAME.check(table.state, table.rules)


def test_different_moves_read_differently():
    table = FaceToFace()
    table.give(0, "YYYYRRGGB", "upgrade 3", "YY→G", "B→GG")
    told = [GAME.tell_move(table.state, table.rules, move) for move in table.moves()]
    assert len(set(told)) == len(told) > 30
    assert {"plays YY→G twice", "plays upgrade 3 (Y to B)", "passes"} < set(told)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"merchant_cards.M01.get_y": 0}, '"M01" must either get cubes, or only upgrade'),
        ({"merchant_cards.M09.pay_y": 1}, '"M09" must either get cubes, or only upgrade'),
        ({"merchant_cards.M10.get_y": 3}, '"M10" must not get a colour that it pays'),
        ({"cards_to_end": 10}, "point_cards has 36 cards, and needs 37"),
        ({"gift@2": 44}, "gift@2 is 44, but merchant_cards has only 43 rows"),
        ({"caravan_limit": 3}, "gives seat 2 more than the caravan_limit"),
        (
            {f"merchant_cards.M0{n}.get_{c}": 0 for n in range(1, 9) for c in "yrgb"}
            | {f"merchant_cards.M0{n}.upgrades": 4 for n in range(1, 9)},
            "too many ways",
        ),
    ],
)
def test_rules_that_cannot_be_played_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        rules_for(GAME, 4, rules)
