"""Positions of Mombasa, set up by hand. Cards and books go by their names in the tables."""

from functools import cache

from support import Position

from sim.games.mombasa import GAME
from sim.games.mombasa.rounds import reveal
from sim.games.mombasa.rules import FIRST_TILE, Tile
from sim.games.mombasa.state import NONE, Move, Phase, pair
from sim.kernel import Luck, Scores, copy_record, detail_of, kind_of, move_of
from sim.kernel.bits import members, set_of
from sim.records.operations import new

MOMBASA, CAPE_TOWN, SAINT_LOUIS, CAIRO = range(4)
COFFEE, BANANAS, COTTON, EXPANSION, BOOKKEEPERS = range(5)
TILES = {f"{tile.name.lower()} tile": FIRST_TILE + tile for tile in Tile}


def move(kind, first=0, second=0):
    return move_of(kind, pair(first, second))


@cache
def opening(players, rules):
    """Reading the tables takes longer than most tests, so it is done once."""
    position = Position(GAME, players, {"first_game": True} | dict(rules))
    while position.state.phase != Phase.ACTING:
        position.play(position.moves()[0])  # The one starting tile, and then empty slots.
    position.state.players["steps"] = position.state.players["diamonds"] = 0
    return position


class Table(Position):
    """A first game at the start of its action phase, with nothing planned and no head starts."""

    def __init__(self, players=4, rules=None, **more):
        start = opening(players, tuple(((rules or {}) | more).items()))
        self.game, self.rules = GAME, start.rules
        self.state, self.luck = new(GAME.state)[0], new(Luck)[0]
        copy_record(self.state, start.state)
        copy_record(self.luck, start.luck)
        self.players = self.state.players[:players]
        self.me = self.players[0]

    def plan_nothing(self):
        while self.state.phase == Phase.PLANNING:
            self.play(Move.LEAVE_SLOT_EMPTY)

    def card(self, name):
        return TILES.get(name) or list(self.rules.cards["name"]).index(name)

    def book(self, name):
        return list(self.rules.books["name"]).index(name)

    def names(self, cards):
        return {str(self.rules.cards[card].name) for card in members(cards)}

    def show(self, *names, seat=0):
        """Face up, in slots 0, 1, 2 and so on."""
        player, cards = self.players[seat], [self.card(name) for name in names]
        slots = [card for card in cards if card < FIRST_TILE]
        player.slots[:] = slots + [NONE] * (len(player.slots) - len(slots))
        player.hand |= set_of(slots)
        player.face_up = set_of(cards)
        reveal(player, self.rules)
        return self

    def display(self, *names):
        self.state.cards[:] = NONE
        for place, name in enumerate(names):
            self.state.cards[place] = self.card(name) if name else NONE

    def shelve(self, *names, jar=0):
        """Books from the space after the ink jar on."""
        self.me.jar = jar
        self.me.shelves["book"][1 : jar + 1] = self.book("A1")
        for space, name in enumerate(names, jar + 1):
            self.me.shelves[space].book = self.book(name) if name else NONE
        return self

    def unlock(self, side, level, company=MOMBASA, seat=0):
        """Give a company a track, and a seat one of its abilities."""
        number = list(self.rules.tracks["name"]).index(side)
        track, player = self.rules.tracks[number], self.players[seat]
        for other in self.state.firms:
            if other.side == number:
                other.side = self.state.firms[company].side
        self.state.firms[company].side = number
        player.steps[company], player.level[track.ability] = track.special_at[level - 1], level
        return self

    def details(self, kind):
        return [detail_of(own) for own in self.moves() if kind_of(own) == kind]

    def do(self, kind, first=0, second=0):
        self.play(move(kind, first, second))
        return self

    def goods(self, *slots):
        self.play(move_of(Move.USE_GOODS, set_of(slots)))
        return self

    def keep_books(self, name="bookkeeper"):
        return self.do(Move.USE_BOOKKEEPER, self.card(name))

    def enter(self, *regions, column=0):
        for region in regions:
            self.do(Move.ENTER_REGION, region - 1)
            self.do(Move.SEND_POST, self.state.turn.company, column)
        return self

    def again(self, seat=0):
        """Another turn, out of order."""
        assert self.state.phase == Phase.ACTING
        self.state.to_move = seat
        return self

    def end_round(self):
        while self.state.phase == Phase.ACTING and self.state.to_move >= 0:
            self.do(Move.END_PHASE, self.details(Move.END_PHASE)[0])
        return self

    def scores(self):
        scores = new(Scores)[0]
        GAME.score(self.state, self.rules, scores)
        return scores.points[: len(self.players)].tolist()
