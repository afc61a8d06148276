"""Play the chunks that a run still lacks, on all cores, and store each as it ends."""

import itertools
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, Protocol, TypeVar

from joblib import Parallel, delayed

from sim.kernel.game import Game
from sim.kernel.match import Match
from sim.runs.chunks import Chunk, chunk_sizes, gaps, split
from sim.runs.experiment import players_of
from sim.runs.manifest import Experiment
from sim.runs.seating import Seater
from sim.runs.store import Store
from sim.runs.tables import tables_of

PILOT_GAMES = 64
SECONDS_TO_STOP = 1.5
Result = TypeVar("Result")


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


def complete(store: Store, game: Game, rules: Any, jobs: int, listener: Listener) -> None:
    experiment = store.manifest.experiment
    stored = store.chunks()
    store.remove_all_but(stored)
    missing = list(gaps(stored, 0, experiment.games))
    done = experiment.games - sum(gap.games for gap in missing)
    if not missing and store.has_schemas():
        listener.starting(done, experiment.games)
        return
    players = players_of(game, experiment)
    match = off_main_thread(lambda: Match(game, rules, players, on_compile=listener.compiling))
    worker = Worker(match, experiment)
    store.write_schemas(worker.tables(Chunk(0, 0, 0), traced=True))
    listener.starting(done, experiment.games)
    errors: list[Exception] = []

    def play_and_store(chunk: Chunk) -> None:
        try:
            store.write(chunk, worker.tables(chunk, traced=chunk.first < experiment.trace))
            listener.played(chunk.games)
        except Exception as error:  # Kept until the other workers have stopped writing.
            errors.append(error)
            match.halt()

    def work_through() -> None:
        sizes = worker.sizes()
        plan = (chunk for gap in missing for chunk in split(gap, experiment.trace, sizes))
        chunks = itertools.takewhile(lambda _: not errors, plan)
        Parallel(jobs, backend="threading")(delayed(play_and_store)(chunk) for chunk in chunks)

    off_main_thread(work_through, match.halt)
    if errors:
        raise errors[0]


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
