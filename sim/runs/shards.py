"""A shard is one job of an array: the same slice of every condition's games."""

from collections.abc import Iterable
from typing import NamedTuple

from sim.kernel.errors import InputError
from sim.runs.chunks import Chunk, by_condition, gaps
from sim.runs.manifest import Experiment, Manifest
from sim.runs.typed import quoted, whole

MOST_SHARDS = 100_000


class Shard(NamedTuple):
    number: int
    of: int

    def share_of(self, games: int) -> range:
        return range(games * self.number // self.of, games * (self.number + 1) // self.of)


def shard_of(typed: object, experiment: Experiment) -> Shard:
    parts = typed if isinstance(typed, tuple | list) else str(typed).split("/")
    if len(parts) != 2:
        raise InputError(f"shard must look like I/N, as in 0/8, not {quoted(typed)}")
    if experiment.precision is not None:
        raise InputError("a shard cannot take a precision, since it sees only its own games")
    count = whole(parts[1], "the number of shards", 1, min(MOST_SHARDS, experiment.games))
    return Shard(whole(parts[0], f"a shard of {count}, counted from 0,", 0, count - 1), count)


def missing_shards(manifest: Manifest, chunks: Iterable[Chunk]) -> list[int]:
    """Those of which any game is missing."""
    count, games, stored = manifest.shards, manifest.experiment.games, by_condition(chunks)
    if count is None:
        return []

    def shard_with(game: int) -> int:
        return ((game + 1) * count - 1) // games

    numbers = range(len(manifest.conditions))
    ends = {gap[1:] for number in numbers for gap in gaps(stored[number], number, range(games))}
    spans = (range(shard_with(first), shard_with(stop - 1) + 1) for first, stop in ends)
    return sorted(set[int]().union(*spans))
