"""Does it drag, stall or run away?"""

from collections.abc import Iterator

import pandas as pd

from sim.analysis import intervals
from sim.analysis.distributions import histogram
from sim.reporting.wording import counted, mean, number, rate
from sim.runs.notes import Finding, Verdict
from sim.runs.tables import UNFINISHED
from sim.studies.audit.bench import Bench
from sim.studies.stored import Run

STALLS, RARE = 0.001, 0.01  # Shares of games: too many unfinished, and surely few.
LONG, DRAGS, FEW_ROUNDS = 2, 0.05, 4  # Twice the median is long. Too many games; too few rounds.
EARLY, RUNS_AWAY = 30, 0.9  # The percentage of a game played, and its leader's win rate.
ESTIMATE = ["share", "low", "high"]


def ask(bench: Bench) -> Iterator[Finding]:
    yield stalls(bench)
    yield drags(bench)
    yield from runs_away(bench)


def above(estimate: pd.Series, limit: float, verdict: Verdict) -> Verdict:
    return (
        verdict if estimate["low"] > limit else "fine" if estimate["high"] < limit else "undecided"
    )


def unfinished(run: Run) -> pd.Series:
    return run.first.outcomes.endings.loc[UNFINISHED]


def stalls(bench: Bench) -> Finding:
    run, who = bench.usual, "default bots"
    verdict: Verdict = "flaw" if unfinished(run)["low"] > STALLS else "suspect"
    if not unfinished(run)["count"]:
        house = bench.runs.get("house-bots")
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
    return bench.finding(
        verdict, answer, run.command, row[ESTIMATE], "the share of games unfinished"
    )


def drags(bench: Bench) -> Finding:
    usual = bench.usual.first
    rounds, unit = usual.outcomes.measures.loc["rounds"], usual.manifest.sheet.round_name
    limit, games = max(LONG * rounds["p50"], rounds["p50"] + FEW_ROUNDS), usual.sample.games
    times = histogram(usual.outcomes.counts, "rounds")
    long = times[times.index > limit].sum()
    tally = {"games": games, "n": games, "nn": games, "x": long, "xn": long, "xx": long}
    share = intervals.shares(pd.DataFrame([tally])).iloc[0]
    verdict = above(share, DRAGS, "suspect")
    opening = {"suspect": "Some games drag.", "fine": "It does not drag."}.get(
        verdict, "It may drag."
    )
    answer = (
        f"{opening} A game lasts {mean(rounds)} {unit}s on average, and {rate(share, 'share')} "
        f"last more than {number(limit)}."
    )
    return bench.finding(
        verdict, answer, bench.usual.command, share[ESTIMATE], "the share of long games"
    )


def runs_away(bench: Bench) -> Iterator[Finding]:
    usual = bench.usual.first
    is_short = usual.outcomes.measures["p50"]["rounds"] < FEW_ROUNDS
    if is_short or usual.shape is None or usual.shape.leaders.empty:
        return
    leaders = usual.shape.leaders[["win", "low", "high"]]
    bench.draw(
        "How often the leader goes on to win",
        "Win rate, with 95% interval",
        {"": leaders.rename(index="After {}% of the game".format)},
        (1 / usual.condition.players, "a seat picked blindly"),
        is_share=True,
    )
    verdict = above(leaders.loc[EARLY], RUNS_AWAY, "suspect")
    opening = {"suspect": "The winner is known early.", "fine": "The leader does not run away."}
    answer = (
        f"{opening.get(verdict, 'The winner may be known early.')} Whoever leads after {EARLY}% of "
        f"the game wins {rate(leaders.loc[EARLY])}."
    )
    measure = "the early leader's win rate"
    yield bench.finding(verdict, answer, bench.usual.command, leaders.loc[EARLY], measure)
