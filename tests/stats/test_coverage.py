"""Whole runs against exact Pig, over hundreds of seeds: do 95% intervals hold 95% of the time?"""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from pig_solver import at_random, hold_at, win_rates
from scipy import stats
from support import play, run, words
from toys import says

from sim.games import pig
from sim.kernel import ruling
from sim.kernel.chance import keyed, start
from sim.stats.differences import differences, is_clear, paired_sums

SEEDS, TARGET = 300, 20
FEWEST, MOST = stats.binom.interval(0.999, SEEDS, 0.95)  # Of intervals that truly hold 95%.


def holds(entry, truth):
    return entry["low"] <= truth <= entry["high"]


def summaries(**options):
    options |= {"rules": {"target": TARGET}, "sweep": {"head_start": [0, 3]}, "trace": 0, "jobs": 1}
    return (run(seed=seed, **options).summary()["conditions"] for seed in range(SEEDS))


@pytest.mark.parametrize("size", [{"games": 400}, {"precision": 2.9}], ids=["games", "precision"])
def test_seats_and_their_differences(size):
    before, after = (win_rates([hold_at(8)] * 2, TARGET, head_start=n)[0] for n in (0, 3))
    held = [
        (holds(second["seats"][0], after), holds(second["seats"][0]["difference"], after - before))
        for _, second in summaries(bots="hold_at:total=8", **size)
    ]
    assert all(FEWEST <= count <= MOST for count in np.sum(held, axis=0))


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
        return np.array([np.mean(rates) for rates in won.values()])

    before, after = truths(0), truths(3)
    bots = ["twice=hold_at:total=8", "twice=hold_at:total=8", "random", "never=says"]
    found = [second["bots"] for _, second in summaries(bots=bots, players=4, games=240)]
    twice, once, never = np.sum([list(map(holds, own, after)) for own in found], axis=0)
    assert FEWEST <= twice <= MOST and FEWEST <= once <= MOST and never == SEEDS
    assert all(own[2]["high"] > 0 == own[2]["win"] for own in found)
    as_a_family = [
        all(map(holds, (bot["difference"] for bot in own), after - before)) for own in found
    ]
    assert sum(as_a_family) >= FEWEST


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
