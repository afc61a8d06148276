"""Ores' prices against exact arithmetic. Only dice move them, so they test the bubble measures."""

from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest
from support import near, play

from sim.analysis.bubbles import mark_bubbles, measure_bubbles
from sim.games.ores import GAME

STEPS = {-100: 3, -50: 7, 0: 16, 50: 7, 100: 3}  # In 36.
GAMES, TURNS = 2000, 30


@pytest.fixture(scope="module")
def market():
    return pd.DataFrame(play(GAME, ["miner"] * 4, GAMES, traced=True, checked=True).market)


@cache
def chance_of_bubble(turns):
    """That a price which starts at 500 is 750 or more in three turns running, out of so many."""
    calm = {(500, 0): 1.0}  # By price, and the turns for which it has been that dear.
    for _ in range(turns - 1):
        before, calm = calm, Counter()
        for (price, run), chance in before.items():
            for step, ways in STEPS.items():
                after = max(price + step, 50)
                if after < 750 or run < 2:
                    calm[after, run + 1 if after >= 750 else 0] += chance * ways / 36
    return 1 - sum(calm.values())


def test_an_ore_has_a_row_for_each_turn_from_its_first_mine(market):
    series = market.groupby(["game", "good"])
    assert (series["round"].max() == TURNS).all()
    assert (series.size() == TURNS + 1 - series["round"].min()).all()
    assert (series["price"].first() == 500).all()
    assert (market["value"] == 500).all() and market["traded"].all()
    assert market["price"].min() == 50


def test_away_from_the_floor_the_steps_have_their_exact_distribution(market):
    before = market.groupby(["game", "good"])["price"].shift()
    steps = (market["price"] - before)[before >= 150]
    shares = steps.value_counts(normalize=True)
    assert len(steps) > 300_000 and set(shares.index) == set(STEPS)
    assert all(near(shares[step], ways / 36, len(steps)) for step, ways in STEPS.items())


def test_each_ore_has_its_own_roll(market):
    prices = market.pivot(index=["game", "round"], columns="good", values="price")
    one, other = prices.groupby("game").diff().iloc[:, :2].dropna().to_numpy().T
    assert abs(np.corrcoef(one, other)[0, 1]) < 4 / np.sqrt(len(one))


def test_chance_makes_as_many_bubbles_as_arithmetic_says(market):
    """About one market in four, and so nearly nine games in ten."""
    found = measure_bubbles(mark_bubbles(market))
    exact = found["periods"].map(chance_of_bubble)
    assert near(found["bubble"].mean(), exact.mean(), len(found))
    in_any = 1 - (1 - exact).groupby(found["game"]).prod()
    assert near(found.groupby("game")["bubble"].max().mean(), in_any.mean(), GAMES)
