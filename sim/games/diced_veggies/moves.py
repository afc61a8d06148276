"""The kinds of move, and what their details hold.

A *handful* is so many of each crop, as one number. Handfuls can be added.
"""

from enum import IntEnum

from sim.games.diced_veggies.rules import CROPS, Face, Rules
from sim.kernel import detail_of, move_of
from sim.kernel.bits import lowest, size

BITS = 4  # For each count in a handful.
ONE_OF_EACH = sum(1 << BITS * crop for crop in range(CROPS))
MIXED = 1 << BITS * (CROPS + 1)  # Marks a lot that is sold as different crops.


class Move(IntEnum):
    # With the face. A labourer here is a Planter, Grower or Harvester.
    KEEP_CROP = 0
    KEEP_LABOURER = 1
    KEEP_SELLER = 2
    GIVE_CROP = 3
    GIVE_LABOURER = 4
    GIVE_SELLER = 5
    # With the handful. It takes a labourer if it holds more than one of any crop.
    PLANT = 6
    GROW = 7
    HARVEST = 8
    HIRE_PLANTER = 9
    HIRE_GROWER = 10
    HIRE_HARVESTER = 11
    # With the lot: see `sale_of`. Any use of a Seller is of the last kind: see `hire_of` too.
    SELL_ONE = 12
    SELL_SAME = 13
    SELL_DIFFERENT = 14
    HIRE_SELLER = 15
    PASS = 16  # Plant, grow or harvest nothing, or sell no more.


def handful_of(crop: int, count: int) -> int:
    return count << BITS * crop


def count_in(handful: int, crop: int) -> int:
    return handful >> BITS * crop & (1 << BITS) - 1


def size_of(handful: int) -> int:
    """Multiplying adds up all the counts in the last one's place."""
    return count_in(handful * ONE_OF_EACH, CROPS - 1)


def kinds_in(handful: int) -> int:
    kinds = 0
    for crop in range(CROPS):
        kinds += count_in(handful, crop) > 0
    return kinds


def next_handful(handful: int, most: int) -> int:
    """Counts up to `most` as an odometer does: the first wheel that can turns, and those before it
    go back to 0. The handful must be short of `most`."""
    wheel = lowest(handful ^ most) // BITS * BITS
    return (handful >> wheel) + 1 << wheel


def wages_in(handful: int) -> int:
    """Ruling: a wage is due only for a crop of which more than one is handled."""
    return size((handful >> 1 | handful >> 2 | handful >> 3) & ONE_OF_EACH)


def pick_of(face: int, is_kept: bool) -> int:
    first = Move.KEEP_CROP if is_kept else Move.GIVE_CROP
    return move_of(first + (face >= Face.PLANTER) + (face == Face.SELLER), face)


def work_of(labourer: int, handful: int) -> int:
    """Planting, growing or harvesting, whichever is that labourer's trade."""
    first = Move.HIRE_PLANTER if wages_in(handful) > 0 else Move.PLANT
    return move_of(first + labourer - Face.PLANTER, handful) if handful > 0 else Move.PASS


def sale_of(crops: int, sellers: int, is_mixed: bool) -> int:
    """A lot: a handful of crops, and Sellers that stand in as the same crop or as others."""
    kind = Move.SELL_DIFFERENT if is_mixed else Move.SELL_SAME
    if sellers > 0:
        kind = Move.HIRE_SELLER
    elif size_of(crops) == 1:
        kind = Move.SELL_ONE
    return move_of(kind, crops + handful_of(CROPS, sellers) + MIXED * is_mixed)


def hire_of(crop: int) -> int:
    """A Seller is hired to stand in for a die of a crop."""
    return move_of(Move.HIRE_SELLER, crop)


def sellers_in(sale: int) -> int:
    return count_in(detail_of(sale), CROPS)


def is_sold_mixed(sale: int) -> bool:
    return detail_of(sale) >= MIXED


def price_of(rules: Rules, sale: int) -> int:
    size = size_of(detail_of(sale)) + sellers_in(sale)
    return rules.different_price[size] if is_sold_mixed(sale) else rules.same_price[size]


def profit_of(rules: Rules, sale: int) -> int:
    return price_of(rules, sale) - sellers_in(sale) * rules.seller_wage
