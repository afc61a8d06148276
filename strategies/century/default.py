"""How a planner takes a face-to-face turn."""

import math

import numpy as np

from sim.games.century import GAME
from sim.games.century.cards import NONE, Play, after_play, is_play, way_of
from sim.games.century.cubes import COLOURS, can_pay, cheapest, count, held, missing, worth
from sim.games.century.rules import LARGEST_CARAVAN, MOST_OF_A_COLOUR, Rules
from sim.games.century.state import Move, Phase, State
from sim.games.century.table import most_claims
from sim.kernel import Moves, Rng, bot_with, detail_of, is_offered, kind_of, knob, move_of
from sim.kernel.bits import lowest, without_lowest
from strategies.century.engine import lasting_worth, survey_hand, yield_of
from strategies.century.knobs import WIDEST, Knobs, Line
from strategies.century.outlook import (
    all_targets,
    claimable,
    imagine_turn,
    size_up,
    size_up_targets,
    spare_cube,
)
from strategies.century.planning import (
    begin_turn,
    best_line,
    first_line,
    is_settled,
    set_horizon,
    try_claims,
    try_play,
    try_rest,
)
from strategies.century.sifting import sift, try_turn

NO_LIMIT = 1000  # Turns, or uses of a card.
USUAL_CARAVAN = 10  # For which its knobs were tuned.
USES = np.array(  # By the cubes of a colour that are held, and those that one use takes.
    [
        [cubes // paid if paid else NO_LIMIT for paid in range(MOST_OF_A_COLOUR + 1)]
        for cubes in range(LARGEST_CARAVAN + 1)
    ]
)


class Plans(Knobs):
    """Plans a few turns ahead towards the point cards that pay best and that no rival is about to
    take. It acquires the merchants that suit its hand while there is time to use them, and ends
    the game when it is ahead.
    """

    narrowing: float = knob(0.5, "The share of that width that it keeps after the first turn", 0, 1)
    loot: float = knob(1.86, "What it adds for each cube that it picks up, less those left", -2, 10)
    novelty: float = knob(0.63, "What it adds to the worth of any new card", -5, 5)
    grace: float = knob(1.44, "The turns that it expects once a rival can end the game", 1, 10)
    slowness: float = knob(1.31, "How quickly those grow with the cubes that the rival lacks", 0, 5)


def take_turn(state: State, rules: Rules, moves: Moves, knobs: Plans, rng: Rng) -> int:
    player, claims = state.players[state.to_move], most_claims(state, rules)
    survey_hand(knobs, rules, int(player.hand | player.played))
    size_up(knobs, state, rules, 1 if claims >= rules.goal else NO_LIMIT)
    size_up_targets(knobs, state, rules)
    if claims + 1 == rules.goal and not knobs.is_stuck:
        knobs.turns_left = min(knobs.turns_left, turns_until_a_rival_ends(knobs, state, rules))
    if state.phase != Phase.ACTING:
        imagine_turn(knobs, 0)
        return spare_cube(knobs, int(player.cubes), moves)

    open = all_targets(knobs) if lists_claims(knobs, int(player.cubes), moves) else 0
    claims_left = rules.goal - player.claims
    start = first_line(knobs, player.cubes, player.hand, int(player.played), open, claims_left)
    set_horizon(knobs, knobs.depth)
    for turn in range(knobs.horizon):
        lines = begin_turn(knobs, turn, width_of(knobs, rules, turn))
        if turn == 0:
            try_moves(knobs, state, rules, moves, start)
        else:
            for slot in range(lines):
                try_later_turns(knobs, rules, knobs.lines[turn % 2][slot])
        sift(knobs)
        if is_settled(knobs):
            break
    return first_move(best_line(knobs)) if knobs.kept else moves.move[0]


def width_of(knobs: Plans, rules: Rules, turn: int) -> int:
    """A larger caravan allows more trades, so it needs more lines to play as well."""
    width = knobs.width * max(rules.caravan_limit / USUAL_CARAVAN, 1.0)
    return min(max(int(width * (knobs.narrowing if turn else 1.0) + 0.5), 1), WIDEST)


def turns_until_a_rival_ends(knobs: Plans, state: State, rules: Rules) -> float:
    """A rival in an earlier seat has had this round's turn, and so leaves it one more."""
    soonest = float(NO_LIMIT)
    for seat in range(rules.players):
        rival = state.players[seat]
        if rival.claims + 1 == rules.goal and seat != state.to_move:
            gap = NO_LIMIT
            for place in range(knobs.targets.count):
                gap = min(gap, worth(missing(rival.cubes, knobs.targets.cost[place])))
            turns = knobs.grace + knobs.slowness * math.sqrt(gap) + (seat < state.to_move)
            soonest = min(soonest, turns)
    return soonest


def lists_claims(knobs: Plans, cubes: int, moves: Moves) -> bool:
    """False only if claims are forbidden to it: one is affordable, and is not on the list."""
    places = claimable(knobs, cubes)
    while places and is_offered(moves, move_of(Move.CLAIM, lowest(places))):
        places = without_lowest(places)
    return places == 0


def try_moves(knobs: Plans, state: State, rules: Rules, moves: Moves, start: Line) -> None:
    for index in range(moves.count):
        move = moves.move[index]
        if is_play(move):
            cubes = after_play(rules, start.cubes, move)
            try_play(knobs, start, move, way_of(rules, move).card, cubes, True)
        elif kind_of(move) == Move.ACQUIRE:
            try_acquiring(knobs, state, rules, move, start)
        elif move == Move.REST:
            try_rest(knobs, start)
    try_claims(knobs, start, NONE, start.cubes, start.hand, start.wear)


def try_acquiring(knobs: Plans, state: State, rules: Rules, move: int, start: Line) -> None:
    place = int(detail_of(move))
    card, loot = int(state.merchants.cards[place]), int(state.lying_on[place])
    cubes = start.cubes - cheapest(start.cubes, place) + loot
    banked = lasting_worth(knobs, yield_of(knobs, rules, card))
    banked += knobs.care * (knobs.novelty + knobs.loot * (count(loot) - place))
    knobs.wear[card] = knobs.tiredness / (knobs.hand_size + 1)
    hand = start.hand + (1 << card)
    try_turn(knobs, start, move, NONE, cubes, hand, start.open, banked, start.wear)


def try_later_turns(knobs: Plans, rules: Rules, line: Line) -> None:
    """It supposes that it will use each card to the full. Only a first turn's move is named."""
    cubes, cards = int(line.cubes), int(line.hand)
    try_rest(knobs, line)
    try_claims(knobs, line, NONE, cubes, cards, line.wear)
    while cards:
        number, cards = lowest(cards), without_lowest(cards)
        card = rules.cards[number]
        if card.kind == Play.UPGRADE:
            for each in range(card.first_way, card.first_partial_way):
                way = rules.ways[each]
                after = cubes + way.get - way.pay
                try_play(knobs, line, NONE, number, after, can_pay(cubes, way.pay))
        else:
            pay = int(rules.pay[number])
            times = most_uses(cubes, pay)
            try_play(knobs, line, NONE, number, cubes + times * (card.get - pay), times > 0)


def most_uses(cubes: int, pay: int) -> int:
    """Of a trade card. A spice card pays nothing, and is used once."""
    times = NO_LIMIT
    for colour in range(COLOURS):
        times = min(times, int(USES[held(cubes, colour)][held(pay, colour)]))
    return 1 if times == NO_LIMIT else times


def first_move(line: Line) -> int:
    if line.claim != NONE:
        return move_of(Move.CLAIM, line.claim)
    return Move.REST if line.play == NONE else line.play


default = bot_with(GAME, take_turn, "default", Plans)
