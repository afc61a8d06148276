"""What a turn is worth to the `default` bot, in thousands gained on its rivals."""

import math

from sim.games.tulpenmania.rules import BACKS, KINDS, Rules
from sim.games.tulpenmania.state import LAST_FEW, MATURE, State, cost_of_card
from strategies.tulpenmania.knobs import Knobs
from strategies.tulpenmania.sense import best_batch, weeks_left

SWING = 6.0  # How far scores may move in one last week.


def weigh_up(state: State, rules: Rules, knobs: Knobs) -> None:
    """What is not planted or sold this week can be later, so a turn gains only a share of it."""
    if knobs.weighed_in == state.round:
        return
    knobs.weighed_in = state.round
    knobs.weeks_on_last_card += state.cards_left == 1
    batch = best_batch(state, state.to_move)
    if state.last_week > 0:
        knobs.share_gained, knobs.side_worth = 1.0, batch
    else:
        knobs.share_gained = knobs.planting
        knobs.side_worth = knobs.selling * batch + knobs.drawing * card_profit(state, rules, knobs)


def card_profit(state: State, rules: Rules, knobs: Knobs) -> float:
    """What drawing gains, or 0. A card is worth its price only if there is time to plant it."""
    player, cost = state.players[state.to_move], cost_of_card(state, rules)
    if state.cards_left == 0 or player.money < cost:
        return 0.0
    if state.cards_left == 1:
        margin = knobs.margin * max(1 - knobs.weeks_on_last_card / knobs.standoff, 0.0)
        return max(knobs.closing * (gain_from_ending(state, rules, knobs) - margin), 0.0)
    weeks = weeks_left(state, rules) + knobs.linger * (state.last_week == 0)
    needed = knobs.weeks_a_card * (player.hand_size + 1)
    chance = 1 - 0.7 * needed * needed / (needed * needed + weeks * weeks)
    profit = chance * knobs.fetched * rules.usual_price[state.top_back] - cost
    if state.cards_left <= LAST_FEW:
        profit += knobs.hurry * gain_from_ending(state, rules, knobs) - knobs.reluctance
    return max(profit, 0.0)


def gain_from_ending(state: State, rules: Rules, knobs: Knobs) -> float:
    """How much its chance of winning rises if it draws the last card, and so ends the game."""
    own_soon = own_later = 0.0
    rival_soon = rival_later = -math.inf
    cards = 0
    for seat in range(rules.players):
        soon, later = prospects(state, rules, knobs, seat)
        cards += state.players[seat].hand_size
        if seat == state.to_move:
            own_soon, own_later = soon, later
        else:
            rival_soon, rival_later = max(rival_soon, soon), max(rival_later, later)
    own_soon += knobs.last_card * rules.usual_price[state.top_back] - cost_of_card(state, rules)
    swing = 1 + knobs.risk * math.sqrt(cards / rules.players)
    return odds(own_soon - rival_soon, SWING) - odds(own_later - rival_later, swing)


def prospects(state: State, rules: Rules, knobs: Knobs, seat: int) -> tuple[float, float]:
    """A seat's final money if the game ends next week, and if it goes on. Only backs are seen."""
    player, planted, hand = state.players[seat], 0, 0.0
    for kind in range(KINDS):
        planted += player.planted[kind] * state.price[kind]
    for back in range(BACKS):
        hand += player.backs[back] * rules.usual_price[back]
    turns = 1 + (state.line[MATURE].bids[seat] > 0)
    a_turn = max(best_batch(state, seat), knobs.quick * hand / (player.hand_size + 1))
    soon = min(turns * a_turn, planted + knobs.quick * hand)
    return player.money + soon, player.money + planted + knobs.slow * hand


def odds(lead: float, swing: float) -> float:
    """An S-curve from 0 to 1. A square root, unlike `exp`, is the same on every machine."""
    return 0.5 + 0.5 * lead / math.sqrt(swing * swing + lead * lead)
