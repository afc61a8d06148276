"""The shipped studies of Quacks."""

import json
import re

import pytest
from support import run

import sim
from strategies.quacks.tuned import read_tuned


def copy_of(name, old, new):
    path = sim.new("experiment", name)
    text = path.read_text("utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), "utf-8")
    return path


def test_the_pumpkin_study_answers_each_question_for_each_book():
    assert "pumpkin-books" in sim.describe("quacks")
    found = run("pumpkin-books", games=60, players=2, report=True)
    counts = found.findings["question"].value_counts(sort=False)
    assert counts.drop("What should each chip cost?").tolist() == [7, 7, 7, 3, 9]
    (priced,) = found.out.glob("quacks-worth-*/")
    assert "red_4" in set(sim.load(priced).items["item"])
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
