"""Calls to Python's own functions, to the kernel's, and to classes."""

import ast
import collections
import copy
import dataclasses
import inspect
import math
import operator
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any

from sim.jit.translate import library
from sim.jit.translate.bailing import Reason
from sim.jit.translate.flow import known
from sim.jit.translate.iteration import Iteration
from sim.jit.translate.kinds import (
    FLOAT,
    INT,
    NOTHING,
    NUMBER,
    NUMBERS,
    TEXT,
    Dict,
    Inline,
    List,
    Method,
    Option,
    Range,
    Record,
    Refused,
    Slip,
    Tuple,
    Value,
    split,
    tuple_of,
    value_of,
    with_flavour,
)
from sim.jit.translate.operators import FALSE, flavour_of, own_method, parts_of
from sim.kernel import bits, chance, moves
from sim.mistakes import STREAMS
from sim.records import operations
from sim.records.slots import BadField, RecordSlot, is_enum, is_frozen, is_record, slot_of
from sim.system.origins import is_library, unjitted

WRITTEN: dict[Any, Any] = {
    **{f: getattr(library, f"{f.__name__}_") for f in (enumerate, filter, map, abs, divmod)},
    **{f: getattr(library, f"{f.__name__}_") for f in (list, tuple, dict)},
    **{f: getattr(library, f.__name__) for f in (math.prod, math.gcd, math.comb, math.factorial)},
    **{f: getattr(library, f.__name__) for f in (math.isqrt, math.isclose)},
    collections.Counter: library.counter,
    moves.is_offered: library.is_offered,
}
OF_ANY_ORDER: dict[Any, Any] = {
    any: library.any_,
    all: library.all_,
    set: library.set_,
}
OF_FLOATS = "sqrt exp expm1 log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh erf fabs"
OF_BITS = {  # Each has its expression, and the arguments that must be from 0 to 63.
    bits.only: ("1 << ({0} + 0)", [0]),
    bits.size: ("bit_count({0})", []),
    bits.lowest: ("bit_count(~({0} + 0) & wrapping_plus({0}, -1))", []),
    bits.without_lowest: ("{0} & wrapping_plus({0}, -1)", []),
    bits.shifted_up: ("({0} + 0) << {1}", [1]),
    bits.shifted_down: ("shifted_down({0}, {1})", [1]),
}
ZERO, ONE = known(0), known(1)
Handler = Callable[..., Value]
HANDLERS: dict[Any, Handler] = {}


def handles(*functions: Any) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(functions, handler))
        return handler

    return register


class Builtins(Iteration):
    def call(self, function: Any, *arguments: Value, **named: Value) -> Value:
        return self.call_value(known(function), arguments, named)

    def call_value(
        self, callee: Value, arguments: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        kind = callee.kind
        if isinstance(kind, Inline) and not kind.is_generator:
            return kind.run(arguments, named)  # type: ignore[no-any-return]
        if isinstance(kind, Method):
            owner = value_of(kind.owner, callee.atoms)
            return self.call_value(known(kind.function), [owner, *arguments], named)
        function = unjitted(callee.constant)
        if not callee.is_constant or not callable(function):
            raise Refused(f"compiled code cannot call {kind.noun}", "Choose the function with if.")
        if inspect.ismethod(function):
            owner = known(function.__self__)
            return self.call_value(known(function.__func__), [owner, *arguments], named)
        if isinstance(function, collections.abc.Hashable):
            if function in HANDLERS:
                return self.handled(function, arguments, named)
            if function in OF_ANY_ORDER:
                unordered = list(map(self.unordered, arguments))
                return self.call_written(OF_ANY_ORDER[function], unordered, named)
            function = WRITTEN.get(function, function)
        if isinstance(function, FunctionType) and not is_library(function):
            return self.call_written(function, arguments, named)
        if is_enum(function) and len(arguments) == 1 and not named:
            return self.member_of(function, self.whole(arguments[0]))
        if is_record(function):
            return self.constructed(function, arguments, named)
        homes = (
            getattr(source, "__module__", "")
            for source in (function, getattr(function, "__self__", 0))
        )
        if any("random" in str(home).split(".") for home in homes):
            raise Slip("it uses Python's or NumPy's random, so no game would repeat", STREAMS)
        raise Refused(f"compiled code cannot call {kind.noun}")

    def handled(
        self, function: Any, arguments: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        try:
            inspect.signature(HANDLERS[function]).bind(self, function, *arguments, **named)
        except TypeError:
            what = f"compiled code cannot call {function.__name__} with these arguments"
            raise Refused(what) from None
        return HANDLERS[function](self, function, *arguments, **named)

    # Classes.

    def member_of(self, enum: Any, number: Value) -> Value:
        self.require(self.is_in(number, known(frozenset(map(int, enum)))).atom)
        if number.constant in list(enum):
            return known(enum(number.constant))
        return Value(INT, number.atoms)

    def constructed(
        self, cls: Any, arguments: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        is_tuple = issubclass(cls, tuple)
        has_own_init = own_method(Tuple((), cls), "__init__") or (
            is_frozen(cls) and hasattr(cls, "__post_init__")
        )
        if has_own_init or not (is_tuple or dataclasses.is_dataclass(cls)):
            what = f"compiled code cannot make a new {cls.__name__}"
            raise Refused(what, "Make its class a @dataclass, with no __init__ of its own.")
        try:
            given = inspect.signature(cls).bind(*arguments, **named).arguments
        except TypeError as error:
            raise Refused(f"{cls.__name__} cannot take these arguments: {error}") from None
        if is_tuple:
            values = {n: given.get(n) or known(cls._field_defaults[n]) for n in cls._fields}
        else:
            values = {
                f.name: given.get(f.name) or self.default_of(f) for f in dataclasses.fields(cls)
            }
        made = self.holding(cls, values)
        if hasattr(cls, "__post_init__"):
            self.call(cls.__post_init__, made)
        return made

    def default_of(self, field: Any) -> Value:
        if field.default_factory is not dataclasses.MISSING:
            with self.at(field.name):
                return self.call(field.default_factory)
        if field.default is dataclasses.MISSING:
            raise Refused(f"the field {field.name} is given no value")
        return known(field.default)

    def holding(self, cls: type, values: Mapping[str, Value]) -> Value:
        if is_frozen(cls):
            return tuple_of(list(map(self.lowered, values.values())), cls, tuple(values))
        try:
            slot: Any = slot_of(cls)
        except BadField as error:
            raise Refused(str(error), error.cure) from None
        pointer = self.allocate(slot)
        for name, (gap, item) in slot.places.items():
            with self.at(name):
                self.write(item, pointer, gap, values[name])
        return Value(Record(slot), (pointer,))

    def members_of(self, value: Value) -> dict[str, Value]:
        if isinstance(value.kind, Record):
            return {name: self.field(value, name) for name in self.whole_slot(value).names}
        if isinstance(value.kind, Tuple) and value.kind.names:
            return dict(zip(value.kind.names, parts_of(value), strict=True))
        raise Refused(f"{value.kind.noun} stands where a record belongs")

    def whole_slot(self, record: Value) -> RecordSlot:
        """Give a record's slot. Refuse a constant that does not fit its own declaration."""
        try:
            kind = record.kind
            if isinstance(kind, Record) and kind.slot == slot_of(kind.slot.cls):
                return kind.slot
        except BadField as error:
            raise Refused(str(error), error.cure) from None
        raise Refused(f"compiled code cannot copy {record.kind.noun} like this one")

    @handles(dataclasses.replace, library.replace)
    def replace(self, _: Any, record: Value, /, **changes: Value) -> Value:
        members = self.members_of(record := self.present(record))
        return self.constructed(self.class_in(record), [], members | changes)

    @handles(copy.copy)
    def shallow_copy(self, _: Any, value: Value) -> Value:
        value = self.present(value)
        if isinstance(value.kind, Record):
            return self.holding(value.kind.slot.cls, self.members_of(value))
        if flavour_of(value) in ("list", "set", "dict"):
            return self.call(library.METHODS[flavour_of(value)].copy, value)  # type: ignore[attr-defined]
        return value if isinstance(value.kind, Tuple) or len(value.atoms) == 1 else self.bail()

    @handles(copy.deepcopy)
    def deep_copy(self, _: Any, value: Value) -> Value:
        value = self.present(value)
        slot = self.whole_slot(value)
        if any(map(self.is_rebound, slot.items)):  # It would keep one list in two of its fields.
            self.require("not has_forwards(heap)", Reason.SHARED)
        return self.copied(slot, value)

    @handles(operations.copy_record, operations.clear)
    def copy_record(self, function: Any, target: Value, source: Value | None = None) -> Value:
        target = self.changeable(target)
        slot = self.whole_slot(target)
        source = self.present(source) if source else self.read(slot, self.allocate(slot))
        if self.whole_slot(source) != slot:
            raise Refused("copy_record is given records of two classes")
        self.fill(slot, target, source if self.is_settled(slot) else self.copied(slot, source))
        self.effects += 1
        return NOTHING

    @handles(isinstance)
    def is_instance(self, _: Any, value: Value, classes: Value) -> Value:
        kind = (value := self.lowered(value) if not isinstance(value.kind, Inline) else value).kind
        cls: Any = {"list": list, "tuple": tuple, "set": set, "dict": dict}.get(flavour_of(value))
        cls = self.class_in(value) or cls or {TEXT: str, FLOAT: float}.get(kind)
        if classes.constant in (list, dict) and not isinstance(kind, Option):
            is_like_dict = flavour_of(value) in ("Counter", "defaultdict")
            return known(cls is classes.constant or (classes.constant is dict and is_like_dict))
        if cls is None or not isinstance(classes.constant, type):
            raise Refused(f"compiled code cannot tell the class of {kind.noun}")
        return known(issubclass(cls, classes.constant))

    @handles(hasattr)
    def has_attribute(self, _: Any, value: Value, name: Value) -> Value:
        if value.kind is INT and name.constant == "__index__":
            return known(True)
        raise Refused("compiled code cannot call hasattr")

    # Numbers.

    @handles(int, round, math.floor, math.ceil, math.trunc)
    def to_whole(self, function: Any, number: Value = ZERO, ndigits: Value = NOTHING) -> Value:
        number = self.number(number)
        if ndigits is not NOTHING:
            if function is not round:
                raise Refused(f"compiled code cannot call {function.__name__} with these arguments")
            if number.kind is INT:
                self.require(f"{self.whole(ndigits).atom} >= 0")
                return number
            rounded = self.call(library.round_to, number, self.whole(ndigits))
            return Value(number.kind, rounded.atoms)
        if number.kind is INT:
            return Value(INT, number.atoms)
        how = {round: "rounded({})", math.floor: "floored({})", math.ceil: "-floored(-{})"}
        return self.compute(INT, f"to_int({how.get(function, '{}').format(number.atom)})")

    @handles(float)
    def to_float(self, _: Any, number: Value) -> Value:
        if number.constant in ("inf", "-inf", "nan"):
            return known(float(number.constant))
        return Value(FLOAT, (self.real(number),))

    @handles(bool)
    def to_bool(self, _: Any, value: Value) -> Value:
        return self.negated(self.negated(self.truth(value)))

    @handles(operator.index)
    def index(self, _: Any, number: Value) -> Value:
        return self.whole(number)

    @handles(pow)
    def power(self, _: Any, base: Value, exp: Value) -> Value:
        return self.binary(ast.Pow, base, exp)

    @handles(math.log, math.pow, math.hypot, *(getattr(math, name) for name in OF_FLOATS.split()))
    def of_floats(self, function: Any, number: Value, other: Value | None = None) -> Value:
        """Call a function of `math`. Bail out unless the result is finite, as Python may raise."""
        if function is math.log and other:
            return self.call(library.log, number, other)
        if (function in (math.pow, math.hypot)) != bool(other):
            raise Refused(f"compiled code cannot call {function.__name__} with these arguments")
        atoms = ", ".join(map(self.real, filter(None, (number, other))))
        result = self.compute(FLOAT, f"math.{function.__name__}({atoms})")
        self.require(f"math.isfinite({result.atom})")
        return result

    @handles(math.isnan, math.isinf, math.isfinite)
    def test_of_float(self, function: Any, number: Value) -> Value:
        return self.compute(INT, f"math.{function.__name__}({self.real(number)})")

    @handles(int.bit_count)
    def bit_count(self, _: Any, number: Value) -> Value:
        return self.compute(INT, f"bit_count({self.call(abs, number).atom})")

    @handles(*OF_BITS)
    def of_bits(self, function: Any, *arguments: Value) -> Value:
        expression, places = OF_BITS[function]
        atoms = [self.whole(value).atom for value in arguments]
        if len(atoms) != function.__code__.co_argcount:
            self.bail()
        for place in places:
            self.require(f"({atoms[place]} >= 0) & ({atoms[place]} < 64)")
        return self.compute(INT, expression.format(*atoms))

    @handles(chance.below, chance.uniform)
    def draw(self, function: Any, rng: Value, n: Value | None = None) -> Value:
        rng = self.present(rng)
        if self.class_in(rng) is not chance.Rng or (function is chance.below) != bool(n):
            raise Refused(f"{function.__name__} is given {rng.kind.noun} for its stream", STREAMS)
        self.effects += 1
        if n is None:
            return self.compute(FLOAT, f"uniform({rng.atom})")
        return self.compute(INT, f"below({rng.atom}, {self.whole(n).atom})")

    @handles(str.startswith)
    def starts_with(self, _: Any, text: Value, start: Value) -> Value:
        if (start := self.present(start)).kind is not TEXT:
            raise Refused("compiled code's startswith takes one str")
        return self.compute(INT, f"text_find({text.atom}, {start.atom}) == 0")

    # Iterables.

    @handles(len)
    def length_of(self, _: Any, value: Value) -> Value:
        return self.size(value)

    @handles(range)
    def numbers(
        self, _: Any, first: Value, second: Value | None = None, step: Value = ONE
    ) -> Value:
        ends = [self.whole(end) for end in ((first, second) if second else (known(0), first))]
        if not (step := self.whole(step)).is_constant or not step.constant:
            self.require(step.atom)
        if all(end.is_constant for end in (*ends, step)) and step.constant:
            return known(range(ends[0].constant, ends[1].constant, step.constant))
        return Value(Range(not self.frame.is_generic), tuple(end.atom for end in (*ends, step)))

    @handles(zip)
    def zip(self, _: Any, *iterables: Value, strict: Value = FALSE) -> Value:
        if not iterables or not strict.is_constant:
            raise Refused("compiled code cannot call zip with these arguments")
        return self.zipped(iterables, bool(strict.constant))

    @handles(reversed)
    def backwards(self, _: Any, items: Value) -> Value:
        items = self.as_list(items)
        if not isinstance(items.kind, Range) and flavour_of(items) not in ("list", "tuple"):
            raise Refused(
                f"compiled code cannot reverse {items.kind.noun}", "Make it a list first."
            )
        return self.call(library.reversed_, items)

    @handles(next)
    def first(self, _: Any, generator: Value, *default: Value) -> Value:
        if not isinstance(generator.kind, Inline):
            raise Refused("compiled code's next takes a generator that is written in its brackets")
        return self.call(library.next_, generator, *default)

    @handles(sum)
    def total(self, _: Any, iterable: Value, start: Value = ZERO) -> Value:
        """Translate `sum`. A set's order is ignored only for whole numbers, which hide it."""
        is_whole = self.unit.memo.get((self.path, "sum"), True)
        result = self.call(library.sum_, self.unordered(iterable) if is_whole else iterable, start)
        if is_whole and result.kind is not INT:
            self.unit.memo[self.path, "sum"], self.is_stale = False, True
        return result

    @handles(sorted)
    def in_order(
        self, _: Any, iterable: Value, *, key: Value = NOTHING, reverse: Value = FALSE
    ) -> Value:
        iterable = self.unordered(iterable) if key is NOTHING else iterable
        return self.call(library.sorted_, iterable, key=key, reverse=reverse)

    @handles(min, max)
    def extreme(self, function: Any, first: Value, *others: Value, **named: Value) -> Value:
        if others and not named:
            for index, other in enumerate(others):
                with self.at(index):
                    is_better = self.compare(ast.Gt if function is max else ast.Lt, other, first)
                    first = self.branch(is_better, lambda new=other: new, lambda old=first: old)  # type: ignore[misc]
            return first
        if others and "default" in named:
            self.bail()
        items = tuple_of([first, *others]) if others else first
        items = items if "key" in named else self.unordered(items)
        return self.call(library.extreme, items, known(function is max), **named)

    @handles(collections.defaultdict)
    def default_dict(self, _: Any, factory: Value) -> Value:
        if factory.constant is not int:
            raise Refused("compiled code has only defaultdict(int)", "Use setdefault.")
        return with_flavour(self.new_dict(), "defaultdict")

    def new_dict(self) -> Value:
        with self.at("keys"):
            keys = self.new_list()
        with self.at("values"):
            values = self.new_list()
        return Value(Dict(keys.kind, values.kind), keys.atoms + values.atoms)

    @handles(chance.sort_key)
    def sort_key(self, _: Any, card: Value) -> Value:
        card = self.present(card)
        if card.kind in (*NUMBERS, TEXT):
            return card
        if isinstance(card.kind, List):
            return self.call(library.tuple_, self.call(map, known(chance.sort_key), card))
        members = parts_of(card) if isinstance(card.kind, Tuple) else self.members_of(card).values()
        return tuple_of([self.sort_key(_, member) for member in members])

    # What the library rests on.

    @handles(library.List.append)
    def append_item(self, _: Any, items: Value, item: Value) -> Value:
        self.append(self.changeable(items), item)
        return NOTHING

    @handles(library.resize)
    def resize_list(self, _: Any, items: Value, length: Value) -> Value:
        self.resize(self.changeable(items), length)
        return NOTHING

    @handles(library.flavoured)
    def flavoured(self, _: Any, items: Value, flavour: Value) -> Value:
        return with_flavour(items, flavour.constant)

    @handles(library.flavour_of)
    def flavour(self, _: Any, items: Value) -> Value:
        return known(flavour_of(items))

    @handles(library.keys_of, library.values_of)
    def half_of(self, function: Any, table: Value) -> Value:
        return split(table, (table.kind.keys, table.kind.values))[function is library.values_of]

    @handles(library.is_same)
    def is_same(self, _: Any, one: Value, other: Value) -> Value:
        return self.equal(one, other, as_items=True)

    @handles(library.is_float)
    def is_float(self, _: Any, number: Value) -> Value:
        return known(number.kind in (FLOAT, NUMBER))

    @handles(library.error_of_product)
    def error_of_product(self, _: Any, one: Value, other: Value) -> Value:
        left, right = self.real(one), self.real(other)
        return self.compute(FLOAT, f"fused({left}, {right}, -({left} * {right}))")
