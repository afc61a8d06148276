"""Reports on learned bots and on games for points.

The games here have no choices. A stored run is given a learned bot and chosen results, so that
what each copy does is known exactly.
"""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import near, run, words

import sim
from sim.stats.copies import copy_for
from sim.stats.intervals import next_stop

WAGER = """
from enum import IntEnum

from sim.kernel import GAME_OVER, BaseRules, BaseState, Game, below, offer, printed


class Rules(BaseRules):
    prize: int = printed(6, "What seat 1 takes one time in four. Otherwise it pays 1", 0, 9)


class State(BaseState):
    chips: int


class Move(IntEnum):
    ROLL = 0


def setup(state, rules, luck):
    state.chips = 0


def list_moves(state, rules, moves):
    offer(moves, Move.ROLL)


def play_move(state, rules, move, luck):
    state.chips = rules.prize if below(luck.table, 4) == 0 else -1
    state.to_move = GAME_OVER


def score(state, rules, scores):
    scores.points[0], scores.points[1] = state.chips, -state.chips


def redeal(state, rules, seat, rng):
    pass


GAME = Game(
    name="wager", players=(2, 2), goal="{goal}", score_unit="chips", rules=Rules, state=State,
    kinds=Move, setup=setup, list_moves=list_moves, play_move=play_move, score=score, redeal=redeal,
)
"""


def write_wager(goal):
    Path("wager.py").write_text(WAGER.format(goal=goal))


@pytest.fixture
def learned():
    """Gives a run in which seat 1's mean win, for each copy, is as asked."""
    write_wager("win")

    def load(rates, *, out="run", is_used=True, weights="a" * 24, **options):
        run("wager.py", bots=["random"], out=out, **{"games": 6000, **options})
        for file in Path(out, "seats").glob("c*"):
            rows = pq.read_table(file)
            game, seat = rows["game"].to_numpy(), rows["seat"].to_numpy()
            first = 0.5 if rates is None else game // 6 % 100 < np.array(rates)[copy_for(game)]
            wins = pa.array(np.where(seat == 1, 1.0 * first, 1.0 - first), rows["win"].type)
            pq.write_table(rows.set_column(rows.column_names.index("win"), "win", wins), file)
        manifest = json.loads(Path(out, "manifest.json").read_text())
        training = {"method": "table", "games": 9000, "is_used": is_used}
        manifest["experiment"]["bots"][0] |= {"weights": weights, "training": training}
        Path(out, "manifest.json").write_text(json.dumps(manifest))
        return sim.load(out)

    return load


def test_a_verdict_that_the_copies_dispute_is_undecided(learned):
    results = learned([50, 60, 70])
    (condition,) = results.summary()["conditions"]
    assert condition["verdict"] == "undecided"
    seat = condition["seats"][0]
    assert seat["copies"] == [0.5, 0.6, 0.7]
    assert seat["high"] - seat["win"] == pytest.approx(4.302653 * 0.1 / np.sqrt(3))
    for text in (words(results), results.summary()["training"], results.report().read_text()):
        assert "seat 1 wins 50.0%, 60.0% and 70.0%" in text
        assert "playtest learn wager" in text
    assert "try about" not in words(results)


def test_copies_that_agree_give_a_verdict(learned):
    text = words(learned([60, 60, 60]))
    assert "tilted towards seat 1" in text
    assert "copies agree" in text
    assert "playtest learn" not in text


def test_an_unused_correction_has_no_luck_of_training(learned):
    text = words(learned([50, 60, 70], is_used=False))
    assert "tilted towards seat 1" in text
    assert "played as default does" in text


def test_a_sure_result_is_said_plainly(learned):
    assert "Seat 1 wins every game" in words(learned([100, 100, 100]))
    assert "every game between random bots is drawn" in words(learned(None, out="drawn"))


def test_precision_does_not_wait_for_copies_to_agree(learned):
    results = learned([50, 60, 70], precision=1.2, games=60_000)
    assert next_stop(6000, results._comparison.widest, 0.012, 10**9) is None
    (caution,) = results.summary()["cautions"]
    assert "± 25 points" in caution
    assert "playtest learn wager" in caution


def test_other_weights_are_named_and_do_not_pass_for_an_effect(learned):
    learned([50, 50, 50], out="one")
    learned([50, 60, 70], out="two", weights="b" * 24)
    results = sim.compare("one", "two")
    assert "weights aaaaaaaa from 9,000 games, then bbbbbbbb" in words(results)
    change = results.compare().iloc[0]
    assert change["high"] - change["difference"] == pytest.approx(4.302653 * 0.1 / np.sqrt(3))
    assert "the very same games" in words(sim.compare("two", "two"))


def test_a_game_for_points_goes_by_points():
    write_wager("points")
    results = run("wager.py", bots=["random"], games=20_000)
    assert words(results).split("?")[0].endswith("How many chips does each seat take")
    assert "tilted towards seat 1" in words(results)  # Though it wins one game in four.
    points = results.summary()["conditions"][0]["seats"][0]["points"]
    assert points["mean"] == pytest.approx(results.seats.query("seat == 1")["score"].mean())
    assert near((points["mean"] + 1) / 7, 1 / 4, 20_000)  # The share of games with a prize.
    assert points["high"] - points["mean"] == pytest.approx(
        1.96 * 7 * (3 / 16 / 20_000) ** 0.5, 0.03
    )
    assert "Mean chips by seat" in results.report().read_text()
    assert "The goal is chips" in str(sim.describe("wager.py"))


def test_conditions_and_searches_go_by_points():
    write_wager("points")
    results = run("wager.py", bots=["random"], games=20_000, sweep={"prize": [6, 3]})
    before, after = results.summary()["conditions"]
    assert (before["verdict"], after["verdict"]) == ("tilted", "fair")
    change = after["seats"][0]["points"]["difference"]
    assert near(change["mean"] / -3, 1 / 4, 20_000)
    assert "lowers seat 1's mean chips by 0.7" in words(results)
    assert "Change in mean chips by seat" in results.report().read_text()
    options = {"bots": ["random"], "games": 20_000, "progress": False, "report": False}
    assert sim.balance("wager.py", vary="prize=1..6", **options).best == {"prize": 3}
