"""Turns what `run` was given, a game or an experiment file with options, into a checked request."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sim.config.conditions import (
    PLAYERS,
    Options,
    is_covered,
    listed_values,
    manifest_of,
    overlaid,
    variants_of,
)
from sim.config.experiment import ask_of
from sim.config.options import RunOptions, flags_of
from sim.config.parse import given, named, refuse_repeats, whole
from sim.config.schema import Experiment, Manifest
from sim.config.toml import read_toml
from sim.errors import InputError, find, plain, quoted
from sim.kernel.game import Game
from sim.plugins.registry import LoadedGame, Registry, each_of, is_python_file, ready_experiments
from sim.records.declarations import declared
from sim.system.files import path_of, usual_folder

MOST_SHARDS, MOST_JOBS = 100_000, 1024
KEYS = "game", *RunOptions.__annotations__
FLAG_NAMES = {flag.name: key for key, flag in flags_of(RunOptions).items() if flag.name != key}


class Shard(NamedTuple):
    number: int
    of: int

    def share_of(self, games: int) -> range:
        return range(games * self.number // self.of, games * (self.number + 1) // self.of)


def shard_of(typed: object, experiment: Experiment) -> Shard:
    parts = typed if isinstance(typed, tuple | list) else str(typed).split("/")
    if len(parts) != 2:
        raise InputError(f"shard must look like I/N, as in 0/8, not {quoted(typed)}")
    if experiment.precision is not None:
        raise InputError("a shard cannot take a precision, since it sees only its own games")
    count = whole(parts[1], "the number of shards", 1, min(MOST_SHARDS, experiment.games))
    return Shard(whole(parts[0], f"a shard of {count}, counted from 0,", 0, count - 1), count)


@dataclass(frozen=True)
class Request:
    game: LoadedGame = field(compare=False)  # The manifest stands for it.
    manifest: Manifest
    folder: Path
    jobs: int | None
    scheduler: object = None
    shard: Shard | None = None
    overruled: list[str] = field(default_factory=list)  # The file's sweeps and variants' settings.
    is_folder_chosen: bool = True  # By the user. If not, the run may take a folder beside it.


def request_of(what: object, options: Options, registry: Registry | None = None) -> Request:
    registry = registry or Registry()
    options = given(**options)
    path = file_of(what, registry)
    if path is None or is_python_file(path):
        game = registry.find_game(what)
        return checked_request(game, game.name, options)
    written = read_toml(path)
    with naming(path):
        game, written = options_in(written, path.parent, registry)
    kept, overruled = without_overruled(written, options)
    merged = merge(kept, options)
    try:
        request = checked_request(game, path.stem, merged)
    except InputError:
        # The file is named only for a fault that is its own, and that no option takes away.
        if fault_in(game, written) and (fault := fault_in(game, kept)):
            raise InputError(f"{quoted(path)}: {fault}") from None
        raise
    request.overruled.extend(overruled)
    return request


def checked_request(game: LoadedGame, name: str, options: Options) -> Request:
    rest = dict(options)
    out, jobs = rest.pop("out", None), rest.pop("jobs", None)
    folder = None if out is None else path_of(out, "folder")
    workers = None if jobs is None else whole(jobs, "jobs", 1, MOST_JOBS)
    scheduler, typed_shard = rest.pop("scheduler", None), rest.pop("shard", None)
    ask = rest.pop("ask", None)
    manifest = manifest_of(game, **rest)
    if ask is not None:
        asked = {"ask": ask_of(game, manifest.experiment, ask)}
        manifest = manifest.with_experiment(manifest.experiment.model_copy(update=asked))
    shard = None if typed_shard is None else shard_of(typed_shard, manifest.experiment)
    manifest = manifest.model_copy(update={"shards": shard and shard.of})
    destination = folder or usual_folder(name, manifest.identity())
    return Request(
        game, manifest, destination, workers, scheduler, shard, is_folder_chosen=bool(folder)
    )


def fault_in(game: LoadedGame, options: Options) -> str | None:
    try:
        checked_request(game, game.name, options)
    except InputError as error:
        return str(error)
    return None


@contextmanager
def naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{quoted(path)}: {error}") from None


# Experiment files.


def file_of(what: object, registry: Registry) -> Path | None:
    """Give the path of the file to run, or None for a game.

    The name of a game or of a ready experiment wins over a file of that name with no suffix.
    """
    if isinstance(what, Game):
        return None
    text = str(what)
    ready, games = ready_experiments(), registry.games(text)
    is_name = isinstance(what, str) and plain(text) in map(plain, [*games, *ready])
    is_path = text.lower().endswith((".toml", ".py")) or os.path.isfile(text)  # noqa: PTH113 - Never raises.
    if not is_name and (is_path or isinstance(what, os.PathLike)):
        return path_of(what, "file")
    for file in (f"{text}.toml", f"{text}.py"):
        if not is_name and os.path.isfile(file):  # noqa: PTH113
            raise InputError(f"no game {quoted(text)}. Did you mean the file {quoted(file)}?")
    games = games if is_name else registry.games()  # For the nearest name.
    name = find(text, [*games, *ready], "game or experiment")
    return None if name in games else ready[name]


def options_in(
    written: Options, folder: Path, registry: Registry
) -> tuple[LoadedGame, dict[str, Any]]:
    """Give an experiment file's game and options, with its paths resolved from its `folder`."""
    refuse_repeats(list(written), "key")
    for key in (key for key in written if plain(key) in FLAG_NAMES):
        raise InputError(f'no key {quoted(key)}. Did you mean "{FLAG_NAMES[plain(key)]}"?')
    options = {find(key, KEYS, "key"): value for key, value in written.items()}

    def placed(value: Any) -> Any:
        return str(folder / path_of(value, "file")) if isinstance(value, str) else value

    for plugin in each_of(options.pop("plugins", None)):
        registry.load(placed(plugin))
    if is_python_file(options.get("game")):
        options["game"] = registry.game_in(placed(options["game"]))
    known = {plain(name): game for name, game in registry.games(str(options.get("game"))).items()}
    for table in ("rules", "sweep"):
        options[table] = flattened(options.get(table), table)
        refuse_misplaced(options[table], table, known.get(plain(options.get("game"))))
    if "game" not in options:
        raise InputError('it names no game. Start it with a line such as: game = "NAME"')
    game = registry.find_game(options.pop("game"))
    tables = {plain(name) for name, rule in declared(game.rules).items() if rule.is_table}

    def with_paths(rules: Options) -> dict[str, Any]:
        return {key: placed(v) if plain(key) in tables else v for key, v in rules.items()}

    options["rules"] = with_paths(options["rules"])
    for key in (key for key in options["sweep"] if plain(key) in tables):
        options["sweep"][key] = [placed(v) for v in listed_values(key, options["sweep"][key])]
    options["variants"] = {
        name: {**variant, "rules": with_paths(flattened(variant.get("rules"), "rules"))}
        for name, variant in variants_of(options.get("variants")).items()
    }
    return game, options | ({"out": placed(options["out"])} if "out" in options else {})


def flattened(table: object, what: str) -> dict[str, Any]:
    """Restore keys such as `tulips.gouda.price_1`, which TOML reads as tables within tables."""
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
    """Raise if an option stands in a [table], as one typed at the end of a file does."""
    allowed = {*(declared(known.rules) if known else ()), *([PLAYERS] if name == "sweep" else [])}
    for key in (key for key in table if plain(key) in set(KEYS) - allowed):
        raise InputError(f"{key} stands under [{name}]. Move it above the first [table]")


def without_overruled(written: Options, typed: Options) -> tuple[dict[str, Any], list[str]]:
    """Drop whatever in a file the options override, and list the losses that may surprise."""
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

    variants = {name: without_taken(variant) for name, variant in written["variants"].items()}
    overruled += [
        f"part of its variant {quoted(name)}"
        for name, variant in variants.items()
        if variant != written["variants"][name] and "variants" not in typed
    ]
    same = {plain(name): name for name in sweep}  # It keeps its place among the file's sweeps.
    sweeps = {
        same.get(plain(name), name): values
        for name, values in written["sweep"].items()
        if plain(name) in same or plain(name) not in taken
    }
    kept = without_taken(written) | {"variants": variants, "sweep": sweeps}
    return {k: v for k, v in kept.items() if k in ("rules", "sweep") or k not in typed}, overruled


def merge(kept: Options, typed: Options) -> dict[str, Any]:
    rules = overlaid(kept["rules"], named(typed.get("rules"), "rules"))
    sweep = kept["sweep"] | named(typed.get("sweep"), "sweep")
    return {**kept, **typed, "rules": rules, "sweep": sweep}
