"""What the traced games show of prices: how often they bubble, when, and who gains."""

from dataclasses import dataclass

import pandas as pd

from sim.analysis import bubbles, distributions, intervals
from sim.analysis.cells import MEASURE
from sim.analysis.differences import paired_sums, stratified_differences
from sim.analysis.line_ups import LINE_UP, MIXED, SOLE_BOT, company, line_ups, with_sole_bot
from sim.analysis.sums import pool, sums, where
from sim.runs.sample import Part, Sample
from sim.summary.tallying import Tallies, add_up

SHARES = ["bubble", "has_burst"]
SWAMPED = 0.05  # Means of gains are withheld where they rest, in effect, on this share of games.


@dataclass(frozen=True)
class Markets:
    """A market is one good in one game. All but `any_good`, `gains` and `wins` count markets."""

    goods: list[str]  # Those that have a value.
    overall: pd.Series  # As one row of `table_of`.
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
    """None where no traced game has a good with a value."""
    tallies = add_up(sample, tally, traced=True)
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
        overall=table_of(pd.concat({0: series}, names=["all"]), ["all"]).iloc[0],
        any_good=intervals.shares(tallies["any good"]).iloc[0],
        by_good=intervals.shares(tallies["goods"]).droplevel(MEASURE),
        by_sole_bot=table_of(series, [SOLE_BOT]),
        by_line_up=table_of(series, [LINE_UP]).sort_values(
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
        are_gains_swamped=is_swamped(tallies["size of gains"]),
        wins=intervals.win_rates(wins, in_teams=in_teams).droplevel([MEASURE, MIXED]),
    )


def is_swamped(sizes: pd.DataFrame) -> bool:
    """By Kish's effective number of games, (Σx)² / Σx²: all of them if they are of one size."""
    games, x, xx = sizes[["games", "x", "xx"]].sum()
    return bool(x * x < SWAMPED * games * xx)


def per_game(sample: Sample, periods: int, ratio: float) -> pd.DataFrame:
    """A row for each traced game and good that has a value."""

    def measured(part: Part) -> pd.DataFrame:
        marked = bubbles.mark_bubbles(part.read("market"), periods, ratio)
        seats = part.read("seats", ["game", "seat", "bot"])
        return with_line_up(bubbles.measure_bubbles(marked), seats)

    rows = list(sample.map(measured, traced=True)) or [measured(sample.parts[0])]
    return pd.concat(rows, ignore_index=True)


def with_line_up(series: pd.DataFrame, seats: pd.DataFrame) -> pd.DataFrame:
    series.insert(1, LINE_UP, line_ups(seats).loc[series["game"]].to_numpy())
    return series


def tally_series(series: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    rows = series.assign(
        has_burst=series["burst"].notna().astype(float).where(series["bubble"] == 1),
        left_out=series["bubble"].isna(),
    )
    return sums(rows, [*SHARES, "start", "burst", *bubbles.SIZES, "left_out"], by)


def table_of(tally: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """For each group: games, then each measure with its `_low` and `_high`."""
    tally = pool(tally, [MEASURE, *by])
    columns: dict[str, pd.Series] = {}
    for name in [*SHARES, "start", "burst", *bubbles.SIZES]:
        rows = where(tally, measure=name).droplevel(MEASURE)
        found = intervals.shares(rows, "mean") if name in SHARES else intervals.means(rows)
        columns.setdefault("games", found["games"])
        columns |= {name: found["mean"], f"{name}_low": found["low"], f"{name}_high": found["high"]}
    return pd.DataFrame(columns)


def tally(part: Part) -> Tallies:
    market = part.read("market")
    if market["value"].isna().all():
        return {}
    seats = with_sole_bot(part.read("seats", ["game", "seat", "bot", "win"]))
    sole = seats.loc[seats["seat"] == 1, ["game", SOLE_BOT]]
    marked = bubbles.mark_bubbles(market)
    series = with_line_up(bubbles.measure_bubbles(marked), seats).merge(sole)
    seats["had_bubble"] = seats["game"].isin(series.loc[series["bubble"] == 1, "game"])
    seats[LINE_UP] = line_ups(seats).astype("category").loc[seats["game"]].array
    gains = bubbles.gains(marked, part.read("rounds"), seats)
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
