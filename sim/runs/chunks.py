"""A chunk is a range of one condition's games: the unit of work, and of storage."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# A chunk is worth a file, fits in memory many times over, and leaves every core something to do.
FEWEST_MOVES, MOST_MOVES, MOST_SEAT_ROWS, MOST_TRACED_ROWS = 2e6, 5e7, 2**17, 2**19
CHUNKS_WANTED = 48


class Chunk(NamedTuple):
    condition: int
    first: int
    stop: int

    @property
    def games(self) -> int:
        return self.stop - self.first


def chunk_sizes(games: int, players: int, moves: float, traced_rows: float) -> tuple[int, int]:
    """Games to a traced chunk and to any other, from a run's games and a mean game's size."""
    moves = max(moves, 1)
    wanted = max(games / CHUNKS_WANTED, FEWEST_MOVES / moves)
    size = max(int(min(wanted, MOST_MOVES / moves, MOST_SEAT_ROWS / players)), 1)
    return max(min(size, int(MOST_TRACED_ROWS / traced_rows)), 1), size


def by_condition(chunks: Iterable[Chunk]) -> dict[int, list[Chunk]]:
    """In order. A condition that has none gives an empty list."""
    found = defaultdict(list)
    for chunk in sorted(chunks):
        found[chunk.condition].append(chunk)
    return found


def gaps(stored: Iterable[Chunk], condition: int, games: int) -> Iterator[Chunk]:
    """The ranges of a condition's first `games` games that no stored chunk holds."""
    first = 0
    for chunk in sorted(chunk for chunk in stored if chunk.condition == condition):
        if first < min(chunk.first, games):
            yield Chunk(condition, first, min(chunk.first, games))
        first = chunk.stop
    if first < games:
        yield Chunk(condition, first, games)


def split(gap: Chunk, trace: int, sizes: tuple[int, int]) -> Iterator[Chunk]:
    """Each chunk is traced throughout or not at all."""
    first = gap.first
    while first < gap.stop:
        stop = min(first + sizes[0], trace) if first < trace else first + sizes[1]
        yield Chunk(gap.condition, first, min(stop, gap.stop))
        first = stop
