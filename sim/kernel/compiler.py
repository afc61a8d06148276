"""Machine code for a linked function, from memory, from the cache or from numba.

There is no fastmath, so results do not depend on the processor.
"""

import hashlib
import inspect
import pickle
import re
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import ir, serialize, types
from numba.core.compiler import Compiler, CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import NumbaWarning
from numba.core.registry import cpu_target

from sim.kernel import cache, dialect, hooks, intrinsics, linking, lowering, pipelines
from sim.kernel.game import Function
from sim.kernel.linking import Linker, names_in, survey
from sim.kernel.mistakes import CannotCompile, Mistake, Place, place_of
from sim.kernel.origins import is_shipped
from sim.kernel.refusals import SIGNS_OF_ALLOCATING, refusal_of

TOOLS = (
    sys.version,
    numba.__version__,
    llvmlite.__version__,
    np.__version__,
    numba.config.BOUNDSCHECK,  # The environment's setting wins over ours.
    Path(__file__).read_bytes(),
    *(
        Path(inspect.getfile(own)).read_bytes()
        for own in (dialect, intrinsics, linking, lowering, pipelines)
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
    examples: Sequence[Any],
    *,
    is_bot: bool,
    checked: bool,
    on_compile: Callable[[], None],
) -> Build:
    """Compile `entry` for arguments like `examples`. `on_compile` hears of any real wait.

    A user's functions always test bounds and division, and only they may make lists.
    """
    arguments = tuple(numba.typeof(example) for example in examples)
    code, functions = survey(entry, swaps)
    theirs = [function for function in functions if not is_shipped(function)]
    dialect.refuse_foreign(theirs, is_bot=is_bot and not is_shipped(entry))
    machine = cpu_target.target_context.codegen().magic_tuple()
    facts = code, [str(kind) for kind in arguments], is_bot, list(map(is_shipped, functions))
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
                        key, entry, swaps, signature, checked, theirs
                    )
            loaded[key] = Build(result)
    return loaded[key]


def load(key: str) -> Any:
    payload = cache.read(key)
    if payload is None:
        return None
    allocates, *parts = pickle.loads(payload)
    if allocates:
        cpu_target.target_context.refresh()  # Loads numba's allocator.
    return CompileResult._rebuild(cpu_target.target_context, *parts)


def compile_anew(
    key: str,
    entry: Function,
    swaps: Mapping[Function, Function],
    signature: Any,
    checked: bool,
    theirs: Sequence[FunctionType],
) -> Any:
    """With no allocator if it can be done, since that is faster."""
    allocates = any(names_in(function.__code__, "BUILD_LIST") for function in theirs)
    while True:
        try:
            result = compiled(key, entry, swaps, signature, checked, allocates, theirs)
            break
        except CannotCompile:
            raise
        except Exception as error:  # Not always numba's own: a misspelt field is a KeyError.
            if allocates or not theirs or not re.search(SIGNS_OF_ALLOCATING, str(error)):
                refused[key] = refusal_of(error, place_of([*theirs, entry][0]))
                raise CannotCompile(refused[key]) from None
            allocates = True
    if not result.library.has_dynamic_globals:  # Such as the address of a large constant array.
        cache.write(key, serialize.dumps((allocates, *result._reduce())))
    return result


def compiled(
    key: str,
    entry: Function,
    swaps: Mapping[Function, Function],
    signature: Any,
    checked: bool,
    allocates: bool,
    theirs: Sequence[FunctionType],
) -> Any:
    copies: list[FunctionType] = []

    def options_for(function: Function) -> dict[str, Any]:
        is_wary = checked or not is_shipped(function)
        options = {"error_model": "python" if is_wary else "numpy", "boundscheck": is_wary}
        pipeline = pipelines.ForShipped if is_shipped(function) else Compiler
        return options | {"no_cfunc_wrapper": True, "_nrt": allocates, "pipeline_class": pipeline}

    def jit(copy: FunctionType, original: FunctionType) -> Any:
        copies.append(copy)
        copy.__qualname__ += f"_{key}"  # Builds cached apart must not share a symbol.
        is_inlined = not checked and original not in hooks.KEPT_APART
        options = options_for(original) | {"forceinline": is_inlined, "no_cpython_wrapper": True}
        code, reached = survey(original, swaps)
        if not all(map(is_shipped, reached)):
            return numba.njit(**options)(copy)
        dispatcher = numba.njit(**options | {"pipeline_class": pipelines.ForPart})(copy)
        return shared.setdefault(
            (code, checked, allocates), pipelines.once_for_all_constants(dispatcher)
        )

    linker = Linker(swaps, intrinsics.TWINS, jit)
    linker.link(entry)
    whole = {} if theirs else {"pipeline_class": pipelines.ForWhole}
    dispatcher = numba.njit(nogil=True, **options_for(entry) | whole)(copies[0])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", NumbaWarning)
        dispatcher.compile(signature)
    if allocates:
        for function, copy in (linker.copies | {entry: dispatcher}).items():
            if not is_shipped(function):
                refuse_arrays_of_records(copy)
    (result,) = dispatcher.overloads.values()
    return result


def refuse_arrays_of_records(dispatcher: Any) -> None:
    """A record does not keep its array alive, so it could come to read freed memory."""
    for result in dispatcher.overloads.values():
        kinds, blocks = result.type_annotation.typemap, result.type_annotation.blocks
        for step in (step for block in blocks.values() for step in block.find_insts(ir.Assign)):
            kind, made = kinds.get(step.target.name), getattr(step.value, "op", "")
            is_gathered = made == "getitem" and isinstance(
                kinds[step.value.index.name], types.Array
            )
            is_new = (made == "call" or is_gathered) and type(kind) is types.Array
            if is_new and isinstance(kind.dtype, types.Record):
                place = Place(step.loc.filename, step.loc.line)
                what = "compiled code cannot make a new list of records"
                raise CannotCompile(Mistake(what, place, "Loop over the one that there is."))
