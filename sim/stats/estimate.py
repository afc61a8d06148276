"""A value with its 95% interval, and the arithmetic that keeps the interval true."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from sim.errors import InputError, find

VAST = 1e13  # From here on, a number is written as 1e+13.


@dataclass(frozen=True)
class Luck:
    """What each game added to an estimate's error. Two estimates are paired through it."""

    by_game: Any  # A Series of each game's influence, whose squares add up to the variance.
    upset: float  # For a rate, how far one game that went the other way would move it.
    freedom: float
    family: int

    def times(self, factor: float) -> "Luck":
        return replace(self, by_game=factor * self.by_game, upset=abs(factor) * self.upset)

    def plus(self, other: "Luck") -> "Luck":
        by_game = self.by_game.add(other.by_game, fill_value=0)
        upset, family = max(self.upset, other.upset), max(self.family, other.family)
        return Luck(by_game, upset, float(np.minimum(self.freedom, other.freedom)), family)

    @property
    def reach(self) -> float:
        """A rate gets a few imagined upsets, so that one that never varied is not certain."""
        from sim.stats.intervals import t_for  # It imports pandas, which is slow.

        t = t_for(self.freedom, self.family)
        return float(t * math.sqrt((self.by_game**2).sum() + (t * self.upset) ** 2))


@dataclass(frozen=True)
class Estimate:
    """A `value`, and the `low` and `high` ends of its 95% interval.

    Estimates can be added, subtracted and divided, and combined with plain numbers. Those that
    came from `Estimate.of` are paired by game, which narrows a difference between two conditions
    with one seed. Any others are combined in the way that holds however they are related.
    """

    value: float
    low: float
    high: float
    _luck: Luck | None = field(default=None, repr=False, compare=False, kw_only=True)

    @classmethod
    def of(
        cls,
        rows: Any,
        value: str | Callable[[Any], Any] | Any,
        *,
        per: str | Callable[[Any], Any] | Any = None,
        family: int = 1,
    ) -> "Estimate":
        """Estimate the mean of a value over some rows of a results table.

        `value` is a column's name, a value for each row, or a function of the rows that gives one.
        With `per`, given in the same way, it estimates the total of `value` over the total of
        `per`. Rows with a missing value are left out. `family` is how many intervals must hold at
        once.
        """
        import pandas as pd  # Slow to import.

        from sim.stats import intervals
        from sim.stats.sums import sums

        if "game" not in getattr(rows, "columns", ()):
            raise InputError("an Estimate is of rows that have the column game, as results do")
        amounts = numbers_in(rows, value)
        weights = np.ones(len(rows)) if per is None else numbers_in(rows, per)
        known = ~np.isnan(amounts + weights)
        kept = pd.DataFrame({"game": rows["game"].to_numpy(), "x": amounts, "n": weights})[known]
        if (kept["n"] < 0).any():
            raise InputError("per cannot be negative. Divide one Estimate by another instead")
        if not kept["n"].sum():
            return cls(math.nan, math.nan, math.nan)
        is_counted = getattr(value, "name", value if isinstance(value, str) else "") == "win"
        is_counted |= bool((kept["x"] % 1 == 0).all())
        is_rate = is_counted and bool(kept["x"].between(0, kept["n"]).all())
        totals = kept.groupby("game").sum()
        totals = totals[(totals != 0).any(axis=1)]
        mean, games = totals["x"].sum() / totals["n"].sum(), len(totals)
        influence = (totals["x"] - mean * totals["n"]) / totals["n"].sum()
        luck = Luck(
            by_game=influence * math.sqrt(games / max(games - 1, 1)),
            upset=is_rate / games,
            freedom=games - 1 or math.nan,
            family=family,
        )
        if not is_rate:
            return from_luck(mean, luck)
        rate = intervals.shares(sums(kept, ["x"], weight="n"), family=family).iloc[0]
        return cls(float(mean), float(rate["low"]), float(rate["high"]), _luck=luck)

    @property
    def reach(self) -> float:
        """The longer side of the interval."""
        return max(self.value - self.low, self.high - self.value)

    def __iter__(self) -> Iterator[float]:
        return iter((self.value, self.low, self.high))

    def __add__(self, other: "Estimate | float") -> "Estimate":
        if not isinstance(other, Estimate):
            return Estimate(*(float(end + other) for end in self), _luck=self._luck)
        if self._luck and other._luck:
            return from_luck(self.value + other.value, self._luck.plus(other._luck))
        return Estimate(self.value + other.value, self.low + other.low, self.high + other.high)

    def __mul__(self, factor: float) -> "Estimate":
        value, *ends = (float(factor * end) for end in self)
        return Estimate(value, min(ends), max(ends), _luck=self._luck and self._luck.times(factor))

    def __truediv__(self, other: "Estimate | float") -> "Estimate":
        """The interval is Fieller's. It has no ends if the divisor may be 0."""
        if not isinstance(other, Estimate):
            return self * (1 / other)
        ratio = self.value / other.value if other.value else math.nan
        if not (other.low > 0 or other.high < 0):
            return Estimate(ratio, -math.inf, math.inf)
        if not (self._luck and other._luck):
            corners = [a / b for a in (self.low, self.high) for b in (other.low, other.high)]
            return Estimate(ratio, min(corners), max(corners))
        # A ratio r is possible if self - r * other may be 0. Both sides of that test are quadratic.
        steps = ratio + np.array([-1, 0, 1]) * (abs(ratio) or 1)
        residuals = [self - other * step for step in steps]
        excess = [residual.value**2 - residual.reach**2 for residual in residuals]
        curve = np.polynomial.Polynomial.fit(steps, np.nan_to_num(excess), 2)
        if curve.coef[2] <= 0:
            return Estimate(ratio, -math.inf, math.inf)
        low, high = sorted(curve.roots().real.tolist())
        return Estimate(ratio, low, high, _luck=(residuals[1] / other.value)._luck)

    def __neg__(self) -> "Estimate":
        return self * -1

    def __sub__(self, other: "Estimate | float") -> "Estimate":
        return self + -other

    def __rsub__(self, number: float) -> "Estimate":
        return -self + number

    __radd__, __rmul__ = __add__, __mul__
    __array_ufunc__ = None  # So that a NumPy number on the left leaves the sum to this class.

    def __format__(self, spec: str) -> str:
        """Take "+" for a sign, ".2" for decimal places and "%" for a percentage, in that order."""
        sign, unit = "+" * spec.startswith("+"), "%" * spec.endswith("%")
        value, reach = (number * (100 if unit else 1) for number in (self.value, self.reach))
        places = spec.strip("+.f%")
        return give_or_take(value, reach, int(places) if places else places_for(reach), sign, unit)

    def __str__(self) -> str:
        return format(self)


def from_luck(value: float, luck: Luck) -> Estimate:
    reach = luck.reach
    return Estimate(float(value), float(value - reach), float(value + reach), _luck=luck)


def numbers_in(rows: Any, given: Any) -> Any:
    """Give a number for each row, from a column's name, a function of the rows or the numbers."""
    if isinstance(given, str):
        given = rows[find(given, map(str, rows.columns), "column")]
    given = given(rows) if callable(given) else given
    if hasattr(given, "reindex") and not given.index.equals(rows.index):
        given = given.reindex(rows.index)
    try:
        return np.broadcast_to(np.asarray(given, float), len(rows))
    except (TypeError, ValueError):
        raise InputError("an Estimate needs one number, or one yes or no, for each row") from None


def places_for(reach: float) -> int:
    return min(max(math.ceil(-math.log10(2 * reach)), 1), 4) if 0 < reach < math.inf else 1


def give_or_take(value: float, reach: float, places: int, sign: str = "", unit: str = "") -> str:
    """The reach is rounded up, so that it never claims too much."""
    if max(abs(value), reach if math.isfinite(reach) else 0) >= VAST:
        return f"{value:{sign}.2g}" + f" ± {reach:.2g}" * math.isfinite(reach)
    centre = f"{round(value, places) + 0.0:{sign},.{places}f}{unit}"
    if not math.isfinite(reach):
        return centre
    return f"{centre} ± {math.ceil(reach * 10**places - 1e-6) / 10**places + 0.0:,.{places}f}"
