"""The `default` bot: it puts a price on every choice, in thousands gained on its rivals."""

from sim.games.tulpenmania import GAME
from sim.games.tulpenmania.rules import BACKS, KINDS, Rules, TokensLeave
from sim.games.tulpenmania.state import (
    SEATS,
    Move,
    Phase,
    State,
    batch_of,
    cost_of_card,
    cost_of_turn,
    first_pick_value,
)
from sim.kernel import Moves, Rng, bot, detail_of, kind_of, knob, total, uniform
from strategies.tulpenmania.sense import (
    Memory,
    best_batch,
    best_to_plant_now,
    cheapest_place,
    cost_of_bid,
    has_stalled,
    is_bidding,
    own_bid,
    top_rival_bid,
    weeks_left,
    will_mature,
)


class Merchant(Memory):
    planting: float = knob(0.22, "", 0, 1.5)
    haste: float = knob(0.15, "", 0, 1.5)
    drawing: float = knob(0.45, "", 0, 2)
    selling: float = knob(0.6, "", 0, 2)
    fetched: float = knob(1.2, "", 0, 2)
    weeks_a_card: float = knob(1.9, "", 0.1, 6)
    linger: float = knob(2, "", 0, 15)
    fresh: float = knob(0.2, "", 0, 1)
    want: float = knob(1, "", -3, 4)
    optimism: float = knob(2.5, "", 0.5, 5)
    crowding: float = knob(0.2, "", 0, 0.5)
    hope: float = knob(0.25, "", 0, 1)
    rent: float = knob(0.8, "", 0, 3)
    bearable: float = knob(11, "", 0, 30)
    doubt: float = knob(8, "", 1, 30)
    blocking: float = knob(0.7, "", 0, 6)
    undercut: float = knob(0.3, "", 0, 2)
    overtaken: float = knob(0.7, "", 0, 2)
    token: float = knob(0.7, "", -1, 3)
    early: float = knob(2, "", -1, 6)
    initiative: float = knob(0.3, "", -1, 3)
    rarity: float = knob(0.5, "", 0, 5)
    patience: float = knob(8, "", 0, 20)
    batching: float = knob(0.2, "", 0, 3)
    lead: float = knob(3, "", -20, 20)
    prospects: float = knob(0.4, "", 0, 2)
    closing: float = knob(0.5, "", 0, 3)
    hurry: float = knob(0.05, "", -0.3, 0.5)
    whim: float = knob(0.8, "", 0, 10)


@bot(GAME)
def default(state: State, rules: Rules, moves: Moves, knobs: Merchant, rng: Rng) -> int:
    """Weighs each bid."""
    if is_bidding(state):
        return choose_bid(state, rules, moves, knobs, rng)
    if state.phase == Phase.PAYING:
        cost = cost_of_turn(state, rules, state.to_move)
        if cost == 0:
            return Move.PAY
        planting = best_to_plant_now(state) * share_gained(state, rules, knobs)
        worth = planting + side_value(state, rules, knobs)
        return Move.PAY if cost <= worth else Move.WALK_AWAY
    return choose_action(state, rules, moves, knobs)


def choose_bid(state: State, rules: Rules, moves: Moves, knobs: Merchant, rng: Rng) -> int:
    place, own = state.turn.bidding_on, own_bid(state)
    bids, bidders = state.line[place].bids, 0
    for seat in range(SEATS):
        bidders += bids[seat] > 0
    is_settled = (own > 0) & (top_rival_bid(state, place) <= max(bidders, own))
    if is_settled or not will_mature(state, rules):
        return Move.NO_BID
    wait = place if state.phase == Phase.OPENING else place - 1
    pick = first_pick_value(state, rules, state.to_move, state.line[place].card)
    pick *= share_gained(state, rules, knobs)
    side = side_value(state, rules, knobs)
    if has_stalled(state, rules, knobs):
        return cheapest_place(state, rules, moves, pick + side)
    pick, side = pick * knobs.optimism, side * knobs.optimism
    token = knobs.token + knobs.whim * (uniform(rng) - 0.5)
    has_use = pick + side > 0
    latecomers = rivals_to_come(state, rules, wait)

    best, best_gain = 0, -1e9
    for index in range(moves.count):
        tokens = detail_of(moves.move[index])
        gain = gain_from_bid(state, rules, knobs, own + tokens, pick, side, latecomers)
        gain += knobs.early * wait * has_use - token * tokens
        gain *= own + tokens > 0
        best, best_gain = (index, gain) if gain > best_gain else (best, best_gain)
    return moves.move[best]


def gain_from_bid(
    state: State, rules: Rules, knobs: Merchant, bid: int, pick: float, side: float, latecomers: int
) -> float:
    bids = state.line[state.turn.bidding_on].bids
    pays_everyone = rules.tokens_leave == TokensLeave.AT_WEEK_END
    earlier, income, below = 0.0, 0.0, 0
    for rival in range(SEATS):
        theirs = bids[rival] * (rival != state.to_move)
        asked = 0
        for other in range(SEATS):
            asked += bids[other] * (
                (other != state.to_move)
                & (other != rival)
                & (pays_everyone | (bids[other] < theirs))
            )
        pays = min(
            max(
                0.5 + (knobs.bearable - (asked + bid) * rules.token_price) * (1 / knobs.doubt), 0.0
            ),
            1.0,
        )
        owes = (theirs > bid) | (pays_everyone & (theirs > 0))
        earlier += pays * (theirs > bid)
        below += (0 < theirs) & (theirs < bid)
        income += owes * (pays * knobs.rent * bid * rules.token_price + (1 - pays) * knobs.blocking)
    under = min(latecomers, bid - 1 - below)
    over = latecomers - under
    cost = cost_of_bid(state, rules, bid) + knobs.undercut * under * (bid - 1)
    worth = pick * max(1 - knobs.crowding * (earlier + over), 0.0) + side
    if worth > 0:
        income += knobs.overtaken * over * min(bid, 4) + knobs.initiative * (below + under)
    return max(worth - cost, knobs.hope * worth * worth / (worth + abs(cost) + 1)) + income


def rivals_to_come(state: State, rules: Rules, wait: int) -> int:
    bids, count = state.line[state.turn.bidding_on].bids, 0
    for position in range(rules.players):
        has_time = (position > state.turns_taken) | ((wait > 0) & (position != state.turns_taken))
        count += has_time & (bids[state.order[position]] == 0)
    return count


def time_left(state: State, rules: Rules, knobs: Merchant) -> float:
    return weeks_left(state, rules) + knobs.linger * (state.last_week == 0)


def share_gained(state: State, rules: Rules, knobs: Merchant) -> float:
    """A card left in hand may still be planted later, unless time is short."""
    if state.last_week > 0:
        return 1.0
    needed = knobs.weeks_a_card * state.players[state.to_move].hand_size
    return knobs.planting + knobs.haste * needed / (needed + time_left(state, rules, knobs))


def side_value(state: State, rules: Rules, knobs: Merchant) -> float:
    weeks = time_left(state, rules, knobs)
    selling = best_batch(state, state.to_move) * (knobs.selling / (1 + weeks) if weeks else 1.0)
    return selling + knobs.drawing * gain_from_card(state, rules, knobs)


def gain_from_card(state: State, rules: Rules, knobs: Merchant) -> float:
    player, cost = state.players[state.to_move], cost_of_card(state, rules)
    if state.cards_left == 0 or player.money < cost:
        return 0.0
    if state.cards_left == 1:
        return knobs.closing * max(gain_from_ending(state, rules, knobs), 0.0)
    spare = time_left(state, rules, knobs) / (knobs.weeks_a_card * (player.hand_size + 1))
    chance = 1 - (1 - knobs.fresh) / (1 + spare * spare)
    gain = chance * knobs.fetched * rules.usual_price[state.top_back] - cost + knobs.want
    if state.cards_left <= 6:
        gain += knobs.hurry * min(max(gain_from_ending(state, rules, knobs), -20.0), 20.0)
    return max(gain, 0.0)


def gain_from_ending(state: State, rules: Rules, knobs: Merchant) -> float:
    own_now = own_later = 0.0
    rival_now = rival_later = -1e9
    for seat in range(rules.players):
        player = state.players[seat]
        now = float(player.money + best_batch(state, seat))
        later = float(player.money)
        for kind in range(KINDS):
            later += player.planted[kind] * state.price[kind]
        for back in range(BACKS):
            later += 0.8 * total(player.hand_by_back[back]) * rules.usual_price[back]
        now += 0.5 * (later - now) / max(player.hand_size, 1)
        if seat == state.to_move:
            own_now, own_later = now, later
        else:
            rival_now, rival_later = max(rival_now, now), max(rival_later, later)
    return own_now - rival_now - knobs.lead - knobs.prospects * (own_later - rival_later)


def choose_action(state: State, rules: Rules, moves: Moves, knobs: Merchant) -> int:
    may_draw = moves.move[moves.count - 1] == Move.DRAW
    if may_draw and gain_from_card(state, rules, knobs) > 0:
        return Move.DRAW
    player, weeks = state.players[state.to_move], time_left(state, rules, knobs)
    can_wait = min(max(weeks - total(player.planted), 0.0) / 3, 1.0) * (state.last_week == 0)
    if knobs.is_sober:
        can_wait = 0.0
    planting, best_plant, sale, best_sale = -1, -1.0, -1, 0.0
    for index in range(moves.count):
        move = moves.move[index]
        if kind_of(move) == Move.PLANT:
            kind = detail_of(move)
            appeal = state.price[kind] * (
                1 + knobs.rarity * can_wait * (1 - rules.usual_chance[kind])
            )
            if appeal > best_plant:
                planting, best_plant = move, appeal
        elif kind_of(move) == Move.SELL:
            kind, count = batch_of(move)
            price, first = state.price[kind], rules.tulips[kind].price[0]
            regret = knobs.patience * (first - price) + knobs.batching * price * player.hand[kind]
            appeal = count * (price - can_wait * regret)
            if appeal > best_sale and count == player.planted[kind]:
                sale, best_sale = move, appeal
    if planting >= 0:
        return planting
    if sale >= 0:
        return sale
    return Move.END_TURN
