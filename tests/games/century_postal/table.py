"""Century by post, set up by hand."""

from games.century.table import Spices

from sim.games import century_postal
from sim.games.century.cards import NONE
from sim.games.century.cubes import LETTERS
from sim.games.century.words import letters
from sim.games.century_postal import state as postal
from sim.games.century_postal.orders import begin_orders, skip_needless_lines
from sim.games.century_postal.state import Move, Phase, bid_of
from sim.kernel import move_of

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
