"""When do prices bubble, and who gains?"""

import math

import pandas as pd

from sim.analysis.bubbles import PERIODS, RATIO, SIZES, Markets
from sim.analysis.line_ups import NOBODY
from sim.analysis.summary import Summary
from sim.config.schema import GameInfo
from sim.reporting import charts
from sim.reporting.blocks import Answer, DataTable, Section, brief
from sim.reporting.charts import COLOURS, MOST_PANELS, MOST_ROWS, Chart, text
from sim.reporting.format import cell_or_dash, change, counted, listed, mean, number, rate, shown
from sim.stats import distributions
from sim.stats.differences import is_clear
from sim.stats.distributions import histogram, percentiles
from sim.stats.sums import where

SIZE_NAMES = {
    "rad": "RAD: how far price is from value, as a share of the mean value",
    "rd": "RD: the same with its sign, so that under-pricing counts against it",
    "amplitude": "Amplitude: the range of price less value, as a share of the mean value",
    "boom": "Boom: the longest run with price above value",
    "turnover": "Turnover: the share of prices that were paid",
}
STILL_GOING = 0.1  # The share of games that must reach a round for its mean price to be drawn.


def bubbles_answer(summary: Summary) -> Answer | None:
    markets, unit = summary.markets, summary.manifest.game_info.round_name
    if markets is None:
        return None
    overall, note = markets.overall, summary.manifest.game_info.market_note
    how_often = f"{rate(markets.any_good, 'share')} of games"
    company = bubbly_company(markets, summary.manifest.experiment.tolerance / 100)
    good = "a good" if markets.has_many_goods else markets.goods[0]
    details = [
        f"A bubble is {PERIODS} {unit}s running with the price of {good} at least {RATIO} times "
        "its value."
    ]
    if markets.has_many_goods:
        headline = f"In {how_often}, at least one of the {len(markets.goods)} goods has a bubble."
        details.append(
            f"One good in one game is a market, and {rate(overall, 'bubble', 'bubble_')} of "
            "markets have a bubble. The shares below are of markets."
        )
        details += filter(None, [note, company])
    else:
        headline = company or f"In {how_often}."
        if company:
            details[0] = f"{details[0].removesuffix('.')}, and there is one in {how_often}."
    alone = markets.by_sole_bot.drop(NOBODY, errors="ignore").sort_values("bubble", kind="stable")
    if len(markets.by_sole_bot) > 1 and len(alone):
        rates = (f"{bot} {rate(row, 'bubble', 'bubble_')}" for bot, row in alone.iterrows())
        details.append(f"With one bot in every seat: {listed(rates)}.")
    if overall["bubble"] > 0:
        details += [timing(markets, unit), *gainers(markets, summary)]
    return brief("bubbles", "When do prices bubble?", headline, *details)


def bubbly_company(markets: Markets, tolerance: float) -> str | None:
    """Name the bot whose presence goes most clearly with bubbles, if by over the tolerance."""
    rates = markets.by_company.unstack("is_seated")
    if len(rates["share"].columns) < 2:
        return None
    clear_by = (rates["family_low", True] - rates["family_high", False]).dropna()
    if not (clear_by > tolerance).any():
        return None
    bot = clear_by.idxmax()
    present, absent = (
        rate(markets.by_company.loc[bot, seated], "share") for seated in (True, False)
    )
    shares = f"in {present} of {markets.counted_as}s, against {absent} without"
    return f"Most often with {bot} at the table: {shares}."


def timing(markets: Markets, unit: str) -> str:
    start, burst = (percentiles(histogram(markets.timing, m))["p50"] for m in ("start", "burst"))
    starts = f"Half of first bubbles start by {unit} {number(start)}"
    if markets.overall["has_burst"] == 0:
        return f"{starts}, and none burst."
    share = rate(markets.overall, "has_burst", "has_burst_")
    return f"{starts}. Of them all, {share} burst, half of those by {unit} {number(burst)}."


def gainers(markets: Markets, summary: Summary) -> list[str]:
    if markets.are_gains_swamped:
        return ["Who gains from a bubble is not shown: a few games' scores swamp all the rest."]
    info, who = summary.manifest.game_info, "seat " if markets.gainers == "seat" else ""
    unit, ranked = info.round_name, markets.gains.sort_values("difference", ascending=False)
    if ranked.empty:
        return [f"Who gains is not shown: no line-up has enough {unit}s with and without a bubble."]
    if not is_clear(ranked).any():
        return [
            f"No {markets.gainers} clearly gains more in a bubble {unit} than in other {unit}s."
        ]
    gains = listed(
        f"{who}{name} {mean(row, 'difference', sign='+')}"
        for name, row in ranked[is_clear(ranked)].iterrows()
    )
    return [
        f"Gains on the table's mean in a bubble {unit}, less those in other {unit}s with the same "
        f"line-up, in {info.score_unit}: {gains}."
    ]


# The section, with its tables and charts.


def bubbles_section(summary: Summary, markets: Markets) -> Section:
    info = summary.manifest.game_info
    charts = [prices_chart(markets, info)]
    sizes = ([SIZE_NAMES[name], mean(markets.overall, name, f"{name}_")] for name in SIZES)
    tables = [DataTable(f"Mispricing in a mean {markets.counted_as}", ["Measure", "Mean"], sizes)]
    if markets.has_many_goods:
        charts.insert(0, goods_chart(markets))
    notes = [
        f"From the first {counted(summary.sample.traced, 'game')} (--trace).",
        info.market_note,
        "The price curves stop once nine games in ten have ended.",
    ]
    if markets.overall["bubble"] > 0:
        charts.append(timing_chart(markets, info))
        if len(markets.gains) and not markets.are_gains_swamped:
            charts.append(gains_chart(markets, info))
            tables.append(gains_table(markets, info.round_name))
        tables.append(winners_table(markets))
        notes.append(
            f"A bubble bursts in the first later {info.round_name} with price at or below value. "
            "Who gains and who wins are associations, not effects: a bubble may come at a stage "
            "of the game that suits a bot, and games with a bubble have other line-ups."
        )
    if len(markets.by_line_up) > 1:
        charts.append(line_ups_chart(markets))
    tables.append(line_ups_table(markets, info.round_name))
    if markets.left_out:
        notes.append(f"Left out, with a mean value of 0: {counted(markets.left_out, 'market')}.")
    return Section("bubbles", "Price bubbles", charts, tables, [note for note in notes if note])


def gains_table(markets: Markets, unit: str) -> DataTable:
    rows = []
    for who, row in markets.gains.iterrows():
        sides = (shown(f"{row[side]:+,.2f}", row[side]) for side in ("mean", "baseline"))
        rows.append([str(who), *sides, change(row, is_rate=False)])
    header = [markets.gainers.capitalize(), f"Bubble {unit}s", f"Other {unit}s", "Difference"]
    return DataTable(f"Gain on the table's mean in a {unit}, with the same line-ups", header, rows)


def winners_table(markets: Markets) -> DataTable:
    rows = []
    for who in markets.wins.index.unique(markets.gainers):
        cells = (cell_or_dash(markets.wins, (bubbled, who), rate) for bubbled in (True, False))
        rows.append([str(who), *cells])
    return DataTable("Win rate", [markets.gainers.capitalize(), "With a bubble", "Without"], rows)


def line_ups_table(markets: Markets, unit: str) -> DataTable:
    share = "Markets with a bubble" if markets.has_many_goods else "Bubble"
    header = ["Line-up", "Games", share, "Of those, burst", f"Burst {unit}", "RAD", "RD"]
    rows = []
    for line_up, row in markets.by_line_up.iterrows():
        rates = (rate(row, name, f"{name}_") for name in ("bubble", "has_burst"))
        means = (
            mean(row, name, f"{name}_") for name in ("burst", "rad", "rd", "amplitude", "boom")
        )
        rows.append([line_up, number(row["games"]), *rates, *means])
    caption = "Bubbles by line-up, whatever its order"
    return DataTable(caption, [*header, "Amplitude", "Boom"], rows, folded=True)


def goods_chart(markets: Markets) -> Chart:
    rows = pd.concat([markets.any_good.to_frame("At least one").T, markets.by_good.rename(str)])
    return charts.forest(
        "How often each good has a bubble",
        {"": rows[["share", "low", "high"]]},
        "Share of the games in which it has a price, with 95% interval",
        line=None,
        share=True,
    )


def line_ups_chart(markets: Markets) -> Chart:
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


def prices_chart(markets: Markets, info: GameInfo) -> Chart:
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
        axes.locator_params("x", nbins=4, integer=True, steps=[1, 2, 5, 10])
        if panel + columns >= len(tables):
            axes.set_xlabel(text(info.round_name.capitalize()))
    axes.set_ylim(bottom=min(axes.get_ylim()[0], 0))
    figure.supylabel(text(info.score_unit.capitalize()), fontsize=10)
    charts.legend(figure, handles)
    return figure


def timing_chart(markets: Markets, info: GameInfo) -> Chart:
    times = {f"{m}s": distributions.histogram(markets.timing, m) for m in ("start", "burst")}
    seen = {name: counts for name, counts in times.items() if len(counts)}
    title = f"When a {markets.counted_as}'s first bubble {' and '.join(seen)}"
    return charts.histogram(title, seen, info.round_name.capitalize(), "those bubbles")


def gains_chart(markets: Markets, info: GameInfo) -> Chart:
    rows, unit = markets.gains[["difference", "low", "high"]], info.round_name
    return charts.forest(
        f"Who gains: bubble {unit}s against other {unit}s",
        {"": rows.rename(index="Seat {}".format) if markets.gainers == "seat" else rows},
        f"Extra gain in a bubble {unit} ({info.score_unit}), with 95% interval",
        line=(0, f"as in other {unit}s"),
        share=False,
    )
