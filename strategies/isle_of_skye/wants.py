"""What one more sheep, ship or other feature is worth to each player, wherever it is put."""

import math

from sim.games.isle_of_skye.rules import DRAWN, FEATURES, Feature, Goal, Rules, Scroll
from sim.games.isle_of_skye.state import (
    Fate,
    Phase,
    State,
    Territory,
    count_of,
    feature_of,
    features_on,
    is_adjacency,
)
from sim.games.isle_of_skye.territory import whole
from sim.kernel.bits import lowest, without_lowest
from strategies.isle_of_skye.knobs import Judgement
from strategies.isle_of_skye.mind import Outlook
from strategies.isle_of_skye.outlook import chance_with, features_drawn, hoped, sure
from strategies.isle_of_skye.survey import pull_of

USUAL_EDGES = 2  # Open, in the area of a scroll that is yet to be placed.
GOLD_SWING = 5.0  # Gold swings so many times as far as a count of ships.


def weigh_wants(state: State, rules: Rules, knobs: Judgement) -> None:
    mind, outlook = knobs.mind, knobs.mind.outlook
    unseen = knobs.stocking * chance_with(outlook.coming, knobs)
    for seat in range(rules.players):
        wants = mind.wants[seat]
        for feature in range(FEATURES):
            wants[feature] = unseen * rules.scroll_points[feature] / rules.scrolls[feature].per
        wants[Feature.SHEEP] += sure(outlook, rules, Goal.SHEEP)
        want_for_scrolls(wants, outlook, rules, state.players[seat].territory)
        mind.stock[seat] = stock_of(state, rules, seat)
        if outlook.times[Goal.BUILDING_SETS]:
            want_for_sets(wants, outlook, rules, mind.stock[seat], knobs.collecting)
    want_for_drawn_scrolls(state, rules, knobs)
    for goal in range(Goal.MOST_WHISKY, Goal.MOST_GOLD + 1):
        if outlook.times[goal]:
            want_for_majority(state, rules, knobs, goal)


def stock_of(state: State, rules: Rules, seat: int) -> int:
    """A player's features, with those on their unsold tiles once the prices are shown."""
    player = state.players[seat]
    features = player.territory.features
    if state.phase == Phase.BUYING:
        features += features_drawn(state, rules, player)
        for held in range(player.hand_size):
            features += features_on(state, rules, player.hand[held])
    return features


def want_for_scrolls(
    wants: list[float], outlook: Outlook, rules: Rules, territory: Territory
) -> None:
    scrolls = territory.scrolls
    while scrolls:
        placed, scrolls = territory.placed[lowest(scrolls)], without_lowest(scrolls)
        scroll, area = rules.scroll_on[placed.tile], whole(territory, placed.scroll_area)
        if not is_adjacency(scroll):
            wants[scroll] += pull_of(outlook, rules, scroll, territory.areas[area].open_edges)


def want_for_drawn_scrolls(state: State, rules: Rules, knobs: Judgement) -> None:
    mind = knobs.mind
    for place in range(DRAWN):
        offer = state.players[state.to_move].offers[place]
        scroll = rules.scroll_on[offer.tile]
        if scroll != Scroll.NONE and offer.fate != Fate.GONE:
            pull = pull_of(mind.outlook, rules, scroll, USUAL_EDGES)
            mind.wants[state.to_move][feature_of(scroll)] += knobs.keeping * pull


def want_for_sets(
    wants: list[float], outlook: Outlook, rules: Rules, stock: int, collecting: float
) -> None:
    """A building is worth less for each other one that its set would still lack."""
    for building in range(Feature.FARM, Feature.LIGHTHOUSE + 1):
        lacking, sets = 0, count_of(stock, building) + 1
        for other in range(Feature.FARM, Feature.LIGHTHOUSE + 1):
            lacking += max(sets - count_of(stock, other), 0) * (other != building)
        if lacking:
            wants[building] += hoped(outlook, rules, Goal.BUILDING_SETS) * collecting / lacking
        else:
            wants[building] += sure(outlook, rules, Goal.BUILDING_SETS)


def want_for_majority(state: State, rules: Rules, knobs: Judgement, goal: int) -> None:
    """The slope of the points that a player can expect, as their count rises."""
    mind, outlook = knobs.mind, knobs.mind.outlook
    feature = Feature.SHIP if goal == Goal.MOST_SHIPS else Feature.WHISKY
    swing = knobs.doubt * math.sqrt(1 + outlook.coming / 2)
    for seat in range(rules.players):
        mind.amounts[seat] = count_of(mind.stock[seat], feature)
        if goal == Goal.MOST_GOLD:
            mind.amounts[seat] = state.players[seat].gold / GOLD_SWING
    for seat in range(rules.players):
        gain = 0.0
        for more in range(2):
            points = majority_prospect(mind.amounts, rules, goal, seat, more, swing)
            gain = outlook.times[goal] * points - gain
        if goal != Goal.MOST_GOLD:
            mind.wants[seat][feature] += gain
        elif seat == state.to_move:
            outlook.gold += max(gain, 0.0) / GOLD_SWING


def majority_prospect(
    amounts: list[float], rules: Rules, goal: int, seat: int, more: int, swing: float
) -> float:
    first, second = 1.0, 0.0
    for rival in range(rules.players):
        if rival != seat:
            lead = (amounts[seat] + more - amounts[rival] + 0.5) / swing  # A tie is good enough.
            ahead = (1 + lead / math.sqrt(1 + lead * lead)) / 2
            first, second = first * ahead, second * ahead + first * (1 - ahead)
    points = rules.scoring_tiles[goal].points
    return (first * points[0] + second * points[1]) * (1.0 if amounts[seat] + more else 0.5)
