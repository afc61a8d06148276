"""Two conditions' rows, game beside game, added up into the sums from which differences follow."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from sim.analysis import bubbles, shape
from sim.analysis.cells import MEASURE
from sim.analysis.differences import paired_sums
from sim.analysis.line_ups import MIXED, SOLE_BOT, with_sole_bot
from sim.runs.sample import Part, in_threads, side_by_side
from sim.summary import contests
from sim.summary.outcomes import measures_in
from sim.summary.tallying import Tallies, total_of
from sim.summary.whole import Summary

SHAPE_COLUMNS = [*shape.MEASURES, *shape.LEADER_WINS.values()]
MARKET_COLUMNS = ["bubble", *bubbles.SIZES]
TRACED_RATES = ["bubble", *shape.LEADER_WINS.values()]


class View(NamedTuple):
    """Some of a part's rows, and what to take the means of."""

    rows: pd.DataFrame
    values: Sequence[str]
    by: Sequence[str] = ()


Viewer = Callable[[Summary, Part], dict[str, View]]


def is_paired(before: Summary, after: Summary) -> bool:
    return before.experiment.seed == after.experiment.seed


def is_by_fair_share(before: Summary, after: Summary) -> bool:
    """Seat 2 of two is no match for seat 2 of three, so win rates face their own fair share."""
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
            was = {name: view for name, view in was.items() if "win" not in view.values}
            was |= {name: fair_shares(view) for name, view in now.items() if "win" in view.values}
        found = {}
        for name, view in (was | now).items():
            old, new = (side.get(name) or view._replace(rows=view.rows[:0]) for side in (was, now))
            if values := [value for value in new.values if value in old.values]:
                found[name] = paired_sums(old.rows, new.rows, values, view.by)
        return found

    summed = total_of(in_threads(tally, pairs, after.sample.jobs))
    return {name: rows[(rows["n"] > 0) & (rows["m"] > 0)] for name, rows in summed.items()}


def fair_shares(view: View) -> View:
    """The same rows, had every seat won its share of each game."""
    return view._replace(
        rows=view.rows.assign(win=view.rows["(share)"].where(view.rows["win"].notna()))
    )


def seats_of(part: Part) -> pd.DataFrame:
    seats = with_sole_bot(part.read("seats"))
    wins = seats["win"].to_numpy().reshape(len(part.games), -1)
    return seats.assign(
        **{"(share)": (np.einsum("ij->i", wins) / wins.shape[1]).repeat(wins.shape[1])}
    )


def counted_for(by: Sequence[str], summary: Summary, seats: pd.DataFrame) -> pd.DataFrame:
    """By seat or by bot alone, wins count only in the games that the summary takes for those."""
    found = summary.outcomes
    if list(by) == ["seat"] and found.fairness.bot:
        counts = seats[SOLE_BOT] == found.fairness.bot
    elif list(by) == ["bot"]:
        bots = seats["bot"].array
        counts = seats[MIXED] | ~bots.categories.isin(found.bots_in_company)[bots.codes]
    else:
        return seats
    return seats if counts.all() else seats.assign(win=np.where(counts, seats["win"], np.nan))


def summary_views(summary: Summary, part: Part) -> dict[str, View]:
    """All that the JSON summary has a difference for."""
    games, seats = part.read("games"), seats_of(part)
    views = {by: View(counted_for([by], summary, seats), ["win"], [by]) for by in ("seat", "bot")}
    return views | {
        "games": View(games, measures_in(games)),
        "seats": View(seats, measures_in(seats)),
    }


def traced_views(summary: Summary, part: Part) -> dict[str, View]:
    views = {}
    if summary.is_contest:
        rows = contests.shapes(part, summary.outcomes.fairness.bot)
        views["shape"] = View(rows, SHAPE_COLUMNS)
    if part.arrow("market", ["game", "value"])["value"].is_valid().to_numpy().any():
        rows = bubbles.measure_bubbles(bubbles.mark_bubbles(part.read("market")))
        views["market"] = View(rows, MARKET_COLUMNS)
    return views


def column_viewer(column: str, by: Sequence[str]) -> Viewer:
    """For any column of `games` or `seats`. Each value of a column of names gets its share."""

    def views(summary: Summary, part: Part) -> dict[str, View]:
        rows = games = part.read("games")
        if not {column, *by} <= set(games):
            rows = seats_of(part)
            rows = rows if {column, *by} <= set(rows) else rows.merge(games)
            rows = counted_for(by, summary, rows) if column == "win" else rows
        if not isinstance(rows[column].dtype, pd.CategoricalDtype):
            return {MEASURE: View(rows, [column], by)}
        shares = {f"{column}={name}": rows[column] == name for name in rows[column].cat.categories}
        return {MEASURE: View(rows.assign(**shares), list(shares), by)}

    return views
