"""A report's heading, and its cautions about changed rules, stand-ins and weak figures."""

from collections.abc import Sequence

from sim.analysis.comparison import Comparison
from sim.config.bots import ROLLOUT
from sim.config.rules import is_stand_in, shared_changes
from sim.config.schema import BOTS, SEATS, Manifest, SettingInfo
from sim.errors import quoted
from sim.plugins.registry import DEFAULT, each_of
from sim.reporting.conditions import label, spans
from sim.reporting.format import counted, listed, number
from sim.reporting.topics.training import what_would_settle
from sim.verification.hidden import hidden_in_words, open_piles_in_words

MOST_NAMED = 6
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
    return f"{first.manifest.game_info.title}: {', '.join(facts)}"


def cautions(comparison: Comparison, *, is_answered: bool) -> list[str]:
    """List what a reader must know before believing the report. Its `ask` may have no answer."""
    manifests = [summary.manifest for summary in comparison.summaries]
    unanswered = [unanswerable(comparison.ask)] * bool(comparison.ask and not is_answered)
    return unanswered + cautions_on_figures(comparison) + cautions_on_rules(manifests)


def unanswerable(ask: str) -> str:
    why = {
        SEATS: "no game had one bot in every seat",
        BOTS: "no game had different bots at one table",
    }.get(ask, "no traced game (--trace) has a figure for it")
    return f"There is nothing to say of {quoted(ask)}, since {why}."


def cautions_on_figures(comparison: Comparison) -> list[str]:
    """List the reasons that the figures may be weaker than they seem, whatever the rules."""
    asked, notes = comparison.first.experiment, []
    if comparison.missing:
        notes.append(partial_note(comparison))
    if asked.precision and comparison.is_precise is False:
        remedy = "That takes more games."
        if comparison.reach > comparison.widest:
            remedy = f"The learned bot's copies disagree. {what_would_settle(comparison.first)}"
        notes.append(
            f"Not yet as precise as asked: win rates and differences are known to ± "
            f"{100 * comparison.reach:.2g} points, not {asked.precision:g}. {remedy}"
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
    """List a study's cautions. A run speaks of its bots beside its first answer instead."""
    notes = []
    seated = [bot for manifest in manifests for bot in manifest.experiment.bots]
    if any(bot.name == DEFAULT and ROLLOUT in bot.knobs for bot in seated):
        notes.append("The game has no default bot of its own, so default is a small mcts.")
    if any(bot.name == DEFAULT and {"seed", "training"} <= set(bot.knobs) for bot in seated):
        notes.append("The game has no default bot of its own, so default learned it by playing.")
    return notes + cautions_on_rules(manifests)


def cautions_on_rules(manifests: Sequence[Manifest]) -> list[str]:
    notes = []
    if hidden := manifests[0].game_info.hidden:
        notes += open_piles_in_words(hidden)
    if changes := shared_changes(manifests):
        typed = ", ".join(f"{key}={value}" for key, value in changes.items())
        notes.append(f"Changed from the usual rules: {typed}.")
    rules = manifests[0].game_info.rules
    if invented := [r.name for r in rules if any(rests_on(r, each) for each in manifests)]:
        notes.append(
            f"Stand-ins, which we invented where the rulebook is silent: "
            f"{listed(invented, MOST_NAMED)}. The printed game may differ."
        )
    return notes


def rests_on(rule: SettingInfo, manifest: Manifest) -> bool:
    """Tell whether a rule is a stand-in, and is in play."""
    return is_stand_in(rule, manifest) and not is_unused(rule, manifest)


def is_unused(rule: SettingInfo, manifest: Manifest) -> bool:
    rules = manifest.experiment.rules
    return any(set(each_of(rules[name])) == {value} for name, value in rule.unused_if.items())


def what_is_hidden(manifest: Manifest) -> str:
    return hidden_in_words(manifest.game_info.hidden) if manifest.game_info.hidden else ""
