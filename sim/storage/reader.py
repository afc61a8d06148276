"""Reads a condition's stored games a chunk at a time, so that memory use stays level."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sim.config.schema import BotChoice
from sim.stats.sums import Tallies, by_copy, total_of
from sim.storage.chunks import Chunk, overlap
from sim.storage.store import Store
from sim.system.threads import Result, in_threads


@dataclass(frozen=True)
class Part:
    """The wanted games of one piece of a chunk."""

    store: Store
    chunk: Chunk
    piece: int | None  # None for a chunk that is all one piece.
    held: range
    games: range

    @property
    def is_traced(self) -> bool:
        return self.games.start < self.store.manifest.experiment.trace

    def within(self, games: range) -> "Part":
        return Part(self.store, self.chunk, self.piece, self.held, overlap(self.games, games))

    def arrow(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        if table not in self.store.tables_in(self.chunk):
            return self.store.read(table, None, columns)
        rows = self.store.read(table, self.chunk, columns, self.piece)
        if self.games == self.held:
            return rows
        number = rows["game"]
        return rows.filter(
            pc.and_(pc.greater_equal(number, self.games.start), pc.less(number, self.games.stop))
        )

    def read(self, table: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        return self.arrow(table, columns).to_pandas(use_threads=False, split_blocks=True)


def parts_of(store: Store, chunk: Chunk, games: range) -> Iterator[Part]:
    pieces = store.pieces(chunk) if overlap(chunk.numbers, games) else []
    for number, held in enumerate(pieces):
        if wanted := overlap(held, games):
            yield Part(store, chunk, number if pieces[1:] else None, held, wanted)


def plays_by_copies(bot: BotChoice) -> bool:
    """Tell whether a bot's play depends on the luck of training. An unused correction does not."""
    return bool(bot.training and bot.training.is_used)


class Sample:
    def __init__(self, store: Store, chunks: Sequence[Chunk], games: range, jobs: int) -> None:
        self.store, self.wanted, self.jobs = store, games, jobs
        self.parts = [part for chunk in chunks for part in parts_of(store, chunk, games)]
        self.games = sum(len(part.games) for part in self.parts)
        self.traced = sum(len(part.games) for part in self.parts if part.is_traced)
        manifest = store.manifest
        own_bots = manifest.conditions[chunks[0].condition].bots if chunks else None
        self.has_copies = any(map(plays_by_copies, own_bots or manifest.experiment.bots))

    @property
    def is_shortened(self) -> bool:
        return self.wanted.stop < self.store.manifest.experiment.games

    def map(self, work: Callable[[Part], Result], *, traced: bool = False) -> Iterator[Result]:
        """Apply `work` to each part, or to each traced part, and give the results in order.

        If a learned bot played, any tally that `work` makes also has the sums of each copy.
        """

        def work_on(part: Part) -> Result:
            with by_copy(self.has_copies):
                return work(part)

        parts = [part for part in self.parts if part.is_traced or not traced]
        return in_threads(work_on, parts, self.jobs)

    def size_of(self, table: str) -> float:
        """Estimate how many bytes the whole table would take in memory."""
        schema, chunks = self.store.read(table, None, None).schema, Counter[Chunk]()
        for part in self.parts:
            chunks[part.chunk] += len(part.games)
        rows = sum(self.store.rows(table, c) * games / c.games for c, games in chunks.items())
        return float(rows * sum(field.type.bit_width for field in schema) / 8)

    def whole(self, table: str) -> pa.Table:
        pieces = [piece for piece in self.map(lambda part: part.arrow(table)) if len(piece)]
        return pa.concat_tables(pieces) if pieces else self.store.read(table, None, None)


def side_by_side(one: Sample, other: Sample) -> Iterator[tuple[Part, Part]]:
    """Give the games that both samples have, as pairs of parts with the same game numbers."""
    ours, theirs = iter(one.parts), iter(other.parts)
    left, right = next(ours, None), next(theirs, None)
    while left and right:
        if (shared := left.within(right.games)).games:
            yield shared, right.within(shared.games)
        if left.games.stop <= right.games.stop:
            left = next(ours, None)
        else:
            right = next(theirs, None)


def columns_in(part: Part, table: str) -> dict[str, Any]:
    """Read a table as a dict of arrays. A DataFrame would cost more than a small run's games."""

    def array(column: pa.ChunkedArray) -> Any:
        if not pa.types.is_dictionary(column.type):
            return column.to_numpy()
        names = column.combine_chunks()
        return pd.Categorical.from_codes(names.indices.to_numpy(), names.dictionary.to_pylist())

    rows = part.arrow(table)
    return dict(zip(rows.column_names, map(array, rows.columns), strict=True))


def add_up(sample: Sample, tally: Callable[[Part], Tallies], *, traced: bool = False) -> Tallies:
    return total_of(sample.map(tally, traced=traced))
