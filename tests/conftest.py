import gc
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

os.environ["PLAYTEST_CACHE"] = str(Path(__file__).parent.parent / ".build_cache")
gc.set_threshold(100_000, 20, 20)  # A worker holds many builds, which are slow to look through.
settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--retell", action="store_true", help="write the playthroughs again")
    parser.addoption("--thorough", action="store_true", help="also run the slowest studies")
    parser.addoption("--game", help="run only the tests of this shipped game")


def pytest_collection_modifyitems(config, items):
    if game := config.getoption("--game"):
        config.hook.pytest_deselected(items=[item for item in items if not is_about(game, item)])
        items[:] = [item for item in items if is_about(game, item)]


def is_about(game, item):
    """Its own files, and its cases of the tests that every game has."""
    is_own = f"{item.path.stem}_".startswith(f"test_{game.replace('-', '_')}_")
    return is_own or any(mark.args == (game,) for mark in item.iter_markers("xdist_group"))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def thorough(request):
    if not request.config.getoption("--thorough"):
        pytest.skip("takes minutes: run it with --thorough")


@pytest.fixture
def install(monkeypatch):
    """Adds games and bots to the shipped ones, unchecked. A game takes its namesake's place."""
    from sim.plugins import registry
    from sim.plugins.registry import installed_games, installed_modules

    def add(*parts):
        games = installed_games() | {part.name: part for part in parts if hasattr(part, "setup")}
        modules = [
            SimpleNamespace(**{f"part{n}": p for n, p in enumerate(parts)}),
            *installed_modules(),
        ]
        monkeypatch.setattr(registry, "games", lambda: games)
        monkeypatch.setattr(registry, "plugins", lambda: modules)
        monkeypatch.setattr("sim.execution.worker.quick_check", lambda *_: None)

    return add
