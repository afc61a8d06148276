"""Intervals for many means at once, where each rests on only a few copies of a learned bot."""

import math
from collections.abc import Mapping
from typing import TypeVar

import numpy as np
import pandas as pd

from sim.stats.copies import COPIES, copy_for
from sim.stats.estimate import Estimate
from sim.stats.intervals import t_for, z_for

MOST_BORROWED = 6  # Degrees of freedom.
Key = TypeVar("Key")


def estimates_of(
    samples: Mapping[Key, pd.Series], family: int, *, has_copies: bool
) -> dict[Key, Estimate]:
    """Estimate the mean of each sample, whose index holds the numbers of its games.

    As in `differences`, each gets imagined games that went the other way. Three copies
    alone say little of their spread, so each sample's is moderated by that of the others (Smyth,
    2004), as a multiple of the variance that the luck of the games explains.
    """
    z, means, variances, spreads = z_for(family), {}, {}, {}
    for key, sample in samples.items():
        games, means[key] = len(sample), float(sample.mean())
        errors = (sample - means[key]) / games
        variances[key] = (errors**2).sum() * games / max(games - 1, 1)
        by_copy = errors.groupby(copy_for(sample.index.to_numpy())).sum()
        spreads[key] = (by_copy**2).sum() * COPIES / (COPIES - 1)
    ratios = [spreads[key] / variance for key, variance in variances.items() if variance]
    usual_ratio, own = max(float(np.mean(ratios or [1])), 1), COPIES - 1
    borrowed = min(own * (len(samples) - 1), MOST_BORROWED)

    def estimate(key: Key) -> Estimate:
        games = len(samples[key])
        reach = t_for(max(games - 1, 1), family) * math.hypot(variances[key] ** 0.5, z / games)
        if has_copies:
            both = own * spreads[key] + borrowed * usual_ratio * variances[key]
            reach = max(reach, t_for(own + borrowed, family) * math.sqrt(both / (own + borrowed)))
        return Estimate(means[key], means[key] - float(reach), means[key] + float(reach))

    return {key: estimate(key) for key in samples}
