"""A search's knobs, and the room that it thinks in."""

from functools import cache
from typing import Annotated

import numpy as np

from sim.kernel.chance import Luck, Rng
from sim.kernel.declarations import knob
from sim.kernel.handicaps import Handicap
from sim.kernel.moves import MAX_MOVES, Moves
from sim.kernel.rows import SeatRow
from sim.kernel.scoring import Scores
from sim.kernel.slots import MOST_SEATS, PerSeat, widened

EDGES, DEEPEST = 1 << 14, 32
ENDLESS = 1000  # Moves. An imagined game that is cut short after so many may never end.
# After each seat's, two more `minds` of the rollout bot: one blank, and one that follows the game.
BLANK, INSTINCT = MOST_SEATS, MOST_SEATS + 1


class Rest:
    length: int  # Decisions for which it last stopped searching a game that seemed endless,
    left: int  # and those still to come.


class Search:
    simulations: int = knob(200, "The most games that it imagines for each move", 2, 1_000_000)
    exploration: float = knob(1.5, "How readily its tree tries moves that look worse", 0, 100)
    rollout: str = knob("default", "The bot that plays its imagined games")
    caution: float = knob(2.5, "Standard errors by which a move must beat that bot's", 0, 10)
    horizon: int = knob(2000, "Moves after which an imagined game is judged as it stands", 1, 10**6)

    rest: Rest

    # `Match` fills these in.
    rollout_bot: int  # An address.
    rollout_words: int
    is_random: bool  # That bot is `random`, whose move is quicker made than asked for.
    stop: int  # The address of the stop flag.
    handicap: Handicap


class SmallSearch(Search):
    simulations: int = knob(48, "The most games that it imagines for each move", 2, 1_000_000)


class Candidate:
    """A move, and sums of how it fared against the rollout bot's choice in the same worlds."""

    move: int
    suggested: int
    win: float  # In the latest world.
    lead: float
    gain: float
    squares: float
    merit: float


class Edge:
    """A move from a position in the tree."""

    key: np.uint64
    decision: np.uint64  # An edge of an earlier decision is an empty place.
    suggested: int
    visits: int
    wins: float


class Step:
    edge: int
    seat: int


class Room:
    """Nothing in here is reset between games, so each search sets all that it reads."""

    decision: np.uint64  # Drawn at random, to mark its edges.
    simulated: int  # Counted for the benchmarks.

    candidates: Annotated[list[Candidate], MAX_MOVES]
    spare: Candidate
    asked: int
    worlds: int
    outcomes: int
    endless: int
    lead_total: float
    lead_squares: float

    rng: Rng
    luck: Luck
    bot_rngs: PerSeat[Rng]
    moves: Moves
    struck: Moves
    results: PerSeat[SeatRow]

    edges_used: int
    depth: int
    is_in_tree: bool
    path: Annotated[list[Step], DEEPEST]
    edges: Annotated[list[Edge], EDGES]


@cache
def search_record(knobs: type, state: type, words: int, seats: int) -> type:
    """The knobs, for one game and a rollout bot of up to so many words. `room` starts the part
    that is not reset."""
    more = {
        "minds": Annotated[list[list[int]], INSTINCT + 1, words],
        "room": Room,
        "state": state,  # The imagined world.
        "seen": state,  # The same, as one seat sees it.
        "scores": Scores,
    }
    return widened(type(knobs.__name__, (knobs,), {"__annotations__": more}), seats)
