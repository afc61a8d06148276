"""One imagined game: a redealt copy, played out by the rollout bot on the search's own luck."""

from typing import Any

import numpy as np

from sim.kernel import hooks
from sim.kernel.chance import Rng, below, keyed, scramble, start
from sim.kernel.game import GAME_OVER
from sim.kernel.handicaps import strike
from sim.kernel.moves import Moves, is_offered
from sim.kernel.records import copy_record, copy_words
from sim.kernel.rows import take_scores
from sim.kernel.scoring import Scores, rank_seats
from sim.kernel.search.records import BLANK, ENDLESS, INSTINCT, Room
from sim.kernel.search.tree import follow_tree, learn

CUT_SHORT = 0.5  # What a lead at the horizon is worth. At 1, a leader would be glad to stall.


def imagine(state: Any, rules: Any, knobs: Any, move: int, world: Any) -> None:
    """Play `move` and all that follows. One `world`, a key, gives every move the same luck."""
    room, imagined, me = knobs.room, knobs.state, state.to_move
    copy_record(imagined, state)
    start(room.rng, world)
    hooks.redeal(imagined, rules, me, room.rng)
    for seat in range(rules.players):
        recall(knobs, seat, INSTINCT if seat == me else BLANK)
    room.depth, room.is_in_tree = 0, True
    round, longest = imagined.round - 1, min(knobs.horizon, rules.max_moves)
    for step in range(longest):
        if imagined.round != round:
            round, world = imagined.round, keyed(world, 0)
            renew_luck(room, rules.players, world)
        if step > 0:
            move = next_move(rules, knobs, me)
        hooks.play_move(imagined, rules, move, room.luck)
        if imagined.to_move == GAME_OVER:
            break

    take_scores(knobs, rules)
    rank_seats(knobs.scores, rules.players, True, room.results)
    if imagined.to_move != GAME_OVER:
        room.endless += longest >= ENDLESS
        for seat in range(rules.players):
            room.results[seat].win *= CUT_SHORT
    learn(room)
    room.simulated += 1


def recall(knobs: Any, seat: int, mind: int) -> None:
    """Give a seat's rollout bot its knobs and a memory."""
    copy_words(knobs.minds[seat], knobs.minds[mind], knobs.rollout_words)


def renew_luck(room: Room, players: int, key: Any) -> None:
    """Each round has its own streams, so a move that takes one more draw shifts no later dice."""
    start(room.luck.table, key)
    for seat in range(players):
        start(room.luck.seat[seat], scramble(np.add(key, np.uint64(2 * seat + 1))))
        start(room.bot_rngs[seat], scramble(np.add(key, np.uint64(2 * seat + 2))))


def next_move(rules: Any, knobs: Any, me: int) -> int:
    room, seat = knobs.room, knobs.state.to_move
    moves = room.moves
    moves.count = 0
    hooks.list_moves(knobs.state, rules, moves)
    if knobs.handicap.is_set and seat == me:
        strike(moves, knobs.handicap, room.struck)
    if moves.count == 0:
        raise ValueError("a game that the search imagined is not over, but has no legal move")
    if moves.count == 1:
        return int(moves.move[0])
    move = ask(knobs.state, rules, moves, knobs, seat, room.bot_rngs[seat])
    return follow_tree(rules, knobs, move) if room.is_in_tree else move


def ask(state: Any, rules: Any, moves: Moves, knobs: Any, mind: int, rng: Rng) -> int:
    """The rollout bot's move. It may want one that is forbidden, or planned for another game."""
    if not knobs.is_random:
        move: int = hooks.call_bot(knobs.rollout_bot, state, rules, moves, knobs.minds[mind], rng)
        if is_offered(moves, move):
            return move
    return moves.move[below(rng, moves.count)]


def lead_of(scores: Scores, players: int, me: int) -> tuple[float, bool]:
    """A side's points less the best other side's, and whether there is another."""
    own = rival = -np.inf
    for seat in range(players):
        if scores.side[seat] == scores.side[me]:
            own = max(own, scores.points[seat])
        else:
            rival = max(rival, scores.points[seat])
    return (own, False) if rival == -np.inf else (own - rival, True)
