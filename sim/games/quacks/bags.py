"""Putting chips in a bag, and drawing them.

Drawing is the hottest loop, so a bag also holds its running totals, packed four to an integer.
"""

import numpy as np

from sim.games.quacks.chips import CHIPS, value_of
from sim.games.quacks.state import BAG_WORDS, LANES, Bag
from sim.kernel import Rng, below
from sim.kernel.bits import size

CHIP_BITS = CHIPS.bit_length()
LANE = 15  # Bits, of which the top one is a guard.
ONES = 1 << LANE * np.arange(LANES)
EACH_LANE = int(ONES.sum())
GUARDS = EACH_LANE << LANE - 1
LANES_FROM = np.triu(np.ones((CHIPS, CHIPS), np.int64)).reshape(CHIPS, BAG_WORDS, LANES) @ ONES


def add(bag: Bag, chip: int, count: int) -> None:
    """A negative count takes chips out."""
    bag.count[chip] += count
    bag.size += count
    bag.value += count * value_of(chip)
    for word in range(BAG_WORDS):
        bag.up_to[word] += count * int(LANES_FROM[chip][word])


def draw(bag: Bag, rng: Rng) -> int:
    chip = chip_at(bag, below(rng, bag.size))
    add(bag, chip, -1)
    return chip


def chip_at(bag: Bag, place: int) -> int:
    """With the chips lined up by kind. A lane keeps its guard if its kinds all come earlier."""
    places, guards = place * EACH_LANE | GUARDS, 0
    for word in range(BAG_WORDS):
        guards |= (places - int(bag.up_to[word]) & GUARDS) >> word
    return size(guards)


def reveal(bag: Bag, count: int, rng: Rng) -> tuple[int, int]:
    """Look at up to `count` chips and put them back. Gives the set of them and their total."""
    count, drawn = min(count, bag.size), 0
    if count == 0:
        return 0, 0
    for _ in range(count - 1):
        drawn = drawn << CHIP_BITS | draw(bag, rng)
    chip = chip_at(bag, below(rng, bag.size))  # The last need not leave the bag.
    seen, value = 1 << chip, value_of(chip)
    for _ in range(count - 1):
        drawn, chip = drawn >> CHIP_BITS, drawn & (1 << CHIP_BITS) - 1
        add(bag, chip, 1)
        seen |= 1 << chip
        value += value_of(chip)
    return seen, value


def pour(source: Bag, target: Bag) -> None:
    if source.size > 0:
        for chip in range(CHIPS):
            target.count[chip] += source.count[chip]
            source.count[chip] = 0
        for word in range(BAG_WORDS):
            target.up_to[word] += source.up_to[word]
            source.up_to[word] = 0
        target.size, target.value = target.size + source.size, target.value + source.value
        source.size = source.value = 0
