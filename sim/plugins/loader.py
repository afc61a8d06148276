"""Loads games and bots from packages, files and notebooks, and tells a plug-in from a study."""

import ast
import importlib
import inspect
import linecache
import pkgutil
import sys
import warnings
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import EntryPoint
from importlib.util import find_spec
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from sim.errors import InputError, plain, quoted
from sim.jit.translate.sources import remember
from sim.kernel.game import Game
from sim.mistakes import mistake_of
from sim.records.slots import widened
from sim.system.files import read_text
from sim.system.origins import HOME, PACKAGES, is_shipped_file

PLUGIN = "playtest_plugin"  # Whatever its file is called, so that it hides no other module.
STUDY = "playtest_study"  # The module of the study that is running.


class CannotLoad(InputError):
    """A user's file has a mistake in it."""


# Installed packages.


def modules_of(entry: EntryPoint, game: str | None = None) -> list[ModuleType]:
    """Import an advertised module and, if it is a package, the modules directly inside it.

    Given a game's name, it leaves out the other shipped games and their bots, which are in modules
    that are named for them.
    """

    def load(left_out: Container[str] = ()) -> list[ModuleType]:
        top = importlib.import_module(entry.module)
        inside = names_in(getattr(top, "__path__", ()))
        names = (f"{top.__name__}.{name}" for name in inside if name not in left_out)
        return [top, *map(importlib.import_module, names)]

    if entry.dist and entry.dist.name.replace("_", "-") == "playtest-sim":
        shipped = names_in([str(HOME / "sim" / "games")])
        with unhidden():
            return load(() if game is None else set(shipped) - {plain(game)})
    try:
        return load()
    except Exception as error:
        fault = mistake_of(error).heading
        warnings.warn(f"the installed plug-in {entry.name} is left out: {fault}", stacklevel=1)
        return []


def names_in(folders: Iterable[str]) -> list[str]:
    return [module.name for module in pkgutil.iter_modules(folders)]


@contextmanager
def unhidden() -> Iterator[None]:
    """Make our packages importable, even if a file in the current folder has the name of one."""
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


# A user's files.


def module_in(path: Path) -> ModuleType:
    """Run a user's file afresh, with any files beside it that it imports, so that edits count."""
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
    """Let the files beside one be imported, after all else, and forget them afterwards."""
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
            source, top = vars(sys.modules[name]).get("__file__") or "", folder / name.split(".")[0]
            is_beside = source == f"{top}.py" or Path(source).is_relative_to(top)
            if is_beside and source.endswith(".py") and not is_shipped_file(source):
                resolve_annotations(sys.modules.pop(name))


def resolve_annotations(module: ModuleType) -> None:
    """Evaluate annotations that are text now, since their module may be gone when they are read."""
    scope = vars(module)
    for item in list(scope.values()):
        if isinstance(item, type | FunctionType) and item.__module__ == module.__name__:
            with suppress(NameError, AttributeError, TypeError):
                evaluated = inspect.get_annotations(item, globals=scope, eval_str=True)
                item.__annotations__.update(evaluated)


# Notebooks and studies.


def open_modules() -> list[ModuleType]:
    return [sys.modules[name] for name in (STUDY, "__main__") if name in sys.modules]


def is_outdated(function: Any) -> bool:
    """Tell whether a later cell has defined a function of the same name."""
    latest = vars(sys.modules["__main__"]).get(function.__qualname__)
    is_newer = isinstance(latest, FunctionType) and latest is not function
    return is_newer and function.__module__ == latest.__module__ == "__main__"


def refreshed(game: Game) -> Game:
    """Give a notebook's game with the latest version of each part whose cell was run again."""
    scope = vars(sys.modules["__main__"])
    games = [item for name, item in scope.items() if isinstance(item, Game) and name[0] != "_"]
    held = [part for other in games for part in vars(other).values()]
    newer: dict[str, Any] = {}
    for field, part in vars(game).items():
        if isinstance(part, type | FunctionType) and part.__module__ == "__main__":
            latest = scope.get(part.__qualname__, part)
            if field in ("rules", "state") and isinstance(latest, type):
                latest = widened(latest, game.players[1])
            is_newer = getattr(latest, "__qualname__", "") == part.__qualname__
            if is_newer and latest is not part and not any(latest is other for other in held):
                newer[field] = latest
    if newer and len({other.name for other in games if other.setup.__module__ == "__main__"}) > 1:
        raise InputError(
            f"{next(iter(newer.values())).__name__} was defined again, and several games here may "
            "mean it. Run the cell that makes its Game again"
        )
    return replace(game, **newer) if newer else game


def is_study(path: Path) -> bool:
    """Tell a study from a plug-in, which imports our kernel or a game and defines no `study`."""
    try:
        tree = ast.parse(read_text(path, "file").rstrip("\x1a"))
    except (SyntaxError, ValueError):
        return False  # Loading it as a plug-in names the line.
    defined = (getattr(line, "targets", getattr(line, "names", [line])) for line in tree.body)
    if any("study" in names_of(node) for nodes in defined for node in nodes):
        return True
    names = {name for node in ast.walk(tree) for name in names_of(node)}
    return names.isdisjoint({"kernel", "Game", "GAME", "bot"})


def names_of(node: object) -> list[str]:
    """Give the names that one node of a syntax tree defines, uses or imports from."""
    texts = (getattr(node, field, None) for field in ("id", "name", "asname", "attr", "module"))
    return [name for text in texts if isinstance(text, str) for name in text.split(".")]
