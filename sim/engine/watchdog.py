"""Give up on a call that never returns, and find its loop."""

import ast
import ctypes
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from traceback import walk_stack
from types import FrameType

from sim.errors import InputError
from sim.jit.translate.kinds import Refused
from sim.jit.translate.sources import definition_of
from sim.mistakes import Mistake, Mistaken, Place, likeliest
from sim.system.garbage import no_collecting

PATIENCE, IDLE_PATIENCE = 10, 6  # Seconds of work for one call; and times that by the clock.
SECONDS_A_LOOK, SAMPLES = 0.1, 20
CURE = (
    "Make sure that every loop can end. If it is only slow, set PLAYTEST_PATIENCE to more seconds."
)


class GaveUp(BaseException):
    """Raised in a thread from outside. A game's own `except Exception` does not stop it."""


@dataclass(eq=False)
class Watch:
    progress: Callable[[], object]
    give_up: Callable[[], None]
    patience: float
    last: object = None
    cpu: float = 0.0
    looks: int = 0  # Time is counted in these, since a laptop may sleep and a job be suspended.

    def look(self) -> None:
        if (now := self.progress()) != self.last or now is None:
            self.last, self.cpu, self.looks = now, time.process_time(), 0
        self.looks += 1
        waited, worked = self.looks * SECONDS_A_LOOK, time.process_time() - self.cpu
        if max(min(worked, waited), waited / IDLE_PATIENCE) > self.patience:
            self.last = None
            self.give_up()


watches: set[Watch] = set()
lock = threading.RLock()
watcher: threading.Thread | None = None


def patience() -> float:
    try:
        return max(float(os.environ.get("PLAYTEST_PATIENCE") or PATIENCE), 0) or PATIENCE
    except ValueError:
        raise InputError("PLAYTEST_PATIENCE must be a number of seconds") from None


@contextmanager
def watched(progress: Callable[[], object], give_up: Callable[[], None]) -> Iterator[None]:
    """Have another thread call `give_up` if `progress` stays the same, unless it gives None."""
    global watcher
    watch = Watch(progress, give_up, patience())
    with lock:
        watches.add(watch)
        if watcher is None or not watcher.is_alive():
            watcher = threading.Thread(target=keep_watch, daemon=True)
            watcher.start()
    try:
        yield
    finally:
        with lock:
            watches.discard(watch)


def keep_watch() -> None:
    global watcher
    while True:
        time.sleep(SECONDS_A_LOOK)
        with lock:
            for watch in watches:
                watch.look()
            if not watches:
                watcher = None
                return


@contextmanager
def python_watched(progress: Callable[[], object]) -> Iterator[None]:
    """Raise in this thread if `progress` stands still, unless a debugger has stopped it."""
    thread, stuck = threading.get_ident(), list[tuple[str, Place | None]]()

    def give_up() -> None:
        stuck.append(stuck_at(thread))
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(GaveUp))

    try:
        with watched(lambda: None if is_debugged(thread) else progress(), give_up):
            yield
    except GaveUp:
        if not stuck:
            raise
        function, place = stuck[0]
        what = f"a loop never ends: {function} is still going after {patience():g} s"
        raise Mistaken(Mistake(what, place, CURE)) from None


def is_debugged(thread: int) -> bool:
    modules = (frame.f_globals.get("__name__") for frame in stack_of(thread))
    return any(str(module).lstrip("_").startswith(("bdb", "pydevd")) for module in modules)


def stack_of(thread: int) -> list[FrameType]:
    with no_collecting():  # In Python 3.11, a collection in here can deadlock (gh-106883).
        top = sys._current_frames().get(thread)
    return [frame for frame, _ in walk_stack(top)] if top else []


def stuck_at(thread: int) -> tuple[str, Place | None]:
    """Sample a thread's stack, and give the name and line of the deepest call that is stuck."""
    seen: dict[FrameType, list[int]] = {}
    for _ in range(SAMPLES):
        for frame in stack_of(thread):
            seen.setdefault(frame, []).append(frame.f_lineno)
        time.sleep(0.01)
    stuck = [frame for frame, lines in seen.items() if len(lines) == SAMPLES]
    places = {Place(f.f_code.co_filename, while_round(f, seen[f])): f for f in stuck}
    place = likeliest(places)
    return places[place].f_code.co_name if place else "one move", place


def while_round(frame: FrameType, lines: list[int]) -> int:
    """Give the line of the innermost `while` that holds all these lines, or else the last one."""
    with suppress(Refused, KeyError):  # Its source is not at hand, or it is a comprehension.
        nodes = ast.walk(definition_of(frame.f_code))
        loops = [node for node in nodes if isinstance(node, ast.While)]
        holding = (
            n.lineno for n in loops if n.lineno <= min(lines) <= max(lines) <= (n.end_lineno or 0)
        )
        return max(holding, default=lines[-1])
    return lines[-1]
