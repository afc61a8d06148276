"""A chunk is a range of one condition's games: the unit of work, and of storage."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from sim.config.schema import Manifest

# A chunk is worth a file, leaves every core something to do, and is little to lose.
FEWEST_MOVES, CHUNKS_A_CORE, MOST_SECONDS = 2e6, 8, 15
STEPS, SECONDS_A_STEP = 48, 1  # Progress shows in so many steps, unless they would be shorter.
# It is played, stored and read in pieces that fit in memory many times over.
MOST_SEAT_ROWS, MOST_TRACED_ROWS = 2**17, 2**19


class Chunk(NamedTuple):
    condition: int
    first: int
    stop: int

    @property
    def games(self) -> int:
        return self.stop - self.first

    @property
    def numbers(self) -> range:
        return range(self.first, self.stop)


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def wanted_size(games: int, cores: int, moves: float) -> float:
    """Give the number of games for a chunk, from the run's games and the moves in one game."""
    return max(games / (CHUNKS_A_CORE * cores), FEWEST_MOVES / max(moves, 1))


def timed_size(wanted: float, games: int, cores: int, seconds: float, handling: float) -> float:
    """Fit a chunk's size to the `seconds` that a game takes, and the `handling` that a chunk does.

    Chunks that last `cores * handling` are handed out fast enough to keep every core busy. A run
    that is too short for that ends soonest if handing them all out takes as long as playing one.
    """
    most_seconds = min(max(games * seconds / STEPS, SECONDS_A_STEP), MOST_SECONDS)
    fewest_seconds = min(cores * handling, math.sqrt(games * seconds * handling))
    return max(min(wanted, most_seconds / seconds), fewest_seconds / seconds)


def shared(lists: Sequence[Sequence[range]]) -> Iterator[tuple[range, tuple[int, ...]]]:
    """Give the games that are in a range of every ordered list, with the places of those ranges."""
    places = [0] * len(lists)
    while all(place < len(own) for place, own in zip(places, lists, strict=True)):
        ranges = [own[place] for place, own in zip(places, lists, strict=True)]
        if games := reduce(overlap, ranges):
            yield games, tuple(places)
        places[[own.stop for own in ranges].index(games.stop)] += 1


def pieces(chunk: Chunk, players: int) -> Iterator[Chunk]:
    size = MOST_SEAT_ROWS // players
    for first in chunk.numbers[::size]:
        yield Chunk(chunk.condition, first, min(first + size, chunk.stop))


def by_condition(chunks: Iterable[Chunk]) -> dict[int, list[Chunk]]:
    """Group chunks by condition, in order. A condition with none gives an empty list."""
    groups = defaultdict(list)
    for chunk in sorted(chunks):
        groups[chunk.condition].append(chunk)
    return groups


def gaps(stored: Iterable[Chunk], condition: int, games: range) -> Iterator[Chunk]:
    """Give the ranges of a condition's `games` that no stored chunk holds."""
    first = games.start
    for chunk in sorted(chunk for chunk in stored if chunk.condition == condition):
        if first < min(chunk.first, games.stop):
            yield Chunk(condition, first, min(chunk.first, games.stop))
        first = max(first, chunk.stop)
    if first < games.stop:
        yield Chunk(condition, first, games.stop)


def split(gap: Chunk, trace: int, sizes: tuple[int, int]) -> Iterator[Chunk]:
    """Cut a gap into chunks, each traced throughout or not at all. `sizes` has the traced first."""
    first = gap.first
    while first < gap.stop:
        stop = min(first + sizes[0], trace) if first < trace else first + sizes[1]
        yield Chunk(gap.condition, first, min(stop, gap.stop))
        first = stop


def missing_shards(manifest: Manifest, chunks: Iterable[Chunk]) -> list[int]:
    """List the shards that lack any of their games."""
    count, games, stored = manifest.shards, manifest.experiment.games, by_condition(chunks)
    if count is None:
        return []

    def shard_with(game: int) -> int:
        return ((game + 1) * count - 1) // games

    numbers = range(len(manifest.conditions))
    ends = {gap[1:] for number in numbers for gap in gaps(stored[number], number, range(games))}
    spans = (range(shard_with(first), shard_with(stop - 1) + 1) for first, stop in ends)
    return sorted(set[int]().union(*spans))
