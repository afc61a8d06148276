"""The files that a study or a search keeps beside its runs.

They hold all that its report needs without the game's code, and the trials of an unfinished search.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import Field, ValidationError, model_validator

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
    headline: str  # The start of the answer, which can stand alone.
    verdict: Verdict
    size: float | None = None
    low: float | None = None
    high: float | None = None
    measure: str = ""  # What the size is of.
    command: str

    @model_validator(mode="before")
    @classmethod
    def with_headline(cls, stored: Any) -> Any:
        """Take the first sentence as the headline, for a file of format 1 that has none."""
        if isinstance(stored, dict) and "headline" not in stored:
            first, stop, _ = str(stored.get("answer")).partition(". ")
            return stored | {"headline": first + stop.strip()}
        return stored

    @property
    def details(self) -> str:
        return self.answer.removeprefix(self.headline).lstrip()


class StudyFigure(Model):
    """Named estimates, in one group or several."""

    topic: str
    title: str
    axes: list[str]  # Their labels: across, then up, and then what the cells of a map hold.
    groups: dict[str, dict[str, StoredEstimate]]
    line: tuple[float, str] | None = None
    is_share: bool = False
    kind: str = "forest"
    across: dict[str, float] = Field(default_factory=dict)  # In a scatter, where each row lies.

    @model_validator(mode="before")
    @classmethod
    def with_axes(cls, stored: Any) -> Any:
        """Take the axes from the label, for a file of format 1 that has only that."""
        if isinstance(stored, dict) and isinstance(label := stored.get("label"), str):
            return {"axes": axes_in(label, stored.get("kind"))} | stored
        return stored


def axes_in(label: str, kind: object) -> list[str]:
    """Split a label such as "X | Y", unless this kind of figure has only one axis."""
    return [part.strip() for part in label.split("|")] if kind in ("curves", "map") else [label]


class ItemWorth(Model):
    """What a seat loses without an item, and how often in a game a seat takes it."""

    item: str
    worth: float
    low: float
    high: float
    taken: float
    verdict: Literal["strong", "fine", "dead", "undecided"]
    price: float | None = None  # The break-even price, if it was sought and there is one.


class FactionWorth(Model):
    """A faction's win rate, and how often it finishes ahead of each other one."""

    faction: str
    win: float
    low: float
    high: float
    verdict: Literal["strong", "fine", "weak", "undecided"]
    ahead_of: dict[str, StoredEstimate]


class Proposal(Model):
    changes: dict[str, Scalar]  # As `--set` takes them.
    file: str  # The whole table, in the study's folder.
    is_confirmed: bool | None  # None if that is undecided.
    items: list[ItemWorth]  # Among the players that were trained to confirm it.


class StudyRecord(StudyFile):
    """`findings.json`, above the folders of a study's runs."""

    title: str
    manifest: Manifest  # Of the usual game, for the rules and bots that the findings rest on.
    partial: bool = True
    is_ranked: bool = True  # By verdict. If not, the findings are in their author's order.
    findings: list[Finding] = Field(default_factory=list)
    figures: list[StudyFigure] = Field(default_factory=list)
    notes: list[tuple[str, str]] = Field(default_factory=list)  # A topic, and its small print.
    items: list[ItemWorth] = Field(default_factory=list)
    has_prices: bool = False
    factions: list[FactionWorth] = Field(default_factory=list)
    proposal: Proposal | None = None


FILES: dict[type[StudyFile], str] = {SearchResult: "best.json", StudyRecord: "findings.json"}
Kind = TypeVar("Kind", bound=StudyFile)


def read_study_file(kind: type[Kind], folder: Path) -> Kind | None:
    path = folder / FILES[kind]
    try:
        record = kind.model_validate_json(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot read {quoted(path)}: {error.strerror}") from None
    except ValidationError:
        raise InputError(f"{quoted(path)} is damaged, or needs a newer playtest-sim") from None
    if record.format > FORMAT:
        raise InputError(f"{quoted(folder)} needs a newer playtest-sim than this one")
    return record


def write_study_file(record: StudyFile, folder: Path) -> None:
    save(folder / FILES[type(record)], record.model_dump_json(indent=1).encode())


def earlier_study_file(kind: type[Kind], folder: Path, asked: str) -> Kind | None:
    """Give the file that the same study left here, if any. Raise if the folder holds other work."""
    record = read_study_file(kind, folder)
    if record and record.asked == asked:
        return record
    try:
        folder.mkdir(parents=True, exist_ok=True)
        is_empty = all(path.name.startswith(".") for path in folder.iterdir())
    except OSError as error:
        raise cannot_write(folder, error) from None
    if not is_empty:
        held = "a study with other options or code" if record else "files that are not this study's"
        raise InputError(f"{quoted(folder)} holds {held}. Choose another --out")
    return None


class Journal:
    """The trials of a search so far. A search repeats exactly, so it resumes by looking them up."""

    def __init__(self, folder: Path, asked: str) -> None:
        self.path = folder / f".trials-{asked[:16]}"
        self.losses: dict[str, list[float]] = {}
        with suppress(OSError):
            for line in self.path.read_bytes().splitlines():
                with suppress(ValueError, TypeError):  # A line that was cut short.
                    self.losses.update(json.loads(line))

    def recalled(self, trial: object) -> list[float] | None:
        return self.losses.get(json.dumps(trial))

    def record(self, trial: object, loss: list[float]) -> None:
        self.losses[key := json.dumps(trial)] = loss
        try:
            with self.path.open("a", encoding="ascii") as file:
                file.write(f"\n{json.dumps({key: loss})}")
        except OSError as error:
            raise cannot_write(self.path.parent, error) from None

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)
