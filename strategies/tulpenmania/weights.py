"""The `default` bot's knobs. Sums of money are in thousands.

They were tuned by an evolution strategy, mostly at four seats, against the house bots and against
earlier versions of itself. So they suit the shipped stand-ins, and some only make sense together.
"""

from sim.kernel import knob
from strategies.tulpenmania.sense import Memory


class Weights(Memory):
    planting: float = knob(0.31, "The share of a card's price that planting it now gains", 0, 1.5)
    duel: float = knob(0.1, "What that share rises by for each seat under four", 0, 0.6)
    selling: float = knob(
        0.03, "The share of a batch's price that a chance to sell gains", 0.02, 0.5
    )
    drawing: float = knob(0.43, "The weight of a new card's profit in the worth of a turn", 0, 2)
    fetched: float = knob(1.26, "The share of its first price that a new card will fetch", 0, 2)
    weeks_a_card: float = knob(2.47, "The weeks that it allows for planting each card", 0.1, 6)
    linger: float = knob(7.62, "The weeks for which it expects the last card to lie undrawn", 0, 15)
    reluctance: float = knob(7.02, "What it takes off the profit of the last few cards", -3, 10)

    optimism: float = knob(1.00, "How many times a turn's worth it counts when it bids", 0.2, 4)
    crowding: float = knob(0.37, "The share of planting that each earlier bidder takes", 0, 0.5)
    bearable: float = knob(3.07, "The cost that it expects a rival to pay half the time", 0, 30)
    doubt: float = knob(14.79, "The range of costs over which that chance falls from 1 to 0", 1, 40)
    blocking: float = knob(9.00, "The worth of making a rival walk away", 0, 20)
    spite: float = knob(0.5, "The part of that which needs the rival to hold cards", 0, 1)
    undercut: float = knob(0.98, "How heavily it counts rivals who may yet bid beneath it", 0, 3)
    initiative: float = knob(1.53, "The worth of bidding on new contracts before a rival", -1, 4)
    early: float = knob(4.42, "The worth of holding a place a week sooner", -1, 10)
    token: float = knob(1.18, "What it charges itself for placing a token", -1, 3)
    whim: float = knob(1.20, "How much that charge varies from one bid to the next", 0, 10)

    patience: float = knob(9.63, "How much it minds selling below the first price", 0, 20)
    batching: float = knob(1.06, "How much it waits for a card in hand to join a batch", 0, 3)
    rivalry: float = knob(1.11, "How much it hurries to sell what rivals have planted", 0, 10)
    stock: float = knob(11.70, "The number of unsold tulips at which it stops waiting", 1, 24)

    quick: float = knob(0.20, "The share of a card's price that a last turn brings in", 0, 1.5)
    slow: float = knob(0.81, "The share of a card's price that playing on brings in", 0, 1.5)
    last_card: float = knob(0.16, "The share of its price that the last card brings in", 0, 1.5)
    risk: float = knob(15.32, "How far it expects scores to swing, for a card in each hand", 0, 30)
    margin: float = knob(0.24, "The rise in its chance of winning that it needs to end", -0.2, 1)
    closing: float = knob(29.27, "The worth of turning a sure loss into a sure win", 0, 80)

    # Memory: worked out once a week.
    weighed_in: int
    share_gained: float
    side_worth: float
