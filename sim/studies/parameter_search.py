"""What `tune` and `balance` share: search, then play the best on a seed that is new to it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from sim.analysis.comparison import Comparison
from sim.config.command_line import command_line, list_text, options_of
from sim.config.options import GAMES
from sim.config.parse import value_of, whole
from sim.config.request import Request, checked_request
from sim.config.schema import Experiment
from sim.errors import InputError
from sim.execution.replay import first_games_hash
from sim.execution.runner import executor_for, play_request
from sim.reporting.format import counted
from sim.storage.locks import lock_study
from sim.storage.study_files import Journal, SearchResult, earlier_study_file, write_study_file
from sim.studies.optimise import MOST_TRIALS, Optimiser, Range, Trial, Values
from sim.studies.runs import Play, TrialRunner, games_for, seed_for
from sim.system.files import digest_of, usual_folder
from sim.system.progress import ProgressBar

USUAL_MOVES = 1e8  # In the confirming run, unless the user says how many games.


class ParameterSearch(ABC):
    """A search with the `options` of a run. Nothing is compiled or written before `carry_out`."""

    name: str
    has_goals = False
    ranges: list[Range]

    def __init__(self, request: Request, options: Mapping[str, Any], trials: object) -> None:
        self.request, self.options = request, options
        self.game, self.base = request.game, request.manifest.experiment
        self.trials = None if trials is None else whole(trials, "trials", 1, MOST_TRIALS)

    @abstractmethod
    def plays(self, experiment: Experiment) -> list[Play]:
        """Give what to play in a trial of an experiment."""

    @abstractmethod
    def loss(self, games: int, results: list[Any]) -> list[float]:
        """Give the parts of a trial's loss, from the results of all its plays' chunks."""

    @abstractmethod
    def experiment_with(self, values: Values) -> Experiment: ...
    @abstractmethod
    def options_with(self, values: Values) -> dict[str, Any]: ...
    @abstractmethod
    def own_options(self) -> dict[str, list[str]]:
        """Give the options that only this kind of search has, as they would be typed."""

    @abstractmethod
    def answer(self, result: SearchResult, confirmed: Comparison) -> dict[str, Any]: ...

    def carry_out(self, bar: ProgressBar) -> tuple[Comparison, Path, SearchResult]:
        asked = [self.request.manifest.identity(), self.options.get("games") and self.base.games]
        asked += [self.trials, self.own_options()]
        is_placed = self.options.get("out") is not None
        name = f"{self.game.name}-{self.name}"
        with executor_for(self.request, bar) as executor:
            hash_games = partial(first_games_hash, self.request.manifest, executor.build_cache)
            asked.append(executor.wait_for(hash_games))
            folder = self.request.folder if is_placed else usual_folder(name, asked)
            earlier_study_file(SearchResult, folder, digest_of(asked))
            with lock_study(folder):
                self.trial_runner = TrialRunner(executor)
                self.journal = Journal(folder, digest_of(asked))
                self.optimiser = Optimiser(self.ranges, self.losses, self.games, self.trials, bar)
                result = self.search(folder, digest_of(asked))
                bar.step("Confirming the best on a seed that the search never saw.")
                options = {**self.options, "games": self.games, **self.options_with(result.best)}
                request = checked_request(self.game, name, options | {"out": folder})
                confirmed = play_request(request, bar, executor)
                result = result.model_copy(update=self.answer(result, confirmed))
                write_study_file(result, folder)
        return confirmed, folder, result

    def search(self, folder: Path, asked: str) -> SearchResult:
        result = earlier_study_file(SearchResult, folder, asked)
        if result is None:
            best = self.optimiser.best(self.base.seed, has_goals=self.has_goals)
            result = SearchResult(asked=asked, command=self.command(), best=best)
            write_study_file(result, folder)
            self.journal.discard()
        return result

    @cached_property
    def cost(self) -> float:
        return self.trial_runner.cost(self.base)

    @cached_property
    def games(self) -> int:
        is_given = self.options.get("games") is not None
        return self.base.games if is_given else games_for(USUAL_MOVES, self.cost, GAMES)

    def losses(self, trials: Sequence[Trial]) -> list[list[float] | InputError]:
        """Play at once all the trials that the journal lacks, and record each as it ends."""
        budgets = [{"games": t.games, "seed": seed_for(self.base.seed, t.stage)} for t in trials]
        entries = [{"values": t.values, **own} for t, own in zip(trials, budgets, strict=True)]
        losses: dict[int, list[float] | InputError] = {}

        def note(number: int, loss: list[float] | InputError) -> None:
            losses[number] = loss
            self.optimiser.bar.played(trials[number].games)

        def planned() -> Iterator[tuple[int, list[Play]]]:
            for number, trial in enumerate(trials):
                if loss := self.journal.recalled(entries[number]):
                    note(number, loss)
                    continue
                try:
                    experiment = self.experiment_with(trial.values)
                    yield number, self.plays(experiment.model_copy(update=budgets[number]))
                except InputError as error:
                    note(number, error)

        def done(number: int, results: list[Any]) -> None:
            loss = self.loss(trials[number].games, results)
            self.journal.record(entries[number], loss)
            note(number, loss)

        self.trial_runner.carry_out(planned(), self.cost, done)
        return [losses[number] for number in range(len(trials))]

    def how_it_was_found(self) -> str:
        tried = self.optimiser.trials
        which = "every one" if self.optimiser.tries_all else f"{tried:,}"
        return (
            f"The search tried {which} of the settings in its ranges. The figures are from "
            f"{counted(self.games, 'game')} that it never saw."
        )

    def command(self) -> str:
        options = options_of(self.request.manifest) | {"games": self.games, "trace": None}
        options |= self.own_options() | {"trials": self.optimiser.trials}
        return command_line(self.name, self.game.name, options)


def range_text(span: Range) -> str:
    ends = "..".join(value_of(span.value_of(end)) for end in (span.low, span.high))
    return f"{span.name}={list_text(span.values) or ends}"
