"""The pages of results/findings, and what makes them. No game is played."""

import re
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from findings import page as shared
from findings.page import Estimate, FalseClaim, Page
from sim.plugins.registry import installed_games, ready_experiments
from sim.reporting import charts

PUBLISHED = Path(__file__).parent.parent / shared.FOLDER
TEXT = "# Birds\n\n**The seats\nare fair.** So they are.\n\n- One\n  point.\n- Two.\n\n| a |\n| b |"


def test_an_interval_is_rounded_outwards_on_its_longer_side():
    rate = Estimate(0.25, 0.2459, 0.252)
    assert (rate.percent, (-rate).points) == ("25.0% ± 0.5", "−25.0 ± 0.5")
    assert shared.percents([Estimate(0.75, 0.749, 0.751), rate]) == "75.0, 25.0% (± 0.5)"


def test_shares_and_quantiles_have_the_textbooks_intervals():
    assert shared.share(pd.Series([True, False] * 50)) == pytest.approx((0.5, 0.4038, 0.5962), 1e-3)
    assert shared.quantile(pd.Series(range(1, 101)), 0.5) == (50, 40, 61)


def test_a_page_has_its_figures_its_commands_and_a_line_in_the_index(monkeypatch):
    seats = [{"seat": 1, "win": 0.5, "low": 0.4, "high": 0.6}]
    summary = {"conditions": [{"settings": {"variant": "printed"}, "seats": seats}]}
    asked = {}
    results = SimpleNamespace(out=Path(), summary=lambda: summary)
    monkeypatch.setattr("sim.run", lambda name, **options: asked.update(options) or results)
    page = Page("birds", jobs=1)
    (first,) = page.run("birds-seats", seed=7, rules={"may_pass": "never"})["printed"].seats
    page.claim("The seats are fair", first.within(0.4, 0.6))
    text = page.save(f"{TEXT}\n\n{page.figure('seats', charts.chart('Seats', 1))}").read_text()
    assert asked["jobs"] == 1
    assert "- One point.\n- Two.\n\n| a |\n| b |\n\n![Seats](birds-seats.png)" in text
    assert "playtest run birds-seats --seed 7 --set may_pass=never\n" in text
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
