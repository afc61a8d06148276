"""The ready experiments' questions, and working files to start from."""

import json
import keyword
import os
import re
from pathlib import Path
from string import Template
from typing import Any

from sim.kernel.declarations import declared
from sim.kernel.game import Game
from sim.runs import catalog
from sim.runs.catalog import Kit, Shelf, is_shipped_game
from sim.runs.experiment import usual_bots
from sim.runs.files import path_of, save_new
from sim.runs.sheet import sheet_of
from sim.runs.shell import shell_join
from sim.runs.toml import read_toml, toml_line
from sim.runs.typed import find, plain, printable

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


def questions(game: str | None = None) -> dict[str, str]:
    """Of one game's ready experiments, or of all."""
    files = {name: heading_of(path) for name, path in catalog.experiments().items()}
    return {name: own["question"] for name, own in files.items() if game in (None, own["game"])}


def heading_of(path: Path) -> dict[str, Any]:
    """With its `question` and `game`, which a study has as the constants QUESTION and GAME."""
    if path.suffix == ".toml":
        return read_toml(path)
    lines = re.findall(r'^(QUESTION|GAME) = "(.*)"$', path.read_text("utf-8"), re.MULTILINE)
    return {key.lower(): text for key, text in lines}


def new_experiment(name: str | None, game: Kit | None, shelf: Shelf, out: object) -> Path:
    ready, key = {plain(n): path for n, path in catalog.experiments().items()}, plain(name)
    if key in ready and game is None:
        return save_new(with_suffix(out or name, ready[key].suffix), ready[key].read_bytes())
    if game is None:
        is_game = key in map(plain, shelf.games())
        game = shelf.kit(name if is_game else usual_game(shelf))
    path = with_suffix(out or name or "experiment", ".toml")
    plugins = [path_from(path.parent, file) for file in game.files]
    return save_new(path, experiment_text(game, plugins).encode())


def path_from(folder: Path, file: str) -> str:
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # No relative path leads from one Windows drive to another.
        return Path(file).absolute().as_posix()


def new_game(name: str | None, template: str | None, out: object) -> Path:
    """A template's cards, if it has any, are written beside it."""
    template = find(template or GAME_TEMPLATES[0], GAME_TEMPLATES, "template")
    path = with_suffix(out or name or "my_game", ".py")
    cards, own_cards = TEMPLATES / f"{template}.csv", path.with_name(f"{path.stem}-cards.csv")
    if cards.exists() and not path.exists():
        save_new(own_cards, cards.read_bytes())
    words = {"name": json.dumps(Path(name).stem if name else path.stem)}
    words |= {"file": in_docstring(shell_join([path.name])), "cards": json.dumps(own_cards.name)}
    return save_new(path, from_template(template, **words))


def new_bot(name: str | None, game: Kit | None, shelf: Shelf, out: object) -> Path:
    """With no `game`, a `name` that is a game's stands for it."""
    if game is None and plain(name) in map(plain, shelf.games()):
        name, game = None, shelf.kit(name)
    game, path = game or shelf.kit(usual_game(shelf)), with_suffix(out or name or "my_bot", ".py")
    own = re.sub(r"\W", "_", Path(name or path.stem).stem, flags=re.ASCII)
    if not own.isidentifier() or keyword.iskeyword(own) or own in TAKEN or own.startswith("_"):
        own = f"my_{own}"
    plugins = [word for file in (*game.files, str(path)) for word in ("--plugin", file)]
    command = ["playtest", "run", game.name, *plugins, "--bot", own, "--bot", "default"]
    kind = list(game.kinds)[-1]
    words = {"name": own, "game": json.dumps(game.name), "command": printable(shell_join(command))}
    return save_new(
        path, from_template("bot", constant=kind.name.upper(), value=int(kind), **words)
    )


def usual_game(shelf: Shelf) -> str:
    """A user's own, or else the simplest."""
    games = shelf.games()
    own = [name for name, game in games.items() if not is_shipped_game(game)]
    return min(own or games, key=lambda name: len(declared(games[name].rules)))


def from_template(template: str, **words: object) -> bytes:
    text = (TEMPLATES / f"{template}.py.txt").read_text("utf-8")
    return Template(text).substitute(words).encode("utf-8", "replace")


def in_docstring(text: str) -> str:
    """Escape whatever would end a docstring, or start an escape in it."""
    return printable(text).replace("\\", "\\\\").replace('"""', r"\"\"\"")


def with_suffix(typed: object, suffix: str) -> Path:
    path = path_of(typed, "file")
    return path if path.suffix.lower() == suffix else Path(f"{path}{suffix}")


def experiment_text(game: Game, plugins: list[str]) -> str:
    plain_rules = [rule for rule in sheet_of(game).rules if not isinstance(rule.default, list)]
    rule = plain_rules[:2][-1]  # The first is max_moves, which all games have.
    fewest, most = game.players
    example = toml_line(rule.name, rule.default)
    heading = [toml_line("game", game.name), *[toml_line("plugins", plugins)] * bool(plugins)]
    return EXPERIMENT.format(
        game=printable(game.name),
        heading="\n".join(heading),
        bot=usual_bots(game)[0],
        rule=example,
        fewest=fewest,
        most=most,
    )
