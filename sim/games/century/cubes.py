"""Any heap of cubes, be it a caravan, a price or the pot, packed in one integer.

Each colour has a lane of 15 bits. So heaps add and subtract as plain numbers, and one subtraction
compares all four colours: the top bit of a lane is a guard, which a shortfall knocks out.
"""

from collections.abc import Iterable

from sim.kernel.bits import shifted_down

COLOURS = 4
YELLOW, RED, GREEN, BROWN = range(COLOURS)  # Turmeric, saffron, cardamom and cinnamon.
LETTERS = "YRGB"

LANE = 15
ONE_LANE, TWO_LANES = (1 << LANE) - 1, (1 << 2 * LANE) - 1
ONE_OF_EACH = sum(1 << LANE * colour for colour in range(COLOURS))
GUARDS = ONE_OF_EACH << LANE - 1


def packed(counts: Iterable[int]) -> int:
    """Ordinary Python, for `derive`."""
    return sum(int(count) * cube(colour) for colour, count in enumerate(counts))


def cube(colour: int) -> int:
    return 1 << LANE * colour


def held(cubes: int, colour: int) -> int:
    return cubes >> LANE * colour & ONE_LANE


def can_pay(cubes: int, price: int) -> bool:
    """Colours must match exactly."""
    return (cubes | GUARDS) - price & GUARDS == GUARDS


def missing(cubes: int, price: int) -> int:
    """The cubes of a price that a heap lacks."""
    gaps = (price | GUARDS) - cubes
    guards = gaps & GUARDS
    return gaps & guards - (guards >> LANE - 1)


def weigh(cubes: int, yellow: int, red: int, green: int, brown: int) -> int:
    """The sum of a weight for each cube. The two products gather it in their second lane."""
    cheap, dear = cubes & TWO_LANES, cubes >> 2 * LANE
    return cheap * (red | yellow << LANE) + dear * (brown | green << LANE) >> LANE & ONE_LANE


def count(cubes: int) -> int:
    pairs = cubes + (cubes >> 2 * LANE)
    return pairs + (pairs >> LANE) & ONE_LANE


def worth(cubes: int) -> int:
    """From 1 for a yellow to 4 for a brown. No rule uses it, but the point cards follow it."""
    return weigh(cubes, 1, 2, 3, 4)


def trimmed(cubes: int, limit: int) -> int:
    """What is left when the least valuable go, down to the limit.

    Each lane first counts its own colour and all dearer ones, and none of those may pass the limit.
    """
    totals = cubes + shifted_down(cubes, 2 * LANE)
    totals += shifted_down(totals, LANE)
    totals -= missing(max(limit, 0) * ONE_OF_EACH, totals)
    return totals - shifted_down(totals, LANE)


def cheapest(cubes: int, number: int) -> int:
    """So many of the least valuable cubes, or all if there are fewer."""
    return cubes - trimmed(cubes, count(cubes) - number)


def is_heap(cubes: int) -> bool:
    """False once more of a colour has been taken than was there."""
    return cubes >= 0 and cubes & GUARDS == 0
