"""Names, numbers and switches as people type them, and one-line errors when they cannot be read."""

import difflib
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from enum import Enum
from typing import Any

import numpy as np

from sim.kernel.declarations import Declared
from sim.kernel.errors import InputError
from sim.runs.manifest import Scalar

NUMBER = re.compile(r"([+-]?(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?)\s*([km]?)")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # A thousand, or one?
MOST_SHOWN = 30  # Names to choose from.
JOINERS = "\u200c\u200d"  # Unseen, but part of many words and emoji.
MULTIPLES = {"": 1, "k": 1000, "m": 1_000_000}
SWITCHES = dict.fromkeys(["true", "yes", "on", "1"], True) | dict.fromkeys(
    ["false", "no", "off", "0"], False
)


def printable(text: str) -> str:
    """With control codes spelt out, so that a terminal shows them and does not obey them."""
    return "".join(c if c.isprintable() or c in JOINERS else repr(c)[1:-1] for c in text)


def quoted(text: object) -> str:
    """A user's text, short and on one line, for a message."""
    shown = printable(str(text)[:200])
    return f'"{shown[:117]}..."' if len(shown) > 120 else f'"{shown}"'


def plain(name: object) -> str:
    """Names are alike whatever their case, and whether spaces, - or _ part their words."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", str(name)).strip().casefold())


def find(typed: object, names: Iterable[str], what: str, where: str = "") -> str:
    """The one of `names` that was meant."""
    known = {plain(name): name for name in names}
    if plain(typed) in known:
        return known[plain(typed)]
    near = difflib.get_close_matches(plain(typed)[:100], known, n=1)
    if near:
        advice = f"Did you mean {quoted(known[near[0]])}?"
    else:
        shown = [*list(known.values())[:MOST_SHOWN], *["..."] * (len(known) > MOST_SHOWN)]
        advice = f"Choose from: {', '.join(shown)}" if known else "There are none"
        advice += "." * (len(known) <= MOST_SHOWN)
    raise InputError(f"no {what} {quoted(typed)}{where and ' ' + where}. {advice}")


def number(value: object, what: str, *, suffixes: bool = True) -> Decimal:
    """Reads 200000, 200_000, 2e5 and 200k alike."""
    text = str(value).strip().lower().replace("−", "-")
    match = NUMBER.fullmatch(text) if len(text) < 100 else None
    if match is None:
        advice = ""
        if isinstance(value, str) and "," in text:
            advice = ". Write it without commas, as in 100000 or 2.5"
        elif re.fullmatch(r"\d{1,3}([.\s']\d{3})+", text):
            advice = ". Write it without thousands marks, as in 1000000 or 1M"
        raise InputError(f"{what} must be a number, not {quoted(value)}{advice}")
    if match[2] and not suffixes:
        raise InputError(f"{what} is {quoted(value)}. Write it as a plain number")
    return Decimal(match[1]) * MULTIPLES[match[2]]


def two_readings(text: str, what: str) -> InputError:
    """Refuse a number such as 1.200, whose mark may part the thousands or start a fraction."""
    small, large = Decimal(text.replace(",", ".")).normalize(), re.sub("[.,]", "", text)
    return InputError(
        f"{what} is {quoted(text)}, which can be read in two ways: as {small:f} or as {large}. "
        "Write it plainly"
    )


def within(amount: Decimal, typed: object, what: str, low: float, high: float) -> None:
    if not Decimal(str(low)) <= amount <= Decimal(str(high)):
        bounds = f"from {low:,} to {high:,}" if high < math.inf else f"at least {low:,}"
        raise InputError(f"{what} must be {bounds}, not {str(typed).strip()}")


def whole(value: object, what: str, low: float, high: float, *, suffixes: bool = True) -> int:
    amount = number(value, what, suffixes=suffixes)
    if type(value) in (str, Decimal) and GROUPED.fullmatch(str(value).strip()):  # As it was typed.
        raise two_readings(str(value).strip(), what)
    within(amount, value, what, max(low, 1 - 2**63), min(high, 2**63 - 1))
    if amount != amount.to_integral_value():
        raise InputError(f"{what} must be a whole number, not {str(value).strip()}")
    return int(amount)


def real(value: object, what: str, low: float, high: float, *, suffixes: bool = True) -> float:
    amount = number(value, what, suffixes=suffixes)
    within(amount, value, what, max(low, -1e300), min(high, 1e300))
    return float(amount)


def setting(value: object, what: str, rule: Declared, *, suffixes: bool = True) -> Scalar:
    """One value of a rule, a knob or a cell. An enum's value is its name."""
    if rule.choices:
        name = value.name if isinstance(value, Enum) else value
        return find(name, rule.choices, "choice", f"for {what}")
    if rule.kind is str:
        if "\0" in str(value):
            raise InputError(f"{what} has a control code in it: {quoted(value)}")
        return str(value)
    if rule.kind is bool:
        if plain(value) not in SWITCHES:
            raise InputError(f"{what} must be true or false, not {quoted(value)}")
        return SWITCHES[plain(value)]
    if isinstance(value, bool | np.bool_):
        raise InputError(f"{what} must be a number, not {quoted(value)}")
    read = real if rule.kind is float else whole
    return read(value, what, rule.low, rule.high, suffixes=suffixes)


def assignment(text: str, what: str, example: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name.strip() and equals and value.strip()):
        raise InputError(f"{what} must look like {example}, not {quoted(text)}")
    return name.strip(), value.strip()


def named(values: object, what: str) -> dict[str, Any]:
    """A table of names and values, such as the rules."""
    if not isinstance(values, Mapping | None):
        raise InputError(f'{what} must be a dict, as in {{"NAME": VALUE}}, or a [table] in a file')
    return {str(name): value for name, value in (values or {}).items()}


def given(**options: object) -> dict[str, Any]:
    """An option that is None was left out."""
    return {name: value for name, value in options.items() if value is not None}


def refuse_repeats(names: list[str], what: str) -> None:
    seen = set()
    for name in names:
        if plain(name) in seen:
            raise InputError(f"the {what} {quoted(name)} is given twice")
        seen.add(plain(name))
