"""A game of Busy Bees that is set up from pictures, and whose dice can be loaded."""

from itertools import count

import numpy as np
from support import Position

from sim.games.busy_bees import GAME, hives
from sim.games.busy_bees.lettering import draw_meadow
from sim.games.busy_bees.state import Move, Phase
from sim.kernel import below, detail_of, kind_of, move_of
from sim.kernel.bits import set_of
from sim.kernel.chance import keyed, start
from sim.records.operations import clear

INITIALS = "LDTVPB"
TOP, LEFT_CORNER, RIGHT_CORNER, BOTTOM, RIGHT, LEFT = range(6)
WINNING = "L D T LVPB DVPB TVPB"  # A hive, part by part in that order.
BEE, HIVE, FLOWER = 0, 3, 5  # Faces of the Bee-Battle die.
FACE_OF_FLIGHT = {1: 0, 2: 3, 3: 5}


def square(name):
    return "abcdefgh".index(name[0]) + 8 * (int(name[1]) - 1)


def name_of(square):
    return f"{'abcdefgh'[square % 8]}{square // 8 + 1}"


def at(kind, name):
    return move_of(kind, square(name))


def spot(kind, part, initial):
    return move_of(kind, 6 * part + INITIALS.index(initial))


def load(rng, *rolls):
    """Find a stream that starts with these rolls, each a number of sides and a face from 0."""
    for seed in count():
        start(rng, key := keyed(np.uint64(seed), 0))
        if all(below(rng, sides) == face for sides, face in rolls):
            return start(rng, key)


class Table(Position):
    """Squares that are not named hold Bluebells. The bees are far apart unless they are named."""

    def __init__(self, meadow="", seed=1, **rules):
        super().__init__(GAME, 2, rules, seed)
        self.players = self.state.players
        if meadow is not None:
            self.lay(meadow)

    def lay(self, meadow):
        """As in "1:d4 L:c3,c4 .:e5", with the marks of the picture."""
        named = {"1": "d4", "2": "h8", "*": "a8"} | dict(part.split(":") for part in meadow.split())
        marks = ["B"] * 64
        for mark, names in named.items():
            for name in names.split(","):
                marks[square(name)] = mark
        boards = [set_of(n for n in range(64) if marks[n] == mark) for mark in INITIALS + "."]
        self.state.meadow.flowers[:], self.state.meadow.open = boards[:6], boards[6]
        self.state.meadow.bee[:] = [marks.index(mark) for mark in "12*"]

    def mark(self, name):
        return draw_meadow(self.state.meadow)[8 - int(name[1])].split()[1 + square(name) % 8]

    def bees(self):
        return [name_of(square) for square in self.state.meadow.bee]

    def fill(self, seat, parts):
        hive = self.players[seat].hive
        clear(hive)
        hive.room = hives.EVERY_SPOT
        for part, initials in enumerate(parts.split()):
            for initial in initials.replace(".", ""):
                hives.put_in(hive, 6 * part + INITIALS.index(initial))
        hives.survey(hive, self.rules)
        return hive

    def hive(self, seat):
        parts = self.players[seat].hive.copies.reshape(6, 6).tolist()
        held = ("".join(c * n for c, n in zip(INITIALS, part, strict=True)) for part in parts)
        return " ".join(initials or "." for initials in held)

    def dice(self, handful):
        return "".join(INITIALS[n] for n in self.rules.handfuls[handful].die)[
            : self.rules.handfuls[handful].size
        ]

    def handful(self, dice):
        return next(n for n in count() if sorted(self.dice(n)) == sorted(dice))

    def roll(self, dice):
        self.players[self.state.to_move].draft = self.handful(dice)
        return self

    def draft(self, dice):
        self.roll(dice).play(move_of(Move.KEEP, self.handful(dice)))
        return self

    def fly(self, honeycombs, drone="a8"):
        self.draft("LLD")
        rolls = (6, FACE_OF_FLIGHT[honeycombs]), (64, square(drone))
        load(self.luck.seat[self.state.to_move], *rolls)
        self.play(Move.FLY)
        return self

    def win_battle(self, victor, face):
        assert self.state.phase == Phase.BATTLING
        self.draft("LLD" if self.state.to_move == victor else "LDT")
        load(self.luck.seat[victor], (6, face))
        return self.draft("LLD" if self.state.to_move == victor else "LDT")

    def kinds(self):
        return {Move(kind_of(move)) for move in self.moves()}

    def squares(self, kind):
        return {name_of(detail_of(move)) for move in self.moves() if kind_of(move) == kind}

    def is_drafting(self, seat):
        return (self.state.phase, self.state.to_move) == (Phase.DRAFTING, seat)
