"""The types of values, as the translator infers them. A value is a few machine words, its atoms."""

from dataclasses import dataclass, replace
from typing import Any

from sim.records.slots import RecordSlot, Slot

NO_CONSTANT: Any = object()
CAN_DO = "The manual's page Writing a game lists what compiled code can do."
ONE_TYPE = "Keep each to one type, and use another name for the second."
DEEPEST = 12


class Refused(Exception):
    """This cannot be compiled. The translator adds the place."""

    def __init__(self, what: str, cure: str = CAN_DO) -> None:
        super().__init__(what)
        self.what, self.cure = what, cure


class Slip(Refused):
    """A refusal of something that would be a mistake in Python too."""


class Kind:
    noun = "a value"

    @property
    def atoms(self) -> str:
        """Give a letter for each atom: "i" for an int, "f" for a float and "p" for a pointer."""
        return ""


@dataclass(frozen=True, eq=False)
class Simple(Kind):
    noun: str
    letters: str = ""

    @property
    def atoms(self) -> str:
        return self.letters


INT = Simple("a whole number", "i")  # Or a bool, or a member of an IntEnum.
FLOAT = Simple("a float", "f")
NUMBER = Simple("a number that may be a float", "f")  # Python may be holding it as an int.
TEXT = Simple("a str", "i")
NONE = Simple("None")
UNSET = Simple("nothing")  # A variable with no value yet.
NEVER = Simple("nothing")  # An item of a list in which nothing is ever put.
NUMBERS = INT, FLOAT, NUMBER


@dataclass(frozen=True)
class Option(Kind):
    """A flag, and an item if it is set. Otherwise it is None, or a variable that is `UNSET`."""

    item: Kind
    lack: Simple = NONE
    noun = "a value that may be None"

    @property
    def atoms(self) -> str:
        return "i" + self.item.atoms


@dataclass(frozen=True)
class Tuple(Kind):
    items: tuple[Kind, ...]
    cls: type = tuple
    names: tuple[str, ...] = ()
    noun = "a tuple"

    @property
    def atoms(self) -> str:
        return "".join(item.atoms for item in self.items)


@dataclass(frozen=True)
class Range(Kind):
    """A range, as its start, stop and step. A loop over one that `may_be_long` can be halted."""

    may_be_long: bool
    noun = "a range"

    @property
    def atoms(self) -> str:
        return "iii"


@dataclass(frozen=True)
class Record(Kind):
    slot: RecordSlot
    is_frozen: bool = False  # It is part of the rules, or of a constant.
    noun = "a record"

    @property
    def atoms(self) -> str:
        return "p"


class Cell:
    """The kind of a list's items, which all lists that can meet in one variable share.

    It widens as things are put in, unless it `is_closed`: then it is a field's, and a list or a
    record among its items lies in place, as `stored`.
    """

    def __init__(self, item: Kind, *, is_closed: bool = False, stored: Slot | None = None) -> None:
        self.item, self.is_closed, self.stored = item, is_closed, stored
        self.merged: Cell | None = None

    @property
    def root(self) -> "Cell":
        return self.merged.root if self.merged else self


@dataclass(frozen=True)
class List(Kind):
    """A list, a set or a long tuple, held as a pointer and a `room`, which `runtime` explains."""

    cell: Cell
    flavour: str = "list"
    is_frozen: bool = False

    @property
    def noun(self) -> str:  # type: ignore[override]
        return f"a {self.flavour}"

    @property
    def item(self) -> Kind:
        return self.cell.root.item

    @property
    def atoms(self) -> str:
        return "pi"


@dataclass(frozen=True)
class Dict(Kind):
    """A dict, held as two lists. Its `flavour` may also be one of its views, such as "items"."""

    keys: List
    values: List
    flavour: str = "dict"
    noun = "a dict"

    @property
    def atoms(self) -> str:
        return "pipi"


@dataclass(frozen=True)
class Method(Kind):
    function: Any
    owner: Kind
    noun = "a method"

    @property
    def atoms(self) -> str:
        return self.owner.atoms


class Static(Kind):
    """An object that is known before play: a module, a function, a class or a constant."""

    def __init__(self, value: Any) -> None:
        self.value = value
        self.noun = getattr(value, "__name__", None) or f"a constant {type(value).__name__}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)


class Inline(Kind):
    """A lambda, an inner function or a generator, whose code is written out where it is used."""

    def __init__(self, run: Any, *, is_generator: bool) -> None:
        self.run, self.is_generator = run, is_generator
        self.noun = "a generator" if is_generator else "an inner function"


@dataclass(frozen=True, eq=False)
class Value:
    kind: Any
    atoms: tuple[str, ...] = ()  # Names and literals, in the code that is being written.
    constant: Any = NO_CONSTANT
    parts: tuple["Value", ...] | None = None  # Of a tuple, where they are known apart.

    @property
    def atom(self) -> str:
        return self.atoms[0]

    @property
    def is_constant(self) -> bool:
        return self.constant is not NO_CONSTANT


NOTHING, NO_VALUE = Value(NONE, (), None), Value(UNSET)


def value_of(kind: Kind, atoms: tuple[str, ...]) -> Value:
    if isinstance(kind, Static):
        return Value(kind, (), kind.value)
    return NOTHING if kind is NONE else Value(kind, atoms)


def split(value: Value, kinds: tuple[Kind, ...]) -> list[Value]:
    """Split a value's atoms into values of these kinds, in turn."""
    if value.parts is not None:
        return list(value.parts)
    parts, at = [], 0
    for kind in kinds:
        parts.append(value_of(kind, value.atoms[at : (at := at + len(kind.atoms))]))
    return parts


def tuple_of(parts: Any, cls: type = tuple, names: tuple[str, ...] = ()) -> Value:
    kind = Tuple(tuple(part.kind for part in parts), cls, names)
    return Value(kind, tuple(atom for part in parts for atom in part.atoms), parts=tuple(parts))


def with_flavour(value: Value, flavour: str) -> Value:
    return Value(replace(value.kind, flavour=flavour), value.atoms)


def has_text(kind: Kind) -> bool:
    """Tell whether a kind may hold text, which Python hashes differently in each process."""
    if isinstance(kind, Tuple):
        return any(map(has_text, kind.items))
    return kind != INT and kind not in NUMBERS and kind is not NEVER


class Inference:
    """Joins kinds. `changes` counts what it has learned, which makes earlier code out of date."""

    def __init__(self) -> None:
        self.changes = 0

    def join(self, one: Any, other: Any) -> Kind:
        """Give the kind that can hold both."""
        if one == other or other is NEVER:
            return one  # type: ignore[no-any-return]
        if one is NEVER:
            return other  # type: ignore[no-any-return]
        for lack in (UNSET, NONE):
            items = [without(kind, lack) for kind in (one, other)]
            if items != [one, other]:
                return Option(self.join(*items), lack)
        if one in NUMBERS and other in NUMBERS:
            return NUMBER
        if type(one) is type(other) and (joined := self.join_alike(one, other)):
            return joined
        nouns = one.noun if one.noun != other.noun else f"{one.noun} of one shape"
        raise Refused(f"one variable or list holds both {nouns} and {other.noun}", ONE_TYPE)

    def join_alike(self, one: Any, other: Any) -> Kind | None:
        if isinstance(one, Range):
            return Range(True)
        if isinstance(one, Record) and one.slot == other.slot:
            return Record(one.slot, True)
        if isinstance(one, Tuple) and (one.cls, len(one.items)) == (other.cls, len(other.items)):
            return replace(one, items=tuple(map(self.join, one.items, other.items)))
        if isinstance(one, List) and one.flavour == other.flavour:
            is_frozen = one.is_frozen or other.is_frozen
            return List(self.merge(one.cell, other.cell), one.flavour, is_frozen)
        if isinstance(one, Dict) and one.flavour == other.flavour:
            halves: Any = self.join(one.keys, other.keys), self.join(one.values, other.values)
            return Dict(*halves, one.flavour)  # type: ignore[call-arg]
        return None

    def merge(self, one: Cell, other: Cell) -> Cell:
        kept, lost = sorted((one.root, other.root), key=lambda cell: not cell.is_closed)
        if kept is lost:
            return one
        item = self.join(kept.item, lost.item)
        if lost.is_closed and kept.stored == lost.stored:  # One of them may be frozen.
            for cell in (kept, lost):
                if cell.item == item and kept.item.atoms == lost.item.atoms:
                    return cell
        if lost.is_closed or (kept.is_closed and not self.is_same(item, kept.item)):
            what = f"a list of {lost.item.noun} meets a field's list of {kept.item.noun}"
            raise Refused(what, "Copy its items one by one.")
        kept.item, lost.merged = kept.item if kept.is_closed else item, kept
        self.changes += 1
        return one

    def widen(self, cell: Cell, item: Kind) -> None:
        root = cell.root
        if not root.is_closed and not self.is_same(wider := self.join(root.item, item), root.item):
            if depth_of(wider) > DEEPEST:
                raise Refused("a list is put inside itself")
            root.item = wider
            self.changes += 1

    def is_same(self, one: Any, other: Any) -> bool:
        """Tell whether two kinds are equal, taking merged cells for one."""
        if type(one) is not type(other):
            return False
        if isinstance(one, List):
            return one.cell.root is other.cell.root and one == replace(other, cell=one.cell)
        if isinstance(one, Dict):
            return self.is_same(one.keys, other.keys) and self.is_same(one.values, other.values)
        if isinstance(one, Tuple) and len(one.items) == len(other.items):
            return one.cls is other.cls and all(map(self.is_same, one.items, other.items))
        if isinstance(one, Option):
            return one.lack is other.lack and self.is_same(one.item, other.item)
        return bool(one == other)


def without(kind: Kind, lack: Simple) -> Kind:
    if isinstance(kind, Option) and kind.lack is lack:
        return kind.item
    return NEVER if kind is lack else kind


def depth_of(kind: Any, so_far: int = 0) -> int:
    if so_far > DEEPEST:
        return so_far
    inner = kind.items if isinstance(kind, Tuple) else ()
    inner = (kind.item,) if isinstance(kind, List | Option) else inner
    inner = (kind.values,) if isinstance(kind, Dict) else inner
    return max((depth_of(item, so_far + 1) for item in inner), default=so_far)
