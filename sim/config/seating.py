"""Decides who sits where in each game. The seatings come in cycles, each shuffled by the seed."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sim.config.schema import Experiment
from sim.errors import InputError
from sim.kernel.chance import SEATING_STREAM, keyed
from sim.records.slots import MAX_SEATS

MOST_TABLES = 100_000
Listed = TypeVar("Listed")
Indices = NDArray[np.int64]


class Seater:
    """Seats an experiment's bots, each of which is known by its place among the labels."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        listed = [experiment.labels.index(bot.label) for bot in experiment.bots]
        listed = filling_seats(listed, experiment.players)
        self.listed, self.count = listed, tables_for(experiment)
        self.is_drawn = self.count > MOST_TABLES
        tables: Iterable[tuple[int, ...]]
        if self.is_drawn:
            tables = ()
        elif experiment.seating == "orders":
            tables = orders_of(Counter(listed), experiment.players)
        elif experiment.seating == "fixed":
            tables = itertools.combinations(listed, experiment.players)
        elif experiment.seating == "teams":
            tables = ((bot,) * experiment.players for bot in listed)
        else:
            tables = itertools.product(set(listed), repeat=experiment.players)
        self.tables = np.array(sorted(set(tables)), np.int64)
        self.count = self.count if self.is_drawn else len(self.tables)

    def seat(self, first: int, stop: int) -> Indices:
        """Give each seat's bot, in a row for each game from `first` up to `stop`."""
        if self.experiment.seating != "default_and_mixes":
            return self.in_turn(first, stop)
        seating = np.zeros((stop - first, self.experiment.players), np.int64)
        seating[1 - first % 2 :: 2] = self.in_turn(first // 2, stop // 2)
        return seating

    def in_turn(self, first: int, stop: int) -> Indices:
        size = self.count
        if self.is_drawn:
            return self.drawn(first, stop)
        if size == 1:
            return np.repeat(self.tables, stop - first, axis=0)
        cycles = np.arange(first // size, -(-stop // size))
        keys = keyed(keyed(np.uint64(self.experiment.seed), cycles), SEATING_STREAM)
        shuffled = np.argsort(keyed(keys[:, None], np.arange(size)), axis=1).ravel()
        return self.tables.take(shuffled[first % size :][: stop - first], axis=0)

    def drawn(self, first: int, stop: int) -> Indices:
        """Draw seatings at random, for when there are too many to take in turn."""
        experiment, listed = self.experiment, np.array(self.listed)
        keys = keyed(keyed(experiment.seed, np.arange(first, stop)), SEATING_STREAM)
        lots = keyed(keys[:, None], np.arange(len(listed)))
        if experiment.seating == "orders":
            return listed[np.argsort(lots, axis=1)[:, : experiment.players]]
        return (lots[:, : experiment.players] % len(experiment.labels)).astype(np.int64)  # type: ignore[no-any-return]


def orders_of(bots: Counter[int], seats: int) -> Iterator[tuple[int, ...]]:
    """Give each order of the bots once, even if a bot is listed several times."""
    if seats == 0:
        yield ()
    for bot in bots if seats else ():
        yield from ((bot, *rest) for rest in orders_of(bots - Counter([bot]), seats - 1))


def tables_for(experiment: Experiment) -> int:
    """Give an upper bound on the number of different seatings."""
    seats, labels = experiment.players, [bot.label for bot in experiment.bots]
    labels = filling_seats(labels, seats)
    alike = math.prod(map(math.factorial, Counter(labels).values()))
    orders = min(math.perm(len(labels), seats), math.factorial(len(labels)) // alike)
    counts = {"orders": orders, "fixed": math.comb(len(labels), seats), "teams": len(labels)}
    return counts.get(experiment.seating, len(experiment.labels) ** seats)


def refuse_too_many_tables(experiment: Experiment) -> None:
    seats, tables = experiment.players, tables_for(experiment)
    if tables > MOST_TABLES and (seats <= MAX_SEATS or experiment.seating == "fixed"):
        raise InputError(
            f"{len(experiment.bots)} bots in {seats} seats make {tables:,} tables, and the limit "
            f"is {MOST_TABLES:,}. Use fewer bots"
        )


def filling_seats(bots: Sequence[Listed], seats: int) -> list[Listed]:
    """Repeat the last bot until every seat has one."""
    return [*bots, *list(bots[-1:]) * (seats - len(bots))]
