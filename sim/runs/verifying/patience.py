"""Give up on a move that never ends, and find its loop."""

import dis
import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from traceback import walk_stack
from types import FrameType
from typing import Any

from sim.kernel.mistakes import Mistake, Mistaken, Place, likeliest
from sim.runs.machine import count_in
from sim.runs.waiting import in_background

PATIENCE, IDLE_PATIENCE = 10, 6  # Seconds of work for one move; and times that by the clock.
LOOKS = 20
CURE = (
    "Make sure that every loop can end. If it is only slow, set PLAYTEST_PATIENCE to more seconds."
)


def patiently(work: Callable[[], Any], progress: Callable[[], int]) -> Any:
    """In a thread that is left behind if `progress` stands still."""
    outcome, thread = in_background(work)
    patience, last = count_in(os.environ.get("PLAYTEST_PATIENCE")) or PATIENCE, None
    while not wait([outcome], 0.1).done:
        if last != progress():
            last, cpu, wall = progress(), time.process_time(), time.monotonic()
        if max(time.process_time() - cpu, (time.monotonic() - wall) / IDLE_PATIENCE) > patience:
            what = f"a loop never ends: one move is still going after {patience} s"
            raise Mistaken(Mistake(what, line_stuck_at(thread), CURE))
    return outcome.result()


def line_stuck_at(thread: threading.Thread) -> Place | None:
    """In the deepest call that never returns."""
    seen: dict[FrameType, list[int]] = {}
    for _ in range(LOOKS):
        for frame, _ in walk_stack(sys._current_frames().get(thread.ident or 0)):
            seen.setdefault(frame, []).append(frame.f_lasti)
        time.sleep(0.01)
    stuck = (frame for frame, offsets in seen.items() if len(offsets) == LOOKS)
    return likeliest(Place(f.f_code.co_filename, while_round(f, seen[f])) for f in stuck)


def while_round(frame: FrameType, offsets: list[int]) -> int:
    """The line of the innermost `while` that holds them all, or failing that the line in hand."""
    steps = {step.offset: step for step in dis.get_instructions(frame.f_code)}
    for step in steps.values():
        is_while = "BACKWARD" in step.opname and steps[step.argval].opname != "FOR_ITER"
        if is_while and step.argval <= min(offsets) and max(offsets) <= step.offset:
            return (step.positions and step.positions.lineno) or frame.f_lineno
    return frame.f_lineno
