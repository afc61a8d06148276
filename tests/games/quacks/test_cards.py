"""The 24 fortune teller cards of Quacks. A player starts with one ruby."""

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

from sim.games.quacks import cards, turns
from sim.games.quacks.state import Card, Move, Question
from sim.kernel import move_of

pytestmark = pytest.mark.usefixtures("blank_die")
TWOS = [G2, B2, R2, Y2]


def points(count):
    return move_of(Move.TAKE_POINTS, count)


def rubies(count):
    return move_of(Move.TAKE_RUBIES, count)


def held(table, chip):
    return table.players["bag"]["count"][:, chip].tolist()


def test_the_deck_has_24_cards_and_none_comes_back():
    table = Table(fortune_cards=True)
    table.state.deck[1:], seen = 1, []
    for _ in range(24):
        turns.begin_round(table.state, table.rules, table.luck)
        seen.append(table.state.card)
    assert sorted(seen) == list(range(1, 25)) != seen


def test_choose_wisely():
    step = move_of(Move.MOVE_DROPLET, 2)
    assert Table(card=Card.CHOOSE_WISELY, round=2).read_card().moves() == [step]
    table = Table(card=Card.CHOOSE_WISELY).read_card()
    table.play(step, take(PURPLE))
    assert (table.draw(O1).spaces(), held(table, PURPLE)) == ([3], [0, 1])


def test_the_pot_is_filling_up():
    assert Table(card=Card.THE_POT_IS_FILLING_UP).read_card().each("droplet") == [1, 1]


def test_charity():
    table = Table(4, card=Card.CHARITY, starting_rubies=[2, 1, 1, 3]).read_card()
    assert table.each("rubies") == [2, 2, 2, 3]


def test_beginners_bonus():
    assert held(Table(3, card=Card.BEGINNERS_BONUS, points=[3, 5, 3]).read_card(), G1) == [2, 1, 2]


def test_less_is_more():
    table = Table(3, card=Card.LESS_IS_MORE).fill_bag(*[W1] * 9)
    table.fill_bag(W1, W1, W1, W1, W2, seat=1).fill_bag(*[LOCO] * 5, seat=2).read_card()
    assert (held(table, B2), table.each("rubies")) == ([1, 0, 1], [1, 2, 1])
    assert table.players["bag"]["size"].tolist() == [10, 5, 6]


def test_you_only_get_to_choose_one():
    table = Table(card=Card.YOU_ONLY_GET_TO_CHOOSE_ONE).read_card()
    assert table.moves() == [rubies(3), *map(take, [*TWOS, BLACK])]
    table.play(rubies(3), take(BLACK))
    assert (table.each("rubies"), held(table, BLACK)) == ([4, 1], [0, 1])


def test_wheel_and_deal():
    table = Table(card=Card.WHEEL_AND_DEAL, starting_rubies=[2, 0], locoweed_book="set5")
    assert table.read_card().moves() == [Move.PASS, *map(take, [O1, G1, B1, R1, Y1])]
    table.play(take(R1))
    assert (table.each("rubies"), held(table, R1)) == ([1, 0], [1, 0])
    assert table.state.question == Question.BREW


def test_just_in_time_and_rats_are_counted_after_it():
    table = Table(card=Card.JUST_IN_TIME).read_card()
    table.play(points(4), Move.REMOVE_WHITE)
    assert (table.each("points"), held(table, W1), table.each("rats")) == ([4, 0], [4, 3], [0, 1])


def test_roll_the_die(monkeypatch):
    rolled = []
    monkeypatch.setattr(cards, "roll_die", lambda state, player, rng: rolled.append(state.to_move))
    Table(3, card=Card.ROLL_THE_DIE).read_card()
    assert rolled == [0, 1, 2]


def test_an_opportunistic_moment():
    table = Table(card=Card.AN_OPPORTUNISTIC_MOMENT).fill_bag(W1, O1, G1, R2)
    table.fill_bag(W1, O1, B4, BLACK, seat=1).read_card()
    assert table.offered(Move.UPGRADE) == [G1, R2]
    table.play(move_of(Move.UPGRADE, R2))
    assert (held(table, R2), held(table, R4), held(table, G1)) == ([0, 0], [1, 0], [1, 1])


def test_a_good_start():
    table = Table(3, card=Card.A_GOOD_START, points=[0, 8, 13]).read_card()
    assert table.offered(Move.TAKE_RUBIES) == [1, 2, 3]
    table.play(rubies(3))
    assert table.offered(Move.TAKE_RUBIES) == [1, 2]
    table.play(Move.PASS)
    assert (table.each("rats"), table.each("rubies")) == ([2, 2, 0], [4, 1, 1])


def test_rat_infestation():
    assert Table(card=Card.RAT_INFESTATION, points=[16, 20]).draw(O1).spaces() == [5]


def test_rats_are_your_friends():
    table = Table(card=Card.RATS_ARE_YOUR_FRIENDS, points=[16, 20]).read_card()
    assert table.moves() == [points(2), *map(take, [G4, B4, R4, Y4])]
    table.play(points(2), take(B4))
    assert (table.me.points, table.me.rats, held(table, B4)) == (18, 2, [0, 1])


def test_a_second_chance_comes_once_after_the_fifth_chip():
    table = Table(card=Card.A_SECOND_CHANCE, yellow_book="set2").fill_bag().draw(W1, W1, O1, O1)
    assert Move.START_AGAIN not in table.moves()
    table.draw(Y1).play(Move.START_AGAIN)
    assert (table.me.bag.size, table.pot.whites, table.moves()) == (5, 0, [Move.DRAW])
    assert Move.START_AGAIN not in table.draw(*[O1] * 5).moves()
    assert table.spaces() == [1, 2, 3, 4, 5]
    assert Move.START_AGAIN not in Table(card=Card.A_SECOND_CHANCE).draw(*[O1] * 6).moves()


def test_a_second_chance_saves_an_early_explosion_unless_it_is_declined():
    table = Table(card=Card.A_SECOND_CHANCE).draw(*BOOM)
    assert table.moves() == [Move.STOP, Move.START_AGAIN]
    table.play(Move.START_AGAIN)
    assert (table.pot.has_exploded, table.me.ledger.explosions) == (False, 0)
    table = Table(card=Card.A_SECOND_CHANCE).draw(*BOOM)
    table.play(Move.STOP, Move.DRAW)
    assert (table.pot.has_exploded, table.me.ledger.explosions) == (True, 1)


def test_well_stirred():
    table = Table(card=Card.WELL_STIRRED).draw(O1, W3)
    table.play(Move.RETURN_WHITE)
    assert (table.spaces(), table.pot.whites, table.me.has_flask) == ([1], 0, True)
    assert Move.RETURN_WHITE not in table.draw(W1).moves()


def test_living_in_luxury():
    table = Table(card=Card.LIVING_IN_LUXURY).draw(W3, W3, W3)
    assert not table.pot.has_exploded
    assert table.draw(W1).pot.has_exploded


def test_pumpkin_patch_party():
    assert Table(card=Card.PUMPKIN_PATCH_PARTY).draw(O1, G1, O6).spaces() == [2, 3, 10]


def test_a_strong_ingredient_cannot_explode_the_pot_and_is_not_for_one_that_did():
    table = Table(card=Card.STRONG_INGREDIENT).fill_bag(W3, R1)
    table.draw(*BOOM, seat=1).draw(W3, W3).stop()
    assert table.moves() == [put(W3), put(R1), Move.PASS]
    table.play(put(W3))
    assert (table.pot.tip, table.pot.has_exploded, table.me.points) == (9, False, 2)
    assert table.state.question == Question.SHOP


@pytest.mark.parametrize("chip", [R1, G1, PURPLE, BLACK])
def test_a_strong_ingredient_has_no_action(chip):
    table = Table(card=Card.STRONG_INGREDIENT).fill_bag(chip).fill_bag(seat=1).draw(O1).stop()
    table.play(put(chip))
    assert (table.spaces(), table.state.question) == ([1, 2], Question.SHOP)
    assert (table.me.points, table.me.rubies, table.me.droplet) == (0, 1, 0)


def test_seasoned_perfectly():
    table = Table(3, card=Card.SEASONED_PERFECTLY).draw(W3, W3, W1).draw(W3, W3, seat=1)
    assert table.draw(*BOOM, seat=2).stop().finish_round().each("droplet") == [1, 0, 0]


def test_lucky_devil():
    table = Table(3, card=Card.LUCKY_DEVIL).draw(W3, W1).draw(*BOOM, seat=1).draw(W3, seat=2)
    assert table.stop().finish_round().each("points") == [2, 2, 0]


def test_its_shining_extra_bright():
    table = Table(card=Card.ITS_SHINING_EXTRA_BRIGHT).draw(W3, W1).draw(W3, seat=1)
    assert table.stop().finish_round().each("rubies") == [3, 1]


def test_the_pot_is_full():
    table = Table(card=Card.THE_POT_IS_FULL).draw(W3).stop()
    assert table.players["ledger"]["die_rolls"].tolist() == [2, 0]


def test_schadenfreude():
    table = Table(3, card=Card.SCHADENFREUDE).draw(*BOOM, seat=1)
    assert (table.state.to_move, table.offered(Move.TAKE_CHIP)) == (2, TWOS)
    table.play(take(R2))
    assert held(table, R2) == [0, 0, 1]


def test_magic_potion():
    table = Table(card=Card.MAGIC_POTION).draw(W1)
    table.play(Move.USE_FLASK)
    assert (table.stop().finish_round().me.has_flask, table.me.rubies) == (True, 1)
