"""A Game of Ores, stepped by hand. Seats count from 0 here, as in the code."""

import itertools

from support import Position

from sim.games.ores import GAME, cards
from sim.games.ores.rules import Level
from sim.games.ores.state import Move, Phase, use_of
from sim.kernel import GAME_OVER, detail_of, kind_of, move_of

LOW, MEDIUM, HIGH = Level
ONE_TURN, SUMMED = {"card_effects": "one_turn"}, {"percentages": "summed"}
ENDLESS = {"copies": 20_000}
STEADY = {f"rolls.{roll}.price_change": 0 for roll in range(2, 13)}
FIRST_SITES = {
    "Granite 1": "Redford",
    "Iron 1": "Redwick",
    "Obsidian 1": "Bluehaven",
    "Uranium 1": "Greenport",
    "Mithril 1": "Redford",
    "Fossils 1": "Bluewater",
}


def always(multiplier):
    return {f"rolls.{roll}.multiplier": multiplier for roll in range(2, 13)}


class Table(Position):
    """With prices that never move, unless it is told otherwise."""

    def __init__(self, players=2, rules=(), *, seed=1, steady=True, **more):
        super().__init__(GAME, players, (STEADY if steady else {}) | dict(rules) | more, seed)
        self.players, self.mines = self.state.players[:players], self.state.mines

    def site(self, name):
        return list(self.rules.places["name"]).index(name)

    def place(self, name):
        return move_of(Move.PLACE_MINE, self.site(name))

    def found(self, name):
        return move_of(Move.FOUND_MINE, self.site(name))

    def road(self, name):
        return move_of(Move.BUILD_ROAD, list(self.rules.roads["name"]).index(name))

    def offered(self, kind):
        return [move for move in self.moves() if kind_of(move) == kind]

    def named(self, kind):
        rows = self.rules.roads if kind == Move.BUILD_ROAD else self.rules.places
        return {rows[detail_of(move)].name for move in self.offered(kind)}

    def settle(self):
        """Each seat places a mine and joins it to a town. Mine n is seat n's."""
        for site, town in itertools.islice(FIRST_SITES.items(), len(self.players)):
            self.play(self.place(site), self.road(f"{town} - {site}"), Move.DONE)
        return self

    def idle(self):
        self.play(next(m for m in (Move.HOLD, Move.DONE, Move.PASS) if m in self.moves()))

    def on_to(self, phase):
        while self.state.phase != phase:
            self.idle()
        return self

    def end_turn(self, turns=1):
        """Nobody sells, buys or plays anything more."""
        last = self.state.round + turns
        while self.state.round < last and self.state.to_move != GAME_OVER:
            self.idle()
        return self

    def give(self, seat, ability, level=LOW, count=1):
        self.state.supply[ability][level] -= count
        cards.add_to_hand(self.players[seat], ability, level, count)

    def use(self, ability, level=LOW, mine=0, *, run=False):
        self.play(use_of(ability, level, mine, run))

    def ore(self, seat):
        return self.players[seat].ore.sum() / 10

    def output(self, mine):
        return self.mines[mine].output / 10


def holding(*hands, **rules):
    """In turn 1's third phase. A hand is a list of (ability, level, count)."""
    table = Table(len(hands), **rules).settle()
    for seat, hand in enumerate(hands):
        for card in hand:
            table.give(seat, *card)
    return table.on_to(Phase.USING_CARDS)
