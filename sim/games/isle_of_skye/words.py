"""Moves and positions, as a player would say them. The castle stands at (0, 0)."""

from sim.games.isle_of_skye.derive import tiles_of
from sim.games.isle_of_skye.rules import (
    FEATURE_NAMES,
    MOST_TILES,
    SIDES,
    Face,
    Feature,
    Goal,
    Rules,
    Scroll,
    Terrain,
)
from sim.games.isle_of_skye.scoring import scroll_factor, scroll_points
from sim.games.isle_of_skye.state import (
    HOME,
    Fate,
    Move,
    Offer,
    Phase,
    Placed,
    State,
    Territory,
    count_of,
    feature_of,
    is_adjacency,
    next_to_price,
    offer_in,
    parts_of,
    seller_in,
)
from sim.games.isle_of_skye.territory import terrain_at
from sim.kernel import GAME_OVER, detail_of, kind_of

LETTERS = "scFBLvw"  # Of the features.
CELL = 11  # Characters across a tile.
KEY = (
    "Edges, clockwise from north: P pasture, M mountain, W water, = road, # a second road.",
    "(P) joins opposite edges, [P] is an area inside the tile, and *P is a scroll in pasture.",
    "s sheep, c cattle, F farm, B broch, L lighthouse, v ship, w whisky.",
)
GOAL_WORDS = {
    Goal.SQUARES: "{0} for each square of four tiles",
    Goal.COMPLETED_AREAS: "{0} for each completed area",
    Goal.LARGE_AREAS: "{0} for each completed area of {large} or more tiles",
    Goal.MOUNTAINS: "{0} for each completed mountain area",
    Goal.LAKE: "{0} for each tile of the largest completed water area",
    Goal.HARBOURS: "{0} for each water area with a ship and a lighthouse",
    Goal.BROCHS: "{0}, {1} or {2} for each mountain area with 1, 2, or 3 or more brochs",
    Goal.BUILDING_SETS: "{0} for each set of a broch, a farm and a lighthouse",
    Goal.SHEEP: "{0} for each sheep",
    Goal.FARM_ANIMALS: "{0} for each animal on a farm's tile or the eight round it",
    Goal.ROAD_CATTLE: "{0} for each cattle with a road to the castle",
    Goal.ROAD_TILES: "{0} for each tile with a road to the castle",
    Goal.COLUMNS: "{0} for each north-south run of {column} or more tiles",
    Goal.MOST_WHISKY: "{0} for the most whisky tiles, {1} for second",
    Goal.MOST_SHIPS: "{0} for the most ships, {1} for second",
    Goal.MOST_GOLD: "{0} for the most gold, {1} for second",
}


def tell_move(state: State, rules: Rules, move: int) -> str:
    player = state.players[state.to_move]
    match kind_of(move):
        case Move.DISCARD:
            return f"discards {name_of(rules, player.offers[detail_of(move)].tile)}"
        case Move.PRICE:
            tile = player.offers[next_to_price(player)].tile
            return f"asks {detail_of(move)} for {name_of(rules, tile)}"
        case Move.BUY | Move.BUY_SCROLL:
            offer, seller = offer_in(state, move), seller_in(move) + 1
            return f"buys {name_of(rules, offer.tile)} from seat {seller} for {offer.price}"
        case Move.PLACE:
            held, where, turn = parts_of(move)
            tile, square = player.hand[held], player.territory.openings[where]
            edges = " ".join(edges_of(rules.faces[state.first_face[tile] + turn]))
            at = f"({square.x - HOME}, {square.y - HOME})"
            return f"places {name_of(rules, tile)} at {at} turned {90 * turn}° ({edges})"
        case Move.RETURN_TILES:
            tiles = " and ".join(name_of(rules, tile) for tile in player.hand[: player.hand_size])
            return f"has no place for {tiles}"
    return "buys nothing"


def tell_in_public(state: State, rules: Rules, move: int) -> str:
    if kind_of(move) == Move.DISCARD:
        return "chooses a discard and two prices"
    return "" if kind_of(move) == Move.PRICE else tell_move(state, rules, move)


def tell_state(state: State, rules: Rules) -> str:
    """The whole position, secret prices included. The player to move comes last."""
    lines = [*KEY, *goals_in_words(state, rules), *warnings_for(state)]
    if state.to_move != GAME_OVER:
        later = rules.schedule[state.round : rules.last_round]
        catch_up = ", ".join(str(own.catch_up) for own in later) or "none"
        lines.append(f"Seat {state.start_player + 1} starts. Catch-up gold to come: {catch_up}.")
    seats = sorted(range(rules.players), key=lambda seat: seat == state.to_move)
    for seat in seats:
        player = state.players[seat]
        lines.append(f"Seat {seat + 1}: {player.points} points, {player.gold} gold")
        lines += map_of(player.territory, rules) + scrolls_in_words(player.territory, rules)
    for seat in seats:
        player = state.players[seat]
        for offer in (offer for offer in player.offers if offer.fate != Fate.GONE):
            verb = "drew" if state.phase == Phase.PRICING else "sells"
            lines.append(f"Seat {seat + 1} {verb} {shown(state, rules, offer.tile)}{fate(offer)}")
        for tile in player.hand[: player.hand_size]:
            lines.append(f"Seat {seat + 1} holds {shown(state, rules, tile)}")
    return "\n".join(lines)


def goals_in_words(state: State, rules: Rules) -> list[str]:
    lines = []
    for slot, goal in enumerate(state.goals):
        rounds = [str(n + 1) for n in range(rules.last_round) if rules.schedule[n].scores[slot]]
        words = GOAL_WORDS[goal].format(
            *rules.scoring_tiles[goal].points, large=rules.large_area, column=rules.column_length
        )
        lines.append(f"{'ABCD'[slot]} (rounds {', '.join(rounds) or 'none'}): {words}")
    return lines


def warnings_for(state: State) -> list[str]:
    is_borrowed = max(state.first_face) >= MOST_TILES * SIDES
    return ["The faces of the tiles with adjacency scrolls are stand-ins."] if is_borrowed else []


def fate(offer: Offer) -> str:
    if offer.fate == Fate.UNDECIDED:
        return ""
    return ": discarded" if offer.fate == Fate.DISCARDED else f": {offer.price} gold"


def name_of(rules: Rules, tile: int) -> str:
    return f"tile {tiles_of(rules)[tile].name}"


def shown(state: State, rules: Rules, tile: int) -> str:
    face, scroll = rules.faces[state.first_face[tile]], rules.scroll_on[tile]
    parts = [" ".join([*edges_of(face), middle_of(face)]).strip(), letters_of(face)]
    if scroll != Scroll.NONE:
        parts.append(f"{scroll_mark(face)} {scroll_in_words(rules, scroll)}")
    return f"{name_of(rules, tile)}, {', '.join(filter(None, parts))}"


def scroll_in_words(rules: Rules, scroll: int) -> str:
    points, per = rules.scroll_points[scroll], rules.scrolls[scroll].per
    feature = Feature(feature_of(scroll))
    noun = feature.name.lower() if per == 1 else FEATURE_NAMES[feature]
    lot = [str(per)] * int(per > 1) + ["adjacent"] * int(is_adjacency(scroll)) + [noun]
    return f"{points} per {' '.join(lot)}" if points else "blank"


def scrolls_in_words(territory: Territory, rules: Rules) -> list[str]:
    return [
        f"  Scroll at ({placed.x - HOME}, {placed.y - HOME}): {scroll_in_words(rules, scroll)}"
        f"{', doubled' if scroll_factor(territory, rules, placed) > 1 else ''}, "
        f"worth {scroll_points(territory, rules, placed)}"
        for placed in territory.placed[: territory.size]
        if (scroll := rules.scroll_on[placed.tile]) != Scroll.NONE
    ]


def letter_of(terrain: int) -> str:
    return Terrain(terrain).name[0]


def edges_of(face: Face) -> list[str]:
    return [
        letter_of(terrain_at(face.edges, side))
        + "".join(mark for mark, road in zip("=#", face.roads, strict=True) if road >> side & 1)
        for side in range(SIDES)
    ]


def middle_of(face: Face) -> str:
    for piece in face.pieces[: face.pieces_count]:
        if piece.sides in (0, 0b0101, 0b1010):
            return ("({})" if piece.sides else "[{}]").format(letter_of(piece.terrain))
    return ""


def letters_of(face: Face) -> str:
    return "".join(LETTERS[feature] * count_of(face.features, feature) for feature in Feature)


def scroll_mark(face: Face) -> str:
    """With its side, if the tile has two areas of that terrain."""
    piece = face.pieces[face.scroll_piece]
    alike = sum(own.terrain == piece.terrain for own in face.pieces[: face.pieces_count])
    side = "nesw"[int(piece.sides).bit_length() - 1] if alike > 1 else ""
    return f"*{letter_of(piece.terrain)}{side}"


def map_of(territory: Territory, rules: Rules) -> list[str]:
    cells = {
        (placed.x - HOME, placed.y - HOME): cell_of(placed, rules)
        for placed in territory.placed[: territory.size]
    }
    xs, ys = (range(min(own), max(own) + 1) for own in zip(*cells, strict=True))
    lines = [" " * 5 + " ".join(f"{f'x={x}':^{CELL}}" for x in xs)]
    for y in reversed(ys):
        for row, label in enumerate(("", f"y={y}", "")):
            line = f"{label:<5}"
            for x in xs:
                line += f"{cells[x, y][row]} " if (x, y) in cells else " " * (CELL + 1)
            lines.append(line)
    return [line.rstrip() for line in lines]


def cell_of(placed: Placed, rules: Rules) -> list[str]:
    face = rules.faces[placed.face]
    north, east, south, west = edges_of(face)
    inside = letters_of(face) if placed.tile else "castle"
    mark = scroll_mark(face) if rules.scroll_on[placed.tile] != Scroll.NONE else ""
    return [
        f"+{middle_of(face):-<4}{north:-<5}+",
        f"{west:<2}{inside:^{CELL - 4}}{east:>2}",
        f"+{mark:-<4}{south:-<5}+",
    ]
