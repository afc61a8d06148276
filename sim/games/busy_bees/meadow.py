"""The meadow. Its squares count from a1 along each row, and a set of squares is a bit board."""

from typing import Annotated

from sim.games.busy_bees.rules import FLOWERS
from sim.kernel.bits import includes, only, set_of, shifted_down, shifted_up

WIDTH = 8
SQUARES = WIDTH * WIDTH
WHOLE_MEADOW = set_of(range(SQUARES))
WEST_EDGE = set_of(range(0, SQUARES, WIDTH))
EAST_EDGE = set_of(range(WIDTH - 1, SQUARES, WIDTH))
DRONE, BEES = 2, 3  # Bees 0 and 1 are the seats' Busy Bees.


class Meadow:
    flowers: Annotated[list[int], FLOWERS]  # The squares that show each flower.
    open: int  # The squares with no flower and no bee.
    bee: Annotated[list[int], BEES]  # The square of each.


def north(squares: int) -> int:
    return shifted_up(squares, WIDTH)


def south(squares: int) -> int:
    return shifted_down(squares, WIDTH)


def east(squares: int) -> int:
    return shifted_up(squares & ~EAST_EDGE, 1)


def west(squares: int) -> int:
    return shifted_down(squares & ~WEST_EDGE, 1)


def beside(squares: int) -> int:
    """The squares that are orthogonally adjacent to any of these."""
    return north(squares) | south(squares) | east(squares) | west(squares)


def around(squares: int) -> int:
    """The squares that are orthogonally or diagonally adjacent to any of these."""
    sideways = east(squares) | west(squares)
    return sideways | north(sideways | squares) | south(sideways | squares)


def distance(square: int, other: int) -> int:
    """In steps that may be diagonal."""
    return max(abs(square % WIDTH - other % WIDTH), abs(square // WIDTH - other // WIDTH))


def adjoin(square: int, other: int) -> bool:
    return includes(beside(only(square)), other)


def in_reach(meadow: Meadow, bee: int) -> int:
    """The squares from which a bee can collect."""
    return around(only(meadow.bee[bee]))


def flowers_in_reach(meadow: Meadow, bee: int) -> int:
    """The set of flowers that those squares show."""
    reach, flowers = in_reach(meadow, bee), 0
    for flower in range(FLOWERS):
        flowers |= (meadow.flowers[flower] & reach != 0) << flower
    return flowers


def planted(meadow: Meadow) -> int:
    squares = 0
    for flower in range(FLOWERS):
        squares |= meadow.flowers[flower]
    return squares


def flower_at(meadow: Meadow, square: int) -> int:
    """For a square that has one."""
    found = 0
    for flower in range(FLOWERS):
        found += flower * includes(meadow.flowers[flower], square)
    return found


def plant(meadow: Meadow, square: int, flower: int) -> None:
    meadow.flowers[flower] |= only(square)
    meadow.open &= ~only(square)


def pick(meadow: Meadow, square: int) -> int:
    """Takes the flower off a square, and says which it was."""
    flower = flower_at(meadow, square)
    meadow.flowers[flower] &= ~only(square)
    meadow.open |= only(square)
    return flower


def swap(meadow: Meadow, bee: int, square: int) -> None:
    """A bee changes places with whatever is on a square: a flower, another bee or nothing."""
    left = meadow.bee[bee]
    both = only(left) | only(square)
    for flower in range(FLOWERS):
        meadow.flowers[flower] ^= both * includes(meadow.flowers[flower], square)
    meadow.open ^= both * includes(meadow.open, square)
    for other in range(BEES):
        if meadow.bee[other] == square:
            meadow.bee[other] = left
    meadow.bee[bee] = square


def flight_paths(meadow: Meadow, bee: int, steps: int) -> tuple[int, int]:
    """Where a bee can end after so many steps, or as many as are open, over no square twice; and
    where it can be at any point on the way, the start included.

    Paths are told apart by their last heading, since so short a path can repeat a square only by
    turning straight back, or by coming home, which is not open.
    """
    ends = on_the_way = northward = southward = eastward = westward = only(meadow.bee[bee])
    for _ in range(steps):
        across, along = eastward | westward, northward | southward
        northward = north(northward | across) & meadow.open
        southward = south(southward | across) & meadow.open
        eastward = east(eastward | along) & meadow.open
        westward = west(westward | along) & meadow.open
        further = northward | southward | eastward | westward
        if further == 0:
            break
        ends, on_the_way = further, on_the_way | further
    return ends, on_the_way
