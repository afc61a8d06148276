"""A game of TulpenMania, set up by hand."""

import numpy as np
from support import Position

from sim.games.tulpenmania import GAME
from sim.games.tulpenmania.market import survey_pool
from sim.games.tulpenmania.state import Move, Phase
from sim.kernel import kind_of, move_of

R, Y, B, W, BR, M = range(6)
SWITSER, GOUDA, ANVERS, SEMPER = 0, 1, 2, 7  # They need R B, Y B, R Y B, and Y B W M.


def bid(tokens):
    return move_of(Move.BID, tokens) if tokens else Move.NO_BID


def plant(kind):
    return move_of(Move.PLANT, kind)


class Table(Position):
    def __init__(self, players=4, **rules):
        super().__init__(GAME, players, rules)
        self.players = self.state.players[:players]

    def place(self, *tokens):
        """One seat's bids, from the soonest open contract on."""
        self.play(*map(bid, tokens))
        seat, turn = self.state.to_move, (self.state.round, self.state.turns_taken)
        while tokens == () or self.state.turn.bidding_on > (self.state.phase != Phase.OPENING):
            if self.state.phase not in (Phase.OPENING, Phase.BIDDING):
                return
            self.play(Move.NO_BID)
            if (self.state.to_move, (self.state.round, self.state.turns_taken)) != (seat, turn):
                return

    def pass_turn(self):
        self.place()
        if self.state.phase == Phase.PAYING:
            self.play(Move.WALK_AWAY)

    def pass_week(self):
        for _ in self.players:
            self.pass_turn()

    def pay(self):
        self.place()
        self.play(Move.PAY)

    def money(self):
        return self.players["money"].tolist()

    def hold(self, *kinds):
        player = self.players[self.state.to_move]
        player.hand[:] = player.hand_by_back[0] = np.bincount(kinds, minlength=8)
        player.hand_size = len(kinds)

    def roll(self, *faces):
        self.state.pool[:] = np.bincount(faces, minlength=6)
        survey_pool(self.state, self.rules)

    def offered(self, kind):
        return [move for move in self.moves() if kind_of(move) == kind]


def week_one(*bids, **rules):
    """After an opening in which each seat bid this on the first contract, or these on the line."""
    table = Table(len(bids), **rules)
    for tokens in bids:
        table.place(*np.atleast_1d(tokens).tolist())
    return table


def acting(**rules):
    """Seat 0 has paid nothing for its turn, and the game will go on."""
    table = week_one((1, 1, 1, 1), 0, **rules)
    table.pay()
    return table
