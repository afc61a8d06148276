"""What `default` thinks its tray would earn it this week, worked out once for a draft.

It is rougher than the plan of a turn: each crop goes to market by itself, no Planter or Grower is
hired, and any Sellers that can be sold go with whichever crop gains most by them.
"""

from sim.games.diced_veggies.rules import CROPS, LOT_SIZE, Coins, Face, Rules
from sim.games.diced_veggies.state import Player, State
from strategies.diced_veggies.knobs import DEPTH, NO_CROP, Knobs, Outlook, Prospects
from strategies.diced_veggies.sense import NEVER, held
from strategies.diced_veggies.worth import Rates, hires, rates_for

Tally = tuple[float, float, float]  # Coins without Sellers, and the two best gains from them.
Beds = tuple[float, float, float]


def crop_worth(prospects: Prospects, player: Player, helped: int, crop: int, others: int) -> float:
    """Of one more die, beside so many others of its crop and all that is held of the rest."""
    rest, outlook = tally_without(prospects, player, helped, crop), prospects.crops[crop][helped]
    more, fewer = with_crop(rest, outlook, others + 1), with_crop(rest, outlook, others)
    return coins_of(prospects, more) - coins_of(prospects, fewer)


def harvester_worth(prospects: Prospects, player: Player) -> float:
    helped = tally_without(prospects, player, 1, NO_CROP)
    by_hand = tally_without(prospects, player, 0, NO_CROP)
    return coins_of(prospects, helped) - coins_of(prospects, by_hand)


def tally_without(prospects: Prospects, player: Player, helped: int, left_out: int) -> Tally:
    tally = 0.0, 0.0, 0.0
    for crop in range(CROPS):
        if crop != left_out:
            tally = with_crop(tally, prospects.crops[crop][helped], held(player, crop))
    return tally


def with_crop(tally: Tally, outlook: Outlook, dice: int) -> Tally:
    coins, best, second = tally
    own = outlook.coins[min(dice, outlook.useful)]
    gain = own.with_sellers - own.alone
    return coins + own.alone, max(best, gain), max(second, min(best, gain))


def coins_of(prospects: Prospects, tally: Tally) -> float:
    coins, best, second = tally
    return coins + best + second * (prospects.sellers == 2)  # Two Sellers make two pairs.


def bring_up_to_date(state: State, rules: Rules, knobs: Knobs) -> None:
    player, prospects = state.players[state.to_move], knobs.prospects
    sellers = held(player, Face.SELLER) * hires(knobs, Face.SELLER) * rules.are_sellers_sold
    if prospects.week == state.round and prospects.sellers == sellers:
        return
    prospects.week, prospects.sellers = state.round, sellers
    rates = rates_for(state, rules, knobs, player)
    most = LOT_SIZE if hires(knobs, Face.HARVESTER) else 1
    week, takings, same_week = state.round, rules.takings[sellers], rules.same_week
    may_plant = player.open_plots > 0
    for crop in range(knobs.crops):
        by_hand, helped = prospects.crops[crop][0], prospects.crops[crop][1]
        seeds, grown = player.seeds[crop], player.grown[crop]
        for dice in range(2):
            by_hand.coins[dice].alone = by_hand.coins[dice].with_sellers = NEVER
            helped.coins[dice].alone = helped.coins[dice].with_sellers = NEVER
        for plants in range(min(grown + same_week, most) + 1):
            beds = beds_after(rules, week, rates, may_plant, seeds, grown, plants)
            note(helped, plants, beds, takings[plants])
            if plants <= 1:
                note(by_hand, plants, beds, takings[plants])


def beds_after(
    rules: Rules, week: int, rates: Rates, may_plant: bool, seeds: int, grown: int, plants: int
) -> Beds:
    """The best that is left after harvesting so many, with up to 0, 1 and 2 other dice to spend.

    This is `bed_worth`, but for the charge for the plots that are full now, which no die changes.
    """
    later, ripe, plot = rates
    to_come, left, freed = rules.plants_to_come[week], grown - plants, plot * plants
    none = one = two = NEVER
    after_growing = freed + ripe if left >= 0 else freed  # Or else that plant is harvested too.
    if left >= 0:
        as_it_is = freed + ripe * min(left, 1)
        none = one = as_it_is + later * to_come[seeds][left]
        if may_plant:
            one = max(one, as_it_is - plot + later * to_come[seeds + 1][left])
    if seeds > 0:
        one = max(one, after_growing + later * to_come[seeds - 1][left + 1])
    if may_plant and seeds + rules.same_week > 0:
        two = after_growing - plot + later * to_come[seeds][left + 1]
    return none, one, max(one, two)


def note(outlook: Outlook, plants: int, beds: Beds, takings: Coins) -> None:
    """Keeps this harvest for each number of dice at which it is the best so far.

    Harvests come in rising order, so the one before had no use for the last of these dice.
    """
    coins = outlook.coins
    improve(coins[plants + 2], coins[plants + 1], beds[2], takings)
    improve(coins[plants + 1], coins[plants + 1], beds[1], takings)
    improve(coins[plants], coins[plants], beds[0], takings)
    outlook.useful = min(plants + 2, DEPTH)


def improve(coins: Coins, before: Coins, bed: float, takings: Coins) -> None:
    coins.alone, coins.with_sellers = (
        max(before.alone, bed + takings.alone),
        max(before.with_sellers, bed + takings.with_sellers),
    )
