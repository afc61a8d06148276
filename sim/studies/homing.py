"""Choose a search's next trial from a linear model of its misses near the best trial so far.

A survey finds the right region, but seldom the few settings in it that meet every goal. The fit is
weighted by nearness (Cleveland's LOESS), so it also averages out the luck of the trials.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sim.studies.ranges import Point, Range

NEIGHBOURS = 5  # Trials in the fit, for each of its coefficients.
CANDIDATES, STEPS = 200, (1, 0.5, 0.2, 0.05, 0.01)  # Steps are shares of the model's reach.
RELUCTANCE = 0.002  # Of settings that the model finds as good, the nearest wins.


def most_promising(
    ranges: Sequence[Range], misses: Mapping[Point, Any], refused: Sequence[Point], rng: Any
) -> Point:
    """The settings whose worst miss the model expects to be least. `misses` are of each trial."""

    def shares(points: Sequence[Point]) -> Any:
        places = [list(map(Range.share_at, ranges, point)) for point in points]
        return np.reshape(places, (-1, len(ranges)))

    best = min(misses, key=lambda point: max(misses[point]))
    centre = shares([best])
    offsets, barred = shares(list(misses)) - centre, shares(refused) - centre
    coefficients, reach = local_fit(offsets, np.array(list(misses.values())))

    def expected(steps: Any) -> Any:
        worst = (coefficients[0] + steps @ coefficients[1:]).max(axis=1)
        length = np.linalg.norm(steps, axis=1)
        is_unknown = (length > reach) | (nearest(steps, barred) < nearest(steps, offsets))
        return np.where(is_unknown, np.inf, worst + RELUCTANCE * length / reach)

    for step in STEPS:
        drawn = shares([best]) + rng.normal(0, step * reach / 2, (CANDIDATES, len(ranges)))
        points = [best, *(tuple(map(Range.number_at, ranges, own)) for own in drawn.clip(0, 1))]
        best = points[expected(shares(points) - centre).argmin()]
    return best


def local_fit(offsets: Any, misses: Any) -> tuple[Any, float]:
    """Each miss's value at the centre and then its slopes; and how far the fit reaches."""
    distances = np.linalg.norm(offsets, axis=1)
    neighbours = np.sort(distances)[: NEIGHBOURS * (offsets.shape[1] + 1)]
    reach = 1.01 * max(neighbours[-1], 1e-9)
    roots = np.sqrt((1 - np.minimum(distances / reach, 1) ** 3) ** 3)[:, None]
    terms = np.column_stack([np.ones(len(offsets)), offsets])
    return np.linalg.lstsq(roots * terms, roots * misses)[0], reach


def nearest(places: Any, others: Any) -> Any:
    """How far each place is from the nearest of the others."""
    return np.linalg.norm(places[:, None] - others, axis=2).min(axis=1, initial=np.inf)
