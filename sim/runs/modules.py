"""Loading code: the modules that packages advertise, and a user's own files."""

import importlib
import inspect
import linecache
import pkgutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import EntryPoint
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType

from sim.kernel.errors import InputError
from sim.kernel.mistakes import mistake_of
from sim.kernel.origins import HOME, PACKAGES, is_shipped_file
from sim.kernel.translate.sources import remember
from sim.runs.files import read_text
from sim.runs.typed import quoted

PLUGIN = "playtest_plugin"  # Whatever its file is called, so that it hides no other module.


class CannotLoad(InputError):
    """A user's file has a mistake in it."""


def modules_of(entry: EntryPoint) -> list[ModuleType]:
    """The advertised module and, if it is a package, the modules directly inside it."""

    def load() -> list[ModuleType]:
        top = importlib.import_module(entry.module)
        inside = pkgutil.iter_modules(getattr(top, "__path__", ()), f"{top.__name__}.")
        return [top, *(importlib.import_module(module.name) for module in inside)]

    if entry.dist and entry.dist.name.replace("_", "-") == "playtest-sim":
        with unhidden():
            return load()
    try:
        return load()
    except Exception as error:
        fault = mistake_of(error).heading
        warnings.warn(f"the installed plug-in {entry.name} is left out: {fault}", stacklevel=1)
        return []


@contextmanager
def unhidden() -> Iterator[None]:
    """A user's file in the current folder may have the name of one of our packages."""
    specs = {name: find_spec(name) for name in PACKAGES}
    hidden = [n for n, spec in specs.items() if spec and not is_shipped_file(spec.origin or "")]
    theirs = {name: sys.modules.pop(name) for name in hidden if name in sys.modules}
    sys.path.insert(0, str(HOME))
    try:
        for name in hidden:
            importlib.import_module(name)
    finally:
        sys.path.remove(str(HOME))
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
        sys.modules.update(theirs)


def module_in(path: Path) -> ModuleType:
    """Run afresh each time, with any files beside it that it imports, so that edits take effect."""
    text, file = read_text(path, "plug-in").rstrip("\x1a"), path.resolve()
    module = sys.modules[PLUGIN] = ModuleType(PLUGIN)  # dataclasses looks it up there.
    module.__file__ = str(file)
    linecache.checkcache()
    remember(str(file), text)
    try:
        with neighbours_of(file):
            exec(compile(text, str(file), "exec", dont_inherit=True), vars(module))
        resolve_annotations(module)
    except (Exception, SystemExit) as error:
        mistake = mistake_of(error)
        where = "" if mistake.place else f"{quoted(path)}: "
        raise CannotLoad(f"{where}{mistake.heading}. {mistake.cure}".rstrip(". ")) from None
    finally:
        sys.modules.pop(PLUGIN, None)
    return module


@contextmanager
def neighbours_of(file: Path) -> Iterator[None]:
    """They can be imported, come after all else, leave no bytecode, and are then forgotten."""
    folder, before, was_quiet = file.parent, set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True  # Its stamp would miss two edits within a second.
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode = was_quiet
        del sys.path[len(sys.path) - 1 - sys.path[::-1].index(str(folder))]
        for name in set(sys.modules) - before:
            own, top = vars(sys.modules[name]).get("__file__") or "", folder / name.split(".")[0]
            is_beside = own == f"{top}.py" or Path(own).is_relative_to(top)
            if is_beside and own.endswith(".py") and not is_shipped_file(own):
                resolve_annotations(sys.modules.pop(name))


def resolve_annotations(module: ModuleType) -> None:
    """Any that are text need their module, which may be gone or on another machine when read."""
    scope = vars(module)
    for item in list(scope.values()):
        if isinstance(item, type | FunctionType) and item.__module__ == module.__name__:
            with suppress(NameError, AttributeError, TypeError):
                found = inspect.get_annotations(item, globals=scope, eval_str=True)
                item.__annotations__.update(found)
