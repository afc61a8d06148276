"""Mean points by seat, and whether the seats are fair, in a game whose goal is points."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.line_ups import SOLE_BOT
from sim.analysis.seats import Verdict, undisputed_verdict
from sim.stats.intervals import copies_differ, of_means, with_family
from sim.stats.sums import MEASURE, Columns, each_copy, pool, where

POINTS = "points"  # The goal.
EDGE, GAP = "(edge)", "(gap)"


@dataclass(frozen=True)
class SeatPoints:
    """The seats' mean points in some games, with a verdict on them."""

    bot: str | None  # That held every seat. None for mixed tables, which are not judged.
    games: int
    seats: pd.DataFrame  # mean, low and high.
    edges: pd.DataFrame  # The same for points above the table's mean, with family_low and _high.
    band: float  # The tolerance, in points.
    copies: list[pd.DataFrame]  # The `seats` of each copy of a learned bot, in its own games.
    copies_differ: bool  # By more than the luck of the games explains.
    verdict: Verdict | None

    @property
    def fair_share(self) -> float:
        return float(self.seats["mean"].mean())

    @property
    def favoured(self) -> list[int]:
        return list(self.edges.index[self.edges["family_low"] > 0])

    @property
    def disfavoured(self) -> list[int]:
        return list(self.edges.index[self.edges["family_high"] < 0])


def edges_and_gaps(seats: Columns) -> dict[str, Any]:
    """Give each row its points above its table's mean, and that table's best less its worst."""
    players = int(np.asarray(seats["seat"]).max(initial=1))
    scores = np.asarray(seats["score"], float).reshape(-1, players)
    gaps = np.ptp(scores, axis=1).repeat(players)
    edges = (scores - scores.mean(axis=1, keepdims=True)).ravel()
    return {EDGE: np.where(gaps > 0, edges, 0), GAP: gaps}


def seat_points(
    tally: pd.DataFrame, bot: str | None, tolerance: float | None, *, is_doubtful: bool
) -> SeatPoints:
    """Judge the seats, from the sums of scores, edges and gaps by sole bot and seat.

    The `tolerance` is a fraction of the mean gap, so a game that gives its winner one point is
    judged as its win rates would be. Without one there is no verdict. If the means are
    `is_doubtful`, it is undecided.
    """
    tally = tally if bot is None else where(tally, **{SOLE_BOT: bot})
    scores, edges, gaps = (
        pool(where(tally, **{MEASURE: name}), ["seat"]) for name in ("score", EDGE, GAP)
    )
    band = (tolerance or 0) * float(gaps["x"].sum() / gaps["n"].sum())

    def estimates(summed: pd.DataFrame) -> pd.DataFrame:
        """Count two seats as one test, since what one gains on the table the other loses."""
        return with_family(of_means, summed, 1 if len(summed) == 2 else None)

    def by_copy(summed: pd.DataFrame) -> list[pd.DataFrame]:
        return [estimates(own) for own in each_copy(summed) if own["games"].any()]

    verdict = undisputed_verdict(estimates(edges), by_copy(edges), 0, band)
    verdict = "undecided" if is_doubtful else verdict
    return SeatPoints(
        bot=bot,
        games=int(scores["games"].max()),
        seats=estimates(scores),
        edges=estimates(edges),
        band=band,
        copies=by_copy(scores),
        copies_differ=copies_differ(edges if len(edges) > 1 and band else scores),
        verdict=None if bot is None or tolerance is None else verdict,
    )
