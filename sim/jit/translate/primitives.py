"""The operations of translated code that are written for LLVM: pointers, and checked arithmetic."""

import ctypes
import operator
import re
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from sim.jit.translate import heap
from sim.jit.translate.bailing import Bail, Reason
from sim.records import texts

WORD, REAL = ir.IntType(64), ir.DoubleType()
INT, FLOAT, POINTER, NONE = types.int64, types.float64, types.CPointer(types.int64), types.none
EXACT = 2**53  # A float holds every whole number up to this.
SYMBOL = re.compile(r"_([0-9a-f]{16})")

# Cached code finds these by name, wherever they lie in this process.
binding.add_symbol("playtest_texts", texts.TABLE.ctypes.data)
binding.add_symbol("playtest_heap_key", heap.KEY.value)
binding.add_symbol(
    "playtest_tss_get", ctypes.cast(heap.python.PyThread_tss_get, ctypes.c_void_p).value
)


class Writer:
    """LLVM's builder, with the few more operations that the primitives need."""

    def __init__(self, context: Any, builder: Any, kinds: Any) -> None:
        self.context, self.builder, self.kinds = context, builder, kinds

    def __getattr__(self, name: str) -> Any:
        return getattr(self.builder, name)

    def bail_if(self, test: Any, reason: Reason) -> None:
        symbol = "".join(SYMBOL.findall(self.builder.function.name)[:1])
        with cgutils.if_unlikely(self.builder, test):
            self.context.call_conv.return_user_exc(self.builder, Bail, (reason.name, symbol))

    def call_c(self, name: str, result: Any, *values: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        return self.builder.call(cgutils.get_or_insert_function(self.module, kind, name), values)

    def symbol(self, name: str) -> Any:
        return self.module.globals.get(name) or ir.GlobalVariable(self.module, WORD, name)

    def as_numba(self, operation: Any, kind: Any, *values: Any) -> Any:
        signature = kind(*[kind] * len(values))
        return self.context.get_function(operation, signature)(self.builder, values)

    def is_zero(self, value: Any) -> Any:
        return cgutils.is_null(self.builder, value)


def primitive(result: Any, *given: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a decorator for a primitive of these types. An argument typed None may have any type."""

    def make(write: Callable[..., Any]) -> Any:
        def typed(*kinds: Any) -> Any:
            def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                return write(Writer(context, builder, signature.args), *values)

            return result(
                *(declared or kind for declared, kind in zip(given, kinds, strict=True))
            ), emit

        typers = {
            0: lambda _: typed(),
            1: lambda _, a: typed(a),
            2: lambda _, a, b: typed(a, b),
            3: lambda _, a, b, c: typed(a, b, c),
        }
        return intrinsic(typers[len(given)])

    return make


def requirement(reason: Reason) -> Any:
    return primitive(NONE, INT)(lambda w, test: w.bail_if(w.is_zero(test), reason))


def checked(operation: str) -> Any:
    def write(w: Writer, one: Any, other: Any) -> Any:
        both = getattr(w.builder, operation)(one, other)
        w.bail_if(w.extract_value(both, 1), Reason.OVERFLOW)
        return w.extract_value(both, 0)

    return primitive(INT, INT, INT)(write)


require_error, require_overflow = requirement(Reason.ERROR), requirement(Reason.OVERFLOW)
require_fraction, require_room = requirement(Reason.FRACTION), requirement(Reason.ROOM)
require_shared, require_memory = requirement(Reason.SHARED), requirement(Reason.MEMORY)
add, subtract = checked("sadd_with_overflow"), checked("ssub_with_overflow")
multiply = checked("smul_with_overflow")

null = primitive(POINTER)(lambda w: WORD.as_pointer()(None))
at = primitive(POINTER, POINTER, INT)(lambda w, pointer, words: w.gep(pointer, [words]))
as_pointer = primitive(POINTER, INT)(lambda w, word: w.inttoptr(word, WORD.as_pointer()))
pointer_word = primitive(INT, POINTER)(lambda w, pointer: w.ptrtoint(pointer, WORD))
as_float = primitive(FLOAT, INT)(lambda w, word: w.bitcast(word, REAL))
address_of = primitive(POINTER, None)(lambda w, record: w.bitcast(record, WORD.as_pointer()))
text_table = primitive(POINTER)(lambda w: w.symbol("playtest_texts"))
fused = primitive(FLOAT, FLOAT, FLOAT, FLOAT)(lambda w, a, b, c: w.fma(a, b, c))
rounded = primitive(FLOAT, FLOAT)(lambda w, number: w.call_c("llvm.rint.f64", REAL, number))
floored = primitive(FLOAT, FLOAT)(lambda w, number: w.call_c("llvm.floor.f64", REAL, number))
wrapping_plus = primitive(INT, INT, INT)(lambda w, one, other: w.add(one, other))
wrapping_times = primitive(INT, INT, INT)(lambda w, one, other: w.mul(one, other))
shifted_down = primitive(INT, INT, INT)(lambda w, word, places: w.lshr(word, places))


@primitive(POINTER)
def own_heap(w: Writer) -> Any:
    return w.call_c("playtest_tss_get", WORD.as_pointer(), w.symbol("playtest_heap_key"))


@primitive(NONE, POINTER)
def poll(w: Writer, words: Any) -> None:
    flag = w.load_atomic(w.gep(words, [WORD(heap.HALT)]), "monotonic", 8)
    w.bail_if(w.not_(w.is_zero(flag)), Reason.SLOW)


@primitive(POINTER, None)
def start_of(w: Writer, array: Any) -> Any:
    return w.context.make_array(w.kinds[0])(w.context, w.builder, array).data


@primitive(INT, FLOAT)
def float_word(w: Writer, number: Any) -> Any:
    """Give a float's word, with one form of zero and of nan, so that equals have equal words."""
    is_nan = w.fcmp_unordered("uno", number, number)
    return w.bitcast(w.select(is_nan, REAL(float("nan")), w.fadd(number, REAL(0))), WORD)


@primitive(NONE, POINTER, POINTER, INT)
def copy_words(w: Writer, target: Any, source: Any, count: Any) -> None:
    cgutils.raw_memmove(w.builder, target, source, count, 8)


@primitive(NONE, POINTER, INT)
def clear_words(w: Writer, target: Any, count: Any) -> None:
    cgutils.memset(w.builder, target, w.mul(count, WORD(8)), 0)


@primitive(INT, POINTER, INT)
def length(w: Writer, items: Any, room: Any) -> Any:
    return w.select(w.icmp_signed("<", room, WORD(0)), w.neg(room), w.load(items))


@primitive(POINTER, POINTER, INT)
def first_item(w: Writer, items: Any, room: Any) -> Any:
    is_scratch, is_pile = w.is_zero(room), w.icmp_signed(">", room, WORD(0))
    elsewhere = w.load(w.gep(items, [w.zext(is_scratch, WORD)]))
    in_place = w.gep(items, [w.zext(is_pile, WORD)])
    return w.select(is_scratch, w.inttoptr(elsewhere, WORD.as_pointer()), in_place)


@primitive(INT, INT, INT)
def place(w: Writer, index: Any, count: Any) -> Any:
    index = w.select(w.icmp_signed("<", index, WORD(0)), w.add(index, count), index)
    w.bail_if(w.icmp_unsigned(">=", index, count), Reason.ERROR)
    return index


def division(operation: Any) -> Any:
    def write(w: Writer, one: Any, other: Any) -> Any:
        w.bail_if(w.is_zero(other), Reason.ERROR)
        ends = w.icmp_signed("==", one, WORD(-(2**63))), w.icmp_signed("==", other, WORD(-1))
        w.bail_if(w.and_(*ends), Reason.OVERFLOW)
        return w.as_numba(operation, INT, one, other)

    return primitive(INT, INT, INT)(write)


floor_divide, remainder = division(operator.floordiv), division(operator.mod)


@primitive(INT, INT, INT)
def shift_left(w: Writer, number: Any, places: Any) -> Any:
    w.bail_if(w.icmp_unsigned(">", places, WORD(63)), Reason.OVERFLOW)
    shifted = w.shl(number, places)
    w.bail_if(w.icmp_signed("!=", w.ashr(shifted, places), number), Reason.OVERFLOW)
    return shifted


@primitive(INT, INT, INT)
def shift_right(w: Writer, number: Any, places: Any) -> Any:
    w.bail_if(w.icmp_signed("<", places, WORD(0)), Reason.ERROR)
    return w.ashr(number, w.select(w.icmp_signed(">", places, WORD(63)), WORD(63), places))


@primitive(INT, INT)
def bit_count(w: Writer, word: Any) -> Any:
    return w.ctpop(word)


@primitive(FLOAT, INT)
def to_float(w: Writer, number: Any) -> Any:
    w.bail_if(w.icmp_unsigned(">", w.add(number, WORD(EXACT)), WORD(2 * EXACT)), Reason.OVERFLOW)
    return w.sitofp(number, REAL)


@primitive(INT, FLOAT)
def to_int(w: Writer, number: Any) -> Any:
    size = w.call_c("llvm.fabs.f64", REAL, number)
    w.bail_if(w.fcmp_unordered(">=", size, REAL(2.0**63)), Reason.OVERFLOW)
    return w.fptosi(number, WORD)


@primitive(FLOAT, FLOAT)
def exact(w: Writer, number: Any) -> Any:
    """Bail out on a float so large that Python, holding it as an int, would be more exact."""
    size = w.call_c("llvm.fabs.f64", REAL, number)
    is_large = w.fcmp_ordered(">=", size, REAL(EXACT))
    w.bail_if(w.and_(is_large, w.fcmp_ordered("<", size, REAL(float("inf")))), Reason.OVERFLOW)
    return number


@primitive(INT, INT, INT)
def compare_bytes(w: Writer, one: Any, other: Any) -> Any:
    ends = (w.inttoptr(address, cgutils.voidptr_t) for address in (one, other))
    return w.sext(w.call_c("strcmp", ir.IntType(32), *ends), WORD)


@primitive(INT, INT, INT)
def find_bytes(w: Writer, text: Any, part: Any) -> Any:
    ends = (w.inttoptr(address, cgutils.voidptr_t) for address in (text, part))
    return w.ptrtoint(w.call_c("strstr", cgutils.voidptr_t, *ends), WORD)
