"""A designer's own study: the `Study` class, and the running of a file that defines a study."""

import inspect
import math
import re
import sys
import traceback
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from contextvars import ContextVar
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from sim.config.command_line import command_line
from sim.config.conditions import overlaid
from sim.config.options import AuditOptions
from sim.config.parse import given, named
from sim.config.request import checked_request
from sim.errors import InputError, PlayError, find, quoted
from sim.kernel.game import Game
from sim.plugins.loader import STUDY
from sim.plugins.registry import find_game
from sim.storage.study_files import (
    Finding,
    StudyFigure,
    StudyRecord,
    axes_in,
    earlier_study_file,
    write_study_file,
)
from sim.system.files import digest_of, file_name, read_text, usual_folder

if TYPE_CHECKING:
    from sim.results import Findings, Results


SHARED = *AuditOptions.__annotations__, "precision", "trace"

# The running study's name as it was typed, and the locks to release when it ends.
RUNNING: ContextVar[tuple[str, ExitStack]] = ContextVar("running")


class Study:
    """A study of your own, which gathers several runs of one game into one report.

    Play games with `run`, record what they show with `find`, `show` and `note`, and then call
    `finish`. `question` is the report's title. `options` are those that `playtest run` passes to a
    file's `study(**options)`, and they apply to every run that does not set them itself.

    `games`, `seed` and `rules` hold the values in force, and `tolerance` does so as a fraction.
    `players` is None unless it was given. `out` is the study's folder.
    """

    def __init__(self, game: str | Game, question: str = "", **options: Any) -> None:
        options = given(**options)
        self._game = find_game(game, options.pop("plugins", None))
        name, held = RUNNING.get((f"{self._game.name}-study", None))
        self._is_shown = options.pop("progress", True)
        self._is_reported = options.pop("report", True)
        for key in options.keys() - set(SHARED):
            raise InputError(f"the study {quoted(name)} takes no option {key}")
        request = checked_request(self._game, self._game.name, options)
        self._shared = {key: value for key, value in options.items() if key != "out"}
        asked = [Path(name).stem, request.manifest.identity(), "players" in options]
        usual = usual_folder(file_name(Path(name).stem), asked)
        self.out = request.folder if "out" in options else usual
        experiment = request.manifest.experiment
        self.tolerance = experiment.tolerance / 100
        self.rules: dict[str, Any] = dict(experiment.rules)
        self.games, self.seed = experiment.games, experiment.seed
        self.players = experiment.players if "players" in options else None
        typed = {k: v for k, v in self._shared.items() if k not in ("jobs", "scheduler")}
        self._record = StudyRecord(
            asked=digest_of(asked),
            command=command_line("run", name, {"plugins": self._game.files, **typed}),
            title=question or name,
            manifest=request.manifest,
            is_ranked=False,
        )
        earlier = earlier_study_file(StudyRecord, self.out, digest_of(asked))
        if held:
            from sim.storage.locks import lock_study

            held.enter_context(lock_study(self.out))
        if earlier is None:
            write_study_file(self._record, self.out)
        self._commands: dict[object, str] = {}

    def run(self, name: str, **options: Any) -> "Results":
        """Play the study's game as `sim.run` does, in a subfolder and with no report of its own."""
        from sim.results import Results
        from sim.studies.runs import stored_run
        from sim.system.progress import ProgressBar

        request = checked_request(self._game, name, self._with_shared(options))
        with closing(ProgressBar(shown=self._is_shown)) as bar:
            run = stored_run(request, self.out, file_name(name), bar)
        self._commands[run.folder] = run.command
        return Results(run.comparison, run.folder)

    def worth(self, question: str, **options: Any) -> "Findings":
        """Do as `sim.worth` does, in a subfolder, and record all that it finds under a question."""
        from sim.results import Findings
        from sim.studies.worth import Question
        from sim.system.progress import ProgressBar

        own = {key: options.pop(key, None) for key in ("price", "of", "only")}
        typed = self._with_shared(options)
        typed = {key: value for key, value in typed.items() if key not in ("precision", "trace")}
        with closing(ProgressBar(shown=self._is_shown)) as bar:
            asked = Question(self._game, typed, **own)
            found, folder = asked.answer(bar, self.out)
        topic, record = file_name(question), self._record
        told = {"topic": topic, "question": question, "verdict": "note"}
        told |= {"command": record.command} if isinstance(own["price"], Mapping) else {}
        record.findings.extend(finding.model_copy(update=told) for finding in found.findings)
        record.figures.extend(
            figure.model_copy(update={"topic": topic}) for figure in found.figures
        )
        record.notes.extend((topic, note) for _, note in found.notes)
        return Findings(found, folder)

    def find(
        self,
        question: str,
        answer: str,
        estimate: Iterable[float] = (math.nan,) * 3,
        run: "Results | None" = None,
        measure: str = "",
    ) -> None:
        """Record an answer to a question.

        `estimate` is a size with the low and high ends of its interval, and `measure` says what it
        is the size of. Give the `run` that it came from, and the report shows that run's command.
        """
        size, low, high = (float(value) if math.isfinite(value) else None for value in estimate)
        finding = Finding(
            topic=file_name(question),
            question=question,
            answer=answer,
            headline=answer,
            verdict="note",
            size=size,
            low=low,
            high=high,
            measure=measure,
            command=self._commands.get(run and run.out, self._record.command),
        )
        self._record.findings.append(finding)

    def show(
        self,
        question: str,
        title: str,
        groups: Mapping[str, Any],
        *,
        label: str | Sequence[str] = "",
        kind: str = "forest",
    ) -> None:
        """Add a figure under a question. Its `kind` is "forest", "curves", "map" or "table".

        `groups` maps the name of each group to its rows, and each row's name to an estimate, low
        and high. The names of rows must be numbers for curves, and so must those of groups for a
        map.

        `label` names the axes: one for a forest, ["X", "Y"] for curves, and ["X", "Y", "what the
        cells hold"] for a map. A list may also be written as one text, as in "X | Y".
        """
        from sim.studies.runs import estimates_in

        if not (estimates := estimates_in(groups)):
            return
        kind = find(kind, ["forest", "curves", "map", "table"], "kind of figure")
        rows = [name for group in estimates.values() for name in group]
        for name in {"curves": rows, "map": [*estimates, *rows]}.get(kind, []):
            if not re.fullmatch(r"-?\d+(\.\d+)?(e[+-]\d+)?", name):
                raise InputError(f"the figure {quoted(title)} needs numbers, not {quoted(name)}")
        axes = axes_in(label, kind) if isinstance(label, str) else list(label)
        topic, line = file_name(question), (0, "zero")
        figure = StudyFigure(
            topic=topic, title=title, axes=axes, groups=estimates, line=line, kind=kind
        )
        self._record.figures.append(figure)

    def note(self, question: str, text: str) -> None:
        """Add small print under a question."""
        self._record.notes.append((file_name(question), text))

    def finish(self, first: str = "") -> "Findings":
        """Store the findings, write the report, and give the `Findings`.

        The report opens with the question `first`. The rest keep the order in which they were
        recorded.
        """
        from sim.results import Findings

        self._record.findings.sort(key=lambda finding: finding.question != first)
        self._record = self._record.model_copy(update={"partial": False})
        write_study_file(self._record, self.out)
        findings = Findings(self._record, self.out)
        if self._is_reported:
            findings.report()
        return findings

    def _with_shared(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Lay one run's options over those of the whole study."""
        rules = overlaid(*(named(each.get("rules"), "rules") for each in (self._shared, options)))
        return {**self._shared, **options, "rules": rules}


def run_script(
    typed: str, path: Path, options: Mapping[str, Any], courtesies: Mapping[str, Any]
) -> object:
    """Run a Python file that defines `study(**options)`, and give what that returns.

    `courtesies` are options that the user did not ask for. They are passed only if it takes them.
    """
    module = ModuleType(STUDY)
    module.__file__, scope = str(path), vars(module)
    text = read_text(path, "study").rstrip("\x1a")
    try:
        code = compile(text, str(path), "exec")
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{quoted(path)} is not Python that can be read: {error}") from None
    held, sys.modules[STUDY] = ExitStack(), module  # dataclasses and the registry look there.
    running = RUNNING.set((typed, held))
    try:
        exec(code, scope)
        if not callable(study := scope.get("study")):
            raise InputError(f"{quoted(path)} must define a function study(**options)")
        for key in (key for key in options if not takes(study, key)):
            raise InputError(f"the study {quoted(path)} takes no option {key}")
        return study(**options, **{k: v for k, v in courtesies.items() if takes(study, k)})
    except (InputError, PlayError):
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(path)]
        place = f"{quoted(path)}{''.join(lines[-1:])}"
        raise PlayError(f"{place}: {type(error).__name__}: {error}") from error
    finally:
        RUNNING.reset(running)
        sys.modules.pop(STUDY, None)
        held.close()


def takes(function: Any, keyword: str) -> bool:
    try:
        inspect.signature(function).bind_partial(**{keyword: None})
    except TypeError:
        return False
    return True
