import re
import shlex
from pathlib import Path

import numpy as np
import orchard
import pig_solver
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import run, words

import sim
from sim.storage.reader import Played
from sim.studies.balance import Balancing
from sim.studies.optimise import Optimiser, Range
from sim.studies.tune import totals_of
from sim.system.progress import ProgressBar

QUIET = {"progress": False, "report": False}
AT_20 = "hold_at:total=20"


def test_tune_finds_the_best_total_past_the_false_peak():
    def exactly(total):
        own, other = pig_solver.hold_at(total), pig_solver.hold_at(20)
        return (pig_solver.win_rates([own, other])[0] + pig_solver.win_rates([other, own])[1]) / 2

    assert exactly(22) < exactly(20) < exactly(24) < exactly(25) > exactly(26)
    results = sim.tune("pig", bots=[AT_20, AT_20], **QUIET)
    assert results.best == results.summary()["best"] == {"total": 25}
    assert "\n  --bot hold_at:total=25\n" in repr(results)
    tuned = results.win_rates(by="bot").iloc[0]
    assert tuned["low"] < exactly(25) < tuned["high"]


def test_balance_finds_the_fair_head_start():
    results = sim.balance("pig", bots=AT_20, vary="head_start=0..40", **QUIET)
    assert results.best["head_start"] in (6, 7)
    assert results.summary()["good_enough"] is True
    assert results.summary()["conditions"][0]["verdict"] == "fair"


def test_balance_says_when_no_value_is_good_enough():
    results = sim.balance("pig", bots=AT_20, vary={"head_start": (0, 1)}, games="40k", **QUIET)
    assert (results.best, results.summary()["good_enough"]) == ({"head_start": 1}, False)
    assert "No value in the range was good enough" in words(results)


def test_balance_finds_the_few_settings_of_many_that_meet_two_goals():
    vary, goal = ["target=10..1000", "head_start=0..50"], ["rounds=12", "seats=fair"]
    results = sim.balance("pig", vary=vary, goal=goal, games="30k", trace=0, **QUIET)
    assert results.summary()["good_enough"] is True


def test_a_search_that_fails_claims_only_what_it_tried():
    results = sim.balance(
        "pig", vary="target=10..99", goal="rounds=40", games=500, trials=9, **QUIET
    )
    assert "None of the 9 settings tried was good enough" in words(results)


def one_by_one(loss):
    def loss_or_refusal(trial):
        try:
            return loss(*trial)
        except sim.InputError as error:
            return error

    return lambda trials: list(map(loss_or_refusal, trials))


def search_for(misses, ranges, seed):
    """Each miss has the noise of a rate, over its games."""

    def loss(values, games, stage):
        noise = np.random.default_rng([seed, stage]).normal(0, 0.5 / games**0.5, 2)
        signed = np.array(misses(**values)) + noise
        return [*signed, *-signed]

    search = Optimiser(ranges, one_by_one(loss), 30_000, None, ProgressBar(shown=False))
    return search.best(seed, has_goals=True)


@pytest.mark.parametrize("seed", range(4))
def test_a_search_follows_a_narrow_curved_valley_past_values_that_are_refused(seed):
    def misses(x, y):
        if y > 2 * x:
            raise sim.InputError("y is too large")
        return x * y / 30_000 - 1, (x - y) / 1000 - 0.2

    ranges = [Range("x", 900, 1, 1000, True), Range("y", 500, 1, 1000, True)]
    assert np.abs(misses(**search_for(misses, ranges, seed))).max() < 0.02


@pytest.mark.parametrize(("ranges", "has_goals"), [(2, False), (2, True), (5, False)])
def test_a_search_hands_out_its_trials_in_few_batches(ranges, has_goals):
    batches = []

    def losses(trials):
        batches.append(len(trials))
        return [[sum(trial.values.values())] for trial in trials]

    spans = [Range(f"x{n}", 500, 0, 1000, True) for n in range(ranges)]
    Optimiser(spans, losses, 100, None, ProgressBar(shown=False)).best(1, has_goals=has_goals)
    assert (sum(batches[:-3]), batches[-3:]) == (60, [8, 4, 2])
    assert len(batches) <= 20


def test_a_search_ranks_by_the_worst_miss():
    """Squares would prefer 0, with misses of 0.25 and 0, to 1, with 0.2 and 0.2."""
    best = search_for(lambda x: [(0.25, 0), (0.2, 0.2)][x], [Range("x", 0, 0, 1, True)], 1)
    assert best == {"x": 1}


def test_too_few_games_leave_a_goal_undecided():
    results = sim.balance("pig", bots=AT_20, vary="head_start=6,7", games=200, **QUIET)
    assert results.summary()["good_enough"] is None


def test_values_that_the_game_refuses_are_passed_over():
    options = {"rules": {"target": 10}, "games": 500, **QUIET}
    assert sim.balance("pig", vary="head_start=0..30", **options).best["head_start"] < 10
    with pytest.raises(sim.InputError, match=r"allows none.*less than target"):
        sim.balance("pig", vary="head_start=10..12", **options)


def test_the_search_never_sees_the_seed_that_confirms_it(monkeypatch):
    seeds, plays = set(), Balancing.plays
    monkeypatch.setattr(Balancing, "plays", lambda own, e: seeds.add(e.seed) or plays(own, e))
    results = sim.balance("pig", vary="head_start=0..3", games=500, seed=7, **QUIET)
    assert len(seeds) == 4
    assert 7 not in seeds
    plain = run(bots="default", rules=results.best, games=500, seed=7)
    assert results.summary()["conditions"] == plain.summary()["conditions"]


def test_a_search_repeats_on_any_number_of_cores_and_is_stored():
    options = {"bots": "default", "games": 2000, "trials": 15, **QUIET}
    one, two = (sim.tune("pig", jobs=jobs, out=f"on-{jobs}", **options) for jobs in (1, 2))
    assert one.best == two.best == sim.load("on-1").best
    assert repr(sim.load("on-1")) == repr(one) == repr(sim.tune("pig", out="on-1", **options))
    _, pasted = shlex.split(one.summary()["argument"])
    again = run(bots=[f"tuned={pasted}", "default"], games=2000)
    assert again.summary()["conditions"] == one.summary()["conditions"]
    assert re.search("playtest tune pig .*--bot default", sim.report("on-1").read_text("utf-8"))
    with pytest.raises(sim.InputError, match="other options or code"):
        sim.tune("pig", out="on-1", seed=2, **options)


@pytest.mark.xdist_group("orchard")
class TestOnTheOrchard:
    @pytest.fixture(autouse=True)
    def installed(self, install):
        install(*orchard.PARTS, orchard.muddled)

    def test_many_knobs_are_tuned_together(self):
        best = sim.tune("orchard", bots="muddled", games=20_000, trials=120, **QUIET).best
        assert -1 <= sum(best.values()) < 1  # Then it takes the fuller basket.

    def test_a_solo_bot_is_tuned_for_points(self):
        best = sim.tune("solo", bots="default:lean=5", games=5000, **QUIET).best
        assert best["lean"] in (-1, 0)

    def test_several_rules_meet_several_goals(self):
        results = sim.balance(
            "orchard",
            vary=["turns=1..12", "start@1=-3..3"],
            goal=["rounds=9", "seats=fair"],
            rules={"start@2": 2},
            games=20_000,
            **QUIET,
        )
        assert results.best == {"turns": 9, "start@1": 2}
        assert results.summary()["argument"] == "--set turns=9 --set start@1=2"

    def test_a_cooperative_table_is_made_to_win_half_its_games(self):
        """Six turns of 161/36 and 7/2 apples make 47.8."""
        options = {"vary": "needed=30..60", "goal": "win=50%", "games": 20_000, "tolerance": 4}
        results = sim.balance("together", **options, **QUIET)
        assert (results.best, results.summary()["good_enough"]) == ({"needed": 48}, True)

    def test_a_goal_may_be_on_the_shape_of_a_game(self):
        options = {"vary": "first_prize=1,2,60", "goal": {"leader_50": 1}, "games": 2000}
        assert sim.balance("orchard", **options, **QUIET).best == {"first_prize": 60}


@given(st.floats(0, 1), st.integers(-50, 50), st.integers(0, 10**6), st.floats(0, 1), st.booleans())
def test_a_search_stays_within_a_range_and_can_reach_its_ends(share, low, span, place, is_whole):
    own = Range("x", low + round(place * span), low, low + span, is_whole)
    assert low <= own.number_at(share) <= low + span
    assert not is_whole or float(own.number_at(share)).is_integer()
    assert (own.number_at(0), own.number_at(1)) == pytest.approx((low, low + span), abs=span / 100)


@pytest.mark.parametrize(
    ("study", "options", "message"),
    [
        (sim.tune, {"bots": "random"}, "random has no knobs to tune"),
        (sim.tune, {"bots": "hold_at", "vary": "totl=1..9"}, 'Did you mean "total"'),
        (sim.tune, {"bots": "hold_at", "vary": "total=0..9"}, "from 1 to 10,000"),
        (sim.tune, {"trials": 0}, "trials must be from 1"),
        (sim.balance, {}, "name a rule to search"),
        (sim.balance, {"vary": "head_strat=0..9"}, 'Did you mean "head_start"'),
        (sim.balance, {"vary": "head_start=9..0"}, "from low to high"),
        (sim.balance, {"vary": "head_start=0..1e12"}, "from 0 to 9,999"),
        (sim.balance, {"vary": ["sides", "Sides=2..4"]}, "given twice"),
        (sim.balance, {"vary": "sides", "rules": {"sides": 8}}, "both set and varied"),
        (sim.balance, {"vary": "sides", "goal": "round=12"}, 'Did you mean "rounds"'),
        (sim.balance, {"vary": "sides", "goal": "win=50"}, "from 0 to 1"),
        (sim.balance, {"vary": "sides", "bots": ["default", "random"]}, "between equal bots"),
        (sim.audit, {"only": "seets"}, 'Did you mean "seats"'),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(study, options, message):
    with pytest.raises(sim.InputError, match=message):
        study("pig", **options)
    assert not Path("results").exists()


def test_a_fortune_never_outweighs_a_win():
    def total(win, score):
        seats = pa.table({"game": [0], "bot": ["a"], "win": [win], "score": [score]})
        return totals_of("a", False, Played({"seats": seats}, range(1)))[0]

    assert total(0.5, 0.0) > total(0.0, 1e300) > total(0.0, 5.0) > total(0.0, -5.0)


def test_a_search_may_have_more_trials_than_a_fraction_has_values():
    ranges, quiet = [Range("x", 0.3, 0, 1, False)], ProgressBar(shown=False)
    search = Optimiser(
        ranges, one_by_one(lambda values, *_: [abs(values["x"] - 0.62)]), 100, 130, quiet
    )
    assert search.best(1) == {"x": 0.62}
