"""A record as NumPy holds it, for `derive`, the words, `Table.state` and `Batch.states`.

Its fields are attributes. A list of numbers or records is a NumPy array. A name, a pile, a map and
the like read as the Python values that they stand for, and changes to them are written through.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from operator import itemgetter
from types import FunctionType
from typing import Any

import numpy as np

from sim.mistakes import WHOLE, Mistake, Mistaken
from sim.records.packing import pack, unpack
from sim.records.slots import Fields, ListSlot, MapSlot, OptionSlot, RecordSlot, Scalar, Slot
from sim.records.texts import text_of

STRICT = ContextVar("strict", default=False)
LIST_CHANGES = "append extend insert pop remove clear sort reverse __iadd__ __imul__"
DICT_CHANGES = "pop popitem clear update setdefault __ior__"


@cache
def dtype_of(slot: Slot) -> np.dtype[Any]:
    if isinstance(slot, Scalar):
        return np.dtype({"d": "f8", "Q": "u8", "q": "i8"}[slot.format])
    if isinstance(slot, ListSlot):
        item = dtype_of(slot.item)
        items = np.dtype((item.base, (slot.length, *item.shape)))
        return np.dtype([("size", "i8"), ("items", items)], align=True) if slot.is_pile else items
    if isinstance(slot, MapSlot):
        columns = [("keys", dtype_of(slot.keys)), ("values", dtype_of(slot.values))]
    elif isinstance(slot, OptionSlot):
        columns = [("is_set", np.dtype("i8")), ("value", dtype_of(slot.item))]
    else:
        assert isinstance(slot, Fields)
        columns = [(name, dtype_of(item)) for name, (_, item) in slot.places.items()]
    plain = np.dtype(columns or [("_", np.dtype("i8"))], align=True)
    return np.dtype((scalar_class(slot), plain)) if isinstance(slot, RecordSlot) else plain


def scalar_class(slot: RecordSlot) -> type:
    members = {name: member for name, member in methods_of(slot.cls).items() if name[:2] != "__"}
    members |= {name: attribute(name, slot) for name in slot.names}
    members |= {"__slots__": (), "_slot": slot}
    if not all(map(is_array, slot.items)):
        members |= {"__getitem__": field_or_attribute}
    return type(slot.cls.__name__, (np.void,), members)


def methods_of(cls: type) -> dict[str, Any]:
    members = {name: member for base in cls.__mro__[::-1] for name, member in vars(base).items()}
    kinds = FunctionType, property, staticmethod, classmethod
    return {name: member for name, member in members.items() if isinstance(member, kinds)}


def field_or_attribute(record: Any, key: Any) -> Any:
    is_name = isinstance(key, str) and key in record._slot.places
    return getattr(record, key) if is_name else np.void.__getitem__(record, key)


def innermost(slot: Slot) -> Slot:
    return innermost(slot.item) if isinstance(slot, ListSlot) and not slot.is_pile else slot


def is_array(slot: Slot) -> bool:
    """Tell whether NumPy can read a slot as it stands, with no view round it."""
    item = innermost(slot)
    return isinstance(item, RecordSlot) or (isinstance(item, Scalar) and item.kind is not str)


def attribute(name: str, record: RecordSlot) -> property:
    gap, slot = record.places[name]

    def words(instance: Any) -> Any:
        return words_of(instance)[gap : gap + slot.words]

    def assign(instance: Any, value: Any) -> None:
        if is_array(slot):
            if is_whole and STRICT.get():
                refuse_fraction(value)
            instance[name] = value
        else:
            write(slot, words(instance), value)

    def whole_array(instance: Any) -> Any:
        array = np.void.__getitem__(instance, name)
        return array.view(WholeArray) if STRICT.get() else array

    item = innermost(slot)
    is_whole = isinstance(item, Scalar) and item.kind not in (float, str)
    if is_whole and item is not slot:
        return property(whole_array, assign)
    has_names = isinstance(item, RecordSlot) and item is not slot and Scalar(str) in item.items
    if has_names or not is_array(slot):
        return property(lambda instance: view(slot, words(instance)), assign)
    if not all(map(is_array, record.items)):
        return property(lambda instance: np.void.__getitem__(instance, name), assign)
    return property(itemgetter(name), assign)


@contextmanager
def strictly() -> Iterator[None]:
    """Refuse a fraction in a whole number, and an overflow, both of which NumPy lets through."""
    token = STRICT.set(True)
    try:
        with np.errstate(over="raise"):
            yield
    finally:
        STRICT.reset(token)


def refuse_fraction(value: Any) -> None:
    numbers = np.asarray(value).ravel()
    for number in numbers[numbers % 1 != 0][:1] if numbers.dtype.kind == "f" else ():
        what = f"{number:g} is put in a field that holds whole numbers"
        raise Mistaken(Mistake(what, cure=WHOLE))


class WholeArray(np.ndarray[Any, Any]):
    def __setitem__(self, index: Any, value: Any) -> None:
        if self.dtype.kind == "i":
            refuse_fraction(value)
        super().__setitem__(index, value)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: Any = False) -> Any:
        plain = np.asarray(array)
        return plain if plain.ndim else plain[()]


def words_of(record: Any) -> Any:
    """View a record's memory as 64-bit numbers."""
    return np.asarray(record).reshape(-1).view(np.int64)


def write(slot: Slot, words: Any, value: Any) -> None:
    words[:] = np.frombuffer(pack(slot, value), np.int64)


def view(slot: Slot, words: Any) -> Any:
    if is_array(slot):
        dtype = dtype_of(slot)
        array = words.view(dtype.base).reshape(dtype.shape)
        return array.view(Rows) if dtype.shape and dtype.base.names else array[()]
    if isinstance(slot, ListSlot | MapSlot):
        return (ListView if isinstance(slot, ListSlot) else DictView)(slot, words)
    if isinstance(slot, OptionSlot) and words[0]:
        return view(slot.item, words[1:])
    return unpack(slot, words)


def items_in(slot: ListSlot, words: Any) -> list[Any]:
    if slot.item.is_value:
        return list(unpack(slot, words))
    rows = words[slot.is_pile :].reshape(slot.length, -1)
    return [view(slot.item, row) for row in rows[: words[0] if slot.is_pile else None]]


class Rows(np.ndarray[Any, Any]):
    """An array of records with names. A text picks a column, or else the row of that name."""

    def __getitem__(self, key: Any) -> Any:
        slot = getattr(self.dtype.type, "_slot", None)
        if slot is None or not isinstance(key, str):
            return super().__getitem__(key)
        if key not in slot.places:
            return row_named(self, key)
        column = np.asarray(self)[key]
        is_text = slot.places[key][1] == Scalar(str)
        return np.vectorize(text_of, [str])(column) if is_text else column


def row_named(rows: Any, name: str) -> Any:
    for row in rows:
        if row.name == name:
            return row
    raise KeyError(name)


class ListView(list[Any]):
    def __init__(self, slot: Any, words: Any) -> None:
        self.slot, self.words = slot, words
        list.__init__(self, items_in(slot, words))

    def __getitem__(self, key: Any) -> Any:
        return row_named(self, key) if isinstance(key, str) else super().__getitem__(key)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return list, (list(self),)


class DictView(dict[Any, Any]):
    def __init__(self, slot: Any, words: Any) -> None:
        self.slot, self.words = slot, words
        keys, values = items_in(slot.keys, words[: slot.keys.words]), words[slot.keys.words :]
        dict.clear(self)
        dict.update(self, zip(keys, items_in(slot.values, values), strict=True))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return dict, (dict(self),)


def written_through(base: type, method: str) -> Callable[..., Any]:
    def change(container: Any, *arguments: Any, **options: Any) -> Any:
        value = unpack(container.slot, container.words)
        result = getattr(base, method)(value, *arguments, **options)
        write(container.slot, container.words, value)
        type(container).__init__(container, container.slot, container.words)
        return container if result is value else result

    return change


for kind, base, changes in (ListView, list, LIST_CHANGES), (DictView, dict, DICT_CHANGES):
    for method in [*changes.split(), "__setitem__", "__delitem__"]:
        setattr(kind, method, written_through(base, method))
