"""Intervals cover the luck of training. Each trial draws new copies, whose true mean is known."""

import numpy as np
import pandas as pd
import pytest

from sim.stats import intervals
from sim.stats.copies import COPIES, copy_for
from sim.stats.differences import differences, is_clear, paired_sums, stratified_differences
from sim.stats.sums import SUMS, add, by_copy, each_copy, sums, without_copies

TRIALS, GAMES = 2000, 300
SLACK = 3 * np.sqrt(0.05 * 0.95 / TRIALS)
# The spread of a copy's true win rate. The games' luck gives each copy's own rate 0.05.
NONE, SOME, MUCH = 0, 0.07, 0.2


def wins(noise, seed, *, luck=1, rate=0.5):
    """Give trials side by side. Those with the same `luck` have paired games."""
    trial, game = np.indices((TRIALS, GAMES))
    chances = np.random.default_rng([seed, 0]).normal(rate, noise, (TRIALS, COPIES))
    won = np.random.default_rng(luck).random(game.shape) < chances[trial, copy_for(game)]
    return {"game": game.ravel(), "trial": trial.ravel(), "win": won.ravel()}


def tally_of(rows, by=("trial",)):
    with by_copy(True):
        return sums(rows, ["win"], by)


def pair_of(before, after, by=("trial",)):
    with by_copy(True):
        return paired_sums(before, after, ["win"], by)


def coverage(rows, truth):
    return ((rows["low"] <= truth) & (truth <= rows["high"])).mean()


@pytest.mark.parametrize(("noise", "most"), [(NONE, 0.995), (SOME, 0.985), (MUCH, 0.97)])
def test_rates_and_means_cover_the_truth(noise, most):
    tally = tally_of(wins(noise, 1))
    for rows in (intervals.win_rates(tally), intervals.means(tally)):
        assert 0.95 - SLACK < coverage(rows, 0.5) < most
    assert coverage(intervals.win_rates(tally, 10), 0.5) > 0.995 - 3 * np.sqrt(0.005 / TRIALS)
    if noise:
        assert coverage(intervals.win_rates(without_copies(tally)), 0.5) < 0.8


@pytest.mark.parametrize("noise", [NONE, SOME, MUCH])
def test_training_does_not_pass_for_an_effect(noise):
    tally = pair_of(wins(noise, 1), wins(noise, 2, luck=2 if noise == NONE else 1))
    for is_rate in (True, False):
        assert is_clear(differences(tally, 1, is_rate, False, True)).mean() < 0.05 + SLACK
        in_tens = is_clear(differences(tally, 10, is_rate, False, True)).to_numpy().reshape(-1, 10)
        assert in_tens.any(axis=1).mean() < 0.05 + SLACK * np.sqrt(10)
    if noise:
        assert is_clear(differences(without_copies(tally), 1, True, False, True)).mean() > 0.3


def test_a_real_effect_still_shows():
    tally = pair_of(wins(0.01, 1, rate=0.35), wins(0.01, 2, rate=0.65))
    assert is_clear(differences(tally, 1, True, False, True)).mean() > 0.9


def test_copies_that_differ_add_nothing_to_a_comparison_of_the_same_games():
    tally = pair_of(wins(MUCH, 1), wins(MUCH, 1))
    rows = differences(tally, 1, False, False)
    assert rows.equals(differences(without_copies(tally), 1, False, False))
    assert (rows["difference"] == 0).all()


def steady(values, games=600):
    game = np.arange(games)
    return {"game": game, "seat": game * 0, "win": np.array(values, float)[copy_for(game)]}


def test_copies_that_never_vary_get_students_interval():
    half = 4.302653 / np.sqrt(3)  # Of 1, 2 and 3, whose standard deviation is 1.
    before, after = steady([0, 0, 0]), steady([1, 2, 3])
    pair = pair_of(before, after, ["seat"])
    for rows in (
        intervals.means(tally_of(after, [])),
        differences(pair, 1, False, False),
        stratified_differences(pair, "seat"),
    ):
        assert list(rows.iloc[0][["low", "high"]]) == pytest.approx([2 - half, 2 + half])


def test_one_copy_alone_sets_no_bound():
    tally = tally_of(steady([1, np.nan, np.nan]), [])
    assert list(intervals.shares(tally).iloc[0][["low", "high"]]) == [0, 1]
    assert intervals.means(tally)[["low", "high"]].isna().all(axis=None)


def test_copies_seldom_seem_to_differ_unless_they_do():
    def share(noise):
        tally = tally_of(wins(noise, 1))
        return np.mean([intervals.copies_differ(tally[at : at + 1]) for at in range(500)])

    assert share(NONE) < 0.025
    assert share(MUCH) > 0.65


def test_the_copies_sums_add_up_over_chunks_and_to_the_whole():
    rows = pd.DataFrame(wins(SOME, 1))[: 3 * GAMES]
    whole = tally_of(rows)
    chunks = add([tally_of(rows[rows["game"] < 101]), tally_of(rows[rows["game"] >= 101])])
    assert chunks.equals(whole)
    plain = sums(rows, ["win"], ["trial"])
    assert plain.columns.equals(SUMS)
    assert add(each_copy(whole)).equals(plain)
