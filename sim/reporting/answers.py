"""The answers that a report opens with, in a designer's words."""

from typing import NamedTuple

from sim.analysis.bubbles import PERIODS, RATIO
from sim.analysis.distributions import histogram, percentiles
from sim.analysis.fairness import Fairness
from sim.analysis.line_ups import NOBODY
from sim.reporting.wording import counted, listed, mean, number, percent, rate, roughly
from sim.summary.markets import Markets
from sim.summary.whole import Summary

HOPELESS = 1e9  # Games. Past this, an estimate of how many would decide a verdict is only noise.


class Answer(NamedTuple):
    topic: str
    question: str
    headline: str
    details: list[str]


def answers(summary: Summary) -> list[Answer]:
    found = [seats(summary), bots(summary), length(summary), bubbles(summary)]
    return [answer for answer in found if answer]


def seats(summary: Summary) -> Answer:
    judged, tolerance = summary.outcomes.fairness, summary.manifest.experiment.tolerance
    wins = judged.seats["win"]
    best, worst = wins.idxmax(), wins.iloc[::-1].idxmin()
    band = f"{counted(tolerance, 'point')} of the fair share, {percent(judged.fair_share)}"
    extremes = (
        f"seat {best} wins {rate(judged.seats.loc[best])} and seat {worst} wins "
        f"{rate(judged.seats.loc[worst])}"
    )
    basis = f"In {counted(judged.games, 'game')} between {judged.bot} bots, {extremes}."
    if judged.verdict == "tilted":
        headline = f"Yes: the seats are tilted, towards seat {best} and against seat {worst}."
        details = [basis, f"To be fair, every seat must be within {band}."]
    elif judged.verdict == "fair":
        headline, details = "No: the seats are fair.", [basis, f"Every seat is within {band}."]
    elif judged.verdict == "undecided":
        headline, details = "Undecided.", [basis, what_would_decide(summary, judged, band)]
    elif len(wins) == 1 or summary.manifest.sheet.cooperative:
        headline = f"The seats do not compete. The table wins {rate(judged.seats.iloc[0])}."
        details = []
    else:
        headline = "No verdict: no game had the same bot in every seat."
        details = [f"Over all games, {extremes}, but unequal bots can hide a favoured seat."]
    return Answer("seats", "Is any seat favoured?", headline, details + second_opinions(summary))


def what_would_decide(summary: Summary, judged: Fairness, band: str) -> str:
    if judged.fair_share == 0:
        return "Nobody won a game, so the seats were not put to the test."
    needed = (judged.games_to_decide or 0) * summary.sample.games / judged.games
    if needed > HOPELESS:
        return f"A seat lies on the edge of {band}. More games are unlikely to settle it."
    games = roughly(max(needed, summary.sample.games + 1))
    return f"A run of about {games} games should show whether every seat is within {band}."


def second_opinions(summary: Summary) -> list[str]:
    judged, others = summary.outcomes.fairness, summary.outcomes.other_fairness
    if judged.verdict is None:
        return []
    differing = [
        f"{verdict_in_words(other)} between {other.bot} bots"
        for other in others
        if other.verdict != "undecided" and disagrees(judged, other)
    ]
    undecided = [other.bot for other in others if other.verdict == "undecided"]
    notes = []
    if differing:
        notes.append(f"Another bot gives another verdict: {listed(differing)}.")
    elif agreeing := [other.bot for other in others if other.verdict != "undecided"]:
        notes.append(f"Tables of {listed(agreeing)} give the same verdict.")
    if undecided and judged.verdict != "undecided":
        notes.append(f"Tables of {listed(undecided)} leave it undecided.")
    return notes


def disagrees(judged: Fairness, other: Fairness) -> bool:
    """Two tilted verdicts differ only if the first one's best seat is clearly not the second's."""
    if judged.verdict != other.verdict:
        return True
    favoured = other.seats.loc[judged.seats["win"].idxmax()]
    return bool(favoured["family_high"] < other.seats["family_low"].max())


def verdict_in_words(judged: Fairness) -> str:
    if judged.verdict == "tilted":
        return f"tilted towards seat {judged.seats['win'].idxmax()}"
    return judged.verdict or "none"


def bots(summary: Summary) -> Answer | None:
    found = summary.outcomes
    if not found.has_mixed_tables:
        return None
    ranked = found.bots.sort_values("win", ascending=False, kind="stable")
    close = ranked.index[ranked["family_high"] >= ranked["family_low"].iloc[0]]
    if len(close) == 1:
        headline = f"The {close[0]} bot wins most."
    else:
        headline = f"These games do not separate {listed(close)}."
    rates = listed(f"{bot} {rate(row)}" for bot, row in ranked.iterrows())
    details = [f"For each seat that it holds at a mixed table: {rates}."]
    if summary.manifest.experiment.seating == "fixed":
        details.append("The seats were fixed, so a bot's rate includes the edge of its seat.")
    return Answer("bots", "Which way of playing wins?", headline, details)


def length(summary: Summary) -> Answer:
    found, games, unit = summary.outcomes, summary.sample.games, summary.manifest.sheet.round_name
    rounds = found.measures.loc["rounds"]
    headline = f"{mean(rounds)} {unit}s on average."
    details = [
        f"Nine in ten last {number(rounds['p5'])} to {number(rounds['p95'])} {unit}s, and the "
        f"longest took {number(rounds['max'])}. "
        f"The win is shared in {percent(found.ties / games)} of games."
    ]
    if found.unfinished:
        limit = summary.manifest.experiment.rules["max_moves"]
        headline += f" {number(found.unfinished)} of {counted(games, 'game')} never finished."
        details.append(
            f"Those were stopped at {limit:,} moves (max_moves). Nobody won them, and they count "
            "in every figure as they stood."
        )
    return Answer("length", "How long is a game?", headline, details)


def bubbles(summary: Summary) -> Answer | None:
    markets, unit = summary.markets, summary.manifest.sheet.round_name
    if markets is None:
        return None
    overall = markets.overall
    what = "traced games" if len(markets.goods) == 1 else "traced games, for each good"
    how_often = f"{rate(overall, 'bubble', 'bubble_')} of the {what}"
    details = [
        f"A bubble is {PERIODS} {unit}s running with the price of {' or '.join(markets.goods)} "
        f"at least {RATIO} times its value. There is one in {how_often}."
    ]
    alone = markets.by_sole_bot.drop(NOBODY, errors="ignore").sort_values("bubble", kind="stable")
    if len(markets.by_sole_bot) > 1 and len(alone):
        rates = (f"{bot} {rate(row, 'bubble', 'bubble_')}" for bot, row in alone.iterrows())
        details.append(f"With one bot in every seat: {listed(rates)}.")
    if overall["bubble"] > 0:
        details += [timing(markets, unit), *gainers(markets, summary)]
    headline = bubbly_company(markets) or f"In {percent(overall['bubble'])} of the {what}."
    return Answer("bubbles", "When do prices bubble?", headline, details)


def bubbly_company(markets: Markets) -> str | None:
    """Names the bot whose presence goes most clearly with bubbles, if any's does."""
    rates = markets.by_company.unstack("is_seated")
    if len(rates["share"].columns) < 2:
        return None
    clear_by = (rates["family_low", True] - rates["family_high", False]).dropna()
    if not (clear_by > 0).any():
        return None
    bot = clear_by.idxmax()
    present, absent = (
        rate(markets.by_company.loc[bot, seated], "share") for seated in (True, False)
    )
    return f"Most often with {bot} at the table: in {present} of games, against {absent} without."


def timing(markets: Markets, unit: str) -> str:
    start, burst = (percentiles(histogram(markets.timing, m))["p50"] for m in ("start", "burst"))
    starts = f"Half of first bubbles start by {unit} {number(start)}"
    if markets.overall["has_burst"] == 0:
        return f"{starts}, and none burst."
    share = rate(markets.overall, "has_burst", "has_burst_")
    return f"{starts}. Of them all, {share} burst, half of those by {unit} {number(burst)}."


def gainers(markets: Markets, summary: Summary) -> list[str]:
    during = markets.gains[markets.gains.index.get_level_values("in_bubble").to_numpy(bool)]
    if during.empty:
        return []
    during, sheet = during.droplevel("in_bubble"), summary.manifest.sheet
    best, worst = during["mean"].idxmax(), during["mean"].idxmin()
    if not during.loc[best, "low"] > during.loc[worst, "high"]:
        return [f"These games do not show that one {markets.gainers} gains more than another."]
    who = "seat " if markets.gainers == "seat" else ""
    return [
        f"In a bubble {sheet.round_name}, against the table's mean, {who}{best} does best, at "
        f"{mean(during.loc[best], sign='+')} {sheet.score_unit}, and {who}{worst} worst, at "
        f"{mean(during.loc[worst], sign='+')}."
    ]
