"""What the scoring tiles will still pay for, given the rounds in which they score."""

from sim.games.isle_of_skye.rules import (
    DRAWN,
    FEATURES,
    GOALS,
    SIDES,
    SLOTS,
    Feature,
    Goal,
    Rules,
    Terrain,
)
from sim.games.isle_of_skye.state import Fate, Phase, Player, State, count_of, features_on
from strategies.isle_of_skye.knobs import Judgement
from strategies.isle_of_skye.mind import TERRAINS, WIDE_OPEN, Outlook, Prospect

TILES_A_ROUND = DRAWN - 1
TWO_SHORT = 0.35  # The credit for a shape that lacks two tiles, against one that lacks one.
TOO_SMALL = 0.5  # The chance that a small area is large by the time that it is completed.


def look_ahead(state: State, rules: Rules, knobs: Judgement) -> None:
    outlook, player = knobs.mind.outlook, state.players[state.to_move]
    rounds_left = rules.last_round - state.round
    others = player.hand_size - 1 if state.phase == Phase.BUILDING else 1
    outlook.coming = knobs.company * others + TILES_A_ROUND * rounds_left
    count_scorings(state, rules, knobs, knobs.company * others)
    scarcity = rounds_left / (rounds_left + 1) / (1 + player.gold / knobs.cushion)
    outlook.gold = 1 / rules.gold_per_point + knobs.thrift * scarcity
    drawn = features_drawn(state, rules, player)
    for feature in range(FEATURES):
        outlook.growth[feature] = knobs.growth * outlook.coming * rules.density[feature]
        outlook.courted[feature] = knobs.courting * outlook.coming * rules.density[feature]
        outlook.courted[feature] += knobs.keeping * count_of(drawn, feature)
    weigh_areas(outlook, rules, knobs)
    weigh_shapes(outlook, rules, knobs.shaping)
    weigh_roads(outlook, rules, knobs, rounds_left)
    outlook.farm_animal = sure(outlook, rules, Goal.FARM_ANIMALS)
    outlook.farm_square = knobs.farming * hoped(outlook, rules, Goal.FARM_ANIMALS)


def features_drawn(state: State, rules: Rules, player: Player) -> int:
    """On the tiles that a player has drawn, and not yet lost or taken in hand."""
    features = 0
    for place in range(DRAWN):
        offer = player.offers[place]
        features += features_on(state, rules, offer.tile) * (offer.fate != Fate.GONE)
    return features


def count_scorings(state: State, rules: Rules, knobs: Judgement, tiles_first: float) -> None:
    outlook, weight = knobs.mind.outlook, 1.0
    for goal in range(GOALS):
        outlook.times[goal] = outlook.later[goal] = 0.0
    for round in range(state.round - 1, rules.last_round):
        chance = chance_with(tiles_first, knobs)
        for slot in range(SLOTS):
            times = weight * rules.schedule[round].scores[slot]
            outlook.times[state.goals[slot]] += times
            outlook.later[state.goals[slot]] += times * chance
        weight, tiles_first = weight * knobs.horizon, tiles_first + TILES_A_ROUND


def chance_with(tiles: float, knobs: Judgement) -> float:
    """That a plan comes off, with so many tiles to do it."""
    return tiles / (tiles + knobs.hope)


def sure(outlook: Outlook, rules: Rules, goal: int) -> float:
    """All that a scoring tile will pay for one thing that is already there."""
    return outlook.times[goal] * rules.scoring_tiles[goal].points[0]


def hoped(outlook: Outlook, rules: Rules, goal: int) -> float:
    """And for one that is still to be built."""
    return outlook.later[goal] * rules.scoring_tiles[goal].points[0]


def weigh_areas(outlook: Outlook, rules: Rules, knobs: Judgement) -> None:
    ease = knobs.closing
    for edges in range(WIDE_OPEN + 1):
        prospect = outlook.prospects[edges]
        if edges == 0:
            prospect.chance = 1.0
        else:
            prospect.chance = ease * chance_with(outlook.coming, knobs)
        weigh_completing(prospect, rules, outlook.later if edges else outlook.times, edges, ease)
        weigh_contents(prospect, outlook, rules, knobs.pairing if edges else 0.0)
        ease *= knobs.narrowing if edges else 1.0


def weigh_completing(
    prospect: Prospect, rules: Rules, times: list[float], edges: int, ease: float
) -> None:
    tiles, share = rules.scoring_tiles, ease if edges else 1.0
    any_area = share * times[Goal.COMPLETED_AREAS] * tiles[Goal.COMPLETED_AREAS].points[0]
    mountain = share * times[Goal.MOUNTAINS] * tiles[Goal.MOUNTAINS].points[0]
    for terrain in range(TERRAINS):
        prospect.completed[terrain] = any_area + mountain * (terrain == Terrain.MOUNTAIN)
    prospect.lake[Terrain.WATER] = share * times[Goal.LAKE] * tiles[Goal.LAKE].points[0]
    prospect.large[1] = share * times[Goal.LARGE_AREAS] * tiles[Goal.LARGE_AREAS].points[0]
    prospect.large[0] = TOO_SMALL * prospect.large[1] if edges else 0.0


def weigh_contents(prospect: Prospect, outlook: Outlook, rules: Rules, pairing: float) -> None:
    points = rules.scoring_tiles[Goal.BROCHS].points
    for count in range(len(points)):
        step = points[min(count + 1, len(points) - 1)] - points[count]
        prospect.brochs[count + 1] = outlook.times[Goal.BROCHS] * points[count]
        prospect.brochs[count + 1] += pairing * outlook.later[Goal.BROCHS] * step
    prospect.harbour[1] = pairing * hoped(outlook, rules, Goal.HARBOURS)
    prospect.harbour[2] = sure(outlook, rules, Goal.HARBOURS)


def weigh_shapes(outlook: Outlook, rules: Rules, shaping: float) -> None:
    outlook.block[SIDES] = sure(outlook, rules, Goal.SQUARES)
    outlook.block[SIDES - 1] = shaping * hoped(outlook, rules, Goal.SQUARES)
    outlook.block[SIDES - 2] = TWO_SHORT * outlook.block[SIDES - 1]
    outlook.run[rules.column_length] = sure(outlook, rules, Goal.COLUMNS)
    credit = shaping * hoped(outlook, rules, Goal.COLUMNS)
    for length in range(rules.column_length - 1, 0, -1):
        outlook.run[length], credit = credit, credit * TWO_SHORT


def weigh_roads(outlook: Outlook, rules: Rules, knobs: Judgement, rounds_left: int) -> None:
    outlook.linked_tile = sure(outlook, rules, Goal.ROAD_TILES)
    outlook.linked_cattle = sure(outlook, rules, Goal.ROAD_CATTLE)
    outlook.linked_whisky = knobs.whisky * rounds_left * rules.whisky_gold * outlook.gold
    next_tile = hoped(outlook, rules, Goal.ROAD_TILES)
    next_tile += hoped(outlook, rules, Goal.ROAD_CATTLE) * rules.density[Feature.CATTLE]
    next_tile += outlook.linked_whisky / 2 * rules.density[Feature.WHISKY]
    outlook.road_ends = knobs.roads * outlook.coming * next_tile
