"""Estimates and 95% intervals, from the sums over games."""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

ALPHA = 0.05


def z_for(family: int = 1) -> float:
    """Bonferroni's multiplier, with which a whole family of intervals holds 95% of the time."""
    return NormalDist().inv_cdf(1 - ALPHA / 2 / max(family, 1))


def spread(sums: pd.DataFrame, mean: Any) -> Any:
    """The sum over games of (x - mean * n) squared."""
    return (sums["xx"] - 2 * mean * sums["xn"] + mean * mean * sums["nn"]).clip(lower=0)


def means(sums: pd.DataFrame, family: int = 1) -> pd.DataFrame:
    """The mean for each row that was summed, with a t interval. One game gives no interval."""
    from scipy.special import stdtrit  # Slow to import, and a bad command should fail quickly.

    games, mean = sums["games"], sums["x"] / sums["n"]
    freedom = (games - 1).where(games > 1)
    error = np.sqrt(spread(sums, mean) * games / freedom) / sums["n"]
    half = stdtrit(freedom, 1 - ALPHA / 2 / max(family, 1)) * error
    return pd.DataFrame(
        {"mean": mean, "low": mean - half, "high": mean + half, "games": games.astype(int)}
    )


def shares(sums: pd.DataFrame, name: str = "share", family: int = 1) -> pd.DataFrame:
    """For values from 0 to 1, where every row of a game could be 1."""
    return bounded(sums, sums["n"] / sums["games"], name, family)


def win_rates(sums: pd.DataFrame, family: int = 1) -> pd.DataFrame:
    """A group takes at most one win from a game, however many seats it holds, except in teams."""
    most = (sums["xx"] / sums["x"]).clip(lower=1).fillna(1)
    return bounded(sums, most, "win", family)


def with_family(estimate: Callable[..., pd.DataFrame], sums: pd.DataFrame) -> pd.DataFrame:
    """Each row's own interval, and in `family_low` and `family_high` those that hold at once."""
    alone = estimate(sums)
    together = estimate(sums, family=len(alone))
    return alone.assign(family_low=together["low"], family_high=together["high"])


def bounded(sums: pd.DataFrame, most: Any, name: str, family: int) -> pd.DataFrame:
    """Agresti and Coull's interval, for games in which x lies between 0 and `most`.

    It adds z squared imagined games, half at each end. So a bot that never won in 20 games, or
    always did, is not taken to be certain.
    """
    z, n = z_for(family), sums["n"] / sums["games"]
    both = pd.DataFrame({"n": 2 * n, "nn": 2 * n * n, "x": most, "xn": most * n, "xx": most * most})
    padded = sums[both.columns] + both * z * z / 2
    centre = padded["x"] / padded["n"]
    half = z * np.sqrt(spread(padded, centre)) / padded["n"]
    rate = sums["x"] / sums["n"]
    # Where n varies from game to game, it is an estimate too: `most / n` is then no sure ceiling,
    # and the imagined games may pull the wrong way, so the interval also reaches round the rate.
    is_n_fixed = np.isclose(sums["nn"], sums["games"] * n * n, 1e-12)
    round_rate = half.mask(is_n_fixed, 0)
    ceiling = (most / n).where(is_n_fixed, 1).clip(upper=1)
    low = np.minimum(centre - half, rate - round_rate).clip(lower=0)
    high = np.maximum(centre + half, rate + round_rate).clip(upper=ceiling).clip(lower=rate)
    return pd.DataFrame({name: rate, "low": low, "high": high, "games": sums["games"].astype(int)})
