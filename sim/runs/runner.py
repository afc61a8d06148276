"""Play the chunks that a run still lacks, on all cores, and store each as it ends."""

import itertools
import threading
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from joblib import Parallel, delayed

from sim.kernel.game import Game
from sim.kernel.match import Match, Stopped
from sim.runs.chunks import Chunk, chunk_sizes, gaps, split
from sim.runs.experiment import players_of
from sim.runs.manifest import Experiment
from sim.runs.seating import Seater
from sim.runs.store import Store
from sim.runs.tables import tables_of

PILOT_GAMES = 64
SECONDS_TO_STOP = 1.5


class Listener(Protocol):
    def compiling(self) -> None: ...
    def starting(self, stored: int, games: int) -> None: ...
    def played(self, games: int) -> None: ...


class Worker:
    """Turns a chunk into its tables: a pure function of the experiment, safe to repeat anywhere."""

    def __init__(self, match: Match, experiment: Experiment) -> None:
        self.match, self.experiment, self.seater = match, experiment, Seater(experiment)

    def tables(self, chunk: Chunk, traced: bool) -> dict[str, Any]:
        match, seating = self.match, self.seater.seat(chunk.first, chunk.stop)
        rows = match.play(self.experiment.seed, chunk.first, seating, traced=traced)
        return tables_of(match.game, match.rules[0], self.experiment.labels, chunk, seating, rows)

    def sizes(self) -> tuple[int, int]:
        """Sized by the moves of a few games and not by a clock, so that a run's files repeat."""
        match, (games, seats) = self.match, (self.experiment.games, self.experiment.players)
        pilot = match.play(self.experiment.seed, 0, self.seater.seat(0, min(games, PILOT_GAMES)))
        rounds = max(pilot.games["rounds"].mean(), 1)
        match.rounds_expected = 1.25 * rounds
        traced_rows = rounds * (seats + match.goods) + seats * match.items
        return chunk_sizes(games, seats, pilot.games["moves"].mean(), traced_rows)


def complete(
    store: Store, game: Game, rules: Any, experiment: Experiment, jobs: int, listener: Listener
) -> None:
    stored = store.chunks()
    store.remove_all_but(stored)
    missing = list(gaps(stored, 0, experiment.games))
    done = experiment.games - sum(gap.games for gap in missing)
    if not missing and store.has_schemas():
        listener.starting(done, experiment.games)
        return
    match = Match(game, rules, players_of(game, experiment), on_compile=listener.compiling)
    worker = Worker(match, experiment)
    store.write_schemas(worker.tables(Chunk(0, 0, 0), traced=True))
    listener.starting(done, experiment.games)

    def play_and_store(chunk: Chunk) -> None:
        store.write(chunk, worker.tables(chunk, traced=chunk.first < experiment.trace))
        listener.played(chunk.games)

    def plan() -> Iterable[Chunk]:
        sizes = worker.sizes()
        return itertools.chain.from_iterable(split(gap, experiment.trace, sizes) for gap in missing)

    in_background(plan, play_and_store, jobs, match.stop)


def in_background(
    plan: Callable[[], Iterable[Chunk]], work: Callable[[Chunk], None], jobs: int, stop: Any
) -> None:
    """Compiled code ignores Ctrl-C, so it stays off the main thread and watches a `stop` flag."""
    errors: list[Exception] = []
    finished = threading.Event()

    def guarded(function: Callable[..., None], *arguments: Chunk) -> None:
        try:
            function(*arguments)
        except Stopped:
            pass
        except Exception as error:
            errors.append(error)
            stop[0] = True

    def work_through() -> None:
        chunks = itertools.takewhile(lambda _: not stop[0], plan())
        Parallel(jobs, backend="threading")(delayed(guarded)(work, chunk) for chunk in chunks)

    def background() -> None:
        guarded(work_through)
        finished.set()

    threading.Thread(target=background, daemon=True).start()
    try:
        while not finished.wait(0.1):
            pass
    finally:
        stop[0] = True
        finished.wait(SECONDS_TO_STOP)
    if errors:
        raise errors[0]
