"""What `run` was given, a game or an experiment file, with the options that win over the file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sim.kernel.declarations import declared
from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.runs import catalog
from sim.runs.catalog import Kit, Shelf, each_of, is_python_file
from sim.runs.conditions import Options, is_covered, manifest_of, overlaid, variants_of
from sim.runs.files import path_of
from sim.runs.folders import usual_folder
from sim.runs.manifest import Manifest
from sim.runs.shards import Shard, shard_of
from sim.runs.sweeps import PLAYERS, listed_values
from sim.runs.toml import read_toml
from sim.runs.typed import find, given, named, plain, quoted, refuse_repeats, whole

KEYS = (
    *("question", "game", "games", "precision", "players", "seed", "bots", "seating", "rules"),
    *("variants", "sweep", "tolerance", "trace", "out", "jobs"),
    *("plugins", "scheduler", "shard"),
)
OTHER_NAMES = {"set": "rules", "bot": "bots", "plugin": "plugins"}  # As the options have them.
MOST_JOBS = 1024


@dataclass(frozen=True)
class Request:
    game: Kit = field(compare=False)  # The manifest stands for it.
    manifest: Manifest
    folder: Path
    jobs: int | None
    scheduler: object = None
    shard: Shard | None = None
    overruled: list[str] = field(default_factory=list)  # The file's sweeps and variants' settings.
    is_folder_chosen: bool = True  # By the user. If not, the run may take a folder beside it.


def request_of(what: object, options: Options, shelf: Shelf | None = None) -> Request:
    shelf = shelf or Shelf()
    options = given(**options)
    path = file_of(what, shelf)
    if path is None or is_python_file(path):
        game = shelf.kit(what)
        return checked(game, game.name, options)
    written = read_toml(path)
    with naming(path):
        game, written = options_in(written, path.parent, shelf)
    merged, overruled = merge(written, options)
    try:
        request = checked(game, path.stem, merged)
    except InputError as error:
        with naming(path):  # The file is named only for a fault that is its own.
            if fault_in(game, written) == str(error):
                raise
        raise
    request.overruled.extend(overruled)
    return request


def checked(game: Kit, name: str, options: Options) -> Request:
    rest = dict(options)
    out, jobs = rest.pop("out", None), rest.pop("jobs", None)
    folder = None if out is None else path_of(out, "folder")
    workers = None if jobs is None else whole(jobs, "jobs", 1, MOST_JOBS)
    scheduler, typed_shard = rest.pop("scheduler", None), rest.pop("shard", None)
    manifest = manifest_of(game, **rest)
    shard = None if typed_shard is None else shard_of(typed_shard, manifest.experiment)
    manifest = manifest.model_copy(update={"shards": shard and shard.of})
    own = folder or usual_folder(name, manifest.identity())
    return Request(game, manifest, own, workers, scheduler, shard, is_folder_chosen=bool(folder))


def fault_in(game: Kit, options: Options) -> str | None:
    try:
        checked(game, game.name, options)
    except InputError as error:
        return str(error)
    return None


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{quoted(path)}: {error}") from None


def file_of(what: object, shelf: Shelf) -> Path | None:
    """None for a game. Its name, or a ready experiment's, wins over a file with no suffix."""
    if isinstance(what, Game):
        return None
    ready, games, text = catalog.experiments(), shelf.games(), str(what)
    is_name = isinstance(what, str) and plain(text) in map(plain, [*games, *ready])
    is_path = text.lower().endswith((".toml", ".py")) or os.path.isfile(text)  # noqa: PTH113 - Never raises.
    if not is_name and (is_path or isinstance(what, os.PathLike)):
        return path_of(what, "file")
    for file in (f"{text}.toml", f"{text}.py"):
        if not is_name and os.path.isfile(file):  # noqa: PTH113
            raise InputError(f"no game {quoted(text)}. Did you mean the file {quoted(file)}?")
    name = find(text, [*games, *ready], "game or experiment")
    return None if name in games else ready[name]


def options_in(written: Options, folder: Path, shelf: Shelf) -> tuple[Kit, dict[str, Any]]:
    """With names as `run` has them, and paths as seen from here."""
    refuse_repeats(list(written), "key")
    for key in (key for key in written if plain(key) in OTHER_NAMES):
        raise InputError(f'no key {quoted(key)}. Did you mean "{OTHER_NAMES[plain(key)]}"?')
    options = {find(key, KEYS, "key"): value for key, value in written.items()}

    def placed(value: Any) -> Any:
        return str(folder / path_of(value, "file")) if isinstance(value, str) else value

    for plugin in each_of(options.pop("plugins", None)):
        shelf.load(placed(plugin))
    if is_python_file(options.get("game")):
        options["game"] = shelf.game_in(placed(options["game"]))
    known = {plain(name): game for name, game in shelf.games().items()}
    for table in ("rules", "sweep"):
        options[table] = flattened(options.get(table), table)
        refuse_misplaced(options[table], table, known.get(plain(options.get("game"))))
    if "game" not in options:
        raise InputError('it names no game. Start it with a line such as: game = "NAME"')
    game = shelf.kit(options.pop("game"))
    tables = {plain(name) for name, rule in declared(game.rules).items() if rule.is_table}

    def with_paths(rules: Options) -> dict[str, Any]:
        return {key: placed(v) if plain(key) in tables else v for key, v in rules.items()}

    options["rules"] = with_paths(options["rules"])
    for key in (key for key in options["sweep"] if plain(key) in tables):
        options["sweep"][key] = [placed(v) for v in listed_values(key, options["sweep"][key])]
    options["variants"] = {
        name: {**own, "rules": with_paths(flattened(own.get("rules"), "rules"))}
        for name, own in variants_of(options.get("variants")).items()
    }
    return game, options | ({"out": placed(options["out"])} if "out" in options else {})


def flattened(table: object, what: str) -> dict[str, Any]:
    """TOML reads `tulips.gouda.price_1 = 5` as tables within tables."""
    flat, waiting = [], list(named(table, what).items())[::-1]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict) and value:
            waiting += [(f"{key}.{inner}", value[inner]) for inner in reversed(value)]
        else:
            flat.append((key, value))
    refuse_repeats([key for key, _ in flat], "name")
    return dict(flat)


def refuse_misplaced(table: Options, name: str, known: Game | None) -> None:
    """A line typed at the end of a file belongs to the last [table] in it."""
    allowed = {*(declared(known.rules) if known else ()), *([PLAYERS] if name == "sweep" else [])}
    for key in (key for key in table if plain(key) in set(KEYS) - allowed):
        raise InputError(f"{key} stands under [{name}]. Move it above the first [table]")


def merge(written: Options, typed: Options) -> tuple[dict[str, Any], list[str]]:
    """An option wins over whatever in the file sets or sweeps the same thing."""
    rules, sweep = named(typed.get("rules"), "rules"), named(typed.get("sweep"), "sweep")
    taken = {plain(name) for name in [*rules, *sweep, *typed.keys() & {PLAYERS, "bots"}]}
    overruled = [
        f"its sweep of {name}"
        for name in written["sweep"]
        if plain(name) in taken - set(map(plain, sweep))
    ]

    def without_taken(options: Options) -> dict[str, Any]:
        kept = {
            key: value
            for key, value in options["rules"].items()
            if plain(key) not in taken and not is_covered(key, set(map(plain, rules)))
        }
        return {key: value for key, value in options.items() if key not in taken} | {"rules": kept}

    variants = {name: without_taken(own) for name, own in written["variants"].items()}
    overruled += [
        f"part of its variant {quoted(name)}"
        for name, own in variants.items()
        if own != written["variants"][name] and "variants" not in typed
    ]
    merged = without_taken(written) | {"variants": variants}
    same = {plain(name): name for name in sweep}  # It keeps its place among the file's sweeps.
    kept = {
        same.get(plain(name), name): values
        for name, values in written["sweep"].items()
        if plain(name) in same or plain(name) not in taken
    }
    return merged | dict(typed) | {
        "rules": overlaid(merged["rules"], rules),
        "sweep": kept | sweep,
    }, overruled
