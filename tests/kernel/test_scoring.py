import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.engine.rows import SeatRow
from sim.kernel.scoring import Scores, rank_seats
from sim.records.operations import new


def ranked(points, *, sides=None, tie_breaks=(), finished=True, nobody_wins=False):
    scores, rows, players = new(Scores)[0], new(SeatRow, len(points)), len(points)
    scores.points[:players], scores.side[:players] = points, sides or range(players)
    scores.nobody_wins = nobody_wins
    for step, values in enumerate(tie_breaks):
        scores.tie_break[:players, step] = values
    rank_seats(scores, players, finished, rows)
    return rows["rank"].tolist(), rows["win"].tolist()


def test_tied_players_share_a_rank_and_the_win():
    assert ranked([7, 9, 9, 3]) == ([3, 1, 1, 4], [0, 0.5, 0.5, 0])


def test_tie_breaks_count_in_order_and_only_between_equals():
    assert ranked([5, 5, 5, 4], tie_breaks=[[1, 1, 0, 9], [0, 1, 9, 9]]) == (
        [2, 1, 3, 4],
        [0, 1, 0, 0],
    )


def test_a_team_wins_as_one():
    assert ranked([1, 6, 8, 7], sides=[0, 1, 0, 1]) == ([1, 2, 1, 2], [1, 0, 1, 0])


def test_tied_teams_each_get_half():
    assert ranked([8, 8, 8], sides=[0, 0, 2]) == ([1, 1, 1], [0.5] * 3)


def test_a_cooperative_table_wins_or_loses_together():
    assert ranked([3, 1], sides=[0, 0])[1] == [1, 1]
    assert ranked([3, 1], sides=[0, 0], nobody_wins=True)[1] == [0, 0]


def test_nobody_wins_an_unfinished_game():
    assert ranked([3, 1], finished=False) == ([1, 2], [0, 0])


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=6))
def test_a_rank_is_one_more_than_the_seats_ahead(points):
    ranks, wins = ranked(points)
    assert ranks == [1 + sum(other > own for other in points) for own in points]
    assert sum(wins) == pytest.approx(1)
