import shutil
from pathlib import Path

import pytest

from sim.learning import library


@pytest.fixture(autouse=True)
def untrained(monkeypatch):
    """Keeps what is learned out of the cache, so each test trains afresh. Clear it to forget."""
    kept = {}
    monkeypatch.setattr(library, "recall", kept.get)
    monkeypatch.setattr(library, "note", kept.__setitem__)
    return kept


@pytest.fixture
def quiz():
    return Path(shutil.copy(Path(__file__).with_name("quiz.py"), Path.cwd()))
