"""A condition's summary, and its form as JSON."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd
import pyarrow as pa

from sim.analysis.bots import head_to_head, ranking, tally_meetings
from sim.analysis.breakdowns import BreakdownTables, breakdowns
from sim.analysis.bubbles import Markets, markets
from sim.analysis.lead import Shape, shape_of
from sim.analysis.line_ups import SEATING, tally_wins
from sim.analysis.notable_games import Notable, notable_games
from sim.analysis.outcomes import Outcomes
from sim.analysis.picks import pick_rates, tally_picks_in
from sim.analysis.points import POINTS
from sim.analysis.seats import SeatRates
from sim.analysis.sides import Sides, sides_of
from sim.analysis.usual_tallies import Topics, of_topic, topics_of, usual_tally
from sim.config.game_info import is_contest
from sim.config.schema import Condition, Experiment, Manifest
from sim.stats import intervals
from sim.stats.sums import MEASURE, Tallies
from sim.storage.reader import Sample
from sim.storage.totals import Total, add_up, keeps_tallies


@dataclass
class Summary:
    """The figures of one condition. Each is worked out when it is first wanted."""

    sample: Sample
    condition: Condition

    @cached_property
    def manifest(self) -> Manifest:
        """Give the run's manifest, with this condition's players, bots and rules."""
        whole = self.sample.store.manifest
        return whole.with_experiment(whole.experiment_in(self.condition))

    @property
    def experiment(self) -> Experiment:
        return self.manifest.experiment

    @property
    def is_contest(self) -> bool:
        return is_contest(self.manifest.game_info, self.condition.players)

    @property
    def is_for_points(self) -> bool:
        return self.manifest.game_info.goal == POINTS

    @property
    def play(self) -> tuple[object, ...]:
        """Give a value that is equal for two conditions if they play the very same games."""
        asked, code = self.experiment, (self.manifest.code, self.condition.derived)
        return code, asked.seed, asked.players, asked.rules, asked.bots, asked.seating

    @cached_property
    def columns(self) -> dict[str, Any]:
        """Give the type of each column of `seats` and `games`."""
        schemas = (self.sample.store.read(table, None, None).schema for table in ("seats", "games"))
        return {field.name: field.type for schema in schemas for field in schema}

    def has(self, column: str) -> bool:
        return column in self.columns

    @cached_property
    def topics(self) -> Topics:
        return topics_of(self.manifest)

    @property
    def usual_total(self) -> Total:
        return Total(usual_tally(self.manifest), [self.sample])

    @cached_property
    def usual_tallies(self) -> Tallies:
        return self.usual_total.added_up()

    def tallies(self, topic: str) -> Tallies:
        """Add up a topic. A large run keeps all its topics together, and a small one reads each."""
        if keeps_tallies(self.experiment.games):
            return of_topic(topic, self.usual_tallies)
        return add_up(self.sample, self.topics[topic])

    @cached_property
    def outcomes(self) -> Outcomes:
        switches = [name for name, kind in self.columns.items() if pa.types.is_boolean(kind)]
        return Outcomes(self.tallies("outcomes"), self.manifest, switches)

    @cached_property
    def sides(self) -> list[Sides]:
        """Give how the sides fare with each sole bot, if the game has sides that compete."""
        column = self.manifest.game_info.sides
        if not (column and self.is_contest):
            return []
        return sides_of(self.tallies("sides"), self.outcomes, column)

    @cached_property
    def breakdowns(self) -> list[BreakdownTables]:
        if "figures" not in self.topics:
            return []
        of_games = self.sample.store.read("games", None, None).column_names
        return breakdowns(self.tallies("figures"), self.outcomes, self.columns, of_games)

    @cached_property
    def notable_games(self) -> dict[str, Notable]:
        return notable_games(self.tallies("notable"))

    @cached_property
    def markets(self) -> Markets | None:
        return markets(self.sample, in_teams=self.outcomes.may_have_teams)

    @cached_property
    def pick_sums(self) -> pd.DataFrame:
        tallies = add_up(self.sample, tally_picks_in, traced=True)
        return (tallies or tally_picks_in(self.sample.first_part))["picks"]

    @cached_property
    def picks(self) -> pd.DataFrame:
        return pick_rates(self.pick_sums, in_teams=self.outcomes.may_have_teams)

    @cached_property
    def head_to_head(self) -> pd.DataFrame:
        if "meetings" in self.topics:
            return head_to_head(self.tallies("meetings")["meetings"])
        return head_to_head(tally_meetings(self.sample.first_part)["meetings"])  # There are none.

    @cached_property
    def ranking(self) -> pd.DataFrame:
        return ranking(self.head_to_head, list(self.outcomes.bots.index))

    @cached_property
    def shape(self) -> Shape | None:
        """Give the fight for the lead, between the equal bots of the verdict if there are such."""
        bot, in_teams = self.outcomes.fairness.bot, self.outcomes.has_teams
        if not self.is_contest:
            return None
        has_copies = self.outcomes.has_copies(bot)
        return shape_of(self.sample, bot, in_teams=in_teams, has_copies=has_copies)

    def win_rates(self, by: list[str]) -> pd.DataFrame:
        if by in (["seat"], ["bot"]):
            rates = self.outcomes.bots if by == ["bot"] else self.outcomes.fairness.seats
            return rates[["win", "low", "high", "games"]]
        rates = intervals.win_rates(self.win_sums(by), in_teams=self.outcomes.may_have_teams)
        return rates.droplevel(MEASURE) if by else rates

    def win_sums(self, by: list[str]) -> pd.DataFrame:
        if by == [SEATING, "seat"] and "seatings" in self.topics:
            return self.tallies("seatings")["wins"]
        return add_up(self.sample, partial(tally_wins, by=by))["wins"]

    def as_json(self) -> dict[str, Any]:
        outcomes, judged = self.outcomes, self.outcomes.fairness
        measures = outcomes.measures.drop(columns="games")
        when_won = {
            "games": judged.won,
            "fair_share": tidy(judged.when_won.fair_share),
            "seats": seats_as_json(judged.when_won),
        }
        seats = seats_as_json(judged)
        bots = [{"bot": bot, **rate(row)} for bot, row in outcomes.bots.iterrows()]
        if self.is_for_points:
            for entries, means in ((seats, outcomes.points[0].seats), (bots, outcomes.bot_points)):
                for entry, (_, row) in zip(entries, means.iterrows(), strict=True):
                    entry[POINTS] = {key: tidy(row[key]) for key in ("mean", "low", "high")}
        return {
            **self.condition.model_dump(include={"condition", "settings", "players"}),
            "games": self.sample.games,
            "unfinished": outcomes.unfinished,
            "no_winner": int(outcomes.no_winner["count"]),
            "ties": int(outcomes.ties["count"]),
            "fair_share": tidy(judged.fair_share),
            "verdict": outcomes.judged.verdict,
            "seats": seats,
            "when_won": when_won if judged.won else None,
            **({"sides": sides_as_json(self.sides[0], self.is_for_points)} if self.sides else {}),
            "bots": bots,
            "measures": {
                name: {key: tidy(value) for key, value in row.items()}
                | ({"swamped": True} if name in outcomes.swamped else {})
                for name, row in measures.iterrows()
            },
        }


def seats_as_json(rates: SeatRates) -> list[dict[str, Any]]:
    return [
        {"seat": int(seat), **rate(row)}
        | ({"copies": [tidy(own["win"][seat]) for own in rates.copies]} if rates.copies else {})
        for seat, row in rates.seats.iterrows()
    ]


def sides_as_json(sides: Sides, by_points: bool) -> dict[str, Any]:
    def entry(name: object, row: pd.Series) -> dict[str, Any]:
        figures = dict(zip(("edge" if by_points else "win", "low", "high"), row, strict=True))
        copies = {"copies": [tidy(own["mean"][name]) for own in sides.copies]}
        tidied = {key: tidy(value) for key, value in figures.items()}
        return {"side": name, **tidied, **(copies if sides.copies else {})}

    return {
        "column": sides.column,
        "games": sides.games,
        "fair_share": tidy(sides.fair_share),
        "verdict": sides.verdict,
        "results": [entry(name, row) for name, row in sides.results.iterrows()],
    }


def rate(row: pd.Series) -> dict[str, Any]:
    return {key: tidy(row[key]) for key in ("win", "low", "high")}


def tidy(value: float) -> float | None:
    """Round a number for JSON, which hides the order in which chunks were added. NaN gives None."""
    if not math.isfinite(value):
        return None
    rounded = float(f"{value:.12g}")
    return int(rounded) if rounded.is_integer() else rounded
