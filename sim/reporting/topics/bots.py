"""Which way of playing wins?"""

from collections import defaultdict

import numpy as np
import pandas as pd

from sim.analysis.bots import AHEAD, cycle, meeting_matrix
from sim.analysis.comparison import BOT, Comparison
from sim.analysis.line_ups import MOST_SEATINGS, SEATING
from sim.analysis.summary import Summary
from sim.config.seating import Seater
from sim.reporting import charts
from sim.reporting.blocks import Answer, DataTable, Section, brief
from sim.reporting.charts import MEAN, MOST_ROWS, WIN, Chart
from sim.reporting.conditions import (
    axes_of,
    by_condition,
    cited,
    conditions_chart,
    conditions_table,
    extent,
    layout,
    measure_names,
    most_moved_first,
    some_of,
    with_differences,
)
from sim.reporting.format import (
    DASH,
    cell_or_dash,
    listed,
    number,
    percent,
    points,
    rate,
    short_rate,
    teller,
)

MOST_NAMED = 5


# One condition.


def bots_answer(summary: Summary) -> Answer | None:
    outcomes = summary.outcomes
    if not outcomes.has_mixed_tables:
        return None
    by_points, unit = summary.is_for_points, summary.manifest.game_info.score_unit
    ranked = standings(summary, by_points)
    close = may_be_best(ranked)
    if len(close) == 1:
        headline = f"The {close[0]} bot {verb_for(by_points)} most."
    else:
        headline = (
            f"Undecided: allowing for luck, the best could be any of {listed(close, MOST_NAMED)}."
        )
    show = points if by_points else rate
    rates = listed((f"{bot} {show(row)}" for bot, row in ranked.iterrows()), MOST_NAMED)
    rates += f" {unit} a game" * by_points
    details = [f"For each seat that it holds at a mixed table: {rates}."]
    may_cycle = is_ranked(summary) and not by_points  # Head to head goes by rank.
    if may_cycle and (circle := cycle(summary.head_to_head, list(ranked.index))):
        beats = " beats ".join([*circle, circle[0]])
        if summary.ranking["tier"][circle[0]] == 1:
            headline = f"No bot is best: {beats}."
        else:
            details.append(f"Among the weaker bots, {beats}.")
    trust = []
    if not summary.is_contest:
        trust = ["A table shares its result, so these rates lie closer than whole teams'."]
    elif summary.manifest.experiment.seating == "fixed":
        trust = ["The seats were fixed, so a bot's rate includes the edge of its seat."]
    return brief("bots", "Which way of playing wins?", headline, *details, trust=trust)


def standings(summary: Summary, by_points: bool) -> pd.DataFrame:
    """Give the bots' mean points or win rates, best first."""
    table = summary.outcomes.bot_points if by_points else summary.outcomes.bots
    return table.sort_values("mean" if by_points else "win", ascending=False, kind="stable")


def may_be_best(ranked: pd.DataFrame) -> pd.Index:
    """List the bots that are not surely behind the first. One with no interval is not."""
    return ranked.index[~(ranked["family_high"] < ranked["family_low"].iloc[0])]


def verb_for(by_points: bool) -> str:
    return "scores" if by_points else "wins"


def is_ranked(summary: Summary) -> bool:
    """Tell whether to rank the bots. Two need no ranking beyond their win rates."""
    return summary.is_contest and len(summary.outcomes.bots_in_company) > 2


def bots_section(summary: Summary) -> Section:
    outcomes = summary.outcomes
    labels, by_bot = list(outcomes.bots.index), outcomes.measures_by_bot
    rows = [["Win rate", *(rate(outcomes.bots.loc[bot]) for bot in labels)]]
    for measure, name in measure_names(summary).items():
        if measure in by_bot.index:
            show = teller(measure, outcomes.switches)
            rows.append([name, *(cell_or_dash(by_bot, (measure, bot), show) for bot in labels)])
    rows.append(["Games", *(number(outcomes.bots.loc[bot, "games"]) for bot in labels)])
    table = DataTable("For each seat held at a mixed table", ["Bot", *labels], rows)
    note = "A bot's rate depends on its company: it holds for these rivals, not for any table."
    chart = bot_points_chart(summary) if summary.is_for_points else bots_chart(summary)
    section = Section("bots", "Bots", [chart], [table], [note])
    if summary.is_contest:
        section.tables.append(head_to_head_table(summary))
        section.notes.append(
            "Head to head counts every two seats of different bots at a table. A tie or an "
            "unfinished game counts half."
        )
    if is_ranked(summary):
        section.charts.append(head_to_head_chart(summary))
        section.tables.append(ranking_table(summary))
        section.notes.append(
            "Bots share a tier unless all of one group clearly beat all of the other. The mix is "
            "the way to draw a bot by lot that no bot beats; a rating's interval takes it as given."
        )
    if Seater(summary.experiment).count <= MOST_SEATINGS:
        section.tables.append(seatings_table(summary))
    else:
        section.notes.append(
            'Too many seatings to list. In Python: win_rates(["seating", "seat"]).'
        )
    return section


def head_to_head_table(summary: Summary) -> DataTable:
    order, meetings = list(summary.ranking.index), summary.head_to_head.to_dict("index")
    rows = (
        [bot, *(rate(meetings[bot, r], AHEAD) if (bot, r) in meetings else DASH for r in order)]
        for bot in order
    )
    return DataTable("Head to head: finishes ahead of", ["Bot", *order], rows)


def ranking_table(summary: Summary) -> DataTable:
    rows = (
        [str(bot), number(row["tier"]), rate(row, "rating"), percent(row["mix"])]
        for bot, row in summary.ranking.iterrows()
    )
    return DataTable(
        "Ranking", ["Bot", "Tier", "Finishes ahead of the mix", "Share of the mix"], rows
    )


def seatings_table(summary: Summary) -> DataTable:
    rates = summary.win_rates([SEATING, "seat"]).to_dict("index")
    seats = range(1, summary.condition.players + 1)
    rows = (
        [seating, number(rates[seating, 1]["games"]), *(rate(rates[seating, s]) for s in seats)]
        for seating in sorted({seating for seating, _ in rates})
    )
    header = ["Bots, from seat 1 on", "Games", *(f"Seat {seat}" for seat in seats)]
    return DataTable("Win rates in every seating", header, rows, folded=True)


def bots_chart(summary: Summary) -> Chart:
    ranked = summary.outcomes.bots.sort_values("win", ascending=False, kind="stable")
    return charts.forest(
        "Win rate by bot",
        {"": ranked[WIN]},
        "Win rate, with 95% interval",
        line=(summary.outcomes.mean_win, "fair share" if summary.is_contest else "the mean"),
        share=True,
    )


def bot_points_chart(summary: Summary) -> Chart:
    what, groups = (
        f"Mean {summary.manifest.game_info.score_unit}",
        {"": standings(summary, True)[MEAN]},
    )
    label = f"{what} a game, with 95% interval"
    return charts.forest(f"{what} by bot", groups, label, line=None, share=False)


def head_to_head_chart(summary: Summary) -> Chart:
    order = list(summary.ranking.index[:MOST_ROWS])
    edge = 100 * meeting_matrix(summary.head_to_head, AHEAD, order, np.nan) - 50
    cells = pd.DataFrame(edge, pd.Index(order, name="Bot"), pd.Index(order, name="Rival"))
    beats = meeting_matrix(summary.head_to_head, "beats", order, 0)
    return charts.heat_map(
        "How often each bot finishes ahead of each rival",
        cells[::-1],
        "Percentage points above 50%. In a blank cell, neither clearly wins",
        centred=True,
        noise=(beats + beats.T == 0)[::-1],
    )


# Several conditions.


def compared_bots_answer(comparison: Comparison) -> Answer | None:
    mixed = [summary for summary in comparison.summaries if summary.outcomes.has_mixed_tables]
    if not mixed:
        return None
    leads, verb = defaultdict(list), verb_for(comparison.is_for_points)
    for summary in mixed:
        leads[clear_best(standings(summary, comparison.is_for_points))].append(summary)
    details = [
        f"{bot or 'No bot'} clearly {verb} most with {some_of(comparison, chosen)}."
        for bot, chosen in leads.items()
    ]
    named = [bot for bot in leads if bot]
    if tuned := best_knobs(comparison):
        return brief("rivals", "Which way of playing wins?", *tuned, *details)
    if len(leads) == 1:
        where = " with rival bots" * (len(mixed) < len(comparison.summaries))
        who = f"The {named[0]} bot {verb} most" if named else f"No bot clearly {verb} most"
        headline, details = f"{who} in {'every' if named else 'any'} condition{where}.", []
    elif named[1:]:
        headline = f"That depends: {listed(named, MOST_NAMED)} each come first in some conditions."
    else:
        where = some_of(comparison, leads[named[0]])
        headline = f"Only {named[0]} ever clearly {verb} most, which it does with {where}."
    if comparison.has_changed(BOT):
        bot, rows = next(iter(bot_groups(comparison).items()))
        what = (
            f"mean {mixed[0].manifest.game_info.score_unit}"
            if comparison.is_for_points
            else "win rate"
        )
        show = points if comparison.is_for_points else lambda row: short_rate(row, "mean")
        details.insert(0, f"The {what} of {bot} is {extent(comparison, rows, show)}.")
    return brief("rivals", "Which way of playing wins?", headline, *details)


def bot_groups(comparison: Comparison) -> dict[str, pd.DataFrame]:
    """Give each bot's results over the conditions, starting with the bot that moves most."""
    groups = by_condition(
        comparison.summaries,
        lambda s: s.outcomes.bot_points[MEAN] if comparison.is_for_points else s.outcomes.bots[WIN],
    )
    return most_moved_first(groups)


def clear_best(ranked: pd.DataFrame) -> str | None:
    return ranked.index[0] if len(may_be_best(ranked)) == 1 else None


def best_knobs(comparison: Comparison) -> list[str]:
    """Name the best setting and those that may be as good, if only one bot's knobs are swept."""
    owners = {name.rpartition(".")[0] for name in axes_of(comparison)}
    choices = comparison.first.experiment.distinct_bots
    swept = [bot for key in ("label", "name") for bot in choices if {getattr(bot, key)} == owners]
    seated = [s for s in comparison.summaries if swept and swept[0].label in s.outcomes.bots.index]
    if not seated:
        return []
    bot, rows = swept[0].label, comparison.differences
    gains = rows[(rows["kind"] == BOT) & (rows["name"] == bot)].set_index("condition")
    gains = gains[["low", "high"]].reindex([s.condition.condition for s in seated], fill_value=0)
    by_points = comparison.is_for_points
    column, show = ("mean", points) if by_points else ("win", short_rate)
    best = max(seated, key=lambda summary: standings(summary, by_points)[column][bot])
    floor = gains["low"][best.condition.condition]
    close = [s for s in seated if s is not best and gains["high"][s.condition.condition] >= floor]
    figure = show(standings(best, by_points).loc[bot])
    lines = [f"{bot} {verb_for(by_points)} most with {cited(best)}: {figure}."]
    if close:
        lines += [
            f"Allowing for luck, it may do as well with {some_of(comparison, close)}.",
            "The best of several close rates tends to be flattered, so confirm it with another "
            "--seed.",
        ]
    return lines


def compared_bot_points_section(comparison: Comparison) -> Section:
    def cells(summary: Summary) -> dict[str, str]:
        return {str(bot): points(row) for bot, row in summary.outcomes.bot_points.iterrows()}

    what = f"Mean {comparison.first.manifest.game_info.score_unit}"
    table = conditions_table(f"{what} by bot and condition", comparison.summaries, cells)
    chart = conditions_chart(comparison, f"{what} by bot", bot_groups(comparison), what)
    return with_differences(Section("rivals", "Bots", [chart], [table]), comparison, BOT, str)


def compared_bots_section(comparison: Comparison) -> Section:
    if comparison.is_for_points:
        return compared_bot_points_section(comparison)

    def cells(summary: Summary) -> dict[str, str]:
        return {bot: short_rate(row) for bot, row in summary.outcomes.bots.to_dict("index").items()}

    rates = conditions_table("Win rate by bot and condition", comparison.summaries, cells)
    section = Section("rivals", "Bots", compared_bots_charts(comparison), [rates])
    return with_differences(section, comparison, BOT, str)


def compared_bots_charts(comparison: Comparison) -> list[Chart]:
    groups = by_condition(comparison.summaries, lambda summary: 100 * summary.outcomes.bots[WIN])
    groups = most_moved_first(groups)
    shares = [100 * summary.outcomes.mean_win for summary in comparison.summaries]
    line = (shares[0], "fair share") if max(shares) - min(shares) < 0.05 else None
    names = list(groups)[: 1 if len(groups) == 2 else 4]
    each = [{name: groups[name]} for name in names] if layout(comparison) == "heat" else [groups]
    return [
        conditions_chart(comparison, "Win rate by bot", shown, "Win rate (%)", line)
        for shown in each
    ]
