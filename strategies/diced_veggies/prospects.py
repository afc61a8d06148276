"""What `default` thinks a tray would earn a player this week, worked out once for a draft.

It is rougher than the plan of a turn: each crop goes to market by itself, no Planter or Grower is
hired, and the Sellers go with whichever crop gains most by them.
"""

from sim.games.diced_veggies.rules import CROPS, LOT_SIZE, Face, Rules
from sim.games.diced_veggies.state import Player, State
from strategies.diced_veggies.sense import NEVER, held
from strategies.diced_veggies.weights import DEPTH, SELF, Outlook, Prospects, Weights
from strategies.diced_veggies.worth import Rates, bed_worth, hires, rates_for


def tray_worth(
    prospects: Prospects, player: Player, is_helped: bool, crop: int, dice: int
) -> float:
    """With so many dice of one crop, and all that the player holds of the others."""
    worth = best = second = 0.0
    for each in range(CROPS):
        outlook = prospects.crops[each][int(is_helped)]
        count = min(dice if each == crop else held(player, each), DEPTH)
        gain = outlook.with_sellers[count] - outlook.alone[count]
        worth += outlook.alone[count]
        best, second = max(best, gain), max(second, min(best, gain))
    return worth + best + second * (prospects.sellers == 2)  # Two Sellers make two pairs.


def bring_up_to_date(state: State, rules: Rules, knobs: Weights, player: Player, side: int) -> None:
    """It expects its neighbours to grow every crop and hire anyone."""
    prospects, is_rival = knobs.prospects[side], side != SELF
    sellers = held(player, Face.SELLER) * (is_rival or hires(knobs, Face.SELLER))
    if prospects.week == state.round and prospects.sellers == sellers:
        return
    prospects.week, prospects.sellers = state.round, sellers
    rates = rates_for(state, rules, knobs, player)
    most = LOT_SIZE if is_rival or hires(knobs, Face.HARVESTER) else 1
    for crop in range(CROPS if is_rival else knobs.crops):
        survey(state, rules, rates, player, prospects, crop, most, knobs.mixing)


def survey(
    state: State,
    rules: Rules,
    rates: Rates,
    player: Player,
    prospects: Prospects,
    crop: int,
    most: int,
    mixing: float,
) -> None:
    by_hand, helped = prospects.crops[crop][0], prospects.crops[crop][1]
    for dice in range(DEPTH + 1):
        by_hand.alone[dice] = by_hand.with_sellers[dice] = NEVER
        helped.alone[dice] = helped.with_sellers[dice] = NEVER
    sales = rules.best_sale[rules.lots]
    for plants in range(min(player.grown[crop] + rules.same_week, most) + 1):
        sale, wage = sales[rules.with_pile[0][plants]], rules.harvester_wage * (plants > 1)
        alone = rules.dry_chance * sale[0] - wage + mixing * (plants == 1)
        with_sellers = rules.dry_chance * (sale[prospects.sellers] - sales[0][prospects.sellers])
        beds = beds_after(state, rules, rates, player, crop, plants)
        note(
            helped if plants > 1 else by_hand, plants, beds, alone, max(with_sellers - wage, alone)
        )
    for dice in range(DEPTH + 1):
        helped.alone[dice] = max(helped.alone[dice], by_hand.alone[dice])
        helped.with_sellers[dice] = max(helped.with_sellers[dice], by_hand.with_sellers[dice])


def beds_after(
    state: State, rules: Rules, rates: Rates, player: Player, crop: int, plants: int
) -> tuple[float, float, float]:
    """The best that is left after harvesting so many, with up to 0, 1 and 2 other dice to spend."""
    seeds, left = player.seeds[crop], player.grown[crop] - plants
    none = one = two = NEVER
    if left >= 0:
        none = one = bed_worth(state, rules, rates, seeds, left)
        if player.open_plots > 0:
            one = max(one, bed_worth(state, rules, rates, seeds + 1, left))
    if seeds > 0:
        one = max(one, bed_worth(state, rules, rates, seeds - 1, left + 1))
    if player.open_plots > 0 and seeds + rules.same_week > 0:
        two = bed_worth(state, rules, rates, seeds, left + 1)
    return none, one, max(one, two)


def note(
    outlook: Outlook,
    plants: int,
    beds: tuple[float, float, float],
    alone: float,
    with_sellers: float,
) -> None:
    """Keeps this harvest for each number of dice at which it is the best so far."""
    for dice in range(DEPTH + 1):
        spare = dice - plants
        bed = NEVER if spare < 0 else beds[0] if spare == 0 else beds[1] if spare == 1 else beds[2]
        outlook.alone[dice] = max(outlook.alone[dice], bed + alone)
        outlook.with_sellers[dice] = max(outlook.with_sellers[dice], bed + with_sellers)
