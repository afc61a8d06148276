"""Searches one bot's knobs for its best play against a field."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.comparison import Comparison
from sim.analysis.points import POINTS
from sim.analysis.summary import Summary
from sim.config.bots import bot_choice, bot_texts
from sim.config.command_line import bot_text, shell_join
from sim.config.experiment import experiment_of
from sim.config.game_info import is_contest
from sim.config.request import checked_request
from sim.config.schema import BotChoice, Experiment
from sim.engine.lineup import learns, searches
from sim.errors import InputError, find, quoted
from sim.kernel.game import Game
from sim.plugins.registry import DEFAULT, LoadedGame, find_bot
from sim.records.declarations import declared
from sim.reporting.format import change, listed, mean, percent, points, rate
from sim.stats.differences import differences, is_clear, paired_sums
from sim.stats.sums import add, by_copy
from sim.storage.reader import Played
from sim.storage.study_files import SearchResult
from sim.studies.optimise import Range, Values, Vary, range_for, ranges_in
from sim.studies.parameter_search import ParameterSearch, range_text
from sim.studies.runs import Play

TUNED = "tuned"
BUDGETS = "simulations", "horizon"  # Of a search. More is always better, and only costs time.
SCORE_WEIGHT = 1e-9  # On a log scale, points only break ties, as where a bot never wins.


def tunable(game: Game, name: str) -> list[str]:
    bot = find_bot(game, name)
    return [
        knob
        for knob, declaration in declared(bot.knobs).items()
        if declaration.kind is not str and not (learns(bot) or (searches(bot) and knob in BUDGETS))
    ]


def seats_of(label: str, played: Played) -> pd.DataFrame:
    seats = played.read("seats", ["game", "bot", "win", "score"])
    return seats[seats["bot"] == label]


def totals_of(label: str, by_points: bool, played: Played) -> tuple[float, int]:
    seats = seats_of(label, played)
    if by_points:
        return seats["score"].sum(), len(seats)
    return seats["win"].sum() + SCORE_WEIGHT * np.arcsinh(seats["score"]).sum(), len(seats)


class Tuning(ParameterSearch):
    name = "tune"

    def __init__(
        self, game: LoadedGame, options: Mapping[str, Any], vary: Vary, trials: object
    ) -> None:
        first, *field = bot_texts(options.get("bots")) or [DEFAULT]
        bot = bot_choice(game, first)
        players = experiment_of(game, players=options.get("players")).players
        if not field and is_contest(game, players):
            field = [DEFAULT]
        labels = {bot_choice(game, text).label for text in field}
        label = TUNED if bot.label == str(first).strip() else bot.label
        if label in labels:
            raise InputError(f"{quoted(label)} is the tuned bot's label. Give its rival another")
        self.field = field
        options = {**options, "bots": [bot.model_copy(update={"label": label}), *field]}
        super().__init__(checked_request(game, game.name, options), options, trials)
        self.bot = self.base.bots[0]
        self.ranges = ranges_in(vary or tunable(game, bot.name), self.range_of)
        if not self.ranges:
            raise InputError(f"{bot.name} has no knobs to tune")

    def range_of(self, typed_name: str, typed: object) -> Range:
        knobs = declared(find_bot(self.game, self.bot.name).knobs)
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
        return {"bots": [self.bot_with(values), *self.field]}

    def own_options(self) -> dict[str, list[str]]:
        usual = ranges_in(tunable(self.game, self.bot.name), self.range_of)
        return {"vary": [] if self.ranges == usual else list(map(range_text, self.ranges))}

    def plays(self, experiment: Experiment) -> list[Play]:
        work = partial(totals_of, self.bot.label, self.game.goal == POINTS)
        return [Play.of_tables(self.trial_runner.worker(experiment), work)]

    def loss(self, games: int, results: list[Any]) -> list[float]:
        won, seats = map(sum, zip(*results, strict=True))
        return [float(-won / max(seats, 1))]

    def gain(self, best: Values, confirmed: Summary) -> pd.Series:
        """Give the best knobs' gain in wins or points on the start, over the confirming games."""
        runner, work = self.trial_runner, partial(seats_of, self.bot.label)
        each = (self.experiment_with(values) for values in ({}, best))
        workers = (runner.worker(own.model_copy(update={"games": self.games})) for own in each)
        start, tuned = runner.results_of([Play.of_tables(w, work) for w in workers], self.cost)
        is_rate, is_same = not confirmed.is_for_points, self.bot_with(best) == self.bot
        with by_copy(confirmed.sample.has_copies):
            columns = ["win" if is_rate else "score"]
            sums = add(paired_sums(*sides, columns) for sides in zip(start, tuned, strict=True))
        return differences(sums, 1, is_rate, is_same, not confirmed.outcomes.may_have_teams).iloc[0]

    def answer(self, result: SearchResult, confirmed: Comparison) -> dict[str, Any]:
        outcomes, label = confirmed.first.outcomes, self.bot.label
        gain, by_points = self.gain(result.best, confirmed.first), confirmed.first.is_for_points
        field, way = self.base.labels[1:], "against" if confirmed.first.is_contest else "with"
        company = f" {way} {listed(field)}" if field else ""
        share = f", where the fair share is {percent(outcomes.mean_win)}"
        headline = f"Tuned, it wins {rate(outcomes.bots.loc[label])}"
        headline += f"{share * confirmed.first.is_contest}."
        unit = self.game.score_unit if by_points else "points"
        score = f"It scores {mean(outcomes.measures_by_bot.loc['score', label])} on average."
        if by_points:
            headline = f"Tuned, it averages {points(outcomes.bot_points.loc[label])} {unit} a game."
            score = f"It wins {rate(outcomes.bots.loc[label])} of its games."
        if self.bot_with(result.best) == self.bot:
            verdict = (
                "Nothing that the search tried did better than the knobs that it started with."
            )
        else:
            verdict = (
                f"That is {change(gain, is_rate=not by_points)} {unit} on the knobs that it "
                f"started with{'' if is_clear(gain) else ', which may be luck'}."
            )
        argument = shell_join(["--bot", self.text_with(result.best)])
        return {
            "question": f"How does {self.bot.name} play best{company}?",
            "headline": headline,
            "details": [verdict, score, self.how_it_was_found()],
            "argument": argument,
        }
