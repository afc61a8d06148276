"""Expressions, names and attributes."""

import ast
import builtins
import inspect
from collections.abc import Callable, Sequence
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from sim.jit.translate import library
from sim.jit.translate.builtins import Builtins, handles
from sim.jit.translate.calls import Consumer, Frame, bound
from sim.jit.translate.flow import known, read
from sim.jit.translate.kinds import (
    INT,
    NO_VALUE,
    NOTHING,
    TEXT,
    UNSET,
    Inline,
    Method,
    Option,
    Record,
    Refused,
    Slip,
    Static,
    Tuple,
    Value,
    tuple_of,
    value_of,
    with_flavour,
)
from sim.jit.translate.operators import flavour_of, own_method, parts_of
from sim.jit.translate.sources import Definition
from sim.mistakes import Place, missing_field, nearest
from sim.records.slots import hints_of, is_record

OF_SCALARS = {
    (INT, "bit_count"): int.bit_count,
    (INT, "bit_length"): library.bit_length,
    (TEXT, "startswith"): str.startswith,
}
NAMES = {
    "JoinedStr": "f-strings",
    "Try": "try",
    "With": "with",
    "ImportFrom": "import",
    "Import": "import",
}
NO_TEXT = "It makes no new text. Keep the parts in a tuple or a record."


class Expressions(Builtins):
    def assign(self, target: ast.expr, value: Value) -> None:
        raise NotImplementedError

    def translate(self, node: Any) -> Any:
        name = type(node).__name__
        if not self.frame.is_generic:
            self.unit.place = Place(self.frame.file, node.lineno)
        if not hasattr(self, f"on_{name}"):
            what = f"compiled code has no {NAMES.get(name, name.lower())}"
            if "Import" in name:
                raise Refused(what, "Import it at the top of the file.")
            raise Refused(what, NO_TEXT) if name == "JoinedStr" else Refused(what)
        with self.at(node):
            return getattr(self, f"on_{name}")(node)

    def evaluate(self, node: ast.expr) -> Value:
        value: Value = self.translate(node)
        if isinstance(value.constant, np.ndarray) and not self.frame.is_shipped:
            raise Refused("compiled code has no NumPy arrays", "Make it a list, with .tolist().")
        return value

    def optional(self, node: ast.expr | None) -> Value:
        return self.evaluate(node) if node else NOTHING

    def test(self, node: ast.expr) -> Value:
        """Translate an expression for its truth alone, so the sides of `and` may be any kinds."""
        if isinstance(node, ast.BoolOp):
            combine = self.either if isinstance(node.op, ast.Or) else self.both
            return self.tests(node.values, combine)
        if isinstance(node, ast.IfExp):
            sides = (lambda side=side: self.test(side) for side in (node.body, node.orelse))
            return self.branch(self.test(node.test), *sides)
        value = self.evaluate(node)
        with self.at(("truth", node)):
            return self.truth(value)

    def tests(self, nodes: Sequence[ast.expr], combine: Callable[..., Value]) -> Value:
        first = self.test(nodes[0])
        return combine(first, lambda: self.tests(nodes[1:], combine)) if nodes[1:] else first

    # Names.

    def frame_with(self, name: str) -> Frame | None:
        frame: Frame | None = self.frame
        while frame and name not in frame.names:
            frame = frame.outer
        return frame

    def on_Name(self, node: ast.Name) -> Value:
        if frame := self.frame_with(node.id):
            value = read(self.variables.get((frame.path, node.id), NO_VALUE))
            if isinstance(value.kind, Option) and value.kind.lack is UNSET:
                self.require(value.atom)
                return value_of(value.kind.item, value.atoms[1:])
            return self.bail() if value.kind is UNSET else value
        function = self.frame.function
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
        try:
            if node.id in cells:
                return known(cells[node.id].cell_contents)
            scope = function.__globals__ if node.id in function.__globals__ else vars(builtins)
            return known(scope[node.id])
        except (KeyError, ValueError):
            cure = nearest(node.id, [*function.__globals__, *self.frame.names])
            what = f"name '{node.id}' is not defined"
            raise Slip(what, cure or "Define it, or import it.") from None

    def set_name(self, name: str, value: Value, frame: Frame | None = None) -> None:
        if not (frame := frame or self.frame_with(name)):
            raise Refused("it changes a global", "Keep what changes in the state or the knobs.")
        if isinstance(value.kind, Inline) and value.kind.is_generator and not frame.is_library:
            self.lowered(value)
        self.effects += frame is not self.frame
        self.variables[frame.path, name] = value

    def on_NamedExpr(self, node: ast.NamedExpr) -> Value:
        value = self.evaluate(node.value)
        self.set_name(node.target.id, value)
        return value

    def on_Constant(self, node: ast.Constant) -> Value:
        return known(node.value)

    # Attributes.

    def on_Attribute(self, node: ast.Attribute) -> Value:
        return self.attribute(self.evaluate(node.value), node.attr)

    @handles(getattr)
    def get_attribute(self, _: Any, owner: Value, name: Value) -> Value:
        if not isinstance(name.constant, str):
            raise Refused("compiled code's getattr takes a name that is written out", "Use a Map.")
        return self.attribute(owner, name.constant)

    def attribute(self, owner: Value, name: str) -> Value:
        constant = owner.constant
        is_object = isinstance(constant, ModuleType | type) or is_record(type(constant))
        if (isinstance(owner.kind, Static) and is_object) or (owner.kind is INT and is_object):
            return self.static_attribute(owner, name)
        if owner.kind is INT and owner.is_constant and hasattr(constant, "_name_"):
            return self.static_attribute(owner, name)
        owner = self.present(owner)
        kind = owner.kind
        if isinstance(kind, Record) and name in kind.slot.places:
            return self.field(owner, name)
        if isinstance(kind, Tuple) and name in kind.names:
            return parts_of(owner)[kind.names.index(name)]
        cls = self.class_in(owner)
        if name == "_replace" and flavour_of(owner) and cls is not tuple:
            return Value(Method(library.replace, kind), owner.atoms)
        if cls and not (flavour_of(owner) and hasattr(tuple, name)):
            return self.class_attribute(owner, cls, name)
        owner = self.as_list(owner) if flavour_of(owner) else owner
        methods = library.METHODS.get(flavour_of(owner))
        function = getattr(methods, name, None) if methods else OF_SCALARS.get((kind, name))
        if function is None or name.startswith("_"):
            cure = "A member of an IntEnum is a number as it is." if name == "value" else ""
            what = f'compiled code knows no "{name}" of {kind.noun}'
            raise Refused(what, cure) if cure else Refused(what)
        self.effects += name in library.CHANGING and not self.frame.is_library
        return Value(Method(function, owner.kind), owner.atoms)

    def static_attribute(self, owner: Value, name: str) -> Value:
        member = inspect.getattr_static(type(owner.constant), name, None)
        if isinstance(member, property) and not isinstance(owner.constant, type):
            return self.call(member.fget, owner)
        try:
            return known(getattr(owner.constant, name))
        except AttributeError as error:
            raise Slip(str(error), nearest(name, dir(owner.constant))) from None

    def class_attribute(self, owner: Value, cls: type, name: str) -> Value:
        member = inspect.getattr_static(cls, name, None)
        if isinstance(member, FunctionType):
            return Value(Method(member, owner.kind), owner.atoms)
        if isinstance(member, property):
            return self.call(member.fget, owner)
        if isinstance(member, staticmethod | classmethod):
            return known(getattr(cls, name))
        if isinstance(member, str | tuple | list | dict | frozenset) and name not in hints_of(cls):
            return known(member)
        can_change = isinstance(owner.kind, Record) and not owner.kind.is_frozen
        if (
            not can_change
            or name in hints_of(cls)
            or member is not None
            or hasattr(cls, "__getattr__")
        ):
            raise Refused(f"compiled code cannot read {cls.__name__}.{name}")
        raise self.no_field(owner, name)

    def no_field(self, record: Value, name: str) -> Refused:
        slot = record.kind.slot
        mistake = missing_field(slot.cls.__name__, name, slot.names, None)
        return Slip(mistake.what, mistake.cure)

    def set_attribute(self, owner: Value, name: str, value: Value) -> None:
        owner = self.changeable(owner)
        if not isinstance(owner.kind, Record) or own_method(owner.kind, "__setattr__"):
            raise Refused(f"compiled code cannot set a field of {owner.kind.noun}")
        slot = owner.kind.slot
        if isinstance(member := inspect.getattr_static(slot.cls, name, None), property):
            self.call(member.fset or self.bail(), owner, value)
        elif name not in slot.places:
            raise self.no_field(owner, name)
        else:
            self.unit.learn(self.unit.changed_classes, slot.cls)
            self.write(slot.places[name][1], owner.atom, slot.places[name][0], value)
        self.effects += 1

    # Operators.

    def on_BinOp(self, node: ast.BinOp) -> Value:
        return self.binary(type(node.op), self.evaluate(node.left), self.evaluate(node.right))

    def on_UnaryOp(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return self.negated(self.test(node.operand))
        return self.unary(type(node.op), self.evaluate(node.operand))

    def on_BoolOp(self, node: ast.BoolOp, index: int = 0) -> Value:
        first = self.evaluate(node.values[index])
        if index + 1 == len(node.values):
            return first
        with self.at(index):
            truth = self.truth(first)
        if isinstance(node.op, ast.And):
            return self.branch(truth, lambda: self.on_BoolOp(node, index + 1), lambda: first)
        is_option = isinstance(first.kind, Option)
        return self.branch(
            truth,
            lambda: self.present(first) if is_option else first,
            lambda: self.on_BoolOp(node, index + 1),
        )

    def on_Compare(self, node: ast.Compare, index: int = 0, left: Value | None = None) -> Value:
        left, right = left or self.evaluate(node.left), self.evaluate(node.comparators[index])
        with self.at(index):
            holds = self.compare(type(node.ops[index]), left, right)
        if index + 1 == len(node.ops):
            return holds
        return self.both(holds, lambda: self.on_Compare(node, index + 1, right))

    def on_IfExp(self, node: ast.IfExp) -> Value:
        test = self.test(node.test)
        return self.branch(
            test, lambda: self.evaluate(node.body), lambda: self.evaluate(node.orelse)
        )

    def on_Subscript(self, node: ast.Subscript) -> Value:
        whole = self.evaluate(node.value)
        if not isinstance(node.slice, ast.Slice):
            return self.subscript(whole, self.evaluate(node.slice))
        ends = self.ends_of(node.slice)
        if all(end.is_constant for end in ends) and ends[2].constant != 0:
            cut = slice(*(end.constant for end in ends))
            if isinstance(whole.kind, Tuple) and flavour_of(whole):
                return tuple_of(parts_of(whole)[cut])
        if whole.kind is TEXT or flavour_of(whole := self.as_list(whole)) not in ("list", "tuple"):
            raise Refused(f"compiled code cannot slice {whole.kind.noun}", "Make it a list first.")
        return with_flavour(self.call(library.get_slice, whole, *ends), flavour_of(whole))

    def ends_of(self, node: ast.Slice) -> list[Value]:
        ends = [self.optional(part) for part in (node.lower, node.upper, node.step)]
        return [
            end if end is NOTHING or isinstance(end.kind, Option) else self.whole(end)
            for end in ends
        ]

    # Calls and inner functions.

    def on_Call(self, node: ast.Call) -> Value:
        callee, arguments = self.evaluate(node.func), self.spread(node.args)
        if arguments is None or not all(keyword.arg for keyword in node.keywords):
            raise Refused(
                "compiled code can spread only a tuple into a call", "Pass the list itself."
            )
        named = {str(keyword.arg): self.evaluate(keyword.value) for keyword in node.keywords}
        if not self.frame.is_generic:
            self.unit.place = Place(self.frame.file, node.lineno)
        return self.call_value(callee, arguments, named)

    def spread(self, nodes: Sequence[ast.expr]) -> list[Value] | None:
        """Evaluate arguments, spreading starred tuples. Give None if only play can count them."""
        values: list[Value] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                values.append(self.evaluate(node))
                continue
            parts = self.present(self.evaluate(node.value))
            if not (flavour_of(parts) and isinstance(parts.kind, Tuple)):
                return None
            values += parts_of(parts)
        return values

    def on_Lambda(self, node: Definition) -> Value:
        outer, parameters = self.frame, node.args
        defaults = list(map(self.evaluate, parameters.defaults))
        pairs = zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True)
        by_name = {arg.arg: self.evaluate(default) for arg, default in pairs if default}

        def run(arguments: Sequence[Value], named: dict[str, Value]) -> Value:
            if not outer.is_live:
                raise Refused(
                    "compiled code cannot return an inner function", "Call it where it is."
                )
            given = bound(node, arguments, named, defaults, by_name)
            return self.written_out(outer.function, node, given, outer)

        return Value(Inline(run, is_generator=False))

    def on_Yield(self, node: ast.Yield) -> Value:
        assert self.frame.on_yield
        self.frame.on_yield(self.optional(node.value))
        return NOTHING

    def on_YieldFrom(self, node: ast.YieldFrom) -> Value:
        assert self.frame.on_yield
        self.each(self.evaluate(node.value), self.frame.on_yield)
        return NOTHING

    # Displays and comprehensions.

    def on_Tuple(self, node: ast.Tuple) -> Value:
        if any(isinstance(item, ast.Starred) for item in node.elts):
            return with_flavour(self.on_List(node), "tuple")
        return tuple_of(list(map(self.evaluate, node.elts)))

    def on_List(self, node: ast.List | ast.Tuple | ast.Set) -> Value:
        if not any(isinstance(item, ast.Starred) for item in node.elts):
            return self.new_list(list(map(self.evaluate, node.elts)))
        made = self.new_list()
        for item in node.elts:
            if isinstance(item, ast.Starred):
                with self.at(item):
                    self.each(self.evaluate(item.value), lambda each: self.append(made, each))
            else:
                self.append(made, self.evaluate(item))
        return made

    def on_Set(self, node: ast.Set) -> Value:
        return self.call(set, self.on_List(node))

    def on_Dict(self, node: ast.Dict) -> Value:
        made = self.new_dict()
        for key, item in zip(node.keys, node.values, strict=True):
            with self.at(item):
                if key is None:
                    self.call(library.Dict.update, made, self.evaluate(item))
                else:
                    self.set_subscript(made, self.evaluate(key), self.evaluate(item))
        return made

    def on_GeneratorExp(self, node: Any) -> Value:
        outer, first = self.frame, self.evaluate(node.generators[0].iter)
        targets = (part for loop in node.generators for part in ast.walk(loop.target))
        names = frozenset(part.id for part in targets if isinstance(part, ast.Name))
        frame = Frame(outer.function, names, self.path, outer)

        def run(consumer: Consumer, in_any_order: bool) -> None:
            def loop(depth: int) -> None:
                if depth == len(node.generators):
                    is_pair = isinstance(node, ast.DictComp)
                    nodes = [node.key, node.value] if is_pair else [node.elt]
                    parts = list(map(self.evaluate, nodes))
                    consumer(tuple_of(parts) if is_pair else parts[0])
                    return
                clause = node.generators[depth]

                def step(item: Value) -> None:
                    with self.inside(frame):
                        self.assign(clause.target, item)
                        test = self.tests(clause.ifs, self.both) if clause.ifs else known(True)
                        self.branch(test, lambda: loop(depth + 1))

                with self.at(clause):
                    items = self.evaluate(clause.iter) if depth else first
                    self.each(items, step, in_any_order=in_any_order)

            if not outer.is_live:
                raise Refused(
                    "compiled code cannot return a generator", "Make it a list, with [brackets]."
                )
            with self.inside(frame):
                loop(0)
            self.forget(frame)

        return Value(Inline(run, is_generator=True))

    def on_ListComp(self, node: ast.ListComp) -> Value:
        items, made = self.on_GeneratorExp(node), self.new_list()
        self.each(items, lambda item: self.append(made, item))
        return made

    def on_SetComp(self, node: ast.SetComp) -> Value:
        return self.call(set, self.on_GeneratorExp(node))

    def on_DictComp(self, node: ast.DictComp) -> Value:
        items, made = self.on_GeneratorExp(node), self.new_dict()
        self.each(items, lambda pair: self.set_subscript(made, *parts_of(pair)))
        return made
