"""The meadow and the hives, drawn in text. A flower is its initial."""

from itertools import zip_longest

from sim.games.busy_bees.hives import PARTS, SPACES, Hive, spaces_in, spot_of
from sim.games.busy_bees.meadow import SQUARES, WIDTH, Meadow
from sim.games.busy_bees.rules import FLOWER_NAMES, FLOWERS
from sim.games.busy_bees.state import Player, State
from sim.kernel.bits import members

COLUMNS = "abcdefgh"
OPEN, BEE_MARKS = ".", "12*"
KEY = f"{', '.join(FLOWER_NAMES)} by initial; 1 and 2 the Busy Bees; * the drone"
PANEL = 24  # Characters wide.


def draw(state: State) -> str:
    panels = [draw_meadow(state.meadow), *map(draw_player, state.players, (1, 2))]
    rows = zip_longest(*panels, fillvalue="")
    return "\n".join("".join(text.ljust(PANEL) for text in row).rstrip() for row in rows)


def draw_meadow(meadow: Meadow) -> list[str]:
    marks = [OPEN] * SQUARES
    for name, squares in zip(FLOWER_NAMES, meadow.flowers, strict=True):
        for square in members(squares):
            marks[square] = name[0]
    for mark, square in zip(BEE_MARKS, meadow.bee, strict=True):
        marks[square] = mark
    rows = [f"{row + 1}  " + " ".join(marks[row * WIDTH :][:WIDTH]) for row in range(WIDTH)]
    return [*reversed(rows), "   " + " ".join(COLUMNS)]


def draw_player(player: Player, seat: int) -> list[str]:
    wants = " ".join(FLOWER_NAMES[flower][0] for flower in members(player.hive.wants))
    return [
        f"Seat {seat}: {player.hive.right} of {SPACES} right",
        *draw_hive(player.hive),
        f"Wants {wants or 'nothing'}",
        f"Wild Battles: {player.wild_battles}",
    ]


def draw_hive(hive: Hive) -> list[str]:
    top, left_corner, right_corner, bottom, right, left = (marks_in(hive, n) for n in range(PARTS))
    slopes = [
        (" " * (2 * row + 1)).join(ends) for row, ends in enumerate(zip(left, right, strict=True))
    ]
    base = " ".join(left_corner + bottom + right_corner)
    return [line.center(len(base)) for line in (top, *slopes, base)]


def marks_in(hive: Hive, part: int) -> str:
    initials = (FLOWER_NAMES[n][0] * int(hive.copies[spot_of(part, n)]) for n in range(FLOWERS))
    return "".join(initials).ljust(spaces_in(part), OPEN)
