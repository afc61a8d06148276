"""Adds up a tally over stored games, from the kept tallies where it can and else from the rows.

The games are taken a *span* at a time. A large run keeps each span's total, in the place of the
smaller tallies that went into it.
"""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from sim.stats.sums import Tallies, by_copy, total_of
from sim.storage.chunks import Chunk, overlap, shared
from sim.storage.reader import Part, Sample, side_by_side
from sim.storage.store import ALL_GAMES, Store, damaged
from sim.storage.tally_files import Stamp, TallyFile, packed, tally_files_in
from sim.system.files import digest_of, replacing
from sim.system.threads import in_threads

FEWEST_KEPT, SHORTEST_SPAN = 250_000, 2**20  # Games.
MOST_SPANS = 256


def keeps_tallies(games: int) -> bool:
    """Tell whether a condition of so many games is worth it. Fewer are read in a moment."""
    return games >= FEWEST_KEPT


@dataclass(frozen=True)
class Tally:
    """What to add up. `work` is given a part of each sample, all with the same games.

    It is a function of a module, or a `partial` of one with plain values. So it can be sent to a
    worker, and its name and those values say all that it does.
    """

    work: Callable[..., Tallies]
    is_by_copy: bool = False

    def __call__(self, *parts: Part) -> Tallies:
        with by_copy(self.is_by_copy):
            return self.work(*parts)

    def key(self, conditions: Sequence[int]) -> str:
        work = json.dumps(self.work, default=spelt_out)
        return digest_of([work, self.is_by_copy, conditions])[:16]


def spelt_out(value: Any) -> object:
    if isinstance(value, partial):
        return value.func, value.args, value.keywords
    if isinstance(value, BaseModel):
        return value.model_dump()
    assert value.__qualname__.isidentifier(), f"{value} may hold more than its name says"
    return f"{value.__module__}.{value.__qualname__}"


@dataclass(frozen=True)
class Total:
    """A tally of the games that some samples all have, or of the `traced` ones among them."""

    tally: Tally
    samples: Sequence[Sample]
    traced: bool = False

    @property
    def store(self) -> Store:
        return self.samples[0].store

    @property
    def games(self) -> range:
        traces = (sample.store.manifest.experiment.trace for sample in self.samples)
        return range(min(traces)) if self.traced else ALL_GAMES

    @property
    def is_kept(self) -> bool:
        games = overlap(self.games, range(self.store.manifest.experiment.games))
        return keeps_tallies(len(games)) and all(s.store is self.store for s in self.samples)

    def added_up(self) -> Tallies:
        if not self.is_kept:
            return self.from_rows(self.games)
        # The totals of an odd part of the run are of no later use, and might displace others.
        keeps = self.samples[0].wanted == range(self.store.manifest.experiment.games)
        return total_of(span.added_up(keeps=keeps) for span in self.spans())

    def from_rows(self, games: range) -> Tallies:
        parts = list(side_by_side([sample.within(games) for sample in self.samples]))
        return total_of(in_threads(lambda each: self.tally(*each), parts, self.samples[0].jobs))

    def spans(self) -> Iterator["Span"]:
        """Cut the games where chunks end, but never within a kept tally. No span has a gap."""
        stretches = [
            games for games, _ in shared([[self.games], *(s.stretches for s in self.samples)])
        ]
        if not stretches:
            return
        key = self.tally.key([sample.condition for sample in self.samples])
        kept = apart(tally_files_in(self.store.folder, key), stretches[0].start, stretches[-1].stop)
        starts = [file.games.start for file in kept]
        first, size = stretches[0].start, max(SHORTEST_SPAN, sum(map(len, stretches)) / MOST_SPANS)
        for here, after in pairwise([*stretches, range(0)]):
            begun = kept[bisect_left(starts, first) : bisect_left(starts, here.stop)]
            is_within = begun and begun[-1].games.stop > here.stop
            if after.start != here.stop or (here.stop - first >= size and not is_within):
                games, ended = range(first, here.stop), begun[:-1] if is_within else begun
                own = Total(self.tally, [sample.within(games) for sample in self.samples])
                yield Span(own, TallyFile(key, games), ended)
                first = after.start


def apart(files: Sequence[TallyFile], first: int, stop: int) -> list[TallyFile]:
    """Choose files within these games that have no game in common."""
    chosen = []
    for file in files:
        if first <= file.games.start < file.games.stop <= stop:
            chosen.append(file)
            first = file.games.stop
    return chosen


@dataclass(frozen=True)
class Span:
    total: Total
    file: TallyFile
    kept: Sequence[TallyFile]  # Of games within it. They may yet prove to be stale.
    stamped: dict[Path, Stamp] = field(default_factory=dict)

    @property
    def chunk(self) -> Chunk:
        return Chunk(self.total.samples[-1].condition, self.file.games.start, self.file.games.stop)

    @property
    def is_done(self) -> bool:
        """Tell whether this code has kept its total. That may still be of other rows."""
        return self.file in self.kept and bool(self.file.read(self.total.store.folder))

    def added_up(self, *, keeps: bool = True) -> Tallies:
        run, games = self.total.store.folder, self.file.games
        each, first, old_stamps = [], games.start, list[Stamp]()
        for file in self.kept:
            if stored := self.still_true(file):
                old_stamps, tallies = stored
                each += [self.from_rows(range(first, file.games.start)), tallies]
                first = file.games.stop
        tallies = total_of([*each, self.from_rows(range(first, games.stop))])
        if keeps and not (self.file in self.kept and old_stamps == self.stamps(games)):
            with suppress(OSError):  # A folder that cannot be written to is only slower to read.
                with replacing(self.file.make_room(run)) as draft:
                    draft.write_bytes(self.file.contents(self.stamps(games), packed(tallies)))
                for file in set(self.kept) - {self.file}:
                    file.path_in(run).unlink(missing_ok=True)
        return tallies

    def from_rows(self, games: range) -> Tallies:
        if not games:
            return {}
        self.stamps(games)  # Before the rows are read, so that a change meanwhile will show.
        return self.total.from_rows(games)

    def still_true(self, file: TallyFile) -> tuple[list[Stamp], Tallies] | None:
        if stored := file.read(self.total.store.folder):
            then, now = stored[0], self.stamps(file.games, stored[0])
            if len(then) == len(now) and all(map(Stamp.is_like, then, now)):
                return stored
        return None

    def stamps(self, games: range, known: Sequence[Stamp] = ()) -> list[Stamp]:
        """Stamp each file that holds any of these games, as it was when first asked about."""
        store = self.total.store
        chunks = (chunk for sample in self.total.samples for chunk in sample.within(games).chunks)
        paths = [store.path(table, chunk) for chunk in chunks for table in store.tables_in(chunk)]
        for path, stamp in zip_longest(paths, known[: len(paths)]):
            try:
                self.stamped[path] = self.stamped.get(path) or Stamp.of(path, stamp)
            except OSError:
                raise damaged(path) from None
        return [self.stamped[path] for path in paths]


def add_up(sample: Sample, work: Callable[[Part], Tallies], *, traced: bool = False) -> Tallies:
    return Total(Tally(work, sample.has_copies), [sample], traced).added_up()
