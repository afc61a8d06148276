"""Writes the command that repeats a run or a study, quoted for the user's shell."""

import re
import shlex
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import tomli_w

from sim.config.options import RunOptions, flags_of
from sim.config.parse import is_table, value_of, with_thousands_marks
from sim.config.rules import shared_changes
from sim.config.schema import USUAL_SEATINGS, VARIANT, BotChoice, Manifest
from sim.errors import plain
from sim.plugins.registry import each_of
from sim.system.files import path_of

PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-][\w+=:./\\@-]*")


def command_line(verb: str, what: str | list[str], options: Mapping[str, Any]) -> str:
    """Write a call of a public function, with these keywords, as a command."""
    words = ["playtest", verb, *([what] if isinstance(what, str) else what)]
    flags = flags_of(RunOptions)
    for key, value in options.items():
        if isinstance(value, Mapping):
            value = [f"{name}={value_of(item)}" for name, item in value.items()]
        for item in each_of(value):
            words += [f"--{flags[key].name if key in flags else key}", value_of(item)]
    return shell_join(words)


def options_of(manifest: Manifest) -> dict[str, Any]:
    """Give the options that repeat a run. What its variants set is left to `variants_file`."""
    experiment = manifest.experiment
    seatings = {manifest.experiment_in(condition).seating for condition in manifest.conditions}
    return {
        "plugins": experiment.plugins,
        "precision": experiment.precision,
        "games": experiment.most_games or experiment.games,
        "seed": experiment.seed,
        **({} if experiment.variants else variant_options(manifest, None)),
        "seating": experiment.seating if seatings.isdisjoint(USUAL_SEATINGS) else None,
        "sweep": {name: values_text(values) for name, values in experiment.sweep.items()},
        "ask": experiment.ask or None,
        "tolerance": experiment.tolerance,
        "trace": experiment.trace,
    }


def repeat_command(manifest: Manifest, games: int | None = None) -> str:
    """Give a run's command, and the file of its variants if it has any."""
    options = options_of(manifest) | ({"precision": None, "games": games} if games else {})
    if not manifest.experiment.variants:
        return command_line("run", manifest.experiment.game, options)
    line = command_line("run", "variants.toml", options)
    return f"{line}\n\n# variants.toml\n{variants_file(manifest)}"


def replay_line(manifest: Manifest, folder: Path, game: int, condition: int) -> str:
    which = condition if manifest.conditions[1:] else None
    options = {"condition": which, "plugins": manifest.experiment.plugins}
    return command_line("replay", [str(folder), str(game)], options)


def values_text(values: Sequence[Any]) -> str:
    if len(values) > 3 and all(type(value) is int for value in values):
        steps = {after - before for before, after in pairwise(values)}
        if len(steps) == 1 and (step := steps.pop()) > 0:
            return f"{values[0]}..{values[-1]}:{step}".removesuffix(":1")
    return list_text(values)


def list_text(values: Sequence[Any]) -> str:
    """Join values with commas, and with spaces too where a comma could mark thousands."""
    text = ",".join(map(value_of, values))
    return text.replace(",", ", ") if with_thousands_marks(text) else text


def variants_file(manifest: Manifest, *, is_elsewhere: bool = False) -> str:
    """Give the TOML text of a run's variants.

    If the file `is_elsewhere` than the current folder, it names its tables by their absolute paths.
    """
    tables = {rule.name for rule in manifest.game_info.rules if is_table(rule.default)}
    variants = {name: variant_options(manifest, name) for name in manifest.experiment.variants}
    for options in variants.values():
        for name in tables & set(options["rules"]) if is_elsewhere else ():
            options["rules"][name] = str(path_of(options["rules"][name], "file").absolute())
    typed = {name: {k: v for k, v in options.items() if v} for name, options in variants.items()}
    return tomli_w.dumps({"game": manifest.experiment.game, "variants": typed}).rstrip()


def variant_options(manifest: Manifest, variant: str | None) -> dict[str, Any]:
    """Give the players, bots and rules that a variant's conditions share."""
    conditions = [c for c in manifest.conditions if c.settings.get(VARIANT) == variant]
    each = [manifest.with_experiment(manifest.experiment_in(c)) for c in conditions]
    first, swept = each[0].experiment, manifest.experiment.sweep
    bots = [] if first.seating in USUAL_SEATINGS else first.bots
    return {
        "players": None if "players" in swept else first.players,
        "bots": [bot_argument(bot, manifest) for bot in bots],
        "rules": {key: text for key, text in shared_changes(each).items() if key not in swept},
    }


def bot_argument(bot: BotChoice, manifest: Manifest) -> str:
    swept = manifest.experiment.sweep
    owners = [bot.label, *[bot.name] * (bot.name not in manifest.experiment.labels)]
    fixed = {k: v for k, v in bot.knobs.items() if not any(f"{o}.{k}" in swept for o in owners)}
    text = bot_text(bot.model_copy(update={"knobs": fixed}), manifest)
    if ":" in bot.label or plain(bot.label) == plain(text):
        return bot.label  # It is the text as it was typed.
    return f"{bot.label}={text}"


def bot_text(bot: BotChoice, manifest: Manifest, also: Collection[str] = ()) -> str:
    """Write a bot as NAME:knob=value, with the knobs that are changed and those in `also`."""
    (info,) = (info for info in manifest.game_info.bots if info.name == bot.name)
    usual = {knob.name: knob.default for knob in info.knobs}
    knobs = (f"{k}={value_of(v)}" for k, v in bot.knobs.items() if k in also or v != usual.get(k))
    return f"{bot.name}:{','.join(knobs)}".removesuffix(":")


def shell_join(words: Iterable[str]) -> str:
    return " ".join(map(windows_word if sys.platform == "win32" else shlex.quote, words))


def windows_word(word: str) -> str:
    """Quote a word in double quotes, which both cmd and PowerShell take.

    `subprocess.list2cmdline` quotes for no shell, and so leaves & and brackets bare.
    """
    if PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # cmd expands %NAME% even inside quotes, and a backslash before a quote must be doubled.
    pieces = word.split("%") if re.search(r"%[^\W\d][^%]*%", word) else [word]
    escaped = (re.sub(r'(\\+)(?="|\Z)', r"\1\1", piece).replace('"', '""') for piece in pieces)
    return "^%".join(f'"{piece}"' for piece in escaped)
