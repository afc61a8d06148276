"""What a pair of dice is worth to the `default` bot, in rounds saved."""

from sim.games.birds.rules import Rules
from sim.games.birds.state import NO_DIE, State, advance_from, gain_from, pair_of, spaces_to_go
from strategies.birds.weights import Weights

WINNING = 1e6


def own_worth(state: State, rules: Rules, knobs: Weights, move: int, goal: int) -> float:
    """`goal` is the price of the next dice, which its pairs in other pools help it to reach."""
    pool, own, owner, other = pair_of(move)
    player, outlook = state.players[state.to_move], knobs.outlooks[state.to_move]
    spaces, gain = advance_from(player, rules, pool, own, other), gain_from(rules, own, other)
    price = 0 if owner == state.to_move else other
    influence = min(player.influence - price + gain, rules.most_influence)
    sights = (spaces > 0) & (spaces == spaces_to_go(player, rules, pool))
    other_gains = knobs.options[pool].other_gains
    buys = can_buy(influence + other_gains, gain + other_gains, goal)
    would_buy = can_buy(player.influence + other_gains, other_gains, goal)
    return (
        outlook.space[pool] * spaces
        + outlook.influence * (influence - player.influence)
        + knobs.sighting * outlook.share[pool] * sights
        + knobs.purchase * (buys - would_buy)
        + WINNING * (player.spaces + spaces == rules.spaces)
    )


def can_buy(influence: int, gains: int, price: int) -> int:
    """1 or 0. It takes a gain as well as the price."""
    return int((gains > 0) & (influence >= price))


def rivals_worth(state: State, rules: Rules, knobs: Weights, move: int) -> float:
    """What the bot minds of a rival's being paid for a die, less their loss of a pair."""
    pool, _, owner, price = pair_of(move)
    rival, outlook = state.players[owner], knobs.outlooks[owner]
    high, low = rival.rolls[pool].high, rival.rolls[pool].low
    room = rules.most_influence - rival.influence
    spaces, gain = advance_from(rival, rules, pool, high, low), gain_from(rules, high, low)
    pair = outlook.space[pool] * spaces + outlook.influence * min(gain, room)
    loss = knobs.denial * pair * (low != NO_DIE)
    return outlook.threat * (outlook.influence * min(price, room) - loss)
