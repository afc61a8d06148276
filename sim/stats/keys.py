"""The keys of a tally's rows as plain values, from which each pandas index is made only once.

Making an index, or comparing two, can take longer than adding up many thousands of games.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import pandas as pd


class Level(NamedTuple):
    """The distinct values of one key."""

    values: tuple[Any, ...]
    kind: str | tuple[Any, ...]  # The name of their type, or else their categories.

    @classmethod
    def of(cls, index: pd.Index) -> "Level":
        is_named = isinstance(index, pd.CategoricalIndex)
        kind = tuple(index.categories.tolist()) if is_named else str(index.dtype)
        return cls(tuple(index.tolist()), kind)


class Keys(NamedTuple):
    names: tuple[str, ...]
    levels: tuple[Level, ...]
    codes: tuple[tuple[int, ...], ...] = ()  # Each row's place in each level, if there are several.

    @classmethod
    def of(cls, index: pd.Index) -> "Keys":
        if not isinstance(index, pd.MultiIndex):
            return cls((index.name,), (Level.of(index),))
        codes = (tuple(places.tolist()) for places in index.codes)
        return cls(tuple(index.names), tuple(map(Level.of, index.levels)), tuple(codes))


@lru_cache(64)
def index_of(keys: Keys) -> pd.Index:
    if not keys.codes:
        return level_index(*keys.levels).rename(*keys.names)
    levels = list(map(level_index, keys.levels))
    return pd.MultiIndex(levels, keys.codes, names=keys.names, verify_integrity=False)


@lru_cache(64)
def level_index(level: Level) -> pd.Index:
    values, kind = list(level.values), level.kind
    return (
        pd.Index(values, kind) if isinstance(kind, str) else pd.CategoricalIndex(values, list(kind))
    )
