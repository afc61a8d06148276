"""Works out estimates and 95% intervals from sums over games, and the games a precision needs."""

import math
from collections.abc import Callable
from functools import lru_cache
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.stats.copies import COPIES
from sim.stats.sums import has_copies, of_copy

ALPHA = 0.05
FALSE_DISPUTES = 0.01  # How often the luck of the games alone makes copies seem to differ.

Arrays = dict[str, Any]

FIRST_GAMES, FEWEST_GAMES = 1000, 20
LEAST_GROWTH, MOST_GROWTH, SPARE = 1.05, 30, 1.02

# Fisher and Cornish's (1960) series for t in powers of 1 / freedom: for each, the factors of z,
# z**3 and so on, and their divisor. From this many degrees of freedom, it is right to eight digits.
FREEDOM_FOR_SERIES = 100
T_SERIES = (
    ((1, 1), 4),
    ((3, 16, 5), 96),
    ((-15, 17, 19, 3), 384),
    ((-945, -1920, 1482, 776, 79), 92160),
    ((17955, -765, -1782, 930, 339, 27), 368640),
)


def z_for(family: int = 1) -> float:
    """Give the normal multiplier, with Bonferroni's correction for a family of intervals."""
    return NormalDist().inv_cdf(1 - ALPHA / 2 / max(family, 1))


@np.errstate(invalid="ignore")
def t_for(freedom: Any, family: Any = 1) -> Any:
    """Give Student's multiplier, with Bonferroni's correction for a family of intervals."""
    return np.vectorize(one_t, [float])(freedom, family)[()]


@lru_cache(4096)
def one_t(freedom: float, family: int) -> float:
    if freedom < FREEDOM_FOR_SERIES:
        from scipy.special import stdtrit  # Slow to import, which the series spares most runs.

        return float(stdtrit(freedom, 1 - ALPHA / 2 / max(family, 1)))
    z = z_for(family)
    return z + sum(
        factor * z ** (2 * n + 1) / divisor / freedom**order
        for order, (factors, divisor) in enumerate(T_SERIES, 1)
        for n, factor in enumerate(factors)
    )


def arrays(sums: pd.DataFrame) -> Arrays:
    """Give a tally's columns as arrays. On a sweep's many tiny tables, pandas is far slower."""
    return dict(zip(sums.columns.tolist(), sums.to_numpy(float).T, strict=True))


def spread(sums: Arrays, mean: Any) -> Any:
    """Give the sum over games of (x - mean * n) squared."""
    return np.maximum(sums["xx"] - 2 * mean * sums["xn"] + mean * mean * sums["nn"], 0)


class CopySpread(NamedTuple):
    """The variance of some estimates, as the spread between a learned bot's copies shows it.

    It holds the luck of the games as well as that of training. Taking only its excess over the
    games' variance, with Satterthwaite's degrees of freedom, would give narrower intervals, but
    a few copies agree by chance so often that those miss about twice as often as they should.
    """

    variance: Any
    copies: Any  # How many have a part in each estimate. 0 where no learned bot played.

    @classmethod
    def of(cls, whole: Any, without_each: Any, copies: Any) -> "CopySpread":
        """Take the jackknife's variance, from the estimates with each copy left out in turn."""
        shifts = np.nan_to_num(without_each - whole)
        shifts[np.abs(shifts) < 1e-12 * np.abs(whole)] = 0  # The order of adding shows there.
        return cls((shifts**2).sum(axis=0) * (copies - 1) / np.maximum(copies, 1), copies)

    def reach(self, family: Any) -> Any:
        """Give half the width of a t interval. One copy alone sets no bound."""
        half = t_for(np.maximum(self.copies - 1, 1), family) * np.sqrt(np.abs(self.variance))
        return np.where(self.copies == 1, np.inf, half)

    def exceeds(self, variance: Any) -> Any:
        """Tell whether the copies clearly differ by more than the games' `variance` explains."""
        from scipy.special import chdtri  # Slow to import.

        freedom = np.maximum(self.copies - 1, 1)
        return self.variance * freedom > chdtri(freedom, FALSE_DISPUTES) * variance


def copies_of(sums: Arrays, name: str) -> Any:
    """Give each copy's part of a sum, in a row for each copy."""
    return np.array([sums[of_copy(name, copy)] for copy in range(COPIES)])


@np.errstate(all="ignore")
def means_without_each(sums: Arrays, x: str, n: str) -> Any:
    """Give the means with each copy left out in turn. One is missing if no game is left."""
    rest = sums[n] - copies_of(sums, n)
    return np.where(rest > 0, (sums[x] - copies_of(sums, x)) / rest, np.nan)


@np.errstate(all="ignore")
def copy_spread(sums: Arrays) -> CopySpread:
    copies = (copies_of(sums, "n") > 0).sum(axis=0)
    return CopySpread.of(sums["x"] / sums["n"], means_without_each(sums, "x", "n"), copies)


@np.errstate(all="ignore")
def copies_differ(tally: pd.DataFrame) -> bool:
    """Tell whether the copies clearly differ in some row's mean, which no more games will mend."""
    if not has_copies(tally):
        return False
    sums = arrays(tally)
    variance = spread(sums, sums["x"] / sums["n"]) / sums["n"] ** 2
    return bool(copy_spread(sums).exceeds(variance).any())


def widened(half: Any, reach: Any) -> Any:
    """Give the wider of a mean's two half-widths. A mean with no bound has no interval."""
    return np.where(np.isinf(reach), np.nan, np.maximum(half, reach))


def means(tally: pd.DataFrame, family: int = 1, *, is_rate: Any = False) -> pd.DataFrame:
    """Give each row's mean and its interval.

    `is_rate` marks the rows that count yes or no. They get the interval of a share, because a t
    interval would claim certainty if all the games were alike.
    """
    sums = arrays(tally)
    estimates = of_means(sums, family)
    if np.any(is_rate):
        rates = of_shares(sums, family)
        estimates |= {end: np.where(is_rate, rates[end], estimates[end]) for end in ("low", "high")}
    return pd.DataFrame(estimates, tally.index)


def shares(tally: pd.DataFrame, name: str = "share", family: int = 1) -> pd.DataFrame:
    return pd.DataFrame(of_shares(arrays(tally), family, name), tally.index)


def win_rates(tally: pd.DataFrame, family: int = 1, *, in_teams: bool = False) -> pd.DataFrame:
    return pd.DataFrame(of_wins(arrays(tally), family, in_teams=in_teams), tally.index)


def with_family(
    estimate: Callable[[Arrays, int], Arrays], tally: pd.DataFrame, tests: int | None = None
) -> pd.DataFrame:
    """Give each row's interval, and `family_low` and `family_high`, which hold for all at once.

    Each row is a test of its own, unless they amount to fewer `tests`.
    """
    sums = arrays(tally)
    alone, together = estimate(sums, 1), estimate(sums, tests or len(tally))
    ends = {"family_low": together["low"], "family_high": together["high"]}
    return pd.DataFrame(alone | ends, tally.index)


@np.errstate(all="ignore")  # A group with no games has no estimate.
def of_means(sums: Arrays, family: int) -> Arrays:
    """Give the mean per row that was summed, with a t interval. One game gives no interval."""
    games, mean = sums["games"], sums["x"] / sums["n"]
    freedom = np.where(games > 1, games - 1, np.nan)
    error = np.sqrt(spread(sums, mean) * games / freedom) / sums["n"]
    half = t_for(freedom, family) * error
    if has_copies(sums):
        half = widened(half, copy_spread(sums).reach(family))
    return {"mean": mean, "low": mean - half, "high": mean + half, "games": games.astype(int)}


@np.errstate(all="ignore")
def of_shares(sums: Arrays, family: int, name: str = "share") -> Arrays:
    """Estimate the mean of values from 0 to 1, where every row of a game could be 1."""
    return bounded(sums, sums["n"] / sums["games"], name, family)


@np.errstate(all="ignore")
def of_wins(sums: Arrays, family: int, *, in_teams: bool = False) -> Arrays:
    """Estimate a win rate. Except in teams, a group's seats take at most one win from a game."""
    return of_shares(sums, family, "win") if in_teams else bounded(sums, 1, "win", family)


def bounded(sums: Arrays, most: Any, name: str, family: int) -> Arrays:
    """Give Agresti and Coull's interval, for games in which x lies between 0 and `most`.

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
    if has_copies(sums):
        reach = copy_spread(sums).reach(family)
        low = np.minimum(low, np.maximum(rate - reach, 0))
        high = np.maximum(high, np.minimum(rate + reach, ceiling))
    return {name: rate, "low": low, "high": high, "games": sums["games"].astype(int)}


def deal_share(first: Any, second: Any) -> pd.Series | None:
    """Estimate the share of a result that the deal decides, or give None if no result varies.

    It is the correlation of each seat's results in two plays of each deal, after Goodman,
    Perez-Liebana and Lucas (2025). A seat's usual edge does not count as part of the deal.
    """
    usual = (first + second).mean(axis=0) / 2
    first, second = first - usual, second - usual
    shared, spread = (first * second).sum(axis=1), (first**2 + second**2).sum(axis=1) / 2
    if spread.sum() < 1e-9:
        return None
    share, z = shared.sum() / spread.sum(), z_for()
    upsets = z * z * spread.max() ** 2  # Imagined, so that a few deals never look certain.
    half = z * np.sqrt(((shared - share * spread) ** 2).sum() + upsets) / spread.sum()
    return pd.Series({"share": share, "low": share - half, "high": share + half}).clip(0, 1)


# How many games a precision needs.


def first_stop(precision: float, most: int) -> int:
    """Give the games to play before the first look at a `precision`, which is a fraction."""
    for_one_seat = (z_for() / 2 / precision) ** 2
    return min(two_figures(max(for_one_seat, FEWEST_GAMES)), FIRST_GAMES, most)


def next_stop(games: int, widest: float, precision: float, most: int) -> int | None:
    """Give the games to reach before the next look, or None if the run should stop.

    It depends only on the games so far, and not on the workers or on what was stored already.
    """
    excess = round(widest / precision, 9)
    if excess <= 1 or games >= most:
        return None
    growth = min(max(SPARE * excess**2, LEAST_GROWTH), MOST_GROWTH)
    return min(two_figures(games * growth), most)


def two_figures(count: float) -> int:
    """Round a count up to two significant figures."""
    step = 10 ** max(math.floor(math.log10(max(count, 1))) - 1, 0)
    return int(math.ceil(count / step) * step)
