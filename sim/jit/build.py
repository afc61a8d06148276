"""Gives machine code for a function, from memory, the cache or numba, or says why it cannot.

There is no fastmath, so results do not depend on the processor.
"""

import ctypes
import functools
import hashlib
import inspect
import re
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite.binding
import numba
import numpy as np

from sim.errors import PlayError
from sim.jit import intrinsics, link, numba_internals, opaque
from sim.jit.link import Linker, code_hash
from sim.jit.numba_internals import Build
from sim.jit.translate import heap, lowering, primitives, runtime
from sim.jit.translate.lowering import lowered
from sim.jit.translate.program import Program
from sim.kernel.game import KEPT_APART, Function
from sim.kernel.moves import Moves
from sim.mistakes import CannotCompile, Mistake, Place, likeliest, place_of
from sim.records import operations
from sim.records.operations import new
from sim.system import cache
from sim.system.garbage import no_collecting

SOURCES = intrinsics, link, numba_internals, opaque, operations, heap, lowering, primitives, runtime
TOOLS = (
    sys.version,
    numba.__version__,
    llvmlite.__version__,
    np.__version__,
    numba.config.BOUNDSCHECK,  # The environment's setting wins over ours.
    *(
        hashlib.sha256(Path(file).read_bytes()).hexdigest()
        for file in (__file__, *map(inspect.getfile, SOURCES))
    ),
)
loaded: dict[str, Build] = {}  # Never emptied: an address is good only while its build lives.
tables: dict[str, Any] = {}
addresses: dict[str, int] = {}  # Of a user's functions.
refused: dict[str, Mistake] = {}
shared: dict[object, Any] = {}  # A game's bots and its search share most of their code.
llvmlite.binding.add_symbol(opaque.TABLE, id(tables))  # No build is run until it is `bound`.

CAN_DO = "Shipped code has numbers, records, lists of fixed length, math and plain functions."
SIGNS_OF_ALLOCATING = "NRT required but not enabled|Only accept returning of array passed"
MEANINGS = {
    SIGNS_OF_ALLOCATING: (
        "a shipped game or bot cannot make a new array or list",
        "Keep it in the state or the knobs.",
    ),
    r"Untyped global name '(\w+)'": ('compiled code cannot use "{}"', CAN_DO),
    r"name '(\w+)' is not defined": ("the name {} is not defined", "Define it, or import it."),
    r"""Field '(\w+)' was not found|KeyError: '(\w+)'|resolve setattr.*\)\.(\w+) =""": (
        'a record has no field "{}"',
        "Mend its spelling, or declare it in its class.",
    ),
    r"Unknown attribute '(\w+)'": ('compiled code knows no "{}" here', CAN_DO),
    r"Cannot unify .* for '([A-Za-z_]\w*)": (
        "{} holds things of two types",
        "Use another name for the second.",
    ),
    "unify return type|No conversion from": (
        "it returns things of the wrong type, or of two types",
        "Return a number on every path.",
    ),
    r"etitem\(.*, float64": ("an index is a float", "Divide with // and not /."),
    r"setitem\(readonly": ("it changes a constant", "Keep what changes in the state."),
    r"STORE_GLOBAL": ("it changes a global", "Keep what changes in the state or the knobs."),
    r"Cannot infer the type of variable '(\w+)'": (
        "the type of {} cannot be worked out",
        "Put a number in it where it is made.",
    ),
    r"Function\(<(?:built-in )?\w+ '?([\w.]+)": ("{} cannot take these arguments", CAN_DO),
}


def build(
    entry: Function,
    swaps: Mapping[Function, Function],
    table: Sequence[int],
    examples: Sequence[Any],
    *,
    is_bot: bool,
    checked: bool,
    on_compile: Callable[[], None],
) -> Build:
    """Compile `entry` for arguments like `examples`. Call `on_compile` before any real wait.

    Functions take the places that `swaps` gives them. With a `table`, which `opaque` explains, the
    hooks are called by address, and another table compiles nothing.
    """
    arguments = tuple(map(numba.typeof, examples))
    swaps = {**intrinsics.compiled_swaps(checked), **swaps}
    facts = code_hash(entry, swaps), [str(kind) for kind in arguments], is_bot, checked
    key = key_of(*facts, bool(table))
    name = key_of(key, table) if table else key

    def compile() -> bytes | None:
        signature = numba.int64(*arguments) if is_bot else arguments
        loaded[key] = compile_anew(key, entry, swaps, bool(table), signature, checked)
        return loaded[key].as_bytes()

    with numba_internals.COMPILER_LOCK:
        if key in refused:
            raise CannotCompile(refused[key])
        if name not in loaded:
            code: Any = (
                loaded[key].as_bytes() if key in loaded else cached(key, compile, on_compile)
            )
            if table:
                loaded[name] = Build.from_bytes(bound(code, key, name, table))
            elif key not in loaded:
                loaded[key] = Build.from_bytes(code)
    return loaded[name]


def bound(payload: bytes, key: str, name: str, table: Sequence[int]) -> bytes:
    """Give a copy of a build that reads this table. All its symbols get names of their own."""
    tables[name], symbol = np.array(table, np.int64), opaque.TABLE[: -len(name)] + name
    llvmlite.binding.add_symbol(symbol, tables[name].ctypes.data)
    renamed = payload.replace(key.encode(), name.encode())
    return renamed.replace(opaque.TABLE.encode(), symbol.encode())


def address_of(program: Program, on_compile: Callable[[], None]) -> int:
    """Compile one function of a user's, which needs nothing of numba's but its LLVM."""
    key = key_of(program.key)
    with numba_internals.COMPILER_LOCK:
        if key not in addresses:
            code = cached(key, lambda: numba_internals.object_code(lowered(program)), on_compile)
            addresses[key] = numba_internals.load_object(code, program.symbol)
    return addresses[key]


def key_of(*facts: object) -> str:
    digest = hashlib.sha256(repr((facts, TOOLS, numba_internals.processor())).encode())
    return digest.hexdigest()[: opaque.KEY_LENGTH]


def cached(key: str, compile: Callable[[], bytes | None], on_compile: Callable[[], None]) -> Any:
    if payload := cache.read(key):
        return payload
    on_compile()
    with cache.lock(key), no_collecting():  # numba keeps most of what it makes.
        # Another process may have compiled it meanwhile.
        if not (payload := cache.read(key)) and (payload := compile()):
            cache.write(key, payload)
    return payload


@functools.cache
def check_calling_convention() -> None:
    """Raise unless numba passes arguments and errors as `numba_internals` expects.

    A bot in Python is called by that convention, so a change to it would corrupt games silently.
    """
    arguments = [new(Moves) for _ in range(5)]
    for digit, argument in enumerate(arguments, 1):
        argument["count"] = digit
    examples = [argument[0] for argument in arguments]
    options: Any = {"is_bot": True, "checked": False, "on_compile": lambda: None}
    native = numba_internals.NATIVE_BOT(build(spell_out, {}, (), examples, **options).address)
    result, error = ctypes.c_int64(), ctypes.c_void_p()
    pointers = [argument.ctypes.data for argument in arguments]
    status = native(result, ctypes.addressof(error), *pointers)
    is_right = (status, result.value) == (numba_internals.DONE, 12345)
    arguments[0]["count"] = 0
    if not is_right or native(result, ctypes.addressof(error), *pointers) == numba_internals.DONE:
        raise PlayError(
            f"numba {numba.__version__} calls functions in a way that playtest-sim does not know. "
            "Install playtest-sim again, so that it brings the numba that it needs"
        )


def spell_out(first: Moves, second: Moves, third: Moves, fourth: Moves, fifth: Moves) -> int:
    """Give a number with a digit from each argument, or raise if the first is 0."""
    if first.count == 0:
        raise ValueError("a number cannot start with 0")
    leading = 100 * first.count + 10 * second.count + third.count
    return 100 * leading + 10 * fourth.count + fifth.count


def compile_anew(
    key: str,
    entry: Function,
    swaps: Mapping[Function, Function],
    has_table: bool,
    signature: Any,
    checked: bool,
) -> Build:
    options = {"error_model": "python" if checked else "numpy", "boundscheck": checked}
    options |= {"no_cfunc_wrapper": True, "_nrt": False}
    copies: list[FunctionType] = []

    def jitted(copy: FunctionType, original: FunctionType) -> Any:
        copies.append(copy)
        copy.__qualname__ += f"_{key}"  # Builds cached apart must not share a symbol.
        inlining = {"forceinline": not checked and original not in KEPT_APART}
        dispatcher = numba.njit(
            **options, **inlining, no_cpython_wrapper=True, pipeline_class=numba_internals.ForPart
        )(copy)
        return shared.setdefault(
            (code_hash(original, swaps), has_table, checked),
            numba_internals.once_for_all_constants(dispatcher),
        )

    twins = intrinsics.TWINS | intrinsics.BY_ADDRESS if has_table else intrinsics.TWINS
    try:
        with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning):
            Linker(swaps, twins, jitted).link(entry)
            dispatcher = numba.njit(**options, nogil=True, pipeline_class=numba_internals.ForWhole)(
                copies[0]
            )
            dispatcher.compile(signature)
    except CannotCompile:
        raise
    except Exception as error:  # Not always numba's own: a misspelt field is a KeyError.
        refused[key] = refusal_of(error, place_of(entry))
        raise CannotCompile(refused[key]) from error
    return Build(*dispatcher.overloads.values())


# Explaining why numba refused.


def refusal_of(error: Exception, fallback: Place) -> Mistake:
    text = re.sub(r"\x1b\[\d*m", "", f"{type(error).__name__}: {error}")
    named = re.findall(r'File "([^"]+)", line (\d+)|at (\S.*?) \((\d+)\)$', text, re.MULTILINE)
    places = (Place(file_of(a or c), int(b or d)) for a, b, c, d in named)
    place = likeliest(places) or fallback
    for sign, (what, cure) in MEANINGS.items():
        if match := re.search(sign, text):
            return Mistake(what.format(*filter(None, match.groups())), place, cure)
    lines = (line.strip() for line in text.splitlines())
    reason = next((line for line in lines if line and "Failed in nopython" not in line), "")
    return Mistake(f"numba cannot compile this ({reason[:120]})", place, CAN_DO)


def file_of(shown: str) -> str:
    """numba shows a path as seen from the current folder."""
    return shown if shown.startswith("<") else str(Path(shown).resolve())
