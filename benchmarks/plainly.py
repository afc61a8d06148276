"""The slowest games built plainly: with no vector instructions, and packed values walked a piece
at a time. They play the same games, so the ratio of the times is what those two gain."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

from llvmlite import binding as llvm

from sim.games.quacks import bags
from sim.games.quacks.chips import CHIPS
from sim.games.quacks.state import Bag
from sim.jit import hooks
from sim.jit.translate import program
from sim.kernel import bits


def size(members: int) -> int:
    count = 0
    while members:
        count += members & 1
        members = bits.shifted_down(members, 1)
    return count


def lowest(members: int) -> int:
    member = 0
    while member < 64 and not bits.includes(members, member):
        member += 1
    return member


def chip_at(bag: Bag, place: int) -> int:
    chip = 0
    for kind in range(CHIPS):
        place -= bag.count[kind]
        chip += place >= 0
    return chip


def without_vectors(machine: Any, tuning: Any) -> Any:
    tuning.loop_vectorization = tuning.slp_vectorization = False
    return llvm.PassBuilder(machine, tuning)


@contextmanager
def building() -> Iterator[None]:
    parts_of, swaps = hooks.parts_of, {bits.size: size, bits.lowest: lowest, bags.chip_at: chip_at}
    with (
        patch.object(hooks, "parts_of", lambda game: parts_of(game) | swaps),
        patch.object(program, "is_shipped", lambda _: True),
        patch.object(llvm, "create_pass_builder", without_vectors),
        patch.object(bags, "BAG_WORDS", 0),  # So that it keeps no running totals.
    ):
        yield
