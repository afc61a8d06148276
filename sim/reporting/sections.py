"""What each section of the page shows under its answer: figures, then tables and notes."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import pandas as pd

from sim.analysis.bubbles import SIZES
from sim.analysis.line_ups import SEATING
from sim.analysis.rivals import AHEAD
from sim.reporting import figures, own_figures
from sim.reporting.answers import is_ranked
from sim.reporting.charts import Chart
from sim.reporting.naming import measure_names
from sim.reporting.reading import worth_reading
from sim.reporting.tables import Table
from sim.reporting.wording import DASH, change, counted, mean, number, percent, rate, shown, teller
from sim.runs.notes import Finding
from sim.runs.seating import Seater
from sim.summary.breakdowns import Broken, breakdowns
from sim.summary.contests import Shape
from sim.summary.markets import Markets
from sim.summary.outcomes import DRAWN, NO_WINNER
from sim.summary.whole import Summary

MOST_SEATINGS = 2000
SIZE_NAMES = {
    "rad": "RAD: how far price is from value, as a share of the mean value",
    "rd": "RD: the same with its sign, so that under-pricing counts against it",
    "amplitude": "Amplitude: the range of price less value, as a share of the mean value",
    "boom": "Boom: the longest run with price above value",
    "turnover": "Turnover: the share of prices that were paid",
}


@dataclass
class Section:
    topic: str
    title: str
    charts: list[Chart]
    tables: list[Table]
    notes: list[str] = field(default_factory=list)
    headline: str = ""
    findings: list[Finding] = field(default_factory=list)
    to_paste: str = ""


def sections(summary: Summary) -> list[Section]:
    found = [seats(summary) if summary.is_contest else table_wins(summary)]
    if summary.outcomes.has_mixed_tables:
        found.append(bots(summary))
    found.append(length(summary))
    if summary.shape:
        found.append(shape(summary, summary.shape))
    if summary.markets:
        found.append(bubbles(summary, summary.markets))
    if len(summary.picks):
        found.append(picks(summary, summary.picks))
    if drawn := [own for own in breakdowns(summary) if any(map(len, own.tables.values()))]:
        found.append(particulars(summary, drawn))
    return [*found, reading(summary)]


def reading(summary: Summary) -> Section:
    table, commands = worth_reading(summary)
    note = "Comebacks and bubbles are sought among the traced games (--trace)."
    notes = [note] * (summary.is_contest or summary.markets is not None)
    return Section("reading", "Games worth reading", [], [table], notes, to_paste=commands)


def particulars(summary: Summary, drawn: list[Broken]) -> Section:
    names = measure_names(summary)
    fair_share = summary.outcomes.fairness.fair_share if summary.is_contest else None
    return Section(
        "particulars",
        f"More on {summary.manifest.sheet.title}",
        [own_figures.chart_of(own, names, fair_share) for own in drawn],
        [own_figures.table_of(own) for own in drawn],
        [f"{own.figure.title}: {own.figure.note}" for own in drawn if own.figure.note],
    )


def seats(summary: Summary) -> Section:
    found = summary.outcomes
    tables = [found.fairness, *found.other_fairness]
    seats = tables[0].seats.index
    rows = [["Verdict", *(table.verdict or "none" for table in tables)]]
    rows += ([f"Seat {n}", *(rate(table.seats.loc[n]) for table in tables)] for n in seats)
    for fact, name in {NO_WINNER: "Nobody wins", DRAWN: "Drawn"}.items():
        if found.how_often(fact)["count"]:
            rows.append([name, *(rate(found.how_often(fact, t.bot), "share") for t in tables)])
    if any(table.leaves_games_out for table in tables):
        rows += (
            [
                f"Seat {n}, when somebody wins",
                *(rate(table.when_won.seats.loc[n]) if table.won else DASH for table in tables),
            ]
            for n in seats
        )
    rows.append(["Games", *(number(table.games) for table in tables)])
    note = (
        "Seats are judged only between equal bots, in the games that somebody won. They are fair "
        "if every seat's interval lies inside the grey band, and tilted if one lies wholly outside "
        "it. For that test the intervals are a little wider than those shown, so that they hold "
        "for all seats at once."
    )
    header = ["Played by", *(table.bot or "mixed tables" for table in tables)]
    table = Table("Win rate by seat", header, rows)
    return Section(
        "seats", "Seats", [figures.seats(summary)], [table], [note] * bool(tables[0].verdict)
    )


def table_wins(summary: Summary) -> Section:
    judged = [summary.outcomes.fairness, *summary.outcomes.other_fairness]
    rates = pd.DataFrame({own.bot or "mixed tables": own.seats.iloc[0] for own in judged}).T
    rows = ([str(bot), number(row["games"]), rate(row)] for bot, row in rates.iterrows())
    table = Table("The table's win rate", ["Played by", "Games", "Win rate"], rows)
    return Section("seats", "Wins", [figures.table_wins(rates)], [table])


def bots(summary: Summary) -> Section:
    found = summary.outcomes
    labels, by_bot = list(found.bots.index), found.measures_by_bot
    rows = [
        ["Win rate", *(rate(found.bots.loc[bot]) for bot in labels)],
        *(
            [
                name,
                *(cell(by_bot, (measure, bot), teller(measure, found.switches)) for bot in labels),
            ]
            for measure, name in measure_names(summary).items()
            if measure in by_bot.index
        ),
        ["Games", *(number(found.bots.loc[bot, "games"]) for bot in labels)],
    ]
    table = Table("For each seat held at a mixed table", ["Bot", *labels], rows)
    note = "A bot's rate depends on its company: it holds for these rivals, not for any table."
    section = Section("bots", "Bots", [figures.bots(summary)], [table], [note])
    if summary.is_contest:
        section.tables.append(head_to_head(summary))
        section.notes.append(
            "Head to head counts every two seats of different bots at a table. A tie or an "
            "unfinished game counts half."
        )
    if is_ranked(summary):
        section.charts.append(figures.head_to_head(summary))
        section.tables.append(ranking(summary))
        section.notes.append(
            "Bots share a tier unless all of one group clearly beat all of the other. The mix is "
            "the way to draw a bot by lot that no bot beats; a rating's interval takes it as given."
        )
    if Seater(summary.experiment).count <= MOST_SEATINGS:
        section.tables.append(seatings(summary))
    else:
        section.notes.append(
            'Too many seatings to list. In Python: win_rates(["seating", "seat"]).'
        )
    return section


def head_to_head(summary: Summary) -> Table:
    order, meetings = list(summary.ranking.index), summary.head_to_head.to_dict("index")
    rows = (
        [bot, *(rate(meetings[bot, r], AHEAD) if (bot, r) in meetings else DASH for r in order)]
        for bot in order
    )
    return Table("Head to head: finishes ahead of", ["Bot", *order], rows)


def ranking(summary: Summary) -> Table:
    rows = (
        [str(bot), number(row["tier"]), rate(row, "rating"), percent(row["mix"])]
        for bot, row in summary.ranking.iterrows()
    )
    return Table("Ranking", ["Bot", "Tier", "Finishes ahead of the mix", "Share of the mix"], rows)


def seatings(summary: Summary) -> Table:
    rates = summary.win_rates([SEATING, "seat"]).to_dict("index")
    seats = range(1, summary.condition.players + 1)
    rows = (
        [seating, number(rates[seating, 1]["games"]), *(rate(rates[seating, s]) for s in seats)]
        for seating in sorted({seating for seating, _ in rates})
    )
    header = ["Bots, from seat 1 on", "Games", *(f"Seat {seat}" for seat in seats)]
    return Table("Win rates in every seating", header, rows, folded=True)


def shape(summary: Summary, found: Shape) -> Section:
    names, unit = measure_names(summary), summary.manifest.sheet.score_unit.capitalize()
    charts = [
        figures.spread(found, "lead_changes", "How often the lead changes", "Changes in a game"),
        figures.spread(found, "margin", "Winning margins", unit),
    ]
    tables = [tails("The fight for the lead", found.measures, names)]
    if len(found.leaders):
        charts.insert(0, figures.leaders(found))
        tables.append(leaders(found))
    note = (
        f"From {counted(found.games, 'traced game')} that somebody won (--trace). The leader "
        "has the best score as a round ends, which says little in a game where early spending pays "
        "later. A shared win has a margin of 0."
    )
    return Section("shape", "The shape of a game", charts, tables, [note])


def leaders(found: Shape) -> Table:
    rows = (
        [
            shown(f"{stage}%", stage / 100),
            rate(found.leaders.loc[stage]),
            percent(clear["share"]),
            rate(clear) if clear["games"] else DASH,
        ]
        for stage, clear in found.clear_leaders.to_dict("index").items()
    )
    header = ["Game played", "Leader wins", "Games with a clear leader", "A clear leader wins"]
    return Table("The leader's chances", header, rows, folded=True)


def tails(
    caption: str, measures: pd.DataFrame, names: dict[str, str], switches: Collection[str] = ()
) -> Table:
    rows = (
        [
            names.get(name, name),
            teller(name, switches)(row),
            *map(number, row[["p5", "p50", "p95", "max"]]),
        ]
        for name, row in measures.iterrows()
    )
    return Table(caption, ["Measure", "Mean", "5%", "Median", "95%", "Most"], rows)


def cell(rows: pd.DataFrame, key: object, show: Callable[[pd.Series], str]) -> str:
    return show(rows.loc[key]) if key in rows.index else DASH


def length(summary: Summary) -> Section:
    found, names = summary.outcomes, measure_names(summary)
    endings = [
        [str(ending).replace("_", " ").capitalize(), number(row["count"]), rate(row, "share")]
        for ending, row in found.endings.iterrows()
    ]
    for name, row in {"drawn": found.ties, "won by nobody": found.no_winner}.items():
        if summary.is_contest:
            endings.append([f"Of all these, {name}", number(row["count"]), rate(row, "share")])
    tables = [
        Table("How games end", ["Ending", "Games", "Share"], endings),
        tails("Over all games and seats", found.measures, names, found.switches),
    ]
    if len(found.lengths_by_sole_bot) > 1:
        rows = (
            [f"All {bot}" if bot else "Mixed", number(row["games"]), mean(row)]
            for bot, row in found.lengths_by_sole_bot.iterrows()
        )
        tables.insert(0, Table("Length by table", ["Table", "Games", names["rounds"]], rows))
    charts = [figures.scores(summary)]
    if found.measures["p5"]["rounds"] < found.measures["max"]["rounds"]:
        charts.insert(0, figures.lengths(summary))
    return Section("length", "Length, endings and scores", charts, tables)


def bubbles(summary: Summary, markets: Markets) -> Section:
    sheet = summary.manifest.sheet
    charts = [figures.prices(markets, sheet)]
    sizes = ([SIZE_NAMES[name], mean(markets.overall, name, f"{name}_")] for name in SIZES)
    tables = [Table(f"Mispricing in a mean {markets.counted_as}", ["Measure", "Mean"], sizes)]
    if markets.has_many_goods:
        charts.insert(0, figures.bubbles_by_good(markets))
    notes = [
        f"From the first {counted(summary.sample.traced, 'game')} (--trace).",
        sheet.market_note,
        "The price curves stop once nine games in ten have ended.",
    ]
    if markets.overall["bubble"] > 0:
        charts.append(figures.bubble_timing(markets, sheet))
        if len(markets.gains) and not markets.are_gains_swamped:
            charts.append(figures.gains(markets, sheet))
            tables.append(bubble_gains(markets, sheet.round_name))
        tables.append(bubble_winners(markets))
        notes.append(
            f"A bubble bursts in the first later {sheet.round_name} with price at or below value. "
            "Who gains and who wins are associations, not effects: a bubble may come at a stage "
            "of the game that suits a bot, and games with a bubble have other line-ups."
        )
    if len(markets.by_line_up) > 1:
        charts.append(figures.bubbles_by_line_up(markets))
    tables.append(bubbles_by_line_up(markets, sheet.round_name))
    if markets.left_out:
        notes.append(f"Left out, with a mean value of 0: {counted(markets.left_out, 'market')}.")
    return Section("bubbles", "Price bubbles", charts, tables, [note for note in notes if note])


def bubble_gains(markets: Markets, unit: str) -> Table:
    rows = (
        [
            str(who),
            *(shown(f"{row[side]:+,.2f}", row[side]) for side in ("mean", "baseline")),
            change(row, is_rate=False),
        ]
        for who, row in markets.gains.iterrows()
    )
    header = [markets.gainers.capitalize(), f"Bubble {unit}s", f"Other {unit}s", "Difference"]
    return Table(f"Gain on the table's mean in a {unit}, with the same line-ups", header, rows)


def bubble_winners(markets: Markets) -> Table:
    rows = (
        [str(who), *(cell(markets.wins, (had_bubble, who), rate) for had_bubble in (True, False))]
        for who in markets.wins.index.unique(markets.gainers)
    )
    return Table("Win rate", [markets.gainers.capitalize(), "With a bubble", "Without"], rows)


def bubbles_by_line_up(markets: Markets, unit: str) -> Table:
    share = "Markets with a bubble" if markets.has_many_goods else "Bubble"
    header = ["Line-up", "Games", share, "Of those, burst", f"Burst {unit}", "RAD", "RD"]
    rows = (
        [
            line_up,
            number(row["games"]),
            *(rate(row, name, f"{name}_") for name in ("bubble", "has_burst")),
            *(mean(row, name, f"{name}_") for name in ("burst", "rad", "rd", "amplitude", "boom")),
        ]
        for line_up, row in markets.by_line_up.iterrows()
    )
    return Table(
        "Bubbles by line-up, whatever its order", [*header, "Amplitude", "Boom"], rows, True
    )


def picks(summary: Summary, rates: pd.DataFrame) -> Section:
    rows = (
        [
            str(item),
            rate(row, "pick_rate"),
            shown(f"{row['taken_per_seat']:.2f}", row["taken_per_seat"]),
            rate(row, "takers_win", "takers_"),
        ]
        for item, row in rates.iterrows()
    )
    table = Table(
        "Pick rates", ["Item", "Taken when offered", "Times a seat takes it", "Takers win"], rows
    )
    notes = [
        f"From the first {counted(summary.sample.traced, 'game')} (--trace).",
        summary.manifest.sheet.items_note,
        "That an item's takers win more does not show that the item wins: it is an association.",
    ]
    return Section("picks", "Pick rates", [figures.picks(rates)], [table], [n for n in notes if n])
