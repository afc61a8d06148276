"""The crow skull, which acts when placed."""

from sim.games.quacks.bags import add, reveal
from sim.games.quacks.chips import ANY_1, ANY_2, ANY_4, Chip, Colour, colour_of
from sim.games.quacks.pieces import (
    allow_pass,
    allow_placing,
    allow_taking,
    from_end,
    gain,
    is_full,
    lift,
    mover,
)
from sim.games.quacks.rules import Book, Rules
from sim.games.quacks.state import Move, Question, State
from sim.kernel import Rng, detail_of, kind_of
from sim.kernel.bits import set_of

TRADES_FOR_2 = ANY_2 | set_of([Chip.PURPLE, Chip.BLACK])


def act(state: State, rules: Rules, value: int, rng: Rng) -> None:
    player, book = mover(state), state.book[Colour.BLUE]
    pot = player.pot
    if book == Book.SET1:
        if not is_full(pot):
            allow_placing(state, Question.BLUE, reveal(player.bag, value, rng)[0])
    elif book == Book.SET2:
        pot.cover = max(pot.cover, value)
    elif book == Book.SET3:
        player.rubies += rules.track[pot.tip].rubies
    elif book == Book.SET4:
        player.points += value * rules.track[pot.tip].rubies
    elif book == Book.PUMPKIN:
        follows_pumpkin = colour_of(from_end(pot, 2)) == Colour.ORANGE
        if follows_pumpkin and pot.chips[pot.size - 2].chip != Chip.NONE:
            allow_taking(state, Question.BLUE, trades_for(rules, value))
    allow_pass(state)


def answer(state: State, rules: Rules, move: int) -> None:
    if kind_of(move) == Move.PLACE:
        add(mover(state).bag, detail_of(move), -1)
        state.in_hand = detail_of(move)
    elif kind_of(move) == Move.TAKE_CHIP:
        trade_pumpkin(state, rules, detail_of(move))


def trades_for(rules: Rules, value: int) -> int:
    if value == 1:
        return ANY_1
    if value == 2:
        return TRADES_FOR_2 | (ANY_1 if rules.blue_lower_rows else 0)
    return ANY_4 | (TRADES_FOR_2 | ANY_1 if rules.blue_lower_rows else 0)


def trade_pumpkin(state: State, rules: Rules, wanted: int) -> None:
    player = mover(state)
    previous = player.pot.size - 2
    state.supply[player.pot.chips[previous].chip] += 1
    if rules.blue_leaves_pumpkin:
        player.pot.chips[previous].chip = Chip.NONE
    else:
        lift(player.pot, previous)
    gain(state, player.waiting, wanted)
