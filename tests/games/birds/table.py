"""Positions of Birds of Pair o' Dice, laid out by hand."""

from support import Position

from sim.games.birds import GAME
from sim.games.birds.rounds import begin_round
from sim.games.birds.state import Move, pair_of, taking

D6, D8, D10, D12 = range(4)


class Table(Position):
    def __init__(self, players=3, **rules):
        super().__init__(GAME, players, rules)
        self.players = self.state.players[:players]

    def set(self, d6=(), d8=(), d10=(), d12=(), influence=None, to_move=0):
        """Each pool lists every seat's dice, the higher first. The other pools are emptied."""
        self.players["rolls"] = 0
        for pool, seats in enumerate([d6, d8, d10, d12]):
            for player, dice in zip(self.players, seats, strict=False):
                player.rolls[pool] = (*dice, 0, 0)[:2]
                player.owns[pool] |= bool(dice)
        self.players["influence"] = influence or self.players["influence"]
        self.state.to_move = to_move
        return self

    def leave(self, seat, *to_go):
        """The seat owns all its dice, and has so many spaces to go on each track."""
        player = self.players[seat]
        player.owns[:], player.marker[:] = True, self.rules.tracks["length"] - to_go
        player.spaces = player.marker.sum()
        return self

    def gaining_to(self, influence):
        """Seat 0 has just gained, and its rivals have yet to act."""
        self.players[0].influence = influence - 2
        return self.set(d6=[(1, 1), (2, 1), (2, 1)]).take(D6, 1, 1)

    def take(self, pool, own, other, owner=None):
        is_paid = owner is not None
        self.play(taking(pool, own, owner if is_paid else self.state.to_move, other, is_paid))
        return self

    def next_round(self):
        """Gives the seat that starts it."""
        self.state.round += 1
        begin_round(self.state, self.rules, self.luck)
        return self.state.to_move

    def pairs(self):
        return {pair_of(move) for move in self.moves() if move != Move.PASS}

    def dice(self, seat, pool):
        return [die for die in self.players[seat].rolls[pool].tolist() if die]

    def influence(self):
        return self.players["influence"].tolist()
