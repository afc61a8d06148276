"""The `default` bot, and how it spends a turn."""

from sim.games.tulpenmania import GAME
from sim.games.tulpenmania.rules import Rules
from sim.games.tulpenmania.state import SEATS, Move, Phase, State, batch_of, cost_of_turn
from sim.kernel import Moves, Rng, bot, kind_of, total
from strategies.tulpenmania.bidding import choose_bid
from strategies.tulpenmania.knobs import Knobs
from strategies.tulpenmania.sense import best_to_plant_now, dearest_planting, is_bidding, may_draw
from strategies.tulpenmania.worth import card_profit, weigh_up


@bot(GAME)
def default(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    """Claims the cheap places early, and bids to make those above it pay or walk away. It pays
    little for a turn, draws while there is time to plant, waits for a fallen price to recover, and
    draws the last card only when ending the game helps it to win.
    """
    if is_bidding(state):
        return choose_bid(state, rules, moves, knobs, rng)
    if state.phase == Phase.PAYING:
        weigh_up(state, rules, knobs)
        worth = knobs.share_gained * best_to_plant_now(state) + knobs.side_worth
        return Move.PAY if cost_of_turn(state, rules, state.to_move) <= worth else Move.WALK_AWAY
    if may_draw(moves) and card_profit(state, rules, knobs) > 0:
        return Move.DRAW
    planting = dearest_planting(state, moves)
    return planting if planting != Move.END_TURN else best_sale(state, rules, moves, knobs)


def best_sale(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> int:
    """A whole batch, or none if every batch would do better to wait."""
    player = state.players[state.to_move]
    is_exposed = state.cards_left <= 1 and total(player.planted) >= knobs.stock
    can_wait = not (state.last_week > 0 or is_exposed or knobs.is_sober)
    best, best_appeal = int(Move.END_TURN), 0.0
    for index in range(moves.count):
        kind, count = batch_of(moves.move[index])
        if kind_of(moves.move[index]) == Move.SELL and count == player.planted[kind]:
            price, rivals_have = state.price[kind], -count
            for seat in range(SEATS):
                rivals_have += state.players[seat].planted[kind]
            regret = knobs.patience * (rules.tulips[kind].price[0] - price)
            regret += knobs.batching * price * player.hand[kind]
            appeal = count * (price - can_wait * regret) + knobs.rivalry * price * rivals_have / 4
            if appeal > best_appeal:
                best, best_appeal = moves.move[index], appeal
    return best
