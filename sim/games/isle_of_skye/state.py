"""A position of Isle of Skye, and the questions that rules and bots alike ask of it."""

from enum import IntEnum
from typing import Annotated

from sim.games.isle_of_skye.rules import (
    DRAWN,
    FEATURES,
    MOST_PIECES,
    MOST_ROUNDS,
    MOST_TILES,
    SIDES,
    SLOTS,
    Goal,
    Rules,
    Scroll,
    Terrain,
)
from sim.kernel import BaseState, detail_of, move_of

SEATS = 5
MOST_PLACED = 1 + DRAWN * MOST_ROUNDS  # Two tiles unsold and one bought, in every round.
MOST_OPENINGS = 2 * MOST_PLACED + 3
MOST_AREAS = MOST_PLACED * MOST_PIECES
HOME = MOST_PLACED + 1  # The castle's x and y, so that no square in reach is below 0.
WIDTH = 2 * HOME + 1
STEP_X, STEP_Y = (0, 1, 0, -1), (1, 0, -1, 0)  # To the north, east, south and west.
SECOND_ROAD = 32  # A road has the number of its placed tile, plus this if it is the tile's second.
NO_ROAD = SECOND_ROAD - 1
FEATURE_BITS = 8


class Move(IntEnum):
    DISCARD = 0  # With the place of the tile among the three drawn.
    PRICE = 1  # With the gold, for the first tile that has none.
    BUY = 2  # With the seller and the place: see `offer_in`.
    BUY_SCROLL = 3  # The same, for a tile with a scroll.
    PASS = 4
    PLACE = 5  # See `placing_of`.
    RETURN_TILES = 6  # Forced, when none of the tiles in hand fits.


class Phase(IntEnum):
    PRICING = 0
    BUYING = 1
    BUILDING = 2


class Fate(IntEnum):
    GONE = 0
    UNDECIDED = 1
    DISCARDED = 2
    FOR_SALE = 3


class Placed:
    tile: int
    face: int
    x: int
    y: int
    features: int
    beside: int  # The features of the four adjacent tiles.
    empty_sides: int  # How many.
    area: Annotated[list[int], SIDES]
    road: Annotated[list[int], SIDES]
    scroll_area: int


class Opening:
    """An empty square that touches the territory."""

    x: int
    y: int
    sides: int  # Those that have a neighbour.
    edges: int  # The terrain that they ask for, packed as a face's is.
    edge_mask: int
    beside: int  # The neighbours' features.
    neighbour: Annotated[list[int], SIDES]


class Area:
    """Only an area that is `part_of` itself is whole: the others have been joined to one."""

    part_of: int
    terrain: Terrain
    tiles: int
    open_edges: int
    features: int


class Territory:
    """Placed tiles are numbered in the order of building. Sets of them and of roads are bits."""

    size: int
    features: int
    scrolls: int  # The placed tiles that have one.
    linked: int  # The roads that lead to the castle.
    openings_count: int
    areas_count: int
    placed: Annotated[list[Placed], MOST_PLACED]
    openings: Annotated[list[Opening], MOST_OPENINGS]
    areas: Annotated[list[Area], MOST_AREAS]
    network: Annotated[list[int], SECOND_ROAD + MOST_PLACED]  # All that each road leads to.
    columns: Annotated[list[int], WIDTH]  # For each x, the set of y that hold a tile.


class Offer:
    """One of the three tiles drawn. Its fate and price are secret until all have chosen."""

    tile: int
    fate: Fate
    price: int


class Ledger:
    """What the report counts. No rule reads it."""

    income: int
    catch_up: int
    tiles_bought: int
    tiles_returned: int
    paid_to_rivals: int
    paid_to_bank: int
    scroll_points: int


class Player:
    points: int
    gold: int  # Once prices are shown, without what lies on tiles.
    offers: Annotated[list[Offer], DRAWN]
    hand: Annotated[list[int], DRAWN]  # Tiles to place.
    hand_size: int
    ledger: Ledger
    territory: Territory


class State(BaseState):
    phase: Phase
    start_player: int
    goals: Annotated[list[Goal], SLOTS]
    in_bag: Annotated[list[bool], MOST_TILES]
    first_face: Annotated[list[int], MOST_TILES]  # Of each tile's four, in `rules.faces`.
    players: Annotated[list[Player], SEATS]


def count_of(features: int, feature: int) -> int:
    """Seven counts share one number, so that one addition adds them all."""
    return features >> feature * FEATURE_BITS & (1 << FEATURE_BITS) - 1


def feature_of(scroll: int) -> int:
    return scroll - FEATURES if scroll >= FEATURES else scroll


def is_adjacency(scroll: int) -> bool:
    return Scroll.ADJACENT_SHEEP <= scroll < Scroll.NONE


def opposite(side: int) -> int:
    return side ^ 2


def features_on(state: State, rules: Rules, tile: int) -> int:
    return rules.faces[state.first_face[tile]].features


def purchase_of(state: State, rules: Rules, seller: int, place: int) -> int:
    has_scroll = rules.scroll_on[state.players[seller].offers[place].tile] != Scroll.NONE
    return move_of(Move.BUY_SCROLL if has_scroll else Move.BUY, seller * DRAWN + place)


def seller_in(purchase: int) -> int:
    return detail_of(purchase) // DRAWN


def offer_in(state: State, purchase: int) -> Offer:
    return state.players[seller_in(purchase)].offers[detail_of(purchase) % DRAWN]


def placing_of(held: int, opening: int, turn: int) -> int:
    """A place in the hand, one of the territory's openings, and quarter turns clockwise."""
    return move_of(Move.PLACE, (opening * DRAWN + held) * SIDES + turn)


def parts_of(placing: int) -> tuple[int, int, int]:
    rest = detail_of(placing) // SIDES
    return rest % DRAWN, rest // DRAWN, detail_of(placing) % SIDES


def count_offers(player: Player, fate: int) -> int:
    count = 0
    for place in range(DRAWN):
        count += player.offers[place].fate == fate
    return count


def next_to_price(player: Player) -> int:
    place = 0
    while player.offers[place].fate != Fate.UNDECIDED:
        place += 1
    return place


def gold_on_tiles(player: Player) -> int:
    gold = 0
    for place in range(DRAWN):
        gold += player.offers[place].price * (player.offers[place].fate == Fate.FOR_SALE)
    return gold
