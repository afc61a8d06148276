"""Sets of the numbers 0 to 63, such as the squares of a board, each held in one `int`.

Use `&`, `|`, `^` and `~` on them as they are, and these functions for all else. A set that holds 63
is a negative number. These functions wrap round at 64 bits, where `1 << 63` does not.
`sim.jit.intrinsics` has the steps that compiled code takes in their place.
"""

from collections.abc import Iterable
from operator import index

ALL, SIGN = (1 << 64) - 1, 1 << 63


def signed(word: int) -> int:
    return (word + SIGN & ALL) - SIGN


def only(member: int) -> int:
    """Make the set of one member."""
    return shifted_up(1, member)


def includes(bits: int, member: int) -> bool:
    return bits >> member & 1 == 1


def size(bits: int) -> int:
    """Count the members."""
    return (index(bits) & ALL).bit_count()


def lowest(bits: int) -> int:
    """Give the lowest member, or 64 if there is none."""
    return (~index(bits) & index(bits) - 1 & ALL).bit_count()


def without_lowest(bits: int) -> int:
    """Drop the lowest member. Loop over a set with `while bits: bits = without_lowest(bits)`."""
    return signed(index(bits) & index(bits) - 1)


def shifted_up(bits: int, places: int) -> int:
    """Add `places`, from 0 to 63, to each member. Those that pass 63 are lost."""
    return signed(index(bits) << min(index(places), 64))


def shifted_down(bits: int, places: int) -> int:
    """Subtract `places`, from 0 to 63, from each member. Those that pass 0 are lost."""
    return signed((index(bits) & ALL) >> index(places))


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
