from enum import IntEnum
from typing import Annotated

import pytest

from sim.records.operations import clear, copy_record, layout, new, same


class Colour(IntEnum):
    RED = 0
    BLUE = 1


class Pot:
    size: int  # NumPy's own records have a `size` and a `round`.
    round: int
    chips: Annotated[list[list[int]], 2, 3]


class State:
    left: bool
    right: bool
    colour: Colour
    share: float
    pots: Annotated[list[Pot], 2]


def test_a_record_starts_as_zeros_and_every_field_is_64_bits():
    assert new(State).tobytes() == bytes(8 * (4 + 2 * (2 + 6)))


def test_two_true_switches_add_up_to_two_as_they_do_when_compiled():
    state = new(State)[0]
    state.left = state.right = True
    assert state.left + state.right == 2


def test_nested_fields_write_through_whatever_their_names():
    states = new(State)
    pot = states[0].pots[1]
    pot.size, pot.round, pot.chips[1][2] = 4, 5, 6
    assert (states[0].pots[1].size, states[0].pots[1].round) == (4, 5)
    assert states["pots"]["chips"].sum() == 6


def test_a_misspelt_field_is_an_error():
    with pytest.raises(AttributeError, match="lefft"):
        new(State)[0].lefft = True


def test_a_copy_is_equal_and_apart():
    one, other = new(State, 2)
    one.pots[0].chips[0][1] = 3
    copy_record(other, one)
    assert same(one, other)
    clear(one)
    assert (one.pots[0].chips[0][1], other.pots[0].chips[0][1]) == (0, 3)


@pytest.mark.parametrize("hint", [list[int], dict, list, Annotated[list[list[int]], 3], set[int]])
def test_a_field_with_no_fixed_size_is_refused_by_name(hint):
    with pytest.raises(TypeError, match=r"Loose\.cards must be"):
        layout(type("Loose", (), {"__annotations__": {"cards": hint}}))
