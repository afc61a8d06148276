"""Lists such as 800,1,200, in which a comma may part the values or mark the thousands."""

import re
from collections import defaultdict

from sim.kernel.errors import InputError
from sim.runs.typed import quoted

NUMBER = re.compile(r"-?\d{1,30}(\.\d+)?")
MARKED = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
MOST_GROUPS, MOST_VALUES = 4, 100  # Of one number; and of a list that a person might type.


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
    if len(parts) > MOST_VALUES or not all(NUMBER.fullmatch(part.strip()) for part in parts):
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
