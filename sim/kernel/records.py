"""A typed class is a flat record: one declaration serves numba, mypy and the reader.

Every number is 64 bits wide, switches and enums included, so that nothing wraps at a small size
and `True + True` is 2 whether the code is compiled or not.
"""

from enum import IntEnum
from functools import cache
from operator import itemgetter
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

TEXT_LENGTH = 48
DIGEST_SHIFT, DIGEST_FACTOR = 29, 0x2545F4914F6CDD1D
SCALARS: dict[Any, str] = {
    int: "i8",
    bool: "i8",
    float: "f8",
    np.uint64: "u8",
    str: f"U{TEXT_LENGTH}",
}


def fields(record: type) -> dict[str, tuple[type, tuple[int, ...]]]:
    """Each field's item type and shape. A list is written `Annotated[list[item], *shape]`."""
    found = {}
    for name, hint in hints_of(record).items():
        shape: list[int] = []
        if get_origin(hint) is Annotated:
            hint, *shape = get_args(hint)
        depth = 0
        while get_origin(hint) is list:
            (hint,), depth = get_args(hint), depth + 1
        if depth != len(shape) or not (hint in SCALARS or is_enum(hint) or is_record(hint)):
            raise TypeError(
                f"{record.__name__}.{name} must be an int, float, bool, IntEnum, another record, "
                "or a list of those with its length, as in Annotated[list[int], 4]"
            )
        found[name] = hint, tuple(shape)
    return found


@cache
def hints_of(record: type) -> dict[str, Any]:
    return get_type_hints(record, include_extras=True)


def is_enum(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, IntEnum)


def is_record(kind: object) -> bool:
    return (
        isinstance(kind, type)
        and kind.__module__.partition(".")[0] not in ("builtins", "numpy")
        and not hasattr(kind, "__members__")
    )


@cache
def layout(record: type) -> np.dtype[Any]:
    """The record as a NumPy type whose fields are also attributes, as they are when compiled."""
    columns: list[Any] = [
        (name, layout(kind) if is_record(kind) else SCALARS.get(kind, "i8"), shape)
        for name, (kind, shape) in fields(record).items()
    ]
    attributes = {name: _attribute(name) for name, _, _ in columns}
    scalar = type(record.__name__, (np.void,), {"__slots__": (), **attributes})
    return np.dtype((scalar, np.dtype(columns or [("_", "i8")], align=True)))


def _attribute(name: str) -> property:
    def assign(record: Any, value: Any) -> None:
        record[name] = value

    return property(itemgetter(name), assign)


def new(record: type, *shape: int) -> Any:
    """An array of zeroed records. Compiled code is handed these, and allocates none itself."""
    return np.zeros(shape or 1, layout(record))


# `intrinsics` holds the compiled twin of each function below.


def clear(record: Any) -> None:
    """Set every field to zero."""
    blank = np.zeros((), record.dtype)
    for name in record.dtype.names:
        record[name] = blank[name]


def copy_record(target: Any, source: Any) -> None:
    """Make `target` equal to `source`, a record of the same class."""
    for name in source.dtype.names:
        target[name] = source[name]


def copy_words(target: Any, source: Any, count: int) -> None:
    target[:count] = source[:count]


def same(one: Any, other: Any) -> bool:
    return bool(one.tobytes() == other.tobytes())


def digest(record: Any) -> np.uint64:
    """A hash of all that a record holds."""
    mixed = 0
    for word in np.frombuffer(record.tobytes(), np.uint64).tolist():
        mixed = (mixed ^ mixed >> DIGEST_SHIFT ^ word) * DIGEST_FACTOR % 2**64
    return np.uint64(mixed)
