"""Calls to functions that are written in Python: a user's, a shipped one, or the library's.

A function is translated once for each set of kinds that it is given. One that is a generator, or
that is given a generator or a lambda, is written out in its caller.
"""

import ast
import hashlib
import inspect
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any, NamedTuple, NoReturn

from sim.jit.translate import library
from sim.jit.translate.code import Edge, Label, text_of
from sim.jit.translate.flow import Unit, Unreachable, known
from sim.jit.translate.kinds import NEVER, NOTHING, Inline, Kind, Refused, Static, Value, tuple_of
from sim.jit.translate.operators import Operators
from sim.jit.translate.sources import Definition, definition_of, scope_of
from sim.mistakes import Place
from sim.records.slots import is_record
from sim.system.origins import is_generic_file, is_shipped_file

MOST_PASSES, DEEPEST = 40, 40
TAKES_HEAP = re.compile(r"(\w+)\(heap\b")
Consumer = Callable[[Value], object]


class Translated(NamedTuple):
    """One function, ready to be lowered. Its `name` ends with a hash of its text."""

    name: str
    text: str
    parameters: str  # A letter for each atom.
    result: Kind
    calls: tuple["Translated", ...]
    has_effects: bool
    uses_heap: bool
    origin: tuple[str, Place] | None  # The user's function that it is, or that it works for.


@dataclass(eq=False)
class Frame:
    """One function or comprehension, while it is being translated."""

    function: FunctionType  # For its globals and its closure.
    names: frozenset[str]
    path: int
    outer: "Frame | None" = None
    is_live: bool = True
    on_return: Callable[[Value], NoReturn] | None = None
    on_yield: Consumer | None = None
    loops: list[tuple[Label, Label]] = field(default_factory=list)  # For break, and for continue.

    @property
    def file(self) -> str:
        return self.function.__code__.co_filename

    @property
    def is_generic(self) -> bool:
        return is_generic_file(self.file)

    @property
    def is_shipped(self) -> bool:
        return is_shipped_file(self.file)

    @property
    def is_library(self) -> bool:
        return self.function.__globals__ is vars(library)


class Calls(Operators):
    frame: Frame

    def __init__(self, unit: Unit, key: Hashable) -> None:
        super().__init__(unit, key)
        self.called: dict[str, Translated] = {}

    def run(self, definition: Definition) -> Value:
        """Translate the body of the present frame's function."""
        raise NotImplementedError

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        outer, place = getattr(self, "frame", frame), self.unit.place
        self.frame = frame
        try:
            yield
        except Unreachable:
            self.unit.place = place
            raise
        else:
            self.unit.place = place
        finally:
            self.frame = outer

    def call_written(
        self, function: FunctionType, arguments: Sequence[Value], named: Mapping[str, Value]
    ) -> Value:
        definition = definition_of(function.__code__)
        defaults = [known(default) for default in function.__defaults__ or ()]
        by_name = {name: known(value) for name, value in (function.__kwdefaults__ or {}).items()}
        given = bound(definition, arguments, named, defaults, by_name)
        is_generic = is_generic_file(function.__code__.co_filename)
        is_brief = is_generic and is_one_expression(definition)
        with self.at(function):
            is_inline = any(isinstance(value.kind, Inline) for value in given.values())
            if is_brief or is_inline or scope_of(definition)[1]:
                return self.written_out(function, definition, given, None)
            given = {name: self.passed(value) for name, value in given.items()}
            kinds = tuple(value.kind for value in given.values())
            is_library = function.__globals__ is vars(library)  # Each caller gets lists of its own.
            key = function, kinds, is_library and self.path
            if key not in self.unit.functions:
                with self.calling(function):
                    self.unit.functions[key] = self.translated(key, definition, list(given))
        return self.call_translated(self.unit.functions[key], list(given.values()))

    def passed(self, value: Value) -> Value:
        """Prepare an argument. Functions, classes and constants with no words pass unchanged."""
        is_data = isinstance(value.constant, list | tuple | dict | set | frozenset | range)
        if not isinstance(value.kind, Static) or is_data or is_record(type(value.constant)):
            with suppress(Refused):
                return self.lowered(value)
        return value

    def call_translated(self, callee: Translated, arguments: Sequence[Value]) -> Value:
        self.called[callee.name] = callee
        self.effects += callee.has_effects
        atoms = ", ".join(["heap", *(atom for value in arguments for atom in value.atoms)])
        result = self.compute(callee.result, f"{callee.name}({atoms})")
        return self.bail() if callee.result is NEVER else result

    @contextmanager
    def calling(self, function: Any) -> Iterator[None]:
        callers = self.unit.callers
        is_ours = isinstance(function, FunctionType) and function.__globals__ is vars(library)
        if (function in callers and not is_ours) or len(callers) > DEEPEST:
            name = getattr(function, "__name__", None) or getattr(function, "name", "a lambda")
            raise Refused(
                f"{name} calls itself, which compiled code cannot do", "Write it as a loop."
            )
        callers.append(function)
        try:
            yield
        finally:
            callers.remove(function)

    def translated(self, key: Any, definition: Definition, names: Sequence[str]) -> Translated:
        """Translate a function again and again, until a pass learns nothing new of its types."""
        for _ in range(MOST_PASSES):
            changes, writer = self.unit.changes, type(self)(self.unit, key)
            made = writer.write_function(key[0], definition, dict(zip(names, key[1], strict=True)))
            if not writer.is_stale and changes == self.unit.changes:
                return made
        raise Refused("the types of its variables cannot be worked out")

    def write_function(
        self, function: FunctionType, definition: Definition, kinds: Mapping[str, Kind]
    ) -> Translated:
        given = {name: self.fresh(kind) for name, kind in kinds.items()}
        ends: list[Edge] = []

        def on_return(value: Value) -> NoReturn:
            ends.append(self.edge(self.lowered(value)))
            raise Unreachable

        frame = Frame(function, scope_of(definition)[0], self.path, on_return=on_return)
        self.variables = {(frame.path, name): value for name, value in given.items()}
        with self.inside(frame), suppress(Unreachable):
            on_return(self.run(definition))
        result: Kind = NEVER
        for end in ends:
            result = self.unit.join(result, end.result.kind)
        for end in ends:
            with self.writing(end.lines):
                end.lines.append(f"return {', '.join(self.widened(end.result, result).atoms)}")
        atoms = [atom for value in given.values() for atom in value.atoms]
        letters = "p" + "".join(kind.atoms for kind in kinds.values())
        place = Place(frame.file, definition.lineno)
        origin = None if frame.is_generic else (function.__name__, place)
        return self.finished(function.__name__, ["heap", *atoms], letters, result, origin)

    def finished(
        self, name: str, parameters: Sequence[str], letters: str, result: Kind, origin: Any
    ) -> Translated:
        text = "\n".join([f"({', '.join(parameters)}):", *(text_of(self.lines) or [" pass"])])
        digest = hashlib.sha256(repr((text, letters, result.atoms)).encode()).hexdigest()[:16]
        name = f"{''.join(filter(str.isalpha, name.encode('ascii', 'ignore').decode()))}_{digest}"
        calls = tuple(self.called.values())
        source = f"def {name}{text}\n"
        return Translated(
            name, source, letters, result, calls, self.effects > 0, self.uses_heap, origin
        )

    @property
    def uses_heap(self) -> bool:
        """Tell whether what has been written does more with the heap than pass it on."""
        takers = set(TAKES_HEAP.findall("\n".join(text_of(self.lines))))
        return any(name not in self.called or self.called[name].uses_heap for name in takers)

    def written_out(
        self,
        function: FunctionType,
        definition: Definition,
        given: Mapping[str, Value],
        outer: Frame | None,
    ) -> Value:
        names, is_generator = scope_of(definition)
        for value in () if is_generic_file(function.__code__.co_filename) else given.values():
            if isinstance(value.kind, Inline) and value.kind.is_generator:
                self.lowered(value)  # It could be looped over twice.
        identity = definition if outer else function

        def run(on_yield: Consumer | None) -> Value:
            def body(label: Label) -> Value:
                frame.on_return = lambda value: self.jump(label, None if on_yield else value)
                with self.inside(frame):
                    value = self.run(definition)
                return NOTHING if on_yield else value

            with self.at(definition):
                frame = Frame(function, names, self.path, outer, on_yield=on_yield)
                self.forget(frame)
                self.variables |= {(frame.path, name): value for name, value in given.items()}
                result = self.block(body)
                self.forget(frame)
                frame.is_live = False
                return result

        if not is_generator:
            with self.calling(identity):
                return run(None)

        def consume(consumer: Consumer, _: bool) -> None:
            def resumed(item: Value) -> None:
                """Hand an item to the consumer, which may call the generator without recursing."""
                self.unit.callers.remove(identity)
                try:
                    consumer(item)
                finally:
                    self.unit.callers.append(identity)

            with self.calling(identity):
                run(resumed)

        return Value(Inline(consume, is_generator=True))

    def forget(self, frame: Frame) -> None:
        self.variables = {k: v for k, v in self.variables.items() if k[0] != frame.path}


def is_one_expression(definition: Definition) -> bool:
    if isinstance(definition, ast.Lambda):
        return True
    return all(isinstance(step, ast.Return | ast.Expr) for step in definition.body)


def bound(
    definition: Definition,
    arguments: Sequence[Value],
    named: Mapping[str, Value],
    defaults: Sequence[Value],
    defaults_by_name: Mapping[str, Value],
) -> dict[str, Value]:
    """Match a call's arguments to the parameters, and give each parameter's value."""
    declared, kinds = definition.args, inspect.Parameter
    name = getattr(definition, "name", "a lambda")
    if declared.kwarg:
        raise Refused(f"compiled code cannot call {name}, which takes **{declared.kwarg.arg}")
    leading = [(arg.arg, kinds.POSITIONAL_ONLY) for arg in declared.posonlyargs]
    leading += [(arg.arg, kinds.POSITIONAL_OR_KEYWORD) for arg in declared.args]  # type: ignore[misc]
    values = [kinds.empty] * (len(leading) - len(defaults)) + list(defaults)
    parameters = [kinds(*pair, default=value) for pair, value in zip(leading, values, strict=True)]
    parameters += [kinds(declared.vararg.arg, kinds.VAR_POSITIONAL)] if declared.vararg else []
    for arg in declared.kwonlyargs:
        default = defaults_by_name.get(arg.arg, kinds.empty)
        parameters.append(kinds(arg.arg, kinds.KEYWORD_ONLY, default=default))
    try:
        matched = inspect.Signature(parameters).bind(*arguments, **named)
    except TypeError as error:
        raise Refused(f"{name.rstrip('_')} cannot take these arguments: {error}") from None
    matched.apply_defaults()
    return {k: tuple_of(v) if isinstance(v, tuple) else v for k, v in matched.arguments.items()}
