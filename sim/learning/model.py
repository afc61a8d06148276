"""A trained player as compiled code holds it, and the room that it thinks in.

Every list has its greatest length. The memory that a small game leaves unused costs nothing.
"""

import mmap
from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from sim.engine.bridge import ORDER_WORDS, Order
from sim.kernel.chance import Rng
from sim.kernel.moves import MAX_MOVES, Moves
from sim.learning.vectors import WIDTH, Vector, record_at
from sim.records.operations import layout
from sim.records.slots import MOST_SEATS

MOST_WORDS = 1 << 16  # Of a state, with the words that are derived from it.
MOST_CHANNELS, MOST_ROWS, MOST_DERIVED, NAME_PLACES = 1 << 13, 1 << 16, 1 << 13, 1 << 12
MOST_VIEWS, MOST_CHANCES = 1 << 17, 1 << 20  # In a table: positions as a seat sees them; and moves.
CACHE_LINE = 64  # Bytes. A vector that straddles two is slow to read.
DRAWS = 6  # Tries of a move that uses luck.

# The rows of weights. The first WIDTH rows are the second layer's, and the channels' come last.
FIRST_BIAS, SECOND_BIAS, WIN_HEAD, LEAD_HEAD, HEAD_BIASES = range(WIDTH, WIDTH + 5)
KINDS, HASHED = 32, 512  # Rows for the kinds of move, and for each thing that is found by a hash.
KIND_ROWS = WIDTH + 5
MOVE_ROWS = KIND_ROWS + KINDS
DETAIL_ROWS = MOVE_ROWS + HASHED
RELATION_ROWS = DETAIL_ROWS + HASHED  # How a move differs from the base bot's pick.
PICK_ROWS = RELATION_ROWS + HASHED  # That pick, as an input.
CHANNEL_ROWS = PICK_ROWS + KINDS + HASHED

# The words that follow a state's own, before those that are derived from its fields.
POINTS, LEADS, VIEWER, LAST_KIND, FIRST_DERIVED = (
    0,
    MOST_SEATS,
    *range(2 * MOST_SEATS, 2 * MOST_SEATS + 3),
)


class Method(IntEnum):
    TABLE = 0  # The chance of each move, in every position.
    POLICY = 1  # A network looks at the position once, and scores each move.
    VALUE = 2  # A network scores the position after each move.
    BRANCHES = 3  # As POLICY, but fitted to what other moves gain on the base bot's.
    BASE = 4  # Nothing that was learned beat the base bot, which plays alone.
    SEARCH = 5  # As VALUE, but also fitted to what `mcts` finds that one move gains on another.


class Reading(IntEnum):
    AMOUNT = 0
    CHOICE = 1  # Its values have no order.
    SEAT = 2  # It is counted from the viewer.
    NAME = 3


class Channel:
    """One input of the network. Each of its knots has a row, and the usual value adds nothing."""

    reading: Reading
    usual: int
    gap: int  # Between two knots.
    below: int  # The knots on each side of the usual value.
    above: int
    row: int


class Source:
    """Where a channel finds its value: in some bits of a word."""

    word: int
    shift: int
    mask: int
    reading: Reading


class Derivation(IntEnum):
    COUNT = 0  # How often each value lies in a pile.
    TOP = 1  # A word of a pile's last item.
    ADD = 2
    SCALE = 3  # A float, in sixteenths.


class Derived:
    how: Derivation
    source: int
    target: int
    step: int  # The words of a pile's item, and the place among them of the one that is read.
    field: int
    is_name: bool
    low: int
    size: int


class Model:
    rows: Annotated[list[Vector], MOST_ROWS]
    transposed: Annotated[list[Vector], WIDTH]  # The second layer's rows.
    method: Method
    players: int
    state_words: int
    all_words: int
    hides: bool
    longest: int  # Moves, after which a game is taken to have stalled.

    win_share: float  # What a win and a lead are each worth.
    lead_share: float
    centre: float  # Of the leads that games end with.
    spread: float
    sharpness: float  # Logits for a unit of worth, in the method VALUE.
    trust: float  # In the base bot's pick.

    channel_count: int
    channels: Annotated[list[Channel], MOST_CHANNELS]
    usual: Annotated[list[int], MOST_CHANNELS]
    sources: Annotated[list[list[Source]], MOST_SEATS, MOST_CHANNELS]
    derived_count: int
    derived: Annotated[list[Derived], MOST_DERIVED]
    name_words: Annotated[list[int], NAME_PLACES]  # A hash table.
    name_numbers: Annotated[list[int], NAME_PLACES]

    view_count: int
    views: Annotated[list[int], MOST_VIEWS]  # Sorted keys.
    first_chance: Annotated[list[int], MOST_VIEWS + 1]
    chances: Annotated[list[int], MOST_CHANCES]


class Gradient:
    rows: Annotated[list[Vector], MOST_ROWS]
    is_used: Annotated[list[bool], MOST_ROWS]  # A game has no use for most rows.


class Input:
    row: int
    amount: float


class Sight:
    """The first layer's sum for the last position that a seat saw, and its channels' values."""

    total: Vector
    values: Annotated[list[int], MOST_CHANNELS]


class Look:
    """The network's layers for one position, and what it expects of the game from there."""

    lower: Vector
    upper: Vector
    win: float
    lead: float
    padding: Annotated[list[int], 6]  # To a whole number of cache lines.


class Option:
    """A legal move, as it is being weighed."""

    rows: Annotated[list[int], 4]
    win: float
    lead: float
    logit: float
    chance: float


class Streams:
    """A game's `Luck`, for any number of seats."""

    rngs: Annotated[list[Rng], MOST_SEATS + 1]


class Workspace:
    sight: Sight
    look: Look
    bridge: int  # An address, as are the rules.
    rules: int
    work: int  # A count of what has been done, in about nanoseconds, by which budgets are kept.
    call_cost: int
    move_cost: int  # To a written bot, of each move that it may choose.
    rng: Rng
    luck: Streams
    lucks: Annotated[list[Streams], DRAWS]
    order: Order
    rest_of_order: Annotated[list[int], ORDER_WORDS]
    moves: Moves
    options: Annotated[list[Option], MAX_MOVES]
    world: Annotated[list[int], MOST_WORDS]  # The position, with all that is hidden dealt afresh.
    after: Annotated[list[int], MOST_WORDS]
    values: Annotated[list[int], MOST_CHANNELS]
    input_count: int
    inputs: Annotated[list[Input], 4 * MOST_CHANNELS + 8]


model_at, workspace_at = record_at(Model), record_at(Workspace)


def aligned(record: type) -> Any:
    """Make one blank record that starts on a cache line."""
    dtype = layout(record)
    # NumPy would ask for huge pages, which take longer to clear than a brief training does.
    return np.frombuffer(mmap.mmap(-1, dtype.itemsize, access=mmap.ACCESS_COPY), dtype)


def as_matrix(vectors: Any) -> Any:
    """View a list of vectors as rows of numbers."""
    return np.asarray(vectors["words"]).view(np.float32)
