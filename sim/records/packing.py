"""Converts records between Python objects and the 64-bit words that compiled code plays on."""

import math
from array import array
from collections.abc import Callable, Sequence
from functools import cache, partial
from operator import index
from typing import Any

from sim.records.declarations import is_declared
from sim.records.slots import (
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
from sim.records.texts import text_of, word_of

Words = dict[str, Any]  # Views of one buffer, one for each letter of `Slot.format`.
Reader = Callable[[Words, int], Any]  # It reads the value that starts at a given word.
Writer = Callable[[Words, int, Any], None]  # It writes a value over zeros.
SWITCHES = {0: False, 1: True}


def pack(slot: Slot, value: Any) -> bytes:
    memory = bytearray(8 * slot.words)
    writer(slot)(words_in(memory), 0, value)
    return bytes(memory)


def unpack(slot: Slot, memory: Any) -> Any:
    return reader(slot)(words_in(memory), 0)


def words_in(memory: Any) -> Words:
    view = memoryview(memory).cast("B")
    return {"q": view.cast("q"), "Q": view.cast("Q"), "d": view.cast("d")}


def packed(record: Any) -> bytes:
    """Give the words of a record, whether it is NumPy's or a Python object."""
    return record.tobytes() if is_numpy(record) else pack(slot_in(record), record)


def is_numpy(record: Any) -> bool:
    return type(record).__base__.__module__ == "numpy"


def slot_in(record: Any) -> Fields:
    return slot_of(type(record))


def blank(record: type) -> Any:
    """Make an object of the class, with zeros and empty piles in its fields."""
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
        if slot.item.is_value:
            return ([item()] * slot.length).copy
        return lambda: [item() for _ in places]
    if not isinstance(slot, RecordSlot):
        empty = {ListSlot: list, MapSlot: dict}.get(type(slot))
        return empty or partial(unpack, slot, bytes(8 * slot.words))
    cls, parts = class_of(slot), [(name, maker(item)) for name, (_, item) in slot.places.items()]

    def make() -> Any:
        record: Any = object.__new__(cls)
        for name, part in parts:
            setattr(record, name, part())
        return record

    return make


def renew(record: Any) -> None:
    """Give a record new, blank fields. Whatever holds its old lists keeps them as they were."""
    fresh = blank(type(record))
    for name in slot_in(record).names:
        setattr(record, name, getattr(fresh, name))


def is_row(slot: Fields) -> bool:
    """Tell whether a record is a row of a component table, and so is compared by value."""
    return any(is_declared(slot.cls, name) for name in slot.names)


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


@cache
def reader(slot: Slot) -> Reader:
    if isinstance(slot, Scalar):
        letter, meaning = slot.format, meaning_of(slot)
        if meaning:
            return lambda words, at: meaning(words["q"][at])
        return lambda words, at: words[letter][at]
    if isinstance(slot, ListSlot):
        return list_reader(slot)
    if isinstance(slot, MapSlot):
        keys, values, gap = reader(slot.keys), reader(slot.values), slot.keys.words
        return lambda words, at: dict(zip(keys(words, at), values(words, at + gap), strict=True))
    if isinstance(slot, OptionSlot):
        item = reader(slot.item)
        return lambda words, at: item(words, at + 1) if words["q"][at] else None
    assert isinstance(slot, Fields)
    return fields_reader(slot)


def meaning_of(slot: Scalar) -> Callable[[int], Any] | None:
    """Give the function that turns a word into its value, or None for a plain number."""
    if slot.kind is str:
        return text_of
    if slot.kind is not bool and not is_enum(slot.kind):
        return None
    members = SWITCHES if slot.kind is bool else {int(member): member for member in slot.kind}
    return lambda number: members.get(number, number)


def list_reader(slot: ListSlot) -> Reader:
    item, step = reader(slot.item), slot.item.words
    letter = slot.item.format if isinstance(slot.item, Scalar) else ""
    meaning = meaning_of(slot.item) if isinstance(slot.item, Scalar) else None

    def read(words: Words, at: int) -> Any:
        first = at + slot.is_pile
        stop = first + step * (words["q"][at] if slot.is_pile else slot.length)
        if not letter:
            return [item(words, place) for place in range(first, stop, step)]
        numbers = words[letter][first:stop].tolist()
        return list(map(meaning, numbers)) if meaning else numbers

    return read


def fields_reader(slot: Fields) -> Reader:
    cls, assign = class_of(slot), object.__setattr__
    parts = [(name, gap, reader(item)) for name, (gap, item) in slot.places.items()]
    if issubclass(cls, tuple):
        return lambda words, at: tuple.__new__(cls, [f(words, at + gap) for _, gap, f in parts])

    def read(words: Words, at: int) -> Any:
        record: Any = object.__new__(cls)
        for name, gap, part in parts:
            assign(record, name, part(words, at + gap))
        return record

    return read


@cache
def writer(slot: Slot) -> Writer:
    if isinstance(slot, Scalar):
        letter, number_for = slot.format, NUMBER_FOR.get(slot.kind, index)

        def write_scalar(words: Words, at: int, value: Any) -> None:
            words[letter][at] = number_for(value)

        return write_scalar
    if isinstance(slot, ListSlot):
        return list_writer(slot)
    parts = [writer(inner) for inner in slot.inner]

    def write_map(words: Words, at: int, value: Any) -> None:
        parts[0](words, at, value.keys())
        parts[1](words, at + slot.inner[0].words, value.values())

    def write_option(words: Words, at: int, value: Any) -> None:
        if value is not None:
            words["q"][at] = 1
            parts[0](words, at + 1, value)

    if not isinstance(slot, Fields):
        return write_map if isinstance(slot, MapSlot) else write_option
    gaps = [gap for gap, _ in slot.places.values()]

    def write_fields(words: Words, at: int, value: Any) -> None:
        for part, gap, member in zip(parts, gaps, members_of(slot, value), strict=True):
            part(words, at + gap, member)

    return write_fields


def plain_float(number: Any) -> Any:
    """Give a float with one form of zero and of nan, so that equal records have equal words."""
    return number + 0.0 if number == number else math.nan


NUMBER_FOR: dict[Any, Callable[[Any], Any]] = {str: word_of, float: plain_float}


def members_of(slot: Any, value: Any) -> Sequence[Any]:
    return value if slot.cls is tuple else [getattr(value, name) for name in slot.names]


def list_writer(slot: ListSlot) -> Writer:
    item, step, letter = writer(slot.item), slot.item.words, slot.item.format
    is_flat = isinstance(slot.item, Scalar)
    number_for = NUMBER_FOR.get(getattr(slot.item, "kind", None))

    def write(words: Words, at: int, value: Any) -> None:
        length = len(value)
        if length > slot.length or (length < slot.length and not slot.is_pile):
            raise ValueError(f"a list of {length} is put in a field that holds {slot.length}")
        if slot.is_pile:
            words["q"][at], at = length, at + 1
        if not is_flat:
            for place, each in enumerate(value):
                item(words, at + place * step, each)
        elif length:
            numbers = list(map(number_for, value) if number_for else value)
            words[letter][at : at + length] = array(letter, numbers)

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
        for place, (current, other) in enumerate(zip(target, source, strict=True)):
            if is_fixed(current):
                target[place] = copied(other, slot.item)
            else:
                fill(current, other, slot.item)
    else:
        target[:] = copied(source, slot)


def is_fixed(record: Any) -> bool:
    """Tell whether a record is frozen, and so must be replaced and not filled."""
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
    if isinstance(slot, OptionSlot):
        return None if value is None else copied(value, slot.item)
    if not isinstance(slot, RecordSlot):
        return unpack(slot, pack(slot, value))
    record: Any = object.__new__(class_of(slot))
    for name, item in zip(slot.names, slot.items, strict=True):
        setattr(record, name, copied(getattr(value, name), item))
    return record
