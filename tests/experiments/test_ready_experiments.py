import re
from pathlib import Path

import pytest
from support import run

import sim
from experiments.findings.page import FOLDER
from sim.config.scaffold import heading_of
from sim.engine.match import Match
from sim.plugins.registry import ready_experiments

ROOT = Path(__file__).parents[2]
GAME_OF = {
    name: heading_of(path)["game"]
    for name, path in ready_experiments().items()
    if path.suffix == ".toml"
}
FINDINGS = "".join(page.read_text("utf-8") for page in (ROOT / FOLDER).glob("*.md"))
ON_A_PAGE = re.findall(r"(?m)^playtest run (\S+)", FINDINGS)  # `test_findings.py` runs these.


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.xdist_group(game))
        for name, game in GAME_OF.items()
        if name not in ON_A_PAGE
    ],
)
def test_a_ready_experiment_runs_with_a_referee(name, monkeypatch):
    monkeypatch.setitem(Match.__init__.__kwdefaults__, "checked", True)
    results = run(name, games=20, trace=0)
    assert len(results.summary()["conditions"]) > 1 and results.out.name.startswith(name)


@pytest.mark.parametrize("game", sorted(set(GAME_OF.values())))
def test_a_games_ready_experiments_are_listed_with_it(game):
    told, page = sim.describe(game), (ROOT / f"docs/games/{game}.md").read_text("utf-8")
    own = [name for name in GAME_OF if GAME_OF[name] == game]
    assert [name for name in own if name not in told or f"`{name}`" not in page] == []
