"""Writing orders: the payment, a list of choices of Play and Claim, a Rest, and the bids."""

from sim.games.century.cards import NONE, after_play, is_play
from sim.games.century.cubes import can_pay, count, cube
from sim.games.century_postal.rules import LimitApplies, Rules
from sim.games.century_postal.state import (
    Move,
    Orders,
    Phase,
    State,
    bid_of,
    card_price,
    cubes_to_play,
    place_and_amount,
    position_of,
)
from sim.kernel import Moves, detail_of, kind_of, move_of, offer, offer_if
from sim.kernel.bits import includes


def list_claims(state: State, rules: Rules, moves: Moves) -> None:
    for place in range(state.points.length):
        is_affordable = can_pay(state.draft.cubes, rules.cost[state.points.cards[place]])
        is_new = not includes(state.draft.named, place)
        offer_if(is_affordable and is_new, moves, move_of(Move.CLAIM, place))
    offer(moves, Move.NO_CLAIM)


def list_bids(state: State, rules: Rules, moves: Moves) -> None:
    """No bid is limited by what the bidder has, since points may go into debt."""
    for place in range(state.draft.next_bid, state.merchants.length):
        for amount in range(rules.min_bid, rules.max_bid + 1):
            offer(moves, bid_of(place, amount))
    offer(moves, Move.UNSPECIFIED_CARD)
    offer(moves, Move.NO_CARD)


def is_idle(orders: Orders) -> bool:
    return orders.choices[0].play == Move.NO_PLAY and orders.choices[0].claim == NONE


def begin_orders(state: State, seat: int) -> None:
    state.to_move = seat
    draft = state.draft
    draft.phase, draft.cubes = Phase.PAYING, cubes_to_play(state, seat)
    draft.named = draft.next_bid = 0


def write(state: State, rules: Rules, move: int) -> None:
    """Add a line to the orders of the seat to move."""
    orders, draft = state.post[state.to_move].orders, state.draft
    kind, detail = kind_of(move), detail_of(move)
    if kind == Move.PAY_CUBE:
        orders.payment += cube(detail)
        draft.cubes -= cube(detail)
    elif kind == Move.DISCARD:
        write_discard(state, orders, cube(detail))
    elif kind == Move.BID:
        place, amount = place_and_amount(move)
        orders.bids.cards[place], draft.next_bid = amount, place + 1
    else:
        write_last_line(state, rules, orders, move)
        draft.phase += 1


def write_discard(state: State, orders: Orders, cubes: int) -> None:
    state.draft.cubes -= cubes
    if state.draft.phase == Phase.DISCARDING_FROM_POT:
        orders.pot_discards += cubes
    else:
        orders.choices[orders.choice_count - 1].discards += cubes


def write_last_line(state: State, rules: Rules, orders: Orders, move: int) -> None:
    """One that ends its phase."""
    draft, kind, detail = state.draft, kind_of(move), detail_of(move)
    if draft.phase == Phase.PLAYING:
        choice = orders.choices[orders.choice_count]
        choice.play, choice.claim = move, NONE
        orders.choice_count += 1
        if is_play(move):
            draft.cubes = after_play(rules, draft.cubes, move)
    elif kind == Move.CLAIM:
        orders.choices[orders.choice_count - 1].claim = detail
        draft.cubes -= rules.cost[state.points.cards[detail]]
        draft.named |= 1 << detail
    elif draft.phase == Phase.RESTING:
        orders.rests = kind != Move.NO_REST
    elif kind == Move.UNSPECIFIED_CARD:
        orders.bids.takes_unspecified = True
    elif kind == Move.BID_FOR_POT:
        orders.bids.pot = detail


def skip_needless_lines(state: State, rules: Rules) -> None:
    draft = state.draft
    while not is_needed(state, rules):
        if draft.phase == Phase.DISCARDING and needs_fallback(state, rules):
            draft.phase, draft.cubes = Phase.PLAYING, cubes_to_play(state, state.to_move)
        else:
            draft.phase += 1


def is_needed(state: State, rules: Rules) -> bool:
    seat, phase = state.to_move, state.draft.phase
    post, is_overloaded = state.post[seat], count(state.draft.cubes) > rules.caravan_limit
    if phase == Phase.PAYING:
        return count(post.orders.payment) < card_price(post.due)
    if phase == Phase.DISCARDING_FROM_POT or phase == Phase.DISCARDING_FROM_PLAY:
        return is_overloaded and rules.limit_applies == LimitApplies.AFTER_EACH_GAIN
    if phase == Phase.DISCARDING:
        return is_overloaded
    if phase == Phase.RESTING:
        may_play = rules.rest_recovers_play and not is_idle(post.orders)
        return state.players[seat].played != 0 or may_play
    if phase == Phase.BIDDING:
        return may_bid(state, rules, seat) and state.merchants.length > 0
    if phase == Phase.BIDDING_FOR_POT:
        return may_bid(state, rules, seat)
    return True


def needs_fallback(state: State, rules: Rules) -> bool:
    """Only a claim makes an order conditional, and each seat ahead can spoil only one choice."""
    orders = state.post[state.to_move].orders
    is_claim = orders.choices[orders.choice_count - 1].claim != NONE
    return is_claim and orders.choice_count <= position_of(state, rules, state.to_move)


def may_bid(state: State, rules: Rules, seat: int) -> bool:
    """Ruling: the last turn's auctions are void, since nobody would ever pay."""
    return state.round < rules.last_turn and not (state.round == 1 and rules.gift[seat] != 0)
