"""Loops over whatever can be looped over."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from enum import EnumType

from sim.jit.translate import library
from sim.jit.translate.calls import Calls, Consumer
from sim.jit.translate.code import If, Label
from sim.jit.translate.flow import known
from sim.jit.translate.kinds import (
    INT,
    NEVER,
    Dict,
    Inline,
    Kind,
    List,
    Range,
    Refused,
    Slip,
    Tuple,
    Value,
    has_text,
    split,
    tuple_of,
    with_flavour,
)
from sim.jit.translate.operators import flavour_of, own_method, parts_of

BRIEF = 16  # A range whose ends are no further apart needs no look at the watchdog's flag.
SORT_IT = "Write sorted(...) round it."


class Iteration(Calls):
    def each(self, iterable: Value, consumer: Consumer, *, in_any_order: bool = False) -> None:
        """Write a loop over any iterable. `in_any_order` says that the consumer ignores order."""
        if isinstance(iterable.kind, Inline) and iterable.kind.is_generator:
            return iterable.kind.run(consumer, in_any_order)  # type: ignore[no-any-return]
        if isinstance(iterable.constant, EnumType):
            iterable = known(self.unit.memo.setdefault(iterable.kind, list(iterable.constant)))
        if (parts := self.unlike_parts(iterable)) is not None:
            for index, part in enumerate(parts):
                with self.at(index):
                    consumer(part)
            return None
        items = self.as_list(iterable)
        if method := own_method(items.kind, "__iter__"):
            return self.each(self.call(method, items), consumer)
        if isinstance(items.kind, Dict):
            return self.each(self.call(library.entries, items), consumer)
        if isinstance(items.kind, Range):
            return self.each_number(items, consumer)
        if not isinstance(items.kind, List):
            raise Refused(f"compiled code cannot loop over {items.kind.noun}")
        effects = self.effects
        self.each_item(items, consumer)
        if flavour_of(items) == "set" and not (in_any_order and effects == self.effects):
            refuse_order(items.kind.item)
        return None

    def unlike_parts(self, value: Value) -> Sequence[Value] | None:
        """Give the items of a tuple or a constant list, if no one variable could hold them all."""
        if isinstance(value.constant, tuple | list):
            with suppress(Refused):
                value = self.lowered(value)
        if isinstance(value.constant, tuple | list):
            return list(map(known, value.constant))
        if not (isinstance(value.kind, Tuple) and flavour_of(value)):
            return None
        with suppress(Refused):
            kind: Kind = NEVER
            for part in parts_of(value):
                kind = self.unit.join(kind, self.lowered(part).kind)
            if len({part.kind for part in parts_of(value)} & {INT, kind}) == 1:
                return None
        return parts_of(value)

    def each_item(self, items: Value, consumer: Consumer) -> None:
        """Write a loop over a list, which sees it grow and shrink, as Python's does."""
        counter = self.compute(INT, "0")

        def step(label: Label) -> None:
            index = self.compute(INT, counter.atom)
            is_done = self.compute(INT, f"{index.atom} >= {self.length(items).atom}")
            self.branch(is_done, lambda: self.jump(label))
            self.lines.append(f"{counter.atom} = {index.atom} + 1")
            consumer(self.item(items, index))

        with self.at("items"):
            self.loop(step)

    def each_number(self, numbers: Value, consumer: Consumer) -> None:
        start, stop, stride = split(numbers, (INT,) * 3)
        counter = self.compute(INT, start.atom)
        span = f"wrapping_plus(wrapping_plus({stop.atom}, ~{start.atom}), {BRIEF + 1})"
        is_long = self.compute(INT, f"shifted_down({span}, {(2 * BRIEF).bit_length() - 1})")

        def step(label: Label) -> None:
            number = self.compute(INT, counter.atom)
            up, down = (f"{number.atom} {sign} {stop.atom}" for sign in (">=", "<="))
            is_done = {"1": up, "(-1)": down}.get(stride.atom)
            is_done = is_done or f"({stride.atom} > 0) & ({up}) | ({stride.atom} < 0) & ({down})"
            self.branch(self.compute(INT, is_done), lambda: self.jump(label))
            if stride.atom in ("1", "(-1)"):
                self.lines.append(f"{counter.atom} = {number.atom} + {stride.atom}")
            else:
                self.lines.append(f"{counter.atom} = {self.binary(ast.Add, number, stride).atom}")
            if numbers.kind.may_be_long:
                self.lines.append(If(is_long.atom, ["poll(heap)"], []))
            consumer(number)

        with self.at("numbers"):
            self.loop(step)

    def unordered(self, iterable: Value) -> Value:
        """Mark an iterable as going to a consumer that ignores its order."""
        if isinstance(iterable.kind, Inline) and iterable.kind.is_generator:
            run = iterable.kind.run
            return Value(Inline(lambda consumer, _: run(consumer, True), is_generator=True))
        if isinstance(iterable.constant, set | frozenset) or flavour_of(iterable) == "set":
            return with_flavour(self.lowered(iterable), "list")
        return iterable

    def zipped(self, iterables: Sequence[Value], is_strict: bool) -> Value:
        """Translate `zip`. All the iterables but the first are read by index."""
        first, *rest = iterables
        others = []
        for index, other in enumerate(rest):
            with self.at(index):
                if isinstance(other.kind, Inline):
                    raise Refused("zip is given a generator", "Make it a list, with [brackets].")
                other = self.as_list(other)
                is_indexed = isinstance(other.kind, Range) or flavour_of(other) in ("list", "tuple")
                others.append(other if is_indexed else self.call(library.list_, other))

        def run(consumer: Consumer, _: bool) -> None:
            counter = self.compute(INT, "0")

            def body(label: Label) -> None:
                def step(item: Value) -> None:
                    index = self.compute(INT, counter.atom)
                    for other in others:
                        is_done = self.compute(INT, f"{index.atom} >= {self.size(other).atom}")
                        self.branch(is_done, self.bail if is_strict else lambda: self.jump(label))
                    self.lines.append(f"{counter.atom} = {index.atom} + 1")
                    consumer(tuple_of([item, *(self.subscript(each, index) for each in others)]))

                self.each(first, step)
                for other in others if is_strict else ():
                    self.require(f"{counter.atom} == {self.size(other).atom}")

            with self.at("zip"):
                self.block(body)

        return Value(Inline(run, is_generator=True))


def refuse_order(item: Kind) -> None:
    if has_text(item):
        what = "the order of a set of names differs from run to run, so no game would repeat"
        raise Slip(what, SORT_IT)
    raise Refused("compiled code does not know the order of a set", SORT_IT)
