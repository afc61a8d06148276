"""A table of Quacks at which a test says which chips are drawn. Seats count from 0."""

import pytest
from support import Position

from sim.games.quacks import GAME, brewing, evaluation, turns
from sim.games.quacks.bags import add
from sim.games.quacks.chips import CHIPS, Chip, colour_of
from sim.games.quacks.state import Card, Move, Phase, Question
from sim.kernel import detail_of, kind_of, move_of

W1, W2, W3, O1, O6, G1, G2, G4, B1, B2, B4, R1, R2, R4, Y1, Y2, Y4, PURPLE, BLACK, LOCO, _ = Chip
BOOM = W3, W3, W2  # Whites of 8.


@pytest.fixture
def blank_die(monkeypatch):
    """The bonus die pays nothing, so that it hides no other reward."""
    monkeypatch.setattr(evaluation, "roll_die", lambda state, player, rng: None)


def buy(chip):
    return move_of(colour_of(chip), chip)


def take(chip):
    return move_of(Move.TAKE_CHIP, chip)


def put(chip):
    return move_of(Move.PLACE, chip)


class Table(Position):
    """It starts in `round` with seat 0 as the start player, and with `card` about to be read."""

    def __init__(self, players=2, *, round=3, card=Card.NONE, points=(), seed=1, **rules):
        super().__init__(GAME, players, {"fortune_cards": False} | rules, seed)
        state = self.state
        self.players = state.players[:players]
        self.me, self.pot = self.players[0], self.players[0].pot
        self.players["points"][: len(points)] = points
        state.round, state.option_count = round, 0
        turns.begin_round(state, self.rules, self.luck)
        state.start_player = state.to_move = 0
        state.card = card

    def read_card(self):
        self.play(Move.READ_CARD)
        return self

    def fill_bag(self, *chips, seat=0):
        bag = self.players[seat].bag
        for chip in range(CHIPS):
            add(bag, chip, chips.count(chip) - bag.count[chip])
        return self

    def draw(self, *chips, seat=0):
        """A seat draws these chips. Those before the last must ask no question."""
        if self.state.question == Question.NEW_CARD:
            self.read_card()
        for chip in chips:
            assert self.state.option_count == 0
            assert not self.players[seat].pot.has_stopped
            self.state.to_move, self.state.question = seat, Question.NONE
            self.state.phase, self.state.turns_taken = Phase.REVEAL, len(self.players)
            self.state.in_hand = chip
            self.carry_on()
        return self

    def carry_on(self):
        turns.play_move(self.state, self.rules, Move.PASS, self.luck)

    def stop(self):
        """Everyone stops where they are, and play goes on to the next question."""
        if self.state.question == Question.NEW_CARD:
            self.read_card()
        for seat, player in enumerate(self.players):
            if not player.pot.has_stopped:
                self.state.to_move = seat
                brewing.stop(self.state, self.rules)
        self.state.phase, self.state.turns_taken = Phase.PLACE_REDS, 0
        self.state.question, self.round = Question.NONE, self.state.round
        self.carry_on()
        return self

    def finish_round(self):
        """Everyone passes, to the end of the round in which they stopped."""
        while self.state.round == self.round and self.state.to_move >= 0:
            self.play(Move.PASS)
        return self

    def spaces(self, seat=0):
        pot = self.players[seat].pot
        return pot.chips["space"][: pot.size].tolist()

    def chips(self, seat=0):
        pot = self.players[seat].pot
        return pot.chips["chip"][: pot.size].tolist()

    def offered(self, kind):
        return [detail_of(move) for move in self.moves() if kind_of(move) == kind]

    def on_sale(self):
        return [detail_of(move) for move in self.moves() if move == buy(detail_of(move)) != 0]

    def each(self, field):
        return self.players[field].tolist()
