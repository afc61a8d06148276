"""Price bubbles in the `market` table, where P is a round's price and F its value.

RAD and RD are from Stöckl, Huber and Kirchler (2010). `docs/methods.md` has every formula.
"""

from typing import Any

import numpy as np
import pandas as pd

PERIODS, RATIO = 3, 1.5
SIZES = ["rad", "rd", "amplitude", "boom", "turnover"]


def mark_bubbles(
    market: pd.DataFrame, periods: int = PERIODS, ratio: float = RATIO
) -> pd.DataFrame:
    """The periods that have a price and a value, each good's game by game, with three new columns.

    `series` numbers the pairs of a game and a good. `above` is the length of the run of P > F that
    a period is part of, and `in_bubble` says whether it is part of a bubble.
    """
    rows = market.dropna(subset=["price", "value"])
    rows = rows.sort_values(["game", "good", "round"], kind="stable", ignore_index=True)
    good = pd.factorize(rows["good"])[0]
    starts = (np.diff(rows["game"], prepend=-1) != 0) | (np.diff(good, prepend=-1) != 0)
    breaks = starts | (np.diff(rows["round"], prepend=-1) != 1)
    price, value = rows["price"].to_numpy(), rows["value"].to_numpy()
    is_dear = (price >= ratio * value - 1e-9 * np.abs(value)) & (price > value)
    return rows.assign(
        series=starts.cumsum(),
        above=run_lengths(price > value, breaks),
        in_bubble=run_lengths(is_dear, breaks) >= periods,
    )


def run_lengths(holds: Any, breaks: Any) -> Any:
    """For each period, the length of the unbroken run in which something holds, or 0."""
    run = (breaks | (holds != np.roll(holds, 1))).cumsum()
    return np.bincount(run)[run] * holds


def measure_bubbles(marked: pd.DataFrame) -> pd.DataFrame:
    """A row for each game and good. One whose mean value is 0 has its measures missing."""
    gap, rounds = marked["price"] - marked["value"], marked["round"]
    start = rounds.where(marked["in_bubble"]).groupby(marked["series"]).transform("min")
    periods = marked.assign(
        gap=gap, miss=gap.abs(), start=start, burst=rounds.where((rounds > start) & (gap <= 0))
    ).groupby("series")
    scale = periods["value"].mean().abs()
    measured = pd.DataFrame(
        {
            "bubble": periods["in_bubble"].any().astype(float),
            "start": periods["start"].min(),
            "burst": periods["burst"].min(),
            "rad": periods["miss"].mean() / scale,
            "rd": periods["gap"].mean() / scale,
            "amplitude": (periods["gap"].max() - periods["gap"].min()) / scale,
            "boom": periods["above"].max().astype(float),
            "turnover": periods["traded"].mean(),
        }
    )
    keys = periods[["game", "good"]].first().assign(periods=periods.size())
    return keys.join(measured.mask(scale == 0)).reset_index(drop=True)


def gains(marked: pd.DataFrame, rounds: pd.DataFrame, seats: pd.DataFrame) -> pd.DataFrame:
    """What each seat gained on the table's mean in each round after the first, bubble or not."""
    players = int(seats["seat"].max())
    scores = rounds["score"].to_numpy().reshape(-1, players)
    change = np.diff(scores - scores.mean(axis=1, keepdims=True), axis=0, prepend=np.nan)
    when = pd.MultiIndex.from_frame(rounds[["game", "round"]].iloc[::players])
    in_bubble = when.isin(
        pd.MultiIndex.from_frame(marked.loc[marked["in_bubble"], ["game", "round"]])
    )
    follows = np.diff(when.get_level_values("game"), prepend=-1) == 0
    rows = rounds[["game", "seat"]].assign(gain=change.ravel(), in_bubble=in_bubble.repeat(players))
    return rows[follows.repeat(players)].merge(seats.drop(columns="score", errors="ignore"))
