"""The table and the pictures of what items and factions are worth."""

import itertools
import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from sim.reporting import charts
from sim.reporting.blocks import DataTable
from sim.reporting.format import DASH, change, number, shown
from sim.storage.study_files import ItemWorth, StudyRecord

LOOKS = {
    "strong": ("too strong", charts.COLOURS[4], "^"),
    "fine": ("fine", charts.COLOURS[0], "o"),
    "dead": ("not worth taking", charts.COLOURS[3], "v"),
    "undecided": ("undecided", "#999999", "o"),
}
MOST_NAMED, MOST_WRITTEN = 24, 9  # Points in a scatter, and rows of a matrix.
SPREAD, LINES = 0.6, 19  # Of the gap between two prices; and names that fit one above another.


def worth_tables(study: StudyRecord, most: int | None = None) -> list[DataTable]:
    """Give the table of items, if there are any, without the middle of one that is too long."""
    items = study.items
    if most and len(items) > most:
        items = items[: most // 2] + items[-most // 2 :]

    def cells(item: ItemWorth) -> list[str]:
        worth = change({"difference": item.worth, "low": item.low, "high": item.high}, is_rate=True)
        price = [DASH if item.price is None else number(item.price)] * study.has_prices
        return [item.item, worth, shown(f"{item.taken:.2f}", item.taken), item.verdict, *price]

    header = ["Item", "Worth", "Taken a game", "Verdict", *["Break-even price"] * study.has_prices]
    rows = list(map(cells, items))
    if len(items) < len(study.items):
        rows.insert(
            len(rows) // 2, [f"({len(study.items) - len(items)} more)", *[""] * len(header[1:])]
        )
    return [DataTable("Every item", header, rows)] * bool(rows)


def worth_scatter(
    title: str,
    groups: Mapping[str, pd.DataFrame],
    across: Mapping[str, float],
    labels: tuple[str, str],
) -> charts.Chart:
    """Draw each item's worth over its price, by verdict. Outliers are named first."""
    rows = pd.concat(groups, names=["verdict", "name"]).set_axis(["worth", "low", "high"], axis=1)
    rows = rows.reset_index().assign(price=lambda rows: rows["name"].map(across))
    rows = rows.sort_values("worth", ascending=False)
    gaps = np.diff(np.unique(rows["price"]))
    alike = rows.groupby("price")["price"]
    aside = (alike.cumcount() + 0.5) / alike.transform("size") - 0.5
    rows["x"] = rows["price"] + SPREAD * (gaps.min() if len(gaps) else 1) * aside

    figure = charts.chart(title, 4.6)
    axes, handles = charts.plain_axes(figure), []
    axes.axhline(0, color=charts.GREY, linewidth=0.8)
    for verdict, (name, colour, marker) in LOOKS.items():
        if len(own := rows[rows["verdict"] == verdict]):
            axes.vlines(own["x"], own["low"], own["high"], color=colour, linewidth=1.2)
            handles += axes.plot(
                own["x"], own["worth"], marker, color=colour, markersize=6, gid=name
            )
    axes.margins(x=0.16)
    urgency = rows["verdict"].map({"strong": 0, "dead": 1, "undecided": 2, "fine": 2})
    is_few = len(rows) <= MOST_NAMED
    name_points(axes, rows.loc[urgency[is_few | (urgency < 2)].nsmallest(MOST_NAMED).index])
    axes.set(xlabel=charts.text(labels[0]), ylabel=charts.text(textwrap.fill(labels[1], 40)))
    axes.locator_params("x", integer=all(float(price).is_integer() for price in across.values()))
    axes.grid(color="#eeeeee")
    charts.legend(figure, handles, 4)
    return figure


def name_points(axes: Any, rows: pd.DataFrame) -> None:
    """Write each name beside its point, or below the crowd that lies round zero.

    A name that would overlap another moves further away, and gets a line.
    """
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    line, letter = (top - bottom) / LINES, (right - left) / 58
    taken: list[tuple[float, float, float]] = []
    for row in rows.itertuples():
        name, is_low = charts.text(row.name, 18), row.worth < line
        start = row.x - letter * len(name) / 2 if is_low else row.x + letter
        end = start + letter * (len(name) + 0.5)
        first, step = (min(row.low, 0) - 1.2 * line, -line) if is_low else (row.worth, line)
        y = next(
            y
            for y in itertools.count(first, step)
            if not any(start < b and a < end and abs(y - at) < 0.99 * line for a, b, at in taken)
        )
        taken.append((start - letter, end, y))
        thread = {
            "arrowstyle": "-",
            "color": "#bbbbbb",
            "linewidth": 0.6,
            "relpos": (is_low / 2, 0.5),
        }
        axes.annotate(
            name,
            (row.x, row.worth),
            (start, y),
            fontsize=8,
            fontweight="bold" if row.verdict == "strong" else "normal",
            color=LOOKS[row.verdict][1] if is_low and row.verdict != "dead" else "black",
            va="center",
            bbox={"color": "white", "pad": 0} if is_low else None,
            zorder=3 + 1 / (1 + abs(y)),  # A line to a name passes under those that are nearer.
            arrowprops=None if y == row.worth else thread,
        )
    heights = [y for *_, y in taken] or [bottom + line]
    axes.set_ylim(min(bottom, min(heights) - line), max(top, max(heights) + line))


def match_up_map(title: str, against: Mapping[str, pd.DataFrame], label: str) -> charts.Chart:
    """Draw how often each row beats each column. A cell that may be even gets no colour."""
    names = list(against)
    rate, low, high = (
        100
        * pd.DataFrame({name: rows[end] for name, rows in against.items()})
        .reindex(names)
        .to_numpy()
        for end in range(3)
    )
    figure = charts.chart(title, min(2.4 + 0.32 * len(names), 6))
    axes, is_clear = charts.plain_axes(figure), (low > 50) | (high < 50)
    image = axes.imshow(np.where(is_clear, rate, np.nan), "PuOr_r", vmin=0, vmax=100, aspect="auto")
    figure.colorbar(
        image, location="bottom", label="Percent of games. White may be even", aspect=30
    )
    ticks = [charts.text(name, 14) for name in names]
    axes.set_yticks(range(len(names)), ticks, fontsize=8)
    axes.set_xticks(range(len(names)), ticks, fontsize=8, rotation=45, ha="right")
    axes.set(xlabel=charts.text(f"Against this {label}"))
    for (y, x), value in np.ndenumerate(rate):
        if len(names) <= MOST_WRITTEN and np.isfinite(value):
            ink = "white" if is_clear[y, x] and abs(value - 50) > 28 else "black"
            axes.text(x, y, f"{value:.0f}", ha="center", va="center", fontsize=8, color=ink)
    return figure
