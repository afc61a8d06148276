"""The `default` bot's knobs.

They were set by sweeps against the house bots and against itself, at two to six seats, so they suit
the shipped stand-ins. The best `arsenal` and `guard` depend on the rivals' own.
"""

from typing import Annotated

from sim.games.ores.rules import ABILITIES, LEVELS
from sim.kernel import PerSeat, knob
from strategies.ores.building import Builder


class Rival:
    """What stalling one of a player's mines would gain the bot, and cost it."""

    harm_weight: float  # For a tenth of a coin that they lose.
    most_harm: float
    toll: float  # For each block on their field.
    stall_cost: float  # This is for one decision.


class Knobs(Builder):
    bargain: int = knob(200, "It keeps ore at or under this price, near the floor", 0, 2000)
    purse: int = knob(20_000, "With less money than this, it keeps no ore", 0, 200_000)

    spite: float = knob(0.8, "What a sole rival's loss is worth to it, against its own", 0, 3)
    dilution: float = knob(2.0, "How much each further rival thins that worth", 0, 10)
    dilution_early: float = knob(0.7, "The same, while sites are open", 0, 10)
    dilution_stacking: float = knob(5.0, "The same, while it would rather buy equipment", 0, 10)
    chest: int = knob(2, "With up to so many rivals, its stalls come before a mine", 0, 5)
    foresight: float = knob(2.0, "Stalls that it buys for mines that rivals may yet found", 0, 4)
    suspicion: float = knob(0.6, "The share of a sole rival's hand taken for defences", 0, 2)
    armed: float = knob(3.0, "How much it prefers a target who still holds a few cards", 0.2, 5)
    caution: float = knob(2.2, "Blocks that it keeps for each attack that a turn brings", 0, 4)
    wall: int = knob(8, "Blocks that it keeps on the field, if it has the cards", 0, 100)

    reserve: int = knob(10_000, "Money kept for a mine while sites are open", 0, 30_000)
    hope: float = knob(0.5, "The share of a stack's yield that it counts on", 0, 1.5)
    funding: float = knob(5.0, "It cashes in early for this share of all it could spend", 0, 100)
    awe: float = knob(3.0, "It gives up stacking against a hand this many times its own", 1, 20)
    arsenal: float = knob(0.3, "The table's stalls for each card in a rival's big hand", 0, 1.5)
    guard: float = knob(0.5, "The most stalls that it fears for each card in its own", 0, 1.5)
    whim: float = knob(0.3, "How far those two stray from game to game, as a share", 0, 1)
    margin: int = knob(10, "Blocks that a tall stack needs besides", 0, 40)

    spite_lasting: float = knob(2.0, "Its spite where cards last, as for the next eight", 0, 10)
    dilution_lasting: float = knob(70.0, "How much each further rival thins that", 0, 200)
    caution_lasting: float = knob(100.0, "Blocks that it keeps for each attack in a turn", 0, 300)
    wall_lasting: int = knob(22, "The most blocks that it keeps", 0, 200)
    reserve_lasting: int = knob(2000, "Money kept for a mine, or for defences", 0, 30_000)
    outlook: int = knob(18, "The most harvests for which it counts on a card", 1, 100)
    faith: float = knob(1.1, "What equipment is worth to it, against its yield in those", 0, 5)
    fear: float = knob(5.0, "What a block is worth to it, in turns of its best mine's ore", 0, 20)
    deterrence: float = knob(1.4, "How much each of a rival's blocks puts it off attacking", 0, 5)

    # Memory.
    own_arsenal: float
    own_guard: float
    planned_in: int  # The turn for which the next five hold.
    grudge: float
    stalls_wanted: float
    arsenal_wanted: float  # Those of the stalls that are for big hands.
    blocks_wanted: float
    stack_level: int  # The highest at which equipment would pay, or NO_LEVEL.
    timed_in: int  # The turn for which the next one holds.
    cashes_in: bool
    growth_seen: int  # The mines founded and equipped, for which the next two hold in this turn.
    targets: int  # The mines that would be worth a stall, but for defences.
    rivals: PerSeat[Rival]
    appraised_in: int  # The turn for which the next one holds.
    worth: Annotated[list[list[float]], ABILITIES, LEVELS]  # Of each kind of card.
