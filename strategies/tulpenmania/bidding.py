"""How the `default` bot bids: it prices every total that it could make, and takes the best."""

import math

from sim.games.tulpenmania.rules import Rules, TokensLeave
from sim.games.tulpenmania.state import SEATS, Move, State
from sim.kernel import Moves, Rng, below, detail_of
from strategies.tulpenmania.knobs import Knobs
from strategies.tulpenmania.sense import (
    cheapest_place,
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

    survey_rivals(state, rules, knobs)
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
        gain = gain_from_bid(rules, knobs, float(own + tokens), pick, latecomers)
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


def survey_rivals(state: State, rules: Rules, knobs: Knobs) -> None:
    """What each has bid, and the tokens that each must pay for besides this bot's."""
    bids, theirs = state.line[state.turn.bidding_on].bids, knobs.theirs
    own, pays_everyone = float(own_bid(state)), rules.tokens_leave == TokensLeave.AT_WEEK_END
    for seat in range(SEATS):
        tokens = float(bids[seat])
        theirs[seat] = tokens if tokens != own else 0.0  # No two bids are alike.
    for rival in range(SEATS):
        owed = 0.0
        for other in range(SEATS):
            if other != rival:
                owed += theirs[other] if pays_everyone or theirs[other] < theirs[rival] else 0.0
        knobs.owed[rival] = owed


def gain_from_bid(rules: Rules, knobs: Knobs, bid: float, pick: float, latecomers: int) -> float:
    """What those above would pay, and what the turn would leave after paying those below.

    Tokens are floats here, since the processor can choose between floats without guessing.
    """
    gain = above = beneath = tokens = 0.0
    pays_everyone = rules.tokens_leave == TokensLeave.AT_WEEK_END
    is_owed_above, owes_below = (0.0, math.inf) if pays_everyone else (bid, bid)
    for rival in range(SEATS):
        theirs, asked = knobs.theirs[rival], (bid + knobs.owed[rival]) * rules.token_price
        pays = min(max(0.5 + (knobs.bearable - asked) * (1 / knobs.doubt), 0.0), 1.0)
        income = pays * bid * rules.token_price + (1 - pays) * knobs.blocking
        gain += income if theirs > is_owed_above else 0.0
        above += pays if theirs > bid else 0.0
        beneath += min(theirs, 1.0) if theirs < bid else 0.0
        tokens += theirs if theirs < owes_below else 0.0

    late_below = min(latecomers, bid - 1 - beneath)  # Latecomers take the free totals beneath it.
    late_above = latecomers - late_below
    cost = tokens * rules.token_price + knobs.undercut * late_below * (bid - 1)
    dice_left = max(1 - knobs.crowding * (above + late_above), 0.0)
    worth = knobs.optimism * (pick * dice_left + knobs.side_worth)
    gain += (worth > 0) * (late_above * min(bid, SEATS) + knobs.initiative * (beneath + late_below))
    return gain + worth * worth / (worth + cost + 1)  # Never a loss: it can always walk away.
