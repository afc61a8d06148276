"""The tuned shopping knobs, which `make tuning` writes to `data/tuned.csv`.

There is a row for Set 1, one for each other book with the rest from Set 1, and one for each book
for a bot that must do without its colour. Other mixes of books reuse those rows.
"""

import csv
from enum import IntEnum
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from sim.games.quacks.chips import COLOURS, Colour
from sim.games.quacks.rules import BOOKS, Book
from sim.games.quacks.state import State
from sim.kernel.bits import lowest, only, size, without_lowest

TUNED_FILE = Path(__file__).parent / "data" / "tuned.csv"
TUNED_PLAYERS = 3
STEPS = COLOURS  # A row has each colour's knob at the colour's number, and then each one's step.
PAIRING = 0  # In white's place, since white has no knob.
PLACES = 2 * COLOURS
Shifts = Annotated[list[float], PLACES]


class Worths(IntEnum):
    TUNED = 0
    WITHOUT_GREEN = Colour.GREEN
    WITHOUT_BLUE = Colour.BLUE
    WITHOUT_RED = Colour.RED
    WITHOUT_YELLOW = Colour.YELLOW
    WITHOUT_PURPLE = Colour.PURPLE
    WITHOUT_BLACK = Colour.BLACK
    WITHOUT_LOCOWEED = Colour.LOCOWEED
    UNTUNED = COLOURS


def read_tuned(path: Path) -> NDArray[np.float64]:
    """By whether the colour is done without, colour, book and place. Set 1 fills the gaps."""
    table = np.zeros((2, COLOURS, BOOKS, PLACES))
    for row in csv.DictReader(path.read_text("utf-8").splitlines()):
        colour, book, without = row.pop("colour"), row.pop("book"), row.pop("without") == "true"
        shifts = np.zeros(PLACES)
        shifts[PAIRING] = float(row.pop("pairing")) - 1
        for knob, value in row.items():
            name, _, step = knob.partition("_")
            shifts[Colour[name.upper()] + STEPS * bool(step)] = float(value)
        if colour == "all":
            table[:] = shifts
        else:
            table[int(without), Colour[colour.upper()], Book[book.upper()]] = shifts
    return table


TUNED = read_tuned(TUNED_FILE)


def is_special(state: State, colour: int, worths: int) -> bool:
    book = state.book[colour]
    return colour == worths or not (book == Book.SET1 or book == Book.OFFICIAL or book == Book.NONE)


def look_up(state: State, worths: int, shifts: Shifts) -> None:
    """A special colour's knobs come from its own row, and the rest from the mean of those rows."""
    if worths == Worths.UNTUNED:
        return
    special = 0
    for colour in range(Colour.GREEN, COLOURS):
        special |= int(is_special(state, colour, worths)) << colour
    for place in range(PLACES):
        colours = special & only(place % COLOURS) or special
        total, rows = 0.0, size(colours)
        while colours:
            colour, colours = lowest(colours), without_lowest(colours)
            total += TUNED[int(colour == worths), colour, state.book[colour], place]
        shifts[place] = total / rows if rows else TUNED[0, Colour.WHITE, Book.NONE, place]
