"""A call to a game's or a bot's function that can be made again, line by line, to place blame."""

import random
import sys
from collections.abc import Callable, Sequence
from types import FrameType
from typing import Any

import numpy as np

from sim.kernel.checking.strict import strict
from sim.kernel.game import Function
from sim.kernel.mistakes import Place, place_of
from sim.kernel.origins import is_generic_file, is_library_file, is_shipped, is_shipped_file

Step = tuple[Place, object]
Look = Callable[[FrameType, object], object]


class Call:
    def __init__(self, function: Function, arguments: Sequence[Any]) -> None:
        self.function, self.arguments = function, arguments
        self.before = self.contents()

    def contents(self) -> list[bytes | None]:
        return [a.tobytes() if isinstance(a, np.void) else None for a in self.arguments]

    def make(self) -> Any:
        """From the arguments as they first were."""
        for argument, was in zip(self.arguments, self.before, strict=True):
            if was is not None:
                np.asarray(argument).reshape(1).view(np.uint8)[:] = np.frombuffer(was, np.uint8)
        return self.function(*map(strict, self.arguments))

    def steps(self, look: Look) -> list[Step]:
        """Each line that it runs, and what `look` makes of things once that line is done."""
        steps: list[Step] = []
        lines: dict[FrameType, int] = {}

        def trace(frame: FrameType, event: str, value: object) -> Any:
            file = frame.f_code.co_filename
            if is_shipped_file(file) != is_shipped(self.function) or is_library_file(file):
                return None
            if event in ("line", "return") and frame in lines and not is_generic_file(file):
                steps.append((Place(file, lines[frame]), look(frame, value)))
            if event == "line":
                lines[frame] = frame.f_lineno
            return trace

        earlier = sys.gettrace()
        sys.settrace(trace)
        try:
            self.make()
        finally:
            sys.settrace(earlier)
        return steps

    def line_that_changes(self, read: Callable[[], object], was: object) -> Place:
        steps = self.steps(lambda *_: read())
        return next((place for place, now in steps if now != was), place_of(self.function))

    def last_line(self) -> Place:
        steps = self.steps(lambda *_: None)
        return steps[-1][0] if steps else place_of(self.function)

    def line_that_parts_from(self, other: "Call") -> Place:
        """The first after which the two have different numbers in hand, or go different ways."""
        pairs = zip(self.steps(numbers_in_hand), other.steps(numbers_in_hand), strict=False)
        return next((one[0] for one, two in pairs if one != two), place_of(self.function))


def numbers_in_hand(frame: FrameType, returned: object) -> object:
    values = [returned, *frame.f_locals.values()]
    return frame.f_lineno, [repr(v) for v in values if isinstance(v, int | float | np.number)]


def foreign_chance() -> object:
    """Where Python's and NumPy's own generators stand."""
    _, key, position, *_ = np.random.get_state()  # noqa: NPY002
    return hash(random.getstate()), key[0], position
