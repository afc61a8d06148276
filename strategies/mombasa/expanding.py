"""Where to expand, and which posts to move."""

from sim.games.mombasa.companies import change_in_value, cost_to_enter, within_reach
from sim.games.mombasa.rules import COMPANIES, Rules
from sim.games.mombasa.state import State
from sim.kernel.bits import includes, lowest, only, without_lowest
from strategies.mombasa.knobs import Knobs
from strategies.mombasa.outlook import reward_gain


def region_gain(state: State, rules: Rules, knobs: Knobs, company: int, number: int) -> float:
    region = rules.regions[number]
    gain = reward_gain(knobs, region) + region.steps * knobs.step[company]
    for other in range(COMPANIES):
        gain -= knobs.post[other] * includes(state.firms[other].regions, number)
    return gain + knobs.post[company]


def best_route(
    state: State, rules: Rules, knobs: Knobs, company: int, points: int
) -> tuple[float, int]:
    """It enters, time after time, the region that gains most for its cost.

    Gives the whole gain and the first region, or 64 for none.
    """
    firm, gain, first = state.firms[company], 0.0, lowest(0)
    single, double, held = firm.borders.single, firm.borders.double, firm.regions
    for entered in range(firm.in_base):
        regions = within_reach(single, double, state.occupied, points) & ~held
        best, most, cost = 0, 0.0, 1
        while regions:
            region = lowest(regions)
            own = region_gain(state, rules, knobs, company, region)
            own_cost = cost_to_enter(region, single, state.occupied)
            if own * cost > most * own_cost:
                best, most, cost = region, own, own_cost
            regions = without_lowest(regions)
        if most == 0:
            break
        first = first if entered else best
        gain, points, held = gain + most, points - cost, held | only(best)
        single |= rules.region_borders[best].single
        double |= rules.region_borders[best].double
    return gain, first


def post_appeal(
    state: State, rules: Rules, knobs: Knobs, company: int, column: int, posts: int
) -> float:
    """Of taking a post from a column (-1) or returning one (1). While there is time, it looks to
    what emptying the column would bring."""
    left = state.firms[company].posts[column]
    now = change_in_value(state, rules, company, column, posts)
    if posts > 0:
        return knobs.stake[company] * now
    later = change_in_value(state, rules, company, column, -left) / left
    is_last = knobs.hope < 1 and state.turn.expansion + state.turn.removals <= 1
    return knobs.stake[company] * (now + 0.01 * later if is_last else 0.2 * now + 0.8 * later)
