"""What a study stores beside its runs: all that its page needs, without the game's code."""

from pathlib import Path
from typing import Literal, TypeVar

from pydantic import Field, ValidationError

from sim.kernel.errors import InputError
from sim.runs.files import cannot_write, save
from sim.runs.manifest import FORMAT, Manifest, Model, Scalar
from sim.runs.typed import quoted

# In the order in which they matter.
Verdict = Literal["flaw", "suspect", "undecided", "note", "fine"]
Estimate = tuple[float, float, float]  # With the ends of its interval.


class Note(Model):
    format: int = FORMAT
    asked: str  # A hash of all that decides what the study finds.
    command: str


class Best(Note):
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


class Figure(Model):
    """Named estimates, in one group or several."""

    topic: str
    title: str
    label: str
    groups: dict[str, dict[str, Estimate]]
    line: tuple[float, str] | None = None
    is_share: bool = False
    kind: str = "forest"


class Found(Note):
    """`findings.json`, above the folders of a study's runs."""

    title: str
    manifest: Manifest  # Of the usual game, for the rules and bots that the findings rest on.
    partial: bool = True
    is_ranked: bool = True  # By verdict. If not, the findings are in their author's order.
    findings: list[Finding] = Field(default_factory=list)
    figures: list[Figure] = Field(default_factory=list)
    notes: list[tuple[str, str]] = Field(default_factory=list)  # A topic, and its small print.


FILES: dict[type[Note], str] = {Best: "best.json", Found: "findings.json"}
Kind = TypeVar("Kind", bound=Note)


def read_note(kind: type[Kind], folder: Path) -> Kind | None:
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


def write_note(note: Note, folder: Path) -> None:
    save(folder / FILES[type(note)], note.model_dump_json(indent=1).encode())


def earlier_note(kind: type[Kind], folder: Path, asked: str) -> Kind | None:
    """What the same study left here, if anything. A folder with other contents is refused."""
    note = read_note(kind, folder)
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
