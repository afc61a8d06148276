"""Studies as Python files: a designer's own, and the shipped ones."""

import json
import re
from pathlib import Path

import pytest
from support import playtest, run

import sim
from strategies.quacks.tuned import read_tuned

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
    trial_runner = sim.Study("pig", report=False)
    titles = ["Очки", "Победы", "Seat 1's edge", "Seat 1's edge", "勝" * 90]
    for size, title in enumerate(titles):
        trial_runner.show(
            "誰" * 90 if size == 4 else "Who?", title, {"": {"a": [size] * 3}}, kind="table"
        )
    names = {path.name for path in trial_runner.finish().export("files")}
    assert {"who-очки.csv", "who-победы.csv", "who-seat-1s-edge.csv"} < names
    assert len(names) == len(titles) + 1  # And the table of findings.


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("x = 1", sim.InputError, "must define a function study"),
        ("def study(:", sim.InputError, "is not Python"),
        ("def study(): ...", sim.InputError, "takes no option bots"),
        (EXAMPLE, sim.InputError, "takes no option bots"),
        ("def study(**options):\n    1 / 0", sim.PlayError, "line 2: ZeroDivisionError"),
    ],
)
def test_a_study_that_cannot_run_says_why(text, error, message):
    Path("mine.py").write_text(text)
    with pytest.raises(error, match=message):
        run("mine.py", bots="random")


def copy_of(name, old, new):
    path = sim.new("experiment", name)
    text = path.read_text("utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), "utf-8")
    return path


@pytest.mark.xdist_group("quacks")
def test_the_pumpkin_study_answers_each_question_for_each_book():
    assert "pumpkin-books" in sim.describe("quacks")
    found = run("pumpkin-books", games=60, players=2, report=True)
    counts = found.findings["question"].value_counts(sort=False)
    assert counts.tolist() == [7, 7, 7, 7, 4, 9]
    assert counts.index[0] == "The books at a glance"

    (red,) = found.out.glob("red-worth-*/")
    seats = sim.load(red).seats.query("variant == 'pumpkin'")
    without = seats[seats["bot"] == "without"]
    assert without["red_bought"].sum() == 0 < seats["red_bought"].sum()
    assert found.findings["size"][2] == pytest.approx(0.5 - without["win"].mean())

    usual = {row["name"]: row["coins"] for row in manifest_in(red)["experiment"]["rules"]["prices"]}
    for answer in found.findings["answer"][:7]:
        colour, tag = re.match(r"Pumpkin (\w+), at ([\d/]+)", answer).groups()
        printed = (str(v) for k, v in usual.items() if re.match(f"{colour}.*_pumpkin", k))
        assert tag == "/".join(printed)


def manifest_in(folder):
    return json.loads((folder / "manifest.json").read_text("utf-8"))


@pytest.mark.xdist_group("quacks")
def test_the_tuning_writes_what_the_bot_reads():
    path = copy_of(
        "quacks-tuning", "USUAL_BOOKS =", 'TRIALS, BOOKS = 9, {"red": SETS[::4]}\nUSUAL_BOOKS ='
    )
    found = run(path, games=40)
    rows = [line.split(",")[:3] for line in (found.out / "tuned.csv").read_text().splitlines()[1:]]
    assert [" ".join(row) for row in rows] == [
        *("all set1 false", "red set1 true", "red pumpkin false", "red pumpkin true")
    ]
    assert read_tuned(found.out / "tuned.csv").any()


def test_a_map_draws_its_break_even_line_where_the_cells_cross_zero():
    from sim.reporting.study import chart_of

    trial_runner = sim.Study("pig", progress=False)
    gains = {bonus: {cost: [bonus - cost - 0.5] * 3 for cost in (10, 2, 1)} for bonus in (10, 1, 2)}
    trial_runner.show("Worth it?", "Gain", gains, kind="map", label="Cost | Bonus | Gain")
    axes = chart_of(trial_runner.finish()._study.figures[0]).axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Cost", "Bonus")
    assert [label.get_text() for label in axes.get_yticklabels()] == ["1", "2", "10"]
    (line,) = axes.collections[0].get_paths()
    assert [0, 0.5] in line.vertices.tolist()  # At a cost of 1, halfway from a bonus of 1 to 2.
    with pytest.raises(sim.InputError, match='needs numbers, not "cheap"'):
        trial_runner.show("Worth it?", "Gain", {1: {"cheap": [0, 0, 0]}}, kind="map")
