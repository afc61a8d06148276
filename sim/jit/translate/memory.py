"""Lists and records in memory, with Python's meaning of a name.

A field's list or record lies in place, and never moves during a call. To put another in that field
only notes a *forward* from the field's address, which later reads follow. So two names for one
list stay one list, and a name outlives its field's replacement. When the call ends, `commit` copies
what was forwarded into place, and bails out if it meets anything twice.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from sim.jit.translate.bailing import Reason
from sim.jit.translate.constants import slot_holding
from sim.jit.translate.flow import Flow, known
from sim.jit.translate.kinds import (
    FLOAT,
    INT,
    NEVER,
    NONE,
    NOTHING,
    NUMBER,
    TEXT,
    Cell,
    Dict,
    Inline,
    Kind,
    List,
    Option,
    Range,
    Record,
    Refused,
    Simple,
    Static,
    Tuple,
    Value,
    split,
    tuple_of,
)
from sim.records.frozen import is_shareable
from sim.records.packing import pack
from sim.records.slots import (
    Fields,
    ListSlot,
    MapSlot,
    OptionSlot,
    RecordSlot,
    Scalar,
    Slot,
    TupleSlot,
    slots_in,
)

POINTER = Simple("a pointer", "p")
READS = {"i": "{}", "f": "as_float({})", "p": "as_pointer({})"}
WRITES = {"i": "{}", "f": "float_word({})", "p": "pointer_word({})"}
COPY = "Put a copy there, as in list(cards)."


@cache
def kind_of(slot: Slot, is_frozen: bool = False) -> Any:
    if isinstance(slot, Scalar):
        if slot.kind is np.uint64:
            raise Refused(
                "compiled code cannot look inside a stream", "Use below, roll or uniform."
            )
        return {float: NUMBER, str: TEXT}.get(slot.kind, INT)
    if isinstance(slot, ListSlot):
        item = slot.item
        cell = closed_cell(kind_of(item, is_frozen), None if item.is_value else item)
        return List(cell, getattr(slot, "flavour", "list"), is_frozen)
    if isinstance(slot, MapSlot):
        return Dict(kind_of(slot.keys, is_frozen), kind_of(slot.values, is_frozen))
    if isinstance(slot, OptionSlot):
        return Option(kind_of(slot.item, is_frozen))
    if isinstance(slot, TupleSlot):
        items = tuple(kind_of(item, is_frozen) for item in slot.items)
        return Tuple(items, slot.cls, () if slot.cls is tuple else slot.names)
    assert isinstance(slot, RecordSlot)
    return Record(slot, is_frozen)


@cache
def closed_cell(item: Kind, stored: Slot | None) -> Cell:
    return Cell(item, is_closed=True, stored=stored)


@cache
def shape_of(slot: Slot) -> object:
    """Give a key that is the same for any two slots that could hold one object."""
    if isinstance(slot, Scalar | RecordSlot):
        return slot.cls if isinstance(slot, RecordSlot) else kind_of(slot)
    return type(slot) is OptionSlot, isinstance(slot, ListSlot), *map(shape_of, slot.inner)


@cache
def height_of(slot: Slot) -> int:
    """Give a slot's depth, which tells a list or record from its first item at the same address."""
    return 1 + max(map(height_of, slot.inner), default=0)


def objects_in(slot: Slot) -> list[Slot]:
    return [inner for inner in slots_in(slot) if isinstance(inner, ListSlot | RecordSlot)]


def width_of(items: Value) -> int:
    return max(len(items.kind.item.atoms), 1)


def room_of(items: Value) -> int | None:
    """Give a list's room, or None if it is not known before play."""
    return literal(items.atoms[1])


def literal(atom: str) -> int | None:
    """Give the whole number that an atom spells out, or None."""
    number = atom.strip("()")
    return int(number) if number.lstrip("-").isdigit() else None


class Memory(Flow):
    def lowered(self, value: Value) -> Value:
        kind = value.kind
        if isinstance(kind, Tuple) and not all(isinstance(item, Simple) for item in kind.items):
            return tuple_of(list(map(self.lowered, split(value, kind.items))), kind.cls, kind.names)
        if isinstance(kind, Inline):
            cure = (
                "Make it a list, with [brackets]." if kind.is_generator else "Call it by its name."
            )
            raise Refused(f"compiled code cannot keep {kind.noun} in a variable or a list", cure)
        if not isinstance(kind, Static):
            return value
        constant = value.constant
        if isinstance(constant, range):
            ends = (
                self.whole(known(n)).atom for n in (constant.start, constant.stop, constant.step)
            )
            return Value(Range(abs(constant.stop - constant.start) > 10_000), tuple(ends))
        if (key := ("constant", id(constant))) not in self.unit.memo:
            self.unit.memo[key] = slot_holding([constant]), constant
        slot = self.unit.memo[key][0]
        try:
            return self.lowered_as(slot, constant)
        except (OverflowError, ValueError, TypeError) as error:
            raise Refused(f"a constant does not fit in 64-bit words ({error})") from None

    def lowered_as(self, slot: Slot, constant: Any) -> Value:
        """Lay a constant out in a slot. This writes no line, so it can be done anywhere."""
        if isinstance(slot, TupleSlot):
            members = constant if slot.cls is tuple else [getattr(constant, n) for n in slot.names]
            parts = [self.lowered(known(member)) for member in members]
            return tuple_of(parts, slot.cls, kind_of(slot).names)
        if isinstance(constant, set | frozenset):
            constant = sorted(constant, key=repr)
        if isinstance(slot, MapSlot):
            halves = (slot.keys, list(constant)), (slot.values, list(constant.values()))
            keys, values = (self.lowered_as(*half) for half in halves)
            return Value(Dict(keys.kind, values.kind), keys.atoms + values.atoms)
        start = self.unit.image_of(pack(slot, constant))
        return Value(kind_of(slot, True), (start, *own_room(slot)))

    def offset(self, pointer: str, words: object) -> str:
        return pointer if words == 0 else self.compute(POINTER, f"at({pointer}, {words})").atom

    def load(self, kind: Kind, pointer: str, first: object = 0) -> Value:
        """Read a value whose atoms lie side by side."""
        if len(kind.atoms) > 1 and not isinstance(first, int):
            pointer, first = self.offset(pointer, first), 0
        value = self.fresh(kind)
        for index, (atom, letter) in enumerate(zip(value.atoms, kind.atoms, strict=True)):
            place = first + index if isinstance(first, int) else first
            self.lines.append(f"{atom} = {READS[letter].format(f'{pointer}[{place}]')}")
        return value

    def store(self, value: Value, pointer: str, first: object = 0) -> None:
        if len(value.atoms) > 1 and not isinstance(first, int):
            pointer, first = self.offset(pointer, first), 0
        for index, (atom, letter) in enumerate(zip(value.atoms, value.kind.atoms, strict=True)):
            place = first + index if isinstance(first, int) else first
            self.lines.append(f"{pointer}[{place}] = {WRITES[letter].format(atom)}")

    def read(self, slot: Slot, pointer: str, first: object = 0, is_frozen: bool = False) -> Value:
        kind = kind_of(slot, is_frozen)
        if slot.is_value:
            return self.load(kind, pointer, first)
        pointer = self.offset(pointer, first)
        if isinstance(slot, ListSlot | RecordSlot):
            atoms = pointer, *own_room(slot)
            if shape_of(slot) not in self.unit.rebound:
                return Value(kind, atoms)
            call = f"resolve(heap, {pointer}, {height_of(slot)}, {(*atoms, 0)[1]})"
            return Value(kind, self.compute(Simple("", "pi"), call).atoms[: len(atoms)])
        flag = self.load(INT, pointer).atoms if isinstance(slot, OptionSlot) else ()
        parts = [self.read(inner, pointer, gap, is_frozen) for gap, inner in layout_of(slot)]
        return Value(kind, (*flag, *(atom for part in parts for atom in part.atoms)))

    def write(self, slot: Slot, pointer: str, first: object, value: Value) -> None:
        value = self.fitted(value, kind_of(slot))
        if slot.is_value:
            return self.store(value, pointer, first)
        self.note_rebound(slot)
        pointer = self.offset(pointer, first)
        if isinstance(slot, ListSlot | RecordSlot):
            target, room = (*value.atoms, "0")[:2]
            line = f"forward(heap, {pointer}, {height_of(slot)}, {target}, {room})"
            return self.lines.append(line)
        if isinstance(slot, OptionSlot):
            self.store(Value(INT, value.atoms[:1]), pointer)
            value = Value(value.kind.item, value.atoms[1:])
        parts = split(Value(value.kind, value.atoms), tuple(map(kind_of, slot.inner)))
        for (gap, inner), part in zip(layout_of(slot), parts, strict=True):
            self.write(inner, pointer, gap, part)

    def note_rebound(self, slot: Slot) -> None:
        for inner in objects_in(slot):
            self.unit.learn(self.unit.rebound, shape_of(inner))

    def may_be_shared(self, slot: Slot) -> bool:
        is_fixed = isinstance(slot, RecordSlot) and slot.cls not in self.unit.changed_classes
        return is_fixed and is_shareable(slot)  # type: ignore[arg-type]

    def fitted(self, value: Value, kind: Any) -> Value:
        """Convert a value to the kind of a field, which cannot widen."""
        value = self.lowered(value)
        if isinstance(kind, Option):
            if value.kind is NONE:
                return self.widened(value, kind)
            if not isinstance(value.kind, Option):
                return Value(kind, ("1", *self.fitted(value, kind.item).atoms))
            item = Value(value.kind.item, value.atoms[1:])
            either = self.branch(
                Value(INT, value.atoms[:1]),
                lambda: self.fitted(item, kind),
                lambda: self.widened(NOTHING, kind),
            )
            return Value(kind, either.atoms)
        value = self.present(value)
        actual = value.kind
        if kind is INT and actual is FLOAT:
            self.bail(Reason.FRACTION)
        if kind is INT and actual is NUMBER:
            return self.compute(INT, f"exactly_whole({value.atom})")
        if actual == kind or (kind is NUMBER and actual in (INT, FLOAT)):
            return self.widened(value, kind)
        if isinstance(actual, Tuple | Dict) and self.is_alike(actual, kind):
            kinds = (
                (actual.items, kind.items) if isinstance(actual, Tuple) else halves_of(actual, kind)
            )
            parts = list(map(self.fitted, split(value, kinds[0]), kinds[1]))
            return Value(kind, tuple_of(parts).atoms)
        if isinstance(actual, Record | List) and self.is_alike(actual, kind):
            self.adopt(actual, kind)
            return Value(kind, value.atoms)
        cure = "Make it a list first, with list(...)." if isinstance(kind, List) else ""
        held = "another" if actual.noun == kind.noun else kind.noun
        what = f"{actual.noun} is put in a field that holds {held}"
        raise Refused(what, cure or "Put in it what it is declared to hold.")

    def is_alike(self, actual: Any, kind: Any) -> bool:
        if type(actual) is not type(kind):
            return False
        if isinstance(actual, Tuple):
            return (actual.cls, len(actual.items)) == (kind.cls, len(kind.items))
        if isinstance(actual, Record):
            return bool(actual.slot == kind.slot)
        return bool(actual.flavour == kind.flavour)

    def adopt(self, actual: Any, kind: Any) -> None:
        """Let a list or record into a field. One of the rules may go only if it never changes."""
        if actual.is_frozen and not (
            isinstance(actual, Record) and self.may_be_shared(actual.slot)
        ):
            raise Refused(f"{actual.noun} of the rules or of a constant is put in a field", COPY)
        if isinstance(actual, List):
            cell = actual.cell.root
            if not cell.is_closed and isinstance(cell.item, Record) and cell.item.is_frozen:
                self.adopt(cell.item, kind.item)
                cell.item = Record(cell.item.slot)
            if self.unit.merge(kind.cell, actual.cell).root is not kind.cell.root:
                raise Refused("a list of the rules' records is put in a field", COPY)

    # Lists.

    def cell_for(self, items: Sequence[Value]) -> Cell:
        cell: Cell = self.unit.memo.setdefault((self.path, "cell"), Cell(NEVER))
        for item in items:
            self.unit.widen(cell, item.kind)
        return cell

    def listed(self, parts: Sequence[Value]) -> Value:
        """Give a tuple's parts as a list that never changes. Plain numbers are a constant."""
        cell = self.cell_for(items := list(map(self.lowered, parts)))
        numbers = [literal(atom) for item in items for atom in item.atoms]
        if not numbers or None in numbers or any(item.kind != cell.root.item for item in items):
            return self.new_list(items, "tuple")
        image = self.unit.image_of(np.array(numbers, np.int64).tobytes())
        return Value(List(cell, "tuple"), (image, known(-len(items)).atom))

    def new_list(self, items: Any = (), flavour: str = "list") -> Value:
        cell = self.cell_for(items := list(map(self.lowered, items)))
        width = max(len(cell.root.item.atoms), 1)
        start = self.compute(POINTER, f"new_list(heap, {len(items)}, {width})").atom
        made = Value(List(cell, flavour), (start, "0"))
        first = self.first_item(made) if items else ""
        for index, item in enumerate(items):
            self.store(self.as_item(made, item), first, index * width)
        return made

    def as_item(self, items: Value, value: Value) -> Value:
        cell, value = items.kind.cell, self.lowered(value)
        if cell.root.is_closed:
            return self.fitted(value, cell.root.item)
        self.unit.widen(cell, value.kind)
        return self.widened(value, cell.root.item)

    def length(self, items: Value) -> Value:
        if (room := room_of(items)) is None:
            return self.compute(INT, f"length({', '.join(items.atoms)})")
        return known(-room) if room < 0 else self.load(INT, items.atom)

    def first_item(self, items: Value) -> str:
        if room := room_of(items):
            return self.offset(items.atom, int(room > 0))
        return self.compute(POINTER, f"first_item({', '.join(items.atoms)})").atom

    def place_in(self, items: Value, index: Value) -> Value:
        """Give an index that counts from the start, and bail out unless it is within bounds."""
        length = self.length(items)
        if index.is_constant and length.is_constant and 0 <= index.constant < length.constant:
            return index
        return self.compute(INT, f"place({index.atom}, {length.atom})")

    def times(self, index: Value, step: int) -> object:
        if index.is_constant:
            return int(index.constant) * step
        return index.atom if step == 1 else self.compute(INT, f"{index.atom} * {step}").atom

    def is_in_place(self, items: Value) -> Value:
        if (room := room_of(items)) is None:
            return self.compute(INT, f"{items.atoms[1]} != 0")
        return known(room != 0)

    def item(self, items: Value, index: Value) -> Value:
        cell, first = items.kind.cell.root, self.first_item(items)
        if cell.item is NEVER:
            self.bail()

        def by_atoms() -> Value:
            return self.load(cell.item, first, self.times(index, width_of(items)))

        def in_place() -> Value:
            words = self.times(index, cell.stored.words)
            is_frozen = cell.item != kind_of(cell.stored)
            return self.read(cell.stored, first, words, is_frozen)

        return (
            self.branch(self.is_in_place(items), in_place, by_atoms) if cell.stored else by_atoms()
        )

    def set_item(self, items: Value, index: Value, value: Value) -> None:
        value, first = self.as_item(items, value), self.first_item(items)
        stored = items.kind.cell.root.stored

        def by_atoms() -> None:
            self.store(value, first, self.times(index, width_of(items)))

        def in_place() -> None:
            self.write(stored, first, self.times(index, stored.words), value)

        self.branch(self.is_in_place(items) if stored else known(False), in_place, by_atoms)

    def resize(self, items: Value, length: Value) -> None:
        if stored := items.kind.cell.root.stored:
            self.note_rebound(stored)
        arguments = ", ".join(items.atoms), length.atom, width_of(items), int(not stored)
        self.lines.append("resize(heap, {}, {}, {}, {})".format(*arguments))

    def append(self, items: Value, value: Value) -> None:
        value, length = self.as_item(items, value), self.length(items)
        self.resize(items, self.compute(INT, f"{length.atom} + 1"))
        self.set_item(items, length, value)

    # Whole copies.

    def allocate(self, slot: Slot) -> str:
        return self.compute(POINTER, f"zeros(heap, {slot.words})").atom

    def is_rebound(self, slot: Slot) -> bool:
        return any(shape_of(inner) in self.unit.rebound for inner in objects_in(slot))

    def lay_out(self, slot: Slot, target: str, value: Value, *, marks: bool) -> None:
        """Write a whole copy over zeros. If it `marks`, no object may be met twice."""
        if slot.is_value:
            return self.store(value, target)
        if marks and isinstance(slot, ListSlot | RecordSlot):
            self.mark(slot, value)
        if isinstance(slot, ListSlot):
            return self.lay_out_list(slot, target, value, marks)
        if isinstance(slot, RecordSlot):
            if not any(map(self.is_rebound, slot.items)):
                return self.lines.append(f"copy_words({target}, {value.atom}, {slot.words})")
            parts = [self.read(inner, value.atom, gap) for gap, inner in layout_of(slot)]
        else:
            atoms = value.atoms[isinstance(slot, OptionSlot) :]
            parts = split(Value(value.kind, atoms), tuple(map(kind_of, slot.inner)))

        def members() -> None:
            if isinstance(slot, OptionSlot):
                self.store(known(1), target)
            for (gap, inner), part in zip(layout_of(slot), parts, strict=True):
                with self.at(gap):
                    self.lay_out(inner, self.offset(target, gap), part, marks=marks)

        is_present = Value(INT, value.atoms[:1]) if isinstance(slot, OptionSlot) else known(1)
        self.branch(is_present, members)

    def lay_out_list(self, slot: ListSlot, target: str, items: Value, marks: bool) -> None:
        length, step = self.length(items), slot.item.words
        self.require(f"{length.atom} {'<=' if slot.is_pile else '=='} {slot.length}", Reason.ROOM)
        if slot.is_pile:
            self.store(length, target)
        first = self.offset(target, int(slot.is_pile))
        if slot.item.is_value:
            words = self.times(length, step)
            return self.lines.append(f"copy_words({first}, {self.first_item(items)}, {words})")

        def each(index: Value) -> None:
            place = self.offset(first, self.times(index, step))
            self.lay_out(slot.item, place, self.item(items, index), marks=marks)

        self.count_up(length, each)

    def mark(self, slot: Slot, value: Value) -> None:
        if not self.may_be_shared(slot):
            self.lines.append(f"mark(heap, {value.atom}, {height_of(slot)})")

    def copied(self, slot: Slot, value: Value) -> Value:
        if slot.is_value:
            return value
        self.lay_out(slot, target := self.allocate(slot), value, marks=False)
        return self.read(slot, target)

    def is_settled(self, slot: RecordSlot) -> bool:
        """Tell whether all that a record holds lies in place, and stays there."""
        return not any(map(self.is_rebound, slot.items)) and not any(map(is_loose, slots_in(slot)))

    def fill(self, slot: Slot, target: Value, source: Value) -> None:
        """Copy into `target` as `packing.fill` does, from a `source` that nothing else names."""
        if isinstance(slot, RecordSlot):
            self.unit.learn(self.unit.changed_classes, slot.cls)
            if self.is_settled(slot):
                return self.lines.append(f"copy_words({target.atom}, {source.atom}, {slot.words})")
            for gap, inner in layout_of(slot):
                part = self.read(inner, source.atom, gap)
                if isinstance(inner, RecordSlot | ListSlot | MapSlot):
                    with self.at(gap):
                        self.fill(inner, self.read(inner, target.atom, gap), part)
                else:
                    self.write(inner, target.atom, gap, part)
        elif isinstance(slot, MapSlot):
            kinds = tuple(map(kind_of, slot.inner))
            halves = zip(slot.inner, split(target, kinds), split(source, kinds), strict=True)
            for index, half in enumerate(halves):
                with self.at(index):
                    self.fill(*half)
        elif isinstance(slot, ListSlot):
            self.resize(target, length := self.length(source))

            def each(index: Value) -> None:
                if isinstance(slot.item, RecordSlot | ListSlot | MapSlot) and not slot.is_pile:
                    self.fill(slot.item, self.item(target, index), self.item(source, index))
                else:
                    self.set_item(target, index, self.item(source, index))

            self.count_up(length, each)

    def commit(self, roots: list[Value]) -> None:
        """Copy forwarded objects into place, by way of a queue, since fields may be swapping."""
        if not self.unit.rebound:
            return

        def each_root() -> None:
            for index, root in enumerate(roots):
                with self.at(index):
                    self.commit_inside(root.kind.slot, root.atom)
            self.lines.append("finish(heap)")

        self.branch(self.compute(INT, "has_forwards(heap)"), each_root)

    def commit_inside(self, slot: Slot, pointer: str) -> None:
        if isinstance(slot, ListSlot) and self.is_rebound(slot.item):
            step = slot.item.words

            def each(index: Value) -> None:
                self.commit_slot(slot.item, self.offset(pointer, self.times(index, step)))

            self.count_up(known(slot.length), each)
        elif not isinstance(slot, ListSlot):
            for gap, inner in layout_of(slot):
                if self.is_rebound(inner):
                    with self.at(gap):
                        self.commit_slot(inner, self.offset(pointer, gap))

    def commit_slot(self, slot: Slot, pointer: str) -> None:
        if isinstance(slot, MapSlot | TupleSlot):
            return self.commit_inside(slot, pointer)
        value = self.read(slot, pointer)

        def replace() -> None:
            copy = self.compute(POINTER, f"queued(heap, {pointer}, {slot.words})").atom
            with self.at("replace"):
                self.lay_out(slot, copy, value, marks=True)

        def keep() -> None:
            if shape_of(slot) in self.unit.rebound:
                self.mark(slot, value)
            self.commit_inside(slot, pointer)

        if is_loose(slot):
            return replace()
        is_moved = f"pointer_word({value.atom}) != pointer_word({pointer})"
        test = self.compute(INT, is_moved) if value.atom != pointer else known(0)
        self.branch(test, replace, keep)


def halves_of(*dicts: Dict) -> Any:
    return tuple((table.keys, table.values) for table in dicts)


def is_loose(slot: Slot) -> bool:
    """Tell whether the lists and records in a slot come and go."""
    if isinstance(slot, ListSlot):
        return slot.is_pile and not slot.item.is_value
    return isinstance(slot, OptionSlot | TupleSlot) and not slot.is_value


def own_room(slot: Slot) -> tuple[str, ...]:
    if isinstance(slot, ListSlot):
        return known(slot.length if slot.is_pile else -slot.length).atoms
    return ()


def layout_of(slot: Slot) -> list[tuple[int, Slot]]:
    """Give each slot directly inside one, with its first word."""
    if isinstance(slot, Fields):
        return list(slot.places.values())
    if isinstance(slot, MapSlot):
        return [(0, slot.keys), (slot.keys.words, slot.values)]
    return [(1, inner) for inner in slot.inner]
