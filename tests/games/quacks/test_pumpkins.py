"""The Books of Pumpkins, and each reading of them. A player starts with one ruby."""

import pytest
from games.quacks.table import (
    B1,
    B2,
    B4,
    BLACK,
    BOOM,
    G1,
    G2,
    G4,
    LOCO,
    O1,
    O6,
    PURPLE,
    R1,
    R2,
    R4,
    W1,
    W2,
    W3,
    Y1,
    Y2,
    Y4,
    Table,
    buy,
    take,
)
from games.quacks.table import blank_die as blank_die

from sim.games.quacks.state import Card, Move, Phase, Question
from sim.kernel import move_of

pytestmark = pytest.mark.usefixtures("blank_die")


def pumpkin_books(players=2, **rules):
    return Table(players, books="pumpkin", **rules)


def move(index):
    return move_of(Move.MOVE_PUMPKIN, index)


@pytest.mark.parametrize(
    ("chips", "rubies"),
    [
        ((G1, W2, O1, O1, W1), 1),  # The book's own example.
        ((G4, W1, O1, O1, O6), 1),
        ((G1, G1, G1, O1, O1, O1), 3),
        ((G1, G1, O1, W1, W1, O1), 1),
        ((O1, O1, O1), 0),
        ((G1, W3, W3, O1, W2), 1),
    ],
)
def test_green_pays_for_pumpkins_in_the_last_three_up_to_the_greens(chips, rubies):
    assert pumpkin_books().draw(*chips).stop().me.rubies == 1 + rubies


def test_yellow_moves_pumpkins_to_the_next_spaces_and_leaves_gaps():
    table = pumpkin_books().draw(O1, O6, W1, O1, Y2)
    assert table.moves() == [move(0), move(1), move(3), Move.PASS]
    table.play(move(1))
    assert table.offered(Move.MOVE_PUMPKIN) == [0, 2]
    table.play(move(0))
    assert (table.chips(), table.spaces()) == ([W1, O1, Y2, O6, O1], [8, 9, 11, 12, 13])
    assert table.state.question == Question.BREW


def test_yellow_moves_a_pumpkin_once_and_a_later_yellow_moves_it_again():
    table = pumpkin_books(card=Card.PUMPKIN_PATCH_PARTY).draw(O1, Y4)
    table.play(move(0))
    assert (table.spaces(), table.state.question) == ([6, 7], Question.BREW)
    table.draw(Y1).play(move(1))
    assert table.spaces() == [6, 8, 9]


def test_yellow_moves_only_the_pumpkins_that_fit():
    table = pumpkin_books()
    table.me.droplet = 45
    table.draw(O1, O1, Y4).play(move(0))
    assert (table.spaces(), table.moves()) == ([47, 51, 52], [Move.STOP])


def test_a_moved_pumpkin_counts_for_green_and_for_blue():
    table = pumpkin_books().draw(O1, G1, W1, W2, Y1)
    table.play(move(0))
    assert table.draw(B1).offered(Move.TAKE_CHIP)
    table.play(Move.PASS)
    table.draw(W2)
    assert table.stop().me.rubies == 2


def test_if_yellow_closes_gaps_the_later_chips_slide_back():
    table = pumpkin_books(yellow_closes_gaps=True).draw(W1, O1, W2, Y1)
    table.play(move(1))
    assert (table.chips(), table.spaces()) == ([W1, W2, Y1, O1], [1, 3, 4, 5])


@pytest.mark.parametrize(("rules", "last"), [({}, 5), ({"yellow_uses_up_red": False}, 6)])
def test_a_moved_pumpkin_uses_up_a_red_and_gains_nothing_from_it(rules, last):
    table = pumpkin_books(**rules).draw(O1, R1, Y1)
    table.play(move(0))
    assert table.draw(O1).spaces() == [2, 3, 4, last]


def test_red_pushes_the_next_pumpkins_one_space_each():
    assert pumpkin_books().draw(R2, W1, O1, O6, O1).spaces() == [2, 3, 5, 12, 13]


@pytest.mark.parametrize(("queue", "spaces"), [(False, [5, 7, 8, 9]), (True, [5, 7, 9, 10])])
def test_several_reds_overlap_or_queue(queue, spaces):
    assert pumpkin_books(reds_queue=queue).draw(R2, R1, O1, O1, O1, O1).spaces()[2:] == spaces


def test_reds_space_is_added_after_other_effects():
    table = pumpkin_books(yellow_book="set2", card=Card.PUMPKIN_PATCH_PARTY)
    assert table.draw(R1, Y1, O1).spaces() == [1, 2, 6]


def test_red_may_be_declined_and_ends_with_the_round():
    table = pumpkin_books().draw(R1, R4)
    table.play(Move.DECLINE)
    assert table.draw(O1, O1).spaces() == [1, 5, 7, 8]
    assert pumpkin_books().draw(R1).stop().finish_round().draw(O1).spaces() == [1]


ONES, TWOS, FOURS = [G1, B1, R1, Y1], [G2, B2, R2, Y2, PURPLE, BLACK], [G4, B4, R4, Y4]


@pytest.mark.parametrize(
    ("blue", "rules", "trades"),
    [
        (B1, {}, ONES),
        (B2, {}, TWOS),
        (B4, {"orange_6": True}, FOURS),
        (B2, {"round": 1, "chips.red_2.in_box": 0}, [G2, B2, BLACK]),
        (B2, {"blue_lower_rows": True}, ONES + TWOS),
        (B4, {"blue_lower_rows": True}, ONES + TWOS + FOURS),
    ],
)
def test_blue_trades_by_its_row(blue, rules, trades):
    assert pumpkin_books(**rules).draw(O1, blue).offered(Move.TAKE_CHIP) == sorted(trades)


def test_blue_needs_a_pumpkin_just_before_it():
    assert not pumpkin_books().draw(O1, W1, B1).offered(Move.TAKE_CHIP)
    table = pumpkin_books().draw(O1, W1)
    table.play(Move.USE_FLASK)
    assert table.draw(B1).offered(Move.TAKE_CHIP)


@pytest.mark.parametrize(("stays", "locoweed_on"), [(False, 4), (True, 5)])
def test_blue_gives_up_the_pumpkin_for_a_chip_that_waits_a_round(stays, locoweed_on):
    table = pumpkin_books(blue_leaves_pumpkin=stays).fill_bag().draw(O1, B2)
    table.play(take(BLACK))
    assert (table.pot.tip, table.me.bag.size, table.state.supply[O1]) == (3, 0, 19)
    assert table.draw(LOCO).pot.tip == locoweed_on
    table.stop().finish_round()
    assert table.me.bag.count.nonzero()[0].tolist() == [B2, BLACK, LOCO]


def test_a_traded_pumpkin_that_stays_cannot_be_traded_again():
    table = pumpkin_books(blue_leaves_pumpkin=True).draw(O1, B1)
    table.play(take(G1))
    table.draw(Y1).play(move(0))
    assert not table.draw(B1).offered(Move.TAKE_CHIP)


# Pumpkins on spaces 6, 12, 18 and 26, worth 1, 2, 4 and 6. Purples on 19 and 20, worth 4 each.
PURPLE_POT = O6, O6, O6, PURPLE, PURPLE, O6


@pytest.mark.parametrize(
    ("rules", "coins"),
    [({}, 6 + 4), ({"purple_first_placed": True}, 1 + 2), ({"purple_own_spaces": True}, 4 + 4)],
)
def test_purple_spends_the_points_under_a_pumpkin_for_each_purple(rules, coins):
    table = pumpkin_books(**rules).draw(*PURPLE_POT).stop()
    assert (table.state.phase, table.state.coins) == (Phase.GREEN, coins)


def test_purple_counts_no_more_chips_than_there_are_pumpkins():
    table = pumpkin_books(purple_own_spaces=True).draw(G4, G4, G4, O6, PURPLE, W3, PURPLE).stop()
    assert table.state.coins == 5


def test_purples_purchase_is_apart_from_the_usual_one_even_after_an_explosion():
    table = pumpkin_books().draw(*PURPLE_POT, *BOOM).stop()
    table.play(buy(R1))
    assert table.on_sale() == [O1, G1, B1, Y1]
    table.play(buy(O1))
    assert (table.state.coins, table.me.points) == (25, 0)
    assert table.offered(Move.TAKE_POINTS) == [9]
    assert R1 in table.on_sale()


@pytest.mark.parametrize(("scores", "points"), [(True, 2), (False, 0)])
def test_purples_coins_become_points_in_the_last_round(scores, points):
    table = pumpkin_books(round=9, purple_scores_last_round=scores).draw(*PURPLE_POT).stop()
    assert table.me.points == points + 6 + 21 // 5


ONE, TWO, THREE, NEITHER = (O1, BLACK), (BLACK, W1, O1), (O1, W2, BLACK, W3, W1, O1), (BLACK,)


@pytest.mark.parametrize(
    ("pots", "needs_both", "droplets", "rubies"),
    [
        ((ONE, TWO), True, [1, 0], [0, 0]),
        ((TWO, TWO), True, [0, 0], [1, 1]),
        ((NEITHER, THREE), True, [0, 1], [0, 0]),
        ((NEITHER, NEITHER), True, [0, 0], [0, 0]),
        ((NEITHER, NEITHER), False, [0, 0], [1, 1]),
        ((THREE, ONE, TWO), True, [0, 1, 0], [0, 0, 1]),
        ((ONE, ONE, TWO), True, [1, 1, 0], [0, 0, 0]),
        ((TWO, THREE, ONE, TWO), True, [0, 0, 1, 0], [1, 0, 0, 1]),
        ((TWO, NEITHER, NEITHER), True, [1, 0, 0], [0, 0, 0]),
        ((TWO, NEITHER, NEITHER), False, [1, 0, 0], [0, 1, 1]),
        ((NEITHER, NEITHER, NEITHER), False, [0, 0, 0], [0, 0, 0]),
        (((BLACK, O6), THREE), True, [0, 1], [0, 0]),  # Empty spaces count.
    ],
)
def test_black_rewards_the_shortest_distance_to_a_pumpkin(pots, needs_both, droplets, rubies):
    table = pumpkin_books(len(pots), starting_rubies=0, black_needs_both=needs_both)
    table.rules.track["rubies"] = 0
    for seat, chips in enumerate(pots):
        table.draw(*chips, seat=seat)
    table.stop()
    assert (table.each("droplet"), table.each("rubies")) == (droplets, rubies)


@pytest.mark.parametrize(("pumpkins", "value"), [(0, 1), (1, 2), (3, 4), (5, 4)])
def test_locoweed_is_worth_one_more_than_the_pumpkins(pumpkins, value):
    assert pumpkin_books().draw(*[O1] * pumpkins, LOCO).pot.tip == pumpkins + value


def test_locoweed_is_capped_before_it_is_doubled():
    assert pumpkin_books(yellow_book="set2").draw(*[O1] * 4, Y1, LOCO).pot.tip == 5 + 8


def test_a_locoweed_that_copies_a_pumpkin_is_one():
    assert pumpkin_books(locoweed_book="set6").draw(R2, O1, LOCO).spaces() == [2, 4, 6]
