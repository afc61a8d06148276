"""The choice of a move: the candidates race the rollout bot's own choice through the same worlds.

That choice is always `candidates[0]`. The worse half of the others drop out at each stage.
"""

import math
from typing import Any

from sim.kernel.chance import Rng, below, next_bits
from sim.kernel.hooks import is_raised
from sim.kernel.moves import Moves
from sim.kernel.records import clear, copy_record
from sim.kernel.search.imagining import ask, imagine, lead_of, recall
from sim.kernel.search.records import INSTINCT, Candidate, Room

ASKS_A_MOVE = 8
WORLDS_A_RIVAL = 4  # The budget that each rival needs, for the race to mean anything.
DECISIVE = 4  # Standard errors at which the last stage ends early.
DEAD_HEAT = 32  # Worlds that, if two moves end alike in them all, show that the choice is idle.
LEAD_SHARE, BLUR = 2 / 3, 0.75  # Of a world's worth; and of the spread of leads.
UPSET = 0.5


def search(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> int:
    """While no imagined game ends, it searches ever more seldom, or a stall would take hours."""
    if knobs.rest.left > 0:
        knobs.rest.left -= 1
        return ask(state, rules, moves, knobs, INSTINCT, rng)
    move = race(state, rules, moves, knobs, rng)
    knobs.rest.length = (
        2 * knobs.rest.length + 1 if knobs.room.endless == knobs.room.outcomes else 0
    )
    knobs.rest.left = knobs.rest.length
    return move


def race(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> int:
    room = knobs.room
    room.decision = next_bits(rng)
    room.edges_used = room.worlds = room.outcomes = room.endless = 0
    room.lead_total = room.lead_squares = 0.0
    line_up(state, rules, moves, knobs, rng)
    left = knobs.simulations
    rivals = min(moves.count - 1, max(left // WORLDS_A_RIVAL, 1))
    while True:
        for _ in range(max(left // (stages_for(rivals) * (rivals + 1)), 1)):
            if is_raised(knobs.stop):
                return int(room.candidates[0].move)
            try_all(state, rules, knobs, rivals, next_bits(rng))
            left -= rivals + 1
            if rivals == 1 and is_settled(room):
                break
        for index in range(1, rivals + 1):
            room.candidates[index].merit = merit_of(room.candidates[index], knobs, moves.count)
        sort_rivals(room, rivals)
        if rivals == 1 or left <= (rivals + 1) // 2:
            return int(room.candidates[1 if room.candidates[1].merit > 0 else 0].move)
        rivals = (rivals + 1) // 2


def line_up(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> None:
    """Every move, in order of how often the rollout bot suggests it, and otherwise at random."""
    room, candidates = knobs.room, knobs.room.candidates
    for index in range(moves.count):
        clear(candidates[index])
        other = below(rng, index + 1)
        candidates[index].move = candidates[other].move
        candidates[other].move = moves.move[index]

    room.asked, first, varies = 0, 0, False
    most = min(ASKS_A_MOVE * moves.count, ASKS_A_MOVE + knobs.simulations)
    while room.asked < (most if varies else ASKS_A_MOVE):
        recall(knobs, 0, INSTINCT)
        move = ask(state, rules, moves, knobs, 0, rng)
        first = move if room.asked == 0 else first
        varies |= move != first
        room.asked += 1
        for index in range(moves.count):
            candidates[index].suggested += candidates[index].move == move

    usual = ask(state, rules, moves, knobs, INSTINCT, rng)
    for index in range(moves.count):
        candidates[index].merit = candidates[index].suggested
        if candidates[index].move == usual:
            swap(room, 0, index)
    sort_rivals(room, moves.count - 1)


def stages_for(rivals: int) -> int:
    stages = 1
    while rivals > 1:
        stages, rivals = stages + 1, (rivals + 1) // 2
    return stages


def try_all(state: Any, rules: Any, knobs: Any, rivals: int, world: Any) -> None:
    room, me, is_contest = knobs.room, state.to_move, False
    for index in range(rivals + 1):
        candidate = room.candidates[index]
        imagine(state, rules, knobs, candidate.move, world)
        candidate.win = room.results[me].win
        candidate.lead, is_contest = lead_of(knobs.scores, rules.players, me)
        room.outcomes += 1
        room.lead_total += candidate.lead
        room.lead_squares += candidate.lead * candidate.lead
    room.worlds += 1

    mean = room.lead_total / room.outcomes
    spread = math.sqrt(max(room.lead_squares / room.outcomes - mean * mean, 1e-12))
    par = 0.0 if is_contest else mean
    usual = worth_of(room.candidates[0], par, spread)
    for index in range(1, rivals + 1):
        gain = worth_of(room.candidates[index], par, spread) - usual
        room.candidates[index].gain += gain
        room.candidates[index].squares += gain * gain


def worth_of(candidate: Candidate, par: float, spread: float) -> float:
    """The win, blurred by the lead, which tells moves apart in worlds that both win or lose."""
    lead = candidate.lead - par
    if abs(lead) < 1e-9:
        return candidate.win
    blurred = (1 + lead / math.sqrt(lead * lead + (BLUR * spread) ** 2)) / 2
    return (1 - LEAD_SHARE) * candidate.win + LEAD_SHARE * blurred


def error_of(candidate: Candidate, worlds: int) -> float:
    """Of its total gain. One imagined upset keeps a few lucky worlds from looking certain."""
    return math.sqrt(max(candidate.squares - candidate.gain**2 / worlds, 0.0) + UPSET**2)


def merit_of(candidate: Candidate, knobs: Any, moves: int) -> float:
    """Above 0, it is to be preferred. A move that the rollout bot often makes need only be better,
    and one that it never makes must be clearly better."""
    trust = min(2 * candidate.suggested * moves / knobs.room.asked, 1.0)
    error = error_of(candidate, knobs.room.worlds)
    return float(candidate.gain - knobs.caution * (1 - trust) * error)


def is_settled(room: Room) -> bool:
    rival = room.candidates[1]
    is_idle = room.worlds >= DEAD_HEAT and rival.squares == 0
    return is_idle or abs(rival.gain) > DECISIVE * error_of(rival, room.worlds)


def sort_rivals(room: Room, rivals: int) -> None:
    for index in range(2, rivals + 1):
        while index > 1 and room.candidates[index].merit > room.candidates[index - 1].merit:
            swap(room, index, index - 1)
            index -= 1


def swap(room: Room, one: int, other: int) -> None:
    copy_record(room.spare, room.candidates[one])
    copy_record(room.candidates[one], room.candidates[other])
    copy_record(room.candidates[other], room.spare)
