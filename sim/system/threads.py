"""Runs work in other threads.

Compiled code ignores Ctrl-C, and numba can swallow it. So the main thread only waits.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from typing import TypeVar

from joblib import Parallel, delayed

SECONDS_TO_STOP = 0.5
Result = TypeVar("Result")
Item = TypeVar("Item")


def in_background(work: Callable[[], Result]) -> tuple[Future[Result], threading.Thread]:
    """Start work in a thread that does not keep the process alive."""
    outcome: Future[Result] = Future()

    def background() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    thread = threading.Thread(target=background, daemon=True)
    thread.start()
    return outcome, thread


def off_main_thread(work: Callable[[], Result], halt: Callable[[], None] | None = None) -> Result:
    outcome, _ = in_background(work)
    try:
        while not wait([outcome], 0.1).done:
            pass
    finally:
        if halt and not outcome.done():
            halt()
            wait([outcome], SECONDS_TO_STOP)
    return outcome.result()


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int
) -> Iterator[Result]:
    if min(jobs, len(items)) < 2:
        yield from map(work, items)
        return
    parallel = Parallel(min(jobs, len(items)), backend="threading", return_as="generator")
    yield from parallel(delayed(work)(item) for item in items)
