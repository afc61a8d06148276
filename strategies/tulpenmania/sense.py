"""What any player reads off the table: who has bid what, what will sell, and how long is left."""

from sim.games.tulpenmania.rules import KINDS, OpeningWeek, Rules, TokensLeave
from sim.games.tulpenmania.state import (
    MATURE,
    SEATS,
    Move,
    Phase,
    State,
    first_pick_value,
    plantable,
)
from sim.kernel import Moves, detail_of, kind_of
from sim.kernel.bits import includes

DRAWS_A_WEEK = 0.5  # By each player, roughly.
SOBERING_WEEKS, HOPELESS_WEEKS = 6, 15  # In which no card is drawn, planted or sold.


class Memory:
    dealings: int  # Cards drawn, planted and sold, when it last looked.
    last_dealing: int  # The week in which that number last rose.
    is_sober: bool  # It has seen the game stall, and has given up bidding for show.


def is_bidding(state: State) -> bool:
    return state.phase == Phase.OPENING or state.phase == Phase.BIDDING


def is_worth_a_bid(state: State, rules: Rules, memory: Memory) -> bool:
    """Not if the contract will never be played, or if nothing has happened for months."""
    dull_weeks = count_dull_weeks(state, rules, memory)
    memory.is_sober |= dull_weeks >= SOBERING_WEEKS
    return dull_weeks < HOPELESS_WEEKS and will_mature(state, rules)


def count_dull_weeks(state: State, rules: Rules, memory: Memory) -> int:
    drawn = planted = rules.cards - state.cards_left
    for seat in range(SEATS):
        planted -= state.players[seat].hand_size
    dealings = drawn + planted + state.sold_count
    memory.last_dealing = state.round if dealings != memory.dealings else memory.last_dealing
    memory.dealings = dealings
    return state.round - memory.last_dealing


def will_mature(state: State, rules: Rules) -> bool:
    place = state.turn.bidding_on
    if state.phase == Phase.OPENING:
        return place != MATURE or rules.opening_week != OpeningWeek.DISCARD
    return state.last_week == 0 or state.round + place <= state.last_week


def weeks_left(state: State, rules: Rules) -> float:
    """A guess at the weeks to come after this one."""
    if state.last_week > 0:
        return float(state.last_week - state.round)
    return 1 + (state.cards_left - 1) / (DRAWS_A_WEEK * rules.players)


def later_chances(state: State) -> int:
    """How many more turns it will have in which to bid on the contract on offer."""
    place = state.turn.bidding_on
    return place if state.phase == Phase.OPENING else place - 1


def pick_value(state: State, rules: Rules) -> float:
    """What first pick of the contract on offer is worth to it."""
    return first_pick_value(state, rules, state.to_move, state.line[state.turn.bidding_on].card)


def own_bid(state: State) -> int:
    return state.line[state.turn.bidding_on].bids[state.to_move]


def top_rival_bid(state: State, place: int) -> int:
    top = 0
    for step in range(1, SEATS):
        top = max(top, state.line[place].bids[(state.to_move + step) % SEATS])
    return top


def cost_of_bid(state: State, rules: Rules, bid: int) -> int:
    """What a total on the contract on offer would cost, if the others' bids stay as they are."""
    bids, tokens = state.line[state.turn.bidding_on].bids, 0
    pays_everyone = rules.tokens_leave == TokensLeave.AT_WEEK_END
    for step in range(1, SEATS):
        theirs = bids[(state.to_move + step) % SEATS]
        tokens += theirs * (pays_everyone | (theirs < bid))
    return tokens * rules.token_price


def cheapest_place(state: State, rules: Rules, moves: Moves, worth: float) -> int:
    """The lowest free bid, if it has none and can pay it, and a turn is worth that much."""
    lowest = moves.move[1]
    cost = cost_of_bid(state, rules, detail_of(lowest))
    if own_bid(state) == 0 and cost < worth and cost <= state.players[state.to_move].money:
        return lowest
    return Move.NO_BID


def best_to_plant_now(state: State) -> int:
    """The price of the dearest card in hand that the pool will grow."""
    kinds, best = plantable(state), 0
    for kind in range(KINDS):
        best = max(best, includes(kinds, kind) * state.price[kind])
    return best


def best_batch(state: State, seat: int) -> int:
    """What the best of a seat's planted batches would fetch."""
    best = 0
    for kind in range(KINDS):
        best = max(best, state.players[seat].planted[kind] * state.price[kind])
    return best


def may_draw(moves: Moves) -> bool:
    return moves.move[moves.count - 1] == Move.DRAW  # It is listed last.


def dearest_planting(state: State, moves: Moves) -> int:
    """The move that plants the dearest card, or END_TURN if there is none."""
    best, best_price = int(Move.END_TURN), -1
    for index in range(moves.count):
        move = moves.move[index]
        if kind_of(move) == Move.PLANT and state.price[detail_of(move)] > best_price:
            best, best_price = move, state.price[detail_of(move)]
    return best
