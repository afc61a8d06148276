"""Is a seat favoured? It tries every player count, with default, weaker and stronger bots."""

from collections.abc import Iterator

import pandas as pd

from sim.analysis.seats import Fairness
from sim.config.game_info import is_contest
from sim.errors import InputError
from sim.plugins.registry import DEFAULT
from sim.reporting.format import counted, percent, rate
from sim.reporting.topics.seats import disagrees, verdict_in_words
from sim.storage.study_files import Finding, Verdict
from sim.studies.audit.context import FEWEST_SEARCHED, SECOND_LOOK, STRONG, AuditContext
from sim.studies.runs import Run

SHARE, RANDOM_SHARE, SEARCH_SHARE = 9, 1.5, 60  # Of the usual run's moves, over all counts.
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
        if is_contest(context.game, players):
            yield from seats_at(context, players, len(counts))
        else:
            yield table_wins(context, players, len(counts))


def table_of(context: AuditContext, bot: str, players: int, games: int) -> Run:
    name = f"seats-{players}-{bot.partition(':')[0]}"
    return context.run(name, games, bots=[bot], players=players)


def table_wins(context: AuditContext, players: int, counts: int) -> Finding:
    games = context.afford(SHARE / counts, [DEFAULT], players=players)
    run = table_of(context, DEFAULT, players, games)
    wins = run.first.outcomes.fairness.seats.loc[1, ["win", "low", "high"]]
    answer = [
        f"With {counted(players, 'player')}, no seats compete.",
        f"The table wins {rate(wins)}.",
    ]
    return context.finding("note", answer, run.command, wins, "the table's win rate")


def seats_at(context: AuditContext, players: int, counts: int) -> Iterator[Finding]:
    games = context.afford(SHARE / counts, [DEFAULT], players=players)
    run = table_of(context, DEFAULT, players, games)
    if run.first.outcomes.fairness.verdict == "undecided":
        more = context.afford(2 * SHARE / counts, [DEFAULT], SECOND_LOOK, players=players)
        run = table_of(context, DEFAULT, players, more) if more >= 2 * games else run
    judged = run.first.outcomes.fairness

    others = {"random": context.afford(RANDOM_SHARE / counts, ["random"], players=players)}
    if not context.default_searches:
        others[STRONG] = context.afford(SEARCH_SHARE / counts, [STRONG], players=players)
    checks = [
        table_of(context, bot, players, games)
        for bot, games in others.items()
        if bot != STRONG or games >= FEWEST_SEARCHED
    ]
    opinions = [check.first.outcomes.fairness for check in checks]
    leaves_out = any(each.leaves_games_out for each in (judged, *opinions))
    context.draw(
        f"Win rate by seat, with {players} players" + ", when somebody wins" * leaves_out,
        "Win rate, with 95% interval",
        {str(each.bot): by_seat(each) for each in (judged, *opinions)},
        (judged.when_won.fair_share, "fair share"),
        is_share=True,
    )

    verdict, remarks = VERDICTS[judged.verdict], []
    for check, other in zip(checks, opinions, strict=True):
        who = "searching" if other.bot == STRONG else "random"
        if other.verdict == "undecided":
            remarks.append(f"Tables of {who} bots leave it undecided.")
        elif not disagrees(judged, other):
            remarks.append(f"Tables of {who} bots agree.")
        else:
            remarks.append(f"Tables of {who} bots give another verdict.")
            is_suspect = other.bot == STRONG and other.verdict == "tilted" and verdict != "flaw"
            opening = f"Between {who} bots, with {players} players"
            yield finding_of(context, check, "suspect" if is_suspect else "note", opening, [])
            verdict = "note" if is_suspect and verdict == "fine" else verdict
    remarks += ["A cross-check by search would take more --games."] * (len(checks) < len(others))
    yield finding_of(context, run, verdict, f"With {players} players", remarks)


def finding_of(
    context: AuditContext, run: Run, verdict: Verdict, opening: str, remarks: list[str]
) -> Finding:
    """Make a finding whose figures all come from one run, which its command repeats."""
    judged = run.first.outcomes.fairness
    rates = judged.when_won
    seat = rates.edges["win"].abs().round(9).idxmax()
    of_won = " of the games that somebody won" * judged.leaves_games_out
    sentences = [
        f"{opening} the seats are {verdict_in_words(judged)}.",
        f"Seat {seat} wins {rate(rates.seats.loc[seat])}{of_won}, against a fair share of "
        f"{percent(rates.fair_share)}.",
    ]
    if judged.won < judged.games:
        sentences.append(f"Nobody wins in {rate(run.first.outcomes.no_winner, 'share')} of games.")
    if run.first.outcomes.ties["count"]:
        sentences.append(f"Draws make up {rate(run.first.outcomes.ties, 'share')} of games.")
    answer, measure = sentences + remarks, f"seat {seat}'s win rate less its share"
    return context.finding(verdict, answer, run.command, rates.edges.loc[seat], measure)


def by_seat(judged: Fairness) -> pd.DataFrame:
    return judged.when_won.seats[["win", "low", "high"]].rename(index="Seat {}".format)
