"""What a report leads with: what was asked about, or else what changed most."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
import pyarrow as pa

from sim.analysis.comparison import BOT, KEYS, SEAT, TRACED, WHO_WINS, Comparison
from sim.analysis.outcomes import NO_WINNER
from sim.analysis.pairing import (
    ITEM,
    MARKET_COLUMNS,
    SHAPE_COLUMNS,
    TRACED_RATES,
    Basis,
    View,
    Viewer,
    column_views,
    item_views,
    tally_pair,
    totals_of,
    traced_views,
)
from sim.analysis.sides import SIDE
from sim.analysis.summary import Summary
from sim.config.schema import BOTS, SEATS, WIN
from sim.stats import intervals
from sim.stats.differences import is_clear
from sim.stats.sums import MEASURE, Tallies, by_copy, sums
from sim.storage.reader import Part
from sim.storage.tables import OVERRULED
from sim.storage.totals import Tally, Total


@dataclass
class Subject:
    """The seats, the bots or the sides; or else one measure or item, which has a `name`."""

    comparison: Comparison
    kind: str
    name: str = ""
    is_asked: bool = False

    @property
    def is_traced(self) -> bool:
        return self.kind in (TRACED, ITEM)

    @property
    def has_names(self) -> bool:
        """Tell whether it is a column of names, each of which has its share."""
        kind = self.comparison.first.columns.get(self.name)
        return self.kind == MEASURE and kind is not None and pa.types.is_dictionary(kind)

    @property
    def is_rate(self) -> bool:
        rates = NO_WINNER, *TRACED_RATES, *self.comparison.first.outcomes.switches
        return self.has_names or (self.kind != ITEM and self.name in rates)

    @property
    def viewer(self) -> Viewer:
        if self.kind == ITEM:
            return partial(item_views, names=[self.name])
        return partial(column_views if self.kind == MEASURE else traced_view, column=self.name)

    def total_in(self, summary: Summary) -> Total:
        tally = Tally(partial(tally_view, self.viewer, Basis.of(summary)))
        return Total(tally, [summary.sample], self.is_traced)

    @cached_property
    def means(self) -> dict[int, pd.DataFrame]:
        """Give the mean, low and high of a measure or an item, in each condition that has it."""
        each = {s.condition.condition: self.means_in(s) for s in self.comparison.summaries}
        return {number: rows[["mean", "low", "high"]] for number, rows in each.items() if len(rows)}

    def means_in(self, summary: Summary) -> pd.DataFrame:
        outcomes = summary.outcomes
        if self.name == NO_WINNER:
            return outcomes.no_winner.rename({"share": "mean"}).to_frame(self.name).T
        if self.kind == MEASURE and not self.has_names:
            return outcomes.measures[outcomes.measures.index == self.name]
        summed = self.total_in(summary).added_up().get(MEASURE)
        if summed is None:
            return pd.DataFrame()
        summed = summed[summed["n"] > 0]
        means = intervals.means(summed, is_rate=self.is_rate)
        return means.set_axis(summed.index.get_level_values(-1).astype(str))

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Give its differences. What was asked about beforehand is a family of its own."""
        comparison = self.comparison
        if not self.is_asked:
            rows = comparison.changes
            return rows[(rows["kind"] == self.kind) & (rows["name"] == self.name)]
        summed = comparison.by_kind(
            lambda before, after: tally_pair(before, after, self.viewer, traced=self.is_traced)
        )
        summed = summed.assign(is_rate=np.maximum(summed["is_rate"], self.is_rate))
        rows = summed[KEYS].join(comparison.estimates(summed, np.zeros(len(summed))))
        return rows.assign(clear=is_clear(rows) & ~rows["swamped"])


def traced_view(basis: Basis, part: Part, column: str) -> dict[str, View]:
    for view in traced_views(basis, part).values():
        if column in view.values:
            return {TRACED: view._replace(values=[column])}
    return {}


def tally_view(viewer: Viewer, basis: Basis, part: Part) -> Tallies:
    for view in viewer(basis, part).values():
        with by_copy(basis.has_copies_in(view)):
            return {MEASURE: sums(view.rows, view.values, view.by)}
    return {}


def further_totals(comparison: Comparison) -> list[Total]:
    """List what a report adds up over all games once it knows each condition's usual tallies."""
    totals = [t for pair in comparison.pairs for t in totals_of(*pair, comparison.viewer(*pair))]
    first, ask = comparison.first, comparison.ask
    if first.has(ask) and ask not in (WIN, first.manifest.game_info.sides):
        asked = Subject(comparison, MEASURE, ask)
        totals += [total for pair in comparison.pairs for total in totals_of(*pair, asked.viewer)]
        totals += map(asked.total_in, comparison.summaries if asked.has_names else ())
    return totals


def subject_of(comparison: Comparison) -> Subject | None:
    """Choose what to lead with. It is None if there are conditions, and nothing differs."""
    if asked := asked_subject(comparison):
        return asked
    if not comparison.pairs or len(comparison.summaries) == 1:
        return Subject(comparison, who_wins(comparison))
    changed = notable_changes(comparison)
    players = {summary.condition.players for summary in comparison.summaries}
    have_sides_moved = (changed["kind"] == SIDE).any() or len(players) > 1
    has_new_sides = len({bool(summary.sides) for summary in comparison.summaries}) > 1
    if who_wins(comparison) == SIDE and (have_sides_moved or has_new_sides or changed.empty):
        return Subject(comparison, SIDE)
    if changed.empty:
        return None
    kind, name = changed.iloc[0][["kind", "name"]]
    return Subject(comparison, kind, "" if kind in WHO_WINS else name)


def asked_subject(comparison: Comparison) -> Subject | None:
    """Give what the experiment asks about, unless its games have no figures for that."""
    summaries, ask = comparison.summaries, comparison.ask
    if not ask:
        return None
    if any(summary.sides and summary.sides[0].column == ask for summary in summaries):
        return Subject(comparison, SIDE, is_asked=True)
    if ask == WIN:
        return Subject(comparison, who_wins(comparison), is_asked=True)
    if comparison.first.has(ask):
        kind = MEASURE
    elif ask == SEATS:
        return Subject(comparison, SEAT, is_asked=True) if has_seats_judged(comparison) else None
    elif ask == BOTS:
        return Subject(comparison, BOT, is_asked=True) if has_rivals(comparison) else None
    else:
        kind = TRACED if ask in SHAPE_COLUMNS + MARKET_COLUMNS else ITEM
    subject = Subject(comparison, kind, ask, is_asked=True)
    return subject if subject.means else None


def who_wins(comparison: Comparison) -> str:
    """Tell whose wins matter most: those of the sides or else the seats, if they are judged."""
    if any(summary.sides and summary.sides[0].verdict for summary in comparison.summaries):
        return SIDE
    return SEAT if has_seats_judged(comparison) else BOT


def has_seats_judged(comparison: Comparison) -> bool:
    """Tell whether the seats have a verdict or, where they do not compete, the table a win rate."""
    return any(s.outcomes.judged.verdict or not s.is_contest for s in comparison.summaries)


def has_rivals(comparison: Comparison) -> bool:
    return any(summary.outcomes.has_mixed_tables for summary in comparison.summaries)


def notable_changes(comparison: Comparison) -> pd.DataFrame:
    """Give the clear changes, largest first, less those that only echo another."""
    rows, summaries = comparison.changes, comparison.summaries
    rows = rows[rows["clear"].astype(bool) & ~rows["by_fair_share"]]
    is_measure = rows["kind"] == MEASURE
    are_seats_in_teams = any(s.sides and s.outcomes.has_teams for s in summaries)
    is_echo = (rows["kind"] == BOT) & (not has_rivals(comparison))
    is_echo |= (rows["kind"] == SEAT) & (are_seats_in_teams or not has_seats_judged(comparison))
    is_echo |= is_measure & (rows["name"] == "moves") & (rows["name"] == "rounds").any()
    is_echo |= is_measure & (rows["name"] == OVERRULED)
    rows = rows if is_echo.all() else rows[~is_echo]
    return rows.iloc[(-rows["size"].round(9)).argsort(kind="stable")]
