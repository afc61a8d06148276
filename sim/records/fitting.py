"""Checks that Python objects still fit their declarations, as they must between two moves.

Within a move they are free to be anything that Python allows. `quick_test` is written out for one
class and says yes in a microsecond or two. Where it does not, `Fitter` finds what is wrong.
"""

import copy
import numbers
import sys
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cache
from itertools import count
from typing import Any, NoReturn

import numpy as np

from sim.mistakes import WHOLE, Mistake, Mistaken, missing_field
from sim.records.frozen import (
    RULES,
    SHARED,
    FrozenDict,
    FrozenList,
    frozen,
    frozen_class,
    is_shareable,
)
from sim.records.packing import block, class_of, is_fixed, members_of
from sim.records.slots import Fields, ListSlot, MapSlot, OptionSlot, RecordSlot, Scalar, Slot

QuickTest = Callable[[Any, int, list[int]], bool]
RANGES: dict[Any, tuple[float, float]] = {
    float: (-sys.float_info.max, sys.float_info.max),
    np.uint64: (0, 2**64 - 1),
}
COPY = "Give each place its own, as in list(hand), dict(supply) or copy.deepcopy(record)."


@cache
def quick_test(slot: Fields, is_thorough: bool) -> QuickTest:
    """Generate `test(record, players, ids)`, which tells whether a record surely fits.

    The test adds the id of each list and record to `ids`. Unless it `is_thorough`, it passes over
    empty seats and attributes that were never declared.
    """
    writer = TestWriter(is_thorough)
    body = [*writer.lines([(slot, "value")])]
    body = [*(f"{letter} = []" for letter in writer.letters), *body]
    body += ("''.join(s)" if char == "s" else f"array('{char}', {char})" for char in writer.letters)
    exec("\n".join(block("def test(value, players, ids):", [*body, "return True"])), writer.scope)
    return writer.scope["test"]  # type: ignore[no-any-return]


class TestWriter:
    """Writes a quick test, which gathers numbers and texts by type for C to check all at once."""

    def __init__(self, is_thorough: bool) -> None:
        self.is_thorough, self.letters = is_thorough, set[str]()
        self.scope: dict[str, Any] = {"array": array}
        self.names = (f"v{number}" for number in count())

    def known(self, value: object) -> str:
        self.scope[name := next(self.names)] = value
        return name

    def lines(self, values: Sequence[tuple[Slot, str]]) -> Iterator[str]:
        """Write the tests of some slots, each given with the expression for its value."""
        gathered, ids = defaultdict[str, list[str]](list), []
        for slot, value in values:
            if isinstance(slot, Scalar):
                gathered[letter_of(slot)].append(value)
                continue
            yield f"{(local := next(self.names))} = {value}"
            if isinstance(slot, ListSlot | MapSlot):
                ids.append(f"id({local})")
                yield from self.contents(slot, local)
            else:
                yield from self.members(slot, local)
        for name, items in {**gathered, "ids": ids}.items():
            yield from [f"{name} += ({', '.join(items)},)"] * bool(items)
        self.letters.update(gathered)

    def contents(self, slot: Any, local: str) -> Iterator[str]:
        if isinstance(slot, MapSlot):
            yield f"if type({local}) is not dict or len({local}) > {slot.keys.length}: return False"
            parts = [(slot.keys.item, local), (slot.values.item, f"{local}.values()")]
        else:
            wrong = f"{'>' if slot.is_pile else '!='} {slot.length}"
            yield f"if type({local}) is not list or len({local}) {wrong}: return False"
            parts = [
                (slot.item, local + "[:players]" * (slot.is_per_seat and not self.is_thorough))
            ]
        for item, items in parts:
            if isinstance(item, Scalar):
                self.letters.add(letter_of(item))
                yield f"{letter_of(item)} += {items}"
            else:
                each = next(self.names)
                yield from block(f"for {each} in {items}:", self.lines([(item, each)]))

    def members(self, slot: Any, local: str) -> Iterator[str]:
        if isinstance(slot, OptionSlot):
            yield from block(f"if {local} is not None:", self.lines([(slot.item, local)]))
            return
        places = [
            f"{local}[{name[1:]}]" if slot.cls is tuple else f"{local}.{name}"
            for name in slot.names
        ]
        members = self.lines(list(zip(slot.items, places, strict=True)))
        if isinstance(slot, RecordSlot):
            fixed = self.known({frozen_class(slot, why) for why in (RULES, SHARED)})
            has_more = [f"if len(vars({local})) > {len(slot.names)}: return False"]
            checks = [
                f"ids.append(id({local}))",
                *has_more * (self.is_thorough and slot.cls.__dictoffset__ != 0),
            ]
            yield from block(
                f"if type({local}) is {self.known(class_of(slot))}:", [*checks, *members]
            )
            yield f"elif type({local}) not in {fixed}: return False"
        else:
            has_other_length = f" or len({local}) != {len(slot.items)}" * (slot.cls is tuple)
            yield f"if type({local}) is not {self.known(slot.cls)}{has_other_length}: return False"
            yield from members


def letter_of(slot: Scalar) -> str:
    return "s" if slot.kind is str else slot.format


class Fitter:
    """Walks through records, and raises at the first thing that does not fit.

    If it `mends`, it also makes a whole float an int and a tuple a list, and freezes a record that
    is in two places. `constants` are the ids of the lists and records that the code reads.
    """

    def __init__(self, constants: Set[int], *, mends: bool) -> None:
        self.constants, self.mends = constants, mends
        self.seen: dict[int, str] = {}

    def fitted(self, value: Any, slot: Slot, path: str) -> Any:
        if isinstance(slot, Scalar):
            return fitted_scalar(value, slot.kind, path)
        if isinstance(slot, OptionSlot):
            return None if value is None else self.fitted(value, slot.item, path)
        if isinstance(slot, ListSlot):
            return self.fitted_list(value, slot, path)
        if isinstance(slot, MapSlot):
            return self.fitted_map(value, slot, path)
        assert isinstance(slot, Fields)
        has_other_length = isinstance(value, tuple) and len(value) != len(slot.items)
        if has_other_length or not isinstance(value, slot.cls):
            shape = f" of {len(slot.items)}" * (slot.cls is tuple)
            refuse_kind(value, path, f"a {slot.cls.__name__}{shape}")
        is_declared_class = slot.cls is tuple or type(value) in (slot.cls, class_of(slot))
        if not is_declared_class and not is_fixed(value):
            what = f"a {type(value).__name__} is put in {path}, which holds only its base class"
            cure = "Use one class, with a field that tells its kinds apart."
            raise Mistaken(Mistake(what, cure=cure))
        if isinstance(slot, RecordSlot):
            return self.fitted_record(value, slot, path)
        parts = zip(members_of(slot, value), slot.items, slot.names, strict=True)
        for member, item, name in parts:
            where = f"{path}[{name[1:]}]" if slot.cls is tuple else f"{path}.{name}"
            if type(self.fitted(member, item, where)) is not type(member) and item.format != "d":
                refuse_kind(member, where, "another type")
        return value

    def fitted_list(self, value: Any, slot: ListSlot, path: str) -> Any:
        if not isinstance(value, list | tuple | range | np.ndarray):
            refuse_kind(value, path, "a list")
        if isinstance(value, list):
            self.claim(value, path, "list")
        refuse_length(len(value), slot, path)
        items = [self.fitted(item, slot.item, f"{path}[{n}]") for n, item in enumerate(value)]
        if self.mends and isinstance(value, list):
            value[:] = items
        return value if isinstance(value, list) else items

    def fitted_map(self, value: Any, slot: MapSlot, path: str) -> Any:
        if not isinstance(value, dict):
            refuse_kind(value, path, "a dict")
        self.claim(value, path, "dict")
        refuse_length(len(value), slot.keys, path)
        return {
            self.fitted(key, slot.keys.item, f"a key of {path}"): self.fitted(
                item, slot.values.item, f"{path}[{key!r}]"
            )
            for key, item in value.items()
        }

    def fitted_record(self, value: Any, slot: RecordSlot, path: str) -> Any:
        if type(value) in (frozen_class(slot, RULES), frozen_class(slot, SHARED)):
            return value
        if is_shareable(slot) and id(value) in self.constants:
            duplicate = self.fitted_record(copy.copy(value), slot, path)
            return frozen(duplicate, slot, SHARED)
        if is_shareable(slot) and id(value) in self.seen:
            return frozen(value, slot, SHARED) if self.mends else value
        self.claim(value, path, slot.cls.__name__)
        for name in getattr(value, "__dict__", {}).keys() - slot.places.keys():
            raise Mistaken(missing_field(slot.cls.__name__, name, slot.names, None))
        for name, item in zip(slot.names, slot.items, strict=True):
            if name not in getattr(value, "__dict__", slot.names):
                what = f"{path} is a {slot.cls.__name__} whose {name} was never set"
                cure = "Make its class a @dataclass, and give each field."
                raise Mistaken(Mistake(what, cure=cure))
            member = self.fitted(getattr(value, name), item, f"{path}.{name}")
            if self.mends:
                setattr(value, name, member)
        if self.mends and type(value) is slot.cls:
            value.__class__ = class_of(slot)
        return value

    def claim(self, value: Any, path: str, noun: str) -> None:
        """Raise if an object is a constant or was met before, since words cannot be shared."""
        if isinstance(value, FrozenList | FrozenDict) or id(value) in self.constants:
            what = f"{path} is the very {noun} that a constant or a rule is, so both would change"
            raise Mistaken(Mistake(what, cure=COPY))
        if (first := self.seen.setdefault(id(value), path)) != path:
            what = f"{first} and {path} are one {noun}, so a change to either would show in both"
            raise Mistaken(Mistake(what, cure=COPY))
        self.seen[-id(value)] = value  # Its id is its own only while it lives.


def fitted_scalar(value: Any, kind: type, path: str) -> Any:
    if kind is str:
        return value if isinstance(value, str) else refuse_kind(value, path, "a str")
    if not isinstance(value, numbers.Real | np.bool_):
        refuse_kind(value, path, "a number")
    number: Any = value.item() if isinstance(value, np.generic) else value
    if kind is not float and not isinstance(number, int):
        if number % 1 != 0:
            what = f"{float(number):g} is put in {path}, which holds whole numbers"
            raise Mistaken(Mistake(what, cure=WHOLE))
        number = int(number)
    low, high = RANGES.get(kind, (-(2**63), 2**63 - 1))
    if isinstance(number, int) and not low <= number <= high:
        what = f"{path} grows to {number.bit_length()} bits, and a whole number has 64"
        cure = "Cap it, or declare it as a float. For a set of 64 things, use sim.kernel.bits."
        raise Mistaken(Mistake(what, cure=cure))
    return number


def refuse_kind(value: Any, path: str, wanted: str) -> NoReturn:
    shown = repr(value) if len(repr(value)) < 30 else f"a {type(value).__name__}"
    cure = f"Put {wanted} in it, or declare it otherwise" + ", as in: int | None" * (value is None)
    raise Mistaken(Mistake(f"{shown} is put in {path}, which holds {wanted}", cure=f"{cure}."))


def refuse_length(length: int, slot: ListSlot, path: str) -> None:
    if slot.is_pile and length > slot.length:
        what = f"{path} grows to {length} items, and is declared to hold {slot.length}"
        raise Mistaken(Mistake(what, cure="Declare it with more room."))
    if not slot.is_pile and length != slot.length:
        what = f"{path} is left with {length} items, and is declared to have exactly {slot.length}"
        cure = "For a list that grows and shrinks, declare a Pile, as in Pile[int, 40]."
        if slot.is_per_seat:
            cure = (
                f"A PerSeat has {slot.length} items at any table. Set them one by one, in a loop."
            )
        raise Mistaken(Mistake(what, cure=cure))
