"""Is an option useless, or a must? One bot is forbidden a kind of move, or all the others."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple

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
from sim.studies.audit.context import AuditContext
from sim.studies.audit.ladder import (
    RANDOM,
    Ladder,
    Rung,
    is_settled,
    ladder_for,
    reply_in_words,
    rungs_in_words,
    when_unsettled,
)

SHARE, RANDOM_SHARE, COUNTING_SHARE = 5, 1, 0.25  # Of the usual run's moves, for each rung.
MOST_COUNTED = 4000  # Games.
MOST_ADAPTED = 3  # Kinds of move for which a network is trained again under each ban.
SELDOM = 0.1  # Of the times that it is offered.
CENTRAL = 0.5  # Of all choices between kinds: a move offered so often is at the heart of a game.


class Trial(NamedTuple):
    """What one rung shows of one kind of move."""

    picked: pd.Series
    never: pd.Series
    always: pd.Series
    command: str
    caveat: str


class Reading(NamedTuple):
    verdict: Verdict
    briefly: str  # Two rungs disagree if they are not both fine, and this differs.
    sentences: list[str]


def ask(context: AuditContext) -> Iterator[Finding]:
    ladder = ladder_for(context, context.base.players)
    rates = {rung: pick_rates(context, rung.bot) for rung in ladder.rungs}
    (usual,) = (rung for rung in rates if rung.bot == DEFAULT)
    offered = list(rates[usual].index)
    if idle := [kind for kind in names_of(context.game.kinds) if kind not in offered]:
        yield context.finding("note", not_judged(idle))
    if not offered:
        return
    trials: dict[Rung, dict[str, Trial]] = {}
    for rung in (rung for rung in rates if rung != usual):
        share = (RANDOM_SHARE if rung == RANDOM else SHARE) / len(offered)
        kinds = [kind for kind in offered if kind in rates[rung].index]
        trials[rung] = tried(context, rung, rates[rung], kinds, context.afford(share, [rung.bot]))

    def look(kinds: Sequence[str], games: int) -> dict[str, Finding]:
        trials.setdefault(usual, {}).update(tried(context, usual, rates[usual], kinds, games))
        return {
            kind: finding_on(
                context, ladder, kind, {r: trials[r][kind] for r in rates if kind in trials[r]}
            )
            for kind in kinds
        }

    yield from context.twice(offered, SHARE, look)
    context.draw(
        "How often each kind of move is taken",
        "Share of the times offered, with 95% interval",
        {rung.name: taken[["share", "low", "high"]] for rung, taken in rates.items()},
        None,
        is_share=True,
    )
    for habit in ("never", "always"):
        groups = {
            rung.name: pd.DataFrame({k: getattr(t, habit) for k, t in trials[rung].items()}).T
            for rung in rates
        }
        title = f"What a bot gains if it {habit} takes a kind of move"
        context.draw(title, f"Gain, in {context.unit}", groups)


def not_judged(kinds: list[str]) -> str:
    names = listed(f'"{kind}"' for kind in kinds)
    which, them = (f"moves {names} were", "them") if kinds[1:] else (f"move {names} was", "it")
    return (
        f"The {which} not judged, because players never had to choose between {them} and another "
        "kind of move."
    )


def tried(
    context: AuditContext, rung: Rung, picks: pd.DataFrame, kinds: Sequence[str], games: int
) -> dict[str, Trial]:
    """Try never and always taking each kind, against a table of the same rung."""
    adapting, trials = worth_adapting(context, rung, picks), {}
    for adapts in (True, False):
        if not (subjects := [kind for kind in kinds if (kind in adapting) == adapts]):
            continue
        bots: dict[str, str] = {}
        for kind in subjects:
            others = "+".join(other for other in names_of(context.game.kinds) if other != kind)
            bots |= {f"never {kind}": rung.never(kind), f"always {kind}": rung.never(others)}
        name = f"options-{rung.name}" + "-unadapted" * (not adapts)
        gains, command = context.challenge(name, bots, games, rung.bot, adapts=adapts)
        overruled = overruled_in(context, name)
        for kind in subjects:
            caveat = "Neither had time to adapt to its habit." * (not adapts)
            if f"never {kind}" in overruled:
                caveat = "The first loss is overstated: that bot plays at random in its place."
            never, always = gains.loc[f"never {kind}"], gains.loc[f"always {kind}"]
            trials[kind] = Trial(picks.loc[kind], never, always, command, caveat)
    return trials


def worth_adapting(context: AuditContext, rung: Rung, picks: pd.DataFrame) -> list[str]:
    """List the kinds whose bans a learned bot is trained under. Other bots need no training.

    Only a kind that it seldom or nearly always takes can be a flaw. But a table knows nothing of a
    position with fewer moves, so it is trained under every ban.
    """
    training = context.trained(rung.bot, context.base.players).training
    if training is None or training.method == "table":
        return list(picks.index)
    extreme = picks[~picks["share"].between(SELDOM, 1 - SELDOM)]
    return list(extreme["presence"].nlargest(MOST_ADAPTED).index)


def finding_on(
    context: AuditContext, ladder: Ladder, kind: str, trials: dict[Rung, Trial]
) -> Finding:
    """Give the usual bot's verdict on a kind of move, unless the rung beside it disputes it."""
    readings = {
        rung: judge(kind, rung.name, trial, context.tolerance) for rung, trial in trials.items()
    }
    (rung,) = (rung for rung in trials if rung.bot == DEFAULT)
    lower, top = (readings.get(each, readings[rung]) for each in ladder)
    verdicts = {lower.verdict, top.verdict}
    is_disputed = lower.briefly != top.briefly and "undecided" not in verdicts
    is_disputed &= not verdicts <= {"fine", "note"}
    if is_disputed or (lower.verdict == "undecided" and top.verdict != "undecided"):
        rung = ladder.top
    (verdict, _, opening), trial = readings[rung], trials[rung]
    remarks = [trial.caveat, rungs_in_words({r: each.briefly for r, each in readings.items()})]
    if is_disputed or verdict != "fine":
        remarks.append(reply_in_words(context, context.base.players))
    if is_disputed and not is_settled(context, context.base.players):
        verdict = when_unsettled(context, lower.verdict, top.verdict)
        opening = [f'What the move "{kind}" is worth depends on skill.']
    figures = (
        f"The {rung.name} bot takes it {rate(trial.picked, 'share')} of the times that it can. "
        f"One that never does {context.moved(trial.never)}, and one that always does "
        f"{context.moved(trial.always)}."
    )
    answer, measure = [*opening, figures, *filter(None, remarks)], f"the gain from never={kind}"
    return context.finding(verdict, answer, trial.command, trial.never, measure)


def judge(kind: str, bot: str, trial: Trial, tolerance: float) -> Reading:
    picked, never, always, name = trial.picked, trial.never, trial.always, f'The move "{kind}"'
    is_needed, is_spare = never["high"] < -tolerance, never["low"] > -tolerance
    can_hurt, is_safe = always["high"] < -tolerance, always["low"] > -tolerance
    if always["low"] > tolerance:
        headline = f"{name} may be too strong: {bot} wins more by taking it every time."
        return Reading("suspect", "taken too seldom", [headline])
    if is_needed and is_safe:
        # Against a rival who mixes well, as with bluffs, every move of a good mix does as well.
        if picked["share"] < 1 - SELDOM:
            headline = f"{name} is safe to take every time, though good players mix it with others."
            return Reading("note", "safe to take", [headline])
        if picked["presence"] >= CENTRAL:
            headline = f"{name} is dominant: it pays to take it every time."
            return Reading("flaw", "dominant", [headline])
        rarely = f"though it comes up in only {percent(picked['presence'])} of choices"
        headline = f"{name} is always worth taking, {rarely}."
        return Reading("note", "always worth taking", [headline])
    if is_spare and can_hurt and picked["share"] < SELDOM and never["high"] >= 0:
        if picked["presence"] >= CENTRAL:
            return Reading("flaw", "useless", [f"{name} is useless: it is never worth taking."])
        remark = (
            f"It comes up in {percent(picked['presence'])} of choices, and does no harm if it is a "
            "formality, such as the right to refuse a gift."
        )
        return Reading("suspect", "useless", [f"{name} is never worth taking.", remark])
    if never["low"] > tolerance:
        headline = f"{name} may be a trap: {bot} wins more by never taking it."
        return Reading("suspect", "taken too often", [headline])
    if is_spare and is_safe:
        headline = f"{name} hardly matters: a player does as well with it or without it."
        return Reading("fine", "of little effect", [headline])
    if (is_spare and can_hurt) or max(never["high"], always["high"]) < 0:
        headline = f"{name} takes judgement: players use it, but taking it every time loses."
        return Reading("fine", "a matter of judgement", [headline])
    if is_spare and always["high"] < 0 and picked["share"] >= SELDOM:
        headline = f"{name} is optional: players use it, but can do without it."
        return Reading("fine", "optional", [headline])
    return Reading("undecided", "undecided", [f"{name} needs more games to be judged."])


def overruled_in(context: AuditContext, run: str) -> set[object]:
    """Name the variants of a run in which the bot picked a move that it was forbidden."""
    return {
        summary.condition.settings["variant"]
        for summary in context.runs[run].comparison.summaries
        if summary.outcomes.overruled
    }


def pick_rates(context: AuditContext, bot: str) -> pd.DataFrame:
    """Give how often each kind of move is taken when offered, and its `presence` in choices."""
    games = min(context.afford(COUNTING_SHARE, [bot]), MOST_COUNTED)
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
    rows |= {"game": chunk.first + game, "kind": pd.Categorical.from_codes(kind, list(kinds))}
    return sums(pd.DataFrame(rows), ["taken"], ["kind"], "offered")
