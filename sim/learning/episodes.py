"""A training game: its state, its seats and its result, whatever is learned from it."""

from typing import Annotated, Any

import numpy as np

from sim.engine.bridge import NO_PICK, Operation
from sim.engine.handicap import Handicap, Items, narrow_to_owed, strike
from sim.kernel.chance import Rng, below, keyed, next_bits, start, uniform
from sim.kernel.game import GAME_OVER, kept_apart
from sim.kernel.moves import Moves, is_offered
from sim.learning.model import MOST_WORDS, Model, Streams, Workspace
from sim.learning.policy import (
    add_scores,
    imagine,
    lead_of,
    operate,
    own_workspace,
    raw_lead,
    renew,
)
from sim.learning.vectors import address_of, call, copy_memory
from sim.records.operations import copy_record
from sim.records.slots import MOST_SEATS

MOST_RIVALS = 8
STALLING = 2.0  # Usual leads that every seat loses if a game stalls. Its points still count.
LISTING_COST, LONG_LIST = 12, 16  # The work of listing a move; and the most moves that count.
SLIPS = 0.1  # The share of random moves in a survey's games.


class Seated:
    """A bot as the play loop would call it."""

    address: int  # 0 for none.
    knobs: int  # The address of its knobs as a game begins.
    words: int
    cost: int  # The work of one call, beyond that of a quick bot.
    handicap: Handicap


class Position:
    """All that a branch must copy, to play on from here and leave the game itself alone."""

    state: Annotated[list[int], MOST_WORDS]
    luck: Streams
    rngs: Annotated[list[Rng], MOST_SEATS]
    memories: int  # The address of the first seat's knobs.
    moves_made: int


class Episodes:
    """A series of training games. Each is a function of `key`, its number and the model."""

    space: Workspace
    game: Position
    key: np.uint64
    number: int
    memory_words: int  # From one seat's knobs to the next's.
    base: Seated  # Its handicap is the learner's.
    rival_count: int  # With none, the learner plays itself.
    rivals: Annotated[list[Seated], MOST_RIVALS]
    seats: Annotated[list[int], MOST_SEATS]  # Each one's rival, or LEARNER.
    struck: Moves
    wins: Annotated[list[float], MOST_SEATS]
    leads: Annotated[list[float], MOST_SEATS]

    decisions: int  # These add up until the trainer reads them.
    lead_count: int
    lead_total: float
    lead_squares: float
    learners_wins: float


LEARNER = -1


def bot_in(run: Episodes, seat: int) -> Seated:
    return run.base if run.seats[seat] == LEARNER else run.rivals[run.seats[seat]]


def memory_of(run: Episodes, position: Position, seat: int) -> int:
    return position.memories + 8 * seat * run.memory_words


@kept_apart
def begin(model: Model, run: Episodes) -> None:
    space, game = run.space, run.game
    start(space.rng, keyed(run.key, run.number))
    renew(model, game.luck, space.rng)
    learners_seat = below(space.rng, model.players)
    for seat in range(model.players):
        is_learner = run.rival_count == 0 or seat == learners_seat
        run.seats[seat] = LEARNER if is_learner else below(space.rng, run.rival_count)
        start(game.rngs[seat], next_bits(space.rng))
        bot = bot_in(run, seat)
        copy_memory(memory_of(run, game, seat), bot.knobs, bot.words)
    game.moves_made = 0
    operate(space, Operation.SET_UP, 0, game.state, game.luck)


def copy_position(model: Model, run: Episodes, target: Position, source: Position) -> None:
    copy_memory(address_of(target.state), address_of(source.state), model.state_words)
    copy_record(target.luck, source.luck)
    target.moves_made = source.moves_made
    for seat in range(model.players):
        copy_record(target.rngs[seat], source.rngs[seat])
        words = bot_in(run, seat).words
        copy_memory(memory_of(run, target, seat), memory_of(run, source, seat), words)


def play(run: Episodes, position: Position, move: int) -> None:
    operate(run.space, Operation.PLAY, move, position.state, position.luck)
    position.moves_made += 1


def ask_taken(position: Position, space: Workspace, move: int, items: Items, order: Any) -> None:
    """Stand in for `note_taken`, which only the game's own build can run."""
    copy_record(order.items, items)
    operate(space, Operation.TAKE, move, position.state, position.luck)


@kept_apart
def reach_choice(model: Model, run: Episodes, position: Position) -> bool:
    """Make any forced moves, and tell whether a seat then has a choice, in `run.space.moves`."""
    moves = run.space.moves
    while position.state[0] != GAME_OVER and position.moves_made < model.longest:
        operate(run.space, Operation.LIST, 0, position.state, position.luck)
        run.space.work += LISTING_COST * min(moves.count, LONG_LIST)
        handicap = bot_in(run, position.state[0]).handicap
        if handicap.is_set:
            strike(position, run.space, moves, handicap, run.struck, run.space.order)
            # In training, a nudge may come any number of times, and whatever the bot would choose.
            if handicap.eagerness > 0 and uniform(run.space.rng) < handicap.eagerness:
                narrow_to_owed(position, run.space, moves, handicap, run.space.order)
        if moves.count > 1:
            return True
        play(run, position, moves.move[0])
    return False


def call_bot(space: Workspace, bot: int, state: int, moves: Moves, knobs: int, rng: Rng) -> int:
    """Call a bot, and count its work, with that of any network that it runs."""
    own = own_workspace()
    own.call_cost, own.move_cost = space.call_cost, space.move_cost
    own.work = space.move_cost * min(moves.count, LONG_LIST)
    move: int = call(bot, state, space.rules, address_of(moves), knobs, address_of(rng))
    space.work += own.work
    return move


@kept_apart
def ask(run: Episodes, position: Position) -> int:
    """Give the move of the mover's bot: its rival's, or the base bot's pick if there is one."""
    space, seat = run.space, position.state[0]
    bot, rng = bot_in(run, seat), position.rngs[seat]
    if bot.address == 0:
        return NO_PICK
    state, memory = address_of(position.state), memory_of(run, position, seat)
    move: int = call_bot(space, bot.address, state, space.moves, memory, rng)
    space.work += bot.cost
    return (
        move if is_offered(space.moves, move) else space.moves.move[below(rng, space.moves.count)]
    )


def is_learners_turn(run: Episodes) -> bool:
    return run.seats[run.game.state[0]] == LEARNER


@kept_apart
def score(model: Model, run: Episodes, position: Position) -> None:
    """Fill in each seat's win and lead. A game that stalls is as bad as a heavy loss for all."""
    space, is_over = run.space, position.state[0] == GAME_OVER
    operate(space, Operation.SCORE, 0, position.state, position.luck)
    for seat in range(model.players):
        run.wins[seat] = space.order.wins[seat] if is_over else 0.0
        run.leads[seat] = lead_of(model, space, seat) - (0.0 if is_over else STALLING)


def finish(model: Model, run: Episodes) -> None:
    score(model, run, run.game)
    run.number += 1
    for seat in range(model.players):
        run.learners_wins += run.wins[seat] * (run.seats[seat] == LEARNER)
    if run.game.state[0] == GAME_OVER:
        for seat in range(model.players):
            lead = raw_lead(model, run.space, seat)
            if model.spread < 1e12:  # One vast score must not squeeze all the others.
                lead = min(
                    max(lead, model.centre - 5 * model.spread), model.centre + 5 * model.spread
                )
            run.lead_count += 1
            run.lead_total += lead
            run.lead_squares += lead * lead


class Sample:
    """What a survey has gathered."""

    filled: int
    longest: int
    share: float  # Of the decisions, at which a position is kept.


def survey(model: Model, run: Episodes, sample: Sample, states: Any, changes: Any) -> None:
    """Play one game, and keep some of its positions as their movers may imagine them.

    `changes` counts, for each seat and word, the kept positions in which the redeal changed it.
    """
    space, game, filled = run.space, run.game, sample.filled
    begin(model, run)
    while reach_choice(model, run, game):
        viewer, move = game.state[0], ask(run, game)
        if move == NO_PICK or uniform(space.rng) < SLIPS:
            move = space.moves.move[below(space.rng, space.moves.count)]
        if uniform(space.rng) < sample.share and filled < len(states):
            imagine(model, space, address_of(game.state))
            add_scores(model, space, viewer, space.world, move)
            copy_memory(address_of(states[filled]), address_of(space.world), states.shape[1])
            for word in range(model.state_words):
                changes[viewer, word] += space.world[word] != game.state[word]
            filled += 1
        play(run, game, move)
        run.decisions += 1
    sample.filled = filled
    if game.state[0] == GAME_OVER:
        sample.longest = max(sample.longest, game.moves_made)
    finish(model, run)
