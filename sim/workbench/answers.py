"""Reads the page's figures from a run's results. Every estimate and interval is the run's own."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from sim.config.game_info import is_contest
from sim.config.schema import Manifest
from sim.errors import InputError
from sim.records.declarations import declared
from sim.reporting.caveats import rests_on
from sim.reporting.format import listed
from sim.stats.estimate import Estimate
from sim.workbench.edition import Edition, words
from sim.workbench.runner import Stage

PRICES, ENDING = "(prices)", "ending"
OF_EVERY_GAME = {"score": "Final score", "moves": "Moves in a game", ENDING: "How the game ends"}
OF_THE_LEAD = {
    "margin": "The winner's margin",
    "lead_changes": "Changes of the lead",
    "leader_50": "How often the halfway leader wins",
}
OF_BUBBLES = {
    "bubble": "How often a price has a bubble",
    "rad": "How far prices stray from values (RAD)",
    "amplitude": "How widely prices swing (amplitude)",
    "boom": "The longest run of prices above values",
    "turnover": "How often a good is traded",
}
TRACED_RATES = "leader_50", "bubble", "turnover"
CHOSEN = "If play decides this, it shows what winners had, and not what made them win."
WINS, OFTEN = ("Fewer wins", "More wins"), ("Less often", "More often")
MOST_FACTIONS, MOST_CURVES, MOST_ROUNDS = 3, 12, 60


class Cell(NamedTuple):
    estimate: Estimate
    change: Estimate | None = None  # From the baseline, with the games paired.
    note: str = ""

    @property
    def is_changed(self) -> bool:
        return self.change is not None and (self.change.low > 0 or self.change.high < 0)


Rows = dict[str, dict[int, Cell]]  # By the row's name, and then by the number of the try.


@dataclass
class Figure:
    title: str
    rows: Rows
    axis: str
    is_rate: bool = False
    unit: str = ""
    directions: tuple[str, str] = "Lower", "Higher"
    fair_share: float | None = None
    verdicts: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Prices(NamedTuple):
    """A good's mean price and value in each round, for each try."""

    good: str
    prices: dict[int, dict[int, Estimate]]
    values: dict[int, dict[int, Estimate]]


def columns_of(edition: Edition, has_goods: bool) -> dict[str, str]:
    """Give all that a designer may pick, with the title of each."""
    game = edition.game
    own = declared(game.game_columns) | declared(game.seat_columns)
    titles = OF_EVERY_GAME | {name: column.help or words(name) for name, column in own.items()}
    others = OF_THE_LEAD if is_contest(game, game.players[1]) else {}
    others = others | ({PRICES: "Prices", **OF_BUBBLES} if has_goods else {})
    return titles | {name: title for name, title in others.items() if name not in titles}


class Answers:
    """All that the page shows of a run. It is worked out at once, away from the page's thread."""

    def __init__(self, edition: Edition, stage: Stage, column: str, title: str) -> None:
        self.game, self.results, self.status = edition.game, stage.results, stage.status
        self.manifests = [summary.manifest for summary in stage.comparison.summaries]
        self.summary = self.results.summary()
        self.conditions: list[dict[str, Any]] = self.summary["conditions"]
        self.names: list[str] = self.manifests[0].experiment.variants
        self.tolerance = self.manifests[0].experiment.tolerance
        self.is_for_points = self.game.goal == "points"
        self.own = declared(self.game.game_columns) | declared(self.game.seat_columns)
        length = self.measure("rounds", "How long is a game?", f"{self.game.round_name}s")
        length.directions = "Games are shorter", "Games are longer"
        self.sides = self.manifests[0].game_info.sides
        sides = [self.wins_by(self.sides)] if self.sides else []
        self.figures = [*sides, self.seats(), *self.factions(), *self.bots(), length]
        self.curves = list(self.price_curves()) if column == PRICES else []
        self.picked = self.picked_figure(column, title)
        self.cautions, self.notes = list(self.cautions_of()), [self.summary.get("training", "")]

    # Who wins.

    def seats(self) -> Figure:
        if not any(is_contest(self.game, each["players"]) for each in self.conditions):
            rows = self.rows_of(lambda each: [("The table", each["seats"][0])])
            return self.outcomes("How does the table fare?", rows)
        rows = self.rows_of(lambda each: [(f"Seat {e['seat']}", e) for e in each["seats"]])
        for name in (
            n for n, r in declared(self.game.rules).items() if r.is_per_seat and r.choices
        ):
            for number, manifest in enumerate(self.manifests):
                values: Any = manifest.experiment.rules[name]
                for row, value in zip(
                    rows.values(), values if len(set(values)) > 1 else (), strict=False
                ):
                    row[number] = row[number]._replace(note=f"{row[number].note} {words(value)}")
        figure = self.outcomes("Are the seats fair?", rows)
        figure.verdicts = {n: each["verdict"] or "mixed" for n, each in enumerate(self.conditions)}
        if len({each["players"] for each in self.conditions}) > 1:
            figure.notes.append("A seat has no change to show where the number of players differs.")
        elif not self.is_for_points and not any(each["no_winner"] for each in self.conditions):
            shares = [each["fair_share"] for each in self.conditions]
            figure.fair_share = shares[0] if math.isclose(min(shares), max(shares)) else None
        for name, each in zip(self.names, self.conditions, strict=True):
            if each["no_winner"]:
                figure.notes.append(
                    f"{name}: nobody won {each['no_winner']:,} of {each['games']:,} games. The "
                    "verdict goes by the rest."
                )
        return figure

    def bots(self) -> Iterator[Figure]:
        if any(each["bots"][1:] for each in self.conditions):
            rows = self.rows_of(lambda each: [(entry["bot"], entry) for entry in each["bots"]])
            yield self.outcomes("How does each bot fare?", rows)

    def rows_of(self, entries: Callable[[Any], Iterable[tuple[str, Any]]]) -> Rows:
        """Gather seats or bots from the summary, by their wins or else by their points."""
        rows: Rows = {}
        for number, each in enumerate(self.conditions):
            for name, entry in entries(each):
                cell = (
                    cell_of(entry["points"], "mean")
                    if self.is_for_points
                    else cell_of(entry, "win")
                )
                rows.setdefault(name, {})[number] = cell
        return rows

    def outcomes(self, title: str, rows: Rows) -> Figure:
        if self.is_for_points:
            return Figure(title, rows, f"Mean {self.game.score_unit}", unit=self.game.score_unit)
        return Figure(title, rows, "Games won", is_rate=True, directions=WINS)

    def factions(self) -> list[Figure]:
        columns = (n for n, column in declared(self.game.seat_columns).items() if column.choices)
        columns = (name for name in columns if name != self.sides)
        figures = [
            self.wins_by(name) for name, _ in zip(columns, range(MOST_FACTIONS), strict=False)
        ]
        return [figure for figure in figures if len(figure.rows) > 1]

    def wins_by(self, column: str) -> Figure:
        changes, rows = self.changes("win", column), Rows()
        for row in self.results.win_rates(column).to_dict("records"):
            change = changes.get((row["condition"], row[column]))
            cell = Cell(Estimate(row["win"], row["low"], row["high"]), change)
            rows.setdefault(words(row[column]), {})[row["condition"]] = cell
        title = f"Who wins, by {words(column).lower()}?"
        note = f"{self.own[column].help.rstrip('.')}." + f" {CHOSEN}" * (column != self.sides)
        return Figure(title, rows, "Games won", is_rate=True, directions=WINS, notes=[note])

    # Any column.

    def picked_figure(self, column: str, title: str) -> Figure:
        if column == PRICES:
            return self.mean_prices()
        if column in declared(self.game.seat_columns) and self.own[column].choices:
            return self.wins_by(column)
        if column == ENDING or (column in self.own and self.own[column].choices):
            return self.shares(column, title)
        if column in self.own or column in OF_EVERY_GAME:
            return self.measure(column, title, self.game.score_unit if column == "score" else "")
        table = self.results.shape() if column in OF_THE_LEAD else self.results.bubbles()
        changes = self.changes(column)
        cells = {
            number: Cell(Estimate.of(rows, column), changes.get((number, column)))
            for number, rows in table.groupby("condition")
        }
        return Figure(title, {"": cells}, "Mean", column in TRACED_RATES, notes=self.traced_note())

    def measure(self, column: str, title: str, unit: str) -> Figure:
        measures = {n: each["measures"].get(column) for n, each in enumerate(self.conditions)}
        cells = {number: cell_of(entry, "mean") for number, entry in measures.items() if entry}
        is_rate = column in self.own and self.own[column].kind is bool
        axis = "How often" if is_rate else f"Mean {unit}".strip()
        return Figure(
            title, {"": cells}, axis, is_rate, unit, OFTEN if is_rate else Figure.directions
        )

    def shares(self, column: str, title: str) -> Figure:
        games, changes, rows = self.results.games, self.changes(column), Rows()
        for value in (
            value for value in games[column].cat.categories if (games[column] == value).any()
        ):
            rows[words(value)] = {
                n: Cell(
                    Estimate.of(own, own[column] == value), changes.get((n, f"{column}={value}"))
                )
                for n, own in games.groupby("condition")
            }
        return Figure(title, rows, "Share of games", is_rate=True, directions=OFTEN)

    def changes(self, column: str, by: str | None = None) -> dict[tuple[int, str], Estimate]:
        """Give the paired changes by try and group. There are none with nothing to pair."""
        with suppress(InputError):
            return {
                (row["condition"], row[by or "column"]): Estimate(
                    row["difference"], row["low"], row["high"]
                )
                for row in self.results.compare(column, by).to_dict("records")
                if not (row.get("by_fair_share") or row.get("swamped"))
            }
        return {}

    # Prices.

    def mean_prices(self) -> Figure:
        groups = self.results.market.groupby(["good", "condition"], observed=True)
        family, rows = max(sum(number > 0 for _, number in groups.groups), 1), Rows()
        baselines: dict[str, Estimate] = {}
        for (good, number), prices in groups:
            strict = Estimate.of(prices, "price", family=family)
            if number == 0:
                baselines[good] = strict
            change = strict - baselines[good] if number and good in baselines else None
            rows.setdefault(words(good), {})[number] = Cell(Estimate.of(prices, "price"), change)
        return Figure("Prices", rows, "Mean price", notes=self.traced_note())

    def price_curves(self) -> Iterator[Prices]:
        market = self.results.market
        goods = market[market["round"] <= MOST_ROUNDS].groupby("good", observed=True)
        for (good, rows), _ in zip(goods, range(MOST_CURVES), strict=False):
            tries = dict(list(rows.groupby("condition")))
            prices, values = (
                {number: by_round(own, column) for number, own in tries.items()}
                for column in ("price", "value")
            )
            yield Prices(words(good), prices, values)

    # What a reader must know.

    def traced_note(self) -> list[str]:
        trace = self.manifests[0].experiment.trace
        return [f"From the first {trace:,} games."] * (self.conditions[0]["games"] > trace)

    def cautions_of(self) -> Iterator[str]:
        yield from self.summary.get("cautions", ())
        for name, each in zip(self.names, self.conditions, strict=True):
            if each["unfinished"]:
                yield f"{name}: {each['unfinished']:,} of {each['games']:,} games never finished."
        yield from stand_ins(self.manifests)


def by_round(market: pd.DataFrame, column: str) -> dict[int, Estimate]:
    rounds = market.dropna(subset=column).groupby("round")
    return {number: Estimate.of(rows, column) for number, rows in rounds}


def stand_ins(manifests: Sequence[Manifest]) -> Iterator[str]:
    rules = manifests[0].game_info.rules
    if invented := [r.name for r in rules if any(rests_on(r, each) for each in manifests)]:
        names = listed(name.replace("_", " ") for name in invented)
        yield f"Stand-ins, which we invented: {names}. The printed game may differ."


def cell_of(entry: Mapping[str, Any], centre: str) -> Cell:
    """Read an entry of the summary. A change that is not one from the baseline is left out."""

    def estimate(ends: Mapping[str, Any]) -> Estimate:
        return Estimate(
            *(math.nan if ends[k] is None else ends[k] for k in (centre, "low", "high"))
        )

    change = entry.get("difference")
    is_shown = change and not change.keys() & {"against", "swamped"}
    return Cell(estimate(entry), estimate(change) if change and is_shown else None)
