"""The `default` bot's knobs and memory.

Worths are in *plants*: what one plant of a matching pair earns, once rain is allowed for. They were
chosen by sweeps at four seats under the printed rules, where small changes make little difference.
They suit both readings of the Seller.
"""

from typing import Annotated

from sim.games.diced_veggies.rules import CROPS, LOT_SIZE, MOST_DICE, Coins
from sim.kernel import knob
from strategies.diced_veggies.sense import Memory

DEPTH = 5  # Dice of one crop. It sees no use for more when it drafts.
NO_CROP = -1
WAYS = 16  # More than can be grown.


class Outlook:
    """The coins that a garden would make of so many dice of one crop."""

    useful: int  # More dice than this add nothing.
    coins: Annotated[list[Coins], LOT_SIZE + 3]  # For the largest lot, and two dice to spare.


class Prospects:
    """Its outlook for each crop, without a Harvester and with one."""

    week: int
    sellers: int
    crops: Annotated[list[list[Outlook]], CROPS, 2]


class Options:
    """For one crop, the best way to harvest each number of plants."""

    most: int
    worth: Annotated[list[float], MOST_DICE + 1]
    way: Annotated[list[int], MOST_DICE + 1]  # The number planted times WAYS, plus that grown.


class Plan:
    """A turn in the garden, as three handfuls."""

    week: int
    stand_in: int  # The crop for which to hire a Seller first, or NO_CROP.
    planting: int
    growing: int
    harvesting: int


class Knobs(Memory):
    crops: int = knob(4, "How many of the four crops it grows", 0, CROPS)
    planter: bool = knob(True, "It hires a Planter when that pays")
    grower: bool = knob(True, "It hires a Grower when that pays")
    harvester: bool = knob(True, "It hires a Harvester when that pays")
    seller: bool = knob(True, "It hires Sellers when that pays")
    spite: float = knob(0.5, "How much it minds a coin that its gift earns a neighbour", -1, 10)

    later: float = knob(0.76, "The worth of a plant that it expects to harvest later", 0, 2)
    ripe: float = knob(0.08, "The extra worth of having a grown plant of a crop", -0.5, 0.5)
    crowding: float = knob(0.08, "What it charges itself for a plot in a full garden", 0, 1)
    fade: float = knob(3.0, "The last weeks, over which those two fade to nothing", 1, 12)
    hope: int = knob(4, "The picks during which it counts on being given a Harvester", 0, 12)

    refused: int  # A bit for each labourer whom it has found that it may not hire.
    prospects: Prospects
    options: Annotated[list[list[Options]], CROPS, 2]  # Without a Seller's die, and with one.
    plan: Plan
