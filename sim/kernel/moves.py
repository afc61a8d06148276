"""A move is a small integer: a named kind, and a detail such as which card or how many."""

from typing import Annotated

from sim.kernel.bits import lowest, without_lowest

MAX_MOVES = 1024
KIND_BITS = 8
KIND_MASK = (1 << KIND_BITS) - 1
TOO_MANY = "more than 1,024 legal moves: split the turn into smaller decisions"


class Moves:
    """The legal moves are `move[0]` to `move[count - 1]`."""

    count: int
    move: Annotated[list[int], MAX_MOVES]


def move_of(kind: int, detail: int) -> int:
    """Make a move of a kind and a detail. A kind with no detail is already a move."""
    return kind | detail << KIND_BITS


def kind_of(move: int) -> int:
    return move & KIND_MASK


def detail_of(move: int) -> int:
    return move >> KIND_BITS


def offer(moves: Moves, move: int) -> None:
    """Add a legal move to the list."""
    count = moves.count
    if count == MAX_MOVES:
        raise ValueError(TOO_MANY)
    moves.move[count] = move
    moves.count = count + 1


def offer_if(is_legal: bool, moves: Moves, move: int) -> None:
    """Add a move if it is legal. This is quicker than an `if` whose answer is hard to predict."""
    count = moves.count
    if count == MAX_MOVES:
        raise ValueError(TOO_MANY)
    moves.move[count] = move
    moves.count = count + 1 if is_legal else count


def offer_each(moves: Moves, kind: int, details: int) -> None:
    """Add a move of one kind for each member of `details`, a set made with `sim.kernel.bits`."""
    while details:
        offer(moves, move_of(kind, lowest(details)))
        details = without_lowest(details)


def is_offered(moves: Moves, move: int) -> bool:
    """Tell whether a move is among the legal ones."""
    return bool(move in moves.move[: moves.count])
