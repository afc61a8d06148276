"""Reads names, numbers, switches and lists as people type them, and writes values back as text."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from typing import Any

import numpy as np

from sim.config.schema import Scalar
from sim.errors import InputError, find, plain, quoted
from sim.records.declarations import Declared

NUMBER = re.compile(r"([+-]?(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?)\s*([km]?)")
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # A thousand, or one?
MULTIPLES = {"": 1, "k": 1000, "m": 1_000_000}
SWITCHES = dict.fromkeys(["true", "yes", "on", "1"], True)
SWITCHES |= dict.fromkeys(["false", "no", "off", "0"], False)

PLAIN_NUMBER = re.compile(r"-?\d{1,30}(\.\d+)?")
MARKED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
MOST_GROUPS = 4  # The groups of digits in one number.
MOST_VALUES = 100  # A longer list was not typed by a person.


def number(value: object, what: str, *, suffixes: bool = True) -> Decimal:
    """Read a number, which may be written as 200000, 200_000, 2e5 or 200k."""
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
    """Read and check one value of a rule, a knob or a cell. An enum's value is its name."""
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
    """Give a mapping, such as the rules, as a dict with text keys. None gives an empty one."""
    if not isinstance(values, Mapping | None):
        raise InputError(f'{what} must be a dict, as in {{"NAME": VALUE}}, or a [table] in a file')
    return {str(name): value for name, value in (values or {}).items()}


def given(**options: object) -> dict[str, Any]:
    """Drop the options that are None, which means that they were left out."""
    return {name: value for name, value in options.items() if value is not None}


def refuse_repeats(names: list[str], what: str) -> None:
    seen = set()
    for name in names:
        if plain(name) in seen:
            raise InputError(f"the {what} {quoted(name)} is given twice")
        seen.add(plain(name))


def value_of(value: object) -> str:
    """Write the value of a rule or a knob as it would be typed."""
    if isinstance(value, list):
        if is_table(value):
            return f"{len(value):,} row{'s' * (len(value) > 1)}"
        return value_of(value[0]) if len(set(value)) == 1 else ", ".join(map(value_of, value))
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return str(value).lower() if isinstance(value, bool) else str(value)


def is_table(value: object) -> bool:
    return isinstance(value, list) and isinstance(value[0], dict)


# Lists such as 800,1,200, in which a comma may separate the values or mark the thousands.


def refuse_thousands_marks(text: str) -> None:
    if rising := with_thousands_marks(text):
        plainly = ", ".join(part.strip() for part in text.strip().removesuffix(",").split(","))
        raise InputError(
            f"{quoted(text.strip())} can be read in two ways. Write {quoted(','.join(rising))} if "
            f"commas mark thousands, or else {quoted(plainly)}, with spaces"
        )
    if re.search(r"\d,0\d\d(?!\d)", text):
        raise InputError(f"commas part the values in {quoted(text)}: leave them out of a number")


def with_thousands_marks(text: str) -> list[str]:
    """Give the rising list that thousands marks would make of an unordered one, if there is one.

    A comma that has a space after it marks no thousands.
    """
    parts = text.strip().removesuffix(",").split(",")
    if len(parts) > MOST_VALUES or not all(PLAIN_NUMBER.fullmatch(part.strip()) for part in parts):
        return []
    values = list(map(float, parts))
    if values in (sorted(set(values)), sorted(set(values), reverse=True)):
        return []
    # For each count of parts, their shortest rising reading that ends in each possible number.
    readings: dict[int, list[list[str]]] = defaultdict(list, {0: [[]]})
    for stop in range(1, len(parts) + 1):
        for start in range(max(stop - MOST_GROUPS, 0), stop):
            typed = ",".join(parts[start:stop]).strip()
            if start == stop - 1 or MARKED.fullmatch(typed):
                last = typed.replace(",", "")
                lower = [r for r in readings[start] if not r or float(r[-1]) < float(last)]
                readings[stop] += [[*min(lower, key=len), last]] if lower else []
    return min((reading for reading in readings[len(parts)] if reading[1:]), key=len, default=[])
