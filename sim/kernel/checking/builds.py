"""Compare the compiled build with the Python one, which is the reference, move by move."""

from typing import Any

import numpy as np

from sim.kernel.errors import GameFault
from sim.kernel.match import Match
from sim.kernel.mistakes import Mistake, place_of
from sim.kernel.rows import Rows

CURE = (
    "Look for a global that changes in play, and for math.exp and its kin, whose last digit can "
    "differ. If there is neither, the fault is playtest-sim's: please report it."
)


def refuse_unlike_builds(match: Match, seed: int, number: int, table: Any) -> None:
    if are_alike(match, seed, number, table):
        return
    alike, unlike = 0, int(match.rules[0].max_moves)
    while unlike - alike > 1:
        rules, middle = match.rules.copy(), (alike + unlike) // 2
        rules["max_moves"] = middle
        is_alike = are_alike(match.varied(rules, match.players), seed, number, table)
        alike, unlike = (middle, unlike) if is_alike else (alike, middle)
    what = f"compiled, this game goes otherwise than it does as Python, from move {unlike}"
    shown_by = f"It shows in game {number} of seed {seed}."
    fault = GameFault(Mistake(what, place_of(match.game.play_move), CURE, shown_by))
    fault.number = number
    raise fault


def are_alike(match: Match, seed: int, number: int, table: Any) -> bool:
    one, other = (match.trail(seed, number, table, compiled=own) for own in (True, False))
    return one[0] == other[0] and has_same_rows(one[1], other[1])


def has_same_rows(one: Rows, other: Rows) -> bool:
    return all(
        np.array_equal(own[name], theirs[name], equal_nan=True)
        for own, theirs in zip(one, other, strict=True)
        for name in own.dtype.names
    )
