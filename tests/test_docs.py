"""What the manual shows must work."""

import re
import runpy
import shlex
import shutil
from functools import partial
from pathlib import Path

import pytest
from support import run
from typer.testing import CliRunner

import sim
from sim.cli import app
from sim.plugins.registry import bots_of, installed_games
from sim.records.declarations import declared

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


PLAYING = "run", "tune", "balance", "audit", "learn", "worth"
README, TUTORIAL = ROOT / "README.md", ROOT / "docs/tutorial.md"
DECK_BUILDER, WORTH = ROOT / "docs/deck-builder.md", ROOT / "docs/worth.md"


def commands_in(page):
    """Those for a cluster are in `tests/execution/test_dask.py`."""
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    commands = (line.partition(" #")[0].strip() for line in lines if line.startswith("playtest "))
    return [command for command in commands if "--scheduler" not in command]


def run_python_of(page, first=0):
    """With a tenth of the games, where there are many."""
    code = "\n".join(blocks(page, "python")[first:])
    exec(re.sub(r"\b(\d+)_000\b", r"\g<1>00", code), {})


def skip_the_quick_check(monkeypatch):
    """For code that `verify` checks in full. Each check is a new process, which costs a second."""
    monkeypatch.setattr("sim.execution.worker.quick_check", lambda *_: None)


def output_of(command, games):
    words = shlex.split(command)[1:]
    done = CliRunner().invoke(app, words + ["--games", games] * (words[0] in PLAYING))
    assert done.exit_code == 0, (command, done.exception)
    return " ".join(done.stdout.split())


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if commands_in(page) and page not in (TUTORIAL, DECK_BUILDER, WORTH)],
    ids=lambda page: page.name,
)
def test_a_pages_commands_work_in_order(page, undrawn, monkeypatch):
    monkeypatch.setattr("sim.execution.coach.FIRST_WORK", 10**8)
    monkeypatch.setattr("sim.studies.learn.MINUTE", 10**8)
    for experiment in blocks(page, "toml")[:1]:
        Path("mine.toml").write_text(experiment)
    commands = commands_in(page)
    if page == README:  # It repeats some commands of the manual, which need no second try.
        tried = {command for other in PAGES if other != README for command in commands_in(other)}
        commands = [command for command in commands if command not in tried]
    if any(command.startswith("playtest verify") for command in commands):
        skip_the_quick_check(monkeypatch)
    for command in commands:
        for out in re.findall(r" (results/\w+)(?!\S)", command.partition(" --out")[0]):
            if not Path(out).exists():
                run(games=50, sweep={"head_start": [0, 1, 2, 3]}, out=out)
        output_of(command, "50")


def test_the_way_from_a_spreadsheet_finds_the_card_that_is_too_cheap(undrawn):
    Path("notebooks").mkdir()
    shutil.copy(ROOT / "notebooks/cards.csv", "notebooks")
    new, worth = commands_in(WORTH)
    assert commands_in(README)[:2] == [new, worth]
    assert "Read 8 cards" in output_of(new, "")
    told = output_of(worth, "200")
    assert "Forge is too strong" in told
    assert re.search(r"The highest cost at which each is worth taking: [^.]* Forge [5-7],", told)
    run_python_of(WORTH)


def test_the_tutorial_finds_its_games_flaw_with_no_bot_and_mends_it(
    undrawn, brief_training, monkeypatch
):
    """With a tenth of its training, the bot comes near the page's figures."""
    monkeypatch.setattr("sim.execution.coach.ADAPTING", 0.04)
    *game, own_bot = blocks(TUTORIAL, "python")
    Path("owls.py").write_text("\n\n".join(game))
    verify, play, first_run, replay, balance, audit, duel = commands_in(TUTORIAL)
    assert "No mistake found" in output_of(verify, "")
    assert re.search(r"Seat 2, the \w+: 0 points, holding \?", output_of(play, ""))
    assert re.search("tilted towards Foxes.*the seats are fair", output_of(first_run, "60k"))
    assert sim.load("results/owls").games["foxes_win"].mean() == pytest.approx(0.62, abs=0.025)
    assert "The end" in output_of(replay, "")
    told, found = (
        re.search(r"--set owl_start=(\d+)", text)[1] for text in (audit, output_of(balance, "5k"))
    )
    assert abs(int(told) - int(found)) <= 1
    assert re.search(
        "No faction is (clearly )?too strong", output_of(f"{audit} --only pieces", "100k")
    )
    Path("owls.py").write_text("\n\n".join([*game, own_bot]))
    assert "thrifty" in output_of(duel, "50")


def test_the_second_tutorial_quotes_its_template_and_finds_what_it_says(undrawn, monkeypatch):
    skip_the_quick_check(monkeypatch)
    new, verify, first_run, replay, sweep, worth = commands_in(DECK_BUILDER)
    output_of(new, "")
    for block in blocks(DECK_BUILDER, "py"):
        assert block in Path("market.py").read_text()
    assert output_of(verify, "").startswith("A seat cannot see players[rival].deck")
    output_of(first_run, "20")
    assert "buy Purse" in output_of(replay, "")
    output_of(f"{sweep} --out costs", "10k")
    wins = sim.load("costs").win_rates(by="bot").query("bot == 'vandal'")["win"]
    table = re.search(r"\| The Vandal wins \|(.*)", DECK_BUILDER.read_text("utf-8"))[1]
    told = [int(share) / 100 for share in re.findall(r"(\d+)%", table)]
    assert told == pytest.approx(list(wins), abs=0.025)
    assert re.search(r"Vandal [+-]\d.*Intervals", output_of(worth, "50"))


def test_the_page_on_bots_works():
    page = ROOT / "docs/writing-a-bot.md"
    bot, *_ = blocks(page, "python")
    assert len(bot.splitlines()) < 20
    Path("steady.py").write_text(bot)
    results = run(plugins="steady.py", bots=["steady", "random"], games=200)
    assert results.win_rates("bot")["win"][0] > 0.8
    run_python_of(page, first=1)


@pytest.mark.parametrize(("page", "figure"), [("running", "bots"), ("experiments", "seats")])
def test_a_python_tour_works(page, figure, monkeypatch):
    monkeypatch.setattr(sim, "run", partial(sim.run, report=False))  # Unless the tour asks for it.
    run_python_of(ROOT / f"docs/{page}.md")
    assert Path(f"{figure}.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("page", ["search", "audit"])
def test_a_studys_example_works(page):
    run_python_of(ROOT / f"docs/{page}.md")
    assert list(Path("results").glob("*/report.html"))


@pytest.mark.parametrize(("matches", "first_seat_wins"), [(21, 1), (20, 0)])
def test_the_example_game_plays_as_theory_says(matches, first_seat_wins):
    Path("matches.py").write_text(*blocks(ROOT / "docs/writing-a-game.md", "python"))
    rules = {"matches": matches}
    results = run("matches.py", bots="default:slips=0", rules=rules, games=99, report=True)
    assert results.win_rates()["win"][0] == first_seat_wins


@pytest.mark.parametrize("game", installed_games().values(), ids=installed_games())
def test_a_games_page_names_its_rules_and_bots(game):
    text = (ROOT / f"docs/games/{game.name}.md").read_text("utf-8")
    own_bots = [name for name, bot in bots_of(game).items() if bot.game]
    for name in {*declared(game.rules), *own_bots} - {"max_moves"}:
        assert f"`{name}" in text


@pytest.mark.parametrize("game", installed_games())
def test_a_games_page_has_the_tables_that_make_docs_writes(game):
    filled = runpy.run_path(str(ROOT / "docs/fill_tables.py"))["filled"]
    text = (ROOT / f"docs/games/{game}.md").read_text("utf-8")
    assert text == filled(text, game), "run make docs"
    assert text == filled(text.replace("| Kind |", "| Stale |"), game)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
