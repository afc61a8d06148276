"""Merchant cards: sets of them, and the plays that they allow. The postal game shares all this.

A set of cards, such as a hand or a deck, is a number with a bit for each.
"""

from enum import IntEnum

from sim.games.century.cubes import COLOURS, can_pay, held
from sim.games.century.rules import MOST_OF_A_COLOUR, MOST_WAYS, Payable, SharedRules, Way
from sim.kernel import Moves, Rng, below, detail_of, kind_of, move_of, offer, offer_if
from sim.kernel.bits import includes, lowest, without_lowest

NONE = -1  # For a card, a place in a row or a seat.


class Play(IntEnum):
    """The first three kinds of move, in both games. See `play_of`."""

    SPICE = 0
    UPGRADE = 1
    TRADE = 2


def draw(rng: Rng, deck: int, full_size: int) -> int:
    """Tries until it hits a card that is there, so taking one card out leaves the order alone."""
    while True:
        card = below(rng, full_size)
        if includes(deck, card):
            return card


def play_of(kind: int, way: int, times: int) -> int:
    return move_of(kind, times * MOST_WAYS + way)


def is_play(move: int) -> bool:
    return kind_of(move) <= Play.TRADE


def way_of(rules: SharedRules, play: int) -> Way:
    return rules.ways[detail_of(play) % MOST_WAYS]


def times_of(play: int) -> int:
    return detail_of(play) // MOST_WAYS


def after_play(rules: SharedRules, cubes: int, play: int) -> int:
    way = way_of(rules, play)
    return cubes + times_of(play) * (way.get - way.pay)


def affordable(payable: Payable, cubes: int) -> int:
    """The set of the cards that these cubes can pay for."""
    cards = -1
    for colour in range(COLOURS):
        cards &= payable[colour][min(held(cubes, colour), MOST_OF_A_COLOUR)]
    return cards


def list_plays(rules: SharedRules, hand: int, cubes: int, moves: Moves) -> None:
    """Rulings: an upgrade may make no step, but a trade is made at least once."""
    cards = hand & affordable(rules.payable, int(cubes))
    while cards:
        card, cards = rules.cards[lowest(cards)], without_lowest(cards)
        if card.kind == Play.TRADE:
            list_trades(rules, card.first_way, cubes, moves)
        else:
            for way in range(card.first_way, card.last_way + 1):
                offer_if(can_pay(cubes, rules.ways[way].pay), moves, play_of(card.kind, way, 1))


def list_trades(rules: SharedRules, way: int, cubes: int, moves: Moves) -> None:
    pay, times = rules.ways[way].pay, 0
    while can_pay(cubes, pay):
        cubes, times = cubes - pay, times + 1
        offer(moves, play_of(Play.TRADE, way, times))
