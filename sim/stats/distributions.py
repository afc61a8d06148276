"""How often each value comes up, in a form that adds up over chunks and stays small."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from sim.stats.sums import FEW, MEASURE, Columns, keys_of, names_of

FIGURES = 4  # Significant figures kept of a value that is not a whole number.
SWAMPING = 100  # Times the 95th percentile.
PERCENTILES = {"p5": 5, "p50": 50, "p95": 95, "max": 100}


def counts(rows: Columns, values: Sequence[str]) -> pd.DataFrame:
    """Count the values, in a row for each measure and value. Missing values are left out."""
    counted = [count_values(np.asarray(rows[name])) for name in values]
    measures, which = np.unique(values, return_inverse=True)
    distinct, times = (np.concatenate(column) for column in zip(*counted, strict=True))
    level, places = np.unique(distinct.astype(float), return_inverse=True)
    index = pd.MultiIndex(
        [names_of(tuple(measures.tolist())), level],
        [which.repeat([len(seen) for seen, _ in counted]), places],
        names=[MEASURE, "value"],
        verify_integrity=False,
    )
    return pd.DataFrame({"count": times}, index)


def count_values(values: Any) -> tuple[Any, Any]:
    if len(values) and (low := values.min()) > -FEW and values.max() < FEW:
        whole = values.astype(np.int64, copy=False)
        if whole is values or (whole == values).all():
            times = np.bincount(whole - int(low))
            return np.flatnonzero(times) + int(low), times[times > 0]
    values = values[np.isfinite(values)]
    if values.dtype.kind == "f" and (fractions := values != np.rint(values)).any():
        scale = 10.0 ** (FIGURES - 1 - np.floor(np.log10(np.abs(values[fractions]).clip(1e-30))))
        values[fractions] = np.rint(values[fractions] * scale) / scale
    return np.unique(values, return_counts=True)


def histogram(tally: pd.DataFrame, measure: str) -> pd.Series:
    """Give the count of each value of a measure, in order of value."""
    is_own = keys_of(tally, MEASURE) == measure
    values = pd.Index(keys_of(tally, "value")[is_own], name="value")
    return pd.Series(tally["count"].to_numpy()[is_own], values, name="count").sort_index()


def percentiles(times: pd.Series) -> dict[str, float]:
    """Give, for each percentile, the lowest value that so many of the rows do not exceed."""
    if times.empty:
        return dict.fromkeys(PERCENTILES, np.nan)
    running = times.to_numpy().cumsum()
    return {
        name: float(times.index[np.searchsorted(100 * running, percent * running[-1])])
        for name, percent in PERCENTILES.items()
    }


def is_swamped(times: pd.Series) -> bool:
    """Tell whether a few values so dwarf the rest that the mean and its interval say little."""
    if times.empty or np.abs(times.index).max() <= SWAMPING:
        return False
    sizes = percentiles(times.groupby(np.abs(times.index)).sum())
    return sizes["max"] > SWAMPING * max(sizes["p95"], 1)


def with_tails(means: pd.DataFrame, tally: pd.DataFrame) -> pd.DataFrame:
    """Add the percentiles of each measure to its mean."""
    tails = [percentiles(histogram(tally, measure)) for measure in means.index]
    return pd.concat([means, pd.DataFrame(tails, means.index)], axis=1)
