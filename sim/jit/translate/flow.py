"""Variables, branches and loops.

A variable stands for a value whose atoms never change. Where ways meet and it has several, it is a
`Phi`, which gets atoms of its own only if it is read.
"""

import hashlib
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any, NoReturn

import numpy as np

from sim.jit.translate.bailing import Reason
from sim.jit.translate.code import Edge, If, Jump, Label, Lines
from sim.jit.translate.kinds import (
    FLOAT,
    INT,
    NEVER,
    NO_VALUE,
    NOTHING,
    NUMBER,
    TEXT,
    Inference,
    Kind,
    Option,
    Refused,
    Static,
    Tuple,
    Value,
    split,
    tuple_of,
    value_of,
)
from sim.mistakes import Place
from sim.records.texts import word_of

ZEROS = {"i": "0", "f": "0.0", "p": "null()"}
Body = Callable[[], Value | None]


class Unreachable(Exception):
    """The code that was just written jumps away or bails out, so nothing follows it."""


class Unit(Inference):
    """What is learned about the code behind one of a game's functions, or behind a bot."""

    def __init__(self, changed_classes: set[type]) -> None:
        super().__init__()
        self.changed_classes = changed_classes  # Of records. A game's units share it.
        self.rebound: set[object] = set()  # The shapes of lists and records that are put in fields.
        self.memo: dict[Hashable, Any] = {}  # It lasts from pass to pass, by place in the code.
        self.paths: dict[Hashable, int] = {}
        self.callers: list[object] = []
        self.place: Place | None = None
        self.start_pass()

    def start_pass(self) -> None:
        self.functions: dict[Hashable, Any] = {}
        self.images: dict[str, bytes] = {}

    def number_of(self, path: Hashable) -> int:
        return self.paths.setdefault(path, len(self.paths))

    def learn(self, facts: set[Any], fact: object) -> None:
        self.changes += fact not in facts
        facts.add(fact)

    def image_of(self, words: bytes) -> str:
        self.images[name := image_name(words)] = words
        return name


def image_name(words: bytes) -> str:
    return f"image_{hashlib.sha256(words).hexdigest()[:16]}"


class Phi:
    def __init__(self, make: Callable[["Phi"], None]) -> None:
        self.make = make
        self.value: Value | None = None

    def read(self) -> Value:
        if self.value is None:
            self.make(self)
        assert self.value
        return self.value


def read(variable: Value | Phi) -> Value:
    return variable.read() if isinstance(variable, Phi) else variable


def known(value: Any) -> Value:
    """Wrap a Python object as a value that is known before play."""
    if value is None:
        return NOTHING
    if (type(value) in (int, bool) or isinstance(value, IntEnum)) and -(2**63) <= value < 2**63:
        return Value(INT, (f"({int(value)})" if value < 0 else str(int(value)),), value)
    if type(value) is float:
        return Value(FLOAT, (f"({value!r})" if math.isfinite(value) else f"({value})",), value)
    if type(value) is str:
        with suppress(ValueError):
            return Value(TEXT, (str(word_of(value)),), value)
    if isinstance(value, np.int64 | np.float64):
        return known(value.item())
    return Value(Static(value), (), value)


class Flow:
    """Writes variables, branches and loops. `path` names the present place, alike on every pass."""

    def __init__(self, unit: Unit, key: Hashable) -> None:
        self.unit, self.path, self.names = unit, unit.number_of(key), 0
        self.lines: Lines = []
        self.variables: dict[Any, Value | Phi] = {}
        self.is_stale = False  # A loop was written on too narrow a guess.

    def lowered(self, value: Value) -> Value:
        """Turn a constant into a value that is held in atoms."""
        raise NotImplementedError

    def fresh(self, kind: Kind) -> Value:
        first, self.names = self.names, self.names + len(kind.atoms)
        return value_of(kind, tuple(f"v{number}" for number in range(first, self.names)))

    def compute(self, kind: Kind, expression: str) -> Value:
        value = self.fresh(kind)
        self.lines.append(f"{', '.join(value.atoms)} = {expression}" if value.atoms else expression)
        return value

    def require(self, test: str, reason: Reason = Reason.ERROR) -> None:
        self.lines.append(f"require_{reason.name.lower()}({test})")

    def bail(self, reason: Reason = Reason.ERROR) -> NoReturn:
        self.require("False", reason)
        self.lines.append("raise Bail")  # Nothing follows.
        raise Unreachable

    @contextmanager
    def writing(self, lines: Lines) -> Iterator[None]:
        outer, self.lines = self.lines, lines
        try:
            yield
        finally:
            self.lines = outer

    @contextmanager
    def at(self, step: Hashable) -> Iterator[None]:
        outer, self.path = self.path, self.unit.number_of((self.path, step))
        try:
            yield
        finally:
            self.path = outer

    def edge(self, result: Value | None) -> Edge:
        lines: Lines = []
        self.lines.append(lines)
        return Edge(lines, dict(self.variables), result or NOTHING)

    def branch(self, test: Value, then: Body, otherwise: Body = lambda: None) -> Value:
        if test.is_constant:
            return (then() if test.constant else otherwise()) or NOTHING
        node, before, edges = If(test.atom, [], []), self.variables, []
        self.lines.append(node)
        for lines, body in (node.then, then), (node.otherwise, otherwise):
            self.variables = dict(before)
            with self.writing(lines), suppress(Unreachable):
                edges.append(self.edge(body()))
        return self.meet(edges)

    def block(self, body: Callable[[Label], Value | None]) -> Value:
        """Write code that can be left early, with `jump`."""
        self.lines.append(label := Label())
        with self.writing(label.body), suppress(Unreachable):
            label.exits.append(self.edge(body(label)))
        return self.meet(label.exits)

    def jump(self, label: Label, result: Value | None = None, *, repeats: bool = False) -> NoReturn:
        (label.repeats if repeats else label.exits).append(self.edge(result))
        label.is_jumped_from = True
        self.lines.append(Jump(label, repeats))
        raise Unreachable

    def meet(self, edges: Sequence[Edge]) -> Value:
        if not edges:
            raise Unreachable
        self.variables = {}
        for name in dict.fromkeys(name for edge in edges for name in edge.variables):
            versions = [edge.variables.get(name, NO_VALUE) for edge in edges]
            is_one = all(variable is versions[0] for variable in versions)
            self.variables[name] = versions[0] if is_one else self.phi(edges, versions)
        return self.joined(edges, [edge.result for edge in edges])

    def phi(self, edges: Sequence[Edge], variables: Sequence[Value | Phi]) -> Phi:
        def make(phi: Phi) -> None:
            phi.value = self.joined(edges, list(map(read, variables)))

        return Phi(make)

    def joined(self, edges: Sequence[Edge], values: Sequence[Value]) -> Value:
        first = values[0]
        if all((other.kind, other.atoms) == (first.kind, first.atoms) for other in values):
            return first
        kind: Kind = NEVER
        for value in values:
            kind = self.unit.join(kind, self.lowered(value).kind)
        target = self.fresh(kind)
        for edge, value in zip(edges, values, strict=True):
            self.assign_on(edge, target, value)
        return target

    def assign_on(self, edge: Edge, target: Value, value: Value) -> None:
        with self.writing(edge.lines):
            atoms = self.widened(self.lowered(value), target.kind).atoms
            self.lines += (f"{a} = {b}" for a, b in zip(target.atoms, atoms, strict=True))

    def widened(self, value: Value, kind: Kind) -> Value:
        """Convert a value to the wider `kind` that it was joined into."""
        actual = value.kind
        if isinstance(kind, Option):
            if actual is kind.lack:
                return Value(kind, tuple(ZEROS[letter] for letter in kind.atoms))
            if not (isinstance(actual, Option) and actual.lack is kind.lack):
                return Value(kind, ("1", *self.widened(value, kind.item).atoms))
            item = self.widened(Value(actual.item, value.atoms[1:]), kind.item)
            return Value(kind, (value.atom, *item.atoms))
        if isinstance(kind, Tuple):
            parts = map(self.widened, map(self.lowered, split(value, actual.items)), kind.items)
            return Value(kind, tuple_of(list(parts)).atoms)
        if actual is INT and kind in (FLOAT, NUMBER):
            if value.is_constant and abs(value.constant) < 2**53:
                return Value(kind, known(float(value.constant)).atoms)
            return self.compute(kind, f"to_float({value.atom})")
        return Value(kind, value.atoms)

    def loop(self, body: Callable[[Label], object]) -> Value:
        """Write a loop that runs `body` until it jumps out."""
        carried: dict[Any, Kind] = self.unit.memo.setdefault((self.path, "loop"), {})
        entry, label, starts = self.edge(None), Label(), list[str]()
        unfinished: list[Callable[[], None]] | None = []
        self.lines.append(label)
        label.body.append(starts)

        def carry(name: Any) -> Phi:
            def make(phi: Phi) -> None:
                first = self.lowered(read(entry.variables.get(name, NO_VALUE)))
                kind = self.unit.join(first.kind, carried[name])
                phi.value, following = self.fresh(kind), self.fresh(kind)
                starts.extend(f"{a} = {b}" for a, b in zip(phi.value.atoms, following.atoms))  # noqa: B905
                self.assign_on(entry, following, first)
                if unfinished is None:
                    finish(name, following)
                else:
                    unfinished.append(lambda: finish(name, following))

            return Phi(make)

        def finish(name: Any, following: Value) -> None:
            for edge in label.repeats:
                value = self.lowered(read(edge.variables.get(name, NO_VALUE)))
                kind = self.unit.join(following.kind, value.kind)
                if self.unit.is_same(kind, following.kind):
                    self.assign_on(edge, following, value)
                else:
                    carried[name], self.is_stale = self.unit.join(carried[name], kind), True

        self.variables = self.variables | {name: carry(name) for name in carried}
        head = dict(self.variables)
        with self.writing(label.body), suppress(Unreachable):
            body(label)
            self.jump(label, repeats=True)
        for edge in label.repeats:
            for name in {**head, **edge.variables}:
                if name not in carried and edge.variables.get(name) is not head.get(name):
                    carried[name], self.is_stale = NEVER, True
        waiting, unfinished = unfinished or [], None
        for step in waiting:
            step()
        return self.meet(label.exits)

    def count_up(self, stop: Value, body: Callable[[Value], object]) -> None:
        """Write a loop that runs `body` for each number from 0 up to `stop`."""
        with self.at("count"):
            counter = self.compute(INT, "0")

            def step(label: Label) -> None:
                index = self.compute(INT, counter.atom)
                is_done = self.compute(INT, f"{index.atom} >= {stop.atom}")
                self.branch(is_done, lambda: self.jump(label))
                self.lines.append(f"{counter.atom} = {index.atom} + 1")
                body(index)

            self.loop(step)

    def present(self, value: Value) -> Value:
        """Give a value that is not None, and bail out if it is."""
        value = self.lowered(value)
        if isinstance(value.kind, Option):
            self.require(value.atom)
            return self.present(Value(value.kind.item, value.atoms[1:]))
        if not value.kind.atoms and not isinstance(value.kind, Tuple):
            self.bail()
        return value

    def number(self, value: Value) -> Value:
        value = self.present(value)
        if value.kind not in (INT, FLOAT, NUMBER):
            raise Refused(f"{value.kind.noun} is used as a number")
        return value

    def whole(self, value: Value) -> Value:
        """Give a whole number, for an index, a count or a move, and refuse anything else."""
        value = self.number(value)
        if value.kind is not INT:
            cure = "Divide with // and not /, or round it with int()."
            raise Refused(f"{value.kind.noun} is used where a whole number belongs", cure)
        return value
