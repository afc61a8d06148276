"""How many points does each seat take, in a game whose goal is points?"""

import pandas as pd

from sim.analysis.comparison import SEAT, Comparison
from sim.analysis.summary import Summary
from sim.reporting import charts
from sim.reporting.blocks import Answer, DataTable, Section, brief
from sim.reporting.charts import COLOURS, MEAN, Chart
from sim.reporting.conditions import (
    by_condition,
    cited,
    conditions_chart,
    conditions_table,
    some_of,
    with_differences,
)
from sim.reporting.format import counted, listed, number, points
from sim.reporting.topics.seats import NO_VERDICT, other_tables, verdict_in_words
from sim.reporting.topics.training import what_would_settle


def unit_of(summary: Summary) -> str:
    return summary.manifest.game_info.score_unit


# One condition.


def points_answers(summary: Summary) -> list[Answer]:
    """Give each seat's mean points, and then the verdict on them if there is one."""
    judged, *others = summary.outcomes.points
    unit, between = (
        unit_of(summary),
        f"between {judged.bot} bots" if judged.bot else "at mixed tables",
    )
    games = counted(judged.games, "game")
    details = [f"That is from {games} {between}, whose goal is {unit} and not wins."]
    details += [
        f"Between {other.bot} bots, {seats_in_words(other.seats, unit)}." for other in others
    ]
    headline = f"On average, {seats_in_words(judged.seats, unit)}."
    first = brief("seats", f"How many {unit} does each seat take?", headline, *details)
    return [first, verdict_answer(summary)] if judged.verdict else [first]


def seats_in_words(seats: pd.DataFrame, unit: str) -> str:
    each = (f"seat {seat} takes {points(row)}" for seat, row in seats.iterrows())
    return f"{listed(each)} {unit} a game"


def seat_points_in_words(summary: Summary) -> str:
    return seats_in_words(summary.outcomes.points[0].seats, unit_of(summary))


def verdict_answer(summary: Summary) -> Answer:
    judged, *others = summary.outcomes.points
    band = (
        f"To be fair, every seat must be within {number(float(f'{judged.band:.2g}'))} "
        f"{unit_of(summary)} of the table's mean, which is {summary.experiment.tolerance:g}% of "
        "the mean gap between a game's best and worst scores."
    )
    headline, details = {
        "tilted": (f"Yes: the seats are {verdict_in_words(judged)}.", [band]),
        "fair": ("No: the seats are fair.", [band]),
        "undecided": ("Undecided.", [why_undecided(summary), band]),
    }[judged.verdict or "undecided"]
    if (
        judged.verdict == "undecided"
        and judged.favoured
        and "score" not in summary.outcomes.swamped
    ):
        seats = f"seat{'s' * (len(judged.favoured) > 1)} {listed(judged.favoured)}"
        headline = f"Undecided: the edge is with {seats}, but it may be small enough to be fair."
    return brief(
        "seats", "Is any seat favoured?", headline, *details, trust=other_tables(judged, others)
    )


def why_undecided(summary: Summary) -> str:
    outcomes = summary.outcomes
    if outcomes.fairness.is_seldom_won:
        return "Too few games had a winner to judge the seats."
    if "score" in outcomes.swamped:
        return "A few vast scores make the means untrustworthy."
    if outcomes.points[0].copies_differ:
        return "The learned bot's copies disagree on the seats."
    return "It takes more --games to tell, and very many for a seat near that edge."


def points_section(summary: Summary) -> Section:
    tables = summary.outcomes.points
    rows = [["Verdict", *(table.verdict or "none" for table in tables)]] * summary.is_contest
    rows += (
        [f"Seat {seat}", *(points(table.seats.loc[seat]) for table in tables)]
        for seat in tables[0].seats.index
    )
    rows.append(["Games", *(number(table.games) for table in tables)])
    header = ["Played by", *(table.bot or "mixed tables" for table in tables)]
    table = DataTable(f"Mean {unit_of(summary)} by seat", header, rows)
    note = (
        "Seats are judged only between equal bots. The grey band is the tolerance for the first of "
        "them. The verdict sets each seat against its own table's mean, game by game, with "
        "intervals that hold for all seats at once."
    )
    if summary.is_contest and not tables[0].verdict:
        return Section("seats", "Seats", [], [table], [NO_VERDICT], folded=True)
    notes = [note] if tables[0].verdict else []
    return Section("seats", "Seats", [points_chart(summary)], [table], notes)


def points_chart(summary: Summary) -> Chart:
    tables, unit = summary.outcomes.points[: len(COLOURS)], unit_of(summary)
    groups = {t.bot or "all games": t.seats[MEAN].rename("Seat {}".format) for t in tables}
    judged, label = tables[0], f"Mean {unit} a game, with 95% interval"
    line = judged.fair_share, "the table's mean"
    figure = charts.forest(f"Mean {unit} by seat", groups, label, line=line, share=False)
    if judged.verdict:
        (axes,) = figure.axes
        axes.use_sticky_edges = False
        axes.axvspan(line[0] - judged.band, line[0] + judged.band, color="#ececec", zorder=0)
    return figure


# Several conditions.


def compared_points_answers(comparison: Comparison) -> list[Answer]:
    summaries, unit = comparison.summaries, unit_of(comparison.first)
    by_number, lines = {summary.condition.condition: summary for summary in summaries}, []
    for seat, rows in seat_groups(comparison).items():
        least, most = (
            f"{points(rows.loc[at])} with {cited(by_number[at])}"
            for at in (rows["mean"].idxmin(), rows["mean"].idxmax())
        )
        extent = most if least == most else f"from {least} to {most}"
        lines.append(f"{seat} averages {extent}.")
    answers = [brief("fair", f"How many {unit} does each seat take?", *lines)]
    judged = [summary for summary in summaries if summary.outcomes.judged.verdict]
    return [*answers, compared_verdict_answer(comparison, judged)] if judged else answers


def compared_verdict_answer(comparison: Comparison, judged: list[Summary]) -> Answer:
    fair, undecided, tilted = (
        [summary for summary in judged if summary.outcomes.judged.verdict == verdict]
        for verdict in ("fair", "undecided", "tilted")
    )
    if len(fair) == len(comparison.summaries):
        headline = "The seats are fair in every condition."
    elif fair:
        headline = f"The seats are fair with {some_of(comparison, fair)}."
    else:
        headline = "Undecided." if undecided else "None of these."
    details = [
        f"{name}: {some_of(comparison, chosen)}."
        for name, chosen in (("Undecided", undecided), ("Tilted", tilted))
        if chosen
    ]
    if disputed := [summary for summary in undecided if summary.outcomes.judged.copies_differ]:
        details.append(
            f"The learned bot's copies disagree with {some_of(comparison, disputed)}. "
            + what_would_settle(disputed[0])
        )
    details.append(
        "Fair means that every seat is surely near the table's mean: within "
        f"{judged[0].experiment.tolerance:g}% of the mean gap between a game's best and worst "
        "scores."
    )
    return Answer("fair", "What makes the seats fair?", headline, [], more=details)


def seat_groups(comparison: Comparison) -> dict[str, pd.DataFrame]:
    return by_condition(
        comparison.summaries, lambda s: s.outcomes.points[0].seats[MEAN].rename("Seat {}".format)
    )


def compared_points_section(comparison: Comparison) -> Section:
    def cells(summary: Summary) -> dict[str, str]:
        judged = summary.outcomes.points[0]
        means = {f"Seat {seat}": points(row) for seat, row in judged.seats.iterrows()}
        return {"Verdict": judged.verdict or "none", "Games": number(judged.games)} | means

    caption = f"Mean {unit_of(comparison.first)} by seat and condition"
    table = conditions_table(caption, comparison.summaries, cells)
    section = Section("fair", "Seats", [compared_points_chart(comparison)], [table])
    return with_differences(section, comparison, SEAT, "Seat {}".format)


def compared_points_chart(comparison: Comparison) -> Chart:
    what = f"Mean {unit_of(comparison.first)}"
    return conditions_chart(comparison, f"{what} by seat", seat_groups(comparison), what)
