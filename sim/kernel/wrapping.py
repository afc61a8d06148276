"""The steps of `chance` and `bits` as compiled code takes them, on 64-bit words that wrap."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.kernel import bits, chance
from sim.kernel.chance import MOST_CHOICES, Rng

STEP, FIRST_FACTOR = np.uint64(chance.STEP), np.uint64(chance.FIRST_FACTOR)
SECOND_FACTOR = np.uint64(chance.SECOND_FACTOR)
ONE = np.uint64(1)
LOW_OF_TWO = np.uint64(0x5555555555555555)
LOW_OF_FOUR = np.uint64(0x3333333333333333)
LOW_OF_EIGHT = np.uint64(0x0F0F0F0F0F0F0F0F)
EACH_BYTE = np.uint64(0x0101010101010101)


def scramble(z: Any) -> Any:
    z = (z ^ (z >> np.uint64(30))) * FIRST_FACTOR
    z = (z ^ (z >> np.uint64(27))) * SECOND_FACTOR
    return z ^ (z >> np.uint64(31))


def keyed(key: Any, part: Any) -> Any:
    return scramble(scramble(key + STEP) + np.uint64(part))


def next_bits(rng: Rng) -> np.uint64:
    bits = rng.ready
    rng.counter += STEP
    rng.ready = scramble(rng.counter)
    return bits


def below(rng: Rng, n: int) -> int:
    return int(np.int64(((next_bits(rng) >> np.uint64(32)) * np.uint64(n)) >> np.uint64(32)))


def checked_below(rng: Rng, n: int) -> int:
    if not 0 < n <= MOST_CHOICES:
        raise ValueError("a random choice is made among no things, or too many")
    return below(rng, n)


def uniform(rng: Rng) -> float:
    return float(np.int64(next_bits(rng) >> np.uint64(11))) * 2.0**-53


def unsigned(bits: int) -> Any:
    return np.uint64(np.int64(bits))


def signed(word: Any) -> int:
    return int(np.int64(word))


def only(member: int) -> int:
    return signed(ONE << np.uint64(member))


def size(bits: int) -> int:
    """The compiler knows these very steps, and makes them one instruction."""
    word = unsigned(bits)
    word = word - (word >> ONE & LOW_OF_TWO)
    word = (word & LOW_OF_FOUR) + (word >> np.uint64(2) & LOW_OF_FOUR)
    word = (word + (word >> np.uint64(4))) & LOW_OF_EIGHT
    return signed(word * EACH_BYTE >> np.uint64(56))


def lowest(bits: int) -> int:
    word = unsigned(bits)
    return size(signed(~word & (word - ONE)))


def without_lowest(bits: int) -> int:
    word = unsigned(bits)
    return signed(word & (word - ONE))


def shifted_up(bits: int, places: int) -> int:
    return signed(unsigned(bits) << np.uint64(places))


def shifted_down(bits: int, places: int) -> int:
    return signed(unsigned(bits) >> np.uint64(places))


def swaps(checked: bool) -> dict[Callable[..., Any], Callable[..., Any]]:
    return {
        chance.scramble: scramble,
        chance.keyed: keyed,
        chance.next_bits: next_bits,
        chance.below: checked_below if checked else below,
        chance.uniform: uniform,
        bits.only: only,
        bits.size: size,
        bits.lowest: lowest,
        bits.without_lowest: without_lowest,
        bits.shifted_up: shifted_up,
        bits.shifted_down: shifted_down,
    }
