"""Training the network: each game adds to a gradient, and Adam then follows it.

POLICY is an actor-critic with generalised advantages (Schulman and others, 2016). VALUE is TD(λ) on
afterstates (Tesauro, 1995). BRANCHES plays the base bot's games, tries another move now and then on
the same luck, and fits the gap between two logits to the gap between the two results. SEARCH is
VALUE, but now and then `mcts` tries its likeliest moves, and it fits their worths to those gains.
"""

from typing import Annotated, Any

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
    DRAWS,
    MOST_CHANNELS,
    Gradient,
    Input,
    Look,
    Method,
    Model,
    Option,
    Sight,
    model_at,
)
from sim.learning.network import (
    LAYER_COST,
    MOVE_COST,
    ROW_COST,
    add_to,
    backward,
    backward_from_move,
    forget,
)
from sim.learning.policy import (
    imagine,
    imagine_move,
    look_at,
    looks_ahead,
    observe,
    sample,
    soften,
    weigh,
    worth,
)
from sim.learning.teacher import RIVALS, Teacher, candidate_of, consult
from sim.learning.vectors import Vector, address_of, copy_memory, plus, read, record_at, write
from sim.records.operations import clear
from sim.records.slots import MOST_SEATS, slot_of

MOST_STEPS, MOST_INPUTS, MOST_OPTIONS = 1 << 12, 1 << 21, 1 << 17  # In one game.
GAIN, BRANCH_GAIN = 10.0, 5.0  # Factors on an advantage, and on a branch's gain.
WIN_GAIN, LEAD_GAIN = 10.0, 2.0  # On what the search finds, for each head.
SHRINKING = 1.5  # On a branch's logits.
BRANCHING, SEARCHING = 0.06, 0.05  # The shares of decisions at which other moves are tried.
INPUT_WORDS, OPTION_WORDS = slot_of(Input).words, slot_of(Option).words
SLIGHT = 1e-4  # A pull that is not worth following.


class Schedule:
    """The settings that change as training goes on."""

    rate: float
    decay: float  # The λ of TD(λ).
    entropy: float
    floor: float  # A pull towards even chances. Unlike entropy, it can revive a dead move.
    slips: float


class Step:
    """One position of the game in play, with all that its gradient needs."""

    look: Look
    seat: int
    first_input: int  # Of those that moved its seat's sight on from that seat's last step.
    end_input: int
    first_option: int
    count: int
    chosen: int
    pick: int
    pick_place: int
    win: float  # In VALUE, what its mover expected. In BRANCHES, what the other move got.
    lead: float
    is_over: bool  # Its move ended the game, which needs no network to judge.
    is_searched: bool  # Its move was only tried by the search.
    error: float  # What the search found that move to gain, beyond what was expected.
    padding: Annotated[list[int], 3]  # To a whole number of cache lines.


class Lane:
    gradient: Gradient
    sights: Annotated[list[Sight], MOST_SEATS]
    later_slopes: Annotated[list[Vector], MOST_SEATS]
    slope: Vector
    steps: Annotated[list[Step], MOST_STEPS]
    run: Episodes
    branch: Position
    teacher: Teacher
    step_count: int
    input_count: int
    option_count: int
    inputs: Annotated[list[Input], MOST_INPUTS]
    options: Annotated[list[Option], MOST_OPTIONS]


lane_at, schedule_at = record_at(Lane), record_at(Schedule)


def play_lane(
    model_address: int, lane_address: int, settings: int, decisions: int, work: int
) -> None:
    """Play and learn, until the lane has made so many decisions or done so much work.

    It takes addresses, since numba is slow to take a large record from Python.
    """
    model, lane, schedule = model_at(model_address), lane_at(lane_address), schedule_at(settings)
    run = lane.run
    while run.decisions < decisions and run.space.work < work:
        begin(model, run)
        begin_steps(model, lane)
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


def begin_steps(model: Model, lane: Lane) -> None:
    lane.step_count = lane.input_count = lane.option_count = 0
    for seat in range(model.players):
        forget(model, lane.sights[seat])
        clear(lane.later_slopes[seat])


def has_room(lane: Lane) -> bool:
    """Tell whether there is room for all the steps of one more decision."""
    has_inputs = lane.input_count < MOST_INPUTS - 4 * MOST_CHANNELS * (RIVALS + 3)
    has_options = lane.option_count < MOST_OPTIONS - MAX_MOVES
    return lane.step_count < MOST_STEPS - RIVALS - 1 and has_inputs and has_options


@kept_apart
def note(model: Model, lane: Lane, seat: int, words: Any, last_move: int) -> None:
    """Have a seat observe a position, and keep the inputs for its next step."""
    space = lane.run.space
    observe(model, space, lane.sights[seat], seat, words, last_move)
    kept = address_of(lane.inputs[lane.input_count])
    copy_memory(kept, address_of(space.inputs), INPUT_WORDS * space.input_count)
    lane.input_count += space.input_count


@kept_apart
def weigh_moves(model: Model, lane: Lane, pick: int) -> None:
    run, space, seat = lane.run, lane.run.space, lane.run.game.state[0]
    imagine(model, space, address_of(run.game.state))
    note(model, lane, seat, space.world, 0)
    weigh(model, space, lane.sights[seat], pick, lane.steps[lane.step_count].look)


@kept_apart
def add_step(lane: Lane, pick: int, options: int) -> Step:
    """Close the step whose look and inputs have been filled in, keeping so many options."""
    space, step = lane.run.space, lane.steps[lane.step_count]
    step.first_input = lane.steps[lane.step_count - 1].end_input if lane.step_count else 0
    step.end_input, step.first_option, step.count = lane.input_count, lane.option_count, options
    step.seat, step.pick, step.is_over, step.is_searched = space.world[0], pick, False, False
    kept = address_of(lane.options[lane.option_count])
    copy_memory(kept, address_of(space.options), OPTION_WORDS * options)
    lane.step_count, lane.option_count = lane.step_count + 1, lane.option_count + options
    return step


def add_step_after(model: Model, lane: Lane, words: Any, move: int) -> Step:
    """Add a step for the position that one of the moves has led to."""
    space, seat = lane.run.space, lane.run.space.world[0]
    note(model, lane, seat, words, move)
    look_at(model, space, lane.sights[seat], seat, NO_PICK, lane.steps[lane.step_count].look)
    step = add_step(lane, NO_PICK, 0)
    step.is_over = words[0] == GAME_OVER
    return step


def decide(model: Model, lane: Lane, schedule: Schedule, pick: int) -> None:
    run, space, win, lead = lane.run, lane.run.space, 0.0, 0.0
    weigh_moves(model, lane, pick)
    if lane.teacher.address and uniform(space.rng) < SEARCHING:
        add_searched_steps(model, lane, pick)
    soften(space, 1.0)
    chosen = sample(space)
    for place in range(space.moves.count):
        win += space.options[place].chance * space.options[place].win
        lead += space.options[place].chance * space.options[place].lead
    if looks_ahead(model) and uniform(space.rng) < schedule.slips:
        chosen = below(space.rng, space.moves.count)
    play(run, run.game, space.moves.move[chosen])
    if looks_ahead(model):
        step = add_step_after(model, lane, run.game.state, space.moves.move[chosen])
    else:
        step = add_step(lane, pick, space.moves.count)
    step.chosen, step.win, step.lead = chosen, win, lead


def add_searched_steps(model: Model, lane: Lane, pick: int) -> None:
    space, teacher = lane.run.space, lane.teacher
    draw = below(space.rng, DRAWS)
    for index in range(consult(model, teacher, lane.run, pick)):
        move = candidate_of(teacher, index).move
        imagine_move(model, space, move, draw)
        step = add_step_after(model, lane, space.after, move)
        step.is_searched, step.error = True, teacher.errors[index]


def branch(model: Model, lane: Lane, pick: int) -> None:
    """Make the base bot's move. Now and then, first play the game out after another."""
    run, space = lane.run, lane.run.space
    if uniform(space.rng) < BRANCHING:
        weigh_moves(model, lane, pick)
        soften(space, 1.0)
        step = add_step(lane, pick, space.moves.count)
        for place in range(space.moves.count):
            if space.moves.move[place] == pick:
                step.pick_place, space.options[place].chance = place, 0.0
        step.chosen = sample(space)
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
    run, look = lane.run, step.look
    win, lead = run.wins[step.seat] - look.win, run.leads[step.seat] - look.lead
    clear(lane.slope)
    if step.is_over:
        win = lead = step.error = 0.0
    if step.is_searched:
        win, lead = WIN_GAIN * step.error * look.win * (1 - look.win), LEAD_GAIN * step.error
    elif model.method == Method.BRANCHES:
        pull_branch(model, lane, step)
    else:
        if model.method == Method.POLICY:
            pull_policy(model, lane, schedule, step, worth(model, win, lead))
        run.wins[step.seat] = step.win + schedule.decay * win
        run.leads[step.seat] = step.lead + schedule.decay * lead
    backward(model, lane.gradient, look, step.pick, 2 * model.win_share * win, lead, lane.slope)
    pull_inputs(lane, step)


def pull_inputs(lane: Lane, step: Step) -> None:
    """An input stays in its seat's sight, so it takes the slopes of all that seat's later steps."""
    slope = plus(read(lane.later_slopes[step.seat]), 1.0, read(lane.slope))
    write(lane.later_slopes[step.seat], slope)
    for index in range(step.first_input, step.end_input):
        add_to(lane.gradient, lane.inputs[index].row, lane.inputs[index].amount, slope)
    inputs = step.end_input - step.first_input
    lane.run.space.work += LAYER_COST + ROW_COST * inputs + MOVE_COST * step.count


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


def pull_move(model: Model, lane: Lane, step: Step, place: int, pull: float) -> None:
    option = lane.options[step.first_option + place]
    backward_from_move(model, lane.gradient, step.look, option, step.pick, pull, lane.slope)
