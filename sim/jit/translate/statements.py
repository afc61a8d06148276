"""Statements. This is the last of the chain, and so the whole translator."""

import ast
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sim.jit.translate import library
from sim.jit.translate.code import Label
from sim.jit.translate.expressions import Expressions
from sim.jit.translate.flow import known
from sim.jit.translate.kinds import NO_VALUE, NOTHING, Dict, Inline, List, Refused, Tuple, Value
from sim.jit.translate.operators import flavour_of, parts_of
from sim.jit.translate.sources import Definition


class Translator(Expressions):
    def run(self, definition: Definition) -> Value:
        if isinstance(definition, ast.Lambda):
            return self.evaluate(definition.body)
        *first, last = definition.body
        self.execute(first)
        if isinstance(last, ast.Return):
            return self.optional(last.value)
        self.execute([last])
        return NOTHING

    def execute(self, statements: Sequence[ast.stmt]) -> None:
        ends_in_raise = statements and isinstance(statements[-1], ast.Raise)
        if ends_in_raise and all(isinstance(step, ast.Assign) for step in statements[:-1]):
            self.bail()  # Its message, which Python will write, need not be compiled.
        for statement in statements:
            self.translate(statement)

    def on_Pass(self, node: ast.stmt) -> None: ...

    on_Nonlocal = on_Global = on_Pass

    def on_Expr(self, node: ast.Expr) -> None:
        self.evaluate(node.value)

    def on_Return(self, node: ast.Return) -> None:
        assert self.frame.on_return
        self.frame.on_return(self.optional(node.value))

    def on_Raise(self, node: ast.Raise) -> None:
        self.bail()

    def on_Assert(self, node: ast.Assert) -> None:
        self.branch(self.test(node.test), lambda: None, self.bail)

    def on_FunctionDef(self, node: ast.FunctionDef) -> None:
        if node.decorator_list:
            raise Refused("compiled code cannot decorate an inner function")
        self.set_name(node.name, self.on_Lambda(node))

    # Assignments.

    def on_Assign(self, node: ast.Assign) -> None:
        value = self.evaluate(node.value)
        for target in node.targets:
            self.assign(target, value)

    def on_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.assign(node.target, self.evaluate(node.value))

    def assign(self, target: ast.expr, value: Value) -> None:
        with self.at(("assign", target)):
            if isinstance(target, ast.Name):
                self.set_name(target.id, value)
            elif isinstance(target, ast.Attribute):
                self.set_attribute(self.evaluate(target.value), target.attr, value)
            elif isinstance(target, ast.Tuple | ast.List):
                for inner, part in zip(target.elts, self.unpacked(target.elts, value), strict=True):
                    self.assign(inner.value if isinstance(inner, ast.Starred) else inner, part)
            elif isinstance(target, ast.Subscript):
                whole = self.evaluate(target.value)
                self.effects += not self.frame.is_library
                if isinstance(target.slice, ast.Slice):
                    self.set_slice(whole, target.slice, value)
                else:
                    self.set_subscript(whole, self.evaluate(target.slice), value)

    def set_slice(self, whole: Value, cut: ast.Slice, value: Value) -> None:
        start, stop, step = self.ends_of(cut)
        if step is not NOTHING or flavour_of(whole := self.changeable(whole)) != "list":
            raise Refused("compiled code can set only a list's slice, with no step")
        self.call(library.set_slice, whole, start, stop, value)

    def unpacked(self, targets: Sequence[ast.expr], value: Value) -> list[Value]:
        stars = [index for index, target in enumerate(targets) if isinstance(target, ast.Starred)]
        value = value if isinstance(value.kind, Inline | Tuple) else self.present(value)
        if isinstance(value.kind, Tuple) and flavour_of(value) and not stars:
            return parts_of(value) if len(value.kind.items) == len(targets) else self.bail()
        items = value if flavour_of(value) == "list" else self.call(library.list_, value)
        sign = ">=" if stars else "=="
        self.require(f"{self.length(items).atom} {sign} {len(targets) - len(stars)}")
        parts = []
        for index in range(len(targets)):
            after = index + 1 - len(targets)
            if index in stars:
                stop = known(after or None)
                parts.append(self.call(library.get_slice, items, known(index), stop, NOTHING))
            else:
                place = after - 1 if stars and index > stars[0] else index
                parts.append(self.subscript(items, known(place)))
        return parts

    def on_AugAssign(self, node: ast.AugAssign) -> None:
        target = node.target
        store: Callable[[Value], None]
        with self.at("target"):
            if isinstance(target, ast.Name):
                before, store = self.evaluate(target), partial(self.set_name, target.id)
            elif isinstance(target, ast.Attribute):
                owner = self.evaluate(target.value)
                before = self.attribute(owner, target.attr)
                store = partial(self.set_attribute, owner, target.attr)
            else:
                whole, key = self.evaluate(target.value), self.evaluate(target.slice)
                before, store = self.subscript(whole, key), partial(self.set_subscript, whole, key)
                self.effects += not self.frame.is_library
        after = self.in_place(type(node.op), before, self.evaluate(node.value))
        is_same_list = isinstance(after.kind, List) and after.atoms == before.atoms
        if not (is_same_list and isinstance(target, ast.Attribute) and not self.unit.rebound):
            store(after)

    def on_Delete(self, node: ast.Delete) -> None:
        for target in node.targets:
            if isinstance(target, ast.Name):
                self.evaluate(target)
                self.set_name(target.id, NO_VALUE)
            elif isinstance(target, ast.Subscript):
                with self.at(target):
                    self.delete(self.changeable(self.evaluate(target.value)), target.slice)
            else:
                raise Refused("compiled code cannot delete that")

    def delete(self, whole: Value, key: ast.expr) -> None:
        self.effects += 1
        if isinstance(key, ast.Slice):
            self.set_slice(whole, key, known(()))
        elif flavour_of(whole) in ("list", "dict"):
            methods = library.Dict if isinstance(whole.kind, Dict) else library.List
            self.call(methods.pop, whole, self.evaluate(key))
        else:
            raise Refused(f"compiled code cannot delete from {whole.kind.noun}")

    # Control.

    def on_If(self, node: ast.If) -> None:
        self.branch(
            self.test(node.test), lambda: self.execute(node.body), lambda: self.execute(node.orelse)
        )

    def on_While(self, node: ast.While) -> None:
        def whole(done: Label) -> None:
            def step(label: Label) -> None:
                self.branch(self.test(node.test), lambda: None, lambda: self.jump(label))
                if not self.frame.is_library:
                    self.lines.append("poll(heap)")
                self.loop_body(node.body, done)

            self.loop(step)
            self.execute(node.orelse)

        self.block(whole)

    def on_For(self, node: ast.For) -> None:
        frame, items = self.frame, self.evaluate(node.iter)

        def whole(done: Label) -> None:
            def step(item: Value) -> None:
                with self.inside(frame):
                    self.assign(node.target, item)
                    self.loop_body(node.body, done)

            self.each(items, step)
            self.execute(node.orelse)

        self.block(whole)

    def loop_body(self, statements: Sequence[ast.stmt], done: Label) -> None:
        loops = self.frame.loops

        def body(again: Label) -> None:
            loops.append((done, again))
            try:
                self.execute(statements)
            finally:
                loops.pop()

        self.block(body)

    def on_Break(self, node: ast.Break) -> None:
        self.jump(self.frame.loops[-1][0])

    def on_Continue(self, node: ast.Continue) -> None:
        self.jump(self.frame.loops[-1][1])

    def on_Match(self, node: ast.Match) -> None:
        subject = self.evaluate(node.subject)

        def from_case(index: int) -> None:
            if index < len(node.cases):
                case = node.cases[index]
                test = self.matches(case.pattern, subject)
                test = self.both(test, partial(self.test, case.guard)) if case.guard else test
                self.branch(test, lambda: self.execute(case.body), lambda: from_case(index + 1))

        from_case(0)

    def matches(self, pattern: Any, subject: Value) -> Value:
        if isinstance(pattern, ast.MatchValue):
            return self.equal(subject, self.evaluate(pattern.value))
        if isinstance(pattern, ast.MatchSingleton) and pattern.value is None:
            return self.is_none(subject)
        if isinstance(pattern, ast.MatchOr):
            first, *others = pattern.patterns
            rest = ast.MatchOr(others) if others[1:] else others[0]
            return self.either(self.matches(first, subject), lambda: self.matches(rest, subject))
        if isinstance(pattern, ast.MatchAs) and pattern.pattern is None:
            if pattern.name:
                self.set_name(pattern.name, subject)
            return known(True)
        raise Refused("compiled code's match takes only values, | and _", "Write it with if.")
