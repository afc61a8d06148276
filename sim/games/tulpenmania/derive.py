"""What follows from the component tables. This is ordinary Python, run once for a set of rules."""

from functools import lru_cache

import numpy as np

from sim.games.tulpenmania.rules import (
    BACKS,
    COLOURS,
    FACES,
    KINDS,
    LINE,
    MOST_CARDS,
    MOST_DICE,
    Rules,
)
from sim.kernel import InputError
from sim.kernel.bits import set_of

Rows = tuple[tuple[int, ...], ...]  # The dice that each tulip needs, or the sides of each die.


def derive(rules: Rules) -> None:
    copies = np.array([tulip.copies for tulip in rules.tulips])
    rules.cards = copies.sum()
    refuse_unplayable(rules)
    for die in rules.dice:
        die.side[:] = [face for face in range(FACES) for _ in range(die.shows[face])]
    needs = tuple(tuple(map(int, tulip.needs)) for tulip in rules.tulips)
    for face in range(FACES):
        for count in range(MOST_DICE + 1):
            kinds = (kind for kind in range(KINDS) if count >= needs[kind][face])
            rules.has_enough[face][count] = set_of(kinds)
    sides = [tuple(map(int, die.side)) for die in rules.dice]
    for card, contract in enumerate(rules.futures[: rules.futures_count]):
        colours = [colour for colour in range(COLOURS) for _ in range(contract.dice[colour])]
        contract.count, contract.colours[: len(colours)] = len(colours), colours
        rules.chance[card][:] = chances_of(needs, tuple(sides[colour] for colour in colours))
    first_prices = np.array([tulip.price[0] for tulip in rules.tulips])
    for back in range(BACKS):
        rules.usual_price[back] = first_prices @ copies[:, back] / max(copies[:, back].sum(), 1)


def refuse_unplayable(rules: Rules) -> None:
    dealt = rules.players * rules.starting_cards
    if not dealt < rules.cards <= MOST_CARDS:
        raise InputError(
            f"tulips holds {rules.cards} cards, and needs more than the {dealt} that are dealt, "
            f"but no more than {MOST_CARDS}"
        )
    if rules.futures_count <= LINE:
        raise InputError(f"futures needs at least {LINE + 1} cards: the line, and one face up")
    for die in rules.dice:
        if sum(die.shows) != len(die.side):
            raise InputError(f'dice: "{die.name}" has {sum(die.shows)} sides, and needs 6')


@lru_cache
def chances_of(tulips: Rows, dice: Rows) -> list[float]:
    """For each set of exotic tulips, the exact chance that the roll lets one of them be planted."""
    needs = np.array(tulips)
    enough = needs.max(axis=0)
    pools = np.indices(tuple(enough + 1)).reshape(FACES, -1)  # More than enough counts as enough.
    with_one_more = [
        np.ravel_multi_index(tuple(pools + one[:, None]), tuple(enough + 1), mode="clip")
        for one in np.eye(FACES, dtype=int)
    ]
    ways = np.zeros(pools.shape[1])  # Whole numbers up to 6**12, which floats hold exactly.
    ways[0] = 1
    for sides in dice:
        ways = np.sum([np.bincount(with_one_more[f], ways, len(ways)) for f in sides], axis=0)

    will_grow = (pools[None] >= needs[:, :, None]).all(axis=1).T @ (1 << np.arange(KINDS))
    sets = np.arange(1 << KINDS)
    ways_by_set = np.bincount(will_grow, ways, len(sets))
    return list(((sets[:, None] & sets) != 0) @ ways_by_set / ways.sum())
