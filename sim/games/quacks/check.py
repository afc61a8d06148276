"""What Quacks conserves. The checked build asks after every move."""

from sim.games.quacks.chips import CHIPS, COLOURS, Colour, colour_of, value_of
from sim.games.quacks.rules import LAST_SPACE, Rules
from sim.games.quacks.state import Pot, State


def check(state: State, rules: Rules) -> None:
    for chip in range(CHIPS):
        assert state.supply[chip] >= 0, "a chip was taken from an empty supply"
        chips = state.supply[chip]
        for seat in range(rules.players):
            player = state.players[seat]
            for bag in (player.bag, player.reds_drawn, player.reds_kept, player.waiting):
                assert bag.count[chip] >= 0, "a chip was taken from a bag that lacked it"
                chips += bag.count[chip]
            for index in range(player.pot.size):
                chips += player.pot.chips[index].chip == chip
        assert chips == rules.chips[chip].in_box, "chips came or went"
    for seat in range(rules.players):
        player, size, value = state.players[seat], 0, 0
        assert player.rubies >= 0 and player.rats >= 0, "a player paid with what they lacked"
        for chip in range(CHIPS):
            size += player.bag.count[chip]
            value += player.bag.count[chip] * value_of(chip)
        assert size == player.bag.size and value == player.bag.value, "a bag is miscounted"
        check_pot(player.pot)


def check_pot(pot: Pot) -> None:
    space, whites = pot.start, 0
    for index in range(pot.size):
        placed = pot.chips[index]
        assert space < placed.space <= pot.tip <= LAST_SPACE, "a pot's chips are out of order"
        space = placed.space
        whites += value_of(placed.chip) * (colour_of(placed.chip) == Colour.WHITE)
    assert whites == pot.whites, "a pot's whites are miscounted"
    for colour in range(COLOURS):
        count = 0
        for index in range(pot.size):
            count += colour_of(pot.chips[index].acts_as) == colour
        assert count == pot.count[colour], "a pot's colours are miscounted"
