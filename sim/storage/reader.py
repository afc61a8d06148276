"""Reads a condition's stored games a chunk at a time, so that memory use stays level."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from sim.config.schema import BotChoice
from sim.stats.sums import by_copy
from sim.storage.chunks import Chunk, overlap, shared
from sim.storage.store import EVERY_GAME, TRACED, Store
from sim.system.threads import Result, in_threads


class Part(ABC):
    """The rows of some games, which are few enough to hold in memory."""

    games: range
    is_traced: bool

    @abstractmethod
    def arrow(self, table: str, columns: Sequence[str] | None = None) -> pa.Table: ...

    def read(self, table: str, columns: Sequence[str] | None = None) -> pd.DataFrame:
        return self.arrow(table, columns).to_pandas(use_threads=False, split_blocks=True)

    def in_memory(self) -> "Played":
        """Read every table now, for work that would read them several times."""
        names = EVERY_GAME + TRACED * self.is_traced
        return Played({name: self.arrow(name) for name in names}, self.games, self.is_traced)


@dataclass(frozen=True)
class Played(Part):
    """Games whose tables are in memory."""

    tables: Mapping[str, pa.Table]
    games: range
    is_traced: bool = False

    def arrow(self, table: str, columns: Sequence[str] | None = None) -> pa.Table:
        return self.tables[table].select(columns) if columns else self.tables[table]


@dataclass(frozen=True)
class StoredPart(Part):
    """The wanted games of one piece of a chunk."""

    store: Store
    chunk: Chunk
    piece: int | None  # None for a chunk that is all one piece.
    held: range
    games: range
    is_traced: bool

    def within(self, games: range) -> "StoredPart":
        return replace(self, games=overlap(self.games, games))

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


def parts_of(store: Store, chunk: Chunk, games: range) -> Iterator[StoredPart]:
    pieces = store.pieces(chunk) if overlap(chunk.numbers, games) else []
    is_traced = chunk.first < store.manifest.experiment.trace
    for number, held in enumerate(pieces):
        if wanted := overlap(held, games):
            yield StoredPart(store, chunk, number if pieces[1:] else None, held, wanted, is_traced)


def plays_by_copies(bot: BotChoice) -> bool:
    """Tell whether a bot's play depends on the luck of training. An unused correction does not."""
    return bool(bot.training and bot.training.is_used)


class Sample:
    """The `wanted` games among some chunks, which are those of one condition in their order."""

    def __init__(self, store: Store, chunks: Sequence[Chunk], games: range, jobs: int) -> None:
        self.store, self.wanted, self.jobs = store, games, jobs
        first = bisect_right(chunks, games.start, key=lambda chunk: chunk.stop)
        self.chunks = chunks[first : bisect_left(chunks, games.stop, key=lambda chunk: chunk.first)]
        self.stretches = [overlap(chunk.numbers, games) for chunk in self.chunks]
        manifest, self.condition = store.manifest, chunks[0].condition if chunks else 0
        self.games = sum(map(len, self.stretches))
        self.traced = sum(
            len(own) for own in self.stretches if own.start < manifest.experiment.trace
        )
        own_bots = manifest.conditions[self.condition].bots
        self.has_copies = any(map(plays_by_copies, own_bots or manifest.experiment.bots))

    def __reduce__(self) -> tuple[Any, ...]:
        """A cluster's worker reads with the one thread that it has for a task."""
        return Sample, (self.store, self.chunks, self.wanted, 1)

    @cached_property
    def parts(self) -> list[StoredPart]:
        return [part for chunk in self.chunks for part in parts_of(self.store, chunk, self.wanted)]

    @property
    def first_part(self) -> StoredPart:
        return next(parts_of(self.store, self.chunks[0], self.wanted))

    def within(self, games: range) -> "Sample":
        return Sample(self.store, self.chunks, overlap(self.wanted, games), self.jobs)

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

        sample = self.within(range(self.store.manifest.experiment.trace)) if traced else self
        return in_threads(work_on, sample.parts, self.jobs)

    def size_of(self, table: str) -> float:
        """Estimate how many bytes the whole table would take in memory."""
        schema, held = (
            self.store.read(table, None, None).schema,
            zip(self.chunks, self.stretches, strict=True),
        )
        rows = sum(self.store.rows(table, chunk) * len(own) / chunk.games for chunk, own in held)
        return float(rows * sum(field.type.bit_width for field in schema) / 8)

    def whole(self, table: str) -> pa.Table:
        pieces = [piece for piece in self.map(lambda part: part.arrow(table)) if len(piece)]
        # The files of an earlier release allow nulls in every column.
        pieces = pieces or [self.store.read(table, None, None)]
        return pa.concat_tables(pieces, promote_options="default")


def side_by_side(samples: Sequence[Sample]) -> Iterator[list[StoredPart]]:
    """Give the games that the samples all have, as a part of each with the same game numbers."""
    for games, places in shared([[part.games for part in sample.parts] for sample in samples]):
        yield [sample.parts[at].within(games) for sample, at in zip(samples, places, strict=True)]


def columns_in(part: Part, table: str) -> dict[str, Any]:
    """Read a table as a dict of arrays. A DataFrame would cost more than a small run's games."""

    def array(column: pa.ChunkedArray) -> Any:
        if not pa.types.is_dictionary(column.type):
            return column.to_numpy()
        names = column.combine_chunks()
        kind = categories_of(tuple(names.dictionary.to_pylist()))
        return pd.Categorical.from_codes(names.indices.to_numpy(), dtype=kind, validate=False)

    rows = part.arrow(table)
    return dict(zip(rows.column_names, map(array, rows.columns), strict=True))


@lru_cache(256)
def categories_of(names: tuple[str, ...]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(list(names))
