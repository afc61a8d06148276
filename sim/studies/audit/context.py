"""What an audit's questions share: its budget, its stored runs, and the form of a finding."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sim.config.bots import bot_choice, learner_in, usual_bots
from sim.config.command_line import command_line, options_of
from sim.config.game_info import is_contest
from sim.config.options import GAMES, TRACE
from sim.config.request import Request, checked_request
from sim.config.schema import USUAL_SEATINGS, BotChoice, Experiment
from sim.config.seating import MOST_TABLES
from sim.execution.coach import having, without_ban
from sim.execution.executors import Executor
from sim.execution.worker import LEARNED_COST
from sim.plugins.registry import DEFAULT
from sim.reporting.format import change
from sim.storage.study_files import Finding, StudyFigure, Verdict
from sim.studies import habits
from sim.studies.runs import Run, TrialRunner, estimates_in, finding_of, games_for, stored_run
from sim.system.progress import ProgressBar

QUESTIONS = {
    "seats": "Is a seat favoured?",
    "strategies": "Is there a dominant strategy?",
    "skill": "Skill or luck?",
    "options": "Is an option useless, or a must?",
    "pieces": "Is a card or faction too strong?",
    habits.TOPIC: habits.QUESTION,
    "pace": "Does it drag, stall or run away?",
    "gaps": "Which gaps in the rulebook matter?",
}
USUAL_MOVES = 1.5e7  # In the games between default bots. All other budgets are multiples of those.
SECOND_LOOK = 8  # The most times the usual games that a question left undecided may get.
LEAST_TRAINING = 0.01  # Of the training that a learned bot gets on first use.
OTHER_TABLES = 2  # Times that training, shared among the sizes of table other than the usual one.
TRIED, AS_USUAL = "tried", "as usual"
Bots = Sequence[str | BotChoice]


class AuditContext:
    def __init__(
        self,
        request: Request,
        given: Mapping[str, Any],
        folder: Path,
        bar: ProgressBar,
        executor: Executor,
    ) -> None:
        self.request, self.given, self.folder, self.bar = request, given, folder, bar
        self.game, self.base = request.game, request.manifest.experiment
        self.trial_runner = TrialRunner(executor)
        self.is_contest = self.competes(self.base.players)
        self.default_learns = bool(learner_in(self.game, bot_choice(self.game, DEFAULT)))
        self.topic = ""
        self.figures: list[StudyFigure] = []
        self.runs: dict[str, Run] = {}
        self.replies: dict[int, pd.Series] = {}  # A best reply's gain, by the number of players.

    def competes(self, players: int) -> bool:
        return is_contest(self.game, players)

    @cached_property
    def training(self) -> float:
        """Give the share of its usual training that a learner gets: that of the usual games.

        Those are reckoned from a bot that needs no training.
        """
        if "games" not in self.given:
            return 1
        bots, weight = (["random"], LEARNED_COST) if self.default_learns else ([DEFAULT], 1)
        cost = weight * self.trial_runner.cost(self.experiment(bots))
        return min(self.base.games / games_for(USUAL_MOVES, cost, GAMES), 1)

    def scaled(self, bot: BotChoice, players: int) -> BotChoice:
        """Cut a learner's training to the audit's budget."""
        if bot.weights or learner_in(self.game, bot) is not bot:
            return bot
        share, (least, most) = max(self.training, LEAST_TRAINING), self.game.players
        if players != self.base.players:
            tables = OTHER_TABLES if self.default_learns else 1  # A verdict, or only its test.
            share *= min(tables / (most - least), 1)
        training = max(float(f"{share * float(bot.knobs['training']):.2g}"), LEAST_TRAINING / 10)
        knobs = bot.knobs | {"training": training}
        return bot.model_copy(update={"knobs": knobs, "label": bot.label.partition(":")[0]})

    def trained(self, bot: str, players: int) -> BotChoice:
        """Give a bot with the weights, if it needs any, that it learns by playing itself."""
        executor, experiment = self.trial_runner.executor, self.experiment([bot], players=players)
        trained: Experiment = executor.wait_for(partial(executor.build_cache.trained, experiment))
        return trained.bots[0]

    @cached_property
    def cost(self) -> float:
        return self.trial_runner.cost(self.experiment([DEFAULT]))

    @cached_property
    def games(self) -> int:
        is_given = "games" in self.given
        return self.base.games if is_given else games_for(USUAL_MOVES, self.cost, GAMES)

    @cached_property
    def usual(self) -> Run:
        return self.run("usual", self.games, bots=[DEFAULT], trace=TRACE)

    @cached_property
    def column(self) -> str:
        """Name the column that judges play: the score if it is the goal or wins hardly vary."""
        if self.game.goal == "points":
            return "score"
        is_settled = not self.is_contest and not 0.01 < self.usual.first.outcomes.mean_win < 0.99
        return "score" if is_settled else "win"

    @property
    def is_seldom_won(self) -> bool:
        return self.is_contest and self.usual.first.outcomes.fairness.is_seldom_won

    @cached_property
    def tolerance(self) -> float:
        """Give the tolerance for win rates over all games, which unwon contests squeeze."""
        unwon = self.usual.first.outcomes.no_winner["share"] if self.is_contest else 0
        return float(self.base.tolerance / 100 * (1 - unwon))

    @cached_property
    def house_tables(self) -> dict[str, Any] | None:
        """Give the options of a run of default with the house bots, or None if there are none."""
        bots = usual_bots(self.game)
        if len(bots) == 1:
            return None
        if not self.is_contest:
            return {"bots": bots} if self.base.players == 1 else {"bots": []}  # Each as a team.
        is_few = len(bots) ** self.base.players <= MOST_TABLES
        return {"bots": bots, "seating": "mixes" if is_few else "orders"}

    @property
    def unit(self) -> str:
        if self.column == "win":
            return "points of win rate"
        return f"percent of the {'spread of scores' if self.is_contest else 'usual score'}"

    @cached_property
    def whole_score(self) -> float:
        """Give the score that counts as 100%. Between rivals the mean may well be zero."""
        times = self.usual.first.outcomes.histograms["score"]
        mean = np.average(times.index, weights=times)
        spread = math.sqrt(np.average((times.index - mean) ** 2, weights=times))
        usual = self.usual.first.outcomes.measures["mean"]["score"]
        return float(spread if self.is_contest else abs(usual)) or 1

    def afford(self, share: float, bots: Bots, most: float = 1, **options: Any) -> int:
        """Give the number of games between these bots that `share` of the usual run's moves buys.

        It is at most `most` times the usual run's games.
        """
        cost = self.trial_runner.cost(self.experiment(bots, **options))
        return games_for(share * self.games * self.cost, cost, math.ceil(most * self.games))

    def request_for(self, name: str, **options: Any) -> Request:
        request = checked_request(self.game, name, {**self.given, "trace": 0, **options})
        return with_each_bot(request, self.scaled)

    def unadapted(self, bot: BotChoice, _: int) -> BotChoice:
        """Give a learner the weights for the usual rules, whatever rules or ban it is to meet."""
        if bot.weights or learner_in(self.game, bot) is not bot:
            return bot
        executor = self.trial_runner.executor
        usual = self.base.model_copy(update={"bots": [without_ban(bot)], "seating": "orders"})
        trained = executor.wait_for(partial(executor.build_cache.trained, usual))
        return having(bot, trained.bots[0].weights)

    def experiment(self, bots: Bots, **options: Any) -> Experiment:
        return self.request_for("", bots=bots, **options).manifest.experiment

    def run(self, name: str, games: int, *, adapts: bool = True, **options: Any) -> Run:
        """Play and store a run. If no command could seat the same learners, it gets the audit's."""
        request = self.request_for(name, games=games, **options)
        request = request if adapts else with_each_bot(request, self.unadapted)
        run = stored_run(request, self.folder, name, self.bar, self.trial_runner.executor)
        is_unnamed = request.manifest.experiment.seating in USUAL_SEATINGS and self.default_learns
        if is_unnamed or any(bot.weights for bot in request.manifest.bots):
            run = run._replace(command=self.own_command([self.topic]))
        self.runs[name] = run
        return run

    def among(
        self, bot: str | BotChoice, field: str = DEFAULT, players: int | None = None
    ) -> list[Any]:
        """Seat a bot against the field or, where seats do not compete, in every seat."""
        tried = f"{TRIED}={bot}" if isinstance(bot, str) else bot
        return [tried, *[field] * self.competes(players or self.base.players)]

    def challenge(
        self,
        name: str,
        bots: Mapping[str, str | BotChoice],
        games: int,
        field: str = DEFAULT,
        **options: Any,
    ) -> tuple[pd.DataFrame, str]:
        """Give what each named bot gains in the place of one of the field, and the command.

        The games are paired. No run shows a gain in percent of a score, so the command for that is
        the audit's.
        """
        named, players = {AS_USUAL: field, **bots}, options.get("players")
        variants = {key: {"bots": self.among(bot, field, players)} for key, bot in named.items()}
        run = self.run(name, games, variants=variants, **options)
        rows = run.comparison.of_column(
            self.column, ["bot"], is_rate=self.column == "win", only=TRIED
        )
        gains = rows[["difference", "low", "high"]].set_axis(list(bots))
        if self.column == "score":
            gains /= self.whole_score
        command = run.command if self.column == "win" else self.own_command([self.topic])
        return gains.fillna({"low": -np.inf, "high": np.inf}), command

    def twice(
        self,
        subjects: Sequence[str],
        share: float,
        look: Callable[[Sequence[str], int], dict[str, Finding]],
    ) -> list[Finding]:
        """Give a finding for each subject, with a second, longer look at those left undecided.

        `share` is the budget for each look, as a multiple of the usual run's moves.
        """
        games = self.afford(share / len(subjects), [DEFAULT])
        findings = look(subjects, games)
        if left := [name for name in subjects if findings[name].verdict == "undecided"]:
            more = self.afford(share / (len(left) + 1), [DEFAULT], SECOND_LOOK)
            if more >= 2 * games:
                findings |= look(left, more)
        return list(findings.values())

    def finding(
        self,
        verdict: Verdict,
        answer: str | list[str],
        command: str = "",
        estimate: Sequence[float] = (math.nan,) * 3,
        measure: str = "",
    ) -> Finding:
        """Make a finding from one sentence, or from a list whose first is the headline.

        `command` repeats a run that shows the size. Without one, the audit's own is given.
        """
        return finding_of(
            [answer] if isinstance(answer, str) else answer,
            estimate,
            topic=self.topic,
            question=QUESTIONS[self.topic],
            verdict=verdict,
            measure=measure,
            command=command or self.own_command([self.topic]),
        )

    def draw(
        self,
        title: str,
        label: str,
        groups: Mapping[str, pd.DataFrame],
        line: tuple[float, str] | None = (0, "no change"),
        *,
        is_share: bool = False,
        scale: int = 100,
    ) -> None:
        """Add a figure. Each group's columns are an estimate and its interval, as fractions."""
        if shown := estimates_in(groups, 1 if is_share else scale):
            figure = StudyFigure(
                topic=self.topic,
                title=title,
                axes=[label],
                groups=shown,
                line=line,
                is_share=is_share,
            )
            self.figures.append(figure)

    def own_command(self, topics: Sequence[str]) -> str:
        options = options_of(self.request.manifest)
        names = ["plugins", "rules", *(n for n in ("players", "games") if n in self.given)]
        kept = {name: options[name] for name in [*names, "seed", "tolerance"]}
        return command_line("audit", self.game.name, {"only": list(topics), **kept})

    def moved(self, gain: pd.Series) -> str:
        """Put a gain in words, as in: loses 3.0 ± 0.5 points of win rate."""
        amount = change(gain, is_rate=True).lstrip("+-")
        return f"{'loses' if gain['difference'] < 0 else 'gains'} {amount} {self.unit}"


def with_each_bot(request: Request, change: Callable[[BotChoice, int], BotChoice]) -> Request:
    """Change every bot of a request. `change` is also given the number of players."""
    manifest = request.manifest
    each = map(manifest.experiment_in, manifest.conditions)
    bots = [[change(bot, own.players) for bot in own.bots] for own in each]
    return replace(request, manifest=manifest.with_bots(bots))
