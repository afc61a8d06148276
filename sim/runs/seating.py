"""Who sits where in game k. The tables come round in cycles, each shuffled by the seed."""

import itertools
import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from sim.kernel.chance import SEATING_STREAM, keyed
from sim.kernel.errors import InputError
from sim.runs.manifest import Experiment

MOST_TABLES = 100_000
Indices = NDArray[np.int64]


class Seater:
    """Bots are known by their place in the experiment's labels."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        listed = [experiment.labels.index(bot.label) for bot in experiment.bots]
        listed += listed[-1:] * (experiment.players - len(listed))
        tables: Iterable[tuple[int, ...]]
        if experiment.seating == "orders":
            tables = itertools.permutations(listed, experiment.players)
        elif experiment.seating == "fixed":
            tables = itertools.combinations(listed, experiment.players)
        elif experiment.seating == "teams":
            tables = ((bot,) * experiment.players for bot in listed)
        else:
            tables = itertools.product(set(listed), repeat=experiment.players)
        self.tables = np.array(sorted(set(tables)), np.int64)

    def seat(self, first: int, stop: int) -> Indices:
        """A row for each game from `first` up to `stop`, with each seat's bot."""
        if self.experiment.seating != "default_and_mixes":
            return self.in_turn(first, stop)
        seating = np.zeros((stop - first, self.experiment.players), np.int64)
        seating[1 - first % 2 :: 2] = self.in_turn(first // 2, stop // 2)
        return seating

    def in_turn(self, first: int, stop: int) -> Indices:
        size = len(self.tables)
        if size == 1:
            return np.repeat(self.tables, stop - first, axis=0)
        cycles = np.arange(first // size, -(-stop // size))
        keys = keyed(keyed(np.uint64(self.experiment.seed), cycles), SEATING_STREAM)
        shuffled = np.argsort(keyed(keys[:, None], np.arange(size)), axis=1).ravel()
        return self.tables.take(shuffled[first % size :][: stop - first], axis=0)


def refuse_too_many_tables(experiment: Experiment) -> None:
    seats = experiment.players
    listed = max(len(experiment.bots), seats)
    counts = {"orders": math.perm(listed, seats), "fixed": math.comb(listed, seats)}
    counts["teams"] = listed
    tables = counts.get(experiment.seating, len(experiment.labels) ** seats)
    if tables > MOST_TABLES:
        raise InputError(
            f"{len(experiment.bots)} bots in {seats} seats make {tables:,} tables, and the limit "
            f"is {MOST_TABLES:,}. Use fewer bots"
        )
