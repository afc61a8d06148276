"""Is an option useless, or a must? One bot is forbidden a kind of move, or all the others."""

from collections.abc import Iterator, Sequence
from copy import copy

import numpy as np
import pandas as pd

from sim.execution.worker import Worker
from sim.plugins.registry import DEFAULT
from sim.records.declarations import names_of
from sim.reporting.format import listed, percent, rate
from sim.stats import intervals
from sim.stats.sums import MEASURE, add, sums
from sim.storage.chunks import Chunk
from sim.storage.study_files import Finding, Verdict
from sim.studies.audit.context import STRONG, AuditContext

SHARE, COUNTING_SHARE, SEARCH_SHARE = 5, 0.25, 6  # Of the usual run's moves. The first is doubled.
MOST_COUNTED = 4000  # Games.
SELDOM = 0.1  # Of the times that it is offered.
CENTRAL = 0.5  # Of all choices between kinds: a move offered so often is at the heart of a game.


def ask(context: AuditContext) -> Iterator[Finding]:
    picks = pick_rates(context, DEFAULT, COUNTING_SHARE)
    kinds = list(names_of(context.game.kinds))
    if idle := [kind for kind in kinds if kind not in picks.index]:
        yield context.finding(
            "note", f"Never one of several kinds of move on offer: {listed(idle)}."
        )
    if picks.empty:
        return
    rates = {DEFAULT: picks}
    if not context.default_searches and (picks["share"] < SELDOM).any():
        rates[STRONG] = pick_rates(context, STRONG, SEARCH_SHARE)
    shown: dict[str, dict[str, pd.Series]] = {"never": {}, "whenever it can": {}}

    def look(subjects: Sequence[str], games: int) -> dict[str, Finding]:
        bots: dict[str, str] = {}
        for kind in subjects:
            others = "+".join(other for other in kinds if other != kind)
            bots |= {f"never {kind}": f"default:never={kind}"}
            bots |= {f"always {kind}": f"default:never={others}"}
        gains, command = context.challenge("options", bots, games)
        overruled = overruled_in(context)
        findings = {}
        for kind in subjects:
            never, always = gains.loc[f"never {kind}"], gains.loc[f"always {kind}"]
            shown["never"][kind], shown["whenever it can"][kind] = never, always
            verdict, *opening = judge(kind, never, always, rates, context.tolerance)
            figures = (
                f"The default bot takes it {rate(picks.loc[kind], 'share')} of the times "
                f"that it can. One that never does {context.moved(never)}, and one that always "
                f"does {context.moved(always)}."
            )
            answer = [*opening, figures]
            if f"never {kind}" in overruled:
                answer.append("The first is too harsh: it plays at random where it wanted this.")
            measure = f"the gain from never={kind}"
            findings[kind] = context.finding(verdict, answer, command, never, measure)
        return findings

    yield from context.twice(list(picks.index), SHARE, look)
    context.draw(
        "How often each kind of move is taken",
        "Share of the times offered, with 95% interval",
        {bot: taken[["share", "low", "high"]] for bot, taken in rates.items()},
        None,
        is_share=True,
    )
    groups = {name: pd.DataFrame(rows).T for name, rows in shown.items()}
    context.draw("What a bot gains by a fixed habit", f"Gain, in {context.unit}", groups)


def judge(
    kind: str, never: pd.Series, always: pd.Series, rates: dict[str, pd.DataFrame], tolerance: float
) -> tuple[Verdict, *tuple[str, ...]]:
    """Give the verdict on a kind of move, its headline, and any sentence that qualifies it."""
    picked, name = rates[DEFAULT].loc[kind], f'"{kind}"'
    is_needed, is_spare = never["high"] < -tolerance, never["low"] > -tolerance
    can_hurt, is_safe = always["high"] < -tolerance, always["low"] > -tolerance
    if always["low"] > tolerance:
        return "suspect", f"{name} is stronger than default knows, and may be dominant."
    if is_needed and is_safe:
        if picked["presence"] >= CENTRAL:
            return "flaw", f"{name} is dominant: it pays to take it every time."
        rarely = f"though it comes up in only {percent(picked['presence'])} of choices"
        return "note", f"{name} is a must: there is no reason to pass it up, {rarely}."
    if is_spare and can_hurt and picked["share"] < SELDOM and never["high"] >= 0:
        if STRONG in rates and rates[STRONG]["low"].get(kind, 0) > picked["high"] + SELDOM / 2:
            return "suspect", f"{name} is of no use to default, but a search takes it more often."
        if picked["presence"] >= CENTRAL:
            return "flaw", f"{name} is useless: it is never worth taking."
        remark = (
            f"It comes up in {percent(picked['presence'])} of choices, and does no harm if it is a "
            "formality, such as the right to refuse a gift."
        )
        return "suspect", f"{name} is never worth taking.", remark
    if never["low"] > tolerance:
        return "suspect", f"{name} is a trap, or default misuses it."
    if (is_spare and (is_safe or can_hurt)) or max(never["high"], always["high"]) < 0:
        words = "makes little difference" if is_spare and is_safe else "is a real choice"
        return "fine", f"{name} {words}."
    if is_spare and always["high"] < 0 and picked["share"] >= SELDOM:
        return "fine", f"{name} is neither useless nor a must."
    return "undecided", f"{name} is not yet decided."


def overruled_in(context: AuditContext) -> set[object]:
    """Name the variants of the latest run in which the bot picked a move that it was forbidden."""
    return {
        summary.condition.settings["variant"]
        for summary in context.runs["options"].comparison.summaries
        if summary.outcomes.overruled
    }


def pick_rates(context: AuditContext, bot: str, share: float) -> pd.DataFrame:
    """Give how often each kind of move is taken when offered, and its `presence` in choices."""
    games = min(context.afford(share, [bot]), MOST_COUNTED)
    experiment = context.experiment([bot], games=games)
    worker, cost = context.trial_runner.worker(experiment), context.trial_runner.cost(experiment)
    chunks = context.trial_runner.each_chunk(worker, cost, tally_kinds, traced=True)
    summed = add(chunks).droplevel(MEASURE)
    summed = summed[summed["n"] > 0]
    return intervals.shares(summed).assign(presence=summed["n"] / summed["x"].sum())


def tally_kinds(worker: Worker, chunk: Chunk) -> pd.DataFrame:
    match, kinds = copy(worker.match), names_of(worker.match.game.kinds)
    match.counts_kinds, seating = True, worker.seater.seat(chunk.first, chunk.stop)
    picks = match.play(worker.experiment.seed, chunk.first, seating, traced=True).kinds
    picks = picks[:, list(kinds.values())]
    game, kind = np.indices(picks.shape).reshape(2, -1)
    rows = {name: picks[name].ravel() for name in ("offered", "taken")}
    rows |= {"game": game, "kind": pd.Categorical.from_codes(kind, list(kinds))}
    return sums(pd.DataFrame(rows), ["taken"], ["kind"], "offered")
