from pathlib import Path

import pytest
from support import run

import sim
from sim.config.scaffold import heading_of
from sim.plugins.registry import ready_experiments

READY = [
    pytest.param(name, marks=pytest.mark.xdist_group(heading_of(path)["game"]))
    for name, path in ready_experiments().items()
    if path.suffix == ".toml"
]


@pytest.mark.parametrize("name", READY)
def test_a_ready_experiment_runs_and_is_listed_with_its_game(name):
    results = run(name, games=20, trace=0)
    game = results.summary()["game"]
    assert len(results.summary()["conditions"]) > 1 and results.out.name.startswith(name)
    assert name in sim.describe(game)
    assert f"`{name}`" in (Path(__file__).parents[2] / f"docs/games/{game}.md").read_text("utf-8")
