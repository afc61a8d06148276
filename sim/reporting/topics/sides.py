"""Is any side, role or faction favoured?"""

import pandas as pd

from sim.analysis.comparison import Comparison
from sim.analysis.sides import SIDE, Sides
from sim.analysis.summary import Summary
from sim.reporting import charts
from sim.reporting.blocks import Answer, DataTable, Section, brief
from sim.reporting.charts import Chart
from sim.reporting.conditions import (
    by_condition,
    cited,
    conditions_chart,
    conditions_table,
    extent,
    most_moved_first,
    phrase,
    some_of,
    with_differences,
)
from sim.reporting.format import (
    cell_or_dash,
    counted,
    listed,
    number,
    percent,
    points,
    rate,
    short_rate,
)
from sim.reporting.topics.trust import second_opinions, verdict_naming

MOST_NAMED = 3
NO_VERDICT = "No verdict: no game had one bot in every seat."


def noun_of(sides: Sides) -> str:
    return sides.column.replace("_", " ")


def name_of(side: object) -> str:
    return str(side).replace("_", " ").capitalize()


def figure(summary: Summary, row: pd.Series) -> str:
    return points(row) if summary.is_for_points else short_rate(row, "mean")


def measure_of(summary: Summary) -> str:
    unit = summary.manifest.game_info.score_unit
    return f"{unit} above the table's mean" if summary.is_for_points else "win rate"


def verdict_in_words(sides: Sides) -> str:
    return verdict_naming(sides, lambda names: listed(map(name_of, names), MOST_NAMED + 1))


def range_in_words(summary: Summary) -> str:
    ranked = summary.sides[0].results.sort_values("mean", kind="stable")
    least, most = (
        f"{figure(summary, ranked.iloc[at])} for {name_of(ranked.index[at])}" for at in (0, -1)
    )
    unit = f", in {measure_of(summary)}" * summary.is_for_points
    return f"{'results' if unit else 'win rates'} run from {least} to {most}{unit}"


def method(summary: Summary) -> str:
    sides = summary.sides[0]
    won = "" if summary.is_for_points else " and somebody won"
    return (
        f"Each seat is dealt its {noun_of(sides)} before anyone moves, so these figures are its "
        f"effect. They count the games in which different ones met{won}, and their intervals hold "
        "all at once."
    )


def seats_caveat(summaries: list[Summary]) -> list[str]:
    seated = [summary.sides[0] for summary in summaries if summary.sides[0].keep_their_seats]
    return [
        f"A {noun_of(sides)} keeps to some seats, so its figure includes their edge."
        for sides in seated[:1]
    ]


# One condition.


def sides_answer(summary: Summary) -> Answer | None:
    if not summary.sides:
        return None
    sides, *others = summary.sides
    noun = noun_of(sides)
    remedy = (
        "the learned bot's copies disagree" if sides.copies_differ else "that takes more --games"
    )
    if summary.outcomes.fairness.is_seldom_won:
        remedy = "too few games had a winner"
    headline = {
        "tilted": f"Yes: the game is {verdict_in_words(sides)}.",
        "fair": f"No: every {noun} has a fair chance.",
        "undecided": f"Undecided: {remedy}.",
        None: NO_VERDICT,
    }[sides.verdict]
    between = f"between {sides.bot} bots" if sides.bot else "at mixed tables"
    fair = f", where {percent(sides.fair_share)} is fair" * (not summary.is_for_points)
    return brief(
        "sides",
        f"Is any {noun} favoured?",
        headline,
        f"In {counted(sides.games, 'game')} {between}, {range_in_words(summary)}{fair}.",
        trust=second_opinions(sides, others, "the game is", verdict_in_words)
        + seats_caveat([summary]),
    )


def sides_section(summary: Summary) -> Section:
    tables = summary.sides
    noun, show = noun_of(tables[0]), points if summary.is_for_points else lambda r: rate(r, "mean")
    names = dict.fromkeys(name for sides in tables for name in sides.results.index)
    rows = [["Verdict", *(sides.verdict or "none" for sides in tables)]]
    rows += ([name_of(n), *(cell_or_dash(t.results, n, show) for t in tables)] for n in names)
    rows.append(["Games", *(number(sides.games) for sides in tables)])
    header = ["Played by", *(sides.bot or "mixed tables" for sides in tables)]
    table = DataTable(f"{measure_of(summary).capitalize()} by {noun}", header, rows)
    notes = [method(summary), "The grey band is the tolerance." * bool(tables[0].verdict)]
    return Section("sides", f"Each {noun}", [sides_chart(summary)], [table], [" ".join(notes)])


def sides_chart(summary: Summary) -> Chart:
    sides, what = summary.sides[0], measure_of(summary).capitalize()
    ranked = sides.results.sort_values("mean", ascending=False, kind="stable")
    level = ranked.index.difference([*sides.favoured, *sides.disfavoured])
    chart = charts.forest(
        f"{what} by {noun_of(sides)}",
        {"": ranked.rename(name_of)},
        f"{what}, with 95% intervals that hold together",
        line=(sides.fair_share, "fair share"),
        share=not summary.is_for_points,
        noise=list(map(name_of, level)),
    )
    if sides.verdict:
        ends = sides.fair_share - sides.band, sides.fair_share + sides.band
        chart.axes[0].axvspan(*ends, color="#ececec", zorder=0)
    return chart


# Several conditions.


def compared_sides_answer(comparison: Comparison) -> Answer | None:
    sided = [summary for summary in comparison.summaries if summary.sides]
    judged = [summary for summary in sided if summary.sides[0].verdict]
    if not sided:
        return None
    noun, (side, rows) = noun_of(sided[0].sides[0]), next(iter(side_groups(comparison).items()))
    question = f"Which setting gives every {noun} a fair chance?"
    moved = extent(comparison, rows, lambda row: figure(sided[0], row))
    detail = f"For {side}, the {'edge' if sided[0].is_for_points else 'win rate'} is {moved}."
    if not judged:
        return brief("sides-compared", question, NO_VERDICT, detail)
    fair, undecided, tilted = (
        [summary for summary in judged if summary.sides[0].verdict == verdict]
        for verdict in ("fair", "undecided", "tilted")
    )
    best = min(fair or undecided or judged, key=doubt)
    if len(fair) == len(comparison.summaries):
        headline = "All of them do."
    elif fair:
        headline = f"{phrase(best)} does: {range_in_words(best)}."
    else:
        opening = "Undecided, though" if undecided else "None does, though"
        closest = phrase(best)[0].lower() + phrase(best)[1:]
        headline = f"{opening} {closest} comes closest: {range_in_words(best)}."
    are_alike = len({summary.condition.players for summary in judged}) == 1 < len(judged)
    if are_alike and comparison.first.sides and not comparison.has_changed(SIDE):
        detail = f"No setting clearly changes how any {noun} fares."
        if len(tilted) == len(judged):
            tilt = verdict_in_words(judged[0].sides[0])
            headline = f"None does: with {cited(judged[0])}, for one, the game is {tilt}."
    verdicts = {"Fair": fair, "Undecided": undecided, "Tilted": tilted}
    return brief(
        "sides-compared",
        question,
        headline,
        detail,
        *(f"{name}: {some_of(comparison, chosen)}." for name, chosen in verdicts.items() if chosen),
        trust=seats_caveat(judged),
    )


def doubt(summary: Summary) -> float:
    """Give the most that a side may be from its share."""
    sides = summary.sides[0]
    return float((sides.results - sides.fair_share).abs().max(axis=None))


def side_groups(comparison: Comparison) -> dict[str, pd.DataFrame]:
    """Give each side's results over the conditions, starting with the side that moves most."""
    sided = (summary for summary in comparison.summaries if summary.sides)
    groups = by_condition(sided, lambda summary: summary.sides[0].results.rename(name_of))
    return most_moved_first(groups)


def compared_sides_section(comparison: Comparison) -> Section:
    sided = [summary for summary in comparison.summaries if summary.sides]
    first = sided[0]
    noun, what = noun_of(first.sides[0]), measure_of(first).capitalize()

    def cells(summary: Summary) -> dict[str, str]:
        sides = summary.sides[0]
        figures = {name_of(name): figure(summary, row) for name, row in sides.results.iterrows()}
        return {"Verdict": sides.verdict or "none", "Games": number(sides.games)} | figures

    scale, unit = (1, "") if first.is_for_points else (100, " (%)")
    shares = [scale * summary.sides[0].fair_share for summary in sided]
    line = (shares[0], "fair share") if max(shares) - min(shares) < 0.05 else None
    groups = {name: scale * rows for name, rows in side_groups(comparison).items()}
    most = len(charts.COLOURS)
    title = f"{what} by {noun}" + f", for the {most} that move most" * (len(groups) > most)
    chart = conditions_chart(comparison, title, groups, what + unit, line)
    table = conditions_table(f"{what} by {noun} and condition", sided, cells)
    section = Section("sides-compared", f"Each {noun}", [chart], [table], [method(first)])
    return with_differences(section, comparison, SIDE, name_of, noun)
