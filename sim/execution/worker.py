"""Plays chunks, in this process or on a cluster, and keeps the builds and estimates the costs."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sim.config.bots import ROLLOUT, players_of
from sim.config.experiment import rules_of
from sim.config.schema import Experiment
from sim.config.seating import Seater
from sim.engine.compiled_build import slow_games, slow_lines
from sim.engine.lineup import Player
from sim.engine.match import Match
from sim.engine.mcts import ENDLESS
from sim.errors import GameFault
from sim.execution.coach import Coach
from sim.mistakes import Mistake
from sim.plugins.registry import LoadedGame
from sim.stats.sums import Tallies, total_of
from sim.storage import chunks
from sim.storage.chunks import Chunk
from sim.storage.drafts import ChunkFiles, Drafts
from sim.storage.reader import Played
from sim.storage.store import encoded, tables_in
from sim.storage.tables import tables_of, with_overruled
from sim.storage.tally_files import packed
from sim.storage.totals import Tally
from sim.system import cache
from sim.system.progress import ProgressBar
from sim.verification.checks import quick_check
from sim.verification.trials import refuse_unlike_builds

SURELY_BRIEF, LONGER_PILOT = 1e7, 4096  # A chunk's moves, and the games that time a quick game.
COMPILING_SECONDS, LOADING_SECONDS = 5, 1  # Roughly, for a user's game: without `BUILT`, and with.
BUILT = "engine-built"  # A key in the cache. Asking for the engine's build would import numba.
COMPARED_GAMES, COMPARED_MOVES, BAIL_SECONDS = 2, 500, 1

PILOT_GAMES, SLOW_PILOT_GAMES = 64, 4
CPU_TICK = 1 / 64  # In seconds: the step in which Windows counts a thread's time.
SLOWNESS = 100  # A move by a bot that runs as Python costs this many compiled moves.
LEARNED_COST = 10  # The fewest moves that one of a learned bot counts for.
WORK_A_MOVE = 100  # The learner's work that takes about as long as a compiled move.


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
        """Play a chunk. `has_bans` says whether any condition forbids a bot a kind of move."""
        match, seating = self.match, self.seater.seat(chunk.first, chunk.stop)
        rows = match.play(self.experiment.seed, chunk.first, seating, traced=traced)
        labels = self.experiment.labels
        tables = tables_of(match.game, match.rules[0], labels, chunk, seating, rows)
        return with_overruled(tables, rows) if has_bans else tables

    def files(self, chunk: Chunk, has_bans: bool, tally: Tally | None) -> ChunkFiles:
        """Play a chunk a piece at a time, and encode and `tally` each piece while it is at hand."""
        trace, tallies = self.experiment.trace, list[Tallies]()
        is_traced, kept = chunk.first < trace, tables_in(chunk, trace)

        def played(piece: Chunk) -> dict[str, Any]:
            tables = self.tables(piece, is_traced, has_bans)
            tables = {name: tables[name] for name in kept}
            if tally:
                tallies.append(tally(Played(tables, piece.numbers, is_traced)))
            return tables

        pieces = [chunk] if is_traced else chunks.pieces(chunk, self.experiment.players)
        with in_condition(chunk.condition):
            tables = encoded(map(played, pieces))
        summed = (tally.key([chunk.condition]), packed(total_of(tallies))) if tally else None
        return ChunkFiles(chunk, tables, summed)

    def store(
        self, chunk: Chunk, has_bans: bool, tally: Tally | None, drafts: Drafts
    ) -> ChunkFiles | None:
        """Play a chunk and store it. If that cannot be done from here, give its files instead."""
        files = self.files(chunk, has_bans, tally)
        with suppress(OSError):
            drafts.store(files)
            return None
        return files

    def sizes(self, games: int, cores: int, handling: float = 0) -> tuple[int, int]:
        """Give the sizes of a traced and an untraced chunk, for a run of so many `games`.

        `handling` is the seconds that it takes to hand out a chunk.
        """
        match, seed, seats = self.match, self.experiment.seed, self.experiment.players

        rounds, _, cost = pilot(match, seed, self.first_tables(PILOT_GAMES))
        match.rounds_expected, size = 1.25 * rounds, chunks.wanted_size(games, cores, cost)
        if size * cost > SURELY_BRIEF or not match.is_quick or handling:
            seconds = seconds_a_game(match, seed, self.first_tables(PILOT_GAMES))
            if seconds * LONGER_PILOT < 0.1 and match.is_quick:
                seconds = seconds_a_game(match, seed, self.first_tables(LONGER_PILOT))
            size = chunks.timed_size(size, games, cores, seconds, handling)
        traced_rows = rounds * (seats + match.goods) + seats * match.items
        traced = min(size, chunks.MOST_TRACED_ROWS / traced_rows, chunks.MOST_SEAT_ROWS / seats)
        return max(int(traced), 1), max(int(size), 1)


class Task(NamedTuple):
    work: Callable[[Worker, Chunk], Any]  # It must be fit to send to another process.
    worker: Worker
    chunk: Chunk


class BuildCache:
    """Keeps one build for each set of bots. Only the process that has a `bar` checks plug-ins."""

    def __init__(self, game: LoadedGame, bar: ProgressBar | None = None) -> None:
        self.game, self.bar = game, bar
        self.coach: Coach | None = None  # Other processes are sent weights that are ready.
        self.builds: dict[frozenset[object], Match] = {}
        self.stop, self.lock = np.zeros(1, np.int64), threading.Lock()

    def worker(self, experiment: Experiment, games: int | None = None) -> Worker:
        """Make a worker. A user's code is compiled unless Python would end the `games` sooner."""
        code = frozenset((bot.name, bot.knobs.get(ROLLOUT)) for bot in experiment.bots)
        with self.lock:
            experiment = self.trained(experiment)
            if code not in self.builds:
                self.builds[code] = self.build(experiment)
            worker = Worker(self.builds[code], experiment)
            if games is None or not is_brief(worker, games):
                self.compile(worker)
        return worker

    def trained(self, experiment: Experiment) -> Experiment:
        if self.coach is None or not self.coach.is_untrained(experiment):
            return experiment
        self.check(experiment)
        return self.coach.trained(experiment)

    def check(self, experiment: Experiment) -> None:
        if self.bar:
            quick_check(self.game, experiment, self.bar)

    def build(self, experiment: Experiment) -> Match:
        game = self.game
        rules, players = rules_of(game, experiment), players_of(game, experiment.bots)
        match = Match(game, rules, players, stop=self.stop, compiled=False)
        self.check(experiment)
        if self.bar:
            match.builds.on_bail = partial(self.tell_of_bail, match)
            self.tell_what_is_slow(match)
        return match

    def compile(self, worker: Worker) -> None:
        """Compile a worker's match, and check that both builds play its first games alike.

        In that check, each search is replaced by its rollout bot.
        """
        match, bar = worker.match, self.bar
        match.compile(bar.compiling if bar else lambda: None)
        worker.needs_processes = not match.is_compiled
        self.tell_what_is_slow(match)
        if bar and match.is_compiled and match.builds.translation.programs:
            cache.write(BUILT, b"built")
            rules = match.rules.copy()
            rules["max_moves"] = min(rules[0].max_moves, COMPARED_MOVES)
            quick = match.varied(rules, [player.rollout or player for player in match.players])
            for number, table in enumerate(worker.first_tables(COMPARED_GAMES)):
                refuse_unlike_builds(quick, worker.experiment.seed, number, table)

    def tell_what_is_slow(self, match: Match) -> None:
        if self.bar:
            for line in slow_lines(self.game.name, match.builds.translation):
                self.bar.say_once(line)

    def tell_of_bail(self, match: Match, why: Mistake) -> None:
        """Say why games fall back to Python, once they have cost a noticeable time."""
        if self.bar and match.builds.bail_seconds > BAIL_SECONDS:
            self.bar.say_once(slow_games(why))

    def halt(self) -> None:
        """Stop all play for good. Any thread may call this."""
        self.stop[0] = True


def is_brief(worker: Worker, games: int) -> bool:
    """Tell whether Python would finish before the compiler, counting the time that it has used."""
    match = worker.match
    if match.is_compiled or not match.builds.translation.is_users:
        return False
    seconds = match.builds.python_seconds
    if games:
        seating = worker.first_tables(PILOT_GAMES)
        seconds += games * seconds_a_game(match, worker.experiment.seed, seating)
    is_built = not match.builds.translation.refusal and cache.read(BUILT)
    return seconds < (LOADING_SECONDS if is_built else COMPILING_SECONDS)


@contextmanager
def in_condition(number: int) -> Iterator[None]:
    """Mark any fault in a game with the number of its condition."""
    try:
        yield
    except GameFault as fault:
        fault.condition = number
        raise


# What a game costs. Budgets are counted in moves and never by a clock, so that they repeat.


def pilot(match: Match, seed: int, seating: Any) -> tuple[float, float, float]:
    """Play a few games, and give their mean rounds, moves, and moves including imagined ones.

    Each search is replaced by its rollout bot, and its imagined moves are estimated.
    """
    quick = match.varied(match.rules, [player.rollout or player for player in match.players])
    seating = seating if match.is_quick else seating[:SLOW_PILOT_GAMES]
    games = quick.play(seed, 0, seating).games
    moves = games["moves"].astype(float)
    imagined = np.array([imagined_for_a_move(player, games) for player in match.players])
    is_slow = np.array([player.bot in match.slow for player in quick.players])
    work = WORK_A_MOVE * max(moves.mean(), 1)
    weighing = [max(p.brain.work / work, LEARNED_COST) if p.brain else 1 for p in quick.players]
    costs = (1 + imagined.T) * np.where(is_slow, SLOWNESS, weighing)
    efforts = moves * np.take_along_axis(costs, seating, axis=1).mean(axis=1)
    return max(games["rounds"].mean(), 1), moves.mean(), efforts.mean()


def imagined_for_a_move(player: Player, games: Any) -> Any:
    """Estimate how many moves a player imagines for each real one, in each of these games.

    A search skips most moves of a game that never ends.
    """
    moves = games["moves"].clip(1)
    if not player.rollout:
        return 0 * moves
    is_endless = (games["finished"] == 0) & (moves >= ENDLESS)
    share_searched = np.where(is_endless, np.log2(moves) / moves, 1)
    knobs = player.knobs[0]
    return share_searched * knobs.simulations * np.minimum(moves / 2 + 1, knobs.horizon)


def seconds_a_game(match: Match, seed: int, seating: Any) -> float:
    """Time a mean game on this thread, taking an imagined move to cost as much as a real one."""
    seating = seating if match.is_quick else seating[:SLOW_PILOT_GAMES]
    quick = match.varied(match.rules, [player.rollout or player for player in match.players])
    quick.play(seed, 0, seating[:1])  # Whatever is made at first use is no part of a game.
    began, cpu_began = time.perf_counter(), time.thread_time()
    games = quick.play(seed, 0, seating).games
    # The wall clock counts other threads' work, and the thread's own may not have ticked at all.
    seconds = min(time.perf_counter() - began, time.thread_time() - cpu_began + CPU_TICK)
    imagined = np.array([imagined_for_a_move(player, games) for player in match.players])
    cost = np.take_along_axis(1 + imagined.T, seating, axis=1).mean()
    return seconds / len(seating) * float(cost)
