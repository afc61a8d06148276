"""Sums over games, from which every rate, mean and interval follows.

The game is the unit of observation: two seats of one bot in one game are not two samples. So a
group's rows are first totalled within each game, as x (the values) and n (how many there are).
Sums of different games add up, which is how a run is summarised a chunk at a time.

Where a learned bot played, a tally also has each sum for each of its copies, in further columns.
"""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, reduce
from typing import Any

import numpy as np
import pandas as pd

from sim.stats.copies import COPIES, copy_for
from sim.stats.keys import Keys, Level, index_of


def of_copy(name: str, copy: int) -> str:
    """Give the name of the column that holds one copy's part of a sum."""
    return f"{name} of copy {copy}"


def with_copies(names: pd.Index) -> pd.Index:
    return names.append(pd.Index([of_copy(name, c) for c in range(COPIES) for name in names]))


SUMS = pd.Index(["games", "n", "nn", "x", "xn", "xx"])
SUMS_BY_COPY = with_copies(SUMS)
IS_BY_COPY = ContextVar("is_by_copy", default=False)

Tallies = dict[str, pd.DataFrame]
MOST_WAITING = 32

MEASURE = "measure"
MERIT = "merit"
BEST = pd.Index([MERIT, "game"])  # The columns of a tally that keeps the best game for each key.
ALL = slice(None)
FEW = 4096  # So few values that an array with a place for each is quicker than hashing.
WIDEST = 16  # Rows of one game, in a `Grid`.

# A DataFrame, or a dict of arrays and Categoricals: on a small table, pandas' own steps cost far
# more than the arithmetic.
Columns = Mapping[str, Any]


@contextmanager
def by_copy(is_wanted: bool) -> Iterator[None]:
    """Have this thread's tallies keep each copy's sums too. `game` must be a game's own number."""
    token = IS_BY_COPY.set(is_wanted)
    try:
        yield
    finally:
        IS_BY_COPY.reset(token)


def sums(
    rows: Columns, values: Sequence[str], by: Sequence[str] = (), weight: str | None = None
) -> pd.DataFrame:
    """Give the sums for each measure and group. With a `weight`, n totals that column, not rows."""
    cells = Grid(rows, by, width) if (width := width_of(rows, by)) else Cells(rows, by)
    weights = None if weight is None else np.asarray(rows[weight], float)

    def counts(n: Any) -> list[Any]:
        return [cells.total(n > 0), cells.total(n), cells.total(n, n)]

    def amounts(x: Any, n: Any) -> list[Any]:
        return [cells.total(x), cells.total(x, n), cells.total(x, x)]

    n_of_all, copies = cells.gather(weights), cells.copies()
    blocks, counts_of_all = [], counts(n_of_all)
    for name in values:
        value, n, counted = np.asarray(rows[name], float), n_of_all, counts_of_all
        if np.isnan(value.max(initial=0)):
            missing = np.isnan(value)
            value = np.where(missing, 0, value)
            n = cells.gather(~missing * (1 if weights is None else weights))
            counted = counts(n)
        x = cells.gather(value)
        columns = [*counted, *amounts(x, n)]
        for is_own in copies:
            columns += [*counts(n * is_own), *amounts(x * is_own, n)]
        blocks.append(np.column_stack(columns))
    names = SUMS_BY_COPY if copies else SUMS
    return pd.DataFrame(np.vstack(blocks, dtype=float), cells.index(values), names, copy=False)


def has_copies(sums: Any) -> bool:
    return of_copy("n", 0) in sums


def without_copies(tally: pd.DataFrame) -> pd.DataFrame:
    """Drop the copies' sums, so that intervals cover only the luck of the games."""
    return tally.iloc[:, : tally.shape[1] // (COPIES + 1)] if has_copies(tally) else tally


def each_copy(tally: pd.DataFrame) -> list[pd.DataFrame]:
    """Give a tally of each copy's own games, or none if no learned bot played."""
    names = without_copies(tally).columns
    return [
        tally[[of_copy(name, copy) for name in names]].set_axis(names, axis=1)
        for copy in range(COPIES if has_copies(tally) else 0)
    ]


def add(tallies: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Add up the tallies of different games."""
    first, *others = tallies
    if not others:
        return first
    if MERIT in first.columns:
        return best_of([first, *others])
    is_alike = (first.index is other.index or first.index.equals(other.index) for other in others)
    if all(is_alike) and first.index.is_unique:
        total = sum((other.to_numpy() for other in others), first.to_numpy())
        return pd.DataFrame(total, first.index, first.columns)
    joined = pd.concat([first, *others])
    return pool(joined, list(joined.index.names))


def best_of(tallies: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Give each key's row with the most merit, or the first game among equals."""
    ranked = pd.concat(tallies).sort_values([MERIT, "game"], ascending=[False, True])
    return ranked[~ranked.index.duplicated()]


def total_of(each: Iterable[Tallies]) -> Tallies:
    waiting: dict[str, list[pd.DataFrame]] = {}
    for tallies in each:
        for name, rows in tallies.items():
            waiting.setdefault(name, []).append(rows)
            if len(waiting[name]) > MOST_WAITING:
                waiting[name] = [add(waiting[name])]
    return {name: add(rows) for name, rows in waiting.items()}


def pool(tally: pd.DataFrame, keep: Sequence[str]) -> pd.DataFrame:
    """Add up over the other keys. That is right only for keys that no game has two values of."""
    return tally.groupby(list(keep), observed=True, dropna=False).sum()


def where(tally: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """Give the rows that have these keys."""
    for key, value in wanted.items():
        tally = only(tally, keys_of(tally, key) == value)
    return tally


def only(tally: pd.DataFrame, is_kept: Any) -> pd.DataFrame:
    return tally if is_kept.all() else tally.take(np.flatnonzero(is_kept))


def keys_of(tally: pd.DataFrame, key: str) -> Any:
    """Give each row's value of one key, as an array."""
    return np.asarray(tally.index.get_level_values(key))


# Grouping rows with NumPy.


class Cells:
    """Sorts rows into a cell for each game and group, so that each game can be totalled first."""

    def __init__(self, rows: Columns, by: Sequence[str]) -> None:
        game = np.asarray(rows["game"])
        self.game, self.by, self.levels = game, list(by), list[Level]()
        self.codes: list[Any] = []  # For each key, each group's place in its level.
        group, self.groups = np.zeros(len(game), np.int64), min(len(game), 1)
        for name in by:
            codes, level = numbered(rows[name])
            count = len(level.values)
            group, seen = compact(group * count + codes, self.groups * count)
            self.codes = [places[seen // count] for places in self.codes]
            self.codes.append(seen % max(count, 1))
            self.levels.append(level)
            self.groups = len(seen)

        first, games = (game.min(), int(np.ptp(game)) + 1) if len(game) else (0, 0)
        self.cell, self.size = group * games + (game - first), games * self.groups
        self.group_of_cell = None  # Unless it is set, each group has a cell for every game.
        if not 0 < self.size <= 4 * len(game):
            self.cell, seen = pd.factorize(self.cell)
            self.size, self.group_of_cell = len(seen), seen // max(games, 1)

    def copies(self) -> list[Any]:
        """Mark the cells that each copy played, if tallies are being kept `by_copy`."""
        if not IS_BY_COPY.get():
            return []
        copy_of_row = copy_for(self.game)
        return [self.gather(copy_of_row == copy) > 0 for copy in range(COPIES)]

    def gather(self, amounts: Any, rows: slice = ALL) -> Any:
        """Total the amounts in each cell or, with no amounts, count its rows."""
        return np.bincount(self.cell[rows], amounts, self.size).astype(float, copy=False)

    def total(self, *factors: Any) -> Any:
        """Sum the product of the factors over each group's cells."""
        if self.group_of_cell is not None:
            return np.bincount(self.group_of_cell, np.prod(factors, axis=0), self.groups)
        by_group = [factor.reshape(self.groups, -1) for factor in factors]
        return np.einsum("ij,ij->i", *by_group) if factors[1:] else by_group[0].sum(axis=1)

    def index(self, measures: Sequence[str]) -> pd.Index:
        """Give an index that pairs each measure with each group."""
        if not self.by:
            return names_of(tuple(measures) * self.groups)
        of_measures = tuple(np.arange(len(measures)).repeat(self.groups).tolist())
        codes = of_measures, *(tuple(places.tolist()) * len(measures) for places in self.codes)
        levels = Level(tuple(measures), "str"), *self.levels
        return index_of(Keys((MEASURE, *self.by), levels, codes))


class Grid(Cells):
    """The cells of games that each have `width` rows with the same keys, which need no sorting.

    Its arrays have a row for each group, and a column for each game or else one for all alike.
    """

    def __init__(self, rows: Columns, by: Sequence[str], width: int) -> None:
        super().__init__({name: array_of(rows[name])[:width] for name in ("game", *by)}, by)
        self.game, self.width = np.asarray(rows["game"]), width

    def gather(self, amounts: Any, rows: slice = ALL) -> Any:
        if amounts is None:
            return super().gather(None)[:, None]
        by_place = np.asarray(amounts, float).reshape(-1, self.width).T
        if self.cell.tolist() == list(range(self.width)):
            return np.ascontiguousarray(by_place)
        places = (np.flatnonzero(self.cell == group) for group in range(self.groups))
        return np.array([reduce(np.add, (by_place[at] for at in own)) for own in places])

    def total(self, *factors: Any) -> Any:
        fixed = math.prod(factor[:, 0] for factor in factors if factor.shape[1] == 1)
        varying = [factor for factor in factors if factor.shape[1] > 1]
        return fixed * (super().total(*varying) if varying else len(self.game) // self.width)


def width_of(rows: Columns, by: Sequence[str]) -> int:
    """Give the rows that each game has, if many games in a row have the same keys. Else give 0."""
    game = np.asarray(rows["game"])
    width = int((game[:WIDEST] != game[:1]).argmax()) if len(game) > FEW else 0
    if not width or len(game) % width or (game[width:] - game[:-width] != 1).any():
        return 0
    keys = (getattr(key, "codes", key) for key in (array_of(rows[name]) for name in by))
    return width if all(np.array_equal(key[width:], key[:-width]) for key in keys) else 0


@lru_cache(256)
def names_of(measures: tuple[str, ...]) -> pd.Index:
    return pd.Index(measures, "str", name=MEASURE)


def array_of(column: Any) -> Any:
    return column.values if isinstance(column, pd.Series) else column


def joined(one: Any, other: Any) -> Any:
    """Join two columns end to end."""
    one, other = array_of(one), array_of(other)
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return np.concatenate([one, other])
    are_named = isinstance(one, pd.Categorical) and isinstance(other, pd.Categorical)
    if are_named and one.categories.tolist() == other.categories.tolist():
        codes = np.concatenate([one.codes, other.codes])
        return pd.Categorical.from_codes(codes, dtype=one.dtype, validate=False)
    return pd.concat([pd.Series(one), pd.Series(other)], ignore_index=True)


def numbered(column: Any) -> tuple[Any, Level]:
    """Give each row's place among the column's distinct values, and those values in order."""
    if isinstance(values := array_of(column), pd.Categorical) and values.codes.min(initial=0) == 0:
        names = tuple(values.categories.tolist())
        return values.codes, Level(names, names)
    if column.dtype.kind in "bi" and len(column):
        whole = np.asarray(column, np.int64)
        if (high := whole.max()) - (low := whole.min()) < FEW:
            return whole - low, Level(tuple(range(low, high + 1)), str(column.dtype))
    codes, level = pd.factorize(pd.Series(column), sort=True, use_na_sentinel=False)
    return codes, Level.of(level)


def compact(numbers: Any, limit: int) -> tuple[Any, Any]:
    """Renumber numbers below `limit` without gaps. Give the new numbers, and the distinct old."""
    if limit > FEW:
        places, seen = pd.factorize(numbers, sort=True)
        return places, seen
    occurs = np.bincount(numbers, minlength=limit) > 0
    return numbers if occurs.all() else (occurs.cumsum() - 1)[numbers], np.flatnonzero(occurs)
