"""A hive: the rim of a triangle, whose three sides of six share their corners.

No rule tells apart the four spaces in the middle of a side. So a hive has six *parts*: corners 0
to 2, and then the middle of the side opposite each. A *spot* is one flower in one part, and a
*pattern* is the set of 15 spots that a winning hive holds.
"""

from typing import Annotated

from sim.games.busy_bees.rules import FLOWERS, PATTERNS, Rules
from sim.kernel.bits import only, set_of, size

CORNERS = SIDES = 3
PARTS = CORNERS + SIDES
MIDDLE = FLOWERS - 2  # Spaces between two corners.
SPACES = CORNERS + SIDES * MIDDLE
SPOTS = PARTS * FLOWERS
EVERY_FLOWER = set_of(range(FLOWERS))
EVERY_SPOT = set_of(range(SPOTS))
EVERY_PART = set_of(range(0, SPOTS, FLOWERS))  # The spots of the first flower.


class Hive:
    copies: Annotated[list[int], SPOTS]
    filled: Annotated[list[int], PARTS]
    size: int
    held: int  # The spots with a copy or more.
    room: int  # The spots of the parts with an open space.

    # What anyone can see of its progress, for the score, the words and the bots.
    right: int  # The most of its flowers that could stay where they are in a winning hive.
    vital: int  # Losing the last copy of one of these spots would make that one fewer.
    wanted: int  # A flower in one of these spots would make it one more.
    wants: int  # The flowers that could go into such a spot now.


def spot_of(part: int, flower: int) -> int:
    return part * FLOWERS + flower


def part_of(spot: int) -> int:
    return spot // FLOWERS


def flower_of(spot: int) -> int:
    return spot % FLOWERS


def spots_in(part: int) -> int:
    return EVERY_FLOWER << part * FLOWERS


def spots_for(flower: int) -> int:
    return EVERY_PART << flower


def flowers_in(spots: int, part: int) -> int:
    return spots >> part * FLOWERS & EVERY_FLOWER


def flowers_among(spots: int) -> int:
    flowers = 0
    for part in range(PARTS):
        flowers |= flowers_in(spots, part)
    return flowers


def spaces_in(part: int) -> int:
    return 1 if part < CORNERS else MIDDLE


def is_complete(hive: Hive) -> bool:
    """Each side has one of each flower, and so every space is filled."""
    complete = True
    for side in range(SIDES):
        ends = flowers_in(hive.held, (side + 1) % 3) | flowers_in(hive.held, (side + 2) % 3)
        complete &= ends | flowers_in(hive.held, CORNERS + side) == EVERY_FLOWER
    return complete


def put_in(hive: Hive, spot: int) -> None:
    part = part_of(spot)
    hive.copies[spot] += 1
    hive.filled[part] += 1
    hive.size += 1
    hive.held |= only(spot)
    if hive.filled[part] == spaces_in(part):
        hive.room &= ~spots_in(part)


def take_out(hive: Hive, spot: int) -> None:
    part = part_of(spot)
    hive.copies[spot] -= 1
    hive.filled[part] -= 1
    hive.size -= 1
    hive.room |= spots_in(part)
    if hive.copies[spot] == 0:
        hive.held &= ~only(spot)


def survey(hive: Hive, rules: Rules) -> None:
    """Brings a hive's progress up to date."""
    hive.right, _, in_some, in_all = nearest_patterns(rules, hive.held)
    hive.vital, hive.wanted = in_all & hive.held, in_some & ~hive.held
    hive.wants = flowers_to_place(hive.wanted, hive.room)


def flowers_to_place(spots: int, room: int) -> int:
    """A hive with no room left may replace a flower anywhere."""
    return flowers_among(spots & room if room != 0 else spots)


def nearest_patterns(rules: Rules, held: int) -> tuple[int, int, int, int]:
    """The most spots that any pattern shares with these; how many patterns share so many; and the
    spots that are in some of those patterns, and in all."""
    shared = 0
    for index in range(PATTERNS):
        shared = max(shared, size(rules.patterns[index] & held))
    count, in_some, in_all = 0, 0, EVERY_SPOT
    for index in range(PATTERNS):
        pattern = rules.patterns[index]
        is_nearest = size(pattern & held) == shared
        count += is_nearest
        in_some |= pattern if is_nearest else 0
        in_all &= pattern if is_nearest else EVERY_SPOT
    return shared, count, in_some, in_all
