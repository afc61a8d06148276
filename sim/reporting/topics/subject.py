"""The one measure or item that was asked about, or that changed most."""

import pandas as pd

from sim.analysis.pairing import ITEM
from sim.analysis.subject import Subject
from sim.analysis.summary import Summary
from sim.reporting import charts
from sim.reporting.blocks import Answer, DataTable, Section, brief
from sim.reporting.charts import Chart
from sim.reporting.conditions import (
    Groups,
    by_condition,
    cited,
    conditions_chart,
    conditions_table,
    extent,
    label,
    most_moved_first,
    name_in,
    some_of,
)
from sim.reporting.format import change, counted, listed, mean, number, short_rate
from sim.stats.sums import MEASURE

TOPIC, MOST_NAMED = "answer", 4


def title_of(subject: Subject) -> str:
    if subject.name == "ending":
        return "How games end"
    return name_in(subject.comparison.first, subject.kind, subject.name)


def row_name(subject: Subject, name: object) -> str:
    """Name one of a subject's rows. A column of names has one for each, as in ending=unfinished."""
    if not subject.has_names:
        return title_of(subject)
    return str(name).partition("=")[2].replace("_", " ").capitalize()


def figure(subject: Subject, row: pd.Series) -> str:
    return short_rate(row, "mean") if subject.is_rate else mean(row)


def cells_of(subject: Subject, summary: Summary) -> dict[str, str]:
    rows = subject.means.get(summary.condition.condition, pd.DataFrame())
    return {row_name(subject, name): figure(subject, row) for name, row in rows.iterrows()}


def notes_on(subject: Subject) -> list[str]:
    summary = subject.comparison.first
    traced = f"From the first {counted(summary.sample.traced, 'game')} (--trace)."
    items = summary.manifest.game_info.items_note * (subject.kind == ITEM)
    return [f"{traced} {items}".strip()] * subject.is_traced


# One condition.


def subject_answer(subject: Subject) -> Answer:
    summary, title = subject.comparison.first, title_of(subject)
    rows, details = subject.means[summary.condition.condition], []
    if subject.has_names:
        ranked = rows[rows["mean"] > 0].sort_values("mean", ascending=False, kind="stable")
        each = (f"{row_name(subject, n)} {figure(subject, row)}" for n, row in ranked.iterrows())
        return brief(TOPIC, f"{title}: how often each?", f"{listed(each, MOST_NAMED)}.")
    if subject.is_rate:
        return brief(TOPIC, f"{title}: how often?", f"{figure(subject, rows.iloc[0])} of the time.")
    if subject.kind == MEASURE:
        tails = summary.outcomes.measures.loc[subject.name]
        details = [
            f"At least nine in ten lie from {number(tails['p5'])} to {number(tails['p95'])}."
        ]
    headline = f"{figure(subject, rows.iloc[0])} on average."
    return brief(TOPIC, f"{title}: what is usual?", headline, *details)


def subject_section(subject: Subject) -> Section:
    summary, title = subject.comparison.first, title_of(subject)
    header = ["", "Share" if subject.is_rate else "Mean"]
    table = DataTable(title, header, map(list, cells_of(subject, summary).items()))
    return Section(TOPIC, title, [subject_chart(subject)], [table], notes_on(subject))


def subject_chart(subject: Subject) -> Chart:
    summary, title = subject.comparison.first, title_of(subject)
    if subject.kind == MEASURE and not subject.is_rate:
        times = summary.outcomes.histograms[subject.name]
        of = "games" if times.sum() == summary.sample.games else "seats"
        return charts.histogram(title, {"": times}, title, of)
    rows = subject.means[summary.condition.condition].sort_values("mean", ascending=False)
    rows = rows.rename(lambda name: row_name(subject, name) * subject.has_names)
    what = f"{'Share' if subject.is_rate else 'Mean'}, with 95% interval"
    return charts.forest(title, {"": rows}, what, line=None, share=subject.is_rate)


# Several conditions.


def groups_of(subject: Subject) -> Groups:
    """Give each row's means over the conditions, starting with the row that moves most."""
    known = (s for s in subject.comparison.summaries if s.condition.condition in subject.means)
    groups = by_condition(known, lambda summary: subject.means[summary.condition.condition])
    seen = {name: rows for name, rows in groups.items() if rows["mean"].any()}
    return most_moved_first(seen or groups)


def compared_subject_answer(subject: Subject) -> Answer:
    comparison, (name, rows) = subject.comparison, next(iter(groups_of(subject).items()))
    whose = f"The share of {row_name(subject, name)}" if subject.has_names else "It"
    headline = f"{whose} is {extent(comparison, rows, lambda row: figure(subject, row))}."
    baseline = comparison.pairs[0][0] if comparison.pairs else comparison.first
    against = "the first run" if comparison.is_between_runs else f"the baseline, {label(baseline)}"
    clear = subject.changes[subject.changes["clear"].astype(bool)]
    details = [f"No condition clearly differs from {against}."] * (len(subject.changes) > 0)
    if len(clear):
        by_number = {summary.condition.condition: summary for summary in comparison.summaries}
        most = clear.iloc[clear["difference"].abs().round(9).argmax()]
        unit = " percentage points" * subject.is_rate
        unit += f" for {row_name(subject, most['name'])}" * subject.has_names
        differing = [by_number[at] for at in clear["condition"].unique()]
        details = [
            f"Against {against}, the largest change is {change(most, is_rate=subject.is_rate)}"
            f"{unit}, with {cited(by_number[most['condition']])}.",
            f"Clearly different: {some_of(comparison, differing)}.",
        ]
    return brief(TOPIC, f"{title_of(subject)}: how does that change?", headline, *details)


def compared_subject_section(subject: Subject) -> Section:
    comparison, title = subject.comparison, title_of(subject)
    changes: dict[int, dict[str, str]] = {}
    for row in subject.changes.to_dict("records"):
        name = f"{row_name(subject, row['name'])}: change" if subject.has_names else "Change"
        name += ", in percentage points" * subject.is_rate
        changes.setdefault(row["condition"], {})[name] = change(row, is_rate=subject.is_rate)
    table = conditions_table(
        f"{title}, by condition",
        comparison.summaries,
        lambda summary: cells_of(subject, summary) | changes.get(summary.condition.condition, {}),
    )
    scale, what = (100, "Share (%)") if subject.is_rate else (1, "Mean")
    groups = groups_of(subject)
    rows = subject.changes
    differing = rows[rows["clear"].astype(bool) & (rows["name"] == next(iter(groups)))]
    named = {row_name(subject, n) * subject.has_names: scale * g for n, g in groups.items()}
    chart = conditions_chart(comparison, title, named, what, differing=set(differing["condition"]))
    return Section(TOPIC, title, [chart], [table], notes_on(subject))
