"""How long is a game, how does it end, and what are its other measures?"""

from collections.abc import Collection, Mapping

import pandas as pd

from sim.analysis.comparison import MOST_TRACED, TRACED, Comparison
from sim.analysis.pairing import ITEM, TRACED_RATES
from sim.analysis.summary import Summary
from sim.reporting import charts
from sim.reporting.blocks import Answer, DataTable, Section, brief
from sim.reporting.charts import MEAN, Chart
from sim.reporting.conditions import (
    by_condition,
    cited,
    conditions_chart,
    conditions_table,
    differences_chart,
    differences_tables,
    is_percentage,
    measure_names,
    some_of,
)
from sim.reporting.format import DASH, counted, mean, number, percent, rate, shown, teller
from sim.stats import distributions
from sim.stats.sums import MEASURE

FAMILIES = (
    "With one seed, game k of each condition has the same luck, which sharpens a difference. The "
    "intervals of the seats' differences hold for all conditions at once, and so do the bots' and "
    "the other measures'. A change is named at the top only if it stays clear when all of these "
    "must hold at once."
)


# One condition.


def length_answer(summary: Summary) -> Answer:
    outcomes, games = summary.outcomes, summary.sample.games
    unit = summary.manifest.game_info.round_name
    rounds = outcomes.measures.loc["rounds"]
    headline = f"{mean(rounds)} {unit}s on average."
    fewest = f"{number(rounds['p5'])} to " if rounds["p5"] < rounds["p95"] else ""
    details = [
        f"At least nine in ten last {fewest}{counted(rounds['p95'], unit)}, and "
        f"the longest took {number(rounds['max'])}."
    ]
    if len(distributions.histogram(outcomes.counts, "rounds")) == 1 and games > 1:
        headline, details = f"{counted(rounds['max'], unit)} in every game.", []
    by_table = outcomes.lengths_by_sole_bot.dropna()
    if by_table["low"].max() > by_table["high"].min():
        shortest, longest = (
            f"{mean(by_table.loc[bot])} {f'at a table of {bot}' if bot else 'at mixed tables'}"
            for bot in (by_table["mean"].idxmin(), by_table["mean"].idxmax())
        )
        details.insert(0, f"That depends on who plays: from {shortest} to {longest}.")
    if outcomes.unfinished:
        limit = summary.manifest.experiment.rules["max_moves"]
        details.insert(
            0, f"{number(outcomes.unfinished)} of {counted(games, 'game')} never finished."
        )
        details.append(
            f"Unfinished games were stopped at max_moves, {limit:,}. Nobody won them, and they "
            "count in every mean as they stood."
        )
    return brief("length", "How long is a game?", headline, *details)


def length_section(summary: Summary) -> Section:
    outcomes, names = summary.outcomes, measure_names(summary)
    endings = [
        [str(ending).replace("_", " ").capitalize(), number(row["count"]), rate(row, "share")]
        for ending, row in outcomes.endings.iterrows()
    ]
    for name, row in {"drawn": outcomes.ties, "won by nobody": outcomes.no_winner}.items():
        if summary.is_contest:
            endings.append([f"Of all these, {name}", number(row["count"]), rate(row, "share")])
    tables = [
        DataTable("How games end", ["Ending", "Games", "Share"], endings),
        percentiles_table("Over all games and seats", outcomes.measures, names, outcomes.switches),
    ]
    if len(outcomes.lengths_by_sole_bot) > 1:
        rows = (
            [f"All {bot}" if bot else "Mixed", number(row["games"]), mean(row)]
            for bot, row in outcomes.lengths_by_sole_bot.iterrows()
        )
        tables.insert(0, DataTable("Length by table", ["Table", "Games", names["rounds"]], rows))
    charts = [scores_chart(summary)]
    if outcomes.measures["p5"]["rounds"] < outcomes.measures["max"]["rounds"]:
        charts.insert(0, lengths_chart(summary))
    return Section("length", "Length, endings and scores", charts, tables)


def percentiles_table(
    caption: str, measures: pd.DataFrame, names: dict[str, str], switches: Collection[str] = ()
) -> DataTable:
    rows = []
    for name, row in measures.iterrows():
        tails = [DASH] * 4 if name in switches else map(number, row[["p5", "p50", "p95", "max"]])
        rows.append([names.get(name, name), teller(name, switches)(row), *tails])
    return DataTable(caption, ["Measure", "Mean", "5%", "Median", "95%", "Most"], rows)


def lengths_chart(summary: Summary) -> Chart:
    times = distributions.histogram(summary.outcomes.counts, "rounds")
    unit = f"{summary.manifest.game_info.round_name.capitalize()}s"
    return charts.histogram("Length of a game", {"": times}, unit, "games")


def scores_chart(summary: Summary) -> Chart:
    times = distributions.histogram(summary.outcomes.counts, "score")
    unit = summary.manifest.game_info.score_unit.capitalize()
    return charts.histogram("Final scores", {"": times}, unit, "seats")


# Several conditions.


def compared_length_answer(comparison: Comparison) -> Answer:
    unit = comparison.first.manifest.game_info.round_name
    rounds = [
        (summary, summary.outcomes.measures.loc["rounds"]) for summary in comparison.summaries
    ]
    (short, least), (long, most) = (
        end(rounds, key=lambda pair: pair[1]["mean"]) for end in (min, max)
    )
    headline = f"From {mean(least)} to {mean(most)} {unit}s on average."
    details = [f"It is shortest with {cited(short)}, and longest with {cited(long)}."]
    if not comparison.has_changed(MEASURE, "rounds"):
        headline = (
            f"About {mean(rounds[0][1])} {unit}s, with no clear difference between conditions."
        )
        details = []
    lengths = {n for s in comparison.summaries for n in s.outcomes.histograms["rounds"].index[:2]}
    worst, tail = max(rounds, key=lambda pair: pair[1]["p95"])
    details += [f"With {cited(worst)}, one game in twenty lasts {number(tail['p95'])} or more."]
    if len(lengths) == 1:
        headline, details = f"{counted(lengths.pop(), unit)} in every game.", []
    if stalled := [summary for summary in comparison.summaries if summary.outcomes.unfinished]:
        most_stalled = max(summary.outcomes.unfinished for summary in stalled)
        details.insert(
            0,
            f"Up to {counted(most_stalled, 'game')} never finished, and nobody won them, with "
            f"{some_of(comparison, stalled)}.",
        )
    return brief("changes", "How long is a game?", headline, *details)


def compared_measures_section(comparison: Comparison) -> Section:
    names, rows = measure_names(comparison.summaries[-1]), comparison.changes

    def cells(summary: Summary) -> dict[str, str]:
        outcomes = summary.outcomes
        means = {
            names.get(m, m): teller(m, outcomes.switches)(row)
            for m, row in outcomes.measures.to_dict("index").items()
        }
        tails = outcomes.measures.loc["rounds"]
        return {
            names["rounds"]: means[names["rounds"]],
            "5%": number(tails["p5"]),
            "95%": number(tails["p95"]),
            "Longest": number(tails["max"]),
            "Unfinished": number(outcomes.unfinished),
            "Shared wins": number(outcomes.ties["count"]),
        } | means

    section = Section("changes", "Length and other measures", [], [], [FAMILIES])
    if comparison.has_changed(MEASURE, "rounds") or comparison.ask == "rounds":
        section.charts.append(compared_lengths_chart(comparison))
    section.tables.append(conditions_table("Means by condition", comparison.summaries, cells))

    def heading(name: str) -> str:
        return names[name] + ", in percentage points" * is_percentage(comparison.first, name)

    of_all = rows[rows["kind"] == MEASURE]
    section.tables += differences_tables(comparison, of_all, "Change in each mean", heading)
    traced = rows[rows["kind"] == TRACED]
    if len(traced):
        section.tables.append(traced_means(comparison, traced, names))
        section.tables += differences_tables(
            comparison,
            traced,
            "Change in the traced games; rates in percentage points",
            names.__getitem__,
        )
    for name in TRACED_RATES:
        if comparison.has_changed(TRACED, name):
            rates = traced[traced["name"] == name].assign(name="")
            title = f"{names[name]}, against the baseline"
            section.charts.append(differences_chart(comparison, rates, title, is_rate=True))
    section.tables += differences_tables(
        comparison, rows[rows["kind"] == ITEM], "Change in the times that a player takes it", str
    )
    if len(comparison.pairs) > MOST_TRACED:
        section.notes.append(
            f"With more than {MOST_TRACED} conditions, leads and bubbles are compared only on "
            'request, as in results.compare("lead_changes").'
        )
    return section


def traced_means(
    comparison: Comparison, traced: pd.DataFrame, names: Mapping[str, str]
) -> DataTable:
    cells: dict[int, dict[str, str]] = {}
    for row in traced.to_dict("records"):
        baseline = comparison.baselines[row["condition"]].condition.condition
        for condition, value in ((baseline, row["baseline"]), (row["condition"], row["mean"])):
            text = percent(value) if row["name"] in TRACED_RATES else shown(f"{value:,.2f}", value)
            cells.setdefault(condition, {})[names[row["name"]]] = text
    known = [summary for summary in comparison.summaries if summary.condition.condition in cells]
    caption = "Means in the traced games"
    return conditions_table(caption, known, lambda s: cells[s.condition.condition])


def compared_lengths_chart(comparison: Comparison) -> Chart:
    groups = by_condition(comparison.summaries, lambda s: s.outcomes.measures.loc[["rounds"], MEAN])
    unit = comparison.first.manifest.game_info.round_name
    rows = comparison.changes.query("kind == @MEASURE and name == 'rounds'")
    differing = set(rows["condition"][rows["clear"].astype(bool)])
    return conditions_chart(
        comparison, "Length of a game", {"": groups["rounds"]}, f"Mean {unit}s", differing=differing
    )
