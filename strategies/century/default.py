"""How a planner takes a face-to-face turn."""

from sim.games.century import GAME
from sim.games.century.cards import NONE
from sim.games.century.cubes import can_pay, cheapest, count, trimmed
from sim.games.century.rules import Rules
from sim.games.century.state import Move, Phase, State
from sim.games.century.table import most_claims
from sim.kernel import Moves, Rng, bot_with, detail_of, is_offered, kind_of, knob, move_of
from strategies.century.engine import lasting_worth, survey_hand, yield_of
from strategies.century.knobs import Knobs, Line
from strategies.century.outlook import all_targets, imagine_turn, size_up, spare_cube
from strategies.century.planning import (
    EVERY_CARD,
    best_line,
    extend_lines,
    first_line,
    listed_cards,
    set_horizon,
)
from strategies.century.sifting import sift, try_turn

NO_LIMIT = 1000  # Turns.


class Plans(Knobs):
    """Plans a few turns ahead towards the point cards that pay best and that no rival is about to
    take. It acquires the merchants that suit its hand while there is time to use them, and ends
    the game when it is ahead.
    """

    loot: float = knob(2.2, "What it adds for each cube that it picks up, less those left", -2, 10)


def take_turn(state: State, rules: Rules, moves: Moves, knobs: Plans, rng: Rng) -> int:
    player, is_last_round = state.players[state.to_move], most_claims(state, rules) >= rules.goal
    survey_hand(knobs, rules, int(player.hand | player.played))
    size_up(knobs, state, rules, 1 if is_last_round else NO_LIMIT)
    if state.phase != Phase.ACTING:
        imagine_turn(knobs, 0)
        return spare_cube(knobs, int(player.cubes), moves)

    claims_left = rules.goal - player.claims
    start = first_line(
        knobs, player.cubes, player.hand, int(player.played), all_targets(knobs), claims_left
    )
    if not lists_claims(state, rules, moves):
        start.open = 0
    cards, may_rest = listed_cards(rules, moves), is_offered(moves, Move.REST)
    set_horizon(knobs, knobs.depth)
    for turn in range(knobs.horizon):
        extend_lines(knobs, rules, turn, EVERY_CARD if turn else cards, may_rest or turn > 0)
        if turn == 0:
            try_acquiring(knobs, state, rules, moves, start)
        sift(knobs)
    return first_move(best_line(knobs)) if knobs.kept else moves.move[0]


def lists_claims(state: State, rules: Rules, moves: Moves) -> bool:
    """False only if claims are forbidden to it: one is affordable, and none is on the list."""
    cubes, unlisted = state.players[state.to_move].cubes, False
    for place in range(state.points.length):
        if can_pay(cubes, rules.cost[state.points.cards[place]]):
            unlisted |= not is_offered(moves, move_of(Move.CLAIM, place))
    return not unlisted


def try_acquiring(knobs: Plans, state: State, rules: Rules, moves: Moves, start: Line) -> None:
    for index in range(moves.count):
        if kind_of(moves.move[index]) == Move.ACQUIRE:
            place = int(detail_of(moves.move[index]))
            card, loot = int(state.merchants.cards[place]), int(state.lying_on[place])
            cubes = trimmed(
                int(start.cubes) - cheapest(int(start.cubes), place) + loot, knobs.limit
            )
            banked = lasting_worth(knobs, yield_of(knobs, rules, card))
            banked += knobs.loot * knobs.care * (count(loot) - place)
            knobs.wear[card] = knobs.tiredness / (knobs.hand_size + 1)
            hand = start.hand + (1 << card)
            try_turn(knobs, 0, moves.move[index], NONE, cubes, hand, start.open, banked, start.wear)


def first_move(line: Line) -> int:
    if line.claim != NONE:
        return move_of(Move.CLAIM, line.claim)
    return Move.REST if line.play == NONE else line.play


default = bot_with(GAME, take_turn, "default", Plans)
