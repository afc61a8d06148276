"""Random streams, and the dice, draws and shuffles that use them.

Game k draws only from streams keyed by (seed, k, stream). Each is SplitMix64 (Steele, Lea and
Flood, 2014) from a hashed start. `sim.jit.intrinsics` has the same steps for compiled code.
"""

from collections.abc import Iterable
from operator import index
from typing import Any

import numpy as np

from sim.records.packing import members_of, slot_in
from sim.records.slots import PerSeat

TABLE_STREAM, SEAT_STREAMS, BOT_STREAMS, REFEREE_STREAM, SEATING_STREAM = 0, 100, 200, 300, 400
STEP, FIRST_FACTOR, SECOND_FACTOR = 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
LEHMER_FACTOR = 0xF1357AEA2E62A9C5  # From Steele and Vigna (2022).
MASK, MOST_CHOICES = 2**64 - 1, 2**32


class Rng:
    counter: np.uint64
    ready: np.uint64  # Worked out one draw ahead, so that a branch on it need not wait.


class Luck:
    """A game's streams. Each seat has its own, so its dice do not shift when another rolls more."""

    table: Rng
    seat: PerSeat[Rng]


def unsigned(number: Any) -> Any:
    """Cut a number, or an array of them, to 64 unsigned bits."""
    return number.astype(np.uint64) if isinstance(number, np.ndarray) else int(number) & MASK


def scramble(key: Any) -> Any:
    z = unsigned(key)
    z = (z ^ z >> 30) * FIRST_FACTOR & MASK
    z = (z ^ z >> 27) * SECOND_FACTOR & MASK
    return z ^ z >> 31


def keyed(key: Any, part: Any) -> Any:
    """Derive the key of one part of what `key` stands for: a seed's game, or a game's stream."""
    return scramble(scramble(unsigned(key) + STEP) + unsigned(part))


def following(key: Any) -> Any:
    """Give the next key of a Lehmer generator: quick, and good enough for imagined games."""
    return (int(key) | 1) * LEHMER_FACTOR & MASK


def start(rng: Rng, key: Any) -> None:
    rng.counter = key
    next_bits(rng)


def reseed(rng: Rng, source: Rng, part: int) -> None:
    """Start a stream afresh, from one draw of `source` and a number that tells parts apart."""
    start(rng, keyed(next_bits(source), part))


def next_bits(rng: Any) -> Any:
    bits = int(rng.ready)
    rng.counter = z = int(rng.counter) + STEP & MASK
    z = (z ^ z >> 30) * FIRST_FACTOR & MASK
    z = (z ^ z >> 27) * SECOND_FACTOR & MASK
    rng.ready = z ^ z >> 31
    return bits


def below(rng: Any, n: int) -> int:
    """Draw one of 0, 1, ... n - 1, for n up to 2**32. It repeats `next_bits`, to save a call."""
    if not 0 < n <= MOST_CHOICES:
        raise ValueError(f"a random choice is made among {n} things")
    bits = int(rng.ready) or refuse_unstarted(rng)
    rng.counter = z = int(rng.counter) + STEP & MASK
    z = (z ^ z >> 30) * FIRST_FACTOR & MASK
    z = (z ^ z >> 27) * SECOND_FACTOR & MASK
    rng.ready = z ^ z >> 31
    return (bits >> 32) * index(n) >> 32


def refuse_unstarted(rng: Any) -> int:
    """Raise if a draw of 0 came from a stream that was never started, and otherwise give 0."""
    if int(rng.counter) in (0, STEP):
        raise ValueError("chance is drawn from the stream of a seat where nobody sits")
    return 0


def roll(rng: Rng, sides: int) -> int:
    """Roll a die, and give one of 1, 2, ... sides."""
    return 1 + below(rng, sides)


def uniform(rng: Rng) -> float:
    """Draw a float that is at least 0 and less than 1."""
    return ((next_bits(rng) or refuse_unstarted(rng)) >> 11) * 2.0**-53


# Decks, bags and piles.


def total(counts: list[int]) -> int:
    """Add up a list, without the seconds that numba takes to compile `sum`."""
    result = 0
    for kind in range(len(counts)):
        result += counts[kind]
    return result


def draw_from(rng: Rng, counts: list[int]) -> int:
    """Take a piece from a deck or bag with `counts[kind]` of each kind, and give its kind."""
    pieces = total(counts)
    if pieces == 0:
        raise ValueError("a draw was made from an empty deck or bag")
    place, kind = below(rng, pieces), 0
    for each in range(len(counts)):
        place -= counts[each]
        kind += place >= 0
    counts[kind] -= 1
    return int(kind)


def shuffle(rng: Rng, pile: list[Any]) -> None:
    """Put a list in a random order, in place."""
    for last in range(len(pile) - 1, 0, -1):
        other = below(rng, last + 1)
        pile[last], pile[other] = pile[other], pile[last]


def shuffle_together(rng: Rng, piles: Iterable[list[Any]]) -> None:
    """Pool the piles, shuffle, and deal them back at the sizes that they had.

    The pool is sorted first, so the result says nothing of where each card was.
    """
    lists = list(piles)
    if sum(one is other for one in lists for other in lists) > len(lists):
        raise ValueError("shuffle_together is given one pile twice")
    pool = [card for pile in lists for card in pile]
    pool.sort(key=sort_key)
    shuffle(rng, pool)
    for pile in lists:
        for place in range(len(pile)):
            pile[place] = pool.pop()


def sort_key(card: Any) -> Any:
    """Give the key by which a card sorts. A record sorts by its fields."""
    if isinstance(card, int | float | str):
        return card
    members = card if isinstance(card, tuple | list) else members_of(slot_in(card), card)
    return tuple(map(sort_key, members))
