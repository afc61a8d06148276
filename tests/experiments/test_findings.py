"""The pages of results/findings, and what makes them."""

import re
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from experiments.findings import page as shared
from experiments.findings.page import FalseClaim, Page
from sim import Estimate
from sim.config.scaffold import heading_of
from sim.engine.match import Match
from sim.plugins.registry import installed_games, ready_experiments
from sim.reporting import charts

PUBLISHED = Path(__file__).parents[2] / shared.FOLDER
TEXT = "# Birds\n\n**The seats\nare fair.** So they are.\n\n- One\n  point.\n- Two.\n\n| a |\n| b |"


def test_an_interval_is_rounded_outwards_on_its_longer_side():
    rate = Estimate(0.25, 0.2459, 0.252)
    assert (shared.percent(rate), shared.points(-rate)) == ("25.0% ± 0.5", "−25.0 ± 0.5")
    assert shared.percents([Estimate(0.75, 0.749, 0.751), rate]) == "75.0, 25.0% (± 0.5)"


def test_a_quantile_has_the_textbooks_interval():
    assert shared.quantile(pd.Series(range(1, 101)), 0.5) == Estimate(50, 40, 61)


def test_a_table_keeps_its_cells_as_they_are_written():
    header, rule, row = shared.table(["Players", "Price"], [[3, "1.50"]]).splitlines()
    assert (header.split(), set(rule)) == (["|", "Players", "|", "Price", "|"], {"|", "-"})
    assert row.split() == ["|", "3", "|", "1.50", "|"]


def of_its_game(design):
    """Group a page with the tests of its game, whose builds it then shares."""
    first = re.search(r"playtest \w+ (\S+)", (PUBLISHED / f"{design}.md").read_text("utf-8"))[1]
    game = first if first in installed_games() else heading_of(ready_experiments()[first])["game"]
    return pytest.param(design, marks=pytest.mark.xdist_group(game))


@pytest.mark.parametrize("design", [of_its_game(design) for design in shared.designs()])
def test_a_page_is_made_from_refereed_games_at_a_tiny_size(design, monkeypatch):
    monkeypatch.setitem(Match.__init__.__kwdefaults__, "checked", True)
    monkeypatch.setattr("sim.execution.coach.FIRST_WORK", 10**8)
    page = Page(design, share=0.002, jobs=1, progress=False)
    text = import_module(f"experiments.findings.{design.replace('-', '_')}").write(page)
    draft = page.save(text).read_text("utf-8")
    published = (PUBLISHED / f"{design}.md").read_text("utf-8")
    for part in r"(?m)^#+ .+", r"(?m)\]\((.+\.png)\)$", r"(?m)^playtest \w+ \S+":
        assert re.findall(part, draft) == re.findall(part, published)
    assert [words for words, _ in page.claims if words not in published] == []
    assert {path.name for path in shared.DRAFTS.glob("*.png")} == set(page.figures)
    assert "no longer holds" in draft  # So few games cannot bear out every claim.
    assert not shared.FOLDER.exists()


def test_a_page_seats_the_bot_that_it_tuned_and_the_rules_that_it_balanced():
    page = Page("pig", jobs=1, progress=False)
    bot = page.tune("pig", bots="hold_at", vary="total=2,20", games=2000, trials=2)
    rules = page.balance("pig", bots=bot, vary="head_start=5,60", games=2000, trials=2)
    case = page.run("pig", bots=bot, rules=rules, games=100)[()]
    assert case.experiment.bots[0].knobs["total"] == 20
    assert case.rule("head_start") == 5
    assert not case.has_learned
    assert page.commands[0] == (
        "playtest tune pig --bot hold_at --vary total=2,20 --games 2000 --trials 2"
    )


def test_a_page_has_its_figures_its_commands_and_a_line_in_the_index(monkeypatch):
    seats = [{"seat": 1, "win": 0.5, "low": 0.4, "high": 0.6}]
    summary = {"conditions": [{"settings": {"variant": "printed"}, "seats": seats}]}
    asked = {}
    results = SimpleNamespace(out=Path(), summary=lambda: summary)
    monkeypatch.setattr("sim.run", lambda name, **options: asked.update(options) or results)
    page = Page("birds", jobs=1)
    (first,) = page.run("birds-checks", seed=7, rules={"may_pass": "never"})["printed"].seats
    page.claim("The seats are fair", shared.within(first, 0.4, 0.6))
    text = page.save(f"{TEXT}\n\n{page.figure('seats', charts.chart('Seats', 1))}").read_text()
    assert asked["jobs"] == 1
    assert "- One point.\n- Two.\n\n| a |\n| b |\n\n![Seats](birds-seats.png)" in text
    assert "playtest run birds-checks --seed 7 --set may_pass=never\n" in text
    assert (shared.FOLDER / "birds-seats.png").exists()
    shared.write_index()
    index = (shared.FOLDER / "README.md").read_text()
    assert index.endswith("- [Birds](birds.md): The seats are fair.\n")


@pytest.mark.parametrize(
    ("words", "checks", "message"),
    [
        ("The seats are fair", [True, False], 'birds: "The seats are fair" no longer holds'),
        ("The seats are fair", [], "no longer holds"),
        ("It drags", [True], 'birds: "It drags" is not on the page'),
    ],
)
def test_a_false_or_missing_claim_stops_the_page(words, checks, message):
    page = Page("birds")
    page.claim(words, *checks)
    with pytest.raises(FalseClaim, match=message):
        page.save(TEXT)
    assert not shared.FOLDER.exists()


@pytest.mark.parametrize("design", shared.designs())
def test_a_published_page_is_indexed_and_names_shipped_experiments(design):
    text = (PUBLISHED / f"{design}.md").read_text("utf-8")
    assert f"]({design}.md)" in (PUBLISHED / "README.md").read_text("utf-8")
    assert 1 <= text.count("![") <= 2
    named = set(re.findall(r"playtest run (\S+)", text)) - set(installed_games())
    assert set() < named <= set(ready_experiments())


def test_no_page_is_a_ready_experiment():
    assert {path.parent.name for path in ready_experiments().values()} == {"experiments"}
    assert "findings" not in ready_experiments()


def test_every_link_leads_somewhere_and_every_file_is_linked():
    texts = (page.read_text("utf-8") for page in PUBLISHED.glob("*.md"))
    targets = {target for text in texts for target in re.findall(r"\]\(([^)#]+)", text)}
    assert [target for target in targets if not (PUBLISHED / target).exists()] == []
    assert {file.name for file in PUBLISHED.iterdir()} - targets == {"README.md"}


def test_the_readme_quotes_the_pages_as_they_stand():
    readme = (PUBLISHED.parent.parent / "README.md").read_text("utf-8")
    quoted = re.findall(r"^- \*\*\[.+?\]\(results/findings/(.+?)\)(.+\n .+)", readme, re.MULTILINE)
    assert len(quoted) == 3
    for name, words in quoted:
        figures = re.findall(r"[\d.]+% ± [\d.]*\d", words)
        assert figures and all(own in (PUBLISHED / name).read_text("utf-8") for own in figures)
