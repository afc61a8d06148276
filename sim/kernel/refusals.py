"""Pages of numba's complaints about shipped code, boiled down to one mistake."""

import re
from pathlib import Path

from sim.kernel.mistakes import Mistake, Place, likeliest

CAN_DO = "Shipped code has numbers, records, lists of fixed length, math and plain functions."
SIGNS_OF_ALLOCATING = "NRT required but not enabled|Only accept returning of array passed"
MEANINGS = {
    SIGNS_OF_ALLOCATING: (
        "a shipped game or bot cannot make a new array or list",
        "Keep it in the state or the knobs.",
    ),
    r"Untyped global name '(\w+)'": ('compiled code cannot use "{}"', CAN_DO),
    r"name '(\w+)' is not defined": ("the name {} is not defined", "Define it, or import it."),
    r"""Field '(\w+)' was not found|KeyError: '(\w+)'|resolve setattr.*\)\.(\w+) =""": (
        'a record has no field "{}"',
        "Mend its spelling, or declare it in its class.",
    ),
    r"Unknown attribute '(\w+)'": ('compiled code knows no "{}" here', CAN_DO),
    r"Cannot unify .* for '([A-Za-z_]\w*)": (
        "{} holds things of two types",
        "Use another name for the second.",
    ),
    "unify return type|No conversion from": (
        "it returns things of the wrong type, or of two types",
        "Return a number on every path.",
    ),
    r"etitem\(.*, float64": ("an index is a float", "Divide with // and not /."),
    r"setitem\(readonly": ("it changes a constant", "Keep what changes in the state."),
    r"STORE_GLOBAL": ("it changes a global", "Keep what changes in the state or the knobs."),
    r"Cannot infer the type of variable '(\w+)'": (
        "the type of {} cannot be worked out",
        "Put a number in it where it is made.",
    ),
    r"Function\(<(?:built-in )?\w+ '?([\w.]+)": ("{} cannot take these arguments", CAN_DO),
}


def refusal_of(error: Exception, fallback: Place) -> Mistake:
    text = re.sub(r"\x1b\[\d*m", "", f"{type(error).__name__}: {error}")
    named = re.findall(r'File "([^"]+)", line (\d+)|at (\S.*?) \((\d+)\)$', text, re.MULTILINE)
    places = (Place(file_of(a or c), int(b or d)) for a, b, c, d in named)
    place = likeliest(places) or fallback
    for sign, (what, cure) in MEANINGS.items():
        if found := re.search(sign, text):
            return Mistake(what.format(*filter(None, found.groups())), place, cure)
    lines = (line.strip() for line in text.splitlines())
    reason = next((line for line in lines if line and "Failed in nopython" not in line), "")
    return Mistake(f"numba cannot compile this ({reason[:120]})", place, CAN_DO)


def file_of(shown: str) -> str:
    """numba shows a path as seen from the current folder."""
    return shown if shown.startswith("<") else str(Path(shown).resolve())
