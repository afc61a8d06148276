"""Sides, roles and factions: which column holds them, and how they fare."""

import json
from dataclasses import replace
from pathlib import Path

import masks
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import stats
from support import near, run, words

import sim
from sim.stats.copies import copy_for

pytestmark = pytest.mark.xdist_group("masks")
GAMES = 6000


@pytest.fixture(autouse=True)
def with_masks(install, monkeypatch):
    """One build is quicker than all these runs as Python."""
    monkeypatch.setattr("sim.execution.worker.is_brief", lambda *_: False)
    install(masks.MASKS, masks.default)


def played(**options):
    return run("masks", **{"games": GAMES, "trace": 0, **options})


def sides_in(results, condition=0):
    sides = results.summary()["conditions"][condition]["sides"]
    return sides | {"results": {entry["side"]: entry for entry in sides["results"]}}


def agresti_coull(wins, games, family):
    z = stats.norm.isf(0.025 / family)
    centre = (wins + z * z / 2) / (games + z * z)
    half = z * np.sqrt(centre * (1 - centre) / (games + z * z))
    return pytest.approx((centre - half, centre + half))


def test_the_roles_come_first_and_not_a_column_that_play_decides():
    results = played(rules={"wolf_wins": 0.6})
    assert repr(results).split("\n\n")[1].startswith("Is any role favoured?")
    assert "tilted towards Wolf, and against Sheep" in words(results)
    assert sides_in(sim.load(results.out))["column"] == "role"
    assert near(sides_in(results)["results"]["wolf"]["win"], 0.6, GAMES)


def test_a_role_that_changes_in_even_a_few_games_is_no_side():
    results = played(rules={"bitten": 0.001})
    assert results.seats.query("role == 'ghost'")["game"].min() > 400
    assert "sides" not in results.summary()["conditions"][0]
    assert "role" not in words(results)


def test_a_lone_wolf_and_its_flock_are_each_due_half_and_the_flock_is_one_observation():
    results = played(players=5, games=20_000)
    sides = sides_in(results)
    assert (sides["verdict"], sides["fair_share"]) == ("fair", 0.5)
    sheep, won = sides["results"]["sheep"], (~results.games["wolf_won"]).sum()
    assert (sheep["low"], sheep["high"]) == agresti_coull(won, 20_000, family=1)


def test_factions_that_play_alone_are_due_a_seats_share_and_are_one_family():
    results = played(rules={"alone": True, "wolf_wins": 0.4})
    sides = sides_in(results)
    assert (sides["verdict"], sides["fair_share"]) == ("tilted", 0.25)
    wolf, won = sides["results"]["wolf"], results.games["wolf_won"].sum()
    assert (wolf["low"], wolf["high"]) == agresti_coull(won, GAMES, family=3)
    assert near(sides["results"]["dog"]["win"], 0.2, GAMES)


def test_games_with_one_side_or_no_winner_hide_no_tilt():
    sides = sides_in(played(rules={"wolf_wins": 0.6, "unwon": 0.4, "no_wolf": 0.5}))
    assert near(sides["games"] / GAMES, 0.3, GAMES)
    assert near(sides["results"]["sheep"]["win"], 0.4, sides["games"])


def test_a_side_that_keeps_its_seat_is_said_to_have_that_seats_edge():
    assert "keeps to some seats" in words(played(games=200, rules={"wolf_is_first": True}))
    assert "keeps to some seats" not in words(played(games=200))


def test_mixed_tables_give_the_sides_no_verdict():
    assert sides_in(played(games=200, bots=["default", "random"]))["verdict"] is None


def test_a_sweep_pairs_the_sides_and_names_the_setting_that_evens_them():
    results = played(games=20_000, sweep={"wolf_wins": [0.7, 0.5]})
    assert "Setting wolf_wins=0.5 does" in words(results)
    change = sides_in(results, 1)["results"]["wolf"]["difference"]
    gains = results.games.pivot(index="game", columns="condition", values="wolf_won").astype(int)
    gains, z = (gains[1] - gains[0]).to_numpy(), stats.norm.isf(0.025)
    half = z * np.sqrt(20_000 * gains.var() + z * z) / 20_000
    assert (change["low"], change["high"]) == pytest.approx(gains.mean() + np.array([-half, half]))


def test_the_intervals_cover_a_learned_bots_copies():
    """The stored wins are rewritten, so that the copies' wolves win 50, 60 and 70%."""
    out = played().out
    for file in Path(out, "seats").glob("c*"):
        rows = pq.read_table(file)
        game, is_wolf = rows["game"].to_numpy(), rows["role"].to_numpy() == "wolf"
        wins = pa.array(1.0 * (is_wolf == (game // 6 % 100 < 50 + 10 * copy_for(game))))
        pq.write_table(rows.set_column(rows.column_names.index("win"), "win", wins), file)
    manifest = json.loads(Path(out, "manifest.json").read_text())
    training = {"method": "table", "games": 9000, "is_used": True}
    manifest["experiment"]["bots"][0] |= {"weights": "a" * 24, "training": training}
    Path(out, "manifest.json").write_text(json.dumps(manifest))

    results = sim.load(out)
    wolf = sides_in(results)["results"]["wolf"]
    assert (sides_in(results)["verdict"], wolf["copies"]) == ("undecided", [0.5, 0.6, 0.7])
    assert wolf["high"] - wolf["win"] == pytest.approx(4.302653 * 0.1 / np.sqrt(3))
    assert "copies disagree: the role sheep wins 50.0%, 40.0% and 30.0%" in words(results)


def test_where_points_are_the_goal_a_side_is_judged_by_its_edge(install):
    """The winner has the only point, so a wolf that wins 40% is 0.15 above the table's mean."""
    install(replace(masks.MASKS, goal="points"), masks.default)
    results = played(rules={"alone": True}, sweep={"wolf_wins": [0.25, 0.4]})
    wolf = sides_in(results, 1)["results"]["wolf"]
    assert sides_in(results, 1)["verdict"] == "tilted"
    assert near(wolf["edge"] + 0.25, 0.4, GAMES) and near(wolf["difference"]["edge"], 0.15, GAMES)
