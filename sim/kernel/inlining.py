"""Shipped functions that are only ever inlined, compiled no further than they need to be.

numba would optimise each, and make machine code of it, with all that it calls, at every level.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class NoMachine:
    def set_env(self, name: str, environment: object) -> None:
        """Only code that calls back to Python, as `print` does, needs one."""


class Unbuilt(JITCodeLibrary):  # type: ignore[misc]
    codegen = NoMachine()

    def _optimize_final_module(self) -> None: ...

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class ForInlining(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, target, Unbuilt(target.codegen(), "inlined"), *others)
