"""The bots of rising skill that test a verdict, and the best reply that tests the strongest."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import pandas as pd

from sim.config.schema import BotChoice
from sim.execution.coach import having
from sim.plugins.registry import DEFAULT, LEARNED
from sim.storage.study_files import Verdict
from sim.studies.audit.context import TRIED, AuditContext

BEGINNER = 0.1  # Of the learned player's training.
REPLY_SHARE = 3  # Of the usual run's moves, for each side of the comparison.
FLAGS = "flaw", "suspect"


class Rung(NamedTuple):
    name: str  # For a reader.
    bot: str  # As it would be typed, with the audit's usual training.

    def never(self, kinds: str) -> str:
        return f"{self.bot}{',' if ':' in self.bot else ':'}never={kinds}"


RANDOM = Rung("random", "random")


class Ladder(NamedTuple):
    """The two rungs above random play. They are one if learning cannot better a written default."""

    lower: Rung
    top: Rung

    @property
    def rungs(self) -> list[Rung]:
        return list(dict.fromkeys([RANDOM, self.lower, self.top]))


def ladder_for(context: AuditContext, players: int) -> Ladder:
    if context.default_learns:
        beginner = Rung("beginner", f"{LEARNED}:training={BEGINNER}")
        return Ladder(beginner, Rung(LEARNED, DEFAULT))
    written, training = Rung(DEFAULT, DEFAULT), context.trained(LEARNED, players).training
    return Ladder(written, Rung(LEARNED, LEARNED) if training and training.is_used else written)


def reply_gain(context: AuditContext, players: int) -> pd.Series:
    """Give what a best reply gains on the top rung. With no rivals, it is simply trained more."""
    if players not in context.replies:
        top = ladder_for(context, players).top.bot
        seated = context.among(top, top, players)
        reply = best_reply(context, context.trained(top, players), players)
        games = context.afford(REPLY_SHARE, [reply, *seated[1:]], players=players)
        name = f"best-reply-{players}"
        gains, _ = context.challenge(name, {"a best reply": reply}, games, top, players=players)
        context.replies[players] = gains.iloc[0]
    return context.replies[players]


def best_reply(context: AuditContext, rival: BotChoice, players: int) -> BotChoice:
    executor, learner = context.trial_runner.executor, context.trained(LEARNED, players)
    assert executor.build_cache.coach
    rivals = [rival] * context.competes(players)
    experiment = context.experiment([DEFAULT], players=players)
    train = partial(
        executor.build_cache.coach.adapted, learner.weights, experiment, learner, rivals
    )
    return having(learner, executor.wait_for(train)).model_copy(update={"label": TRIED})


def is_settled(context: AuditContext, players: int) -> bool:
    """Tell whether a best reply surely gains under the tolerance, so more skill adds little."""
    gain = reply_gain(context, players)
    return bool(gain["high"] < context.tolerance) and not has_failed(gain)


def has_failed(gain: pd.Series) -> bool:
    """A true best reply cannot lose to the bot that it replies to, so one that does is no test."""
    return bool(gain["high"] < 0)


def reply_in_words(context: AuditContext, players: int) -> str:
    top, moved = ladder_for(context, players).top.name, context.moved(reply_gain(context, players))
    moved += ", so that training was too brief to test it" * has_failed(
        reply_gain(context, players)
    )
    if context.competes(players):
        return f"A bot that was trained to beat {top} {moved}."
    return f"With more training, {top} {moved}."


def rungs_in_words(readings: Mapping[Rung, str]) -> str:
    steps = "; ".join(f"{reading} with {rung.name}" for rung, reading in readings.items())
    return f"From the weakest bot to the strongest: {steps}."


def when_unsettled(context: AuditContext, lower: Verdict, top: Verdict) -> Verdict:
    """Give the verdict on something that depends on skill. A beginner alone raises no suspicion."""
    is_flagged = top in FLAGS or (lower in FLAGS and not context.default_learns)
    return "suspect" if is_flagged else "undecided"
