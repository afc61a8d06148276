"""The bots' knobs and memory, and the table of what each book's chips are worth to them.

Every number here and in `data/worths.csv` is ours. A chip's worth is counted in spaces of the pot,
each time that it is drawn. The knobs named after colours, and their tuned values, are added to the
table's row for the book in play.
"""

import csv
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from sim.games.quacks.chips import CHIPS, COLOURS, Colour
from sim.games.quacks.rules import BOOKS, Book, Rules
from sim.games.quacks.state import State
from sim.kernel import knob
from strategies.quacks.tuned import PAIRING, STEPS, TUNED_PLAYERS, Shifts, Worths, look_up

WORTHS_FILE = Path(__file__).parent / "data" / "worths.csv"
RICHEST = 40  # More coins than this buy it nothing better.
BLACK_AMONG_FOUR = -0.5  # What wins the race among three overshoots among four.
MOST_ALIKE = 24  # More chips of a colour than this crowd it no further.
HORIZON = 10  # The spaces that it looks ahead.


class Taste:
    """A row of the table: what the action of one colour's book is worth."""

    worth: float  # On a 1-chip.
    step: float  # More for each point of the chip's value above 1.
    per_pumpkin: float  # More for each pumpkin owned. Pumpkins gain from it in return.
    crowding: float  # The share lost for each chip of the colour already owned.
    late: float  # The share gained in each round after the fifth, and lost in each before it.


def read_worths(path: Path) -> NDArray[np.float64]:
    """By colour, book and field of `Taste`. A book with no row has an action worth nothing."""
    fields = list(Taste.__annotations__)
    table = np.zeros((COLOURS, BOOKS, len(fields)))
    for row in csv.DictReader(path.read_text("utf-8").splitlines()):
        colour, book = Colour[row["colour"].upper()], Book[row["book"].upper()]
        table[colour, book] = [float(row[field]) for field in fields]
    return table


WORTHS = read_worths(WORTHS_FILE)


class Counted:
    """What the worth of a chip depends on."""

    round: int
    rats: int
    chips: Annotated[list[int], COLOURS]  # Its own, wherever they are.
    blacks_beside: Annotated[list[int], 2]  # Those of its two neighbours.


class Ware:
    """A chip on sale."""

    chip: int
    price: int
    worth: float
    partners: int  # So many wares lie before the first of its colour, and may be bought with it.


class Memory:
    """All of it is worked out from the position, so a bot can start anywhere with none."""

    has_read_books: bool
    tuned: Shifts
    taste: Annotated[list[Taste], COLOURS]
    shares: Annotated[list[list[float]], COLOURS, MOST_ALIKE + 1]  # See `share_out`.
    barred: int  # The set of chips that were on sale but were kept off its list of moves.

    weighed_at: int
    counted: Counted
    weight: Annotated[list[float], COLOURS]  # Of the action of one more of each colour.
    worth: Annotated[list[float], CHIPS + 1]  # Of one more of each chip, in spaces.
    action: Annotated[list[float], CHIPS + 1]  # The part of that which drawing it brings.
    spare_pumpkin: float  # The worth of a pumpkin that no blue is waiting for.

    # In victory points.
    space_now: float
    space_later: float  # Of a space in every round still to come: one step of the droplet.
    ruby: float
    ruby_space: float  # Of a ruby on the scoring space, with this round's card.
    basket: Annotated[list[float], RICHEST + 2]  # The best that so many coins buy, and a spare.
    die: float

    shelf: Annotated[list[Ware], CHIPS]

    to_beat: float  # The space on which it expects the best rival pot to end,
    certainty: float  # and what each space beyond that adds to its chance of the die.
    needed: float  # The points that its pot must bring to win, in the last round.
    spread: float  # The lead at which it feels three times as likely to win as not.

    ones: int  # The coloured chips in its bag, by value,
    twos: int
    fours: int
    actions: float  # and the sum of their actions.

    # For each of the next few spaces, the worth of
    safe: Annotated[list[float], HORIZON + 1]  # stopping there,
    burst: Annotated[list[float], HORIZON + 1]  # exploding there,
    going_on: Annotated[list[float], HORIZON + 1]  # drawing on from there,
    best: Annotated[list[float], HORIZON + 1]  # and the better of stopping and drawing on.


class Knobs(Memory):
    worths: Worths = knob(Worths.TUNED, "The tuned values that are added to the next 13 knobs")
    orange: float = knob(0, "Spaces added to the worth of a pumpkin", -1, 1)
    green: float = knob(0, "Spaces added to the worth of a green's action", -2, 2)
    blue: float = knob(0, "Spaces added to the worth of a blue's action", -2, 2)
    red: float = knob(0, "Spaces added to the worth of a red's action", -2, 2)
    yellow: float = knob(0, "Spaces added to the worth of a yellow's action", -2, 2)
    purple: float = knob(0, "Spaces added to the worth of a purple's action", -3, 3)
    black: float = knob(0, "Spaces added to the worth of a black's action", -3, 3)
    locoweed: float = knob(0, "Spaces added to the worth of a locoweed's action", -2, 2)
    green_step: float = knob(0, "The same for each point of a green's value above 1", -0.7, 0.7)
    blue_step: float = knob(0, "The same for each point of a blue's value above 1", -0.7, 0.7)
    red_step: float = knob(0, "The same for each point of a red's value above 1", -0.7, 0.7)
    yellow_step: float = knob(0, "The same for each point of a yellow's value above 1", -0.7, 0.7)
    pairing: float = knob(1, "The weight of what pumpkins add to other chips' worth", 0, 2.5)

    space: float = knob(0.45, "The points that a space brings in the last round", 0.25, 0.8)
    growth: float = knob(0.27, "The share by which that grows for each earlier round", 0, 0.5)
    drawn: float = knob(0.62, "The share of rounds in which it expects to draw a chip", 0.3, 1)
    flask: float = knob(6, "The spaces that a full flask is worth", 2, 10)
    promise: float = knob(1, "The weight of a chip's action in the worth of a draw", 0, 2)
    daring: float = knob(0.5, "Spaces added to a lucky draw, and more in early rounds", -0.5, 1.5)
    swing: float = knob(8, "The points by which it expects the last round to swing", 0, 20)


def read_books(state: State, rules: Rules, knobs: Knobs) -> None:
    look_up(state, knobs.worths, knobs.tuned)
    if rules.players > TUNED_PLAYERS and state.book[Colour.BLACK] == Book.OFFICIAL:
        knobs.tuned[Colour.BLACK] = BLACK_AMONG_FOUR
    pairing = knobs.pairing + knobs.tuned[PAIRING]
    for colour in range(Colour.ORANGE, COLOURS):
        taste, row = knobs.taste[colour], WORTHS[colour, state.book[colour]]
        taste.worth, taste.step, taste.per_pumpkin = row[0], row[1], row[2] * pairing
        taste.crowding, taste.late = row[3], row[4]
        adjust(taste, knobs.tuned[colour], knobs.tuned[STEPS + colour])
    adjust(knobs.taste[Colour.ORANGE], knobs.orange, 0.0)
    adjust(knobs.taste[Colour.GREEN], knobs.green, knobs.green_step)
    adjust(knobs.taste[Colour.BLUE], knobs.blue, knobs.blue_step)
    adjust(knobs.taste[Colour.RED], knobs.red, knobs.red_step)
    adjust(knobs.taste[Colour.YELLOW], knobs.yellow, knobs.yellow_step)
    adjust(knobs.taste[Colour.PURPLE], knobs.purple, 0.0)
    adjust(knobs.taste[Colour.BLACK], knobs.black, 0.0)
    adjust(knobs.taste[Colour.LOCOWEED], knobs.locoweed, 0.0)
    knobs.has_read_books = True


def adjust(taste: Taste, worth: float, step: float) -> None:
    taste.worth += worth
    taste.step += step
