"""What a pair of dice is worth to the `default` bot, in rounds saved."""

from sim.games.birds.rules import Rules
from sim.games.birds.state import State, pair_of, spaces_to_go
from strategies.birds.knobs import Knobs

NARROW_LEAD = 2  # In influence. It expects so small a lead to last three times in four.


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
        + knobs.richest * privilege_gained(state, rules, influence, owner, price)
    )


def privilege_gained(state: State, rules: Rules, influence: int, owner: int, price: int) -> float:
    """What a pair adds to its chance of ending the round richest, and so of having privilege."""
    if state.token_is_on_board:
        return 0.0
    before = after = 0
    for seat in range(rules.players):
        if seat != state.to_move:
            theirs = state.players[seat].influence
            before = max(before, theirs)
            after = max(after, min(theirs + price * (seat == owner), rules.most_influence))
    tie = 0.5 if state.token_holder == state.to_move else -0.5
    now = state.players[state.to_move].influence
    return chance_of_keeping(influence - after + tie) - chance_of_keeping(now - before + tie)


def chance_of_keeping(lead: float) -> float:
    return (1 + lead / (abs(lead) + NARROW_LEAD)) / 2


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
