"""A designer's own study: several runs of one game, what they show, and one report."""

import inspect
import math
import re
import sys
import traceback
from collections.abc import Iterable, Mapping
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
    earlier_study_file,
    write_study_file,
)
from sim.system.files import digest_of, file_name, read_text, usual_folder

if TYPE_CHECKING:
    from sim.results import Findings, Results


SHARED = *AuditOptions.__annotations__, "precision", "trace"

# The study as it was typed, and what is to be let go of when it ends.
RUNNING: ContextVar[tuple[str, ExitStack]] = ContextVar("running")


class Study:
    """`options` are those that `playtest run` passes to a file's `study(**options)`.

    Those of a run apply to every run of the study that does not set them itself.
    """

    def __init__(self, game: str | Game, question: str = "", **options: Any) -> None:
        options = given(**options)
        self._game = find_game(game, options.pop("plugins", None))
        name, held = RUNNING.get((f"{self._game.name}-study", None))
        self._is_shown, self._is_reported = (
            options.pop("progress", True),
            options.pop("report", True),
        )
        for key in options.keys() - set(SHARED):
            raise InputError(f"the study {quoted(name)} takes no option {key}")
        request = checked_request(self._game, self._game.name, options)
        self._shared = {key: value for key, value in options.items() if key != "out"}
        asked = [Path(name).stem, request.manifest.identity(), "players" in options]
        self.out = (
            request.folder if "out" in options else usual_folder(file_name(Path(name).stem), asked)
        )
        self.tolerance = request.manifest.experiment.tolerance / 100
        self.rules: dict[str, Any] = dict(request.manifest.experiment.rules)
        self.games, self.seed = request.manifest.experiment.games, request.manifest.experiment.seed
        self.players = request.manifest.experiment.players if "players" in options else None
        typed = {k: v for k, v in self._shared.items() if k not in ("jobs", "scheduler")}
        self._found = StudyRecord(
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
            write_study_file(self._found, self.out)
        self._commands: dict[object, str] = {}

    def run(self, name: str, **options: Any) -> "Results":
        """As `sim.run` of the study's game, in a subfolder, and with no page of its own."""
        from sim.results import Results
        from sim.studies.runs import stored_run
        from sim.system.progress import ProgressBar

        rules = overlaid(*(named(own.get("rules"), "rules") for own in (self._shared, options)))
        request = checked_request(self._game, name, {**self._shared, **options, "rules": rules})
        with closing(ProgressBar(shown=self._is_shown)) as bar:
            run = stored_run(request, self.out, file_name(name), bar)
        self._commands[run.folder] = run.command
        return Results(run.comparison, run.folder)

    def find(
        self,
        question: str,
        answer: str,
        estimate: Iterable[float] = (math.nan,) * 3,
        run: "Results | None" = None,
        measure: str = "",
    ) -> None:
        """`estimate` is a size, low and high, of the `measure`; `run` is where it came from."""
        size, low, high = (float(value) if math.isfinite(value) else None for value in estimate)
        finding = Finding(
            topic=file_name(question),
            question=question,
            answer=answer,
            verdict="note",
            size=size,
            low=low,
            high=high,
            measure=measure,
            command=self._commands.get(run and run.out, self._found.command),
        )
        self._found.findings.append(finding)

    def show(
        self,
        question: str,
        title: str,
        groups: Mapping[str, Any],
        *,
        label: str = "",
        kind: str = "forest",
    ) -> None:
        """A "forest", "curves", "map" or "table" under a question. Each group maps the names of its
        rows to an estimate, low and high.

        The rows of curves are numbers, and their label is "X | Y". A map's groups are numbers too,
        and its label is "X | Y | what the cells hold".
        """
        from sim.studies.runs import estimates_in

        if not (estimates := estimates_in(groups)):
            return
        kind = find(kind, ["forest", "curves", "map", "table"], "kind of figure")
        rows = [name for own in estimates.values() for name in own]
        for name in {"curves": rows, "map": [*estimates, *rows]}.get(kind, []):
            if not re.fullmatch(r"-?\d+(\.\d+)?(e[+-]\d+)?", name):
                raise InputError(f"the figure {quoted(title)} needs numbers, not {quoted(name)}")
        self._found.figures.append(
            StudyFigure(
                topic=file_name(question),
                title=title,
                label=label,
                groups=estimates,
                line=(0, "zero"),
                kind=kind,
            )
        )

    def note(self, question: str, text: str) -> None:
        """Small print, under a question."""
        self._found.notes.append((file_name(question), text))

    def finish(self, first: str = "") -> "Findings":
        """Store the findings. The report opens with the question `first`, and keeps their order."""
        from sim.results import Findings

        self._found.findings.sort(key=lambda finding: finding.question != first)
        self._found = self._found.model_copy(update={"partial": False})
        write_study_file(self._found, self.out)
        findings = Findings(self._found, self.out)
        if self._is_reported:
            findings.report()
        return findings


def run_script(
    typed: str, path: Path, options: Mapping[str, Any], courtesies: Mapping[str, Any]
) -> object:
    """`courtesies` are options that the user did not ask for, passed only if they are taken."""
    module = ModuleType(STUDY)
    module.__file__, scope = str(path), vars(module)
    text = read_text(path, "study").rstrip("\x1a")
    try:
        code = compile(text, str(path), "exec")
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{quoted(path)} is not Python that can be read: {error}") from None
    held, sys.modules[STUDY] = ExitStack(), module  # dataclasses and the catalog look there.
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
