"""Looking a few turns ahead, along the few most promising lines: a beam search.

Rivals appear only as the chance that a point card goes. In both games a turn may be a Play, a
Claim or a free Rest. By post a Claim may also follow the Play, and a paid Rest may end the turn.
"""

from sim.games.century.cards import NONE, Play, affordable, is_play, play_of, way_of
from sim.games.century.cubes import can_pay
from sim.games.century.rules import SharedRules
from sim.kernel import Moves, copy_record
from sim.kernel.bits import lowest, without_lowest
from strategies.century.mind import WIDEST, Line, Mind
from strategies.century.outlook import (
    after_claim,
    claimable,
    imagine_turn,
)
from strategies.century.sifting import HOPELESS, try_turn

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
    """Try a turn more for each line that was kept, playing only these `cards`. `sift` ends it."""
    future = mind.future
    imagine_turn(mind, turn)
    lines = mind.kept
    mind.room = mind.width if turn + 1 < mind.horizon else 1
    mind.kept, mind.worst, mind.to_beat = 0, 0, HOPELESS
    for index in range(lines):
        line = mind.lines[turn % 2][index]
        line.banked += (future - mind.future) * line.drift
        if may_rest:
            try_turn(mind, index, NONE, NONE, line.cubes, line.owned, line.open, line.banked, 0.0)
        try_claims(mind, index, NONE, int(line.cubes), line.hand, line.wear)
        playable, payable = int(line.hand), cards & affordable(rules, int(line.cubes))
        for is_rested in range(1 + can_have_rested(mind, line)):
            if is_rested:
                playable = pay_for_rest(mind, line, mind.lines[turn % 2][index + WIDEST])
            try_plays(mind, rules, index + is_rested * WIDEST, playable & payable)


def best_line(mind: Mind) -> Line:
    """The last turn has room for no other."""
    return mind.lines[mind.horizon % 2][0]


def can_have_rested(mind: Mind, line: Line) -> bool:
    return mind.is_postal and mind.turn > 0 and line.fee <= mind.fee_limit


def pay_for_rest(mind: Mind, line: Line, rested: Line) -> int:
    """Suppose that the last turn ended in a paid Rest. Gives the cards that this is for."""
    copy_record(rested, line)
    rested.hand = line.owned - line.last_played * mind.keeps_last_played
    rested.banked -= line.fee * (1 + mind.fee_weight * mind.future)
    rested.drift += line.fee * mind.fee_weight
    rested.fee += mind.fee_rise
    rested.wear = 0.0
    rested.rests |= mind.turn == 1
    return int(rested.hand & ~line.hand)


def try_plays(mind: Mind, rules: SharedRules, index: int, cards: int) -> None:
    """Beyond the first turn, it wastes no step of an upgrade."""
    line = mind.lines[mind.turn % 2][index]
    while cards:
        number, cards = lowest(cards), without_lowest(cards)
        card = rules.cards[number]
        hand, wear = line.hand - (1 << number), line.wear + mind.wear[number]
        if card.kind == Play.TRADE:
            way, cubes, times = rules.ways[card.first_way], int(line.cubes), 0
            while can_pay(cubes, int(way.pay)):
                cubes, times = cubes + int(way.get - way.pay), times + 1
                play = play_of(Play.TRADE, card.first_way, times)
                try_play(mind, index, play, cubes, hand, wear, True)
            continue
        stop = card.first_partial_way if mind.turn else card.last_way + 1
        for number in range(card.first_way, stop):
            way, play = rules.ways[number], play_of(card.kind, number, 1)
            is_legal = can_pay(int(line.cubes), int(way.pay))
            try_play(mind, index, play, int(line.cubes + way.get - way.pay), hand, wear, is_legal)


def try_play(
    mind: Mind, index: int, play: int, cubes: int, hand: int, wear: float, is_legal: bool
) -> None:
    """Taking back a try is quicker than a branch that the processor cannot guess."""
    line = mind.lines[mind.turn % 2][index]
    try_turn(mind, index, play, NONE, cubes, hand, line.open, line.banked, wear)
    mind.tries.count -= not is_legal
    if mind.is_postal and is_legal:
        try_claims(mind, index, play, cubes, hand, wear)


def try_claims(mind: Mind, index: int, play: int, cubes: int, hand: int, wear: float) -> None:
    line = mind.lines[mind.turn % 2][index]
    places = int(line.open) & claimable(mind, cubes)
    while places:
        place, places = lowest(places), without_lowest(places)
        left, banked = after_claim(mind, cubes, place), line.banked + mind.targets[place].prize
        open = line.open - (1 << place) if line.claims_left > 1 else 0
        try_turn(mind, index, play, place, left, hand, open, banked, wear)
