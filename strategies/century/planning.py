"""Looking a few turns ahead, along the few most promising lines: a beam search.

Rivals appear only as the chance that a point card goes. In both games a turn may be a Play, a
Claim or a free Rest. By post a Claim may also follow the Play, and a paid Rest may end the turn.
"""

from sim.games.century.cards import NONE, Play, affordable, is_play, play_of, way_of
from sim.games.century.cubes import can_pay
from sim.games.century.rules import SharedRules
from sim.kernel import Moves, copy_record
from sim.kernel.bits import lowest, without_lowest
from strategies.century.knobs import WIDEST, Knobs, Line
from strategies.century.outlook import after_claim, claimable, imagine_turn
from strategies.century.sifting import HOPELESS, try_turn

EVERY_CARD = -1


def first_line(
    knobs: Knobs, cubes: int, hand: int, played: int, open: int, claims_left: int
) -> Line:
    """Where the search starts. The caller may change it, or add others beside it."""
    line = knobs.lines[0][0]
    line.cubes = line.start = cubes
    line.hand, line.owned, line.last_played = hand, hand | played, 0
    line.open, line.claims_left = open, claims_left
    line.banked = line.drift = line.wear = 0.0
    line.play, line.claim, line.rests = NONE, NONE, False
    while played:
        line.wear += knobs.wear[lowest(played)]
        played = without_lowest(played)
    knobs.kept = 1
    return line


def listed_cards(rules: SharedRules, moves: Moves) -> int:
    cards = 0
    for index in range(moves.count):
        if is_play(moves.move[index]):
            cards |= 1 << int(way_of(rules, moves.move[index]).card)
    return cards


def set_horizon(knobs: Knobs, depth: int) -> None:
    knobs.horizon = min(depth, int(knobs.turns_left + 0.5))


def extend_lines(knobs: Knobs, rules: SharedRules, turn: int, cards: int, may_rest: bool) -> None:
    """Try a turn more for each line that was kept, playing only these `cards`. `sift` ends it."""
    future = knobs.future
    imagine_turn(knobs, turn)
    lines = knobs.kept
    knobs.room = knobs.width if turn + 1 < knobs.horizon else 1
    knobs.kept, knobs.worst, knobs.to_beat = 0, 0, HOPELESS
    for index in range(lines):
        line = knobs.lines[turn % 2][index]
        line.banked += (future - knobs.future) * line.drift
        if may_rest:
            try_turn(knobs, index, NONE, NONE, line.cubes, line.owned, line.open, line.banked, 0.0)
        try_claims(knobs, index, NONE, int(line.cubes), line.hand, line.wear)
        playable, payable = int(line.hand), cards & affordable(rules, int(line.cubes))
        for is_rested in range(1 + can_have_rested(knobs, line)):
            if is_rested:
                playable = pay_for_rest(knobs, line, knobs.lines[turn % 2][index + WIDEST])
            try_plays(knobs, rules, index + is_rested * WIDEST, playable & payable)


def best_line(knobs: Knobs) -> Line:
    """The last turn has room for no other."""
    return knobs.lines[knobs.horizon % 2][0]


def can_have_rested(knobs: Knobs, line: Line) -> bool:
    return knobs.is_postal and knobs.turn > 0 and line.fee <= knobs.fee_limit


def pay_for_rest(knobs: Knobs, line: Line, rested: Line) -> int:
    """Suppose that the last turn ended in a paid Rest. Gives the cards that this is for."""
    copy_record(rested, line)
    rested.hand = line.owned - line.last_played * knobs.keeps_last_played
    rested.banked -= line.fee * (1 + knobs.fee_weight * knobs.future)
    rested.drift += line.fee * knobs.fee_weight
    rested.fee += knobs.fee_rise
    rested.wear = 0.0
    rested.rests |= knobs.turn == 1
    return int(rested.hand & ~line.hand)


def try_plays(knobs: Knobs, rules: SharedRules, index: int, cards: int) -> None:
    """Beyond the first turn, it wastes no step of an upgrade."""
    line = knobs.lines[knobs.turn % 2][index]
    while cards:
        number, cards = lowest(cards), without_lowest(cards)
        card = rules.cards[number]
        hand, wear = line.hand - (1 << number), line.wear + knobs.wear[number]
        if card.kind == Play.TRADE:
            way, cubes, times = rules.ways[card.first_way], int(line.cubes), 0
            while can_pay(cubes, int(way.pay)):
                cubes, times = cubes + int(way.get - way.pay), times + 1
                play = play_of(Play.TRADE, card.first_way, times)
                try_play(knobs, index, play, cubes, hand, wear, True)
            continue
        stop = card.first_partial_way if knobs.turn else card.last_way + 1
        for number in range(card.first_way, stop):
            way, play = rules.ways[number], play_of(card.kind, number, 1)
            is_legal = can_pay(int(line.cubes), int(way.pay))
            try_play(knobs, index, play, int(line.cubes + way.get - way.pay), hand, wear, is_legal)


def try_play(
    knobs: Knobs, index: int, play: int, cubes: int, hand: int, wear: float, is_legal: bool
) -> None:
    """Taking back a try is quicker than a branch that the processor cannot guess."""
    line = knobs.lines[knobs.turn % 2][index]
    try_turn(knobs, index, play, NONE, cubes, hand, line.open, line.banked, wear)
    knobs.tries.count -= not is_legal
    if knobs.is_postal and is_legal:
        try_claims(knobs, index, play, cubes, hand, wear)


def try_claims(knobs: Knobs, index: int, play: int, cubes: int, hand: int, wear: float) -> None:
    line = knobs.lines[knobs.turn % 2][index]
    places = int(line.open) & claimable(knobs, cubes)
    while places:
        place, places = lowest(places), without_lowest(places)
        left, banked = after_claim(knobs, cubes, place), line.banked + knobs.targets[place].prize
        open = line.open - (1 << place) if line.claims_left > 1 else 0
        try_turn(knobs, index, play, place, left, hand, open, banked, wear)
