"""The learner's arithmetic on vectors, and its use of addresses, written for LLVM.

Every operation has a fixed order and fuses no multiply with an add, so any processor gives the same
bits, whatever the width of its own vectors. A `Vector` lies in memory. What is `read` from one is a
value, which stays in the processor's registers for as long as a loop adds to it.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from sim.jit.numba_internals import call_at
from sim.records.operations import layout

WIDTH = 64  # The units in each layer of the network.
SINGLE, WORD, LANE = ir.FloatType(), ir.IntType(64), ir.IntType(32)
VECTOR = ir.VectorType(SINGLE, WIDTH)
MOMENTUM, MEMORY = 0.9, 0.995  # Adam's two rates of decay.
STEADYING = 0.01  # Adam's epsilon. Gradients are summed over thousands of decisions.
TINY = 1e-12  # It keeps Adam's means from decaying into denormal numbers, which are slow.

Typed = tuple[Any, Callable[..., Any]]


class Vector:
    """WIDTH numbers of 32 bits, which only the functions of this module can read."""

    words: Annotated[list[int], WIDTH // 2]


class Units(types.Type):  # type: ignore[misc]
    """The type of a vector's value."""

    def __init__(self) -> None:
        super().__init__("Units")


register_model(Units)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def load(builder: Any, vector: Any) -> Any:
    return builder.load(builder.bitcast(vector, VECTOR.as_pointer()), align=4)


def store(builder: Any, vector: Any, value: Any) -> None:
    builder.store(value, builder.bitcast(vector, VECTOR.as_pointer()), align=4)


def repeated(builder: Any, number: Any) -> Any:
    single = SINGLE(number) if isinstance(number, float) else builder.fptrunc(number, SINGLE)
    first = builder.insert_element(VECTOR(None), single, LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(LANE, WIDTH)(None))


@intrinsic
def zeros(_: Any) -> Typed:
    return Units()(), lambda *_: VECTOR(None)


@intrinsic
def read(_: Any, vector: Any) -> Typed:
    return Units()(vector), lambda context, builder, signature, values: load(builder, *values)


@intrinsic
def write(_: Any, vector: Any, units: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        store(builder, *values)

    return types.none(vector, Units()), emit


@intrinsic
def plus(_: Any, total: Any, factor: Any, units: Any) -> Typed:
    """Give `total` plus `factor` times `units`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fadd(values[0], builder.fmul(repeated(builder, values[1]), values[2]))

    return Units()(Units(), types.float64, Units()), emit


@intrinsic
def dot(_: Any, one: Any, other: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        terms, width = builder.fmul(*values), WIDTH
        while width := width // 2:
            places = (list(range(first, first + width)) for first in (0, width))
            masks = (ir.VectorType(LANE, width)(half) for half in places)
            terms = builder.fadd(*(builder.shuffle_vector(terms, terms, mask) for mask in masks))
        return builder.fpext(builder.extract_element(terms, LANE(0)), ir.DoubleType())

    return types.float64(Units(), Units()), emit


@intrinsic
def where_positive(_: Any, units: Any, gate: Any) -> Typed:
    """Give `units`, with 0 wherever `gate` is not above 0. With itself as gate, this is ReLU."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_open = builder.fcmp_ordered(">", values[1], VECTOR(None))
        return builder.select(is_open, values[0], VECTOR(None))

    return Units()(Units(), Units()), emit


@intrinsic
def positive_units(_: Any, units: Any) -> Typed:
    """Give the places that are above 0, as a set for `sim.kernel.bits`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered(">", values[0], VECTOR(None)), WORD)

    return types.int64(Units()), emit


@intrinsic
def unit(_: Any, vector: Any, place: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        singles = builder.bitcast(values[0], SINGLE.as_pointer())
        return builder.fpext(builder.load(builder.gep(singles, [values[1]])), ir.DoubleType())

    return types.float64(vector, types.int64), emit


@intrinsic
def add_to_unit(_: Any, vector: Any, place: Any, amount: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        single = builder.gep(builder.bitcast(values[0], SINGLE.as_pointer()), [values[1]])
        builder.store(
            builder.fadd(builder.load(single), builder.fptrunc(values[2], SINGLE)), single
        )

    return types.none(vector, types.int64, types.float64), emit


@intrinsic
def adam_step(_: Any, weight: Any, mean: Any, square: Any, gradient: Any, rate: Any) -> Typed:
    """Move a weight up its gradient, by Adam (Kingma and Ba, 2015)."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        def blend(average: Any, latest: Any, kept: float) -> Any:
            old = builder.fmul(load(builder, average), repeated(builder, kept))
            latest = builder.fadd(latest, repeated(builder, TINY))
            new = builder.fadd(old, builder.fmul(latest, repeated(builder, 1 - kept)))
            store(builder, average, new)
            return new

        slope = values[3]
        first = blend(values[1], slope, MOMENTUM)
        second = blend(values[2], builder.fmul(slope, slope), MEMORY)
        kind = ir.FunctionType(VECTOR, [VECTOR])
        root = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{WIDTH}f32")
        size = builder.fadd(builder.call(root, [second]), repeated(builder, STEADYING))
        step = builder.fdiv(builder.fmul(first, repeated(builder, values[4])), size)
        store(builder, values[0], builder.fadd(load(builder, values[0]), step))

    return types.none(weight, mean, square, Units(), types.float64), emit


@intrinsic
def differences(_: Any, one: Any, other: Any) -> Typed:
    """Compare the 64 words at two addresses, and give the places that differ, as a set."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = (
            builder.inttoptr(value, ir.VectorType(WORD, 64).as_pointer()) for value in values
        )
        words = (builder.load(pointer, align=8) for pointer in pointers)
        return builder.bitcast(builder.icmp_unsigned("!=", *words), WORD)

    return types.int64(types.int64, types.int64), emit


def exp(power: float) -> float:
    """Work out e to a power to four figures, since libraries differ in their last digit."""
    step = min(max(power, -30.0), 30.0) / 1024
    result = 1 + step * (1 + step * (0.5 + step / 6))
    for _ in range(10):
        result *= result
    return result


# Addresses. One compiled learner serves every game, so it knows a game's records only as words.


@intrinsic
def address_of(_: Any, data: Any) -> Typed:
    """Give the address of a record, a list or a pointer."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        is_list = isinstance(data, types.Array)
        pointer = (
            context.make_array(data)(context, builder, values[0]).data if is_list else values[0]
        )
        return builder.ptrtoint(pointer, WORD)

    return types.int64(data), emit


def record_at(record: type) -> Any:
    """Make a function that gives the record of this class that lies at an address."""
    dtype = layout(record)

    def at(_: Any, address: Any) -> Typed:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return builder.inttoptr(values[0], context.get_value_type(signature.return_type))

        return numba.from_dtype(dtype)(types.int64), emit

    return intrinsic(at)


@intrinsic
def copy_memory(_: Any, target: Any, source: Any, words: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        ends = (builder.inttoptr(value, WORD.as_pointer()) for value in values[:2])
        cgutils.raw_memmove(builder, *ends, values[2], 8)

    return types.none(types.int64, types.int64, types.int64), emit


@intrinsic
def as_float(_: Any, word: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], ir.DoubleType())

    return types.float64(types.int64), emit


@intrinsic
def call(
    _: Any, function: Any, state: Any, rules: Any, moves: Any, fourth: Any, fifth: Any
) -> Typed:
    """Call a bot, or a game's bridge, with the addresses of its five records."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return call_at(context, builder, values[0], [types.int64] * 5, values[1:])

    return types.int64(*[types.int64] * 6), emit
