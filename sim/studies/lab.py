"""Games that are played in memory and thrown away, as a search's trials are."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from sim.kernel.chance import keyed
from sim.runs.chunks import Chunk
from sim.runs.crews import Crew
from sim.runs.effort import PILOT_GAMES, pilot
from sim.runs.manifest import Experiment
from sim.runs.shop import Task, Worker
from sim.summary.precision import two_figures

MOVES_A_CHUNK, MOST_GAMES_A_CHUNK, MOST_TRACED_A_CHUNK = 5e5, 50_000, 2000
FEWEST_GAMES = 12
SEARCHED_PILOT_GAMES, MOST_PILOT_MOVES = 16, 1e8
Result = TypeVar("Result")


@dataclass(frozen=True)
class Played:
    """A chunk's tables, read as a stored part's are."""

    tables: dict[str, pa.Table]

    def read(self, table: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        rows = self.tables[table]
        return (rows.select(columns) if columns else rows).to_pandas(use_threads=False)


class Lab:
    def __init__(self, crew: Crew) -> None:
        self.crew = crew

    def worker(self, experiment: Experiment) -> Worker:
        worker: Worker = self.crew.wait_for(lambda: self.crew.shop.worker(experiment))
        return worker

    def effort(self, experiment: Experiment) -> float:
        """The moves, real and imagined, of a mean game."""
        worker = self.worker(experiment)
        match, seating = worker.match, worker.seater.seat(0, PILOT_GAMES)

        def measure() -> float:
            _, quick_moves, effort = pilot(match, experiment.seed, seating)
            if effort == quick_moves or effort * SEARCHED_PILOT_GAMES > MOST_PILOT_MOVES:
                return effort
            # A search may find that it pays to drag the game out.
            moves = match.play(experiment.seed, 0, seating[:SEARCHED_PILOT_GAMES]).games["moves"]
            return effort * max(float(moves.mean()) / quick_moves, 1)

        return float(max(self.crew.wait_for(measure), 1))

    def each_chunk(
        self,
        worker: Worker,
        effort: float,
        work: Callable[[Worker, Chunk], Result],
        *,
        traced: bool,
    ) -> list[Result]:
        """Chunks are cut without regard to the cores, so that sums are always added alike.

        `work` may be sent to a cluster, so it should hold nothing large.
        """
        games = worker.experiment.games
        most = MOST_TRACED_A_CHUNK if traced else MOST_GAMES_A_CHUNK
        size = min(math.ceil(max(MOVES_A_CHUNK / effort, games / 64)), most)
        chunks = [Chunk(0, first, min(first + size, games)) for first in range(0, games, size)]
        found: dict[Chunk, Result] = {}
        tasks = (Task(work, worker, chunk) for chunk in chunks)
        self.crew.carry_out(tasks, lambda task, result: found.update({task.chunk: result}))
        return [found[chunk] for chunk in chunks]

    def play(
        self,
        experiment: Experiment,
        effort: float,
        work: Callable[[Played], Result],
        *,
        traced: bool = False,
    ) -> list[Result]:
        """What `work` makes of each chunk of the experiment's games."""
        worker = self.worker(experiment)
        return self.each_chunk(
            worker,
            effort,
            lambda own, chunk: work(Played(own.tables(chunk, traced))),
            traced=traced,
        )


def seed_for(seed: int, stage: int) -> int:
    """For a stage of a search. It shares no games with `seed`, which confirms the result."""
    return int(keyed(keyed(np.uint64(seed), 2**62), stage) >> np.uint64(1))


def games_for(moves: float, effort: float, most: int) -> int:
    """A round number of games that takes about so many moves."""
    return min(two_figures(max(moves / effort, FEWEST_GAMES)), most)
