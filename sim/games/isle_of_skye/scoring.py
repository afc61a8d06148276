"""The 16 scoring tiles, the scrolls, and the final score."""

from sim.games.isle_of_skye.rules import SLOTS, Feature, Goal, Rules, Terrain
from sim.games.isle_of_skye.state import (
    WIDTH,
    Area,
    Placed,
    Player,
    State,
    Territory,
    count_of,
    feature_of,
    is_adjacency,
)
from sim.games.isle_of_skye.territory import (
    features_of,
    linked_count,
    tiles_around,
    tiles_on,
    whole,
)
from sim.kernel.bits import includes, size


def score_round(state: State, rules: Rules) -> None:
    for slot in range(SLOTS):
        if rules.schedule[state.round - 1].scores[slot]:
            for seat in range(rules.players):
                state.players[seat].points += goal_points(state, rules, seat, state.goals[slot])


def goal_points(state: State, rules: Rules, seat: int, goal: int) -> int:
    territory, each = state.players[seat].territory, rules.scoring_tiles[goal].points[0]
    if goal >= Goal.MOST_WHISKY:
        return majority_points(state, rules, seat, goal)
    if goal == Goal.SQUARES:
        return each * squares(territory)
    if goal == Goal.LAKE:
        return each * largest_lake(territory)
    if goal == Goal.BUILDING_SETS:
        return each * building_sets(territory.features)
    if goal == Goal.SHEEP:
        return each * count_of(territory.features, Feature.SHEEP)
    if goal == Goal.FARM_ANIMALS:
        return each * animals_in(features_of(territory, tiles_by_farms(territory)))
    if goal == Goal.ROAD_CATTLE:
        return each * linked_count(territory, Feature.CATTLE)
    if goal == Goal.ROAD_TILES:
        return each * (size(tiles_on(territory.linked)) - 1 + rules.castle_is_linked)
    if goal == Goal.COLUMNS:
        return each * columns(territory, rules.column_length)
    points = 0
    for number in range(territory.areas_count):
        if territory.areas[number].part_of == number:
            points += area_points(territory.areas[number], rules, goal)
    return points


def area_points(area: Area, rules: Rules, goal: int) -> int:
    points = rules.scoring_tiles[goal].points
    if goal == Goal.BROCHS:
        brochs = min(count_of(area.features, Feature.BROCH), len(points))
        return points[brochs - 1] if brochs else 0
    if goal == Goal.HARBOURS:
        return points[0] * (harbour_parts(area.features) == 2)
    if area.open_edges > 0:
        return 0
    if goal == Goal.LARGE_AREAS:
        return points[0] * (size(area.tiles) >= rules.large_area)
    if goal == Goal.MOUNTAINS:
        return points[0] * (area.terrain == Terrain.MOUNTAIN)
    return points[0]


def harbour_parts(features: int) -> int:
    """A harbour needs two things: a ship and a lighthouse."""
    ships, lighthouses = count_of(features, Feature.SHIP), count_of(features, Feature.LIGHTHOUSE)
    return min(ships, 1) + min(lighthouses, 1)


def squares(territory: Territory) -> int:
    count = 0
    for x in range(WIDTH - 1):
        pairs = territory.columns[x] & territory.columns[x + 1]
        if pairs:
            count += size(pairs & pairs >> 1)
    return count


def columns(territory: Territory, length: int) -> int:
    """A run counts once, however long it is."""
    count = 0
    for x in range(WIDTH):
        column = territory.columns[x]
        if column:
            feet = column & ~(column << 1)
            for height in range(1, length):
                feet &= column >> height
            count += size(feet)
    return count


def largest_lake(territory: Territory) -> int:
    largest = 0
    for number in range(territory.areas_count):
        area = territory.areas[number]
        if area.part_of == number and area.terrain == Terrain.WATER and area.open_edges == 0:
            largest = max(largest, size(area.tiles))
    return largest


def building_sets(features: int) -> int:
    farms, brochs = count_of(features, Feature.FARM), count_of(features, Feature.BROCH)
    return min(farms, brochs, count_of(features, Feature.LIGHTHOUSE))


def tiles_by_farms(territory: Territory) -> int:
    tiles = 0
    for index in range(territory.size):
        placed = territory.placed[index]
        if count_of(placed.features, Feature.FARM):
            tiles |= tiles_around(territory, placed.x, placed.y)
    return tiles


def animals_in(features: int) -> int:
    return count_of(features, Feature.SHEEP) + count_of(features, Feature.CATTLE)


def majority_points(state: State, rules: Rules, seat: int, goal: int) -> int:
    """A tie for first leaves no second place, and nothing never scores."""
    own, ahead = amount_for(state.players[seat], goal), 0
    for rival in range(rules.players):
        ahead += amount_for(state.players[rival], goal) > own
    return rules.scoring_tiles[goal].points[ahead] if own > 0 and ahead < 2 else 0


def amount_for(player: Player, goal: int) -> int:
    if goal == Goal.MOST_GOLD:
        return player.gold
    feature = Feature.SHIP if goal == Goal.MOST_SHIPS else Feature.WHISKY
    return count_of(player.territory.features, feature)


def scroll_factor(territory: Territory, rules: Rules, placed: Placed) -> int:
    scroll = rules.scroll_on[placed.tile]
    is_open = territory.areas[whole(territory, placed.scroll_area)].open_edges > 0
    return rules.open_factor[scroll] if is_open else rules.closed_factor[scroll]


def scroll_points(territory: Territory, rules: Rules, placed: Placed) -> int:
    """Rounded down first, and then doubled."""
    scroll = rules.scroll_on[placed.tile]
    counted = placed.beside if is_adjacency(scroll) else territory.features
    lots = count_of(counted, feature_of(scroll)) // rules.scrolls[scroll].per
    return lots * rules.scroll_points[scroll] * scroll_factor(territory, rules, placed)


def score_the_end(player: Player, rules: Rules) -> None:
    territory = player.territory
    for index in range(territory.size):
        if includes(territory.scrolls, index):
            player.ledger.scroll_points += scroll_points(territory, rules, territory.placed[index])
    player.points += player.ledger.scroll_points + player.gold // rules.gold_per_point
