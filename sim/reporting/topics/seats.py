"""Is any seat favoured, and is there always a winner?"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from sim.analysis.comparison import SEAT, Comparison
from sim.analysis.outcomes import DRAWN, NO_WINNER
from sim.analysis.points import SeatPoints
from sim.analysis.seats import Fairness
from sim.analysis.summary import Summary
from sim.config.schema import Scalar
from sim.reporting import charts
from sim.reporting.blocks import Answer, DataTable, Section, brief
from sim.reporting.charts import COLOURS, GREY, WIN, Chart
from sim.reporting.conditions import (
    axes_of,
    by_condition,
    cited,
    conditions_chart,
    conditions_table,
    differences_chart,
    differences_tables,
    grid,
    held_together,
    is_number,
    label_of,
    layout,
    phrase,
    some_of,
    spans,
    with_differences,
)
from sim.reporting.format import DASH, counted, listed, number, percent, rate, short_rate
from sim.reporting.topics.changes import MOST_LINES
from sim.reporting.topics.training import what_would_settle
from sim.reporting.topics.trust import second_opinions, verdict_naming
from sim.stats.intervals import two_figures

Judged = Fairness | SeatPoints
NO_VERDICT = (
    "The seats have no verdict, since no game had one bot in every seat. Unequal bots can hide a "
    "favoured seat."
)


# One condition.


def seats_answer(summary: Summary) -> Answer | None:
    judged, tolerance = summary.outcomes.fairness, summary.manifest.experiment.tolerance
    if judged.verdict is None:
        return None
    rates = judged.when_won
    best, worst = rates.seats["win"].idxmax(), rates.seats["win"].iloc[::-1].idxmin()
    band = (
        f"{counted(tolerance, 'percentage point')} of the fair share, {percent(rates.fair_share)}"
    )
    extremes = (
        f"seat {best} wins {rate(rates.seats.loc[best])} and seat {worst} wins "
        f"{rate(rates.seats.loc[worst])}"
    )
    won = " that somebody won" * judged.leaves_games_out
    between = f"{',' * bool(won)} between {judged.bot} bots"
    basis = f"In {counted(rates.games, 'game')}{won}{between}, {extremes}."
    headline = {
        "tilted": f"Yes: the seats are {verdict_in_words(judged)}.",
        "fair": "No: the seats are fair.",
    }.get(judged.verdict) or f"Undecided: {what_would_decide(summary, judged)}."
    return brief(
        "seats",
        "Is any seat favoured?",
        headline,
        *filter(None, [sure_result(summary), basis]),
        f"To be fair, every seat must be within {band}.",
        trust=other_tables(judged, summary.outcomes.other_fairness),
    )


def sure_result(summary: Summary) -> str:
    """Say so if learned bots drew every game, or if one seat won them all."""
    outcomes, judged = summary.outcomes, summary.outcomes.fairness
    if not (judged.verdict and judged.copies) or judged.verdict == "undecided":
        return ""
    if outcomes.how_often(DRAWN, judged.bot)["count"] == judged.games:
        return f"But every game between {judged.bot} bots is drawn."
    winners = list(judged.seats.index[judged.seats["win"] == 1])
    if winners and judged.verdict == "tilted":
        who = f"Seats {listed(winners)} win" if winners[1:] else f"Seat {winners[0]} wins"
        return f"{who} every game between {judged.bot} bots."
    return ""


def winners_answer(summary: Summary) -> Answer | None:
    """Say how often nobody wins and how often a game is drawn, or give None if neither happened."""
    outcomes, bot = summary.outcomes, summary.outcomes.fairness.bot
    if not (outcomes.no_winner["count"] or outcomes.ties["count"]):
        return None

    def in_words(bot: str | None) -> str:
        unwon, drawn = outcomes.how_often(NO_WINNER, bot), outcomes.how_often(DRAWN, bot)
        parts = [f"nobody wins in {rate(unwon, 'share')} of games"] * bool(
            outcomes.no_winner["count"]
        )
        parts += [f"{rate(drawn, 'share')} of games are drawn"] * bool(outcomes.ties["count"])
        return ", and ".join(parts)

    details = []
    if bot and outcomes.fairness.games < summary.sample.games:
        details.append(f"Between {bot} bots, {in_words(bot)}.")
    if outcomes.unfinished:
        unwon = outcomes.no_winner["count"]
        how_many = "All" if outcomes.unfinished == unwon else number(outcomes.unfinished)
        details.append(f"{how_many} of the games with no winner were stopped at max_moves.")
    if outcomes.ties["count"]:
        details.append("In a drawn game, those who tie for first place share the win.")
    return Answer("seats", "Is there always a winner?", f"No: {in_words(None)}.", [], more=details)


def table_wins_answer(summary: Summary) -> Answer:
    """Say how often the table wins a cooperative or solo game, whose seats win or lose as one."""
    first, *others = (
        rate(each.seats.iloc[0])
        + (f" for a table of {each.bot}" if each.bot else " at mixed tables")
        for each in (summary.outcomes.fairness, *summary.outcomes.other_fairness)
    )
    details = [f"With other bots: {listed(others, 4)}."] if others else []
    return Answer("seats", "How often does the table win?", f"{first}.", details)


def what_would_decide(summary: Summary, judged: Fairness) -> str:
    if judged.is_seldom_won:
        return "too few games had a winner to call the seats fair"
    if judged.when_won.copies_differ:
        return "the learned bot's copies disagree on the seats"
    needed = (judged.games_to_decide or 0) * summary.sample.games / judged.games
    if math.isinf(needed):
        return "with no tolerance, no number of games can show that seats are fair"
    games = number(two_figures(max(needed, 2 * summary.sample.games)))
    return f"try about {games} games, or more if a seat is on the edge of fair"


def other_tables(judged: Judged, others: Sequence[Judged]) -> list[str]:
    return second_opinions(judged, others, "the seats are", verdict_in_words)


def verdict_in_words(judged: Judged) -> str:
    return verdict_naming(judged, lambda seats: f"seat{'s' * (len(seats) > 1)} {listed(seats)}")


def seats_section(summary: Summary) -> Section:
    outcomes = summary.outcomes
    tables = [outcomes.fairness, *outcomes.other_fairness]
    seats = tables[0].seats.index
    rows = [["Verdict", *(table.verdict or "none" for table in tables)]]
    rows += ([f"Seat {n}", *(rate(table.seats.loc[n]) for table in tables)] for n in seats)
    for fact, name in {NO_WINNER: "Nobody wins", DRAWN: "Drawn"}.items():
        if outcomes.how_often(fact)["count"]:
            rows.append([name, *(rate(outcomes.how_often(fact, t.bot), "share") for t in tables)])
    if any(table.leaves_games_out for table in tables):
        for n in seats:
            cells = (rate(table.when_won.seats.loc[n]) if table.won else DASH for table in tables)
            rows.append([f"Seat {n}, when somebody wins", *cells])
    rows.append(["Games", *(number(table.games) for table in tables)])
    note = (
        "Seats are judged only between equal bots, in the games that somebody won. They are fair "
        "if every seat's interval lies inside the grey band, and tilted if one lies wholly outside "
        "it. For that test the intervals are a little wider than those shown, so that they hold "
        "for all seats at once."
    )
    header = ["Played by", *(table.bot or "mixed tables" for table in tables)]
    table = DataTable("Win rate by seat", header, rows)
    if not tables[0].verdict:
        return Section("seats", "Seats", [], [table], [NO_VERDICT], folded=True)
    return Section("seats", "Seats", [seats_chart(summary)], [table], [note])


def table_wins_section(summary: Summary) -> Section:
    judged = [summary.outcomes.fairness, *summary.outcomes.other_fairness]
    rates = pd.DataFrame({each.bot or "mixed tables": each.seats.iloc[0] for each in judged}).T
    rows = ([str(bot), number(row["games"]), rate(row)] for bot, row in rates.iterrows())
    table = DataTable("The table's win rate", ["Played by", "Games", "Win rate"], rows)
    return Section("seats", "Wins", [table_wins_chart(rates)], [table])


def seats_chart(summary: Summary) -> Chart:
    judged = summary.outcomes.fairness
    tables = [judged, *summary.outcomes.other_fairness][: len(COLOURS)]
    title = "with one bot in every seat" if judged.bot else "at mixed tables"
    title += ", in the games that somebody won" * any(each.leaves_games_out for each in tables)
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
    axes.locator_params("y", nbins=6, steps=[1, 2, 5, 10])
    axes.yaxis.set_major_formatter(charts.as_percent)
    charts.legend(figure, handles)
    return figure


def table_wins_chart(rates: pd.DataFrame) -> Chart:
    label = "Win rate, with 95% interval"
    return charts.forest("How often the table wins", {"": rates[WIN]}, label, line=None, share=True)


# Several conditions.


def compared_seats_answer(comparison: Comparison) -> Answer | None:
    judged = [s for s in comparison.summaries if s.outcomes.fairness.verdict]
    if not judged:
        return None if comparison.first.is_contest else compared_table_wins_answer(comparison)
    by_verdict = {
        verdict: [s for s in judged if s.outcomes.fairness.verdict == verdict]
        for verdict in ("fair", "undecided", "tilted")
    }
    seldom_won = [s for s in by_verdict["undecided"] if s.outcomes.fairness.is_seldom_won]
    by_verdict["undecided"] = [
        s for s in by_verdict["undecided"] if not s.outcomes.fairness.is_seldom_won
    ]
    best = min(by_verdict["fair"] or by_verdict["undecided"] or judged, key=doubt)
    disputed = [s for s in by_verdict["undecided"] if s.outcomes.fairness.when_won.copies_differ]
    if len(by_verdict["fair"]) == len(comparison.summaries):
        headline = "The seats are fair in every condition."
    elif by_verdict["fair"]:
        headline = f"{phrase(best)} makes the seats fair: {seat_rates_in_words(best)}."
    else:
        wanted = "training" if disputed else "games"
        verdict = (
            f"Undecided: that takes more {wanted}" if by_verdict["undecided"] else "None of these"
        )
        headline = f"{verdict}. {phrase(best)} comes closest: {seat_rates_in_words(best)}."
    details = [
        f"{verdict.capitalize()}: {some_of(comparison, chosen)}."
        for verdict, chosen in by_verdict.items()
        if chosen
    ]
    details += fair_spans(comparison, by_verdict["fair"])
    if disputed:
        details.append(
            f"The learned bot's copies disagree with {some_of(comparison, disputed)}. "
            + what_would_settle(disputed[0])
        )
    if seldom_won:
        details.append(
            f"Undecided, since most games have no winner: {some_of(comparison, seldom_won)}."
        )
    players = listed(dict.fromkeys(s.outcomes.fairness.bot for s in judged), most=4)
    band = counted(best.experiment.tolerance, "percentage point")
    details.append(
        f"Fair means that, between {players} bots, every seat is surely within {band} of its share"
        + " of the games that somebody won"
        * any(s.outcomes.fairness.leaves_games_out for s in judged)
        + "."
    )
    shown = int(0 < len(by_verdict["fair"]) < len(comparison.summaries))
    return Answer(
        "fair", "What makes the seats fair?", headline, details[:shown], more=details[shown:]
    )


def gap(summary: Summary) -> float:
    """Give the least fair seat's distance from the fair share, in the games that somebody won."""
    judged = summary.outcomes.fairness
    return float(judged.when_won.edges["win"].abs().max()) if judged.won else math.nan


def doubt(summary: Summary) -> tuple[bool, float]:
    """Give a sort key: the most that a seat may be out, so that few wins are no advantage."""
    judged = summary.outcomes.fairness
    return judged.is_seldom_won, float(judged.when_won.edges.abs().max(axis=None))


def seat_rates_in_words(summary: Summary) -> str:
    judged = summary.outcomes.fairness
    if not judged.won:
        return "nobody won a game"
    rates = judged.when_won.seats
    words = f"{short_rate(rates.loc[1])} for seat 1"
    if len(rates) > 2:
        ends = rates["win"].idxmin(), rates["win"].idxmax()
        words = "from " + " to ".join(f"{short_rate(rates.loc[s])} for seat {s}" for s in ends)
    if judged.leaves_games_out:
        unwon = short_rate(summary.outcomes.how_often(NO_WINNER, judged.bot), "share")
        words += f" when somebody wins, but nobody wins in {unwon} of games"
    return words


def fair_spans(comparison: Comparison, fair: list[Summary]) -> list[str]:
    """Say where the seats are fair along a grid's last sweep, for each of the other settings."""
    *others, last = (axes := axes_of(comparison)) or [""]
    if not fair or not others or not is_number(axes[last][0]) or comparison.is_between_runs:
        return []
    rows: dict[str, set[Scalar]] = defaultdict(set)
    numbers = {summary.condition.condition for summary in fair}
    for summary in comparison.summaries:
        settings = summary.condition.settings
        values = rows[label_of({name: settings[name] for name in others})]
        values |= {settings[last]} if summary.condition.condition in numbers else set()
    lines = [
        f"With {row}: fair at {last} {spans(axes[last], values)}."
        if values
        else f"With {row}: none is surely fair."
        for row, values in rows.items()
    ]
    return lines if len(lines) <= 2 * MOST_LINES else []


def facts_seen(summaries: Sequence[Summary]) -> list[str]:
    """List which of these any contest had: games with no winner, and drawn games."""
    contests = [summary.outcomes for summary in summaries if summary.is_contest]
    return [fact for fact in (NO_WINNER, DRAWN) if any(each.totals["x"][fact] for each in contests)]


def unmoved_seats_answer(comparison: Comparison) -> Answer | None:
    """Give the verdict on seats that the conditions leave alone, if there is one to give."""
    judged = [summary for summary in comparison.summaries if summary.outcomes.fairness.verdict]
    question = "Is any seat favoured?"
    if all(summary.outcomes.fairness.verdict == "fair" for summary in judged):
        return brief("fair", question, "No: the seats are fair in every condition.")
    if not (tilted := [s for s in judged if s.outcomes.fairness.verdict == "tilted"]):
        return None
    tilt = verdict_in_words(tilted[0].outcomes.fairness)
    detail = f"With {cited(tilted[0])}, the seats are {tilt}."
    return brief("fair", question, "Yes, and no setting clearly changes that.", detail)


def compared_winners_answer(comparison: Comparison) -> Answer | None:
    """Say how the shares of unwon and drawn games vary, or give None if there were none."""
    contests, lines = [s for s in comparison.summaries if s.is_contest], []
    for fact in facts_seen(contests):
        shares = [summary.outcomes.how_often(fact) for summary in contests]
        ends = (end(shares, key=lambda row: row["share"]) for end in (min, max))
        least, most = (short_rate(row, "share") for row in ends)
        what = "that nobody wins" if fact == NO_WINNER else "that are drawn"
        extent = f"is {most}" if least == most else f"runs from {least} to {most}"
        lines.append(f"the share of games {what} {extent}")
    if not lines:
        return None
    others = (f"Also, {line}." for line in lines[1:])
    return brief("fair", "Is there always a winner?", f"No: {lines[0]}.", *others)


def compared_table_wins_answer(comparison: Comparison) -> Answer:
    by_rate = sorted(comparison.summaries, key=lambda s: s.outcomes.fairness.fair_share)
    least, most = (
        f"{short_rate(s.outcomes.fairness.seats.iloc[0])} with {cited(s)}"
        for s in (by_rate[0], by_rate[-1])
    )
    return Answer("fair", "How often does the table win?", f"From {least} to {most}.", [])


def compared_seats_section(comparison: Comparison) -> Section:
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
        rates = {f"Seat {seat}": short_rate(row) for seat, row in seats.items()}
        return {"Games": number(judged.won)} | rates

    rates = conditions_table("Win rate by seat and condition", comparison.summaries, cells)
    note = (
        "Seats are judged only between equal bots, in the games that somebody won. A grey band is "
        "the tolerance: seats are fair if every interval lies inside it, and tilted if one lies "
        "wholly outside."
    )
    if not any(summary.outcomes.fairness.verdict for summary in comparison.summaries):
        section = Section("fair", "Seats", [], [rates], [NO_VERDICT], folded=True)
        return replace(with_differences(section, comparison, SEAT, "Seat {}".format), charts=[])
    section = Section("fair", "Seats", [compared_seats_chart(comparison)], [rates], [note])
    if NO_WINNER in facts and any(s.outcomes.fairness.won for s in comparison.summaries):
        section.charts.append(no_winner_chart(comparison))
        caption = "Win rate by seat, in the games that somebody won"
        section.tables.append(conditions_table(caption, comparison.summaries, cells_when_won))
    return with_differences(section, comparison, SEAT, "Seat {}".format)


def compared_table_wins_section(comparison: Comparison) -> Section:
    def cells(summary: Summary) -> dict[str, str]:
        judged = summary.outcomes.fairness
        return {"Games": number(judged.games), "Win rate": short_rate(judged.seats.iloc[0])}

    rates = conditions_table("The table's win rate by condition", comparison.summaries, cells)
    section = Section("fair", "Wins", [compared_seats_chart(comparison)], [rates])
    rows = comparison.changes.query("kind == @SEAT and name == 1 and not by_fair_share")
    if rows["clear"].any():
        title = "Change in the table's win rate, against the baseline"
        chart = differences_chart(comparison, rows.assign(name=""), title, is_rate=True)
        section.charts.append(chart)
    section.tables += differences_tables(
        comparison, rows, "Change, in percentage points", lambda _: "Win rate"
    )
    return section


def compared_seats_chart(comparison: Comparison) -> Chart:
    summaries, first = comparison.summaries, comparison.first
    if not any(summary.is_contest for summary in summaries):
        wins = by_condition(summaries, lambda s: 100 * s.outcomes.fairness.seats[WIN][:1])
        title = "How often the table wins"
        return conditions_chart(comparison, title, {"": wins["1"]}, "Win rate (%)")
    summaries = [summary for summary in summaries if summary.outcomes.fairness.won]
    if not summaries:
        return no_winner_chart(comparison)
    if layout(comparison) == "heat":
        return seats_heat_map(comparison)
    shares = [100 * summary.outcomes.fairness.when_won.fair_share for summary in summaries]
    is_level = max(shares) - min(shares) < 0.05

    def rates(summary: Summary) -> pd.DataFrame:
        judged = summary.outcomes.fairness.when_won
        wins = judged.seats[WIN] - (0 if is_level else judged.fair_share)
        return 100 * wins.rename("Seat {}".format)

    what, centre = (
        ("Win rate (%)", shares[0]) if is_level else ("Percentage points above own fair share", 0)
    )
    title, groups = f"Win rate by seat{when_won(comparison)}", by_condition(summaries, rates)
    figure = conditions_chart(comparison, title, groups, what, (centre, "fair share"))
    if any(summary.outcomes.fairness.verdict for summary in summaries):
        (axes,), tolerance = figure.axes, first.experiment.tolerance
        span = axes.axhspan if layout(comparison) == "curve" else axes.axvspan
        axes.use_sticky_edges = False
        span(centre - tolerance, centre + tolerance, color="#ececec", zorder=0)
    return figure


def when_won(comparison: Comparison) -> str:
    leaves_out = any(s.outcomes.fairness.leaves_games_out for s in comparison.summaries)
    return ", in the games that somebody won" * leaves_out


def no_winner_chart(comparison: Comparison) -> Chart:
    def share(summary: Summary) -> pd.DataFrame:
        return 100 * summary.outcomes.no_winner[["share", "low", "high"]].to_frame("").T

    groups = by_condition(comparison.summaries, share)
    return conditions_chart(comparison, "How often nobody wins", groups, "Share of games (%)")


def seats_heat_map(comparison: Comparison) -> Chart:
    def edge(summary: Summary) -> float:
        judged = summary.outcomes.fairness
        return float(judged.when_won.edges["win"][1]) if judged.won else math.nan

    def is_level(summary: Summary) -> bool:
        low, high = held_together(
            summary.outcomes.fairness.when_won.edges, len(comparison.summaries)
        )
        return not ((low > 0) | (high < 0)).any()

    is_duel = all(summary.condition.players == 2 for summary in comparison.summaries)
    rates = [s.outcomes.fairness.when_won.seats for s in comparison.summaries]
    reach = 50 * max((rate["high"] - rate["low"]).max() for rate in rates)
    title = "Seat 1 against its fair share" if is_duel else "The seat furthest from its fair share"
    return charts.heat_map(
        title + when_won(comparison),
        100 * grid(comparison, edge if is_duel else gap),
        f"Percentage points of win rate, each good to ± {reach:.2g}. A blank cell may be off only "
        "by luck. A ring marks fair seats",
        centred=True,
        noise=grid(comparison, is_level),
        marked=grid(comparison, lambda s: s.outcomes.fairness.verdict == "fair").to_numpy() == 1,
    )
