"""What every game leaves: who won, by how much, how long it took and how it ended."""

import math
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.line_ups import MIXED, SOLE_BOT, seats_in
from sim.analysis.points import EDGE, GAP, POINTS, SeatPoints, edges_and_gaps, seat_points
from sim.analysis.seats import Fairness, against_others, bot_win_rates, fairness, sole_bots
from sim.config.game_info import is_contest
from sim.config.schema import Manifest
from sim.plugins.registry import DEFAULT
from sim.stats import distributions, intervals
from sim.stats.sums import (
    MEASURE,
    Columns,
    Tallies,
    each_copy,
    keys_of,
    pool,
    sums,
    where,
    without_copies,
)
from sim.storage.reader import Part, columns_in, plays_by_copies
from sim.storage.tables import OVERRULED, UNFINISHED

NOT_MEASURES = "condition", "game", "seat", "rank", "win", "finished", MIXED
# What may hold of a game. No column of a game's own can have such a name.
DRAWN, NO_WINNER, TEAM_WON, RANK_SHARED = "(drawn)", "(no winner)", "(team won)", "(rank shared)"


@dataclass
class Outcomes:
    """The outcomes of one condition's games. Each table is worked out when it is first wanted."""

    tallies: Tallies
    manifest: Manifest
    switches: list[str]  # The columns that are declared as yes or no.

    @cached_property
    def sole_bots(self) -> list[str]:
        """List the bots that held every seat in some games, with `default` first."""
        bots = self.manifest.experiment.distinct_bots
        bots = sorted(bots, key=lambda bot: (bot.label != DEFAULT, bot.name != DEFAULT))
        return sole_bots(self.tallies["seats"], [bot.label for bot in bots])

    @property
    def tolerance(self) -> float | None:
        """Give the seats' tolerance as a fraction, or None if they do not compete."""
        info, experiment = self.manifest.game_info, self.manifest.experiment
        return experiment.tolerance / 100 if is_contest(info, experiment.players) else None

    def has_copies(self, bot: str | None) -> bool:
        """Tell whether the luck of training touches the tables that `bot` had alone, or any."""
        bots = self.manifest.experiment.bots
        return any(plays_by_copies(each) for each in bots if bot in (None, each.label))

    def as_played_by(self, bot: str | None, tally: pd.DataFrame) -> pd.DataFrame:
        return tally if self.has_copies(bot) else without_copies(tally)

    def seats_of(self, bot: str | None) -> Fairness:
        unwon = self.games_that(NO_WINNER, bot)
        won, seats = int(unwon["n"] - unwon["x"]), self.as_played_by(bot, self.tallies["seats"])
        copies = each_copy(unwon.to_frame().T) if self.has_copies(bot) else []
        won_by_copy = [int((own["n"] - own["x"]).item()) for own in copies]
        return fairness(seats, won, bot, self.tolerance, won_by_copy)

    @cached_property
    def points(self) -> list[SeatPoints]:
        """Give the seats' points for each sole bot, or for all games, if points are the goal."""
        if self.manifest.game_info.goal != POINTS:
            return []
        return [
            seat_points(
                self.as_played_by(wins.bot, self.tallies[POINTS]),
                wins.bot,
                self.tolerance,
                is_doubtful=wins.is_seldom_won or "score" in self.swamped,
            )
            for wins in (self.fairness, *self.other_fairness)
        ]

    @property
    def judged(self) -> Fairness | SeatPoints:
        """Give the figures that the verdict on the seats goes by, which the game's goal decides."""
        return self.points[0] if self.points else self.fairness

    @cached_property
    def bot_points(self) -> pd.DataFrame:
        """Give each bot's mean points, as `bots` gives its wins."""
        scores = against_others(where(self.tallies["bots"], measure="score"))
        scores = scores.set_axis(pd.Index(keys_of(scores, "bot"), name="bot"))
        return intervals.with_family(intervals.of_means, scores).loc[list(self.bots.index)]

    def games_that(self, fact: str, bot: str | None) -> pd.Series:
        """Give the sums of a fact, over the games in which `bot` held every seat, or over all."""
        return self.totals.loc[fact] if bot is None else self.tallies["games"].loc[fact, bot]

    def how_often(self, fact: str, bot: str | None = None) -> pd.Series:
        """Give a fact's count, share, low and high, over the same games as `games_that`."""
        summed = self.as_played_by(bot, self.games_that(fact, bot).to_frame().T)
        return intervals.shares(summed).assign(count=summed["x"]).iloc[0]

    @cached_property
    def has_teams(self) -> bool:
        """Tell whether several seats are known to take a whole win each from one game."""
        return self.manifest.game_info.cooperative or bool(self.totals["x"][TEAM_WON])

    @cached_property
    def may_have_teams(self) -> bool:
        """Tell whether there may be teams, even though none has won yet.

        Sides are not stored, but a team's seats share a rank in every game.
        """
        shared = self.totals.loc[RANK_SHARED]
        return self.has_teams or bool(shared["x"] == shared["n"])

    @cached_property
    def fairness(self) -> Fairness:
        """Give the seats' rates for the verdict: those of the first sole bot, or of all games."""
        return self.seats_of(next(iter(self.sole_bots), None))

    @cached_property
    def other_fairness(self) -> list[Fairness]:
        return [self.seats_of(bot) for bot in self.sole_bots[1:]]

    @cached_property
    def wins_by_bot(self) -> pd.DataFrame:
        return against_others(where(self.tallies["bots"], measure="win"))

    @cached_property
    def bots(self) -> pd.DataFrame:
        """Give each bot's win, low and high, and a family_low and family_high that hold for all."""
        rates = bot_win_rates(self.wins_by_bot, in_teams=self.may_have_teams)
        seated = rates.index.tolist()
        return rates.take([seated.index(b) for b in self.manifest.experiment.labels if b in seated])

    @cached_property
    def bots_in_company(self) -> list[str]:
        """List the bots that sat at mixed tables."""
        return list(keys_of(self.wins_by_bot, "bot")[keys_of(self.wins_by_bot, MIXED).astype(bool)])

    @property
    def has_mixed_tables(self) -> bool:
        return bool(self.bots_in_company)

    @cached_property
    def mean_win(self) -> float:
        """Give the mean win of the seats that `bots` covers."""
        return float(self.wins_by_bot["x"].sum() / self.wins_by_bot["n"].sum())

    @property
    def has_one_win_a_game(self) -> bool:
        return math.isclose(self.mean_win * self.manifest.experiment.players, 1, rel_tol=1e-12)

    @cached_property
    def totals(self) -> pd.DataFrame:
        return pd.concat([pool(self.tallies["games"], [MEASURE]), self.tallies["scores"]])

    @cached_property
    def histograms(self) -> dict[str, pd.Series]:
        order = ["rounds", "moves", "score", *self.manifest.game_info.columns, OVERRULED]
        known = (name for name in order if name in self.totals.index)
        return {name: distributions.histogram(self.counts, name) for name in known}

    @cached_property
    def yes_or_no(self) -> list[str]:
        """List the measures that were only ever 0 or 1, whatever type the game gave them."""
        return [
            name
            for name, times in self.histograms.items()
            if name not in ("rounds", "moves") and set(times.index[:3]) <= {0, 1}
        ]

    @cached_property
    def swamped(self) -> list[str]:
        """List the measures in which a few vast values dwarf the rest, so no interval holds."""
        return [name for name, times in self.histograms.items() if distributions.is_swamped(times)]

    def means(self, tally: pd.DataFrame) -> pd.DataFrame:
        return intervals.means(tally, is_rate=np.isin(keys_of(tally, MEASURE), self.yes_or_no))

    @cached_property
    def measures(self) -> pd.DataFrame:
        """Give each measure's mean, low, high and percentiles."""
        means = self.means(self.totals.loc[list(self.histograms)])
        return distributions.with_tails(means, self.counts)

    @cached_property
    def measures_by_bot(self) -> pd.DataFrame:
        return self.means(against_others(self.tallies["bots"])).droplevel(MIXED)

    @cached_property
    def lengths_by_sole_bot(self) -> pd.DataFrame:
        return intervals.means(where(self.tallies["games"], measure="rounds")).droplevel(MEASURE)

    @property
    def counts(self) -> pd.DataFrame:
        return self.tallies["counts"]

    @cached_property
    def endings(self) -> pd.DataFrame:
        ended = self.tallies["endings"]
        return intervals.shares(ended).assign(count=ended["x"].astype(int))

    @property
    def unfinished(self) -> int:
        return int(self.tallies["endings"]["x"][UNFINISHED])

    @property
    def overruled(self) -> int:
        """Count the times that a bot picked a move that it was forbidden."""
        return int(self.totals["x"].get(OVERRULED, 0))

    @cached_property
    def ties(self) -> pd.Series:
        return self.how_often(DRAWN)

    @cached_property
    def no_winner(self) -> pd.Series:
        """Give how often nobody wins, which includes the unfinished games."""
        return self.how_often(NO_WINNER)


def in_any_seat(holds: Any) -> Any:
    """Tell whether it holds in any seat. It goes seat by seat: NumPy is slow on a short axis."""
    return reduce(np.logical_or, holds.T)


def facts_of(wins: Any, ranks: Any) -> dict[str, Any]:
    """Tell which facts hold of each game, from a row for each game and a column for each seat."""
    rank_shared = np.zeros(len(ranks), bool)
    for one, other in combinations(ranks.T, 2):
        rank_shared |= one == other
    return {
        DRAWN: in_any_seat((wins > 0) & (wins < 1)),
        NO_WINNER: ~in_any_seat(wins > 0),
        TEAM_WON: reduce(np.add, wins.T) > 1 + 1e-9,
        RANK_SHARED: rank_shared,
    }


def tally_outcomes(part: Part, *, with_points: bool) -> Tallies:
    games, seats = columns_in(part, "games"), seats_in(part)
    of_game, of_seat = measures_in(games), measures_in(seats)
    wins = seats["win"].reshape(len(part.games), -1)
    games[SOLE_BOT] = seats[SOLE_BOT][:: wins.shape[1]]
    facts = facts_of(wins, seats["rank"].reshape(wins.shape))
    ending = games["ending"]
    endings = {name: ending.codes == code for code, name in enumerate(ending.categories)}
    tallies = {
        "seats": sums(seats, ["win"], [SOLE_BOT, "seat"]),
        "bots": sums(seats, ["win", *of_seat], [MIXED, "bot"]),
        "scores": sums(seats, of_seat),
        "games": sums(games | facts, [*of_game, *facts], [SOLE_BOT]),
        "endings": sums({**endings, "game": games["game"]}, list(endings)),
        "counts": distributions.counts(
            {m: games[m] for m in of_game} | {m: seats[m] for m in of_seat}, of_game + of_seat
        ),
    }
    if with_points:
        rows = seats | edges_and_gaps(seats)
        tallies[POINTS] = sums(rows, ["score", EDGE, GAP], [SOLE_BOT, "seat"])
    return tallies


def measures_in(rows: Columns) -> list[str]:
    numbers = (name for name, column in rows.items() if column.dtype.kind in "biuf")
    return [name for name in numbers if name not in NOT_MEASURES and name.isidentifier()]
