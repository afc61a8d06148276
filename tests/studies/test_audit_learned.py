"""An audit's verdicts are tested at rising skill, on games whose values are known."""

from enum import IntEnum
from pathlib import Path

import pandas as pd
import pytest

import sim
from sim.kernel import GAME_OVER, BaseRules, BaseState, Game, bot, offer, offer_if, printed
from sim.studies.audit.options import Trial, judge

pytestmark = pytest.mark.xdist_group("matches")


class Rules(BaseRules):
    matches: int = printed(7, "Whoever takes the last one wins", 1, 30)
    turns: int = printed(30, "After so many, the game is drawn", 1, 30)


class State(BaseState):
    left: int
    turns: int
    last_taker: int


class Move(IntEnum):
    ONE = 0
    TWO = 1


def setup(state, rules, luck):
    state.left = rules.matches


def list_moves(state, rules, moves):
    offer(moves, Move.ONE)
    offer_if(state.left > 1, moves, Move.TWO)


def play_move(state, rules, move, luck):
    state.left -= 1 + move
    state.turns += 1
    state.last_taker = state.to_move
    is_over = state.left == 0 or state.turns == rules.turns
    state.to_move = GAME_OVER if is_over else 1 - state.to_move


def score(state, rules, scores):
    scores.points[state.last_taker] = state.left == 0


MATCHES = Game(
    name="matches",
    players=(2, 2),
    rules=Rules,
    state=State,
    kinds=Move,
    setup=setup,
    list_moves=list_moves,
    play_move=play_move,
    score=score,
    redeal=None,
)


def written_default():
    """It is made on demand, since a game gets any bot that stands beside it in its module."""

    @bot(MATCHES)
    def default(state, rules, moves, knobs, rng):
        return Move.ONE

    return default


def audit(**options):
    usual = {"games": 3000, "jobs": 1, "progress": False, "report": False}
    return sim.audit("matches", **usual | options).findings


@pytest.mark.parametrize(("matches", "seat"), [(7, 1), (6, 2)])
def test_a_forced_win_is_a_flaw(install, matches, seat):
    """The first seat wins unless the matches are a multiple of three."""
    install(MATCHES)
    (finding,) = audit(only="seats", rules={"matches": matches}).itertuples()
    assert finding.verdict == "flaw"
    assert finding.answer.startswith(f"With 2 players, seat {seat} always wins with good play.")


def test_a_forced_draw_is_a_flaw(install):
    """Seven matches go in four turns only if the first seat helps."""
    install(MATCHES)
    (finding,) = audit(only="seats", rules={"turns": 4}).itertuples()
    assert finding.verdict == "flaw"
    assert finding.answer.startswith("With 2 players, good play always ends in a draw.")


def test_a_settled_learner_overrules_a_written_default(install):
    """Taking one at a time gives the eighth match to seat 2, though seat 1 has a forced win."""
    install(MATCHES, written_default())
    (finding,) = audit(only="seats", rules={"matches": 8}).itertuples()
    assert finding.answer.startswith("With 2 players, seat 1 always wins with good play.")
    assert "tilted towards seat 2, and against seat 1 with default" in finding.answer


@pytest.mark.parametrize("reply", [0.2, -0.2])
def test_rungs_that_disagree_depend_on_skill_unless_a_reply_draws_level(
    install, monkeypatch, reply
):
    install(MATCHES, written_default())
    gain = pd.Series({"difference": reply, "low": reply - 0.1, "high": reply + 0.1})
    for module in ("ladder", "seats"):
        monkeypatch.setattr(f"sim.studies.audit.{module}.reply_gain", lambda *_: gain)
    (finding,) = audit(only="seats", rules={"matches": 8}).itertuples()
    assert finding.verdict == "suspect"
    assert finding.answer.startswith("With 2 players, whether a seat is favoured depends on skill.")


def test_options_are_judged_at_each_rung_and_a_small_audit_trains_briefly(install):
    install(MATCHES)
    findings = audit(only="options")
    assert findings["answer"].str.contains(" with random; .* with beginner; .* with learned").all()
    (seats,) = audit(only="seats").itertuples()
    assert "training=0.03 " in seats.command  # 3,000 games of the usual 100,000.


@pytest.mark.parametrize(("share", "verdict"), [(0.6, "note"), (0.98, "flaw")])
def test_a_move_that_good_players_mix_is_not_dominant(share, verdict):
    picked = pd.Series({"share": share, "presence": 0.8})
    never, always = pd.Series({"low": -0.06, "high": -0.04}), pd.Series({"low": -0.01, "high": 0})
    assert judge("check", "learned", Trial(picked, never, always, "", ""), 0.02).verdict == verdict


def test_seats_are_judged_by_points_where_those_are_the_goal():
    """Kuhn's first seat loses 1/18 of a chip a hand."""
    kuhn = Path(__file__).parents[2] / "benchmarks/solved/kuhn.py"
    found = sim.audit(kuhn, only="seats", games=50_000, progress=False, report=False).findings
    (finding,) = found.itertuples()
    assert finding.measure == "seat 1's points less the table's mean"
    assert finding.low < -1 / 18 < finding.high < 0
