"""Sets of the numbers 0 to 63, such as the squares of a board, each held in one `int`.

Use `&`, `|`, `^` and `~` on them as they are, and these functions for all else. A set that holds 63
is a negative number, so `1 << 63`, `>>` and sums mean one thing in Python and another compiled.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

ONE = np.uint64(1)
LOW_OF_TWO = np.uint64(0x5555555555555555)
LOW_OF_FOUR = np.uint64(0x3333333333333333)
LOW_OF_EIGHT = np.uint64(0x0F0F0F0F0F0F0F0F)
EACH_BYTE = np.uint64(0x0101010101010101)


def unsigned(bits: int) -> Any:
    return np.uint64(np.int64(bits))


def signed(word: Any) -> int:
    return int(np.int64(word))


def only(member: int) -> int:
    """The set of one member."""
    return signed(ONE << np.uint64(member))


def includes(bits: int, member: int) -> bool:
    return bits >> member & 1 == 1


def size(bits: int) -> int:
    """How many members. The compiler knows these very steps, and makes them one instruction."""
    word = unsigned(bits)
    word = word - (word >> ONE & LOW_OF_TWO)
    word = (word & LOW_OF_FOUR) + (word >> np.uint64(2) & LOW_OF_FOUR)
    word = (word + (word >> np.uint64(4))) & LOW_OF_EIGHT
    return signed(np.multiply(word, EACH_BYTE) >> np.uint64(56))  # `*` warns when it wraps.


def lowest(bits: int) -> int:
    """The lowest member, or 64 if there is none."""
    word = unsigned(bits)
    return size(signed(~word & np.subtract(word, ONE)))


def without_lowest(bits: int) -> int:
    """With `lowest`, it steps through a set: `while bits: ...; bits = without_lowest(bits)`."""
    word = unsigned(bits)
    return signed(word & np.subtract(word, ONE))


def shifted_up(bits: int, places: int) -> int:
    """Each member plus `places`, from 0 to 63. Those that pass 63 are lost."""
    return signed(unsigned(bits) << np.uint64(places))


def shifted_down(bits: int, places: int) -> int:
    """Each member less `places`, from 0 to 63. Those that pass 0 are lost."""
    return signed(unsigned(bits) >> np.uint64(places))


# These two are ordinary Python, for constants, `derive`, words and tests.


def set_of(numbers: Iterable[int]) -> int:
    bits = 0
    for number in numbers:
        if not 0 <= number < 64:
            raise ValueError(f"a set holds only the numbers 0 to 63, not {number}")
        bits |= only(number)
    return bits


def members(bits: int) -> list[int]:
    return [number for number in range(64) if includes(bits, number)]
