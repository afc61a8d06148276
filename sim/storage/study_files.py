"""What a study stores beside its runs: all that its page needs, without the game's code."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import Field, ValidationError

from sim.config.schema import FORMAT, Manifest, Model, Scalar
from sim.errors import InputError, quoted
from sim.system.files import cannot_write, save

# In the order in which they matter.
Verdict = Literal["flaw", "suspect", "undecided", "note", "fine"]
StoredEstimate = tuple[float, float, float]  # With the ends of its interval.


class StudyFile(Model):
    format: int = FORMAT
    asked: str  # A hash of all that decides what the study finds.
    command: str


class SearchResult(StudyFile):
    """`best.json`, in the folder of the run that confirms what `tune` or `balance` found."""

    best: dict[str, Scalar]
    question: str = ""  # The words come once the run is whole.
    headline: str = ""
    details: list[str] = Field(default_factory=list)
    argument: str = ""
    good_enough: bool | None = None  # None while a goal is undecided, and for `tune`.


class Finding(Model):
    topic: str
    question: str
    answer: str
    verdict: Verdict
    size: float | None = None
    low: float | None = None
    high: float | None = None
    measure: str = ""  # What the size is of.
    command: str


class StudyFigure(Model):
    """Named estimates, in one group or several."""

    topic: str
    title: str
    label: str
    groups: dict[str, dict[str, StoredEstimate]]
    line: tuple[float, str] | None = None
    is_share: bool = False
    kind: str = "forest"


class StudyRecord(StudyFile):
    """`findings.json`, above the folders of a study's runs."""

    title: str
    manifest: Manifest  # Of the usual game, for the rules and bots that the findings rest on.
    partial: bool = True
    is_ranked: bool = True  # By verdict. If not, the findings are in their author's order.
    findings: list[Finding] = Field(default_factory=list)
    figures: list[StudyFigure] = Field(default_factory=list)
    notes: list[tuple[str, str]] = Field(default_factory=list)  # A topic, and its small print.


FILES: dict[type[StudyFile], str] = {SearchResult: "best.json", StudyRecord: "findings.json"}
Kind = TypeVar("Kind", bound=StudyFile)


def read_study_file(kind: type[Kind], folder: Path) -> Kind | None:
    path = folder / FILES[kind]
    try:
        note = kind.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot read {quoted(path)}: {error.strerror}") from None
    except ValidationError:
        raise InputError(f"{quoted(path)} is damaged, or needs a newer playtest-sim") from None
    if note.format > FORMAT:
        raise InputError(f"{quoted(folder)} needs a newer playtest-sim than this one")
    return note


def write_study_file(note: StudyFile, folder: Path) -> None:
    save(folder / FILES[type(note)], note.model_dump_json(indent=1).encode())


def earlier_study_file(kind: type[Kind], folder: Path, asked: str) -> Kind | None:
    """What the same study left here, if anything. A folder with other contents is refused."""
    note = read_study_file(kind, folder)
    if note and note.asked == asked:
        return note
    try:
        folder.mkdir(parents=True, exist_ok=True)
        is_empty = all(path.name.startswith(".") for path in folder.iterdir())
    except OSError as error:
        raise cannot_write(folder, error) from None
    if not is_empty:
        held = "a study with other options or code" if note else "files that are not this study's"
        raise InputError(f"{quoted(folder)} holds {held}. Choose another --out")
    return None


class Journal:
    def __init__(self, folder: Path, asked: str) -> None:
        self.path, self.losses = folder / f".trials-{asked[:16]}", dict[str, list[float]]()
        with suppress(OSError):
            for line in self.path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # A line that was cut short.
                    self.losses.update(json.loads(line))

    def recalled(self, trial: object, measure: Callable[[], list[float]]) -> list[float]:
        key = json.dumps(trial)
        if key not in self.losses:
            self.losses[key] = measure()
            try:
                with self.path.open("a", encoding="ascii") as file:
                    file.write(f"\n{json.dumps({key: self.losses[key]})}")
            except OSError as error:
                raise cannot_write(self.path.parent, error) from None
        return self.losses[key]

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
