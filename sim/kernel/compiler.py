"""Machine code for a linked function, from memory, from the cache or from numba.

There is no fastmath, so results do not depend on the processor.
"""

import gc
import hashlib
import inspect
import pickle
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
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaWarning
from numba.core.registry import cpu_target

from sim.kernel import cache, hooks, intrinsics, linking, lowering, pipelines, wrapping
from sim.kernel.game import Function
from sim.kernel.linking import Linker, survey
from sim.kernel.mistakes import CannotCompile, Mistake, place_of
from sim.kernel.refusals import refusal_of
from sim.kernel.translate import heap, jit, primitives, runtime
from sim.kernel.translate.program import Program

TOOLS = (
    sys.version,
    numba.__version__,
    llvmlite.__version__,
    np.__version__,
    numba.config.BOUNDSCHECK,  # The environment's setting wins over ours.
    Path(__file__).read_bytes(),
    *(
        Path(inspect.getfile(own)).read_bytes()
        for own in (intrinsics, linking, lowering, pipelines, heap, jit, primitives, runtime)
    ),
)
loaded: dict[str, "Build"] = {}  # Never emptied: an address is good only while its build lives.
refused: dict[str, Mistake] = {}
shared: dict[object, Any] = {}  # A game's bots and its search share most of their code.


class Build:
    def __init__(self, result: Any) -> None:
        self.result = result
        self.call: Function = result.entry_point
        self.address: int = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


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
    """Compile `entry` for arguments like `examples`. `on_compile` hears of any real wait.

    Shipped functions take the places that `swaps` gives them. A user's come as `programs`.
    """
    arguments, swaps = tuple(map(numba.typeof, examples)), {**wrapping.swaps(checked), **swaps}
    machine = cpu_target.target_context.codegen().magic_tuple()
    facts = code_key(entry, swaps, programs), [str(kind) for kind in arguments], is_bot
    key = hashlib.sha256(repr((facts, checked, TOOLS, machine)).encode()).hexdigest()[:24]
    with global_compiler_lock:
        if key in refused:
            raise CannotCompile(refused[key])
        if key not in loaded:
            result = load(key)
            if result is None:
                on_compile()
                with cache.lock(key):
                    signature = numba.int64(*arguments) if is_bot else arguments
                    result = load(key) or compile_anew(
                        key, entry, swaps, programs, signature, checked
                    )
            loaded[key] = Build(result)
    return loaded[key]


def code_key(
    function: Function, swaps: Mapping[Function, Function], programs: Mapping[Function, Program]
) -> tuple[str, ...]:
    code, reached = survey(function, swaps)
    return code, *(programs[own].key for own in reached if own in programs)


def load(key: str) -> Any:
    payload = cache.read(key)
    return payload and CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload))


@contextmanager
def no_collecting() -> Iterator[None]:
    """numba keeps most of what it makes, so Python's search for garbage among it finds little."""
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
) -> Any:
    options = {"error_model": "python" if checked else "numpy", "boundscheck": checked}
    options |= {"no_cfunc_wrapper": True, "_nrt": False}
    copies: list[FunctionType] = []

    def jitted(copy: FunctionType, original: FunctionType) -> Any:
        copies.append(copy)
        copy.__qualname__ += f"_{key}"  # Builds cached apart must not share a symbol.
        own = {"forceinline": not checked and original not in hooks.KEPT_APART}
        dispatcher = numba.njit(
            **options, **own, no_cpython_wrapper=True, pipeline_class=pipelines.ForPart
        )(copy)
        return shared.setdefault(
            (code_key(original, swaps, programs), checked),
            pipelines.once_for_all_constants(dispatcher),
        )

    reached = [function for function in survey(entry, swaps)[1] if function in programs]
    try:
        with warnings.catch_warnings(action="ignore", category=NumbaWarning), no_collecting():
            translated = {hook: jit.dispatcher_of(programs[hook]) for hook in reached}
            Linker(swaps, intrinsics.TWINS | translated, jitted).link(entry)
            dispatcher = numba.njit(**options, nogil=True, pipeline_class=pipelines.ForWhole)(
                copies[0]
            )
            dispatcher.compile(signature)
    except CannotCompile:
        raise
    except Exception as error:  # Not always numba's own: a misspelt field is a KeyError.
        refused[key] = refusal_of(
            error, programs[reached[0]].origin[1] if reached else place_of(entry)
        )
        raise CannotCompile(refused[key]) from error
    (result,) = dispatcher.overloads.values()
    if not result.library.has_dynamic_globals:  # Such as the address of a large constant array.
        cache.write(key, serialize.dumps(result._reduce()))
    return result
