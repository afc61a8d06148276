"""The garden spider, which acts after brewing."""

from sim.games.quacks.chips import Chip, Colour, colour_of, value_of
from sim.games.quacks.pieces import (
    allow,
    allow_pass,
    allow_taking,
    among_last,
    from_end,
    gain,
    go_further,
    is_full,
    mover,
)
from sim.games.quacks.rules import Book, Rules
from sim.games.quacks.state import Move, Pot, Question, State
from sim.kernel import detail_of, kind_of
from sim.kernel.bits import set_of

GIFT_FOR_1 = set_of([Chip.ORANGE_1])
GIFT_FOR_2 = set_of([Chip.BLUE_1, Chip.RED_1])
GIFT_FOR_4 = set_of([Chip.YELLOW_1, Chip.PURPLE])


def act(state: State, rules: Rules) -> None:
    player, book = mover(state), state.book[Colour.GREEN]
    pot = player.pot
    in_last_two = among_last(pot, 2, Colour.GREEN)
    if book == Book.SET1:
        player.rubies += in_last_two
    elif book == Book.SET2:
        state.repeats = 2
        offer_gift(state)
    elif book == Book.SET3:
        if pot.whites == rules.white_limit and not is_full(pot):
            allow(state, Question.GREEN, Move.ADVANCE, value_in(pot))
    elif book == Book.SET4:
        for rubies in range(1, min(in_last_two, player.rubies) + 1):
            allow(state, Question.GREEN, Move.MOVE_DROPLET, rubies)
    elif book == Book.PUMPKIN:
        player.rubies += min(among_last(pot, 3, Colour.ORANGE), pot.count[Colour.GREEN])
    allow_pass(state)


def answer(state: State, move: int) -> None:
    player, kind = mover(state), kind_of(move)
    if kind == Move.TAKE_CHIP:
        gain(state, player.bag, detail_of(move))
    elif kind == Move.ADVANCE:
        go_further(player.pot, detail_of(move))
    elif kind == Move.MOVE_DROPLET:
        player.rubies -= detail_of(move)
        player.droplet += detail_of(move)
    if state.book[Colour.GREEN] == Book.SET2:
        offer_gift(state)
        allow_pass(state)


def offer_gift(state: State) -> None:
    """Set 2: each green among the last two chips earns a chip."""
    while state.repeats > 0 and state.option_count == 0:
        allow_taking(state, Question.GREEN, gifts_for(from_end(mover(state).pot, state.repeats)))
        state.repeats -= 1


def gifts_for(chip: int) -> int:
    if chip == Chip.GREEN_1:
        return GIFT_FOR_1
    if chip == Chip.GREEN_2:
        return GIFT_FOR_2
    return GIFT_FOR_4 if chip == Chip.GREEN_4 else 0


def value_in(pot: Pot) -> int:
    """Set 3: with whites of exactly 7, the last chip advances by the greens' total value."""
    value = 0
    for index in range(pot.size):
        chip = pot.chips[index].acts_as
        value += value_of(chip) * (colour_of(chip) == Colour.GREEN)
    return value
