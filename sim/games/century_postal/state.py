"""A position of the postal game, and the questions that rules and bots alike ask of it."""

from enum import IntEnum
from typing import Annotated

from sim.games.century.cards import NONE
from sim.games.century.rules import MERCHANT_ROW, SEATS
from sim.games.century.table import Row, Table, banked_points, cube_points
from sim.games.century_postal.rules import CubesScore, Rules
from sim.kernel import detail_of, move_of


class Move(IntEnum):
    """A seat writes its orders a line at a time. Nothing happens until all are sealed."""

    SPICE = 0  # The three plays: see `cards.play_of`.
    UPGRADE = 1
    TRADE = 2
    NO_PLAY = 3
    CLAIM = 4  # With the place in the row, from 0.
    NO_CLAIM = 5
    DISCARD = 6  # With the colour.
    PAY_CUBE = 7  # The same.
    PAY_POINTS = 8  # For all that is still owed.
    FREE_REST = 9
    PAID_REST = 10  # It is free after all if neither a Play nor a Claim comes off.
    NO_REST = 11
    BID = 12  # See `bid_of`. Cards are bid for from left to right.
    UNSPECIFIED_CARD = 13  # Either of these two ends the bids, and applies if they all fail.
    NO_CARD = 14
    BID_FOR_POT = 15  # With the points.
    NO_POT_BID = 16


class Phase(IntEnum):
    """The line being written. Those from PLAYING to DISCARDING repeat for each choice."""

    PAYING = 0
    DISCARDING_FROM_POT = 1
    PLAYING = 2
    DISCARDING_FROM_PLAY = 3
    CLAIMING = 4
    DISCARDING = 5
    RESTING = 6
    BIDDING = 7
    BIDDING_FOR_POT = 8
    SEALED = 9


class Ending(IntEnum):
    LAST_CARD_CLAIMED = 0
    TURN_CAP = 1


class Choice:
    """One branch of a conditional order. The first whose point card is still there is played."""

    play: int  # A move.
    claim: int  # A place in the row, or NONE.
    discards: int


class Bids:
    cards: Annotated[list[int], MERCHANT_ROW]  # 0 is no bid.
    takes_unspecified: bool
    pot: int


class Orders:
    is_sealed: bool
    payment: int  # Cubes. Points make up the rest.
    pot_discards: int
    choices: Annotated[list[Choice], SEATS]  # One, and another for each seat that claims sooner.
    choice_count: int
    rests: bool
    bids: Bids


class Draft:
    """Where the seat to move has got to in its orders."""

    phase: int  # A `Phase`.
    cubes: int  # Its caravan, if the orders so far are carried out.
    named: int  # The set of places in the point row that it has tried to claim.
    next_bid: int  # The first place in the merchant row that it may still bid for.


class Due:
    """What a seat won last turn, and will pay for and receive in step 1."""

    card: int  # Or NONE.
    has_pot: bool
    cubes: int
    price: int


class Report:
    """What the referee publishes of a seat's turn."""

    missed: bool
    received: Due
    cubes_paid: int
    choices_lost: int
    play: int
    claimed: int  # A point card, or NONE.
    coin: int
    discards: int
    rested: bool
    fee: int
    bids: Bids


class Ledger:
    """What the report counts. No rule reads it."""

    rest_fees: int
    points_for_cards: int
    cubes_for_cards: int
    pots: int
    points_for_pots: int
    cubes_from_pots: int
    claims_lost: int
    missed_turns: int


class Postbag:
    """All that the post adds to a player."""

    orders: Orders  # Hidden from the others.
    due: Due
    paid_rests: int
    report: Report
    ledger: Ledger


class Auction:
    """How the last one went."""

    row: Row
    tied: int  # The set of places.
    burned: bool
    pot: int


class State(Table):
    """`round` is the postal turn."""

    post: Annotated[list[Postbag], SEATS]
    draft: Draft
    pot: int
    burned: int  # A set of cards.
    auction: Auction
    tied_cards: int  # In the whole game.
    stocked_pots: int  # The auctions in which the pot held any cubes.


def bid_of(place: int, amount: int) -> int:
    return move_of(Move.BID, amount * MERCHANT_ROW + place)


def place_and_amount(bid: int) -> tuple[int, int]:
    return detail_of(bid) % MERCHANT_ROW, detail_of(bid) // MERCHANT_ROW


def seat_in_order(state: State, rules: Rules, position: int) -> int:
    """The Claim Order starts one seat later each turn."""
    return (state.round - 1 + position) % rules.players


def position_of(state: State, rules: Rules, seat: int) -> int:
    """In the Claim Order, from 0."""
    return (seat - state.round + 1) % rules.players


def rest_fee(state: State, rules: Rules, seat: int) -> int:
    return rules.first_rest_fee + state.post[seat].paid_rests * rules.rest_fee_rise


def card_price(due: Due) -> int:
    return 0 if due.card == NONE else due.price


def hand_to_play(state: State, seat: int) -> int:
    """With the card won last turn."""
    card = state.post[seat].due.card
    return state.players[seat].hand | (0 if card == NONE else 1 << card)


def cubes_to_play(state: State, seat: int) -> int:
    """After step 1, as far as the seat's orders go."""
    post = state.post[seat]
    received = post.due.cubes - post.orders.pot_discards
    return state.players[seat].cubes - post.orders.payment + received


def points_of(state: State, rules: Rules, seat: int) -> int:
    player, is_capped = state.players[seat], state.ending == Ending.TURN_CAP
    if rules.cubes_score == CubesScore.NEVER or (
        rules.cubes_score == CubesScore.NOT_AT_CAP and is_capped
    ):
        return banked_points(player, rules)
    return banked_points(player, rules) + cube_points(player.cubes, rules)
