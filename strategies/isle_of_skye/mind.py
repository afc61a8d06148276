"""What a bot works out before it chooses. All worths are in points."""

from typing import Annotated

from sim.games.isle_of_skye.rules import (
    DRAWN,
    FEATURES,
    GOALS,
    LONGEST_COLUMN,
    MOST_PIECES,
    SIDES,
    Terrain,
)
from sim.games.isle_of_skye.state import MOST_AREAS, MOST_OPENINGS, MOST_PLACED, SEATS

WIDE_OPEN = 5  # An area with more open edges is no less likely to be completed.
SHORTLIST = 4
MOST_OPTIONS = (DRAWN - 1) * (SEATS - 1)
TERRAINS = len(Terrain)
NOWHERE = -1000.0  # The worth of a place that was not found.


class Prospect:
    """What an area with some number of open edges can be expected to score."""

    chance: float  # That it is completed by the end.
    completed: Annotated[list[float], TERRAINS]
    lake: Annotated[list[float], TERRAINS]  # For each tile beyond the largest lake so far.
    large: Annotated[list[float], 2]  # If it is not yet large, and if it is.
    brochs: Annotated[list[float], 4]
    harbour: Annotated[list[float], 3]  # With neither, one or both of a ship and a lighthouse.


class Outlook:
    """What the rest of the game pays for, whatever the territory."""

    times: Annotated[list[float], GOALS]  # That each scoring tile will yet be scored.
    later: Annotated[list[float], GOALS]  # The same, weighed by the chance to build for it first.
    coming: float  # Tiles yet to be placed, after the one in question.
    gold: float
    growth: Annotated[list[float], FEATURES]  # How many more of each it expects to get.
    courted: Annotated[list[float], FEATURES]  # And could put beside a scroll.
    prospects: Annotated[list[Prospect], WIDE_OPEN + 1]
    block: Annotated[list[float], SIDES + 1]  # A square of four, by the tiles that it has.
    run: Annotated[list[float], LONGEST_COLUMN + 1]
    linked_tile: float
    linked_cattle: float
    linked_whisky: float
    road_ends: float
    farm_animal: float
    farm_square: float  # An empty one beside a farm.


class Site:
    """What an opening offers to any tile."""

    worth: float
    area: Annotated[list[int], SIDES]
    same_area: Annotated[list[int], SIDES]  # The sides that meet the same area as this one.
    network: Annotated[list[int], SIDES]
    linked_sides: int
    scrolls: int  # The neighbours that have an adjacency scroll.
    is_by_farm: bool
    new_farm: float  # What a farm here would gain from the squares round it.


class Survey:
    """One territory, as it stands."""

    lake: int
    road_ends: int  # Those that lead to the castle and face an empty square.
    stake: Annotated[list[float], MOST_AREAS]  # What completing an area would add to its scrolls.
    pull: Annotated[list[float], MOST_PLACED]  # Of a scroll, for each feature that it counts.
    sites: Annotated[list[Site], MOST_OPENINGS]


class Option:
    """A tile, and its best places. Each is an opening times four, plus a turn."""

    tile: int
    move: int
    places: Annotated[list[int], SHORTLIST]
    gains: Annotated[list[float], SHORTLIST]


class Options:
    count: int
    option: Annotated[list[Option], MOST_OPTIONS]


class Mind:
    outlook: Outlook
    survey: Survey
    options: Options
    alone: Annotated[list[float], MOST_PIECES]  # Each piece of a tile, if it joins no area.
    wants: Annotated[list[list[float]], SEATS, FEATURES]  # One more of a feature, to each seat.
    stock: Annotated[list[int], SEATS]  # The features that each has, or is about to have.
    amounts: Annotated[list[float], SEATS]  # Of what a majority counts.

    # Kept from the discard until both prices are set.
    appraised: int  # Which three tiles, and when.
    own_worth: Annotated[list[float], DRAWN]
    rival_worth: Annotated[list[float], DRAWN]  # To the rival who wants it most.
    asking: Annotated[list[float], DRAWN]  # In gold, if it had plenty.
