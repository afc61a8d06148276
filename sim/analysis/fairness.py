"""Win rates by seat and by bot, and whether the seats are fair."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from sim.analysis.cells import MEASURE
from sim.analysis.intervals import Arrays, of_wins, with_family, z_for
from sim.analysis.line_ups import MIXED, SOLE_BOT
from sim.analysis.sums import keys_of, only, pool, where

Verdict = Literal["fair", "tilted", "undecided"]


@dataclass(frozen=True)
class Fairness:
    """The seats of one set of games."""

    bot: str | None  # That held every seat. None for mixed tables, which are not judged.
    games: int
    seats: pd.DataFrame  # win, low and high; family_low and family_high, corrected over the seats.
    fair_share: float
    verdict: Verdict | None
    games_to_decide: float | None  # Of this set, for an undecided verdict. May be infinite.

    @property
    def favoured(self) -> list[int]:
        """The seats that surely win more than their share."""
        return list(self.seats.index[self.seats["family_low"] > self.fair_share])

    @property
    def disfavoured(self) -> list[int]:
        return list(self.seats.index[self.seats["family_high"] < self.fair_share])


def fairness(tally: pd.DataFrame, bot: str | None, tolerance: float | None) -> Fairness:
    """From the wins tallied by sole bot and seat. No tolerance, a fraction, gives no verdict."""
    by_seat = pool(tally if bot is None else where(tally, **{SOLE_BOT: bot}), ["seat"])
    seats = with_family(of_wins, by_seat)
    games, share = int(seats["games"].max()), float(seats["win"].mean())
    if bot is None or tolerance is None:
        return Fairness(bot, games, seats, share, None, None)
    family = seats.assign(low=seats["family_low"], high=seats["family_high"])
    verdict = verdict_on(family, share, tolerance)
    needed = games_to_decide(family, share, tolerance) if verdict == "undecided" else None
    return Fairness(bot, games, seats, share, verdict, needed)


def verdict_on(seats: pd.DataFrame, share: float, tolerance: float) -> Verdict:
    if ((seats["low"] > share + tolerance) | (seats["high"] < share - tolerance)).any():
        return "tilted"
    inside = (seats["low"] >= share - tolerance) & (seats["high"] <= share + tolerance)
    return "fair" if inside.all() and not is_seldom_won(seats) else "undecided"


def is_seldom_won(seats: pd.DataFrame) -> bool:
    """Where most games have no winner, even very unequal seats lie close to the fair share."""
    return bool(seats["win"].sum() < 0.5)


def games_to_decide(seats: pd.DataFrame, share: float, tolerance: float) -> float:
    """A rough figure. Intervals shrink with the root of the games, and the rates may move."""
    if tolerance == 0 or is_seldom_won(seats):
        return np.inf
    half = (seats["high"] - seats["low"]) / 2
    if half.max() > tolerance:  # The rates say little yet, so aim to know them to half of it.
        return float(share * (1 - share) * (2 * z_for(len(seats)) / tolerance) ** 2)
    room = tolerance - (seats["win"] - share).abs()
    needed = seats["games"] * (half / np.maximum(room.abs(), half / 4)) ** 2
    return float(needed.max() if (room >= 0).all() else needed[room < 0].min())


def sole_bots(tally: pd.DataFrame, preferred: Sequence[str]) -> list[str]:
    """Those of the bots that had tables to themselves, in the order given."""
    found = set(keys_of(tally, SOLE_BOT))
    return [bot for bot in preferred if bot in found]


def against_others(tally: pd.DataFrame) -> pd.DataFrame:
    """From sums by `mixed` and bot: leave out a bot's own tables, if it sat at others."""
    bots, mixed = keys_of(tally, "bot"), keys_of(tally, MIXED).astype(bool)
    return only(tally, mixed | ~np.isin(bots, bots[mixed]))


def bot_win_rates(tally: pd.DataFrame) -> pd.DataFrame:
    """A win rate for each seat that a bot held, from sums by `mixed` and bot."""
    wins = where(against_others(tally), **{MEASURE: "win"})
    is_alone = ~keys_of(wins, MIXED).astype(bool)

    def estimate(sums: Arrays, family: int) -> Arrays:
        """Alone at the table, in games that all had one winner, a rate is arithmetic, not luck."""
        rates, games = of_wins(sums, family), sums["games"]
        has_one_winner = np.isclose(sums["x"], games, 1e-12) & np.isclose(sums["xx"], games, 1e-12)
        certain = is_alone & has_one_winner & (sums["n"] > games)
        return rates | {end: np.where(certain, rates["win"], rates[end]) for end in ("low", "high")}

    return with_family(estimate, wins.set_axis(wins.index.get_level_values("bot")))
