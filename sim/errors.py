"""The errors that a user can meet, and how a user's own words appear in their messages."""

import difflib
import re
import unicodedata
from collections.abc import Iterable

CONTROL_CODE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
MOST_SHOWN = 30  # Names to choose from.
JOINERS = "\u200c\u200d"  # Unseen, but part of many words and emoji.


def without_control_codes(text: str) -> str:
    """Spell out the control codes in some lines of text, so that a terminal does not obey them."""
    return CONTROL_CODE.sub(lambda code: repr(code[0])[1:-1], text.replace("\r\n", "\n"))


class Spoken(Exception):
    """An error whose message may hold a game's own words, so its control codes are spelt out."""

    def __str__(self) -> str:
        return without_control_codes(super().__str__())


class InputError(Spoken, ValueError):
    """Something that the user typed or supplied cannot be used. The message is one line."""


class PlayError(Spoken, RuntimeError):
    """A game or a bot failed to compile or to play, or its results could not be stored."""


class GameFault(PlayError):
    """One game failed."""

    number = condition = 0


def printable(text: str) -> str:
    """Spell out all that cannot be printed, line breaks included."""
    return "".join(c if c.isprintable() or c in JOINERS else repr(c)[1:-1] for c in text)


def quoted(text: object) -> str:
    """Quote a user's text for a message, cut short and on one line."""
    shown = printable(str(text)[:200])
    return f'"{shown[:117]}..."' if len(shown) > 120 else f'"{shown}"'


def plain(name: object) -> str:
    """Normalise a name for comparison, ignoring case and treating space, - and _ alike."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", str(name)).strip().casefold())


def find(typed: object, names: Iterable[str], what: str, where: str = "") -> str:
    """Give the one of `names` that the user meant, or raise with the nearest."""
    known = {plain(name): name for name in names}
    if plain(typed) in known:
        return known[plain(typed)]
    near = difflib.get_close_matches(plain(typed)[:100], known, n=1)
    if near:
        advice = f"Did you mean {quoted(known[near[0]])}?"
    else:
        shown = [*list(known.values())[:MOST_SHOWN], *["..."] * (len(known) > MOST_SHOWN)]
        advice = f"Choose from: {', '.join(shown)}" if known else "There are none"
        advice += "." * (len(known) <= MOST_SHOWN)
    raise InputError(f"no {what} {quoted(typed)}{where and ' ' + where}. {advice}")
