"""Make a private copy of a plain function and of all that it calls, with a hash of that code.

The hash is of the code in memory. So an edit anywhere takes effect, in a file, a reloaded module
or a notebook cell, which neither numba's cache nor a hash of the files would notice.
"""

import dis
import hashlib
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum, EnumType
from functools import cache, cached_property
from itertools import zip_longest
from types import CellType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from sim.kernel.game import Function
from sim.mistakes import CannotCompile, Mistake, place_of
from sim.records.declarations import Declared
from sim.records.slots import Fields, is_enum, slot_of, slots_in
from sim.system.origins import home_of, is_generic_file, is_library, unjitted

# These keep caches, and each that compiled code needs has a twin.
UNLINKED = {f"sim.records.{name}" for name in ("operations", "packing", "slots", "texts", "views")}

# These hold serial numbers and caches, which differ from one process to the next.
COMPILERS_TYPES = "llvmlite.ir.types", "numba.core.types"
DEEPEST = 40
NOTES = "__doc__", "__firstlineno__"  # What the body of a class stores about its source.
PLAIN = int, float, complex, str, type(None), type(...), range, slice, Enum, np.number, np.dtype


class Linker:
    """Copies functions, with the `swaps` made. What `verbatim` swaps in is not looked into."""

    def __init__(
        self,
        swaps: Mapping[Function, Function],
        verbatim: Mapping[Function, Any] | None = None,
        jit: Callable[[FunctionType, FunctionType], Any] | None = None,
    ) -> None:
        self.swaps, self.verbatim, self.jit = swaps, verbatim or {}, jit
        self.copies: dict[FunctionType, Any] = {}
        self.callers: list[FunctionType] = []
        self.digest, self.fingerprint = hashlib.sha256(), Fingerprinter(self.note_function)

    def link(self, value: Any, attributes: Collection[str] = ()) -> Any:
        """Copy a value. Of a module or an enum, only `attributes` are copied."""
        if isinstance(value, FunctionType):
            if value in self.verbatim:
                return self.verbatim[value]
            value = self.swaps.get(value, value)
            if value.__module__ in UNLINKED:
                self.note(value.__name__)
                return value
        plain = unjitted(value)
        if isinstance(plain, FunctionType) and not is_library(plain):
            return self.link_function(plain)
        if isinstance(value, ModuleType) and not is_library(value):
            return self.link_namespace(value.__name__, vars(value), attributes)
        if self.jit is None:
            self.note(self.fingerprint.of(value))
        elif is_enum(value):  # numba can index and compare by plain numbers anywhere.
            members = {name: int(member) for name, member in value.__members__.items()}
            return self.link_namespace(value.__name__, members, attributes)
        return constant(value) if self.jit else value

    def link_namespace(
        self, name: str, contents: Mapping[str, Any], attributes: Collection[str]
    ) -> ModuleType:
        module = ModuleType(name)
        for attribute in sorted(set(attributes) & set(contents)):
            self.note(attribute)
            copy = self.link(contents[attribute], set(attributes) - {attribute})
            setattr(module, attribute, copy)
        return module

    def link_function(self, function: FunctionType) -> Any:
        if self.jit and function in self.callers:  # Cached recursion can crash numba.
            what = f"{function.__name__} calls itself, which compiled code cannot do"
            raise CannotCompile(Mistake(what, place_of(function), "Write it as a loop."))
        if function not in self.copies:
            code, scope = function.__code__, {"__name__": __name__}
            cells = tuple(CellType() for _ in code.co_freevars)
            copy = FunctionType(code, scope, None, function.__defaults__, cells)
            copy.__kwdefaults__ = function.__kwdefaults__
            copy.__qualname__ = f"{function.__name__}_{len(self.copies)}"
            self.copies[function] = self.jit(copy, function) if self.jit else copy
            self.callers.append(function)
            self.note(self.fingerprint.of((code, function.__defaults__, function.__kwdefaults__)))
            attributes = names_in(code, "LOAD_ATTR", "LOAD_METHOD")
            for name in names_in(code, "LOAD_GLOBAL"):
                if name in function.__globals__:
                    self.note(name)
                    scope[name] = self.link(function.__globals__[name], attributes)
            for cell, original in zip(cells, function.__closure__ or (), strict=True):
                with suppress(ValueError):  # A name that has no value yet.
                    cell.cell_contents = self.link(original.cell_contents, attributes)
            self.callers.pop()
        self.note(list(self.copies).index(function))
        return self.copies[function]

    def note_function(self, function: FunctionType) -> str:
        """Hash a function that is reached through a value, such as a model's method."""
        if not is_library(function) and function.__module__ not in UNLINKED:
            self.link_function(function)
        return function.__name__

    def note(self, fact: object) -> None:
        self.digest.update(repr(fact).encode() + b";")


def constant(value: Any) -> Any:
    """Turn a list or range of numbers into an array, the only such constant that numba takes."""
    if isinstance(value, list | range):
        with suppress(ValueError):
            return array if (array := np.array(value)).dtype.kind in "bif" else value
    return value


def code_hash(entry: Function, swaps: Mapping[Function, Any]) -> str:
    """Give the hash of all that `entry` reaches."""
    linker = Linker(swaps)
    linker.link(entry)
    return linker.digest.hexdigest()


def class_members(records: Iterable[type]) -> list[tuple[str, object]]:
    """List the methods and constants of some records, and of the records inside them."""
    slots = (slot for record in records for slot in slots_in(slot_of(record)))
    classes = dict.fromkeys(slot.cls for slot in slots if isinstance(slot, Fields))
    members = (member for cls in classes for member in attributes_of(cls))
    return [(name, value) for name, value in members if not isinstance(value, Declared)]


def members_hash(records: Iterable[type]) -> str:
    linker = Linker({})
    linker.link(class_members(records))
    return linker.digest.hexdigest()


def values_read_by(functions: Iterable[Function], records: Iterable[type]) -> list[Any]:
    """List the globals and defaults that some functions and their records' methods can reach."""
    values: dict[int, Any] = {}
    waiting: list[Any] = [*functions, *(value for _, value in class_members(records))]
    while waiting:
        if id(value := unjitted(waiting.pop())) in values:
            continue
        values[id(value)] = value
        if isinstance(value, FunctionType) and not is_library(value):
            code, scope = value.__code__, value.__globals__
            if not is_generic_file(code.co_filename):
                waiting += [scope[name] for name in names_in(code, "LOAD_GLOBAL") if name in scope]
                waiting += value.__defaults__ or ()
                with suppress(ValueError):
                    waiting += [cell.cell_contents for cell in value.__closure__ or ()]
        elif isinstance(value, ModuleType) and not is_library(value):
            module, file = home_of(value)  # `import sim` reaches the whole engine, and numba too.
            if not is_generic_file(file) or module == "sim" or module.startswith("sim.kernel"):
                waiting += [item for name, item in vars(value).items() if not name.startswith("__")]
        elif isinstance(value, type):
            waiting += [item for _, item in attributes_of(value)]
    return list(values.values())


@cache
def names_in(code: CodeType, *operations: str) -> list[Any]:
    """List the arguments of these bytecode operations, in the code and any functions inside it."""
    inner = (names_in(item, *operations) for item in code.co_consts if isinstance(item, CodeType))
    names = {step.argval for step in instructions_of(code) if step.opname in operations}
    return sorted(names.union(*inner))


@cache
def instructions_of(code: CodeType) -> list[dis.Instruction]:
    return list(dis.get_instructions(code))


# Fingerprints of values and of code.


class Fingerprinter:
    """Reduces a value to what it means to code, with no docstrings, files, lines or addresses."""

    def __init__(self, on_function: Callable[[FunctionType], object]) -> None:
        self.on_function = on_function  # It gives the fingerprint of a function inside a value.
        self.inside: list[int] = []

    def of(self, value: Any) -> object:
        if isinstance(value, PLAIN):
            return repr(value)
        if type(value).__module__.startswith(COMPILERS_TYPES):
            return str(value)
        if id(value) in self.inside or len(self.inside) > DEEPEST:
            return "..."
        self.inside.append(id(value))
        try:
            return self.of_compound(value)
        finally:
            self.inside.pop()

    def of_compound(self, value: Any) -> object:
        if isinstance(value, CodeType):
            arguments = value.co_varnames[: value.co_argcount + value.co_kwonlyargcount]
            steps, constants = steps_of(value)
            return steps, value.co_exceptiontable, value.co_names, arguments, self.of(constants)
        if isinstance(value, tuple | list):
            return getattr(value, "_fields", ()), [self.of(item) for item in value]
        if isinstance(value, dict):
            return [self.of(item) for item in value.items()]
        if isinstance(value, frozenset | set):
            return sorted(repr(self.of(item)) for item in value)
        if isinstance(value, bytes | bytearray):
            return hashlib.sha256(value).hexdigest()
        if isinstance(value, np.ndarray):
            contents = value.tolist() if value.dtype.hasobject else value.tobytes()
            return value.dtype.descr, value.shape, self.of(contents)
        if isinstance(value, EnumType):
            return repr(value.__members__)
        if isinstance(value, FunctionType):
            return self.on_function(value)
        if isinstance(value, MethodType):
            return self.of((value.__func__, value.__self__))
        if isinstance(value, type):
            return value.__name__, getattr(value, "_fields", ()), self.of(attributes_of(value))
        if isinstance(value, property):
            return self.of((value.fget, value.fset))
        if isinstance(value, cached_property):
            return self.of(value.func)
        if isinstance(getattr(value, "__name__", None), str):
            return value.__name__, self.of(getattr(value, "__wrapped__", None))
        return self.of_object(value)

    def of_object(self, value: Any) -> object:
        """Describe an object by all that a copy would hold, so that a retrained model differs."""
        try:
            parts = value.__reduce_ex__(4)[1:5]
        except Exception:  # Such as a lock or a connection.
            return type(value).__name__
        return self.of([type(value), *(list(p) if isinstance(p, Iterator) else p for p in parts)])


@cache
def steps_of(code: CodeType) -> tuple[str, tuple[object, ...]]:
    """Give a hash of the instructions, and apart from it the constants that they use, in order.

    A docstring is a constant that no instruction uses, but it moves the others along.
    """
    steps, constants, listed = [], [], instructions_of(code)
    for step, after in zip_longest(listed, listed[1:]):
        is_constant = step.opcode in dis.hasconst
        steps.append((step.opname, None if is_constant else step.arg))
        if is_constant and not (after and after.opname == "STORE_NAME" and after.argval in NOTES):
            constants.append(code.co_consts[step.arg or 0])
    return hashlib.sha256(repr(steps).encode()).hexdigest(), tuple(constants)


def attributes_of(kind: type) -> list[tuple[str, object]]:
    """Give the methods of a class and its bases, and their values unless they are a library's."""
    attributes = []
    for owner in kind.__mro__:
        module = sys.modules.get(owner.__module__)  # A plug-in's is gone once it has loaded.
        is_installed = module and owner.__module__ != "__main__" and is_library(module)
        for name, value in vars(owner).items():
            plain = value.__func__ if isinstance(value, classmethod | staticmethod) else value
            is_setting = not is_installed and not re.fullmatch("__.*__", name)
            if is_setting or isinstance(plain, FunctionType):
                attributes.append((name, plain))
    return attributes
