"""Mombasa's bots, and the studies that rest on them."""

from importlib import import_module

import numpy as np
import pytest
from games.mombasa.table import BOOKKEEPERS, CAIRO, Table, move
from support import player, rules_for, run

import sim
from sim.engine.match import Match
from sim.games.mombasa import GAME
from sim.games.mombasa.state import Move
from sim.kernel import kind_of

HOUSE = ["accountant", "jeweller", "investor", "dabbler"]


def spending(cost, bonus, cash):
    """A point to spend in round 1, with a Cooked Book and an easy book on display."""
    prices = {"cooked.cooked_1.cost": cost, "cooked.cooked_1.bonus": bonus}
    table = Table(rules=prices).show("bookkeeper tile")
    table.state.books[:] = -1
    table.state.books[:2], table.me.cash = [table.book("cooked_1"), table.book("A1")], cash
    return table.keep_books("bookkeeper tile").do(Move.MOVE_INK_JAR, 0)


@pytest.mark.parametrize(
    ("cost", "bonus", "cash", "takes"),
    [(1, 10, 1, True), (6, 0, 9, False), (4, 8, 15, True), (4, 8, 0, False)],
)
def test_a_cooked_book_is_taken_by_its_price_and_the_cash_in_hand(cost, bonus, cash, takes):
    choice = spending(cost, bonus, cash).choice_of("default")
    assert kind_of(choice) == (Move.TAKE_COOKED_BOOK if takes else Move.TAKE_BOOK)


@pytest.mark.parametrize(("bonus", "choice"), [(12, Move.MOVE_INK_JAR), (0, Move.FLIP_BOOK)])
def test_a_cooked_book_that_loses_money_is_turned_down(bonus, choice):
    table = Table(rules={"cooked.cooked_6.bonus": bonus}, rounds=1)
    table.shelve("cooked_6", jar=8).show("bookkeeper").me.cash = 9
    assert table.keep_books().choice_of("default") == move(choice, 9)


def test_the_majority_is_claimed_before_the_bookkeepers_and_they_before_the_goods():
    table = Table(bookkeeper_majority=True, markers=1).show("bookkeeper", "A8", "B13", "cotton_1")
    assert table.choice_of("default") == move(Move.BOOKKEEPER_MAJORITY, BOOKKEEPERS, 2)
    table.do(Move.BOOKKEEPER_MAJORITY, BOOKKEEPERS, 2).again()
    assert kind_of(table.choice_of("default")) == Move.USE_BOOKKEEPER


def test_the_plan_is_made_for_the_books_ahead():
    table = Table().end_round().shelve("A3", "A12", "B3")  # 1, 2 and 3 cotton.
    for _ in range(3):
        table.play(table.choice_of("accountant"))
    assert set(table.rules.cards["name"][table.me.slots[:3]]) == {
        "bookkeeper",
        "cotton_1",
        "cotton_2",
    }


def test_the_last_steps_go_where_they_reach_a_share():
    table = Table(rounds=1, markers=0).show("coffee_1")
    table.state.firms["value"], table.me.steps[:] = [9, 9, 9, 4], [0, 1, 2, 3]
    table.goods(0).do(Move.BUY_NOTHING)
    assert table.choice_of("default") == move(Move.ADVANCE, CAIRO, 1)


def played(bots, games):
    match = Match(GAME, rules_for(GAME, 4), [player(GAME, bot) for bot in bots], checked=True)
    seating = (np.arange(games)[:, None] + np.arange(4)) % 4
    rows = match.play(1, 0, seating)
    by_bot = np.arange(games)[:, None], np.argsort(seating)
    return rows.seats[by_bot], rows.seat_columns[by_bot]


def test_each_house_bot_scores_most_where_it_leans_and_winners_score_as_people_do():
    seats, columns = played(HOUSE, 200)
    for bot, column in enumerate(["book_score", "diamond_score", "share_score"]):
        assert columns[column].mean(axis=0).argmax() == bot
    assert 130 < seats["score"].max(axis=1).mean() < 190


@pytest.mark.parametrize("house", HOUSE)
def test_default_outscores_each_house_bot(house):
    seats, _ = played(["default", house, house, house], 600)
    lead = seats["score"][:, 0] - seats["score"][:, 1:].mean(axis=1)
    assert lead.mean() > 2 * lead.std() / np.sqrt(len(lead))


def shortened(name, old, new):
    path = sim.new("experiment", name)
    text = path.read_text("utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), "utf-8")
    return path


def test_the_cooked_books_study_answers_each_question():
    path = shortened("cooked-books", "[2, 4, 6], [1, 1.5, 2, 2.5, 3]", "[2, 6], [1, 3]")
    found = run(path, games=24, players=4)
    answers = found.findings["question"].value_counts(sort=False)
    assert answers.tolist() == [1, 2, 2, 1, 3, 3, 2, 2, 2]
    assert found.findings["question"][0] == "What does adding it do?"

    (folder,) = found.out.glob("parts-*/")
    seats = sim.load(folder).seats
    means = seats.query("bot == 'accountant'").groupby("variant", observed=True)["win"].mean()
    assert found.findings["size"][0] == pytest.approx(100 * (means["both"] - means["base"]))
    used = seats.groupby("variant", observed=True)[["cooked_taken", "majority_2"]].sum() > 0
    assert used.loc[["base", "tiles", "majority", "both"]].to_numpy().tolist() == [
        *([False, False], [True, False], [False, True], [True, True])
    ]


def test_a_break_even_bonus_is_where_the_gain_and_each_end_of_its_interval_cross_zero():
    break_even = import_module("experiments.cooked-books").break_even
    loss, gain = sim.Estimate(-4, -5, -3), sim.Estimate(4, 3, 5)
    assert tuple(break_even({0: loss, 8: gain})) == pytest.approx((4, 3, 5), abs=0.01)
    assert break_even({0: loss, 8: sim.Estimate(1, -1, 3)}).high == np.inf
    assert np.isnan(break_even({0: gain, 8: gain}).value)


def test_the_tuning_gives_a_bot_that_can_be_seated():
    found = run(shortened("mombasa-tuning", "5000, 660", "8, 4"), games=8, players=2)
    tuned = found.findings["answer"][0].partition("--bot ")[2]
    assert "readiness=" in tuned
    assert run("mombasa", bots=tuned, games=2).games["finished"].all()
