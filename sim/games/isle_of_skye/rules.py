"""Isle of Skye's numbers, rulings and components."""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from sim.kernel import BaseRules, PerSeat, column, printed, ruling, stand_in

DATA = Path(__file__).parent / "data"
SIDE_NAMES = "north", "east", "south", "west"
FEATURE_NAMES = "sheep", "cattle", "farms", "brochs", "lighthouses", "ships", "whisky"
SIDES = 4  # A set of sides is a number with a bit for each.
FEATURES = 7
SCROLLS = 13
GOALS = 16
SLOTS = 4
ROADS = 2  # On one tile.
MOST_ROUNDS = 6
MOST_PIECES = SIDES + 1
MOST_BASE, MOST_NEW = 83, 12
MOST_TILES = 1 + MOST_BASE + MOST_NEW  # The castle is tile 0, and the new tiles come last.
MOST_LENDERS = 24
LONGEST_COLUMN = 6
CASTLE = 0
DRAWN = 3  # Tiles, by each player in a round.


class Terrain(IntEnum):
    NONE = 0
    PASTURE = 1
    MOUNTAIN = 2
    WATER = 3


class Feature(IntEnum):
    SHEEP = 0
    CATTLE = 1
    FARM = 2
    BROCH = 3
    LIGHTHOUSE = 4
    SHIP = 5
    WHISKY = 6


class Scroll(IntEnum):
    """Each of the two families is in the order of the features that it counts."""

    SHEEP = 0
    CATTLE = 1
    FARM = 2
    BROCH = 3
    LIGHTHOUSE = 4
    SHIP = 5
    WHISKY = 6
    ADJACENT_SHEEP = 7
    ADJACENT_CATTLE = 8
    ADJACENT_FARM = 9
    ADJACENT_BROCH = 10
    ADJACENT_LIGHTHOUSE = 11
    ADJACENT_SHIP = 12
    NONE = 13


class Spot(IntEnum):
    NORTH = 0
    EAST = 1
    SOUTH = 2
    WEST = 3
    MIDDLE = 4


class Goal(IntEnum):
    """The scoring tiles."""

    SQUARES = 0
    COMPLETED_AREAS = 1
    LARGE_AREAS = 2
    MOUNTAINS = 3
    LAKE = 4
    HARBOURS = 5
    BROCHS = 6
    BUILDING_SETS = 7
    SHEEP = 8
    FARM_ANIMALS = 9
    ROAD_CATTLE = 10
    ROAD_TILES = 11
    COLUMNS = 12
    MOST_WHISKY = 13
    MOST_SHIPS = 14
    MOST_GOLD = 15


class Slot(IntEnum):
    A = 0
    B = 1
    C = 2
    D = 3
    DRAWN = 4
    OUT = 5


class Expansion(IntEnum):
    OFF = 0
    ON = 1
    BLANK = 2


class Doubling(IntEnum):
    WHEN_COMPLETED = 0
    ALWAYS = 1
    NEVER = 2


class Tile:
    name: str
    edges: Annotated[list[Terrain], SIDES] = column("The terrain of an edge", headers=SIDE_NAMES)
    middle: Terrain = column(
        "The terrain in the middle, if it joins opposite edges, is an area of its own or holds the "
        "scroll. Neighbouring edges of one terrain are always joined"
    )
    roads: Annotated[list[int], SIDES] = column(
        "The road that leaves by an edge: 1, 2 for a second and separate one, or 0",
        0,
        ROADS,
        headers=tuple(f"road_{side}" for side in SIDE_NAMES),
    )
    features: Annotated[list[int], FEATURES] = column("How many", 0, 4, headers=FEATURE_NAMES)
    scroll: Scroll = column("The scroll that it carries")
    scroll_at: Spot = column("A part of the area that the scroll lies in")


class ScrollValue:
    name: str
    points: int = column("Points for each lot", 0, 20)
    per: int = column("Features in a lot", 1, 10)


class ScoringTile:
    name: str
    points: Annotated[list[int], 3] = column(
        "Points for each. For brochs, for 1, 2 and 3; for a majority, for first and second",
        0,
        50,
        headers=("points", "points_2", "points_3"),
    )
    slot: Slot = column("Drawn at random, always in one slot, or left out")


class Round:
    name: str
    scores: Annotated[list[int], SLOTS] = column(
        "1 if the slot is scored", 0, 1, headers=("a", "b", "c", "d")
    )
    catch_up: int = column("Gold for each rival with more points", 0, 20)


class Piece:
    """As much of an area as lies on one tile."""

    terrain: Terrain
    sides: int
    edges: int  # How many sides those are.
    features: int  # Its brochs, its ships and the lighthouses on its shore.


class Face:
    """A tile, turned one way. Counts of features are packed in one number: see `count_of`."""

    edges: int  # Two bits of terrain for each side.
    features: int
    roads: Annotated[list[int], ROADS]  # The sides that each leaves by.
    scroll_piece: int
    pieces_count: int
    pieces: Annotated[list[Piece], MOST_PIECES]
    piece_at: Annotated[list[int], SIDES]


BASE_GAME = "adjacency_scrolls", Expansion.OFF


class Rules(BaseRules):
    adjacency_scrolls: Expansion = printed(
        Expansion.OFF, "Whether the six new tiles are in the bag. Blank ones score no scroll"
    )
    starting_gold: PerSeat[int] = printed(0, "Gold before the first income", 0, 50)
    castle_gold: int = printed(5, "Income from the castle", 2, 30)
    whisky_gold: int = printed(1, "Income from each whisky tile with a road to the castle", 0, 5)
    least_price: int = printed(1, "The least gold that may be put on a tile", 1, 15)
    gold_per_point: int = printed(5, "Gold that is worth a point at the end", 1, 50)
    completed_factor: int = printed(2, "What a completed area multiplies its scrolls by", 1, 5)
    large_area: int = printed(3, "Tiles in an area that large_areas scores", 1, 10)
    column_length: int = printed(3, "Tiles in a run that columns scores", 2, LONGEST_COLUMN)
    rounds: Annotated[list[Round], MOST_ROUNDS] = printed(
        DATA / "rounds.csv", "The rounds for 2 to 4 players"
    )
    rounds_count: int
    rounds_for_five: Annotated[list[Round], MOST_ROUNDS] = printed(
        DATA / "rounds-for-five.csv", "The rounds for 5 players"
    )
    rounds_for_five_count: int
    scoring_tiles: Annotated[list[ScoringTile], GOALS] = printed(
        DATA / "scoring-tiles.csv", "The 16 scoring tiles"
    )
    scrolls: Annotated[list[ScrollValue], SCROLLS] = printed(
        DATA / "scrolls.csv", "What each kind of scroll scores"
    )
    castle: Annotated[list[Tile], 1] = printed(DATA / "castle.csv", "The tile that all start with")
    tiles: Annotated[list[Tile], MOST_BASE] = printed(
        DATA / "tiles.csv",
        "The 73 landscape tiles, from two fan transcriptions. Their middles and the places of "
        "their scrolls are inferred",
    )
    tiles_count: int

    castle_is_linked: bool = ruling(False, "The scoring tile road_tiles counts the castle's own")
    ties_by_all_gold: bool = ruling(
        True, "A tie goes to the most gold, and not the most left over from buying points"
    )

    new_tiles: Annotated[list[Tile], MOST_NEW] = stand_in(
        DATA / "new-tiles-stand-in.csv",
        "The faces of the six Adjacency Scrolls tiles, which the leaflet does not list. One with "
        "no edges borrows the face of a base scroll tile, drawn afresh for each game",
        unused_if=BASE_GAME,
    )
    new_tiles_count: int
    borrows_features: bool = stand_in(
        True, "A borrowed face keeps its animals, buildings, ships and whisky", unused_if=BASE_GAME
    )
    new_doubling: Doubling = stand_in(
        Doubling.WHEN_COMPLETED,
        "When an adjacency scroll is doubled. Always and never are bounds on what its unknown "
        "face can do",
        unused_if=BASE_GAME,
    )

    # Derived.
    last_round: int
    schedule: Annotated[list[Round], MOST_ROUNDS]
    tiles_in_play: int  # With the castle.
    scroll_on: Annotated[list[Scroll], MOST_TILES]
    scroll_points: Annotated[list[int], SCROLLS]  # For each lot: 0 if it is blank.
    open_factor: Annotated[list[int], SCROLLS]
    closed_factor: Annotated[list[int], SCROLLS]
    # Four turns of each tile, and then of each face that a new tile may borrow.
    faces: Annotated[list[Face], (MOST_TILES + MOST_LENDERS) * SIDES]
    lenders: int
    density: Annotated[list[float], FEATURES]  # How many of each an average base tile has.
