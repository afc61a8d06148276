"""Gives machine code for a function, from memory, the cache or numba, or says why it cannot.

There is no fastmath, so results do not depend on the processor.
"""

import ctypes
import functools
import gc
import hashlib
import inspect
import math
import re
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite
import numba
import numpy as np

from sim.errors import PlayError
from sim.jit import intrinsics, link, numba_internals
from sim.jit.link import Linker, survey
from sim.jit.numba_internals import Build
from sim.jit.translate import heap, primitives, runtime
from sim.jit.translate.bailing import Bail
from sim.jit.translate.program import Program, functions_in
from sim.kernel.game import KEPT_APART, Function
from sim.kernel.moves import Moves
from sim.mistakes import CannotCompile, Mistake, Place, likeliest, place_of
from sim.records.operations import new
from sim.system import cache

TOOLS = (
    sys.version,
    numba.__version__,
    llvmlite.__version__,
    np.__version__,
    numba.config.BOUNDSCHECK,  # The environment's setting wins over ours.
    Path(__file__).read_bytes(),
    *(
        Path(inspect.getfile(module)).read_bytes()
        for module in (intrinsics, link, numba_internals, heap, primitives, runtime)
    ),
)
loaded: dict[str, Build] = {}  # Never emptied: an address is good only while its build lives.
refused: dict[str, Mistake] = {}
shared: dict[object, Any] = {}  # A game's bots and its search share most of their code.

TYPES = {"i": primitives.INT, "f": primitives.FLOAT, "p": primitives.POINTER}
TRANSLATED_OPTIONS = {
    "error_model": "numpy",  # Each division is checked in the text.
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
    "_nrt": False,
    "pipeline_class": numba_internals.ForPart,
}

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
    programs: Mapping[Function, Program],
    examples: Sequence[Any],
    *,
    is_bot: bool,
    checked: bool,
    on_compile: Callable[[], None],
) -> Build:
    """Compile `entry` for arguments like `examples`. Call `on_compile` before any real wait.

    Shipped functions take the places that `swaps` gives them. A user's come as `programs`.
    """
    arguments = tuple(map(numba.typeof, examples))
    swaps = {**intrinsics.compiled_swaps(checked), **swaps}
    machine = numba_internals.processor()
    facts = code_key(entry, swaps, programs), [str(kind) for kind in arguments], is_bot
    key = hashlib.sha256(repr((facts, checked, TOOLS, machine)).encode()).hexdigest()[:24]
    with numba_internals.COMPILER_LOCK:
        if key in refused:
            raise CannotCompile(refused[key])
        if key not in loaded and not load(key):
            on_compile()
            with cache.lock(key):
                if not load(key):  # Another process may have compiled it meanwhile.
                    signature = numba.int64(*arguments) if is_bot else arguments
                    loaded[key] = compile_anew(key, entry, swaps, programs, signature, checked)
    return loaded[key]


def load(key: str) -> bool:
    if payload := cache.read(key):
        loaded[key] = Build.from_bytes(payload)
    return key in loaded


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
    native = numba_internals.NATIVE_BOT(build(spell_out, {}, {}, examples, **options).address)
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


def code_key(
    function: Function, swaps: Mapping[Function, Function], programs: Mapping[Function, Program]
) -> tuple[str, ...]:
    code, reached = survey(function, swaps)
    return code, *(programs[callee].key for callee in reached if callee in programs)


@contextmanager
def no_collecting() -> Iterator[None]:
    """Pause garbage collection, which finds little because numba keeps most of what it makes."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def compile_anew(
    key: str,
    entry: Function,
    swaps: Mapping[Function, Function],
    programs: Mapping[Function, Program],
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
            (code_key(original, swaps, programs), checked),
            numba_internals.once_for_all_constants(dispatcher),
        )

    reached = [function for function in survey(entry, swaps)[1] if function in programs]
    try:
        with warnings.catch_warnings(action="ignore", category=numba.NumbaWarning), no_collecting():
            translated = {hook: dispatcher_of(programs[hook]) for hook in reached}
            Linker(swaps, intrinsics.TWINS | translated, jitted).link(entry)
            dispatcher = numba.njit(**options, nogil=True, pipeline_class=numba_internals.ForWhole)(
                copies[0]
            )
            dispatcher.compile(signature)
    except CannotCompile:
        raise
    except Exception as error:  # Not always numba's own: a misspelt field is a KeyError.
        fallback = programs[reached[0]].origin[1] if reached else place_of(entry)
        refused[key] = refusal_of(error, fallback)
        raise CannotCompile(refused[key]) from error
    made = Build(*dispatcher.overloads.values())
    if payload := made.as_bytes():
        cache.write(key, payload)
    return made


# Compiling a user's translated code.


@functools.cache
def translated_scope() -> dict[str, Any]:
    """Give the globals of all translated code, in which a shared function is compiled only once."""
    names = vars(primitives) | vars(runtime) | {"math": math, "inf": math.inf, "nan": math.nan}
    names["Bail"] = Bail
    for name, function in vars(runtime).items():
        if isinstance(function, FunctionType):
            names[name] = jit_translated(FunctionType(function.__code__, names))
    return names


def jit_translated(function: Callable[..., Any]) -> Any:
    return numba_internals.once_for_all_constants(numba.njit(**TRANSLATED_OPTIONS)(function))


def dispatcher_of(program: Program) -> Any:
    names = translated_scope()
    names |= {name: np.frombuffer(words, np.int64) for name, words in program.images.items()}
    for function in functions_in(program.entry):
        if function.name not in names:
            exec(function.text, names, made := dict[str, Any]())
            dispatcher = jit_translated(made[function.name])
            if function is not program.entry:
                atoms = [TYPES[letter] for letter in function.result.atoms]
                result = numba.types.Tuple(atoms) if atoms[1:] else (*atoms, numba.types.none)[0]
                dispatcher.compile(result(*(TYPES[letter] for letter in function.parameters)))
                dispatcher.disable_compile()
            names[function.name] = dispatcher
    return names[program.key]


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
