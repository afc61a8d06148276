"""Tiny games for testing the kernel."""

from dataclasses import replace
from enum import IntEnum
from typing import Annotated

from sim.kernel import (
    GAME_OVER,
    BaseRules,
    BaseState,
    Game,
    below,
    bot,
    knob,
    offer,
    printed,
)


class Rules(BaseRules):
    turns: int = printed(4, "Guesses in a game", 1, 100)


class State(BaseState):
    coin: int
    turns: int
    right: Annotated[list[int], 6]


class Move(IntEnum):
    HEADS = 0
    TAILS = 1


def setup(state, rules, luck):
    state.coin = below(luck.table, 2)


def list_moves(state, rules, moves):
    offer(moves, Move.HEADS)
    offer(moves, Move.TAILS)


def play_move(state, rules, move, luck):
    state.right[state.to_move] += move == state.coin
    state.coin = below(luck.table, 2)
    state.turns += 1
    state.to_move = GAME_OVER if state.turns == rules.turns else state.turns % rules.players


def score(state, rules, scores):
    for seat in range(rules.players):
        scores.points[seat] = state.right[seat]


def redeal(state, rules, seat, rng):
    state.coin = below(rng, 2)


GUESS = Game(
    name="guess",
    about="Seats take turns to guess a hidden coin.",
    players=(1, 6),
    rules=Rules,
    state=State,
    kinds=Move,
    setup=setup,
    list_moves=list_moves,
    play_move=play_move,
    score=score,
    redeal=redeal,
)


def guess_with(**parts):
    return replace(GUESS, **parts)


class Dial:
    number: int = knob(0, "Whatever a test needs")


@bot()
def peeker(state, rules, moves, knobs, rng):
    return state.coin


@bot()
def says(state, rules, moves, knobs: Dial, rng):
    return knobs.number


class Throw(IntEnum):
    ROCK = 0
    PAPER = 1
    SCISSORS = 2
    GIVE_UP = 3


def list_throws(state, rules, moves):
    for throw in range(4):
        offer(moves, throw)


def play_throw(state, rules, move, luck):
    state.right[state.to_move] = move
    state.to_move = GAME_OVER if state.to_move else 1


def score_throws(state, rules, scores):
    for seat in range(2):
        own, other = state.right[seat], state.right[1 - seat]
        scores.points[seat] = -1 if own == Throw.GIVE_UP else int((own - other) % 3 == 1)


THROWS = guess_with(
    name="throws",
    players=(2, 2),
    kinds=Throw,
    list_moves=list_throws,
    play_move=play_throw,
    score=score_throws,
)
