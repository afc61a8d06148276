"""The network: a position's words become inputs, and those become a win, a lead and logits.

The first layer is a sum of rows, with one or two for each channel that is not at its usual value.
So a move costs only as much as it changes. The second layer adds only the rows of the units that
are not 0.
"""

from typing import Any

from sim.engine.bridge import NO_PICK
from sim.kernel.bits import lowest, only, without_lowest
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
    Gradient,
    Look,
    Model,
    Option,
    Reading,
    Sight,
    Workspace,
)
from sim.learning.vectors import (
    Vector,
    add_to_unit,
    address_of,
    as_float,
    copy_memory,
    differences,
    dot,
    exp,
    plus,
    positive_units,
    read,
    unit,
    where_positive,
    write,
)

LARGEST = 1 << 40  # Of a value that a channel reads, so that no difference overflows.
ROW_COST, INPUT_COST, MOVE_COST, LAYER_COST = 9, 11, 100, 160  # Of work.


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


def forget(model: Model, sight: Sight) -> None:
    """Make a sight that of the position in which every channel is at its usual value."""
    write(sight.total, read(model.rows[FIRST_BIAS]))
    copy_memory(address_of(sight.values), address_of(model.usual), model.channel_count)


def see(model: Model, space: Workspace, sight: Sight, viewer: int, words: Any) -> None:
    """Move a sight on to a position. The inputs that it took are left in `space`."""
    list_inputs(model, space, sight, viewer, words)
    write(sight.total, summed(model, space, sight))
    copy_memory(address_of(sight.values), address_of(space.values), model.channel_count)


@kept_apart
def list_inputs(model: Model, space: Workspace, sight: Sight, viewer: int, words: Any) -> None:
    """Read each channel into `space.values`, and list the inputs that lead there from `sight`."""
    derive(model, words)
    sources, players, count = model.sources[viewer], model.players, 0
    for index in range(model.channel_count):
        source = sources[index]
        value = words[source.word] >> source.shift & source.mask
        if source.reading == Reading.SEAT:
            value = value - viewer + players * (value < viewer) if 0 <= value < players else players
        elif source.reading == Reading.NAME:
            value = name_number(model, value)
        space.values[index] = value
    now, before = address_of(space.values), address_of(sight.values)
    for first in range(0, model.channel_count, 64):
        changed = differences(now + 8 * first, before + 8 * first)
        if model.channel_count - first < 64:
            changed &= only(model.channel_count - first) - 1
        while changed:
            index, changed = first + lowest(changed), without_lowest(changed)
            channel = model.channels[index]
            count = add_inputs(space, count, channel, space.values[index], 1.0)
            if sight.values[index] != channel.usual:
                count = add_inputs(space, count, channel, sight.values[index], -1.0)
    space.input_count = count
    space.work += 2 * (model.channel_count + model.derived_count) + INPUT_COST * count


def add_inputs(space: Workspace, count: int, channel: Channel, value: int, sign: float) -> int:
    """Add to `count` inputs, and give their new count.

    A value that lies between two knots takes a share of the row of each. An input may add nothing,
    since that is quicker than waiting to find out.
    """
    distance = min(max(value, -LARGEST), LARGEST) - channel.usual
    before = channel.row + channel.above * (distance < 0)
    knots = channel.above + (channel.below - channel.above) * (distance < 0)
    knot, over, first = abs(distance), 0.0, space.inputs[count]
    if channel.gap > 1:
        position, second = knot / channel.gap, space.inputs[count + 1]
        knot, count = int(position), count + 1
        over = (position - knot) * (knot < knots)
        second.row, second.amount = before + min(knot + 1, knots), sign * over
    is_known = (knot <= knots) | (channel.reading == Reading.AMOUNT)
    knot = min(knot, knots)
    first.row, first.amount = before + knot, sign * (1 - over) * (is_known & (knot > 0))
    return count + 1


def summed(model: Model, space: Workspace, sight: Sight) -> Any:
    total = read(sight.total)
    for index in range(space.input_count):
        total = plus(total, space.inputs[index].amount, read(model.rows[space.inputs[index].row]))
    return total


def pick_rows(pick: int) -> tuple[int, int]:
    """Give the inputs that show the network what the base bot would play."""
    return PICK_ROWS + kind_of(pick) % KINDS, PICK_ROWS + KINDS + hashed(pick, HASHED)


def weighted(total: Any, rows: Any, factors: Vector, places: int) -> Any:
    """Give `total` plus the rows at a set of places, each times the factor at its place."""
    while places:
        total = plus(total, unit(factors, lowest(places)), read(rows[lowest(places)]))
        places = without_lowest(places)
    return total


@kept_apart
def forward(model: Model, space: Workspace, total: Vector, pick: int, look: Look) -> None:
    """Go on from the first layer's sum."""
    lower = read(total)
    if pick != NO_PICK:
        for row in pick_rows(pick):
            lower = plus(lower, 1.0, read(model.rows[row]))
    write(look.lower, where_positive(lower, lower))
    upper = weighted(read(model.rows[SECOND_BIAS]), model.rows, look.lower, positive_units(lower))
    upper, biases = where_positive(upper, upper), model.rows[HEAD_BIASES]
    write(look.upper, upper)
    look.win = 1 / (1 + exp(-dot(upper, read(model.rows[WIN_HEAD])) - unit(biases, 0)))
    look.lead = dot(upper, read(model.rows[LEAD_HEAD])) + unit(biases, 1)
    space.work += LAYER_COST


def both_layers(look: Look) -> Any:
    return plus(read(look.lower), 1.0, read(look.upper))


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


def liking(model: Model, both: Any, option: Option, pick: int) -> float:
    total = 0.0
    for index in range(rows_of_a_move(pick)):
        total += dot(both, read(model.rows[option.rows[index]]))
    return total


def add_to(gradient: Gradient, row: int, factor: float, units: Any) -> None:
    write(gradient.rows[row], plus(read(gradient.rows[row]), factor, units))
    gradient.is_used[row] = True


@kept_apart
def backward_from_move(
    model: Model,
    gradient: Gradient,
    look: Look,
    option: Option,
    pick: int,
    pull: float,
    slope: Vector,
) -> None:
    """Add what raises a move's logit by `pull`: to its rows' gradient, and to `slope`."""
    both = both_layers(look)
    for index in range(rows_of_a_move(pick)):
        add_to(gradient, option.rows[index], pull, both)
    total = read(slope)
    for index in range(rows_of_a_move(pick)):
        total = plus(total, pull, read(model.rows[option.rows[index]]))
    write(slope, total)


@kept_apart
def backward(
    model: Model, gradient: Gradient, look: Look, pick: int, win: float, lead: float, slope: Vector
) -> None:
    """Add the gradient of all but the channels, and leave in `slope` that of the first layer's sum.

    `win` and `lead` are the pulls on the heads. `slope` starts as the moves' pull on both layers.
    The pulls on the upper layer take the place of its units in `look`.
    """
    upper = read(look.upper)
    add_to(gradient, WIN_HEAD, win, upper)
    add_to(gradient, LEAD_HEAD, lead, upper)
    add_to_unit(gradient.rows[HEAD_BIASES], 0, win)
    add_to_unit(gradient.rows[HEAD_BIASES], 1, lead)
    gradient.is_used[HEAD_BIASES] = True
    pulls = plus(read(slope), win, read(model.rows[WIN_HEAD]))
    pulls = where_positive(plus(pulls, lead, read(model.rows[LEAD_HEAD])), upper)
    uppers, lowers = positive_units(upper), positive_units(read(look.lower))
    write(look.upper, pulls)
    add_to(gradient, SECOND_BIAS, 1.0, pulls)
    while lowers:
        add_to(gradient, lowest(lowers), unit(look.lower, lowest(lowers)), pulls)
        lowers = without_lowest(lowers)
    total = weighted(read(slope), model.transposed, look.upper, uppers)
    total = where_positive(total, read(look.lower))
    write(slope, total)
    add_to(gradient, FIRST_BIAS, 1.0, total)
    if pick != NO_PICK:
        for row in pick_rows(pick):
            add_to(gradient, row, 1.0, total)
