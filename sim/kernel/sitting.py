"""One game, a move at a time. It has the same luck and bots as the game of its number in a run.

The rules run uncompiled, so it starts at once and a debugger works. Only a search is compiled.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from sim.kernel import hooks, loop
from sim.kernel.cast import Cast
from sim.kernel.game import GAME_OVER, Game
from sim.kernel.linking import Linker
from sim.kernel.players import Player, line_up_of, widest, with_rollouts
from sim.kernel.records import new
from sim.kernel.rows import Rows, blank_rows, write_result


class Sitting:
    def __init__(
        self,
        game: Game,
        rules: Any,
        seated: Sequence[Player],
        on_compile: Callable[[], None] = lambda: None,
    ) -> None:
        self.game, self.rules, self.seated = game, rules[0], seated
        searchers = with_rollouts([player for player in seated if player.rollout])
        self.cast = Cast(game, seated, {player.bot for player in searchers}, on_compile=on_compile)
        self.stop = np.zeros(1, np.int64)
        line_up = line_up_of(seated, self.cast.records, self.cast.addresses, self.stop)
        self.line_up = line_up._replace(seating=np.arange(len(seated))[None])
        self.knobs = np.zeros((len(seated), widest(seated, self.cast.records)), np.int64)
        self.play = new(loop.play_record(game.state))[0]
        self.state, self.linker = self.play.state, self.make_linker()
        self.parts = self.linker.verbatim

    def make_linker(self) -> Linker:
        return self.cast.linker()

    def begin(self, seed: int, number: int) -> None:
        self.seed, self.number = seed, number
        job = new(loop.Job)[0]
        job.seed, job.game, job.repeats = seed, number, 1
        loop.seat_bots(self.play, self.line_up, 0, self.knobs)
        self.linker.link(loop.begin)(self.play, self.rules, job)

    @property
    def is_finished(self) -> bool:
        return bool(self.state.to_move == GAME_OVER)

    @property
    def is_over(self) -> bool:
        return self.is_finished or bool(self.play.moves_made >= self.rules.max_moves)

    def moves(self) -> list[int]:
        moves = self.play.moves
        moves.count = 0
        if not self.is_over:
            self.parts[hooks.list_moves](self.state, self.rules, moves)
            if moves.count == 0:
                raise ValueError(loop.NO_MOVE)
        return list(moves.move[: moves.count].tolist())

    def choice(self) -> int:
        """The move of the bot whose turn it is."""
        first, *others = self.moves()
        if not others:
            return first
        try:
            return int(self.linker.link(loop.choose)(self.play, self.rules, self.knobs))
        except Exception as error:
            raise self.cast.cause_of(error) from None

    def make(self, move: int) -> None:
        self.parts[hooks.play_move](self.state, self.rules, move, self.play.luck)
        self.play.moves_made += 1

    def result(self) -> Rows:
        rows = blank_rows(self.game, 1, len(self.seated))
        self.linker.link(write_result)(self.play, self.rules, self.is_finished, 0, rows)
        return rows
