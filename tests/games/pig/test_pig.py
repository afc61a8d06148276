import numpy as np
import pig_solver
import pytest
from pig_solver import at_random, hold_at
from support import Position, near, play, player, run

from sim.games.pig import GAME, Move
from sim.kernel import GAME_OVER


def test_the_solver_gives_the_published_figures():
    assert pig_solver.win_rates([hold_at(20)] * 2)[0] == pytest.approx(0.534698, abs=5e-7)
    assert pig_solver.win_rates([at_random] * 2)[0] == pytest.approx(0.512658, abs=5e-7)


def test_the_solver_agrees_with_arithmetic():
    """To 1 with a coin, each turn wins half the time: 1/2 + 1/8 + ... is 2/3."""
    assert pig_solver.win_rates([hold_at(1)] * 2, target=1, sides=2)[0] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("totals", "rules"),
    [
        ([20, 20], {}),
        ([None, None], {}),
        ([20, 20], {"head_start": 6}),
        ([10, 25], {"target": 50}),
        ([20, None, 8], {"sides": 4, "target": 30}),
        ([20] * 6, {"head_start": 3}),
    ],
)
def test_simulated_win_rates_are_the_exact_ones(totals, rules):
    games = 500_000
    bots = [player(GAME, "hold_at", total=total) if total else "random" for total in totals]
    simulated = play(GAME, bots, games, rules=rules).seats["win"].mean(axis=0)
    exact = pig_solver.win_rates([hold_at(t) if t else at_random for t in totals], **rules)
    assert all(near(rate, truth, games) for rate, truth in zip(simulated, exact, strict=True))


def test_holding_is_legal_before_rolling():
    assert Position(GAME, 2).moves() == [Move.HOLD, Move.ROLL]


def test_holding_is_the_only_move_once_it_wins():
    pig = Position(GAME, 2)
    pig.state.score[0], pig.state.turn_total = 90, 10
    assert pig.moves() == [Move.HOLD]
    pig.play(Move.HOLD)
    assert (pig.state.to_move, pig.state.score[0]) == (GAME_OVER, 100)


def test_a_one_loses_the_turn_total_and_the_turn():
    pig = Position(GAME, 2, {"target": 10_000})
    while pig.state.to_move == 0:
        pig.play(Move.ROLL)
    assert (pig.state.score[0], pig.state.turn_total) == (0, 0)


def test_every_seat_after_the_first_gets_the_head_start():
    assert list(Position(GAME, 3, {"head_start": 7}).state.score[:3]) == [0, 7, 7]


def test_a_round_is_one_turn_each():
    pig, rounds = Position(GAME, 3), []
    for _ in range(4):
        rounds.append(pig.state.round)
        pig.play(Move.HOLD)
    assert rounds == [1, 1, 1, 2]


def test_default_beats_holding_at_twenty():
    rates = run(bots=["default", "hold_at"], games=50_000).win_rates("bot").set_index("bot")
    assert rates.loc["default", "low"] > 0.52


def test_a_seat_keeps_its_dice_when_another_plays_differently():
    """So that two conditions differ by the change, and not by luck."""

    def first_seat_scores(rival):
        rows = play(GAME, ["hold_at", player(GAME, "hold_at", total=rival)], traced=True).rounds
        return rows["score"][rows["seat"] == 1][:4]

    assert first_seat_scores(3).any()
    assert np.array_equal(first_seat_scores(3), first_seat_scores(9))
