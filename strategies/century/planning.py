"""Looking a few turns ahead, along the few most promising lines: a beam search.

Rivals appear only as the chance that a point card goes. In both games a turn may be a Play, a
Claim or a free Rest. By post a Claim may also follow the Play, and a paid Rest may end the turn.
"""

from sim.games.century.cards import NONE, Play, affordable, is_play, play_of, way_of
from sim.games.century.cubes import can_pay
from sim.games.century.rules import SharedRules
from sim.kernel import Moves, copy_record
from sim.kernel.bits import lowest, without_lowest
from strategies.century.mind import Line, Mind
from strategies.century.outlook import (
    after_claim,
    can_claim,
    imagine_turn,
    nearness,
    useful_worth,
    within_limit,
)

HOPELESS = -1e9
EVERY_CARD = -1


def first_line(mind: Mind, cubes: int, hand: int, played: int, open: int, claims_left: int) -> Line:
    """Where the search starts. The caller may change it, or add others beside it."""
    line = mind.lines[0][0]
    line.cubes = line.start = cubes
    line.hand, line.owned, line.last_played = hand, hand | played, 0
    line.open, line.claims_left = open, claims_left
    line.banked = line.drift = line.wear = 0.0
    line.play, line.claim, line.rests = NONE, NONE, False
    while played:
        line.wear += mind.wear[lowest(played)]
        played = without_lowest(played)
    mind.kept = 1
    return line


def listed_cards(rules: SharedRules, moves: Moves) -> int:
    cards = 0
    for index in range(moves.count):
        if is_play(moves.move[index]):
            cards |= 1 << int(way_of(rules, moves.move[index]).card)
    return cards


def set_horizon(mind: Mind, depth: int) -> None:
    mind.horizon = min(depth, int(mind.turns_left + 0.5))


def extend_lines(mind: Mind, rules: SharedRules, turn: int, cards: int, may_rest: bool) -> None:
    """Add a turn to each line that was kept. It may play only these `cards`."""
    future = mind.future
    imagine_turn(mind, turn)
    lines = mind.kept
    mind.room = mind.width if turn + 1 < mind.horizon else 1
    mind.kept, mind.worst, mind.to_beat = 0, 0, HOPELESS
    for index in range(lines):
        line = mind.lines[turn % 2][index]
        line.banked += (future - mind.future) * line.drift
        try_claims(mind, line, NONE, int(line.cubes), 0, NONE if may_rest else 0)
        playable, payable = int(line.hand), cards & affordable(rules, int(line.cubes))
        for is_rested in range(1 + can_have_rested(mind, line)):
            if is_rested:
                playable = pay_for_rest(mind, line)
            try_plays(mind, rules, mind.rested if is_rested else line, playable & payable)


def best_line(mind: Mind) -> Line:
    """The last turn has room for no other."""
    return mind.lines[mind.horizon % 2][0]


def can_have_rested(mind: Mind, line: Line) -> bool:
    return mind.is_postal and mind.turn > 0 and line.fee <= mind.fee_limit


def pay_for_rest(mind: Mind, line: Line) -> int:
    """Suppose that the last turn ended in a paid Rest. Gives the cards that this is for."""
    rested = mind.rested
    copy_record(rested, line)
    rested.hand = line.owned - line.last_played * mind.keeps_last_played
    rested.banked -= line.fee * (1 + mind.fee_weight * mind.future)
    rested.drift += line.fee * mind.fee_weight
    rested.fee += mind.fee_rise
    rested.wear = 0.0
    rested.rests |= mind.turn == 1
    return int(rested.hand & ~line.hand)


def try_plays(mind: Mind, rules: SharedRules, line: Line, cards: int) -> None:
    """Beyond the first turn, it wastes no step of an upgrade."""
    while cards:
        number, cards = lowest(cards), without_lowest(cards)
        card = rules.cards[number]
        for way in range(
            card.first_way, card.first_partial_way if mind.turn else card.last_way + 1
        ):
            cubes, pay, times = int(line.cubes), int(rules.ways[way].pay), 0
            while can_pay(cubes, pay) and (times == 0 or card.kind == Play.TRADE):
                cubes, times = cubes + int(rules.ways[way].get) - pay, times + 1
                try_claims(mind, line, play_of(card.kind, way, times), cubes, 1 << number, NONE)


def try_claims(mind: Mind, line: Line, play: int, cubes: int, card: int, first: int) -> None:
    """With no Claim, which with no Play either is a free Rest, and then with each possible one."""
    places = mind.target_count if mind.is_postal or play == NONE else 0
    open = int(line.open)
    for place in range(first, places):
        banked, left, still_open = line.banked, cubes, open
        if place != NONE:
            if not can_claim(mind, cubes, open, place):
                continue
            banked += mind.targets[place].prize
            left = after_claim(mind, cubes, place)
            still_open = open - (1 << place) if line.claims_left > 1 else 0
        rests = play == NONE and place == NONE
        hand = line.owned if rests else line.hand - card
        wear = 0.0 if rests else line.wear + (mind.wear[lowest(card)] if card else 0.0)
        slot = keep(mind, line, banked, within_limit(mind, left), hand, wear, still_open)
        if slot != NONE:
            kept = mind.lines[(mind.turn + 1) % 2][slot]
            kept.last_played = card
            if place != NONE:
                kept.claims_left -= 1
                kept.drift += mind.targets[place].drift
            if mind.turn == 0:
                kept.play, kept.claim, kept.rests = play, place, rests


def keep(
    mind: Mind, line: Line, banked: float, cubes: int, hand: int, wear: float, open: int
) -> int:
    """Keep a line's next turn if it is among the best so far. Gives its slot, or NONE."""
    value = banked + useful_worth(mind, cubes) - mind.care * wear
    if value + mind.most_pull <= mind.to_beat:
        return NONE
    value += nearness(mind, cubes, open)
    if value <= mind.to_beat:
        return NONE
    lines, slot = mind.lines[(mind.turn + 1) % 2], mind.worst
    for index in range(mind.kept):
        if lines[index].cubes == cubes and lines[index].hand == hand:  # The same, in another order.
            if lines[index].value >= value:
                return NONE
            slot = index
    kept = lines[slot]
    copy_record(kept, line)
    kept.value, kept.banked, kept.cubes = value, banked, cubes
    kept.hand, kept.wear, kept.open = hand, wear, open
    mind.kept = mind.worst = max(mind.kept, slot + 1)
    if mind.kept == mind.room:
        mind.worst = 0
        for index in range(1, mind.kept):
            if lines[index].value < lines[mind.worst].value:
                mind.worst = index
        mind.to_beat = lines[mind.worst].value
    return slot
