"""How `default` plans a turn in the garden: all three steps, and the sale that they lead to."""

from sim.games.diced_veggies.garden import may_hire, plants_ready, seeds_ready
from sim.games.diced_veggies.moves import count_in, handful_of, next_handful
from sim.games.diced_veggies.rules import CROPS, MOST_DICE, Face, Rules
from sim.games.diced_veggies.state import Phase, Player, State, labourer_for
from strategies.diced_veggies.knobs import WAYS, Knobs, Options
from strategies.diced_veggies.sense import HAIR, NEVER
from strategies.diced_veggies.worth import Rates, bed_worth, hires, rates_for

Reaches = tuple[int, int, int]  # For planting, growing and harvesting.
DELAY = 0.95  # The share of a plant's worth that is left when its dice wait in the tray.


def planned_work(state: State, rules: Rules, knobs: Knobs) -> int:
    """The handful for this step. It plans afresh unless the turn has gone to plan so far."""
    plan, turn = knobs.plan, state.turn
    is_on_course = (
        state.phase != Phase.PLANTING
        and plan.week == state.round
        and turn.just_planted == plan.planting
        and (state.phase == Phase.GROWING or turn.just_grown == plan.growing)
    )
    if not is_on_course:
        make_plan(state, rules, knobs)
    if state.phase == Phase.PLANTING:
        return plan.planting
    return plan.growing if state.phase == Phase.GROWING else plan.harvesting


def make_plan(state: State, rules: Rules, knobs: Knobs) -> None:
    player, plan = state.players[state.to_move], knobs.plan
    rates = rates_for(state, rules, knobs, player)
    reaches = (
        reach(state, rules, knobs, Phase.PLANTING),
        reach(state, rules, knobs, Phase.GROWING),
        reach(state, rules, knobs, Phase.HARVESTING),
    )
    for crop in range(CROPS):
        weigh_options(state, rules, knobs, rates, reaches, crop)
    plan.week, plan.harvesting = state.round, best_harvest(rules, knobs, player)
    plan.planting, plan.growing = state.turn.just_planted, state.turn.just_grown
    for crop in range(CROPS):
        options, plants = knobs.options[crop], count_in(plan.harvesting, crop)
        plan.planting += handful_of(crop, options.way[plants] // WAYS)
        plan.growing += handful_of(crop, options.way[plants] % WAYS)


def reach(state: State, rules: Rules, knobs: Knobs, phase: int) -> int:
    """The most plants of a crop that it can still handle in one step of this turn."""
    labourer = labourer_for(phase)
    has_help = may_hire(rules, state.players[state.to_move], labourer) & hires(knobs, labourer)
    return 0 if state.phase > phase else MOST_DICE if has_help else 1


def weigh_options(
    state: State, rules: Rules, knobs: Knobs, rates: Rates, reaches: Reaches, crop: int
) -> None:
    """Tries every way to spend a crop's dice. The sale is left out: it depends on the others."""
    player, options = state.players[state.to_move], knobs.options[crop]
    dice = player.tray[crop] if crop < knobs.crops else 0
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


def best_harvest(rules: Rules, knobs: Knobs, player: Player) -> int:
    """The handful that is worth most, counting both its sale and the garden that it leaves."""
    sellers = player.tray[Face.SELLER] * hires(knobs, Face.SELLER)
    sales, options = rules.best_sale[rules.lots], knobs.options
    most = 0
    for crop in range(CROPS):
        most += handful_of(crop, options[crop].most)
    handful, best, best_worth = 0, 0, NEVER
    while True:
        harvest, worth = 0, 0.0
        for crop in range(CROPS):
            harvest = rules.with_pile[harvest][count_in(handful, crop)]
            worth += options[crop].worth[count_in(handful, crop)]
        worth += rules.dry_chance * sales[harvest][sellers]
        best = handful if worth > best_worth else best
        best_worth = max(worth, best_worth)
        if handful == most:
            return best
        handful = next_handful(handful, most)
