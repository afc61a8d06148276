"""Converts records between Python objects and the 64-bit words that compiled code plays on."""

import math
import struct
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import cache, partial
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
SWITCHES = {0: False, 1: True}


def pack(slot: Slot, value: Any) -> bytes:
    try:
        return packer(slot)(value)
    except struct.error as error:
        raise ValueError(str(error)) from None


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
def packer(slot: Slot) -> Callable[[Any], bytes]:
    """Generate a function that gathers a value's numbers in one list, for C to pack all at once."""
    scope = {"pack": struct.Struct(slot.format).pack, "padding": padding}
    scope |= {convert.__name__: convert for convert in NUMBER_FOR.values()}
    body = ["numbers = []", *gathering(slot, "value", 0), "return pack(*numbers)"]
    exec("\n".join(block("def packed(value):", body)), scope)
    return scope["packed"]  # type: ignore[return-value]


def gathering(slot: Slot, value: str, depth: int) -> Iterator[str]:
    """Write the lines that add the numbers of the expression `value` to the list."""
    if isinstance(slot, Scalar):
        convert = NUMBER_FOR.get(slot.kind)
        yield f"numbers.append({convert.__name__ if convert else ''}({value}))"
        return
    yield f"{(local := f'v{depth}')} = {value}"
    if isinstance(slot, ListSlot):
        yield from gathering_items(slot, local, depth + 1)
    elif isinstance(slot, MapSlot):
        yield from gathering(slot.keys, f"{local}.keys()", depth + 1)
        yield from gathering(slot.values, f"{local}.values()", depth + 1)
    elif isinstance(slot, OptionSlot):
        yield f"numbers += [0] * {slot.words} if {local} is None else [1]"
        yield from block(f"if {local} is not None:", gathering(slot.item, local, depth + 1))
    elif isinstance(slot, Fields):
        if slot.cls is tuple:
            yield f"numbers += padding({local}, {len(slot.items)}, False, 0)"
        for place, (name, item) in enumerate(zip(slot.names, slot.items, strict=True)):
            member = f"{local}[{place}]" if slot.cls is tuple else f"getattr({local}, {name!r})"
            yield from gathering(item, member, depth + 1)
        yield from ["numbers.append(0)"] * (not slot.items)


def gathering_items(slot: ListSlot, items: str, depth: int) -> Iterator[str]:
    yield from [f"numbers.append(len({items}))"] * slot.is_pile
    if isinstance(slot.item, Scalar) and slot.item.kind not in NUMBER_FOR:
        yield f"numbers.extend({items})"
    else:
        each = f"v{depth}"
        yield from block(f"for {each} in {items}:", gathering(slot.item, each, depth))
    zeros = f"padding({items}, {slot.length}, {slot.is_pile}, {slot.item.words})"
    yield f"if len({items}) != {slot.length}: numbers += {zeros}"


def padding(items: Sized, room: int, is_pile: bool, words_each: int) -> list[int]:
    if len(items) > room or (len(items) < room and not is_pile):
        raise ValueError(f"a list of {len(items)} is put in a field that holds {room}")
    return [0] * (words_each * (room - len(items)))


def block(heading: str, body: Iterable[str]) -> Iterator[str]:
    yield heading
    yield from (f" {line}" for line in body)


def plain_float(number: Any) -> Any:
    """Give a float with one form of zero and of nan, so that equal records have equal words."""
    return number + 0.0 if number == number else math.nan


NUMBER_FOR: dict[Any, Callable[[Any], Any]] = {str: word_of, float: plain_float}


def members_of(slot: Any, value: Any) -> Sequence[Any]:
    return value if slot.cls is tuple else [getattr(value, name) for name in slot.names]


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
