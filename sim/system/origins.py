"""Tells whether some code is shipped with this package, a library's or a user's."""

import sys
import sysconfig
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

ENTRY_POINTS = "playtest_sim.plugins"
HOME = Path(__file__).parents[2]  # The folder that holds our packages.
PACKAGES = "sim", "strategies"
NUMERICAL = "numpy", "numba", "llvmlite", "scipy"
INSTALLED = {"site-packages", "dist-packages"}
STANDARD = Path(sysconfig.get_path("stdlib"))


@cache
def advertised() -> list[EntryPoint]:
    return list(entry_points(group=ENTRY_POINTS))


def home_of(code: Any) -> tuple[str, str]:
    """Give the module name and the file of a function or a module."""
    if isinstance(code, ModuleType):
        return code.__name__, vars(code).get("__file__") or ""
    return code.__module__ or "", code.__code__.co_filename


def is_shipped(code: Any) -> bool:
    return is_shipped_file(home_of(code)[1])


@cache
def is_shipped_file(file: str) -> bool:
    return any(Path(file).is_relative_to(HOME / package) for package in PACKAGES)


@cache
def is_generic_file(file: str) -> bool:
    """Tell whether a file is part of `sim` and belongs to no one game."""
    path = Path(file)
    return path.is_relative_to(HOME / "sim") and not path.is_relative_to(HOME / "sim" / "games")


def is_library(code: Any) -> bool:
    """Tell whether code is installed, and is neither shipped with this package nor a plug-in."""
    name, file = home_of(code)
    top = name.partition(".")[0]
    if top in NUMERICAL or (not file and top in sys.stdlib_module_names):
        return True
    return is_library_file(file) and all(top != e.module.split(".")[0] for e in advertised())


@cache
def is_library_file(file: str) -> bool:
    path = Path(file)
    is_installed = bool(INSTALLED & set(path.parts)) or path.is_relative_to(STANDARD)
    return (is_installed or file.startswith("<frozen")) and not is_shipped_file(file)


def unjitted(value: Any) -> Any:
    """Give the plain function behind one that numba has wrapped, and any other value unchanged."""
    return getattr(value, "py_func", value) if callable(value) else value
