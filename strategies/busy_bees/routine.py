"""The choices that no plan bears on: the draft in a battle, and where a flower goes in the hive."""

from sim.games.busy_bees.hives import (
    flower_of,
    flowers_to_place,
    nearest_patterns,
    part_of,
    spaces_in,
    spot_of,
    spots_in,
)
from sim.games.busy_bees.meadow import flowers_in_reach
from sim.games.busy_bees.rules import PATTERNS, Rules
from sim.games.busy_bees.state import Move, Phase, State
from sim.kernel import Moves, detail_of, kind_of
from sim.kernel.bits import includes, only, size

RIGHT = 20  # A flower that is right outweighs all else.


def is_routine(state: State) -> bool:
    return state.phase == Phase.BATTLING or state.phase == Phase.PLACING


def routine_move(state: State, rules: Rules, moves: Moves) -> int:
    best, best_worth = moves.move[0], -1.0
    for index in range(moves.count):
        move = moves.move[index]
        if state.phase == Phase.BATTLING:
            worth = battle_keep_worth(rules, detail_of(move))
        else:
            worth = placing_worth(state, rules, move)
        if worth > best_worth:
            best, best_worth = move, worth
    return best


def battle_keep_worth(rules: Rules, kept: int) -> float:
    """Keep the largest group, and nothing else."""
    handful = rules.handfuls[kept]
    return 2.0 * handful.alike - handful.size


def placing_worth(state: State, rules: Rules, move: int) -> float:
    """Get the most flowers right, then want the most kinds, then leave the most ways to win."""
    hive, spot = state.players[state.to_move].hive, detail_of(move)
    part = part_of(spot)
    new = spot_of(part, state.turn.flower)
    if includes(hive.wants, flower_of(new)) and not includes(hive.wanted, new):
        return 0.0  # It would be wasted here.
    held, room = hive.held, hive.room
    if kind_of(move) == Move.REPLACE and hive.copies[spot] == 1:
        if includes(hive.vital, spot) and spot != new:
            return 0.0
        held &= ~only(spot)
    elif hive.filled[part] + 1 == spaces_in(part):
        room &= ~spots_in(part)
    held |= only(new)
    right, ways, in_some, _ = nearest_patterns(rules, held)
    wants = flowers_to_place(in_some & ~held, room)
    at_hand = wants & flowers_in_reach(state.meadow, state.to_move)
    return RIGHT * right + size(wants) + size(at_hand) + ways / PATTERNS
