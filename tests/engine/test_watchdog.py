import subprocess
import sys
import time

import pytest

from sim.engine.watchdog import python_watched
from sim.mistakes import Mistaken


def spin():
    """It does end, so that a watchdog which never acts fails the test and does not hang it."""
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        pass


def test_a_stuck_loop_is_named_even_if_a_comprehension_called_it(monkeypatch):
    monkeypatch.setenv("PLAYTEST_PATIENCE", "0.2")
    with pytest.raises(Mistaken, match="spin is still going") as raised, python_watched(lambda: 0):
        list(spin() for _ in range(1))
    assert raised.value.mistake.place.line == spin.__code__.co_firstlineno + 3


COLLECTING_AT_EVERY_STEP = """
import gc, sys, threading
from sim.engine.watchdog import stack_of

class Cycle:
    def __init__(self):
        self.itself, self.local = self, threading.local()

for threshold in range(1, 30):
    gc.collect(0)
    gc.set_threshold(threshold)
    Cycle()
    assert stack_of(threading.get_ident())
"""


def test_a_look_at_a_stack_cannot_deadlock_with_the_garbage_collector():
    subprocess.run([sys.executable, "-c", COLLECTING_AT_EVERY_STEP], check=True, timeout=120)
