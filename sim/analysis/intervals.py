"""Estimates and 95% intervals, from the sums over games."""

from collections.abc import Callable, Mapping
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

ALPHA = 0.05


def z_for(family: int = 1) -> float:
    """Bonferroni's multiplier, with which a whole family of intervals holds 95% of the time."""
    return NormalDist().inv_cdf(1 - ALPHA / 2 / max(family, 1))


def arrays(sums: pd.DataFrame) -> dict[str, Any]:
    """A sweep has thousands of tiny tables, on which pandas is far slower than NumPy."""
    return dict(zip(sums.columns, sums.to_numpy(float).T, strict=True))


def spread(sums: Mapping[str, Any], mean: Any) -> Any:
    """The sum over games of (x - mean * n) squared."""
    return np.maximum(sums["xx"] - 2 * mean * sums["xn"] + mean * mean * sums["nn"], 0)


@np.errstate(all="ignore")  # A group with no games has no estimate.
def means(tally: pd.DataFrame, family: int = 1) -> pd.DataFrame:
    """The mean for each row that was summed, with a t interval. One game gives no interval."""
    from scipy.special import stdtrit  # Slow to import, and a bad command should fail quickly.

    sums = arrays(tally)
    games, mean = sums["games"], sums["x"] / sums["n"]
    freedom = np.where(games > 1, games - 1, np.nan)
    error = np.sqrt(spread(sums, mean) * games / freedom) / sums["n"]
    half = stdtrit(freedom, 1 - ALPHA / 2 / max(family, 1)) * error
    columns = {"mean": mean, "low": mean - half, "high": mean + half, "games": games.astype(int)}
    return pd.DataFrame(columns, tally.index)


@np.errstate(all="ignore")
def shares(tally: pd.DataFrame, name: str = "share", family: int = 1) -> pd.DataFrame:
    """For values from 0 to 1, where every row of a game could be 1."""
    sums = arrays(tally)
    return pd.DataFrame(bounded(sums, sums["n"] / sums["games"], name, family), tally.index)


@np.errstate(all="ignore")
def win_rates(tally: pd.DataFrame, family: int = 1) -> pd.DataFrame:
    """A group takes at most one win from a game, however many seats it holds, except in teams."""
    sums = arrays(tally)
    return pd.DataFrame(
        bounded(sums, np.fmax(sums["xx"] / sums["x"], 1), "win", family), tally.index
    )


def with_family(estimate: Callable[..., pd.DataFrame], sums: pd.DataFrame) -> pd.DataFrame:
    """Each row's own interval, and in `family_low` and `family_high` those that hold at once."""
    alone = estimate(sums)
    together = estimate(sums, family=len(alone))
    return alone.assign(family_low=together["low"], family_high=together["high"])


def bounded(sums: Mapping[str, Any], most: Any, name: str, family: int) -> dict[str, Any]:
    """Agresti and Coull's interval, for games in which x lies between 0 and `most`.

    It adds z squared imagined games, half at each end. So a bot that never won in 20 games, or
    always did, is not taken to be certain.
    """
    z, n = z_for(family), sums["n"] / sums["games"]
    both = {"n": 2 * n, "nn": 2 * n * n, "x": most, "xn": most * n, "xx": most * most}
    padded = {key: sums[key] + pair * z * z / 2 for key, pair in both.items()}
    centre = padded["x"] / padded["n"]
    half = z * np.sqrt(spread(padded, centre)) / padded["n"]
    rate = sums["x"] / sums["n"]
    # Where n varies from game to game, it is an estimate too: `most / n` is then no sure ceiling,
    # and the imagined games may pull the wrong way, so the interval also reaches round the rate.
    is_n_fixed = np.isclose(sums["nn"], sums["games"] * n * n, 1e-12)
    round_rate = np.where(is_n_fixed, 0, half)
    ceiling = np.where(is_n_fixed, np.minimum(most / n, 1), 1)
    low = np.maximum(np.minimum(centre - half, rate - round_rate), 0)
    high = np.maximum(np.minimum(np.maximum(centre + half, rate + round_rate), ceiling), rate)
    return {name: rate, "low": low, "high": high, "games": sums["games"].astype(int)}
