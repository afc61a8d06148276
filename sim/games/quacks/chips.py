"""The kinds of chip. A set of kinds is a number with a bit for each."""

from enum import IntEnum

import numpy as np

from sim.kernel.bits import set_of


class Colour(IntEnum):
    WHITE = 0
    ORANGE = 1  # The pumpkins.
    GREEN = 2
    BLUE = 3
    RED = 4
    YELLOW = 5
    PURPLE = 6
    BLACK = 7
    LOCOWEED = 8
    NONE = 9


class Chip(IntEnum):
    """Within a colour, the next value up is the next number."""

    WHITE_1 = 0
    WHITE_2 = 1
    WHITE_3 = 2
    ORANGE_1 = 3
    ORANGE_6 = 4
    GREEN_1 = 5
    GREEN_2 = 6
    GREEN_4 = 7
    BLUE_1 = 8
    BLUE_2 = 9
    BLUE_4 = 10
    RED_1 = 11
    RED_2 = 12
    RED_4 = 13
    YELLOW_1 = 14
    YELLOW_2 = 15
    YELLOW_4 = 16
    PURPLE = 17
    BLACK = 18
    LOCOWEED = 19
    NONE = 20


COLOURS = int(Colour.NONE)
CHIPS = int(Chip.NONE)
COLOUR_OF = np.array([Colour[chip.name.partition("_")[0]] for chip in Chip], np.int64)
CHIPS_OF = np.array([set_of(np.flatnonzero(colour == COLOUR_OF).tolist()) for colour in Colour])
FIRST_OF = np.array([COLOUR_OF.tolist().index(colour) for colour in Colour])
VALUE_OF = np.array([int(chip.name.partition("_")[2] or 1) for chip in Chip], np.int64)
WHITE_VALUE_OF = VALUE_OF * (COLOUR_OF == Colour.WHITE)


# Only these four colours come in values that cards and books can hand out or upgrade.
ANY_1 = set_of([Chip.GREEN_1, Chip.BLUE_1, Chip.RED_1, Chip.YELLOW_1])
ANY_2 = set_of([Chip.GREEN_2, Chip.BLUE_2, Chip.RED_2, Chip.YELLOW_2])
ANY_4 = set_of([Chip.GREEN_4, Chip.BLUE_4, Chip.RED_4, Chip.YELLOW_4])


def colour_of(chip: int) -> int:
    return int(COLOUR_OF[chip])


def chips_of(colour: int) -> int:
    return int(CHIPS_OF[colour])


def value_of(chip: int) -> int:
    """The printed value. Locoweed has none, and counts as 1."""
    return int(VALUE_OF[chip])


def white_value_of(chip: int) -> int:
    """What it adds to the whites in a pot."""
    return int(WHITE_VALUE_OF[chip])
