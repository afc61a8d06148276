"""Where chunks are played: the same in this process and on a cluster's workers."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sim.kernel import cache
from sim.kernel.checking.builds import refuse_unlike_builds
from sim.kernel.errors import GameFault
from sim.kernel.match import Match
from sim.kernel.mistakes import Mistake
from sim.runs import chunks
from sim.runs.catalog import Kit
from sim.runs.chunks import Chunk
from sim.runs.effort import PILOT_GAMES, pilot, seconds_a_game
from sim.runs.experiment import players_of, rules_of
from sim.runs.hearing import Listener, slow_games, slow_lines
from sim.runs.knobs import ROLLOUT
from sim.runs.manifest import Experiment
from sim.runs.seating import Seater
from sim.runs.store import encoded, tables_in
from sim.runs.tables import tables_of, with_overruled
from sim.runs.verifying.checks import quick_check

SURELY_BRIEF, LONGER_PILOT = 1e7, 4096  # Moves to a chunk; and games, to time a very quick one.
COMPILING_SECONDS, LOADING_SECONDS = 6, 1.5  # What a user's game takes, about.
COMPARED_GAMES, COMPARED_MOVES, BAIL_SECONDS = 2, 500, 1


class Worker:
    """Turns a chunk into its tables: a pure function of the experiment, safe to repeat anywhere."""

    def __init__(self, build: Match, experiment: Experiment) -> None:
        players = players_of(build.game, experiment.distinct_bots)
        self.match = build.varied(rules_of(build.game, experiment), players)
        self.experiment, self.seater = experiment, Seater(experiment)
        self.needs_processes = False  # It has much to play, and can play only as Python.

    def first_tables(self, count: int) -> Any:
        return self.seater.seat(0, min(self.experiment.games, count))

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

        rounds, _, effort = pilot(match, seed, self.first_tables(PILOT_GAMES))
        match.rounds_expected, size = 1.25 * rounds, chunks.wanted_size(games, cores, effort)
        if size * effort > SURELY_BRIEF or not match.is_quick:
            seconds = seconds_a_game(match, seed, self.first_tables(PILOT_GAMES))
            if seconds * LONGER_PILOT < 0.1 and match.is_quick:
                seconds = seconds_a_game(match, seed, self.first_tables(LONGER_PILOT))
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

    def worker(self, experiment: Experiment, games: int | None = None) -> Worker:
        """A user's code is compiled, unless the `games` to come would be over sooner as Python."""
        code = frozenset((bot.name, bot.knobs.get(ROLLOUT)) for bot in experiment.bots)
        with self.lock:
            if code not in self.builds:
                self.builds[code] = self.build(experiment)
            worker = Worker(self.builds[code], experiment)
            if games is None or not is_brief(worker, games):
                self.compile(worker)
        return worker

    def check(self, experiment: Experiment) -> None:
        if self.listener:
            quick_check(self.kit, experiment, self.listener)

    def build(self, experiment: Experiment) -> Match:
        kit = self.kit
        rules, players = rules_of(kit, experiment), players_of(kit, experiment.bots)
        match = Match(kit, rules, players, stop=self.stop, compiled=False)
        self.check(experiment)
        if self.listener:
            match.builds.on_bail = partial(self.tell_of_bail, match)
            self.tell_what_is_slow(match)
        return match

    def compile(self, worker: Worker) -> None:
        """Each condition's first games are then played by both builds, with no search."""
        match, listener = worker.match, self.listener
        match.compile(listener.compiling if listener else lambda: None)
        worker.needs_processes = not match.is_compiled
        self.tell_what_is_slow(match)
        if listener and match.is_compiled and match.builds.translation.programs:
            cache.write(built_key(match), b"built")
            rules = match.rules.copy()
            rules["max_moves"] = min(rules[0].max_moves, COMPARED_MOVES)
            quick = match.varied(rules, [own.rollout or own for own in match.players])
            for number, table in enumerate(worker.first_tables(COMPARED_GAMES)):
                refuse_unlike_builds(quick, worker.experiment.seed, number, table)

    def tell_what_is_slow(self, match: Match) -> None:
        if self.listener:
            for line in slow_lines(self.kit.name, match.builds.translation):
                self.listener.say_once(line)

    def tell_of_bail(self, match: Match, why: Mistake) -> None:
        """Once such games have cost some time."""
        if self.listener and match.builds.bail_seconds > BAIL_SECONDS:
            self.listener.say_once(slow_games(why))

    def halt(self) -> None:
        """From any thread, and for good."""
        self.stop[0] = True


def is_brief(worker: Worker, games: int) -> bool:
    """Whether Python would be done before the compiler, with what it has played so far."""
    match = worker.match
    if match.is_compiled or not match.builds.translation.is_users:
        return False
    seconds = match.builds.python_seconds
    if games:
        seating = worker.first_tables(PILOT_GAMES)
        seconds += games * seconds_a_game(match, worker.experiment.seed, seating)
    is_built = not match.builds.translation.refusal and cache.read(built_key(match))
    return seconds < (LOADING_SECONDS if is_built else COMPILING_SECONDS)


def built_key(match: Match) -> str:
    """The cache has this once it has the match's builds. To ask for those would import numba."""
    keys = [match.game.name, *(program.key for program in match.builds.translation.programs)]
    return f"built-{hashlib.sha256(repr(keys).encode()).hexdigest()[:24]}"


@contextmanager
def in_condition(number: int) -> Iterator[None]:
    try:
        yield
    except GameFault as fault:
        fault.condition = number
        raise
