"""The loop of `stepping`, bound to a game. A step that compiled code gives up is made as Python."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from sim.kernel import hooks, loop
from sim.kernel.cast import ONE_AT_A_TIME, Cast
from sim.kernel.game import GAME_OVER, Function, Game
from sim.kernel.players import Player, line_up_of, records_of, widest
from sim.kernel.python.build import PythonBuild, python_rules
from sim.kernel.records import as_python, copy_record, new
from sim.kernel.rows import Rows, rows_from
from sim.kernel.stepping import NO_GAME, Games, redeal_games, step_games
from sim.kernel.translate.bailing import Bail
from sim.kernel.translation import Translation


class Lockstep:
    """`players` has one for each seat."""

    def __init__(
        self,
        game: Game,
        rules: Any,
        players: Sequence[Player],
        seed: int,
        stop: Any,
        on_compile: Callable[[], None],
    ) -> None:
        self.game, self.rules, self.players, self.stop = game, rules, players, stop
        self.translation, records = Translation(game, players), records_of(game, players)
        self.cast = (
            None
            if self.translation.refusal
            else Cast(game, players, self.translation, on_compile=on_compile)
        )
        addresses = self.cast.addresses if self.cast else dict.fromkeys(records, 0)
        line_up = line_up_of(players, records, addresses, stop)
        self.line_up = line_up._replace(seating=np.arange(len(players))[None])
        self.job = new(loop.Job)
        self.job["seed"], self.job["repeats"] = seed, 1
        knobs = np.zeros((len(players), widest(players, records)), np.int64)
        self.fixed = self.job, rules, self.line_up, new(loop.play_record(game)), knobs
        self.loop: Function | None = None
        self.redeal: Function | None = None

    @cached_property
    def python(self) -> PythonBuild:
        return PythonBuild(self.game, self.players, self.stop)

    @cached_property
    def python_rules(self) -> Any:
        return python_rules(self.game, self.rules)

    def compile(self, games: Games, rows: Rows) -> None:
        if self.cast:
            self.loop = self.cast.compiled(step_games, (*self.fixed, rows, games, False))

    def step(self, games: Games, rows: Rows, is_moving: bool) -> int:
        """Gives the first row whose chosen move is not legal, and then changes nothing."""
        if not (self.cast and self.loop):
            return self.step_as_python(games, rows, is_moving)
        while True:
            with suppress(Bail), self.cast.in_play(lambda: self.python_rules):
                return self.loop(*self.fixed, rows, games, is_moving)  # type: ignore[no-any-return]
            row = int(np.flatnonzero(games.numbers == self.job[0].game)[0])
            self.step_as_python(
                Games(*(own[row : row + 1] for own in games)), rows_from(rows, row), is_moving
            )
            games, rows = Games(*(own[row + 1 :] for own in games)), rows_from(rows, row + 1)
            if not len(games.counts):
                return NO_GAME

    def step_as_python(self, games: Games, rows: Rows, is_moving: bool) -> int:
        python, knobs = self.python, [None] * len(self.players)
        with ONE_AT_A_TIME, python.watched():
            python.seat_bots(python.play, self.line_up, 0, knobs)
            fixed = self.job, [self.python_rules], self.line_up, [python.play], knobs
            return python.link(step_games)(*fixed, rows, games, is_moving)  # type: ignore[no-any-return]

    def redealt(self, states: Any, rngs: Any) -> Any:
        """A copy, with all that the seat to move cannot see drawn afresh."""
        if self.cast:
            arguments = self.rules, states.copy(), rngs
            self.redeal = self.redeal or self.cast.compiled(redeal_games, arguments)
            with suppress(Bail), self.cast.in_play(lambda: self.python_rules):
                self.redeal(*arguments)
                return arguments[1]
        worlds, rng = states.copy(), as_python(rngs[0])
        with ONE_AT_A_TIME, self.python.watched():
            for world in (world for world in worlds if world.to_move != GAME_OVER):
                state = as_python(world)
                self.python.parts.hooks[hooks.redeal](state, self.python_rules, state.to_move, rng)
                copy_record(world, state)
        copy_record(rngs[0], rng)
        return worlds
