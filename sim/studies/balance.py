"""Search rule values for fair seats, or for other goals."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from sim.analysis.fairness import SELDOM
from sim.analysis.sums import add
from sim.kernel.errors import InputError
from sim.reporting.compared.answers import seat_rates
from sim.reporting.naming import label_of
from sim.reporting.repeating import bot_argument
from sim.reporting.wording import counted, mean, number, percent, rate, value_of
from sim.runs import catalog
from sim.runs.catalog import Kit
from sim.runs.conditions import overlaid
from sim.runs.manifest import Experiment
from sim.runs.notes import Best
from sim.runs.request import checked
from sim.runs.settings import is_part_of_rule, slot_of, with_changes
from sim.runs.shell import shell_join
from sim.runs.tables import UNFINISHED
from sim.runs.typed import named
from sim.studies.confirming import Quest, Words, range_text
from sim.studies.goals import FAIR, SEATS, Goal, goals_in, tally_endings
from sim.studies.lab import Played
from sim.studies.optimising import Values
from sim.studies.ranges import Range, Vary, range_for, ranges_in
from sim.summary.comparison import Comparison
from sim.summary.whole import Summary


def limits_for(goals: list[Goal], tolerance: float) -> dict[str, float]:
    """The greatest shares of unwon and unfinished games that still let these goals be met.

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


class Balancing(Quest):
    name = "balance"
    has_goals = True

    def __init__(
        self, game: Kit, options: Mapping[str, Any], vary: Vary, goal: object, trials: object
    ) -> None:
        options = {**options, "bots": options.get("bots") or [catalog.DEFAULT]}
        super().__init__(checked(game, game.name, options), options, trials)
        self.typed = named(options.get("rules"), "rules")
        self.ranges = ranges_in(vary, self.range_of)
        if not self.ranges:
            raise InputError("name a rule to search, as in --vary RULE=LOW..HIGH")
        self.goals = goals_in(goal, game, self.base)
        self.is_traced = any(own.is_traced for own in self.goals)
        self.limits = limits_for(self.goals, self.base.tolerance / 100)

    def range_of(self, typed_name: str, typed: object) -> Range:
        name, rule, path, kind = slot_of(self.game, self.base.rules, typed_name)
        if kind.is_table:
            raise InputError(f"{name} is a table: vary its cells, as {name}.ROW.COLUMN")
        if name in (slot_of(self.game, self.base.rules, key).name for key in self.typed):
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
        return {"rules": self.rules_with(values), **trace}

    def own_words(self) -> Words:
        yield from (("vary", range_text(own)) for own in self.ranges)
        for goal in self.goals:
            is_seats = goal.target is None
            yield (
                "goal",
                f"{SEATS}={FAIR}" if is_seats else f"{goal.column}={value_of(goal.target)}",
            )
        yield from (("bot", bot_argument(bot, self.request.manifest)) for bot in self.base.bots)

    def loss(self, experiment: Experiment) -> list[float]:
        """Each miss that the confirming run may expect. All must be within the tolerance."""
        goals, tolerance = self.goals, self.base.tolerance / 100

        def tally(played: Played) -> list[pd.DataFrame]:
            return [tally_endings(played), *(goal.tally(played) for goal in goals)]

        parts = self.lab.play(experiment, self.effort, tally, traced=self.is_traced)
        endings, *tallies = (add(own) for own in zip(*parts, strict=True))
        narrowing, shares = math.sqrt(experiment.games / self.games), endings["x"] / endings["n"]
        misses = [float(shares[name]) - limit + tolerance for name, limit in self.limits.items()]
        for goal, own in zip(goals, tallies, strict=True):
            misses += goal.misses(own, len(goals), narrowing)
        return misses

    def answer(self, found: Best, confirmed: Comparison) -> dict[str, Any]:
        judged = [self.judge(goal, confirmed.first) for goal in self.goals]
        judged += [(False, words) for words in self.limits_passed(confirmed.first)]
        are_met, best = [is_met for is_met, _ in judged], label_of(found.best)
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
            details.append("It takes more --games to tell.")
        if not is_good_enough and not self.optimiser.tries_all:
            details.append("Another setting may do better: give more --trials, or narrower ranges.")
        at_ends = [
            own.name
            for own in self.ranges
            if not own.values and found.best[own.name] in (own.low, own.high)
        ]
        if at_ends and not is_good_enough:
            details.append(f"The best lies at an end of its range: {', '.join(at_ends)}.")
        sets = (shell_join(["--set", f"{name}={value_of(v)}"]) for name, v in found.best.items())
        is_for_seats = [goal.target for goal in self.goals] == [None]
        return {
            "question": "What makes the seats fair?" if is_for_seats else "What meets the goal?",
            "headline": headline,
            "details": [*details, self.how_it_was_found()],
            "argument": " ".join(sets),
            "good_enough": is_good_enough,
        }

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

    def judge(self, goal: Goal, summary: Summary) -> tuple[bool | None, str]:
        """Whether the goal is surely met, surely missed or neither, and the figure in words."""
        tolerance = self.base.tolerance
        if goal.target is None:
            verdict = summary.outcomes.fairness.verdict
            words = f"The seats are {verdict}, to {counted(tolerance, 'point')}: "
            return {"fair": True, "tilted": False}.get(
                str(verdict)
            ), f"{words}{seat_rates(summary)}."
        tally = add(summary.sample.map(goal.tally, traced=goal.is_traced))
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
