from hypothesis import given
from hypothesis import strategies as st

from sim.storage.chunks import Chunk, gaps, split


@given(st.sets(st.integers(0, 9)), st.integers(1, 120), st.integers(0, 120))
def test_the_plan_holds_each_missing_game_once(stored, games, trace):
    chunks = [Chunk(0, 10 * n, 10 * n + 10) for n in stored]
    plan = [chunk for gap in gaps(chunks, 0, range(games)) for chunk in split(gap, trace, (3, 7))]
    planned = [game for chunk in plan for game in range(chunk.first, chunk.stop)]
    assert planned == [game for game in range(games) if game // 10 not in stored]
    assert not any(chunk.first < trace < chunk.stop for chunk in plan)
