"""Three simple plans. All give away what they like least, whoever gets it, and sell alike.

Where a Seller is a crop die, they hire one only for a grown plant that lacks a die.
"""

from sim.games.diced_veggies import GAME
from sim.games.diced_veggies.garden import may_hire, may_hire_seller
from sim.games.diced_veggies.moves import handful_of, hire_of
from sim.games.diced_veggies.rules import CROPS, MOST_DICE, Face, Rules
from sim.games.diced_veggies.state import Phase, Player, State, labourer_for, sellers_for_sale
from sim.kernel import Moves, Rng, bot, is_offered, knob
from strategies.diced_veggies.sense import Memory, best_lot, held, nearest_work, pick_by_liking


class Habits(Memory):
    wind_down: int = knob(2, "The last weeks, in which it sells up and sows nothing to keep", 0, 12)


class Specialist(Habits):
    batch: int = knob(2, "The smallest lot, Sellers included, that it harvests for", 1, 4)


@bot(GAME)
def specialist(state: State, rules: Rules, moves: Moves, knobs: Specialist, rng: Rng) -> int:
    """Grows one crop at a time. It keeps the dice of that crop and its Sellers, hires any labourer
    who has work, and harvests when it can sell several together.
    """
    if state.phase == Phase.SELLING:
        return best_lot(state, rules, moves, True)
    player = state.players[state.to_move]
    own = speciality(player)
    if state.phase == Phase.DRAFTING:
        for crop in range(CROPS):
            knobs.liking[crop] = 3 if crop == own else 0
        for labourer in range(Face.PLANTER, Face.SELLER):
            knobs.liking[labourer] = 1 if player.tray[labourer] == 0 else -1
        knobs.liking[Face.SELLER] = 5 if rules.are_sellers_sold else 2
        return pick_by_liking(state, moves, knobs, rng)
    most = reach(rules, player, Phase.HARVESTING)
    if player.tray[own] + 1 >= knobs.batch and lacks_a_die(state, rules, moves, own, most):
        return hire_of(own)
    ripe = min(player.grown[own], player.tray[own], most)
    is_short = ripe + sellers_for_sale(rules, player) < knobs.batch
    waits = is_short and not is_late(state, rules, knobs)
    wish = work_on(state, rules, knobs, own, 0 if waits else ripe, True)
    return nearest_work(moves, handful_of(own, wish))


@bot(GAME)
def grocer(state: State, rules: Rules, moves: Moves, knobs: Habits, rng: Rng) -> int:
    """Grows all four crops and harvests whatever is ripe. It keeps a spread of crop dice and its
    Sellers, and hires nobody else.
    """
    if state.phase == Phase.SELLING:
        return best_lot(state, rules, moves, True)
    player = state.players[state.to_move]
    if state.phase == Phase.DRAFTING:
        for crop in range(CROPS):
            knobs.liking[crop] = 3.5 - player.tray[crop]
        knobs.liking[Face.SELLER] = 5 if rules.are_sellers_sold else 1
        return pick_by_liking(state, moves, knobs, rng)
    wish = 0
    for crop in range(CROPS):
        if lacks_a_die(state, rules, moves, crop, 1):
            return hire_of(crop)
        ripe = min(player.grown[crop], player.tray[crop], 1)
        wish += handful_of(crop, work_on(state, rules, knobs, crop, ripe, False))
    return nearest_work(moves, wish)


class Foreman(Habits):
    stock: int = knob(3, "With so many of a crop grown, it harvests even a single one", 1, 12)


@bot(GAME)
def foreman(state: State, rules: Rules, moves: Moves, knobs: Foreman, rng: Rng) -> int:
    """Grows all four crops in bulk. It keeps matching dice, hires any labourer who has work, and
    leaves plants standing until it can sell two of a kind, with a Seller's help if need be.
    """
    if state.phase == Phase.SELLING:
        return best_lot(state, rules, moves, True)
    player = state.players[state.to_move]
    if state.phase == Phase.DRAFTING:
        for crop in range(CROPS):
            knobs.liking[crop] = min(held(player, crop), 3)
        knobs.liking[Face.HARVESTER] = 1.5 if player.tray[Face.HARVESTER] == 0 else 0
        knobs.liking[Face.SELLER] = 5 if rules.are_sellers_sold else 0.5
        return pick_by_liking(state, moves, knobs, rng)
    wish, sellers = 0, sellers_for_sale(rules, player)
    most = reach(rules, player, Phase.HARVESTING)
    for crop in range(CROPS):
        if player.tray[crop] > 0 and lacks_a_die(state, rules, moves, crop, most):
            return hire_of(crop)
        ripe = min(player.grown[crop], player.tray[crop], most)
        if ripe == 1 and player.grown[crop] < knobs.stock and not is_late(state, rules, knobs):
            ripe, sellers = int(sellers > 0), sellers - 1
        wish += handful_of(crop, work_on(state, rules, knobs, crop, ripe, True))
    return nearest_work(moves, wish)


def speciality(player: Player) -> int:
    """The crop in its garden or, if that is bare, the one for which it has most dice."""
    best, best_claim = 0, -1
    for crop in range(CROPS):
        claim = MOST_DICE * (player.seeds[crop] + player.grown[crop]) + held(player, crop)
        if claim > best_claim:
            best, best_claim = crop, claim
    return best


def lacks_a_die(state: State, rules: Rules, moves: Moves, crop: int, most: int) -> bool:
    """Tell whether a Seller could harvest one more grown plant of a crop, up to the `most`."""
    player = state.players[state.to_move]
    is_short = player.tray[crop] < min(player.grown[crop], most)
    return is_short and may_hire_seller(state, rules) and is_offered(moves, hire_of(crop))


def is_late(state: State, rules: Rules, knobs: Habits) -> bool:
    return rules.weeks - state.round < knobs.wind_down


def reach(rules: Rules, player: Player, phase: int) -> int:
    """The most plants of a crop that can be handled in one step."""
    return MOST_DICE if may_hire(rules, player, labourer_for(phase)) else 1


def work_on(state: State, rules: Rules, knobs: Habits, crop: int, ripe: int, hires: bool) -> int:
    """How many to plant, grow or harvest now. Dice go first to harvesting the `ripe` plants, then
    to growing, and what is left to planting.
    """
    player = state.players[state.to_move]
    if state.phase == Phase.HARVESTING:
        return ripe
    dice, winds_down = player.tray[crop] - ripe, is_late(state, rules, knobs)
    growing = min(dice, player.seeds[crop], reach(rules, player, Phase.GROWING) if hires else 1)
    if state.phase == Phase.GROWING:
        return min(growing, (dice + 1) // 2) if winds_down else growing
    dice -= growing
    planting = dice // 3 if winds_down else (dice + 1) // 2
    return min(planting, reach(rules, player, Phase.PLANTING) if hires else 1)
