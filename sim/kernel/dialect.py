"""Where compiled Python differs from a beginner's: what we supply, and what we refuse at once."""

import dis
from collections.abc import Iterable, Iterator
from contextlib import suppress
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from sim.kernel.mistakes import CannotCompile, Mistake, Place

MAKING_DICTS = "BUILD_MAP", "BUILD_CONST_KEY_MAP", "BUILD_SET"
MOST_TOLD = 12
GENERATOR = "compiled code has no generators", "Put [brackets] round it."
COMPREHENSION = "compiled code has no set comprehensions", "Write set([...]) with a list inside."
AS_LIST = "Make it a list of numbers, indexed from 0, or a component table."


def any_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110 - This is what stands in for `any`.
        if item:
            return True
    return False


def all_of(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


BUILT_INS = {"any": any_of, "all": all_of}  # numba lacks them.


def constant(value: Any) -> Any:
    """numba takes a constant array, but no constant list or range."""
    if isinstance(value, list | range):
        with suppress(ValueError):
            return array if (array := np.array(value)).dtype.kind in "bif" else value
    return value


def refuse_foreign(functions: Iterable[FunctionType], *, is_bot: bool) -> None:
    """All in one message, where numba would take a compile to find each."""
    found = [own for f in functions for own in foreign_in(f.__code__, f.__globals__, is_bot)]
    firsts = {own.what if own.cure == AS_LIST else own: own for own in reversed(found)}
    if told := sorted(firsts.values(), key=lambda own: own.place or ())[:MOST_TOLD]:
        raise CannotCompile(told[0]._replace(cure="\n".join([told[0].cure, *map(str, told[1:])])))


def foreign_in(code: CodeType, scope: dict[str, Any], is_bot: bool) -> Iterator[Mistake]:
    """A bot with a dict plays as Python: numba's own are slow to compile, and differ."""
    for step in dis.get_instructions(code):
        place = Place(code.co_filename, (step.positions and step.positions.lineno) or 1)
        if step.opname == "LOAD_GLOBAL" and isinstance(scope.get(step.argval), dict | set):
            what = f"compiled code cannot read the {type(scope[step.argval]).__name__}"
            yield Mistake(f"{what} {step.argval}", place, AS_LIST)
        elif step.opname in MAKING_DICTS and is_bot:
            yield Mistake("it makes a dict or a set", place, "Use a list.")
        elif step.opname == "SET_ADD":
            yield Mistake(COMPREHENSION[0], place, COMPREHENSION[1])
        elif isinstance(step.argval, CodeType):
            if step.argval.co_name == "<genexpr>":
                yield Mistake(GENERATOR[0], place, GENERATOR[1])
            yield from foreign_in(step.argval, scope, is_bot)
