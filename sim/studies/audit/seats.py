"""Is a seat favoured, or the result forced? It tries every player count, at rising skill."""

from collections.abc import Iterator

import pandas as pd

from sim.analysis.points import POINTS
from sim.analysis.seats import Fairness
from sim.errors import InputError
from sim.plugins.registry import DEFAULT
from sim.reporting.charts import MEAN
from sim.reporting.format import counted, percent, rate
from sim.reporting.topics.points import seat_points_in_words
from sim.reporting.topics.seats import verdict_in_words
from sim.reporting.topics.trust import disagrees
from sim.storage.study_files import Finding, Verdict
from sim.studies.audit.context import SECOND_LOOK, AuditContext
from sim.studies.audit.ladder import (
    RANDOM,
    Rung,
    is_settled,
    ladder_for,
    reply_gain,
    reply_in_words,
    rungs_in_words,
    when_unsettled,
)
from sim.studies.runs import Run

SHARE, RANDOM_SHARE = 9, 1.5  # Of the usual run's moves, over all counts.
ALWAYS, SURELY = 0.99, 0.9  # The share of games with a forced result, and its interval's low end.
VERDICTS: dict[object, Verdict] = {"tilted": "flaw", "fair": "fine", "undecided": "undecided"}


def ask(context: AuditContext) -> Iterator[Finding]:
    least, most = context.game.players
    counts = [context.base.players] if "players" in context.given else range(least, most + 1)
    for players in counts:
        try:
            context.experiment([DEFAULT], players=players)
        except InputError as error:
            yield context.finding("note", f"Not tried with {counted(players, 'player')}: {error}.")
            continue
        if context.competes(players):
            yield seats_at(context, players, len(counts))
        else:
            yield table_wins(context, players, len(counts))


def table_of(context: AuditContext, rung: Rung, players: int, share: float, most: int = 1) -> Run:
    games = context.afford(share, [rung.bot], most, players=players)
    return context.run(f"seats-{players}-{rung.name}", games, bots=[rung.bot], players=players)


def tables_at(context: AuditContext, players: int, counts: int) -> dict[Rung, Run]:
    return {
        rung: table_of(context, rung, players, (RANDOM_SHARE if rung == RANDOM else SHARE) / counts)
        for rung in ladder_for(context, players).rungs
    }


def table_wins(context: AuditContext, players: int, counts: int) -> Finding:
    runs = tables_at(context, players, counts)
    wins = {
        rung: fairness_of(run).seats.loc[1, ["win", "low", "high"]] for rung, run in runs.items()
    }
    (usual,) = (rung for rung in runs if rung.bot == DEFAULT)
    answer = [
        f"With {counted(players, 'player')}, no seats compete.",
        f"The table wins {rate(wins[usual])}.",
        rungs_in_words({rung: rate(row) for rung, row in wins.items()}),
    ]
    return context.finding("note", answer, runs[usual].command, wins[usual], "the table's win rate")


def seats_at(context: AuditContext, players: int, counts: int) -> Finding:
    ladder, runs = ladder_for(context, players), tables_at(context, players, counts)
    (usual,) = (rung for rung in runs if rung.bot == DEFAULT)
    if runs[usual].first.outcomes.judged.verdict == "undecided":
        runs[usual] = table_of(context, usual, players, 2 * SHARE / counts, SECOND_LOOK)
    judged = {rung: run.first.outcomes.judged for rung, run in runs.items()}
    draw_seats(context, players, runs, usual)
    lower, top, opening = judged[ladder.lower], judged[ladder.top], f"With {players} players"
    is_disputed = "undecided" not in (lower.verdict, top.verdict) and disagrees(lower, top)
    forced = forced_result(context, runs[ladder.top])
    remarks = [rungs_in_words({rung: verdict_in_words(each) for rung, each in judged.items()})]
    if is_disputed or forced or players == context.base.players:  # A reply takes training.
        remarks.append(reply_in_words(context, players))

    if forced and abs(reply_gain(context, players)["difference"]) < context.tolerance:
        return forced_finding(context, runs[ladder.top], opening, forced, remarks)
    rung = ladder.top if is_disputed or judged[usual].verdict == "undecided" else usual
    rung = usual if judged[rung].verdict == "undecided" else rung
    verdict = VERDICTS[judged[rung].verdict]
    headline = f"{opening} the seats are {verdict_in_words(judged[rung])}."
    if is_disputed and not is_settled(context, players):
        verdict = when_unsettled(context, VERDICTS[lower.verdict], VERDICTS[top.verdict])
        headline = f"{opening}, whether a seat is favoured depends on skill."
    return finding_of(context, runs[rung], rung, verdict, headline, remarks)


def draw_seats(context: AuditContext, players: int, runs: dict[Rung, Run], usual: Rung) -> None:
    if context.game.goal == POINTS:
        tables = {rung: run.first.outcomes.points[0] for rung, run in runs.items()}
        context.draw(
            f"Mean {context.game.score_unit} by seat, with {players} players",
            f"Mean {context.game.score_unit} a game, with 95% interval",
            {rung.name: each.seats[MEAN].rename("Seat {}".format) for rung, each in tables.items()},
            (tables[usual].fair_share, "fair share"),
            scale=1,
        )
        return
    judged = {rung: fairness_of(run) for rung, run in runs.items()}
    leaves_out = any(each.leaves_games_out for each in judged.values())
    context.draw(
        f"Win rate by seat, with {players} players" + ", when somebody wins" * leaves_out,
        "Win rate, with 95% interval",
        {rung.name: by_seat(each) for rung, each in judged.items()},
        (judged[usual].when_won.fair_share, "fair share"),
        is_share=True,
    )


def forced_result(context: AuditContext, run: Run) -> tuple[int | None, pd.Series] | None:
    """Give the seat that always wins, or None for a draw, with how often. Or else give None."""
    outcomes = run.first.outcomes
    if context.game.goal == POINTS or outcomes.has_teams:
        return None
    wins = outcomes.fairness.seats[["win", "low", "high"]].rename(columns={"win": "share"})
    draws = [outcomes.ties, *[outcomes.no_winner] * (not outcomes.unfinished)]
    is_level = wins["share"].max() - wins["share"].min() < 1 - ALWAYS
    results = [*wins.iterrows(), *((None, row[wins.columns]) for row in draws if is_level)]
    for seat, row in results:
        if row["share"] >= ALWAYS and row["low"] > SURELY:
            return seat, row
    return None


def forced_finding(
    context: AuditContext,
    run: Run,
    opening: str,
    forced: tuple[int | None, pd.Series],
    remarks: list[str],
) -> Finding:
    seat, often = forced
    if seat is None:
        answer = [
            f"{opening}, good play always ends in a draw.",
            f"It looks like a forced draw: {rate(often, 'share')} of games between the best "
            "players are drawn.",
        ]
        return context.finding("flaw", answer + remarks, "", often, "the share of games drawn")
    answer = [
        f"{opening}, seat {seat} always wins with good play.",
        f"It looks like a forced win: between the best players, seat {seat} wins "
        f"{rate(often, 'share')}.",
    ]
    return context.finding("flaw", answer + remarks, run.command, often, f"seat {seat}'s win rate")


def finding_of(
    context: AuditContext, run: Run, rung: Rung, verdict: Verdict, headline: str, remarks: list[str]
) -> Finding:
    """Make a finding whose size comes from one run, which its command repeats."""
    if context.game.goal == POINTS:
        edges = run.first.outcomes.points[0].edges[MEAN]
        seat = edges["mean"].abs().round(9).idxmax()
        taken = f"Between {rung.name} bots, {seat_points_in_words(run.first)}."
        answer, measure = [headline, taken, *remarks], f"seat {seat}'s points less the table's mean"
        return context.finding(verdict, answer, run.command, edges.loc[seat], measure)
    judged = fairness_of(run)
    rates = judged.when_won
    seat = rates.edges["win"].abs().round(9).idxmax()
    of_won = " of the games that somebody won" * judged.leaves_games_out
    sentences = [
        headline,
        f"Between {rung.name} bots, seat {seat} wins {rate(rates.seats.loc[seat])}{of_won}, "
        f"against a fair share of {percent(rates.fair_share)}.",
    ]
    if judged.won < judged.games:
        sentences.append(f"Nobody wins in {rate(run.first.outcomes.no_winner, 'share')} of games.")
    if run.first.outcomes.ties["count"]:
        sentences.append(f"Draws make up {rate(run.first.outcomes.ties, 'share')} of games.")
    answer, measure = sentences + remarks, f"seat {seat}'s win rate less its share"
    return context.finding(verdict, answer, run.command, rates.edges.loc[seat], measure)


def fairness_of(run: Run) -> Fairness:
    return run.first.outcomes.fairness


def by_seat(judged: Fairness) -> pd.DataFrame:
    return judged.when_won.seats[["win", "low", "high"]].rename(index="Seat {}".format)
