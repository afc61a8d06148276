"""Three simple plans. All give away what they like least, whoever gets it, and sell alike."""

from sim.games.diced_veggies import GAME
from sim.games.diced_veggies.garden import may_hire
from sim.games.diced_veggies.moves import handful_of
from sim.games.diced_veggies.rules import CROPS, MOST_DICE, Face, Rules
from sim.games.diced_veggies.state import Phase, Player, State, labourer_for
from sim.kernel import Moves, Rng, bot, knob
from strategies.diced_veggies.sense import Memory, best_lot, held, nearest_work, pick_by_liking


class Habits(Memory):
    wind_down: int = knob(2, "The last weeks, in which it sells up and sows nothing to keep", 0, 12)


class Specialist(Habits):
    batch: int = knob(2, "The smallest lot, Sellers included, that it harvests for", 1, 4)


@bot(GAME)
def specialist(state: State, rules: Rules, moves: Moves, knobs: Specialist, rng: Rng) -> int:
    """Grows one crop at a time. It keeps its Sellers and the dice of that crop, hires any labourer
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
        knobs.liking[Face.SELLER] = 5
        return pick_by_liking(state, moves, knobs, rng)
    ripe = min(player.grown[own], player.tray[own], reach(rules, player, Phase.HARVESTING))
    waits = ripe + player.tray[Face.SELLER] < knobs.batch and not is_late(state, rules, knobs)
    wish = work_on(state, rules, knobs, own, 0 if waits else ripe, True)
    return nearest_work(moves, handful_of(own, wish))


@bot(GAME)
def grocer(state: State, rules: Rules, moves: Moves, knobs: Habits, rng: Rng) -> int:
    """Grows all four crops and harvests whatever is ripe. It keeps its Sellers and a spread of crop
    dice, and hires nobody else.
    """
    if state.phase == Phase.SELLING:
        return best_lot(state, rules, moves, True)
    player = state.players[state.to_move]
    if state.phase == Phase.DRAFTING:
        for crop in range(CROPS):
            knobs.liking[crop] = 3.5 - player.tray[crop]
        knobs.liking[Face.SELLER] = 5
        return pick_by_liking(state, moves, knobs, rng)
    wish = 0
    for crop in range(CROPS):
        ripe = min(player.grown[crop], player.tray[crop], 1)
        wish += handful_of(crop, work_on(state, rules, knobs, crop, ripe, False))
    return nearest_work(moves, wish)


class Foreman(Habits):
    stock: int = knob(3, "With so many of a crop grown, it harvests even a single one", 1, 12)


@bot(GAME)
def foreman(state: State, rules: Rules, moves: Moves, knobs: Foreman, rng: Rng) -> int:
    """Grows all four crops in bulk. It keeps matching dice, hires any labourer who has work, and
    leaves plants standing until it can sell two of a kind, or one with a Seller.
    """
    if state.phase == Phase.SELLING:
        return best_lot(state, rules, moves, True)
    player = state.players[state.to_move]
    if state.phase == Phase.DRAFTING:
        for crop in range(CROPS):
            knobs.liking[crop] = min(held(player, crop), 3)
        knobs.liking[Face.HARVESTER] = 1.5 if player.tray[Face.HARVESTER] == 0 else 0
        knobs.liking[Face.SELLER] = 5
        return pick_by_liking(state, moves, knobs, rng)
    wish, sellers = 0, player.tray[Face.SELLER]
    for crop in range(CROPS):
        ripe = min(player.grown[crop], player.tray[crop], reach(rules, player, Phase.HARVESTING))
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
