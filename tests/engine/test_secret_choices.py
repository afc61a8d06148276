"""mcts with secret choices, with points as the goal, and with learned rollouts."""

import numpy as np
import pytest
from support import near, play, player, rules_for, same_rows

import sim
from sim.config.bots import knob_values, player_of
from sim.engine.stepper import Stepper
from sim.interactive.table import seats_of
from sim.kernel import move_of
from sim.plugins.registry import find_bot, find_game

BIDS = '''
"""Goofspiel. With `bonus`, each seat also has a secret number that it adds to its bids."""
from enum import IntEnum
from typing import Annotated

from sim.kernel import GAME_OVER, BaseRules, BaseState, Game, PerSeat
from sim.kernel import below, bot, detail_of, draw_from, move_of, offer, printed

ALWAYS, AFTER_A_BID, OR_FAILS = 0, 1, 2


class Rules(BaseRules):
    rounds: int = printed(5, "Rounds", 1, 5)
    bonus: int = printed(1, "How many values a bonus can take", 1, 3)
    redealt: int = printed(ALWAYS, "When a bonus is redealt", 0, 2)
    price: float = printed(0.0, "What each point of a bid costs", 0, 2)


class Player:
    hand: Annotated[list[int], 6]
    face_down: int
    bonus: int
    points: float


class State(BaseState):
    prizes: Annotated[list[int], 6]
    prize: int
    players: PerSeat[Player]


class Move(IntEnum):
    BID = 0


def setup(state, rules, luck):
    for card in range(1, 6):
        state.prizes[card] = state.players[0].hand[card] = state.players[1].hand[card] = 1
    state.prize = draw_from(luck.table, state.prizes)
    for seat in range(2):
        state.players[seat].bonus = below(luck.table, rules.bonus)


def list_moves(state, rules, moves):
    for card in range(1, 6):
        if state.players[state.to_move].hand[card]:
            offer(moves, move_of(Move.BID, card))


def play_move(state, rules, move, luck):
    player = state.players[state.to_move]
    player.face_down = detail_of(move)
    player.hand[player.face_down] = 0
    state.to_move = 1 - state.to_move
    if state.to_move == 1:
        return
    first, second = state.players[0], state.players[1]
    lead = first.face_down + first.bonus - second.face_down - second.bonus
    first.points += state.prize * (lead > 0) - rules.price * first.face_down
    second.points += state.prize * (lead < 0) - rules.price * second.face_down
    first.face_down = second.face_down = 0
    if state.round == rules.rounds:
        state.to_move = GAME_OVER
    else:
        state.round += 1
        state.prize = draw_from(luck.table, state.prizes)


def score(state, rules, scores):
    for seat in range(2):
        scores.points[seat] = state.players[seat].points


def redeal(state, rules, seat, rng):
    rival = state.players[1 - seat]
    if rules.redealt == OR_FAILS and seat == 1:
        assert rival.face_down
    if rules.redealt == ALWAYS or rival.face_down or seat == 0:
        rival.bonus = below(rng, rules.bonus)
    if rival.face_down:
        rival.hand[rival.face_down] = 1
        rival.face_down = draw_from(rng, rival.hand)


GAME = Game(name="bids", players=(2, 2), rules=Rules, state=State, kinds=Move, setup=setup,
            list_moves=list_moves, play_move=play_move, score=score, redeal=redeal, goal=GOAL)


def nearest(moves, aim):
    best = moves.move[0]
    for move in moves.move[: moves.count]:
        if abs(detail_of(move) - aim) < abs(detail_of(best) - aim):
            best = move
    return best


@bot(GAME)
def matcher(state, rules, moves, knobs, rng):
    """Bids the prize, or one more."""
    return nearest(moves, state.prize + below(rng, 2))


@bot(GAME)
def modest(state, rules, moves, knobs, rng):
    """Bids its lowest card."""
    return moves.move[0]
'''
SAVINGS = '''
"""Each turn gives a die's points, and 1 more at once or 3 more at the end."""
from enum import IntEnum

from sim.kernel import GAME_OVER, BaseRules, BaseState, Game, PerSeat, offer, roll


class Rules(BaseRules):
    pass


class State(BaseState):
    points: PerSeat[int]
    saved: PerSeat[int]


class Move(IntEnum):
    SPEND = 0
    SAVE = 1


def setup(state, rules, luck):
    pass


def list_moves(state, rules, moves):
    offer(moves, Move.SPEND)
    offer(moves, Move.SAVE)


def play_move(state, rules, move, luck):
    seat = state.to_move
    state.points[seat] += roll(luck.seat[seat], 6) + (move == Move.SPEND)
    state.saved[seat] += move == Move.SAVE
    state.to_move = GAME_OVER if seat == 1 and state.round == 10 else 1 - seat
    state.round += state.to_move == 0


def score(state, rules, scores):
    for seat in range(2):
        savings = 3 * state.saved[seat] if state.to_move == GAME_OVER else 0
        scores.points[seat] = state.points[seat] + savings


GAME = Game(name="savings", players=(2, 2), rules=Rules, state=State, kinds=Move, setup=setup,
            list_moves=list_moves, play_move=play_move, score=score, redeal=None)
'''
ALWAYS, AFTER_A_BID, OR_FAILS = range(3)
ONE_BID = {"rounds": 1, "price": 0.1}
SEARCH = "mcts:simulations=24,rollout=matcher"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    files = {goal: tmp_path_factory.mktemp(goal) / "bids.py" for goal in ("win", "points")}
    for goal, file in files.items():
        file.write_text(BIDS.replace("GOAL", repr(goal)), encoding="utf-8")
    return {goal: str(file) for goal, file in files.items()}


@pytest.fixture(scope="module")
def game(files):
    return find_game(files["win"])


def reply(game, rules, bid, seed, bonuses=(0, 0), **knobs):
    """The card that a search in the second seat bids, after the first seat's secret bid."""
    searcher = player(game, "mcts", **{"simulations": 40, "rollout": "modest", **knobs})
    stepper = Stepper(game, rules_for(game, 2, rules), [player(game, "random"), searcher])
    stepper.begin(seed, 0)
    stepper.state.prize = 5
    stepper.state.players[0].bonus, stepper.state.players[1].bonus = bonuses
    stepper.make(move_of(0, bid))
    return [move_of(0, card) for card in range(6)].index(stepper.choice())


@pytest.mark.parametrize("rollout", ["random", "matcher"])
@pytest.mark.parametrize("rules", [{}, {"bonus": 3}])
def test_neither_seat_of_a_symmetric_game_has_an_edge(game, rollout, rules):
    searcher = player(game, "mcts", simulations=100, rollout=rollout)
    wins = play(game, [searcher] * 2, 2000, rules=rules).seats["win"]
    assert near(wins[:, 0].mean(), 0.5, 2000)


def test_the_later_seat_expects_the_rollout_bots_choice_whatever_was_chosen(game):
    """`modest` bids 1, and the cheapest card that beats it is 2."""
    assert {reply(game, ONE_BID, bid, seed=bid) for bid in range(1, 6)} == {2}


def test_it_does_so_too_where_more_is_hidden_than_the_choice(game):
    """A bid of 1 with a bonus of up to 2 is surely beaten by 4, and one of 5 would be wasted."""
    rules = ONE_BID | {"bonus": 3}
    assert {reply(game, rules, 1, seed, simulations=200) for seed in range(3)} == {4}


@pytest.mark.parametrize("redealt", [ALWAYS, AFTER_A_BID, OR_FAILS])
def test_no_secret_leaks_from_the_past_even_if_redeal_is_only_right_in_turn(game, redealt):
    rules = ONE_BID | {"bonus": 3, "redealt": redealt}
    for seed in range(2):
        secrets = (1, 0), (4, 0), (1, 1), (5, 2)
        assert len({reply(game, rules, bid, seed, (bonus, 0)) for bid, bonus in secrets}) == 1


@pytest.mark.parametrize("rules", [{}, {"bonus": 3}, {"bonus": 3, "redealt": OR_FAILS}])
def test_both_builds_play_alike_and_pass_the_referee(game, rules):
    bots = [player(game, "mcts", simulations=12, rollout="matcher")] * 2
    refereed = play(game, bots, 2, rules=rules, compiled=False, checked=True)
    assert same_rows(play(game, bots, 2, rules=rules), refereed)


def test_a_table_and_a_batch_play_the_games_of_a_run(files, game):
    searcher = player(game, "mcts", simulations=24, rollout="matcher")
    scores = play(game, ["modest", searcher], 8).seats["score"]
    batch = sim.Batch(files["win"], 8, seed=1, bots=[None, SEARCH])
    while not batch.is_over.all():
        batch.play(batch.moves()[:, 0])
    assert np.array_equal(batch.scores, scores)
    for number in range(3):
        table = sim.Table(files["win"], seed=1, number=number, bots=[None, SEARCH])
        while not table.is_over:
            table.play(table.moves()[0])
        assert table.scores == scores[number].tolist()


def test_it_seeks_points_where_they_are_the_goal(files, game):
    """Against a random bid for a prize of 5, each point of a bid gains 1 and costs 1.4.

    So 1 makes the most points. But 5 wins most often: it beats 2, 3 and 4, and ties with 5.
    """
    rules, knobs = {"rounds": 1, "price": 1.4}, {"rollout": "random", "simulations": 4000}
    assert reply(find_game(files["points"]), rules, 3, 1, **knobs) == 1
    assert reply(game, rules, 3, 1, **knobs) > 1


def test_learned_rollouts_see_past_the_horizon_and_play_alike_in_both_builds(tmp_path):
    """Saving is always right, but the points at a near horizon always favour spending."""
    file = tmp_path / "savings.py"
    file.write_text(SAVINGS, encoding="utf-8")
    seats = seats_of(str(file), 2, 1, None, ["learned:training=0.05"], None)
    knobs = {"rollout": "learned", "simulations": 16, "horizon": 2, "caution": 0}
    bot = find_bot(seats.game, "mcts")
    values = knob_values(seats.game, bot, knobs)
    bots = [player_of(seats.game, bot, values, seats.choices[0].weights)] * 2
    scores = play(seats.game, bots, 60).seats["score"]
    assert scores.mean() > 35 + 20  # Ten dice make 35. Spending adds 10 to that, and saving 30.
    assert same_rows(
        play(seats.game, bots, first=2), play(seats.game, bots, first=2, compiled=False)
    )
