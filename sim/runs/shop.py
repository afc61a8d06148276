"""Where chunks are played: the same in this process and on a cluster's workers."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from sim.kernel.errors import GameFault
from sim.kernel.match import Match
from sim.runs import chunks
from sim.runs.catalog import Kit
from sim.runs.chunks import Chunk
from sim.runs.effort import PILOT_GAMES, pilot, seconds_a_game
from sim.runs.experiment import players_of, rules_of
from sim.runs.hearing import Listener, slow_bot
from sim.runs.knobs import ROLLOUT
from sim.runs.manifest import Experiment
from sim.runs.seating import Seater
from sim.runs.store import encoded, tables_in
from sim.runs.tables import tables_of, with_overruled
from sim.runs.verifying.checks import quick_check

SURELY_BRIEF, LONGER_PILOT = 1e7, 4096  # Moves to a chunk; and games, to time a very quick one.


class Worker:
    """Turns a chunk into its tables: a pure function of the experiment, safe to repeat anywhere."""

    def __init__(self, build: Match, experiment: Experiment) -> None:
        players = players_of(build.game, experiment.distinct_bots)
        self.match = build.varied(rules_of(build.game, experiment), players)
        self.experiment, self.seater = experiment, Seater(experiment)

    def tables(self, chunk: Chunk, traced: bool, has_bans: bool = False) -> dict[str, Any]:
        """`has_bans` says whether any condition of the run forbids a bot a kind of move."""
        match, seating = self.match, self.seater.seat(chunk.first, chunk.stop)
        rows = match.play(self.experiment.seed, chunk.first, seating, traced=traced)
        labels = self.experiment.labels
        tables = tables_of(match.game, match.rules[0], labels, chunk, seating, rows)
        return with_overruled(tables, rows) if has_bans else tables

    def files(self, chunk: Chunk, has_bans: bool) -> dict[str, bytes]:
        trace, kept = self.experiment.trace, tables_in(chunk, self.experiment.trace)
        pieces = [chunk] if chunk.first < trace else chunks.pieces(chunk, self.experiment.players)
        played = (self.tables(piece, chunk.first < trace, has_bans) for piece in pieces)
        with in_condition(chunk.condition):
            return encoded({name: tables[name] for name in kept} for tables in played)

    def sizes(self, games: int, cores: int) -> tuple[int, int]:
        """Games to a traced chunk and to any other, where so many are to be played in all."""
        match, seed, seats = self.match, self.experiment.seed, self.experiment.players

        def first(count: int) -> Any:
            return self.seater.seat(0, min(self.experiment.games, count))

        rounds, _, effort = pilot(match, seed, first(PILOT_GAMES))
        match.rounds_expected, size = 1.25 * rounds, chunks.wanted_size(games, cores, effort)
        if size * effort > SURELY_BRIEF or match.cast.slow:
            seconds = seconds_a_game(match, seed, first(PILOT_GAMES))
            if seconds * LONGER_PILOT < 0.1:
                seconds = seconds_a_game(match, seed, first(LONGER_PILOT))
            size = min(size, chunks.MOST_SECONDS / seconds)
        traced_rows = rounds * (seats + match.goods) + seats * match.items
        traced = min(size, chunks.MOST_TRACED_ROWS / traced_rows, chunks.MOST_SEAT_ROWS / seats)
        return max(int(traced), 1), max(int(size), 1)


class Task(NamedTuple):
    work: Callable[[Worker, Chunk], Any]  # It must be fit to send to another process.
    worker: Worker
    chunk: Chunk


class Shop:
    """One build for each set of bots. Only the process that has a `listener` checks plug-ins."""

    def __init__(self, kit: Kit, listener: Listener | None = None) -> None:
        self.kit, self.listener = kit, listener
        self.builds: dict[frozenset[object], Match] = {}
        self.stop, self.lock = np.zeros(1, np.int64), threading.Lock()

    def worker(self, experiment: Experiment) -> Worker:
        code = frozenset((bot.name, bot.knobs.get(ROLLOUT)) for bot in experiment.bots)
        with self.lock:
            if code not in self.builds:
                self.builds[code] = self.build(experiment)
        return Worker(self.builds[code], experiment)

    def build(self, experiment: Experiment) -> Match:
        kit, listener = self.kit, self.listener
        rules, players = rules_of(kit, experiment), players_of(kit, experiment.bots)
        if listener is None:
            return Match(kit, rules, players, stop=self.stop)
        quick_check(kit, experiment, listener)
        match = Match(kit, rules, players, stop=self.stop, on_compile=listener.compiling)
        for bot, why in match.cast.slow.items():
            listener.say_once(slow_bot(bot.name, why))
        return match

    def halt(self) -> None:
        """From any thread, and for good."""
        self.stop[0] = True


@contextmanager
def in_condition(number: int) -> Iterator[None]:
    try:
        yield
    except GameFault as fault:
        fault.condition = number
        raise
