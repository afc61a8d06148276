"""What a pair of dice is worth to the `default` bot, in rounds saved."""

from sim.games.birds.rules import Rules
from sim.games.birds.state import State, pair_of, spaces_to_go
from strategies.birds.knobs import Knobs


def own_worth(state: State, rules: Rules, knobs: Knobs, move: int) -> float:
    """Its pairs in the other pools count towards affording the next dice."""
    pool, own, owner, other = pair_of(move)
    player, outlook = state.players[state.to_move], knobs.outlooks[state.to_move]
    to_go, gain = spaces_to_go(player, rules, pool), rules.gain[own][other]
    spaces, price = min(rules.step[own][other], to_go), other * (owner != state.to_move)
    influence = min(player.influence - price + gain, rules.most_influence)
    sights = spaces == to_go  # A finished track has no share, so it earns nothing by this.
    other_gains = knobs.options[pool].other_gains
    buys = can_buy(influence + other_gains, gain + other_gains, knobs.goal)
    would_buy = can_buy(player.influence + other_gains, other_gains, knobs.goal)
    return (
        outlook.space[pool] * spaces
        + outlook.influence * (influence - player.influence)
        + knobs.sighting * outlook.share[pool] * sights
        + knobs.purchase * (buys - would_buy)
    )


def can_buy(influence: int, gains: int, price: int) -> int:
    """1 or 0. It takes a gain as well as the price."""
    return int((gains > 0) & (influence >= price))


def rivals_worth(state: State, rules: Rules, knobs: Knobs, move: int) -> float:
    """What the bot minds of a rival's being paid for a die, less their loss of a pair."""
    pool, _, owner, price = pair_of(move)
    rival, outlook = state.players[owner], knobs.outlooks[owner]
    high, low = rival.rolls[pool].high, rival.rolls[pool].low
    room = rules.most_influence - rival.influence
    spaces = min(rules.step[high][low], spaces_to_go(rival, rules, pool))
    pair = outlook.space[pool] * spaces + outlook.influence * min(rules.gain[high][low], room)
    return outlook.threat * (outlook.influence * min(price, room) - knobs.denial * pair)
