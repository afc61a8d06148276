"""A study as a file: Python that defines `study(**options)`."""

import inspect
import re
import sys
import traceback
from collections.abc import Mapping
from contextlib import ExitStack
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import Any

from sim.kernel.errors import InputError, PlayError
from sim.runs.files import read_text
from sim.runs.notebooks import STUDY
from sim.runs.typed import quoted

# The study as it was typed, and what is to be let go of when it ends.
RUNNING: ContextVar[tuple[str, ExitStack]] = ContextVar("running")


def is_study(path: Path) -> bool:
    """As opposed to a plug-in, which speaks of games or bots and has no `study`."""
    text = read_text(path, "file")
    is_plugin = re.search(r"\b(kernel|Game|GAME|bot)\b", text)
    return not is_plugin or bool(
        re.search(r"^(def +|from .* import +|)study\b", text, re.MULTILINE)
    )


def run_script(
    typed: str, path: Path, options: Mapping[str, Any], courtesies: Mapping[str, Any]
) -> object:
    """`courtesies` are options that the user did not ask for, passed only if they are taken."""
    module = ModuleType(STUDY)
    module.__file__, scope = str(path), vars(module)
    text = read_text(path, "study").rstrip("\x1a")
    try:
        code = compile(text, str(path), "exec")
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{quoted(path)} is not Python that can be read: {error}") from None
    held, sys.modules[STUDY] = ExitStack(), module  # dataclasses and the catalog look there.
    running = RUNNING.set((typed, held))
    try:
        exec(code, scope)
        if not callable(study := scope.get("study")):
            raise InputError(f"{quoted(path)} must define a function study(**options)")
        for key in (key for key in options if not takes(study, key)):
            raise InputError(f"the study {quoted(path)} takes no option {key}")
        return study(**options, **{k: v for k, v in courtesies.items() if takes(study, k)})
    except (InputError, PlayError):
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        place = f"{quoted(path)}{''.join(lines[-1:])}"
        raise PlayError(f"{place}: {type(error).__name__}: {error}") from error
    finally:
        RUNNING.reset(running)
        sys.modules.pop(STUDY, None)
        held.close()


def takes(function: Any, keyword: str) -> bool:
    try:
        inspect.signature(function).bind_partial(**{keyword: None})
    except TypeError:
        return False
    return True
