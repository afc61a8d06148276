"""The answers that a report opens with, in a designer's words."""

import math
from typing import NamedTuple

from sim.analysis import distributions
from sim.analysis.bubbles import PERIODS, RATIO
from sim.analysis.differences import is_clear
from sim.analysis.distributions import histogram, percentiles
from sim.analysis.fairness import Fairness
from sim.analysis.line_ups import NOBODY
from sim.analysis.rivals import cycle
from sim.reporting.wording import counted, listed, mean, number, percent, rate
from sim.summary.markets import Markets
from sim.summary.outcomes import DRAWN, NO_WINNER
from sim.summary.precision import two_figures
from sim.summary.whole import Summary


class Answer(NamedTuple):
    topic: str
    question: str
    headline: str
    details: list[str]
    verdict: str = ""
    to_paste: str = ""


def answers(summary: Summary) -> list[Answer]:
    opening = [seats(summary), winners(summary)] if summary.is_contest else [table_wins(summary)]
    found = [*opening, bots(summary), length(summary), shape(summary), bubbles(summary)]
    return [answer for answer in found if answer]


def seats(summary: Summary) -> Answer:
    judged, tolerance = summary.outcomes.fairness, summary.manifest.experiment.tolerance
    rates = judged.when_won
    best, worst = rates.seats["win"].idxmax(), rates.seats["win"].iloc[::-1].idxmin()
    band = f"{counted(tolerance, 'point')} of the fair share, {percent(rates.fair_share)}"
    extremes = (
        f"seat {best} wins {rate(rates.seats.loc[best])} and seat {worst} wins "
        f"{rate(rates.seats.loc[worst])}"
    )
    won = " that somebody won" * judged.leaves_games_out
    between = f"{',' * bool(won)} between {judged.bot} bots"
    basis = f"In {counted(rates.games, 'game')}{won}{between}, {extremes}."
    if judged.verdict == "tilted":
        headline = f"Yes: the seats are {verdict_in_words(judged)}."
        details = [basis, f"To be fair, every seat must be within {band}."]
    elif judged.verdict == "fair":
        headline, details = "No: the seats are fair.", [basis, f"Every seat is within {band}."]
    elif judged.verdict == "undecided":
        headline, details = "Undecided.", [basis, what_would_decide(summary, judged, band)]
    else:
        headline = "No verdict: no game had one bot in every seat."
        details = [f"Over all games{won}, {extremes}, but unequal bots can hide a favoured seat."]
    return Answer("seats", "Is any seat favoured?", headline, details + second_opinions(summary))


def winners(summary: Summary) -> Answer | None:
    """How often nobody wins, and how often a game is drawn. None if neither ever happened."""
    found, bot = summary.outcomes, summary.outcomes.fairness.bot
    if not (found.no_winner["count"] or found.ties["count"]):
        return None

    def in_words(bot: str | None) -> str:
        unwon, drawn = found.how_often(NO_WINNER, bot), found.how_often(DRAWN, bot)
        parts = [f"nobody wins in {rate(unwon, 'share')} of games"] * bool(found.no_winner["count"])
        parts += [f"{rate(drawn, 'share')} of games are drawn"] * bool(found.ties["count"])
        return ", and ".join(parts)

    details = []
    if bot and found.fairness.games < summary.sample.games:
        details.append(f"Between {bot} bots, {in_words(bot)}.")
    if found.unfinished:
        unwon = found.no_winner["count"]
        how_many = "All" if found.unfinished == unwon else number(found.unfinished)
        details.append(f"{how_many} of the games with no winner were stopped at max_moves.")
    if found.ties["count"]:
        details.append("In a drawn game, those who tie for first place share the win.")
    return Answer("seats", "Is there always a winner?", f"No: {in_words(None)}.", details)


def table_wins(summary: Summary) -> Answer:
    """In a cooperative or solo game, whose seats all win or lose as one."""
    first, *others = (
        f"{rate(own.seats.iloc[0])} {f'for a table of {own.bot}' if own.bot else 'at mixed tables'}"
        for own in (summary.outcomes.fairness, *summary.outcomes.other_fairness)
    )
    details = [f"With other bots: {listed(others)}."] if others else []
    return Answer("seats", "How often does the table win?", f"{first}.", details)


def what_would_decide(summary: Summary, judged: Fairness, band: str) -> str:
    if judged.is_seldom_won:
        return "Too few games had a winner to call the seats fair."
    needed = (judged.games_to_decide or 0) * summary.sample.games / judged.games
    if math.isinf(needed):
        return "With no tolerance, no number of games can show that seats are fair."
    games = number(two_figures(max(needed, 2 * summary.sample.games)))
    return (
        f"To tell whether every seat is within {band}, try about {games} games. A seat near "
        "that edge takes more."
    )


def second_opinions(summary: Summary) -> list[str]:
    judged, others = summary.outcomes.fairness, summary.outcomes.other_fairness
    if judged.verdict is None:
        return []
    differing = [
        f"Between {other.bot} bots the seats are {verdict_in_words(other)}."
        for other in others
        if other.verdict != "undecided" and disagrees(judged, other)
    ]
    undecided = [other.bot for other in others if other.verdict == "undecided"]
    notes = []
    if differing:
        notes.append(f"Another bot gives another verdict. {' '.join(differing)}")
    elif agreeing := [other.bot for other in others if other.verdict != "undecided"]:
        notes.append(f"Tables of {listed(agreeing)} give the same verdict.")
    if undecided and judged.verdict != "undecided":
        notes.append(f"Tables of {listed(undecided)} leave it undecided.")
    return notes


def disagrees(judged: Fairness, other: Fairness) -> bool:
    """Two tilted verdicts differ if a seat that one favours, the other disfavours."""
    if judged.verdict != "tilted" or other.verdict != "tilted":
        return judged.verdict != other.verdict
    one_way = set(judged.favoured) & set(other.disfavoured)
    return bool(one_way or set(judged.disfavoured) & set(other.favoured))


def verdict_in_words(judged: Fairness) -> str:
    if judged.verdict != "tilted":
        return judged.verdict or "none"
    sides = ("towards", judged.favoured), ("against", judged.disfavoured)
    return "tilted " + ", and ".join(
        f"{way} seat{'s' * (len(seats) > 1)} {listed(seats)}" for way, seats in sides if seats
    )


def bots(summary: Summary) -> Answer | None:
    found = summary.outcomes
    if not found.has_mixed_tables:
        return None
    ranked = found.bots.sort_values("win", ascending=False, kind="stable")
    close = ranked.index[ranked["family_high"] >= ranked["family_low"].iloc[0]]
    if len(close) == 1:
        headline = f"The {close[0]} bot wins most."
    else:
        headline = f"Undecided: allowing for luck, the best could be any of {listed(close)}."
    rates = listed(f"{bot} {rate(row)}" for bot, row in ranked.iterrows())
    details = [f"For each seat that it holds at a mixed table: {rates}."]
    if is_ranked(summary) and (circle := cycle(summary.head_to_head, list(ranked.index))):
        beats = " beats ".join([*circle, circle[0]])
        if summary.ranking["tier"][circle[0]] == 1:
            headline = f"No bot is best: {beats}."
        else:
            details.append(f"Among the weaker bots, {beats}.")
    if not summary.is_contest:
        details.append("A table shares its result, so these rates lie closer than whole teams'.")
    elif summary.manifest.experiment.seating == "fixed":
        details.append("The seats were fixed, so a bot's rate includes the edge of its seat.")
    return Answer("bots", "Which way of playing wins?", headline, details)


def is_ranked(summary: Summary) -> bool:
    """Two bots need no ranking beyond their win rates."""
    return summary.is_contest and len(summary.outcomes.bots_in_company) > 2


def shape(summary: Summary) -> Answer | None:
    found, sheet = summary.shape, summary.manifest.sheet
    if found is None or found.leaders.empty:
        return None
    changes, margin = found.measures.loc["lead_changes"], found.measures.loc["margin"]
    bot = summary.outcomes.fairness.bot
    games = counted(found.games, "traced game") + f" between {bot} bots" * bool(bot)
    games += ", each with a winner" * bool(summary.outcomes.no_winner["count"])
    question = "Does the leader run away with it?"
    margins = (
        f"Half of all wins are by {number(margin['p50'])} {sheet.score_unit} or less, and one in "
        f"twenty is by {number(margin['p95'])} or more."
    )
    if not found.is_led_at(50):
        led = percent(found.clear_leaders["share"][50])
        details = [f"In {games}, the points show a clear leader halfway in {led}.", margins]
        return Answer("shape", question, "The points do not tell.", details)
    details = [
        f"That is from {games}; a seat picked blindly wins {percent(found.base_rate)}.",
        f"The lead changes {mean(changes)} times a game, and at most "
        f"{counted(changes['p95'], 'time')} in 19 games of 20.",
        margins,
    ]
    headline = f"Whoever leads halfway wins {rate(found.leaders.loc[50])} of games."
    return Answer("shape", question, headline, details)


def length(summary: Summary) -> Answer:
    found, games, unit = summary.outcomes, summary.sample.games, summary.manifest.sheet.round_name
    rounds = found.measures.loc["rounds"]
    headline = f"{mean(rounds)} {unit}s on average."
    fewest = f"{number(rounds['p5'])} to " if rounds["p5"] < rounds["p95"] else ""
    details = [
        f"At least nine in ten last {fewest}{counted(rounds['p95'], unit)}, and "
        f"the longest took {number(rounds['max'])}.",
    ]
    if len(distributions.histogram(found.counts, "rounds")) == 1 and games > 1:
        headline, details = f"{counted(rounds['max'], unit)} in every game.", []
    by_table = found.lengths_by_sole_bot.dropna()
    if by_table["low"].max() > by_table["high"].min():
        shortest, longest = (
            f"{mean(by_table.loc[bot])} {f'at a table of {bot}' if bot else 'at mixed tables'}"
            for bot in (by_table["mean"].idxmin(), by_table["mean"].idxmax())
        )
        details.insert(0, f"That depends on who plays: from {shortest} to {longest}.")
    if found.unfinished:
        limit = summary.manifest.experiment.rules["max_moves"]
        headline += f" {number(found.unfinished)} of {counted(games, 'game')} never finished."
        details.append(
            f"Unfinished games were stopped at max_moves, {limit:,}. Nobody won them, and they "
            "count in every mean as they stood."
        )
    return Answer("length", "How long is a game?", headline, details)


def bubbles(summary: Summary) -> Answer | None:
    markets, unit = summary.markets, summary.manifest.sheet.round_name
    if markets is None:
        return None
    overall, note = markets.overall, summary.manifest.sheet.market_note
    how_often = f"{rate(markets.any_good, 'share')} of the traced games"
    company = bubbly_company(markets, summary.manifest.experiment.tolerance / 100)
    good = "a good" if markets.has_many_goods else markets.goods[0]
    details = [
        f"A bubble is {PERIODS} {unit}s running with the price of {good} at least {RATIO} times "
        "its value."
    ]
    if markets.has_many_goods:
        headline = f"In {how_often}, at least one of the {len(markets.goods)} goods has a bubble."
        details[0] += (
            f" One good in one game is a market, and {rate(overall, 'bubble', 'bubble_')} of "
            "markets have a bubble. The shares below are of markets."
        )
        details += filter(None, [note, company])
    else:
        headline = company or f"In {how_often}."
        details[0] += f" There is one in {how_often}." if company else ""
    alone = markets.by_sole_bot.drop(NOBODY, errors="ignore").sort_values("bubble", kind="stable")
    if len(markets.by_sole_bot) > 1 and len(alone):
        rates = (f"{bot} {rate(row, 'bubble', 'bubble_')}" for bot, row in alone.iterrows())
        details.append(f"With one bot in every seat: {listed(rates)}.")
    if overall["bubble"] > 0:
        details += [timing(markets, unit), *gainers(markets, summary)]
    return Answer("bubbles", "When do prices bubble?", headline, details)


def bubbly_company(markets: Markets, tolerance: float) -> str | None:
    """Names the bot whose presence goes most clearly with bubbles, if by more than a trifle."""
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
    sheet, who = summary.manifest.sheet, "seat " if markets.gainers == "seat" else ""
    unit, ranked = sheet.round_name, markets.gains.sort_values("difference", ascending=False)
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
        f"line-up, in {sheet.score_unit}: {gains}."
    ]
