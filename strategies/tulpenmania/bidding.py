"""How the `default` bot bids: it prices every total that it could make, and takes the best."""

from sim.games.tulpenmania.rules import Rules, TokensLeave
from sim.games.tulpenmania.state import SEATS, Move, State
from sim.kernel import Moves, Rng, below, detail_of
from strategies.tulpenmania.knobs import Knobs
from strategies.tulpenmania.sense import (
    cheapest_place,
    cost_of_bid,
    is_worth_a_bid,
    later_chances,
    own_bid,
    pick_value,
    top_rival_bid,
)
from strategies.tulpenmania.worth import weigh_up


def choose_bid(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    if is_settled(state) or not is_worth_a_bid(state, rules, knobs):
        return Move.NO_BID
    place = state.turn.bidding_on
    weigh_up(state, rules, knobs)
    pick = knobs.share_gained * pick_value(state, rules)
    if knobs.is_sober:
        return cheapest_place(state, rules, moves, pick + knobs.side_worth)

    chances_to_come = later_chances(state)
    latecomers = rivals_to_come(state, rules, chances_to_come)
    claim = knobs.early * chances_to_come * (pick + knobs.side_worth > 0)
    highest = max(top_rival_bid(state, place) + 1, rules.players)  # More would gain nothing.
    fancy = below(rng, moves.count)
    own, best, best_gain = own_bid(state), 0, 0.0
    for index in range(0 if own else 1, moves.count):
        tokens = detail_of(moves.move[index])
        if own + tokens > highest:
            break
        gain = gain_from_bid(state, rules, knobs, own + tokens, pick, latecomers)
        gain += claim - knobs.token * tokens
        gain *= 1 + knobs.whim * (index == fancy)
        if gain > best_gain:
            best, best_gain = index, gain
    return moves.move[best]


def is_settled(state: State) -> bool:
    """It has a place, and no gap above it to move up into."""
    place, own, bidders = state.turn.bidding_on, own_bid(state), 0
    for seat in range(SEATS):
        bidders += state.line[place].bids[seat] > 0
    return (own > 0) & (top_rival_bid(state, place) <= max(bidders, own))


def rivals_to_come(state: State, rules: Rules, chances_to_come: int) -> int:
    """Those who have not bid on the contract, and still can."""
    bids, count = state.line[state.turn.bidding_on].bids, 0
    for position in range(rules.players):
        is_later, is_rival = position > state.turns_taken, position != state.turns_taken
        still_can = is_later | (is_rival & (chances_to_come > 0))
        count += still_can & (bids[state.order[position]] == 0)
    return count


def gain_from_bid(
    state: State, rules: Rules, knobs: Knobs, bid: int, pick: float, latecomers: int
) -> float:
    """What those above would pay, and what the turn would leave after paying those below.

    `&` and `*` stand for `and` and `if` here, since the processor could not guess the answers.
    """
    bids, above, beneath, gain = state.line[state.turn.bidding_on].bids, 0.0, 0, 0.0
    pays_everyone = rules.tokens_leave == TokensLeave.AT_WEEK_END
    for rival in range(SEATS):
        theirs = bids[rival] * (rival != state.to_move)
        asked = (bid + owed_to_others(state, rival, pays_everyone)) * rules.token_price
        pays = min(max(0.5 + (knobs.bearable - asked) * (1 / knobs.doubt), 0.0), 1.0)
        owes = (theirs > bid) | (pays_everyone & (theirs > 0))
        gain += owes * (pays * bid * rules.token_price + (1 - pays) * knobs.blocking)
        above += pays * (theirs > bid)
        beneath += (theirs > 0) & (theirs < bid)

    late_below = min(latecomers, bid - 1 - beneath)  # Latecomers take the free totals beneath it.
    late_above = latecomers - late_below
    cost = cost_of_bid(state, rules, bid) + knobs.undercut * late_below * (bid - 1)
    dice_left = max(1 - knobs.crowding * (above + late_above), 0.0)
    worth = knobs.optimism * (pick * dice_left + knobs.side_worth)
    gain += (worth > 0) * (late_above * min(bid, SEATS) + knobs.initiative * (beneath + late_below))
    return gain + worth * worth / (worth + cost + 1)  # Never a loss: it can always walk away.


def owed_to_others(state: State, rival: int, pays_everyone: bool) -> int:
    """The tokens that a rival must pay for, besides this bot's."""
    bids, tokens = state.line[state.turn.bidding_on].bids, 0
    for other in range(SEATS):
        is_third_party = (other != state.to_move) & (other != rival)
        tokens += bids[other] * (is_third_party & (pays_everyone | (bids[other] < bids[rival])))
    return tokens
