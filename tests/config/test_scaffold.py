import json

import pytest
from support import playtest, run

import sim


@pytest.mark.parametrize("name", [None, "tulpenmania", "pig-head-start", "my idea.toml"])
def test_a_new_experiment_runs_as_it_is_and_overwrites_nothing(name):
    path = sim.new("experiment", name)
    assert len(run(path, games=10).summary()["conditions"]) > 1
    path.write_text("mine")
    with pytest.raises(sim.InputError, match="exists already"):
        sim.new("experiment", name)
    assert path.read_text() == "mine"


def test_the_commands_new_and_run(undrawn):
    assert playtest("new", "experiment", "idea", "--game", "pig").returncode == 0
    done = playtest("run", "idea.toml", "--games", "20", "--sweep", "players=2..3", "--json")
    assert [c["settings"] for c in json.loads(done.stdout)["conditions"]] == [
        {"players": 2},
        {"players": 3},
    ]
