"""Does it drag, stall or run away?"""

from collections.abc import Iterator

import pandas as pd

from sim.reporting.format import counted, mean, number, percent, rate
from sim.stats import intervals
from sim.storage.study_files import Finding, Verdict
from sim.storage.tables import UNFINISHED
from sim.studies.audit.context import AuditContext
from sim.studies.runs import Run

STALLS, RARE = 0.001, 0.01  # Shares of games: too many unfinished, and surely few.
LONG, DRAGS, FEW_ROUNDS = 2, 0.05, 4  # Twice the median is long. Too many games; too few rounds.
EARLY, RUNS_AWAY = 30, 0.9  # The percentage of a game played, and its leader's win rate.
# If no lead takes its holder this share of the way from a blind pick to a sure win, the victory
# points tell little about who will win.
TELLING = 1 / 3
ESTIMATE = ["share", "low", "high"]


def ask(context: AuditContext) -> Iterator[Finding]:
    yield stalls(context)
    yield drags(context)
    yield from runs_away(context)


def above(estimate: pd.Series, limit: float, verdict: Verdict) -> Verdict:
    if estimate["low"] > limit:
        return verdict
    return "fine" if estimate["high"] < limit else "undecided"


def unfinished(run: Run) -> pd.Series:
    return run.first.outcomes.endings.loc[UNFINISHED]


def stalls(context: AuditContext) -> Finding:
    run, who = context.usual, "default bots"
    verdict: Verdict = "flaw" if unfinished(run)["low"] > STALLS else "suspect"
    if not unfinished(run)["count"]:
        house = context.runs.get("house-bots")
        if house and unfinished(house)["low"] > STALLS:
            run, who = house, "house bots"
        else:
            verdict = "fine" if unfinished(run)["high"] < RARE else "undecided"
    row, limit = unfinished(run), number(run.first.experiment.rules["max_moves"])  # type: ignore[arg-type]
    answer = f"It can stall: {rate(row, 'share')} of games between {who} outlast {limit} moves."
    if not row["count"]:
        answer = (
            f"It did not stall: all {counted(run.first.sample.games, 'game')} between {who} ended."
        )
    return context.finding(
        verdict, answer, run.command, row[ESTIMATE], "the share of games unfinished"
    )


def drags(context: AuditContext) -> Finding:
    """Judge whether too many games are long. A game that counts no rounds is measured in moves."""
    usual = context.usual.first
    has_rounds = usual.outcomes.measures["max"]["rounds"] > 1
    column = "rounds" if has_rounds else "moves"
    unit = usual.manifest.game_info.round_name if has_rounds else "move"
    length, games = usual.outcomes.measures.loc[column], usual.sample.games
    few = FEW_ROUNDS * (1 if has_rounds else context.base.players)
    limit, times = max(LONG * length["p50"], length["p50"] + few), usual.outcomes.histograms[column]
    long = times[times.index > limit].sum()
    tally = {"games": games, "n": games, "nn": games, "x": long, "xn": long, "xx": long}
    share = intervals.shares(pd.DataFrame([tally])).iloc[0]
    verdict, cut_short = above(share, DRAGS, "suspect"), unfinished(context.usual)
    is_hidden = verdict == "fine" and share["high"] + cut_short["share"] >= DRAGS
    verdict = "undecided" if is_hidden else verdict
    openings = {"suspect": "Some games drag.", "fine": "It does not drag."}
    answer = [
        openings.get(verdict, "It may drag."),
        f"A game lasts {mean(length)} {unit}s on average, and {rate(share, 'share')} "
        f"last more than {number(limit)}.",
    ]
    if is_hidden:
        answer.append(f"But {rate(cut_short, 'share')} were stopped at max_moves.")
    return context.finding(verdict, answer, "", share[ESTIMATE], "the share of long games")


def runs_away(context: AuditContext) -> Iterator[Finding]:
    usual, shape = context.usual.first, context.usual.first.shape
    if not context.is_contest:
        return
    is_short = usual.outcomes.measures["p50"]["rounds"] < FEW_ROUNDS
    if is_short or shape is None or shape.leaders.empty:
        answer = f"A runaway leader is looked for only in won games of {FEW_ROUNDS} rounds or more."
        yield context.finding("note", answer, context.usual.command)
        return
    unseen = "Whether the leader runs away cannot be told from the points."
    if not shape.is_led_at(EARLY):
        led = percent(shape.clear_leaders["share"][EARLY])
        figures = f"After {EARLY}% of the game they show a clear leader in {led} of games."
        yield context.finding("undecided", [unseen, figures], context.usual.command)
        return
    leaders = shape.clear_leaders[["win", "low", "high"]]
    context.draw(
        "How often a clear leader goes on to win",
        "Win rate, with 95% interval",
        {"": leaders.rename(index="After {}% of the game".format)},
        (shape.base_rate, "a seat picked blindly"),
        is_share=True,
    )
    verdict = above(leaders.loc[EARLY], RUNS_AWAY, "suspect")
    openings = {"suspect": "The winner is known early.", "fine": "The leader does not run away."}
    opening = openings.get(verdict, "The winner may be known early.")
    figures = f"A clear leader after {EARLY}% of the game wins {rate(leaders.loc[EARLY])}."
    telling_rate = shape.base_rate + TELLING * (1 - shape.base_rate)
    if verdict == "fine" and leaders["win"].max() < telling_rate:
        verdict, opening = "undecided", unseen
        figures += (
            f" At no stage does one win more than {percent(leaders['win'].max())}, where a seat "
            f"picked blindly wins {percent(shape.base_rate)}."
        )
    measure = "the early leader's win rate"
    yield context.finding(
        verdict, [opening, figures], context.usual.command, leaders.loc[EARLY], measure
    )
