"""Pairs the games of two conditions, and adds them up into the sums that give their differences."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from sim.analysis.bubbles import SIZES, mark_bubbles, measure_bubbles
from sim.analysis.lead import LEAD_MEASURES, LEADER_WINS, shapes_in
from sim.analysis.line_ups import MIXED, SOLE_BOT, seats_in
from sim.analysis.outcomes import NO_WINNER, in_any_seat, measures_in
from sim.analysis.points import EDGE, edges_and_gaps
from sim.analysis.sides import RESULT, SIDE, side_rows
from sim.analysis.summary import Summary
from sim.errors import plain
from sim.stats.differences import paired_sums
from sim.stats.intervals import arrays
from sim.stats.sums import MEASURE, Columns, Tallies, by_copy, only, total_of
from sim.storage.reader import Part, columns_in, side_by_side
from sim.system.threads import in_threads

SHAPE_COLUMNS = [*LEAD_MEASURES, *LEADER_WINS.values()]
MARKET_COLUMNS = ["bubble", *SIZES]
TRACED_RATES = ["bubble", *LEADER_WINS.values()]
FAIR_POINTS = "(fair points)"
ITEM = "item"


class View(NamedTuple):
    """Some of a part's rows, and what to take the means of."""

    rows: Columns
    values: Sequence[str]
    by: Sequence[str] = ()
    is_of_verdict: bool = False  # Whether only the games that the verdict rests on count.

    @property
    def has_fair_share(self) -> bool:
        return "win" in self.values or FAIR_POINTS in self.rows


Viewer = Callable[[Summary, Part], dict[str, View]]


def is_paired(before: Summary, after: Summary) -> bool:
    return before.experiment.seed == after.experiment.seed


def is_by_fair_share(before: Summary, after: Summary) -> bool:
    """Tell whether win rates are set against their fair share, and not against the baseline.

    They are if the player counts differ, since seat 2 of two cannot be compared with seat 2 of
    three.
    """
    return before.condition.players != after.condition.players


def tally_pair(before: Summary, after: Summary, viewer: Viewer, *, traced: bool = False) -> Tallies:
    pairs: Sequence[tuple[Part | None, Part | None]]
    if is_paired(before, after):
        pairs = list(side_by_side(before.sample, after.sample))
    else:
        pairs = [(p, None) for p in before.sample.parts] + [(None, p) for p in after.sample.parts]
    pairs = [pair for pair in pairs if not traced or all(p.is_traced for p in pair if p)]

    def tally(pair: tuple[Part | None, Part | None]) -> Tallies:
        was, now = (viewer(s, p) if p else {} for s, p in zip((before, after), pair, strict=True))
        if is_by_fair_share(before, after):
            was = {name: view for name, view in was.items() if not view.has_fair_share}
            was |= {name: fair_shares(view) for name, view in now.items() if view.has_fair_share}
        tallies = {}
        for name, view in (was | now).items():
            old, new = (side.get(name) or emptied(view) for side in (was, now))
            if values := [value for value in new.values if value in old.values]:
                with by_copy(any(has_copies(summary, view) for summary in (before, after))):
                    tallies[name] = paired_sums(old.rows, new.rows, values, view.by)
        return tallies

    summed = total_of(in_threads(tally, pairs, after.sample.jobs))
    return {name: on_both_sides(rows) for name, rows in summed.items()}


def has_copies(summary: Summary, view: View) -> bool:
    bot = summary.outcomes.fairness.bot if view.is_of_verdict else None
    return summary.sample.has_copies and summary.outcomes.has_copies(bot)


def emptied(view: View) -> View:
    return view._replace(rows={name: column[:0] for name, column in view.rows.items()})


def on_both_sides(tally: pd.DataFrame) -> pd.DataFrame:
    sums = arrays(tally)
    return only(tally, (sums["n"] > 0) & (sums["m"] > 0))


def fair_shares(view: View) -> View:
    """Give the same rows as if every seat had taken its fair share of each game."""
    column, share = ("win", "(share)") if "win" in view.values else ("score", FAIR_POINTS)
    shares = np.where(np.isnan(view.rows[column]), np.nan, view.rows[share])
    return view._replace(rows={**view.rows, column: shares})


def seats_of(part: Part) -> Columns:
    seats = seats_in(part)
    wins = seats["win"].reshape(len(part.games), -1)
    return seats | {"(share)": (np.einsum("ij->i", wins) / wins.shape[1]).repeat(wins.shape[1])}


def counted_for(
    by: Sequence[str], summary: Summary, seats: Columns, column: str = "win"
) -> Columns:
    """Blank the values that the summary leaves out of its figures by seat alone or by bot alone."""
    outcomes = summary.outcomes
    if list(by) == ["seat"] and outcomes.fairness.bot:
        counts = seats[SOLE_BOT] == outcomes.fairness.bot
    elif list(by) == ["bot"]:
        is_alone = [bot not in outcomes.bots_in_company for bot in seats["bot"].categories.tolist()]
        counts = seats[MIXED] | np.array(is_alone)[seats["bot"].codes]
    else:
        return seats
    return seats if counts.all() else {**seats, column: np.where(counts, seats[column], np.nan)}


def summary_views(
    summary: Summary, part: Part, *, with_no_winner: bool, with_sides: bool, by_points: bool
) -> dict[str, View]:
    """Give a view of all that the summary has a difference for, and if asked of unwon games.

    Seats, bots and sides go by their wins, or else `by_points`.
    """
    games, seats = columns_in(part, "games"), seats_of(part)
    if with_no_winner:
        games[NO_WINNER] = ~in_any_seat(seats["win"].reshape(len(part.games), -1) > 0)
    column, rows = "win", seats
    if by_points:
        column, rows = "score", {**seats, FAIR_POINTS: seats["score"] - edges_and_gaps(seats)[EDGE]}
    views = {
        by: View(counted_for([by], summary, rows, column), [column], [by], by == "seat")
        for by in ("seat", "bot")
    }
    if with_sides:
        views[SIDE] = sides_view(summary, seats, by_points=by_points)
    return views | {
        "games": View(games, [*measures_in(games), *[NO_WINNER] * with_no_winner]),
        "seats": View(seats, measures_in(seats)),
    }


def sides_view(summary: Summary, seats: Columns, *, by_points: bool) -> View:
    rows = side_rows(seats, summary.sides[0].column, by_points=by_points)
    return View(counted_for(["seat"], summary, rows, RESULT), [RESULT], [SIDE], is_of_verdict=True)


def item_views(summary: Summary, part: Part, names: Collection[str]) -> dict[str, View]:
    """Give a view of how often a seat takes each of the items that have these names."""
    if not names:
        return {}
    rows, wanted = columns_in(part, "items"), set(map(plain, names))
    is_wanted = np.array([plain(name) in wanted for name in rows[ITEM].categories], bool)
    if not is_wanted.any():
        return {}
    kept = is_wanted[rows[ITEM].codes]
    return {ITEM: View({name: column[kept] for name, column in rows.items()}, ["taken"], [ITEM])}


def traced_views(summary: Summary, part: Part) -> dict[str, View]:
    views = {}
    if summary.is_contest:
        outcomes = summary.outcomes
        rows = shapes_in(part, outcomes.fairness.bot, in_teams=outcomes.has_teams)
        views["shape"] = View(rows, SHAPE_COLUMNS, is_of_verdict=True)
    if part.arrow("market", ["game", "value"])["value"].is_valid().to_numpy().any():
        rows = measure_bubbles(mark_bubbles(part.read("market")))
        views["market"] = View(rows, MARKET_COLUMNS)
    return views


def column_viewer(column: str, by: Sequence[str]) -> Viewer:
    """Make a viewer for a column of `games` or `seats`. A column of names gives their shares."""

    def views(summary: Summary, part: Part) -> dict[str, View]:
        rows: Columns = columns_in(part, "games")
        if not {column, *by} <= set(rows):
            players = summary.condition.players
            of_games = {name: rows[name].repeat(players) for name in {column, *by} & set(rows)}
            rows = {**of_games, **seats_of(part)}
            rows = counted_for(by, summary, rows) if column == "win" else rows
        if not isinstance(rows[column], pd.Categorical):
            return {MEASURE: View(rows, [column], by, column == "win" and list(by) == ["seat"])}
        shares = {f"{column}={name}": rows[column] == name for name in rows[column].categories}
        return {MEASURE: View({**rows, **shares}, list(shares), by)}

    return views
