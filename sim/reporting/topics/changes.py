"""What changes against the baseline?"""

from typing import Any

import pandas as pd

from sim.analysis.comparison import BOT, RUN, SEAT, WHO_WINS, Comparison
from sim.analysis.pairing import ITEM, is_paired
from sim.analysis.sides import SIDE
from sim.analysis.subject import Subject, notable_changes
from sim.analysis.summary import Summary
from sim.config.parse import value_of
from sim.reporting.blocks import Answer
from sim.reporting.conditions import is_rate_of, label, name_in, phrase, some_of
from sim.reporting.format import change, counted, listed
from sim.reporting.topics.sides import name_of
from sim.stats.sums import MEASURE

MOST_LINES, MOST_TOLD = 6, 3  # Conditions that get a line each, and changes in a line.


def changes_answer(comparison: Comparison, besides: Subject | None = None) -> Answer | None:
    """Tell the largest changes, apart from those of a subject that has been answered for."""
    if not comparison.pairs:
        return None
    rows, after = comparison.changes, {s.condition.condition: s for _, s in comparison.pairs}
    baselines = {label(before) for before, _ in comparison.pairs}
    against = f"the baseline, {baselines.pop()}" if len(baselines) == 1 else "the first run"
    paired, clear = rows[~rows["by_fair_share"]], notable_changes(comparison)
    more: list[str] = []
    if besides:
        clear = clear[(clear["kind"] != besides.kind) | (clear["name"] != besides.name)]
        if clear.empty:
            return None
    if clear.empty:
        has_copies = any(summary.sample.has_copies for summary in comparison.summaries)
        luck = "the luck of the games and of training" if has_copies else "luck"
        headline, details = f"Nothing that {luck} could not explain.", []
        if (paired[["low", "high"]] == 0).all(axis=None) and len(paired):
            headline = "Nothing: the very same games were played."
        elif len(wins := paired[paired["kind"].isin([SEAT, BOT])]):
            details = most_moved(comparison, wins)
    else:
        first, *others = clear["condition"].unique()
        chief, *rest = changes_in(comparison, after[first], clear)
        headline = f"{phrase(after[first])} {chief}."
        details = [f"It also {listed(rest)}."] if rest else []
        if len(others) < MOST_LINES:
            lines = {n: listed(changes_in(comparison, after[n], clear)) for n in sorted(others)}
            more = [f"{phrase(after[n])} {line}." for n, line in lines.items()]
        else:
            differing = [after[number] for number in sorted([first, *others])]
            more = [f"Clearly different: {some_of(comparison, differing)}."]
    if rows["by_fair_share"].any():
        more.append(
            "At a table of another size, each win rate is set against its own fair share instead."
        )
    are_paired = all(is_paired(*pair) for pair in comparison.pairs)
    trust = ["The seeds differ, so games are not paired, and intervals are wider for it."]
    question = f"What {'else ' * bool(besides)}changes most against {against}?"
    return Answer(
        "changes", question, headline, details, more=more, trust=[] if are_paired else trust
    )


def most_moved(comparison: Comparison, results: pd.DataFrame) -> list[str]:
    """Bound the changes in the seats' and bots' results, unless they may be anything."""
    reach = results[["low", "high"]].abs().max(axis=None, skipna=False)
    if comparison.is_for_points and pd.notna(reach):
        unit = comparison.first.manifest.game_info.score_unit
        return [f"No seat's or bot's mean moves by more than about {reach:.2g} {unit}."]
    bound = f"No win rate moves by more than about {100 * reach:.2g} percentage points."
    return [bound] if reach < 1 else []


def changes_in(comparison: Comparison, summary: Summary, clear: pd.DataFrame) -> list[str]:
    """Describe a condition's largest changes. Of seats, bots and sides, tell one of each."""
    rows = clear[clear["condition"] == summary.condition.condition]
    rows = rows[~(rows["kind"].isin(WHO_WINS) & rows["kind"].duplicated())]
    return [moved(comparison, summary, row) for row in rows.head(MOST_TOLD).to_dict("records")]


def moved(comparison: Comparison, summary: Summary, row: Any) -> str:
    kind, name = row["kind"], row["name"]
    unit = summary.manifest.game_info.score_unit
    result = f"mean {unit}" if comparison.is_for_points else "win rate"
    what = {
        SEAT: f"seat {name}'s {result}" if summary.is_contest else f"the table's {result}",
        BOT: f"the {result} of {name}",
        SIDE: f"the {result} of {name_of(name)}",
        ITEM: f"the times that a player takes {name}",
    }.get(kind) or in_sentence(name_in(summary, kind, name))
    if name in summary.manifest.game_info.columns and kind == MEASURE:
        what = f'"{name_in(summary, kind, name)}"'  # A game's own words may be a whole clause.
    is_rate = is_rate_of(comparison, kind, name)
    amount = change(row, is_rate=is_rate).lstrip("+-")
    verb = "raises" if row["difference"] > 0 else "lowers"
    return f"{verb} {what} by {amount}{' percentage points' * is_rate}"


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
