"""What `default` thinks a tray would earn a player this week, worked out once for a draft.

It is rougher than the plan of a turn: each crop goes to market by itself, no Planter or Grower is
hired, and the Sellers go with whichever crop gains most by them.
"""

from sim.games.diced_veggies.rules import CROPS, LOT_SIZE, Face, Rules
from sim.games.diced_veggies.state import Player, State
from sim.kernel import copy_record
from strategies.diced_veggies.knobs import DEPTH, Knobs, Outlook, Prospects
from strategies.diced_veggies.sense import NEVER, held
from strategies.diced_veggies.worth import Rates, bed_worth, hires, rates_for

NO_CROP = -1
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
        dice = held(player, crop) * (crop != left_out)
        tally = with_crop(tally, prospects.crops[crop][helped], dice)
    return tally


def with_crop(tally: Tally, outlook: Outlook, dice: int) -> Tally:
    coins, best, second = tally
    alone = outlook.alone[min(dice, DEPTH)]
    gain = outlook.with_sellers[min(dice, DEPTH)] - alone
    return coins + alone, max(best, gain), max(second, min(best, gain))


def coins_of(prospects: Prospects, tally: Tally) -> float:
    coins, best, second = tally
    return coins + best + second * (prospects.sellers == 2)  # Two Sellers make two pairs.


def bring_up_to_date(
    state: State, rules: Rules, knobs: Knobs, prospects: Prospects, seat: int
) -> None:
    """It expects its neighbours to grow every crop and hire anyone."""
    player, is_rival = state.players[seat], seat != state.to_move
    sellers = held(player, Face.SELLER) * (is_rival or hires(knobs, Face.SELLER))
    if prospects.week == state.round and prospects.seat == seat and prospects.sellers == sellers:
        return
    prospects.week, prospects.seat, prospects.sellers = state.round, seat, sellers
    rates = rates_for(state, rules, knobs, player)
    most = LOT_SIZE if is_rival or hires(knobs, Face.HARVESTER) else 1
    for crop in range(CROPS if is_rival else knobs.crops):
        by_hand, helped = prospects.crops[crop][0], prospects.crops[crop][1]
        for dice in range(DEPTH + 1):
            by_hand.alone[dice] = by_hand.with_sellers[dice] = NEVER
        for plants in range(min(player.grown[crop] + rules.same_week, most) + 1):
            beds = beds_after(state, rules, rates, player, crop, plants)
            alone, with_sellers = takings(rules, plants, sellers)
            note(helped if plants > 1 else by_hand, plants, beds, alone, with_sellers)
            if plants <= 1:
                copy_record(helped, by_hand)


def takings(rules: Rules, plants: int, sellers: int) -> tuple[float, float]:
    """From so many plants of a crop, less any Harvester's wage: alone, and with the Sellers."""
    sales = rules.best_sale[rules.lots]
    sale, wage = sales[rules.with_pile[0][plants]], rules.harvester_wage * (plants > 1)
    alone, with_sellers = sale[0], sale[sellers] - sales[0][sellers]
    return rules.dry_chance * alone - wage, rules.dry_chance * with_sellers - wage


def beds_after(
    state: State, rules: Rules, rates: Rates, player: Player, crop: int, plants: int
) -> Beds:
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
    beds: Beds,
    alone: float,
    with_sellers: float,
) -> None:
    """Keeps this harvest for each number of dice at which it is the best so far."""
    for dice in range(DEPTH + 1):
        spare = dice - plants
        bed = NEVER if spare < 0 else beds[0] if spare == 0 else beds[1] if spare == 1 else beds[2]
        outlook.alone[dice] = max(outlook.alone[dice], bed + alone)
        outlook.with_sellers[dice] = max(outlook.with_sellers[dice], bed + with_sellers)
