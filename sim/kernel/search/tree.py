"""Below the first move, a tree learns which of the rollout bot's own suggestions do best.

Positions are told apart by what the mover can see, so no imagined seat learns to peek.
"""

import math
from typing import Any

import numpy as np

from sim.kernel import hooks
from sim.kernel.chance import keyed, start
from sim.kernel.records import clear, copy_record, digest
from sim.kernel.search.records import DEEPEST, EDGES, Room

MOST_EDGES = EDGES // 2


def follow_tree(rules: Any, knobs: Any, suggestion: int) -> int:
    """A suggestion that is new here is played, and ends the walk through the tree."""
    room, seat = knobs.room, knobs.state.to_move
    copy_record(knobs.seen, knobs.state)
    start(room.rng, np.uint64(0))
    hooks.redeal(knobs.seen, rules, seat, room.rng)
    position = digest(knobs.seen)

    key, move = keyed(position, suggestion), suggestion
    place = place_of(room, key)
    edge = room.edges[place]
    if edge.decision == room.decision:
        edge.suggested += 1
        move = most_promising(room, position, knobs.exploration)
        place = place_of(room, keyed(position, move))
        room.is_in_tree = room.depth + 1 < DEEPEST
    else:
        room.is_in_tree = False
        if room.edges_used == MOST_EDGES:
            return suggestion
        clear(edge)
        edge.key, edge.decision, edge.suggested = key, room.decision, 1
        room.edges_used += 1
    room.edges[place].visits += 1
    room.path[room.depth].edge, room.path[room.depth].seat = place, seat
    room.depth += 1
    return move


def place_of(room: Room, key: Any) -> int:
    """Where the edge is, or where it would go."""
    place = int(np.int64(key & np.uint64(EDGES - 1)))
    while room.edges[place].decision == room.decision and room.edges[place].key != key:
        place = (place + 1) % EDGES
    return place


def most_promising(room: Room, position: Any, exploration: float) -> int:
    """Rosin's PUCT, with a move's share of the suggestions as its prior."""
    visits = 0
    for index in range(room.moves.count):
        edge = room.edges[place_of(room, keyed(position, room.moves.move[index]))]
        visits += edge.visits if edge.decision == room.decision else 0
    best, most = room.moves.move[0], -1.0
    for index in range(room.moves.count):
        edge = room.edges[place_of(room, keyed(position, room.moves.move[index]))]
        if edge.decision == room.decision:
            bonus = exploration * edge.suggested / math.sqrt(visits) / (1 + edge.visits)
            promise = edge.wins / edge.visits + bonus
            if promise > most:
                best, most = room.moves.move[index], promise
    return best


def learn(room: Room) -> None:
    for depth in range(room.depth):
        step = room.path[depth]
        room.edges[step.edge].wins += room.results[step.seat].win
