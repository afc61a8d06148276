"""What a run's answers rest on."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from sim.reporting.naming import label, spans
from sim.reporting.wording import counted, is_table, listed, number, value_of
from sim.runs.catalog import DEFAULT
from sim.runs.components import NAME
from sim.runs.hidden import hidden_in_words, open_piles_in_words
from sim.runs.knobs import ROLLOUT
from sim.runs.manifest import Manifest, SettingSheet
from sim.summary.comparison import Comparison

SEATINGS = {
    "orders": "every order of the line-up",
    "fixed": "the order given",
    "mixes": "every table that the bots can make, with repeats",
    "default_and_mixes": "the first bot in every seat in half the games, and every table that the "
    "bots can make in the rest",
    "teams": "each bot in every seat, in turn",
}


def heading(comparison: Comparison) -> str:
    summaries, first = comparison.summaries, comparison.first
    games = sorted({summary.sample.games for summary in summaries})
    size = counted(games[-1], "game") if len(games) == 1 else f"{games[0]:,} to {games[-1]:,} games"
    facts = [f"{len(summaries):,} conditions of {size}" if summaries[1:] else size]
    if len({summary.condition.players for summary in summaries}) == 1:
        facts.append(counted(first.condition.players, "player"))
    if len({summary.experiment.seed for summary in summaries}) == 1:
        facts.append(f"seed {first.experiment.seed}")
    if first.condition.settings and not summaries[1:]:
        facts.insert(0, label(first))
    return f"{first.manifest.sheet.title}: {', '.join(facts)}"


def cautions(comparison: Comparison) -> list[str]:
    """What a reader must know before believing anything else."""
    manifests = [summary.manifest for summary in comparison.summaries]
    return cautions_on_figures(comparison) + cautions_on(manifests)


def cautions_on_figures(comparison: Comparison) -> list[str]:
    """Why the figures may be less than they seem, whatever the rules."""
    asked, notes = comparison.first.experiment, []
    if comparison.missing:
        notes.append(partial_note(comparison))
    if asked.precision and comparison.is_precise is False:
        notes.append(
            f"Not yet as precise as asked: win rates and differences are known to ± "
            f"{100 * comparison.widest:.2g} points, not {asked.precision:g}. That takes more games."
        )
    if overruled := sum(summary.outcomes.overruled for summary in comparison.summaries):
        notes.append(
            f"A bot picked a move that it was forbidden {counted(overruled, 'time')}, and played a "
            "random one instead. A bot made to do without it would lose less."
        )
    swamped = dict.fromkeys(name for s in comparison.summaries for name in s.outcomes.swamped)
    if "score" in swamped:
        notes.append(
            "A few vast scores dwarf the rest, so means of scores and margins, and their "
            "intervals, cannot be trusted. Go by wins and medians."
        )
    if others := [name for name in swamped if name != "score"]:
        notes.append(
            f"A few vast values dwarf the rest in {listed(others)}, where means and their "
            "intervals cannot be trusted. Go by medians."
        )
    return notes


def partial_note(comparison: Comparison) -> str:
    stored = sum(summary.sample.games for summary in comparison.summaries)
    share = f"Partial: only {number(stored)} of {counted(stored + comparison.missing, 'game')}"
    lacking, count = comparison.missing_shards, comparison.first.manifest.shards
    if not lacking or not count:
        return f"{share} are stored. Repeat the run's command to finish it."
    return (
        f"{share} are here. Missing or unfinished: shard{'s' * (len(lacking) > 1)} "
        f"{spans(range(count), set(lacking))} of {count:,}. Once all have run, playtest merge "
        "joins them."
    )


def cautions_on(manifests: Sequence[Manifest]) -> list[str]:
    notes = []
    seated = (bot for manifest in manifests for bot in manifest.experiment.bots)
    if any(bot.name == DEFAULT and ROLLOUT in bot.knobs for bot in seated):
        notes.append("The game has no default bot of its own, so default is a small mcts.")
    if hidden := manifests[0].sheet.hidden:
        notes += open_piles_in_words(hidden)
    if changes := shared_changes(manifests):
        notes.append(f"Changed from the usual rules: {', '.join(changes)}.")
    rules = manifests[0].sheet.rules
    if invented := [r.name for r in rules if any(is_stand_in(r, own) for own in manifests)]:
        notes.append(
            f"Stand-ins, which we invented where the rulebook is silent: {listed(invented)}. "
            "The printed game may differ."
        )
    return notes


def what_is_hidden(manifest: Manifest) -> str:
    return hidden_in_words(manifest.sheet.hidden) if manifest.sheet.hidden else ""


def shared_changes(manifests: Sequence[Manifest]) -> list[str]:
    """Those that every one of the conditions makes."""
    shared = list(rule_changes(manifests[0]))
    for manifest in takewhile(lambda _: shared, manifests[1:]):
        own = set(rule_changes(manifest))
        shared[:] = [change for change in shared if change in own]
    return shared


def is_changed(rule: SettingSheet, manifest: Manifest) -> bool:
    return any(changes_to(rule, manifest))


def own_file(rule: SettingSheet, manifest: Manifest) -> str | None:
    """The user's file for a table, unless it only repeats the game's own."""
    is_ours = manifest.experiment.rules[rule.name] == rule.default
    return None if is_ours else manifest.experiment.own_tables.get(rule.name)


def has_other_rows(rule: SettingSheet, manifest: Manifest) -> bool:
    tables: Any = rule.default, manifest.experiment.rules[rule.name]
    return len({tuple(row[NAME] for row in rows) for rows in tables}) > 1


def origin_of(rule: SettingSheet, manifest: Manifest) -> str | None:
    """As the game declares it, or "own" for a user's table. A stored run may not name its file."""
    is_own = is_table(rule.default) and (own_file(rule, manifest) or has_other_rows(rule, manifest))
    return "own" if is_own else rule.origin


def is_stand_in(rule: SettingSheet, manifest: Manifest) -> bool:
    """A table of ours with some cells changed still holds our numbers in the rest."""
    if rule.origin != "stand-in" or origin_of(rule, manifest) == "own":
        return False
    return is_table(rule.default) or not is_changed(rule, manifest)


def rules_from(origin: str, manifest: Manifest) -> list[SettingSheet]:
    return [rule for rule in manifest.sheet.rules if origin_of(rule, manifest) == origin]


def rule_changes(manifest: Manifest) -> Iterator[str]:
    for rule in manifest.sheet.rules:
        yield from changes_to(rule, manifest)


def changes_to(rule: SettingSheet, manifest: Manifest) -> Iterator[str]:
    """As arguments of `--set`."""
    usual: Any = rule.default
    value: Any = manifest.experiment.rules[rule.name]
    if own_file(rule, manifest):
        typed = manifest.experiment.own_tables.items()
        yield from (f"{key}={text}" for key, text in typed if key.partition(".")[0] == rule.name)
    elif is_table(usual) and has_other_rows(rule, manifest):
        yield f"{rule.name}=YOUR-FILE.csv"
    elif is_table(usual):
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
