"""How many games a precision needs. Each step is a function of the games before it, so where a
run stops depends neither on its workers nor on what was stored already."""

import math

from sim.analysis.intervals import z_for

FIRST_GAMES, FEWEST_GAMES = 1000, 20
LEAST_GROWTH, MOST_GROWTH, SPARE = 1.05, 30, 1.02


def first_stop(precision: float, most: int) -> int:
    """`precision` is a fraction. A rough one needs fewer games than the usual first look."""
    for_one_seat = (z_for() / 2 / precision) ** 2
    return min(two_figures(max(for_one_seat, FEWEST_GAMES)), FIRST_GAMES, most)


def next_stop(games: int, widest: float, precision: float, most: int) -> int | None:
    """None once the intervals are narrow enough, or no more games are allowed."""
    excess = round(widest / precision, 9)
    if excess <= 1 or games >= most:
        return None
    growth = min(max(SPARE * excess**2, LEAST_GROWTH), MOST_GROWTH)
    return min(two_figures(games * growth), most)


def two_figures(count: float) -> int:
    """Rounded up."""
    step = 10 ** max(math.floor(math.log10(max(count, 1))) - 1, 0)
    return int(math.ceil(count / step) * step)
