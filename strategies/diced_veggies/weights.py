"""The `default` bot's knobs and memory.

Worths are in *plants*: what one plant of a matching pair earns, once rain is allowed for.
"""

from typing import Annotated

from sim.games.diced_veggies.rules import CROPS, MOST_DICE
from sim.kernel import knob
from strategies.diced_veggies.sense import Memory

DEPTH = 6  # Dice of one crop. It sees no use for more when it drafts.
SELF, RIGHT, LEFT = 0, 1, 2


class Prospects:
    """What a garden would make of so many dice of each crop this week, in coins."""

    week: int
    sellers: int
    by_hand: Annotated[list[list[float]], CROPS, DEPTH + 1]
    with_harvester: Annotated[list[list[float]], CROPS, DEPTH + 1]


class Options:
    """For one crop, the best way to harvest each number of plants."""

    most: int
    worth: Annotated[list[float], MOST_DICE + 1]
    planting: Annotated[list[int], MOST_DICE + 1]
    growing: Annotated[list[int], MOST_DICE + 1]


class Plan:
    """A turn in the garden, as three handfuls."""

    week: int
    planting: int
    growing: int
    harvesting: int


class Weights(Memory):
    crops: int = knob(4, "How many of the four crops it grows", 0, CROPS)
    planter: bool = knob(True, "It hires a Planter when that pays")
    grower: bool = knob(True, "It hires a Grower when that pays")
    harvester: bool = knob(True, "It hires a Harvester when that pays")
    seller: bool = knob(True, "It hires Sellers when that pays")
    spite: float = knob(0.33, "How much it minds a coin that its gift earns a neighbour", -1, 10)

    later: float = knob(0.8, "The worth of a plant that it expects to harvest later", 0, 2)
    sown: float = knob(0.0, "The extra worth of having a seed of a crop", -0.5, 0.5)
    ripe: float = knob(0.1, "The extra worth of a crop's first grown plant", -0.5, 0.5)
    pair: float = knob(0.05, "The extra worth of its second", -0.5, 0.5)
    glut: float = knob(0.0, "The extra worth of each one after that", -0.5, 0.5)
    crowding: float = knob(0.1, "What it charges for a plot in a full garden", 0, 1)
    fade: float = knob(3.0, "The last weeks, over which those five fade to nothing", 1, 12)
    hope: float = knob(0.5, "The chance that it sees of being given a Harvester", 0, 1)
    hawking: float = knob(0.3, "The extra worth of keeping a Seller", -1, 2)

    refused: int  # A bit for each labourer whom it has found that it may not hire.
    prospects: Annotated[list[Prospects], 3]  # Its own, and its neighbours'.
    options: Annotated[list[Options], CROPS]
    plan: Plan
