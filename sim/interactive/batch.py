"""Thousands of games in step, as NumPy arrays."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any

import numpy as np

from sim.config.parse import whole
from sim.engine.batch import NEW, NO_GAME, BatchStepper, Games, Kept
from sim.engine.compiled_build import slow_lines
from sim.engine.loop import WAIT
from sim.engine.rows import blank_rows
from sim.errors import InputError, PlayError
from sim.interactive.table import seats_of
from sim.kernel.chance import Rng, start
from sim.mistakes import mistake_of
from sim.records.operations import layout, new
from sim.records.slots import widened
from sim.system.machine import memory
from sim.system.threads import off_main_thread

FIRST_WIDTH, MOST_GAMES = 4, 10**8


class Batch:
    """Thousands of games that Python plays in step, through NumPy arrays with a row for each game.

    `bots` has a bot or None for each seat, and its last entry fills the rest. Python plays the
    seats with None, by `moves` and `play`, and forced moves are made without asking. Row n starts
    as game n of a run with this seed. The arrays `states`, `numbers`, `counts`, `scores` and `wins`
    are views that the next `play` or `restart` changes, so copy what you want to keep.
    """

    def __init__(
        self,
        game: object,
        size: int | str = 4096,
        *,
        players: int | str | None = None,
        seed: int | str | None = None,
        rules: Mapping[str, object] | None = None,
        bots: Sequence[object] | None = None,
        plugins: object = None,
    ) -> None:
        from sim.system.progress import ProgressBar
        from sim.verification.checks import quick_check

        self._seats = seats = seats_of(game, players, seed, rules, bots, plugins)
        self.size, self.rules = whole(size, "size", 1, MOST_GAMES), seats.rules[0]
        with closing(ProgressBar(shown=True)) as self._bar:
            quick_check(seats.game, seats.experiment, self._bar)
            off_main_thread(self._set_up)
        games, results = self._games, self._rows.seats
        self.states = read_only(games.states).view(np.recarray)
        self.numbers, self.counts = read_only(games.numbers), read_only(games.counts)
        self.scores, self.wins = read_only(results["score"]), read_only(results["win"])
        self._begun = self.size
        self._step(is_moving=False)

    @property
    def is_over(self) -> Any:
        return self.counts == 0

    def moves(self) -> Any:
        """Give the legal moves, in a row for each game: its `counts` moves, and then -1s."""
        return read_only(self._games.moves[:, : max(self._widest, 1)])

    def play(self, moves: Any) -> None:
        """Make one move in each game that is not over. If any is illegal, none is made."""
        chosen = np.asarray(moves)
        if chosen.dtype.kind not in "biu" or chosen.shape not in ((), (self.size,)):
            raise InputError(f"moves must be {self.size:,} whole numbers, one for each game")
        self._games.chosen[:] = chosen
        self._step(is_moving=True)

    def restart(self) -> None:
        """Begin the next games in the rows that are over. Read their `wins` first."""
        (rows,) = np.nonzero(self.is_over)
        self._games.numbers[rows] = self._begun + np.arange(len(rows))
        self._games.counts[rows], self._begun = NEW, self._begun + len(rows)
        self._rows.seats["score"][rows] = self._rows.seats["win"][rows] = 0
        self._step(is_moving=False)

    def views(self) -> Any:
        """Copy `states`, with all that the seat to move cannot see drawn afresh."""
        return self._stepper.redealt(self._games.states, self._rng).view(np.recarray)

    def __repr__(self) -> str:
        return f"{self.size:,} games of {self._seats.game.name}, {self.is_over.sum():,} over"

    def _set_up(self) -> None:
        game, players, size = self._seats.game, self._seats.players, self.size
        self._stop, self._searches = np.zeros(1, np.int64), any(p.rollout for p in players)
        seed, rules = self._seats.experiment.seed, self._seats.rules
        self._stepper = stepper = BatchStepper(
            game, rules, players, seed, self._stop, self._bar.compiling
        )
        for line in slow_lines(game.name, stepper.builds.translation):
            self._bar.say(line)
        memories = size, len(players), stepper.line_up.words.max()
        if size * (layout(game.state).itemsize + 8 * memories[1] * memories[2]) > memory() / 2:
            raise InputError(f"a batch of {size:,} games would not fit in memory. Take fewer")
        self._games = Games(
            numbers=np.arange(size),
            states=new(game.state, size),
            kept=new(widened(Kept, game.players[1]), size),
            memories=np.zeros(memories, np.int64),
            moves=np.full((size, FIRST_WIDTH), WAIT),
            counts=np.full(size, NEW),
            chosen=np.zeros(size, np.int64),
        )
        self._games.memories[:] = stepper.line_up.knobs
        self._rows, self._rng = blank_rows(game, *memories[:2]), new(Rng)
        start(self._rng[0], seed)
        stepper.compile(self._games, self._rows)

    def _step(self, *, is_moving: bool) -> None:
        if self._stop[0]:
            raise PlayError("this batch failed, or was interrupted, in a move. Make a new one")
        games = self._games
        step = partial(self._stepper.step, games, self._rows, is_moving)
        try:
            row = off_main_thread(step, partial(self._stop.fill, 1)) if self._searches else step()
        except Exception as error:
            self._stop[0], mistake = True, mistake_of(error)
            raise PlayError(
                f"game {self._stepper.job[0].game} failed: {mistake.heading}"
            ) from error
        if row != NO_GAME:
            raise InputError(
                f"{games.chosen[row]} is not a legal move in row {row}, which has "
                f"{games.moves[row, : games.counts[row]].tolist()}. No move was made"
            )
        self._widest = int(games.counts.max())
        if (more := self._widest - games.moves.shape[1]) > 0:
            wider = np.pad(games.moves, [(0, 0), (0, more)], constant_values=WAIT)
            self._games = games._replace(moves=wider)
            self._step(is_moving=False)


def read_only(array: Any) -> Any:
    view = array.view()
    view.flags.writeable = False
    return view
