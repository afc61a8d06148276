"""Plays one position out to the end many times, which gives each seat's chance of winning."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sim.engine.lineup import Player, has_copies
from sim.engine.loop import LineUp, advance, begin, new_job, play_record, seat_bots
from sim.engine.match import Builds, Stopped
from sim.engine.python_build import python_rules
from sim.engine.python_calls import ONE_AT_A_TIME
from sim.engine.rows import Rows, blank_rows, write_result
from sim.jit import hooks
from sim.kernel.game import GAME_OVER, Function, Game
from sim.mistakes import blaming
from sim.records.operations import copy_record, new
from sim.stats.copies import with_copies_marked
from sim.stats.estimate import Estimate
from sim.system.threads import in_threads

if TYPE_CHECKING:
    import pandas as pd

WHOLE_TRUTH = -1  # In the place of the seat from whose view the games are played.
GAMES_A_CHUNK = 2000


class Start:
    """How each playout begins, apart from its state."""

    moves_made: int
    viewer: int  # What this seat cannot see is drawn afresh, unless it is WHOLE_TRUTH.


class Position(NamedTuple):
    """Arrays of one record each, as compiled code takes them."""

    rules: Any
    states: Any
    starts: Any

    @classmethod
    def of(cls, game: Game, rules: Any, state: Any, moves_made: int, viewer: int) -> "Position":
        states, starts = new(game.state), new(Start)
        copy_record(states[0], state)
        starts[0].moves_made, starts[0].viewer = moves_made, viewer
        return cls(rules, states, starts)


def play_out(
    jobs: Any,
    position: Position,
    line_up: LineUp,
    plays: Any,
    knobs: Any,
    rows: Rows,
    end: int,
    stop: Any,
) -> None:
    """Play the games from the job's own up to `end`, each from one state with luck of its own."""
    job, rules, play, start = jobs[0], position.rules[0], plays[0], position.starts[0]
    while job.game < end and not stop[0]:
        seat_bots(play, line_up, 0, knobs, job.game)
        begin(play, rules, job)
        copy_record(play.state, position.states[0])
        play.moves_made = int(start.moves_made)
        if start.viewer != WHOLE_TRUTH:
            hooks.redeal(play.state, rules, int(start.viewer), play.referee_rng)
        advance(play, rules, job, knobs, rows)
        write_result(play, rules, play.state.to_move == GAME_OVER, job.game - job.first, rows)
        job.game += 1


class Playouts:
    """Plays positions out between `players`, one for each seat: compiled, if the game can be."""

    def __init__(
        self, game: Game, players: Sequence[Player], stop: Any, on_compile: Callable[[], None]
    ) -> None:
        self.game, self.players, self.stop = game, players, stop
        self.builds = Builds(game, players, stop)
        self.builds.on_compile = on_compile
        self.loop: Function | None = None
        if not self.builds.translation.refusal:
            compiled = self.builds.compiled
            self.line_up = compiled.line_up(players)._replace(seating=np.arange(len(players))[None])
            blank = Position(new(game.rules), new(game.state), new(Start))
            examples = self.arguments(new_job(0), blank, self.blank(0), 0)
            self.loop = compiled.compiled(play_out, examples)

    def odds(self, position: Position, seed: int, games: int, jobs: int) -> "pd.DataFrame":
        """Give each seat's `win`, `low` and `high`."""
        import pandas as pd  # Slow to import.

        chunks = [
            range(games)[first : first + GAMES_A_CHUNK] for first in range(0, games, GAMES_A_CHUNK)
        ]
        play = partial(self.wins_in, position, seed)
        wins = np.concatenate(list(in_threads(play, chunks, jobs)))
        rows = pd.DataFrame({"game": range(games)})
        rows = with_copies_marked(rows) if any(map(has_copies, self.players)) else rows
        return odds_table([Estimate.of(rows, of_seat) for of_seat in wins.T])

    def wins_in(self, position: Position, seed: int, games: range) -> Any:
        """Play some games. One that fails compiled is played as Python, which names any mistake."""
        job, rows = new_job(seed, games.start), self.blank(len(games))
        while job[0].game < games.stop:
            if self.loop:
                rules = partial(python_rules, self.game, position.rules)
                with suppress(Exception), self.builds.compiled.in_play(rules):
                    self.loop(*self.arguments(job, position, rows, games.stop))
            end = min(job[0].game + 1, games.stop) if self.loop else games.stop
            self.play_as_python(job, position, rows, end)
            if self.stop[0]:
                raise Stopped
        return rows.seats["win"]

    def try_as_python(self, position: Position, seed: int) -> None:
        """Play one game as Python, which finds a bad index that compiled code would not test."""
        self.play_as_python(new_job(seed), position, self.blank(1), 1)

    def play_as_python(self, job: Any, position: Position, rows: Rows, end: int) -> None:
        if job[0].game == end or self.stop[0]:
            return
        with ONE_AT_A_TIME, blaming(), (python := self.builds.python).watched():
            line_up = LineUp(seating=[range(len(self.players))])
            position = position._replace(rules=[python_rules(self.game, position.rules)])
            room = [python.play], python.seat_in_order()
            python.link(play_out)(job, position, line_up, *room, rows, end, self.stop)

    def blank(self, games: int) -> Rows:
        return blank_rows(self.game, games, len(self.players))

    def arguments(self, job: Any, position: Position, rows: Rows, end: int) -> tuple[Any, ...]:
        room = new(play_record(self.game)), self.builds.compiled.knob_rows(len(self.players))
        return job, position, self.line_up, *room, rows, end, self.stop


def odds_table(chances: Sequence[Estimate]) -> "pd.DataFrame":
    import pandas as pd  # Slow to import.

    rows = [(seat, *chance) for seat, chance in enumerate(chances, 1)]
    return pd.DataFrame(rows, columns=["seat", "win", "low", "high"])
