"""Some of one condition's stored games, read a chunk at a time so that memory stays level."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from joblib import Parallel, delayed

from sim.runs.chunks import Chunk
from sim.runs.manifest import Condition
from sim.runs.store import Store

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
    def __init__(
        self, store: Store, chunks: Sequence[Chunk], condition: Condition, games: range, jobs: int
    ) -> None:
        self.store, self.condition, self.wanted, self.jobs = store, condition, games, jobs
        parts = (
            Part(store, chunk, range(max(chunk.first, games.start), min(chunk.stop, games.stop)))
            for chunk in chunks
            if chunk.condition == condition.condition
        )
        self.parts = [part for part in parts if part.games]
        self.games = sum(len(part.games) for part in self.parts)
        self.traced = sum(len(part.games) for part in self.parts if part.is_traced)

    @property
    def is_partial(self) -> bool:
        return self.games < len(self.wanted)

    def map(self, work: Callable[[Part], Result], *, traced: bool = False) -> Iterator[Result]:
        """What `work` makes of each part, or of each traced part, in order."""
        parts = [part for part in self.parts if part.is_traced or not traced]
        jobs = max(min(self.jobs, len(parts)), 1)
        parallel = Parallel(jobs, backend="threading", return_as="generator")
        yield from parallel(delayed(work)(part) for part in parts)

    def whole(self, table: str) -> pa.Table:
        pieces = [piece for piece in self.map(lambda part: part.arrow(table)) if len(piece)]
        return pa.concat_tables(pieces) if pieces else self.store.read(table, None, None)
