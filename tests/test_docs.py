"""What the manual shows must work."""

import re
import shlex
from pathlib import Path
from types import ModuleType

import pytest
from support import run
from typer.testing import CliRunner

from sim.cli.commands import app
from sim.kernel.declarations import declared
from sim.runs import catalog

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


PLAYING = "run", "tune", "balance", "audit"
COMMANDS = [
    line
    for page in PAGES
    for block in blocks(page, "sh")
    for line in block.splitlines()
    if line.startswith("playtest ")
]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_works(command, monkeypatch):
    for out in re.findall(r" (results/\w+)", command.partition(" --out")[0]):
        run(games=50, sweep={"head_start": [0, 1, 2, 3]}, out=out)
    for experiment in blocks(ROOT / "docs/experiments.md", "toml")[: ".toml" in command]:
        Path("mine.toml").write_text(experiment)
    monkeypatch.setattr("sim.results.Results.report", lambda results: "not drawn")
    monkeypatch.setattr("sim.findings.Findings.report", lambda findings: "not drawn")
    words = shlex.split(command, comments=True)[1:]
    done = CliRunner().invoke(app, words + ["--games", "50"] * (words[0] in PLAYING))
    assert done.exit_code == 0, done.exception


@pytest.mark.parametrize(("page", "figure"), [("running", "bots"), ("experiments", "seats")])
def test_a_python_tour_works(page, figure):
    exec(*blocks(ROOT / f"docs/{page}.md", "python"), {})
    assert Path(f"{figure}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("page", ["search", "audit"])
def test_a_studys_example_works(page):
    exec(*blocks(ROOT / f"docs/{page}.md", "python"), {})
    assert list(Path("results").glob("*/report.html"))


@pytest.mark.parametrize(("matches", "first_seat_wins"), [(21, 1), (20, 0)])
def test_the_example_game_plays_as_theory_says(matches, first_seat_wins, monkeypatch):
    module = ModuleType("matches")
    exec(*blocks(ROOT / "docs/writing-a-game.md", "python"), vars(module))
    monkeypatch.setattr(catalog, "plugins", lambda: [module])
    rules = {"matches": matches}
    results = run("matches", bots="default:slips=0", rules=rules, games=99, report=True)
    assert results.win_rates()["win"][0] == first_seat_wins


@pytest.mark.parametrize("game", catalog.games().values(), ids=catalog.games())
def test_a_games_page_names_its_rules_and_bots(game):
    text = (ROOT / f"docs/games/{game.name}.md").read_text("utf-8")
    own_bots = [name for name, bot in catalog.bots(game).items() if bot.game]
    for name in {*declared(game.rules), *own_bots} - {"max_moves"}:
        assert f"`{name}" in text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()
