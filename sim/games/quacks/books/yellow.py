"""The mandrake, which acts when placed."""

from sim.games.quacks.bags import add
from sim.games.quacks.chips import Colour, colour_of
from sim.games.quacks.pieces import (
    allow,
    allow_pass,
    from_end,
    go_further,
    is_full,
    lift,
    mover,
    place,
)
from sim.games.quacks.rules import Book, Rules
from sim.games.quacks.state import Move, Pot, Question, State
from sim.kernel import detail_of, kind_of


def act(state: State, value: int) -> None:
    pot, book = mover(state).pot, state.book[Colour.YELLOW]
    if book == Book.SET1:
        if colour_of(from_end(pot, 2)) == Colour.WHITE:
            allow(state, Question.YELLOW, Move.RETURN_WHITE, 0)
    elif book == Book.SET2:
        pot.doubles_next = pot.may_decline = True
    elif book == Book.SET4:
        if pot.count[Colour.YELLOW] <= 3:
            go_further(pot, pot.count[Colour.YELLOW])
    elif book == Book.PUMPKIN:
        state.repeats = value
        offer_pumpkins(state)
    allow_pass(state)


def answer(state: State, rules: Rules, move: int) -> None:
    player = mover(state)
    if kind_of(move) == Move.RETURN_WHITE:
        add(player.bag, lift(player.pot, player.pot.size - 2), 1)
    elif kind_of(move) == Move.MOVE_PUMPKIN:
        move_pumpkin(rules, player.pot, detail_of(move))
        state.repeats -= 1
        offer_pumpkins(state)
        allow_pass(state)


def doubled(pot: Pot, value: int) -> int:
    """Set 2: the chip after a yellow moves twice its value."""
    return 2 * value if pot.doubles_next else value


def raises_limit_by(state: State, pot: Pot) -> int:
    """Set 3: yellows in the pot let it hold more whites."""
    if state.book[Colour.YELLOW] != Book.SET3:
        return 0
    return 2 if pot.count[Colour.YELLOW] >= 3 else min(pot.count[Colour.YELLOW], 1)


def offer_pumpkins(state: State) -> None:
    """The pumpkin book: any pumpkin before this yellow may move to the next free space."""
    pot = mover(state).pot
    if state.repeats == 0 or is_full(pot):
        return
    yellow = pot.size - 1
    while colour_of(pot.chips[yellow].acts_as) != Colour.YELLOW:
        yellow -= 1
    for index in range(yellow):
        if colour_of(pot.chips[index].acts_as) == Colour.ORANGE:
            allow(state, Question.YELLOW, Move.MOVE_PUMPKIN, index)


def move_pumpkin(rules: Rules, pot: Pot, index: int) -> None:
    acts_as = pot.chips[index].acts_as
    chip = lift(pot, index)
    if rules.yellow_closes_gaps:
        for later in range(index, pot.size):
            pot.chips[later].space -= 1
        pot.tip -= 1
    if rules.yellow_uses_up_red:  # It is "placed", but "regardless of other rules".
        pot.pushes = max(pot.pushes - 1, 0)
    place(pot, chip, acts_as, 1)
