"""Every territory as one SVG picture. It shows nothing secret."""

from collections.abc import Iterator
from html import escape
from itertools import cycle

from sim.games.isle_of_skye.rules import CASTLE, SIDES, Face, Feature, Rules, Scroll, Terrain
from sim.games.isle_of_skye.scoring import scroll_factor, scroll_points
from sim.games.isle_of_skye.state import (
    STEP_X,
    STEP_Y,
    Placed,
    State,
    Territory,
    count_of,
    feature_of,
    is_adjacency,
)
from sim.games.isle_of_skye.territory import terrain_at
from sim.games.isle_of_skye.words import goals_in_words, name_of, scroll_in_words, warnings_for
from sim.kernel import GAME_OVER

Point = tuple[int, int]
TILE, HALF, GAP, LINE, PAGE = 80, 40, 24, 18, 960
# Light, middling and dark, so that they differ without their hues.
COLOURS = {Terrain.PASTURE: "#d3eba0", Terrain.MOUNTAIN: "#a3968a", Terrain.WATER: "#1f6fb5"}
ICONS = {  # About 14 across, in the order of the features.
    "sheep": '<ellipse rx="6" ry="4.5" fill="#fff"/><circle cx="-6" cy="-2" r="2.2"/>',
    "cattle": '<path d="M-4-3h8l-1.5 9h-5z" fill="#a8500f"/><path d="M-7-7q0 4 4 4h6q4 0 4-4" '
    'fill="none" stroke-width="1.5"/>',
    "farm": '<path d="M-5-1h10v7h-10z" fill="#fff"/><path d="M-7-1l7-6 7 6z" fill="#d55e00"/>',
    "broch": '<path d="M-4-7h8l2 13h-12z" fill="#333"/><path d="M-1 6v-4h2v4" fill="#fff"/>',
    "lighthouse": '<path d="M-2-4h4l2 11h-8z" fill="#fff"/><circle cy="-5" r="3" fill="#f0e442"/>',
    "ship": '<path d="M-7 2h14l-3 4h-8z" fill="#e69f00"/><path d="M-3 1v-9l8 9z" fill="#fff"/>',
    "whisky": '<path d="M-3-6h6q4 6 0 12h-6q-4-6 0-12zM-5-2h10M-5 2h10" fill="#e69f00"/>',
    "castle": '<path d="M-10 8v-16h4v4h4v-4h4v4h4v-4h4v16z" fill="#fff"/><path d="M-2 8v-6h4v6"/>',
}
GROUND = {  # Where a feature is drawn, if the tile has that terrain.
    Feature.BROCH: Terrain.MOUNTAIN,
    Feature.LIGHTHOUSE: Terrain.WATER,
    Feature.SHIP: Terrain.WATER,
    Feature.SHEEP: Terrain.PASTURE,
    Feature.CATTLE: Terrain.PASTURE,
    Feature.FARM: Terrain.PASTURE,
}
STYLE = (
    ".skye text{font:13px sans-serif;fill:#111}.skye .head{font-weight:bold;font-size:15px}"
    ".skye use{stroke:#111;stroke-width:.8}.skye .road{fill:none;stroke:#111;stroke-width:2.5;"
    "stroke-dasharray:5 2}.skye .rim{fill:none;stroke:#fff}"
)


def draw_state(state: State, rules: Rules) -> str:
    when = "the end" if state.to_move == GAME_OVER else f"round {state.round}"
    parts = [text(f"Isle of Skye, {when}", GAP, GAP, "head")]
    lines = goals_in_words(state, rules) + warnings_for(state)
    parts += [text(line, GAP, GAP + row * LINE) for row, line in enumerate(lines, 1)]
    parts.append(moved(legend(), GAP, GAP + (len(lines) + 2) * LINE))
    x, y, bottom, right = GAP, GAP + (len(lines) + 5) * LINE, 0, PAGE
    for seat, player in enumerate(state.players[: rules.players], 1):
        drawn, width, height = draw_territory(player.territory, rules)
        width = max(width, 3 * TILE)  # Room for its heading.
        if x > GAP and x + width > PAGE:
            x, y = GAP, bottom + GAP
        parts.append(text(f"Seat {seat}: {player.points} points, {player.gold} gold", x, y, "head"))
        parts.append(moved(drawn, x, y + LINE // 2))
        x += width + GAP
        bottom, right = max(bottom, y + height + GAP), max(right, x)
    icons = "".join(f'<g id="skye-{name}">{shape}</g>' for name, shape in ICONS.items())
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="skye" width="{right}" height="{bottom}" '
        f'viewBox="0 0 {right} {bottom}" role="img"><title>The territories, {when}</title>\n'
        f"<style>{STYLE}</style><defs>{icons}</defs>\n"
        '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(parts) + "\n</svg>\n"
    )


def text(words: str, x: int, y: int, kind: str = "") -> str:
    style = f' class="{kind}"' if kind else ""
    return f'<text x="{x}" y="{y}"{style}>{escape(words)}</text>'


def moved(shapes: str, x: int, y: int) -> str:
    return f'<g transform="translate({x} {y})">{shapes}</g>'


def icon(name: str, x: int = 0, y: int = 0) -> str:
    return f'<use href="#skye-{name}" x="{x}" y="{y}"/>'


def legend() -> str:
    ground = {
        terrain.name.lower(): f'<path d="M-8-8h16v16h-16z" fill="{colour}"/>'
        for terrain, colour in COLOURS.items()
    }
    road = {"road": '<path class="road" d="M-9 0h19"/>'}
    scrolls = {
        "scroll, and what it counts": scroll_sign(Scroll.SHEEP, False),
        "adjacency scroll": scroll_sign(Scroll.ADJACENT_SHEEP, False),
        "doubled": scroll_sign(Scroll.SHEEP, True),
    }
    parts = []
    for row, entries in enumerate([ground | road | {name: icon(name) for name in ICONS}, scrolls]):
        x = 12
        for name, shape in entries.items():
            parts.append(moved(shape + text(name, 14 + 4 * row, 4), x, row * GAP - 6))
            x += 38 + 7 * len(name)
    return "".join(parts)


def draw_territory(territory: Territory, rules: Rules) -> tuple[str, int, int]:
    """With its width and height."""
    tiles = territory.placed[: territory.size]
    xs, ys = [placed.x for placed in tiles], [placed.y for placed in tiles]
    drawn = "\n".join(
        moved(
            draw_tile(territory, rules, placed),
            (placed.x - min(xs)) * TILE + HALF,
            (max(ys) - placed.y) * TILE + HALF,
        )
        for placed in tiles
    )
    return drawn, (max(xs) - min(xs) + 1) * TILE, (max(ys) - min(ys) + 1) * TILE


def draw_tile(territory: Territory, rules: Rules, placed: Placed) -> str:
    """About its own middle."""
    face, scroll = rules.faces[placed.face], rules.scroll_on[placed.tile]
    title, taken = name_of(rules, placed.tile), set[Point]()
    parts = [*draw_ground(face), *draw_roads(face)]
    if placed.tile == CASTLE:
        parts.append(icon("castle"))
    if scroll != Scroll.NONE:
        points = scroll_points(territory, rules, placed)
        title += f": {scroll_in_words(rules, scroll)}, worth {points}"
        sign = scroll_sign(scroll, scroll_factor(territory, rules, placed) > 1)
        parts.append(moved(sign, *free_spot(face, face.scroll_piece, taken)))
    for feature in Feature:
        pieces = cycle(homes_of(face, feature))
        for _ in range(count_of(face.features, feature)):
            parts.append(icon(feature.name.lower(), *free_spot(face, next(pieces), taken)))
    rim = f'<path class="rim" d="M-{HALF}-{HALF}h{TILE}v{TILE}h-{TILE}z"/>'
    return f"<title>{escape(title)}</title>{''.join(parts)}{rim}"


def point(side: int, out: int, along: int = 0) -> Point:
    """So far from the middle towards a side, and so far along it."""
    x, y = STEP_X[side], -STEP_Y[side]
    return x * out - y * along, y * out + x * along


def pair(at: Point) -> str:
    return f"{at[0]} {at[1]}"


def draw_ground(face: Face) -> Iterator[str]:
    """A wedge for each edge, and a disc for an area that crosses the middle or lies within it."""
    for terrain, colour in COLOURS.items():
        sides = [side for side in range(SIDES) if terrain_at(face.edges, side) == terrain]
        wedges = (
            f"M0 0L{pair(point(s, HALF, -HALF))} {pair(point(s, HALF, HALF))}z" for s in sides
        )
        if sides:
            yield f'<path d="{"".join(wedges)}" fill="{colour}"/>'
    for piece in sorted(face.pieces[: face.pieces_count], key=lambda piece: -piece.edges):
        if piece.sides in (0, 0b0101, 0b1010):
            yield f'<circle r="15" fill="{COLOURS[piece.terrain]}"/>'


def draw_roads(face: Face) -> Iterator[str]:
    for road in face.roads:
        exits = [pair(point(side, HALF)) for side in range(SIDES) if road >> side & 1]
        if len(exits) == 2:
            yield f'<path class="road" d="M{exits[0]}Q0 0 {exits[1]}"/>'
        elif exits:
            yield f'<path class="road" d="{"".join(f"M{end}L0 0" for end in exits)}"/>'


def homes_of(face: Face, feature: Feature) -> list[int]:
    """The pieces of a tile on which a feature may be drawn. Whisky stands by its road."""
    pieces = list(enumerate(face.pieces[: face.pieces_count]))
    if feature == Feature.WHISKY:
        homes = [number for number, piece in pieces if piece.sides & face.roads[0]]
    else:
        homes = [number for number, piece in pieces if piece.terrain == GROUND[feature]]
    return homes or [0]


def free_spot(face: Face, number: int, taken: set[Point]) -> Point:
    """On one piece and off the roads, as long as there is room."""
    piece = face.pieces[number]
    sides = [side for side in range(SIDES) if piece.sides >> side & 1]
    spots = [point(side, 29, along) for along in (-15, 15) for side in sides] or [(-6, 3), (6, -4)]
    spots += [point(side, 15) for side in sides]
    spot = next((spot for spot in spots if spot not in taken), (0, 0))
    taken.add(spot)
    return spot


def scroll_sign(scroll: int, is_doubled: bool) -> str:
    arrows = '<path d="M0-15l4 5h-8zM15 0l-5 4v-8zM0 15l4-5h-8zM-15 0l5 4v-8z" stroke="#fff"/>'
    fill, width = ("#f0e442", 3) if is_doubled else ("#fff8e6", 1)
    paper = f'<path d="M-9-9h18v18h-18z" fill="{fill}" stroke="#111" stroke-width="{width}"/>'
    return (
        arrows * int(is_adjacency(scroll)) + paper + icon(Feature(feature_of(scroll)).name.lower())
    )
