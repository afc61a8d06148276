"""A position of TulpenMania, and the questions that rules and bots alike ask of it.

A set of kinds of exotic tulip is a number with a bit for each kind.
"""

from enum import IntEnum
from typing import Annotated

from sim.games.tulpenmania.rules import (
    BACKS,
    FACES,
    KINDS,
    LINE,
    MOST_CARDS,
    MOST_FUTURES,
    Rules,
)
from sim.kernel import BaseState, detail_of, move_of

SEATS = 4
MATURE = 0  # The place in the line of this week's contract.
LAST_FEW = 4  # Cards in the pile.
STALL = 5  # Weeks in which no card moves. The bots play as usual through any shorter lull.


class Move(IntEnum):
    """A turn's bids are placed one contract at a time, from the soonest to the latest."""

    NO_BID = 0
    BID = 1  # With the number of tokens.
    PAY = 2
    WALK_AWAY = 3
    PLANT = 4  # With the kind of tulip.
    SELL = 5  # With the kind and the number: see `sale_of`.
    DRAW = 6
    END_TURN = 7


class Phase(IntEnum):
    OPENING = 0
    BIDDING = 1
    PAYING = 2
    ACTING = 3


class Ending(IntEnum):
    NO_BIDS = 0
    PILE_RAN_OUT = 1


class Ledger:
    """What the report counts. No rule reads it."""

    turns_paid: int
    walked_away: int
    paid_to_rivals: int
    paid_by_rivals: int
    cards_drawn: int
    spent_on_cards: int
    tulips_sold: int
    sales: int


class Pace:
    """How the game has moved along. No rule reads it."""

    late_weeks: int  # Those begun with only the last few cards in the pile.
    last_dealing: int  # The last week in which a card was drawn, planted or sold.
    has_stalled: bool


class Player:
    money: int
    tokens: int  # Not on any contract.
    hand: Annotated[list[int], KINDS]  # Hidden from the others, who see only the cards' backs.
    hand_by_back: Annotated[list[list[int]], BACKS, KINDS]
    backs: Annotated[list[int], BACKS]  # How many cards of each back the hand holds.
    hand_size: int
    planted: Annotated[list[int], KINDS]
    ledger: Ledger


class Place:
    """A contract in the line."""

    card: int
    bids: Annotated[list[int], SEATS]


class Turn:
    bidding_on: int  # A place in the line.
    may_place: int
    has_planted: bool
    has_sold: bool
    has_drawn: bool


class State(BaseState):
    """`round` is the week. The opening bids come at the start of week 1."""

    phase: Phase
    order: Annotated[list[int], SEATS]
    turns_taken: int  # This week.
    turn: Turn
    opening_on: int  # The place in the line at which an opening turn starts.
    last_week: int  # 0 until the end is in sight.
    pace: Pace
    players: Annotated[list[Player], SEATS]

    line: Annotated[list[Place], LINE]
    face_up: int
    futures_pile: Annotated[list[int], MOST_FUTURES]  # 1 for each card under the face-up one.
    futures_discards: Annotated[list[int], MOST_FUTURES]
    pool: Annotated[list[int], FACES]
    will_grow: int  # The kinds for which the pool has the dice.

    pile: Annotated[list[list[int]], BACKS, KINDS]  # Hidden, but for the top card's back.
    cards_left: int
    top_back: int
    sold: Annotated[list[int], MOST_CARDS]  # The kind of each card sold, in order.
    sold_count: int
    forgotten: int  # How many of those have left the market history.
    in_history: Annotated[list[int], KINDS]
    price: Annotated[list[int], KINDS]  # As the history sets it.
    dearer: Annotated[list[int], KINDS]  # For each kind, those ahead of it by price.


def sale_of(kind: int, count: int) -> int:
    return move_of(Move.SELL, count * KINDS + kind)


def batch_of(sale: int) -> tuple[int, int]:
    """The kind and the number of tulips in a sale."""
    return detail_of(sale) % KINDS, detail_of(sale) // KINDS


def cost_of_turn(state: State, rules: Rules, seat: int) -> int:
    """What a bidder must pay now: for every token that others have on the mature contract."""
    bids, tokens = state.line[MATURE].bids, 0
    for rival in range(SEATS):
        tokens += bids[rival]
    return (tokens - bids[seat]) * rules.token_price


def cost_of_card(state: State, rules: Rules) -> int:
    return rules.backs[state.top_back].cost


def kinds_in(cards: list[int]) -> int:
    kinds = 0
    for kind in range(KINDS):
        kinds |= (cards[kind] > 0) << kind
    return kinds


def plantable(state: State) -> int:
    """The kinds that the player to move holds and that the pool will grow."""
    return kinds_in(state.players[state.to_move].hand) & state.will_grow


def first_pick_value(state: State, rules: Rules, seat: int, card: int) -> float:
    """The expected price, over a contract's roll, of the best card that a seat could then plant."""
    held, chance, value = kinds_in(state.players[seat].hand), rules.chance[card], 0.0
    for kind in range(KINDS):
        better = held & state.dearer[kind]
        chance_of_being_best = chance[better | (held & 1 << kind)] - chance[better]
        value += chance_of_being_best * state.price[kind]
    return value


def forced_price(rules: Rules) -> int:
    """The least that first pick can cost when everyone bids, since bids must differ."""
    return rules.players * (rules.players - 1) // 2 * rules.token_price
