"""The shipped studies of Quacks."""

from importlib import import_module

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


def test_the_pumpkin_study_weighs_a_book_among_others_drawn_at_random():
    assert "pumpkin-books" in sim.describe("quacks")
    only = 'BOOKS = [Book("black", "pumpkin", ["official"], cheaper=[1])]\nTOGETHER = {'
    found = run(copy_of("pumpkin-books", "TOGETHER = {", only), games=60, players=2, report=True)
    assert found.findings["question"].unique().tolist() == [
        "The books at a glance",
        "Would a lower price help?",
        "Which chips of pumpkin black are worth buying?",
        "Which chips of official black are worth buying?",
        "Does the setting matter?",
        "What does it change?",
    ]

    (folder,) = found.out.glob("black-worth-*/")
    results = sim.load(folder)
    assert results.games["red_book"].nunique() == 5
    seats = results.seats.query("variant == 'pumpkin'")
    without = seats[seats["bot"] == "without"]
    assert without["black_bought"].sum() == 0 < seats["black_bought"].sum()
    assert found.findings["size"][0] == pytest.approx(0.5 - without["win"].mean())


def test_the_pumpkin_study_tunes_its_buyers_to_a_reading_that_spoils_a_book():
    study = import_module("experiments.pumpkin-books")
    spoilt = {"purple_own_spaces": True, "purple_first_placed": True}
    spoilt["purple_scores_last_round"] = False
    lab = sim.Study("quacks", games=4000, jobs=1, progress=False)
    buyers = study.best_buyers(lab, study.Book("purple", "pumpkin", [], [spoilt]))
    assert buyers[study.label_of(spoilt)] in ({"purple": -1}, {"purple": -2})


def test_the_bot_that_does_without_a_colour_rates_a_gift_of_it_as_the_buyers_do():
    study = import_module("experiments.pumpkin-books")
    assert study.line_up(study.Book("red", "pumpkin", []), {"red": 0.5, "orange": 0.4}) == [
        "without=default:red=0.5,never=buy_red,worths=without_red",
        "buyer=default:red=0.5,orange=0.4",
    ]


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
