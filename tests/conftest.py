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

GAMES = Path(__file__).parent / "games"


def pytest_addoption(parser):
    parser.addoption("--retell", action="store_true", help="write the playthroughs again")
    parser.addoption("--thorough", action="store_true", help="also run the slowest studies")
    parser.addoption("--game", help="run only the tests of this shipped game")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Put each game's tests in one group, so that one process compiles it and no other waits."""
    for item in items:
        if item.path.parent.parent == GAMES and not group_of(item):
            item.add_marker(pytest.mark.xdist_group(item.path.parent.name.replace("_", "-")))
    if game := config.getoption("--game"):
        game = game.replace("_", "-")
        config.hook.pytest_deselected(items=[item for item in items if group_of(item) != game])
        items[:] = [item for item in items if group_of(item) == game]


def group_of(item):
    mark = item.get_closest_marker("xdist_group")
    return mark.args[0] if mark else None


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def thorough(request):
    if not request.config.getoption("--thorough"):
        pytest.skip("takes minutes: run it with --thorough")


@pytest.fixture
def undrawn(monkeypatch):
    """Skips the drawing of pages, for a test that looks at none."""
    monkeypatch.setattr("sim.results.Results.report", lambda results: "not drawn")
    monkeypatch.setattr("sim.results.Findings.report", lambda findings: "not drawn")


@pytest.fixture
def brief_training(monkeypatch):
    """Gives `learned` a tenth of its time, for a test that does not need it at its best."""
    monkeypatch.setattr("sim.execution.coach.FIRST_WORK", 24 * 10**8)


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
        monkeypatch.setattr(registry, "installed_games", lambda *_: games)
        monkeypatch.setattr(registry, "installed_modules", lambda *_: modules)
        monkeypatch.setattr("sim.execution.worker.quick_check", lambda *_: None)

    return add
