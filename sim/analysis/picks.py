"""For each item: how often it is taken when offered, and how its takers fare."""

import pandas as pd

from sim.stats.intervals import means, shares, win_rates
from sim.stats.sums import MEASURE, Tallies, sums, where
from sim.storage.reader import Part


def tally_picks(items: pd.DataFrame, seats: pd.DataFrame) -> pd.DataFrame:
    rows = items.merge(seats[["game", "seat", "win"]])
    rows = rows.assign(picked=rows["taken"], win=rows["win"].where(rows["taken"] > 0))
    return pd.concat(
        [sums(rows, ["picked"], ["item"], "offered"), sums(rows, ["taken", "win"], ["item"])]
    )


def pick_rates(tally: pd.DataFrame, *, in_teams: bool = False) -> pd.DataFrame:
    """Give each item's pick rate, and its takers' win rate.

    That win rate is only an association: strong players may simply take more.
    """
    picked, taken, won = (
        where(tally, **{MEASURE: name}).droplevel(MEASURE) for name in ("picked", "taken", "win")
    )
    rates, wins = shares(picked), win_rates(won, in_teams=in_teams)
    return pd.DataFrame(
        {
            "offered": picked["n"].astype(int),
            "taken": picked["x"].astype(int),
            "pick_rate": rates["share"],
            "low": rates["low"],
            "high": rates["high"],
            "taken_per_seat": means(taken)["mean"],
            "takers_win": wins["win"],
            "takers_low": wins["low"],
            "takers_high": wins["high"],
        }
    )


def tally_picks_in(part: Part) -> Tallies:
    items, seats = part.read("items"), part.read("seats", ["game", "seat", "win"])
    return {"picks": tally_picks(items, seats)}
