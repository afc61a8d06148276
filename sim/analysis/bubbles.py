"""Price bubbles in the `market` table, where P is a round's price and F its value.

RAD and RD are from Stöckl, Huber and Kirchler (2010). `docs/methods.md` has every formula.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.line_ups import LINE_UP, MIXED, SOLE_BOT, company, line_ups, with_sole_bot
from sim.stats import distributions, intervals
from sim.stats.differences import paired_sums, stratified_differences
from sim.stats.sums import MEASURE, Tallies, pool, sums, where
from sim.storage.reader import Part, Sample
from sim.storage.totals import add_up

PERIODS, RATIO = 3, 1.5
SIZES = ["rad", "rd", "amplitude", "boom", "turnover"]
SHARES = ["bubble", "has_burst"]
SWAMPED = 0.05  # Mean gains are withheld if, in effect, they rest on less than this share of games.


# Measuring each game.


def mark_bubbles(
    market: pd.DataFrame, periods: int = PERIODS, ratio: float = RATIO
) -> pd.DataFrame:
    """Give the periods that have a price and a value, by game and good, with three new columns.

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
    """Give each period the length of the unbroken run in which something holds, or 0."""
    run = (breaks | (holds != np.roll(holds, 1))).cumsum()
    return np.bincount(run)[run] * holds


def measure_bubbles(marked: pd.DataFrame) -> pd.DataFrame:
    """Give a row of measures for each game and good. They are missing if the mean value is 0."""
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


def gains_by_round(marked: pd.DataFrame, rounds: pd.DataFrame, seats: pd.DataFrame) -> pd.DataFrame:
    """Give what each seat gained on the table's mean in each round after the first."""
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


# Summarising many games.


@dataclass(frozen=True)
class Markets:
    """A market is one good in one game. All but `any_good`, `gains` and `wins` count markets."""

    goods: list[str]  # Those that have a value.
    overall: pd.Series  # As one row of `bubble_table`.
    any_good: pd.Series  # The share of games in which some good has a bubble.
    by_good: pd.DataFrame  # The share of each good's games.
    by_sole_bot: pd.DataFrame
    by_line_up: pd.DataFrame
    by_company: pd.DataFrame  # The share with a bubble, by bot and whether it `is_seated`.
    left_out: int  # With a mean value of 0.
    timing: pd.DataFrame  # Counts of the rounds in which first bubbles start and burst.
    paths: pd.DataFrame  # Mean price and value, by sole bot and round.
    gainers: str  # "bot" where there are mixed tables, otherwise "seat".
    gains: pd.DataFrame  # By gainer: in bubble rounds, against other rounds of the same line-ups.
    are_gains_swamped: bool  # By a few games, so that no interval round their means would hold.
    wins: pd.DataFrame  # By `had_bubble` and gainer.

    @property
    def has_many_goods(self) -> bool:
        return len(self.goods) > 1

    @property
    def counted_as(self) -> str:
        return "market" if self.has_many_goods else "game"


def markets(sample: Sample, *, in_teams: bool) -> Markets | None:
    """Summarise the markets, or give None if no traced game has a good with a value."""
    tallies = add_up(sample, tally_markets, traced=True)
    if not tallies:
        return None
    series = tallies["series"]
    is_mixed = not where(tallies["wins by bot"], **{MIXED: True}).empty
    gainers = "bot" if is_mixed else "seat"
    gains, wins = (
        where(tallies[f"{t} by {gainers}"], **{MIXED: is_mixed}) for t in ("gains", "wins")
    )
    return Markets(
        goods=list(tallies["goods"].index.get_level_values("good")),
        overall=bubble_table(pd.concat({0: series}, names=["all"]), ["all"]).iloc[0],
        any_good=intervals.shares(tallies["any good"]).iloc[0],
        by_good=intervals.shares(tallies["goods"]).droplevel(MEASURE),
        by_sole_bot=bubble_table(series, [SOLE_BOT]),
        by_line_up=bubble_table(series, [LINE_UP]).sort_values(
            "bubble", ascending=False, kind="stable"
        ),
        by_company=intervals.with_family(intervals.of_shares, tallies["company"]).droplevel(
            MEASURE
        ),
        left_out=int(where(series, measure="left_out")["x"].sum()),
        timing=tallies["timing"],
        paths=intervals.means(tallies["paths"]),
        gainers=gainers,
        gains=stratified_differences(gains, gainers),
        are_gains_swamped=has_swamped_gains(tallies["size of gains"]),
        wins=intervals.win_rates(wins, in_teams=in_teams).droplevel([MEASURE, MIXED]),
    )


def has_swamped_gains(sizes: pd.DataFrame) -> bool:
    """Tell whether a few games swamp the rest, by Kish's effective sample size, (Σx)² / Σx²."""
    games, x, xx = sizes[["games", "x", "xx"]].sum()
    return bool(x * x < SWAMPED * games * xx)


def bubbles_per_game(sample: Sample, periods: int, ratio: float) -> pd.DataFrame:
    """Give a row for each traced game and good that has a value."""

    def measured(part: Part) -> pd.DataFrame:
        marked = mark_bubbles(part.read("market"), periods, ratio)
        seats = part.read("seats", ["game", "seat", "bot"])
        return with_line_up(measure_bubbles(marked), seats)

    rows = list(sample.map(measured, traced=True)) or [measured(sample.first_part)]
    return pd.concat(rows, ignore_index=True)


def with_line_up(series: pd.DataFrame, seats: pd.DataFrame) -> pd.DataFrame:
    series.insert(1, LINE_UP, line_ups(seats).loc[series["game"]].to_numpy())
    return series


def tally_series(series: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    rows = series.assign(
        has_burst=series["burst"].notna().astype(float).where(series["bubble"] == 1),
        left_out=series["bubble"].isna(),
    )
    return sums(rows, [*SHARES, "start", "burst", *SIZES, "left_out"], by)


def bubble_table(tally: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Give each group's games, and then each measure with its `_low` and `_high`."""
    tally = pool(tally, [MEASURE, *by])
    columns: dict[str, pd.Series] = {}
    for name in [*SHARES, "start", "burst", *SIZES]:
        rows = where(tally, measure=name).droplevel(MEASURE)
        means = intervals.shares(rows, "mean") if name in SHARES else intervals.means(rows)
        columns.setdefault("games", means["games"])
        columns |= {name: means["mean"], f"{name}_low": means["low"], f"{name}_high": means["high"]}
    return pd.DataFrame(columns)


def tally_markets(part: Part) -> Tallies:
    market = part.read("market")
    if market["value"].isna().all():
        return {}
    seats = with_sole_bot(part.read("seats", ["game", "seat", "bot", "win"]))
    sole = seats.loc[seats["seat"] == 1, ["game", SOLE_BOT]]
    marked = mark_bubbles(market)
    series = with_line_up(measure_bubbles(marked), seats).merge(sole)
    seats["had_bubble"] = seats["game"].isin(series.loc[series["bubble"] == 1, "game"])
    seats[LINE_UP] = line_ups(seats).astype("category").loc[seats["game"]].array
    gains = gains_by_round(marked, part.read("rounds"), seats)
    calm, bubbly = gains[~gains["in_bubble"]], gains[gains["in_bubble"]]
    tallies = {
        "goods": sums(series, ["bubble"], ["good"]),
        "any good": sums(series.groupby("game", as_index=False)["bubble"].max(), ["bubble"]),
        "size of gains": sums(gains.assign(size=gains["gain"].abs()), ["size"]),
        "series": tally_series(series, [SOLE_BOT, LINE_UP]),
        "company": sums(series.merge(company(seats)), ["bubble"], ["bot", "is_seated"]),
        "timing": distributions.counts(series, ["start", "burst"]),
        "paths": sums(marked.merge(sole), ["price", "value"], [SOLE_BOT, "round"]),
    }
    for who in ("bot", "seat"):
        tallies[f"gains by {who}"] = paired_sums(calm, bubbly, ["gain"], [MIXED, LINE_UP, who])
        tallies[f"wins by {who}"] = sums(seats, ["win"], [MIXED, "had_bubble", who])
    return tallies
