"""How `default` drafts: it prices each die for its own garden, and for the neighbour's."""

from sim.games.diced_veggies.moves import pick_of
from sim.games.diced_veggies.rules import CROPS, FACES, MOST_DICE, MOST_PLOTS, Face, Rules
from sim.games.diced_veggies.state import Player, State, is_own_pick, tray_held_by
from sim.kernel import Moves, Rng, below, is_offered
from strategies.diced_veggies.knobs import Knobs
from strategies.diced_veggies.neighbours import BY_HAND, crop_gift, harvester_gift
from strategies.diced_veggies.prospects import bring_up_to_date, crop_worth, harvester_worth
from strategies.diced_veggies.sense import held, pick_by_liking
from strategies.diced_veggies.worth import die_worth, hires

USUAL_HARVESTS = 3
LAST_DICE = 3  # With so few left, it weighs which to keep.
CROP_FIRST = 0.01  # Other things equal, a crop die is more use than a labourer.
FREE_SELLER = 100.0  # As a crop die, it does all that any other can, so it outranks them.


def choose_pick(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    player = state.players[state.to_move]
    if is_own_pick(state):
        plain = plain_keep(state, rules, knobs, rng)
    else:
        plain = plain_gift(state, rules, knobs, rng)
    if plain >= 0 and is_offered(moves, plain):
        return plain
    price_own_dice(state, rules, knobs, player)
    if not is_own_pick(state):
        price_gifts(state, rules, knobs, state.players[tray_held_by(state, rules, state.to_move)])
    return pick_by_liking(state, moves, knobs, rng)


def plain_keep(state: State, rules: Rules, knobs: Knobs, rng: Rng) -> int:
    """Give what needs no thought, or -1: a Seller that clearly beats a crop die, or a crop die.

    That leaves the close choices for last, when it has seen most of its own gifts.
    """
    player = state.players[state.to_move]
    if player.rolled[Face.SELLER] > 0 and hires(knobs, Face.SELLER):
        if rules.are_sellers_sold:
            is_plain = seller_worth(rules, player.tray[Face.SELLER]) > 2 * die_worth(rules, knobs)
            return pick_of(Face.SELLER, True) if is_plain else -1
        if rules.seller_wage == 0:
            return pick_of(Face.SELLER, True)
    if rules.tray_size - state.picks_made <= LAST_DICE:
        return -1
    crop = commonest_crop(knobs, player, rng)
    return pick_of(crop, True) if player.rolled[crop] > 0 and crop < knobs.crops else -1


def commonest_crop(knobs: Knobs, player: Player, rng: Rng) -> int:
    """Of its rolled dice, since keeping one of those leaves most choice of what to give.

    Ties go to the crop with most plants grown, and then by lot.
    """
    best, lot = 0, below(rng, CROPS)
    for crop in range(CROPS):
        claim = player.rolled[crop] * (MOST_PLOTS + 1) + player.grown[crop]
        best = max(best, (claim * CROPS + (crop ^ lot)) * (crop < knobs.crops))
    return best % CROPS ^ lot


def plain_gift(state: State, rules: Rules, knobs: Knobs, rng: Rng) -> int:
    """An idle Planter or Grower, or else a Seller that is dear for a crop die, or -1."""
    player = state.players[state.to_move]
    planter = player.rolled[Face.PLANTER] > 0 and is_spare(rules, knobs, player, Face.PLANTER)
    grower = player.rolled[Face.GROWER] > 0 and is_spare(rules, knobs, player, Face.GROWER)
    if planter and grower:
        return pick_of(Face.PLANTER + below(rng, 2), False)
    if planter or grower:
        return pick_of(Face.PLANTER if planter else Face.GROWER, False)
    is_dear = not rules.are_sellers_sold and rules.seller_wage > die_worth(rules, knobs)
    is_early = rules.tray_size - state.picks_made > LAST_DICE
    has_one = player.rolled[Face.SELLER] > 0
    return pick_of(Face.SELLER, False) if is_dear & is_early & has_one else -1


def is_spare(rules: Rules, knobs: Knobs, player: Player, labourer: int) -> bool:
    return held(player, labourer) > 1 or sowing_worth(rules, knobs, player, labourer) == 0


def price_own_dice(state: State, rules: Rules, knobs: Knobs, player: Player) -> None:
    """It likes a die for what it adds to its own tray."""
    bring_up_to_date(state, rules, knobs)
    prospects, helped = knobs.prospects, int(expects_harvester(state, knobs, player))
    worths = (  # All four at once, rolled or not, since they share most of the work.
        crop_worth(prospects, player, helped, 0, beside(state, player, 0)),
        crop_worth(prospects, player, helped, 1, beside(state, player, 1)),
        crop_worth(prospects, player, helped, 2, beside(state, player, 2)),
        crop_worth(prospects, player, helped, 3, beside(state, player, 3)),
    )
    best_missing = 0.0  # Of the crop dice that it cannot keep, since it has none to pick.
    for crop in range(CROPS):
        knobs.liking[crop] = worths[crop] + CROP_FIRST
        best_missing = max(best_missing, worths[crop] * (player.rolled[crop] == 0))
    for labourer in range(CROPS, FACES):
        others, worth = beside(state, player, labourer), 0.0
        if player.rolled[labourer] > 0 and hires(knobs, labourer):
            if labourer == Face.SELLER and not rules.are_sellers_sold:
                worth = stand_in_worth(rules, best_missing, others)
            elif labourer != Face.HARVESTER:
                worth = labourer_worth(rules, knobs, player, labourer, others)
            elif others == 0 and state.picks_made >= knobs.hope:
                worth = harvester_worth(prospects, player)
        knobs.liking[labourer] = worth


def price_gifts(state: State, rules: Rules, knobs: Knobs, rival: Player) -> None:
    """It also likes to keep a die that would serve the neighbour whose tray it holds."""
    is_helped, best_gift = expects_harvester(state, knobs, rival), 0.0
    for crop in range(CROPS):
        worth = crop_gift(state, rules, knobs, rival, is_helped, crop) + CROP_FIRST
        knobs.liking[crop] += knobs.spite * worth
        best_gift = max(best_gift, worth)
    for labourer in range(CROPS, FACES):
        others, worth = held(rival, labourer), 0.0
        if state.players[state.to_move].rolled[labourer] > 0:
            if labourer == Face.SELLER and not rules.are_sellers_sold:
                worth = stand_in_worth(rules, best_gift, others)
            elif labourer != Face.HARVESTER:
                worth = labourer_worth(rules, knobs, rival, labourer, others)
            elif others == 0:
                worth = harvester_gift(state, rules, knobs, rival)
        knobs.liking[labourer] += knobs.spite * worth


def expects_harvester(state: State, knobs: Knobs, player: Player) -> bool:
    return (held(player, Face.HARVESTER) > 0) | (state.picks_made < knobs.hope)


def beside(state: State, player: Player, face: int) -> int:
    """The dice of its face that the one picked would join in the picker's own tray."""
    return player.tray[face] + (0 if is_own_pick(state) else max(player.rolled[face] - 1, 0))


def labourer_worth(rules: Rules, knobs: Knobs, player: Player, labourer: int, others: int) -> float:
    """Of a Planter, a Grower or a Seller for sale, beside so many others of its trade."""
    if labourer == Face.SELLER:
        return seller_worth(rules, others)
    return sowing_worth(rules, knobs, player, labourer) if others == 0 else 0.0


def stand_in_worth(rules: Rules, die: float, others: int) -> float:
    """Give the worth of a Seller as the best `die`. Beside others, it may find that job taken."""
    if rules.seller_wage == 0:
        return FREE_SELLER
    return max(die - rules.seller_wage, 0.0) / (1 + others)


def seller_worth(rules: Rules, others: int) -> float:
    """What one more adds to a usual market, with no plant, one, or two different ones to sell."""
    harvest, gain, more = 0, 0, min(others + 1, MOST_DICE)
    for _ in range(USUAL_HARVESTS):
        sales = rules.best_sale[rules.lots][harvest]
        gain += sales[more] - sales[others]
        harvest = rules.with_pile[harvest][1]
    return rules.dry_chance * gain / USUAL_HARVESTS


def sowing_worth(rules: Rules, knobs: Knobs, player: Player, labourer: int) -> float:
    """A Planter or Grower finds a use for the dice of a crop that one pair of hands cannot."""
    idle = 0
    for crop in range(CROPS):
        by_hand = BY_HAND + (player.grown[crop] > 0)
        if crop < knobs.crops:
            idle = max(idle, held(player, crop) - by_hand)
    worth = idle * die_worth(rules, knobs) - rules.wage[labourer]
    return max(worth, 0.0) * hires(knobs, labourer)
