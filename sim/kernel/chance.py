"""Random streams. Game k draws from streams keyed by (seed, k, stream), and from nothing else.

Each stream is SplitMix64 (Steele, Lea and Flood, 2014) from a hashed starting point. The wrapping
sums and products go through NumPy's functions because its operators warn when uncompiled.
"""

from typing import Annotated, Any, TypeVar

import numpy as np

MAX_SEATS = 6
Item = TypeVar("Item")
PerSeat = Annotated[list[Item], MAX_SEATS]

TABLE_STREAM, SEAT_STREAMS, BOT_STREAMS, REFEREE_STREAM, SEATING_STREAM = 0, 100, 200, 300, 400
STEP = np.uint64(0x9E3779B97F4A7C15)


class Rng:
    counter: np.uint64
    ready: np.uint64  # Worked out one draw ahead, so that a branch on it need not wait.


class Luck:
    """A seat's dice do not shift when another seat rolls more often, so conditions pair well."""

    table: Rng
    seat: PerSeat[Rng]


def scramble(z: Any) -> Any:
    z = np.multiply(z ^ (z >> np.uint64(30)), np.uint64(0xBF58476D1CE4E5B9))
    z = np.multiply(z ^ (z >> np.uint64(27)), np.uint64(0x94D049BB133111EB))
    return z ^ (z >> np.uint64(31))


def keyed(key: Any, part: Any) -> Any:
    """A key for one part of what `key` stands for: a game of a seed, or a stream of a game."""
    return scramble(np.add(scramble(np.add(key, STEP)), np.uint64(part)))


def start(rng: Rng, key: np.uint64) -> None:
    rng.counter = key
    next_bits(rng)


def next_bits(rng: Rng) -> np.uint64:
    bits = rng.ready
    rng.counter = np.add(rng.counter, STEP)
    rng.ready = scramble(rng.counter)
    return bits


def below(rng: Rng, n: int) -> int:
    """One of 0, 1, ... n - 1, for n under 2**32."""
    return int(np.int64(((next_bits(rng) >> np.uint64(32)) * np.uint64(n)) >> np.uint64(32)))


def roll(rng: Rng, sides: int) -> int:
    """One of 1, 2, ... sides."""
    return 1 + below(rng, sides)


def uniform(rng: Rng) -> float:
    """At least 0 and less than 1."""
    return float(np.int64(next_bits(rng) >> np.uint64(11))) * 2.0**-53


def total(counts: list[int]) -> int:
    """`sum`, without the seconds that numba takes to compile that."""
    result = 0
    for index in range(len(counts)):
        result += counts[index]
    return result


def draw_from(rng: Rng, counts: list[int]) -> int:
    """Take one piece from a deck or bag that holds `counts[kind]` of each kind. Gives its kind."""
    pieces = total(counts)
    if pieces == 0:
        raise ValueError("a draw was made from an empty deck or bag")
    place, kind = below(rng, pieces), 0
    for index in range(len(counts)):
        place -= counts[index]
        kind += place >= 0
    counts[kind] -= 1
    return int(kind)
