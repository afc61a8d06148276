"""Trains `learned` for longer, and reports its learning curve, its strength and its habits."""

import itertools
import json
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from sim.analysis.summary import Summary, tidy
from sim.config.bots import bot_choice, bot_choices, bot_texts, written_default
from sim.config.command_line import command_line, options_of
from sim.config.game_info import is_contest
from sim.config.parse import real
from sim.config.request import Request, checked_request
from sim.config.schema import BotChoice, Experiment
from sim.engine.lineup import learns, searches
from sim.errors import InputError, quoted
from sim.execution.coach import having
from sim.execution.executors import Executor
from sim.execution.runner import executor_for
from sim.learning import weights_cache
from sim.plugins.registry import DEFAULT, LEARNED, LoadedGame
from sim.reporting.format import change, counted, listed, mean, percent, rate
from sim.storage.locks import lock_study
from sim.storage.study_files import (
    Finding,
    StudyFigure,
    StudyRecord,
    earlier_study_file,
    read_study_file,
    write_study_file,
)
from sim.studies import habits
from sim.studies.habits import yardstick
from sim.studies.runs import Run, TrialRunner, estimates_in, games_for, stored_run
from sim.system.files import digest_of, save, usual_folder
from sim.system.progress import ProgressBar

MINUTE = 60 * 10**9  # Of work.
FEWEST_MINUTES, MOST_MINUTES = 0.001, 10_000
MOVES, MOST_GAMES = 5e6, 20_000  # For each figure that is measured.
PROGRESS, STRENGTH = "learning-curve", "other-bots"
QUESTIONS = {
    PROGRESS: "Did it get better?",
    STRENGTH: "How does it fare against the other bots?",
    habits.TOPIC: habits.QUESTION,
}
STAGES_FILE = ".stages.json"  # The weights after each part, so that a kill costs no more training.
EARLIER = "its earlier self"


def run_learning(
    game: LoadedGame, given: Mapping[str, Any], minutes: object, bar: ProgressBar
) -> tuple[StudyRecord, Path]:
    length = real(1 if minutes is None else minutes, "minutes", FEWEST_MINUTES, MOST_MINUTES)
    typed = bot_texts(given.get("bots"))
    rivals = list({bot.label: bot for bot in bot_choices(game, typed)}.values())
    rivals = [labelled(bot, EARLIER) if bot.label == LEARNED else bot for bot in rivals]
    request = checked_request(game, game.name, {**given, "bots": [LEARNED, *rivals]})
    if rivals and request.manifest.experiment.players == 1:
        raise InputError("with one player there is no rival to reply to. Leave out --bot")
    asked = digest_of([request.manifest.identity(), length])
    folder = folder_for(request, asked)
    options = options_of(request.manifest) | {"bots": typed, "minutes": minutes}
    names = ["plugins", "bots", "players", "rules", "minutes", "seed", *given.keys() & {"games"}]
    study = StudyRecord(
        asked=asked,
        command=command_line("learn", game.name, {name: options[name] for name in names}),
        title=f"Learning {request.manifest.game_info.title}",
        manifest=request.manifest,
        is_ranked=False,
    )
    with executor_for(request, bar) as executor, lock_study(folder):
        write_study_file(study, folder)
        lesson = Lesson(request, given, folder, bar, executor)
        executor.wait_for(lambda: lesson.train(int(length * MINUTE)))
        lesson.measure_progress()
        lesson.measure_strength()
        lesson.measure_habits()
        seated = lesson.request_for([lesson.stages[-1], *lesson.others]).manifest
        results = {"findings": lesson.findings, "figures": lesson.figures, "manifest": seated}
        study = study.model_copy(update=results | {"partial": False})
        write_study_file(study, folder)
    return study, folder


def folder_for(request: Request, asked: str) -> Path:
    """Give a folder that is new, or holds this study cut short. A finished one is left alone."""
    usual = usual_folder(f"{request.game.name}-learn", asked)
    folder, numbers = request.folder if request.is_folder_chosen else usual, itertools.count(2)
    while (earlier := read_study_file(StudyRecord, folder)) and not earlier.partial:
        if request.is_folder_chosen:
            raise InputError(f"{quoted(folder)} holds a finished study. Choose another --out")
        folder = Path(f"{usual}-{next(numbers)}")
    earlier_study_file(StudyRecord, folder, asked)
    return folder


def labelled(bot: BotChoice, label: str) -> BotChoice:
    return bot.model_copy(update={"label": label})


class Lesson:
    """One spell of training, and the games that measure it."""

    def __init__(
        self,
        request: Request,
        given: Mapping[str, Any],
        folder: Path,
        bar: ProgressBar,
        executor: Executor,
    ) -> None:
        self.game, self.base = request.game, request.manifest.experiment
        self.given, self.folder, self.bar = given, folder, bar
        self.runner = TrialRunner(executor)
        self.is_contest = is_contest(self.game, self.base.players)
        self.learner, *self.rivals = self.base.bots
        self.stages: list[BotChoice] = []  # As it began, and after each part. The last is kept.
        self.findings: list[Finding] = []
        self.figures: list[StudyFigure] = []

    def train(self, work: int) -> None:
        build_cache, file = self.runner.executor.build_cache, self.folder / STAGES_FILE
        assert build_cache.coach
        build_cache.check(self.base)
        if self.rivals:
            self.rivals = build_cache.trained(self.experiment(self.rivals)).bots
        digests = json.loads(file.read_bytes()) if file.exists() else []
        if not digests or not all(map(weights_cache.contents_of, digests)):
            taught = build_cache.coach.teach(self.base, self.learner, self.rivals, work)
            digests = [bot.weights for bot in taught]
            save(file, json.dumps(digests).encode())
        self.stages = [having(self.learner, digest) for digest in digests]

    # Games.

    def request_for(self, bots: Sequence[BotChoice], **options: Any) -> Request:
        typed = {**self.given, "bots": list(bots), "trace": 0, **options}
        return checked_request(self.game, self.game.name, typed)

    def experiment(self, bots: Sequence[BotChoice]) -> Experiment:
        return self.request_for(bots).manifest.experiment

    def run(self, name: str, tables: Mapping[str, Sequence[BotChoice]]) -> Run:
        """Play the same games at each of some tables."""
        games = self.base.games
        if "games" not in self.given:
            cost = max(self.runner.cost(self.experiment(bots)) for bots in tables.values())
            games = games_for(MOVES, cost, MOST_GAMES)
        variants = {key: {"bots": list(bots)} for key, bots in tables.items()}
        request = self.request_for([], games=games, variants=variants)
        return stored_run(request, self.folder, name, self.bar, self.runner.executor)

    @cached_property
    def field(self) -> list[BotChoice]:
        """Give the bots among which progress is measured. A table that cooperates needs none."""
        if self.rivals or not self.is_contest:
            return self.rivals
        if written_default(self.game):
            return [bot_choice(self.game, DEFAULT)]
        return [labelled(self.stages[0], EARLIER)]

    @cached_property
    def others(self) -> list[BotChoice]:
        """Give the named rivals, and the game's other bots that neither search nor learn."""
        named = {bot.label for bot in self.rivals}
        plain = (n for n, bot in self.game.bots.items() if not (learns(bot) or searches(bot)))
        return self.rivals + [bot_choice(self.game, name) for name in plain if name not in named]

    @cached_property
    def curve(self) -> Run:
        distinct = {bot.weights: bot for bot in self.stages}.values()
        tables = {f"part {part}": [bot, *self.field] for part, bot in enumerate(distinct)}
        return self.run(PROGRESS, tables)

    @cached_property
    def is_by_wins(self) -> bool:
        """Tell whether wins judge play. Points do if they are the goal, or if wins hardly vary."""
        wins = self.curve.comparison.summaries[-1].outcomes.mean_win
        return self.game.goal != "points" and (self.is_contest or 0.01 < wins < 0.99)

    def result(self, summary: Summary, label: str = LEARNED) -> pd.Series:
        if self.is_by_wins:
            return summary.outcomes.bots.loc[label, ["win", "low", "high"]]
        return summary.outcomes.measures_by_bot.loc[("score", label), ["mean", "low", "high"]]

    # Findings.

    def measure_progress(self) -> None:
        summaries = self.curve.comparison.summaries
        bots = [summary.experiment.bots[0] for summary in summaries]
        results, games = list(map(self.result, summaries)), games_so_far(bots)
        company = self.company([bot.label for bot in self.field])
        self.figures.append(
            StudyFigure(
                topic=PROGRESS,
                title=f"The learning curve{company and ', '}{company.strip()}",
                axes=["Games of training", self.measure + ", in percent" * self.is_by_wins],
                groups=estimates_in(
                    {"": dict(zip(games, results, strict=True))}, 100 if self.is_by_wins else 1
                ),
                line=self.fair_share(100),
                kind="curves",
            )
        )
        kept = self.stages[-1]
        result = results[bots.index(kept)]
        now = f"It {self.in_words(result)}{company}"
        if kept == self.stages[0]:
            answer = [
                "No: this training did not help, so it keeps the weights that it began with.",
                f"{now}. The same command would give the same result, but more --minutes may help.",
            ]
        else:
            column = "win" if self.is_by_wins else "score"
            gains = self.curve.comparison.of_column(
                column, ["bot"], is_rate=self.is_by_wins, only=LEARNED
            )
            gain = gains.set_index("condition").loc[bots.index(kept)]
            unit = "percentage points" if self.is_by_wins else self.game.score_unit
            answer = [
                progress_in_words(gain),
                f"{now}, a change of {change(gain, is_rate=self.is_by_wins)} {unit} after "
                f"{counted(games[-1] - games[0], 'more game')} of training.",
            ]
        if kept.training and not kept.training.is_used:
            answer.append("Nothing that it has learned clearly beats default, so it plays as that.")
        rivals = f" beside {listed(bot.label for bot in self.rivals)}" if self.rivals else ""
        seated = LEARNED if written_default(self.game) else f"{LEARNED} or {DEFAULT}"
        answer.append(f"Later runs that seat {seated}{rivals} use these weights.")
        self.add(PROGRESS, answer, self.curve.folder, result)

    def measure_strength(self) -> None:
        """Seat it among each other bot or, where seats do not compete, give each a whole table."""
        kept = self.stages[-1]
        if self.is_contest:
            tables = {bot.label: [kept, bot] for bot in self.others}
        else:
            tables = {bot.label: [bot, *self.rivals] for bot in [kept, *self.others]}
        run = self.run(STRENGTH, tables)
        results = {
            name: self.result(summary, bots[0].label)
            for (name, bots), summary in zip(tables.items(), run.comparison.summaries, strict=True)
        }
        company = self.company([bot.label for bot in self.rivals])
        for name, result in results.items():
            answer = f"{name} {self.in_words(result)}{company}."
            if self.is_contest:
                share = self.fair_share(1)
                fair = f", where a fair share is {percent(share[0])}" if share else ""
                answer = f"It {self.in_words(result)} against {name}{fair}."
            self.add(STRENGTH, [answer], run.folder, result)
        title = "The learned player against each bot" if self.is_contest else f"Each bot{company}"
        self.figures.append(
            StudyFigure(
                topic=STRENGTH,
                title=title,
                axes=[f"{self.measure}, with 95% interval"],
                groups=estimates_in({"": results}),
                line=self.fair_share(1),
                is_share=self.is_by_wins,
            )
        )

    def measure_habits(self) -> None:
        self.bar.step(f"  {habits.TOPIC}")
        bot, name = yardstick(self.game)
        other = labelled(bot_choice(self.game, bot), LEARNED)
        mine, theirs = (self.experiment([each, *self.rivals]) for each in (self.stages[-1], other))
        moves = MOVES * (min(self.base.games / MOST_GAMES, 1) if "games" in self.given else 1)
        paragraphs, figures = habits.habits_of(self.runner, mine, theirs, name, moves)
        for sentences in paragraphs:
            self.add(habits.TOPIC, sentences, self.folder)
        self.figures += figures

    def add(
        self, topic: str, sentences: list[str], folder: Path, result: pd.Series | None = None
    ) -> None:
        """Record a finding. Its command opens stored games, since `learn` would train further."""
        size, low, high = (None,) * 3 if result is None else map(tidy, result)
        finding = Finding(
            topic=topic,
            question=QUESTIONS[topic],
            answer=" ".join(sentences),
            headline=sentences[0],
            verdict="note",
            size=size,
            low=low,
            high=high,
            measure="" if result is None else self.measure.lower(),
            command=command_line("report", str(folder), {}),
        )
        self.findings.append(finding)

    # Words.

    @property
    def measure(self) -> str:
        return "Win rate" if self.is_by_wins else "Mean score"

    def fair_share(self, scale: float) -> tuple[float, str] | None:
        has_share = self.is_contest and self.is_by_wins
        return (
            (scale * self.curve.first.outcomes.fairness.fair_share, "fair share")
            if has_share
            else None
        )

    def company(self, labels: Sequence[str]) -> str:
        return f" {'against' if self.is_contest else 'with'} {listed(labels)}" if labels else ""

    def in_words(self, result: pd.Series) -> str:
        if self.is_by_wins:
            return f"wins {rate(result)}"
        return f"scores {mean(result)} {self.game.score_unit}"


def progress_in_words(gain: pd.Series) -> str:
    if gain["low"] > 0:
        return "Yes: it plays better than it did."
    return "No: it did worse in these games." if gain["high"] < 0 else "Not clearly."


def games_so_far(stages: Sequence[BotChoice]) -> list[int]:
    """Count the games of training up to each stage. A bot that starts afresh counts from zero."""
    own = [bot.training.games if bot.training else 0 for bot in stages]
    steps = (now - was if now > was else max(now, 1) for was, now in itertools.pairwise(own))
    return list(itertools.accumulate(steps, initial=own[0]))
