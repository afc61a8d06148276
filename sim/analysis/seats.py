"""Win rates by seat and by bot, and whether the seats are fair."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from sim.analysis.line_ups import MIXED, SOLE_BOT
from sim.stats.intervals import Arrays, copies_differ, of_wins, with_family, z_for
from sim.stats.sums import MEASURE, each_copy, has_copies, keys_of, of_copy, only, pool, where

Verdict = Literal["fair", "tilted", "undecided"]
SELDOM = 0.5  # Seats are never called fair while less than this share of games has a winner.


@dataclass(frozen=True)
class SeatRates:
    """How often each seat wins, in some games."""

    games: int
    seats: pd.DataFrame  # win, low and high; family_low and family_high, corrected over the seats.
    fair_share: float
    copies: list[pd.DataFrame]  # The `seats` of each copy of a learned bot, in its own games.
    copies_differ: bool  # By more than the luck of the games explains.

    @property
    def edges(self) -> pd.DataFrame:
        """Give each seat's win rate less the fair share, with intervals that hold all at once."""
        edges = self.seats[["win", "family_low", "family_high"]] - self.fair_share
        return edges.set_axis(["win", "low", "high"], axis=1)


@dataclass(frozen=True)
class Fairness(SeatRates):
    """The seats' win rates in some games, with a verdict that rests on those that somebody won.

    Counting the others would squeeze every rate towards the fair share.
    """

    bot: str | None  # That held every seat. None for mixed tables, which are not judged.
    won: int  # The games that somebody won.
    when_won: SeatRates  # In those games or, if there are none, in all.
    verdict: Verdict | None = None
    games_to_decide: float | None = None  # For an undecided verdict. May be infinite.

    @property
    def favoured(self) -> list[int]:
        """List the seats that surely win more than their share."""
        return list(self.seats.index[self.when_won.edges["low"] > 0])

    @property
    def disfavoured(self) -> list[int]:
        return list(self.seats.index[self.when_won.edges["high"] < 0])

    @property
    def is_seldom_won(self) -> bool:
        return self.won < SELDOM * self.games

    @property
    def leaves_games_out(self) -> bool:
        return self.when_won.games < self.games


def seat_rates(by_seat: pd.DataFrame) -> SeatRates:
    # A test costs much with so few copies, and what one of two seats gains, the other loses.
    is_one_test = has_copies(by_seat) and len(by_seat) == 2
    is_one_test = is_one_test and np.isclose(by_seat["x"].sum(), by_seat["games"].max(), 1e-12)
    seats = with_family(of_wins, by_seat, 1 if is_one_test else None)
    copies = [with_family(of_wins, own) for own in each_copy(by_seat) if own["games"].any()]
    games, share = int(seats["games"].max()), float(seats["win"].mean())
    return SeatRates(games, seats, share, copies, copies_differ(by_seat))


def fairness(
    tally: pd.DataFrame,
    won: int,
    bot: str | None,
    tolerance: float | None,
    won_by_copy: Sequence[int] = (),
) -> Fairness:
    """Judge the seats, from wins by sole bot and seat, and the count of the bot's games `won`.

    The `tolerance` is a fraction. Without one there is no verdict. A tally that has the copies'
    sums needs their counts too.
    """
    by_seat = pool(tally if bot is None else where(tally, **{SOLE_BOT: bot}), ["seat"])
    rates = when_won = seat_rates(by_seat)
    if 0 < won < rates.games:  # The other games added nothing to the wins, only to the counts.
        counts = dict.fromkeys(["games", "n", "nn"], won)
        counts |= {of_copy(name, c): own for c, own in enumerate(won_by_copy) for name in counts}
        when_won = seat_rates(by_seat.assign(**counts))
    judged = Fairness(**vars(rates), bot=bot, won=won, when_won=when_won)
    if bot is None or tolerance is None:
        return judged
    verdict = verdict_on(judged, tolerance)
    needed = games_to_decide(judged, tolerance) if verdict == "undecided" else None
    return replace(judged, verdict=verdict, games_to_decide=needed)


def verdict_on(judged: Fairness, tolerance: float) -> Verdict:
    rates = judged.when_won
    verdict = undisputed_verdict(rates.seats, rates.copies, rates.fair_share, tolerance)
    return "undecided" if verdict == "fair" and judged.is_seldom_won else verdict


def undisputed_verdict(
    seats: pd.DataFrame, copies: Sequence[pd.DataFrame], share: float, tolerance: float
) -> Verdict:
    """Set the seats' intervals against a band round a `share`. Any copy's own games may dispute it.

    A copy disputes a tilt by putting that seat surely short of the band's edge.
    """

    def ends(rows: pd.DataFrame) -> tuple[Any, Any]:
        return rows["family_low"].to_numpy(), rows["family_high"].to_numpy()

    (low, high), floor, ceiling = ends(seats), share - tolerance, share + tolerance
    above, below, inside = low > ceiling, high < floor, (low >= floor) & (high <= ceiling)
    for own_low, own_high in map(ends, copies):
        above, below = above & ~(own_high <= ceiling), below & ~(own_low >= floor)
        inside = inside & ~((own_low > ceiling) | (own_high < floor))
    return "tilted" if (above | below).any() else "fair" if inside.all() else "undecided"


def games_to_decide(judged: Fairness, tolerance: float) -> float:
    """Estimate roughly how many games would decide the verdict.

    Intervals shrink with the square root of the games, but the rates may move too.
    """
    if tolerance == 0 or judged.is_seldom_won or judged.when_won.copies_differ:
        return np.inf
    edges, share = judged.when_won.edges, judged.when_won.fair_share
    half = (edges["high"] - edges["low"]) / 2
    if half.max() > tolerance:  # The rates say little yet, so aim to know them to half of it.
        won = share * (1 - share) * (2 * z_for(len(edges)) / tolerance) ** 2
        return float(won * judged.games / judged.won)
    room = tolerance - edges["win"].abs()
    needed = judged.games * (half / np.maximum(room.abs(), half / 4)) ** 2
    return float(needed.max() if (room >= 0).all() else needed[room < 0].min())


def sole_bots(tally: pd.DataFrame, preferred: Sequence[str]) -> list[str]:
    """List the bots that held every seat in some games, in the order given."""
    alone = set(keys_of(tally, SOLE_BOT))
    return [bot for bot in preferred if bot in alone]


def against_others(tally: pd.DataFrame) -> pd.DataFrame:
    """Drop a bot's games against itself from sums by `mixed` and bot, if it also met others."""
    bots, mixed = keys_of(tally, "bot"), keys_of(tally, MIXED).astype(bool)
    return only(tally, mixed | ~np.isin(bots, bots[mixed]))


def bot_win_rates(tally: pd.DataFrame, *, in_teams: bool = False) -> pd.DataFrame:
    """Give each bot's win rate per seat held, from sums by `mixed` and bot."""
    wins = where(against_others(tally), **{MEASURE: "win"})
    is_alone = ~keys_of(wins, MIXED).astype(bool) & (not in_teams)

    def estimate(sums: Arrays, family: int) -> Arrays:
        """Give no interval to a lone bot whose games all had one winner: its rate is exact."""
        rates, games = of_wins(sums, family, in_teams=in_teams), sums["games"]
        has_one_winner = np.isclose(sums["x"], games, 1e-12) & np.isclose(sums["xx"], games, 1e-12)
        certain = is_alone & has_one_winner & (sums["n"] > games)
        return rates | {end: np.where(certain, rates["win"], rates[end]) for end in ("low", "high")}

    return with_family(estimate, wins.set_axis(wins.index.get_level_values("bot")))
