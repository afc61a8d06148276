"""Make a private copy of a plain function and of all that it calls, with a hash of that code.

The hash is of the code in memory. So an edit anywhere takes effect, in a file, a reloaded module
or a notebook cell, which neither numba's cache nor a hash of the files would notice.
"""

import dis
import hashlib
import sys
from collections.abc import Callable, Collection, Mapping
from enum import Enum, EnumType
from functools import cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from sim.kernel.errors import PlayError
from sim.kernel.game import Function
from sim.kernel.records import is_enum

LIBRARIES = {"numpy", "numba", "llvmlite", "scipy", *sys.stdlib_module_names} - {"__main__"}


class Linker:
    """Copies functions, with the `swaps` made. What `verbatim` swaps in is not looked into."""

    def __init__(
        self,
        swaps: Mapping[Function, Function],
        verbatim: Mapping[Function, Any] | None = None,
        jit: Callable[[FunctionType], Any] | None = None,
    ) -> None:
        self.swaps, self.verbatim, self.jit = swaps, verbatim or {}, jit
        self.copies: dict[FunctionType, Any] = {}
        self.callers: list[FunctionType] = []
        self.digest = hashlib.sha256()

    def link(self, value: Any, attributes: Collection[str] = ()) -> Any:
        """The copy of a value, of which its user reads only `attributes`."""
        if isinstance(value, FunctionType):
            if value in self.verbatim:
                return self.verbatim[value]
            value = self.swaps.get(value, value)
        value = getattr(value, "py_func", value)  # Already jitted: start again from its Python.
        if isinstance(value, FunctionType) and is_ours(value.__module__):
            return self.link_function(value)
        if isinstance(value, ModuleType) and is_ours(value.__name__):
            return self.link_namespace(value.__name__, vars(value), attributes)
        if self.jit and is_enum(value):  # numba can index and compare by plain numbers anywhere.
            members = {name: int(member) for name, member in value.__members__.items()}
            return self.link_namespace(value.__name__, members, attributes)
        self.note(fingerprint(value))
        return value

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
        if function in self.callers:
            raise PlayError(
                f"{function.__name__} calls itself, and cached recursion can crash numba. "
                "Write it as a loop."
            )
        if function not in self.copies:
            self.callers.append(function)
            code = function.__code__
            attributes = names_in(code, "LOAD_ATTR", "LOAD_METHOD")
            self.note(fingerprint((code, function.__defaults__, function.__kwdefaults__)))
            scope = {"__name__": __name__}
            for name in names_in(code, "LOAD_GLOBAL"):
                if name in function.__globals__:
                    self.note(name)
                    scope[name] = self.link(function.__globals__[name], attributes)
            cells = tuple(
                CellType(self.link(cell.cell_contents, attributes))
                for cell in function.__closure__ or ()
            )
            copy = FunctionType(code, scope, None, function.__defaults__, cells)
            copy.__kwdefaults__ = function.__kwdefaults__
            copy.__qualname__ = f"{function.__name__}_{len(self.copies)}"
            self.copies[function] = self.jit(copy) if self.jit else copy
            self.callers.pop()
        self.note(list(self.copies).index(function))
        return self.copies[function]

    def note(self, fact: object) -> None:
        self.digest.update(repr(fact).encode() + b";")


def code_hash(entry: Function, swaps: Mapping[Function, Any]) -> str:
    linker = Linker(swaps)
    linker.link(entry)
    return linker.digest.hexdigest()


def is_ours(module: str | None) -> bool:
    return (module or "").partition(".")[0] not in LIBRARIES


@cache
def names_in(code: CodeType, *operations: str) -> list[str]:
    inner = (names_in(item, *operations) for item in code.co_consts if isinstance(item, CodeType))
    own = {step.argval for step in dis.get_instructions(code) if step.opname in operations}
    return sorted(own.union(*inner))


def fingerprint(value: Any) -> object:
    """What a value means to the compiler, without file names, line numbers or addresses."""
    if isinstance(value, CodeType):
        arguments = value.co_varnames[: value.co_argcount + value.co_kwonlyargcount]
        parts = value.co_code, value.co_exceptiontable, value.co_names, arguments
        return parts, fingerprint(value.co_consts)
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", ()), [fingerprint(item) for item in value]
    if isinstance(value, np.ndarray):
        return value.dtype.descr, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, EnumType):
        return repr(value.__members__)
    if isinstance(value, frozenset | set):
        return sorted(map(repr, value))
    if isinstance(value, Enum) or not hasattr(value, "__name__"):
        return repr(value)
    return getattr(value, "__module__", None), value.__name__, getattr(value, "_fields", ())
