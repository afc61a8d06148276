"""The numbers, rulings and components of Birds of Pair o' Dice."""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from sim.kernel import BaseRules, PerSeat, column, printed, ruling, stand_in

DATA = Path(__file__).parent / "data"
POOLS = 4  # Each type of dice has a pool on the table, and a bird track on every board.
MOST_SIDES = 30
MOST_INFLUENCE = 1000


class Pool(IntEnum):
    """The rows of both tables. Everyone starts with the first."""

    D6 = 0
    D8 = 1
    D10 = 2
    D12 = 3


class MayPass(IntEnum):
    TO_AVOID_PAYING = 0
    ALWAYS = 1
    NEVER = 2


class PrivilegeLasts(IntEnum):
    ONE_ROUND = 0
    UNTIL_BOUGHT = 1


class Dice:
    name: str
    sides: int = column("Sides of each die", 2, MOST_SIDES)
    price: int = column("Influence to buy the two dice", 0, 1000)

    # Derived.
    usual_move: float  # The mean over pairs of an odd and an even die.
    usual_income: float  # The mean gain over all pairs, of which those bring none.


class Track:
    name: str
    length: int = column("Spaces from 0 to the end", 1, 1000)


class Rules(BaseRules):
    starting_influence: PerSeat[int] = printed(5, "Influence to start with", 0, 1000)
    doubles_multiplier: int = printed(2, "What doubles multiply a gain by", 1, 10)
    dice: Annotated[list[Dice], POOLS] = printed(
        DATA / "dice.csv", "The four types of dice. Everyone starts with the first"
    )

    may_pass: MayPass = ruling(
        MayPass.TO_AVOID_PAYING,
        "A player may pass when every open pair needs a rival's die, at any time, or never",
    )
    privilege_lasts: PrivilegeLasts = ruling(
        PrivilegeLasts.ONE_ROUND,
        "The token on a board gives privilege once and then moves in front of it. The rulebook "
        "never takes it off, but cannot mean it to stay, since most influence would then never "
        "give privilege. The other value only shows what that mistake would do",
    )
    least_token_price: int = ruling(
        1, "The token costs all of a player's influence, which must be at least this", 1, 1000
    )

    tracks: Annotated[list[Track], POOLS] = stand_in(
        DATA / "tracks-stand-in.csv",
        "The lengths of the four bird tracks, in the order of the dice. They were chosen so that "
        "four players take about 20 minutes",
    )
    most_influence: int = stand_in(30, "The top of the influence track", 1, MOST_INFLUENCE)
    seconds_an_action: float = stand_in(
        8, "The time that people take over a pair of dice. It only sets the column minutes", 0, 600
    )
    seconds_a_roll: float = stand_in(
        15, "The time to roll and sort a round's dice. It only sets the column minutes", 0, 600
    )

    # Derived.
    spaces: int  # Of all four tracks.
    most_sides: int
    # What two dice gain and how far they move, for bots to look up. 0 stands for no die.
    gain: Annotated[list[list[int]], MOST_SIDES + 1, MOST_SIDES + 1]
    step: Annotated[list[list[float]], MOST_SIDES + 1, MOST_SIDES + 1]
    # The move that pays for the second of them, but for its pool and owner.
    paying: Annotated[list[list[int]], MOST_SIDES + 1, MOST_SIDES + 1]
