"""A designer's own study: several runs of one game, what they show, and one report."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.runs import catalog
from sim.runs.conditions import overlaid
from sim.runs.folders import digest_of, file_name, usual_folder
from sim.runs.notes import Figure, Finding, Found, earlier_note, write_note
from sim.runs.request import checked
from sim.runs.typed import find, given, named, quoted
from sim.studies.scripts import RUNNING

if TYPE_CHECKING:
    from sim.findings import Findings
    from sim.results import Results

SHARED = "games", "precision", "players", "seed", "rules", "tolerance", "trace", "jobs", "scheduler"


class Study:
    """`options` are those that `playtest run` passes to a file's `study(**options)`.

    Those of a run apply to every run of the study that does not set them itself.
    """

    def __init__(self, game: str | Game, question: str = "", **options: Any) -> None:
        options = given(**options)
        self._game = catalog.find_game(game, options.pop("plugins", None))
        name, held = RUNNING.get((f"{self._game.name}-study", None))
        self._is_shown, self._is_reported = (
            options.pop("progress", True),
            options.pop("report", True),
        )
        for key in options.keys() - {*SHARED, "out"}:
            raise InputError(f"the study {quoted(name)} takes no option {key}")
        request = checked(self._game, self._game.name, options)
        self._shared = {key: value for key, value in options.items() if key != "out"}
        asked = [Path(name).stem, request.manifest.identity(), "players" in options]
        self.out = (
            request.folder if "out" in options else usual_folder(file_name(Path(name).stem), asked)
        )
        self.tolerance = request.manifest.experiment.tolerance / 100
        self.rules: dict[str, Any] = dict(request.manifest.experiment.rules)
        self.games, self.seed = request.manifest.experiment.games, request.manifest.experiment.seed
        self.players = request.manifest.experiment.players if "players" in options else None
        self._found = Found(
            asked=digest_of(asked),
            command=command_of(name, self._shared, self._game.files),
            title=question or name,
            manifest=request.manifest,
            is_ranked=False,
        )
        earlier = earlier_note(Found, self.out, digest_of(asked))
        if held:
            from sim.runs.claims import claim_for_study

            held.enter_context(claim_for_study(self.out))
        if earlier is None:
            write_note(self._found, self.out)
        self._commands: dict[object, str] = {}

    def run(self, name: str, **options: Any) -> "Results":
        """As `sim.run` of the study's game, in a subfolder, and with no page of its own."""
        from sim.reporting.progress import ProgressBar
        from sim.results import Results
        from sim.studies.stored import stored_run

        rules = overlaid(*(named(own.get("rules"), "rules") for own in (self._shared, options)))
        request = checked(self._game, name, {**self._shared, **options, "rules": rules})
        with closing(ProgressBar(shown=self._is_shown)) as bar:
            run = stored_run(request, self.out, file_name(name), bar)
        self._commands[run.folder] = run.command
        return Results(run.comparison, run.folder)

    def find(
        self,
        question: str,
        answer: str,
        estimate: Sequence[float] = (math.nan,) * 3,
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
        from sim.studies.stored import estimates_in

        if not (estimates := estimates_in(groups)):
            return
        kind = find(kind, ["forest", "curves", "map", "table"], "kind of figure")
        rows = [name for own in estimates.values() for name in own]
        for name in {"curves": rows, "map": [*estimates, *rows]}.get(kind, []):
            if not re.fullmatch(r"-?\d+(\.\d+)?(e[+-]\d+)?", name):
                raise InputError(f"the figure {quoted(title)} needs numbers, not {quoted(name)}")
        self._found.figures.append(
            Figure(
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
        from sim.findings import Findings

        self._found.findings.sort(key=lambda finding: finding.question != first)
        self._found = self._found.model_copy(update={"partial": False})
        write_note(self._found, self.out)
        findings = Findings(self._found, self.out)
        if self._is_reported:
            findings.report()
        return findings


def command_of(name: str, options: Mapping[str, Any], plugins: Sequence[str]) -> str:
    from sim.reporting.repeating import shell_line

    pairs = [("plugin", file) for file in plugins]
    pairs += [pair for pair in options.items() if pair[0] not in ("rules", "jobs", "scheduler")]
    pairs += [("set", f"{rule}={value}") for rule, value in options.get("rules", {}).items()]
    return shell_line("run", name, pairs)
