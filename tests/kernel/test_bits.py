"""Sets of 64 bits, against Python's own sets. An overflow warning fails any test."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sim.jit.build import build
from sim.kernel import bits

ALL = frozenset(range(64))
EDGES = [frozenset(), ALL, ALL - {63}, ALL - {0}, {0}, {62}, {63}, {0, 63}, {62, 63}]
sets = st.one_of(st.sampled_from(EDGES), st.sets(st.integers(0, 63)))
numbers = st.integers(0, 63)


def packed(members):
    """By arithmetic: two's complement."""
    return sum(2**n for n in members) - (2**64 if 63 in members else 0)


def answers(word, number):
    return (
        bits.only(number),
        int(bits.includes(word, number)),
        bits.size(word),
        bits.lowest(word),
        bits.without_lowest(word),
        bits.shifted_up(word, number),
        bits.shifted_down(word, number),
    )


def truths(members, number):
    return (
        packed({number}),
        int(number in members),
        len(members),
        min(members, default=64),
        packed(sorted(members)[1:]),
        packed({n + number for n in members} & ALL),
        packed({n - number for n in members} & ALL),
    )


@given(members=sets, number=numbers)
@example(members={63}, number=63)
@example(members=ALL, number=0)
@pytest.mark.parametrize("kind", [int, np.int64], ids=["a constant", "a record's field"])
def test_each_helper_does_what_a_set_would(kind, members, number):
    assert answers(kind(packed(members)), kind(number)) == truths(members, number)


def test_compiled_helpers_do_the_same():
    compiled = build(
        answers, {}, {}, [0, 0], is_bot=False, checked=True, on_compile=lambda: None
    ).call
    chosen = np.random.default_rng(1).random((20, 64)) < np.linspace(0.05, 0.95, 20)[:, None]
    for members in [*EDGES, *(set(np.flatnonzero(row).tolist()) for row in chosen)]:
        for number in range(64):
            assert compiled(packed(members), number) == truths(members, number)


@given(members=sets)
def test_a_set_is_made_from_its_members_and_gives_them_back_in_order(members):
    assert bits.set_of(members) == packed(members)
    assert bits.members(packed(members)) == sorted(members)


@given(one=sets, other=sets)
def test_the_plain_operators_join_and_part_sets(one, other):
    a, b = bits.set_of(one), np.int64(bits.set_of(other))
    results = [set(bits.members(word)) for word in (a & b, a | b, a ^ b, ~a)]
    assert results == [one & other, one | other, one ^ other, ALL - one]


@pytest.mark.parametrize("number", [-1, 64])
def test_a_set_cannot_be_made_of_other_numbers(number):
    with pytest.raises(ValueError, match="0 to 63"):
        bits.set_of([number])
