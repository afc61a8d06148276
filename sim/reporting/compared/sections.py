"""An experiment's sections: a row for each condition, and its differences from the baseline."""

from collections.abc import Callable, Iterable, Mapping

import pandas as pd

from sim.analysis.cells import MEASURE
from sim.reporting.compared import figures
from sim.reporting.compared.answers import facts_seen
from sim.reporting.naming import is_percentage, measure_names
from sim.reporting.sections import Section
from sim.reporting.tables import Table
from sim.reporting.wording import DASH, change, number, percent, short_rate, shown, teller, value_of
from sim.runs.typed import printable
from sim.summary.comparison import BOT, MOST_TRACED, SEAT, TRACED, Comparison
from sim.summary.outcomes import NO_WINNER
from sim.summary.pairing import TRACED_RATES
from sim.summary.whole import Summary

MOST_UNFOLDED = 30
FAMILIES = (
    "With one seed, game k of each condition has the same luck, which sharpens a difference. The "
    "intervals of the seats' differences hold for all conditions at once, and so do the bots' and "
    "the other measures'. A change is named at the top only if it stays clear when all of these "
    "must hold at once."
)


def sections(comparison: Comparison) -> list[Section]:
    has_rivals = any(summary.outcomes.has_mixed_tables for summary in comparison.summaries)
    is_contest = any(summary.is_contest for summary in comparison.summaries)
    opening = seats(comparison) if is_contest else table_wins(comparison)
    return [opening, *([bots(comparison)] if has_rivals else []), measures(comparison)]


def table(
    caption: str, summaries: Iterable[Summary], cells: Callable[[Summary], Mapping[str, str]]
) -> Table:
    """A row for each condition: its settings, and then its cells."""
    rows = [(s.condition.settings, cells(s)) for s in summaries]
    settings, columns = (
        list(dict.fromkeys(key for row in rows for key in row[at])) for at in (0, 1)
    )
    lines = [
        [printable(value_of(own.get(name, DASH))) for name in settings]
        + [found.get(name, DASH) for name in columns]
        for own, found in rows
    ]
    return Table(caption, settings + columns, lines, folded=len(lines) > MOST_UNFOLDED)


def differences(
    comparison: Comparison, rows: pd.DataFrame, caption: str, heading: Callable[[str], str]
) -> list[Table]:
    cells: dict[int, dict[str, str]] = {}
    for row in rows.to_dict("records"):
        is_rate = row["kind"] in (SEAT, BOT) or is_percentage(comparison.first, row["name"])
        cells.setdefault(row["condition"], {})[heading(row["name"])] = change(row, is_rate=is_rate)
    changed = [summary for summary in comparison.summaries if summary.condition.condition in cells]
    return [table(caption, changed, lambda s: cells[s.condition.condition])] if changed else []


def with_differences(
    section: Section, comparison: Comparison, kind: str, heading: Callable[[str], str]
) -> Section:
    rows = comparison.changes[comparison.changes["kind"] == kind]
    paired, apart = rows[~rows["by_fair_share"]], rows[rows["by_fair_share"]]
    if len(paired):
        named = paired.assign(name=paired["name"].map(heading))
        title = f"Change in win rate by {kind}, against the baseline"
        section.charts.append(figures.differences(comparison, named, title, is_rate=True))
    section.tables += differences(comparison, paired, f"Change by {kind}, in points", heading)
    section.tables += differences(
        comparison, apart, f"Each {kind}'s points above its fair share", heading
    )
    return section


def seats(comparison: Comparison) -> Section:
    facts = facts_seen(comparison.summaries)

    def cells(summary: Summary) -> dict[str, str]:
        judged = summary.outcomes.fairness
        basis = {"Verdict": judged.verdict or "none", "Games": number(judged.games)}
        rates = {
            f"Seat {seat}": short_rate(row) for seat, row in judged.seats.to_dict("index").items()
        }
        for fact in facts:
            name = "Nobody wins" if fact == NO_WINNER else "Drawn"
            basis[name] = short_rate(summary.outcomes.how_often(fact, judged.bot), "share")
        return basis | {"Fair share": percent(judged.fair_share)} | rates

    def cells_when_won(summary: Summary) -> dict[str, str]:
        judged = summary.outcomes.fairness
        seats = judged.when_won.seats.to_dict("index") if judged.won else {}
        return {"Games": number(judged.won)} | {
            f"Seat {n}": short_rate(r) for n, r in seats.items()
        }

    rates = table("Win rate by seat and condition", comparison.summaries, cells)
    note = (
        "Seats are judged only between equal bots, in the games that somebody won. A grey band is "
        "the tolerance: seats are fair if every interval lies inside it, and tilted if one lies "
        "wholly outside."
    )
    notes = [note] * any(summary.outcomes.fairness.verdict for summary in comparison.summaries[:1])
    section = Section("fair", "Seats", [figures.seats(comparison)], [rates], notes)
    if NO_WINNER in facts and any(s.outcomes.fairness.won for s in comparison.summaries):
        section.charts.append(figures.no_winner(comparison))
        caption = "Win rate by seat, in the games that somebody won"
        section.tables.append(table(caption, comparison.summaries, cells_when_won))
    return with_differences(section, comparison, SEAT, "Seat {}".format)


def table_wins(comparison: Comparison) -> Section:
    def cells(summary: Summary) -> dict[str, str]:
        judged = summary.outcomes.fairness
        return {"Games": number(judged.games), "Win rate": short_rate(judged.seats.iloc[0])}

    rates = table("The table's win rate by condition", comparison.summaries, cells)
    section = Section("fair", "Wins", [figures.seats(comparison)], [rates])
    rows = comparison.changes.query("kind == @SEAT and name == 1 and not by_fair_share")
    if len(rows):
        title = "Change in the table's win rate, against the baseline"
        section.charts.append(
            figures.differences(comparison, rows.assign(name=""), title, is_rate=True)
        )
    section.tables += differences(comparison, rows, "Change, in points", lambda _: "Win rate")
    return section


def bots(comparison: Comparison) -> Section:
    def cells(summary: Summary) -> dict[str, str]:
        return {bot: short_rate(row) for bot, row in summary.outcomes.bots.to_dict("index").items()}

    rates = table("Win rate by bot and condition", comparison.summaries, cells)
    section = Section("rivals", "Bots", figures.bots(comparison), [rates])
    return with_differences(section, comparison, BOT, str)


def measures(comparison: Comparison) -> Section:
    names, rows = measure_names(comparison.summaries[-1]), comparison.changes

    def cells(summary: Summary) -> dict[str, str]:
        found = summary.outcomes
        means = {
            names.get(m, m): teller(m, found.switches)(row)
            for m, row in found.measures.to_dict("index").items()
        }
        tails = found.measures.loc["rounds"]
        return {
            names["rounds"]: means[names["rounds"]],
            "5%": number(tails["p5"]),
            "95%": number(tails["p95"]),
            "Longest": number(tails["max"]),
            "Unfinished": number(found.unfinished),
            "Shared wins": number(found.ties["count"]),
        } | means

    section = Section(
        "changes", "Length and other measures", [figures.lengths(comparison)], [], [FAMILIES]
    )
    section.tables.append(table("Means by condition", comparison.summaries, cells))

    def heading(name: str) -> str:
        return names[name] + ", in points" * is_percentage(comparison.first, name)

    of_all = rows[rows["kind"] == MEASURE]
    section.tables += differences(comparison, of_all, "Change in each mean", heading)
    traced = rows[rows["kind"] == TRACED]
    if len(traced):
        section.tables.append(traced_means(comparison, traced, names))
        section.tables += differences(
            comparison, traced, "Change in the traced games; rates in points", names.__getitem__
        )
    for name in TRACED_RATES:
        if len(own := traced[traced["name"] == name].assign(name="")):
            section.charts.append(
                figures.differences(
                    comparison, own, f"{names[name]}, against the baseline", is_rate=True
                )
            )
    if len(comparison.pairs) > MOST_TRACED:
        section.notes.append(
            f"With more than {MOST_TRACED} conditions, leads and bubbles are compared only on "
            'request, as in results.compare("lead_changes").'
        )
    return section


def traced_means(comparison: Comparison, traced: pd.DataFrame, names: Mapping[str, str]) -> Table:
    cells: dict[int, dict[str, str]] = {}
    for row in traced.to_dict("records"):
        baseline = comparison.baselines[row["condition"]].condition.condition
        for condition, value in ((baseline, row["baseline"]), (row["condition"], row["mean"])):
            text = percent(value) if row["name"] in TRACED_RATES else shown(f"{value:,.2f}", value)
            cells.setdefault(condition, {})[names[row["name"]]] = text
    known = [summary for summary in comparison.summaries if summary.condition.condition in cells]
    return table("Means in the traced games", known, lambda s: cells[s.condition.condition])
