"""The fight for the lead: who leads when, how often that changes, and how close the end is.

The leader is whoever has the most points at the end of a round.
"""

from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.line_ups import SOLE_BOT, with_sole_bot
from sim.stats import distributions, intervals
from sim.stats.sums import MEASURE, Tallies, sums, without_copies
from sim.storage.reader import Part, Sample
from sim.storage.totals import add_up

STAGES = range(10, 100, 10)  # Percent of a game's own rounds.
LEAD_MEASURES = ["lead_changes", "margin", "settled"]
LEADER_WINS = {stage: f"leader_{stage}" for stage in STAGES}
CLEAR_LEADER_WINS = {stage: f"clear_leader_{stage}" for stage in STAGES}
BLIND = "blind"


@dataclass(frozen=True)
class Shape:
    games: int  # Traced, and won by somebody.
    leaders: pd.DataFrame  # How often the leader wins, by stage.
    clear_leaders: pd.DataFrame  # The same in the games with a clear leader, and their `share`.
    base_rate: float  # How often a seat picked blindly wins the games in `leaders`.
    measures: pd.DataFrame  # mean, low, high and percentiles.
    counts: pd.DataFrame

    def is_led_at(self, stage: int) -> bool:
        """Tell whether most games have a clear leader at a stage. None does if scoring is last."""
        return bool(self.clear_leaders["share"][stage] >= 0.5)


def shapes_in(part: Part, bot: str | None = None, *, in_teams: bool = False) -> pd.DataFrame:
    """Give the shapes of the games in which `bot` held every seat, or of all games."""
    seats = with_sole_bot(part.read("seats", ["game", "seat", "bot", "score", "win"]))
    rows = shapes(part.read("rounds"), seats, in_teams=in_teams)
    return rows[rows["game"].isin(seats["game"][seats[SOLE_BOT] == bot])] if bot else rows


def tally_shapes(part: Part, *, bot: str | None, in_teams: bool) -> Tallies:
    rows = shapes_in(part, bot, in_teams=in_teams)
    if rows.empty:
        return {}
    leads = [*LEADER_WINS.values(), *CLEAR_LEADER_WINS.values()]
    return {
        "sums": sums(rows, [*LEAD_MEASURES, *leads, BLIND]),
        "counts": distributions.counts(rows, LEAD_MEASURES),
    }


def shape_of(sample: Sample, bot: str | None, *, in_teams: bool, has_copies: bool) -> Shape | None:
    """Summarise the fight for the lead, or give None if no traced game was won."""
    tallies = add_up(sample, partial(tally_shapes, bot=bot, in_teams=in_teams), traced=True)
    if not tallies:
        return None
    summed, counts = tallies["sums"], tallies["counts"]
    summed = summed if has_copies else without_copies(summed)
    measures = distributions.with_tails(intervals.means(summed.loc[LEAD_MEASURES]), counts)
    leaders, clear = (
        intervals.shares(summed.loc[list(names.values())], "win").set_axis(
            pd.Index(list(names), name="stage")
        )
        for names in (LEADER_WINS, CLEAR_LEADER_WINS)
    )
    return Shape(
        games=int(measures["games"].max()),
        leaders=leaders[leaders["games"] > 0],
        clear_leaders=clear.assign(share=clear["games"] / leaders["games"]),
        base_rate=float(summed["x"][BLIND] / max(summed["n"][BLIND], 1)),
        measures=measures.rename_axis(MEASURE),
        counts=counts,
    )


def shapes(rounds: pd.DataFrame, seats: pd.DataFrame, *, in_teams: bool = False) -> pd.DataFrame:
    """Give a row for each game that somebody won. Both tables must hold the same games.

    `settled` is the share of the rounds played when a winner took the lead for good. `leader_50` is
    the win of whoever led halfway, or their mean if several did; one round has no halfway.
    `clear_leader_50` is the same, but missing where the lead is shared or, `in_teams`, shared by
    all. `blind` is the win of a seat picked blindly, if the game has a halfway.
    """
    players = int(seats["seat"].max())
    wins, final = (seats[name].to_numpy().reshape(-1, players) for name in ("win", "score"))
    numbers = seats["game"].to_numpy()[::players]
    scores = rounds["score"].to_numpy().reshape(-1, players)
    game = np.searchsorted(numbers, rounds["game"].to_numpy()[::players])
    lengths = np.bincount(game, minlength=len(numbers))
    starts = lengths.cumsum() - lengths
    leads = scores == scores.max(axis=1, keepdims=True)
    is_clear = leads.sum(axis=1) <= (players - 1 if in_teams else 1)

    in_doubt = (leads & (wins[game] == 0)).any(axis=1)
    last_in_doubt = np.zeros(len(numbers))
    np.maximum.at(
        last_in_doubt, game[in_doubt], (np.arange(len(game)) - starts[game] + 1)[in_doubt]
    )
    columns = {
        "game": numbers,
        "lead_changes": lead_changes(leads[is_clear], game[is_clear], len(numbers)),
        "margin": margins(final, wins),
        "settled": np.minimum((last_in_doubt + 1) / np.maximum(lengths, 1), 1),
    }
    is_long = lengths > 1
    columns[BLIND] = np.where(is_long, wins.mean(axis=1), np.nan)
    for stage, name in LEADER_WINS.items():
        at = (starts + np.maximum(lengths * stage // 100, 1) - 1)[is_long]
        leader_wins = (wins[is_long] * leads[at]).sum(axis=1) / leads[at].sum(axis=1)
        columns[name], columns[CLEAR_LEADER_WINS[stage]] = np.full((2, len(numbers)), np.nan)
        columns[name][is_long] = leader_wins
        columns[CLEAR_LEADER_WINS[stage]][is_long] = np.where(is_clear[at], leader_wins, np.nan)
    return pd.DataFrame(columns)[wins.any(axis=1)].reset_index(drop=True)


def lead_changes(leads: Any, game: Any, games: int) -> Any:
    """Count how often the lead passes wholly to other seats, over rounds with a clear lead."""
    has_changed = (np.diff(game) == 0) & ~(leads[1:] & leads[:-1]).any(axis=1)
    return np.bincount(game[1:][has_changed], minlength=games)


def margins(scores: Any, wins: Any) -> Any:
    """Give the best winner's score less the best loser's. A shared win has a margin of 0."""
    return np.where(is_won_outright(wins), winners_lead(scores, wins), 0)


def is_won_outright(wins: Any) -> Any:
    return reduce(np.logical_or, (wins == 1).T) & reduce(np.logical_or, (wins == 0).T)


def winners_lead(scores: Any, wins: Any) -> Any:
    """Give the winners' lead on the losers. It goes seat by seat: NumPy is slow on a short axis."""
    ceilings = ((wins > 0) - 0.5) * np.inf  # Far quicker than `where`, which must guess who won.
    winner, loser = (reduce(np.maximum, np.minimum(scores, own).T) for own in (ceilings, -ceilings))
    return winner - loser


def deficits(rounds: pd.DataFrame, numbers: Any, wins: Any) -> Any:
    """Give the most that each game's winner trailed by as a round ended, or 0 if nobody won."""
    players, most = wins.shape[1], np.zeros(len(numbers))
    game = np.searchsorted(numbers, rounds["game"].to_numpy()[::players])
    lead = winners_lead(rounds["score"].to_numpy().reshape(-1, players), wins[game])
    np.maximum.at(most, game, np.where(np.isfinite(lead), -lead, 0))
    return most
