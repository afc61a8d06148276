"""Games and bots, found by name in the modules that installed packages advertise."""

import importlib
import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from types import FunctionType, ModuleType

from sim.kernel.errors import InputError
from sim.kernel.game import Bot, Game
from sim.runs.typed import find

ENTRY_POINTS = "playtest_sim.plugins"
DEFAULT = "default"


@cache
def plugins() -> list[ModuleType]:
    """Each advertised module and, if it is a package, the modules directly inside it."""
    modules = []
    for entry in entry_points(group=ENTRY_POINTS):
        top = entry.load()
        inside = pkgutil.iter_modules(getattr(top, "__path__", ()), f"{top.__name__}.")
        modules += [top, *(importlib.import_module(module.name) for module in inside)]
    return modules


def contents() -> Iterator[object]:
    for module in plugins():
        yield from vars(module).values()


def games() -> dict[str, Game]:
    found: dict[str, Game] = {}
    for game in (item for item in contents() if isinstance(item, Game)):
        homes = {found.setdefault(game.name, game).setup.__module__, game.setup.__module__}
        if len(homes) > 1:
            raise InputError(f'{" and ".join(sorted(homes))} both define a game "{game.name}"')
    return dict(sorted(found.items()))


def find_game(name: str) -> Game:
    known = games()
    return known[find(name, known, "game")]


def bots(game: Game) -> dict[str, Bot]:
    """`default` first, then the house bots, then those that play any game."""
    marks = (vars(item).get("bot") for item in contents() if isinstance(item, FunctionType))
    found = [b for b in marks if isinstance(b, Bot) and (not b.game or b.game.name == game.name)]
    ordered: dict[str, Bot] = {}
    for bot in sorted(found, key=lambda bot: (bot.name != DEFAULT, bot.game is None, bot.name)):
        ordered.setdefault(bot.name, bot)
    return ordered


def find_bot(game: Game, name: str) -> Bot:
    known = bots(game)
    return known[find(name, known, "bot", f"for {game.name}")]


def experiments() -> dict[str, Path]:
    """The ready ones: inside the package once it is installed, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    folders = (place / "experiments" for place in (package, package.parent))
    folder = next((folder for folder in folders if folder.is_dir()), package)
    return {path.stem: path for path in sorted([*folder.glob("*.toml"), *folder.glob("*.py")])}
