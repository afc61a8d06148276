"""What an audit's questions share: its budget, its stored runs, and the form of a finding."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.summary import tidy
from sim.config.bots import usual_bots, written_default
from sim.config.command_line import command_line, options_of
from sim.config.game_info import is_contest
from sim.config.options import GAMES, TRACE
from sim.config.request import Request, checked_request
from sim.config.schema import Experiment
from sim.config.seating import MOST_TABLES
from sim.execution.executors import Executor
from sim.plugins.registry import DEFAULT
from sim.reporting.format import change
from sim.storage.study_files import Finding, StudyFigure, Verdict
from sim.studies.runs import Run, TrialRunner, estimates_in, games_for, stored_run
from sim.system.progress import ProgressBar

QUESTIONS = {
    "seats": "Is a seat favoured?",
    "strategies": "Is there a dominant strategy?",
    "skill": "Skill or luck?",
    "options": "Is an option useless, or a must?",
    "pieces": "Is a card or faction too strong?",
    "pace": "Does it drag, stall or run away?",
    "gaps": "Which gaps in the rulebook matter?",
}
USUAL_MOVES = 1.5e7  # In the games between default bots. All other budgets are multiples of those.
SECOND_LOOK = 8  # The most times the usual games that a question left undecided may get.
FEWEST_SEARCHED = 40  # Games. With fewer, a cross-check could show nothing.
TRIED, AS_USUAL = "tried", "as usual"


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
        self.is_contest = is_contest(self.game, self.base.players)
        self.default_searches = not written_default(self.game)
        self.topic = ""
        self.figures: list[StudyFigure] = []
        self.runs: dict[str, Run] = {}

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
        """Name the column that judges play: the win, or the score if it is always or never won."""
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
        return "points of win rate" if self.column == "win" else "percent of the usual score"

    def afford(self, share: float, bots: Sequence[str], most: float = 1, **options: Any) -> int:
        """Give the number of games between these bots that `share` of the usual run's moves buys.

        It is at most `most` times the usual run's games.
        """
        cost = self.trial_runner.cost(self.experiment(bots, **options))
        return games_for(share * self.games * self.cost, cost, math.ceil(most * self.games))

    def request_for(self, name: str, **options: Any) -> Request:
        return checked_request(self.game, name, {**self.given, "trace": 0, **options})

    def experiment(self, bots: Sequence[str], **options: Any) -> Experiment:
        return self.request_for("", bots=bots, **options).manifest.experiment

    def run(self, name: str, games: int, **options: Any) -> Run:
        request = self.request_for(name, games=games, **options)
        self.runs[name] = stored_run(
            request, self.folder, name, self.bar, self.trial_runner.executor
        )
        return self.runs[name]

    def among(self, bot: str, field: str = DEFAULT) -> list[str]:
        """Seat a bot against the field or, where seats do not compete, in every seat."""
        return [f"{TRIED}={bot}", *[field] * self.is_contest]

    def challenge(
        self, name: str, bots: Mapping[str, str], games: int, field: str = DEFAULT
    ) -> tuple[pd.DataFrame, str]:
        """Give what each named bot gains in the place of one of the field, and the command.

        The games are paired. No run shows a gain in percent of the usual score, so the command for
        that is the audit's.
        """
        named = {AS_USUAL: field, **bots}
        variants = {key: {"bots": self.among(bot, field)} for key, bot in named.items()}
        run = self.run(name, games, variants=variants)
        rows = run.comparison.of_column(
            self.column, ["bot"], is_rate=self.column == "win", only=TRIED
        )
        gains = rows[["difference", "low", "high"]].set_axis(list(bots))
        if self.column == "score":
            gains /= abs(self.usual.first.outcomes.measures["mean"]["score"]) or 1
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
        size, low, high = map(tidy, estimate)
        sentences = [answer] if isinstance(answer, str) else answer
        return Finding(
            topic=self.topic,
            question=QUESTIONS[self.topic],
            answer=" ".join(sentences),
            headline=sentences[0],
            verdict=verdict,
            size=size,
            low=low,
            high=high,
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
    ) -> None:
        """Add a figure. Each group's columns are an estimate and its interval, as fractions."""
        if shown := estimates_in(groups, 1 if is_share else 100):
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


def search_with(simulations: int) -> str:
    return f"mcts:simulations={simulations}"


STRONG = search_with(16)  # The cross-check.
