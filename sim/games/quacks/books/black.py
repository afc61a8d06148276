"""The hawkmoth, which compares the pots after brewing. It acts for the whole table at once."""

from sim.games.quacks.chips import Colour, colour_of
from sim.games.quacks.rules import Book, Rules
from sim.games.quacks.state import Pot, State

NO_DISTANCE = 100  # Further than any two spaces.


def act(state: State, rules: Rules) -> None:
    if state.book[Colour.BLACK] == Book.OFFICIAL:
        compare_with_neighbours(state, rules)
    elif state.book[Colour.BLACK] == Book.PUMPKIN:
        compare_distances(state, rules)


def compare_with_neighbours(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        player = state.players[seat]
        own = player.pot.count[Colour.BLACK]
        left = state.players[(seat + 1) % rules.players].pot.count[Colour.BLACK]
        right = state.players[(seat - 1) % rules.players].pot.count[Colour.BLACK]
        is_level_at_two = rules.players == 2 and own == left and own > 0
        player.droplet += own > min(left, right) or is_level_at_two
        player.rubies += own > max(left, right)


def compare_distances(state: State, rules: Rules) -> None:
    best = second = NO_DISTANCE  # `second` equals `best` when first place is shared.
    for seat in range(rules.players):
        own = distance(state.players[seat].pot, -1)
        best, second = min(best, own), min(second, max(best, own))
    for seat in range(rules.players):
        player = state.players[seat]
        own = distance(player.pot, -1)
        if own == NO_DISTANCE and rules.black_needs_both:
            continue
        if rules.players == 2:
            player.droplet += own < second
            player.rubies += best == second
        else:
            player.droplet += own == best and own < NO_DISTANCE
            player.rubies += own == second and best < second


def distance(pot: Pot, without: int) -> int:
    """The fewest spaces between a pumpkin and a black, leaving out the chip at one index."""
    shortest, pumpkin, black = NO_DISTANCE, -NO_DISTANCE, -NO_DISTANCE
    for index in range(pot.size):
        colour, space = colour_of(pot.chips[index].acts_as), pot.chips[index].space
        if colour == Colour.ORANGE and index != without:
            shortest, pumpkin = min(shortest, space - black), space
        elif colour == Colour.BLACK:
            shortest, black = min(shortest, space - pumpkin), space
    return shortest
