"""What a pair of dice is worth to the `default` bot, in rounds saved.

It prices a dozen pairs at each turn. So what they share is worked out first, and nothing here
has an `if` whose answer the processor could not guess.
"""

import numpy as np

from sim.games.birds.rules import MOST_INFLUENCE, POOLS, Rules
from sim.games.birds.state import SEATS, State, pair_of, spaces_to_go
from strategies.birds.knobs import Knobs, Wealth
from strategies.birds.shopping import NO_DICE, next_dice

NARROW_LEAD = 2  # In influence. It expects so small a lead to last three times in four.
OUT_OF_REACH = 1 << 30
# Every lead that there can be, with a tie counted as half, and the chance that each one lasts.
LEADS = [lead - 0.5 for lead in range(-MOST_INFLUENCE, MOST_INFLUENCE + 2)]
KEEPING = np.array([(1 + lead / (abs(lead) + NARROW_LEAD)) / 2 for lead in LEADS])


def count_wealth(state: State, rules: Rules, knobs: Knobs) -> None:
    """Note everyone's influence, before it prices any pair."""
    player, wealth = state.players[state.to_move], knobs.wealth
    for seat in range(SEATS):
        wealth.rivals[seat] = state.players[seat].influence
    wealth.own, wealth.rivals[state.to_move], wealth.richest_rival = player.influence, 0, 0
    for seat in range(SEATS):
        wealth.richest_rival = max(wealth.richest_rival, wealth.rivals[seat])
    wealth.wins_ties = state.token_holder == state.to_move
    wealth.chance = chance_of_keeping(wealth, wealth.own - wealth.richest_rival)
    wealth.stake = knobs.richest * (1 - state.token_is_on_board)
    planned = next_dice(player, knobs.order)
    wealth.goal = OUT_OF_REACH if planned == NO_DICE else rules.dice[planned].price


def count_gains(state: State, rules: Rules, knobs: Knobs) -> None:
    """Its pairs in the other pools count towards affording the next dice."""
    rolls, gains = state.players[state.to_move].rolls, 0
    for pool in range(POOLS):
        gains += rules.gain[rolls[pool].high][rolls[pool].low]
    for pool in range(POOLS):
        others = gains - rules.gain[rolls[pool].high][rolls[pool].low]
        knobs.options[pool].other_gains = others
        knobs.options[pool].would_buy = can_buy(knobs.wealth, knobs.wealth.own + others, others)


def own_worth(rules: Rules, knobs: Knobs, seat: int, move: int) -> float:
    pool, own, owner, other = pair_of(move)
    outlook, options, wealth = knobs.outlooks[seat], knobs.options[pool], knobs.wealth
    gain, spaces = rules.gain[own][other], min(rules.step[own][other], outlook.to_go[pool])
    price = other * (owner != seat)
    influence = min(wealth.own - price + gain, rules.most_influence)
    sights = spaces == outlook.to_go[pool]  # A finished track has no share, so it earns nothing.
    buys = can_buy(wealth, influence + options.other_gains, gain + options.other_gains)
    return (
        outlook.space[pool] * spaces
        + outlook.influence * (influence - wealth.own)
        + knobs.sighting * outlook.share[pool] * sights
        + knobs.purchase * (buys - options.would_buy)
        + wealth.stake * privilege_gained(rules, wealth, influence, owner, price)
    )


def privilege_gained(rules: Rules, wealth: Wealth, influence: int, owner: int, price: int) -> float:
    """What a pair adds to its chance of ending the round richest, and so of having privilege."""
    rival = max(wealth.richest_rival, min(wealth.rivals[owner] + price, rules.most_influence))
    return chance_of_keeping(wealth, influence - rival) - wealth.chance


def chance_of_keeping(wealth: Wealth, lead: int) -> float:
    return float(KEEPING[MOST_INFLUENCE + lead + wealth.wins_ties])


def can_buy(wealth: Wealth, influence: int, gains: int) -> int:
    """1 or 0. It takes a gain as well as the price."""
    return int((gains > 0) & (influence >= wealth.goal))


def rivals_worth(state: State, rules: Rules, knobs: Knobs, move: int) -> float:
    """What the bot minds of a rival's being paid for a die, less their loss of a pair.

    This is 0 for its own two dice, since it is no threat to itself.
    """
    pool, _, owner, price = pair_of(move)
    rival, outlook = state.players[owner], knobs.outlooks[owner]
    high, low = rival.rolls[pool].high, rival.rolls[pool].low
    room = rules.most_influence - knobs.wealth.rivals[owner]
    spaces = min(rules.step[high][low], spaces_to_go(rival, rules, pool))
    pair = outlook.space[pool] * spaces + outlook.influence * min(rules.gain[high][low], room)
    return outlook.threat * (outlook.influence * min(price, room) - knobs.denial * pair)
