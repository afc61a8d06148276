"""The shapes of picture that reports use, sized so that they can be read on a phone.

matplotlib is slow to import, so that waits until something is drawn.
"""

import io
import math
import textwrap
from collections.abc import Collection
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from sim.errors import without_control_codes
from sim.stats.distributions import is_swamped

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    Chart = Figure
else:
    Axes = Chart = Any

# Okabe and Ito's colours, which the colour-blind can tell apart. Markers differ too, for print.
COLOURS = "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9"
MARKERS = "osD^vP"
GREY, PALE = "#555555", "#999999"
WIDTH = 5.0  # Inches.
MOST_BARS = 60
PARTIAL = "(partial results)"

WIN, MEAN = ["win", "low", "high"], ["mean", "low", "high"]
MOST_ROWS, MOST_PANELS = 40, 6


def as_png(figure: Chart, dpi: int = 120) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=dpi)
    return image.getvalue()


def as_percent(share: float, _: object) -> str:
    return f"{round(100 * share, 6):g}%"


def text(words: object, longest: int = 200) -> str:
    """Make a user's text safe to draw: $...$ would be maths, and a control code breaks an SVG."""
    shown = without_control_codes(str(words))
    if len(shown) > longest:
        shown = f"{shown[: longest // 2]}…{shown[1 - longest // 2 :]}"
    return shown.replace("$", r"\$")


def chart(title: str, height: float) -> Chart:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    vars(figure)["_repr_png_"] = partial(as_png, figure)  # So a notebook shows it without pyplot.
    figure.suptitle(text(textwrap.fill(title, 52)), fontsize=11, fontweight="bold")
    return figure


def marked_partial(figure: Chart) -> Chart:
    """Mark a figure's title as partial, since it may be shown far from the page that says so."""
    if not (title := figure.get_suptitle()).endswith(PARTIAL):
        figure.suptitle(f"{title}\n{PARTIAL}", fontsize=11, fontweight="bold")
    return figure


def plain_axes(figure: Chart, *place: int, **shared: Any) -> Axes:
    axes: Axes = figure.add_subplot(*place, **shared)
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_axisbelow(True)
    return axes


def legend(figure: Chart, handles: list[Any], columns: int = 3) -> None:
    """Add a legend. Labels are passed outright, or matplotlib hides those that start with _."""
    labels = [handle.get_gid() for handle in handles]
    columns = min(columns, max(60 // (max(map(len, labels)) + 6), 1))
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)


def dots(
    axes: Axes,
    at: Any,
    rows: pd.DataFrame,
    style: int,
    name: str,
    *,
    upright: bool,
    colour: str = "",
) -> Any:
    """Draw a dot and an interval for each row, whose columns are the estimate, low and high."""
    middle, low, high = rows.to_numpy(float).T
    colour = colour or COLOURS[style % len(COLOURS)]
    (axes.vlines if upright else axes.hlines)(at, low, high, color=colour, linewidth=1.6)
    x, y = (at, middle) if upright else (middle, at)
    (line,) = axes.plot(
        x, y, MARKERS[style % len(MARKERS)], color=colour, markersize=5, clip_on=False
    )
    line.set_gid(text(name, 24))
    return line


# The kinds of chart.


def forest(
    title: str,
    groups: dict[str, pd.DataFrame],
    label: str,
    *,
    line: tuple[float, str] | None,
    share: bool,
    noise: Collection[object] = (),
) -> Chart:
    """Draw named rows down the side, each with a dot and an interval for each group.

    The rows that `noise` names get no colour.
    """
    names = pd.Index(list(dict.fromkeys(name for rows in groups.values() for name in rows.index)))
    labels = [text(textwrap.fill(str(name), 36), 110) for name in names]
    lines = max((each.count("\n") + 1 for each in labels), default=1)
    row = max(0.2 if len(names) > 12 else 0.32, 0.11 * len(groups), 0.17 * lines)
    figure, step = chart(title, 1.7 + len(names) * row), min(0.25, 0.7 / max(len(groups), 1))
    axes, handles = plain_axes(figure), []
    for style, (group, rows) in enumerate(groups.items()):
        at = names.get_indexer(list(rows.index)) + step * (style - (len(groups) - 1) / 2)
        is_noise = rows.index.isin(list(noise))
        handles.append(dots(axes, at[~is_noise], rows[~is_noise], style, group, upright=False))
        if is_noise.any():
            dots(axes, at[is_noise], rows[is_noise], style, "", upright=False, colour=PALE)
    handles = handles if len(handles) > 1 else []
    if line:
        handles.append(axes.axvline(line[0], color=GREY, linestyle="--", linewidth=1, gid=line[1]))
    axes.set_yticks(range(len(names)), labels, fontsize=9)
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=text(textwrap.fill(label, 34)))
    axes.grid(color="#e6e6e6")
    axes.locator_params("x", nbins=5, steps=[1, 2, 2.5, 5, 10])
    if share:
        axes.xaxis.set_major_formatter(as_percent)
        axes.set_xlim(0, min(axes.get_xlim()[1], 1))
    if handles:
        legend(figure, handles)
    return figure


def curves(
    title: str,
    groups: dict[str, pd.DataFrame],
    labels: tuple[str, str],
    *,
    line: tuple[float, str] | None,
) -> Chart:
    """Draw each group's estimate and interval against the numbers in its index."""
    figure = chart(title, 3.7)
    axes, handles = plain_axes(figure), []
    for style, (group, rows) in enumerate(groups.items()):
        at, (middle, low, high) = rows.index.sort_values(), rows.sort_index().to_numpy(float).T
        colour, marker = COLOURS[style % len(COLOURS)], MARKERS[style % len(MARKERS)]
        axes.fill_between(at, low, high, color=colour, alpha=0.25, linewidth=0)
        if len(at) == 1:  # A band round one point has no width.
            axes.vlines(at, low, high, color=colour, alpha=0.5, linewidth=1.6)
        look: Any = {"marker": marker, "markersize": 4, "markevery": math.ceil(len(at) / 25)}
        handles += axes.plot(at, middle, color=colour, gid=text(group, 24), **look)
    handles = handles if len(handles) > 1 or any(groups) else []
    if line:
        handles.append(axes.axhline(line[0], color=GREY, linestyle="--", linewidth=1, gid=line[1]))
    axes.set(xlabel=text(textwrap.fill(labels[0], 56)), ylabel=text(textwrap.fill(labels[1], 34)))
    is_whole = all(rows.index.dtype.kind == "i" for rows in groups.values())
    axes.locator_params("x", nbins=7, integer=is_whole, steps=[1, 2, 5, 10])
    axes.grid(color="#e6e6e6")
    if handles:
        legend(figure, handles)
    return figure


def heat_map(
    title: str,
    cells: pd.DataFrame,
    label: str,
    *,
    centred: bool = False,
    marked: Any = None,
    centre: float = 0,
    noise: Any = None,
) -> Chart:
    """Draw cells with their index up the side and their columns below, and ring those `marked`.

    If it is `centred`, the colours part at the `centre`. Cells that `noise` marks get no colour.
    """
    from matplotlib.patches import Rectangle

    figure = chart(title, min(2.3 + 0.3 * len(cells), 5.5))
    axes, values = plain_axes(figure), cells.to_numpy(float)
    reach = max(float(np.nanmax(np.abs(values - centre))), 1e-9)
    scale: Any = {"cmap": "viridis"}
    if centred:
        scale = {"cmap": "PuOr", "vmin": centre - reach, "vmax": centre + reach}
    is_blank = ~np.isfinite(values) | (False if noise is None else np.asarray(noise, bool))
    coloured = np.ma.masked_array(values, is_blank)
    image = axes.imshow(coloured, origin="lower", aspect="auto", interpolation="none", **scale)
    figure.colorbar(image, location="bottom", label=text(textwrap.fill(label, 56)), aspect=30)
    for axis, names in ((axes.xaxis, cells.columns), (axes.yaxis, cells.index)):
        ticks = range(0, len(names), math.ceil(len(names) / 11))
        axis.set_ticks(ticks, [text(names[tick], 40) for tick in ticks], fontsize=8)
        axis.set_label_text(text(names.name, 50))
    if sum(len(tick.get_text()) + 1 for tick in axes.get_xticklabels()) > 56:
        axes.tick_params("x", labelrotation=90)
    is_small = len(cells) <= 16 and len(cells.columns) <= 11
    for (y, x), value in np.ndenumerate(values):
        is_dark = np.mean(np.asarray(image.to_rgba(np.array(value)))[:3]) < 0.5
        ink = "white" if is_dark and not is_blank[y, x] else "black"
        if is_small and math.isfinite(value):
            words = f"{value:z.{0 if abs(value) >= 100 else 1 if reach >= 1 else 2}f}"
            axes.text(x, y, words, ha="center", va="center", fontsize=7, color=ink)
        if marked is not None and marked[y, x]:
            ring = Rectangle((x - 0.43, y - 0.43), 0.86, 0.86, fill=False, color=ink, linewidth=0.8)
            axes.add_artist(ring).set_in_layout(False)
    return figure


def break_even_map(title: str, cells: pd.DataFrame, label: str, noise: Any = None) -> Chart:
    """Draw a heat map, with a line where its values cross zero."""
    from matplotlib.lines import Line2D

    figure, values = heat_map(title, cells, label, centred=True, noise=noise), cells.to_numpy(float)
    if min(values.shape) > 1 and np.nanmin(values) < 0 < np.nanmax(values):
        figure.axes[0].contour(values, [0], colors=COLOURS[2], linewidths=2)
        line = Line2D([], [], color=COLOURS[2], linewidth=2, gid="break-even")
        legend(figure, [line])
    return figure


def histogram(title: str, counts: dict[str, pd.Series], label: str, of: str) -> Chart:
    """Draw the share of each value, from its count. No bar splits a whole number."""
    if any(map(is_swamped, counts.values())) and all(t.index.min() >= 0 for t in counts.values()):
        counts = {name: t.set_axis(np.log10(t.index + 1)) for name, t in counts.items()}
        label += ", as a power of ten"
    values = np.concatenate([times.index.to_numpy(float) for times in counts.values()])
    low, span = values.min(), np.ptp(values)
    if (values == np.rint(values)).all():
        width = max(math.ceil(span / MOST_BARS), 1)
        edges = low - 0.5 + width * np.arange(span // width + 2)
    else:
        edges = np.histogram_bin_edges(values, MOST_BARS)
    figure = chart(title, 2.9)
    axes, handles = plain_axes(figure), []
    for style, (name, times) in enumerate(counts.items()):
        heights = np.histogram(times.index, edges, weights=times / times.sum())[0]
        look: Any = {
            "color": COLOURS[style],
            "fill": style == 0,
            "linewidth": 2 * style,
            "gid": text(name, 24),
        }
        handles.append(axes.stairs(heights, edges, **look))
    axes.set(xlabel=text(textwrap.fill(label, 56)), ylabel=f"Share of {of}")
    axes.locator_params("x", nbins=7, integer=True, steps=[1, 2, 5, 10])
    axes.locator_params("y", nbins=5, steps=[1, 2, 5, 10])
    axes.yaxis.set_major_formatter(as_percent)
    if len(handles) > 1:
        legend(figure, handles)
    return figure
