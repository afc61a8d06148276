"""Sends trials to the cores or the cluster, and keeps what they give, so that a study resumes."""

import io
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd

from sim.config.bots import learner_in
from sim.config.experiment import rules_of
from sim.config.game_info import is_contest
from sim.config.rules import with_changes
from sim.config.schema import Experiment
from sim.execution.coach import having
from sim.execution.worker import Task, Worker
from sim.kernel.game import Game
from sim.learning.compiled import compile_all
from sim.stats.copies import COPIES
from sim.stats.estimate import Estimate
from sim.stats.families import estimates_of
from sim.storage.chunks import Chunk
from sim.studies.runs import FEWEST_MOVES, TrialRunner
from sim.studies.worth.bench import Bench
from sim.system.files import digest_of, save
from sim.system.progress import ProgressBar

FOLDER = "trials"
SETTLED = 0.01  # Partners who win more seldom than this, or lose so seldom, are judged by score.
Outcome = dict[str, Any]  # Arrays, by name.
Key = TypeVar("Key")


class Trial(NamedTuple):
    """A call of `work(bench, *arguments)`, with so many times the usual `games`.

    It `is_divisible` if it trains nothing and gives a row for each game, so cores can share it.
    """

    experiment: Experiment
    work: Callable[..., Outcome]
    arguments: tuple[Any, ...] = ()
    stage: int = 0
    games: float = 1
    is_divisible: bool = False


class Gauge(NamedTuple):
    """What a game's result is measured by: the win, or else the score as a share of `whole`."""

    column: str
    whole: float
    unit: str

    def of(self, played: Any) -> pd.Series:
        return pd.Series(played[self.column] / self.whole, played["game"])


class Trials:
    """`base` has one bot, with its weights. `training` multiplies how long each trial adapts it."""

    def __init__(
        self,
        runner: TrialRunner,
        base: Experiment,
        folder: Path,
        bar: ProgressBar,
        games: int,
        training: float = 1,
    ) -> None:
        self.runner = runner
        self.executor, self.game = runner.executor, runner.executor.build_cache.game
        self.base, self.folder, self.bar = base, folder / FOLDER, bar
        self.games, self.training, self.tolerance = games, training, base.tolerance / 100
        (self.bot,), self.item_names = base.bots, item_names(self.game, base)
        self.adapts = learner_in(self.game, self.bot) is self.bot

    def with_rules(self, changes: Mapping[str, object]) -> Experiment:
        rules = with_changes(self.game, self.base.players, self.base.rules, changes)
        return self.base.model_copy(update={"rules": rules})

    def retrained(self, experiment: Experiment, afresh: int) -> Experiment:
        """Give an experiment a player that has adapted to it, or learned it `afresh` seeds on."""
        coach = self.executor.build_cache.coach
        if not (self.adapts and coach):
            return experiment
        bot = self.bot.model_copy(update={"weights": ""})
        if afresh:
            bot = bot.model_copy(
                update={"knobs": bot.knobs | {"seed": int(bot.knobs["seed"]) + afresh}}
            )
            digest = self.executor.wait_for(partial(coach.afresh, experiment, bot))
        else:
            train = partial(coach.adapted, self.bot.weights, experiment, bot, [])
            digest = self.executor.wait_for(train)
        return experiment.model_copy(update={"bots": [having(bot, digest)]})

    def carry_out(self, heading: str, trials: Mapping[Key, Trial]) -> dict[Key, Outcome]:
        """Give each trial's outcome. Only those that the folder lacks are played."""
        files = {key: self.file_for(trial) for key, trial in trials.items()}
        left = [key for key in trials if not files[key].exists()]
        parts: dict[int, dict[Chunk, bytes]] = defaultdict(dict)

        def tasks() -> Iterator[Task]:
            experiment, cores = None, math.ceil(self.executor.cores() / len(left))
            for number, trial in enumerate(trials[key] for key in left):
                if trial.experiment is not experiment:
                    worker = self.executor.build_cache.worker(experiment := trial.experiment)
                work = partial(perform, trial.work, trial.arguments, trial.stage, self.training)
                for first, stop in pairwise(self.cuts(trial, cores)):
                    yield Task(work, worker, Chunk(number, first, stop))

        def keep(task: Task, contents: bytes) -> None:
            key, own = left[task.chunk.condition], parts[task.chunk.condition]
            own[task.chunk] = contents
            if sum(chunk.games for chunk in own) == self.games_in(trials[key]):
                save(files[key], joined([own.pop(chunk) for chunk in sorted(own)]))
            self.bar.played(task.chunk.games)

        if left:
            self.bar.step(f"  {heading}")
            total = sum(map(self.games_in, trials.values()))
            self.bar.starting(total - sum(self.games_in(trials[key]) for key in left), total)
            self.folder.mkdir(exist_ok=True)
            self.executor.carry_out(tasks(), keep)
        return {key: read(file) for key, file in files.items()}

    def cuts(self, trial: Trial, cores: int) -> list[int]:
        """Give the games at which to cut a trial for so many cores. Any cuts give one outcome."""
        games, count = self.games_in(trial), 1
        if trial.is_divisible and cores > 1:
            count = min(cores, games, math.ceil(games * self.cost / FEWEST_MOVES))
        return [games * part // count for part in range(count + 1)]

    @cached_property
    def cost(self) -> float:
        return self.runner.cost(self.base)

    def games_in(self, trial: Trial) -> int:
        """Give a number of games in which each copy has each seat equally often."""
        cycle = 2 * COPIES * self.base.players
        return cycle * math.ceil(trial.games * self.games / cycle)

    def file_for(self, trial: Trial) -> Path:
        experiment, work = trial.experiment, trial.work.__name__
        table = experiment.rules, experiment.seed, experiment.bots[0].model_dump()
        budget = trial.stage, self.games_in(trial), self.training
        return self.folder / f"{digest_of([table, work, trial.arguments, budget])[:24]}.npz"

    @cached_property
    def gauge(self) -> Gauge:
        trial = Trial(self.base, as_usual, games=0.25, is_divisible=True)
        played = self.carry_out("Playing as usual.", {"": trial})[""]["games"]
        if self.game.goal == "points" and is_contest(self.game, self.base.players):
            return Gauge("score", played["score"].std() or 1, "percent of the spread of scores")
        is_settled = not SETTLED < played["win"].mean() < 1 - SETTLED
        if self.game.goal == "points" or (
            is_settled and not is_contest(self.game, self.base.players)
        ):
            return Gauge("score", abs(played["score"].mean()) or 1, "percent of the usual score")
        return Gauge("win", 1, "points of win rate")

    def estimates(self, samples: Mapping[Key, pd.Series], family: int) -> dict[Key, Estimate]:
        return estimates_of(samples, family, has_copies=bool(self.bot.weights))


def item_names(game: Game, experiment: Experiment) -> list[str]:
    """List the items, if the game also says which moves take them."""
    is_counted = game.watch or game.taken_by
    return list(map(str, game.items(rules_of(game, experiment)[0]))) if is_counted else []


def as_usual(bench: Bench) -> Outcome:
    return {"games": bench.play(bench.usual, traced=True)}


def perform(
    work: Callable[..., Outcome],
    arguments: tuple[Any, ...],
    stage: int,
    training: float,
    worker: Worker,
    chunk: Chunk,
) -> bytes:
    bench = Bench(worker, stage, chunk.numbers, training)
    if bench.work:
        compile_all(lambda: None)
    return packed(work(bench, *arguments))


def joined(parts: list[bytes]) -> bytes:
    """Join the outcomes of a trial's parts. What is not a row for each game is alike in all."""
    if not parts[1:]:
        return parts[0]
    outcomes = [read(io.BytesIO(part)) for part in parts]
    return packed(
        {
            name: np.concatenate([outcome[name] for outcome in outcomes]) if first.ndim else first
            for name, first in outcomes[0].items()
        }
    )


def packed(outcome: Outcome) -> bytes:
    np.savez_compressed(file := io.BytesIO(), **outcome)
    return file.getvalue()


def read(file: Path | io.BytesIO) -> Outcome:
    with np.load(file) as arrays:
        return dict(arrays)
