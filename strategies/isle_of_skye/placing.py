"""What a tile gains in each place that it fits."""

from sim.games.isle_of_skye.rules import ROADS, SIDES, Face, Feature, Rules, Scroll
from sim.games.isle_of_skye.scoring import animals_in
from sim.games.isle_of_skye.state import (
    Move,
    Player,
    State,
    Territory,
    count_of,
    feature_of,
    is_adjacency,
    placing_of,
)
from sim.games.isle_of_skye.territory import openings_for, tiles_on
from sim.kernel.bits import lowest, size, without_lowest
from strategies.isle_of_skye.mind import NOWHERE, SHORTLIST, Mind, Option, Options, Outlook, Site
from strategies.isle_of_skye.survey import area_worth, scroll_prospect, survey_territory

HALF_LINKED = 1.5  # The road ends with which it expects to link half as much as with plenty.


def add_option(options: Options, tile: int, move: int) -> None:
    option = options.option[options.count]
    option.tile, option.move = tile, move
    options.count += 1


def find_places(
    mind: Mind, state: State, rules: Rules, territory: Territory, options: Options
) -> None:
    survey_territory(mind, territory, rules)
    for number in range(options.count):
        option = options.option[number]
        for rank in range(SHORTLIST):
            option.gains[rank] = NOWHERE
        scroll = rules.scroll_on[option.tile]
        weigh_pieces(mind, rules, rules.faces[state.first_face[option.tile]])
        for turn in range(SIDES):
            face = rules.faces[state.first_face[option.tile] + turn]
            fitting = openings_for(territory, face)
            while fitting:
                where, fitting = lowest(fitting), without_lowest(fitting)
                gain = gain_at(mind, territory, rules, face, scroll, where)
                shortlist(option, where * SIDES + turn, gain)


def weigh_pieces(mind: Mind, rules: Rules, face: Face) -> None:
    for number in range(face.pieces_count):
        piece = face.pieces[number]
        worth = area_worth(mind, rules, piece.terrain, 1, piece.edges, piece.features, 0.0)
        mind.alone[number] = worth


def shortlist(option: Option, place: int, gain: float) -> None:
    """Best first. It is written without branches, which the processor could not guess."""
    for rank in range(SHORTLIST):
        held_gain, held_place = option.gains[rank], option.places[rank]
        is_better = gain > held_gain
        option.gains[rank], gain = max(gain, held_gain), min(gain, held_gain)
        option.places[rank] = place if is_better else held_place
        place = held_place if is_better else place


def gain_at(
    mind: Mind, territory: Territory, rules: Rules, face: Face, scroll: int, where: int
) -> float:
    outlook, site, opening = mind.outlook, mind.survey.sites[where], territory.openings[where]
    gain, stake = site.worth, 0.0
    if scroll != Scroll.NONE:
        counted = opening.beside if is_adjacency(scroll) else territory.features + face.features
        points = scroll_prospect(outlook, rules, scroll, counted, SIDES - size(opening.sides))
        gain += points * rules.open_factor[scroll]
        stake = points * (rules.closed_factor[scroll] - rules.open_factor[scroll])
    gain += worth_of_areas(mind, territory, rules, face, stake, where)
    if site.linked_sides:
        gain += gain_in_roads(mind, territory, face, site, opening.sides)
    if outlook.farm_animal:
        has_farm = min(count_of(face.features, Feature.FARM), 1)
        gain += outlook.farm_animal * animals_in(face.features) * max(has_farm, site.is_by_farm)
        gain += site.new_farm * has_farm
    scrolls = site.scrolls
    while scrolls:
        index, scrolls = lowest(scrolls), without_lowest(scrolls)
        feature = feature_of(rules.scroll_on[territory.placed[index].tile])
        gain += mind.survey.pull[index] * count_of(face.features, feature)
    return gain


def worth_of_areas(
    mind: Mind, territory: Territory, rules: Rules, face: Face, own_stake: float, where: int
) -> float:
    """Of those that the tile would be part of. It overlooks one that joins two of its pieces."""
    site, met, worth = mind.survey.sites[where], territory.openings[where].sides, 0.0
    for number in range(face.pieces_count):
        piece = face.pieces[number]
        sides, stake = piece.sides & met, own_stake * (number == face.scroll_piece)
        if not sides:
            worth += mind.alone[number] + mind.outlook.prospects[piece.edges].chance * stake
            continue
        tiles, edges, features = 1 << territory.size, piece.edges - 2 * size(sides), piece.features
        while sides:
            side = lowest(sides)
            sides &= ~site.same_area[side]
            area = territory.areas[site.area[side]]
            tiles, edges = tiles | area.tiles, edges + area.open_edges
            features, stake = features + area.features, stake + mind.survey.stake[site.area[side]]
        worth += area_worth(mind, rules, piece.terrain, tiles, edges, features, stake)
    return worth


def gain_in_roads(mind: Mind, territory: Territory, face: Face, site: Site, met: int) -> float:
    """At a square that a road from the castle leads to."""
    outlook, exits, reached = mind.outlook, 0, 0
    for road in range(ROADS):
        exits |= face.roads[road] * (face.roads[road] & site.linked_sides != 0)
    for side in range(SIDES):
        reached |= site.network[side] * (exits >> side & 1)
    gain = link_worth(outlook, face.features) * (exits != 0)
    tiles = tiles_on(reached) & ~tiles_on(territory.linked)
    while tiles:
        gain += link_worth(outlook, territory.placed[lowest(tiles)].features)
        tiles = without_lowest(tiles)
    before = mind.survey.road_ends
    after = before - size(site.linked_sides) + size(exits & ~met)
    share = after / (after + HALF_LINKED) - before / (before + HALF_LINKED)
    return gain + outlook.road_ends * share


def link_worth(outlook: Outlook, features: int) -> float:
    cattle = outlook.linked_cattle * count_of(features, Feature.CATTLE)
    return outlook.linked_tile + cattle + outlook.linked_whisky * count_of(features, Feature.WHISKY)


def list_hand(options: Options, player: Player) -> None:
    for held in range(player.hand_size):
        add_option(options, player.hand[held], Move.PLACE)


def placing_for(options: Options, held: int, rank: int) -> int:
    place = options.option[held].places[rank]
    return placing_of(held, place // SIDES, place % SIDES)


def best_placing(options: Options) -> int:
    """The tile in hand that gains most goes first."""
    best = 0
    for held in range(1, options.count):
        if options.option[held].gains[0] > options.option[best].gains[0]:
            best = held
    return placing_for(options, best, 0)
