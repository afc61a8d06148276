"""What follows from the component tables. This is ordinary Python, run once for a set of rules."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

from sim.games.isle_of_skye.rules import (
    DRAWN,
    FEATURE_NAMES,
    FEATURES,
    MOST_LENDERS,
    MOST_TILES,
    ROADS,
    SIDES,
    SLOTS,
    Doubling,
    Expansion,
    Face,
    Feature,
    Goal,
    Rules,
    Scroll,
    Slot,
    Spot,
    Terrain,
    Tile,
)
from sim.games.isle_of_skye.state import FEATURE_BITS, is_adjacency
from sim.kernel import InputError, copy_record

# The features that belong to one area, and the terrain that they need.
GROUND = {
    Feature.BROCH: Terrain.MOUNTAIN,
    Feature.SHIP: Terrain.WATER,
    Feature.LIGHTHOUSE: Terrain.WATER,
}


def derive(rules: Rules) -> None:
    refuse_disorder("scoring_tiles", rules.scoring_tiles, list(Goal))
    refuse_disorder("scrolls", rules.scrolls, list(Scroll)[:-1])
    derive_schedule(rules)
    derive_scrolls(rules)
    derive_tiles(rules)
    refuse_unplayable(rules)


def tiles_of(rules: Rules) -> list[Tile]:
    """Those in play, by their numbers."""
    new = rules.new_tiles_count if rules.adjacency_scrolls != Expansion.OFF else 0
    return [*rules.castle, *rules.tiles[: rules.tiles_count], *rules.new_tiles[:new]]


def derive_schedule(rules: Rules) -> None:
    is_five = rules.players == 5
    rules.last_round = rules.rounds_for_five_count if is_five else rules.rounds_count
    for own, listed in zip(
        rules.schedule, rules.rounds_for_five if is_five else rules.rounds, strict=True
    ):
        copy_record(own, listed)


def derive_scrolls(rules: Rules) -> None:
    for scroll, value in enumerate(rules.scrolls):
        is_blank = is_adjacency(scroll) and rules.adjacency_scrolls == Expansion.BLANK
        doubling = rules.new_doubling if is_adjacency(scroll) else Doubling.WHEN_COMPLETED
        rules.scroll_points[scroll] = 0 if is_blank else value.points
        rules.open_factor[scroll] = rules.completed_factor if doubling == Doubling.ALWAYS else 1
        rules.closed_factor[scroll] = 1 if doubling == Doubling.NEVER else rules.completed_factor


def derive_tiles(rules: Rules) -> None:
    tiles, base = tiles_of(rules), rules.tiles[: rules.tiles_count]
    lenders = [tile for tile in base if tile.scroll != Scroll.NONE][:MOST_LENDERS]
    rules.tiles_in_play, rules.lenders = len(tiles), len(lenders)
    for number, tile in enumerate(tiles):
        rules.scroll_on[number] = tile.scroll
        if number <= rules.tiles_count or any(tile.edges):
            refuse_impossible(tile)
            draw_faces(rules, number, tile, list(tile.features))
        elif tile.middle or any(tile.roads) or any(tile.features):
            raise InputError(f'the tile "{tile.name}" has part of a face: give its four edges too')
        elif not lenders:
            raise InputError(f'the tile "{tile.name}" has no edges, and no scroll tile to lend any')
    for number, tile in enumerate(lenders, MOST_TILES):
        features = [count * rules.borrows_features for count in tile.features]
        draw_faces(rules, number, tile, features)
    for feature in Feature:
        rules.density[feature] = sum(tile.features[feature] for tile in base) / len(base)


def areas_of(tile: Tile) -> list[set[int]]:
    """The spots that each covers."""
    terrain = [*tile.edges, tile.middle]
    areas = [{spot} for spot in range(len(Spot)) if terrain[spot] != Terrain.NONE]
    for side in range(SIDES):
        for other in ((side + 1) % SIDES, int(Spot.MIDDLE)):
            if terrain[side] == terrain[other]:
                joined = set().union(*(area for area in areas if area & {side, other}))
                areas = [joined, *(area for area in areas if not area & joined)]
    return sorted(areas, key=min)


def draw_faces(rules: Rules, design: int, tile: Tile, features: list[int]) -> None:
    features[Feature.WHISKY] = min(features[Feature.WHISKY], 1)  # Tiles count, and not barrels.
    areas = areas_of(tile)
    terrains = [[*tile.edges, tile.middle][min(area)] for area in areas]
    held = features_by_area(terrains, features)
    for turn in range(SIDES):
        face = rules.faces[design * SIDES + turn]
        face.features, face.pieces_count = packed(features), len(areas)
        draw_edges(face, tile, turn)
        for number, area in enumerate(areas):
            piece = face.pieces[number]
            sides = [(spot + turn) % SIDES for spot in area if spot != Spot.MIDDLE]
            piece.terrain, piece.features = terrains[number], held[number]
            piece.sides, piece.edges = sum(1 << side for side in sides), len(sides)
            for side in sides:
                face.piece_at[side] = number
            if tile.scroll_at in area:
                face.scroll_piece = number


def draw_edges(face: Face, tile: Tile, turn: int) -> None:
    turned = [(side + turn) % SIDES for side in range(SIDES)]
    face.edges = sum(edge << 2 * side for edge, side in zip(tile.edges, turned, strict=True))
    for road in range(ROADS):
        exits = zip(tile.roads, turned, strict=True)
        face.roads[road] = sum(1 << side for own, side in exits if own == road + 1)


def features_by_area(terrains: list[Terrain], features: list[int]) -> list[int]:
    """Brochs and ships are dealt round the areas that suit them. A lighthouse adjoins them all."""
    held = [[0] * FEATURES for _ in terrains]
    for feature, ground in GROUND.items():
        suited = [own for own, terrain in zip(held, terrains, strict=True) if terrain == ground]
        for place, own in enumerate(suited):
            share = len(range(place, features[feature], len(suited)))
            own[feature] = features[feature] if feature == Feature.LIGHTHOUSE else share
    return [packed(own) for own in held]


def packed(features: Sequence[int]) -> int:
    return sum(int(count) << feature * FEATURE_BITS for feature, count in enumerate(features))


def refuse_disorder(table: str, rows: Sequence[Any], kinds: Sequence[IntEnum]) -> None:
    names = [kind.name.lower() for kind in kinds]
    if [str(row.name).lower().replace(" ", "_") for row in rows] != names:
        raise InputError(f"{table} needs these rows, in this order: {', '.join(names)}")


def refuse_impossible(tile: Tile) -> None:
    what = f'the tile "{tile.name}"'
    if not all(tile.edges):
        raise InputError(f"{what} needs a terrain on each of its four edges")
    if tile.scroll != Scroll.NONE and tile.scroll_at == Spot.MIDDLE and not tile.middle:
        raise InputError(f"{what} has its scroll in the middle, so the middle needs a terrain")
    for feature, ground in GROUND.items():
        if tile.features[feature] and ground not in (*tile.edges, tile.middle):
            raise InputError(f"{what} has {FEATURE_NAMES[feature]} but no {ground.name.lower()}")


def refuse_unplayable(rules: Rules) -> None:
    needed = rules.players * ((DRAWN - 1) * rules.last_round + 1)
    if (tiles := rules.tiles_in_play - 1) < needed:
        raise InputError(f"the bag holds {tiles} tiles, and {rules.players} players need {needed}")
    if rules.castle_gold < 2 * rules.least_price:
        raise InputError("castle_gold must be at least twice least_price, to price two tiles")
    slots = [tile.slot for tile in rules.scoring_tiles]
    fixed = [slot for slot in slots if slot < SLOTS]
    if len(set(fixed)) < len(fixed):
        raise InputError("scoring_tiles puts two tiles in one slot")
    if len(fixed) + slots.count(Slot.DRAWN) < SLOTS:
        raise InputError(f"scoring_tiles leaves too few tiles in to fill the {SLOTS} slots")
