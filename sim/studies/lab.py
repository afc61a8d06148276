"""Games that are played in memory and thrown away, as a search's trials are."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from sim.kernel.chance import keyed
from sim.kernel.game import Game
from sim.kernel.match import Match
from sim.reporting.progress import ProgressBar
from sim.runs.chunks import Chunk
from sim.runs.effort import PILOT_GAMES, pilot
from sim.runs.experiment import players_of, rules_of
from sim.runs.knobs import ROLLOUT
from sim.runs.manifest import Experiment
from sim.runs.runner import Worker, off_main_thread
from sim.runs.sample import in_threads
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
    def __init__(self, game: Game, jobs: int, bar: ProgressBar) -> None:
        self.game, self.jobs, self.bar = game, jobs, bar
        self.builds: dict[frozenset[object], Match] = {}

    def worker(self, experiment: Experiment) -> Worker:
        code = frozenset((bot.name, bot.knobs.get(ROLLOUT)) for bot in experiment.bots)
        if code not in self.builds:
            rules, players = rules_of(self.game, experiment), players_of(self.game, experiment.bots)
            self.builds[code] = off_main_thread(
                lambda: Match(self.game, rules, players, on_compile=self.bar.compiling)
            )
        return Worker(self.builds[code], experiment)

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

        return max(off_main_thread(measure, match.halt), 1)

    def each_chunk(
        self, worker: Worker, effort: float, work: Callable[[Chunk], Result], *, traced: bool
    ) -> list[Result]:
        """Chunks are cut without regard to the cores, so that sums are always added alike."""
        games = worker.experiment.games
        most = MOST_TRACED_A_CHUNK if traced else MOST_GAMES_A_CHUNK
        size = min(math.ceil(max(MOVES_A_CHUNK / effort, games / 64)), most)
        chunks = [Chunk(0, first, min(first + size, games)) for first in range(0, games, size)]
        return off_main_thread(lambda: list(in_threads(work, chunks, self.jobs)), worker.match.halt)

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
            worker, effort, lambda chunk: work(Played(worker.tables(chunk, traced))), traced=traced
        )


def seed_for(seed: int, stage: int) -> int:
    """For a stage of a search. It shares no games with `seed`, which confirms the result."""
    return int(keyed(keyed(np.uint64(seed), 2**62), stage) >> np.uint64(1))


def games_for(moves: float, effort: float, most: int) -> int:
    """A round number of games that takes about so many moves."""
    return min(two_figures(max(moves / effort, FEWEST_GAMES)), most)
