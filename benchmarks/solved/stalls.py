"""A market in which every card's true price is known. All its numbers are stand-ins.

Each turn shows a seat two cards, and it buys one or passes. A coin spent is a point lost, so a card
is worth taking at any cost below its points, and breaks even at just that many. As printed, every
card gains one point and every guild is alike. `--set` plants a flaw.
"""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from sim.kernel import (
    GAME_OVER,
    BaseRules,
    BaseState,
    Game,
    Luck,
    Moves,
    PerSeat,
    Rng,
    Scores,
    below,
    bot,
    column,
    detail_of,
    kind_of,
    move_of,
    offer,
    offer_if,
    roll,
    stand_in,
)


class Card:
    name: str
    cost: int = column("Points that it costs", 0, 12)
    points: int = column("Points that it scores", 0, 12)
    pair: int = column("1 and 2 mark the two halves of a pair", 0, 2)


class Guild(IntEnum):
    BAKERS = 0
    BREWERS = 1
    MASONS = 2


class Rules(BaseRules):
    cards: Annotated[list[Card], 160] = stand_in(
        Path(__file__).with_name("stalls.csv"), "The cards"
    )
    cards_count: int
    turns: int = stand_in(8, "Turns for each seat", 1, 50)
    pair_points: int = stand_in(0, "For holding both halves of the pair", 0, 40)
    guild: PerSeat[Guild] = stand_in(Guild.BAKERS, "The seat's guild")
    masons_points: int = stand_in(0, "That the masons start with", -10, 10)
    first_seat_points: int = stand_in(0, "That seat 1 starts with", -10, 10)


class State(BaseState):
    left: int
    right: int
    points: PerSeat[int]
    halves: PerSeat[int]  # A bit for each half of the pair.


class Move(IntEnum):
    BUY = 0
    PASS = 1


def deal(state: State, rules: Rules, luck: Luck) -> None:
    rng = luck.seat[state.to_move]
    state.left, state.right = below(rng, rules.cards_count), below(rng, rules.cards_count)


def setup(state: State, rules: Rules, luck: Luck) -> None:
    for seat in range(rules.players):
        state.points[seat] = rules.masons_points * (rules.guild[seat] == Guild.MASONS)
    state.points[0] += rules.first_seat_points
    deal(state, rules, luck)


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    offer(moves, move_of(Move.BUY, state.left))
    offer_if(state.right != state.left, moves, move_of(Move.BUY, state.right))
    offer(moves, Move.PASS)


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    seat = state.to_move
    if kind_of(move) == Move.BUY:
        card = rules.cards[detail_of(move)]
        state.points[seat] += card.points - card.cost
        state.halves[seat] |= card.pair
    state.points[seat] += roll(luck.seat[seat], 4)
    state.to_move = (seat + 1) % rules.players
    if state.to_move == 0 and state.round == rules.turns:
        state.to_move = GAME_OVER
    else:
        state.round += state.to_move == 0
        deal(state, rules, luck)


def score(state: State, rules: Rules, scores: Scores) -> None:
    for seat in range(rules.players):
        scores.points[seat] = state.points[seat] + rules.pair_points * (state.halves[seat] == 3)


GAME = Game(
    name="stalls",
    players=(2, 4),
    usual_players=2,
    rules=Rules,
    state=State,
    kinds=Move,
    setup=setup,
    list_moves=list_moves,
    play_move=play_move,
    score=score,
    redeal=None,
    taken_by=Move.BUY,
)


@bot(GAME)
def thrifty(state: State, rules: Rules, moves: Moves, knobs: object, rng: Rng) -> int:
    """Buys the card that gains most, if any gains. It knows nothing of the pair."""
    best, most = int(Move.PASS), 0
    for move in moves.move[: moves.count]:
        card = rules.cards[detail_of(move)]
        if kind_of(move) == Move.BUY and card.points - card.cost > most:
            best, most = move, card.points - card.cost
    return best
