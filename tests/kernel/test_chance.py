from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import near

from sim.kernel.chance import Rng, below, draw_from, keyed, next_bits, roll, start, uniform
from sim.records.operations import new


def stream(key):
    rng = new(Rng)[0]
    start(rng, np.uint64(key))
    return rng


def test_the_stream_is_splitmix64():
    """The first outputs of its authors' reference code, from the seed 1234567."""
    rng = stream(1234567)
    expected = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [next_bits(rng) for _ in expected] == expected


def test_neighbouring_seeds_share_no_games():
    keys = keyed(np.arange(100, dtype=np.uint64)[:, None], np.arange(1000))
    assert len(np.unique(keys)) == 100 * 1000


def test_a_die_is_fair():
    rng, rolls = stream(1), 6000
    faces = Counter(roll(rng, 6) for _ in range(rolls))
    assert sorted(faces) == [1, 2, 3, 4, 5, 6]
    assert all(near(times / rolls, 1 / 6, rolls) for times in faces.values())


@given(st.integers(0, 2**64 - 1), st.integers(1, 2**32 - 1))
def test_draws_stay_in_range(key, n):
    assert 0 <= below(stream(key), n) < n
    assert 0 <= uniform(stream(key)) < 1


def test_a_bag_gives_each_kind_by_its_count():
    rng, draws = stream(2), 4000
    kinds = Counter(draw_from(rng, [0, 1, 0, 3]) for _ in range(draws))
    assert sorted(kinds) == [1, 3]
    assert near(kinds[1] / draws, 1 / 4, draws)


@given(st.lists(st.integers(0, 4), min_size=1, max_size=6))
def test_a_bag_gives_up_exactly_what_it_holds(counts):
    rng, bag = stream(3), list(counts)
    drawn = [draw_from(rng, bag) for _ in range(sum(counts))]
    assert [drawn.count(kind) for kind in range(len(counts))] == counts
    with pytest.raises(ValueError, match="empty"):
        draw_from(rng, bag)
