"""A game whose best play is plain, but whose positions are too many for a table.

A seat scores for saying whether it holds an owl. It may gamble on a hidden coin instead, which is
worth half as much to anyone who does not peek.
"""

from enum import IntEnum

from sim.kernel import (
    GAME_OVER,
    BaseRules,
    BaseState,
    Game,
    PerSeat,
    Pile,
    below,
    column,
    offer,
    printed,
)

BIRDS = ("owl", "wren", "crow", "tit")
ROUNDS = 8


class Rules(BaseRules):
    lie: bool = printed(False, "The false answer scores")
    teams: bool = printed(False, "Alternate seats are partners")


class Player:
    hand: Pile[str, 2]
    points: int
    gambles: int


class State(BaseState):
    players: PerSeat[Player]
    coin: int
    weather: int


class Move(IntEnum):
    YES = 0
    NO = 1
    HEADS = 2
    TAILS = 3


def deal(state, luck):
    hand = state.players[state.to_move].hand
    hand.clear()
    for _ in range(2):
        hand.append(BIRDS[below(luck.table, 4)])
    state.coin, state.weather = below(luck.table, 2), below(luck.table, 900)


def setup(state, rules, luck):
    deal(state, luck)


def list_moves(state, rules, moves):
    for move in range(4):
        offer(moves, move)


def play_move(state, rules, move, luck):
    player = state.players[state.to_move]
    if move >= Move.HEADS:
        player.points += move - Move.HEADS == state.coin
        player.gambles += 1
    else:
        player.points += ((move == Move.YES) == ("owl" in player.hand)) != rules.lie
    state.to_move = (state.to_move + 1) % rules.players
    state.round += state.to_move == 0
    if state.round > ROUNDS:
        state.to_move, state.round = GAME_OVER, ROUNDS
    else:
        deal(state, luck)


def score(state, rules, scores):
    for seat in range(rules.players):
        scores.points[seat] = state.players[seat].points
        if rules.teams:
            scores.side[seat] = seat % 2
            scores.points[seat] += state.players[(seat + 2) % rules.players].points


def redeal(state, rules, seat, rng):
    state.coin = below(rng, 2)


class OfSeat:
    right: int = column("Points of its own")
    gambles: int = column("Guesses at the coin")


def measure_seat(state, rules, seat, row: OfSeat):
    row.right, row.gambles = state.players[seat].points, state.players[seat].gambles


GAME = Game(
    name="quiz",
    players=(1, 4),
    usual_players=2,
    rules=Rules,
    state=State,
    kinds=Move,
    setup=setup,
    list_moves=list_moves,
    play_move=play_move,
    score=score,
    redeal=redeal,
    measure_seat=measure_seat,
)
