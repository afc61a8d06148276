"""Win rates by side, role or faction, and whether they are even."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from sim.analysis.line_ups import SOLE_BOT, seats_in
from sim.analysis.outcomes import Outcomes, in_any_seat
from sim.analysis.points import EDGE, GAP, edges_and_gaps
from sim.analysis.seats import Verdict, undisputed_verdict
from sim.stats.intervals import copies_differ, of_means, of_wins, with_family
from sim.stats.sums import MEASURE, Columns, Tallies, each_copy, only, pool, sums, where
from sim.storage.reader import Part

SIDE, RESULT = "side", "(result)"
SURELY_SEATED = 20  # Games for each seat, in which a side that moves round would have sat there.


@dataclass(frozen=True)
class Sides:
    """How each side fares, in the games in which sides met. Its result is its wins or its edge."""

    column: str
    bot: str | None  # That held every seat. None for mixed tables, which are not judged.
    games: int
    results: pd.DataFrame  # mean, low and high, corrected over the sides.
    fair_share: float
    band: float  # The tolerance, in the units of the results.
    copies: list[pd.DataFrame]  # The `results` of each copy of a learned bot, in its own games.
    copies_differ: bool
    are_opposed: bool  # There are two, and what one gains the other loses.
    keep_their_seats: bool  # Some side never held some seat.
    verdict: Verdict | None

    @property
    def favoured(self) -> list[str]:
        ranked = self.results.sort_values("mean", ascending=False, kind="stable")
        return list(ranked.index[ranked["low"] > self.fair_share])

    @property
    def disfavoured(self) -> list[str]:
        ranked = self.results.sort_values("mean", kind="stable")
        return list(ranked.index[ranked["high"] < self.fair_share])


def side_rows(seats: Columns, column: str, *, by_points: bool) -> Columns:
    """Give each seat's side and result. A game has no result unless different sides met in it.

    Where wins are the goal it must also have a winner, or it would squeeze the rates together.
    """
    players = int(np.asarray(seats["seat"]).max(initial=1))
    codes = seats[column].codes.reshape(-1, players)
    counts = in_any_seat(codes != codes[:, :1])
    if by_points:
        points = edges_and_gaps(seats)
        values = {RESULT: points[EDGE], GAP: points[GAP]}
    else:
        values = {RESULT: seats["win"]}
        counts &= in_any_seat(seats["win"].reshape(codes.shape) > 0)
    keys = {name: seats[name] for name in ("game", "seat", SOLE_BOT)} | {SIDE: seats[column]}
    return keys | {n: np.where(counts.repeat(players), v, np.nan) for n, v in values.items()}


def tally_sides(part: Part, *, by_points: bool) -> Tallies:
    """Tally each of the game's columns of names. Which holds the sides is known only after play."""
    fields, tallies = part.arrow("seats").schema, Tallies()
    columns = [f.name for f in fields if pa.types.is_dictionary(f.type) and f.name != "bot"]
    seats = seats_in(part) if columns else {}
    for column in columns:
        rows = side_rows(seats, column, by_points=by_points)
        tallies |= {
            f"{column} sides": sums(rows, [RESULT], [SOLE_BOT, SIDE]),
            f"{column} tables": sums(rows, [GAP if by_points else RESULT], [SOLE_BOT]),
            f"{column} seats": sums(rows, [RESULT], [SIDE, "seat"]),
        }
    return tallies


def sides_of(tallies: Tallies, outcomes: Outcomes, column: str) -> list[Sides]:
    """Judge the sides at each sole bot's tables, starting with those of the verdict on seats."""
    bots: list[str | None] = [*outcomes.sole_bots] or [None]
    first, *others = (judged(tallies, outcomes, column, bot) for bot in bots)
    return [first, *filter(None, others)] if first else []


def judged(tallies: Tallies, outcomes: Outcomes, column: str, bot: str | None) -> Sides | None:
    def own(name: str) -> pd.DataFrame:
        tally = outcomes.as_played_by(bot, tallies[f"{column} {name}"])
        return tally if bot is None else where(tally, **{SOLE_BOT: bot})

    by_side, by_points = met(pool(own("sides"), [SIDE])), bool(outcomes.points)
    if by_side.empty:
        return None
    tables = pool(own("tables"), [MEASURE]).iloc[0]
    is_fixed = np.allclose(by_side["n"] ** 2, by_side["nn"] * tables["games"], 1e-12)
    are_opposed = len(by_side) == 2 and is_fixed
    estimate = of_means if by_points else partial(of_wins, in_teams=outcomes.may_have_teams)

    def estimates(summed: pd.DataFrame) -> pd.DataFrame:
        rows = with_family(estimate, summed, 1 if are_opposed else None)
        rows = rows.rename(index=str, columns={"win": "mean"})
        return rows.assign(low=rows["family_low"], high=rows["family_high"])

    results = estimates(by_side)
    copies = [estimates(each) for each in each_copy(by_side) if each["games"].any()]
    table_mean, tolerance = float(tables["x"] / tables["n"]), outcomes.tolerance or 0
    share = 0 if by_points else fair_share(results, table_mean, has_teams=outcomes.has_teams)
    band = tolerance * table_mean if by_points else tolerance
    verdict = undisputed_verdict(results, copies, share, band)
    is_seldom_won = outcomes.seats_of(bot).is_seldom_won
    if (is_seldom_won and verdict == "fair") or (by_points and "score" in outcomes.swamped):
        verdict = "undecided"
    return Sides(
        column=column,
        bot=bot,
        games=int(tables["games"]),
        results=results[["mean", "low", "high"]],
        fair_share=share,
        band=band,
        copies=copies,
        copies_differ=copies_differ(by_side),
        are_opposed=are_opposed,
        keep_their_seats=keep_their_seats(
            tallies[f"{column} seats"], outcomes.manifest.experiment.players
        ),
        verdict=verdict if bot else None,
    )


def met(tally: pd.DataFrame) -> pd.DataFrame:
    return only(tally, (tally["n"] > 0).to_numpy())


def fair_share(results: pd.DataFrame, mean_win: float, *, has_teams: bool) -> float:
    """Give the win rate that is due to a side: a seat's mean, unless teams are of unequal size.

    That mean would then lean towards the larger team. So the sides are set against the midpoint
    between the highest and the lowest, which is a half for two teams.
    """
    if not has_teams or math.isclose(1 / mean_win, round(1 / mean_win)):
        return mean_win
    return float(results["low"].max() + results["high"].min()) / 2


def keep_their_seats(by_side_and_seat: pd.DataFrame, players: int) -> bool:
    held = met(by_side_and_seat)["n"].groupby(SIDE, observed=True)
    return bool(((held.size() < players) & (held.sum() >= SURELY_SEATED * players)).any())
