"""The official books of Quacks. A player starts with one ruby."""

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
    put,
    take,
)
from games.quacks.table import blank_die as blank_die

from sim.games.quacks.state import Card, Move, Question
from sim.kernel import move_of

pytestmark = pytest.mark.usefixtures("blank_die")


def purples(count):
    return move_of(Move.USE_PURPLES, count)


def with_blacks(*counts):
    table = Table(len(counts), starting_rubies=0)
    for seat, count in enumerate(counts):
        table.draw(*[BLACK] * count, seat=seat)
    return table.stop()


@pytest.mark.parametrize(
    ("blacks", "droplets", "rubies"),
    [
        ((0, 0), [0, 0], [0, 0]),
        ((1, 1), [1, 1], [0, 0]),
        ((2, 1), [1, 0], [1, 0]),
        ((1, 1, 1), [0, 0, 0], [0, 0, 0]),
        ((2, 1, 0), [1, 1, 0], [1, 0, 0]),
        ((1, 0, 3, 0), [1, 0, 1, 0], [1, 0, 1, 0]),
        ((1, 1, 0, 1), [0, 1, 0, 1], [0, 0, 0, 0]),
    ],
)
def test_black_compares_neighbours(blacks, droplets, rubies):
    table = with_blacks(*blacks)
    assert (table.each("droplet"), table.each("rubies")) == (droplets, rubies)


@pytest.mark.parametrize(
    ("chips", "rubies"), [((G1, G4), 2), ((G1, W1), 1), ((G1, W1, W1), 0), ((W3, W3, G2, W2), 1)]
)
def test_green_1_pays_a_ruby_for_each_of_the_last_two(chips, rubies):
    assert Table().draw(*chips).stop().me.rubies == 1 + rubies


def test_green_2_gives_a_chip_for_each_of_the_last_two():
    table = Table(green_book="set2").draw(G4, G1, G2).stop()
    assert table.offered(Move.TAKE_CHIP) == [O1]
    table.play(take(O1))
    assert table.offered(Move.TAKE_CHIP) == [B1, R1]
    table.play(take(R1))
    assert table.me.bag.count[[O1, R1]].tolist() == [2, 1]
    assert table.state.question == Question.SHOP


@pytest.mark.parametrize(("round", "gifts"), [(1, []), (2, [Y1]), (3, [Y1, PURPLE])])
def test_green_2_gives_nothing_before_its_book_is_out(round, gifts):
    assert Table(green_book="set2", round=round).draw(G4).stop().offered(Move.TAKE_CHIP) == gifts


def test_green_3_advances_on_whites_of_exactly_7_after_the_die():
    table = Table(green_book="set3").draw(G1, G2, W3, W2, W2).draw(O6, G4, W1, seat=1).stop()
    table.play(move_of(Move.ADVANCE, 3))
    assert (table.spaces()[-1], table.state.coins, table.me.ledger.die_rolls) == (13, 14, 0)
    assert not Table(green_book="set3").draw(G1, W3, W3).stop().offered(Move.ADVANCE)
    raised = Table(green_book="set3", card=Card.LIVING_IN_LUXURY).draw(G1, W3, W3, W3)
    assert not raised.stop().offered(Move.ADVANCE)


def test_green_4_sells_a_droplet_step_for_one_ruby():
    table = Table(green_book="set4", starting_rubies=3).draw(G1, G1, G1).stop()
    assert table.offered(Move.MOVE_DROPLET) == [1, 2]
    table.play(move_of(Move.MOVE_DROPLET, 2))
    assert (table.me.droplet, table.me.rubies) == (2, 1)
    on_a_ruby = Table(green_book="set4").draw(G2, G2).stop()
    assert on_a_ruby.offered(Move.MOVE_DROPLET) == [1]


def test_blue_1_shows_as_many_chips_as_its_value_and_one_may_be_placed_with_its_action():
    assert len(Table().fill_bag(W1, W2, W3, O1, G1).draw(B2).offered(Move.PLACE)) == 2
    table = Table().fill_bag(W3, R1).draw(O1, B4)
    assert table.moves() == [put(W3), put(R1), Move.PASS]
    table.play(put(R1))
    assert (table.spaces(), table.me.bag.size) == ([1, 5, 7], 1)


def test_blue_1s_white_can_explode_the_pot_or_be_left():
    table = Table().fill_bag(W3).draw(W3, W2, B1)
    table.play(Move.PASS)
    assert (table.pot.whites, table.me.bag.size) == (5, 1)
    table.draw(B1).play(put(W3))
    assert table.pot.has_exploded


@pytest.mark.parametrize(
    ("chips", "is_covered"),
    [
        ((B1, W2), True),
        ((B1, O1, W2), False),
        ((B2, O1, W2), True),
        ((B4, B1, O1, O1, W2), True),
        ((B2, B2, O1, O1, W2), False),
    ],
)
def test_blue_2_gives_points_and_coins_after_an_explosion_but_no_die(chips, is_covered):
    table = Table(blue_book="set2").draw(W3, W3, *chips).stop()
    assert (table.me.points > 0) == is_covered
    assert bool(table.offered(Move.TAKE_POINTS)) != is_covered
    assert table.on_sale()
    assert table.me.ledger.die_rolls == 0


def test_blue_3_pays_a_ruby_on_a_ruby_space():
    table = Table(blue_book="set3").draw(B4)
    assert table.me.rubies == 1
    assert table.draw(B1, B4).me.rubies == 3


def test_blue_4_pays_its_value_on_a_ruby_space():
    assert Table(blue_book="set4").draw(B4, B1, B4, B2).me.points == 1 + 4


@pytest.mark.parametrize(("pumpkins", "extra"), [(0, 0), (1, 1), (2, 1), (3, 2), (5, 2)])
def test_red_1_goes_further_for_pumpkins(pumpkins, extra):
    assert Table().draw(*[O1] * pumpkins, R2).pot.tip == pumpkins + 2 + extra


def test_a_chips_extra_spaces_may_be_declined():
    table = Table().draw(O1, R2)
    table.play(Move.DECLINE)
    assert (table.spaces(), table.moves()) == ([1, 3], [Move.DRAW, Move.STOP])


def test_red_2_waits_until_the_end_of_this_round_or_a_later_one():
    table = Table(red_book="set2").fill_bag().draw(R1, R4, *BOOM)
    assert table.spaces() == [3, 6, 8]
    table.stop().play(put(R1), Move.PASS)
    assert table.state.coins == 10
    table.finish_round()
    assert table.me.bag.count[[R1, R4]].tolist() == [1, 0]
    table.draw(O1).stop().play(put(R4))
    assert table.spaces() == [1, 5]


def test_a_kept_red_may_go_back_into_the_bag_while_brewing():
    table = Table(red_book="set2", round=2).draw(R2)
    assert not table.offered(Move.RETURN_RED)
    table.stop().finish_round().read_card().play(move_of(Move.RETURN_RED, R2))
    assert (table.me.bag.count[R2], table.me.reds_kept.size) == (1, 0)


def test_red_3_adds_the_white_before_it():
    assert Table(red_book="set3").draw(W3, R2, R1, G2, R1).spaces() == [3, 8, 9, 11, 12]


def test_red_4_makes_later_white_1s_move_2():
    table = Table(red_book="set4").draw(W1, R1, W1, R1, W1, W2)
    assert (table.spaces(), table.pot.whites) == ([1, 2, 4, 5, 7, 9], 5)


def test_yellow_1_may_return_the_white_before_it():
    table = Table().fill_bag().draw(O1, W3, Y2)
    assert table.moves() == [Move.RETURN_WHITE, Move.PASS]
    table.play(Move.RETURN_WHITE)
    assert (table.spaces(), table.pot.whites, table.me.bag.count[W3]) == ([1, 6], 0, 1)
    assert Move.RETURN_WHITE not in Table().draw(W3, O1, Y1).moves()


def test_yellow_2_doubles_the_next_chips_value():
    table = Table(yellow_book="set2").draw(O1, Y1, Y2, W3, Y1, R2, O1)
    assert (table.spaces(), table.pot.whites) == ([1, 2, 6, 12, 13, 18, 19], 3)


def test_a_flasked_white_has_used_up_the_doubling():
    table = Table(yellow_book="set2").draw(Y1, W2)
    table.play(Move.USE_FLASK)
    assert table.draw(G2).spaces() == [1, 3]


@pytest.mark.parametrize(
    ("yellows", "card", "limit"),
    [(0, 0, 7), (1, 0, 8), (2, 0, 8), (3, 0, 9), (4, 0, 9), (3, Card.LIVING_IN_LUXURY, 9)],
)
def test_yellow_3_raises_the_limit(yellows, card, limit):
    table = Table(yellow_book="set3", card=card).draw(*[Y1] * yellows, *[W1] * limit)
    assert not table.pot.has_exploded
    assert table.draw(W1).pot.has_exploded


def test_yellow_4_sends_the_first_three_further():
    assert Table(yellow_book="set4").draw(Y1, Y1, Y1, Y1).spaces() == [2, 5, 9, 10]


@pytest.mark.parametrize(("count", "reward"), [(1, (1, 0, 0)), (2, (1, 1, 0)), (3, (2, 0, 1))])
def test_purple_1_pays_by_their_number(count, reward):
    table = Table(starting_rubies=0).draw(*[PURPLE] * count).stop()
    assert table.offered(Move.USE_PURPLES) == [1, 2, 3][:count]
    table.play(purples(count))
    assert (table.me.points, table.me.rubies, table.me.droplet) == reward


@pytest.mark.parametrize(
    ("count", "chips", "reward"),
    [(1, [BLACK], (1, 1, 0)), (2, [G1, B2], (3, 0, 1)), (3, [Y4], (6, 1, 2))],
)
def test_purple_2_trades_them_in_for_good(count, chips, reward):
    table = Table(purple_book="set2", starting_rubies=0).fill_bag().draw(*[PURPLE] * 3).stop()
    table.play(purples(count))
    assert (table.me.points, table.me.rubies, table.me.droplet) == reward
    assert table.me.bag.count.nonzero()[0].tolist() == chips
    assert (table.pot.size, table.state.supply[PURPLE]) == (3 - count, 15 + count)
    assert table.state.coins == 4


@pytest.mark.parametrize(
    ("space", "points"), [(9, 0), (10, 1), (24, 1), (25, 2), (44, 2), (45, 3), (52, 3)]
)
def test_purple_3_scores_by_its_space(space, points):
    table = Table(purple_book="set3")
    table.me.droplet = space - 1
    assert table.draw(PURPLE).stop().me.points == points + table.rules.track[space + 1].points


@pytest.mark.parametrize(
    ("count", "steps", "leaps"), [(1, [G1], []), (2, [G1, R2], []), (3, [G1, R2], [G1])]
)
def test_purple_4_upgrades_a_chip_in_the_pot(count, steps, leaps):
    table = Table(purple_book="set4").fill_bag(B1).draw(G1, R2, Y4, O1, W1, *[PURPLE] * count)
    table.stop()
    assert (table.offered(Move.UPGRADE), table.offered(Move.DOUBLE_UPGRADE)) == (steps, leaps)
    table.play(move_of(Move.DOUBLE_UPGRADE if leaps else Move.UPGRADE, G1))
    assert table.me.bag.count[G4 if leaps else G2] == 1
    assert G1 not in table.chips()
    assert table.state.coins == 10 + count


@pytest.mark.parametrize(("lead", "rats", "value"), [(0, 0, 1), (5, 2, 3), (13, 5, 4)])
def test_locoweed_5_is_worth_one_more_than_the_rats(lead, rats, value):
    assert Table(locoweed_book="set5", points=[0, lead]).draw(LOCO).spaces() == [rats + value]


def test_locoweed_6_copies_the_latest_chip_that_is_not_white():
    table = Table(locoweed_book="set6").draw(W1, LOCO, O1, R2, W1, LOCO, LOCO)
    assert table.spaces() == [1, 2, 3, 6, 7, 10, 13]
    assert table.draw(G2, LOCO).stop().me.rubies == 1 + 2


def test_the_orange_6_counts_as_one_pumpkin():
    assert Table(orange_6=True).draw(O6, R1).spaces() == [6, 8]
