"""A postal planner's knobs, beside those that it shares with the face-to-face one.

They come from `playtest tune` at four seats. Cubes come out at far more than they score, since
trades multiply them: so it nearly always pays in points.
"""

from typing import Annotated

from sim.games.century.rules import MERCHANT_ROW
from sim.kernel import knob, preset
from strategies.century.knobs import Knobs, Line


class Plans(Knobs):
    """Plans a few turns ahead towards the point cards that pay best, with a fallback for each
    claim, and pays for a Rest when the cards that come back earn more than the fee. It bids for
    a merchant by what that adds to its hand, and for the pot by what that adds to its caravan.
    """

    width: int = preset(Knobs.width, 4)
    level: float = preset(Knobs.level, 1.9)
    bulk: float = preset(Knobs.bulk, 0.01)
    fuel: float = preset(Knobs.fuel, 0.21)
    ample: float = preset(Knobs.ample, 34.6)
    glut: float = preset(Knobs.glut, 0.56)
    fade: float = preset(Knobs.fade, 3.75)
    pull: float = preset(Knobs.pull, 0.52)
    distance: float = preset(Knobs.distance, 0.25)
    outlay: float = preset(Knobs.outlay, 1.12)
    per_card: float = preset(Knobs.per_card, -1.7)
    haste: float = preset(Knobs.haste, 0.26)
    threat: float = preset(Knobs.threat, 0.78)
    tiredness: float = preset(Knobs.tiredness, 4.5)
    closing: float = preset(Knobs.closing, 4.9)
    reluctance: float = preset(Knobs.reluctance, 8.4)
    caution: float = preset(Knobs.caution, 1.3)
    pace: float = preset(Knobs.pace, 5.3)
    stock: float = preset(Knobs.stock, 11.2)
    scarcity: float = preset(Knobs.scarcity, 0.92)
    supply: float = preset(Knobs.supply, 0.79)
    crowding: float = preset(Knobs.crowding, 0.45)
    gathering: float = preset(Knobs.gathering, 1.0)
    upgrading: float = preset(Knobs.upgrading, 1.57)
    feeding: float = preset(Knobs.feeding, 0.06)
    growing: float = preset(Knobs.growing, -0.02)
    par: float = preset(Knobs.par, 0.79)
    engine: float = preset(Knobs.engine, 0.64)

    fee_dread: float = knob(1.5, "What it adds to a fee, as a share, for the rises to come", -1, 3)
    dearest_rest: int = knob(50, "The most that it pays for a Rest", 0, 1000)
    thrift: float = knob(-0.05, "What it adds to the worth of a point that it would pay", -1, 3)

    at_once: float = knob(0.98, "The weight of what a new card would gain in the next turn", 0, 3)
    freshness: float = knob(0.16, "The share of its yield that a card is worth as a spare", 0, 2)
    shading: float = knob(0.53, "The share of a card's further worth that it bids", 0, 2)
    whim: float = knob(0.5, "The most that it adds to a bid at random, to avoid ties", 0, 5)
    fussiness: float = knob(0.66, "How near the best card's profit one to its left must be", 0, 1)
    raising: float = knob(0, "The chance that it outbids last turn's tie, if the card pays", 0, 1)
    yielding: float = knob(0, "The chance that it gives up a card that tied last turn", 0, 1)
    blind: float = knob(0.78, "The share that it trusts of an unspecified card's worth", 0, 2)
    pot_liking: float = knob(1.16, "The weight of what the pot would add to its caravan", 0, 5)
    pot_shading: float = knob(0.71, "The share of that worth that it bids", 0, 2)
    pot_hope: float = knob(0.92, "The chance that it expects of winning the pot", 0, 2)

    # Memory.
    planned_in: int  # A turn,
    planned_choice: int  # and a choice of its orders.
    plan: Line
    keeps_last_played: bool
    will_rest: bool
    valued_in: int
    card_worth: Annotated[list[float], MERCHANT_ROW]
    unspecified_profit: float
    pot_worth: float
