"""What `default` thinks a gift would earn a neighbour, in coins.

It is a rough guess from one crop's bed, and expects them to grow every crop and hire anyone.
"""

from sim.games.diced_veggies.rules import CROPS, LOT_SIZE, MOST_PLOTS, Face, Rules
from sim.games.diced_veggies.state import Player, State
from strategies.diced_veggies.knobs import Knobs
from strategies.diced_veggies.sense import held
from strategies.diced_veggies.worth import plant_worth

BY_HAND = 2  # Dice of one crop that a player can plant and grow with no labourer.


def crop_gift(
    state: State, rules: Rules, knobs: Knobs, rival: Player, is_helped: bool, crop: int
) -> float:
    """One more die harvests a plant that is ripe, or else plants or grows one."""
    seeds, grown, dice = rival.seeds[crop], rival.grown[crop], held(rival, crop)
    to_come, later = rules.plants_to_come[state.round], plant_worth(rules) * knobs.later
    ripe = min(grown, LOT_SIZE if is_helped else 1)
    fewer, more = min(dice, ripe), min(dice + 1, ripe)
    takings = rules.takings[held(rival, Face.SELLER)]
    sale = takings[more].with_sellers - takings[fewer].with_sellers
    given_up = to_come[seeds][grown - fewer] - to_come[seeds][grown - more]
    sown = to_come[min(seeds + 1, MOST_PLOTS)][grown] - to_come[seeds][grown]
    hands_free = min(max(ripe + BY_HAND - dice, 0), 1)
    return max(sale - later * given_up, later * sown * hands_free)


def harvester_gift(state: State, rules: Rules, knobs: Knobs, rival: Player) -> float:
    """A Harvester brings in all the ripe plants of a crop for which they have dice."""
    to_come, later = rules.plants_to_come[state.round], plant_worth(rules) * knobs.later
    takings, worth = rules.takings[0], 0.0
    for crop in range(CROPS):
        seeds, grown = rival.seeds[crop], rival.grown[crop]
        helped = min(grown, held(rival, crop), LOT_SIZE)
        by_hand = min(helped, 1)
        given_up = to_come[seeds][grown - by_hand] - to_come[seeds][grown - helped]
        worth += max(takings[helped].alone - takings[by_hand].alone - later * given_up, 0.0)
    return worth
