"""Games and bots, found by name: first a user's own, then those that packages advertise."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from sim.errors import InputError, find, plain, quoted
from sim.jit.link import code_hash
from sim.kernel.game import Bot, Function, Game
from sim.mistakes import place_of
from sim.plugins.loader import (
    is_outdated,
    module_in,
    modules_of,
    open_modules,
    refreshed,
    resolve_annotations,
)
from sim.plugins.static_checks import refuse_misshapen_bot, refuse_misshapen_game
from sim.records.declarations import declared
from sim.system.files import path_of
from sim.system.origins import advertised, is_shipped, unjitted

DEFAULT, LEARNED = "default", "learned"
Plugin = Game | Bot


@dataclass(frozen=True, kw_only=True, eq=False)
class LoadedGame(Game):
    """A game with its bots: all that another process needs in order to play it."""

    bots: Mapping[str, Bot]
    files: tuple[str, ...]  # The plug-ins that were loaded, as typed.


class Registry:
    """A user's own games and bots: given outright, in files, or in the notebook that calls."""

    def __init__(self, plugins: object = None, bots: object = None) -> None:
        self.files: dict[str, list[Plugin]] = {}
        self.given = [bot_of(item) for item in each_of(bots) if isinstance(item, FunctionType)]
        for typed in each_of(plugins):
            self.load(typed)

    def load(self, typed: object) -> list[Plugin]:
        path = path_of(typed, "plug-in file")
        for name in (name for name in self.files if Path(name).resolve() == path.resolve()):
            return self.files[name]
        self.files[str(path)] = list(parts_in([module_in(path)]))
        if not self.files[str(path)]:
            raise InputError(f"{quoted(path)} defines no Game, and no function marked with @bot")
        return self.files[str(path)]

    def parts(self) -> list[Plugin]:
        in_files = (part for parts in self.files.values() for part in parts)
        return [*self.given, *in_files, *parts_in(open_modules())]

    def games(self, wanted: str | None = None) -> dict[str, Game]:
        """Give all games by name. A user's takes the place of an installed one of its name.

        If only one is `wanted`, other shipped games are not imported, and may be missing.
        """
        installed = installed_games(wanted)
        users = (p for p in self.parts() if isinstance(p, Game) and p not in installed.values())
        return dict(sorted((installed | games_among(users)).items()))

    def game_in(self, typed: object) -> str:
        """Give the name of the one game that a file defines, or else that its bots play."""
        parts = self.load(typed)
        games = (part for part in parts if isinstance(part, Game))
        names = {game.name for game in games if game not in installed_games(game.name).values()}
        names = names or {p.game_name for p in parts if isinstance(p, Bot) and p.game_name}
        if len(names) != 1:
            held = "several games" if names else "no game"
            raise InputError(f"{quoted(typed)} has {held}. Name one, and give the file as --plugin")
        return names.pop()

    def find_game(self, what: object) -> LoadedGame:
        """Load a game with its bots, given the game, its name or its file."""
        if isinstance(what, LoadedGame):
            return what
        if is_python_file(what):
            what = self.game_in(what)
        if not isinstance(what, Game):
            known = self.games(str(what))
            if plain(what) not in map(plain, known):
                if os.path.isfile(file := f"{what}.py"):  # noqa: PTH113
                    raise InputError(f"no game {quoted(what)}. Did you mean {quoted(file)}?")
                known = self.games()
            what = known[find(what, known, "game")]
        for module in open_modules():
            resolve_annotations(module)
        game = refreshed(what)
        plugins = self.parts()
        if not is_shipped_game(game):
            refuse_misshapen_game(game)
            scope = unjitted(game.play_move).__globals__
            beside = parts_in([SimpleNamespace(**scope)])  # Importing a game brings its bots.
            plugins += [part for part in beside if isinstance(part, Bot) and part.game]
        refuse_namesakes(self.given)
        given = {bot.name for bot in self.given}  # A function that is given outright is no guess.
        others = [
            b for b in bots_among(plugins, game) if not (b.name in given or is_outdated(b.choose))
        ]
        refuse_namesakes(others)
        bots = bots_for(game, [*self.given, *others])
        for bot in (bot for bot in bots.values() if not is_shipped(bot.choose)):
            refuse_misshapen_bot(bot)
        return LoadedGame(**vars(game), bots=bots, files=tuple(self.files))


def each_of(typed: object) -> list[Any]:
    return [] if typed is None else list(typed) if isinstance(typed, list | tuple) else [typed]


def is_python_file(what: object) -> bool:
    return isinstance(what, str | os.PathLike) and str(what).lower().endswith(".py")


def is_shipped_game(game: Game) -> bool:
    return all(is_shipped(part) for part in vars(game).values() if hasattr(part, "__code__"))


def bot_of(function: FunctionType) -> Bot:
    return vars(function).get("bot") or Bot(function)


@cache
def installed_modules(game: str | None = None) -> list[ModuleType]:
    return [module for entry in advertised() for module in modules_of(entry, game)]


def parts_in(modules: Iterable[object]) -> Iterator[Plugin]:
    """Yield the games and bots that modules define, leaving out any `LoadedGame`.

    Names that start with an underscore are skipped, since a notebook keeps old results under them.
    """
    for module in modules:
        for item in [item for name, item in vars(module).items() if not name.startswith("_")]:
            part = vars(item).get("bot") if isinstance(item, FunctionType) else item
            if issubclass(type(part), Plugin) and type(part) is not LoadedGame:
                yield part  # type: ignore[misc]


def games_among(parts: Iterable[Plugin]) -> dict[str, Game]:
    games: dict[str, Game] = {}
    for game in (part for part in parts if isinstance(part, Game)):
        first = games.setdefault(game.name, game)
        if first is not game and not is_shipped_game(game):
            homes = sorted({place_of(rival.play_move).file for rival in (first, game)})
            if is_shipped_game(first):
                games[game.name] = game
            elif homes[1:]:
                raise InputError(f"{' and '.join(homes)} both define a game {quoted(game.name)}")
    return games


def installed_games(wanted: str | None = None) -> dict[str, Game]:
    return dict(sorted(games_among(parts_in(installed_modules(wanted))).items()))


def find_game(what: object, plugins: object = None, bots: object = None) -> LoadedGame:
    return Registry(plugins, bots).find_game(what)


def bots_of(game: Game) -> Mapping[str, Bot]:
    return game.bots if isinstance(game, LoadedGame) else bots_for(game, [])


def bots_for(game: Game, plugins: Iterable[Plugin]) -> dict[str, Bot]:
    """Give a game's bots: `default` first, then its other own bots, then those that play any game.

    Of two with one name, a user's wins. A shipped bot does not play another game of its game's
    name.
    """

    def precedence(bot: Bot) -> tuple[bool, bool]:
        return is_shipped(bot.choose), is_shipped(bot.choose) and bot.game is None

    theirs = bots_among(plugins, game)
    installed = bots_among(parts_in(installed_modules(game.name)), game)
    taken = {plain(bot.name) for bot in theirs}
    refuse_namesakes(bot for bot in installed if plain(bot.name) not in taken)
    named: dict[str, Bot] = {}
    for bot in sorted([*theirs, *installed], key=precedence):
        named.setdefault(plain(bot.name), bot)
    ordered = sorted(named.values(), key=lambda b: (b.name != DEFAULT, b.game is None, b.name))
    seats = game.players[1]
    return {bot.name: replace(bot, seats=seats) if seats > bot.seats else bot for bot in ordered}


def bots_among(parts: Iterable[Plugin], game: Game) -> list[Bot]:
    """Pick out the bots that play a game."""

    def plays(bot: Bot) -> bool:
        if isinstance(bot.game, Game) and is_shipped(bot.choose):
            return bot.game.name == game.name and bot.game.state is game.state
        return bot.game is None or plain(bot.game_name) == plain(game.name)

    return [part for part in parts if isinstance(part, Bot) and plays(part)]


def refuse_namesakes(bots: Iterable[Bot]) -> None:
    """Raise if two of a user's bots have one name. A file that is loaded twice defines one bot."""
    first_named: dict[str, Bot] = {}
    for bot in (bot for bot in bots if not is_shipped(bot.choose)):
        first = first_named.setdefault(plain(bot.name), bot)
        if not is_same_function(first.choose, bot.choose):
            places = (place_of(each.choose) for each in (first, bot))
            homes = " and ".join(f"{place.file}, line {place.line}," for place in places)
            raise InputError(
                f"{homes} both define a bot {quoted(bot.name)}. Rename one, or leave it out"
            )


def is_same_function(one: Function, other: Function) -> bool:
    """Tell whether two functions are one. A nested `def` can make several that differ."""
    if place_of(one) != place_of(other):
        return False
    is_nested = "<locals>" in one.__code__.co_qualname
    return one is other or not is_nested or code_hash(one, {}) == code_hash(other, {})


def find_bot(game: Game, name: str) -> Bot:
    known = bots_of(game)
    return known[find(name, known, "bot", f"for {game.name}")]


def ready_experiments() -> dict[str, Path]:
    """Find the shipped experiments: in the package once installed, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    folders = (place / "experiments" for place in (package, package.parent))
    folder = next((folder for folder in folders if folder.is_dir()), package)
    return {path.stem: path for path in sorted([*folder.glob("*.toml"), *folder.glob("*.py")])}


def usual_game(registry: Registry) -> str:
    """Name the game with the fewest rules, among the user's own if there are any."""
    games = registry.games()
    users = [name for name, game in games.items() if not is_shipped_game(game)]
    return min(users or games, key=lambda name: len(declared(games[name].rules)))
