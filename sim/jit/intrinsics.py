"""The compiled twins of the hooks, and of functions on records, streams, moves and sets of bits."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sim.jit import hooks, opaque
from sim.jit.numba_internals import call_at
from sim.jit.translate import primitives
from sim.kernel import bits, chance, moves
from sim.kernel.chance import MOST_CHOICES, Rng
from sim.records import operations

Typed = tuple[Any, Callable[..., Any]] | None
WORD = ir.IntType(64)

STEP, FIRST_FACTOR = np.uint64(chance.STEP), np.uint64(chance.FIRST_FACTOR)
SECOND_FACTOR, LEHMER_FACTOR = np.uint64(chance.SECOND_FACTOR), np.uint64(chance.LEHMER_FACTOR)
ONE = np.uint64(1)
LOW_OF_TWO = np.uint64(0x5555555555555555)
LOW_OF_FOUR = np.uint64(0x3333333333333333)
LOW_OF_EIGHT = np.uint64(0x0F0F0F0F0F0F0F0F)
EACH_BYTE = np.uint64(0x0101010101010101)


# Twins that are written for LLVM.


def size_of(builder: Any, record: Any) -> Any:
    """Give a record's size in bytes. Only the table knows that of an opaque state."""
    return entry_of(builder, opaque.SIZE) if opaque.ROOM in record.fields else WORD(record.size)


def entry_of(builder: Any, index: int) -> Any:
    table = builder.module.globals.get(opaque.TABLE)
    if table is None:
        table = ir.GlobalVariable(builder.module, ir.ArrayType(WORD, opaque.SIZE + 1), opaque.TABLE)
        table.global_constant = True
    return builder.load(builder.gep(table, [WORD(0), WORD(index)]))


def call_hook(hook: Callable[..., Any]) -> Any:
    """Make the twin that calls a hook at its address in the table, unless the game has none."""

    def typed(*given: Any) -> Typed:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
            kinds, arguments = list(signature.args), list(values)
            if isinstance(kinds[-1], types.Array):  # A row of columns, as words.
                arguments[-1] = context.make_array(kinds[-1])(context, builder, arguments[-1]).data
                kinds[-1] = types.CPointer(types.int64)
            address = entry_of(builder, hooks.HOOKS.index(hook))
            with cgutils.if_likely(builder, cgutils.is_not_null(builder, address)):
                call_at(context, builder, address, kinds, arguments)

        kinds = (types.int64 if isinstance(kind, types.Integer) else kind for kind in given)
        return types.none(*kinds), emit

    typers = {
        2: lambda _, state, rules: typed(state, rules),
        3: lambda _, state, rules, one: typed(state, rules, one),
        4: lambda _, state, rules, one, other: typed(state, rules, one, other),
    }
    return intrinsic(typers[hook.__code__.co_argcount])


def call_bot(
    _: Any, address: Any, state: Any, rules: Any, moves: Any, knobs: Any, rng: Any
) -> Typed:

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        at, *arguments = values
        if isinstance(knobs, types.Array):
            arguments[3] = context.make_array(knobs)(context, builder, arguments[3]).data
        arguments[3] = builder.bitcast(arguments[3], arguments[4].type)
        kinds = state, rules, moves, rng, rng  # Any record is passed as a pointer.
        return call_at(context, builder, at, kinds, arguments)

    return types.int64(address, state, rules, moves, knobs, rng), emit


def clear(_: Any, record: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        cgutils.memset(builder, values[0], size_of(builder, record), 0)

    return types.none(record), emit


def copy_record(_: Any, target: Any, source: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        cgutils.raw_memmove(builder, values[0], values[1], size_of(builder, source), 1)

    return (types.none(target, source), emit) if target == source else None


def copy_words(_: Any, target: Any, source: Any, count: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        ends = zip((target, source), values, strict=False)
        data = (context.make_array(kind)(context, builder, value).data for kind, value in ends)
        cgutils.raw_memmove(builder, *data, values[2], 8)

    return types.none(target, source, count), emit


def same(_: Any, one: Any, other: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointers = [builder.bitcast(value, cgutils.voidptr_t) for value in values]
        kind = ir.FunctionType(ir.IntType(32), [cgutils.voidptr_t, cgutils.voidptr_t, WORD])
        memcmp = cgutils.get_or_insert_function(builder.module, kind, "memcmp")
        return cgutils.is_null(builder, builder.call(memcmp, [*pointers, size_of(builder, one)]))

    return (types.boolean(one, other), emit) if one == other else None


def digest(_: Any, record: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        listed = operations.digest_factors(record.size // 8).tobytes()
        factors = cgutils.global_constant(builder, "factors", cgutils.make_bytearray(listed))
        factors.align = 8
        total = cgutils.alloca_once_value(builder, WORD(0))
        with cgutils.for_range(builder, builder.lshr(size_of(builder, record), WORD(3))) as loop:
            word, factor = (
                builder.load(builder.gep(builder.bitcast(start, WORD.as_pointer()), [loop.index]))
                for start in (values[0], factors)
            )
            folded = builder.xor(word, builder.lshr(word, WORD(operations.DIGEST_SHIFT)))
            builder.store(builder.add(builder.load(total), builder.mul(folded, factor)), total)
        return builder.load(total)

    return types.uint64(record), emit


def is_raised(_: Any, flag: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = builder.load_atomic(builder.inttoptr(values[0], WORD.as_pointer()), "monotonic", 8)
        return cgutils.is_not_null(builder, word)

    return types.boolean(flag), emit


@intrinsic  # type: ignore[untyped-decorator]
def own_heap(_: Any) -> Typed:
    """Give a pointer to this thread's scratch memory."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        writer = primitives.Writer(builder.block)
        heap = primitives.own_heap.write(writer)
        builder.position_at_end(writer.block)
        return heap

    return types.CPointer(types.int64)(), emit


BY_ADDRESS = {hook: call_hook(hook) for hook in hooks.HOOKS}
TWINS: dict[Callable[..., Any], Any] = {
    hooks.call_bot: intrinsic(call_bot),
    hooks.is_raised: intrinsic(is_raised),
    operations.digest: intrinsic(digest),
    operations.clear: intrinsic(clear),
    operations.copy_record: intrinsic(copy_record),
    operations.copy_words: intrinsic(copy_words),
    operations.same: intrinsic(same),
}


# Twins in plain Python, whose numbers wrap round at 64 bits where Python's need a mask.


def wrapping_scramble(z: Any) -> Any:
    z = (z ^ (z >> np.uint64(30))) * FIRST_FACTOR
    z = (z ^ (z >> np.uint64(27))) * SECOND_FACTOR
    return z ^ (z >> np.uint64(31))


def wrapping_keyed(key: Any, part: Any) -> Any:
    return wrapping_scramble(wrapping_scramble(key + STEP) + np.uint64(part))


def wrapping_following(key: Any) -> Any:
    return (key | ONE) * LEHMER_FACTOR


def wrapping_next_bits(rng: Rng) -> np.uint64:
    bits = rng.ready
    rng.counter += STEP
    rng.ready = wrapping_scramble(rng.counter)
    return bits


def wrapping_below(rng: Rng, n: int) -> int:
    return int(
        np.int64(((wrapping_next_bits(rng) >> np.uint64(32)) * np.uint64(n)) >> np.uint64(32))
    )


def checked_below(rng: Rng, n: int) -> int:
    if not 0 < n <= MOST_CHOICES:
        raise ValueError("a random choice is made among no things, or too many")
    return wrapping_below(rng, n)


def wrapping_uniform(rng: Rng) -> float:
    return float(np.int64(wrapping_next_bits(rng) >> np.uint64(11))) * 2.0**-53


def unsigned(bits: int) -> Any:
    return np.uint64(np.int64(bits))


def signed(word: Any) -> int:
    return int(np.int64(word))


def wrapping_only(member: int) -> int:
    return signed(ONE << np.uint64(member))


def wrapping_size(bits: int) -> int:
    """Count the members. LLVM knows these very steps, and makes them one instruction."""
    word = unsigned(bits)
    word = word - (word >> ONE & LOW_OF_TWO)
    word = (word & LOW_OF_FOUR) + (word >> np.uint64(2) & LOW_OF_FOUR)
    word = (word + (word >> np.uint64(4))) & LOW_OF_EIGHT
    return signed(word * EACH_BYTE >> np.uint64(56))


def wrapping_lowest(bits: int) -> int:
    word = unsigned(bits)
    return wrapping_size(signed(~word & (word - ONE)))


def wrapping_without_lowest(bits: int) -> int:
    word = unsigned(bits)
    return signed(word & (word - ONE))


def wrapping_shifted_up(bits: int, places: int) -> int:
    return signed(unsigned(bits) << np.uint64(places))


def wrapping_shifted_down(bits: int, places: int) -> int:
    return signed(unsigned(bits) >> np.uint64(places))


def is_among_moves(offered: moves.Moves, move: int) -> bool:
    for index in range(offered.count):  # noqa: SIM110 - numba has no generators here.
        if offered.move[index] == move:
            return True
    return False


def compiled_swaps(checked: bool) -> dict[Callable[..., Any], Callable[..., Any]]:
    return {
        chance.scramble: wrapping_scramble,
        chance.keyed: wrapping_keyed,
        chance.following: wrapping_following,
        chance.next_bits: wrapping_next_bits,
        chance.below: checked_below if checked else wrapping_below,
        chance.uniform: wrapping_uniform,
        moves.is_offered: is_among_moves,
        bits.only: wrapping_only,
        bits.size: wrapping_size,
        bits.lowest: wrapping_lowest,
        bits.without_lowest: wrapping_without_lowest,
        bits.shifted_up: wrapping_shifted_up,
        bits.shifted_down: wrapping_shifted_down,
    }
