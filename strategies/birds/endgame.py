"""The last turns: taking a win, and stopping a rival who could win on their next turn."""

import math

from sim.games.birds.actions import take_die
from sim.games.birds.rules import Rules
from sim.games.birds.state import Move, Player, State, advance_from, is_mixed, pair_of, spaces_to_go
from sim.kernel import Moves, left_of
from strategies.birds.knobs import Danger, Knobs
from strategies.birds.worth import own_worth

NO_POOL = -1


def decisive_move(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> int:
    """A move that wins, or else the best that stops a rival from winning, or else PASS."""
    player = state.players[state.to_move]
    best, best_worth = int(Move.PASS), -math.inf
    look_for_danger(state, rules, knobs.alarm, knobs.danger)
    if knobs.danger.pool == NO_POOL and rules.spaces - player.spaces >= rules.most_sides:
        return best
    for index in range(int(moves.move[0] == Move.PASS), moves.count):
        move = moves.move[index]
        pool, own, _, other = pair_of(move)
        if player.spaces + advance_from(player, rules, pool, own, other) == rules.spaces:
            return move
        if blocks(state, rules, knobs.danger, move):
            worth = own_worth(rules, knobs, state.to_move, move)
            if worth > best_worth:
                best, best_worth = move, worth
    return best


def look_for_danger(state: State, rules: Rules, turns: int, danger: Danger) -> None:
    """The first rival within so many turns who has a winning pair open."""
    seat = state.to_move
    danger.pool = NO_POOL
    for _ in range(min(turns, rules.players - 1)):
        seat = left_of(rules, seat)
        rival = state.players[seat]
        to_go = rules.spaces - rival.spaces
        if (
            to_go < rules.most_sides
            and spaces_to_go(rival, rules, open_track(rival, rules)) == to_go
        ):
            danger.seat, danger.pool = seat, open_track(rival, rules)
            copy_pool(state, rules, danger)
            if can_win(rules, danger, to_go, rival.influence):
                return
            danger.pool = NO_POOL


def open_track(player: Player, rules: Rules) -> int:
    pool = 0
    while spaces_to_go(player, rules, pool) == 0:
        pool += 1
    return pool


def blocks(state: State, rules: Rules, danger: Danger, move: int) -> bool:
    pool, own, owner, other = pair_of(move)
    if pool != danger.pool:
        return False
    rival = state.players[danger.seat]
    copy_pool(state, rules, danger)
    take_die(danger.rolls[state.to_move], own)
    take_die(danger.rolls[owner], other)
    influence = rival.influence + (other if owner == danger.seat else 0)
    return not can_win(rules, danger, rules.spaces - rival.spaces, influence)


def copy_pool(state: State, rules: Rules, danger: Danger) -> None:
    for seat in range(rules.players):
        dice = state.players[seat].rolls[danger.pool]
        danger.rolls[seat].high, danger.rolls[seat].low = dice.high, dice.low


def can_win(rules: Rules, danger: Danger, spaces: int, influence: int) -> bool:
    theirs = danger.rolls[danger.seat]
    for own in (theirs.high, theirs.low):
        for seat in range(rules.players):
            for other in (danger.rolls[seat].high, danger.rolls[seat].low):
                is_open = seat == danger.seat or other <= influence
                if is_open and is_mixed(own, other) and min(own, other) >= spaces:
                    return True
    return False
