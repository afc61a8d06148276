"""Some of one condition's stored games, read a chunk at a time so that memory stays level."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from joblib import Parallel, delayed

from sim.runs.chunks import Chunk
from sim.runs.store import Store

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Part:
    """The wanted games of one chunk."""

    store: Store
    chunk: Chunk
    games: range

    @property
    def is_traced(self) -> bool:
        return self.games.start < self.store.manifest.experiment.trace

    def within(self, games: range) -> "Part":
        first, stop = max(self.games.start, games.start), min(self.games.stop, games.stop)
        return Part(self.store, self.chunk, range(first, stop))

    def arrow(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        if table not in self.store.tables_in(self.chunk):
            return self.store.read(table, None, columns)
        rows = self.store.read(table, self.chunk, columns)
        if len(self.games) == self.chunk.games:
            return rows
        number = rows["game"]
        return rows.filter(
            pc.and_(pc.greater_equal(number, self.games.start), pc.less(number, self.games.stop))
        )

    def read(self, table: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        return self.arrow(table, columns).to_pandas(use_threads=False, split_blocks=True)


class Sample:
    def __init__(self, store: Store, chunks: Sequence[Chunk], games: range, jobs: int) -> None:
        self.store, self.wanted, self.jobs = store, games, jobs
        parts = (Part(store, c, range(c.first, c.stop)).within(games) for c in chunks)
        self.parts = [part for part in parts if part.games]
        self.games = sum(len(part.games) for part in self.parts)
        self.traced = sum(len(part.games) for part in self.parts if part.is_traced)

    @property
    def is_shortened(self) -> bool:
        return self.wanted.stop < self.store.manifest.experiment.games

    def map(self, work: Callable[[Part], Result], *, traced: bool = False) -> Iterator[Result]:
        """What `work` makes of each part, or of each traced part, in order."""
        parts = [part for part in self.parts if part.is_traced or not traced]
        return in_threads(work, parts, self.jobs)

    def whole(self, table: str) -> pa.Table:
        pieces = [piece for piece in self.map(lambda part: part.arrow(table)) if len(piece)]
        return pa.concat_tables(pieces) if pieces else self.store.read(table, None, None)


def in_threads(
    work: Callable[[Item], Result], items: Sequence[Item], jobs: int
) -> Iterator[Result]:
    if min(jobs, len(items)) < 2:
        yield from map(work, items)
        return
    parallel = Parallel(min(jobs, len(items)), backend="threading", return_as="generator")
    yield from parallel(delayed(work)(item) for item in items)


def side_by_side(one: Sample, other: Sample) -> Iterator[tuple[Part, Part]]:
    """The games that both have, as pairs of parts with the same game numbers."""
    ours, theirs = iter(one.parts), iter(other.parts)
    left, right = next(ours, None), next(theirs, None)
    while left and right:
        if (shared := left.within(right.games)).games:
            yield shared, right.within(shared.games)
        if left.games.stop <= right.games.stop:
            left = next(ours, None)
        else:
            right = next(theirs, None)
