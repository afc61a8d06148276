"""The knobs and the memory that the bots of both games share.

Worths are roughly in points. The defaults are the face-to-face bot's. They were tuned by
self-play at tables of two to five, and some only make sense together.
"""

from typing import Annotated

from sim.games.century.cubes import COLOURS
from sim.games.century.rules import MOST_CARDS, Payable
from sim.kernel import knob

WIDEST = 8
MOST_TRIES = 64
PLACES = 8  # Room for the row of point cards, in whole vectors.


class Targets:
    """The point cards in the row. Each field is a list by place, so that vectors work on all."""

    count: int
    cost: Annotated[list[int], PLACES]
    payable: Payable
    points: Annotated[list[int], PLACES]  # With its coin.
    profit: Annotated[list[float], PLACES]  # Of claiming it with the game in full swing,
    last_profit: Annotated[list[float], PLACES]  # and at the very end.
    outlay: Annotated[list[float], PLACES]  # The worth of its cubes in full swing,
    last_outlay: Annotated[list[float], PLACES]  # and at the very end.
    lacking: Annotated[list[int], PLACES]  # The fewest cubes that any rival lacks for it.
    safety: Annotated[list[float], PLACES]  # The chance that it is still there a turn later.

    # In the turn being imagined:
    chance: Annotated[list[float], PLACES]  # that it is still there,
    prize: Annotated[list[float], PLACES]  # what claiming it is worth,
    drift: Annotated[list[float], PLACES]  # how much more that would be at the very end,
    remoteness: Annotated[list[float], PLACES]  # and 1 over what having its cubes is worth.


class Line:
    """A few imagined turns, and where they lead."""

    slot: int  # Its place among the lines of its turn.
    value: float
    banked: float
    drift: float  # How much more `banked` will be at the very end than in full swing.
    cubes: int
    hand: int
    owned: int
    last_played: int  # As a set of cards.
    wear: float  # How badly its played cards are missed.
    open: int  # The set of targets that it may still claim.
    claims_left: int
    fee: int  # Of its next paid Rest.

    start: int  # How it began: the caravan,
    play: int  # the Play or other move, or NONE,
    claim: int  # the place of the Claim, or NONE,
    rests: bool  # and whether it rested.


class Tries:
    """Next turns that wait to be weighed. Each field is a list, so that vectors weigh several."""

    count: int
    cubes: Annotated[list[int], MOST_TRIES]
    open: Annotated[list[int], MOST_TRIES]
    banked: Annotated[list[float], MOST_TRIES]
    wear: Annotated[list[float], MOST_TRIES]
    value: Annotated[list[float], MOST_TRIES]
    line: Annotated[list[int], MOST_TRIES]  # Which of the last turn's it follows,
    play: Annotated[list[int], MOST_TRIES]  # and how.
    claim: Annotated[list[int], MOST_TRIES]
    hand: Annotated[list[int], MOST_TRIES]


class Knobs:
    depth: int = knob(3, "The turns that it looks ahead", 1, 12)
    width: int = knob(3, "The lines of play that it follows from each turn to the next", 1, WIDEST)

    level: float = knob(1.43, "The worth of each level of a cube, from yellow's 1 to 4", 0, 3)
    bulk: float = knob(0.18, "The worth of any cube, on top of that", -1, 1)
    fuel: float = knob(
        0.36, "The share of its best trade's gain that it credits to the cubes", 0, 1
    )
    ample: float = knob(26.5, "The levels of cubes that it can readily use", 4, 50)
    glut: float = knob(0.49, "The share of their worth that it gives to cubes beyond those", 0, 1)
    fade: float = knob(3.4, "The last turns, over which cubes sink to what they score", 1, 10)
    pull: float = knob(0.59, "The share of a claim's profit that having its cubes is worth", 0, 1)
    distance: float = knob(0.38, "How quickly that falls with the cubes that are missing", 0, 2)
    outlay: float = knob(0.81, "The share of its cubes' levels that it sets against a card", 0, 2)
    per_card: float = knob(1.47, "What it adds to every point card's points", -10, 30)
    haste: float = knob(0.064, "The share of a claim's profit lost by waiting a turn", 0, 0.9)
    threat: float = knob(0.26, "The chance that a rival with the cubes claims a card", 0, 1)
    tiredness: float = knob(4.7, "What it minds having played all its cards", 0, 12)
    closing: float = knob(6.4, "The worth of ending the game when it is ahead", 0, 30)
    reluctance: float = knob(2.5, "The cost of ending it when it is behind", 0, 30)
    caution: float = knob(-4.6, "What it expects a rival to add before the game ends", -10, 20)
    pace: float = knob(8.1, "The turns that it expects a point card to take", 1, 12)
    build_for: int = knob(0, "The first rounds, in which it claims nothing", 0, 30)

    stock: float = knob(5.4, "The yellows that it expects to have for a trade", 0, 20)
    scarcity: float = knob(0.74, "The same for each dearer colour, as a share of the last", 0, 1.5)
    supply: float = knob(0.49, "What it adds for each cube that its own cards make", 0, 2)
    crowding: float = knob(0.43, "How much its other trades compete for those cubes", 0, 1)
    gathering: float = knob(1.56, "The weight of the yield of a spice card", 0, 3)
    upgrading: float = knob(1.61, "The yield of a step of an upgrade card", 0, 3)
    feeding: float = knob(0.16, "The yield of a cube that its own trades are short of", 0, 2)
    growing: float = knob(-0.06, "The yield of each cube by which a card fills the caravan", -1, 1)
    par: float = knob(0.6, "The share of its own cards' yield that a new one must beat", 0, 1.5)
    engine: float = knob(0.33, "The weight of what a new card will yield beyond that", 0, 5)

    # Memory: its hand, surveyed whenever that gains a card,
    surveyed: int
    to_hand: Annotated[list[float], COLOURS]
    as_fuel: Annotated[list[float], COLOURS]
    wanted: int
    usual_yield: float
    hand_size: int
    wear: Annotated[list[float], MOST_CARDS]
    yields: Annotated[list[float], MOST_CARDS]
    yields_known: int  # A set of cards.
    # the table, sized up for each decision,
    targets: Targets
    turns_left: float  # With this one.
    claims: int
    claimed_in: int  # The round in which it last saw that number change.
    is_stuck: bool
    would_end: bool  # Its next claim would end the game.
    in_play: Annotated[list[float], COLOURS]  # A cube's worth with the game in full swing.
    limit: int
    cube_points: int
    # the turn being imagined,
    turn: int
    future: float  # From 1, down to 0 as the game ends.
    care: float  # For its hand and its cubes: the same, but 0 when it is stuck.
    cube_worth: Annotated[list[float], COLOURS]
    plenty: float
    glut_loss: float
    # and the search.
    discards_before_claim: bool
    has_many_tries: bool
    lines: Annotated[list[list[Line]], 2, 2 * WIDEST]  # By turns, this turn's and the last's.
    tries: Tries
    horizon: int
    chosen: Annotated[list[int], WIDEST]  # For each new line, the try that is to fill it, or NONE.
    room: int
    kept: int
    worst: int
    to_beat: float
