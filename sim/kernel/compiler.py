"""Machine code for a linked function, from memory, from the cache or from numba.

There is no fastmath, so results do not depend on the processor.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from sim.kernel import cache, intrinsics
from sim.kernel.errors import CannotCompile
from sim.kernel.game import Function
from sim.kernel.linking import Linker, code_hash

TOOLS = (
    sys.version,
    numba.__version__,
    llvmlite.__version__,
    np.__version__,
    numba.config.BOUNDSCHECK,  # The environment's setting wins over ours.
    *(Path(file).read_bytes() for file in (__file__, intrinsics.__file__)),
    Path(__file__).with_name("linking.py").read_bytes(),
)
ALLOCATES = "Compiled play cannot make a new array or list: keep it in the state or the knobs."
SIGNS_OF_ALLOCATING = "NRT required but not enabled", "Only accept returning of array passed"
loaded: dict[str, "Build"] = {}  # Never emptied: an address is good only while its build lives.


class Build:
    def __init__(self, result: Any) -> None:
        self.result = result
        self.call: Function = result.entry_point
        self.address: int = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)


def build(
    entry: Function,
    swaps: Mapping[Function, Function],
    examples: Sequence[Any],
    *,
    is_bot: bool,
    checked: bool,
    on_compile: Callable[[], None],
) -> Build:
    """Compile `entry` for arguments like `examples`. `on_compile` hears of any real wait."""
    arguments = tuple(numba.typeof(example) for example in examples)
    machine = cpu_target.target_context.codegen().magic_tuple()
    facts = code_hash(entry, swaps), [str(kind) for kind in arguments], is_bot, checked
    key = hashlib.sha256(repr((facts, TOOLS, machine)).encode()).hexdigest()[:24]
    with global_compiler_lock:
        if key not in loaded:
            result = load(key)
            if result is None:
                on_compile()
                with cache.lock(key):
                    signature = numba.int64(*arguments) if is_bot else arguments
                    result = load(key) or compile_anew(key, entry, swaps, signature, checked)
            loaded[key] = Build(result)
    return loaded[key]


def load(key: str) -> Any:
    payload = cache.read(key)
    if payload is None:
        return None
    return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload))


def compile_anew(
    key: str, entry: Function, swaps: Mapping[Function, Function], signature: Any, checked: bool
) -> Any:
    options = {
        "error_model": "python" if checked else "numpy",
        "boundscheck": checked,
        "no_cfunc_wrapper": True,
        "_nrt": False,  # No allocation, so no record can outlive its array.
    }

    def jit(copy: FunctionType) -> Any:
        copy.__qualname__ += f"_{key}"  # Builds cached apart must not share a symbol.
        return numba.njit(forceinline=True, no_cpython_wrapper=True, **options)(copy)

    copy = Linker(swaps, intrinsics.TWINS, jit).link(entry).py_func
    dispatcher = numba.njit(nogil=True, **options)(copy)
    try:
        dispatcher.compile(signature)
    except Exception as error:  # Not always numba's own: a misspelt field is a KeyError.
        reason = ALLOCATES if any(sign in str(error) for sign in SIGNS_OF_ALLOCATING) else ""
        raise CannotCompile(f"numba cannot compile {entry.__name__}. {reason}\n{error}") from error
    (result,) = dispatcher.overloads.values()
    if not result.library.has_dynamic_globals:  # Such as the address of a large constant array.
        cache.write(key, serialize.dumps(result._reduce()))
    return result
