"""Positions of Diced Veggies, set up by hand.

Dice and plants are letters: C, T, S and A for the crops, p, g and h for the Planter, Grower and
Harvester, and $ for a Seller.
"""

from support import Position

from sim.games.diced_veggies import GAME
from sim.games.diced_veggies.moves import Move, count_in, handful_of, sale_of, work_of
from sim.games.diced_veggies.state import Phase
from sim.kernel import detail_of, kind_of

FACE_NAMES = "CTSApgh$"
CROP_NAMES = FACE_NAMES[:4]
SOLD = {"seller_stands_for": "harvested_crop"}


def handful(crops):
    return sum(handful_of(crop, crops.count(name)) for crop, name in enumerate(CROP_NAMES))


def letters(move):
    return "".join(name * count_in(detail_of(move), crop) for crop, name in enumerate(CROP_NAMES))


def work(labourer, crops):
    return work_of(labourer, handful(crops))


def lot(goods, mixed=False):
    return sale_of(handful(goods), goods.count("$"), mixed or len(set(goods) - {"$"}) > 1)


class Table(Position):
    """It never rains, unless a test says so."""

    def __init__(self, players=3, **rules):
        super().__init__(GAME, players, {"rainy_faces": 0} | rules)
        self.players = self.state.players[:players]

    def hold(self, seat=0, **parts):
        player = self.players[seat]
        for part, pieces in parts.items():
            player[part] = [pieces.count(name) for name in FACE_NAMES[: len(player[part])]]
        player.open_plots = self.rules.plots - sum(player.seeds) - sum(player.grown)
        return player

    def play_first(self, moves):
        """The first move listed, which after the draft is to do nothing."""
        for _ in range(moves):
            self.play(self.moves()[0])

    def pass_week(self):
        week = self.state.round
        while self.state.round == week:
            self.play_first(1)

    def handfuls(self):
        return {letters(move) for move in self.moves() if kind_of(move) != Move.HIRE_SELLER}


def trays(*dice, **rules):
    """The first draft is over, and has left the first seats these dice and the others none."""
    table = Table(**rules)
    for seat in range(3):
        table.hold(seat, rolled="", tray=dice[seat] if seat < len(dice) else "")
    table.state.phase, table.state.picks_made = Phase.PLANTING, 9
    return table
