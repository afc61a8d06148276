"""Skill or luck? Good play against none, a ladder of search budgets, and the share of the deal."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.deals import deal_share
from sim.reporting.wording import change, listed, percent, rate
from sim.runs.catalog import DEFAULT
from sim.runs.chunks import Chunk
from sim.runs.notes import Finding, Verdict
from sim.runs.shop import Worker
from sim.studies.audit.bench import FEWEST_SEARCHED, Bench, search_with

EDGE_SHARE, LADDER_SHARE, DEAL_SHARE = 1, 50, 1  # Of the usual run's moves.
RUNGS = 4, 16, 64  # Simulations.
LITTLE, WIDE = 2.5, 5  # Times the tolerance: a little skill, and a wide margin over default.
SLIPS, MOST_DEALS = 0.05, 20_000


def ask(bench: Bench) -> Iterator[Finding]:
    rungs, ladder = climb(bench)
    games = bench.afford(EDGE_SHARE, bench.among(DEFAULT, "random"))
    gains, command = bench.challenge("against-random", {DEFAULT: DEFAULT}, games, "random")
    edge, little = gains.iloc[0], LITTLE * bench.tolerance
    verdict: Verdict = "fine" if edge["low"] > little else "undecided"
    if edge["high"] < little:
        verdict = "suspect" if (rungs["low"] > bench.tolerance).any() else "flaw"
        verdict = "undecided" if rungs.empty else verdict  # No search could look for skill.
    opening = {
        "fine": "Skill counts.",
        "undecided": "Skill may count for little.",
        "suspect": "Skill counts, but only the search shows it.",
        "flaw": "Luck decides, and choices hardly matter.",
    }[verdict]
    answer = f"{opening} In a random player's place, default {bench.moved(edge)}."
    yield bench.finding(verdict, answer, command, edge, "default's gain on random play")
    yield ladder
    yield from the_deal(bench)


def climb(bench: Bench) -> tuple[pd.DataFrame, Finding]:
    """Against default, or against random play if default is itself a search."""
    field = "random" if bench.default_searches else DEFAULT
    for count in range(len(RUNGS), 0, -1):
        top = bench.among(search_with(RUNGS[count - 1]), field)
        if (games := bench.afford(LADDER_SHARE, top)) >= min(FEWEST_SEARCHED, bench.games):
            break
    else:
        answer = "The ladder of searches was left out: in this game it takes more --games."
        return pd.DataFrame(columns=["low"]), bench.finding("undecided", answer)
    bots = {f"{rung} simulations": search_with(rung) for rung in RUNGS[:count]}
    gains, command = bench.challenge("ladder", bots, games, field)
    bench.draw(f"What a search gains on {field}", f"Gain, in {bench.unit}", {"": gains})
    steps = listed(f"{change(gain, is_rate=True)} with {name}" for name, gain in gains.iterrows())
    answer = f"In {field}'s place, a search gains, in {bench.unit}: {steps}."
    verdict: Verdict = "note"
    if field == DEFAULT and gains["low"].max() > WIDE * bench.tolerance:
        verdict = "suspect"
        answer = f"Strong players may find what default, and so these verdicts, miss. {answer}"
    rung = gains["low"].idxmax() if verdict == "suspect" else gains.index[-1]
    measure = f"the gain of {rung} on {field}"
    return gains, bench.finding(verdict, answer, command, gains.loc[rung], measure)


def the_deal(bench: Bench) -> Iterator[Finding]:
    """Each deal is played twice. The slips part bots that would otherwise play it alike."""
    deals = min(bench.afford(DEAL_SHARE / 2, [DEFAULT]), MOST_DEALS)
    worker = bench.lab.worker(bench.experiment([DEFAULT], games=2 * deals))
    results = partial(slipping, column=bench.column)
    played = np.concatenate(bench.lab.each_chunk(worker, bench.effort, results, traced=False))
    share = deal_share(played[0::2], played[1::2])
    if share is not None:
        answer = (
            f"The dice and the deal decide {rate(share, 'share')} of the result, between default "
            f"bots that make {percent(SLIPS)} of their moves at random."
        )
        yield bench.finding("note", answer, "", share, "the deal's share of the variance")


def slipping(worker: Worker, chunk: Chunk, column: str) -> Any:
    players = [player._replace(slips=SLIPS) for player in worker.match.players]
    match = worker.match.varied(worker.match.rules, players)
    seating = worker.seater.seat(chunk.first, chunk.stop)
    match.repeats = 2
    return match.play(worker.experiment.seed, chunk.first, seating).seats[column].copy()
