"""Pairs the games of two conditions, and adds them up into the sums that give their differences."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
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
from sim.storage.reader import Part, columns_in
from sim.storage.totals import Tally, Total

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


class Basis(NamedTuple):
    """All that the views of a condition's games take from its summary."""

    players: int
    is_contest: bool
    has_teams: bool
    judged_bot: str | None  # That held every seat in the games that the verdict rests on.
    bots_in_company: list[str]
    sides: str  # Their column, if there are any.
    has_copies: bool
    verdict_has_copies: bool

    @classmethod
    def of(cls, summary: Summary) -> "Basis":
        outcomes, bot = summary.outcomes, summary.outcomes.fairness.bot
        return cls(
            players=summary.condition.players,
            is_contest=summary.is_contest,
            has_teams=outcomes.has_teams,
            judged_bot=bot,
            bots_in_company=sorted(outcomes.bots_in_company),
            sides=summary.sides[0].column if summary.sides else "",
            has_copies=summary.sample.has_copies,
            verdict_has_copies=outcomes.has_copies(bot),
        )

    def has_copies_in(self, view: View) -> bool:
        return self.verdict_has_copies if view.is_of_verdict else self.has_copies


Viewer = Callable[[Basis, Part], dict[str, View]]  # Of the kind that a `Tally` may hold.


def is_paired(before: Summary, after: Summary) -> bool:
    return before.experiment.seed == after.experiment.seed


def is_by_fair_share(before: Summary, after: Summary) -> bool:
    """Tell whether win rates are set against their fair share, and not against the baseline.

    They are if the player counts differ, since seat 2 of two cannot be compared with seat 2 of
    three.
    """
    return before.condition.players != after.condition.players


def totals_of(
    before: Summary, after: Summary, viewer: Viewer, *, traced: bool = False
) -> list[Total]:
    """Give what adds up to two conditions' paired sums: their shared games, or else each one's."""
    samples, bases = (before.sample, after.sample), (Basis.of(before), Basis.of(after))
    return [
        Total(
            Tally(partial(tally_views, viewer, bases, sides)), [samples[n] for n in sides], traced
        )
        for sides in ([(0, 1)] if is_paired(before, after) else [(0,), (1,)])
    ]


def tally_pair(before: Summary, after: Summary, viewer: Viewer, *, traced: bool = False) -> Tallies:
    summed = total_of(total.added_up() for total in totals_of(before, after, viewer, traced=traced))
    return {name: on_both_sides(rows) for name, rows in summed.items()}


def tally_views(
    viewer: Viewer, bases: Sequence[Basis], sides: Sequence[int], *parts: Part
) -> Tallies:
    """Tally a part of each of these `sides`, where 0 is before the change and 1 is after it."""
    views = {side: viewer(bases[side], part) for side, part in zip(sides, parts, strict=True)}
    was, now = views.get(0, {}), views.get(1, {})
    if bases[0].players != bases[1].players:
        was = {name: view for name, view in was.items() if not view.has_fair_share}
        was |= {name: fair_shares(view) for name, view in now.items() if view.has_fair_share}
    tallies = {}
    for name, view in (was | now).items():
        old, new = (side.get(name) or emptied(view) for side in (was, now))
        if values := [value for value in new.values if value in old.values]:
            with by_copy(any(basis.has_copies_in(view) for basis in bases)):
                tallies[name] = paired_sums(old.rows, new.rows, values, view.by)
    return tallies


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


def counted_for(by: Sequence[str], basis: Basis, seats: Columns, column: str = "win") -> Columns:
    """Blank the values that the summary leaves out of its figures by seat alone or by bot alone."""
    if list(by) == ["seat"] and basis.judged_bot:
        counts = seats[SOLE_BOT] == basis.judged_bot
    elif list(by) == ["bot"]:
        is_alone = [bot not in basis.bots_in_company for bot in seats["bot"].categories.tolist()]
        counts = seats[MIXED] | np.array(is_alone)[seats["bot"].codes]
    else:
        return seats
    return seats if counts.all() else {**seats, column: np.where(counts, seats[column], np.nan)}


def summary_views(
    basis: Basis, part: Part, *, with_no_winner: bool, with_sides: bool, by_points: bool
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
        by: View(counted_for([by], basis, rows, column), [column], [by], by == "seat")
        for by in ("seat", "bot")
    }
    if with_sides:
        views[SIDE] = sides_view(basis, seats, by_points=by_points)
    return views | {
        "games": View(games, [*measures_in(games), *[NO_WINNER] * with_no_winner]),
        "seats": View(seats, measures_in(seats)),
    }


def sides_view(basis: Basis, seats: Columns, *, by_points: bool) -> View:
    rows = side_rows(seats, basis.sides, by_points=by_points)
    return View(counted_for(["seat"], basis, rows, RESULT), [RESULT], [SIDE], is_of_verdict=True)


def item_views(basis: Basis, part: Part, names: Collection[str]) -> dict[str, View]:
    """Give a view of how often a seat takes each of the items that have these names."""
    if not names:
        return {}
    rows, wanted = columns_in(part, "items"), set(map(plain, names))
    is_wanted = np.array([plain(name) in wanted for name in rows[ITEM].categories], bool)
    if not is_wanted.any():
        return {}
    kept = is_wanted[rows[ITEM].codes]
    return {ITEM: View({name: column[kept] for name, column in rows.items()}, ["taken"], [ITEM])}


def traced_views(basis: Basis, part: Part) -> dict[str, View]:
    views = {}
    if basis.is_contest:
        rows = shapes_in(part, basis.judged_bot, in_teams=basis.has_teams)
        views["shape"] = View(rows, SHAPE_COLUMNS, is_of_verdict=True)
    if part.arrow("market", ["game", "value"])["value"].is_valid().to_numpy().any():
        rows = measure_bubbles(mark_bubbles(part.read("market")))
        views["market"] = View(rows, MARKET_COLUMNS)
    return views


def column_views(basis: Basis, part: Part, column: str, by: Sequence[str] = ()) -> dict[str, View]:
    """Give a view of a column of `games` or `seats`. A column of names gives their shares."""
    rows: Columns = columns_in(part, "games")
    if not {column, *by} <= set(rows):
        of_games = {name: rows[name].repeat(basis.players) for name in {column, *by} & set(rows)}
        rows = {**of_games, **seats_of(part)}
        rows = counted_for(by, basis, rows) if column == "win" else rows
    if not isinstance(rows[column], pd.Categorical):
        return {MEASURE: View(rows, [column], by, column == "win" and list(by) == ["seat"])}
    shares = {f"{column}={name}": rows[column] == name for name in rows[column].categories}
    return {MEASURE: View({**rows, **shares}, list(shares), by)}
