"""What `tune` and `balance` share: search, then play the best on a seed that is new to it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from sim.playing import play
from sim.reporting.progress import ProgressBar
from sim.reporting.repeating import list_text, plugins_of, setup_of, shell_line
from sim.reporting.wording import counted, value_of
from sim.runs.claims import claim_for_study
from sim.runs.crews import crew_for
from sim.runs.experiment import GAMES
from sim.runs.folders import digest_of, usual_folder
from sim.runs.manifest import Experiment
from sim.runs.notes import Best, earlier_note, write_note
from sim.runs.rechecking import first_games_hash
from sim.runs.request import Request, checked
from sim.runs.typed import whole
from sim.studies.journal import Journal
from sim.studies.lab import Lab, games_for, seed_for
from sim.studies.optimising import MOST_TRIALS, Optimiser, Values
from sim.studies.ranges import Range
from sim.summary.comparison import Comparison

USUAL_MOVES = 1e8  # In the confirming run, unless the user says how many games.
Words = Iterator[tuple[str, object]]


class Quest(ABC):
    """`options` are those of a run. Nothing is compiled or written before `carry_out`."""

    name: str
    has_goals = False
    ranges: list[Range]

    def __init__(self, request: Request, options: Mapping[str, Any], trials: object) -> None:
        self.request, self.options = request, options
        self.game, self.base = request.game, request.manifest.experiment
        self.trials = None if trials is None else whole(trials, "trials", 1, MOST_TRIALS)

    @abstractmethod
    def loss(self, experiment: Experiment) -> list[float]: ...
    @abstractmethod
    def experiment_with(self, values: Values) -> Experiment: ...
    @abstractmethod
    def options_with(self, values: Values) -> dict[str, Any]: ...
    @abstractmethod
    def own_words(self) -> Words: ...
    @abstractmethod
    def answer(self, found: Best, confirmed: Comparison) -> dict[str, Any]: ...

    def carry_out(self, bar: ProgressBar) -> tuple[Comparison, Path, Best]:
        asked = [self.request.manifest.identity(), self.options.get("games") and self.base.games]
        asked += [self.trials, [(name, str(value)) for name, value in self.own_words()]]
        is_placed = self.options.get("out") is not None
        name = f"{self.game.name}-{self.name}"
        with crew_for(self.request, bar) as crew:
            asked.append(crew.wait_for(lambda: first_games_hash(self.request.manifest, crew.shop)))
            folder = self.request.folder if is_placed else usual_folder(name, asked)
            earlier_note(Best, folder, digest_of(asked))
            with claim_for_study(folder):
                self.lab, self.journal = Lab(crew), Journal(folder, digest_of(asked))
                self.optimiser = Optimiser(self.ranges, self.loss_of, self.games, self.trials, bar)
                found = self.search(folder, digest_of(asked))
                bar.step("Confirming the best on a seed that the search never saw.")
                options = {**self.options, **self.options_with(found.best), "games": self.games}
                confirmed = play(checked(self.game, name, options | {"out": folder}), bar, crew)
                found = found.model_copy(update=self.answer(found, confirmed))
                write_note(found, folder)
        return confirmed, folder, found

    def search(self, folder: Path, asked: str) -> Best:
        found = earlier_note(Best, folder, asked)
        if found is None:
            best = self.optimiser.best(self.base.seed, has_goals=self.has_goals)
            found = Best(asked=asked, command=self.command(), best=best)
            write_note(found, folder)
            self.journal.discard()
        return found

    @cached_property
    def effort(self) -> float:
        return self.lab.effort(self.base)

    @cached_property
    def games(self) -> int:
        is_given = self.options.get("games") is not None
        return self.base.games if is_given else games_for(USUAL_MOVES, self.effort, GAMES)

    def loss_of(self, values: Values, games: int, stage: int) -> list[float]:
        trial = {"games": games, "seed": seed_for(self.base.seed, stage)}
        experiment = self.experiment_with(values).model_copy(update=trial)
        return self.journal.recalled({"values": values, **trial}, lambda: self.loss(experiment))

    def how_it_was_found(self) -> str:
        tried = self.optimiser.trials
        which = "every one" if self.optimiser.tries_all else f"{tried:,}"
        return (
            f"The search tried {which} of the settings in its ranges. The figures are from "
            f"{counted(self.games, 'game')} that it never saw."
        )

    def command(self) -> str:
        base, rules = self.base, setup_of(self.request.manifest, None)["rules"]
        options = [*plugins_of(self.request.manifest), *self.own_words()]
        options += [("set", rule) for rule in rules]
        options += [("players", base.players), ("seating", base.seating), ("games", self.games)]
        options += [("trials", self.optimiser.trials), ("seed", base.seed)]
        options += [("tolerance", base.tolerance)]
        return shell_line(self.name, self.game.name, options)


def range_text(own: Range) -> str:
    ends = "..".join(value_of(own.value_of(end)) for end in (own.low, own.high))
    return f"{own.name}={list_text(own.values) or ends}"
