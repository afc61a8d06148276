"""The copies of a learned bot, which are trained apart and take turns to play."""

from typing import Any

COPIES = 3  # Their spread shows the luck of training, so that intervals can cover it.
HAS_COPIES = "has_copies"  # A key of a results table's `attrs`, by which an `Estimate` knows.


def copy_for(game: Any) -> Any:
    """Give the copy that plays a game. Some seatings alternate, so two go together."""
    return game // 2 % COPIES
