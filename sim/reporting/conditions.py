"""Names, charts and tables for several conditions side by side, whatever the topic."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Literal

import pandas as pd

from sim.analysis.comparison import RUN, WHO_WINS, Comparison
from sim.analysis.outcomes import NO_WINNER
from sim.analysis.pairing import ITEM, TRACED_RATES
from sim.analysis.summary import Summary
from sim.config.parse import value_of
from sim.config.schema import VARIANT, Scalar
from sim.errors import printable
from sim.reporting import charts
from sim.reporting.blocks import DataTable, Section
from sim.reporting.charts import COLOURS, MEAN, MOST_ROWS, Chart
from sim.reporting.format import DASH, change, counted, listed
from sim.stats.differences import is_clear
from sim.stats.intervals import z_for

Groups = dict[str, pd.DataFrame]  # An estimate, low and high, by the number of each condition.
MOST_NAMED = 24  # A grid of more conditions is a heat map, even if its settings are names.
MOST_UNFOLDED, MOST_UNSORTED, MOST_LISTED = 12, 5, 3  # Conditions in a table, figure and sentence.


# Names.


def label(summary: Summary) -> str:
    """Name a condition by its settings, as in: short, head_start=4."""
    return label_of(summary.condition.settings) or "as it is"


def cited(summary: Summary) -> str:
    """Give a condition's label as it stands within a sentence."""
    settings = summary.condition.settings
    if settings.keys() & {VARIANT, RUN} or not settings:
        return f'"{label(summary)}"'
    return listed(label_of({name: value}) for name, value in settings.items())


def label_of(settings: Mapping[str, Scalar]) -> str:
    each = (
        value_of(value) if name in (VARIANT, RUN) else f"{name}={value_of(value)}"
        for name, value in settings.items()
    )
    return printable(", ".join(each))


def phrase(summary: Summary) -> str:
    """Name a condition as the subject of a sentence, as in: A head start of 6."""
    (name, value), *others = summary.condition.settings.items()
    if not others and name in (VARIANT, RUN):
        return f'The {name} "{label(summary)}"'
    if not others and name == "players":
        return f"A table of {counted(summary.condition.players, 'player')}"
    if not others and is_number(value) and re.fullmatch("([a-z]*[a-rt-z](_|$))+", name):
        return f"{'An' if name[0] in 'aeio' else 'A'} {name.replace('_', ' ')} of {value_of(value)}"
    return f"Setting {cited(summary)}"


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def axes_of(comparison: Comparison) -> dict[str, list[Scalar]]:
    """Give each setting that varies, with its values: numbers sorted, and names as given."""
    axes: dict[str, dict[Scalar, None]] = {}
    for summary in comparison.summaries:
        for name, value in summary.condition.settings.items():
            axes.setdefault(name, {})[value] = None
    return {
        name: sorted(values) if all(map(is_number, values)) else list(values)
        for name, values in axes.items()
        if len(values) > 1
    }


def some_of(comparison: Comparison, chosen: Sequence[Summary]) -> str:
    """Name some conditions, or count them if they are too many for a sentence.

    Neighbours along one swept number are joined, as in: head_start 4 to 9.
    """
    axes, count = axes_of(comparison), len(comparison.summaries)
    if len(axes) == 1:
        ((name, values),) = axes.items()
        if is_number(values[0]):
            return f"{name} {spans(values, {s.condition.settings[name] for s in chosen})}"
    if len(chosen) <= (MOST_LISTED if len(axes) == 1 else 1):
        return listed(map(cited, chosen))
    return f"{'all' if len(chosen) == count else f'{len(chosen):,} of the'} {count:,} conditions"


def extent(comparison: Comparison, rows: pd.DataFrame, show: Callable[[pd.Series], str]) -> str:
    """Say where one group's estimates are lowest and highest, to follow the word "is"."""
    by_number = {summary.condition.condition: summary for summary in comparison.summaries}
    least, most = rows["mean"].idxmin(), rows["mean"].idxmax()
    low, high = (f"{show(rows.loc[at])} with {cited(by_number[at])}" for at in (least, most))
    if least == most:
        return f"{show(rows.loc[least])} throughout" if len(rows) > 1 else low
    return f"lowest at {low}, and highest at {high}"


def spans(values: Sequence[Scalar], chosen: Collection[Scalar]) -> str:
    runs = [
        list(map(value_of, run)) for is_in, run in groupby(values, chosen.__contains__) if is_in
    ]
    words = [[f"{run[0]} to {run[-1]}"] if len(run) > 2 else run for run in runs]
    return listed((word for run in words for word in run), most=5)


def is_percentage(summary: Summary, measure: object) -> bool:
    """Tell whether a measure is shown as a percentage, and its changes in percentage points."""
    return measure in (NO_WINNER, *TRACED_RATES, *summary.outcomes.switches)


def is_rate_of(comparison: Comparison, kind: str, name: object) -> bool:
    """Tell whether a difference is one of rates. Who wins may go by points instead."""
    if kind in WHO_WINS:
        return not comparison.is_for_points
    return kind != ITEM and is_percentage(comparison.first, name)


def measure_names(summary: Summary) -> dict[str, str]:
    info, markets = summary.manifest.game_info, summary.markets
    standard = {
        "rounds": f"{info.round_name.capitalize()}s",
        "moves": "Moves",
        "score": f"Score ({info.score_unit})",
    }
    traced = {
        "lead_changes": "Lead changes",
        "margin": f"Winning margin ({info.score_unit})",
        "settled": "Share of the game played when the winner leads for good",
        "leader_50": "Wins by the halfway leader",
        "bubble": f"{markets.counted_as.capitalize() if markets else 'Game'}s with a bubble",
        NO_WINNER: "The share of games that nobody wins",
        "overruled": "Forbidden moves picked",
        "rad": "How far prices stray from value (RAD)",
    }
    stored = {name: name for name in summary.outcomes.measures.index}
    return standard | stored | traced | standard | info.columns


def name_in(summary: Summary, kind: str, name: str) -> str:
    """Name a measure, or how often an item is taken."""
    return (
        f"Times a player takes {name}" if kind == ITEM else measure_names(summary).get(name) or name
    )


# Charts.


def layout(comparison: Comparison) -> Literal["curve", "heat", "forest"]:
    axes = axes_of(comparison)
    are_numbers = all(is_number(values[0]) for values in axes.values())
    if any(not set(axes) <= set(s.condition.settings) for s in comparison.summaries):
        return "forest"
    if len(axes) == 2 and (are_numbers or len(comparison.summaries) > MOST_NAMED):
        return "heat"
    return "curve" if len(axes) == 1 and are_numbers else "forest"


def conditions_chart(
    comparison: Comparison,
    title: str,
    groups: Groups,
    what: str,
    line: tuple[float, str] | None = None,
    *,
    differing: Collection[int] | None = None,
) -> Chart:
    """Draw groups of estimates over the conditions. A heat map shows only the first group.

    It colours the conditions that are `differing`. By default, those are the ones whose intervals
    lie clear of the `line` or, with no line, of the first condition's interval.
    """
    by_number = {summary.condition.condition: summary for summary in comparison.summaries}
    groups, kind = dict(list(groups.items())[: len(COLOURS)]), layout(comparison)
    if kind == "heat":
        name, rows = next(iter(groups.items()))
        title = f"{title}: {name}" if name else title
        return conditions_heat_map(comparison, title, rows, what, line, differing)
    if kind == "curve":
        (axis,) = axes_of(comparison)
        at = {number: summary.condition.settings[axis] for number, summary in by_number.items()}
        groups = {name: rows.rename(index=at) for name, rows in groups.items()}
        return charts.curves(title, groups, (axis, f"{what}, with 95% band"), line=line)
    order = list(by_number)
    if len(order) > MOST_UNSORTED:
        first = next(iter(groups.values())).iloc[:, 0]
        order = list(first.reindex(order).sort_values(ascending=False, kind="stable").index)
    if len(order) > MOST_ROWS:
        title += f": the highest and lowest of {len(order):,}"
        order = order[: MOST_ROWS // 2] + order[-MOST_ROWS // 2 :]
    names = {number: label(by_number[number]) for number in order}
    if len(set(names.values())) < len(names):
        names = {number: f"{number}: {name}" for number, name in names.items()}
    groups = {
        name: rows.loc[[number for number in order if number in rows.index]].rename(index=names)
        for name, rows in groups.items()
    }
    return charts.forest(title, groups, f"{what}, with 95% interval", line=line, share=False)


def conditions_heat_map(
    comparison: Comparison,
    title: str,
    rows: pd.DataFrame,
    what: str,
    line: tuple[float, str] | None,
    differing: Collection[int] | None,
) -> Chart:
    values = rows.iloc[:, 0]
    centre, name = line or (values.iloc[0], "baseline")
    if differing is None:
        low, high = held_together(rows, len(rows))
        floor, ceiling = (centre, centre) if line else (low.iloc[0], high.iloc[0])
        differing = rows.index[(low > ceiling) | (high < floor)]
    reach = (rows["high"] - rows["low"]).max() / 2
    what += f", each good to ± {reach:.2g}" * bool(reach > 0)
    return charts.heat_map(
        title,
        grid(comparison, lambda summary: values.get(summary.condition.condition)),
        f"{what}. A blank cell may differ from the {name if centre else 'baseline'} only by luck",
        centred=True,
        centre=centre,
        noise=grid(comparison, lambda summary: summary.condition.condition not in differing),
    )


def held_together(rows: pd.DataFrame, cells: int) -> tuple[pd.Series, pd.Series]:
    """Stretch some intervals, so that luck alone is unlikely to colour any of a map's `cells`."""
    middle, stretch = rows.iloc[:, 0], z_for(cells) / z_for()
    return middle + stretch * (rows["low"] - middle), middle + stretch * (rows["high"] - middle)


def grid(comparison: Comparison, value: Callable[[Summary], object]) -> pd.DataFrame:
    (side, downs), (foot, acrosses) = axes_of(comparison).items()
    by_place = {
        (s.condition.settings[side], s.condition.settings[foot]): s for s in comparison.summaries
    }
    cells = [
        [value(by_place[y, x]) if (y, x) in by_place else None for x in acrosses] for y in downs
    ]
    index, columns = (
        pd.Index(map(value_of, v), name=n) for n, v in ((side, downs), (foot, acrosses))
    )
    return pd.DataFrame(cells, index, columns, dtype=float)


def by_condition(summaries: Iterable[Summary], table: Callable[[Summary], pd.DataFrame]) -> Groups:
    """Regroup the conditions' tables, so that each row's name has a group over all conditions."""
    rows: dict[str, dict[int, object]] = {}
    for summary in summaries:
        estimates = table(summary)
        for name, values in zip(estimates.index, estimates.to_numpy(), strict=True):
            rows.setdefault(str(name), {})[summary.condition.condition] = values
    return {name: pd.DataFrame.from_dict(row, "index", columns=MEAN) for name, row in rows.items()}


def most_moved_first(groups: Groups) -> Groups:
    spans = {
        name: round(rows["mean"].max() - rows["mean"].min(), 9) for name, rows in groups.items()
    }
    return {name: groups[name] for name in sorted(groups, key=lambda name: -spans[name])}


def differences_chart(
    comparison: Comparison, rows: pd.DataFrame, title: str, *, is_rate: bool
) -> Chart:
    """Draw differences, from rows that each have a `condition` and a `name`."""
    values = rows.set_index("condition")[["difference", "low", "high"]] * (100 if is_rate else 1)
    groups = {
        str(name): values[(rows["name"] == name).to_numpy()] for name in rows["name"].unique()
    }
    what = "Change, in percentage points" if is_rate else "Change"
    first = rows[rows["name"] == rows["name"].iloc[0]]
    differing = set(first["condition"][is_clear(first)])
    return conditions_chart(comparison, title, groups, what, (0, "no change"), differing=differing)


# Tables.


def conditions_table(
    caption: str, summaries: Iterable[Summary], cells: Callable[[Summary], Mapping[str, str]]
) -> DataTable:
    """Make a table with a row for each condition: its settings, and then its cells."""
    rows = [(s.condition.settings, cells(s)) for s in summaries]
    settings, columns = (
        list(dict.fromkeys(key for row in rows for key in row[at])) for at in (0, 1)
    )
    lines = [
        [printable(value_of(values.get(name, DASH))) for name in settings]
        + [texts.get(name, DASH) for name in columns]
        for values, texts in rows
    ]
    return DataTable(caption, settings + columns, lines, folded=len(lines) > MOST_UNFOLDED)


def differences_tables(
    comparison: Comparison, rows: pd.DataFrame, caption: str, heading: Callable[[str], str]
) -> list[DataTable]:
    cells: dict[int, dict[str, str]] = {}
    for row in rows.to_dict("records"):
        is_rate = is_rate_of(comparison, row["kind"], row["name"])
        cells.setdefault(row["condition"], {})[heading(row["name"])] = change(row, is_rate=is_rate)
    changed = [summary for summary in comparison.summaries if summary.condition.condition in cells]
    if not changed:
        return []
    return [conditions_table(caption, changed, lambda s: cells[s.condition.condition])]


def with_differences(
    section: Section,
    comparison: Comparison,
    kind: str,
    heading: Callable[[str], str],
    noun: str = "",
) -> Section:
    """Add the differences of one kind to a section. They get a figure only if one is clear."""
    rows, noun = comparison.changes[comparison.changes["kind"] == kind], noun or kind
    paired, apart = rows[~rows["by_fair_share"]], rows[rows["by_fair_share"]]
    is_rate, unit = not comparison.is_for_points, comparison.first.manifest.game_info.score_unit
    what, unit = (
        ("win rate", "percentage points") if is_rate else (f"mean {unit}", f"{unit} a game")
    )
    if paired["clear"].any():
        named = paired.assign(name=paired["name"].map(heading))
        title = f"Change in {what} by {noun}, against the baseline"
        section.charts.append(differences_chart(comparison, named, title, is_rate=is_rate))
    section.tables += differences_tables(
        comparison, paired, f"Change by {noun}, in {unit}", heading
    )
    section.tables += differences_tables(
        comparison, apart, f"Each {noun}'s {unit} above its fair share", heading
    )
    return section
