"""Arithmetic, comparisons, truth and subscripts."""

import ast
import dataclasses
import operator
from collections.abc import Callable, Sequence
from enum import EnumType
from functools import partial
from typing import Any

from sim.jit.translate import library
from sim.jit.translate.flow import known
from sim.jit.translate.kinds import (
    FLOAT,
    INT,
    NONE,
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
    Static,
    Tuple,
    Value,
    split,
    tuple_of,
    with_flavour,
)
from sim.jit.translate.memory import Memory
from sim.records.frozen import is_compared_by_value
from sim.records.packing import class_of

# Each operator's sign, its function, and what does it for whole numbers.
BINARY: dict[type, tuple[str, Callable[..., Any], str]] = {
    ast.Add: ("+", operator.add, "add({}, {})"),
    ast.Sub: ("-", operator.sub, "subtract({}, {})"),
    ast.Mult: ("*", operator.mul, "multiply({}, {})"),
    ast.Div: ("/", operator.truediv, ""),
    ast.FloorDiv: ("//", operator.floordiv, "floor_divide({}, {})"),
    ast.Mod: ("%", operator.mod, "remainder({}, {})"),
    ast.Pow: ("**", operator.pow, ""),
    ast.LShift: ("<<", operator.lshift, "shift_left({}, {})"),
    ast.RShift: (">>", operator.rshift, "shift_right({}, {})"),
    ast.BitAnd: ("&", operator.and_, "{} & {}"),
    ast.BitOr: ("|", operator.or_, "{} | {}"),
    ast.BitXor: ("^", operator.xor, "{} ^ {}"),
    ast.MatMult: ("@", operator.matmul, ""),
}
OF_SETS = {"|": "union", "&": "intersection", "-": "difference", "^": "symmetric_difference"}
TRUE, FALSE = known(True), known(False)
LARGEST_FOLD = 4096
SEQUENCES = list, tuple, dict, range


def is_scalar(value: Value) -> bool:
    return isinstance(value.constant, int | float | str)


def parts_of(value: Value) -> list[Value]:
    return split(value, value.kind.items)


def flavour_of(value: Value) -> str:
    kind = value.kind
    if isinstance(kind, Tuple):
        return "tuple" if issubclass(kind.cls, tuple) else ""
    return getattr(kind, "flavour", "")


def own_method(kind: Any, name: str) -> Any:
    """Give a method that the class's author wrote, or None."""
    cls = kind.slot.cls if isinstance(kind, Record) else getattr(kind, "cls", object)
    method: Any = getattr(cls, name, None)
    is_written = hasattr(method, "__code__") and method.__code__.co_name == name
    return method if is_written and not method.__code__.co_filename.startswith("<string") else None


class Operators(Memory):
    effects = 0  # How many changes to anything have been written, in a user's code or for it.

    def call(self, function: Any, *arguments: Value, **named: Value) -> Value:
        raise NotImplementedError

    def either(self, one: Value, other: Callable[[], Value]) -> Value:
        return self.branch(one, lambda: TRUE, other)

    def both(self, one: Value, other: Callable[[], Value]) -> Value:
        return self.branch(one, other, lambda: FALSE)

    def negated(self, test: Value) -> Value:
        return (
            known(not test.constant) if test.is_constant else self.compute(INT, f"not {test.atom}")
        )

    def truth(self, value: Value) -> Value:
        """Give a whole number that is 0 only if the value is false."""
        kind = value.kind
        if is_scalar(value) or isinstance(value.constant, list | tuple | dict | set | None):
            return known(bool(value.constant))
        if isinstance(kind, Inline | Method) or callable(value.constant):
            return TRUE
        value = self.lowered(value)
        kind = value.kind
        if isinstance(kind, Option):
            item = Value(kind.item, value.atoms[1:])
            return self.both(Value(INT, value.atoms[:1]), lambda: self.truth(item))
        for name in ("__bool__", "__len__"):
            if method := own_method(kind, name):
                return self.truth(self.call(method, value))
        if kind in (INT, TEXT):
            return Value(INT, value.atoms)
        if kind in NUMBERS:
            return self.compute(INT, f"{value.atom} != 0")
        is_object = isinstance(kind, Record) or (not flavour_of(value) and isinstance(kind, Tuple))
        return TRUE if is_object else self.size(value)

    def size(self, value: Value) -> Value:
        if isinstance(value.constant, str | list | tuple | dict | set | frozenset | EnumType):
            return known(len(value.constant))
        value = self.present(value)
        if method := own_method(value.kind, "__len__"):
            return self.whole(self.call(method, value))
        if isinstance(value.kind, List | Dict):
            return self.length(Value(INT, value.atoms[:2]))
        if isinstance(value.kind, Range):
            return self.call(library.range_length, *split(value, (INT,) * 3))
        if flavour_of(value) == "tuple":
            return known(len(value.kind.items))
        raise Refused(f"compiled code cannot take the len of {value.kind.noun}")

    def as_list(self, value: Value) -> Value:
        """Turn a tuple or a constant text into a list, so that any index may pick from it."""
        if isinstance(value.constant, str):
            value = known(tuple(value.constant))
        value = self.present(value)
        if isinstance(value.kind, Tuple) and flavour_of(value):
            with self.at(("as list", value.kind)):
                return self.listed(parts_of(value))
        return value

    def real(self, value: Value) -> str:
        return self.widened(self.number(value), FLOAT).atom

    # Arithmetic.

    def binary(self, operation: type, one: Value, other: Value) -> Value:
        sign, function, of_ints = BINARY[operation]
        if is_scalar(one) and is_scalar(other):
            is_growing = sign in ("**", "<<") or isinstance(one.constant, str)
            is_large = isinstance(other.constant, int) and other.constant > LARGEST_FOLD
            if not (is_growing and is_large):
                try:
                    return known(function(one.constant, other.constant))
                except (ArithmeticError, ValueError, TypeError):
                    self.bail()
        one, other = self.present(one), self.present(other)
        if one.kind not in NUMBERS or other.kind not in NUMBERS:
            return self.combined(sign, one, other)
        if one.kind is other.kind is INT and of_ints:
            return self.compute(INT, of_ints.format(one.atom, other.atom))
        if one.kind is other.kind is INT and sign == "**":
            if not (other.is_constant and other.constant < 0):
                return self.call(library.power, one, other)
            one = self.widened(one, FLOAT)
        if sign not in ("+", "-", "*", "/", "//", "%", "**"):
            self.whole(one if other.kind is INT else other)
        left, right = self.real(one), self.real(other)
        if sign in ("/", "//", "%"):
            self.require(f"{right} != 0")
        kind = FLOAT if sign == "/" or FLOAT in (one.kind, other.kind) else NUMBER
        result = f"{left} {sign} {right}"
        value = self.compute(kind, f"exact({result})" if kind is NUMBER else result)
        if sign == "**":
            self.require(f"math.isfinite({value.atom})")
        return value

    def combined(self, sign: str, one: Value, other: Value) -> Value:
        if sign == "*" and one.kind is INT:
            one, other = other, one
        flavour = flavour_of(one)
        if sign == "+" and flavour == flavour_of(other) and flavour in ("list", "tuple"):
            if isinstance(one.kind, Tuple) and isinstance(other.kind, Tuple):
                return tuple_of(parts_of(one) + parts_of(other))
            return with_flavour(self.call(library.joined, one, other), flavour)
        if sign == "*" and flavour in ("list", "tuple"):
            return with_flavour(self.call(library.repeated, one, self.whole(other)), flavour)
        if sign in OF_SETS and flavour == flavour_of(other) == "set":
            return self.call(getattr(library.Set, OF_SETS[sign]), one, other)
        what = f"compiled code cannot work out {one.kind.noun} {sign} {other.kind.noun}"
        if TEXT in (one.kind, other.kind):
            raise Refused(what, "It makes no new text. Keep the parts in a tuple or a record.")
        raise Refused(what)

    def in_place(self, operation: type, one: Value, other: Value) -> Value:
        """Translate an operator as in `hand += cards`, which changes the list itself."""
        sign, target = BINARY[operation][0], one if is_scalar(one) else self.present(one)
        if flavour_of(target) == "list" and sign in ("+", "*"):
            function = library.List.extend if sign == "+" else library.repeat_in_place
            self.call(function, self.changeable(target), other)
        elif flavour_of(target) == "set":
            self.call(library.become, self.changeable(target), self.binary(operation, one, other))
        else:
            return self.binary(operation, target, other)
        self.effects += 1
        return target

    def unary(self, operation: type, value: Value) -> Value:
        if operation is ast.Invert:
            return self.binary(ast.Sub, known(-1), value if is_scalar(value) else self.whole(value))
        if operation is ast.UAdd:
            return self.number(value)
        if is_scalar(value) or (value := self.number(value)).kind is INT:
            return self.binary(ast.Sub, known(0), value)
        return self.compute(value.kind, f"-{value.atom}")

    # Comparisons.

    def compare(self, operation: type, one: Value, other: Value) -> Value:
        if operation in (ast.NotEq, ast.IsNot, ast.NotIn):
            if operation is ast.NotEq and own_method(one.kind, "__ne__"):
                raise Refused("compiled code cannot call __ne__")
            plain = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}[operation]
            return self.negated(self.compare(plain, one, other))
        if operation in (ast.Eq, ast.Is, ast.In):
            how = {ast.Eq: self.equal, ast.Is: self.identical, ast.In: self.is_in}[operation]
            return how(one, other)
        if operation in (ast.Gt, ast.GtE):
            if own_method(one.kind, "__gt__") or own_method(one.kind, "__ge__"):
                raise Refused("compiled code cannot call __gt__ or __ge__", "Compare their fields.")
            one, other = other, one
        return self.less(one, other, or_equal=operation in (ast.LtE, ast.GtE))

    def is_none(self, value: Value) -> Value:
        if isinstance(value.kind, Option):
            return self.compute(INT, f"{value.atom} == 0")
        return known(value.kind is NONE)

    def identical(self, one: Value, other: Value) -> Value:
        if NONE in (one.kind, other.kind):
            return self.is_none(one if other.kind is NONE else other)
        are_constant = one.is_constant and other.is_constant
        if library.MISSING in (one.constant, other.constant) or are_constant:
            return known(one.constant is other.constant)
        if isinstance(one.kind, Option) or isinstance(other.kind, Option):
            return self.unless_none(one, other, self.identical)
        for kind in (one.kind, other.kind):
            is_record = isinstance(kind, Record) and not self.may_be_shared(kind.slot)
            if not (is_record or isinstance(kind, List)) or kind.is_frozen:
                raise Refused(
                    f"compiled code cannot tell whether {kind.noun} is another", "Use ==."
                )
        if type(one.kind) is not type(other.kind) or self.class_in(one) is not self.class_in(other):
            return FALSE
        if isinstance(one.kind, List):
            self.unit.join(one.kind, other.kind)
        return self.compute(INT, f"pointer_word({one.atom}) == pointer_word({other.atom})")

    def class_in(self, value: Value) -> Any:
        kind = value.kind
        return kind.slot.cls if isinstance(kind, Record) else getattr(kind, "cls", None)

    def unless_none(self, one: Value, other: Value, test: Callable[[Value, Value], Value]) -> Value:
        """Apply a test of equality to two values, of which a None is equal only to a None."""
        return self.branch(
            self.is_none(one),
            lambda: self.is_none(other),
            lambda: self.both(
                self.negated(self.is_none(other)),
                lambda: test(self.present(one), self.present(other)),
            ),
        )

    def equal(self, one: Value, other: Value, *, as_items: bool = False) -> Value:
        """Translate `==`. Among items a nan equals itself, which only Python can tell."""
        if is_scalar(one) and is_scalar(other) and not as_items:
            return known(one.constant == other.constant)
        one, other = self.lowered(one), self.lowered(other)
        if any(isinstance(value.kind, Option) or value.kind is NONE for value in (one, other)):
            return self.unless_none(one, other, partial(self.equal, as_items=as_items))
        if one.kind is other.kind and one.kind in (INT, TEXT):
            return self.compute(INT, f"{one.atom} == {other.atom}")
        if one.kind in NUMBERS and other.kind in NUMBERS:
            left, right = self.real(one), self.real(other)
            if as_items:
                self.require(f"({left} == {left}) | ({right} == {right})")
            return self.compute(INT, f"{left} == {right}")
        for side, rival in (one, other), (other, one):
            if method := own_method(side.kind, "__eq__"):
                return self.truth(self.call(method, side, rival))
        return self.equal_objects(one, other)

    def equal_objects(self, one: Value, other: Value) -> Value:
        flavours = flavour_of(one), flavour_of(other)
        if isinstance(one.kind, Record) and not is_compared_by_value(one.kind.slot):
            return self.identical(one, other) if isinstance(other.kind, Record) else FALSE
        is_odd = any(isinstance(side.kind, Range | Method) for side in (one, other))
        if is_odd or not set(flavours) <= {"", "list", "tuple", "set", "dict"}:
            raise Refused(f"compiled code cannot compare {one.kind.noun} with {other.kind.noun}")
        if flavours[0] != flavours[1]:
            return FALSE
        if all(isinstance(side.kind, Record | Tuple) for side in (one, other)):
            if not flavours[0] and self.class_in(one) is not self.class_in(other):
                return FALSE
            return self.all_equal(self.compared_parts(one), self.compared_parts(other))
        if not flavours[0]:
            return FALSE
        tests = {"set": library.sets_are_equal, "dict": library.dicts_are_equal}
        test = tests.get(flavours[0], library.lists_are_equal)
        return self.call(test, self.as_list(one), self.as_list(other))

    def compared_parts(self, value: Value) -> list[Value]:
        cls = self.class_in(value)
        if isinstance(value.kind, Tuple):
            parts = dict(zip(value.kind.names or range(99), parts_of(value), strict=False))
        else:
            parts = {name: self.field(value, name) for name in value.kind.slot.names}
        if not dataclasses.is_dataclass(cls):
            return list(parts.values())
        names = [field.name for field in dataclasses.fields(cls) if field.compare]
        if not cls.__dataclass_params__.eq or not set(names) <= set(parts):  # type: ignore[union-attr]
            raise Refused(f"compiled code cannot compare two of {cls.__name__}")  # type: ignore[union-attr]
        return [parts[name] for name in names]

    def all_equal(self, ones: Sequence[Value], others: Sequence[Value]) -> Value:
        if len(ones) != len(others) or not ones:
            return known(len(ones) == len(others))
        with self.at(len(ones)):
            first = self.equal(ones[0], others[0], as_items=True)
        return self.both(first, lambda: self.all_equal(ones[1:], others[1:])) if ones[1:] else first

    def less(self, one: Value, other: Value, *, or_equal: bool) -> Value:
        sign = "<=" if or_equal else "<"
        one, other = (side if is_scalar(side) else self.present(side) for side in (one, other))
        if is_scalar(one) and is_scalar(other) and (one.kind is TEXT) == (other.kind is TEXT):
            return known(
                one.constant <= other.constant if or_equal else one.constant < other.constant
            )
        one, other = self.lowered(one), self.lowered(other)
        if one.kind is other.kind is INT:
            return self.compute(INT, f"{one.atom} {sign} {other.atom}")
        if one.kind in NUMBERS and other.kind in NUMBERS:
            return self.compute(INT, f"{self.real(one)} {sign} {self.real(other)}")
        if one.kind is other.kind is TEXT:
            return self.compute(INT, f"text_order({one.atom}, {other.atom}) {sign} 0")
        method = own_method(one.kind, "__le__" if or_equal else "__lt__")
        if (method or flavour_of(one) == "set") and library.sorted_ in self.unit.callers:
            what = "compiled code cannot sort by an order that may be only partial, as __lt__ gives"
            raise Refused(what, "Give the sort a key=.")
        if method:
            return self.truth(self.call(method, one, other))
        flavour, cls = flavour_of(one), self.class_in(one)
        is_ordered = getattr(getattr(cls, "__dataclass_params__", None), "order", False)
        is_pair = all(isinstance(side.kind, Tuple) and flavour_of(side) for side in (one, other))
        if is_pair or (is_ordered and cls is self.class_in(other)):
            return self.parts_less(self.compared_parts(one), self.compared_parts(other), or_equal)
        if flavour == flavour_of(other) and flavour in ("list", "tuple", "set"):
            test = library.set_is_less if flavour == "set" else library.list_is_less
            return self.call(test, self.as_list(one), self.as_list(other), known(or_equal))
        self.bail()

    def parts_less(self, ones: Sequence[Value], others: Sequence[Value], or_equal: bool) -> Value:
        if not ones or not others:
            return known(len(ones) < len(others) + or_equal)
        with self.at(len(ones)):
            return self.branch(
                self.equal(ones[0], others[0], as_items=True),
                lambda: self.parts_less(ones[1:], others[1:], or_equal),
                lambda: self.less(ones[0], others[0], or_equal=or_equal),
            )

    def is_in(self, item: Value, whole: Value) -> Value:
        if isinstance(whole.constant, range) and whole.constant.step == 1:
            low, high = known(whole.constant.start), known(whole.constant.stop)
            if (item := self.lowered(item)).kind is INT:
                return self.compute(
                    INT, f"({low.atom} <= {item.atom}) & ({item.atom} < {high.atom})"
                )
        if isinstance(whole.kind, Inline):
            return self.call(library.is_among, whole, item)
        whole = self.present(whole)
        if whole.kind is TEXT and (item := self.present(item)).kind is TEXT:
            return self.compute(INT, f"text_find({whole.atom}, {item.atom}) >= 0")
        if method := own_method(whole.kind, "__contains__"):
            return self.truth(self.call(method, whole, item))
        if isinstance(whole.kind, Range) and (item := self.lowered(item)).kind is INT:
            return self.call(library.in_range, item, *split(whole, (INT,) * 3))
        if isinstance(whole.kind, Tuple) and flavour_of(whole):
            return self.is_one_of(item, parts_of(whole))
        if flavour_of(whole) in ("set", "dict", "keys", "Counter", "defaultdict"):
            self.refuse_unhashable(item)
            keys = whole.kind.keys if isinstance(whole.kind, Dict) else whole.kind
            whole = with_flavour(Value(keys, whole.atoms[:2]), "list")
        return self.call(library.is_among, whole, item)

    def is_one_of(self, item: Value, parts: Sequence[Value]) -> Value:
        if not parts:
            return FALSE
        with self.at(len(parts)):
            first = self.equal(parts[0], item, as_items=True)
        return self.either(first, lambda: self.is_one_of(item, parts[1:])) if parts[1:] else first

    def refuse_unhashable(self, key: Value) -> None:
        kind = self.lowered(key).kind
        if isinstance(kind, Tuple):
            for part in parts_of(self.lowered(key)):
                self.refuse_unhashable(part)
        elif isinstance(kind, Record) and class_of(kind.slot).__hash__ is not None:
            return
        elif isinstance(kind, Dict | Record) or getattr(kind, "flavour", "tuple") != "tuple":
            raise Refused(f"{kind.noun} is used as a key, or put in a set", "Use a tuple.")

    # Subscripts and fields.

    def field(self, record: Value, name: str) -> Value:
        gap, slot = record.kind.slot.places[name]
        return self.read(slot, record.atom, gap, record.kind.is_frozen)

    def changeable(self, value: Value) -> Value:
        kind = (value := self.present(value)).kind
        if getattr(kind.keys if isinstance(kind, Dict) else kind, "is_frozen", False):
            cure = "Keep what changes in the state or the knobs, or change a copy."
            raise Refused(
                f"it may change {kind.noun} that is a constant or part of the rules", cure
            )
        return value

    def subscript(self, whole: Value, key: Value) -> Value:
        if isinstance(whole.kind, Static) and is_scalar(key) and type(whole.constant) in SEQUENCES:
            try:
                return known(whole.constant[key.constant])
            except (LookupError, TypeError):
                self.bail()
        if isinstance(whole.kind, Tuple) and flavour_of(whole) and isinstance(key.constant, int):
            parts = parts_of(whole)
            return parts[key.constant] if -len(parts) <= key.constant < len(parts) else self.bail()
        whole = self.as_list(whole)
        kind, flavour = whole.kind, flavour_of(whole)
        if method := own_method(kind, "__getitem__"):
            return self.call(method, whole, key)
        if flavour in ("dict", "Counter", "defaultdict"):
            self.refuse_unhashable(key)
            self.effects += flavour == "defaultdict"
            return self.call(library.look_up, whole, key)
        key = self.present(key)
        if isinstance(kind, Range):
            start, _, step = split(whole, (INT,) * 3)
            index = self.compute(INT, f"place({self.whole(key).atom}, {self.size(whole).atom})")
            return self.binary(ast.Add, start, self.binary(ast.Mult, index, step))
        if flavour == "NumPy array" and isinstance(key.kind, Tuple):
            for part in parts_of(key):
                whole = self.subscript(whole, part)
            return whole
        if flavour == "list" and key.kind is TEXT and self.is_table(kind):
            return self.call(library.row_named, whole, key)
        if isinstance(kind, List) and flavour != "set":
            return self.item(whole, self.place_in(whole, self.whole(key)))
        raise Refused(f"compiled code cannot index {kind.noun}")

    def is_table(self, kind: List) -> bool:
        """Tell whether a list is one of the rules' tables, whose rows have names."""
        item = kind.item
        names = item.slot.names if isinstance(item, Record) else getattr(item, "names", ())
        return kind.is_frozen and "name" in names

    def set_subscript(self, whole: Value, key: Value, value: Value) -> None:
        whole = self.changeable(whole)
        if flavour_of(whole) in ("dict", "Counter", "defaultdict"):
            self.refuse_unhashable(key)
            self.call(library.put, whole, key, value)
        elif flavour_of(whole) == "list":
            value = self.as_item(whole, value)
            self.set_item(whole, self.place_in(whole, self.whole(key)), value)
        else:
            raise Refused(f"compiled code cannot set an item of {whole.kind.noun}")
