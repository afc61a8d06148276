"""A postal planner's knobs, beside those that it shares with the face-to-face one."""

from typing import Annotated

from sim.games.century.rules import MERCHANT_ROW
from sim.kernel import knob
from strategies.century.mind import Line, Mind, preset


class Plans(Mind):
    """Plans a few turns ahead towards the point cards that pay best, with a fallback for each
    claim, and pays for a Rest when the cards that come back earn more than the fee. It bids for
    a merchant by what that adds to its hand, and for the pot by what that adds to its caravan.
    """

    depth: int = preset(Mind.depth, 3)
    level: float = preset(Mind.level, 0.7)
    pace: float = preset(Mind.pace, 3.5)
    engine: float = preset(Mind.engine, 0.6)

    fee_dread: float = knob(0.3, "What it adds to a fee, as a share, for the rises to come", -1, 3)
    dearest_rest: int = knob(50, "The most that it pays for a Rest", 0, 1000)
    thrift: float = knob(0.0, "What it adds to the worth of a point that it would pay", -1, 3)

    at_once: float = knob(0.8, "The weight of what a new card would gain in the next turn", 0, 3)
    freshness: float = knob(0.3, "The share of its yield that a card is worth as a spare", 0, 2)
    shading: float = knob(0.4, "The share of a card's further worth that it bids", 0, 2)
    whim: float = knob(1.0, "The most that it adds to a bid at random, to avoid ties", 0, 5)
    fussiness: float = knob(
        0.7, "The share of the best card's profit that one to its left needs", 0, 1
    )
    blind: float = knob(0.8, "The share that it trusts of an unspecified card's worth", 0, 2)
    pot_liking: float = knob(1.0, "The weight of what the pot would add to its caravan", 0, 5)
    pot_shading: float = knob(0.5, "The share of that worth that it bids", 0, 2)
    pot_hope: float = knob(0.5, "The chance that it expects of winning the pot", 0, 2)

    # Memory.
    planned_in: int  # A turn,
    planned_choice: int  # and a choice of its orders.
    plan: Line
    will_rest: bool
    valued_in: int
    card_worth: Annotated[list[float], MERCHANT_ROW]
    unspecified_profit: float
    pot_worth: float
