"""The ready experiments' questions, and working files to start from."""

import os
import re
from pathlib import Path
from typing import Any

from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.runs import catalog
from sim.runs.experiment import usual_bots
from sim.runs.files import path_of, save
from sim.runs.sheet import sheet_of
from sim.runs.toml import read_toml, toml_line
from sim.runs.typed import plain, quoted

EXPERIMENT = """\
# Run it with: playtest run THIS-FILE
# `playtest describe {game}` lists the rules, bots and knobs.
question = "Are the seats fair?"
game = "{game}"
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


def new_experiment(name: str | None, game: str | None, out: object) -> Path:
    ready, key = {plain(n): path for n, path in catalog.experiments().items()}, plain(name)
    suffix = ".toml"
    if key in ready and game is None:
        text, suffix = ready[key].read_text("utf-8"), ready[key].suffix
    else:
        known = {plain(known): found for known, found in catalog.games().items()}
        simplest = min(known.values(), key=lambda found: len(sheet_of(found).rules))
        text = template(catalog.find_game(game) if game else known.get(key, simplest))
    path = path_of(out or name or "experiment", "file")
    path = path if path.suffix.lower() == suffix else Path(f"{path}{suffix}")
    if os.path.lexists(path):
        raise InputError(f"{quoted(path)} exists already. Choose another name, with --out")
    save(path, text.encode())
    return path


def template(game: Game) -> str:
    plain_rules = [rule for rule in sheet_of(game).rules if not isinstance(rule.default, list)]
    rule = plain_rules[
        min(1, len(plain_rules) - 1)
    ]  # The first is max_moves, which all games have.
    fewest, most = game.players
    example = toml_line(rule.name, rule.default)
    return EXPERIMENT.format(
        game=game.name, bot=usual_bots(game)[0], rule=example, fewest=fewest, most=most
    )
