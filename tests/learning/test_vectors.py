"""The learner's arithmetic, against NumPy's."""

import math

import numba
import numpy as np
import pytest

from sim.learning.model import as_matrix
from sim.learning.vectors import (
    WIDTH,
    Vector,
    adam_step,
    dot,
    exp,
    plus,
    positive_units,
    read,
    write,
)
from sim.records.operations import layout


@numba.njit
def work(rows):
    slope = read(rows[1])
    write(rows[0], plus(read(rows[0]), 0.3, slope))
    adam_step(rows[2], rows[3], rows[4], slope, 0.01)
    return dot(read(rows[0]), slope), positive_units(slope)


def test_vectors_round_as_plain_single_precision_does():
    rows = np.zeros(5, layout(Vector))
    numbers = as_matrix(rows)
    numbers[:] = np.random.default_rng(1).normal(size=(5, WIDTH))
    numbers[4] **= 2
    one, slope, weight, mean, square = numbers.copy()
    product, positive = work(rows)
    assert (numbers[0] == one + np.float32(0.3) * slope).all()
    terms = numbers[0] * slope
    while len(terms) > 1:
        terms = np.add(*np.split(terms, 2))
    assert product == terms[0]
    assert positive % 2**64 == sum(1 << int(place) for place in np.flatnonzero(slope > 0))
    step = (0.9 * mean + 0.1 * slope) / (np.sqrt(0.995 * square + 0.005 * slope**2) + 0.01)
    assert numbers[2] == pytest.approx(weight + 0.01 * step, abs=1e-5)


@pytest.mark.parametrize("power", [-20, -1, 0, 0.5, 20])
def test_exp_is_right_to_four_figures(power):
    assert exp(power) == pytest.approx(math.exp(power), rel=1e-4)
