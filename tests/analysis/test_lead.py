"""The shape of a game: who leads, and for how long."""

from itertools import pairwise

import numpy as np
import pandas as pd
from support import run, told

from sim.analysis.lead import shapes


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
    assert f"The lead changes {pd.Series(expected)[is_own].mean():.2f} ±" in told(results)
