"""The few operations that numba cannot compile from plain Python, written for LLVM."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sim.kernel import hooks, moves, records

Typed = tuple[Any, Callable[..., Any]] | None
WORD = ir.IntType(64)
AT_ONCE = 16  # It divides MAX_MOVES.


def call_bot(
    _: Any, address: Any, state: Any, rules: Any, moves: Any, knobs: Any, rng: Any
) -> Typed:
    """Calls by numba's own convention. A C callback would swallow what the bot raises."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        at, *arguments = values
        words = context.make_array(knobs)(context, builder, arguments[3]).data
        arguments[3] = builder.bitcast(words, arguments[4].type)
        kinds = state, rules, moves, rng, rng  # Any record is passed as a pointer.
        convention = context.call_conv
        bot = builder.inttoptr(at, convention.get_function_type(types.int64, kinds).as_pointer())
        status, move = convention.call_function(builder, bot, types.int64, kinds, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return move

    return types.int64(address, state, rules, moves, knobs, rng), emit


def clear(_: Any, record: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        cgutils.memset(builder, values[0], WORD(record.size), 0)

    return types.none(record), emit


def copy_record(_: Any, target: Any, source: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        cgutils.raw_memmove(builder, values[0], values[1], WORD(source.size), 1)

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
        return cgutils.is_null(builder, builder.call(memcmp, [*pointers, WORD(one.size)]))

    return (types.boolean(one, other), emit) if one == other else None


def digest(_: Any, record: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        words = builder.bitcast(values[0], WORD.as_pointer())
        mixed = cgutils.alloca_once_value(builder, WORD(0))
        with cgutils.for_range(builder, WORD(record.size // 8)) as loop:
            so_far, word = builder.load(mixed), builder.load(builder.gep(words, [loop.index]))
            folded = builder.xor(so_far, builder.lshr(so_far, WORD(records.DIGEST_SHIFT)))
            builder.store(
                builder.mul(builder.xor(folded, word), WORD(records.DIGEST_FACTOR)), mixed
            )
        return builder.load(mixed)

    return types.uint64(record), emit


def is_offered(_: Any, offered: Any, move: Any) -> Typed:
    """Most lists take one step, so the processor can foresee every branch.

    A game that never lists a third move, such as Pig, gets to this so soon after writing the two
    that a wide read would have to wait for them.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        count, first = (
            cgutils.get_record_member(builder, values[0], offered.offset(name), WORD)
            for name in ("count", "move")
        )
        count, found = builder.load(count), cgutils.alloca_once_value(builder, cgutils.false_bit)
        *pair, third = (builder.load(builder.gep(first, [WORD(n)])) for n in range(3))
        is_pair = cgutils.is_null(builder, builder.or_(builder.xor(count, WORD(2)), third))
        with builder.if_else(is_pair) as (narrow, wide):
            with narrow:
                hits = (builder.icmp_signed("==", own, values[1]) for own in pair)
                builder.store(builder.or_(*hits), found)
            with wide, cgutils.for_range_slice(builder, WORD(0), count, WORD(AT_ONCE)) as (at, _):
                place = place_among(builder, builder.gep(first, [at]), values[1])
                is_hit = builder.icmp_signed("<", place, builder.sub(count, at))
                builder.store(builder.or_(builder.load(found), is_hit), found)
        return builder.load(found)

    return types.boolean(offered, types.int64), emit


def place_among(builder: Any, words: Any, sought: Any) -> Any:
    """Of the first that equals it among AT_ONCE words, or more than any list is long."""
    block, lanes = ir.VectorType(WORD, AT_ONCE), ir.VectorType(ir.IntType(32), AT_ONCE)
    copies = builder.insert_element(block(None), sought, WORD(0))
    copies = builder.shuffle_vector(copies, copies, lanes(None))
    loaded = builder.load(builder.bitcast(words, block.as_pointer()), align=8)
    hits = builder.bitcast(builder.icmp_signed("==", loaded, copies), ir.IntType(AT_ONCE))
    place = builder.cttz(builder.zext(hits, WORD), cgutils.false_bit)
    return builder.select(cgutils.is_null(builder, hits), WORD(moves.MAX_MOVES), place)


def is_raised(_: Any, flag: Any) -> Typed:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        word = builder.load_atomic(builder.inttoptr(values[0], WORD.as_pointer()), "monotonic", 8)
        return cgutils.is_not_null(builder, word)

    return types.boolean(flag), emit


TWINS: dict[Callable[..., Any], Any] = {
    hooks.call_bot: intrinsic(call_bot),
    hooks.is_raised: intrinsic(is_raised),
    moves.is_offered: intrinsic(is_offered),
    records.digest: intrinsic(digest),
    records.clear: intrinsic(clear),
    records.copy_record: intrinsic(copy_record),
    records.copy_words: intrinsic(copy_words),
    records.same: intrinsic(same),
}
