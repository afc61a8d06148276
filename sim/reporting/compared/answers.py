"""The answers that an experiment's report opens with."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import pandas as pd

from sim.reporting.answers import Answer
from sim.reporting.naming import (
    axes_of,
    cited,
    is_number,
    is_percentage,
    label,
    label_of,
    measure_names,
    phrase,
    some_of,
    spans,
)
from sim.reporting.wording import change, counted, listed, mean, number, short_rate, value_of
from sim.runs.manifest import Scalar
from sim.summary.comparison import BOT, SEAT, Comparison
from sim.summary.opening import RUN
from sim.summary.outcomes import DRAWN, NO_WINNER
from sim.summary.pairing import is_paired
from sim.summary.whole import Summary

MOST_LINES = 6
HEADLINE_MEASURES = ["rounds", "bubble", "leader_50"]


def answers(comparison: Comparison) -> list[Answer]:
    who_wins = [seats(comparison), winners(comparison), bots(comparison)]
    found = [*who_wins, changes(comparison), length(comparison)]
    if is_between_runs(comparison):
        found = [found[-2], set_ups(comparison), *who_wins, found[-1]]
    return [answer for answer in found if answer]


def is_between_runs(comparison: Comparison) -> bool:
    return comparison.first.sample.store is not comparison.summaries[-1].sample.store


def gap(summary: Summary) -> float:
    """How far the least fair seat is from the fair share, in the games that somebody won."""
    judged = summary.outcomes.fairness
    return float(judged.when_won.edges["win"].abs().max()) if judged.won else math.nan


def doubt(summary: Summary) -> tuple[bool, float]:
    """Orders conditions by the most that a seat may be out, so that few wins are no advantage."""
    judged = summary.outcomes.fairness
    return judged.is_seldom_won, float(judged.when_won.edges.abs().max(axis=None))


def seat_rates(summary: Summary) -> str:
    judged = summary.outcomes.fairness
    if not judged.won:
        return "nobody won a game"
    rates = judged.when_won.seats
    words = f"{short_rate(rates.loc[1])} for seat 1"
    if len(rates) > 2:
        ends = rates["win"].idxmin(), rates["win"].idxmax()
        words = "from " + " to ".join(f"{short_rate(rates.loc[s])} for seat {s}" for s in ends)
    if judged.leaves_games_out:
        unwon = short_rate(summary.outcomes.how_often(NO_WINNER, judged.bot), "share")
        words += f" when somebody wins, but nobody wins in {unwon} of games"
    return words


def seats(comparison: Comparison) -> Answer | None:
    judged = [s for s in comparison.summaries if s.outcomes.fairness.verdict]
    if not judged:
        return None if comparison.first.is_contest else table_wins(comparison)
    by_verdict = {
        verdict: [s for s in judged if s.outcomes.fairness.verdict == verdict]
        for verdict in ("fair", "undecided", "tilted")
    }
    seldom_won = [s for s in by_verdict["undecided"] if s.outcomes.fairness.is_seldom_won]
    by_verdict["undecided"] = [
        s for s in by_verdict["undecided"] if not s.outcomes.fairness.is_seldom_won
    ]
    best = min(by_verdict["fair"] or by_verdict["undecided"] or judged, key=doubt)
    if len(by_verdict["fair"]) == len(comparison.summaries):
        headline = "The seats are fair in every condition."
    elif by_verdict["fair"]:
        headline = f"{phrase(best)} makes the seats fair: {seat_rates(best)}."
    else:
        verdict = "Undecided: that takes more games" if by_verdict["undecided"] else "None of these"
        headline = f"{verdict}. {phrase(best)} comes closest: {seat_rates(best)}."
    details = fair_spans(comparison, by_verdict["fair"]) or [
        f"{verdict.capitalize()}: {some_of(comparison, chosen)}."
        for verdict, chosen in by_verdict.items()
        if chosen
    ]
    if seldom_won:
        details.append(
            f"Undecided, since most games have no winner: {some_of(comparison, seldom_won)}."
        )
    players = listed(dict.fromkeys(s.outcomes.fairness.bot for s in judged), most=4)
    band = counted(best.experiment.tolerance, "point")
    details.append(
        f"Fair means that, between {players} bots, every seat is surely within {band} of its share"
        + " of the games that somebody won"
        * any(s.outcomes.fairness.leaves_games_out for s in judged)
        + "."
    )
    return Answer("fair", "What makes the seats fair?", headline, details)


def fair_spans(comparison: Comparison, fair: list[Summary]) -> list[str]:
    """In a grid whose last sweep is a number: where it is fair, for each of the other settings."""
    *others, last = (axes := axes_of(comparison)) or [""]
    if not others or not is_number(axes[last][0]) or is_between_runs(comparison):
        return []
    rows: dict[str, set[Scalar]] = defaultdict(set)
    numbers = {summary.condition.condition for summary in fair}
    for summary in comparison.summaries:
        settings = summary.condition.settings
        values = rows[label_of({name: settings[name] for name in others})]
        values |= {settings[last]} if summary.condition.condition in numbers else set()
    lines = [
        f"With {row}: fair at {last} {spans(axes[last], values)}."
        if values
        else f"With {row}: none is surely fair."
        for row, values in rows.items()
    ]
    return lines if len(lines) <= 2 * MOST_LINES else []


def facts_seen(summaries: Sequence[Summary]) -> list[str]:
    """Whether any contest had no winner, and whether any was drawn."""
    contests = [summary.outcomes for summary in summaries if summary.is_contest]
    return [fact for fact in (NO_WINNER, DRAWN) if any(own.totals["x"][fact] for own in contests)]


def winners(comparison: Comparison) -> Answer | None:
    """How often nobody wins, and how often a game is drawn. None if neither ever happened."""
    contests, lines = [s for s in comparison.summaries if s.is_contest], []
    for fact in facts_seen(contests):
        shares = [(summary.outcomes.how_often(fact), summary) for summary in contests]
        ends = (end(shares, key=lambda pair: pair[0]["share"]) for end in (min, max))
        least, most = (f"{short_rate(row, 'share')} with {cited(s)}" for row, s in ends)
        what = "that nobody wins" if fact == NO_WINNER else "that are drawn"
        extent = f"is {most}" if least == most else f"runs from {least} to {most}"
        lines.append(f"The share of games {what} {extent}.")
    return (
        Answer("fair", "Is there always a winner?", f"No. {lines[0]}", lines[1:]) if lines else None
    )


def table_wins(comparison: Comparison) -> Answer:
    by_rate = sorted(comparison.summaries, key=lambda s: s.outcomes.fairness.fair_share)
    least, most = (
        f"{short_rate(s.outcomes.fairness.seats.iloc[0])} with {cited(s)}"
        for s in (by_rate[0], by_rate[-1])
    )
    return Answer("fair", "How often does the table win?", f"From {least} to {most}.", [])


def bots(comparison: Comparison) -> Answer | None:
    mixed = [summary for summary in comparison.summaries if summary.outcomes.has_mixed_tables]
    if not mixed:
        return None
    leads = defaultdict(list)
    for summary in mixed:
        leads[clear_best(summary.outcomes.bots)].append(summary)
    details = [
        f"{bot or 'No bot'} clearly wins most with {some_of(comparison, chosen)}."
        for bot, chosen in leads.items()
    ]
    named = [bot for bot in leads if bot]
    if tuned := best_knobs(comparison):
        return Answer("rivals", "Which way of playing wins?", tuned[0], tuned[1:] + details)
    if len(leads) == 1:
        where = " with rival bots" * (len(mixed) < len(comparison.summaries))
        who = f"The {named[0]} bot wins most" if named else "No bot clearly wins most"
        headline, details = f"{who} in {'every' if named else 'any'} condition{where}.", []
    else:
        headline = (
            "That depends on the condition."
            if named[1:]
            else f"Only {named[0]} ever clearly wins most."
        )
    return Answer("rivals", "Which way of playing wins?", headline, details)


def in_sentence(name: str) -> str:
    """A first word with another capital in it is a name."""
    return name[0].lower() + name[1:] if name.split()[0][1:].islower() or name[1:2] == " " else name


def clear_best(rates: pd.DataFrame) -> str | None:
    best = rates["win"].idxmax()
    return best if (rates["family_high"] >= rates["family_low"][best]).sum() == 1 else None


def best_knobs(comparison: Comparison) -> list[str]:
    """Where only one bot's knobs are swept: its best setting, and those that may be as good."""
    owners = {name.rpartition(".")[0] for name in axes_of(comparison)}
    choices = comparison.first.experiment.distinct_bots
    found = [bot for key in ("label", "name") for bot in choices if {getattr(bot, key)} == owners]
    seated = [s for s in comparison.summaries if found and found[0].label in s.outcomes.bots.index]
    if not seated:
        return []
    bot, rows = found[0].label, comparison.differences
    gains = rows[(rows["kind"] == BOT) & (rows["name"] == bot)].set_index("condition")
    gains = gains[["low", "high"]].reindex([s.condition.condition for s in seated], fill_value=0)
    best = max(seated, key=lambda summary: summary.outcomes.bots["win"][bot])
    floor = gains["low"][best.condition.condition]
    close = [s for s in seated if s is not best and gains["high"][s.condition.condition] >= floor]
    lines = [f"{bot} wins most with {label(best)}: {short_rate(best.outcomes.bots.loc[bot])}."]
    if close:
        lines.append(
            f"Allowing for luck, these may be as good: {some_of(comparison, close)}. The best of "
            "several close rates tends to be flattered, so confirm it with another --seed."
        )
    return lines


def changes(comparison: Comparison) -> Answer | None:
    if not comparison.pairs:
        return None
    rows, after = comparison.changes, {s.condition.condition: s for _, s in comparison.pairs}
    baselines = {label(before) for before, _ in comparison.pairs}
    against = f"the baseline, {baselines.pop()}" if len(baselines) == 1 else "the first run"
    paired = rows[~rows["by_fair_share"]]
    clear = paired[paired["clear"]]
    wins = paired[paired["kind"].isin([SEAT, BOT])]
    if clear.empty:
        headline, details = "Nothing that luck could not explain.", []
        if (paired[["low", "high"]] == 0).all(axis=None) and len(paired):
            headline = "Nothing: the very same games were played."
        elif len(wins):
            reach = 100 * wins[["low", "high"]].abs().max(axis=None)
            details = [f"No win rate moves by more than about {reach:.2g} points."]
    else:
        size = clear["difference"].abs() * (
            clear["kind"].isin([SEAT, BOT]) | (clear["name"] == NO_WINNER)
        )
        largest = size.groupby(clear["condition"]).max().sort_values(ascending=False, kind="stable")
        shown = sorted(largest.index[: MOST_LINES if len(largest) <= MOST_LINES else 1])
        lines = {n: changes_in(after[n], clear[clear["condition"] == n]) for n in shown}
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


def changes_in(summary: Summary, clear: pd.DataFrame) -> list[str]:
    """The seat and the bot that move most, and the measures that a designer asks about first."""
    names, told = measure_names(summary), []
    by_size = clear.iloc[(-clear["difference"].abs().round(9)).argsort(kind="stable")]
    whose = {SEAT: "seat {}'s win rate", BOT: "{}'s win rate"}
    if not summary.is_contest:
        whose = {SEAT: "the table's win rate", BOT: "the win rate of {}'s tables"}
    is_explained = not summary.is_contest or (clear["name"] == NO_WINNER).any()
    if len(summary.outcomes.bots) == 1 and is_explained:
        del whose[BOT]
    for row in clear[clear["name"] == NO_WINNER].to_dict("records"):  # It moves every win rate.
        told.append(moved(in_sentence(names[NO_WINNER]), row, is_rate=True))
    for kind, words in whose.items():
        for row in by_size[by_size["kind"] == kind].head(1).to_dict("records"):
            told.append(moved(words.format(row["name"]), row, is_rate=True))
    measures = clear[~clear["kind"].isin([SEAT, BOT])]
    chief = measures[measures["name"].isin(HEADLINE_MEASURES)]
    for row in (chief if len(chief) or told else measures.head(1)).to_dict("records"):
        name = names[row["name"]]
        told.append(moved(in_sentence(name), row, is_rate=is_percentage(summary, row["name"])))
    return told


def moved(what: str, row: Any, *, is_rate: bool) -> str:
    amount = change(row, is_rate=is_rate).lstrip("+-")
    return (
        f"{'raises' if row['difference'] > 0 else 'lowers'} {what} by {amount}{' points' * is_rate}"
    )


def length(comparison: Comparison) -> Answer:
    unit = comparison.first.manifest.sheet.round_name
    rounds = [
        (summary, summary.outcomes.measures.loc["rounds"]) for summary in comparison.summaries
    ]
    (brief, least), (long, most) = (
        end(rounds, key=lambda pair: pair[1]["mean"]) for end in (min, max)
    )
    headline = f"From {mean(least)} {unit}s with {cited(brief)} to {mean(most)} with {cited(long)}."
    if not comparison.pairs or not comparison.changes.query("name == 'rounds'")["clear"].any():
        headline = (
            f"About {mean(rounds[0][1])} {unit}s, with no clear difference between conditions."
        )
    worst, tail = max(rounds, key=lambda pair: pair[1]["p95"])
    details = [f"With {cited(worst)}, one game in twenty lasts {number(tail['p95'])} or more."]
    if stalled := [summary for summary in comparison.summaries if summary.outcomes.unfinished]:
        most_stalled = max(summary.outcomes.unfinished for summary in stalled)
        details.append(
            f"Up to {counted(most_stalled, 'game')} never finished, and nobody won them, with "
            f"{some_of(comparison, stalled)}."
        )
    return Answer("changes", "How long is a game?", headline, details)


def set_ups(comparison: Comparison) -> Answer:
    """What else differs between two runs."""
    before, after = comparison.pairs[0]
    old, new = ({**s.experiment.rules, **facts_of(s)} for s in (before, after))
    details = [
        f"{name}: {'differs' if was == now else f'{was}, then {now}'}."
        for name in old | new
        if old.get(name) != new.get(name)
        for was, now in [(value_of(old.get(name, "none")), value_of(new.get(name, "none")))]
    ]
    has_same_bots = {b.name for b in before.experiment.bots} == {
        b.name for b in after.experiment.bots
    }
    is_derived_anew = before.condition.derived != after.condition.derived and not details
    if has_same_bots and (before.manifest.code != after.manifest.code or is_derived_anew):
        details.insert(0, "The code of the game or its bots.")
    unmatched = len(comparison.summaries) - len({id(s) for pair in comparison.pairs for s in pair})
    headline = f"{counted(len(details), 'thing')}." if details else "Nothing."
    if unmatched:
        details.append(f"With no match in the other {RUN}: {counted(unmatched, 'condition')}.")
    return Answer("basis", "What differs in how they were set up?", headline, details)


def facts_of(summary: Summary) -> dict[str, object]:
    own = summary.experiment
    knobs = {f"{bot.label}.{knob}": v for bot in own.bots for knob, v in bot.knobs.items()}
    table = {"players": own.players, "seed": own.seed, "seating": own.seating}
    bots = ", ".join(bot.label for bot in own.bots)
    return {**table, "bots": bots, **knobs, **summary.manifest.versions}
