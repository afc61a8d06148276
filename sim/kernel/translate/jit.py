"""Hand a translated program to numba."""

import math
from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import numba
import numpy as np

from sim.kernel import pipelines
from sim.kernel.translate import primitives, runtime
from sim.kernel.translate.bailing import Bail
from sim.kernel.translate.program import Program, functions_in

TYPES = {"i": primitives.INT, "f": primitives.FLOAT, "p": primitives.POINTER}
OPTIONS = {
    "error_model": "numpy",  # Each division is checked in the text.
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
    "_nrt": False,
    "pipeline_class": pipelines.ForPart,
}


@cache
def scope() -> dict[str, Any]:
    """Functions gather here by their names, so one that two programs share is compiled once."""
    names = vars(primitives) | vars(runtime) | {"math": math, "inf": math.inf, "nan": math.nan}
    names["Bail"] = Bail
    for name, function in vars(runtime).items():
        if isinstance(function, FunctionType):
            names[name] = jitted(FunctionType(function.__code__, names))
    return names


def jitted(function: Callable[..., Any]) -> Any:
    return pipelines.once_for_all_constants(numba.njit(**OPTIONS)(function))


def dispatcher_of(program: Program) -> Any:
    names = scope()
    names |= {name: np.frombuffer(words, np.int64) for name, words in program.images.items()}
    for function in functions_in(program.entry):
        if function.name not in names:
            exec(function.text, names, made := dict[str, Any]())
            dispatcher = jitted(made[function.name])
            if function is not program.entry:
                atoms = [TYPES[letter] for letter in function.result.atoms]
                result = numba.types.Tuple(atoms) if atoms[1:] else (*atoms, numba.types.none)[0]
                dispatcher.compile(result(*(TYPES[letter] for letter in function.parameters)))
                dispatcher.disable_compile()
            names[function.name] = dispatcher
    return names[program.key]
