"""Handling the pot and the supply, and putting a question to a player."""

from sim.games.quacks.bags import add
from sim.games.quacks.chips import Chip, colour_of, white_value_of
from sim.games.quacks.rules import LAST_SPACE, Rules, Space
from sim.games.quacks.state import Bag, Move, Player, Pot, Question, State
from sim.kernel import move_of
from sim.kernel.bits import includes, lowest, without_lowest


def is_available(state: State, chip: int) -> bool:
    return includes(state.unlocked, chip) and state.supply[chip] > 0


def gain(state: State, bag: Bag, chip: int) -> None:
    """From the supply, if its book is out and one is left."""
    if is_available(state, chip):
        state.supply[chip] -= 1
        add(bag, chip, 1)


def place(pot: Pot, chip: int, acts_as: int, spaces: int) -> None:
    pot.tip = min(pot.tip + spaces, LAST_SPACE)
    placed = pot.chips[pot.size]
    placed.chip, placed.acts_as, placed.space = chip, acts_as, pot.tip
    pot.size += 1
    pot.count[colour_of(acts_as)] += 1
    pot.whites += white_value_of(chip)


def go_further(pot: Pot, spaces: int) -> None:
    """Move the last chip on by its own action, which its owner may yet decline."""
    pot.extra_spaces = min(spaces, LAST_SPACE - pot.tip)
    pot.may_decline = pot.extra_spaces > 0
    pot.tip += pot.extra_spaces
    pot.chips[pot.size - 1].space = pot.tip


def lift(pot: Pot, index: int) -> int:
    """Take a chip out of the pot. The others, and the scoring space, stay where they are."""
    chip = pot.chips[index].chip
    pot.count[colour_of(pot.chips[index].acts_as)] -= 1
    pot.whites -= white_value_of(chip)
    pot.size -= 1
    for later in range(index, pot.size):
        here, after = pot.chips[later], pot.chips[later + 1]
        here.chip, here.acts_as, here.space = after.chip, after.acts_as, after.space
    return chip


def from_end(pot: Pot, back: int) -> int:
    """What the last chip acts as if `back` is 1, the one before it if 2, and so on."""
    return pot.chips[pot.size - back].acts_as if back <= pot.size else Chip.NONE


def among_last(pot: Pot, chips: int, colour: int) -> int:
    count = 0
    for back in range(1, chips + 1):
        count += colour_of(from_end(pot, back)) == colour
    return count


def is_full(pot: Pot) -> bool:
    return pot.tip == LAST_SPACE


def scoring_space(rules: Rules, pot: Pot) -> Space:
    return rules.track[pot.tip + 1]


def mover(state: State) -> Player:
    return state.players[state.to_move]


def allow(state: State, question: Question, kind: int, detail: int) -> None:
    """Ask the seat to move a question, with this as one of the answers."""
    state.question = question
    state.options[state.option_count] = move_of(kind, detail)
    state.option_count += 1


def allow_pass(state: State) -> None:
    """If a question is being asked, the answer may also be no."""
    if state.option_count > 0:
        allow(state, state.question, Move.PASS, 0)


def allow_taking(state: State, question: Question, chips: int) -> None:
    while chips:
        chip, chips = lowest(chips), without_lowest(chips)
        if is_available(state, chip):
            allow(state, question, Move.TAKE_CHIP, chip)


def allow_placing(state: State, question: Question, chips: int) -> None:
    while chips:
        chip, chips = lowest(chips), without_lowest(chips)
        allow(state, question, Move.PLACE, chip)


def allow_upgrading(state: State, question: Question, kind: int, chips: int) -> None:
    while chips:
        chip, chips = lowest(chips), without_lowest(chips)
        if is_available(state, upgraded(kind, chip)):
            allow(state, question, kind, chip)


def upgraded(kind: int, chip: int) -> int:
    return chip + (2 if kind == Move.DOUBLE_UPGRADE else 1)
