"""The places where generic code calls a game, and what must hold after each call.

`link` swaps the game's own functions in for the hooks, or else calls to their addresses. A function
that a game leaves out keeps the empty body that it has here. The guards run both as Python and
compiled.
"""

import ctypes
from collections.abc import Callable, Collection
from enum import IntEnum
from typing import Any

from sim.kernel.chance import Luck, Rng
from sim.kernel.game import GAME_OVER, Function, Game
from sim.kernel.moves import KIND_MASK, MAX_MOVES, Moves
from sim.kernel.scoring import TIE_BREAKS, Scores
from sim.kernel.trace import Trace
from sim.mistakes import Mistake, Mistaken
from sim.records.slots import fields, is_enum, widened

Guard = Callable[[Any, Any, Any], None]  # Of the state, the rules and a call's last argument.
NEXT_SEAT = "Seats count from 0: the next is (state.to_move + 1) % rules.players."
MAKE_A_MOVE = "Make a move with move_of(kind, detail), and read it with kind_of and detail_of."


def setup(state: Any, rules: Any, luck: Luck) -> None: ...
def list_moves(state: Any, rules: Any, moves: Moves) -> None: ...
def play_move(state: Any, rules: Any, move: int, luck: Luck) -> None: ...
def score(state: Any, rules: Any, scores: Scores) -> None: ...
def redeal(state: Any, rules: Any, seat: int, rng: Rng) -> None: ...
def check(state: Any, rules: Any) -> None: ...
def measure_game(state: Any, rules: Any, row: Any) -> None: ...
def measure_seat(state: Any, rules: Any, seat: int, row: Any) -> None: ...
def watch(state: Any, rules: Any, move: int, trace: Trace) -> None: ...


HOOKS: tuple[Function, ...] = (
    *(setup, list_moves, play_move, score, redeal),
    *(check, measure_game, measure_seat, watch),
)


def choose(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> Any:
    """Stand in for a user's bot."""


def parts_of(game: Game) -> dict[Function, Function]:
    return {hook: getattr(game, hook.__name__) or hook for hook in HOOKS}


def parameters_of(game: Game) -> dict[Function, tuple[type, ...]]:
    """Give the classes of each hook's arguments in this game."""
    luck, scores, trace = (widened(record, game.players[1]) for record in (Luck, Scores, Trace))
    further: dict[Function, tuple[type, ...]] = {
        setup: (luck,),
        list_moves: (Moves,),
        play_move: (int, luck),
        score: (scores,),
        redeal: (int, Rng),
        check: (),
        measure_game: (game.game_columns,),
        measure_seat: (int, game.seat_columns),
        watch: (int, trace),
    }
    return {hook: (game.state, game.rules, *others) for hook, others in further.items()}


def call_bot(address: int, state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> Any:
    """Ask the bot at an address for its move. A new line-up therefore compiles nothing."""


def is_raised(flag: int) -> bool:
    """Read the flag at an address afresh, since another thread may have set it."""
    return bool(ctypes.c_int64.from_address(int(flag)).value)


# Guards.


def fault(what: str, cure: str) -> Mistaken:
    """Make a guard's error. The caller puts the name of the game's function before `what`."""
    return Mistaken(Mistake(what, cure=cure))


def values_of(enum: type[IntEnum]) -> Collection[int]:
    values = sorted(map(int, enum))
    whole = range(values[0], values[-1] + 1)
    return whole if len(whole) == len(values) else tuple(values)


def guards_of(game: Game) -> dict[Function, Guard]:
    endings, kinds = values_of(game.endings), values_of(game.kinds)

    def guard_position(state: Any, rules: Any, _: Any) -> None:
        if state.to_move != GAME_OVER and not 0 <= state.to_move < rules.players:
            raise fault(
                f"leaves to_move at {state.to_move}, with {rules.players} players", NEXT_SEAT
            )
        if state.ending not in endings:
            cure = "Name it in an IntEnum, and give that as endings=."
            raise fault(f"sets ending to {state.ending}, which has no name", cure)

    def guard_moves(state: Any, rules: Any, moves: Moves) -> None:
        if not 0 <= moves.count <= MAX_MOVES:
            raise fault(f"sets moves.count to {moves.count}", "List each move with offer.")
        if moves.count == 0 and state.to_move != GAME_OVER:
            cure = "Offer a pass, skip that seat, or set state.to_move = GAME_OVER."
            raise fault("offers no legal move, though the game is not over", cure)
        for index in range(moves.count):
            move = moves.move[index]
            if not hasattr(move, "__index__") or move & KIND_MASK not in kinds:
                raise fault(
                    f"offers {move!r}, which is of none of the game's kinds of move", MAKE_A_MOVE
                )

    return {
        setup: guard_position,
        play_move: guard_position,
        redeal: guard_position,
        list_moves: guard_moves,
        score: guard_scores,
        measure_game: row_guard(game.game_columns),
        measure_seat: row_guard(game.seat_columns),
    }


def guard_scores(state: Any, rules: Any, scores: Scores) -> None:
    for seat in range(rules.players):
        is_nan = scores.points[seat] != scores.points[seat]
        for step in range(TIE_BREAKS):
            is_nan |= scores.tie_break[seat][step] != scores.tie_break[seat][step]
        if is_nan:
            cure = "Look for inf - inf, 0 * inf or math.nan in what goes into it."
            raise fault(f"gives seat {seat + 1} a score that is not a number (nan)", cure)


def row_guard(row: type) -> Guard:
    guard: Guard = no_guard
    for name, (kind, _) in fields(row).items():
        guard = column_guard(guard, name, values_of(kind)) if is_enum(kind) else guard
    return guard


def no_guard(state: Any, rules: Any, row: Any) -> None: ...


def column_guard(earlier: Guard, name: str, values: Collection[int]) -> Guard:
    def guard_column(state: Any, rules: Any, row: Any) -> None:
        earlier(state, rules, row)
        if getattr(row, name) not in values:
            what = f"leaves {getattr(row, name)} in the column {name}, which has no name for it"
            raise fault(what, "Add it to that IntEnum, or set the column in every game.")

    return guard_column
