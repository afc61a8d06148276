"""What a seat may be forbidden or obliged to do, whichever bot plays it.

A move *takes* an item if the game's `watch` counts it so for the seat to move, or if it is of a
kind in the game's `taken_by`.
"""

from typing import Annotated, Any

from sim.jit import hooks
from sim.kernel.game import TAKING_KINDS, kept_apart
from sim.kernel.moves import KIND_BITS, Moves, detail_of, kind_of, offer_if
from sim.kernel.trace import MAX_ITEMS, Trace

MAX_KINDS = 1 << KIND_BITS
MOST_TAKEN = 8  # Items that one move is seen to take.
NO_ITEM, ANYTHING, NOT_NUDGED = -1, -2, -3
NO_SUCH_ROW = "a move of a kind in taken_by has a detail that is not the row of an item"


class Items:
    count: int
    kinds: int  # A bit for each kind of move whose detail is the item that it takes.


class Handicap:
    is_set: bool
    slips: float  # The chance of a random move.
    never: Annotated[list[bool], MAX_KINDS]

    items: Items
    bans_items: bool
    banned: Annotated[list[bool], MAX_ITEMS]
    owed: Annotated[list[bool], MAX_ITEMS]  # The seat is nudged to take each of these once,
    eagerness: float  # with this chance whenever it can,
    in_place_of: int  # if its bot would have taken this item, NO_ITEM or ANYTHING.


class Taken:
    count: int
    item: Annotated[list[int], MOST_TAKEN]


class Probe:
    """Room in which to ask what a move takes."""

    taken: Taken
    trace: Trace


def row_taken(items: Items, move: int) -> int:
    """Give the item that a move names, if it is of a kind in `taken_by`."""
    if kind_of(move) >= TAKING_KINDS or not items.kinds >> kind_of(move) & 1:
        return NO_ITEM
    if not 0 <= detail_of(move) < items.count:
        raise ValueError(NO_SUCH_ROW)
    return detail_of(move)


@kept_apart
def note_taken(state: Any, rules: Any, move: int, items: Items, probe: Any) -> None:
    """List in `probe.taken` the items that a move would take. The learner swaps in its own."""
    taken, picks = probe.taken, probe.trace.picks[state.to_move]
    if items.kinds:
        taken.item[0] = row_taken(items, move)
        taken.count = int(taken.item[0] != NO_ITEM)
        return
    for item in range(items.count):
        picks[item].taken = 0
    hooks.watch(state, rules, move, probe.trace)
    taken.count = 0
    for item in range(items.count):
        if picks[item].taken > 0 and taken.count < MOST_TAKEN:
            taken.item[taken.count] = item
            taken.count += 1


def first_marked(taken: Taken, marks: Any) -> int:
    for index in range(taken.count):
        if marks[taken.item[index]]:
            return taken.item[index]
    return NO_ITEM


@kept_apart
def strike(
    state: Any, rules: Any, moves: Moves, handicap: Handicap, struck: Moves, probe: Any
) -> None:
    """Take the forbidden moves off the list and put them in `struck`, unless none would remain."""
    listed, moves.count, struck.count = moves.count, 0, 0
    for index in range(listed):
        move = moves.move[index]
        is_banned = handicap.never[kind_of(move)]
        if handicap.bans_items and not is_banned:
            note_taken(state, rules, move, handicap.items, probe)
            is_banned = first_marked(probe.taken, handicap.banned) != NO_ITEM
        offer_if(is_banned, struck, move)
        if not is_banned:
            moves.move[moves.count] = move
            moves.count += 1
    if moves.count == 0:
        moves.count, struck.count = listed, 0


@kept_apart
def narrow_to_owed(state: Any, rules: Any, moves: Moves, handicap: Handicap, probe: Any) -> bool:
    """Leave only the moves that take an owed item, if there are any, and tell whether there are."""
    kept = 0
    for index in range(moves.count):
        note_taken(state, rules, moves.move[index], handicap.items, probe)
        if first_marked(probe.taken, handicap.owed) != NO_ITEM:
            moves.move[kept] = moves.move[index]
            kept += 1
    moves.count = kept if kept else moves.count
    return kept > 0
