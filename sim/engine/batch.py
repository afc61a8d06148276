"""Many games in step. Each is played on, by the one loop, until it waits for Python again.

A `Play` is large, so all the games share one, and keep between steps only what they must.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sim.engine import loop
from sim.engine.lineup import Links, Player, knowing_items, line_up_of, records_of
from sim.engine.loop import (
    OUTSIDE,
    WAIT,
    LineUp,
    advance,
    begin,
    keep_knobs,
    recall_knobs,
    seat_bots,
)
from sim.engine.match import Builds
from sim.engine.python_build import python_rules
from sim.engine.python_calls import ONE_AT_A_TIME
from sim.engine.rows import Rows, rows_from, write_result
from sim.jit import hooks
from sim.jit.translate.bailing import Bail
from sim.kernel.chance import Luck, Rng
from sim.kernel.game import GAME_OVER, Function, Game
from sim.records.operations import as_python, copy_record, new
from sim.records.slots import PerSeat

NO_GAME = -1
NEW = -1  # The count of a game that has not begun. One that is over has 0.


class Kept:
    moves_made: int
    luck: Luck
    rngs: PerSeat[Rng]


class Games(NamedTuple):
    """Arrays with a row for each game."""

    numbers: Any
    states: Any
    kept: Any
    memories: Any  # Each seat's knobs, as words.
    moves: Any
    counts: Any
    chosen: Any


def step_games(
    jobs: Any,
    rule_sets: Any,
    line_up: LineUp,
    plays: Any,
    knobs: Any,
    rows: Rows,
    games: Games,
    is_moving: bool,
) -> int:
    """Make the chosen moves and play on. If one is illegal, change nothing and give its row.

    Unless it `is_moving`, it only begins new games, and fills in lists that had too little room.
    """
    job, rules, play = jobs[0], rule_sets[0], plays[0]
    for index in range(len(games.counts) * is_moving):
        if games.counts[index] > 0 and not is_listed(games, index):
            return index
    for index in range(len(games.counts)):
        count = games.counts[index]
        if count == 0 or (count > 0 and not is_moving and games.moves[index, count - 1] != WAIT):
            continue
        job.game = games.numbers[index]
        if count == NEW:
            seat_bots(play, line_up, 0, knobs, job.game)
            begin(play, rules, job)
        else:
            take_up(play, rules, knobs, games, index)
        play.given = int(games.chosen[index]) if is_moving else WAIT
        advance(play, rules, job, knobs, rows)
        if play.state.to_move == GAME_OVER or play.moves_made >= rules.max_moves:
            write_result(play, rules, play.state.to_move == GAME_OVER, index, rows)
            play.moves.count = 0
        put_down(play, rules, knobs, games, index)
    return NO_GAME


def is_listed(games: Games, index: int) -> bool:
    is_legal = False
    for place in range(games.counts[index]):
        is_legal |= games.moves[index, place] == games.chosen[index]
    return is_legal


def take_up(play: Any, rules: Any, knobs: Any, games: Games, index: int) -> None:
    kept = games.kept[index]
    copy_record(play.state, games.states[index])
    copy_record(play.luck, kept.luck)
    play.moves_made = int(kept.moves_made)
    for seat in range(rules.players):
        if play.seats[seat].bot != OUTSIDE:
            copy_record(play.seats[seat].rng, kept.rngs[seat])
            recall_knobs(knobs, seat, games.memories[index, seat], play.seats[seat].words)


def put_down(play: Any, rules: Any, knobs: Any, games: Games, index: int) -> None:
    kept, count = games.kept[index], play.moves.count
    copy_record(games.states[index], play.state)
    copy_record(kept.luck, play.luck)
    kept.moves_made = play.moves_made
    for seat in range(rules.players):
        if play.seats[seat].bot != OUTSIDE:
            copy_record(kept.rngs[seat], play.seats[seat].rng)
            keep_knobs(knobs, seat, games.memories[index, seat], play.seats[seat].words)
    for place in range(min(max(count, games.counts[index]), games.moves.shape[1])):
        games.moves[index, place] = play.moves.move[place] if place < count else WAIT
    games.counts[index] = count


def redeal_games(rule_sets: Any, states: Any, rngs: Any) -> None:
    for index in range(len(states)):
        if states[index].to_move != GAME_OVER:
            hooks.redeal(states[index], rule_sets[0], states[index].to_move, rngs[0])


class BatchStepper:
    """Steps a batch, compiled if possible and otherwise as Python. `players` has one per seat."""

    def __init__(
        self,
        game: Game,
        rules: Any,
        players: Sequence[Player],
        seed: int,
        stop: Any,
        on_compile: Callable[[], None],
    ) -> None:
        players = knowing_items(game, rules, players)
        self.game, self.rules, self.players = game, rules, players
        self.builds, self.job = Builds(game, players, stop), loop.new_job(seed)
        self.builds.on_compile = on_compile
        self.compiled = None if self.builds.translation.refusal else self.builds.compiled
        if self.compiled:
            line_up = self.compiled.line_up(players)
        else:
            links = Links(game, lambda _: 0, stop, 0)
            line_up = line_up_of(players, records_of(game, players), links)
        self.line_up = line_up._replace(seating=np.arange(len(players))[None])
        knobs = self.compiled and self.compiled.knob_rows(len(players))
        self.fixed = self.job, rules, self.line_up, new(loop.play_record(game)), knobs
        self.loop: Function | None = None
        self.redeal: Function | None = None

    @cached_property
    def python_rules(self) -> Any:
        return python_rules(self.game, self.rules)

    def compile(self, games: Games, rows: Rows) -> None:
        if self.compiled:
            self.loop = self.compiled.compiled(step_games, (*self.fixed, rows, games, False))

    def step(self, games: Games, rows: Rows, is_moving: bool) -> int:
        """Run `step_games`. A game that compiled code gives up is stepped as Python."""
        if not (self.compiled and self.loop):
            return self.step_as_python(games, rows, is_moving)
        while True:
            with suppress(Bail), self.compiled.in_play(lambda: self.python_rules):
                return self.loop(*self.fixed, rows, games, is_moving)  # type: ignore[no-any-return]
            row = int(np.flatnonzero(games.numbers == self.job[0].game)[0])
            given_up = Games(*(array[row : row + 1] for array in games))
            self.step_as_python(given_up, rows_from(rows, row), is_moving)
            games, rows = Games(*(array[row + 1 :] for array in games)), rows_from(rows, row + 1)
            if not len(games.counts):
                return NO_GAME

    def step_as_python(self, games: Games, rows: Rows, is_moving: bool) -> int:
        python = self.builds.python
        with ONE_AT_A_TIME, python.watched():
            knobs = python.seat_in_order()
            fixed = self.job, [self.python_rules], self.line_up, [python.play], knobs
            return python.link(step_games)(*fixed, rows, games, is_moving)  # type: ignore[no-any-return]

    def redealt(self, states: Any, rngs: Any) -> Any:
        """Copy the states, with all that the seat to move cannot see drawn afresh."""
        if self.compiled:
            arguments = self.rules, states.copy(), rngs
            self.redeal = self.redeal or self.compiled.compiled(redeal_games, arguments)
            with suppress(Bail), self.compiled.in_play(lambda: self.python_rules):
                self.redeal(*arguments)
                return arguments[1]
        worlds, rng = states.copy(), as_python(rngs[0])
        with ONE_AT_A_TIME, self.builds.python.watched():
            for world in (world for world in worlds if world.to_move != GAME_OVER):
                state = as_python(world)
                redeal = self.builds.python.parts.hooks[hooks.redeal]
                redeal(state, self.python_rules, state.to_move, rng)
                copy_record(world, state)
        copy_record(rngs[0], rng)
        return worlds
