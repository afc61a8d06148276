"""The report's figures, drawn from a summary."""

import math

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from sim.analysis import distributions, rivals
from sim.analysis.line_ups import NOBODY
from sim.analysis.sums import where
from sim.reporting import charts
from sim.reporting.charts import COLOURS, GREY, Chart, text
from sim.runs.manifest import GameSheet
from sim.summary.contests import Shape
from sim.summary.markets import Markets
from sim.summary.whole import Summary

WIN, MEAN = ["win", "low", "high"], ["mean", "low", "high"]
MOST_ROWS, MOST_PANELS = 40, 6
STILL_GOING = 0.1  # The share of games that must reach a round for its mean price to be drawn.


def seats(summary: Summary) -> Chart:
    judged = summary.outcomes.fairness
    tables = [judged, *summary.outcomes.other_fairness][: len(COLOURS)]
    title = "with one bot in every seat" if judged.bot else "at mixed tables"
    title += ", in the games that somebody won" * any(own.leaves_games_out for own in tables)
    figure = charts.chart(f"Win rate by seat, {title}", 3.7)
    axes, handles = charts.plain_axes(figure), []
    for style, table in enumerate(tables):
        at = table.seats.index + 0.12 * (style - (len(tables) - 1) / 2)
        name = table.bot or "all games"
        handles.append(charts.dots(axes, at, table.when_won.seats[WIN], style, name, upright=True))
    share, tolerance = judged.when_won.fair_share, summary.manifest.experiment.tolerance
    handles.append(axes.axhline(share, color=GREY, linestyle="--", linewidth=1, gid="fair share"))
    if judged.verdict:
        low, high = max(share - tolerance / 100, 0), min(share + tolerance / 100, 1)
        band = axes.axhspan(low, high, color="#e6e6e6", zorder=0, gid=f"± {tolerance:g} points")
        handles.append(band)
    axes.use_sticky_edges = False
    axes.set(xlabel="Seat", ylabel="Win rate, with 95% interval", xticks=judged.seats.index)
    axes.set_xlim(0.5, len(judged.seats) + 0.5)
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(charts.as_percent)
    charts.legend(figure, handles)
    return figure


def table_wins(rates: pd.DataFrame) -> Chart:
    label = "Win rate, with 95% interval"
    return charts.forest("How often the table wins", {"": rates[WIN]}, label, line=None, share=True)


def bots(summary: Summary) -> Chart:
    ranked = summary.outcomes.bots.sort_values("win", ascending=False, kind="stable")
    return charts.forest(
        "Win rate by bot",
        {"": ranked[WIN]},
        "Win rate, with 95% interval",
        line=(summary.outcomes.mean_win, "fair share" if summary.is_contest else "the mean"),
        share=True,
    )


def lengths(summary: Summary) -> Chart:
    times = distributions.histogram(summary.outcomes.counts, "rounds")
    unit = f"{summary.manifest.sheet.round_name.capitalize()}s"
    return charts.histogram("Length of a game", {"": times}, unit, "games")


def scores(summary: Summary) -> Chart:
    times = distributions.histogram(summary.outcomes.counts, "score")
    unit = summary.manifest.sheet.score_unit.capitalize()
    return charts.histogram("Final scores", {"": times}, unit, "seats")


def head_to_head(summary: Summary) -> Chart:
    order = list(summary.ranking.index[:MOST_ROWS])
    edge = 100 * rivals.matrix(summary.head_to_head, rivals.AHEAD, order, np.nan) - 50
    cells = pd.DataFrame(edge, pd.Index(order, name="Bot"), pd.Index(order, name="Rival"))
    return charts.heat_map(
        "How often each bot finishes ahead of each rival",
        cells[::-1],
        "Points above 50%. A ring marks a clear win",
        centred=True,
        marked=rivals.matrix(summary.head_to_head, "beats", order, 0)[::-1],
    )


def leaders(shape: Shape) -> Chart:
    return charts.curves(
        "How often the leader goes on to win",
        {"": 100 * shape.leaders[WIN]},
        ("Share of the game played (%)", "Leader's win rate (%), with 95% band"),
        line=(100 * shape.base_rate, "a seat picked blindly"),
    )


def spread(shape: Shape, measure: str, title: str, label: str) -> Chart:
    return charts.histogram(
        title, {"": distributions.histogram(shape.counts, measure)}, label, "games"
    )


def picks(rates: pd.DataFrame) -> Chart:
    return charts.forest(
        "How often each item is taken when offered"
        + f": the first {MOST_ROWS} of {len(rates)}" * (len(rates) > MOST_ROWS),
        {"": rates[["pick_rate", "low", "high"]].head(MOST_ROWS)},
        "Pick rate, with 95% interval",
        line=None,
        share=True,
    )


def bubbles_by_good(markets: Markets) -> Chart:
    rows = pd.concat([markets.any_good.to_frame("At least one").T, markets.by_good.rename(str)])
    return charts.forest(
        "How often each good has a bubble",
        {"": rows[["share", "low", "high"]]},
        "Share of the games in which it has a price, with 95% interval",
        line=None,
        share=True,
    )


def bubbles_by_line_up(markets: Markets) -> Chart:
    rows, title = markets.by_line_up, "How often each line-up has a bubble"
    if len(rows) > MOST_ROWS:
        rows = pd.concat([rows.head(MOST_ROWS // 2), rows.tail(MOST_ROWS // 2)])
        title += f": the highest and lowest of {len(markets.by_line_up):,}"
    return charts.forest(
        title,
        {"": rows[["bubble", "bubble_low", "bubble_high"]]},
        f"Share of {markets.counted_as}s, with 95% interval",
        line=None,
        share=True,
    )


def prices(markets: Markets, sheet: GameSheet) -> Chart:
    tables = list(markets.by_sole_bot.index)
    tables = ([bot for bot in tables if bot != NOBODY] or tables)[:MOST_PANELS]
    columns = min(len(tables), 2)
    rows = math.ceil(len(tables) / columns)
    goods = markets.goods[0] if len(markets.goods) == 1 else "all goods"
    figure = charts.chart(f"Mean price and value of {goods}, with 95% bands", 1.3 + 1.7 * rows)
    first = None
    for panel, bot in enumerate(tables):
        axes = charts.plain_axes(figure, rows, columns, panel + 1, sharex=first, sharey=first)
        first, handles = first or axes, []
        for measure, colour, dashes in (("price", COLOURS[4], "-"), ("value", COLOURS[0], "--")):
            path = where(markets.paths, measure=measure, sole_bot=bot).sort_index()
            path = path[path["games"] >= STILL_GOING * path["games"].max()]
            rounds = path.index.get_level_values("round")
            handles += axes.plot(rounds, path["mean"], dashes, color=colour, gid=measure)
            axes.fill_between(rounds, path["low"], path["high"], color=colour, alpha=0.2, lw=0)
        axes.set_title(f"All {text(bot, 20)}" if bot else "Mixed tables", fontsize=10)
        axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
        if panel + columns >= len(tables):
            axes.set_xlabel(text(sheet.round_name.capitalize()))
    axes.set_ylim(bottom=min(axes.get_ylim()[0], 0))
    figure.supylabel(text(sheet.score_unit.capitalize()), fontsize=10)
    charts.legend(figure, handles)
    return figure


def bubble_timing(markets: Markets, sheet: GameSheet) -> Chart:
    times = {f"{m}s": distributions.histogram(markets.timing, m) for m in ("start", "burst")}
    seen = {name: counts for name, counts in times.items() if len(counts)}
    title = f"When a {markets.counted_as}'s first bubble {' and '.join(seen)}"
    return charts.histogram(title, seen, sheet.round_name.capitalize(), "those bubbles")


def gains(markets: Markets, sheet: GameSheet) -> Chart:
    rows, unit = markets.gains[["difference", "low", "high"]], sheet.round_name
    return charts.forest(
        f"Who gains: bubble {unit}s against other {unit}s",
        {"": rows.rename(index="Seat {}".format) if markets.gainers == "seat" else rows},
        f"Extra gain in a bubble {unit} ({sheet.score_unit}), with 95% interval",
        line=(0, f"as in other {unit}s"),
        share=False,
    )
