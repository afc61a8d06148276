"""Shuffling. The same code runs as Python and compiled."""

from collections.abc import Iterable
from typing import Any

from sim.kernel.chance import Rng, below
from sim.kernel.packing import members_of, slot_in


def shuffle(rng: Rng, pile: list[Any]) -> None:
    """Put a list in a random order, in place."""
    for last in range(len(pile) - 1, 0, -1):
        other = below(rng, last + 1)
        pile[last], pile[other] = pile[other], pile[last]


def shuffle_together(rng: Rng, piles: Iterable[list[Any]]) -> None:
    """Pool the piles, shuffle, and deal them back at the sizes that they had.

    The pool is sorted first, so the result says nothing of where each card was.
    """
    lists = list(piles)
    if sum(one is other for one in lists for other in lists) > len(lists):
        raise ValueError("shuffle_together is given one pile twice")
    pool = [card for pile in lists for card in pile]
    pool.sort(key=sort_key)
    shuffle(rng, pool)
    for pile in lists:
        for place in range(len(pile)):
            pile[place] = pool.pop()


def sort_key(card: Any) -> Any:
    """A record sorts by its fields."""
    if isinstance(card, int | float | str):
        return card
    members = card if isinstance(card, tuple | list) else members_of(slot_in(card), card)
    return tuple(map(sort_key, members))
