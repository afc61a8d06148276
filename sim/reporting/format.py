"""Formats numbers, lists, paragraphs and plain-text tables for a reader."""

import math
import shutil
import textwrap
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, Any

from sim.config.parse import value_of
from sim.stats.estimate import VAST, give_or_take, places_for

if TYPE_CHECKING:
    import pandas as pd

DASH = "–"  # Stands where there is nothing to show.
WIDEST = 100


class Shown(str):
    """Text that keeps its unrounded numbers for a spreadsheet: a value, and any interval's ends."""

    numbers: tuple[float, ...]


def shown(text: str, *numbers: float) -> Shown:
    words = Shown(text if math.isfinite(numbers[0]) else DASH)
    words.numbers = numbers
    return words


def estimate(row: Any, name: str, ends: str) -> tuple[float, float, float]:
    """Take an estimate from the columns `name`, `ends + "low"` and `ends + "high"`."""
    return row[name], row[ends + "low"], row[ends + "high"]


def percent(rate: float) -> str:
    return shown(f"{100 * rate:.1f}%", rate)


def rate(row: Any, name: str = "win", ends: str = "") -> str:
    """Write a rate with the ends of its interval, as in 50.3% (50.1–50.5)."""
    value, *bounds = estimate(row, name, ends)
    low, high = (1000 * bound for bound in bounds)
    if low < high:  # Rounded outwards, so that it never claims too much.
        low, high = math.floor(low + 1e-6), math.ceil(high - 1e-6)
    return shown(f"{percent(value)} ({low / 10:.1f}–{high / 10:.1f})", value, *bounds)


def mean(row: Any, name: str = "mean", ends: str = "", sign: str = "") -> str:
    value, low, high = estimate(row, name, ends)
    places = 1 if abs(value) >= 10 else 2
    return shown(
        give_or_take(value, max(value - low, high - value), places, sign), value, low, high
    )


def points(row: Any) -> str:
    """Write mean points, with enough places to show a small edge, as in -0.056 ± 0.008."""
    value, low, high = estimate(row, "mean", "")
    reach = max(value - low, high - value)
    return shown(give_or_take(value, reach, places_for(reach / 4)), value, low, high)


def teller(measure: object, switches: Collection[str]) -> Callable[[Any], str]:
    """Give the function that writes a measure's mean. The mean of a yes or no is a rate."""
    return (lambda row: rate(row, "mean")) if measure in switches else mean


def short_rate(row: Any, name: str = "win") -> str:
    """Write a rate with the longer side of its interval, as in 50.3% ± 0.2."""
    value, low, high = estimate(row, name, "")
    reach = 100 * max(value - low, high - value)
    return shown(give_or_take(100 * value, reach, places_for(reach), unit="%"), value, low, high)


def change(row: Any, *, is_rate: bool) -> str:
    """Write a difference. That of a rate is in percentage points."""
    (value, low, high), scale = estimate(row, "difference", ""), 100 if is_rate else 1
    reach = scale * max(value - low, high - value)
    return shown(give_or_take(scale * value, reach, places_for(reach), "+"), value, low, high)


def number(value: float) -> str:
    if abs(value) >= VAST:
        return shown(f"{value:.3g}", value)
    is_whole = float(value).is_integer() or abs(value) >= 1000
    return shown(f"{value:,.0f}" if is_whole else f"{value:,.4g}", value)


# Words and plain text.


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[object], most: int = 100) -> str:
    texts = list(map(str, words))
    if len(texts) > most:
        texts[most - 1 :] = [f"{len(texts) - most + 1:,} more"]
    *first, last = texts
    return f"{', '.join(first)} and {last}" if first else last


def table_cells(rows: Any) -> list[list[str]]:
    """Give a component table as rows of text, with its header first."""
    return [list(rows[0]), *([value_of(cell) for cell in row.values()] for row in rows)]


def wrap(text: str, indent: int = 0) -> str:
    width, margin = max(min(shutil.get_terminal_size().columns, WIDEST), 40), " " * indent
    return textwrap.fill(
        text, width, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )


def grid(cells: list[list[str]], gap: str = " ", left: int = 1) -> list[str]:
    """Lay out cells as lines of text, with so many columns flush `left` and the rest right."""
    from tabulate import simple_separated_format, tabulate  # Slow to import.

    sides = ["left"] * left + ["right"] * (len(cells[0]) - left)
    style = simple_separated_format(gap)
    return str(tabulate(cells, tablefmt=style, colalign=sides, disable_numparse=True)).split("\n")


def cell_or_dash(rows: "pd.DataFrame", key: object, show: "Callable[[pd.Series], str]") -> str:
    return show(rows.loc[key]) if key in rows.index else DASH
