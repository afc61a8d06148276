"""Building a territory: where a tile fits, and the areas and roads that it joins."""

from sim.games.isle_of_skye.rules import CASTLE, ROADS, SIDES, Face, Rules, Scroll
from sim.games.isle_of_skye.state import (
    HOME,
    NO_ROAD,
    SECOND_ROAD,
    STEP_X,
    STEP_Y,
    Placed,
    Territory,
    count_of,
    opposite,
)
from sim.kernel import copy_record
from sim.kernel.bits import includes, lowest, without_lowest


def found(territory: Territory, rules: Rules) -> None:
    territory.openings[0].x = territory.openings[0].y = HOME
    territory.openings_count = 1
    territory.linked = 1 | 1 << SECOND_ROAD
    build(territory, rules, CASTLE, CASTLE * SIDES, 0)


def openings_for(territory: Territory, face: Face) -> int:
    """The set of those at which every shared edge matches. Roads need not."""
    fitting = 0
    for where in range(territory.openings_count):
        opening = territory.openings[where]
        fitting |= (face.edges & opening.edge_mask == opening.edges) << where
    return fitting


def build(territory: Territory, rules: Rules, tile: int, face_number: int, where: int) -> None:
    index, face, opening = territory.size, rules.faces[face_number], territory.openings[where]
    placed = territory.placed[index]
    placed.tile, placed.face, placed.x, placed.y = tile, face_number, opening.x, opening.y
    placed.features, placed.beside, placed.empty_sides = face.features, opening.beside, 0
    territory.size += 1
    territory.features += face.features
    territory.scrolls |= (rules.scroll_on[tile] != Scroll.NONE) << index
    territory.columns[placed.x] |= 1 << placed.y
    add_areas(territory, face, index)
    add_roads(territory, face, index)
    for side in range(SIDES):
        if includes(opening.sides, side):
            meet(territory, placed, territory.placed[opening.neighbour[side]], side)
        else:
            face_opening(territory, face, index, side)
    territory.openings_count -= 1
    copy_record(opening, territory.openings[territory.openings_count])


def add_areas(territory: Territory, face: Face, index: int) -> None:
    placed, first = territory.placed[index], territory.areas_count
    for number in range(face.pieces_count):
        area, piece = territory.areas[first + number], face.pieces[number]
        area.part_of, area.terrain, area.tiles = first + number, piece.terrain, 1 << index
        area.open_edges, area.features = piece.edges, piece.features
    territory.areas_count += face.pieces_count
    placed.scroll_area = first + face.scroll_piece
    for side in range(SIDES):
        placed.area[side] = first + face.piece_at[side]


def add_roads(territory: Territory, face: Face, index: int) -> None:
    for side in range(SIDES):
        territory.placed[index].road[side] = NO_ROAD
    for number in range(ROADS):
        road = index + number * SECOND_ROAD
        territory.network[road] = 1 << road
        for side in range(SIDES):
            if includes(face.roads[number], side):
                territory.placed[index].road[side] = road


def meet(territory: Territory, placed: Placed, neighbour: Placed, side: int) -> None:
    neighbour.beside += placed.features
    neighbour.empty_sides -= 1
    join_areas(territory, neighbour.area[opposite(side)], placed.area[side])
    if placed.road[side] != NO_ROAD and neighbour.road[opposite(side)] != NO_ROAD:
        join_roads(territory, placed.road[side], neighbour.road[opposite(side)])


def join_areas(territory: Territory, one: int, other: int) -> None:
    kept, joined = whole(territory, one), whole(territory, other)
    area, part = territory.areas[kept], territory.areas[joined]
    if kept != joined:
        part.part_of = kept
        area.tiles |= part.tiles
        area.open_edges += part.open_edges
        area.features += part.features
    area.open_edges -= 2


def whole(territory: Territory, area: int) -> int:
    while territory.areas[area].part_of != area:
        area = territory.areas[area].part_of
    return area


def join_roads(territory: Territory, one: int, other: int) -> None:
    network = roads = territory.network[one] | territory.network[other]
    while roads:
        territory.network[lowest(roads)] = network
        roads = without_lowest(roads)
    if network & territory.linked:
        territory.linked |= network


def face_opening(territory: Territory, face: Face, index: int, side: int) -> None:
    """The empty square on one side of a new tile must now match that edge."""
    placed, where = territory.placed[index], 0
    x, y = placed.x + STEP_X[side], placed.y + STEP_Y[side]
    while where < territory.openings_count and (
        territory.openings[where].x != x or territory.openings[where].y != y
    ):
        where += 1
    opening, back = territory.openings[where], opposite(side)
    if where == territory.openings_count:
        territory.openings_count += 1
        opening.x, opening.y = x, y
        opening.sides = opening.edges = opening.edge_mask = opening.beside = 0
    opening.sides |= 1 << back
    opening.edges |= terrain_at(face.edges, side) << 2 * back
    opening.edge_mask |= 3 << 2 * back
    opening.beside += face.features
    opening.neighbour[back] = index
    placed.empty_sides += 1


def terrain_at(edges: int, side: int) -> int:
    return edges >> 2 * side & 3


def tiles_on(roads: int) -> int:
    """A tile with two roads is linked if either is."""
    return (roads | roads >> SECOND_ROAD) & (1 << SECOND_ROAD) - 1


def features_of(territory: Territory, tiles: int) -> int:
    features = 0
    for index in range(territory.size):
        features += territory.placed[index].features * includes(tiles, index)
    return features


def linked_count(territory: Territory, feature: int) -> int:
    return count_of(features_of(territory, tiles_on(territory.linked)), feature)


def tiles_around(territory: Territory, x: int, y: int) -> int:
    """The set of those on a square and on the eight round it."""
    tiles = 0
    for index in range(territory.size):
        placed = territory.placed[index]
        tiles |= (max(abs(placed.x - x), abs(placed.y - y)) <= 1) << index
    return tiles
