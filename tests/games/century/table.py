"""Both games of Century, set up by hand. Cubes are letters, cards their names, and seats count
from 0."""

from support import Position

from sim.engine.rows import SeatRow
from sim.games import century, century_postal
from sim.games.century.cards import NONE, after_play, is_play, way_of
from sim.games.century.cubes import LETTERS, packed
from sim.games.century.words import card_name, letters
from sim.games.century_postal import state as postal
from sim.games.century_postal.orders import begin_orders, skip_needless_lines
from sim.games.century_postal.state import Move, Phase, bid_of
from sim.kernel import Scores, detail_of, kind_of, move_of
from sim.kernel.scoring import rank_seats
from sim.records.operations import new


def heap(text):
    return packed(text.count(letter) for letter in LETTERS)


class Spices(Position):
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


IDLE = {
    Phase.PAYING: Move.PAY_POINTS,
    Phase.PLAYING: Move.NO_PLAY,
    Phase.CLAIMING: Move.NO_CLAIM,
    Phase.RESTING: Move.NO_REST,
    Phase.BIDDING: Move.NO_CARD,
    Phase.BIDDING_FOR_POT: Move.NO_POT_BID,
}


class Postal(Spices):
    """`turn` takes each seat's orders as a list of lines, and fills in the lines that do nothing.

    A line is a move, or a Play: the name of a card, with the caravan that it leaves if need be.
    """

    def __init__(self, players=3, seed=1, **rules):
        super().__init__(century_postal.GAME, players, rules, seed)
        self.post = self.state.post[:players]

    def mover_cubes(self):
        return self.state.draft.cubes

    def begin(self):
        """After the position has been changed by hand."""
        begin_orders(self.state, self.state.to_move)
        skip_needless_lines(self.state, self.rules)

    def write(self, *lines):
        seat, lines = (self.state.to_move, self.state.round), list(lines)
        while (self.state.to_move, self.state.round) == seat:
            phase = self.state.draft.phase
            if lines and isinstance(lines[0], str) and phase == Phase.PLAYING:
                self.use(*lines.pop(0).split(": "))
            elif lines and lines[0] in self.moves():
                self.play(lines.pop(0))
            else:
                self.play(IDLE[phase])
        assert not lines

    def turn(self, *orders):
        self.begin()
        for _ in self.players:
            self.write(*(orders[self.state.to_move] if self.state.to_move < len(orders) else ()))

    def won(self):
        """Each seat's card and its price."""
        dues = [post.due for post in self.post]
        return [None if due.card == NONE else (due.card, due.price) for due in dues]

    def spent(self):
        return self.players["spent"].tolist()

    def pot(self):
        return letters(self.state.pot).replace("no cubes", "")

    def claim_order(self):
        seats = range(len(self.players))
        return [postal.seat_in_order(self.state, self.rules, n) + 1 for n in seats]


def bid(card, amount):
    """Cards count from 1, as in the rulebook."""
    return bid_of(card - 1, amount)


def claim(card):
    return move_of(Move.CLAIM, card - 1)


def pay(cubes):
    return [move_of(Move.PAY_CUBE, LETTERS.index(letter)) for letter in cubes]


def discard(cubes):
    return [move_of(Move.DISCARD, LETTERS.index(letter)) for letter in cubes]


def pot_bid(amount):
    return move_of(Move.BID_FOR_POT, amount)
