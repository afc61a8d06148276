"""Century, set up by hand. Cubes are letters, cards their names, and seats count from 0."""

from pathlib import Path

import numpy as np
from support import Position, player, rules_for

from sim.engine.match import Match
from sim.engine.rows import SeatRow
from sim.games import century
from sim.games.century.cards import after_play, is_play, way_of
from sim.games.century.cubes import LETTERS, packed
from sim.games.century.rules import DATA
from sim.games.century.words import card_name, letters
from sim.kernel import Scores, detail_of, kind_of
from sim.kernel.scoring import rank_seats
from sim.records.operations import new


def heap(text):
    return packed(text.count(letter) for letter in LETTERS)


class Spices(Position):
    """What the game face to face and the game by post have in common."""

    def __init__(self, game, players, rules, seed=1):
        super().__init__(game, players, rules, seed)
        self.players = self.state.players[:players]

    def card(self, name):
        cards = self.rules.merchant_cards_count + self.rules.starting_cards_count
        return [card_name(self.rules, card) for card in range(cards)].index(name)

    def point_card(self, cost):
        return self.rules.cost.tolist().index(heap(cost))

    def lay(self, row, cards):
        """These cards, from the left. The rest of the row is filled with any others."""
        left = row.deck | sum(1 << int(card) for card in row.cards[: row.length])
        others = [card for card in range(60) if left >> card & 1 and card not in cards]
        row.cards[: row.length] = [*cards, *others[::-1]][: row.length]
        row.deck = left - sum(1 << int(card) for card in row.cards[: row.length])

    def lay_points(self, *costs):
        self.lay(self.state.points, [self.point_card(cost) for cost in costs])

    def lay_merchants(self, *names):
        self.lay(self.state.merchants, [self.card(name) for name in names])

    def give(self, seat, cubes=None, *cards):
        if cubes is not None:
            self.players[seat].cubes = heap(cubes)
        for name in cards:
            self.players[seat].hand |= 1 << self.card(name)

    def cubes(self, seat):
        return letters(self.players[seat].cubes).replace("no cubes", "")

    def holds(self, seat, name):
        return bool(self.players[seat].hand >> self.card(name) & 1)

    def row(self, row):
        return row.cards[: row.length].tolist()

    def merchants(self):
        return self.row(self.state.merchants)

    def offered(self, kind):
        return [detail_of(move) for move in self.moves() if kind_of(move) == kind]

    def plays(self, name):
        """The moves that play a card, by the caravan that each leaves."""
        cubes, card = self.mover_cubes(), self.card(name)
        own = [m for m in self.moves() if is_play(m) and way_of(self.rules, m).card == card]
        found = {letters(after_play(self.rules, cubes, move)): move for move in own}
        assert len(found) == len(own)
        return found

    def use(self, name, leaving=None):
        plays = self.plays(name)
        (move,) = [plays[leaving]] if leaving else plays.values()
        self.play(move)

    def results(self):
        scores, rows = new(Scores)[0], new(SeatRow, len(self.players))
        scores.side[:] = range(6)
        self.game.score(self.state, self.rules, scores)
        rank_seats(scores, len(self.players), True, rows)
        return rows

    def scores(self):
        return self.results()["score"].tolist()

    def wins(self):
        return self.results()["win"].tolist()

    def told(self):
        return self.game.tell_state(self.state, self.rules)


class FaceToFace(Spices):
    def __init__(self, players=4, **rules):
        super().__init__(century.GAME, players, rules)

    def mover_cubes(self):
        return self.players[self.state.to_move].cubes


def one_among(game, bot, others, games, players=4):
    """The rows, and which seats the one bot held. It takes each seat in turn."""
    bots = [player(game, others), player(game, bot)]
    seating = np.eye(players, dtype=int)[np.arange(games) % players]
    rows = Match(game, rules_for(game, players), bots, checked=True).play(1, 0, seating)
    return rows, seating == 1


def small_deck():
    """Seven of the spice cards, and one far better that gets seven cubes."""
    lines = (DATA / "merchant-cards.csv").read_text().splitlines()[:8]
    Path("deck.csv").write_text("\n".join([*lines, "best,0,0,0,0,2,2,2,1,0"]))
    return {"merchant_cards": "deck.csv"}
