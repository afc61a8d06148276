"""What a territory's areas, scrolls and empty squares are worth as they stand."""

from sim.games.isle_of_skye.rules import SIDES, Feature, Goal, Rules
from sim.games.isle_of_skye.scoring import animals_in, harbour_parts, largest_lake, tiles_by_farms
from sim.games.isle_of_skye.state import (
    Opening,
    Territory,
    count_of,
    feature_of,
    is_adjacency,
    opposite,
)
from sim.games.isle_of_skye.territory import features_of, tiles_around, whole
from sim.kernel.bits import includes, lowest, size, without_lowest
from strategies.isle_of_skye.mind import WIDE_OPEN, Mind, Outlook, Site

AROUND = 8  # Squares.


def survey_territory(mind: Mind, territory: Territory, rules: Rules) -> None:
    outlook, survey = mind.outlook, mind.survey
    survey.lake = largest_lake(territory) if outlook.times[Goal.LAKE] else 0
    by_farms = tiles_by_farms(territory) if outlook.farm_animal else 0
    survey.road_ends = 0
    survey_scrolls(mind, territory, rules)
    for where in range(territory.openings_count):
        site, opening = survey.sites[where], territory.openings[where]
        survey_neighbours(mind, territory, rules, opening, site)
        if outlook.times[Goal.SQUARES]:
            site.worth += gain_in_squares(outlook, territory, opening)
        if outlook.times[Goal.COLUMNS]:
            site.worth += gain_in_columns(outlook, territory, opening, rules.column_length)
        if outlook.farm_animal:
            survey_farms(outlook, territory, by_farms, opening, site)


def survey_scrolls(mind: Mind, territory: Territory, rules: Rules) -> None:
    survey, scrolls = mind.survey, territory.scrolls
    for area in range(territory.areas_count):
        survey.stake[area] = 0.0
    while scrolls:
        index, scrolls = lowest(scrolls), without_lowest(scrolls)
        placed = territory.placed[index]
        scroll, area = rules.scroll_on[placed.tile], whole(territory, placed.scroll_area)
        counted = placed.beside if is_adjacency(scroll) else territory.features
        points = scroll_prospect(mind.outlook, rules, scroll, counted, placed.empty_sides)
        survey.stake[area] += points * (rules.closed_factor[scroll] - rules.open_factor[scroll])
        survey.pull[index] = pull_of(mind.outlook, rules, scroll, territory.areas[area].open_edges)


def scroll_prospect(outlook: Outlook, rules: Rules, scroll: int, counted: int, empty: int) -> float:
    """What a scroll will score before doubling, with the features that it has and may get."""
    feature, per = feature_of(scroll), rules.scrolls[scroll].per
    count = count_of(counted, feature)
    if outlook.coming == 0:
        return float(count // per * rules.scroll_points[scroll])
    more = expected_on(outlook, feature, empty) if is_adjacency(scroll) else outlook.growth[feature]
    return max(count + more - (per - 1) / 2, 0.0) / per * rules.scroll_points[scroll]


def expected_on(outlook: Outlook, feature: int, squares: int) -> float:
    """The features on so many empty squares: few if either the squares or the tiles are few."""
    tiles = outlook.courted[feature]
    return squares * tiles / (squares + tiles) if squares else 0.0


def pull_of(outlook: Outlook, rules: Rules, scroll: int, open_edges: int) -> float:
    """What one more feature adds to a scroll, with the chance that it is doubled."""
    chance = outlook.prospects[min(open_edges, WIDE_OPEN)].chance
    factor = chance * rules.closed_factor[scroll] + (1 - chance) * rules.open_factor[scroll]
    return factor * rules.scroll_points[scroll] / rules.scrolls[scroll].per


def survey_neighbours(
    mind: Mind, territory: Territory, rules: Rules, opening: Opening, site: Site
) -> None:
    """Any tile here ends each area as it was, and takes a square from each scroll beside it."""
    site.worth, site.linked_sides, site.scrolls = 0.0, 0, 0
    for side in range(SIDES):
        site.area[side], site.network[side], site.same_area[side] = -1, 0, 1 << side
    sides = opening.sides
    while sides:
        side, sides = lowest(sides), without_lowest(sides)
        index = opening.neighbour[side]
        placed = territory.placed[index]
        meet_area(mind, territory, rules, site, side, whole(territory, placed.area[opposite(side)]))
        site.network[side] = territory.network[placed.road[opposite(side)]]
        site.linked_sides |= (site.network[side] & territory.linked != 0) << side
        if is_adjacency(rules.scroll_on[placed.tile]):
            site.scrolls |= 1 << index
            feature, empty = feature_of(rules.scroll_on[placed.tile]), placed.empty_sides
            lost = expected_on(mind.outlook, feature, empty)
            lost -= expected_on(mind.outlook, feature, empty - 1)
            site.worth -= mind.survey.pull[index] * lost
    mind.survey.road_ends += size(site.linked_sides)


def meet_area(
    mind: Mind, territory: Territory, rules: Rules, site: Site, side: int, number: int
) -> None:
    is_new = True
    for other in range(SIDES):
        is_same = site.area[other] == number
        site.same_area[other] |= is_same << side
        is_new &= not is_same
    area, site.area[side] = territory.areas[number], number
    stake = mind.survey.stake[number]
    worth = area_worth(mind, rules, area.terrain, area.tiles, area.open_edges, area.features, stake)
    site.worth -= worth * is_new


def area_worth(
    mind: Mind, rules: Rules, terrain: int, tiles: int, edges: int, features: int, stake: float
) -> float:
    """An open area will span at least one more tile by the time that it is completed."""
    prospect, span = mind.outlook.prospects[min(edges, WIDE_OPEN)], size(tiles) + min(edges, 1)
    worth = prospect.completed[terrain] + prospect.large[int(span >= rules.large_area)]
    worth += prospect.lake[terrain] * max(span - mind.survey.lake, 0)
    worth += prospect.brochs[min(count_of(features, Feature.BROCH), 3)]
    return worth + prospect.harbour[harbour_parts(features)] + prospect.chance * stake


def gain_in_squares(outlook: Outlook, territory: Territory, opening: Opening) -> float:
    gain = 0.0
    for x in range(opening.x - 1, opening.x + 1):
        for y in range(opening.y - 1, opening.y + 1):
            tiles = size(territory.columns[x] >> y & 3) + size(territory.columns[x + 1] >> y & 3)
            gain += outlook.block[tiles + 1] - outlook.block[tiles]
    return gain


def gain_in_columns(outlook: Outlook, territory: Territory, opening: Opening, enough: int) -> float:
    column, above, below = territory.columns[opening.x], 0, 0
    while includes(column, opening.y + above + 1):
        above += 1
    while includes(column, opening.y - below - 1):
        below += 1
    before = outlook.run[min(above, enough)] + outlook.run[min(below, enough)]
    return outlook.run[min(above + 1 + below, enough)] - before


def survey_farms(
    outlook: Outlook, territory: Territory, by_farms: int, opening: Opening, site: Site
) -> None:
    around = tiles_around(territory, opening.x, opening.y)
    site.is_by_farm = count_of(features_of(territory, around), Feature.FARM) > 0
    site.new_farm = outlook.farm_animal * animals_in(features_of(territory, around & ~by_farms))
    site.new_farm += outlook.farm_square * (AROUND - size(around)) / (1 + site.is_by_farm)
    site.worth -= outlook.farm_square * site.is_by_farm
