"""The arithmetic that we write for LLVM ourselves gives what CPython gives."""

import itertools
import math
import operator

import pytest
from toys import guess_with

from sim.engine.compiled_build import CompiledBuild, Translation
from sim.jit import hooks
from sim.jit.translate.bailing import Bail
from sim.kernel import BaseState, Luck
from sim.records.operations import new

WHOLES = [0, 1, -1, 2, -2, 7, -7, 8, -8, 2**40 + 3, -(2**40) - 3, 2**63 - 1, -(2**63)]
FLOATS = [0.1, -0.1, 0.3, 1.0, -1.0, 2.5, -7.5, 1e-300, -1e15, 0.0, math.inf, -math.inf]


class Sums(BaseState):
    whole: int
    by_whole: int
    number: float
    by_number: float
    quotient: int
    remainder: int
    eighths: int
    odd_eighths: int
    times: float
    rest: float


def divide(state, rules, move, luck):
    state.quotient, state.remainder = state.whole // state.by_whole, state.whole % state.by_whole
    state.eighths, state.odd_eighths = state.whole // 8, state.whole % 8
    state.times, state.rest = float(state.number) // state.by_number, state.number % state.by_number


def play_once(states, rule_sets, lucks):
    hooks.play_move(states[0], rule_sets[0], 0, lucks[0])


@pytest.fixture(scope="module")
def divided():
    empty = {name: getattr(hooks, name) for name in ("setup", "list_moves", "score")}
    game = guess_with(state=Sums, play_move=divide, redeal=None, **empty)
    build, rules = CompiledBuild(game, [], Translation(game, []), None), new(game.rules)
    rules["players"] = 2
    compiled = build.compiled(play_once, (new(Sums), rules, new(Luck)))

    def call(whole=1, by_whole=1, number=1.0, by_number=1.0):
        states = new(Sums)
        states[["whole", "by_whole", "number", "by_number"]] = whole, by_whole, number, by_number
        with build.in_play(lambda: None):
            compiled(states, rules, new(Luck))
        return states[0]

    return call


def test_whole_numbers_divide_as_in_python(divided):
    for one, other in itertools.product(WHOLES, repeat=2):
        if other == 0 or one // other == 2**63:
            with pytest.raises(Bail):
                divided(one, other)
        else:
            state = divided(one, other)
            assert (state.quotient, state.remainder) == divmod(one, other)
            assert (state.eighths, state.odd_eighths) == divmod(one, 8)


def test_floats_divide_as_in_python(divided):
    for one, other in itertools.product(FLOATS, [other for other in FLOATS if other]):
        state = divided(number=one, by_number=other)
        for ours, sign in (state.times, operator.floordiv), (state.rest, operator.mod):
            assert repr(float(ours)) == repr(sign(one, other) + 0.0), (one, other)
