"""What a value means to the code that reads it, without file names, line numbers or addresses."""

import hashlib
from collections.abc import Callable, Iterator
from enum import Enum, EnumType
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

DEEPEST = 40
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
            parts = value.co_code, value.co_exceptiontable, value.co_names, arguments
            return parts, self.of(value.co_consts)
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
            own = (getattr(v, "__func__", v) for v in vars(value).values())
            methods = [method for method in own if isinstance(method, FunctionType)]
            return value.__name__, getattr(value, "_fields", ()), self.of(methods)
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
