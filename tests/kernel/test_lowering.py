"""The compiled shortcuts of `lowering` and `intrinsics` give what Python gives."""

import numpy as np
import pytest

from sim.kernel import Moves, is_offered
from sim.kernel.compiler import build
from sim.kernel.records import new


@pytest.fixture
def compiled():
    def call(function, *arguments, checked=False):
        options = {"is_bot": False, "checked": checked, "on_compile": lambda: None}
        return build(function, {}, {}, arguments, **options).call

    return call


def test_a_move_is_offered_only_if_it_is_within_the_count(compiled):
    def offered(moves, move):
        return is_offered(moves, move)

    moves = new(Moves)[0]
    moves.move[:] = np.arange(1024) + 100
    call = compiled(offered, moves, 0)
    for moves.count in (0, 1, 2, 3, 15, 16, 17, 40, 1024):
        assert [n for n in range(90, 1130) if call(moves, n)] == [*range(100, 100 + moves.count)]
    moves.count, moves.move[2:] = 2, 0
    assert [n for n in range(110) if call(moves, n)] == [100, 101]


def test_division_by_a_power_of_two_rounds_down(compiled):
    def divided(number):
        return number // 8, number % 8, number // 1, number % 1, number // 6, number % 6

    call = compiled(divided, 0)
    assert all(call(number) == divided(number) for number in (*range(-20, 20), -(2**63)))


def test_a_list_that_is_reached_by_two_names_is_one_list(compiled):
    def written_twice(moves, items, index):
        moves.move[index] = 1
        items[2] = 7
        return moves.move[index]

    moves = new(Moves)[0]
    assert compiled(written_twice, moves, moves.move, 2)(moves, moves.move, 2) == 7


@pytest.mark.parametrize("index", [-1, 1024])
def test_the_checked_build_refuses_an_index_beyond_either_end(compiled, index):
    def move_at(moves, index):
        return moves.move[index]

    moves = new(Moves)[0]
    with pytest.raises(IndexError):
        compiled(move_at, moves, 0, checked=True)(moves, index)
