"""The figures that a game declares for itself."""

from sim.analysis.breakdowns import BreakdownTables
from sim.analysis.summary import Summary
from sim.reporting import charts
from sim.reporting.blocks import DataTable, Section
from sim.reporting.charts import MEAN, Chart
from sim.reporting.conditions import measure_names
from sim.reporting.format import DASH, mean, number, rate

FEWEST_GAMES = 0.002  # Of the commonest value's. A rarer one's wide band would hide the rest.


def breakdowns_section(summary: Summary, drawn: list[BreakdownTables]) -> Section:
    names = measure_names(summary)
    fair_share = summary.outcomes.fairness.fair_share if summary.is_contest else None
    return Section(
        "particulars",
        f"More on {summary.manifest.game_info.title}",
        [chart_of(each, names, fair_share) for each in drawn],
        [table_of(each) for each in drawn],
        [f"{each.figure.title}: {each.figure.note}" for each in drawn if each.figure.note],
    )


def chart_of(breakdown: BreakdownTables, names: dict[str, str], fair_share: float | None) -> Chart:
    figure, unit = breakdown.figure, "seats" if breakdown.is_of_seats else "games"
    by = names.get(figure.by, figure.by.capitalize())
    if not figure.of and not breakdown.is_named:
        counts = {name: rows["count"] for name, rows in breakdown.tables.items()}
        return charts.histogram(figure.title, counts, by, unit)
    of = names.get(figure.of, "Win rate" if figure.of == "win" else figure.of or f"Share of {unit}")
    scale, mark = (100, " (%)") if breakdown.is_rate and not breakdown.is_named else (1, "")
    line = (scale * fair_share, "fair share") if figure.of == "win" and fair_share else None
    if breakdown.is_named:
        groups = {name: rows[MEAN].rename(in_words) for name, rows in breakdown.tables.items()}
        label = f"{of}, with 95% interval"
        return charts.forest(figure.title, groups, label, line=line, share=breakdown.is_rate)
    groups = {
        name: scale * rows.loc[rows["games"] >= FEWEST_GAMES * rows["games"].max(), MEAN]
        for name, rows in breakdown.tables.items()
    }
    return charts.curves(figure.title, groups, (by, f"{of}{mark}, with 95% band"), line=line)


def table_of(breakdown: BreakdownTables) -> DataTable:
    values = list(
        dict.fromkeys(value for rows in breakdown.tables.values() for value in rows.index)
    )

    def cell(name: str, value: object) -> str:
        if value not in breakdown.tables[name].index:
            return DASH
        row = breakdown.tables[name].loc[value]
        if "count" in row:
            return number(row["count"])
        return rate(row, "mean") if breakdown.is_rate else mean(row)

    rows = (
        [in_words(value), *(cell(name, value) for name in breakdown.tables)]
        for value in (values if breakdown.is_named else sorted(values))
    )
    header = [breakdown.figure.by, *(name[0].upper() + name[1:] for name in breakdown.tables)]
    return DataTable(breakdown.figure.title, header, rows, folded=True)


def in_words(value: object) -> str:
    return value.replace("_", " ") if isinstance(value, str) else f"{value:g}"
