"""Views of records that refuse what NumPy and numba let through without a word."""

from functools import cache
from typing import Any

import numpy as np

from sim.kernel.mistakes import Mistake, Mistaken, missing_field

WHOLE = "Divide with // and not /, round it with int(), or declare the field as a float."
NEGATIVE = "That wraps round to the end. Is a count 0, or to_move already GAME_OVER?"


def strict(value: Any) -> Any:
    """The same memory. What is no record stays as it is."""
    if not isinstance(value, np.void):
        return value
    return np.asarray(value).view(strict_layout(value.dtype, type(value).__name__))[()]


@cache
def strict_layout(layout: np.dtype[Any], name: str) -> np.dtype[Any]:
    columns = []
    for field in layout.names or ():
        kind, shape = layout[field].base, layout[field].shape
        columns.append(
            (field, strict_layout(kind, kind.type.__name__) if kind.names else kind, shape)
        )
    attributes = {field: property(reader(field)) for field in layout.names or ()}
    scalar = type(name, (np.void,), {"__slots__": (), "__setattr__": assign, **attributes})
    return np.dtype((scalar, np.dtype(columns, align=True)))


def reader(field: str) -> Any:
    def read(record: Any) -> Any:
        value = record[field]
        return value.view(StrictList) if isinstance(value, np.ndarray) else value

    return read


def assign(record: Any, field: str, value: Any) -> None:
    if field not in record.dtype.names:
        raise Mistaken(missing_field(type(record).__name__, field, record.dtype.names, None))
    refuse_fraction(record.dtype[field].base, value, f'the int field "{field}"')
    record[field] = value


class StrictList(np.ndarray[Any, Any]):
    """An index of -1 that was typed is meant. One that came from a field is a NumPy number."""

    def __getitem__(self, index: Any) -> Any:
        refuse_negative(index)
        return super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        refuse_negative(index)
        refuse_fraction(self.dtype, value, "a list of ints")
        super().__setitem__(index, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: Any = False) -> Any:
        plain = np.asarray(array)
        return plain if plain.ndim else plain[()]


def refuse_fraction(kind: np.dtype[Any], value: Any, where: str) -> None:
    if isinstance(value, list | tuple):
        for item in value:
            refuse_fraction(kind, item, where)
    elif kind.kind in "iu" and isinstance(value, float) and not value.is_integer():
        raise Mistaken(Mistake(f"{value:g} is put in {where}, which cuts it short", cure=WHOLE))


def refuse_negative(index: Any) -> None:
    if isinstance(index, np.signedinteger) and index < 0:
        raise Mistaken(Mistake(f"a list is given the index {index}", cure=NEGATIVE))
