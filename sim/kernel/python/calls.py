"""A call to a game's or a bot's function that can be made again, line by line, to place blame."""

import random
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

import numpy as np

from sim.kernel.game import BaseRules, Function
from sim.kernel.mistakes import GENERATED, Place, place_of
from sim.kernel.origins import is_generic_file, is_library_file, is_shipped, is_shipped_file
from sim.kernel.packing import is_numpy, packed, slot_in, unpack

Step = tuple[Place, Any]
Look = Callable[[FrameType, object, Sequence[Any]], object]  # Also given the call's arguments.


class Call:
    """It keeps its arguments as they were before it was made."""

    def __init__(self, function: Function, arguments: Sequence[Any]) -> None:
        self.function, self.arguments = function, arguments
        self.before = contents(arguments)

    def make(self) -> Any:
        return self.function(*self.arguments)

    def copies(self) -> list[Any]:
        pairs = zip(self.arguments, self.before, strict=True)
        return [argument if was is None else like(argument, was) for argument, was in pairs]

    def make_again(self) -> Any:
        return self.function(*self.copies())

    def steps(self, look: Look) -> list[Step]:
        """Each line that it runs, and what `look` makes of things once that line is done."""
        steps: list[Step] = []
        lines: dict[FrameType, int] = {}
        arguments = self.copies()

        def trace(frame: FrameType, event: str, value: object) -> Any:
            file = frame.f_code.co_filename
            if is_shipped_file(file) != is_shipped(self.function) or is_library_file(file):
                return None
            if is_generic_file(file) or file == GENERATED != self.function.__code__.co_filename:
                return None
            if event in ("line", "return") and frame in lines:
                steps.append((Place(file, lines[frame]), look(frame, value, arguments)))
            if event == "line":
                lines[frame] = frame.f_lineno
            return trace

        earlier = sys.gettrace()
        sys.settrace(trace)
        try:
            self.function(*arguments)
        finally:
            sys.settrace(earlier)
        return steps

    def line_that_changes(self, read: Callable[[Sequence[Any]], object], was: object) -> Place:
        steps = self.steps(lambda _, __, arguments: read(arguments))
        return next((place for place, now in steps if now != was), place_of(self.function))

    def line_that_settles(self, read: Callable[[Sequence[Any]], object]) -> Place:
        """The one after which `read` gives what it gives at the end, and goes on giving it."""
        steps = self.steps(lambda _, __, arguments: read(arguments))
        while steps[1:] and steps[-2][1] == steps[-1][1]:
            steps.pop()
        return steps[-1][0] if steps else place_of(self.function)

    def last_line(self) -> Place:
        steps = self.steps(lambda *_: None)
        return steps[-1][0] if steps else place_of(self.function)

    def line_that_parts_from(self, other: "Call") -> Place:
        """The first after which the two have different numbers in hand, or go different ways."""
        pairs = zip(self.steps(values_in_hand), other.steps(values_in_hand), strict=False)
        return next((one[0] for one, two in pairs if one != two), place_of(self.function))


def contents(arguments: Sequence[Any]) -> list[bytes | None]:
    """Of each record that can change."""
    return [None if isinstance(own, int | BaseRules) else packed(own) for own in arguments]


def like(record: Any, words: bytes) -> Any:
    if is_numpy(record):
        return np.frombuffer(bytearray(words), record.dtype)[0]
    return unpack(slot_in(record), words)


def values_in_hand(frame: FrameType, returned: object, _: object) -> object:
    values = [returned, *frame.f_locals.values()]
    return frame.f_lineno, [repr(v) for v in values if isinstance(v, int | float | str | np.number)]


def foreign_chance(*_: object) -> object:
    """Where Python's and NumPy's own generators stand."""
    state: Any = np.random.get_state()  # noqa: NPY002
    return hash(random.getstate()), state[1][0], state[2]
