"""Busy Bees' numbers, rulings and components."""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from sim.kernel import BaseRules, PerSeat, column, printed, ruling

DATA = Path(__file__).parent / "data"
FLOWER_NAMES = "Lily", "Daisy", "Thistle", "Verbena", "Penstemon", "Bluebell"
FLOWERS = len(FLOWER_NAMES)
PATTERNS = 120  # Of a winning hive: one for each choice of flowers for its three corners.
MOST_DICE = 4
MOST_HANDFULS = 210  # Of none to MOST_DICE dice.
MOST_FACES = 20
LONGEST_FLIGHT = 4  # Any longer, and `meadow.flight_paths` could cross its own path.


class Flight(IntEnum):
    EXACTLY = 0
    UP_TO = 1


class Face:
    name: str
    honeycombs: int = column("Squares to fly", 0, LONGEST_FLIGHT)


class Handful:
    """Some Drafting dice, in no order. A handful is known by its place in `Rules.handfuls`."""

    size: int
    die: Annotated[list[int], MOST_DICE]  # The flower on each.
    flowers: int  # The set of those.
    alike: int  # The largest group of one flower.
    plus: Annotated[list[int], FLOWERS]  # The handful that one more die makes, by its flower.
    keeps: Annotated[list[int], 1 << MOST_DICE]  # The smaller handfuls within it.
    keeps_count: int


class Rules(BaseRules):
    max_moves: int = ruling(
        2_000, "A game still going after this many moves is unfinished", 1, 1_000_000
    )

    flowers: int = printed(60, "Flower dice in the meadow at the start", 31, 60)
    drafting_dice: int = printed(3, "Drafting dice that each player rolls", 2, MOST_DICE)
    rerolls: int = printed(1, "Times that a draft may be re-rolled", 0, 5)
    alike_to_fly: int = printed(2, "Dice alike that allow a flight", 1, MOST_DICE + 1)
    alike_to_replant: int = printed(3, "Dice alike that allow replanting", 1, MOST_DICE + 1)
    alike_to_attack: int = printed(3, "Dice alike that allow a Hive Attack", 1, MOST_DICE + 1)
    wild_battles: PerSeat[int] = printed(3, "Wild Battles that a player may start", 0, 20)
    bee_faces: int = printed(3, "Faces of the Bee-Battle die that move a bee", 1, MOST_FACES)
    hive_faces: int = printed(2, "Faces of the Bee-Battle die that attack", 0, MOST_FACES)
    flower_faces: int = printed(1, "Faces of the Bee-Battle die that replant", 0, MOST_FACES)
    flying_die: Annotated[list[Face], MOST_FACES] = printed(
        DATA / "flying-die.csv", "The faces of the Flying die"
    )
    flying_die_count: int

    flight: Flight = ruling(
        Flight.EXACTLY,
        "A bee flies exactly the number rolled (or as far as is open, and over no square twice), "
        "or any distance up to it",
    )

    # Derived.
    patterns: Annotated[list[int], PATTERNS]  # Each a set of spots: see `hives`.
    handfuls: Annotated[list[Handful], MOST_HANDFULS]  # From the smallest up.
    first_draft: int  # The handfuls from this one on hold all the Drafting dice.
    handfuls_used: int
