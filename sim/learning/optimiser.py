"""Follows the gradient of a round's games, by Adam."""

import math
from typing import Annotated, Any

from sim.learning.model import CHANNEL_ROWS, FIRST_BIAS, MOST_ROWS, Gradient, model_at
from sim.learning.network import add_to
from sim.learning.vectors import (
    MEMORY,
    MOMENTUM,
    WIDTH,
    Vector,
    adam_step,
    add_to_unit,
    plus,
    read,
    record_at,
    unit,
    write,
    zeros,
)

LANES = 4  # A round's games are played in so many parts, however many cores there are.


class Optimiser:
    """A channel's weights are the steps between its knots, and the model's rows are their sums.

    So one weight serves every value beyond its knot. The steps are also centred, by their `share`.
    """

    weights: Annotated[list[Vector], MOST_ROWS]
    means: Annotated[list[Vector], MOST_ROWS]
    squares: Annotated[list[Vector], MOST_ROWS]
    row_count: int
    parent: Annotated[list[int], MOST_ROWS]  # The knot one step nearer to the usual value.
    share: Annotated[list[float], MOST_ROWS]  # Of positions, that lie beyond a knot.
    scale: Annotated[list[float], MOST_ROWS]
    gradients: Annotated[list[int], LANES]  # Their addresses.
    momentum_left: float
    memory_left: float


optimiser_at, gradient_at = record_at(Optimiser), record_at(Gradient)


def update(model_address: int, address: int, rate: float) -> int:
    """Take one step, and give the number of rows that it moved. `rebuild` must follow."""
    model, optimiser, moved = model_at(model_address), optimiser_at(address), 0
    optimiser.momentum_left *= MOMENTUM
    optimiser.memory_left *= MEMORY
    rate *= math.sqrt(1 - optimiser.memory_left) / (1 - optimiser.momentum_left)
    first = gradient_at(optimiser.gradients[0])
    add_to(first, FIRST_BIAS, 1.0, gathered(optimiser, FIRST_BIAS))
    for row in range(optimiser.row_count - 1, -1, -1):
        if not is_moving(optimiser, row):
            continue
        slope, weight, moved = gathered(optimiser, row), optimiser.weights[row], moved + 1
        if row >= CHANNEL_ROWS:
            add_to(first, optimiser.parent[row], 1.0, slope)
            slope = plus(slope, -optimiser.share[row], read(first.rows[FIRST_BIAS]))
        adam_step(weight, optimiser.means[row], optimiser.squares[row], slope, rate)
        if row < CHANNEL_ROWS:
            write(model.rows[row], read(weight))
    return moved


def is_moving(optimiser: Optimiser, row: int) -> bool:
    """Tell whether a row has ever had a gradient. That of a usual value is always 0."""
    is_used = optimiser.share[row] > 0
    for lane in range(LANES):
        is_used |= gradient_at(optimiser.gradients[lane]).is_used[row]
    return is_used and (row < CHANNEL_ROWS or optimiser.parent[row] != row)


def gathered(optimiser: Optimiser, row: int) -> Any:
    """Take a row's gradient out of the lanes, in their order."""
    total = zeros()
    for lane in range(LANES):
        gradient = gradient_at(optimiser.gradients[lane])
        if gradient.is_used[row]:
            total = plus(total, 1.0, read(gradient.rows[row]))
            write(gradient.rows[row], zeros())
    return total


def rebuild(model_address: int, address: int) -> None:
    """Work out the model's rows that are not simply weights."""
    model, optimiser = model_at(model_address), optimiser_at(address)
    bias = read(optimiser.weights[FIRST_BIAS])
    for row in range(CHANNEL_ROWS, optimiser.row_count):
        if optimiser.parent[row] != row:
            weight, scale = read(optimiser.weights[row]), optimiser.scale[row]
            write(model.rows[row], plus(read(model.rows[optimiser.parent[row]]), scale, weight))
            bias = plus(bias, -scale * optimiser.share[row], weight)
    write(model.rows[FIRST_BIAS], bias)
    for row in range(WIDTH):
        write(model.transposed[row], zeros())
        for place in range(WIDTH):
            add_to_unit(model.transposed[row], place, unit(model.rows[place], row))
