"""Does the leader run away with it?"""

from sim.analysis.lead import Shape
from sim.analysis.summary import Summary
from sim.reporting import charts
from sim.reporting.blocks import Answer, DataTable, Section, brief
from sim.reporting.charts import WIN, Chart
from sim.reporting.conditions import measure_names
from sim.reporting.format import DASH, counted, mean, number, percent, rate, shown
from sim.reporting.topics.length import percentiles_table
from sim.stats import distributions


def lead_answer(summary: Summary) -> Answer | None:
    shape, info = summary.shape, summary.manifest.game_info
    if shape is None or shape.leaders.empty:
        return None
    changes, margin = shape.measures.loc["lead_changes"], shape.measures.loc["margin"]
    bot = summary.outcomes.fairness.bot
    games = counted(shape.games, "game") + f" between {bot} bots" * bool(bot)
    games += ", each with a winner" * bool(summary.outcomes.no_winner["count"])
    question = "Does the leader run away with it?"
    margins = (
        f"Half of all wins are by {number(margin['p50'])} {info.score_unit} or less, and one in "
        f"twenty is by {number(margin['p95'])} or more."
    )
    if not shape.is_led_at(50):
        led = percent(shape.clear_leaders["share"][50])
        details = [f"In {games}, the points show a clear leader halfway in {led}.", margins]
        return brief("shape", question, "The points do not tell.", *details)
    details = [
        f"That is from {games}; a seat picked blindly wins {percent(shape.base_rate)}.",
        f"The lead changes {mean(changes)} times a game, and at most "
        f"{counted(changes['p95'], 'time')} in 19 games of 20.",
        margins,
    ]
    headline = f"Whoever leads halfway wins {rate(shape.leaders.loc[50])} of games."
    return brief("shape", question, headline, *details)


def lead_section(summary: Summary, shape: Shape) -> Section:
    names, unit = measure_names(summary), summary.manifest.game_info.score_unit.capitalize()
    charts = [
        spread_chart(shape, "lead_changes", "How often the lead changes", "Changes in a game"),
        spread_chart(shape, "margin", "Winning margins", unit),
    ]
    tables = [percentiles_table("The fight for the lead", shape.measures, names)]
    if len(shape.leaders):
        charts.insert(0, leaders_chart(shape))
        tables.append(leaders_table(shape))
    note = (
        f"From {counted(shape.games, 'traced game')} that somebody won (--trace). The leader "
        "has the best score as a round ends, which says little in a game where early spending pays "
        "later. A shared win has a margin of 0."
    )
    is_telling = len(shape.leaders) > 0 and shape.is_led_at(50)
    return Section("shape", "The shape of a game", charts, tables, [note], folded=not is_telling)


def leaders_table(shape: Shape) -> DataTable:
    rows = (
        [
            shown(f"{stage}%", stage / 100),
            rate(shape.leaders.loc[stage]),
            percent(clear["share"]),
            rate(clear) if clear["games"] else DASH,
        ]
        for stage, clear in shape.clear_leaders.to_dict("index").items()
    )
    header = ["Game played", "Leader wins", "Games with a clear leader", "A clear leader wins"]
    return DataTable("The leader's chances", header, rows, folded=True)


def leaders_chart(shape: Shape) -> Chart:
    return charts.curves(
        "How often the leader goes on to win",
        {"": 100 * shape.leaders[WIN]},
        ("Share of the game played (%)", "Leader's win rate (%), with 95% band"),
        line=(100 * shape.base_rate, "a seat picked blindly"),
    )


def spread_chart(shape: Shape, measure: str, title: str, label: str) -> Chart:
    return charts.histogram(
        title, {"": distributions.histogram(shape.counts, measure)}, label, "games"
    )
