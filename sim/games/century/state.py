"""A position of the face-to-face game."""

from enum import IntEnum
from typing import Annotated

from sim.games.century.rules import MERCHANT_ROW
from sim.games.century.table import Table


class Move(IntEnum):
    SPICE = 0  # The three plays: see `cards.play_of`.
    UPGRADE = 1
    TRADE = 2
    CLAIM = 3  # With the place in the row, from 0.
    ACQUIRE = 4  # The same.
    REST = 5
    LEAVE_CUBE = 6  # With the colour, on the next of the cards that an Acquire passes over.
    DISCARD = 7  # With the colour.


class Phase(IntEnum):
    ACTING = 0
    ACQUIRING = 1
    DISCARDING = 2


class Ending(IntEnum):
    LAST_CARD_CLAIMED = 0


class State(Table):
    phase: Phase
    lying_on: Annotated[list[int], MERCHANT_ROW]  # The cubes on each merchant card.
    acquiring: int  # A place in the row,
    cubes_left: int  # and how many of the cards before it have had their cube.
