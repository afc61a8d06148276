"""Writes the working files that `playtest new` gives a designer to start from."""

import ast
import keyword
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

import tomli_w

from sim.config.bots import usual_bots
from sim.config.card_game import card_game
from sim.config.card_list import card_list
from sim.config.command_line import command_line, shell_join
from sim.config.game_info import game_info_of
from sim.config.parse import named
from sim.config.rules import rule_values
from sim.config.source_text import literal
from sim.config.table_copy import write_table
from sim.config.toml import read_toml
from sim.errors import InputError, find, plain, printable
from sim.kernel.game import Game
from sim.plugins.registry import LoadedGame, Registry, ready_experiments, usual_game
from sim.records.declarations import declared
from sim.system.files import path_of, save_new

TEMPLATES, GAME_TEMPLATES = Path(__file__).with_name("templates"), ("dice", "deck-builder")
TAKEN = "below", "bot", "kind_of", "knob", "uniform", "Knobs", "random", "mcts"  # As a bot's name.
EXPERIMENT = """\
# Run it with: playtest run THIS-FILE
# `playtest describe {game}` lists the rules, bots and knobs.
question = "Are the seats fair?"
{heading}
games = 20_000
# precision = 0.5    # Play until win rates are known to this many points; games is then the most.
bots = ["{bot}"]

[rules]              # Changes for every condition.
# {rule}

# Named variants may each set rules, players and bots. The first is the baseline.
# [variants.printed]
# [variants.mine]
# rules = {{ {rule} }}

[sweep]              # A rule, players or "BOT.knob": a list, or a range such as "0..10:2".
players = "{fewest}..{most}"
"""


class NewFile(NamedTuple):
    path: Path
    command: str  # It tries the file.
    notes: Sequence[str] = ()  # What was assumed in writing it.


def new_file(
    kind: str,
    name: str | None,
    table: str | None,
    *,
    template: str | None,
    cards: object,
    game: object,
    rules: object,
    plugins: object,
    out: object,
) -> NewFile:
    """Write the file that `sim.new` describes."""
    kind = find(kind, ["game", "bot", "experiment", "data"], "kind of file")
    registry = Registry(plugins)
    if (template or cards is not None) and kind != "game":
        raise InputError(f"only a new game takes {'a template' if template else 'cards'}")
    if template and cards is not None:
        raise InputError("a new game starts from a template or from your cards. Leave one out")
    if kind == "data":
        if game is not None and table is None:
            name, table = None, name
        if game is None and name is None:
            raise InputError("name a game and one of its tables: playtest new data GAME TABLE")
        return new_data(registry.find_game(game or name), table, named(rules, "rules"), out)
    if kind == "bot" and table and game is None:  # new bot GAME NAME, or new bot NAME GAME.
        game, name = (table, name) if table in registry.games() else (name, table)
    elif table or rules or (game and kind == "game"):
        raise InputError(f"a new {kind} takes one name. See playtest new --help")
    if kind == "game" and cards is not None:
        return new_card_game(name, path_of(cards, "file"), out)
    if kind == "game":
        return to_run(new_game(name, template, out))
    loaded = None if game is None else registry.find_game(game)
    if kind == "bot":
        return new_bot(name, loaded, registry, out)
    return to_run(new_experiment(name, loaded, registry, out))


# Experiments.


def ready_questions(game: str | None = None) -> dict[str, str]:
    """Give the question of each ready experiment, for one game or for all."""
    files = {name: heading_of(path) for name, path in ready_experiments().items()}
    return {
        name: heading["question"]
        for name, heading in files.items()
        if game in (None, heading["game"])
    }


def heading_of(path: Path) -> dict[str, Any]:
    """Read an experiment's `question` and `game`. A study has them as QUESTION and GAME."""
    if path.suffix == ".toml":
        return read_toml(path)
    return {
        target.id.lower(): line.value.value
        for line in ast.parse(path.read_bytes()).body
        if isinstance(line, ast.Assign) and isinstance(line.value, ast.Constant)
        for target in line.targets
        if isinstance(target, ast.Name)
    }


def new_experiment(
    name: str | None, game: LoadedGame | None, registry: Registry, out: object
) -> Path:
    ready, key = {plain(n): path for n, path in ready_experiments().items()}, plain(name)
    if key in ready and game is None:
        return save_new(with_suffix(out or name, ready[key].suffix), ready[key].read_bytes())
    if game is None:
        is_game = key in map(plain, registry.games())
        game = registry.find_game(name if is_game else usual_game(registry))
    path = with_suffix(out or name or "experiment", ".toml")
    plugins = [path_from(path.parent, file) for file in game.files]
    return save_new(path, experiment_text(game, plugins).encode())


def experiment_text(game: Game, plugins: list[str]) -> str:
    plain_rules = [rule for rule in game_info_of(game).rules if not isinstance(rule.default, list)]
    rule = plain_rules[:2][-1]  # The first is max_moves, which all games have.
    fewest, most = game.players
    example = tomli_w.dumps({rule.name: rule.default}).strip()
    heading = tomli_w.dumps({"game": game.name} | ({"plugins": plugins} if plugins else {}))
    return EXPERIMENT.format(
        game=printable(game.name),
        heading=heading.strip(),
        bot=usual_bots(game)[0],
        rule=example,
        fewest=fewest,
        most=most,
    )


def path_from(folder: Path, file: str) -> str:
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # No relative path leads from one Windows drive to another.
        return Path(file).absolute().as_posix()


# Games and bots.


def new_game(name: str | None, template: str | None, out: object) -> Path:
    """Write a game from a template, with the template's cards beside it if it has any."""
    template = find(template or GAME_TEMPLATES[0], GAME_TEMPLATES, "template")
    path = with_suffix(out or name or "my_game", ".py")
    cards, own_cards = TEMPLATES / f"{template}.csv", path.with_name(f"{path.stem}-cards.csv")
    if cards.exists() and not path.exists():
        save_new(own_cards, cards.read_bytes())
    words = naming(name, path) | {"cards": literal(own_cards.name)}
    return save_new(path, from_template(template, **words))


def new_card_game(name: str | None, cards: Path, out: object) -> NewFile:
    """Write a game that reads the designer's own file, where that lies and as it is."""
    path = with_suffix(out or name or "my_game", ".py")
    game, folder = card_game(card_list(cards)), path.resolve().parent
    file = cards.parent.resolve() / cards.name
    if cards.is_absolute() and not file.is_relative_to(folder):
        source = f"Path({literal(file.as_posix())})"
    else:
        source = f"Path(__file__).parent / {literal(path_from(folder, str(file)))}"
    worth = in_docstring(shell_join([path.name, *(["--price", game.price] if game.price else [])]))
    text = from_template("cards", path=source, worth=worth, **naming(name, path), **game.words)
    return to_run(save_new(path, text))._replace(notes=game.notes)


def naming(name: str | None, path: Path) -> dict[str, str]:
    """Give the words by which a game's template names the game and its file."""
    file = in_docstring(shell_join([path.name]))
    return {"name": literal(Path(name).stem if name else path.stem), "file": file}


def new_bot(name: str | None, game: LoadedGame | None, registry: Registry, out: object) -> NewFile:
    """Write a bot. If no `game` is given and `name` is a game's, the bot is for that game."""
    if game is None and plain(name) in map(plain, registry.games()):
        name, game = None, registry.find_game(name)
    game = game or registry.find_game(usual_game(registry))
    path = with_suffix(out or name or "my_bot", ".py")
    function = re.sub(r"\W", "_", Path(name or path.stem).stem, flags=re.ASCII)
    if (
        not function.isidentifier()
        or keyword.iskeyword(function)
        or function in TAKEN
        or function.startswith("_")
    ):
        function = f"my_{function}"
    options = {"plugins": [*game.files, str(path)], "bots": [function, "default"]}
    command, kind = printable(command_line("run", game.name, options)), list(game.kinds)[-1]
    words = {"name": function, "game": literal(game.name), "command": command}
    text = from_template("bot", constant=kind.name.upper(), value=int(kind), **words)
    return NewFile(save_new(path, text), command)


# Component tables.


def new_data(
    game: LoadedGame, table: str | None, rules: Mapping[str, object], out: object
) -> NewFile:
    tables = {name: rule for name, rule in declared(game.rules).items() if rule.is_table}
    if table is None and len(tables) != 1:
        raise InputError(f"name one of the tables of {game.name}: {', '.join(tables) or 'none'}")
    name = find(table or next(iter(tables)), tables, "table", f"in {game.name}")
    rule_values(game, game.default_players, rules)  # A misspelt table's cell is not passed over.
    path = path_of(out or name, "file")
    path = path if path.suffix.lower() == ".xlsx" else with_suffix(path, ".csv")
    write_table(game, name, rules, path)
    options = {"plugins": game.files, "rules": {name: path}}
    return NewFile(path, command_line("run", game.name, options))


# What every kind of file shares.


def to_run(path: Path) -> NewFile:
    return NewFile(path, command_line("run", str(path), {}))


def from_template(template: str, **words: object) -> bytes:
    text = (TEMPLATES / f"{template}.py.txt").read_text("utf-8")
    return Template(text).substitute(words).encode("utf-8", "replace")


def in_docstring(text: str) -> str:
    """Escape whatever would end a docstring, or start an escape in it."""
    return printable(text).replace("\\", "\\\\").replace('"""', r"\"\"\"")


def with_suffix(typed: object, suffix: str) -> Path:
    path = path_of(typed, "file")
    return path if path.suffix.lower() == suffix else Path(f"{path}{suffix}")
