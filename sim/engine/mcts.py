"""A Monte Carlo search for any game. `docs/search.md` says how it works and why.

The moves on offer are compared with the rollout bot's own choice, `candidates[0]`, in the same
worlds, each of which is one redeal with one set of luck. The worse half drop out at each stage.
Below the first move, a tree learns which of that bot's suggestions do best. It tells positions
apart by what the mover can see, so no imagined seat learns to peek. `secret_choices` has
what differs where seats choose at the same time.
"""

import math
from functools import cache
from typing import Annotated, Any

import numpy as np

from sim.engine.bridge import Notes
from sim.engine.handicap import Handicap, Probe, strike
from sim.engine.rollout_bot import BLANK, INSTINCT, ask, outlook_in, recall, renew_luck, reset_notes
from sim.engine.rows import SeatRow, take_scores
from sim.engine.secret_choices import Past, Rewind, plan_for_secrets, try_replay, view_of, witness
from sim.jit import hooks
from sim.jit.hooks import is_raised
from sim.kernel.chance import Luck, Rng, below, keyed, next_bits, scramble, start
from sim.kernel.game import GAME_OVER, kept_apart
from sim.kernel.moves import MAX_MOVES, Moves
from sim.kernel.scoring import Scores, rank_seats
from sim.records.declarations import knob
from sim.records.operations import clear, copy_record, digest
from sim.records.slots import PerSeat, slot_of, widened

EDGES, DEEPEST = 1 << 14, 32
ENDLESS = 1000  # Moves. An imagined game that is cut short after so many may never end.
ASKS_A_MOVE = 8
WORLDS_A_RIVAL = 4  # The budget that each rival needs, for the halving to mean anything.
DECISIVE = 4  # Standard errors at which the last stage ends early.
DEAD_HEAT = 32  # Worlds that, if two moves end alike in them all, show that the choice is idle.
LEAD_SHARE, BLUR = 2 / 3, 0.75  # Of a world's worth; and of the spread of leads.
UPSET = 0.5  # The size of the imagined upset in `error_of`.
CUT_SHORT = 0.5  # What a lead at the horizon is worth. At 1, a leader would be glad to stall.
BEST_OUTLOOK = 1001
GRACE = 100  # Moves past the horizon that it waits for every seat to have an outlook.
LARGEST = 2**63 - 1
NO_IMAGINED_MOVE = "a game that the search imagined is not over, but has no legal move"


class Rest:
    length: int  # Decisions for which it last stopped searching a game that seemed endless,
    left: int  # and those still to come.


class Search:
    notes: Notes  # Only for the `copy` of a learned rollout bot, which must be the first word.

    simulations: int = knob(200, "The most games that it imagines for each move", 2, 1_000_000)
    exploration: float = knob(1.5, "How readily its tree tries moves that look worse", 0, 100)
    rollout: str = knob("default", "The bot that plays its imagined games")
    caution: float = knob(2.5, "Standard errors by which a move must beat that bot's", 0, 10)
    horizon: int = knob(2000, "Moves after which an imagined game is judged as it stands", 1, 10**6)

    rest: Rest
    past: Past

    # `lineup` fills these in.
    rollout_bot: int  # An address.
    rollout_words: int
    is_random: bool  # That bot is `random`, whose move is quicker made than asked for.
    is_learned: bool
    hides: bool  # The game has a `redeal`.
    seeks_points: bool
    stop: int  # The address of the stop flag.
    handicap: Handicap


class Candidate:
    """A move, and sums of how it fared against the rollout bot's choice in the same worlds."""

    move: int
    suggested: int
    win: float  # In the latest world.
    lead: float
    worlds: int  # That it was tried in. The learner reads this and `gain`.
    gain: float
    squares: float
    merit: float


class Edge:
    """A move from a position in the tree."""

    key: np.uint64
    move: int
    decision: np.uint64  # An edge of an earlier decision is an empty place.
    suggested: int
    visits: int
    worth: float  # Of all its visits: wins, or points where they are the goal.


class Step:
    edge: int
    seat: int


class Workspace:
    """Nothing in here is reset between games, so each search sets all that it reads."""

    decision: np.uint64  # Drawn at random, to mark its edges.
    simulated: int  # Counted for the benchmarks.

    candidates: Annotated[list[Candidate], MAX_MOVES]
    spare: Candidate
    asked: int
    worlds: int
    outcomes: int
    endless: int
    lead_total: float
    lead_squares: float
    scale: float  # Of a world's worth: 1, unless points are the goal.
    has_outlooks: bool
    is_forecast: bool  # Outlooks have judged one of the latest world's games.

    rewind: int
    real_view: np.uint64
    others: Moves

    rng: Rng
    luck: Luck
    bot_rngs: PerSeat[Rng]
    moves: Moves
    struck: Moves
    probe: Probe
    results: PerSeat[SeatRow]

    edges_used: int
    edge_places: int  # Of `edges`, of which it fills at most half. Fewer stay in the cache.
    tried: Annotated[list[int], MAX_MOVES]  # The places of one position's edges.
    depth: int
    has_tree: bool
    is_in_tree: bool
    path: Annotated[list[Step], DEEPEST]
    edges: Annotated[list[Edge], EDGES]


@cache
def search_record(knobs: type, state: type, words: int, seats: int) -> type:
    """Extend a search's knobs for one game. Fields from `workspace` on are never reset."""
    more = {
        "memories": Annotated[list[list[int]], INSTINCT + 1, words],
        "anchor": state,
        "workspace": Workspace,
        "state": state,  # The imagined world.
        "seen": state,  # The same, as one seat sees it.
        "scores": Scores,
        "origin": state,  # The rest is for `secret_choices` to work in.
        "boxed": Annotated[list[state], 1],  # type: ignore[valid-type]
        "words": Annotated[list[int], slot_of(state).words],
        "unmet": Annotated[list[int], slot_of(state).words],
    }
    return widened(type(knobs.__name__, (knobs,), {"__annotations__": more}), seats)


def search(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> int:
    """Choose a move. While no imagined game ends, search ever more seldom, to save hours.

    A list of no moves is a notice from `loop.notify`, and asks for no choice.
    """
    if moves.count == 0:
        witness(state, rules, knobs, moves.move[0], moves.move[1])
        return 0
    if knobs.is_learned:
        reset_notes(knobs.memories[INSTINCT], knobs.notes.copy)
    if knobs.rest.left > 0:
        knobs.rest.left -= 1
        return ask(state, rules, moves, knobs, INSTINCT, rng)
    move = sequential_halving(state, rules, moves, knobs, rng)
    knobs.rest.length = (
        2 * knobs.rest.length + 1 if knobs.workspace.endless == knobs.workspace.outcomes else 0
    )
    knobs.rest.left = knobs.rest.length
    return move


# Sequential halving, among the moves on offer.


def sequential_halving(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> int:
    workspace = knobs.workspace
    workspace.decision = next_bits(rng)
    workspace.edges_used = workspace.worlds = workspace.outcomes = workspace.endless = 0
    workspace.lead_total = workspace.lead_squares = 0.0
    workspace.edge_places = 2
    while workspace.edge_places < min(3 * knobs.simulations, EDGES):
        workspace.edge_places *= 2
    order_candidates(state, rules, moves, knobs, rng)
    workspace.has_outlooks = (
        knobs.is_learned and not knobs.seeks_points and outlook_in(knobs.memories[INSTINCT]) > 0
    )
    workspace.scale, workspace.rewind, usual = 1.0, Rewind.NEVER, workspace.candidates[0].move
    # A tree would let some of the seats that choose together adapt before the others.
    workspace.has_tree = not (knobs.hides and plan_for_secrets(state, rules, knobs, usual))
    left = knobs.simulations
    rivals = min(moves.count - 1, max(left // WORLDS_A_RIVAL, 1))
    while True:
        for _ in range(max(left // (stages_for(rivals) * (rivals + 1)), 1)):
            if is_raised(knobs.stop):
                return int(workspace.candidates[0].move)
            try_all(state, rules, knobs, rivals, next_bits(rng))
            left -= rivals + 1
            if rivals == 1 and is_settled(workspace):
                break
        for index in range(1, rivals + 1):
            workspace.candidates[index].merit = merit_of(
                workspace.candidates[index], knobs, moves.count
            )
        sort_rivals(workspace, rivals)
        if rivals == 1 or left <= (rivals + 1) // 2:
            return int(workspace.candidates[1 if workspace.candidates[1].merit > 0 else 0].move)
        rivals = (rivals + 1) // 2


def order_candidates(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> None:
    """List the moves by how often the rollout bot suggests them, with its own choice first."""
    workspace, candidates = knobs.workspace, knobs.workspace.candidates
    for index in range(moves.count):
        clear(candidates[index])
        other = below(rng, index + 1)
        candidates[index].move = candidates[other].move
        candidates[other].move = moves.move[index]

    workspace.asked, first, varies = 0, 0, False
    most = min(ASKS_A_MOVE * moves.count, ASKS_A_MOVE + knobs.simulations)
    while workspace.asked < (most if varies else ASKS_A_MOVE):
        recall(knobs, 0, INSTINCT)
        move = ask(state, rules, moves, knobs, 0, rng)
        first = move if workspace.asked == 0 else first
        varies |= move != first
        workspace.asked += 1
        for index in range(moves.count):
            candidates[index].suggested += candidates[index].move == move

    usual = ask(state, rules, moves, knobs, INSTINCT, rng)
    for index in range(moves.count):
        candidates[index].merit = candidates[index].suggested
        if candidates[index].move == usual:
            swap(workspace, 0, index)
    sort_rivals(workspace, moves.count - 1)


def stages_for(rivals: int) -> int:
    stages = 1
    while rivals > 1:
        stages, rivals = stages + 1, (rivals + 1) // 2
    return stages


def try_all(state: Any, rules: Any, knobs: Any, rivals: int, world: Any) -> None:
    workspace, me, is_contest = knobs.workspace, state.to_move, False
    workspace.is_forecast = False
    for index in range(rivals + 1):
        candidate = workspace.candidates[index]
        rollout(state, rules, knobs, candidate.move, world)
        candidate.worlds += 1
        candidate.win = workspace.results[me].win
        candidate.lead, is_contest = lead_of(knobs.scores, rules.players, me)
        if knobs.seeks_points:
            candidate.lead = knobs.scores.points[me]
        workspace.outcomes += 1
        workspace.lead_total += candidate.lead
        workspace.lead_squares += candidate.lead * candidate.lead
    workspace.worlds += 1

    mean = workspace.lead_total / workspace.outcomes
    spread = math.sqrt(max(workspace.lead_squares / workspace.outcomes - mean * mean, 1e-12))
    par = 0.0 if is_contest else mean
    workspace.scale = 2 * spread if knobs.seeks_points else 1.0
    usual = worth_of(workspace.candidates[0], knobs, par, spread)
    for index in range(1, rivals + 1):
        gain = worth_of(workspace.candidates[index], knobs, par, spread) - usual
        workspace.candidates[index].gain += gain
        workspace.candidates[index].squares += gain * gain


def worth_of(candidate: Candidate, knobs: Any, par: float, spread: float) -> float:
    """Blend a candidate's win with its lead, which tells moves apart when both win or lose."""
    if knobs.seeks_points:
        return candidate.lead
    lead = candidate.lead - par
    if abs(lead) < 1e-9 or knobs.workspace.is_forecast:
        return candidate.win
    blurred = (1 + lead / math.sqrt(lead * lead + (BLUR * spread) ** 2)) / 2
    return (1 - LEAD_SHARE) * candidate.win + LEAD_SHARE * blurred


def error_of(candidate: Candidate, workspace: Workspace) -> float:
    """Give the standard error of the total gain, with one imagined upset to temper a lucky few."""
    squares = max(candidate.squares - candidate.gain**2 / workspace.worlds, 0.0)
    return math.sqrt(squares + (UPSET * workspace.scale) ** 2)


def merit_of(candidate: Candidate, knobs: Any, moves: int) -> float:
    """Give a candidate's gain, less a margin that grows the less the rollout bot suggests it."""
    trust = min(2 * candidate.suggested * moves / knobs.workspace.asked, 1.0)
    error = error_of(candidate, knobs.workspace)
    return float(candidate.gain - knobs.caution * (1 - trust) * error)


def is_settled(workspace: Workspace) -> bool:
    rival = workspace.candidates[1]
    is_idle = workspace.worlds >= DEAD_HEAT and rival.squares == 0
    return is_idle or abs(rival.gain) > DECISIVE * error_of(rival, workspace)


def sort_rivals(workspace: Workspace, rivals: int) -> None:
    for index in range(2, rivals + 1):
        while (
            index > 1 and workspace.candidates[index].merit > workspace.candidates[index - 1].merit
        ):
            swap(workspace, index, index - 1)
            index -= 1


def swap(workspace: Workspace, one: int, other: int) -> None:
    copy_record(workspace.spare, workspace.candidates[one])
    copy_record(workspace.candidates[one], workspace.candidates[other])
    copy_record(workspace.candidates[other], workspace.spare)


# Rollouts.


def rollout(state: Any, rules: Any, knobs: Any, move: int, world: Any) -> None:
    """Play `move` and all that follows. One `world`, a key, gives every move the same luck."""
    workspace, imagined, me = knobs.workspace, knobs.state, state.to_move
    imagine(state, rules, knobs, world)
    workspace.depth, workspace.is_in_tree = 0, workspace.has_tree
    round, longest = imagined.round - 1, min(knobs.horizon, rules.max_moves)
    key, is_random = keyed(world, 0), knobs.is_random and not knobs.handicap.is_set
    for step in range(longest + GRACE * workspace.has_outlooks):
        if step >= longest and all_have_outlooks(knobs, rules.players):
            break
        if imagined.round != round:
            round, key = imagined.round, renew_luck(workspace, rules.players, key)
        if step > 0 and is_random and not workspace.is_in_tree:
            finish_at_random(rules, knobs, longest - step, key)
            break
        if step > 0:
            move = next_move(rules, knobs, me)
        hooks.play_move(imagined, rules, move, workspace.luck)
        if imagined.to_move == GAME_OVER:
            break

    take_scores(knobs, rules)
    rank_seats(knobs.scores, rules.players, True, workspace.results)
    if imagined.to_move != GAME_OVER:
        workspace.endless += longest >= ENDLESS
        if workspace.has_outlooks and outlook_in(knobs.memories[me]) > 0:
            forecast(knobs, rules.players)
        else:
            for seat in range(rules.players):
                workspace.results[seat].win *= CUT_SHORT
    back_up(workspace, knobs.seeks_points)
    workspace.simulated += 1


@kept_apart
def finish_at_random(rules: Any, knobs: Any, steps: int, key: Any) -> None:
    """Go on as `rollout` would. With no bot to call, the state can stay in registers."""
    workspace, imagined, moves = knobs.workspace, knobs.state, knobs.workspace.moves
    round = imagined.round
    for _ in range(steps):
        moves.count = 0
        hooks.list_moves(imagined, rules, moves)
        if moves.count == 0:
            raise ValueError(NO_IMAGINED_MOVE)
        pick = below(workspace.bot_rngs[imagined.to_move], moves.count) if moves.count > 1 else 0
        hooks.play_move(imagined, rules, moves.move[pick], workspace.luck)
        if imagined.to_move == GAME_OVER:
            return
        if imagined.round != round:
            round, key = imagined.round, renew_luck(workspace, rules.players, key)


def imagine(state: Any, rules: Any, knobs: Any, world: Any) -> None:
    """Make a world that looks like the real position, with a rollout bot in each seat."""
    workspace, me = knobs.workspace, state.to_move
    for seat in range(rules.players):
        recall(knobs, seat, INSTINCT if seat == me else BLANK)
        if knobs.is_learned:
            reset_notes(knobs.memories[seat], knobs.notes.copy)
    rewind = workspace.rewind
    if rewind == Rewind.NEVER or not try_replay(rules, knobs, me, rewind, world, True):
        copy_record(knobs.state, state)
        start(workspace.rng, world)
        hooks.redeal(knobs.state, rules, me, workspace.rng)


def all_have_outlooks(knobs: Any, players: int) -> bool:
    have = True
    for seat in range(players):
        have &= outlook_in(knobs.memories[seat]) > 0
    return have


def forecast(knobs: Any, players: int) -> None:
    """Judge an unfinished game by the seats' outlooks. Those of rival sides share one win."""
    total, sides = 0.0, 0
    for seat in range(players):
        side, outlooks, partners, is_first = knobs.scores.side[seat], 0, 0, True
        for other in range(players):
            if knobs.scores.side[other] == side:
                outlook = outlook_in(knobs.memories[other])
                outlooks, partners = outlooks + outlook, partners + (outlook > 0)
                is_first &= other >= seat
        chance = outlooks / max(partners, 1) / BEST_OUTLOOK
        knobs.workspace.results[seat].win = chance
        total, sides = total + chance * is_first, sides + (is_first and partners > 0)
    for seat in range(players):
        knobs.workspace.results[seat].win /= total if sides > 1 else 1.0
    knobs.workspace.is_forecast = True


def next_move(rules: Any, knobs: Any, me: int) -> int:
    workspace, seat = knobs.workspace, knobs.state.to_move
    moves = workspace.moves
    moves.count = 0
    hooks.list_moves(knobs.state, rules, moves)
    if knobs.handicap.is_set and seat == me:
        strike(knobs.state, rules, moves, knobs.handicap, workspace.struck, workspace.probe)
    if moves.count == 0:
        raise ValueError(NO_IMAGINED_MOVE)
    if moves.count == 1:
        return int(moves.move[0])
    move = ask(knobs.state, rules, moves, knobs, seat, workspace.bot_rngs[seat])
    return follow_tree(rules, knobs, move) if workspace.is_in_tree else move


def lead_of(scores: Scores, players: int, me: int) -> tuple[float, bool]:
    """Give a side's points less the best other side's, and whether there is another side."""
    ours = rival = -np.inf
    for seat in range(players):
        if scores.side[seat] == scores.side[me]:
            ours = max(ours, scores.points[seat])
        else:
            rival = max(rival, scores.points[seat])
    return (ours, False) if rival == -np.inf else (ours - rival, True)


# The tree.


def follow_tree(rules: Any, knobs: Any, suggestion: int) -> int:
    """Choose a move by the tree. A suggestion that is new here is played, and ends the walk."""
    workspace, seat = knobs.workspace, knobs.state.to_move
    position = view_of(rules, knobs) if knobs.hides else digest(knobs.state)

    key = key_of(position, suggestion)
    place = place_of(workspace, key)
    edge = workspace.edges[place]
    if edge.decision == workspace.decision:
        edge.suggested += 1
        place = most_promising(workspace, position, knobs.exploration * workspace.scale)
        workspace.is_in_tree = workspace.depth + 1 < DEEPEST
    else:
        workspace.is_in_tree = False
        if 2 * workspace.edges_used == workspace.edge_places:
            return suggestion
        clear(edge)
        edge.key, edge.move, edge.decision, edge.suggested = key, suggestion, workspace.decision, 1
        workspace.edges_used += 1
    workspace.edges[place].visits += 1
    workspace.path[workspace.depth].edge, workspace.path[workspace.depth].seat = place, seat
    workspace.depth += 1
    return int(workspace.edges[place].move)


def key_of(position: Any, move: int) -> Any:
    return scramble(position ^ np.uint64(move & LARGEST))


def place_of(workspace: Workspace, key: Any) -> int:
    """Find where an edge is in the hash table, or where it would go."""
    last = workspace.edge_places - 1
    place = int(np.int64(key & np.uint64(last)))
    while (
        workspace.edges[place].decision == workspace.decision and workspace.edges[place].key != key
    ):
        place = (place + 1) & last
    return place


def most_promising(workspace: Workspace, position: Any, exploration: float) -> int:
    """Give an edge's place, by Rosin's PUCT, with its share of the suggestions as its prior."""
    count = visits = 0
    for index in range(workspace.moves.count):
        place = workspace.tried[count] = place_of(
            workspace, key_of(position, workspace.moves.move[index])
        )
        if workspace.edges[place].decision == workspace.decision:
            count, visits = count + 1, visits + workspace.edges[place].visits
    if count == 1:
        return workspace.tried[0]
    best, most, weight = workspace.tried[0], -np.inf, exploration / math.sqrt(visits)
    for index in range(count):
        edge = workspace.edges[workspace.tried[index]]
        promise = edge.worth / edge.visits + weight * edge.suggested / (1 + edge.visits)
        best, most = workspace.tried[index] if promise > most else best, max(promise, most)
    return best


def back_up(workspace: Workspace, seeks_points: bool) -> None:
    for depth in range(workspace.depth):
        step = workspace.path[depth]
        result = workspace.results[step.seat]
        workspace.edges[step.edge].worth += result.score if seeks_points else result.win
