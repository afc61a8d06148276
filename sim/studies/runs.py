"""The two ways in which a study plays games: as stored runs, and as trials in memory."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import pandas as pd

from sim.analysis.comparison import Comparison
from sim.analysis.summary import Summary, tidy
from sim.config.command_line import command_line, options_of, variants_file
from sim.config.request import Request
from sim.config.schema import Experiment
from sim.execution.executors import Executor
from sim.execution.runner import folder_of, play_request
from sim.execution.worker import PILOT_GAMES, Task, Worker, pilot
from sim.kernel.chance import keyed
from sim.stats.intervals import two_figures
from sim.stats.sums import by_copy
from sim.storage.chunks import Chunk
from sim.storage.reader import Played, plays_by_copies
from sim.storage.study_files import Finding
from sim.system.files import digest_of, save
from sim.system.progress import ProgressBar
from sim.system.threads import Result

FEWEST_MOVES, USUAL_CHUNKS, MOST_MOVES = 5e5, 64, 2e7  # For the chunks of a trial.
MOST_GAMES_A_CHUNK, MOST_TRACED_A_CHUNK = 50_000, 2000
FEWEST_GAMES = 12
SEARCHED_PILOT_GAMES, MOST_PILOT_MOVES = 16, 1e8
Key = TypeVar("Key")


# Stored runs.


class Run(NamedTuple):
    comparison: Comparison
    folder: Path
    command: str

    @property
    def first(self) -> Summary:
        return self.comparison.first


def stored_run(
    request: Request, parent: Path, name: str, bar: ProgressBar, executor: Executor | None = None
) -> Run:
    """Play a run in a subfolder of `parent`, and write the file of any variants beside it."""
    manifest, what = request.manifest, request.game.name
    folder = parent / f"{name}-{digest_of(manifest.identity())[:8]}"
    if manifest.experiment.variants:
        what = f"{folder}.toml"
        save(Path(what), f"{variants_file(manifest, is_elsewhere=True)}\n".encode())
    bar.step(f"  {name}")
    comparison = play_request(
        replace(request, folder=folder, is_folder_chosen=False), bar, executor, is_alone=False
    )
    return Run(comparison, folder_of(comparison), command_line("run", what, options_of(manifest)))


def finding_of(sentences: Sequence[str], estimate: Iterable[float], **facts: Any) -> Finding:
    """Make a finding whose first sentence is its headline. Empty sentences are left out."""
    size, low, high = map(tidy, estimate)
    answer = " ".join(filter(None, sentences))
    return Finding(answer=answer, headline=sentences[0], size=size, low=low, high=high, **facts)


def estimates_in(groups: Mapping[str, Any], scale: float = 1) -> dict[str, Any]:
    """Read each group's estimates from a DataFrame or a dict, and drop any that is not finite."""
    estimates: dict[str, Any] = {}
    for group, rows in groups.items():
        for name, row in rows.iterrows() if isinstance(rows, pd.DataFrame) else rows.items():
            if np.isfinite(estimate := scale * np.array(list(row), float)).all():
                estimates.setdefault(str(group), {})[str(name)] = tuple(estimate)
    return estimates


# Trials in memory.


class Play(NamedTuple):
    """All of a worker's games, with the work to do on each chunk of them.

    That may be sent to a cluster, so it should hold nothing large.
    """

    worker: Worker
    work: Callable[[Worker, Chunk], Any]
    traced: bool

    @classmethod
    def of_tables(
        cls, worker: Worker, work: Callable[[Played], Any], *, traced: bool = False
    ) -> "Play":
        return cls(worker, partial(on_tables, work, traced), traced)

    def chunks(self, cost: float, number: int) -> list[Chunk]:
        """Cut the games without regard to the cores, so that sums are always added alike."""
        games = self.worker.experiment.games
        wanted = max(FEWEST_MOVES / cost, min(games / USUAL_CHUNKS, MOST_MOVES / cost))
        size = min(math.ceil(wanted), MOST_TRACED_A_CHUNK if self.traced else MOST_GAMES_A_CHUNK)
        return [Chunk(number, first, min(first + size, games)) for first in range(0, games, size)]


class TrialRunner:
    def __init__(self, executor: Executor) -> None:
        self.executor = executor

    def worker(self, experiment: Experiment) -> Worker:
        build_cache = self.executor.build_cache
        return cast(Worker, self.executor.wait_for(lambda: build_cache.worker(experiment)))

    def cost(self, experiment: Experiment) -> float:
        """Estimate the moves, real and imagined, in a mean game."""
        worker = self.worker(experiment)
        match, seating = worker.match, worker.seater.seat(0, PILOT_GAMES)

        def measure() -> float:
            _, quick_moves, cost = pilot(match, experiment.seed, seating)
            if cost == quick_moves or cost * SEARCHED_PILOT_GAMES > MOST_PILOT_MOVES:
                return cost
            # A search may find that it pays to drag the game out.
            moves = match.play(experiment.seed, 0, seating[:SEARCHED_PILOT_GAMES]).games["moves"]
            return cost * max(float(moves.mean()) / quick_moves, 1)

        return float(max(self.executor.wait_for(measure), 1))

    def carry_out(
        self,
        trials: Iterable[tuple[Key, Sequence[Play]]],
        cost: float,
        done: Callable[[Key, list[Any]], None],
    ) -> None:
        """Play many trials at once. As each ends, `done` gets its chunks' results, in order."""
        numbers = itertools.count()
        under_way: dict[int, tuple[Key, int, dict[Chunk, Any]]] = {}  # By the number of a play.

        def tasks() -> Iterator[Task]:
            for key, plays in trials:
                own: list[Task] = []
                for play in plays:
                    work = partial(keeping_copies, play.work)
                    own += (Task(work, play.worker, c) for c in play.chunks(cost, next(numbers)))
                under_way.update(
                    dict.fromkeys((t.chunk.condition for t in own), (key, len(own), {}))
                )
                yield from own

        def keep(task: Task, result: object) -> None:
            key, count, results = under_way[task.chunk.condition]
            results[task.chunk] = result
            if len(results) == count:
                done(key, [results.pop(chunk) for chunk in sorted(results)])

        self.executor.carry_out(tasks(), keep)

    def results_of(self, plays: Sequence[Play], cost: float) -> list[list[Any]]:
        """Give the results of each play's chunks, in order."""
        results: dict[int, list[Any]] = {}
        self.carry_out(enumerate([play] for play in plays), cost, results.__setitem__)
        return [results[number] for number in range(len(plays))]

    def each_chunk(
        self, worker: Worker, cost: float, work: Callable[[Worker, Chunk], Result], *, traced: bool
    ) -> list[Result]:
        return self.results_of([Play(worker, work, traced)], cost)[0]


def on_tables(
    work: Callable[[Played], Result], traced: bool, worker: Worker, chunk: Chunk
) -> Result:
    return work(Played(worker.tables(chunk, traced), chunk.numbers, traced))


def keeping_copies(work: Callable[[Worker, Chunk], Result], worker: Worker, chunk: Chunk) -> Result:
    """Do some work, whose tallies also have the sums of each copy if a learned bot plays."""
    with by_copy(any(map(plays_by_copies, worker.experiment.bots))):
        return work(worker, chunk)


def seed_for(seed: int, stage: int) -> int:
    """Give the seed for a stage of a search. It shares no games with `seed`, which confirms it."""
    return int(keyed(keyed(np.uint64(seed), 2**62), stage) >> np.uint64(1))


def games_for(moves: float, cost: float, most: int) -> int:
    """Give a round number of games that takes about so many moves."""
    return min(two_figures(max(moves / cost, FEWEST_GAMES)), most)
