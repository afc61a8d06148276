"""Writes declarations as Python, in which a user's text is only ever a name or a string."""

import keyword
import math
import re
import unicodedata
from collections.abc import Collection
from enum import IntEnum

from sim.errors import printable
from sim.records.declarations import Declared

# A field of one of these names would hide what its own class, or NumPy's view of a row, needs.
RESERVED = "column", "int", "float", "bool", "str", "dtype", "tobytes"
LONGEST_FIELD = 40


def literal(value: object) -> str:
    """Write a number, a text, an enum's member or a tuple of them, on one line."""
    if isinstance(value, IntEnum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, str):
        return '"' + printable(value.replace("\\", "\\\\").replace('"', '\\"')) + '"'
    return f'float("{value}")' if value in (math.inf, -math.inf) else repr(value)


def words_in(header: str) -> str:
    """Give a header's words, in any script, in lower case and joined by underscores."""
    text = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", header).casefold())
    kept = "".join(c if f"a{c}".isidentifier() and c.isprintable() else "_" for c in text)
    return re.sub("_+", "_", kept)[:LONGEST_FIELD].strip("_")


def field_for(header: str, taken: Collection[str]) -> str:
    """Make a field's name of a header."""
    stem = words_in(header)
    stem = stem if stem.isidentifier() else f"column_{stem}".strip("_")
    field, count = stem + "_" * (keyword.iskeyword(stem) or stem in RESERVED), 1
    while field in taken:
        field = f"{stem}_{(count := count + 1)}"
    return field


def declaration_of(field: str, column: Declared) -> str:
    kind = column.kind.__name__
    hint = f"Annotated[list[{kind}], {column.shape[0]}]" if column.shape else kind
    arguments: list[object] = [column.help, column.low, column.high]
    if column.high == math.inf:
        del arguments[2 - (column.low == -math.inf) :]
    options = {
        "header": column.header,
        "headers": column.headers or None,
        "blank": column.blank,
        "numbered": column.numbered or None,
    }
    named = [f"{key}={literal(value)}" for key, value in options.items() if value is not None]
    return f"{field}: {hint} = column({', '.join([*map(literal, arguments), *named])})"
