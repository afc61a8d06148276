"""What `default` thinks a garden is worth, in coins."""

from sim.games.diced_veggies.rules import Face, Rules
from sim.games.diced_veggies.state import Player, State
from strategies.diced_veggies.knobs import Knobs

Rates = tuple[float, float, float]
DICE_A_PLANT = 3


def hires(knobs: Knobs, labourer: int) -> bool:
    is_willing = knobs.planter, knobs.grower, knobs.harvester, knobs.seller
    return is_willing[labourer - Face.PLANTER] != 0 and knobs.refused >> labourer & 1 == 0


def plant_worth(rules: Rules) -> float:
    return rules.dry_chance * rules.two_same / 2


def die_worth(rules: Rules, knobs: Knobs) -> float:
    """Of a crop die, as a rule."""
    return knobs.later * plant_worth(rules) / DICE_A_PLANT


def rates_for(state: State, rules: Rules, knobs: Knobs, player: Player) -> Rates:
    """This week's coins for a plant to come, for having one ripe, and for a plot."""
    weeks_left = rules.weeks - state.drafts * rules.weeks_a_tray  # After this tray's.
    fading = plant_worth(rules) * min(weeks_left / knobs.fade, 1.0)
    fullness = 1 - player.open_plots / rules.plots
    plot = fading * knobs.crowding * fullness * fullness
    return plant_worth(rules) * knobs.later, fading * knobs.ripe, plot


def bed_worth(rules: Rules, week: int, rates: Rates, seeds: int, grown: int) -> float:
    """Of the seeds and grown plants of one crop that stand at the end of this week's turn."""
    later, ripe, plot = rates
    to_come = rules.plants_to_come[week][seeds][grown]
    return later * to_come + ripe * min(grown, 1) - plot * (seeds + grown)
