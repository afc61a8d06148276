"""What the kernel does to a seat on purpose: forbid it kinds of move, or make it slip."""

from typing import Annotated

from sim.kernel.moves import KIND_BITS, Moves, kind_of, offer_if

MAX_KINDS = 1 << KIND_BITS


class Handicap:
    is_set: bool
    slips: float  # The chance of a random move.
    never: Annotated[list[bool], MAX_KINDS]


def strike(moves: Moves, handicap: Handicap, struck: Moves) -> None:
    """Take the forbidden moves off the list and put them in `struck`, unless none would remain."""
    struck.count = 0
    for index in range(moves.count):
        offer_if(handicap.never[kind_of(moves.move[index])], struck, moves.move[index])
    if struck.count == moves.count:
        struck.count = 0
        return
    listed, moves.count = moves.count, 0
    for index in range(listed):
        offer_if(not handicap.never[kind_of(moves.move[index])], moves, moves.move[index])
