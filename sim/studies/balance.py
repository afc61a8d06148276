"""Searches rule values for fair seats, even factions, or other goals."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.bubbles import mark_bubbles, measure_bubbles
from sim.analysis.comparison import Comparison
from sim.analysis.lead import shapes
from sim.analysis.pairing import MARKET_COLUMNS, SHAPE_COLUMNS, TRACED_RATES
from sim.analysis.points import EDGE, GAP, POINTS, edges_and_gaps
from sim.analysis.seats import SELDOM
from sim.analysis.summary import Summary
from sim.config.command_line import shell_join
from sim.config.conditions import overlaid
from sim.config.factions import Factions, factions_by_name, factions_in
from sim.config.game_info import is_contest
from sim.config.parse import assignment, is_table, named, real, refuse_repeats, value_of
from sim.config.request import checked_request
from sim.config.rules import is_part_of_rule, rule_key, with_changes
from sim.config.schema import Experiment
from sim.errors import InputError, find, plain
from sim.kernel.game import Game
from sim.plugins.registry import DEFAULT, LoadedGame
from sim.records.slots import fields, is_enum
from sim.reporting.conditions import label_of
from sim.reporting.format import counted, mean, number, percent, rate
from sim.reporting.topics.points import seat_points_in_words
from sim.reporting.topics.seats import seat_rates_in_words
from sim.reporting.topics.training import what_would_settle
from sim.stats import intervals
from sim.stats.sums import MEASURE, add, sums, without_copies
from sim.storage.reader import Part
from sim.storage.study_files import SearchResult
from sim.storage.tables import UNFINISHED
from sim.studies.optimise import Range, Values, Vary, range_for, ranges_in, texts_in
from sim.studies.parameter_search import ParameterSearch, range_text
from sim.studies.runs import Play

SEATS, FAIR = "seats", "fair"


# Goals.


@dataclass(frozen=True)
class Goal:
    column: str
    table: str
    target: float | None = None  # None for fair seats or factions.
    is_rate: bool = True
    only: tuple[str, Any] | None = None  # A column of `seats` and a value: whose rows count.
    when_won: bool = False  # Whether only the games that somebody won count.
    factions: Factions | None = None  # Those that are to be even, in the place of the seats.

    @property
    def name(self) -> str:
        if self.target is None:
            return f"{self.factions.name if self.factions else SEATS}={FAIR}"
        return f"{self.column}={value_of(self.target)}"

    @property
    def is_traced(self) -> bool:
        return self.table in ("shape", "market")

    @property
    def scale(self) -> float:
        """Give what the tolerance is a share of: 1 for a rate, and otherwise the target."""
        return 1.0 if self.is_rate else abs(self.target or 1)

    def tally(self, part: Part, rules: Mapping[str, Any]) -> pd.DataFrame:
        """Tally the goal's column in a stored part, or in one that is in memory."""
        if self.table == "shape":
            seats = part.read("seats")
            in_teams = seats.loc[seats["win"] == 1, "game"].duplicated().any()
            rows = shapes(part.read("rounds"), seats, in_teams=in_teams)
        elif self.table == "market":
            rows = measure_bubbles(mark_bubbles(part.read("market")))
        else:
            rows = part.read(self.table)
        by = ["seat"] * (self.target is None)
        if self.factions:
            rows, by = rows.assign(faction=self.faction_of(rows, part, rules)), ["faction"]
        if self.column == EDGE:  # As a share of the gap, which is what the tolerance is of.
            return sums(rows.assign(**edges_and_gaps(rows)), [EDGE], by, GAP)
        if self.when_won:
            is_won = rows.groupby("game")["win"].transform("max") > 0
            rows = rows.assign(**{self.column: rows[self.column].where(is_won)})
        if self.only:
            is_counted = rows[self.only[0]] == self.only[1]
            rows = rows.assign(**{self.column: rows[self.column].where(is_counted)})
        return sums(rows, [self.column], by)

    def faction_of(self, seats: pd.DataFrame, part: Part, rules: Mapping[str, Any]) -> Any:
        assert self.factions
        name, table = self.factions.name, self.factions.table
        if table == "games":
            return seats["game"].map(part.read(table).set_index("game")[name].astype(str))
        return seats[name].astype(str) if table else np.array(rules[name])[seats["seat"] - 1]

    def tally_in(self, confirmed: Comparison) -> pd.DataFrame:
        """Tally a run, which has a condition for each line-up of any factions."""
        tallies: list[pd.DataFrame] = []
        for summary in confirmed.summaries:
            rules = summary.sample.store.manifest.experiment_in(summary.condition).rules
            tallies += summary.sample.map(partial(self.tally, rules=rules), traced=self.is_traced)
        return add(tallies)

    def estimates(self, tally: pd.DataFrame, family: int) -> pd.DataFrame:
        """Give the mean, low and high, for each seat or in one row."""
        return intervals.means(tally, family, is_rate=self.is_rate)

    def misses(self, tally: pd.DataFrame, family: int, narrowing: float) -> list[float]:
        """Give how far each interval reaches above and below the goal, in the tolerance's units.

        The intervals are first multiplied by `narrowing`, to be as a longer run would have them.
        They leave out the copies' spread, or a search would seek where that is small by luck.
        """
        rows = self.estimates(without_copies(tally), len(tally) if self.target is None else family)
        if rows.empty:
            return [math.inf]
        means = rows["mean"].to_numpy()
        if self.column == EDGE:
            means = np.nan_to_num(means)  # With no gap in any game, no seat has an edge.
        miss = means - (means.mean() if self.target is None else self.target)
        reach = narrowing * np.nan_to_num(rows["high"] - rows["low"]) / 2
        return [float(end) for end in np.concatenate([reach + miss, reach - miss]) / self.scale]


def tally_endings(part: Part) -> pd.DataFrame:
    """Tally the games that were `unfinished`, and those that were `unwon`."""
    games, seats = part.read("games", ["game", "finished"]), part.read("seats", ["game", "win"])
    is_won = seats["win"].to_numpy().reshape(len(games), -1).any(axis=1)
    facts = {"unfinished": ~games["finished"], "unwon": ~is_won}
    return sums(games.assign(**facts), list(facts))


def tally_goals(goals: list[Goal], rules: Mapping[str, Any], part: Part) -> list[pd.DataFrame]:
    return [tally_endings(part), *(goal.tally(part, rules) for goal in goals)]


def goals_in(typed: object, game: Game, experiment: Experiment) -> list[Goal]:
    """Read goals from COLUMN=VALUE, a list of those, or a dict. The default is fair seats."""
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
        if game.goal == POINTS:
            return Goal(EDGE, "seats", is_rate=False)
        return Goal("win", "seats", when_won=True)
    if plain(value) == FAIR or plain(name) in map(
        plain, factions_by_name(game, experiment.players)
    ):
        factions = factions_in(game, experiment.players, name).dealt()
        find(value, [FAIR], "goal", f"for {factions.name}")
        if len(labels) > 1:
            raise InputError("factions are judged only between equal bots. Give one --bot")
        if game.goal == POINTS:
            return Goal(EDGE, "seats", is_rate=False, factions=factions)
        return Goal(
            "win", "seats", when_won=is_contest(game, experiment.players), factions=factions
        )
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
    """Give each column that can have a goal, with its table and whether it is a rate."""
    traced = dict.fromkeys(SHAPE_COLUMNS * is_contest(game, players), "shape")
    traced |= dict.fromkeys(MARKET_COLUMNS * bool(game.watch), "market")
    columns = {name: (table, name in TRACED_RATES) for name, table in traced.items()}
    columns |= {"rounds": ("games", False), "moves": ("games", False), "finished": ("games", True)}
    columns |= {"score": ("seats", False), "rank": ("seats", False), "win": ("seats", True)}
    for table, record in (("games", game.game_columns), ("seats", game.seat_columns)):
        kinds = ((name, kind) for name, (kind, _) in fields(record).items() if not is_enum(kind))
        columns |= {name: (table, kind is bool) for name, kind in kinds}
    return columns


def limits_for(goals: list[Goal], tolerance: float) -> dict[str, float]:
    """Give the greatest shares of unwon and unfinished games that still let these goals be met.

    A figure of the games that somebody won says little if few were. Any other figure takes an
    unfinished game as it stood, so that cutting games short could reach nearly any goal.
    """
    limits = {}
    if any(goal.when_won or goal.table == "shape" for goal in goals):
        limits["unwon"] = 1 - SELDOM
    counts_all = any(not goal.when_won and goal.table != "shape" for goal in goals)
    if counts_all and all(goal.column != "finished" for goal in goals):
        limits["unfinished"] = tolerance
    return limits


# The search.


class Balancing(ParameterSearch):
    name = "balance"
    has_goals = True

    def __init__(
        self, game: LoadedGame, options: Mapping[str, Any], vary: Vary, goal: object, trials: object
    ) -> None:
        options = {**options, "bots": options.get("bots") or [DEFAULT]}
        super().__init__(checked_request(game, game.name, options), options, trials)
        self.typed = named(options.get("rules"), "rules")
        self.ranges = ranges_in(vary, self.range_of, self.keys_for)
        if not self.ranges:
            raise InputError("name a rule to search, as in --vary RULE=LOW..HIGH")
        self.goals = goals_in(goal, game, self.base)
        self.is_traced = any(goal.is_traced for goal in self.goals)
        self.limits = limits_for(self.goals, self.base.tolerance / 100)
        self.tables: list[dict[str, Any]] = [{}]  # The line-ups of factions that each trial plays.
        for factions in filter(None, (goal.factions for goal in self.goals)):
            tables = factions.tables(game, self.base)
            if tables[1:] and self.goals[1:]:
                raise InputError(f"{factions.name} is seated in turn, so it must be the only goal")
            self.tables = [self.tables[0] | table for table in tables]

    def keys_for(self, typed: str) -> list[str]:
        """Give a key for each row if the row is *, as in cards.*.cost."""
        table, star, column = typed.partition(".*.")
        if not star:
            return [typed]
        rows: Any = self.base.rules[rule_key(self.game, self.base.rules, table).rule]
        count = len(rows) if is_table(rows) else 1  # Or else `rule_key` says that it has no cells.
        return [f"{table}.#{row + 1}.{column}" for row in range(count)]

    def range_of(self, typed_name: str, typed: object) -> Range:
        name, rule, path, kind = rule_key(self.game, self.base.rules, typed_name)
        if kind.is_table:
            raise InputError(f"{name} is a table: vary its cells, as {name}.ROW.COLUMN")
        if name in (rule_key(self.game, self.base.rules, key).name for key in self.typed):
            raise InputError(f"{name} is both set and varied. Leave one out")
        start: Any = self.base.rules[rule]
        for step in path or (0,) * kind.is_per_seat:
            start = start[step]
        return range_for(name, kind, start, typed)

    def rules_with(self, values: Values) -> dict[str, Any]:
        parts = {key: value for key, value in self.typed.items() if is_part_of_rule(key)}
        return overlaid(self.typed, values) | parts

    def experiment_with(self, values: Values) -> Experiment:
        changes = {k: v for k, v in self.rules_with(values).items() if is_part_of_rule(k)} | values
        rules = with_changes(self.game, self.base.players, self.base.rules, changes)
        return self.base.model_copy(update={"rules": rules})

    def options_with(self, values: Values) -> dict[str, Any]:
        trace = {"trace": self.games} if self.is_traced else {}
        if not self.tables[1:]:
            return {"rules": overlaid(self.rules_with(values), self.tables[0]), **trace}
        variants = {" v ".join(*table.values()): {"rules": table} for table in self.tables}
        games = math.ceil(self.games / len(self.tables))
        return {"rules": self.rules_with(values), "variants": variants, "games": games}

    def own_options(self) -> dict[str, list[str]]:
        goals = [goal.name for goal in self.goals]
        return {"vary": list(map(range_text, self.ranges)), "goal": goals}

    def plays(self, experiment: Experiment) -> list[Play]:
        plays, games = [], math.ceil(experiment.games / len(self.tables))
        for table in self.tables:
            rules = with_changes(self.game, experiment.players, experiment.rules, table)
            seated = experiment.model_copy(update={"rules": rules, "games": games})
            worker, work = self.trial_runner.worker(seated), partial(tally_goals, self.goals, rules)
            plays.append(Play.of_tables(worker, work, traced=self.is_traced))
        return plays

    def loss(self, games: int, results: list[Any]) -> list[float]:
        """Give each miss that the confirming run may expect. All must be within the tolerance."""
        goals, tolerance = self.goals, self.base.tolerance / 100
        endings, *tallies = (add(chunks) for chunks in zip(*results, strict=True))
        narrowing, shares = math.sqrt(games / self.games), endings["x"] / endings["n"]
        misses = [float(shares[name]) - limit + tolerance for name, limit in self.limits.items()]
        for goal, summed in zip(goals, tallies, strict=True):
            misses += goal.misses(summed, len(goals), narrowing)
        return misses

    def answer(self, result: SearchResult, confirmed: Comparison) -> dict[str, Any]:
        judged = [self.judge(goal, confirmed) for goal in self.goals]
        judged += [(False, words) for words in self.limits_passed(confirmed.first)]
        are_met, best = [is_met for is_met, _ in judged], label_of(result.best)
        is_good_enough = False if False in are_met else all(are_met) or None
        failure = "No value in the range was good enough."
        if not self.optimiser.tries_all:
            failure = (
                f"None of the {counted(self.optimiser.trials, 'setting')} tried was good enough."
            )
        headline = {
            True: f"{best} is good enough.",
            None: f"Undecided: of those tried, {best} comes closest.",
            False: f"{failure} The closest is {best}.",
        }[is_good_enough]
        details = [words for _, words in judged]
        if is_good_enough is None:
            details.append(self.what_would_tell(confirmed, are_met))
        if not is_good_enough and not self.optimiser.tries_all:
            details.append("Another setting may do better: give more --trials, or narrower ranges.")
        spans = (span for span in self.ranges if not span.values)
        at_ends = [span.name for span in spans if result.best[span.name] in (span.low, span.high)]
        if at_ends and not is_good_enough:
            details.append(f"The best lies at an end of its range: {', '.join(at_ends)}.")
        sets = (shell_join(["--set", f"{name}={value_of(v)}"]) for name, v in result.best.items())
        is_for_seats = [goal.name for goal in self.goals] == [f"{SEATS}={FAIR}"]
        return {
            "question": "What makes the seats fair?" if is_for_seats else "What meets the goal?",
            "headline": headline,
            "details": [*details, self.how_it_was_found()],
            "argument": " ".join(sets),
            "good_enough": is_good_enough,
        }

    def what_would_tell(self, confirmed: Comparison, are_met: list[bool | None]) -> str:
        summary = confirmed.first
        undecided = (g for g, is_met in zip(self.goals, are_met, strict=False) if is_met is None)
        if summary.sample.has_copies and any(
            intervals.copies_differ(goal.tally_in(confirmed)) for goal in undecided
        ):
            return f"The learned bot's copies disagree. {what_would_settle(summary)}"
        return "It takes more --games to tell."

    def limits_passed(self, summary: Summary) -> list[str]:
        outcomes = summary.outcomes
        shares = {"unwon": outcomes.no_winner, "unfinished": outcomes.endings.loc[UNFINISHED]}
        words = {
            "unwon": "Nobody wins in {} of games, which leaves too few to judge by.",
            "unfinished": "{} of games never finished, and to cut games short meets no goal.",
        }
        return [
            words[name].format(rate(shares[name], "share"))
            for name, limit in self.limits.items()
            if shares[name]["share"] > limit
        ]

    def judge_factions(self, goal: Goal, name: str, tally: pd.DataFrame) -> tuple[bool | None, str]:
        """They are even if each is within the tolerance of their mean."""
        rows = goal.estimates(tally[tally["games"] > 0], len(tally)).droplevel(MEASURE)
        if len(rows) < 2:
            return False, f"The games had fewer than two kinds of {name}."
        rows, room = rows.sort_values("mean"), self.base.tolerance / 100
        low, high = (rows[end] - rows["mean"].mean() for end in ("low", "high"))
        is_inside, is_outside = (
            max(-low.min(), high.max()) <= room,
            max(low.max(), -high.min()) > room,
        )
        figure = partial(rate, name="mean") if goal.is_rate else mean
        (weakest, least), *_, (strongest, most) = rows.iterrows()
        words = (
            f"The strongest {name} is {strongest}, at {figure(most)}, and the weakest is "
            f"{weakest}, at {figure(least)}."
        )
        return True if is_inside else False if is_outside else None, words

    def judge(self, goal: Goal, confirmed: Comparison) -> tuple[bool | None, str]:
        """Tell whether a goal is surely met, surely missed or neither, and word its figure."""
        tolerance, summary = self.base.tolerance, confirmed.first
        if goal.factions:
            return self.judge_factions(goal, goal.factions.name, goal.tally_in(confirmed))
        if goal.target is None:
            verdict = summary.outcomes.judged.verdict
            is_met = {"fair": True, "tilted": False}.get(str(verdict))
            if summary.is_for_points:
                return is_met, f"The seats are {verdict}: {seat_points_in_words(summary)}."
            words = f"The seats are {verdict}, to {counted(tolerance, 'point')}: "
            return is_met, f"{words}{seat_rates_in_words(summary)}."
        tally = goal.tally_in(confirmed)
        if not tally["games"].sum():
            return False, f"No game has a figure for {goal.column}."
        row, room = goal.estimates(tally, len(self.goals)).iloc[0], goal.scale * tolerance / 100
        is_inside = goal.target - room <= row["low"] and row["high"] <= goal.target + room
        is_outside = row["low"] > goal.target + room or row["high"] < goal.target - room
        whose = " for {} {}".format(*goal.only) if goal.only and summary.is_contest else ""
        if goal.is_rate:
            figure, aim = rate(row, "mean"), f"{percent(goal.target)} ± {number(tolerance)}"
        else:
            figure, aim = mean(row), f"{number(goal.target)} ± {number(room)}"
        if goal.when_won and summary.outcomes.no_winner["count"]:
            whose += ", in the games that somebody won,"
        words = f"The mean of {goal.column}{whose} is {figure}, against a goal of {aim}."
        if ("score" if goal.column == "margin" else goal.column) in summary.outcomes.swamped:
            return None, f"{words} A few vast values make that mean untrustworthy."
        return True if is_inside else False if is_outside else None, words
