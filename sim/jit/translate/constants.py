"""A constant list, dict or object, laid out in words as a field would be."""

import dataclasses
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import Any

import numpy as np

from sim.jit.translate.kinds import Refused
from sim.records.slots import (
    BadField,
    Fields,
    ListSlot,
    MapSlot,
    OptionSlot,
    RecordSlot,
    Scalar,
    Slot,
    TupleSlot,
    is_frozen,
    is_record,
    slot_of,
)
from sim.system.origins import is_library

LONGEST_TUPLE, DEEPEST = 8, 12  # A longer one is kept in memory, as a list is.
FLAVOURS: dict[type, str] = {list: "list", tuple: "tuple", set: "set", frozenset: "set"}
ALIKE = "Give all its items one type."


@dataclass(frozen=True, eq=False)
class SequenceSlot(ListSlot):
    """Something other than a list, which is kept as one."""

    flavour: str = "list"


def slot_holding(values: Sequence[Any], depth: int = 0) -> Slot:
    """Give the slot that can hold any of these values."""
    if depth > DEEPEST:
        raise Refused("a constant holds itself")
    if any(value is None for value in values):
        return OptionSlot(slot_holding([v for v in values if v is not None], depth + 1))
    classes = {class_of(value) for value in values}
    if classes <= {int}:
        return Scalar(int if all(-(2**63) <= value < 2**63 for value in values) else too_large())
    if classes <= {int, float}:
        is_exact = all(isinstance(value, float) or abs(value) <= 2**53 for value in values)
        return Scalar(float if is_exact else too_large())
    if any(map(callable, values)):
        what = "compiled code cannot keep a choice of functions in a variable, a list or a dict"
        raise Refused(what, "Call each in its own branch of an if.")
    cls, *others = classes
    if others:
        names = " and ".join(sorted(each.__name__ for each in classes))
        raise Refused(f"a constant holds both {names}", ALIKE)
    if cls is str:
        return Scalar(str)
    if cls is dict:
        keys, items = [list(v) for v in values], [list(v.values()) for v in values]
        return MapSlot(*(list_holding(each, "list", depth) for each in (keys, items)))
    if cls is tuple and (slot := tuple_holding(values, depth)):
        return slot
    if cls in FLAVOURS or cls is np.ndarray:
        return list_holding(values, FLAVOURS.get(cls, "NumPy array"), depth)
    if is_record(cls) and not is_library_class(cls):
        return record_holding(cls, values, depth)
    raise Refused(f"compiled code cannot keep {described(values[0])} in a variable or a list")


def is_library_class(cls: type) -> bool:
    module = sys.modules.get(cls.__module__)  # A plug-in's is gone once it has loaded.
    return module is not None and is_library(module)


def described(value: Any) -> str:
    if isinstance(value, Enum):
        return f"a member of {type(value).__name__}, which is no IntEnum,"
    return f"a {type(value).__name__}"


def too_large() -> Any:
    raise Refused("a constant is too large for 64 bits", "For a set of 64, use sim.kernel.bits.")


def class_of(value: Any) -> type:
    if isinstance(value, bool | IntEnum | np.int64):
        return int
    return float if type(value) is np.float64 else type(value)


def list_holding(lists: Sequence[Any], flavour: str, depth: int) -> ListSlot:
    item = slot_holding([item for items in lists for item in items], depth + 1)
    lengths = set(map(len, lists))
    is_pile = len(lengths) > 1 or lengths == {0}
    return SequenceSlot(item, max(*lengths, 1), is_pile, False, flavour)


def tuple_holding(tuples: Sequence[Any], depth: int) -> Slot | None:
    """Give the slot for these tuples, or None where they are better kept as lists."""
    length, *others = set(map(len, tuples))
    is_mixed = len({class_of(item) for row in tuples for item in row} - {int, float}) > 1
    if others or not length or (length > LONGEST_TUPLE and not is_mixed):
        return None
    items = tuple(slot_holding(column, depth + 1) for column in zip(*tuples, strict=True))
    return TupleSlot(tuple, tuple(f"f{index}" for index in range(length)), items)


def record_holding(cls: type, records: Sequence[Any], depth: int) -> Slot:
    """Give the slot for these records: the declared one, which a field can take, if they fit."""
    names = getattr(cls, "_fields", None) or list(getattr(records[0], "__dict__", ()))
    names = [f.name for f in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else names
    items = {}
    for name in names:
        try:
            items[name] = slot_holding([getattr(record, name) for record in records], depth + 1)
        except (Refused, AttributeError):
            if issubclass(cls, tuple):
                raise
    is_whole = len(items) == len(names)
    kind = TupleSlot if is_frozen(cls) and is_whole else RecordSlot
    inferred = kind(cls, tuple(items), tuple(items.values()))
    try:
        return slot_of(cls) if holds(slot_of(cls), inferred, records) else inferred
    except (BadField, NameError):
        return inferred


def holds(declared: Fields, inferred: Fields, records: Sequence[Any]) -> bool:
    if declared.names != inferred.names:
        return False
    pairs = zip(declared.names, declared.items, inferred.items, strict=True)
    return all(fits(item, slot, [getattr(r, name) for r in records]) for name, item, slot in pairs)


def fits(declared: Slot, inferred: Slot, values: Sequence[Any]) -> bool:
    if isinstance(declared, OptionSlot):
        present = [value for value in values if value is not None]
        return not present or fits(declared.item, slot_holding(present), present)
    if isinstance(declared, Scalar) and isinstance(inferred, Scalar):
        if str in (declared.kind, inferred.kind):
            return bool(declared.kind is inferred.kind)
        return declared.kind is float or inferred.kind is int
    return declared == inferred
