"""Why compiled code gives a game up, for Python to play."""

from enum import Enum


class Bail(Exception):
    """Compiled code gave up. The arguments are a `Reason`'s name and its function's hash."""


class Reason(Enum):
    """What happened, and the cure. Python itself reports an `ERROR`."""

    ERROR = "meets a case that only Python can settle", ""
    OVERFLOW = "makes a number that 64 bits cannot hold exactly", "Keep it under 2**53."
    FRACTION = "puts a float in a field of whole numbers", "Divide with //, or round it with int()."
    ROOM = (
        "makes a list longer or shorter than its declaration, for a moment",
        "Declare it as a Pile, with more room.",
    )
    SHARED = "leaves one list or record in two places", "Give each place its own copy."
    MEMORY = "makes too many lists in one call", "Keep one list, and fill it again."
    SLOW = "is slow to return", "Set PLAYTEST_PATIENCE to more seconds."
