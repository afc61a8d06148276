"""`learn` trains further each time, survives a kill, and tells what the learner found."""

from dataclasses import replace
from enum import IntEnum

import pandas as pd
import pytest
from support import run

import sim
from sim.execution.coach import Coach
from sim.kernel import (
    GAME_OVER,
    BaseRules,
    BaseState,
    Game,
    PerSeat,
    bot,
    detail_of,
    move_of,
    offer,
)
from sim.studies import habits
from sim.studies.learn import Lesson

pytestmark = pytest.mark.xdist_group("stall")
WARES = "Pebble", "Ruby", "Shell"


class State(BaseState):
    points: PerSeat[int]


class Move(IntEnum):
    BUY = 0
    REST = 1


def setup(state, rules, luck):
    state.to_move = 0


def list_moves(state, rules, moves):
    for ware in range(3):
        offer(moves, move_of(Move.BUY, ware))
    offer(moves, Move.REST)


def play_move(state, rules, move, luck):
    """In each of three rounds, a Ruby is worth a point and anything else nothing."""
    state.points[state.to_move] += move == move_of(Move.BUY, 1)
    state.to_move = (state.to_move + 1) % rules.players
    if state.to_move == 0 and state.round == 3:
        state.to_move = GAME_OVER
    state.round += state.to_move == 0


def score(state, rules, scores):
    for seat in range(rules.players):
        scores.points[seat] = state.points[seat]


def watch(state, rules, move, trace):
    for ware in range(3):
        trace.picks[state.to_move][ware].offered += 1
        trace.picks[state.to_move][ware].taken += move == move_of(Move.BUY, ware)


STALL = Game(
    name="stall",
    players=(1, 2),
    goal="points",
    rules=BaseRules,
    state=State,
    kinds=Move,
    setup=setup,
    list_moves=list_moves,
    play_move=play_move,
    score=score,
    redeal=None,
    watch=watch,
    items=lambda rules: WARES,
    tell_move=lambda state, rules, move: f"buys {WARES[detail_of(move)]}",
)


@bot("stall")
def idle(state, rules, moves, knobs, rng):
    return Move.REST


@pytest.fixture(autouse=True)
def with_the_stall(install, monkeypatch):
    install(STALL, idle)
    monkeypatch.setattr("sim.execution.coach.FIRST_WORK", 10**9)


def learn(game="stall", **options):
    usual = {"minutes": 0.005, "games": 600, "jobs": 1, "progress": False, "report": False}
    return sim.learn(game, **usual | options)


def about(found, topic):
    return found.findings[found.findings["topic"] == topic]


def test_it_names_the_best_item_and_meets_each_bot_that_does_not_search():
    found = learn(report=True)
    first, *others = about(found, "habits")["answer"]
    assert first.startswith("Ruby is the one to buy at every stage.")
    assert any('"rest" less often' in answer for answer in others)
    against = about(found, "other-bots")
    assert [answer.split()[-1] for answer in against["answer"]] == ["idle.", "random."]
    assert list(against["size"]) == [3, 3]  # Three Rubies, since points are the goal.
    assert "Ruby is the one to buy" in (found.out / "report.html").read_text("utf-8")
    assert sim.load(found.out).summary() == found.summary()


def test_a_game_with_no_items_is_told_in_the_words_of_its_moves(install):
    install(replace(STALL, items=lambda rules: ()))
    assert about(learn(), "habits")["answer"].str.contains('"buys Ruby" more often').any()


@pytest.mark.parametrize(("cooperative", "players"), [(False, 1), (True, 2)])
def test_where_seats_do_not_compete_each_bot_gets_a_table(install, cooperative, players):
    install(replace(STALL, cooperative=cooperative), idle)
    learned, resting, random = about(learn(players=players), "other-bots").itertuples()
    assert (learned.size, resting.size) == (3, 0)
    assert random.low < 3 / 4 < random.high  # One move in four, three times.


def test_later_runs_among_the_rivals_use_the_reply():
    found = learn(bots="idle", games=3000)
    (measured,) = found.out.glob("other-bots-*/weights/*.npz")
    later = run("stall", bots=["learned", "idle"], games=12)
    assert [path.name for path in later.out.glob("weights/*.npz")] == [measured.name]
    assert about(found, "habits")["answer"].str.contains('"rest" less often').any()


def test_a_kill_costs_no_training_and_a_repeat_trains_further(monkeypatch):
    lessons, teach = [], Coach.teach
    monkeypatch.setattr(Coach, "teach", lambda *given: lessons.append(1) or teach(*given))

    def interrupt(lesson):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Lesson, "measure_strength", interrupt)
        learn()
    resumed = learn()
    assert len(lessons) == 1 and not resumed.partial
    again = learn()
    assert len(lessons) == 2 and again.out != resumed.out
    with pytest.raises(sim.InputError, match="holds a finished study"):
        learn(out=resumed.out)


@pytest.mark.parametrize(
    ("options", "words"),
    [({"minutes": "soon"}, "minutes"), ({"players": 1, "bots": "idle"}, "no rival")],
)
def test_bad_input_is_refused(options, words):
    with pytest.raises(sim.InputError, match=words):
        learn(**options)


def tally(shares, games):
    """One offer a game, which copy n takes in `shares[n]` of its games."""
    numbers = pd.Series(range(games))
    wanted = habits.copy_for(numbers).map(dict(enumerate(shares)))
    picks = {"game": numbers, "group": "kind", "name": "rest", "stage": "early", "offered": 1}
    return habits.summed(pd.DataFrame(picks | {"taken": numbers // 6 % 10 < 10 * wanted}))


@pytest.mark.parametrize(
    ("shares", "games", "is_told"),
    [([0.7, 0.8, 0.9], 6000, True), ([0.4, 1, 1], 6000, False), ([0.6, 0.6, 0.6], 60, False)],
)
def test_a_habit_is_told_only_if_it_is_clear_of_luck_and_in_every_copy(shares, games, is_told):
    rows = habits.compared(tally(shares, games), tally([0.5] * 3, games))
    assert list(rows["is_told"]) == [is_told] * 2
