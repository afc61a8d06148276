from collections import Counter

import numpy as np
import pytest
import toys
from hypothesis import given
from hypothesis import strategies as st
from support import near

from sim.config.experiment import experiment_of
from sim.config.seating import Seater
from sim.games import pig
from sim.plugins.registry import find_game


def tables(bots, games, players=3, **options):
    experiment = experiment_of(
        pig.GAME, players=players, bots=[f"{b}=random" for b in bots], **options
    )
    seated = Seater(experiment).seat(0, games)
    return ["".join(experiment.labels[bot][0] for bot in table) for table in seated]


@pytest.mark.parametrize(
    ("bots", "options", "expected"),
    [
        ("a", {}, "aaa"),
        ("ab", {}, "abb bab bba"),
        ("aab", {}, "aab aba baa"),
        ("abc", {}, "abc acb bac bca cab cba"),
        ("ba", {"seating": "fixed"}, "baa"),
        ("aba", {"seating": "fixed"}, "aba"),
        ("ab", {"seating": "mixes"}, "aaa aab aba abb baa bab bba bbb"),
        ("abc", {"players": 2}, "ab ac ba bc ca cb"),
        ("abc", {"players": 2, "seating": "fixed"}, "ab ac bc"),
    ],
)
def test_each_cycle_holds_every_table_once(bots, options, expected):
    size = len(expected.split())
    found = tables(bots, 2 * size, **options)
    assert sorted(found[:size]) == sorted(found[size:]) == expected.split()


def test_each_cycle_is_shuffled_afresh_by_the_seed():
    found = tables("abc", 60)
    assert len({tuple(found[n : n + 6]) for n in range(0, 60, 6)}) > 5
    assert found != tables("abc", 60, seed=2)


def test_with_no_bots_even_games_seat_default_and_odd_ones_mix():
    found = tables("", 16, players=2)
    assert set(found[::2]) == {"dd"}
    assert Counter(found[1::2]) == {"dd": 2, "dh": 2, "hd": 2, "hh": 2}


@given(st.integers(0, 90), st.integers(0, 30), st.sampled_from([None, "orders", "mixes"]))
def test_a_game_is_seated_alike_in_any_chunk(first, count, seating):
    seater = Seater(experiment_of(pig.GAME, players=3, seating=seating))
    assert np.array_equal(seater.seat(first, first + count), seater.seat(0, 120)[first:][:count])


@pytest.mark.parametrize(("seating", "bots"), [("orders", "abcdefghijkl"), ("mixes", "abc")])
def test_twelve_seats_are_drawn_evenly_and_by_the_games_number_alone(seating, bots):
    game = toys.guess_with(players=(1, 12))
    typed = [f"{label}=random" for label in bots]
    seater = Seater(experiment_of(find_game(game), players=12, bots=typed, seating=seating))
    tables = seater.seat(0, 6000)
    assert (seater.seat(100, 200) == tables[100:200]).all()
    assert all(near((seat == 1).mean(), 1 / len(bots), 6000) for seat in tables.T)
    assert (len(set(tables[0])) == 12) == (seating == "orders")
