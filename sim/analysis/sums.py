"""Sums over games, from which every rate, mean and interval follows.

The game is the unit of observation: two seats of one bot in one game are not two samples. So a
group's rows are first totalled within each game, as x (the values) and n (how many there are).
Sums of different games add up, which is how a run is summarised a chunk at a time.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.cells import Cells, Columns

SUMS = pd.Index(["games", "n", "nn", "x", "xn", "xx"])


def sums(
    rows: Columns, values: Sequence[str], by: Sequence[str] = (), weight: str | None = None
) -> pd.DataFrame:
    """A row for each measure and group. With a `weight`, n totals that column and not the rows."""
    cells = Cells(rows, by)
    weights = None if weight is None else np.asarray(rows[weight], float)

    def counts(n: Any) -> list[Any]:
        return [cells.total(n > 0), cells.total(n), cells.total(n, n)]

    n_of_all = cells.gather(weights)
    found, counts_of_all = [], counts(n_of_all)
    for name in values:
        value, n, counted = np.asarray(rows[name], float), n_of_all, counts_of_all
        if (missing := np.isnan(value)).any():
            value = np.where(missing, 0, value)
            n = cells.gather(~missing * (1 if weights is None else weights))
            counted = counts(n)
        x = cells.gather(value)
        found.append(
            np.column_stack([*counted, cells.total(x), cells.total(x, n), cells.total(x, x)])
        )
    return pd.DataFrame(np.vstack(found), cells.index(values), SUMS, dtype=float)


def add(tallies: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """The tally of all the games in several tallies."""
    first, *others = tallies
    if not others:
        return first
    if all(first.index.equals(other.index) for other in others) and first.index.is_unique:
        total = sum((other.to_numpy() for other in others), first.to_numpy())
        return pd.DataFrame(total, first.index, first.columns)
    joined = pd.concat([first, *others])
    return pool(joined, list(joined.index.names))


def pool(tally: pd.DataFrame, keep: Sequence[str]) -> pd.DataFrame:
    """Add up over the other keys. That is right only for keys that no game has two values of."""
    return tally.groupby(list(keep), observed=True, dropna=False).sum()


def where(tally: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """The rows with these keys."""
    for key, value in wanted.items():
        tally = only(tally, keys_of(tally, key) == value)
    return tally


def only(tally: pd.DataFrame, is_kept: Any) -> pd.DataFrame:
    return tally if is_kept.all() else tally.take(np.flatnonzero(is_kept))


def keys_of(tally: pd.DataFrame, key: str) -> Any:
    """Each row's value of one key, as an array."""
    return np.asarray(tally.index.get_level_values(key))
