"""What every game leaves: who won, by how much, how long it took and how it ended."""

import math
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from sim.analysis import distributions, intervals
from sim.analysis.cells import MEASURE, Columns
from sim.analysis.fairness import Fairness, against_others, bot_win_rates, fairness, sole_bots
from sim.analysis.line_ups import MIXED, SOLE_BOT
from sim.analysis.sums import keys_of, pool, sums, where
from sim.runs.catalog import DEFAULT
from sim.runs.manifest import Manifest
from sim.runs.sample import Part, Sample
from sim.runs.sheet import is_contest
from sim.runs.tables import OVERRULED, UNFINISHED
from sim.summary.tallying import Tallies, add_up, columns_in, seats_in

NOT_MEASURES = "condition", "game", "seat", "rank", "win", "finished", MIXED


@dataclass
class Outcomes:
    """Each table is worked out when it is first wanted."""

    tallies: Tallies
    manifest: Manifest

    @cached_property
    def sole_bots(self) -> list[str]:
        """Those that had tables to themselves, `default` first."""
        bots = self.manifest.experiment.distinct_bots
        bots = sorted(bots, key=lambda bot: (bot.label != DEFAULT, bot.name != DEFAULT))
        return sole_bots(self.tallies["seats"], [bot.label for bot in bots])

    def seats_of(self, bot: str | None) -> Fairness:
        sheet, own = self.manifest.sheet, self.manifest.experiment
        tolerance = own.tolerance / 100 if is_contest(sheet, own.players) else None
        return fairness(self.tallies["seats"], bot, tolerance)

    @cached_property
    def fairness(self) -> Fairness:
        """What the verdict rests on. If no bot had a table to itself, all the games."""
        return self.seats_of(next(iter(self.sole_bots), None))

    @cached_property
    def other_fairness(self) -> list[Fairness]:
        return [self.seats_of(bot) for bot in self.sole_bots[1:]]

    @cached_property
    def wins_by_bot(self) -> pd.DataFrame:
        return against_others(where(self.tallies["bots"], measure="win"))

    @cached_property
    def bots(self) -> pd.DataFrame:
        """win, low and high; family_low and family_high, corrected over the bots."""
        rates = bot_win_rates(self.wins_by_bot)
        found = rates.index.tolist()
        return rates.take([found.index(b) for b in self.manifest.experiment.labels if b in found])

    @cached_property
    def bots_in_company(self) -> list[str]:
        """Those that sat at mixed tables."""
        return list(keys_of(self.wins_by_bot, "bot")[keys_of(self.wins_by_bot, MIXED).astype(bool)])

    @property
    def has_mixed_tables(self) -> bool:
        return bool(self.bots_in_company)

    @cached_property
    def mean_win(self) -> float:
        """Over the seats that `bots` covers."""
        return float(self.wins_by_bot["x"].sum() / self.wins_by_bot["n"].sum())

    @property
    def has_one_win_a_game(self) -> bool:
        return math.isclose(self.mean_win * self.manifest.experiment.players, 1, rel_tol=1e-12)

    @cached_property
    def totals(self) -> pd.DataFrame:
        return pd.concat([pool(self.tallies["games"], [MEASURE]), self.tallies["scores"]])

    @cached_property
    def measures(self) -> pd.DataFrame:
        """mean, low, high and percentiles."""
        order = ["rounds", "moves", "score", *self.manifest.sheet.columns, OVERRULED]
        means = intervals.means(self.totals.loc[[m for m in order if m in self.totals.index]])
        return distributions.with_tails(means, self.counts)

    @cached_property
    def measures_by_bot(self) -> pd.DataFrame:
        return intervals.means(against_others(self.tallies["bots"])).droplevel(MIXED)

    @cached_property
    def lengths_by_sole_bot(self) -> pd.DataFrame:
        return intervals.means(where(self.tallies["games"], measure="rounds")).droplevel(MEASURE)

    @property
    def counts(self) -> pd.DataFrame:
        return self.tallies["counts"]

    @cached_property
    def are_scores_swamped(self) -> bool:
        return distributions.is_swamped(distributions.histogram(self.counts, "score"))

    @cached_property
    def endings(self) -> pd.DataFrame:
        ended = self.tallies["endings"]
        return intervals.shares(ended).assign(count=ended["x"].astype(int))

    @property
    def unfinished(self) -> int:
        return int(self.tallies["endings"]["x"][UNFINISHED])

    @property
    def overruled(self) -> int:
        """The times that a bot picked a move that it was forbidden."""
        return int(self.totals["x"].get(OVERRULED, 0))

    @cached_property
    def ties(self) -> pd.Series:
        """count, share, low and high."""
        tied = self.totals.loc[["(tied)"]]
        return intervals.shares(tied).assign(count=tied["x"]).iloc[0]


def outcomes(sample: Sample, manifest: Manifest) -> Outcomes:
    return Outcomes(add_up(sample, tally), manifest)


def tally(part: Part) -> Tallies:
    games, seats = columns_in(part, "games"), seats_in(part)
    of_game, of_seat = measures_in(games), measures_in(seats)
    wins = seats["win"].reshape(len(part.games), -1)
    games[SOLE_BOT] = seats[SOLE_BOT][:: wins.shape[1]]
    games["(tied)"] = ((wins > 0) & (wins < 1)).any(axis=1)
    ending = games["ending"]
    endings = {name: ending.codes == code for code, name in enumerate(ending.categories)}
    return {
        "seats": sums(seats, ["win"], [SOLE_BOT, "seat"]),
        "bots": sums(seats, ["win", *of_seat], [MIXED, "bot"]),
        "scores": sums(seats, of_seat),
        "games": sums(games, [*of_game, "(tied)"], [SOLE_BOT]),
        "endings": sums({**endings, "game": games["game"]}, list(endings)),
        "counts": distributions.counts(
            {m: games[m] for m in of_game} | {m: seats[m] for m in of_seat}, of_game + of_seat
        ),
    }


def measures_in(rows: Columns) -> list[str]:
    numbers = (name for name, column in rows.items() if column.dtype.kind in "biuf")
    return [name for name in numbers if name not in NOT_MEASURES and name.isidentifier()]
