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
        [chart_of(own, names, fair_share) for own in drawn],
        [table_of(own) for own in drawn],
        [f"{own.figure.title}: {own.figure.note}" for own in drawn if own.figure.note],
    )


def chart_of(found: BreakdownTables, names: dict[str, str], fair_share: float | None) -> Chart:
    figure, unit = found.figure, "seats" if found.is_of_seats else "games"
    by = names.get(figure.by, figure.by.capitalize())
    if not figure.of and not found.is_named:
        counts = {name: rows["count"] for name, rows in found.tables.items()}
        return charts.histogram(figure.title, counts, by, unit)
    of = names.get(figure.of, "Win rate" if figure.of == "win" else figure.of or f"Share of {unit}")
    scale, mark = (100, " (%)") if found.is_rate and not found.is_named else (1, "")
    line = (scale * fair_share, "fair share") if figure.of == "win" and fair_share else None
    if found.is_named:
        groups = {name: rows[MEAN].rename(in_words) for name, rows in found.tables.items()}
        label = f"{of}, with 95% interval"
        return charts.forest(figure.title, groups, label, line=line, share=found.is_rate)
    groups = {
        name: scale * rows.loc[rows["games"] >= FEWEST_GAMES * rows["games"].max(), MEAN]
        for name, rows in found.tables.items()
    }
    return charts.curves(figure.title, groups, (by, f"{of}{mark}, with 95% band"), line=line)


def table_of(found: BreakdownTables) -> DataTable:
    values = list(dict.fromkeys(value for rows in found.tables.values() for value in rows.index))

    def cell(name: str, value: object) -> str:
        if value not in found.tables[name].index:
            return DASH
        row = found.tables[name].loc[value]
        if "count" in row:
            return number(row["count"])
        return rate(row, "mean") if found.is_rate else mean(row)

    rows = (
        [in_words(value), *(cell(name, value) for name in found.tables)]
        for value in (values if found.is_named else sorted(values))
    )
    header = [found.figure.by, *(name[0].upper() + name[1:] for name in found.tables)]
    return DataTable(found.figure.title, header, rows, folded=True)


def in_words(value: object) -> str:
    return value.replace("_", " ") if isinstance(value, str) else f"{value:g}"
