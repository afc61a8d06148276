"""Three ways of bidding. All three plant, sell and draw alike, so that only the bidding differs."""

from sim.games.tulpenmania import GAME
from sim.games.tulpenmania.rules import Rules
from sim.games.tulpenmania.state import (
    MATURE,
    Move,
    Phase,
    State,
    batch_of,
    cost_of_card,
    cost_of_turn,
)
from sim.kernel import Moves, Rng, below, bot, detail_of, kind_of, knob, uniform
from strategies.tulpenmania.sense import (
    Memory,
    best_batch,
    best_to_plant_now,
    cheapest_place,
    cost_of_bid,
    dearest_planting,
    is_bidding,
    is_worth_a_bid,
    later_chances,
    may_draw,
    own_bid,
    pick_value,
    top_rival_bid,
    weeks_left,
)

PRICE_FETCHED = 0.8  # The share of its first price that a tulip usually sells for.
WEEKS_TO_PLANT = 3  # That a new card needs, to be worth drawing.


class Habits(Memory):
    hand: int = knob(5, "It draws while it holds fewer cards than this", 1, 12)


class Value(Habits):
    mood: float = knob(0.25, "How far its estimate strays either way, as a share", 0, 1)
    skip: float = knob(0.3, "The chance that it leaves a distant contract for later", 0, 1)


@bot(GAME)
def value(state: State, rules: Rules, moves: Moves, knobs: Value, rng: Rng) -> int:
    """Bids for first pick while that costs no more than the pick is worth. Otherwise it takes the
    cheapest place in the order, if a turn is worth even that.
    """
    if not is_bidding(state):
        return take_turn(state, rules, moves, knobs, 1.0)
    if not is_worth_a_bid(state, rules, knobs):
        return Move.NO_BID
    if later_chances(state) > 0 and uniform(rng) < knobs.skip:
        return Move.NO_BID
    top = top_rival_bid(state, state.turn.bidding_on)
    if own_bid(state) > top:
        return Move.NO_BID
    mood = 1 + knobs.mood * (2 * uniform(rng) - 1)
    pick = mood * pick_value(state, rules)
    if cost_of_bid(state, rules, top + 1) < pick and top < own_bid(state) + state.turn.may_place:
        return bid_up_to(state, moves, top + 1)
    return cheapest_place(state, rules, moves, pick + side_value(state, rules, knobs))


class Chaser(Habits):
    jump: int = knob(2, "The most by which it tops the highest bid", 1, 10)
    reserve: int = knob(35, "With less cash than this (thousands) it retreats", 0, 1000)
    overpay: float = knob(1.25, "How many times a turn's worth it will pay, until then", 1, 10)


@bot(GAME)
def chaser(state: State, rules: Rules, moves: Moves, knobs: Chaser, rng: Rng) -> int:
    """Follows rising bids: it tops the highest, and expects each contract to go for as much as the
    one before. Short of cash, it retreats to the cheapest place.
    """
    is_short = state.players[state.to_move].money < knobs.reserve
    if not is_bidding(state):
        return take_turn(state, rules, moves, knobs, 1.0 if is_short else knobs.overpay)
    if not is_worth_a_bid(state, rules, knobs):
        return Move.NO_BID
    worth = pick_value(state, rules) + side_value(state, rules, knobs)
    if knobs.is_sober or is_short or worth == 0:
        return cheapest_place(state, rules, moves, worth)
    place = state.turn.bidding_on
    top = top_rival_bid(state, place)
    if own_bid(state) > top:
        return Move.NO_BID
    trend = top_rival_bid(state, max(place - 1, MATURE))
    return bid_up_to(state, moves, max(top, trend) + 1 + below(rng, knobs.jump))


class Rentier(Habits):
    shy: float = knob(0.3, "The chance that it stays one token lower than it could", 0, 1)
    lure: int = knob(3, "The most that it puts on a contract that nobody has bid on", 1, 10)
    bearable: int = knob(10, "The most that it expects the top bidder to pay (thousands)", 0, 1000)


@bot(GAME)
def rentier(state: State, rules: Rules, moves: Moves, knobs: Rentier, rng: Rng) -> int:
    """Bids to be paid: just under the top bid, as high as the top bidder is likely to bear. It
    takes a turn of its own only when that pays.
    """
    if not is_bidding(state):
        return take_turn(state, rules, moves, knobs, 1.0)
    if not is_worth_a_bid(state, rules, knobs):
        return Move.NO_BID
    top = top_rival_bid(state, state.turn.bidding_on)
    asked_of_top = cost_of_bid(state, rules, top + 1) - top * rules.token_price
    aim = min(top - 1, (knobs.bearable - asked_of_top) // max(rules.token_price, 1))
    if aim > 1 and uniform(rng) < knobs.shy:
        aim -= 1
    move = Move.NO_BID if knobs.is_sober else bid_up_to(state, moves, aim)
    if move != Move.NO_BID or own_bid(state) > 0:
        return move
    worth = pick_value(state, rules) + side_value(state, rules, knobs)
    if top == 0 and worth > 0:
        return bid_up_to(state, moves, 1 + below(rng, knobs.lure))
    return cheapest_place(state, rules, moves, worth)


def bid_up_to(state: State, moves: Moves, aim: int) -> int:
    """The highest legal bid that leaves its total at `aim` or under. Bids are listed rising."""
    within_aim = 0
    for index in range(1, moves.count):
        within_aim += own_bid(state) + detail_of(moves.move[index]) <= aim
    return moves.move[within_aim]


def side_value(state: State, rules: Rules, knobs: Habits) -> float:
    """What a turn is worth besides planting: the sale of what is planted, and a new card."""
    return best_batch(state, state.to_move) + gain_from_card(state, rules, knobs)


def gain_from_card(state: State, rules: Rules, knobs: Habits) -> float:
    player = state.players[state.to_move]
    if state.cards_left == 0 or player.hand_size >= knobs.hand:
        return 0.0
    if player.money < cost_of_card(state, rules):
        return 0.0
    if player.hand_size > 0 and weeks_left(state, rules) < WEEKS_TO_PLANT:
        return 0.0
    return max(PRICE_FETCHED * rules.usual_price[state.top_back] - cost_of_card(state, rules), 0.0)


def take_turn(state: State, rules: Rules, moves: Moves, knobs: Habits, overpay: float) -> int:
    """Pay if the turn is worth it. Then draw, plant the dearest card and sell the best batch."""
    if state.phase == Phase.PAYING:
        worth = best_to_plant_now(state) + side_value(state, rules, knobs)
        pays = cost_of_turn(state, rules, state.to_move) <= overpay * worth
        return Move.PAY if pays else Move.WALK_AWAY
    if may_draw(moves) and gain_from_card(state, rules, knobs) > 0:
        return Move.DRAW
    planting = dearest_planting(state, moves)
    return planting if planting != Move.END_TURN else richest_sale(state, moves)


def richest_sale(state: State, moves: Moves) -> int:
    best, best_earnings = int(Move.END_TURN), -1
    for index in range(moves.count):
        kind, count = batch_of(moves.move[index])
        if kind_of(moves.move[index]) == Move.SELL and count * state.price[kind] > best_earnings:
            best, best_earnings = moves.move[index], count * state.price[kind]
    return best
