"""The `default` bot's knobs. Sums of money are in thousands.

They were tuned at two to four seats, against the house bots and against itself, as `playtest tune`
does. So they suit the shipped stand-ins, and some only make sense together.
"""

from typing import Annotated

from sim.games.tulpenmania.state import SEATS
from sim.kernel import knob
from strategies.tulpenmania.sense import Memory


class Knobs(Memory):
    planting: float = knob(0.42, "The share of a card's price that planting it now gains", 0, 1.5)
    selling: float = knob(0.03, "The share of a batch's price that a chance to sell gains", 0, 0.5)
    drawing: float = knob(0.41, "The weight of a new card's profit in the worth of a turn", 0, 2)
    fetched: float = knob(1.4, "The weight of its price in a new card's profit", 0, 2)
    weeks_a_card: float = knob(4.3, "The weeks that it allows for planting each card", 0.1, 6)
    linger: float = knob(8.4, "The weeks for which it expects the last card to lie undrawn", 0, 15)
    reluctance: float = knob(9.2, "What it takes off the profit of the last few cards", -3, 20)

    optimism: float = knob(0.7, "The weight of a turn's worth when it bids", 0.2, 4)
    crowding: float = knob(0.45, "The share of planting that each earlier bidder takes", 0, 1)
    bearable: float = knob(2.2, "The cost that it expects a rival to pay half the time", 0, 30)
    doubt: float = knob(16.0, "The range of costs over which that chance falls from 1 to 0", 1, 40)
    blocking: float = knob(12.0, "The worth of making a rival walk away", 0, 20)
    undercut: float = knob(1.2, "How heavily it counts rivals who may yet bid beneath it", 0, 3)
    initiative: float = knob(1.9, "The worth of bidding on new contracts before a rival", -1, 4)
    early: float = knob(1.0, "The worth of holding a place a week sooner", -1, 10)
    token: float = knob(1.6, "What it charges itself for placing a token", -1, 3)
    whim: float = knob(0.06, "The share by which it overrates one bid, picked at random", 0, 5)

    patience: float = knob(5.9, "How much it minds selling below the first price", 0, 20)
    batching: float = knob(0.4, "How much it waits for a card in hand to join a batch", 0, 3)
    stock: int = knob(2, "With so many unsold and one card to draw, it waits no longer", 1, 48)
    rivalry: float = knob(1.5, "How much it hurries to sell what rivals have planted", 0, 10)

    quick: float = knob(0.2, "The share of a card's price that a last turn brings in", 0, 1.5)
    slow: float = knob(0.76, "The share of a card's price that playing on brings in", 0, 1.5)
    last_card: float = knob(0.04, "The share of its price that the last card brings in", 0, 1.5)
    risk: float = knob(6.4, "How far it expects scores to swing, for a card in each hand", 0, 30)
    margin: float = knob(0.56, "The rise in its chance of winning that it needs to end", -1, 1)
    standoff: float = knob(10, "The weeks on the last card that wear that need away", 1, 100)
    closing: float = knob(47.0, "The worth of turning a sure loss into a sure win", 0, 80)
    hurry: float = knob(17.0, "The same, for each of the last few cards before it", 0, 40)

    # Memory, brought up to date once a week.
    weighed_in: int
    share_gained: float
    side_worth: float
    weeks_on_last_card: int
    # For one bid: each rival's tokens on the contract, and those of others that they must pay for.
    theirs: Annotated[list[float], SEATS]
    owed: Annotated[list[float], SEATS]
