"""What every bot thinks with. A bot sets its `Aims`, and all pursue them with the same skill.

Worths are in flowers: collecting an ordinary wanted one is worth 1. *Pollen* is any flower in the
meadow that a hive wants now, and a *pasture* is what a square is worth to the bee on it.

Most knobs were set with `playtest tune`, for `default` against itself under the printed rules.
"""

from typing import Annotated

from sim.games.busy_bees.rules import FLOWERS, MOST_DICE, MOST_HANDFULS
from sim.games.busy_bees.state import SEATS
from sim.kernel import knob

WIN = 1000.0
TRAIL = 4  # Steps over which a bee scents pollen.


class Aims:
    """What each choice is worth to a bot just now."""

    pollen: float
    junk: float  # Collecting a flower that the hive does not want.
    fly: float
    replant: float
    attack: float
    wild_battle: float
    idle: float
    battle: float  # With an Idle Bee, or by leaving the bees side by side.
    own_pasture: float  # The weights of the two bees' pastures.
    rival_pasture: float


class Outlook:
    """How the meadow looks to one seat."""

    need: Annotated[list[int], FLOWERS]  # About how many more of each flower the hive can use.
    pollen: int  # Squares.
    trail: Annotated[list[int], TRAIL]  # The squares at most 0, 1, ... steps from collecting it.
    pasture: float


class Knobs:
    variety: float = knob(0.43, "What a second kind of pollen adds to a pasture", 0, 1)
    plenty: float = knob(0.64, "What each further flower adds to a pasture", 0, 1)
    beyond: float = knob(0.039, "What each flower two squares away adds to a pasture", 0, 0.3)
    scent: float = knob(0.071, "What each step nearer to pollen adds to a pasture", 0, 0.5)
    exposed: float = knob(0.2, "What a pasture loses if one step would lose its pollen", 0, 1)
    whirl: float = knob(0.99, "The weight of the pasture that the drone may chase a bee to", 0, 2)
    needed: float = knob(0.075, "What it adds to a flower for each that it needs", -0.2, 0.3)
    rare: float = knob(0.009, "What it takes off a flower for each like it nearby", -0.2, 0.3)
    wall: float = knob(0.09, "What it takes off a flower that walls its bee in", -0.3, 0.3)
    deny: float = knob(0.54, "How much it likes to collect the rival's pollen", 0, 2)
    steal: float = knob(1.37, "How much it likes to take from a hive what it wants itself", 0, 2)
    starve: float = knob(0.27, "How much it likes to take what the rival cannot replace", 0, 1)
    narrow: float = knob(0.18, "How much it likes to take what the rival already wants", -1, 1)

    # Worked out afresh for each choice.
    aims: Aims
    outlooks: Annotated[list[Outlook], SEATS]
    by_alike: Annotated[list[float], MOST_DICE + 1]  # The best play that so many alike allow.
    by_handful: Annotated[list[float], MOST_HANDFULS]  # What keeping it is expected to bring.
