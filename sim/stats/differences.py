"""The change in a mean between two sets of games, in which game k of one had the luck of the other.

As in `sums`, each game gives a total x over n rows before the change, and y over m rows after it.
Games that only one side has are simply unpaired.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import pandas as pd

from sim.stats.intervals import (
    Arrays,
    CopySpread,
    arrays,
    copies_of,
    means_without_each,
    t_for,
    widened,
)
from sim.stats.sums import Cells, Columns, has_copies, joined, with_copies

PRODUCTS = list(combinations_with_replacement("xnym", 2))
PAIRED_SUMS = pd.Index(["games_before", "games_after", *"xnym", *map("".join, PRODUCTS)])
PAIRED_SUMS_BY_COPY = with_copies(PAIRED_SUMS)


def paired_sums(
    before: Columns, after: Columns, values: Sequence[str], by: Sequence[str] = ()
) -> pd.DataFrame:
    """Give the paired sums, in a row for each measure and group. Missing values are left out."""
    cells = Cells({name: joined(before[name], after[name]) for name in ("game", *by)}, by)
    split = len(before["game"])

    def by_game(rows: Columns, name: str, side: slice) -> list[Any]:
        value = np.asarray(rows[name], float)
        if not (missing := np.isnan(value)).any():
            return [cells.gather(value, side), cells.gather(None, side)]
        return [cells.gather(np.where(missing, 0, value), side), cells.gather(~missing, side)]

    def totals(x: Any, n: Any, y: Any, m: Any) -> list[Any]:
        terms = {"x": x, "n": n, "y": y, "m": m}
        products = (cells.total(terms[one], terms[other]) for one, other in PRODUCTS)
        return [*map(cells.total, (n > 0, m > 0, x, n, y, m)), *products]

    blocks, copies = [], cells.copies()
    for name in values:
        terms = by_game(before, name, slice(split)) + by_game(after, name, slice(split, None))
        columns = totals(*terms)
        for is_own in copies:
            columns += totals(*(term * is_own for term in terms))
        blocks.append(np.column_stack(columns))
    names = PAIRED_SUMS_BY_COPY if copies else PAIRED_SUMS
    return pd.DataFrame(np.vstack(blocks), cells.index(values), names, dtype=float)


def paired_means(sums: Arrays) -> tuple[Any, Any, Any]:
    """Give the mean before, the mean after, and the variance of their difference."""
    before, after = sums["x"] / sums["n"], sums["y"] / sums["m"]
    weights = {
        "x": -1 / sums["n"],
        "n": before / sums["n"],
        "y": 1 / sums["m"],
        "m": -after / sums["m"],
    }
    variance = sum(
        (1 if one == other else 2) * weights[one] * weights[other] * sums[one + other]
        for one, other in PRODUCTS
    )
    return before, after, np.maximum(variance, 0)


def changes_without_each(sums: Arrays) -> Any:
    return means_without_each(sums, "y", "m") - means_without_each(sums, "x", "n")


def paired_copy_spread(sums: Arrays) -> CopySpread:
    copies = np.minimum(*((copies_of(sums, name) > 0).sum(axis=0) for name in "nm"))
    change = sums["y"] / sums["m"] - sums["x"] / sums["n"]
    return CopySpread.of(change, changes_without_each(sums), copies)


@np.errstate(all="ignore")
def copies_differ_in_change(tally: pd.DataFrame) -> Any:
    """Tell, for each row, whether the copies clearly differ in how much changed."""
    if not has_copies(tally):
        return np.zeros(len(tally), bool)
    sums = arrays(tally)
    return paired_copy_spread(sums).exceeds(paired_means(sums)[2])


@np.errstate(all="ignore")  # A group with no games has no estimate.
def differences(
    tally: pd.DataFrame, family: Any, is_rate: Any, is_exact: Any, is_one_a_game: Any = False
) -> pd.DataFrame:
    """Give after less before, with intervals that hold for a `family` of that many at once.

    A rate gets imagined games that went one way before and the other way after. Without them, a
    change that happened to decide none of a few games would seem sure to decide none ever. All of
    such a game's rows change, unless the rate `is_one_a_game`, as wins are without teams.
    """
    sums = arrays(tally)
    before, after, variance = paired_means(sums)
    games = np.minimum(sums["games_before"], sums["games_after"])
    freedom = np.where(games > 1, games - 1, np.nan)
    of_mean = t_for(freedom, family) * np.sqrt(variance * games / freedom)
    z = t_for(np.inf, family)
    units: Any = np.where(is_one_a_game, np.minimum(sums["n"], sums["m"]), games)
    of_rate = z * np.sqrt(variance + (z / units) ** 2)
    if has_copies(sums):
        reach = paired_copy_spread(sums).reach(family)
        of_mean, of_rate = widened(of_mean, reach), np.maximum(of_rate, reach)

    half = np.where(is_exact, 0, np.where(is_rate, of_rate, of_mean))
    change = after - before
    change[np.abs(change) < 1e-12 * np.abs(after)] = 0  # The order of adding shows there.
    most = np.where(is_rate, 1, np.inf)
    return pd.DataFrame(
        {
            "baseline": before,
            "mean": after,
            "difference": change,
            "low": np.maximum(change - half, -most),
            "high": np.minimum(change + half, most),
            "games": sums["games_after"].astype(int),
        },
        tally.index,
    )


def stratified_differences(tally: pd.DataFrame, by: str) -> pd.DataFrame:
    """Give after less before for each value of `by`, within each stratum of the other keys.

    No game may lie in two strata. Each has the weight nm / (n + m), which gives the fixed-effects
    estimate, and is left out unless both its sides have at least two games. The intervals hold for
    all the rows at once.
    """
    tally = tally[(tally["games_before"] > 1) & (tally["games_after"] > 1)]
    sums = arrays(tally)
    before, after, variance = paired_means(sums)
    games = np.minimum(sums["games_before"], sums["games_after"])
    weight = sums["n"] * sums["m"] / (sums["n"] + sums["m"])
    terms = {
        "weight": weight,
        "before": weight * before,
        "after": weight * after,
        "variance": weight**2 * variance * games / (games - 1),
        "freedom": games - 1,
    }
    totals = pd.DataFrame(terms, tally.index).groupby(by, observed=True).sum()
    before, after = totals["before"] / totals["weight"], totals["after"] / totals["weight"]
    t = t_for(totals["freedom"], len(totals))
    change, half = after - before, t * np.sqrt(totals["variance"]) / totals["weight"]
    if has_copies(sums):
        half = widened(half, stratified_copy_spread(tally, weight, by).reach(len(totals)))
    change = change.mask(change.abs() < 1e-12 * after.abs(), 0)  # The order of adding shows there.
    ends = {"low": change - half, "high": change + half}
    return pd.DataFrame({"baseline": before, "mean": after, "difference": change, **ends})


def stratified_copy_spread(tally: pd.DataFrame, weight: Any, by: str) -> CopySpread:
    """Give the copies' spread in a weighted mean of strata, for each value of `by`."""
    sums = arrays(tally)

    def total(by_copy: Any) -> Any:
        return pd.DataFrame(by_copy.T, tally.index).groupby(by, observed=True).sum().to_numpy().T

    shifts = changes_without_each(sums) - (sums["y"] / sums["m"] - sums["x"] / sums["n"])
    copies = np.minimum(*((total(copies_of(sums, name)) > 0).sum(axis=0) for name in "nm"))
    return CopySpread.of(0, total(weight * shifts) / total(weight), copies)


def is_clear(rows: pd.DataFrame) -> pd.Series:
    return (rows["low"] > 0) | (rows["high"] < 0)
