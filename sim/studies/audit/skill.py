"""Skill or luck? Good play against none, a ladder of search budgets, and the share of the deal."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sim.execution.worker import Worker
from sim.plugins.registry import DEFAULT
from sim.reporting.format import change, listed, percent, rate
from sim.stats.intervals import deal_share
from sim.storage.chunks import Chunk
from sim.storage.study_files import Finding, Verdict
from sim.studies.audit.context import FEWEST_SEARCHED, AuditContext, search_with

EDGE_SHARE, LADDER_SHARE, DEAL_SHARE = 1, 50, 1  # Of the usual run's moves.
RUNGS = 4, 16, 64  # Simulations.
LITTLE, WIDE = 2.5, 5  # Times the tolerance: a little skill, and a wide margin over default.
SLIPS, MOST_DEALS = 0.05, 20_000


def ask(context: AuditContext) -> Iterator[Finding]:
    rungs, ladder = climb(context)
    games = context.afford(EDGE_SHARE, context.among(DEFAULT, "random"))
    gains, command = context.challenge("against-random", {DEFAULT: DEFAULT}, games, "random")
    edge, little = gains.iloc[0], LITTLE * context.tolerance
    verdict: Verdict = "fine" if edge["low"] > little else "undecided"
    if edge["high"] < little:
        verdict = "suspect" if (rungs["low"] > context.tolerance).any() else "flaw"
        verdict = "undecided" if rungs.empty else verdict  # No search could look for skill.
    opening = {
        "fine": "Skill counts.",
        "undecided": "Skill may count for little.",
        "suspect": "Skill counts, but only the search shows it.",
        "flaw": "Luck decides, and choices hardly matter.",
    }[verdict]
    answer = [opening, f"In a random player's place, default {context.moved(edge)}."]
    yield context.finding(verdict, answer, command, edge, "default's gain on random play")
    yield ladder
    yield from the_deal(context)


def climb(context: AuditContext) -> tuple[pd.DataFrame, Finding]:
    """Try ever larger searches against default, or against random play if default is a search."""
    field = "random" if context.default_searches else DEFAULT
    for count in range(len(RUNGS), 0, -1):
        top = context.among(search_with(RUNGS[count - 1]), field)
        if (games := context.afford(LADDER_SHARE, top)) >= min(FEWEST_SEARCHED, context.games):
            break
    else:
        answer = "The ladder of searches was left out: in this game it takes more --games."
        return pd.DataFrame(columns=["low"]), context.finding("undecided", answer)
    bots = {f"{rung} simulations": search_with(rung) for rung in RUNGS[:count]}
    gains, command = context.challenge("ladder", bots, games, field)
    context.draw(f"What a search gains on {field}", f"Gain, in {context.unit}", {"": gains})
    steps = listed(f"{change(gain, is_rate=True)} with {name}" for name, gain in gains.iterrows())
    sentences = [f"In {field}'s place, a search gains, in {context.unit}: {steps}."]
    verdict: Verdict = "note"
    if field == DEFAULT and gains["low"].max() > WIDE * context.tolerance:
        verdict = "suspect"
        sentences.insert(0, "Strong players may find what default, and so these verdicts, miss.")
    rung = gains["low"].idxmax() if verdict == "suspect" else gains.index[-1]
    measure = f"the gain of {rung} on {field}"
    return gains, context.finding(verdict, sentences, command, gains.loc[rung], measure)


def the_deal(context: AuditContext) -> Iterator[Finding]:
    """Measure how much the deal decides, by playing each one twice.

    The bots make some moves at random, or they would play it alike both times.
    """
    deals = min(context.afford(DEAL_SHARE / 2, [DEFAULT]), MOST_DEALS)
    worker = context.trial_runner.worker(context.experiment([DEFAULT], games=2 * deals))
    results = partial(slipping, column=context.column)
    played = np.concatenate(
        context.trial_runner.each_chunk(worker, context.cost, results, traced=False)
    )
    share = deal_share(played[0::2], played[1::2])
    if share is not None:
        answer = (
            f"The dice and the deal decide {rate(share, 'share')} of the result, between default "
            f"bots that make {percent(SLIPS)} of their moves at random."
        )
        yield context.finding("note", answer, "", share, "the deal's share of the variance")


def slipping(worker: Worker, chunk: Chunk, column: str) -> Any:
    players = [player._replace(slips=SLIPS) for player in worker.match.players]
    match = worker.match.varied(worker.match.rules, players)
    seating = worker.seater.seat(chunk.first, chunk.stop)
    match.repeats = 2
    return match.play(worker.experiment.seed, chunk.first, seating).seats[column].copy()
