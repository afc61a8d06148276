"""What `balance` aims at: fair seats, or a value for the mean of a column."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from sim.analysis import bubbles, intervals, shape
from sim.analysis.cells import MEASURE
from sim.analysis.fairness import is_seldom_won
from sim.analysis.sums import sums
from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.kernel.records import fields, is_enum
from sim.runs.manifest import Experiment
from sim.runs.sheet import is_contest
from sim.runs.typed import assignment, find, plain, real, refuse_repeats
from sim.studies.ranges import texts_in
from sim.summary.pairing import MARKET_COLUMNS, SHAPE_COLUMNS, TRACED_RATES

SEATS, FAIR = "seats", "fair"
NO_WINNERS = 100.0  # The miss of a game whose seats are equal only in that nobody wins.


@dataclass(frozen=True)
class Goal:
    column: str
    table: str
    target: float | None = None  # None for fair seats.
    is_rate: bool = True
    only: tuple[str, Any] | None = None  # A column of `seats` and a value: whose rows count.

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
            rows = shape.shapes(part.read("rounds"), part.read("seats"))
        elif self.table == "market":
            rows = bubbles.measure_bubbles(bubbles.mark_bubbles(part.read("market")))
        else:
            rows = part.read(self.table)
        if self.only:
            rows = rows.assign(
                **{self.column: rows[self.column].where(rows[self.only[0]] == self.only[1])}
            )
        return sums(rows, [self.column], ["seat"] * (self.target is None))

    def estimate(self, tally: pd.DataFrame, family: int) -> pd.Series:
        """mean, low and high."""
        if self.is_rate:
            return intervals.shares(tally, "mean", family).iloc[0]
        return intervals.means(tally, family).iloc[0]

    def miss(self, tally: pd.DataFrame) -> float:
        """A squared distance from the goal."""
        means = tally["x"] / tally["n"]
        if self.target is not None:
            return float(((means.iloc[0] - self.target) / self.scale) ** 2)
        if is_seldom_won(means.droplevel(MEASURE).to_frame("win")):
            return NO_WINNERS - float(means.sum())
        return float(((means - means.mean()) ** 2).mean())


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
        return Goal("win", "seats")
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
    return Goal(column, table, target, is_rate, only)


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
