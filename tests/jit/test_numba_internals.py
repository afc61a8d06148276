"""The compiled shortcuts of `numba_internals` and `intrinsics` give what Python gives."""

import ast
from pathlib import Path

import numpy as np
import pytest

import sim
from sim.jit import numba_internals
from sim.jit.build import build, check_calling_convention
from sim.kernel import Moves, is_offered
from sim.records.operations import new


@pytest.fixture
def compiled():
    def call(function, *arguments, checked=False):
        options = {"is_bot": False, "checked": checked, "on_compile": lambda: None}
        return build(function, {}, (), arguments, **options).call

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


@pytest.mark.parametrize("index", [-1, 1024])
def test_the_checked_build_refuses_an_index_beyond_either_end(compiled, index):
    def move_at(moves, index):
        return moves.move[index]

    moves = new(Moves)[0]
    with pytest.raises(IndexError):
        compiled(move_at, moves, 0, checked=True)(moves, index)


def test_a_changed_calling_convention_is_refused(monkeypatch):
    check_calling_convention.__wrapped__()
    native = numba_internals.NATIVE_BOT

    def swapping_two_arguments(address):
        return lambda result, error, one, two, *rest: native(address)(
            result, error, two, one, *rest
        )

    monkeypatch.setattr(numba_internals, "NATIVE_BOT", swapping_two_arguments)
    with pytest.raises(sim.PlayError, match="calls functions in a way"):
        check_calling_convention.__wrapped__()


def test_one_module_alone_uses_numbas_internals():
    """`cgutils` is part of numba's documented way to write an intrinsic."""
    users = {
        path.name
        for path in Path(sim.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("numba.core")
        if [alias.name for alias in node.names] != ["cgutils"]
    }
    assert users == {"numba_internals.py"}
