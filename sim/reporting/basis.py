"""What a run's answers rest on, and the command that repeats it."""

import shlex
from collections.abc import Iterator
from typing import Any

from sim.reporting.wording import counted, is_table, listed, number, value_of
from sim.runs.components import NAME
from sim.runs.manifest import BotChoice, Manifest, SettingSheet
from sim.runs.typed import plain
from sim.summary.whole import Summary

SEATINGS = {
    "orders": "every order of the line-up",
    "fixed": "the order given",
    "mixes": "every table that the bots can make, with repeats",
    "default_and_mixes": "the first bot in every seat in half the games, and every table that the "
    "bots can make in the rest",
}


def heading(summary: Summary) -> str:
    sample, manifest = summary.sample, summary.manifest
    facts = counted(sample.games, "game"), counted(sample.condition.players, "player")
    return f"{manifest.sheet.title}: {', '.join(facts)}, seed {manifest.experiment.seed}"


def cautions(summary: Summary) -> list[str]:
    """What a reader must know before believing anything else."""
    sample, manifest, notes = summary.sample, summary.manifest, []
    if sample.is_partial:
        notes.append(
            f"Partial: only {number(sample.games)} of {counted(len(sample.wanted), 'game')} are "
            "stored. Repeat the run's command to finish it."
        )
    if changes := list(rule_changes(manifest)):
        notes.append(f"Changed from the usual rules: {', '.join(changes)}.")
    if invented := [rule.name for rule in manifest.sheet.rules if is_stand_in(rule, manifest)]:
        notes.append(
            f"Stand-ins, which we invented where the rulebook is silent: {listed(invented)}. "
            "The printed game may differ."
        )
    return notes


def is_changed(rule: SettingSheet, manifest: Manifest) -> bool:
    return any(changes_to(rule, manifest))


def is_stand_in(rule: SettingSheet, manifest: Manifest) -> bool:
    """An edited table may still hold our numbers, and only the user knows whether it does."""
    return rule.origin == "stand-in" and (is_table(rule.default) or not is_changed(rule, manifest))


def rule_changes(manifest: Manifest) -> Iterator[str]:
    for rule in manifest.sheet.rules:
        yield from changes_to(rule, manifest)


def changes_to(rule: SettingSheet, manifest: Manifest) -> Iterator[str]:
    """As arguments of `--set`."""
    usual: Any = rule.default
    value: Any = manifest.experiment.rules[rule.name]
    if is_table(usual):
        if [row[NAME] for row in usual] != [row[NAME] for row in value]:
            yield f"{rule.name}=YOUR-FILE.csv"
            return
        for was, row in zip(usual, value, strict=True):
            for column in (column for column in row if row[column] != was[column]):
                yield f"{rule.name}.{row[NAME]}.{column}={value_of(row[column])}"
    elif isinstance(usual, list) and len(set(value)) == 1:
        if value[0] != usual[0]:
            yield f"{rule.name}={value_of(value)}"
    elif isinstance(usual, list):
        for seat, own in enumerate(value, 1):
            if own != usual[0]:
                yield f"{rule.name}@{seat}={value_of(own)}"
    elif value != usual:
        yield f"{rule.name}={value_of(value)}"


def bot_argument(bot: BotChoice, manifest: Manifest) -> str:
    (sheet,) = (sheet for sheet in manifest.sheet.bots if sheet.name == bot.name)
    changed = [k.name for k in sheet.knobs if bot.knobs[k.name] != k.default]
    if ":" in bot.label or (plain(bot.label) == plain(bot.name) and not changed):
        return bot.label  # It is the text as it was typed.
    knobs = ",".join(f"{name}={value_of(bot.knobs[name])}" for name in changed)
    return f"{bot.label}={bot.name}:{knobs}".removesuffix(":")


def command(summary: Summary) -> str:
    manifest, experiment = summary.manifest, summary.manifest.experiment
    options: list[tuple[str, object]] = [
        ("games", summary.sample.wanted.stop),
        ("players", experiment.players),
        ("seed", experiment.seed),
    ]
    if experiment.seating != "default_and_mixes":
        options += [("bot", bot_argument(bot, manifest)) for bot in experiment.bots]
        options.append(("seating", experiment.seating))
    options += [("set", change) for change in rule_changes(manifest)]
    options += [("tolerance", value_of(experiment.tolerance)), ("trace", experiment.trace)]
    words = [word for name, value in options for word in (f"--{name}", str(value))]
    return shlex.join(["playtest", "run", experiment.game, *words])
