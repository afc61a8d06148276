"""The operations of translated code that are written for LLVM: pointers, and checked arithmetic.

Each is given a `Writer` and LLVM's values. Translated code and `runtime` leave the writer out.
"""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import binding, ir

from sim.jit.translate import heap
from sim.jit.translate.bailing import Reason
from sim.records import texts

BIT, WORD, REAL = ir.IntType(1), ir.IntType(64), ir.DoubleType()
POINTER, VOID = WORD.as_pointer(), ir.VoidType()
EXACT = 2**53  # A float holds every whole number up to this.

# Cached code finds these by name, wherever they lie in this process.
binding.add_symbol("playtest_texts", texts.TABLE.ctypes.data)
binding.add_symbol("playtest_heap_key", heap.KEY.value)
binding.add_symbol(
    "playtest_tss_get", ctypes.cast(heap.python.PyThread_tss_get, ctypes.c_void_p).value
)


class Writer(ir.IRBuilder):  # type: ignore[misc]
    """LLVM's builder, with the few more operations that the primitives need."""

    def bail_if(self, test: Any, reason: Reason) -> None:
        raise NotImplementedError

    def call_c(self, name: str, result: Any, *values: Any) -> Any:
        kind = ir.FunctionType(result, [value.type for value in values])
        function = self.module.globals.get(name) or ir.Function(self.module, kind, name)
        return self.call(function, values)

    def symbol(self, name: str) -> Any:
        return self.module.globals.get(name) or ir.GlobalVariable(self.module, WORD, name)

    def is_zero(self, word: Any) -> Any:
        return self.icmp_signed("==", word, WORD(0))

    def size_of(self, number: Any) -> Any:
        return self.call_c("llvm.fabs.f64", REAL, number)


class Primitive(NamedTuple):
    write: Callable[..., Any]


def primitive(write: Callable[..., Any]) -> Any:
    return Primitive(write)


def requirement(reason: Reason) -> Any:
    return primitive(lambda w, test: w.bail_if(w.is_zero(test), reason))


def checked(operation: str) -> Any:
    def write(w: Writer, one: Any, other: Any) -> Any:
        both = getattr(w, operation)(one, other)
        w.bail_if(w.extract_value(both, 1), Reason.OVERFLOW)
        return w.extract_value(both, 0)

    return primitive(write)


def of_floats(name: str) -> Any:
    """Make a primitive of a function of C's or LLVM's, which takes floats and gives one."""
    return primitive(lambda w, *numbers: w.call_c(name, REAL, *numbers))


require_error, require_overflow = requirement(Reason.ERROR), requirement(Reason.OVERFLOW)
require_fraction, require_room = requirement(Reason.FRACTION), requirement(Reason.ROOM)
require_shared, require_memory = requirement(Reason.SHARED), requirement(Reason.MEMORY)
add, subtract = checked("sadd_with_overflow"), checked("ssub_with_overflow")
multiply = checked("smul_with_overflow")

null = primitive(lambda w: POINTER(None))
at = primitive(lambda w, pointer, words: w.gep(pointer, [words]))
as_pointer = primitive(lambda w, word: w.inttoptr(word, POINTER))
pointer_word = primitive(lambda w, pointer: w.ptrtoint(pointer, WORD))
as_float = primitive(lambda w, word: w.bitcast(word, REAL))
text_table = primitive(lambda w: w.symbol("playtest_texts"))
wrapping_plus = primitive(lambda w, one, other: w.add(one, other))
wrapping_times = primitive(lambda w, one, other: w.mul(one, other))
shifted_down = primitive(lambda w, word, places: w.lshr(word, places))
bit_count = primitive(lambda w, word: w.ctpop(word))

fused, with_sign = of_floats("llvm.fma.f64"), of_floats("llvm.copysign.f64")
rounded, floored = of_floats("llvm.rint.f64"), of_floats("llvm.floor.f64")
fmod = of_floats("fmod")
isnan = primitive(lambda w, number: w.fcmp_unordered("uno", number, number))
isinf = primitive(lambda w, number: w.fcmp_ordered("==", w.size_of(number), REAL(float("inf"))))
isfinite = primitive(lambda w, number: w.fcmp_ordered("<", w.size_of(number), REAL(float("inf"))))


@primitive
def own_heap(w: Writer) -> Any:
    return w.call_c("playtest_tss_get", POINTER, w.symbol("playtest_heap_key"))


@primitive
def poll(w: Writer, words: Any) -> None:
    flag = w.load_atomic(w.gep(words, [WORD(heap.HALT)]), "monotonic", 8)
    w.bail_if(w.not_(w.is_zero(flag)), Reason.SLOW)


@primitive
def float_word(w: Writer, number: Any) -> Any:
    """Give a float's word, with one form of zero and of nan, so that equals have equal words."""
    is_nan = w.fcmp_unordered("uno", number, number)
    return w.bitcast(w.select(is_nan, REAL(float("nan")), w.fadd(number, REAL(0))), WORD)


@primitive
def copy_words(w: Writer, target: Any, source: Any, count: Any) -> None:
    w.call_c("llvm.memmove.p0.p0.i64", VOID, target, source, w.mul(count, WORD(8)), BIT(0))


@primitive
def clear_words(w: Writer, target: Any, count: Any) -> None:
    w.call_c("llvm.memset.p0.i64", VOID, target, ir.IntType(8)(0), w.mul(count, WORD(8)), BIT(0))


@primitive
def length(w: Writer, items: Any, room: Any) -> Any:
    return w.select(w.icmp_signed("<", room, WORD(0)), w.neg(room), w.load(items))


@primitive
def first_item(w: Writer, items: Any, room: Any) -> Any:
    is_scratch, is_pile = w.is_zero(room), w.icmp_signed(">", room, WORD(0))
    elsewhere = w.load(w.gep(items, [w.zext(is_scratch, WORD)]))
    in_place = w.gep(items, [w.zext(is_pile, WORD)])
    return w.select(is_scratch, w.inttoptr(elsewhere, POINTER), in_place)


@primitive
def place(w: Writer, index: Any, count: Any) -> Any:
    """Give an index that counts from the start. Most do already, and cost one comparison."""
    usual = w.block
    with w.if_then(w.icmp_unsigned(">=", index, count), likely=False):
        turned = w.add(index, count)
        w.bail_if(w.icmp_unsigned(">=", turned, count), Reason.ERROR)
        rare = w.block
    result = w.phi(WORD)
    result.add_incoming(index, usual)
    result.add_incoming(turned, rare)
    return result


def divided(w: Writer, one: Any, other: Any) -> tuple[Any, Any]:
    """Give Python's quotient and remainder. The processor rounds towards 0, and Python down."""
    if isinstance(other, ir.Constant) and other.constant > 0 and other.constant.bit_count() == 1:
        return w.ashr(one, WORD(other.constant.bit_length() - 1)), w.and_(
            one, w.sub(other, WORD(1))
        )
    w.bail_if(w.is_zero(other), Reason.ERROR)
    ends = w.icmp_signed("==", one, WORD(-(2**63))), w.icmp_signed("==", other, WORD(-1))
    w.bail_if(w.and_(*ends), Reason.OVERFLOW)
    quotient, rest = w.sdiv(one, other), w.srem(one, other)
    is_high = w.and_(w.not_(w.is_zero(rest)), w.icmp_signed("<", w.xor(rest, other), WORD(0)))
    return w.sub(quotient, w.zext(is_high, WORD)), w.select(is_high, w.add(rest, other), rest)


floor_divide = primitive(lambda w, one, other: divided(w, one, other)[0])
remainder = primitive(lambda w, one, other: divided(w, one, other)[1])


@primitive
def shift_left(w: Writer, number: Any, places: Any) -> Any:
    w.bail_if(w.icmp_unsigned(">", places, WORD(63)), Reason.OVERFLOW)
    shifted = w.shl(number, places)
    w.bail_if(w.icmp_signed("!=", w.ashr(shifted, places), number), Reason.OVERFLOW)
    return shifted


@primitive
def shift_right(w: Writer, number: Any, places: Any) -> Any:
    w.bail_if(w.icmp_signed("<", places, WORD(0)), Reason.ERROR)
    return w.ashr(number, w.select(w.icmp_signed(">", places, WORD(63)), WORD(63), places))


@primitive
def to_float(w: Writer, number: Any) -> Any:
    w.bail_if(w.icmp_unsigned(">", w.add(number, WORD(EXACT)), WORD(2 * EXACT)), Reason.OVERFLOW)
    return w.sitofp(number, REAL)


@primitive
def to_int(w: Writer, number: Any) -> Any:
    w.bail_if(w.fcmp_unordered(">=", w.size_of(number), REAL(2.0**63)), Reason.OVERFLOW)
    return w.fptosi(number, WORD)


@primitive
def exact(w: Writer, number: Any) -> Any:
    """Bail out on a float so large that Python, holding it as an int, would be more exact."""
    size = w.size_of(number)
    is_large = w.fcmp_ordered(">=", size, REAL(EXACT))
    w.bail_if(w.and_(is_large, w.fcmp_ordered("<", size, REAL(float("inf")))), Reason.OVERFLOW)
    return number


@primitive
def compare_bytes(w: Writer, one: Any, other: Any) -> Any:
    ends = (w.inttoptr(address, POINTER) for address in (one, other))
    return w.sext(w.call_c("strcmp", ir.IntType(32), *ends), WORD)


@primitive
def find_bytes(w: Writer, text: Any, part: Any) -> Any:
    ends = (w.inttoptr(address, POINTER) for address in (text, part))
    return w.ptrtoint(w.call_c("strstr", POINTER, *ends), WORD)
