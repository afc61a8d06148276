"""A designer's own study, as a Python file."""

import json
import re
from pathlib import Path

import pytest
from support import playtest, run

import sim

MANUAL = (Path(__file__).parents[2] / "docs/experiments.md").read_text("utf-8")
(EXAMPLE,) = re.findall(r"```py\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_manuals_study_stores_its_runs_and_findings(encoding):
    Path("dice.py").write_text(EXAMPLE, encoding, newline="\r\n")
    found = run("dice.py", games=500, seed=3, rules={"target": 50})
    plain = run(bots="default", games=500, seed=3, rules={"target": 50, "sides": 8})
    assert found.findings["size"][2] == pytest.approx(plain.win_rates()["win"][0] - 0.5)
    assert "--set target=50 --set sides=8" in found.findings["command"][2]
    assert len(list(found.out.glob("d*/manifest.json"))) == 3
    assert sim.load(found.out).summary() == found.summary()


def test_the_command_prints_the_findings_and_writes_the_page():
    Path("dice.py").write_text(EXAMPLE)
    summary = json.loads(playtest("run", "dice.py", "--games", "99", "--json").stdout)
    assert {"question", "answer", "size", "low", "high", "command"} <= summary["findings"][0].keys()
    assert "playtest run dice.py --games 99" in Path(summary["out"], "report.html").read_text(
        "utf-8"
    )


def test_an_export_keeps_every_table_whatever_its_title():
    study = sim.Study("pig", report=False)
    titles = ["Очки", "Победы", "Seat 1's edge", "Seat 1's edge", "勝" * 90]
    for size, title in enumerate(titles):
        study.show("誰" * 90 if size == 4 else "Who?", title, {"": {"a": [size] * 3}}, kind="table")
    names = {path.name for path in study.finish().export("files")}
    assert {"who-очки.csv", "who-победы.csv", "who-seat-1s-edge.csv"} < names
    assert len(names) == len(titles) + 1  # And the table of findings.


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("x = 1", sim.InputError, "must define a function study"),
        ("def study(:", sim.InputError, "mine.py, line 1: invalid syntax"),
        ("def study(): ...", sim.InputError, "takes no option bots"),
        (EXAMPLE, sim.InputError, "takes no option bots"),
        ("def study(**options):\n    1 / 0", sim.PlayError, "line 2: ZeroDivisionError"),
    ],
)
def test_a_study_that_cannot_run_says_why(text, error, message):
    Path("mine.py").write_text(text)
    with pytest.raises(error, match=message):
        run("mine.py", bots="random")


def test_a_map_draws_its_break_even_line_where_the_cells_cross_zero():
    from sim.reporting.study import chart_of

    study = sim.Study("pig", progress=False)
    gains = {bonus: {cost: [bonus - cost - 0.5] * 3 for cost in (10, 2, 1)} for bonus in (10, 1, 2)}
    study.show("Worth it?", "Gain", gains, kind="map", label="Cost | Bonus | Gain")
    axes = chart_of(study.finish()._study.figures[0]).axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Cost", "Bonus")
    assert [label.get_text() for label in axes.get_yticklabels()] == ["1", "2", "10"]
    (line,) = axes.collections[0].get_paths()
    assert [0, 0.5] in line.vertices.tolist()  # At a cost of 1, halfway from a bonus of 1 to 2.
    with pytest.raises(sim.InputError, match='needs numbers, not "cheap"'):
        study.show("Worth it?", "Gain", {1: {"cheap": [0, 0, 0]}}, kind="map")
