"""What changes against the baseline?"""

from typing import Any

import pandas as pd

from sim.analysis.comparison import BOT, RUN, SEAT, Comparison
from sim.analysis.outcomes import NO_WINNER
from sim.analysis.pairing import is_paired
from sim.analysis.summary import Summary
from sim.config.parse import value_of
from sim.reporting.blocks import Answer
from sim.reporting.conditions import is_percentage, label, measure_names, phrase, some_of
from sim.reporting.format import change, counted, listed

MOST_LINES = 6
HEADLINE_MEASURES = ["rounds", "bubble", "leader_50"]


def changes_answer(comparison: Comparison) -> Answer | None:
    if not comparison.pairs:
        return None
    rows, after = comparison.changes, {s.condition.condition: s for _, s in comparison.pairs}
    baselines = {label(before) for before, _ in comparison.pairs}
    against = f"the baseline, {baselines.pop()}" if len(baselines) == 1 else "the first run"
    paired = rows[~rows["by_fair_share"]]
    clear = paired[paired["clear"]]
    wins = paired[paired["kind"].isin([SEAT, BOT])]
    has_copies = any(summary.sample.has_copies for summary in comparison.summaries)
    if clear.empty:
        luck = "the luck of the games and of training" if has_copies else "luck"
        headline, details = f"Nothing that {luck} could not explain.", []
        if (paired[["low", "high"]] == 0).all(axis=None) and len(paired):
            headline = "Nothing: the very same games were played."
        elif len(wins):
            details = most_moved(comparison, wins)
    else:
        size = clear["difference"].abs() * (
            clear["kind"].isin([SEAT, BOT]) | (clear["name"] == NO_WINNER)
        )
        largest = size.groupby(clear["condition"]).max().sort_values(ascending=False, kind="stable")
        shown = sorted(largest.index[: MOST_LINES if len(largest) <= MOST_LINES else 1])
        lines = {
            n: changes_in(
                after[n], clear[clear["condition"] == n], by_points=comparison.is_for_points
            )
            for n in shown
        }
        chief, *rest = lines.pop(largest.index[0])
        headline = f"{phrase(after[largest.index[0]])} {chief}."
        details = [f"It also {listed(rest)}."] if rest else []
        details += [f"{phrase(after[n])} {listed(line)}." for n, line in lines.items()]
        if len(largest) == len(after) > len(shown):
            details.append("Every condition clearly differs from the baseline.")
        elif len(after) > len(shown):
            differing = [after[number] for number in sorted(largest.index)]
            details.append(f"Clearly different: {some_of(comparison, differing)}.")
    if rows["by_fair_share"].any():
        details.append(
            "At a table of another size, each win rate is set against its own fair share instead."
        )
    if not all(is_paired(*pair) for pair in comparison.pairs):
        details.append("The seeds differ, so games are not paired, and intervals are wider for it.")
    return Answer("changes", f"What changes against {against}?", headline, details)


def most_moved(comparison: Comparison, results: pd.DataFrame) -> list[str]:
    """Bound the changes in the seats' and bots' results, unless they may be anything."""
    reach = results[["low", "high"]].abs().max(axis=None, skipna=False)
    if comparison.is_for_points and pd.notna(reach):
        unit = comparison.first.manifest.game_info.score_unit
        return [f"No seat's or bot's mean moves by more than about {reach:.2g} {unit}."]
    return [f"No win rate moves by more than about {100 * reach:.2g} points."] if reach < 1 else []


def changes_in(summary: Summary, clear: pd.DataFrame, *, by_points: bool) -> list[str]:
    """Describe the changes in the seat and the bot that move most, and in the chief measures."""
    names, told = measure_names(summary), []
    by_size = clear.iloc[(-clear["difference"].abs().round(9)).argsort(kind="stable")]
    whose = {SEAT: "seat {}'s win rate", BOT: "{}'s win rate"}
    if not summary.is_contest:
        whose = {SEAT: "the table's win rate", BOT: "the win rate of {}'s tables"}
    if by_points:
        unit = summary.manifest.game_info.score_unit.replace("{", "{{").replace("}", "}}")
        whose = {SEAT: f"seat {{}}'s mean {unit}", BOT: f"{{}}'s mean {unit}"}
    is_explained = not summary.is_contest or (clear["name"] == NO_WINNER).any()
    if len(summary.outcomes.bots) == 1 and is_explained:
        del whose[BOT]
    for row in clear[clear["name"] == NO_WINNER].to_dict("records"):  # It moves every win rate.
        told.append(moved(in_sentence(names[NO_WINNER]), row, is_rate=True))
    for kind, words in whose.items():
        for row in by_size[by_size["kind"] == kind].head(1).to_dict("records"):
            told.append(moved(words.format(row["name"]), row, is_rate=not by_points))
    measures = clear[~clear["kind"].isin([SEAT, BOT])]
    chief = measures[measures["name"].isin(HEADLINE_MEASURES)]
    for row in (chief if len(chief) or told else measures.head(1)).to_dict("records"):
        name = names[row["name"]]
        told.append(moved(in_sentence(name), row, is_rate=is_percentage(summary, row["name"])))
    return told


def moved(what: str, row: Any, *, is_rate: bool) -> str:
    amount = change(row, is_rate=is_rate).lstrip("+-")
    verb = "raises" if row["difference"] > 0 else "lowers"
    return f"{verb} {what} by {amount}{' points' * is_rate}"


def in_sentence(name: str) -> str:
    """Drop a name's first capital, unless its first word has another and so is a proper name."""
    return name[0].lower() + name[1:] if name.split()[0][1:].islower() or name[1:2] == " " else name


def set_ups_answer(comparison: Comparison) -> Answer:
    """Say what differs in how two runs were set up."""
    before, after = comparison.pairs[0]
    old, new = ({**s.experiment.rules, **facts_of(s)} for s in (before, after))
    details = [
        f"{name}: {'differs' if was == now else f'{was}, then {now}'}."
        for name in old | new
        if old.get(name) != new.get(name)
        for was, now in [(value_of(old.get(name, "none")), value_of(new.get(name, "none")))]
    ]
    old_bots, new_bots = ({bot.name for bot in s.experiment.bots} for s in (before, after))
    is_derived_anew = before.condition.derived != after.condition.derived and not details
    if old_bots == new_bots and (before.manifest.code != after.manifest.code or is_derived_anew):
        details.insert(0, "The code of the game or its bots.")
    details += other_weights(before, after)
    unmatched = len(comparison.summaries) - len({id(s) for pair in comparison.pairs for s in pair})
    headline = f"{counted(len(details), 'thing')}." if details else "Nothing."
    if unmatched:
        details.append(f"With no match in the other {RUN}: {counted(unmatched, 'condition')}.")
    return Answer("basis", "What differs in how they were set up?", headline, details)


def other_weights(before: Summary, after: Summary) -> list[str]:
    """Name each learned bot that the two runs share, if it played with different weights."""
    earlier = {bot.label: bot for bot in before.experiment.bots}
    return [
        f"What {bot.label} has learned: weights {old.weights[:8]} from "
        f"{counted(old.training.games, 'game')}, then {bot.weights[:8]} from "
        f"{counted(bot.training.games, 'game')}."
        for bot in after.experiment.distinct_bots
        if (old := earlier.get(bot.label)) and old.training and bot.training
        if old.weights != bot.weights
    ]


def facts_of(summary: Summary) -> dict[str, object]:
    asked = summary.experiment
    knobs = {f"{bot.label}.{knob}": v for bot in asked.bots for knob, v in bot.knobs.items()}
    table = {"players": asked.players, "seed": asked.seed, "seating": asked.seating}
    bots = ", ".join(bot.label for bot in asked.bots)
    goal = summary.manifest.game_info.goal
    return {**table, "goal": goal, "bots": bots, **knobs, **summary.manifest.versions}
