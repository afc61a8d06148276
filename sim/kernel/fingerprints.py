"""What a value means to the code that reads it: no docstrings, files, lines or addresses."""

import dis
import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from enum import Enum, EnumType
from functools import cache, cached_property
from itertools import zip_longest
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

from sim.kernel.origins import is_library

DEEPEST = 40
NOTES = "__doc__", "__firstlineno__"  # What the body of a class stores about its source.
PLAIN = int, float, complex, str, type(None), type(...), range, slice, Enum, np.number, np.dtype


class Printer:
    """`on_function` gives the fingerprint of a function that is met inside a value."""

    def __init__(self, on_function: Callable[[FunctionType], object]) -> None:
        self.on_function = on_function
        self.inside: list[int] = []

    def of(self, value: Any) -> object:
        if isinstance(value, PLAIN):
            return repr(value)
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
        """By all that a copy of it would hold, so that a retrained model is another model."""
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
    steps, constants, listed = [], [], list(dis.get_instructions(code))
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
