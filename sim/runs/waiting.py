"""Compiled code ignores Ctrl-C, and numba can swallow it. So the main thread only waits."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

SECONDS_TO_STOP = 0.5
Result = TypeVar("Result")


def in_background(work: Callable[[], Result]) -> tuple[Future[Result], threading.Thread]:
    """In a thread that does not keep the process alive."""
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
