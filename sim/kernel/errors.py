"""The ways in which a run can fail."""

import re

CONTROL_CODE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def without_control_codes(text: str) -> str:
    """Spell out the control codes in some lines of text, so that a terminal does not obey them."""
    return CONTROL_CODE.sub(lambda code: repr(code[0])[1:-1], text.replace("\r\n", "\n"))


class Spoken(Exception):
    """Its message may hold a game's own words."""

    def __str__(self) -> str:
        return without_control_codes(super().__str__())


class InputError(Spoken, ValueError):
    """Something that the user typed or supplied cannot be used. The message is one line."""


class PlayError(Spoken, RuntimeError):
    """A game or a bot failed to compile or to play, or its results could not be stored."""


class GameFault(PlayError):
    """One game failed."""

    number = condition = 0
