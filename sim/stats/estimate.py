"""A value with its 95% interval, and the arithmetic that keeps the interval true."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any

import numpy as np

from sim.errors import InputError, find, quoted
from sim.stats.copies import are_copies_marked, copy_for

VAST = 1e13  # From here on, a number is written as 1e+13.


@dataclass(frozen=True)
class Influence:
    """What each game added to an estimate's error. Two estimates are paired through it."""

    by_game: Any  # A Series, whose squares add up to the variance.
    upset: float  # For a rate, how far one game that went the other way would move it.
    freedom: float
    family: int
    has_copies: bool  # Whether the copies of a learned bot played, whose spread must be covered.

    def times(self, factor: float) -> "Influence":
        return replace(self, by_game=factor * self.by_game, upset=abs(factor) * self.upset)

    def plus(self, other: "Influence") -> "Influence":
        by_game = self.by_game.add(other.by_game, fill_value=0)
        upset, family = max(self.upset, other.upset), max(self.family, other.family)
        freedom = float(np.minimum(self.freedom, other.freedom))
        return Influence(by_game, upset, freedom, family, self.has_copies or other.has_copies)

    def covering_copies(self, value: float, low: float, high: float) -> "Estimate":
        """Make an estimate, with ends at least as far out as the copies' spread puts them."""
        from sim.stats.intervals import CopySpread  # It imports pandas, which is slow.

        if self.has_copies:
            totals = self.by_game.groupby(copy_for(self.by_game.index.to_numpy())).sum()
            variance = (totals**2).sum() * len(totals) / max(len(totals) - 1, 1)
            reach = float(CopySpread(variance, len(totals)).reach(self.family))
            low, high = min(low, value - reach), max(high, value + reach)
        return Estimate(value, low, high, _influence=self)

    @property
    def t(self) -> float:
        from sim.stats.intervals import t_for  # It imports pandas, which is slow.

        return float(t_for(self.freedom, self.family))

    def variance(self, t: float) -> float:
        """A rate gets t squared imagined upsets, so that one that never varied is not certain."""
        return float((self.by_game**2).sum() + (t * self.upset) ** 2)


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
    _influence: Influence | None = field(default=None, repr=False, compare=False, kw_only=True)

    @classmethod
    def of(cls, rows: Any, value: Any, *, per: Any = None, family: int = 1) -> "Estimate":
        """Estimate the mean of a value over some rows of a results table.

        `value` is a column's name, a value for each row, or a function of the rows that gives one.
        With `per`, given in the same way, it estimates the total of `value` over the total of
        `per`. Rows with a missing value are left out. `family` is how many intervals must hold at
        once.

        The rows of one game count as one observation. Values that all lie from 0 to 1 (or to `per`)
        are a rate, and get Agresti and Coull's interval. Any others get Student's.
        """
        import pandas as pd  # Slow to import.

        if not isinstance(rows, pd.DataFrame) or "game" not in rows:
            raise InputError("an Estimate needs a table with the column game, such as .seats")
        if not isinstance(family, Integral) or family < 1:
            raise InputError(f"family must be a whole number from 1 up, not {quoted(family)}")
        amounts = numbers_in(rows, value)
        weights = np.ones(len(rows)) if per is None else numbers_in(rows, per)
        if (weights < 0).any():
            raise InputError("per cannot be negative. Divide one Estimate by another instead")
        counts = ~np.isnan(amounts + weights) & ((amounts != 0) | (weights != 0))
        amounts, weights = amounts[counts], weights[counts]
        if not weights.any():
            return cls(math.nan, math.nan, math.nan)

        places, games = pd.factorize(rows["game"].to_numpy()[counts], sort=True)
        x, n = np.bincount(places, amounts), np.bincount(places, weights)
        mean, freedom = float(x.sum() / n.sum()), len(games) - 1
        is_rate = bool(((amounts >= 0) & (amounts <= weights)).all())
        errors = (x - mean * n) / n.sum() * math.sqrt(len(games) / max(freedom, 1))
        upset, has_copies = is_rate / len(games), are_copies_marked(rows)
        influence = Influence(
            pd.Series(errors, games), upset, freedom or math.nan, family, has_copies
        )
        if is_rate:
            wide = influence.covering_copies(mean, *rate_interval(x, n, family))
            return replace(wide, low=max(wide.low, 0.0), high=min(wide.high, 1.0))
        return with_t_interval(mean, influence)

    @property
    def reach(self) -> float:
        """The longer side of the interval."""
        return max(self.value - self.low, self.high - self.value)

    def __iter__(self) -> Iterator[float]:
        return iter((self.value, self.low, self.high))

    def __add__(self, other: "Estimate | float") -> "Estimate":
        if not isinstance(other, Estimate):
            return Estimate(*(float(end + other) for end in self), _influence=self._influence)
        if self._influence and other._influence:
            return with_t_interval(self.value + other.value, self._influence.plus(other._influence))
        return Estimate(self.value + other.value, self.low + other.low, self.high + other.high)

    def __mul__(self, factor: float) -> "Estimate":
        if isinstance(factor, Estimate):
            raise InputError("an Estimate can be multiplied by a number, but not by an Estimate")
        value, *ends = (float(factor * end) for end in self)
        influence = self._influence and self._influence.times(factor)
        return Estimate(value, min(ends), max(ends), _influence=influence)

    def __truediv__(self, other: "Estimate | float") -> "Estimate":
        """The interval is Fieller's. It has no ends if the divisor may be 0."""
        if not isinstance(other, Estimate):
            return self * (1 / other)
        ratio = self.value / other.value if other.value else math.nan
        if not (other.low > 0 or other.high < 0):
            return Estimate(ratio, -math.inf, math.inf)
        top, bottom = self._influence, other._influence
        if not (top and bottom):
            corners = [a / b for a in (self.low, self.high) for b in (other.low, other.high)]
            return Estimate(ratio, min(corners), max(corners))
        # A ratio r is possible if self - r * other may be 0, that is, if a r² - 2 b r + c <= 0.
        influence = top.plus(bottom.times(-ratio)).times(1 / other.value)
        t = influence.t
        a = other.value**2 - t**2 * bottom.variance(t)
        b = self.value * other.value - t**2 * float((top.by_game * bottom.by_game).sum())
        c = self.value**2 - t**2 * top.variance(t)
        if not a > 0:
            return Estimate(ratio, -math.inf, math.inf)
        root = math.sqrt(max(b * b - a * c, 0))
        low, high = min((b - root) / a, ratio), max((b + root) / a, ratio)
        return influence.covering_copies(ratio, low, high)

    def __neg__(self) -> "Estimate":
        return self * -1

    def __sub__(self, other: "Estimate | float") -> "Estimate":
        return self + -other

    def __rsub__(self, number: float) -> "Estimate":
        return -self + number

    def __rtruediv__(self, number: float) -> "Estimate":
        return Estimate(number, number, number) / self

    __radd__, __rmul__ = __add__, __mul__
    __array_ufunc__ = None  # So that a NumPy number on the left leaves the sum to this class.

    def __format__(self, spec: str) -> str:
        """Take "+" for a sign, ".2" for decimal places and "%" for a percentage, in that order."""
        if not (parts := re.fullmatch(r"(\+?)(?:\.(\d+))?(?:f|(%))?", spec)):
            raise InputError(f'an Estimate takes a format like "+", ".2" or ".1%", not "{spec}"')
        if math.isnan(self.value):
            return "unknown"
        sign, places, unit = parts.groups("")
        value, reach = (number * (100 if unit else 1) for number in (self.value, self.reach))
        text = give_or_take(value, reach, int(places) if places else places_for(reach), sign, unit)
        return text if math.isfinite(reach) else f"{text} ± ?"

    def __str__(self) -> str:
        return format(self)


def with_t_interval(value: float, influence: Influence) -> Estimate:
    t = influence.t
    reach = t * math.sqrt(influence.variance(t))
    return influence.covering_copies(value, value - reach, value + reach)


def rate_interval(x: Any, n: Any, family: int) -> tuple[float, float]:
    """Give the interval that reports give a rate, from each game's x successes in n tries."""
    from sim.stats.intervals import of_shares  # It imports pandas, which is slow.

    terms = {"games": n > 0, "n": n, "nn": n * n, "x": x, "xn": x * n, "xx": x * x}
    rate = of_shares({name: term.sum() for name, term in terms.items()}, family)
    return float(rate["low"]), float(rate["high"])


def numbers_in(rows: Any, given: Any) -> Any:
    """Give a number for each row, from a column's name, a function of the rows or the numbers."""
    if isinstance(given, str):
        given = rows[find(given, map(str, rows.columns), "column")]
    given = given(rows) if callable(given) else given
    if hasattr(given, "reindex") and not given.index.equals(rows.index):
        raise InputError("an Estimate's values must come from the rows that it is given")
    try:
        numbers = np.asarray(given, float).reshape(len(rows))
    except (TypeError, ValueError):
        raise InputError("an Estimate needs one number, or one yes or no, for each row") from None
    if np.isinf(numbers).any():
        raise InputError("an Estimate cannot be of infinite values. To divide, use per")
    return numbers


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
