"""A mistake in a game or a bot, told as its author needs it: the line, the cause and the cure."""

import difflib
import linecache
import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sim.errors import InputError, PlayError
from sim.system.origins import is_generic_file, is_library_file, is_shipped_file

GENERATED = "<string>"  # Such as the methods of a dataclass.
CELL = re.compile(r"ipykernel_\d+|^<ipython-input")
WHOLE = "Divide with // and not /, round it with int(), or declare the field as a float."
STREAMS = (
    "Draw from a stream that is passed in, with sim.kernel's roll, below, uniform or shuffle, as "
    "in shuffle(luck.table, deck)."
)
CURES = {
    "index out of range": "Indices count from 0, and stop short of the list's length.",
    "must be integers|interpreted as an integer": (
        "That takes a whole number: divide with // and not /."
    ),
    "by zero": "Test for zero before you divide.",
    "empty deck": "Test total(deck) first, and refill it or end the game.",
    "pop from empty": "Test the pile first, and refill it or end the game.",
    "not in list": "Test for it with `in` first.",
    "random choice is made among": "below and roll take a number from 1. Test for none first.",
    "where nobody sits": "Use luck.table. Or is to_move already GAME_OVER?",
    "math domain error": "Test the number first: it has no root or logarithm.",
    "'list' object has no attribute": (
        "In play a field is Python's own list, with methods such as append, remove and count."
    ),
    "argument: 'redeal'": "Give redeal=None if nothing is hidden, or else a function.",
    "keyword-only argument|unexpected keyword|positional argument": (
        "Compare its parameters with those in the manual, Writing a game."
    ),
}


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        file = "a notebook cell" if CELL.search(self.file) else self.file
        with suppress(ValueError, OSError):
            file = str(Path(file).relative_to(Path.cwd()))
        return f"{file}, line {self.line}"


class Mistake(NamedTuple):
    what: str
    place: Place | None = None
    cure: str = ""
    shown_by: str = ""

    @property
    def heading(self) -> str:
        return f"{self.place}: {self.what}" if self.place else self.what

    def __str__(self) -> str:
        linecache.checkcache(self.place and self.place.file)
        source = linecache.getline(*self.place).strip()[:200] if self.place else ""
        lines = [source and f"  {source}", self.shown_by, self.cure]
        return "\n  ".join([self.heading, *filter(None, lines)])


class Mistaken(PlayError):
    def __init__(self, mistake: Mistake) -> None:
        super().__init__(mistake)
        self.mistake = mistake


class CannotCompile(Mistaken):
    """numba refused a game or a bot."""


def place_of(function: Any) -> Place:
    return Place(function.__code__.co_filename, function.__code__.co_firstlineno)


def likeliest(places: Iterable[Place]) -> Place | None:
    """Give the first place in a user's code, or failing that in a shipped game or bot."""

    others = (p for p in places if not is_library_file(p.file) and not is_generic_file(p.file))
    return min(
        others,
        key=lambda place: (place.file == GENERATED, is_shipped_file(place.file)),
        default=None,
    )


def mistake_of(error: BaseException) -> Mistake:
    if isinstance(error, SyntaxError):
        return Mistake(error.msg, Place(error.filename or "", error.lineno or 1))
    frames = list(traceback.walk_tb(error.__traceback__))[::-1]
    place = likeliest(Place(frame.f_code.co_filename, line) for frame, line in frames)
    if isinstance(error, Mistaken):
        return error.mistake._replace(place=error.mistake.place or place)
    what = " ".join(str(error).split())[:300] or type(error).__name__
    if field := re.match(r"'(\w+)' object (?:has no attribute|attribute) '(\w+)'", what):
        owner = getattr(error, "obj", None)
        records = (value for frame, _ in frames[:1] for value in frame.f_locals.values())
        owners = (item for item in [owner, *records] if type(item).__name__ == field[1])
        if names := next(map(fields_of, owners), None):
            return missing_field(field[1], field[2], names, place)
    if isinstance(error, NameError) and frames and error.name:
        known = [*frames[0][0].f_globals, *frames[0][0].f_locals]
        return Mistake(what, place, nearest(error.name, known) or "Define it, or import it.")
    if isinstance(error, KeyError):
        return Mistake(f"KeyError: {what}", place, "Mend its spelling, or test for it with `in`.")
    if isinstance(error, SystemExit):
        what = f"{type(error).__name__}: {what}"
    cures = (cure for sign, cure in CURES.items() if re.search(sign, what))
    return Mistake(what, place, next(cures, ""))


def fields_of(record: Any) -> list[str]:
    if isinstance(record, np.void):
        return list(record.dtype.names or ())
    return [name for cls in type(record).__mro__ for name in vars(cls).get("__annotations__", ())]


def missing_field(record: str, name: str, known: Iterable[str], place: Place | None) -> Mistake:
    cure = nearest(name, known) or f"Declare it in its class, as in: {name}: int"
    return Mistake(f'{record} has no field "{name}"', place, cure)


def nearest(name: str, known: Iterable[str]) -> str:
    return "".join(f'Did you mean "{near}"?' for near in difflib.get_close_matches(name, known, 1))


@contextmanager
def blaming() -> Iterator[None]:
    """Turn any error in a game's ordinary Python into a `Mistaken` that names its line."""
    try:
        yield
    except Mistaken as error:
        raise Mistaken(mistake_of(error)) from None
    except (InputError, PlayError):
        raise
    except Exception as error:
        raise Mistaken(mistake_of(error)) from error
