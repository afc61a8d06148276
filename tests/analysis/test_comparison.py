"""Differences are added up a chunk at a time. Here they are worked out again from whole tables."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pig_solver import hold_at, win_rates
from scipy import stats
from support import playtest, run, words

import sim
from sim.storage import chunks

GAMES = 4000


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    """So that conditions with games of other lengths are cut at other places."""
    monkeypatch.setattr(chunks, "FEWEST_MOVES", 100_000)


def sweep(**options):
    return run(
        **{
            "bots": "hold_at",
            "games": GAMES,
            "trace": 1500,
            "sweep": {"target": [100, 50, 90]},
            **options,
        }
    )


def by_game(rows, column, condition):
    return rows[rows["condition"] == condition].groupby("game")[column].mean().to_numpy(float)


def ends(entry):
    return entry["difference"]["low"], entry["difference"]["high"]


@pytest.mark.parametrize(("table", "column"), [("games", "rounds"), ("seats", "score")])
def test_a_mean_gets_the_paired_t_interval_corrected_over_the_conditions(table, column):
    results = sweep()
    rows, found = getattr(results, table), results.compare(column)
    assert found["target"].tolist() == [50, 90]
    for row in found.itertuples():
        test = stats.ttest_rel(by_game(rows, column, row.condition), by_game(rows, column, 0))
        assert (row.low, row.high) == pytest.approx(tuple(test.confidence_interval(1 - 0.05 / 2)))


def test_the_summarys_families_are_the_seats_and_the_measures_of_all_conditions():
    results = sweep(players=3, sweep={"head_start": "0..19"}, games=500)
    first, *_, last = results.summary()["conditions"]
    assert "difference" not in json.dumps(first)
    seat = results.seats[results.seats["seat"] == 1]
    gains, z = by_game(seat, "win", 19) - by_game(seat, "win", 0), stats.norm.isf(0.025 / (19 * 3))
    half = z * np.sqrt(500 * gains.var() + z * z) / 500
    assert ends(last["seats"][0]) == pytest.approx((gains.mean() - half, gains.mean() + half))
    test = stats.ttest_rel(*(by_game(results.games, "moves", n) for n in (19, 0)))
    assert ends(last["measures"]["moves"]) == pytest.approx(
        tuple(test.confidence_interval(1 - 0.05 / 57))
    )
    assert sim.load(results.out, conditions=19).summary()["conditions"] == [last]


@pytest.mark.parametrize("bots", [None, ["default", "random"]])
def test_a_difference_is_that_of_the_figures_beside_it(bots):
    results = sweep(bots=bots, players=3)
    first, second, _ = results.summary()["conditions"]
    for kind in ("seats", "bots"):
        expected = [
            now["win"] - was["win"] for was, now in zip(first[kind], second[kind], strict=True)
        ]
        assert [entry["difference"]["win"] for entry in second[kind]] == pytest.approx(expected)
        found = results.compare("win", by=kind[:-1]).query("condition == 1")
        assert found["difference"].tolist() == pytest.approx(expected)
        assert found["low"].tolist() == pytest.approx([ends(entry)[0] for entry in second[kind]])


def test_identical_conditions_differ_by_exactly_zero():
    results = run(
        "tulpenmania", games=600, players=3, variants={"a": {}, "b": {"rules": {"tokens": 20}}}
    )
    same = results.summary()["conditions"][1]
    for entry in [*same["seats"], *same["bots"], *same["measures"].values()]:
        assert set(entry["difference"].values()) == {0}
    assert not results.compare("sales", by="bot")[["difference", "low", "high"]].any(axis=None)
    assert "the very same games" in words(results)


def test_a_change_that_decided_no_game_yet_is_not_sure_to_decide_none():
    found = run(games=100, bots="hold_at", sweep={"max_moves": [20_000, 400]}).compare().iloc[0]
    assert found["difference"] == 0
    assert found["high"] > 1 - 0.05 ** (1 / 100)  # The exact bound on what never happened.


def test_other_player_counts_face_their_own_fair_share():
    results = run(bots="hold_at", games=40_000, sweep={"players": [2, 3]})
    seats = results.summary()["conditions"][1]["seats"]
    for seat, truth in zip(seats, win_rates([hold_at(20)] * 3), strict=True):
        assert seat["difference"]["against"] == "fair_share"
        assert seat["difference"]["win"] == pytest.approx(seat["win"] - 1 / 3)
        assert ends(seat)[0] < truth - 1 / 3 < ends(seat)[1]
    assert results.compare()["by_fair_share"].all()
    assert "seat 1's win rate" not in words(results)


def test_names_switches_and_traced_columns_can_be_compared():
    results = sweep(sweep={"max_moves": [20_000, 80]})
    unfinished = 1 - by_game(results.games, "finished", 1).mean()
    assert results.compare("finished")["difference"].tolist() == pytest.approx([-unfinished])
    endings = results.compare("ending").set_index("column")["difference"]
    assert endings["ending=unfinished"] == pytest.approx(unfinished)
    means = results.shape().groupby("condition")["lead_changes"].mean()
    assert results.compare("lead_changes")["difference"].tolist() == pytest.approx(
        [means[1] - means[0]]
    )
    for column, message in (("scor", 'Did you mean "score"'), ("bubble", "no game of both")):
        with pytest.raises(sim.InputError, match=message):
            results.compare(column)


def test_a_condition_plays_the_games_of_a_run_of_its_own_and_compiles_nothing(monkeypatch):
    alone = run("tulpenmania", games=30, players=3, bots="value:mood=0.3", rules={"tokens": 9})
    monkeypatch.delattr("sim.jit.build.compile_anew")
    grid = {"players": [2, 3], "tokens": [20, 9], "value.mood": [0, 0.3]}
    results = run("tulpenmania", games=30, bots="value", sweep=grid)
    assert list(results.seats)[:5] == ["condition", *grid, "game"]
    last = results.market.query("condition == 7").drop(columns=["condition", *grid])
    pd.testing.assert_frame_equal(
        last.reset_index(drop=True), alone.market.drop(columns="condition")
    )
    assert results.win_rates(by=["tokens", "seat"]).equals(results.win_rates())


def test_a_sweep_that_was_cut_short_says_so_and_resumes():
    whole = sweep(out="run").summary()
    for path in Path("run").glob("*/c00002*"):
        path.unlink()
    with pytest.warns(UserWarning, match="partial"):
        assert "only 8,000 of 12,000 games" in words(sim.load("run"))
    assert sweep(out="run").summary() == whole


def test_two_runs_compare_as_two_conditions_do():
    swept = sweep(sweep={"target": [100, 50]}).summary()["conditions"][1]
    run(bots="hold_at", games=GAMES, out="old")
    run(bots="hold_at", games=GAMES, rules={"target": 50}, out="new")
    found = json.loads(playtest("compare", "old", "new", "--json").stdout)
    assert found["conditions"][1] == swept | {"settings": {"run": "new"}}
    assert Path(found["out"], "report.html").exists()
    assert "target: 100, then 50" in words(sim.compare("old", "new", report=False))


def test_runs_with_other_seeds_are_compared_unpaired():
    old, new = (run(bots="hold_at", games=games, seed=games) for games in (3000, 5000))
    compared = sim.compare(old, new, report=False)
    (row,) = compared.compare("rounds").itertuples()
    welch = stats.ttest_ind(new.games["rounds"], old.games["rounds"], equal_var=False)
    assert (row.low, row.high) == pytest.approx(tuple(welch.confidence_interval()), abs=1e-4)
    assert "not paired" in words(compared)


def test_runs_of_a_sweep_are_matched_by_their_settings():
    old, new = sweep(games=200), sweep(games=100, sweep={"target": [90, 70, 100]})
    found = sim.compare(old, new).compare("rounds")
    assert (found["target"].tolist(), found["difference"].tolist()) == ([90, 100], [0, 0])


def test_yesterdays_code_against_todays(install):
    from dataclasses import replace

    from sim.games import pig

    old = run(bots="hold_at", games=500)
    install(replace(pig.GAME, derive=lambda rules: setattr(rules, "head_start", 30)))
    text = words(sim.compare(old, run(bots="hold_at", games=500), report=False))
    assert "The code of the game" in text and "lowers seat 1's win rate" in text


def test_what_cannot_be_compared_is_refused():
    one, other = run(games=5), run("tulpenmania", games=5)
    for attempt, message in (
        (lambda: sim.compare(one, other), "runs of one game"),
        (lambda: sim.compare(one, one, out=one.out), "holds a run"),
        (lambda: sim.compare(sweep(games=5), one), "has the settings of one"),
        (one.compare, "nothing to compare"),
    ):
        with pytest.raises(sim.InputError, match=message):
            attempt()
