"""Skill or luck? Good play against none, stronger players, and the share of the deal."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sim.execution.worker import Worker
from sim.plugins.registry import DEFAULT, LEARNED
from sim.reporting.format import change, listed, percent, rate
from sim.stats.intervals import deal_share
from sim.storage.chunks import Chunk
from sim.storage.study_files import Finding, Verdict
from sim.studies.audit.context import AuditContext
from sim.studies.audit.ladder import ladder_for, reply_gain, reply_in_words

EDGE_SHARE, LEARNED_SHARE, SEARCH_SHARE, DEAL_SHARE = 1, 3, 50, 1  # Of the usual run's moves.
SEARCH_SHARE_IF_LEARNED = 12  # With no written default, a search imagines only random play.
SIMULATIONS = 4, 16, 64
FEWEST_SEARCHED = 40  # Games. With fewer, a search could show nothing.
LITTLE, WIDE = 2.5, 5  # Times the tolerance: a little skill, and a wide margin over default.
SLIPS, MOST_DEALS = 0.05, 20_000


def ask(context: AuditContext) -> Iterator[Finding]:
    searched, of_searches = searches(context)
    learned, of_learning = learning(context)
    games = context.afford(EDGE_SHARE, context.among(DEFAULT, "random"))
    gains, command = context.challenge("against-random", {DEFAULT: DEFAULT}, games, "random")
    edge, little = gains.iloc[0], LITTLE * context.tolerance
    verdict: Verdict = "fine" if edge["low"] > little else "undecided"
    if edge["high"] < little:
        verdict = "undecided" if searched.empty else "flaw"  # It takes a search to look for skill.
        if max([learned, *searched["low"]]) > context.tolerance:
            verdict = "suspect"
    opening = {
        "fine": "Skill counts.",
        "undecided": "Skill may count for little.",
        "suspect": "Skill counts, but only a stronger player than default shows it.",
        "flaw": "Luck decides, and choices hardly matter.",
    }[verdict]
    answer = [opening, f"In a random player's place, default {context.moved(edge)}."]
    yield context.finding(verdict, answer, command, edge, "default's gain on random play")
    yield of_searches
    yield of_learning
    yield from the_deal(context)


def learning(context: AuditContext) -> tuple[float, Finding]:
    """Judge how far training can beat default. Also give the least that it surely gains."""
    players = context.base.players
    ladder, gain = ladder_for(context, players), reply_gain(context, players)
    sentences, command = [reply_in_words(context, players)], ""
    measure = f"a best reply's gain on {ladder.top.name}"
    if ladder.top.bot == LEARNED:
        games = context.afford(LEARNED_SHARE, context.among(LEARNED))
        gains, own_command = context.challenge("learned", {LEARNED: LEARNED}, games)
        sentences.insert(0, f"In default's place, learned {context.moved(gains.iloc[0])}.")
        if gains["low"].iloc[0] > gain["low"]:
            gain, command, measure = gains.iloc[0], own_command, "learned's gain on default"
    verdict: Verdict = "suspect" if gain["low"] > WIDE * context.tolerance else "note"
    if verdict == "suspect":
        sentences.insert(
            0, "A trained player does far better, so these verdicts may miss something."
        )
        sentences.append("To train the learned player for longer, use playtest learn.")
    return gain["low"], context.finding(verdict, sentences, command, gain, measure)


def searches(context: AuditContext) -> tuple[pd.DataFrame, Finding]:
    """Try ever larger searches against default."""
    every = {f"{count} simulations": f"mcts:simulations={count}" for count in SIMULATIONS}
    share = SEARCH_SHARE_IF_LEARNED if context.default_learns else SEARCH_SHARE
    for count in range(len(every), 0, -1):
        bots = dict(list(every.items())[:count])
        top = context.among(list(bots.values())[-1])
        if (games := context.afford(share, top)) >= min(FEWEST_SEARCHED, context.games):
            break
    else:
        answer = "No bot that looks ahead was tried: in this game that takes more --games."
        return pd.DataFrame(columns=["low"]), context.finding("undecided", answer)
    gains, command = context.challenge("searches", bots, games)
    context.draw("What a search gains on default", f"Gain, in {context.unit}", {"": gains})
    steps = listed(f"{change(gain, is_rate=True)} with {name}" for name, gain in gains.iterrows())
    sentences = [f"In default's place, a bot that looks ahead gains, in {context.unit}: {steps}."]
    verdict: Verdict = "note"
    if gains["low"].max() > WIDE * context.tolerance:
        verdict = "suspect"
        sentences.insert(
            0, "Looking ahead beats default by far, so these verdicts may miss something."
        )
    size = gains["low"].idxmax() if verdict == "suspect" else gains.index[-1]
    measure = f"the gain of {size} on default"
    return gains, context.finding(verdict, sentences, command, gains.loc[size], measure)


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
