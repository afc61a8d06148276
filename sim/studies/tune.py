"""Search one bot's knobs for its best play against a field."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.differences import differences, is_clear, paired_sums
from sim.analysis.sums import add
from sim.kernel.declarations import declared
from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.kernel.players import searches
from sim.reporting.repeating import bot_argument, bot_text
from sim.reporting.wording import change, listed, mean, percent, rate
from sim.runs import catalog
from sim.runs.catalog import Kit
from sim.runs.experiment import bot_choice, bot_texts, experiment_of
from sim.runs.manifest import BotChoice, Experiment
from sim.runs.notes import Best
from sim.runs.request import checked
from sim.runs.sheet import is_contest
from sim.runs.shell import shell_join
from sim.runs.typed import find, quoted
from sim.studies.confirming import Quest, Words, range_text
from sim.studies.lab import Played
from sim.studies.optimising import Values
from sim.studies.ranges import Range, Vary, range_for, ranges_in
from sim.summary.comparison import Comparison

TUNED = "tuned"
BUDGETS = "simulations", "horizon"  # Of a search. More is always better, and only costs time.
SCORE_WEIGHT = 1e-9  # On a log scale, points only break ties, as where a bot never wins.


def tunable(game: Game, name: str) -> list[str]:
    bot = catalog.find_bot(game, name)
    return [
        knob
        for knob, own in declared(bot.knobs).items()
        if own.kind is not str and not (searches(bot) and knob in BUDGETS)
    ]


def seats_of(label: str, played: Played) -> pd.DataFrame:
    seats = played.read("seats", ["game", "bot", "win", "score"])
    return seats[seats["bot"] == label]


def totals_of(label: str, played: Played) -> tuple[float, int]:
    seats = seats_of(label, played)
    return seats["win"].sum() + SCORE_WEIGHT * np.arcsinh(seats["score"]).sum(), len(seats)


class Tuning(Quest):
    name = "tune"

    def __init__(self, game: Kit, options: Mapping[str, Any], vary: Vary, trials: object) -> None:
        first, *field = bot_texts(options.get("bots")) or [catalog.DEFAULT]
        bot = bot_choice(game, first)
        players = experiment_of(game, players=options.get("players")).players
        if not field and is_contest(game, players):
            field = [catalog.DEFAULT]
        labels = {bot_choice(game, text).label for text in field}
        label = TUNED if bot.label == first.strip() else bot.label
        if label in labels:
            raise InputError(f"{quoted(label)} is the tuned bot's label. Give its rival another")
        self.field = field
        options = {**options, "bots": [f"{label}={bot.name}:{first.partition(':')[2]}", *field]}
        super().__init__(checked(game, game.name, options), options, trials)
        self.bot = self.base.bots[0]
        self.ranges = ranges_in(vary or tunable(game, bot.name), self.range_of)
        if not self.ranges:
            raise InputError(f"{bot.name} has no knobs to tune")

    def range_of(self, typed_name: str, typed: object) -> Range:
        knobs = declared(catalog.find_bot(self.game, self.bot.name).knobs)
        numbers = [name for name, knob in knobs.items() if knob.kind is not str]
        name = find(typed_name.rpartition(".")[2], numbers, "knob", f"to tune on {self.bot.name}")
        return range_for(name, knobs[name], self.bot.knobs[name], typed)

    def bot_with(self, values: Values) -> BotChoice:
        return self.bot.model_copy(update={"knobs": self.bot.knobs | values})

    def text_with(self, values: Values) -> str:
        return bot_text(self.bot_with(values), self.request.manifest, also=values)

    def experiment_with(self, values: Values) -> Experiment:
        return self.base.model_copy(update={"bots": [self.bot_with(values), *self.base.bots[1:]]})

    def options_with(self, values: Values) -> dict[str, Any]:
        return {"bots": [f"{self.bot.label}={self.text_with(values)}", *self.field]}

    def own_words(self) -> Words:
        yield from (("bot", bot_argument(bot, self.request.manifest)) for bot in self.base.bots)
        usual = ranges_in(tunable(self.game, self.bot.name), self.range_of)
        yield from (("vary", range_text(own)) for own in self.ranges if self.ranges != usual)

    def loss(self, experiment: Experiment) -> list[float]:
        totals = self.lab.play(experiment, self.effort, partial(totals_of, self.bot.label))
        won, seats = map(sum, zip(*totals, strict=True))
        return [float(-won / max(seats, 1))]

    def gain(self, best: Values, *, in_teams: bool) -> pd.Series:
        """In win rate on the start, over the confirming run's games."""
        start, tuned = (
            self.lab.play(
                self.experiment_with(values).model_copy(update={"games": self.games}),
                self.effort,
                partial(seats_of, self.bot.label),
            )
            for values in ({}, best)
        )
        sums = add(paired_sums(*sides, ["win"]) for sides in zip(start, tuned, strict=True))
        return differences(sums, 1, True, self.bot_with(best) == self.bot, not in_teams).iloc[0]

    def answer(self, found: Best, confirmed: Comparison) -> dict[str, Any]:
        outcomes, label = confirmed.first.outcomes, self.bot.label
        gain = self.gain(found.best, in_teams=outcomes.may_have_teams)
        field, way = self.base.labels[1:], "against" if confirmed.first.is_contest else "with"
        company = f" {way} {listed(field)}" if field else ""
        share = f", where the fair share is {percent(outcomes.mean_win)}"
        headline = f"Tuned, it wins {rate(outcomes.bots.loc[label])}"
        headline += f"{share * confirmed.first.is_contest}."
        if self.bot_with(found.best) == self.bot:
            verdict = (
                "Nothing that the search tried did better than the knobs that it started with."
            )
        else:
            verdict = (
                f"That is {change(gain, is_rate=True)} points on the knobs that it started with"
                f"{'' if is_clear(gain) else ', which may be luck'}."
            )
        score = f"It scores {mean(outcomes.measures_by_bot.loc['score', label])} on average."
        argument = shell_join(["--bot", self.text_with(found.best)])
        return {
            "question": f"How does {self.bot.name} play best{company}?",
            "headline": headline,
            "details": [verdict, score, self.how_it_was_found()],
            "argument": argument,
        }
