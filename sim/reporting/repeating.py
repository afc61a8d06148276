"""The command that repeats a run, worked out from its manifest. Variants need a file, too."""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from sim.reporting.basis import shared_changes
from sim.reporting.wording import is_table, value_of
from sim.runs.files import path_of
from sim.runs.manifest import USUAL_SEATINGS, VARIANT, BotChoice, Manifest
from sim.runs.shell import shell_join
from sim.runs.thousands import with_thousands_marks
from sim.runs.toml import toml_key, toml_line
from sim.runs.typed import plain


def command(manifest: Manifest, games: int | None = None) -> str:
    """With `games`, for just that many."""
    if not manifest.experiment.variants:
        return command_line(manifest, manifest.experiment.game, games)
    line = command_line(manifest, "variants.toml", games)
    return f"{line}\n\n# variants.toml\n{variants_file(manifest)}"


def command_line(manifest: Manifest, what: str, games: int | None = None) -> str:
    experiment = manifest.experiment
    options: list[tuple[str, object]] = [("games", games or experiment.games)]
    if experiment.precision and not games:
        options = [("precision", experiment.precision), ("games", experiment.most_games)]
    options.append(("seed", experiment.seed))
    if not experiment.variants:
        own = setup_of(manifest, None)
        options += [("players", count) for count in own["players"]]
        options += [("bot", bot) for bot in own["bots"]] + [("set", rule) for rule in own["rules"]]
    seatings = {manifest.experiment_in(condition).seating for condition in manifest.conditions}
    if seatings.isdisjoint(USUAL_SEATINGS):
        options.append(("seating", experiment.seating))
    for name, values in experiment.sweep.items():
        options.append(("sweep", f"{name}={values_text(values)}"))
    options += [("tolerance", experiment.tolerance), ("trace", experiment.trace)]
    return shell_line("run", what, [*plugins_of(manifest), *options])


def replay_line(manifest: Manifest, folder: Path, game: int, condition: int) -> str:
    options = [("condition", condition)] * (len(manifest.conditions) > 1) + plugins_of(manifest)
    return shell_line("replay", [str(folder), str(game)], options)


def plugins_of(manifest: Manifest) -> list[tuple[str, Any]]:
    return [("plugin", file) for file in manifest.experiment.plugins]


def shell_line(verb: str, what: str | list[str], options: Iterable[tuple[str, object]]) -> str:
    words = (word for name, value in options for word in (f"--{name}", value_of(value)))
    return shell_join(["playtest", verb, *([what] if isinstance(what, str) else what), *words])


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
    """A file that `is_elsewhere` than the current folder names its tables by their whole paths."""
    tables = {rule.name for rule in manifest.sheet.rules if is_table(rule.default)}
    lines = [toml_line("game", manifest.experiment.game)]
    for variant in manifest.experiment.variants:
        own = setup_of(manifest, variant)
        lines += ["", f"[variants.{toml_key(variant)}]"]
        lines += [toml_line("players", int(count)) for count in own["players"]]
        lines += [toml_line("bots", own["bots"])] if own["bots"] else []
        for rule in own["rules"]:
            name, _, file = rule.partition("=")
            key, value = (name, file) if name in tables else rule.rsplit("=", 1)
            if is_elsewhere and name in tables:
                value = str(path_of(file, "file").absolute())
            lines.append("rules." + toml_line(key, value))
    return "\n".join(lines)


def setup_of(manifest: Manifest, variant: str | None) -> dict[str, list[str]]:
    """The players, bots and rules that a variant's conditions share, as they would be typed."""
    conditions = [c for c in manifest.conditions if c.settings.get(VARIANT) == variant]
    each = [manifest.with_experiment(manifest.experiment_in(c)) for c in conditions]
    first, swept = each[0].experiment, manifest.experiment.sweep
    bots = [] if first.seating in USUAL_SEATINGS else first.bots
    return {
        "players": [] if "players" in swept else [str(first.players)],
        "bots": [bot_argument(bot, manifest) for bot in bots],
        "rules": [rule for rule in shared_changes(each) if rule.rpartition("=")[0] not in swept],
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
    """NAME:knob=value, for the knobs that are changed, and `also` for some that may not be."""
    (sheet,) = (sheet for sheet in manifest.sheet.bots if sheet.name == bot.name)
    usual = {knob.name: knob.default for knob in sheet.knobs}
    knobs = (f"{k}={value_of(v)}" for k, v in bot.knobs.items() if k in also or v != usual.get(k))
    return f"{bot.name}:{','.join(knobs)}".removesuffix(":")
