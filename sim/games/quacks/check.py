"""What Quacks conserves. The checked build asks after every move.

Chips are counted by weight, with a different weight for each kind, so that one sum shows any chip
that came, went or changed its kind.
"""

from sim.games.quacks.bags import chip_at
from sim.games.quacks.chips import CHIPS, Chip, Colour, colour_of, value_of
from sim.games.quacks.rules import LAST_SPACE, Rules
from sim.games.quacks.state import Bag, Pot, State


def check(state: State, rules: Rules) -> None:
    missing = fewest = 0
    for chip in range(CHIPS):
        missing += (rules.chips[chip].in_box - state.supply[chip]) * weight_of(chip)
        fewest = min(fewest, state.supply[chip])
    assert fewest == 0, "a chip was taken from an empty supply"
    for seat in range(rules.players):
        player = state.players[seat]
        assert player.rubies >= 0 and player.rats >= 0, "a player paid with what they lacked"
        missing -= weigh_pot(player.pot)
        for bag in (player.bag, player.reds_drawn, player.reds_kept, player.waiting):
            missing -= weigh_bag(bag)
    assert missing == 0, "chips came or went"


def weight_of(kind: int) -> int:
    return 1 << 2 * kind


def weigh_bag(bag: Bag) -> int:
    weight = size = value = fewest = 0
    for chip in range(CHIPS):
        count = bag.count[chip]
        weight += count * weight_of(chip)
        size, value, fewest = size + count, value + count * value_of(chip), min(fewest, count)
    assert fewest == 0, "a chip was taken from a bag that lacked it"
    assert size == bag.size and value == bag.value, "a bag is miscounted"
    assert size == 0 or bag.count[chip_at(bag, size - 1)] > 0, "a bag's running totals are wrong"
    return weight


def weigh_pot(pot: Pot) -> int:
    space, weight, whites, colours = pot.start, 0, 0, 0
    for index in range(pot.size):
        placed = pot.chips[index]
        assert space < placed.space <= pot.tip <= LAST_SPACE, "a pot's chips are out of order"
        space = placed.space
        weight += weight_of(placed.chip) * (placed.chip != Chip.NONE)
        whites += value_of(placed.chip) * (colour_of(placed.chip) == Colour.WHITE)
        colours += weight_of(colour_of(placed.acts_as))
    for colour in range(len(pot.count)):
        colours -= pot.count[colour] * weight_of(colour)
    assert whites == pot.whites and colours == 0, "a pot is miscounted"
    return weight
