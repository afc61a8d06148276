from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.storage.chunks import Chunk, gaps, shared, split, timed_size


@given(st.sets(st.integers(0, 9)), st.integers(1, 120), st.integers(0, 120))
def test_the_plan_holds_each_missing_game_once(stored, games, trace):
    chunks = [Chunk(0, 10 * n, 10 * n + 10) for n in stored]
    plan = [chunk for gap in gaps(chunks, 0, range(games)) for chunk in split(gap, trace, (3, 7))]
    planned = [game for chunk in plan for game in range(chunk.first, chunk.stop)]
    assert planned == [game for game in range(games) if game // 10 not in stored]
    assert not any(chunk.first < trace < chunk.stop for chunk in plan)


@given(st.lists(st.sets(st.integers(0, 30)), min_size=1, max_size=3))
def test_shared_games_are_those_in_a_range_of_every_list(cuts):
    lists = [[range(*ends) for n, ends in enumerate(pairwise(sorted(c))) if n % 3] for c in cuts]
    found = list(shared(lists))
    in_all = set.intersection(*({game for games in own for game in games} for own in lists))
    assert [game for games, _ in found for game in games] == sorted(in_all)
    for games, places in found:
        assert all(set(games) <= set(own[at]) for own, at in zip(lists, places, strict=True))


@pytest.mark.parametrize(
    ("run", "cores", "handling", "seconds"),
    [
        (1e6, 2, 0, 15),
        (240, 2, 0, 5),
        (16, 1, 0, 1),
        (1e6, 1000, 0.004, 15),
        (1e8, 10_000, 0.004, 40),  # 10,000 chunks are handed out in the time that one is played.
        (1000, 10_000, 0.004, 2),  # So are these 500, where 80,000 would take five minutes.
    ],
)
def test_a_chunk_is_little_to_lose_and_worth_handing_out(run, cores, handling, seconds):
    games = run * 1000
    assert timed_size(games / 8 / cores, games, cores, 0.001, handling) == pytest.approx(
        1000 * seconds
    )
