"""Training the network: each game adds to a gradient, and Adam then follows it.

POLICY is an actor-critic with generalised advantages (Schulman and others, 2016). VALUE is TD(λ) on
afterstates (Tesauro, 1995). BRANCHES plays the base bot's games, tries another move now and then on
the same luck, and fits the gap between two logits to the gap between the two results.
"""

import math
from typing import Annotated

from sim.engine.bridge import NO_PICK
from sim.kernel.chance import below, uniform
from sim.kernel.game import GAME_OVER, kept_apart
from sim.kernel.moves import MAX_MOVES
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
from sim.learning.model import (
    CHANNEL_ROWS,
    FIRST_BIAS,
    MOST_CHANNELS,
    MOST_ROWS,
    Input,
    Look,
    Method,
    Model,
    Option,
)
from sim.learning.network import LAYER_COST, ROW_COST, add_layers, backward, backward_from_move
from sim.learning.policy import add_scores, imagine, look_at, sample, soften, weigh, worth
from sim.learning.vectors import (
    MEMORY,
    MOMENTUM,
    Vector,
    adam_step,
    add_scaled,
    address_of,
    record_at,
)
from sim.records.operations import clear, copy_record

LANES = 4  # A round's games are played in so many parts, however many cores there are.
MOST_STEPS, MOST_INPUTS, MOST_OPTIONS = 1 << 12, 1 << 21, 1 << 17  # In one game.
GAIN, BRANCH_GAIN = 10.0, 5.0  # Factors on an advantage, and on a branch's gain.
SHRINKING = 1.5  # And on a branch's logits.
BRANCHING = 0.06  # The share of decisions at which another move is tried.
SLIGHT = 1e-4  # A pull that is not worth following.


class Schedule:
    """The settings that change as training goes on."""

    rate: float
    decay: float  # The λ of TD(λ).
    entropy: float
    floor: float  # A pull towards even chances. Unlike entropy, it can revive a dead move.
    slips: float


class Step:
    """One decision of the game in play, with all that its gradient needs."""

    look: Look
    seat: int
    first_input: int
    end_input: int
    first_option: int
    count: int
    chosen: int
    pick: int
    pick_place: int
    win: float  # In VALUE, what its mover expected. In BRANCHES, what the other move got.
    lead: float


class Lane:
    gradient: Annotated[list[Vector], MOST_ROWS]
    slope: Vector
    spare: Vector
    run: Episodes
    branch: Position
    step_count: int
    input_count: int
    option_count: int
    steps: Annotated[list[Step], MOST_STEPS]
    inputs: Annotated[list[Input], MOST_INPUTS]
    options: Annotated[list[Option], MOST_OPTIONS]


class Optimiser:
    """A channel's weights are the steps between its knots, and the model's rows are their sums.

    So one weight serves every value beyond its knot. The steps are also centred, by their `share`.
    """

    weights: Annotated[list[Vector], MOST_ROWS]
    means: Annotated[list[Vector], MOST_ROWS]
    squares: Annotated[list[Vector], MOST_ROWS]
    row_count: int
    parent: Annotated[list[int], MOST_ROWS]  # The knot one step nearer to the usual value.
    share: Annotated[list[float], MOST_ROWS]  # Of positions, that lie beyond a knot.
    scale: Annotated[list[float], MOST_ROWS]
    lanes: Annotated[list[int], LANES]  # Their addresses.
    momentum_left: float
    memory_left: float


lane_at = record_at(Lane)


def play_lane(model: Model, lane: Lane, schedule: Schedule, decisions: int, work: int) -> None:
    """Play and learn, until the lane has made so many decisions or done so much work."""
    run = lane.run
    while run.decisions < decisions and run.space.work < work:
        lane.step_count = lane.input_count = lane.option_count = 0
        begin(model, run)
        while has_room(lane) and reach_choice(model, run, run.game):
            move = ask(run, run.game)
            if not is_learners_turn(run):
                play(run, run.game, move)
            elif model.method == Method.BRANCHES:
                branch(model, lane, move)
            else:
                decide(model, lane, schedule, move)
        finish(model, run)
        run.decisions += max(lane.step_count, 1)
        for index in range(lane.step_count - 1, -1, -1):
            learn_from(model, lane, schedule, lane.steps[index])


def has_room(lane: Lane) -> bool:
    has_inputs = lane.input_count < MOST_INPUTS - 4 * MOST_CHANNELS
    has_options = lane.option_count < MOST_OPTIONS - MAX_MOVES
    return lane.step_count < MOST_STEPS and has_inputs and has_options


def decide(model: Model, lane: Lane, schedule: Schedule, pick: int) -> None:
    run, space, step = lane.run, lane.run.space, lane.steps[lane.step_count]
    imagine(model, space, address_of(run.game.state))
    weigh(model, space, pick, step.look)
    soften(space, 1.0)
    step.seat, step.chosen, step.pick = space.world[0], sample(space), pick
    step.win = step.lead = 0.0
    for place in range(space.moves.count):
        step.win += space.options[place].chance * space.options[place].win
        step.lead += space.options[place].chance * space.options[place].lead
    if model.method == Method.POLICY:
        keep(lane, step, space.moves.count)
        play(run, run.game, space.moves.move[step.chosen])
        return
    is_slip = uniform(space.rng) < schedule.slips
    move = space.moves.move[below(space.rng, space.moves.count) if is_slip else step.chosen]
    play(run, run.game, move)
    add_scores(model, space, step.seat, run.game.state, move)
    look_at(model, space, step.seat, run.game.state, NO_PICK, step.look)
    step.pick_place = run.game.state[0] == GAME_OVER
    keep(lane, step, 0)


@kept_apart
def keep(lane: Lane, step: Step, options: int) -> None:
    space = lane.run.space
    step.first_input, step.first_option, step.count = lane.input_count, lane.option_count, options
    for index in range(space.input_count):
        copy_record(lane.inputs[lane.input_count + index], space.inputs[index])
    for place in range(options):
        copy_record(lane.options[lane.option_count + place], space.options[place])
    lane.input_count += space.input_count
    lane.option_count += options
    lane.step_count, step.end_input = lane.step_count + 1, lane.input_count


def branch(model: Model, lane: Lane, pick: int) -> None:
    """Make the base bot's move. Now and then, first play the game out after another."""
    run, space, step = lane.run, lane.run.space, lane.steps[lane.step_count]
    if uniform(space.rng) < BRANCHING:
        imagine(model, space, address_of(run.game.state))
        weigh(model, space, pick, step.look)
        soften(space, 1.0)
        for place in range(space.moves.count):
            if space.moves.move[place] == pick:
                step.pick_place, space.options[place].chance = place, 0.0
        step.seat, step.chosen, step.pick = space.world[0], sample(space), pick
        keep(lane, step, space.moves.count)
        copy_position(model, run, lane.branch, run.game)
        play(run, lane.branch, space.moves.move[step.chosen])
        while reach_choice(model, run, lane.branch):
            play(run, lane.branch, ask(run, lane.branch))
        score(model, run, lane.branch)
        step.win, step.lead = run.wins[step.seat], run.leads[step.seat]
    play(run, run.game, pick)


@kept_apart
def learn_from(model: Model, lane: Lane, schedule: Schedule, step: Step) -> None:
    """Add a step's gradient. Steps come last first, and each leaves its return for the next."""
    run, space, look = lane.run, lane.run.space, step.look
    win, lead = run.wins[step.seat] - look.win, run.leads[step.seat] - look.lead
    add_layers(look, space.both)
    clear(lane.slope)
    if model.method == Method.BRANCHES:
        pull_branch(model, lane, step)
    elif model.method == Method.POLICY:
        pull_policy(model, lane, schedule, step, worth(model, win, lead))
    elif step.pick_place:  # The move ended the game, which needs no network to judge.
        win = lead = 0.0
    if model.method != Method.BRANCHES:
        run.wins[step.seat] = step.win + schedule.decay * win
        run.leads[step.seat] = step.lead + schedule.decay * lead
    backward(model, lane.gradient, look, 2 * model.win_share * win, lead, lane.slope, lane.spare)
    for index in range(step.first_input, step.end_input):
        add_scaled(lane.gradient[lane.inputs[index].row], lane.inputs[index].amount, lane.slope)
    space.work += 2 * LAYER_COST + ROW_COST * (step.end_input - step.first_input + 8 * step.count)


def pull_policy(model: Model, lane: Lane, schedule: Schedule, step: Step, advantage: float) -> None:
    usual = 0.0
    for place in range(step.count):
        option = lane.options[step.first_option + place]
        usual += option.chance * option.logit
    for place in range(step.count):
        option = lane.options[step.first_option + place]
        pull = GAIN * advantage * ((place == step.chosen) - option.chance)
        pull += schedule.entropy * option.chance * (usual - option.logit)
        pull += schedule.floor * (1 / step.count - option.chance)
        if abs(pull) > SLIGHT:
            pull_move(model, lane, step, place, pull)


def pull_branch(model: Model, lane: Lane, step: Step) -> None:
    run = lane.run
    tried = lane.options[step.first_option + step.chosen]
    picked = lane.options[step.first_option + step.pick_place]
    gain = worth(model, step.win - run.wins[step.seat], step.lead - run.leads[step.seat])
    pull = BRANCH_GAIN * gain - SHRINKING * (tried.logit - picked.logit)
    pull_move(model, lane, step, step.chosen, pull)
    pull_move(model, lane, step, step.pick_place, -pull)


@kept_apart
def pull_move(model: Model, lane: Lane, step: Step, place: int, pull: float) -> None:
    option, both = lane.options[step.first_option + place], lane.run.space.both
    backward_from_move(model, lane.gradient, option, step.pick, pull, both, lane.slope)


def update(model: Model, optimiser: Optimiser, rate: float) -> None:
    """Add the lanes' gradients up in order, take one step of Adam, and rebuild the model's rows."""
    gradient = lane_at(optimiser.lanes[0]).gradient
    for index in range(1, LANES):
        other = lane_at(optimiser.lanes[index]).gradient
        for row in range(optimiser.row_count):
            add_scaled(gradient[row], 1.0, other[row])
            clear(other[row])
    optimiser.momentum_left *= MOMENTUM
    optimiser.memory_left *= MEMORY
    rate *= math.sqrt(1 - optimiser.memory_left) / (1 - optimiser.momentum_left)
    for row in range(optimiser.row_count - 1, -1, -1):
        if row >= CHANNEL_ROWS and optimiser.parent[row] != row:
            add_scaled(gradient[optimiser.parent[row]], 1.0, gradient[row])
            add_scaled(gradient[row], -optimiser.share[row], gradient[FIRST_BIAS])
        if row < CHANNEL_ROWS or optimiser.parent[row] != row:
            weight, mean, square = (
                optimiser.weights[row],
                optimiser.means[row],
                optimiser.squares[row],
            )
            adam_step(weight, mean, square, gradient[row], rate)
        clear(gradient[row])
    rebuild(model, optimiser)


@kept_apart
def rebuild(model: Model, optimiser: Optimiser) -> None:
    for row in range(CHANNEL_ROWS):
        copy_record(model.rows[row], optimiser.weights[row])
    for row in range(CHANNEL_ROWS, optimiser.row_count):
        if optimiser.parent[row] != row:
            weight, scale = optimiser.weights[row], optimiser.scale[row]
            copy_record(model.rows[row], model.rows[optimiser.parent[row]])
            add_scaled(model.rows[row], scale, weight)
            add_scaled(model.rows[FIRST_BIAS], -scale * optimiser.share[row], weight)
