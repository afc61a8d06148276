"""A Game of Ores' numbers, rulings and components.

A set of places, or of road segments, is a number with a bit for each row of its table.

The rulebook's stack, from which cards are bought, is the `supply` in the code. A `stack` there is
the equipment on one mine.
"""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from sim.kernel import BaseRules, PerSeat, column, printed, ruling, stand_in

DATA = Path(__file__).parent / "data"
ORES = 10
LEVELS = 3
ABILITIES = 5
LOWEST_ROLL, ROLLS = 2, 11  # Of two dice.
MOST_PLACES, MOST_ROADS = 32, 48
TALLEST_RECKONED = 255  # The stack of equipment up to which `growth` is worked out.


class Holds(IntEnum):
    """What is at a place on the map: one of the ten ores, or a town."""

    MITHRIL = 0
    GRANITE = 1
    IRON = 2
    COPPER = 3
    OBSIDIAN = 4
    LEAD = 5
    GOLD = 6
    URANIUM = 7
    ADAMANTINE = 8
    FOSSILS = 9
    TOWN = 10


class Length(IntEnum):
    SHORT = 1
    LONG = 2


class Level(IntEnum):
    LOW = 0
    MEDIUM = 1
    HIGH = 2


class Ability(IntEnum):
    """Cut, strip and stall are the three kinds of sabotage."""

    EQUIPMENT = 0  # Raises a mine's output by a percentage.
    CUT = 1  # Lowers it by a percentage.
    STRIP = 2  # Removes a number of equipment cards from it.
    STALL = 3  # Stops it for a number of turns.
    DEFENCE = 4  # Blocks a number of sabotage cards.


class MineQuote(IntEnum):
    ROLL_FIRST = 0
    COMMIT_FIRST = 1


class FirstPlayer(IntEnum):
    FIXED = 0
    ROTATES = 1


class CardEffects(IntEnum):
    ONE_TURN = 0
    LASTING = 1


class Percentages(IntEnum):
    COMPOUNDED = 0
    SUMMED = 1


class Roll:
    name: str
    price_change: int = column("What this roll adds to an ore's price", -10_000, 10_000)
    multiplier: int = column("A new mine costs its ore's price times this", 1, 1000)


class CardLevel:
    name: str
    price: int = column("What a card of this level costs", 1, 1_000_000)


class Card:
    name: str
    strength: Annotated[list[int], LEVELS] = column(
        "Per cent for equipment and cut, turns for stall, and cards for strip and defence",
        1,
        100,
        headers=("low", "medium", "high"),
    )


class Place:
    name: str
    holds: Holds = column("The ore that can be mined here, or town")
    land: int = column("Places with different numbers have an ocean between them", 1, MOST_PLACES)
    roads: int  # Derived: the segments that meet here,
    route: int  # and those of the cheapest way to a town,
    route_price: int  # and what they cost.


class Road:
    name: str  # Its two places, as in "Redford - Iron 1".
    length: Length = column("A short or a long segment")
    ends: int  # Derived: its two places,
    adjoining: int  # the segments that meet at them,
    price: int  # and what it costs.


class Rules(BaseRules):
    turns: int = printed(30, "Turns in a game. The rulebook offers 10, 20, 30, 40 or 50", 1, 100)
    starting_money: PerSeat[int] = printed(2500, "Money to start with", 0, 1_000_000)
    free_road: int = printed(2, "Short segments to start with. A long one counts as two", 0, 20)
    starting_price: int = printed(500, "The price at which every ore begins", 1, 100_000)
    short_road_price: int = printed(100, "What a short road segment costs", 0, 100_000)
    long_road_price: int = printed(200, "What a long road segment costs", 0, 100_000)
    cards_a_turn: int = printed(10, "Cards that a player may buy in a turn", 0, 20)
    percentages: Percentages = printed(
        Percentages.COMPOUNDED,
        "A card's percentage is of the mine's present output, as printed; or of its base output, "
        "so that the cards add up",
    )
    rolls: Annotated[list[Roll], ROLLS] = printed(
        DATA / "rolls.csv", "What two dice mean for an ore's price, and for a new mine's"
    )
    levels: Annotated[list[CardLevel], LEVELS] = printed(
        DATA / "levels.csv", "The price of a card at each level"
    )

    price_floor: int = ruling(50, "The lowest price of an ore", 0, 100_000)
    mine_quote: MineQuote = ruling(
        MineQuote.ROLL_FIRST,
        "A new mine's multiplier is rolled first, and may be declined; or the site is chosen "
        "first, and the mine must be paid for if the player can",
    )
    quotes_a_turn: int = ruling(1, "Multipliers that a player may roll in a turn", 0, MOST_PLACES)
    first_player: FirstPlayer = ruling(
        FirstPlayer.FIXED, "Seat 1 moves first in every turn, or the next seat does in each"
    )
    card_effects: CardEffects = ruling(
        CardEffects.LASTING,
        "What equipment and cuts do to a mine's output lasts, as the rulebook's formula and sample "
        "sheet suggest; or it ends when the cards leave the field, with the turn",
    )
    strip_old_equipment: bool = ruling(
        True, "Whether a strip can undo lasting equipment that was played in an earlier turn"
    )
    cards_return: bool = ruling(
        True, "Whether played equipment and sabotage go back to the stack, as defences do"
    )
    hand_limit: int = ruling(
        2000, "Cards that a player may hold. The rulebook sets no limit, nor does 2000", 0, 2000
    )
    shared_roads: bool = ruling(False, "Whether everyone may use a road that anyone has built")
    final_sale: bool = ruling(False, "Whether the ore left at the end is sold at the last prices")

    base_output: float = stand_in(
        10.0, "Ore that a mine gives in a turn. The rulebook's samples are 17.3 and 7.9", 0.1, 1000
    )
    mines_an_area: int = stand_in(2, "Mines that one ore's area may hold", 1, MOST_PLACES)
    copies: int = stand_in(
        20, "Copies of each card, at each level, in the stack. 20000 never run out", 0, 20_000
    )
    cards: Annotated[list[Card], ABILITIES] = stand_in(
        DATA / "cards-stand-in.csv", "The strength of each card at each level"
    )
    places: Annotated[list[Place], MOST_PLACES] = stand_in(
        DATA / "places-stand-in.csv", "The map's towns, and the sites for mines in its eight areas"
    )
    places_count: int
    roads: Annotated[list[Road], MOST_ROADS] = stand_in(
        DATA / "roads-stand-in.csv", "Where on the map a road segment can go"
    )
    roads_count: int

    # Derived.
    base_tenths: float  # Of ore.
    mean_multiplier: float
    towns: int
    area: Annotated[list[int], ORES]  # The sites of each ore.
    growth: Annotated[list[list[float]], LEVELS, TALLEST_RECKONED + 1]  # Of output, by a stack.
