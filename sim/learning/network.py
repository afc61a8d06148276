"""The network: a position's words become inputs, and those become a win, a lead and logits.

The first layer is a sum of rows, with one or two for each channel that is not at its usual value.
So a position costs only as much as is unusual in it, and a move only as much as it changes.
"""

from typing import Any

from sim.engine.bridge import NO_PICK
from sim.kernel.bits import lowest, without_lowest
from sim.kernel.game import kept_apart
from sim.kernel.moves import detail_of, kind_of
from sim.learning.model import (
    DETAIL_ROWS,
    FIRST_BIAS,
    FIRST_DERIVED,
    HASHED,
    HEAD_BIASES,
    KIND_ROWS,
    KINDS,
    LEAD_HEAD,
    MOVE_ROWS,
    NAME_PLACES,
    PICK_ROWS,
    RELATION_ROWS,
    SECOND_BIAS,
    WIN_HEAD,
    Channel,
    Derivation,
    Look,
    Model,
    Option,
    Reading,
    Workspace,
)
from sim.learning.vectors import (
    Vector,
    add_scaled,
    add_to_unit,
    as_float,
    dot,
    exp,
    keep_where_positive,
    positive_units,
    unit,
)
from sim.records.operations import clear, copy_record

LARGEST = 1 << 40  # Of a value that a channel reads, so that no difference overflows.
ROW_COST, LAYER_COST = 5, 200  # Of work.


def hashed(number: int, size: int) -> int:
    return (number * 0x2545F4914F6CDD1D >> 32) & (size - 1)


def name_number(model: Model, word: int) -> int:
    """Give a name's place among those that the model knows, from 1. Any other has 0."""
    place = hashed(word, NAME_PLACES)
    while model.name_words[place] != word and model.name_words[place] != 0:
        place = (place + 1) % NAME_PLACES
    return model.name_numbers[place]


@kept_apart
def derive(model: Model, words: Any) -> None:
    """Fill in the words that follow from a state's fields, such as the counts of a pile's cards."""
    for word in range(model.state_words + FIRST_DERIVED, model.all_words):
        words[word] = 0
    for index in range(model.derived_count):
        rule = model.derived[index]
        source = words[rule.source]
        if rule.how == Derivation.ADD:
            words[rule.target] += source
        elif rule.how == Derivation.SCALE:
            words[rule.target] = int(min(max(16 * as_float(source), -1e12), 1e12))
        elif rule.how == Derivation.TOP:
            if source > 0:
                words[rule.target] = words[rule.source + 1 + (source - 1) * rule.step + rule.field]
        else:
            for item in range(source):
                value = words[rule.source + 1 + item * rule.step + rule.field]
                place = (name_number(model, value) if rule.is_name else value) - rule.low
                if 0 <= place < rule.size:
                    words[rule.target + place] += 1


@kept_apart
def list_inputs(
    model: Model, space: Workspace, viewer: int, words: Any, values: Any, reference: Any
) -> None:
    """Read each channel into `values`, and list the inputs that differ from `reference`."""
    derive(model, words)
    sources, space.input_count = model.sources[viewer], 0
    for index in range(model.channel_count):
        source, channel = sources[index], model.channels[index]
        value = words[source.word] >> source.shift & source.mask
        if channel.reading == Reading.SEAT:
            is_seat = 0 <= value < model.players
            value = value - viewer + model.players * (value < viewer) if is_seat else model.players
        elif channel.reading == Reading.NAME:
            value = name_number(model, value)
        values[index] = value
        if value != reference[index]:
            add_inputs(space, channel, value, 1.0)
            add_inputs(space, channel, reference[index], -1.0)
    space.work += 2 * model.channel_count + 2 * model.derived_count + 12 * space.input_count


def add_inputs(space: Workspace, channel: Channel, value: int, sign: float) -> None:
    """A value that lies between two knots takes a share of the row of each."""
    distance = min(max(value, -LARGEST), LARGEST) - channel.usual
    if distance == 0:
        return
    knots = channel.above if distance > 0 else channel.below
    before = channel.row + (0 if distance > 0 else channel.above)
    knot, over = abs(distance), 0.0
    if channel.gap > 1:
        position = knot / channel.gap
        knot = int(position)
        over = position - knot
    if knot >= knots:
        is_known = knot == knots or channel.reading == Reading.AMOUNT
        knot, over = knots * is_known, 0.0
    if knot > 0:
        add_input(space, before + knot, sign * (1 - over))
    if over > 0:
        add_input(space, before + knot + 1, sign * over)


def add_input(space: Workspace, row: int, amount: float) -> None:
    space.inputs[space.input_count].row = row
    space.inputs[space.input_count].amount = amount
    space.input_count += 1


def add_pick(space: Workspace, pick: int) -> None:
    """Show the network what the base bot would play."""
    if pick != NO_PICK:
        add_input(space, PICK_ROWS + kind_of(pick) % KINDS, 1.0)
        add_input(space, PICK_ROWS + KINDS + hashed(pick, HASHED), 1.0)


def sum_inputs(model: Model, space: Workspace, start: Vector, total: Vector) -> None:
    copy_record(total, start)
    for index in range(space.input_count):
        add_scaled(total, space.inputs[index].amount, model.rows[space.inputs[index].row])


@kept_apart
def forward(model: Model, space: Workspace, look: Look) -> None:
    """Go on from the first layer's sum, in `look.lower`. It leaves both layers in `space.both`."""
    keep_where_positive(look.lower, look.lower)
    copy_record(look.upper, model.rows[SECOND_BIAS])
    active = positive_units(look.lower)
    while active:
        add_scaled(look.upper, unit(look.lower, lowest(active)), model.rows[lowest(active)])
        active = without_lowest(active)
    keep_where_positive(look.upper, look.upper)
    add_layers(look, space.both)
    biases = model.rows[HEAD_BIASES]
    look.win = 1 / (1 + exp(-dot(look.upper, model.rows[WIN_HEAD]) - unit(biases, 0)))
    look.lead = dot(look.upper, model.rows[LEAD_HEAD]) + unit(biases, 1)
    space.work += LAYER_COST


def add_layers(look: Look, both: Vector) -> None:
    copy_record(both, look.lower)
    add_scaled(both, 1.0, look.upper)


def describe(option: Option, move: int, pick: int) -> None:
    """Give a move its rows: for its kind, itself, its detail, and its relation to the pick."""
    option.rows[0] = KIND_ROWS + kind_of(move) % KINDS
    option.rows[1] = MOVE_ROWS + hashed(move, HASHED)
    option.rows[2] = DETAIL_ROWS + hashed(3 * detail_of(move) + 1, HASHED)
    apart = min(max(detail_of(move) - detail_of(pick), -4), 4)
    option.rows[3] = RELATION_ROWS + hashed(
        apart + 16 * kind_of(move) + 4096 * kind_of(pick), HASHED
    )


def rows_of_a_move(pick: int) -> int:
    return 3 if pick == NO_PICK else 4


def liking(model: Model, both: Vector, option: Option, pick: int) -> float:
    total = 0.0
    for index in range(rows_of_a_move(pick)):
        total += dot(both, model.rows[option.rows[index]])
    return total


def backward_from_move(
    model: Model, gradient: Any, option: Option, pick: int, pull: float, both: Vector, slope: Vector
) -> None:
    """Add what raises a move's logit by `pull`: to its rows' gradient, and to `slope`."""
    for index in range(rows_of_a_move(pick)):
        add_scaled(gradient[option.rows[index]], pull, both)
        add_scaled(slope, pull, model.rows[option.rows[index]])


@kept_apart
def backward(
    model: Model, gradient: Any, look: Look, win: float, lead: float, slope: Vector, spare: Vector
) -> None:
    """Add the gradient of the upper layers, and leave in `slope` that of the first layer's sum.

    `win` and `lead` are the pulls on the heads. `slope` starts as the moves' pull on both layers.
    """
    add_scaled(gradient[WIN_HEAD], win, look.upper)
    add_scaled(gradient[LEAD_HEAD], lead, look.upper)
    add_to_unit(gradient[HEAD_BIASES], 0, win)
    add_to_unit(gradient[HEAD_BIASES], 1, lead)
    copy_record(spare, slope)
    add_scaled(spare, win, model.rows[WIN_HEAD])
    add_scaled(spare, lead, model.rows[LEAD_HEAD])
    keep_where_positive(spare, look.upper)
    add_scaled(gradient[SECOND_BIAS], 1.0, spare)
    active = positive_units(look.lower)
    while active:
        place, active = lowest(active), without_lowest(active)
        add_scaled(gradient[place], unit(look.lower, place), spare)
        add_to_unit(slope, place, dot(spare, model.rows[place]))
    keep_where_positive(slope, look.lower)
    add_scaled(gradient[FIRST_BIAS], 1.0, slope)
    clear(spare)
