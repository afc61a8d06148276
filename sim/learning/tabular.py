"""Training a table, for a game so small that every position can have an entry of its own.

Each visit tries every move once, and looks up the value of what follows. Where nothing is hidden,
a seat plays its best move, which is asynchronous value iteration. Otherwise it matches its regrets
and keeps its average policy, as in Monte Carlo CFR (Lanctot and others, 2009), and so it bluffs.
"""

from typing import Annotated

import numpy as np

from sim.kernel.chance import uniform
from sim.kernel.game import kept_apart
from sim.kernel.moves import MAX_MOVES, Moves
from sim.learning.episodes import (
    Episodes,
    Position,
    ask,
    begin,
    copy_position,
    finish,
    is_learners_turn,
    play,
    reach_choice,
    score,
)
from sim.learning.model import MOST_CHANCES, MOST_VIEWS, Model
from sim.learning.policy import digest, has_drawn, imagine, renew, sample, view_key, worth
from sim.learning.vectors import address_of, copy_memory
from sim.records.operations import copy_record
from sim.records.slots import MOST_SEATS

PLACES, MOST_NODES, MOST_CELLS = 1 << 20, 1 << 19, 1 << 23
UNKNOWN = -1
EXPLORING = 0.5  # The share of random moves in training.
DISCOUNT = 0.9999  # For each decision, so that the quicker of two wins is the better.
TIED = 1e-6
TREMBLE = 1e-3  # The chance that rivals are given of any move, so that a reply to it is learned.
TRACKING = 0.05  # The least step of a value, which must follow a policy that keeps changing.
VISIT_COST = 150  # Of work, for each move.

# A position's node holds its visits and each seat's value. A view's node holds its visits and,
# for each move, these three.
VALUE, REGRET, TOTAL, CELLS_A_MOVE = 1, 2, 3, 3


class Node:
    key: int
    first: int  # Its cells start here. The first cell of all is unused, so 0 marks an empty place.
    moves: int  # 0 for a position.


class Table:
    run: Episodes
    branch: Position
    moves: Moves
    outcomes: Annotated[list[list[float]], MAX_MOVES, MOST_SEATS]
    is_lucky: Annotated[list[bool], MAX_MOVES]
    reach: Annotated[list[float], MOST_SEATS]  # How likely each seat's policy is to come here.
    sampled: float  # How likely training was to.
    has_luck: bool
    is_full: bool
    node_count: int
    view_count: int
    chance_count: int
    cell_count: int
    nodes: Annotated[list[Node], PLACES]
    cells: Annotated[list[float], MOST_CELLS]


def play_table(model: Model, table: Table, decisions: int, work: int) -> None:
    """Play and learn, until it has made so many decisions or done so much work, or is full."""
    run = table.run
    while run.decisions < decisions and run.space.work < work and not table.is_full:
        begin(model, run)
        table.sampled = 1.0
        for seat in range(model.players):
            table.reach[seat] = 1.0
        while not table.is_full and reach_choice(model, run, run.game):
            play(
                run,
                run.game,
                visit(model, table) if is_learners_turn(run) else follow(model, table),
            )
            run.decisions += 1
        run.decisions += 1
        finish(model, run)


def place_of(table: Table, key: int) -> int:
    place = key >> 20 & (PLACES - 1)
    while table.nodes[place].first and table.nodes[place].key != key:
        place = (place + 1) % PLACES
    return place


@kept_apart
def node_for(table: Table, key: int, moves: int, cells: int) -> int:
    """Give the first cell of a node, which is made if it is new."""
    node = table.nodes[place_of(table, key)]
    if not node.first:
        node.key, node.first, node.moves = key, table.cell_count + 1, moves
        table.node_count += 1
        table.cell_count += cells
        table.view_count += moves > 0
        table.chance_count += moves
        is_too_large = (
            table.view_count >= MOST_VIEWS or table.chance_count >= MOST_CHANCES - MAX_MOVES
        )
        has_no_room = (
            table.node_count >= MOST_NODES or table.cell_count >= MOST_CELLS - 8 * MAX_MOVES
        )
        table.is_full = is_too_large or has_no_room
    return node.first


def position_key(model: Model, position: Position) -> int:
    return int(np.int64(digest(model, position.state, np.uint64(2))))


@kept_apart
def try_moves(model: Model, table: Table) -> None:
    """Fill in what each of `table.moves` leads to, for every seat, on one draw of luck."""
    run, branch, luck = table.run, table.branch, table.run.space.lucks[0]
    renew(model, luck, run.space.rng)
    for place in range(table.moves.count):
        copy_position(model, run, branch, run.game)
        copy_record(branch.luck, luck)
        play(run, branch, table.moves.move[place])
        if reach_choice(model, run, branch):
            first = table.nodes[place_of(table, position_key(model, branch))].first
            for seat in range(model.players):
                value = table.cells[first + 1 + seat] if first else model.win_share / model.players
                table.outcomes[place][seat] = DISCOUNT * value
        else:
            score(model, run, branch)
            for seat in range(model.players):
                table.outcomes[place][seat] = worth(model, run.wins[seat], run.leads[seat])
        table.is_lucky[place] = has_drawn(model, branch.luck, luck)
        table.has_luck |= table.is_lucky[place]
        run.space.work += VISIT_COST + 2 * model.state_words


def step_for(visits: float) -> float:
    """Give the step of a running mean in which early samples, made on worse values, fade."""
    return 2.5 / (visits + 1.5)


def follow(model: Model, table: Table) -> int:
    """Ask a rival for its move, and move the position's value towards what that leads to."""
    run = table.run
    move = ask(run, run.game)
    table.moves.count, table.moves.move[0] = 1, move
    try_moves(model, table)
    run.space.options[0].chance = 1.0
    back_up(model, table, 0.0)
    return move


def back_up(model: Model, table: Table, least_step: float) -> int:
    """Move the position's values towards the mean outcome. Give the first cell of its node."""
    first = node_for(table, position_key(model, table.run.game), 0, 1 + model.players)
    table.cells[first] += 1
    step = max(step_for(table.cells[first]), least_step)
    for seat in range(model.players):
        mean = 0.0
        for place in range(table.moves.count):
            mean += table.run.space.options[place].chance * table.outcomes[place][seat]
        table.cells[first + 1 + seat] += step * (mean - table.cells[first + 1 + seat])
    return first


@kept_apart
def visit(model: Model, table: Table) -> int:
    """Learn from the position in play, and give the move to explore."""
    run, space, count = table.run, table.run.space, table.run.space.moves.count
    mover = run.game.state[0]
    imagine(model, space, address_of(run.game.state))
    view = node_for(table, view_key(model, space), count, 1 + CELLS_A_MOVE * count)
    copy_memory(address_of(table.moves), address_of(space.moves), count + 1)
    try_moves(model, table)
    space.moves.count = count
    table.cells[view] += 1
    if model.hides:
        match_regrets(model, table, view, mover)
    else:
        play_best(model, table, view, mover)
    is_exploring = uniform(space.rng) < EXPLORING
    chosen = int(uniform(space.rng) * count) if is_exploring else sample(space)
    chance = space.options[chosen].chance
    table.reach[mover] *= chance + TREMBLE
    table.sampled *= (1 - EXPLORING) * chance + EXPLORING / count
    return table.moves.move[chosen]


def play_best(model: Model, table: Table, view: int, mover: int) -> None:
    """Share the chances between the moves with the best value."""
    cells, options, count = table.cells, table.run.space.options, table.moves.count
    best, tied, is_sure = -1e300, 0, table.run.rival_count == 0
    for place in range(count):
        cell = view + CELLS_A_MOVE * place + VALUE
        step = step_for(cells[view]) if table.is_lucky[place] else 1.0
        cells[cell] += step * (table.outcomes[place][mover] - cells[cell])
        best, is_sure = max(best, cells[cell]), is_sure and not table.is_lucky[place]
    for place in range(count):
        tied += cells[view + CELLS_A_MOVE * place + VALUE] >= best - TIED
    for place in range(count):
        cell = view + CELLS_A_MOVE * place
        options[place].chance = cells[cell + TOTAL] = (cells[cell + VALUE] >= best - TIED) / tied
    cells[back_up(model, table, 1.0 * is_sure) + 1 + mover] = best


def match_regrets(model: Model, table: Table, view: int, mover: int) -> None:
    """Give each move a chance in proportion to the regret for not having made it."""
    cells, options, count = table.cells, table.run.space.options, table.moves.count
    regrets = expected = 0.0
    for place in range(count):
        regrets += max(cells[view + CELLS_A_MOVE * place + REGRET], 0.0)
    for place in range(count):
        regret = max(cells[view + CELLS_A_MOVE * place + REGRET], 0.0)
        options[place].chance = regret / regrets if regrets > 0 else 1 / count
        expected += options[place].chance * table.outcomes[place][mover]
    recent = rivals = (table.run.number + 1) / max(table.sampled, 1e-100)  # Later games count more.
    for seat in range(model.players):
        rivals *= table.reach[seat] if seat != mover else 1.0
    for place in range(count):
        cell = view + CELLS_A_MOVE * place
        cells[cell + REGRET] += rivals * (table.outcomes[place][mover] - expected)
        cells[cell + TOTAL] += recent * table.reach[mover] * options[place].chance
    back_up(model, table, TRACKING)
