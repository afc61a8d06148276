"""Is a seat favoured? At every player count, between default bots, and weaker and stronger ones."""

from collections.abc import Iterator

import pandas as pd

from sim.analysis.fairness import Fairness
from sim.kernel.errors import InputError
from sim.reporting.answers import disagrees, verdict_in_words
from sim.reporting.wording import counted, percent, rate
from sim.runs.catalog import DEFAULT
from sim.runs.notes import Finding, Verdict
from sim.runs.sheet import is_contest
from sim.studies.audit.bench import FEWEST_SEARCHED, SECOND_LOOK, STRONG, Bench
from sim.studies.stored import Run

SHARE, RANDOM_SHARE, SEARCH_SHARE = 9, 1.5, 60  # Of the usual run's moves, over all counts.
VERDICTS: dict[object, Verdict] = {"tilted": "flaw", "fair": "fine", "undecided": "undecided"}


def ask(bench: Bench) -> Iterator[Finding]:
    least, most = bench.game.players
    counts = [bench.base.players] if "players" in bench.given else range(least, most + 1)
    for players in counts:
        try:
            bench.experiment([DEFAULT], players=players)
        except InputError as error:
            yield bench.finding("note", f"Not tried with {counted(players, 'player')}: {error}.")
            continue
        if is_contest(bench.game, players):
            yield seats_at(bench, players, len(counts))
        else:
            yield table_wins(bench, players, len(counts))


def table_of(bench: Bench, bot: str, players: int, games: int) -> Run:
    name = f"seats-{players}-{bot.partition(':')[0]}"
    return bench.run(name, games, bots=[bot], players=players)


def table_wins(bench: Bench, players: int, counts: int) -> Finding:
    run = table_of(
        bench, DEFAULT, players, bench.afford(SHARE / counts, [DEFAULT], players=players)
    )
    wins = run.first.outcomes.fairness.seats.loc[1, ["win", "low", "high"]]
    answer = f"With {counted(players, 'player')}, no seats compete. The table wins {rate(wins)}."
    return bench.finding("note", answer, run.command, wins, "the table's win rate")


def seats_at(bench: Bench, players: int, counts: int) -> Finding:
    games = bench.afford(SHARE / counts, [DEFAULT], players=players)
    run = table_of(bench, DEFAULT, players, games)
    if run.first.outcomes.fairness.verdict == "undecided":
        more = bench.afford(2 * SHARE / counts, [DEFAULT], SECOND_LOOK, players=players)
        run = table_of(bench, DEFAULT, players, more) if more >= 2 * games else run
    judged = run.first.outcomes.fairness

    others = {"random": bench.afford(RANDOM_SHARE / counts, ["random"], players=players)}
    if not bench.default_searches:
        others[STRONG] = bench.afford(SEARCH_SHARE / counts, [STRONG], players=players)
    opinions = [
        table_of(bench, bot, players, games).first.outcomes.fairness
        for bot, games in others.items()
        if bot != STRONG or games >= FEWEST_SEARCHED
    ]
    bench.draw(
        f"Win rate by seat, with {players} players",
        "Win rate, with 95% interval",
        {str(own.bot): by_seat(own) for own in (judged, *opinions)},
        (judged.fair_share, "fair share"),
        is_share=True,
    )

    edges = judged.seats[["win", "family_low", "family_high"]] - judged.fair_share
    seat = edges["win"].abs().round(9).idxmax()
    verdict = VERDICTS[judged.verdict]
    if verdict != "flaw" and any(o.bot == STRONG and o.verdict == "tilted" for o in opinions):
        verdict = "suspect"
    answer = (
        f"With {players} players the seats are {verdict_in_words(judged)}. Seat {seat} wins "
        f"{rate(judged.seats.loc[seat])}, against a fair share of {percent(judged.fair_share)}."
    )
    answer = " ".join([answer, *(opinion(judged, other, seat) for other in opinions)])
    answer += " A cross-check by search would take more --games." * (len(opinions) < len(others))
    return bench.finding(
        verdict, answer, run.command, edges.loc[seat], f"seat {seat}'s win rate less its share"
    )


def by_seat(judged: Fairness) -> pd.DataFrame:
    return judged.seats[["win", "low", "high"]].rename(index="Seat {}".format)


def opinion(judged: Fairness, other: Fairness, seat: int) -> str:
    who = "searching" if other.bot == STRONG else "random"
    figure = f"Between {who} bots it wins {rate(other.seats.loc[seat])}"
    is_news = other.verdict != "undecided" and disagrees(judged, other)
    return f"{figure}{f', and the seats are {verdict_in_words(other)}' * is_news}."
