"""The `default` bot's knobs. They suit the shipped stand-ins."""

from sim.kernel import PerSeat, knob
from strategies.ores.building import Builder


class Weights(Builder):
    bargain: int = knob(200, "It keeps ore at or under this price, near the floor", 0, 2000)
    purse: int = knob(20_000, "With less money than this, it keeps no ore", 0, 200_000)
    gamble: float = knob(0.0, "It keeps all ore while under this share of the best rival", 0, 1.5)

    spite: float = knob(0.8, "What a sole rival's loss is worth to it, against its own", 0, 3)
    dilution: float = knob(1.0, "How much each further rival thins that worth", 0, 10)
    dilution_early: float = knob(2.0, "The same, while sites are open", 0, 10)
    dilution_stacking: float = knob(4.0, "The same, while it would rather buy equipment", 0, 10)
    caution: float = knob(0.5, "Blocks that it keeps for each attack that a turn brings", 0, 4)
    wall: int = knob(4, "Blocks that it keeps on the field, if it has the cards", 0, 100)

    reserve: int = knob(10_000, "Money kept for a mine while sites are open", 0, 30_000)
    hope: float = knob(0.8, "The share of a stack's yield that it counts on", 0, 1.5)
    funding: float = knob(0.5, "It cashes in early for this share of all it could spend", 0, 5)
    awe: float = knob(3.0, "It gives up stacking against a hand this many times its own", 1, 20)
    arsenal: float = knob(0.4, "The table's stalls for each card in a rival's big hand", 0, 1.5)
    guard: float = knob(0.5, "The most stalls that it fears for each card in its own", 0, 1.5)
    whim: float = knob(0.5, "How far those two stray from game to game, as a share", 0, 1)
    margin: int = knob(6, "Blocks that a tall stack needs besides", 0, 40)

    # Memory.
    own_arsenal: float
    own_guard: float
    planned_in: int  # The turn for which the next four hold.
    grudge: float
    stalls_wanted: float
    blocks_wanted: float
    stack_level: int  # The highest at which equipment would pay, or NO_LEVEL.
    timed_in: int  # The turn for which the next one holds.
    cashes_in: bool
    harm_weight: PerSeat[float]  # These two are for one decision.
    stall_cost: PerSeat[float]
