"""Generic code calls these, and `linking` swaps in the game's own parts.

A part that a game leaves out keeps the empty body that it has here.
"""

import ctypes
from typing import Any, TypeVar

from sim.kernel.chance import Luck, Rng
from sim.kernel.game import Function, Game
from sim.kernel.moves import Moves
from sim.kernel.scoring import Scores
from sim.kernel.trace import Trace

Marked = TypeVar("Marked", bound=Function)
KEPT_APART: set[Function] = set()


def setup(state: Any, rules: Any, luck: Luck) -> None: ...
def list_moves(state: Any, rules: Any, moves: Moves) -> None: ...
def play_move(state: Any, rules: Any, move: int, luck: Luck) -> None: ...
def score(state: Any, rules: Any, scores: Scores) -> None: ...
def redeal(state: Any, rules: Any, seat: int, rng: Rng) -> None: ...
def check(state: Any, rules: Any) -> None: ...
def measure_game(state: Any, rules: Any, row: Any) -> None: ...
def measure_seat(state: Any, rules: Any, seat: int, row: Any) -> None: ...
def watch(state: Any, rules: Any, move: int, trace: Trace) -> None: ...


def choose(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> Any:
    """A user's bot."""


def parts_of(game: Game) -> dict[Function, Function]:
    hooks = setup, list_moves, play_move, score, redeal, check, measure_game, measure_seat, watch
    return {hook: getattr(game, hook.__name__) or hook for hook in hooks}


def kept_apart(function: Marked) -> Marked:
    """Marks a long function that is called from many places. All others are inlined."""
    KEPT_APART.add(function)
    return function


def call_bot(address: int, state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> Any:
    """Ask the bot at an address for its move. A new line-up therefore compiles nothing."""


def is_raised(flag: int) -> bool:
    """Read the flag at an address afresh, since another thread may have set it."""
    return bool(ctypes.c_int64.from_address(int(flag)).value)
