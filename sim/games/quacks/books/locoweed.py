"""Locoweed, from The Herb Witches. Its book gives it a value as it is placed."""

from sim.games.quacks.chips import Chip, Colour, colour_of
from sim.games.quacks.rules import Book
from sim.games.quacks.state import Player, Pot, State

HIGHEST_VALUE = 4


def acts_as(state: State, pot: Pot) -> int:
    """Set 6: it copies the latest chip in the pot that is not white."""
    if state.book[Colour.LOCOWEED] == Book.SET6:
        for index in range(pot.size - 1, -1, -1):
            if colour_of(pot.chips[index].acts_as) != Colour.WHITE:
                return pot.chips[index].acts_as
    return Chip.LOCOWEED


def value(state: State, player: Player) -> int:
    """When it copies nothing."""
    book = state.book[Colour.LOCOWEED]
    if book == Book.SET5:
        return min(1 + player.rats, HIGHEST_VALUE)
    if book == Book.PUMPKIN:
        return min(1 + player.pot.count[Colour.ORANGE], HIGHEST_VALUE)
    return 1
