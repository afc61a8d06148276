"""Sums over games, from which every rate, mean and interval follows.

The game is the unit of observation: two seats of one bot in one game are not two samples. So a
group's rows are first totalled within each game, as x (the values) and n (how many there are).
Sums of different games add up, which is how a run is summarised a chunk at a time.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

MEASURE = "measure"
SUMS = ["games", "n", "nn", "x", "xn", "xx"]


def sums(
    rows: pd.DataFrame, values: Sequence[str], by: Sequence[str] = (), weight: str | None = None
) -> pd.DataFrame:
    """A row for each measure and group. With a `weight`, n totals that column and not the rows."""
    group, keys = groups(rows, by)
    cell, group_of_cell = cells(rows["game"].to_numpy(), group, len(keys))
    size = len(group_of_cell)
    weights = None if weight is None else rows[weight].to_numpy(float)
    n_of_all = np.bincount(cell, weights, size)

    def total(amounts: Any) -> Any:
        return np.bincount(group_of_cell, amounts, len(keys))

    def counts(n: Any) -> list[Any]:
        return [total(n > 0), total(n), total(n * n)]

    found, counts_of_all = [], counts(n_of_all)
    for name in values:
        value, n, counted = rows[name].to_numpy(float), n_of_all, counts_of_all
        if (missing := np.isnan(value)).any():
            value = np.where(missing, 0, value)
            n = np.bincount(cell, ~missing * (1 if weights is None else weights), size)
            counted = counts(n)
        x = np.bincount(cell, value, size)
        found.append(np.column_stack([*counted, total(x), total(x * n), total(x * x)]))

    index = keys.iloc[np.tile(np.arange(len(keys)), len(values))]
    index.insert(0, MEASURE, np.repeat(values, len(keys)), allow_duplicates=True)
    labels = pd.MultiIndex.from_frame(index) if by else pd.Index(index[MEASURE])
    return pd.DataFrame(np.vstack(found), labels, SUMS, dtype=float)


def groups(rows: pd.DataFrame, by: Sequence[str]) -> tuple[Any, pd.DataFrame]:
    """The number of each row's group, and the values that each group stands for."""
    group, count = np.zeros(len(rows), np.int64), min(len(rows), 1)
    for name in by:
        codes, distinct = pd.factorize(rows[name], use_na_sentinel=False)
        group, seen = (
            pd.factorize(group * len(distinct) + codes) if count > 1 else (codes, distinct)
        )
        count = len(seen)
    example = np.zeros(count, np.int64)
    example[group] = np.arange(len(rows))
    return group, rows[list(by)].iloc[example]


def cells(game: Any, group: Any, groups: int) -> tuple[Any, Any]:
    """Number each pair of a game and a group. Gives each row's cell, and each cell's group."""
    if len(game) == 0:
        return group, group
    cell, games = (game - game.min()) * groups + group, int(np.ptp(game)) + 1
    if games * groups <= 4 * len(game):
        return cell, np.tile(np.arange(groups), games)
    cell, seen = pd.factorize(cell)
    return cell, seen % groups


def add(tallies: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """The tally of all the games in several tallies."""
    joined = pd.concat(tallies)
    return pool(joined, list(joined.index.names))


def pool(tally: pd.DataFrame, keep: Sequence[str]) -> pd.DataFrame:
    """Add up over the other keys. That is right only for keys that no game has two values of."""
    return tally.groupby(list(keep), observed=True, dropna=False).sum()


def where(tally: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """The rows with these keys."""
    for key, value in wanted.items():
        tally = tally[tally.index.get_level_values(key) == value]
    return tally
