"""The `default` bot's knobs and memory. It measures every worth in rounds saved.

They were tuned with `playtest tune` and sweeps at four seats, against itself and against rivals
more and less keen on the token. So they suit the stand-ins, and some only make sense together.
"""

from typing import Annotated

from sim.games.birds.rules import POOLS
from sim.games.birds.state import SEATS, Roll
from sim.kernel import knob
from strategies.birds.shopping import ORDER_HELP, Order

BOTH, HIGH, LOW = 0, 1, 2  # The ways to use its dice in a pool: together, or one with a rival's.


class Outlook:
    """How one player's race looks."""

    rounds: float  # Until they finish.
    income: float  # In influence a round.
    to_go: Annotated[list[float], POOLS]  # The spaces left on each track.
    speed: Annotated[list[float], POOLS]  # In spaces a round.
    finishes: Annotated[list[float], POOLS]  # The rounds until each track is done.
    share: Annotated[list[float], POOLS]  # The chance that each track is what holds them up.
    space: Annotated[list[float], POOLS]  # The worth of a space on each.
    influence: float  # The worth of one.
    threat: float  # How much a round that they save costs the bot.


class Wealth:
    """Everyone's influence at this turn, and what follows from it whichever pair the bot takes."""

    own: int
    rivals: Annotated[list[int], SEATS]  # It counts as 0 here itself.
    richest_rival: int
    wins_ties: bool  # It holds the token.
    chance: float  # That it ends the round richest,
    stake: float  # and the worth of doing so.
    goal: int  # The price of its next dice.


class Choice:
    index: int  # In the list of moves.
    worth: float


class Options:
    """The best move for each way to use the bot's dice in one pool."""

    ways: Annotated[list[Choice], LOW + 1]
    other_gains: int  # From its own pairs in the other pools.
    would_buy: int  # 1 if those alone would bring it its next dice.


class Danger:
    """A rival who could win with one pair, and a copy of that pool to try moves on."""

    seat: int
    pool: int
    rolls: Annotated[list[Roll], SEATS]


class Knobs:
    order: Order = knob(Order.AS_AFFORDED, ORDER_HELP)

    token: float = knob(2.8, "Its price for the token while it saves for dice, in influence", 0, 60)
    late_token: float = knob(15, "Its price once it has them all", 0, 100)
    first: float = knob(0.38, "The share of that price that it pays to move up at all", 0, 1)
    closing: float = knob(20, "What multiplies the price when it could win next round", 0, 40)
    lasting: float = knob(4, "What multiplies it where privilege lasts until bought", 0, 10)
    contested: float = knob(1.22, "How much each die with which a rival could gain lowers it", 0, 5)
    wary: float = knob(0.2, "What each of its rivals' purchases so far adds to that", 0, 5)
    recoup: float = knob(1.32, "How much each die with which it could gain raises it", 0, 3)
    reserve: float = knob(1, "How much it minds being left unable to pay for a die", 0, 4)
    richest: float = knob(0.25, "The worth of having the most influence, and so privilege", 0, 1)

    pace: float = knob(0.65, "The usual moves that it expects on a track in a round", 0.2, 2)
    income: float = knob(1.08, "The influence that it expects, against its own pairs' mean", 0.4, 3)
    doubt: float = knob(1.44, "The rounds by which its forecasts may be out", 0.1, 6)
    far_doubt: float = knob(0.19, "The same, for each round that it looks ahead", 0, 0.8)

    thrift: float = knob(1.18, "The weight of influence that goes towards dice", 0, 3)
    spare: float = knob(0.035, "The worth of any influence, for paying rivals", 0, 0.3)
    plenty: float = knob(0.55, "The share of that which is gone at the top of the track", 0, 1)
    purchase: float = knob(0.36, "The worth of affording its next dice in this round", 0, 2)
    sighting: float = knob(0.95, "The worth of reaching the end of a track", 0, 2)

    own_lasts: float = knob(0.805, "The chance that its own pair lasts to a later turn", 0, 0.99)
    paid_lasts: float = knob(0.399, "The same for a pair with a rival's die", 0, 0.99)
    second: float = knob(0.36, "The chance that a die left over still finds its best partner", 0, 1)
    sale: float = knob(0.05, "The chance that a rival pays for a die left over", 0, 1)

    rivalry: float = knob(0.9, "How much it minds what its rivals gain", 0, 3)
    denial: float = knob(0.58, "The share of a pair's worth that a rival loses with one die", 0, 2)
    alarm: int = knob(4, "It blocks a winning move that is up to this many turns away", 0, 4)

    # Memory. Rivals are weighed up once a round, and the rest at each turn.
    weighed_in: int
    outlooks: Annotated[list[Outlook], SEATS]
    options: Annotated[list[Options], POOLS]
    wealth: Wealth
    danger: Danger
