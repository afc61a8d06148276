"""Tables of bots, and the shape of a game."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from pig_solver import at_random, hold_at, win_rates
from support import near, run, words
from toys import THROWS, says

from sim.analysis.bots import unbeaten_mix
from sim.analysis.lead import shapes


def test_head_to_head_and_every_seating_match_the_solver():
    policies = {"a": hold_at(20), "b": hold_at(8), "c": at_random}
    results = run(bots=["a=hold_at", "b=hold_at:total=8", "c=random"], games=60_000)
    seatings = results.win_rates(by=["seating", "seat"]).query("seat == 1").set_index("seating")
    assert len(seatings) == 6
    for row in results.head_to_head().itertuples():
        first = win_rates([policies[row.bot], policies[row.rival]])[0]
        second = win_rates([policies[row.rival], policies[row.bot]])[1]
        assert near(seatings["win"][f"{row.bot} | {row.rival}"], first, 10_000)
        assert near(row.ahead, (first + second) / 2, 20_000)
        assert row.beats == (row.bot < row.rival)
    assert results.ranking()[["bot", "tier", "mix"]].to_numpy().tolist() == [
        ["a", 1, 1],
        ["b", 2, 0],
        ["c", 3, 0],
    ]


def test_at_a_larger_table_every_two_seats_are_a_meeting():
    results = run(bots=["a=hold_at", "b=random"], players=4, seating="mixes", games=500)
    pairs = results.seats.merge(results.seats, on="game").query("bot_x == 'a' and bot_y == 'b'")
    expected = (0.5 + np.sign(pairs["rank_y"] - pairs["rank_x"]) / 2).mean()
    assert results.head_to_head()["ahead"].tolist() == pytest.approx([expected, 1 - expected])


def test_a_cycle_has_no_best_bot_and_copies_of_one_bot_tilt_nothing(install):
    install(THROWS, says)
    throws = {"rock": 0, "paper": 1, "scissors": 2, "stone": 0, "pebble": 0, "quitter": 3}
    results = run(
        "throws",
        bots=[f"{name}=says:number={n}" for name, n in throws.items()],
        games=3000,
        report=True,
    )
    ranking = results.ranking().set_index("bot")
    assert results.win_rates(by="bot").set_index("bot")["win"].idxmax() == "paper"
    assert ranking["tier"].to_dict() == dict.fromkeys(throws, 1) | {"quitter": 2}
    assert ranking["rating"].tolist() == pytest.approx([0.5] * 5 + [0])
    assert ranking["mix"][["paper", "scissors"]].tolist() == pytest.approx([1 / 3, 1 / 3])
    assert "No bot is best: paper beats rock beats scissors beats paper." in words(results)


def test_the_mix_of_an_uneven_cycle_is_the_textbooks():
    """Each gets the share of the edge between the other two."""
    edge = np.array([[0, 0.1, -0.2], [-0.1, 0, 0.3], [0.2, -0.3, 0]])
    assert unbeaten_mix(edge) == pytest.approx([3 / 6, 2 / 6, 1 / 6])


def shape_of(scores, wins):
    rounds = pd.DataFrame([(7, s) for row in scores for s in row], columns=["game", "score"])
    seats = {"game": 7, "seat": range(1, len(wins) + 1), "score": scores[-1], "win": wins}
    return shapes(rounds, pd.DataFrame(seats)).to_dict("records")


def test_the_shape_of_a_game_worked_by_hand():
    (found,) = shape_of([[3, 1, 0], [4, 4, 0], [5, 4, 0], [5, 8, 0], [6, 9, 12]], [0, 0, 1])
    assert (found["lead_changes"], found["margin"], found["settled"], found["leader_90"]) == (
        2,
        3,
        1,
        0,
    )
    (found,) = shape_of([[0, 1], [4, 4], [5, 4], [9, 4]], [1, 0])
    assert [found[f"leader_{stage}"] for stage in (10, 50, 80)] == [0, 0.5, 1]
    assert (found["lead_changes"], found["margin"], found["settled"]) == (1, 5, 0.75)


def test_ties_single_rounds_and_games_that_nobody_won():
    (tie,) = shape_of([[4, 4, 1]], [0.5, 0.5, 0])
    assert tie["margin"] == 0 and np.isnan(tie["leader_50"])
    assert shape_of([[1, 2], [3, 4]], [0, 0]) == []


def test_lead_changes_are_those_of_a_plain_count_between_equal_bots():
    results = run(games=400, players=3)
    expected = {}
    for game, rows in results.rounds.groupby("game"):
        scores = rows["score"].to_numpy().reshape(-1, 3)
        leaders = [row.argmax() for row in scores if (row == row.max()).sum() == 1]
        expected[game] = sum(one != other for one, other in pairwise(leaders))
    assert results.shape().set_index("game")["lead_changes"].to_dict() == expected
    is_own = (results.seats["bot"] == "default").groupby(results.seats["game"]).all()
    assert f"The lead changes {pd.Series(expected)[is_own].mean():.2f} ±" in words(results)
