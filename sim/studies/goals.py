"""What `balance` aims at: fair seats, or a value for the mean of a column."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis import bubbles, intervals, shape
from sim.analysis.sums import sums
from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.kernel.slots import fields, is_enum
from sim.runs.manifest import Experiment
from sim.runs.sheet import is_contest
from sim.runs.typed import assignment, find, plain, real, refuse_repeats
from sim.studies.ranges import texts_in
from sim.summary.pairing import MARKET_COLUMNS, SHAPE_COLUMNS, TRACED_RATES

SEATS, FAIR = "seats", "fair"


@dataclass(frozen=True)
class Goal:
    column: str
    table: str
    target: float | None = None  # None for fair seats.
    is_rate: bool = True
    only: tuple[str, Any] | None = None  # A column of `seats` and a value: whose rows count.
    when_won: bool = False  # Whether only the games that somebody won count.

    @property
    def is_traced(self) -> bool:
        return self.table in ("shape", "market")

    @property
    def scale(self) -> float:
        """Tolerance is in points of a rate, and in percent of any other target."""
        return 1.0 if self.is_rate else abs(self.target or 1)

    def tally(self, part: Any) -> pd.DataFrame:
        """Of a stored part, or of one in memory."""
        if self.table == "shape":
            seats = part.read("seats")
            in_teams = seats.loc[seats["win"] == 1, "game"].duplicated().any()
            rows = shape.shapes(part.read("rounds"), seats, in_teams=in_teams)
        elif self.table == "market":
            rows = bubbles.measure_bubbles(bubbles.mark_bubbles(part.read("market")))
        else:
            rows = part.read(self.table)
        if self.when_won:
            is_won = rows.groupby("game")["win"].transform("max") > 0
            rows = rows.assign(**{self.column: rows[self.column].where(is_won)})
        if self.only:
            rows = rows.assign(
                **{self.column: rows[self.column].where(rows[self.only[0]] == self.only[1])}
            )
        return sums(rows, [self.column], ["seat"] * (self.target is None))

    def estimates(self, tally: pd.DataFrame, family: int) -> pd.DataFrame:
        """mean, low and high: for each seat, or in one row."""
        return intervals.means(tally, family, is_rate=self.is_rate)

    def misses(self, tally: pd.DataFrame, family: int, narrowing: float) -> list[float]:
        """How far each interval reaches above the goal and below it, in the tolerance's units.

        The intervals are first multiplied by `narrowing`, to be as a longer run would have them.
        """
        rows = self.estimates(tally, len(tally) if self.target is None else family)
        if rows.empty:
            return [math.inf]
        means = rows["mean"].to_numpy()
        miss = means - (means.mean() if self.target is None else self.target)
        reach = narrowing * np.nan_to_num(rows["high"] - rows["low"]) / 2
        return [float(own) for own in np.concatenate([reach + miss, reach - miss]) / self.scale]


def tally_endings(part: Any) -> pd.DataFrame:
    """Which games were `unfinished`, and which `unwon`."""
    games, seats = part.read("games", ["game", "finished"]), part.read("seats", ["game", "win"])
    is_won = seats["win"].to_numpy().reshape(len(games), -1).any(axis=1)
    facts = {"unfinished": ~games["finished"], "unwon": ~is_won}
    return sums(games.assign(**facts), list(facts))


def goals_in(typed: object, game: Game, experiment: Experiment) -> list[Goal]:
    """From COLUMN=VALUE, a list of those, or a dict. With none, fair seats."""
    if isinstance(typed, Mapping):
        pairs = [(str(name), value) for name, value in typed.items()]
    else:
        pairs = [assignment(text, "--goal", "COLUMN=VALUE") for text in texts_in(typed, "goal")]
    refuse_repeats([name for name, _ in pairs], "goal")
    return [goal_of(*pair, game, experiment) for pair in pairs or [(SEATS, FAIR)]]


def goal_of(name: str, value: object, game: Game, experiment: Experiment) -> Goal:
    labels = experiment.labels
    if plain(name) == SEATS:
        find(value, [FAIR], "goal", "for seats")
        if not is_contest(game, experiment.players):
            raise InputError("the seats do not compete here. Name a goal, as in --goal win=0.5")
        if len(labels) > 1:
            raise InputError(
                "seats are judged only between equal bots. Give one --bot, or a --goal"
            )
        return Goal("win", "seats", when_won=True)
    known = goal_columns(game, experiment.players)
    column = find(name, [*known, SEATS], "column", f"of numbers in {game.name}")
    table, is_rate = known[column]
    text, what = str(value).strip(), f"the goal for {column}"
    if is_rate and text.endswith("%"):
        target = real(text[:-1], what, 0, 100) / 100
    else:
        target = real(value, what, *((0, 1) if is_rate else (-1e300, 1e300)))
    only: tuple[str, Any] | None = None
    if table == "seats" and len(labels) > 1:
        only = "bot", labels[0]
    elif column == "win":
        only = "seat", 1
    when_won = column == "win" and is_contest(game, experiment.players)
    return Goal(column, table, target, is_rate, only, when_won)


def goal_columns(game: Game, players: int) -> dict[str, tuple[str, bool]]:
    """Each one's table, and whether it is a rate."""
    traced = dict.fromkeys(SHAPE_COLUMNS * is_contest(game, players), "shape")
    traced |= dict.fromkeys(MARKET_COLUMNS * bool(game.watch), "market")
    found = {name: (table, name in TRACED_RATES) for name, table in traced.items()}
    found |= {"rounds": ("games", False), "moves": ("games", False), "finished": ("games", True)}
    found |= {"score": ("seats", False), "rank": ("seats", False), "win": ("seats", True)}
    for table, record in (("games", game.game_columns), ("seats", game.seat_columns)):
        kinds = ((name, kind) for name, (kind, _) in fields(record).items() if not is_enum(kind))
        found |= {name: (table, kind is bool) for name, kind in kinds}
    return found
