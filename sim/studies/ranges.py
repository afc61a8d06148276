"""The values that a search may give a rule or a knob."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sim.kernel.declarations import Declared
from sim.kernel.errors import InputError
from sim.runs.manifest import Scalar
from sim.runs.sweeps import listed_values, range_of
from sim.runs.typed import quoted, refuse_repeats, setting

WIDE = 20  # A range so many times its start is searched by ratios, not by steps.
Vary = str | Sequence[str] | Mapping[str, object] | None
Point = tuple[float, ...]  # A number from each range.


@dataclass(frozen=True)
class Range:
    """From `low` to `high`. With `values`, those are places in that list."""

    name: str
    start: float
    low: float
    high: float
    is_whole: bool
    values: tuple[Scalar, ...] = ()

    @property
    def size(self) -> float:
        return self.high - self.low + 1 if self.is_whole or self.high == self.low else math.inf

    @property
    def unit(self) -> float:
        """Above this distance from `low`, ratios count for more than steps."""
        span, reach = self.high - self.low, max(self.start - self.low, float(self.is_whole))
        is_wide = not self.values and span > WIDE * max(reach, self.is_whole * 5) > 0
        return reach if is_wide else 1e6 * (span or 1)

    def share_at(self, number: float) -> float:
        whole = math.log1p((self.high - self.low) / self.unit)
        return math.log1p((number - self.low) / self.unit) / whole if whole else 0.0

    def number_at(self, share: float) -> float:
        """For a share from 0 to 1. It is rounded to what a person would type."""
        span = self.high - self.low
        above = self.unit * math.expm1(share * math.log1p(span / self.unit))
        scale = min(span, above + self.unit) or 1
        places = 0 if self.is_whole else 2 - math.floor(math.log10(scale))
        return min(max(round(self.low + above, places), self.low), self.high)

    def value_of(self, number: float) -> Scalar:
        if self.values:
            return self.values[int(number)]
        return int(number) if self.is_whole else float(number)


def range_for(name: str, rule: Declared, start: Any, typed: object) -> Range:
    """`typed` is LOW..HIGH, a list as a sweep takes, or None for all that the bounds allow."""
    if isinstance(typed, tuple) and len(typed) == 2 and rule.kind in (int, float):
        typed = f"{typed[0]}..{typed[1]}"
    ends = range_of(name, typed)
    if typed is None and (rule.choices or rule.kind is bool):
        typed = list(rule.choices or [False, True])
    if typed is None:
        reach = 2 * max(abs(start), 1)
        low = rule.low if math.isfinite(rule.low) else start - reach
        high = rule.high if math.isfinite(rule.high) else start + reach
    elif ends and ends[2] is None and rule.kind in (int, float):
        low, high = (float(setting(end, name, rule)) for end in ends[:2])
    else:
        listed = (setting(value, name, rule) for value in listed_values(name, typed))
        values = tuple(dict.fromkeys(listed))
        place = values.index(start) if start in values else len(values) // 2
        return Range(name, place, 0, len(values) - 1, True, values)
    return Range(name, min(max(start, low), high), low, high, rule.kind is int)


def ranges_in(vary: Vary, range_of_name: Callable[[str, object], Range]) -> list[Range]:
    """From NAME, NAME=VALUES, a list of those, or a dict."""
    if isinstance(vary, Mapping):
        pairs = [(str(name), typed) for name, typed in vary.items()]
    else:
        pairs = [named_values(text) for text in texts_in(vary, "vary")]
    ranges = [range_of_name(*pair) for pair in pairs]
    refuse_repeats([found.name for found in ranges], "range of")
    return ranges


def texts_in(typed: object, what: str) -> Sequence[str]:
    texts = [typed] if isinstance(typed, str) else () if typed is None else typed
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"{what} must be a dict, a text or a list of texts, not {quoted(typed)}")
    return texts


def named_values(text: str) -> tuple[str, object]:
    name, equals, values = text.partition("=")
    if not name.strip() or (equals and not values.strip()):
        raise InputError(f"--vary must look like NAME=LOW..HIGH, not {quoted(text)}")
    return name.strip(), values.strip() or None
