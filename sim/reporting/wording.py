"""Numbers and lists, as a reader wants them."""

import math
import shutil
import textwrap
from collections.abc import Iterable
from typing import Any

DASH = "–"  # Stands where there is nothing to show.
WIDEST = 100


def percent(rate: float) -> str:
    return f"{100 * rate:.1f}%" if math.isfinite(rate) else DASH


def rate(row: Any, name: str = "win", ends: str = "") -> str:
    """A rate and its interval, from the columns `name`, `ends + "low"` and `ends + "high"`."""
    if not math.isfinite(row[name]):
        return DASH
    low, high = 1000 * row[ends + "low"], 1000 * row[ends + "high"]
    if low < high:  # Rounded outwards, so that it never claims too much.
        low, high = math.floor(low + 1e-6), math.ceil(high - 1e-6)
    return f"{percent(row[name])} ({low / 10:.1f}–{high / 10:.1f})"


def mean(row: Any, name: str = "mean", ends: str = "", sign: str = "") -> str:
    """A mean and half its interval, which is rounded up so that it never claims too much."""
    value, half = row[name], (row[ends + "high"] - row[ends + "low"]) / 2
    if not math.isfinite(value):
        return DASH
    places = 1 if abs(value) >= 10 else 2
    shown = f"{value:{sign},.{places}f}"
    if not math.isfinite(half):
        return shown
    return f"{shown} ± {math.ceil(half * 10**places - 1e-6) / 10**places + 0.0:,.{places}f}"


def number(value: float) -> str:
    if not math.isfinite(value):
        return DASH
    return f"{value:,.0f}" if float(value).is_integer() else f"{value:,.4g}"


def roughly(count: float) -> str:
    """Rounded up to two figures."""
    step = 10 ** max(math.floor(math.log10(max(count, 1))) - 1, 0)
    return f"{math.ceil(count / step) * step:,}"


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def listed(words: Iterable[object]) -> str:
    *most, last = map(str, words)
    return f"{', '.join(most)} and {last}" if most else last


def value_of(value: object) -> str:
    """A rule's or a knob's value, as it would be typed."""
    if isinstance(value, list):
        if is_table(value):
            return counted(len(value), "row")
        return value_of(value[0]) if len(set(value)) == 1 else ", ".join(map(value_of, value))
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).lower() if isinstance(value, bool) else str(value)


def is_table(value: object) -> bool:
    return isinstance(value, list) and isinstance(value[0], dict)


def table_cells(rows: Any) -> list[list[str]]:
    """A component table as text, with its header."""
    return [list(rows[0]), *([value_of(cell) for cell in row.values()] for row in rows)]


def wrap(text: str, indent: int = 0) -> str:
    width, margin = max(min(shutil.get_terminal_size().columns, WIDEST), 40), " " * indent
    return textwrap.fill(
        text, width, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )
