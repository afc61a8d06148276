"""The toadstool, which acts when placed, and on the chips that follow it."""

from sim.games.quacks.bags import add
from sim.games.quacks.books import yellow
from sim.games.quacks.chips import Chip, Colour, colour_of, value_of
from sim.games.quacks.pieces import allow, allow_pass, from_end, go_further, is_full, mover, place
from sim.games.quacks.rules import Book, Rules
from sim.games.quacks.state import Move, Player, Pot, Question, State
from sim.kernel import detail_of, kind_of


def act(state: State, rules: Rules, value: int) -> None:
    pot, book = mover(state).pot, state.book[Colour.RED]
    if book == Book.SET1:
        pumpkins = pot.count[Colour.ORANGE]
        go_further(pot, 2 if pumpkins >= 3 else min(pumpkins, 1))
    elif book == Book.SET3:
        previous = from_end(pot, 2)
        if colour_of(previous) == Colour.WHITE:
            go_further(pot, value_of(previous))
    elif book == Book.PUMPKIN:
        pot.pushes = pot.pushes + value if rules.reds_queue else max(pot.pushes, value)
        pot.may_decline = True


def extra_space(state: State, pot: Pot, chip: int) -> int:
    """For a later chip: a white 1 with Set 4, and a pumpkin with the pumpkin book."""
    if state.book[Colour.RED] == Book.SET4:
        return int((chip == Chip.WHITE_1) & (pot.count[Colour.RED] > 0))
    return int((colour_of(chip) == Colour.ORANGE) & (pot.pushes > 0))


def is_set_aside(state: State, chip: int) -> bool:
    """Set 2: a red waits beside the pot until its owner has stopped, in this round or later."""
    return state.book[Colour.RED] == Book.SET2 and colour_of(chip) == Colour.RED


def offer_kept_reds(state: State) -> None:
    player = mover(state)
    for chip in range(Chip.RED_1, Chip.RED_4 + 1):
        if player.reds_kept.count[chip] > 0:
            if not is_full(player.pot):
                allow(state, Question.RED, Move.PLACE, chip)
            allow(state, Question.RED, Move.RETURN_RED, chip)
    allow_pass(state)


def answer(state: State, move: int) -> None:
    player, chip = mover(state), detail_of(move)
    if kind_of(move) == Move.PASS:
        return
    if kind_of(move) == Move.PLACE:
        add(player.reds_kept, chip, -1)
        place(player.pot, chip, chip, yellow.doubled(player.pot, value_of(chip)))
        player.pot.doubles_next = False
    else:
        return_to_bag(player, chip)
    offer_kept_reds(state)


def return_to_bag(player: Player, chip: int) -> None:
    add(player.reds_kept, chip, -1)
    add(player.bag, chip, 1)
