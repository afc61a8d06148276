"""Hundreds of experiments against exact Pig: do 95% intervals hold 95% of the time?

One long run is cut into trials, and the intervals of all of them are worked out at once. Each test
also checks that these are the intervals that a summary of the same games gives.
"""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from pig_solver import at_random, hold_at, win_rates
from scipy import stats
from support import play, run, words
from toys import says

import sim
from sim.games import pig
from sim.kernel import ruling
from sim.kernel.chance import keyed, start
from sim.stats import intervals
from sim.stats.differences import differences, is_clear, paired_sums
from sim.stats.sums import MEASURE, sums

TRIALS, TARGET = 300, 20
FEWEST, MOST = stats.binom.interval(0.999, TRIALS, 0.95)  # Of intervals that truly hold 95%.
SWEEP = {"rules": {"target": TARGET}, "sweep": {"head_start": [0, 3]}, "trace": 0}


def holds(found, truth):
    return ((found["low"] <= truth) & (truth <= found["high"])).to_numpy()


def in_trials(results, games):
    rows = results.seats[["condition", "game", "seat", "bot", "win"]]
    return rows.assign(trial=rows["game"] // games)


def estimates(rows, by, family):
    """Give the win rates before and after the head start, and their differences, by trial."""
    sides, keys = [rows[rows["condition"] == number] for number in (0, 1)], [by, "trial"]
    rates = [intervals.win_rates(sums(side, ["win"], keys)) for side in sides]
    change = differences(paired_sums(*sides, ["win"], keys), family, True, False, True)
    change = change.rename(columns={"difference": "win"})
    return [found.droplevel(MEASURE) for found in (*rates, change)]


def assert_summary_has(results, found, by, trial):
    first, second = (condition[f"{by}s"] for condition in results.summary()["conditions"])
    for was, now in zip(first, second, strict=True):
        for entry, rows in zip((was, now, now["difference"]), found, strict=True):
            expected = rows.loc[(now[by], trial), ["win", "low", "high"]].to_dict()
            assert {key: entry[key] for key in expected} == pytest.approx(expected)


def assert_summaries_have(results, games, found, by):
    for trial in (0, 1, TRIALS - 1):
        part = sim.load(results.out, games=range(trial * games, (trial + 1) * games))
        assert_summary_has(part, found, by, trial)


def assert_the_first_seats_intervals_hold(found):
    before, after = (win_rates([hold_at(8)] * 2, TARGET, head_start=n)[0] for n in (0, 3))
    _, rates, change = found
    assert FEWEST <= holds(rates.loc[1], after).sum() <= MOST
    assert FEWEST <= holds(change.loc[1], after - before).sum() <= MOST


def test_seats_and_their_differences():
    results = run(bots="hold_at:total=8", games=TRIALS * 400, **SWEEP)
    found = estimates(in_trials(results, 400), "seat", family=1)
    assert_summaries_have(results, 400, found, "seat")
    assert_the_first_seats_intervals_hold(found)


def test_seats_and_their_differences_in_runs_that_stop_at_a_precision():
    precision, most = 0.029, 2000
    rows = in_trials(run(bots="hold_at:total=8", games=TRIALS * most, **SWEEP), most)
    games, planned = None, [intervals.first_stop(precision, most)] * TRIALS
    while planned != games:
        games = planned
        found = estimates(rows[rows["game"] % most < np.take(games, rows["trial"])], "seat", 1)
        reaches = pd.concat(np.maximum(r["high"] - r["win"], r["win"] - r["low"]) for r in found)
        looks = zip(games, reaches.groupby("trial").max(), strict=True)
        planned = [intervals.next_stop(n, widest, precision, most) or n for n, widest in looks]
    assert intervals.first_stop(precision, most) < min(games) <= max(games) < most
    stopped = run(bots="hold_at:total=8", precision=100 * precision, **SWEEP)
    assert_summary_has(stopped, found, "seat", trial=0)
    assert_the_first_seats_intervals_hold(found)


def test_a_bot_in_several_seats_a_bot_that_never_wins_and_their_differences(install):
    install(says)  # Its move 0 is to hold, so it never scores.
    policies = {"twice": hold_at(8), "random": at_random, "never": lambda total: 1.0}
    tables = set(permutations(["twice", "twice", "random", "never"]))

    def truths(head_start):
        won = {bot: [] for bot in policies}
        for table in tables:
            rates = win_rates([policies[bot] for bot in table], TARGET, head_start=head_start)
            for bot, rate in zip(table, rates, strict=True):
                won[bot].append(rate)
        return {bot: np.mean(rates) for bot, rates in won.items()}

    before, after = truths(0), truths(3)
    bots = ["twice=hold_at:total=8", "twice=hold_at:total=8", "random", "never=says"]
    results = run(bots=bots, players=4, games=TRIALS * 240, **SWEEP)
    _, rates, change = found = estimates(in_trials(results, 240), "bot", family=3)
    assert_summaries_have(results, 240, found, "bot")
    twice, once, never = (holds(rates.loc[bot], after[bot]).sum() for bot in policies)
    assert FEWEST <= twice <= MOST and FEWEST <= once <= MOST and never == TRIALS
    assert (rates.loc["never", "high"] > 0).all() and not rates.loc["never", "win"].any()
    each = [holds(change.loc[bot], after[bot] - before[bot]) for bot in policies]
    assert np.all(each, axis=0).sum() >= FEWEST


class Rekeyed(pig.Rules):
    key: int = ruling(0, "Gives other dice, with the same odds")


def setup(state, rules, luck):
    for seat in range(rules.players):
        start(luck.seat[seat], keyed(luck.seat[seat].counter, rules.key))


REKEYED = replace(pig.GAME, rules=Rekeyed, setup=setup)


@pytest.fixture
def as_shipped(monkeypatch):
    """Only shipped code may start a stream, and still be compiled."""
    monkeypatch.setattr("sim.jit.translate.program.is_shipped", lambda _: True)


def test_twenty_conditions_with_equal_odds_seldom_raise_an_alarm(as_shipped):
    """One long run for each key, cut into 400 sweeps of 200 games."""
    sweeps, number = 400, np.arange(400 * 200)
    played = [
        play(REKEYED, ["hold_at"] * 2, len(number), rules={"key": k, "target": TARGET})
        for k in range(20)
    ]
    first, *others = (
        pd.DataFrame({"game": number, "sweep": number // 200, "win": rows.seats["win"][:, 0]})
        for rows in played
    )

    def alarms(family):
        found = (
            differences(paired_sums(first, o, ["win"], ["sweep"]), family, True, False)
            for o in others
        )
        return np.any([is_clear(rows) for rows in found], axis=0).sum()

    assert alarms(family=19) <= stats.binom.ppf(0.99, sweeps, 0.05)
    assert alarms(family=1) > sweeps / 4


@pytest.mark.usefixtures("thorough", "as_shipped")
def test_twenty_conditions_with_equal_odds_seldom_raise_an_alarm_in_the_report(install):
    install(REKEYED)
    options = {"bots": "hold_at", "games": 300, "rules": {"target": 30}, "sweep": {"key": "0..19"}}
    quiet = ["luck could not explain" in words(run(seed=seed, **options)) for seed in range(100)]
    print(f"{quiet.count(False)} false alarms in {len(quiet)} runs")  # noqa: T201
    assert quiet.count(False) <= stats.binom.ppf(0.99, len(quiet), 0.05)
