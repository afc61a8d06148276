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
