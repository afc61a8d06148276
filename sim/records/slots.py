"""What a field's annotation means: a slot, which is a fixed number of 64-bit words.

A `Pile` is its size and then its items, a `Map` is a pile of keys and a pile of values, and
`X | None` is a flag and then an X. Words that are not in use are 0, so equals have equal words.
"""

from dataclasses import dataclass
from enum import Enum, IntEnum
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

MAX_SEATS = 6  # The length of a `PerSeat`, in any game that does not ask for more.
MOST_SEATS = 12
MOST_WORDS = 1 << 24
NUMBERS = int, bool, float, np.uint64
ALLOWED = (
    "an int, float, bool, str, IntEnum, another record, a Pile, a Map or a list with its length"
)


class Seats(int):
    """The length of a list that has an item for each seat. It is equal to no plain number."""

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def __reduce__(self) -> Any:
        return seats_up_to, (int(self),)


@cache
def seats_up_to(count: int) -> Seats:
    return Seats(count)


Item = TypeVar("Item")
SEATS = seats_up_to(MAX_SEATS)
PerSeat = Annotated[list[Item], SEATS]


class Bounded:
    """`Pile[str, 40]` is `Annotated[list[str], Pile, 40]`, which any process can be sent."""


class Pile(Bounded):
    """`Pile[item, n]` declares a list of up to n items, which starts empty."""

    def __class_getitem__(cls, given: Any) -> Any:
        if not isinstance(given, tuple) or len(given) != 2:
            raise TypeError("a Pile takes its item and the most that it holds, as in Pile[str, 40]")
        return Annotated[list[given[0]], Pile, given[1]]


class Map(Bounded):
    """`Map[key, item, n]` declares a dict of up to n items, which starts empty."""

    def __class_getitem__(cls, given: Any) -> Any:
        if not isinstance(given, tuple) or len(given) != 3:
            raise TypeError("a Map takes its key, item and most items, as in Map[str, int, 16]")
        return Annotated[dict[given[0], given[1]], Map, given[2]]


class Slot:
    """The layout of one field. Slots are keys of many caches, so each works out its hash once."""

    @cached_property
    def parts(self) -> tuple[object, ...]:
        return type(self), *(getattr(self, name) for name in getattr(self, "__match_args__"))  # noqa: B009

    @cached_property
    def hash(self) -> int:
        return hash(self.parts)

    def __hash__(self) -> int:
        return self.hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Slot) and self.parts == other.parts

    @property
    def inner(self) -> tuple["Slot", ...]:
        return ()

    @cached_property
    def format(self) -> str:
        """Give a letter of the `struct` module for each word."""
        raise NotImplementedError

    @cached_property
    def words(self) -> int:
        return len(self.format)

    @cached_property
    def is_value(self) -> bool:
        """Tell whether nothing in it can be changed in place, so that it need never be copied."""
        is_immutable = isinstance(self, Scalar | TupleSlot | OptionSlot)
        return is_immutable and all(slot.is_value for slot in self.inner)


@dataclass(frozen=True, eq=False)
class Scalar(Slot):
    kind: Any

    @cached_property
    def format(self) -> str:
        return {float: "d", np.uint64: "Q"}.get(self.kind, "q")


@dataclass(frozen=True, eq=False)
class ListSlot(Slot):
    """A list of a fixed `length`; or, if it `is_pile`, of up to that."""

    item: Slot
    length: int
    is_pile: bool = False
    is_per_seat: bool = False

    @property
    def inner(self) -> tuple[Slot, ...]:
        return (self.item,)

    @cached_property
    def format(self) -> str:
        return "q" * self.is_pile + self.item.format * self.length


@dataclass(frozen=True, eq=False)
class MapSlot(Slot):
    keys: ListSlot
    values: ListSlot

    @property
    def inner(self) -> tuple[Slot, ...]:
        return self.keys, self.values

    @cached_property
    def format(self) -> str:
        return self.keys.format + self.values.format


@dataclass(frozen=True, eq=False)
class OptionSlot(Slot):
    item: Slot

    @property
    def inner(self) -> tuple[Slot, ...]:
        return (self.item,)

    @cached_property
    def format(self) -> str:
        return "q" + self.item.format


@dataclass(frozen=True, eq=False)
class Fields(Slot):
    cls: type
    names: tuple[str, ...]
    items: tuple[Slot, ...]

    @property
    def inner(self) -> tuple[Slot, ...]:
        return self.items

    @cached_property
    def format(self) -> str:
        return "".join(item.format for item in self.items) or "q"

    @cached_property
    def places(self) -> dict[str, tuple[int, Slot]]:
        """Give each field's first word and its slot."""
        places, at = {}, 0
        for name, item in zip(self.names, self.items, strict=True):
            places[name], at = (at, item), at + item.words
        return places


class RecordSlot(Fields):
    """An object whose fields can be set."""


class TupleSlot(Fields):
    """A tuple, a NamedTuple or a frozen dataclass."""


class BadField(TypeError):
    def __init__(self, record: type, field: str, what: str, cure: str = "") -> None:
        super().__init__(f"{record.__name__}.{field} {what}")
        self.record, self.field, self.cure = record, field, cure


class BadHint(Exception):
    """An annotation cannot be a field's. The arguments are what is wrong, and the cure."""


@cache
def hints_of(record: type) -> dict[str, Any]:
    return get_type_hints(record, include_extras=True)


def is_enum(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, IntEnum)


def is_record(kind: object) -> bool:
    return (
        isinstance(kind, type)
        and kind.__module__.partition(".")[0] not in ("builtins", "numpy", "typing", "collections")
        and not issubclass(kind, Enum | Bounded)
    )


def is_frozen(cls: type) -> bool:
    params = getattr(cls, "__dataclass_params__", None)
    return issubclass(cls, tuple) or bool(params and params.frozen)


def slot_of(record: type) -> Fields:
    return fields_slot(record, ())


@cache
def fields_slot(record: type, outer: tuple[type, ...]) -> Fields:
    items = {}
    for name, hint in hints_of(record).items():
        try:
            items[name] = slot_for(hint, (*outer, record))
        except BadHint as error:
            raise BadField(record, name, *error.args) from None
    kind = TupleSlot if is_frozen(record) else RecordSlot
    return kind(record, tuple(items), tuple(items.values()))


def slot_for(hint: Any, outer: tuple[type, ...], lengths: tuple[Any, ...] = ()) -> Slot:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated and not lengths:
        return slot_for(parts[0], outer, parts[1:])
    if origin is list and parts and lengths:
        is_pile = lengths[0] is Pile
        return list_slot(parts[0], outer, lengths[is_pile:], is_pile)
    if origin is dict and lengths[:1] == (Map,):
        keys, values = (list_slot(part, outer, lengths[1:], True) for part in parts)
        if not keys.item.is_value:
            raise BadHint(
                "has keys that can change", "A key is a number, a str or a tuple of them."
            )
        return MapSlot(keys, values)
    if lengths:
        raise BadHint(f"must be {ALLOWED}", "A list has one length for each of its levels.")
    if origin in (Union, UnionType) and len(parts) == 2 and NoneType in parts:
        return OptionSlot(slot_for(parts[parts[0] is NoneType], outer))
    if origin is tuple and parts and ... not in parts:
        names = tuple(f"f{index}" for index in range(len(parts)))
        return TupleSlot(tuple, names, tuple(slot_for(part, outer) for part in parts))
    if hint in (*NUMBERS, str) or is_enum(hint):
        return Scalar(hint)
    if hint in outer:
        raise BadHint("holds its own class", "Keep a number or a name that stands for it.")
    if is_record(hint):
        return fields_slot(hint, outer)
    raise BadHint(f"must be {ALLOWED}", cure_for(origin, parts))


def list_slot(item: Any, outer: tuple[type, ...], lengths: tuple[Any, ...], pile: bool) -> ListSlot:
    length = lengths[0] if lengths else None
    if not isinstance(length, int | np.integer) or length < 1:
        raise BadHint(f"has the length {length!r}", "A length is a whole number, from 1.")
    slot = slot_for(item, outer, lengths[1:])
    if slot.words * int(length) > MOST_WORDS:
        raise BadHint("is too large", f"A list holds at most {MOST_WORDS:,} numbers.")
    return ListSlot(slot, int(length), pile, isinstance(length, Seats))


def cure_for(origin: Any, parts: tuple[Any, ...]) -> str:
    names = [getattr(part, "__name__", "int") for part in parts if part is not ...]
    if origin in (dict, Map):
        pair = ", ".join(names or ["str", "int"])
        return f"Write Map[{pair}, 20] for a dict of up to 20 items. Import Map from sim.kernel."
    if isinstance(origin, type) and issubclass(origin, Enum):
        return f"Make {origin.__name__} an IntEnum."
    item = (names or ["int"])[0]
    if origin in (set, frozenset):
        return (
            f"A field cannot be a set. Write Pile[{item}, 40], and use it as a list: start it as "
            "[], and append what is not yet in it. Import Pile from sim.kernel."
        )
    return (
        f"Write Pile[{item}, 40] for a list of up to 40 items, or Annotated[list[{item}], 4] for "
        "one of exactly 4. Import Pile from sim.kernel."
    )


def fields(record: type) -> dict[str, tuple[Any, tuple[int, ...]]]:
    """Give each field's innermost class and its shape, which is empty unless it is a list."""
    described = {}
    for name, (_, slot) in slot_of(record).places.items():
        shape: tuple[int, ...] = ()
        while isinstance(slot, ListSlot):
            shape, slot = (*shape, slot.length), slot.item
        kind = slot.kind if isinstance(slot, Scalar) else getattr(slot, "cls", type(slot))
        described[name] = kind, shape
    return described


def slots_in(slot: Slot) -> list[Slot]:
    """List a slot and all the slots inside it."""
    return [slot, *(each for inner in slot.inner for each in slots_in(inner))]


@cache
def widened(record: type, seats: int) -> type:
    """Give the class for a game of so many seats: itself, or a subclass with longer `PerSeat`s."""
    if seats <= MAX_SEATS:
        return record
    hints = hints_of(record)
    longer = {n: new for n, hint in hints.items() if (new := wider(hint, seats)) is not hint}
    if not longer:
        return record
    about = {"__module__": record.__module__, "__doc__": record.__doc__}
    return type(record.__name__, (record,), {"__annotations__": longer, **about})


def wider(hint: Any, seats: int) -> Any:
    if hint is SEATS:
        return seats_up_to(seats)
    if is_record(hint):
        return widened(hint, seats)
    origin, parts = get_origin(hint), get_args(hint)
    longer = tuple(wider(part, seats) for part in parts)
    if all(new is old for new, old in zip(longer, parts, strict=True)):
        return hint
    return (Union if origin is UnionType else origin)[longer]
