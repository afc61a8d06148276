"""What follows from the component tables. This is ordinary Python, run once for a set of rules."""

import heapq
import itertools
import math
from collections.abc import Iterable, Sequence

from sim.games.ores.rules import (
    LEVELS,
    LOWEST_ROLL,
    ROLLS,
    TALLEST_RECKONED,
    Ability,
    Card,
    CardEffects,
    CardLevel,
    Holds,
    Length,
    Level,
    Percentages,
    Roll,
    Rules,
)
from sim.games.ores.state import TENTHS
from sim.kernel import InputError
from sim.kernel.bits import includes, lowest, members, set_of

MOST_DIGITS = 130  # Of a stack's growth. A float holds 308, and the statistics square each score.


def derive(rules: Rules) -> None:
    refuse_disorder("rolls", rules.rolls, map(str, range(LOWEST_ROLL, LOWEST_ROLL + ROLLS)))
    refuse_disorder("levels", rules.levels, Level.__members__)
    refuse_disorder("cards", rules.cards, Ability.__members__)
    if rules.price_floor > rules.starting_price:
        raise InputError(
            f"price_floor is {rules.price_floor}, above starting_price, {rules.starting_price}"
        )
    rules.base_tenths = math.floor(rules.base_output * TENTHS + 0.5)
    dice = itertools.product(range(6), repeat=2)
    rules.mean_multiplier = sum(rules.rolls[one + other].multiplier for one, other in dice) / 36
    survey_places(rules)
    survey_roads(rules)
    find_routes(rules)
    reckon_growth(rules)


def refuse_disorder(
    table: str, rows: Sequence[Roll | CardLevel | Card], names: Iterable[str]
) -> None:
    wanted = [name.lower() for name in names]
    if [row.name.lower() for row in rows] != wanted:
        raise InputError(f"{table} needs these rows, in this order: {', '.join(wanted)}")


def survey_places(rules: Rules) -> None:
    for index, place in enumerate(rules.places[: rules.places_count]):
        if place.holds == Holds.TOWN:
            rules.towns |= 1 << index
        else:
            rules.area[place.holds] |= 1 << index
    room = sum(min(int(sites).bit_count(), rules.mines_an_area) for sites in rules.area)
    if room < rules.players:
        raise InputError(
            f"places and mines_an_area leave room for {room} mines, and each of the "
            f"{rules.players} players starts with one"
        )


def survey_roads(rules: Rules) -> None:
    places, roads = rules.places[: rules.places_count], rules.roads[: rules.roads_count]
    numbers = {place.name: index for index, place in enumerate(places)}
    for index, road in enumerate(roads):
        ends = road.name.split(" - ")
        if len(ends) != 2 or ends[0] == ends[1] or not set(ends) <= set(numbers):
            raise InputError(f'roads: "{road.name}" must name two rows of places, as in "A - B"')
        one, other = (places[numbers[end]] for end in ends)
        if one.land != other.land:
            raise InputError(f'roads: "{road.name}" would cross an ocean')
        one.roads |= 1 << index
        other.roads |= 1 << index
        road.ends = sum(1 << numbers[end] for end in ends)
        road.price = rules.long_road_price if road.length == Length.LONG else rules.short_road_price
    ends_of = [int(road.ends) for road in roads]
    for road, own in zip(roads, ends_of, strict=True):
        road.adjoining = set_of(segment for segment, other in enumerate(ends_of) if other & own)


def find_routes(rules: Rules) -> None:
    """Outwards from the towns, the cheapest place first: Dijkstra's method."""
    places = rules.places[: rules.places_count]
    roads = [(int(road.ends), int(road.price)) for road in rules.roads[: rules.roads_count]]
    steps, reached = [(0, 0, town) for town in members(int(rules.towns))], set[int]()
    while steps:
        price, route, index = heapq.heappop(steps)
        if index not in reached:
            reached.add(index)
            places[index].route_price, places[index].route = price, route
            for segment, (ends, cost) in enumerate(roads):
                if includes(ends, index):
                    far_end = lowest(ends ^ 1 << index)
                    heapq.heappush(steps, (price + cost, route | 1 << segment, far_end))
    for index, place in enumerate(places):
        if index not in reached:
            raise InputError(f'roads: there is no way from "{place.name}" to a town')


def reckon_growth(rules: Rules) -> None:
    strength = rules.cards[Ability.EQUIPMENT].strength
    tallest = rules.turns * rules.cards_a_turn
    if rules.card_effects == CardEffects.ONE_TURN:
        tallest = min(tallest, rules.hand_limit)
    if rules.card_effects == CardEffects.ONE_TURN or not rules.cards_return:
        tallest = min(tallest, LEVELS * rules.copies)
    is_compounded = rules.percentages == Percentages.COMPOUNDED
    if is_compounded and tallest * math.log10(1 + max(strength) / 100) > MOST_DIGITS:
        raise InputError(
            f"{tallest} equipment cards of {max(strength)}% would give a mine more ore than can "
            "be counted. Lower turns, cards_a_turn or the cards' strength"
        )
    for level in range(LEVELS):
        growth, factor = [1.0], 100 + int(strength[level])
        for _ in range(TALLEST_RECKONED):
            growth.append(growth[-1] * factor / 100)
        rules.growth[level][:] = growth
