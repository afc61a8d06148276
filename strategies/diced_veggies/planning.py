"""How `default` plans a turn in the garden: all three steps, and the sale that they lead to."""

from sim.games.diced_veggies.garden import may_hire, may_hire_seller, plants_ready, seeds_ready
from sim.games.diced_veggies.moves import count_in, handful_of, hire_of, next_handful, work_of
from sim.games.diced_veggies.rules import CROPS, MOST_DICE, Face, Rules
from sim.games.diced_veggies.state import Phase, Player, State, labourer_for
from strategies.diced_veggies.knobs import NO_CROP, WAYS, Knobs, Options
from strategies.diced_veggies.sense import HAIR, NEVER
from strategies.diced_veggies.worth import Rates, bed_worth, die_worth, hires, rates_for

Reaches = tuple[int, int, int]  # For planting, growing and harvesting.
DELAY = 0.95  # The share of a plant's worth that is left when its dice wait in the tray.


def planned_move(state: State, rules: Rules, knobs: Knobs) -> int:
    """Give the move for this step. It plans afresh unless the turn has gone to plan so far."""
    plan, turn = knobs.plan, state.turn
    is_on_course = (
        state.phase != Phase.PLANTING
        and plan.week == state.round
        and turn.just_planted == plan.planting
        and (state.phase == Phase.GROWING or turn.just_grown == plan.growing)
    )
    if not is_on_course:
        make_plan(state, rules, knobs)
    if state.phase == Phase.PLANTING and plan.stand_in != NO_CROP:
        return hire_of(plan.stand_in)
    handfuls = plan.planting, plan.growing, plan.harvesting
    return work_of(labourer_for(state.phase), handfuls[state.phase - Phase.PLANTING])


def make_plan(state: State, rules: Rules, knobs: Knobs) -> None:
    player, plan = state.players[state.to_move], knobs.plan
    rates = rates_for(state, rules, knobs, player)
    reaches = (
        reach(state, rules, knobs, Phase.PLANTING),
        reach(state, rules, knobs, Phase.GROWING),
        reach(state, rules, knobs, Phase.HARVESTING),
    )
    for crop in range(CROPS):
        weigh_options(state, rules, knobs, rates, reaches, crop, 0)
    plan.harvesting, worth = best_harvest(rules, knobs, player, NO_CROP)
    plan.week, plan.stand_in = state.round, NO_CROP
    if may_hire_seller(state, rules) and hires(knobs, Face.SELLER):
        plan.stand_in = best_stand_in(state, rules, knobs, rates, reaches, worth)
    plan.planting, plan.growing = state.turn.just_planted, state.turn.just_grown
    for crop in range(CROPS):
        options, plants = knobs.options[crop][0], count_in(plan.harvesting, crop)
        plan.planting += handful_of(crop, options.way[plants] // WAYS)
        plan.growing += handful_of(crop, options.way[plants] % WAYS)


def best_stand_in(
    state: State, rules: Rules, knobs: Knobs, rates: Rates, reaches: Reaches, worth: float
) -> int:
    """Give the crop whose extra die adds most to the turn's `worth`, if that covers the wage.

    Unless Sellers are cheap, it tries only the dice that would bring in one more plant of a
    matching lot or, in the last weeks, any plant.
    """
    player, best, best_worth = state.players[state.to_move], NO_CROP, worth + rules.seller_wage
    pays_to_sow = rules.seller_wage < die_worth(rules, knobs)
    fewest = 1 if rules.weeks - state.round < knobs.fade else 2
    for crop in range(knobs.crops):
        plants = knobs.options[crop][0].most + 1
        is_one_short = dice_to_harvest(player, crop, plants) == player.tray[crop] + 1
        if pays_to_sow | (is_one_short & (plants >= fewest) & (plants <= reaches[2])):
            weigh_options(state, rules, knobs, rates, reaches, crop, 1)
            _, with_die = best_harvest(rules, knobs, player, crop)
            if with_die > best_worth:
                best, best_worth = crop, with_die
    return best


def dice_to_harvest(player: Player, crop: int, plants: int) -> int:
    """Count the dice that so many plants need: one if grown, two if a seed, and else three."""
    to_grow = max(plants - player.grown[crop], 0)
    return plants + to_grow + max(to_grow - player.seeds[crop], 0)


def reach(state: State, rules: Rules, knobs: Knobs, phase: int) -> int:
    """The most plants of a crop that it can still handle in one step of this turn."""
    labourer = labourer_for(phase)
    has_help = may_hire(rules, state.players[state.to_move], labourer) & hires(knobs, labourer)
    return 0 if state.phase > phase else MOST_DICE if has_help else 1


def weigh_options(
    state: State, rules: Rules, knobs: Knobs, rates: Rates, reaches: Reaches, crop: int, extra: int
) -> None:
    """Tries every way to spend a crop's dice. The sale is left out: it depends on the others."""
    player, options = state.players[state.to_move], knobs.options[crop][extra]
    dice = player.tray[crop] + extra if crop < knobs.crops else 0
    may_plant, may_grow, may_harvest = reaches
    week, is_tray_ending, same_week = state.round, state.is_tray_ending, rules.same_week
    old_seeds, sprouting = player.seeds[crop], seeds_ready(state, rules, crop)
    old_grown, ripe, most = player.grown[crop], plants_ready(state, rules, crop), 0
    for plants in range(MOST_DICE + 1):
        options.worth[plants], options.way[plants] = NEVER, 0
    for planting in range(min(dice, may_plant, player.open_plots) + 1):
        for growing in range(min(dice - planting, may_grow, sprouting + planting * same_week) + 1):
            seeds, left = old_seeds + planting - growing, dice - planting - growing
            limit = min(left, may_harvest, ripe + growing * same_week)
            for plants in range(limit + 1):
                grown = old_grown + growing - plants
                if is_tray_ending:
                    worth = bed_worth(rules, week, rates, seeds, grown)
                else:
                    worth = worth_with_dice(rules, week, rates, seeds, grown, left - plants)
                    worth *= 1 + HAIR * (planting + growing)  # Why put it off?
                worth -= wages_for(rules, planting, growing, plants)
                consider(options, plants, planting * WAYS + growing, worth)
            most = max(most, limit)
    options.most = most


def consider(options: Options, plants: int, way: int, worth: float) -> None:
    """Ways come in rising order, so `max` can stand for an `if` that is hard to predict."""
    options.way[plants] = max(options.way[plants], way * (worth > options.worth[plants]))
    options.worth[plants] = max(worth, options.worth[plants])


def wages_for(rules: Rules, planting: int, growing: int, harvesting: int) -> int:
    wages = rules.planter_wage * (planting > 1) + rules.grower_wage * (growing > 1)
    return wages + rules.harvester_wage * (harvesting > 1)


def worth_with_dice(
    rules: Rules, week: int, rates: Rates, seeds: int, grown: int, dice: int
) -> float:
    """Of a crop's bed, and of its dice that stay in the tray for the rest of the month."""
    finished = 0
    for _ in range(dice):
        if grown > 0:
            finished, grown = finished + 1, grown - 1
        elif seeds > 0:
            seeds, grown = seeds - 1, 1
        else:
            seeds = 1
    return DELAY * rates[0] * finished + bed_worth(rules, week, rates, seeds, grown)


def best_harvest(rules: Rules, knobs: Knobs, player: Player, stand_in: int) -> tuple[int, float]:
    """Give the best handful and its worth, counting both its sale and the garden that it leaves.

    There is one more die of the crop `stand_in`.
    """
    sellers = player.tray[Face.SELLER] * hires(knobs, Face.SELLER)
    sales, options = rules.best_sale[rules.lots], knobs.options
    most = 0
    for crop in range(CROPS):
        most += handful_of(crop, options[crop][int(crop == stand_in)].most)
    handful, best, best_worth = 0, 0, NEVER
    while True:
        harvest, worth = 0, 0.0
        for crop in range(CROPS):
            harvest = rules.with_pile[harvest][count_in(handful, crop)]
            worth += options[crop][int(crop == stand_in)].worth[count_in(handful, crop)]
        worth += rules.dry_chance * sales[harvest][sellers]
        best = handful if worth > best_worth else best
        best_worth = max(worth, best_worth)
        if handful == most:
            return best, best_worth
        handful = next_handful(handful, most)
