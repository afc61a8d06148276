"""The turns that it tries by post, where a Claim may follow a Play, and a paid Rest may end it."""

from sim.games.century.cards import NONE, Play, affordable, is_play, play_of, way_of
from sim.games.century.cubes import can_pay
from sim.games.century_postal.rules import Rules
from sim.kernel import Moves, copy_record
from sim.kernel.bits import lowest, without_lowest
from strategies.century.knobs import WIDEST, Line
from strategies.century.planning import begin_turn, try_claims, try_play, try_rest
from strategies.century_postal.knobs import Plans

EVERY_CARD = -1


def listed_cards(rules: Rules, moves: Moves) -> int:
    cards = 0
    for index in range(moves.count):
        if is_play(moves.move[index]):
            cards |= 1 << int(way_of(rules, moves.move[index]).card)
    return cards


def extend_lines(knobs: Plans, rules: Rules, turn: int, cards: int) -> None:
    """Try a turn more for each line that was kept, playing only these `cards`."""
    for slot in range(begin_turn(knobs, turn, knobs.width)):
        line = knobs.lines[turn % 2][slot]
        try_rest(knobs, line)
        try_claims(knobs, line, NONE, int(line.cubes), line.hand, line.wear)
        playable, payable = int(line.hand), cards & affordable(rules.payable, int(line.cubes))
        for is_rested in range(1 + (turn > 0 and line.fee <= knobs.dearest_rest)):
            played_from = knobs.lines[turn % 2][slot + is_rested * WIDEST]
            if is_rested:
                playable = pay_for_rest(knobs, rules, line, played_from)
            try_plays(knobs, rules, played_from, playable & payable)


def pay_for_rest(knobs: Plans, rules: Rules, line: Line, rested: Line) -> int:
    """Suppose that the last turn ended in a paid Rest. Gives the cards that this is for."""
    copy_record(rested, line)
    rested.slot += WIDEST
    rested.hand = line.owned - line.last_played * knobs.keeps_last_played
    rested.banked -= line.fee * (1 + knobs.fee_dread * knobs.future)
    rested.drift += line.fee * knobs.fee_dread
    rested.fee += rules.rest_fee_rise
    rested.wear = 0.0
    rested.rests |= knobs.turn == 1
    return int(rested.hand & ~line.hand)


def try_plays(knobs: Plans, rules: Rules, line: Line, cards: int) -> None:
    """Beyond the first turn, it wastes no step of an upgrade."""
    while cards:
        number, cards = lowest(cards), without_lowest(cards)
        card, cubes = rules.cards[number], int(line.cubes)
        if card.kind == Play.TRADE:
            way, times = rules.ways[card.first_way], 0
            while can_pay(cubes, int(way.pay)):
                cubes, times = cubes + int(way.get - way.pay), times + 1
                play = play_of(Play.TRADE, card.first_way, times)
                try_orders(knobs, line, play, number, cubes, True)
            continue
        for each in range(
            card.first_way, card.first_partial_way if knobs.turn else card.last_way + 1
        ):
            way, play = rules.ways[each], play_of(card.kind, each, 1)
            is_legal = can_pay(cubes, int(way.pay))
            try_orders(knobs, line, play, number, int(cubes + way.get - way.pay), is_legal)


def try_orders(knobs: Plans, line: Line, play: int, card: int, cubes: int, is_legal: bool) -> None:
    """A Play alone, and with each Claim that it allows."""
    try_play(knobs, line, play, card, cubes, is_legal)
    if is_legal:
        try_claims(knobs, line, play, cubes, line.hand - (1 << card), line.wear + knobs.wear[card])
