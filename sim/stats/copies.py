"""The copies of a learned bot, which are trained apart and take turns to play."""

from typing import Any

COPIES = 3  # Their spread shows the luck of training, so that intervals can cover it.
COPY = "learned_copy"  # The column of a results table that says which copy played each game.


def copy_for(game: Any) -> Any:
    """Give the copy that plays a game. Some seatings alternate, so two go together."""
    return game // 2 % COPIES


def with_copies_marked(rows: Any) -> Any:
    """Mark a table whose games the copies played, so that an `Estimate` covers their spread.

    pandas drops whatever is not in the data, such as `attrs`, in a merge and elsewhere. So the mark
    is a column, and also the type of `game`, which stays when only some columns are chosen.
    """
    game = rows["game"].astype("Int64")
    return rows.assign(game=game, **{COPY: copy_for(game).astype("int8") + 1})


def are_copies_marked(rows: Any) -> bool:
    """Tell whether a table has either mark. A merge may have added to the column's name."""
    return rows["game"].dtype == "Int64" or any(COPY in str(name) for name in rows.columns)
