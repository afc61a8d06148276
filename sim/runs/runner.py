"""Play the chunks that a run still lacks, on all cores, and store each as it ends."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import cached_property
from itertools import takewhile
from typing import Any, Protocol, TypeVar

from joblib import Parallel, delayed

from sim.kernel.game import Game
from sim.kernel.match import Match
from sim.runs.chunks import Chunk, by_condition, chunk_sizes, gaps, split
from sim.runs.effort import PILOT_GAMES, pilot
from sim.runs.experiment import players_of, rules_of
from sim.runs.knobs import builds_for, has_ban
from sim.runs.manifest import Experiment
from sim.runs.seating import Seater
from sim.runs.store import Store
from sim.runs.tables import tables_of, with_overruled

SECONDS_TO_STOP = 1.5
Result = TypeVar("Result")


class Listener(Protocol):
    def compiling(self) -> None: ...
    def starting(self, stored: int, games: int) -> None: ...
    def played(self, games: int) -> None: ...
    def going_on(self, widest: float, games: int) -> None: ...


class Worker:
    """Turns a chunk into its tables: a pure function of the experiment, safe to repeat anywhere."""

    def __init__(self, build: Match, experiment: Experiment, *, has_bans: bool = False) -> None:
        """`has_bans` says whether any condition of the run forbids a bot a kind of move."""
        players = players_of(build.game, experiment.distinct_bots)
        self.match = build.varied(rules_of(build.game, experiment), players)
        self.experiment, self.seater, self.has_bans = experiment, Seater(experiment), has_bans

    def tables(self, chunk: Chunk, traced: bool) -> dict[str, Any]:
        match, seating = self.match, self.seater.seat(chunk.first, chunk.stop)
        rows = match.play(self.experiment.seed, chunk.first, seating, traced=traced)
        labels = self.experiment.labels
        tables = tables_of(match.game, match.rules[0], labels, chunk, seating, rows)
        return with_overruled(tables, rows) if self.has_bans else tables

    def sizes(self, conditions: int) -> tuple[int, int]:
        """Sized by the moves of a few games and not by a clock, so that a run's files repeat."""
        match, (games, seats) = self.match, (self.experiment.games, self.experiment.players)
        rounds, _, effort = pilot(
            match, self.experiment.seed, self.seater.seat(0, min(games, PILOT_GAMES))
        )
        match.rounds_expected = 1.25 * rounds
        traced_rows = rounds * (seats + match.goods) + seats * match.items
        return chunk_sizes(games * conditions, seats, effort, traced_rows)


class Runner:
    """Fills a store that this run has claimed."""

    def __init__(self, store: Store, game: Game, jobs: int, listener: Listener) -> None:
        self.store, self.game, self.jobs, self.listener = store, game, jobs, listener
        self.stored, self.has_bans = store.chunks(), any(map(has_ban, store.manifest.bots))
        self.errors: list[Exception] = []
        store.remove_all_but(self.stored)

    @cached_property
    def match(self) -> Match:
        """One build serves every condition."""
        game, manifest = self.game, self.store.manifest
        rules = rules_of(game, manifest.experiment)
        players = players_of(game, builds_for(manifest.bots))
        return off_main_thread(
            lambda: Match(game, rules, players, on_compile=self.listener.compiling)
        )

    def worker(self, condition: int) -> Worker:
        manifest = self.store.manifest
        experiment = manifest.experiment_in(manifest.conditions[condition])
        return Worker(self.match, experiment, has_bans=self.has_bans)

    def complete(self, games: int) -> None:
        """Play whatever is missing of each condition's first `games` games."""
        store, stored = self.store, by_condition(self.stored)
        store.aim_at(games)
        numbers = range(len(store.manifest.conditions))
        missing = [gap for number in numbers for gap in gaps(stored[number], number, games)]
        if missing or not store.has_schemas():
            store.write_schemas(self.worker(0).tables(Chunk(0, 0, 0), traced=True))
        total = games * len(numbers)
        self.listener.starting(total - sum(gap.games for gap in missing), total)
        if missing:
            tasks = (delayed(self.play_and_store)(*task) for task in self.plan(missing))
            parallel = Parallel(self.jobs, backend="threading", batch_size=1)
            off_main_thread(lambda: parallel(tasks), self.match.halt)
        if self.errors:
            raise self.errors[0]

    def plan(self, missing: list[Chunk]) -> Iterator[tuple[Worker, Chunk]]:
        """A condition's rules are made when its turn comes, so that few are in memory at once."""
        manifest = self.store.manifest
        for condition, own in by_condition(missing).items():
            with self.keeping_errors():
                worker = self.worker(condition)
                sizes = worker.sizes(len(manifest.conditions))
            for gap in own:
                if self.errors:
                    return
                chunks = split(gap, manifest.experiment.trace, sizes)
                yield from ((worker, c) for c in takewhile(lambda _: not self.errors, chunks))

    def play_and_store(self, worker: Worker, chunk: Chunk) -> None:
        with self.keeping_errors():
            traced = chunk.first < worker.experiment.trace
            self.store.write(chunk, worker.tables(chunk, traced))
            self.stored.append(chunk)
            self.listener.played(chunk.games)

    @contextmanager
    def keeping_errors(self) -> Iterator[None]:
        """An error is raised only once the other workers have stopped writing."""
        try:
            yield
        except Exception as error:
            self.errors.append(error)
            self.match.halt()


def off_main_thread(work: Callable[[], Result], halt: Callable[[], None] | None = None) -> Result:
    """Compiled code ignores Ctrl-C and numba can swallow it, so the main thread just waits."""
    outcome: Future[Result] = Future()

    def background() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=background, daemon=True).start()
    try:
        while not wait([outcome], 0.1).done:
            pass
    finally:
        if halt and not outcome.done():
            halt()
            wait([outcome], SECONDS_TO_STOP)
    return outcome.result()
