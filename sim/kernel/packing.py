"""A record as real Python objects, to and from the words that compiled code plays on."""

import math
import struct
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

from sim.kernel.declarations import is_declared
from sim.kernel.slots import (
    Fields,
    ListSlot,
    MapSlot,
    OptionSlot,
    RecordSlot,
    Scalar,
    Slot,
    is_enum,
    slot_of,
)
from sim.kernel.texts import text_of, word_of

Reader = Callable[[Sequence[Any], int], Any]  # From numbers, and the place of the first.
Writer = Callable[[Any, list[Any]], None]  # It adds a value's numbers to a list.
SWITCHES = {0: False, 1: True}


def pack(slot: Slot, value: Any) -> bytes:
    numbers: list[Any] = []
    writer(slot)(value, numbers)
    return struct_of(slot).pack(*numbers)


def unpack(slot: Slot, words: Any) -> Any:
    return reader(slot)(struct_of(slot).unpack_from(words), 0)


def packed(record: Any) -> bytes:
    """The words of a record, whether it is NumPy's or a Python object."""
    return record.tobytes() if is_numpy(record) else pack(slot_in(record), record)


def is_numpy(record: Any) -> bool:
    return type(record).__base__.__module__ == "numpy"


def slot_in(record: Any) -> Fields:
    return slot_of(type(record))


def blank(record: type) -> Any:
    """An object of the class, with zeros and empty piles in its fields."""
    return blank_maker(record)()


@cache
def blank_maker(record: type) -> Callable[[], Any]:
    return maker(slot_of(record))


def maker(slot: Slot) -> Callable[[], Any]:
    if slot.is_value:
        zero = unpack(slot, bytes(8 * slot.words))
        return lambda: zero
    if isinstance(slot, ListSlot) and not slot.is_pile:
        item, places = maker(slot.item), range(slot.length)
        return (
            ([item()] * slot.length).copy
            if slot.item.is_value
            else lambda: [item() for _ in places]
        )
    if not isinstance(slot, RecordSlot):
        return {ListSlot: list, MapSlot: dict}.get(type(slot)) or partial(
            unpack, slot, bytes(8 * slot.words)
        )
    cls, parts = class_of(slot), [(name, maker(item)) for name, (_, item) in slot.places.items()]

    def make() -> Any:
        record: Any = object.__new__(cls)
        for name, part in parts:
            setattr(record, name, part())
        return record

    return make


def renew(record: Any) -> None:
    """Give it new, blank fields. Whatever held its old lists keeps them as they were."""
    fresh = blank(type(record))
    for name in slot_in(record).names:
        setattr(record, name, getattr(fresh, name))


@cache
def struct_of(slot: Slot) -> struct.Struct:
    return struct.Struct("=" + slot.format)


def is_row(slot: Fields) -> bool:
    """A row of a component table, which equals any record with the same values."""
    has_columns = any(is_declared(slot.cls, name) for name in slot.names)
    return has_columns or slot.places.get("name", (0, None))[1] == Scalar(str)


@cache
def class_of(slot: Fields) -> type:
    if slot.cls.__eq__ is not object.__eq__ or not is_row(slot):  # type: ignore[comparison-overlap]
        return slot.cls
    return subclass_of(slot.cls, **compared_by_value(slot))


def subclass_of(cls: type, **members: Any) -> type:
    return type(cls.__name__, (cls,), {"__slots__": (), "__module__": cls.__module__, **members})


def compared_by_value(slot: Fields) -> dict[str, Any]:
    def values(record: Any) -> list[Any]:
        return [getattr(record, name) for name in slot.names]

    return {
        "__eq__": lambda one, other: isinstance(other, slot.cls) and values(one) == values(other),
        "__hash__": lambda record: hash(pack(slot, record)),
    }


def is_plain_number(slot: Slot) -> bool:
    return isinstance(slot, Scalar) and slot.kind not in (bool, str) and not is_enum(slot.kind)


@cache
def reader(slot: Slot) -> Reader:
    if is_plain_number(slot):
        return lambda numbers, at: numbers[at]
    if isinstance(slot, Scalar):
        if slot.kind is str:
            return lambda numbers, at: text_of(numbers[at])
        members = SWITCHES if slot.kind is bool else {int(m): m for m in slot.kind}
        return lambda numbers, at: members.get(numbers[at], numbers[at])
    if isinstance(slot, ListSlot):
        return list_reader(slot)
    if isinstance(slot, MapSlot):
        keys, values, gap = reader(slot.keys), reader(slot.values), slot.keys.words
        return lambda numbers, at: dict(zip(keys(numbers, at), values(numbers, at + gap)))  # noqa: B905
    if isinstance(slot, OptionSlot):
        item = reader(slot.item)
        return lambda numbers, at: item(numbers, at + 1) if numbers[at] else None
    assert isinstance(slot, Fields)
    return fields_reader(slot)


def list_reader(slot: ListSlot) -> Reader:
    item, step, is_plain = reader(slot.item), slot.item.words, is_plain_number(slot.item)

    def read(numbers: Sequence[Any], at: int) -> list[Any]:
        first = at + slot.is_pile
        stop = first + step * (numbers[at] if slot.is_pile else slot.length)
        if is_plain:
            return list(numbers[first:stop])
        return [item(numbers, place) for place in range(first, stop, step)]

    return read


def fields_reader(slot: Fields) -> Reader:
    cls, assign = class_of(slot), object.__setattr__
    parts = [(name, gap, reader(item)) for name, (gap, item) in slot.places.items()]
    if issubclass(cls, tuple):
        return lambda numbers, at: tuple.__new__(cls, [f(numbers, at + n) for _, n, f in parts])

    def read(numbers: Sequence[Any], at: int) -> Any:
        record: Any = object.__new__(cls)
        for name, gap, part in parts:
            assign(record, name, part(numbers, at + gap))
        return record

    return read


@cache
def writer(slot: Slot) -> Writer:
    if isinstance(slot, Scalar):
        if slot.kind is str:
            return lambda value, numbers: numbers.append(word_of(value))
        if slot.kind is float:  # With one zero and one nan, so that equal records pack alike.
            return lambda value, numbers: numbers.append(
                value + 0.0 if value == value else math.nan
            )
        return lambda value, numbers: numbers.append(value)
    if isinstance(slot, ListSlot):
        return list_writer(slot)
    parts = [writer(inner) for inner in slot.inner]

    def write_map(value: Any, numbers: list[Any]) -> None:
        parts[0](value.keys(), numbers)
        parts[1](value.values(), numbers)

    def write_option(value: Any, numbers: list[Any]) -> None:
        if value is None:
            numbers += [0] * slot.words
        else:
            numbers.append(1)
            parts[0](value, numbers)

    def write_fields(value: Any, numbers: list[Any]) -> None:
        for part, member in zip(parts, members_of(slot, value), strict=True):
            part(member, numbers)
        if not parts:
            numbers.append(0)

    if isinstance(slot, Fields):
        return write_fields
    return write_map if isinstance(slot, MapSlot) else write_option


def members_of(slot: Any, value: Any) -> Sequence[Any]:
    return value if slot.cls is tuple else [getattr(value, name) for name in slot.names]


def list_writer(slot: ListSlot) -> Writer:
    item = writer(slot.item)
    is_whole = isinstance(slot.item, Scalar) and slot.item.kind not in (str, float)

    def write(value: Any, numbers: list[Any]) -> None:
        spare = slot.length - len(value)
        if spare < 0 or (spare and not slot.is_pile):
            raise ValueError(f"a list of {len(value)} is put in a field that holds {slot.length}")
        if slot.is_pile:
            numbers.append(len(value))
        if is_whole:
            numbers.extend(value)
        else:
            for each in value:
                item(each, numbers)
        numbers += [0] * (spare * slot.item.words)

    return write


def fill(target: Any, source: Any, slot: Slot) -> None:
    """Copy into `target`, whose records and lists stay the objects that they are."""
    if isinstance(slot, RecordSlot):
        for name, item in zip(slot.names, slot.items, strict=True):
            if is_filled(item) and not is_fixed(getattr(target, name)):
                fill(getattr(target, name), getattr(source, name), item)
            else:
                setattr(target, name, copied(getattr(source, name), item))
    elif isinstance(slot, MapSlot):
        items = copied(source, slot)
        target.clear()
        target.update(items)
    elif isinstance(slot, ListSlot) and is_filled(slot.item) and not slot.is_pile:
        for index, (own, other) in enumerate(zip(target, source, strict=True)):
            if is_fixed(own):
                target[index] = copied(other, slot.item)
            else:
                fill(own, other, slot.item)
    else:
        target[:] = copied(source, slot)


def is_fixed(record: Any) -> bool:
    """It is frozen, being in another place too, and so is replaced and not filled."""
    return hasattr(record, "_is_fixed")


def is_filled(slot: Slot) -> bool:
    return isinstance(slot, RecordSlot | ListSlot | MapSlot)


def copied(value: Any, slot: Slot) -> Any:
    if slot.is_value:
        return value
    if isinstance(slot, ListSlot):
        return list(value) if slot.item.is_value else [copied(each, slot.item) for each in value]
    if isinstance(slot, MapSlot):
        return {key: copied(each, slot.values.item) for key, each in value.items()}
    return unpack(slot, pack(slot, value))
