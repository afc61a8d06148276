import shutil
from pathlib import Path

import pytest

from sim.learning import weights_cache


@pytest.fixture(autouse=True)
def untrained(monkeypatch):
    """Keeps what is learned out of the cache, so each test trains afresh. Clear it to forget."""
    kept = {}
    monkeypatch.setattr(weights_cache, "recall", kept.get)
    monkeypatch.setattr(weights_cache, "note", kept.__setitem__)
    return kept


@pytest.fixture
def quiz():
    return Path(shutil.copy(Path(__file__).with_name("quiz.py"), Path.cwd()))
