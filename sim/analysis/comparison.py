"""Conditions, each beside its baseline, with their differences corrected as families."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.analysis.outcomes import NO_WINNER
from sim.analysis.pairing import (
    ITEM,
    MARKET_COLUMNS,
    SHAPE_COLUMNS,
    TRACED_RATES,
    Viewer,
    column_views,
    is_by_fair_share,
    item_views,
    summary_views,
    tally_pair,
    traced_views,
)
from sim.analysis.points import POINTS
from sim.analysis.sides import SIDE
from sim.analysis.summary import Summary, tidy
from sim.errors import InputError, quoted
from sim.stats.differences import (
    PAIRED_SUMS,
    PAIRED_SUMS_BY_COPY,
    copies_differ_in_change,
    differences,
    is_clear,
)
from sim.stats.intervals import arrays, copies_differ
from sim.stats.sums import MEASURE, Tallies, has_copies
from sim.storage.chunks import Chunk, by_condition, missing_shards
from sim.storage.reader import Sample
from sim.storage.store import Store

SEAT, BOT, TRACED = "seat", "bot", "traced"  # With SIDE, MEASURE and ITEM, the kinds of difference.
WHO_WINS = SEAT, BOT, SIDE
TRACED_SHOWN = ["leader_50", "lead_changes", "margin", "bubble", "rad"]
MOST_TRACED = 64  # Conditions whose traced games a report compares unasked.
KEYS = ["condition", "kind", "name"]
# A percentage point of a rate counts as much as 5% of a game's length, or 10% of another amount.
WEIGHT_OF_RATE, WEIGHT_OF_LENGTH, WEIGHT_OF_AMOUNT = 5, 1, 0.5

RUN = "run"  # The setting that tells two runs apart.


class Traits(NamedTuple):
    """What a difference's interval depends on, beside its sums."""

    tests: float  # How many it counts for in its family.
    is_rate: bool
    is_exact: bool
    is_one_a_game: bool
    by_fair_share: bool
    swamped: bool


TRAITS = list(Traits._fields)


@dataclass
class Comparison:
    summaries: list[Summary]
    baselines: Mapping[int, Summary]  # By the number of each condition that has one.
    comparisons: int  # In the whole experiment: to load only a few must not narrow an interval.
    missing: int  # Games that a run which was cut short still lacks.
    missing_shards: Sequence[int] = ()

    @property
    def first(self) -> Summary:
        return self.summaries[0]

    @property
    def pairs(self) -> list[tuple[Summary, Summary]]:
        known = (s for s in self.summaries if s.condition.condition in self.baselines)
        return [(self.baselines[summary.condition.condition], summary) for summary in known]

    @property
    def is_between_runs(self) -> bool:
        return self.first.sample.store is not self.summaries[-1].sample.store

    @property
    def ask(self) -> str:
        """Give what the experiment asks about. Two runs are compared in everything."""
        return "" if self.is_between_runs else self.first.experiment.ask

    @cached_property
    def is_for_points(self) -> bool:
        """Tell whether seats and bots are compared by their points, and not by their wins."""
        return all(summary.is_for_points for summary in self.summaries)

    def viewer(self, before: Summary, after: Summary) -> Viewer:
        """Give the viewer of all that the summary has a difference for."""
        have_sides = bool(before.sides and after.sides)
        return partial(
            summary_views,
            with_no_winner=any(
                s.is_contest and s.outcomes.no_winner["count"] for s in (before, after)
            ),
            with_sides=have_sides and not is_by_fair_share(before, after),
            by_points=self.is_for_points,
        )

    @cached_property
    def sums(self) -> pd.DataFrame:
        return self.by_kind(lambda was, now: tally_pair(was, now, self.viewer(was, now)))

    @cached_property
    def traced_sums(self) -> pd.DataFrame:
        def tally(before: Summary, after: Summary) -> Tallies:
            if len(self.pairs) > MOST_TRACED:
                return {}
            tallies = tally_pair(before, after, traced_views, traced=True)
            shown = {TRACED + name: t[t.index.isin(TRACED_SHOWN)] for name, t in tallies.items()}
            if rows := self.swept_rows:
                shown |= tally_pair(before, after, partial(item_views, names=rows), traced=True)
            return shown

        return self.by_kind(tally)

    @property
    def swept_rows(self) -> list[str]:
        """Name the rows whose cells are swept, as TABLE.ROW.COLUMN. Some may be items."""
        sweeps = (name.partition(".")[2] for name in self.first.experiment.sweep)
        return [row for cell in sweeps if (row := cell.rpartition(".")[0])]

    def by_kind(self, tally: Callable[[Summary, Summary], Tallies]) -> pd.DataFrame:
        """Give the sums for each condition, kind and name. A name is that of a seat or the like."""
        keys, rows, by_points = [], [], self.is_for_points
        is_by_copy = any(summary.sample.has_copies for summary in self.summaries)
        columns = PAIRED_SUMS_BY_COPY if is_by_copy else PAIRED_SUMS
        for before, after in self.pairs:
            for view, summed in tally(before, after).items():
                kind = view if view in (*WHO_WINS, ITEM) else TRACED if TRACED in view else MEASURE
                names = summed.index.get_level_values(-1)
                no_copies = [0] * (len(columns) - summed.shape[1])
                for name, values in zip(names, summed.to_numpy(), strict=True):
                    keys.append((after.condition.condition, kind, name))
                    marks = traits(before, after, kind, name, by_points=by_points)
                    rows.append([*values, *no_copies, *marks])
        sums = pd.DataFrame(rows, columns=[*columns, *TRAITS], dtype=float)
        return pd.concat([pd.DataFrame(keys, columns=KEYS), sums], axis=1)

    def estimates(self, sums: pd.DataFrame, families: Any) -> pd.DataFrame:
        """Give the differences with their intervals. `families` names the family of each row."""
        tests = sums["tests"].groupby(np.asarray(families)).transform("sum").to_numpy()
        family = tests * self.comparisons / max(len(self.pairs), 1)
        holds = {name: sums[name].to_numpy() > 0 for name in TRAITS[1:]}
        return differences(
            tally_in(sums), family, holds["is_rate"], holds["is_exact"], holds["is_one_a_game"]
        ).assign(by_fair_share=holds["by_fair_share"], swamped=holds["swamped"])

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Give the summary's differences. Each kind is a family of its own."""
        return self.sums[KEYS].join(self.estimates(self.sums, self.sums["kind"]))

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Give all the differences, including those of the traced games.

        One is `clear` only if it stays so when all of them are taken as one family. Its `size`
        puts it on one scale with the others.
        """
        sums = pd.concat([self.sums, self.traced_sums], ignore_index=True)
        strict = self.estimates(sums, np.zeros(len(sums)))
        clear = is_clear(strict) & ~strict["swamped"]
        rows = sums[KEYS].join(self.estimates(sums, sums["kind"]))
        size = sizes(sums, rows["difference"], self.first.outcomes.switches)
        return rows.assign(clear=clear, size=size)

    def has_changed(self, kind: str, name: object = None) -> bool:
        """Tell whether something of this kind, or the one of this name, has clearly changed."""
        rows = self.changes[self.changes["clear"].astype(bool) & (self.changes["kind"] == kind)]
        return bool(len(rows)) if name is None else bool((rows["name"] == name).any())

    def of_column(
        self, column: str, by: Sequence[str], *, is_rate: bool, only: object = None
    ) -> pd.DataFrame:
        """Give a column's differences as one family, by condition and group, or for `only` one."""
        tallies = {}
        for before, after in self.pairs:
            if column in SHAPE_COLUMNS + MARKET_COLUMNS and not after.has(column):
                views = tally_pair(before, after, traced_views, traced=True)
                views = {name: t.loc[[column]] for name, t in views.items() if column in t.index}
            else:
                views = tally_pair(before, after, partial(column_views, column=column, by=by))
            for summed in views.values():
                if only is not None:
                    summed = summed[summed.index.get_level_values(-1) == only]
                kind = by[0] if column == "win" and by in ([SEAT], [BOT]) else MEASURE
                marks = traits(before, after, kind, column)
                tests = marks.tests if only is None else math.ceil(marks.tests)
                marks = marks._replace(tests=tests, is_rate=is_rate or marks.is_rate)
                tallies[after.condition.condition] = summed.assign(**marks._asdict())
        if not tallies:
            return pd.DataFrame()
        sums = pd.concat(tallies, names=["condition"])
        return self.estimates(sums, np.zeros(len(sums))).reset_index()

    @cached_property
    def reach(self) -> float:
        """Give the furthest that any win rate, or difference of them, may lie from its estimate."""
        return self.furthest(with_disputed=True)

    @cached_property
    def widest(self) -> float:
        """Give the same for those that more games would narrow, because no copies dispute them."""
        return self.furthest(with_disputed=False)

    def furthest(self, *, with_disputed: bool) -> float:
        rows = self.differences
        counts = rows["kind"].isin(WHO_WINS).to_numpy() & (not self.is_for_points)
        if not with_disputed and has_copies(self.sums):
            counts &= ~copies_differ_in_change(tally_in(self.sums))
        estimates = [[rows[name].to_numpy()[counts] for name in ("difference", "low", "high")]]
        for summary in self.summaries:
            outcomes, sides = summary.outcomes, [] if summary.is_for_points else summary.sides[:1]
            for table, is_disputed in (
                *((s.results.rename(columns={"mean": "win"}), s.copies_differ) for s in sides),
                (outcomes.fairness.seats, outcomes.fairness.copies_differ),
                (outcomes.bots, copies_differ(outcomes.wins_by_bot)),
            ):
                if with_disputed or not is_disputed:
                    rates = arrays(table)
                    estimates.append([rates["win"], rates["low"], rates["high"]])
        return max(float(np.abs(np.array(ends) - win).max(initial=0)) for win, *ends in estimates)

    @property
    def is_precise(self) -> bool | None:
        """Tell whether the precision that was asked for is reached. It is None if none was."""
        asked = self.first.experiment.precision
        return None if asked is None else round(100 * self.reach / asked, 9) <= 1

    def as_json(self) -> list[dict[str, Any]]:
        rows = {
            tuple(getattr(row, key) for key in KEYS): row for row in self.differences.itertuples()
        }
        conditions = [summary.as_json() for summary in self.summaries]
        for condition in (c for c in conditions if c["condition"] in self.baselines):
            entries = [(kind, e[kind], e) for kind in (SEAT, BOT) for e in condition[f"{kind}s"]]
            entries += [(MEASURE, name, entry) for name, entry in condition["measures"].items()]
            for kind, name, entry in entries:
                row = rows.get((condition["condition"], kind, name))
                is_points = self.is_for_points and kind != MEASURE
                centre = "mean" if is_points or kind == MEASURE else "win"
                owner = entry[POINTS] if is_points else entry
                owner["difference"] = row and difference_as_json(row, centre)
            for entry in condition["sides"]["results"] if "sides" in condition else ():
                row = rows.get((condition["condition"], SIDE, entry[SIDE]))
                centre = "edge" if self.is_for_points else "win"
                entry["difference"] = row and difference_as_json(row, centre)
        return conditions


def tally_in(sums: pd.DataFrame) -> pd.DataFrame:
    """Take the sums from among keys and traits. A pair with no learned bot has none by copy."""
    return sums[PAIRED_SUMS_BY_COPY].fillna(0) if has_copies(sums) else sums[PAIRED_SUMS]


def sizes(sums: pd.DataFrame, difference: pd.Series, switches: Collection[str]) -> pd.Series:
    """Weigh some differences. That of an amount is relative to its root mean square."""
    kind, name = sums["kind"], sums["name"]
    is_winning, is_item = kind.isin(WHO_WINS), kind == ITEM
    is_weighty = is_winning | (~is_item & name.isin([NO_WINNER, "bubble", *switches]))
    weights = np.select(
        [is_weighty, is_item | name.isin(["rounds", "moves"])],
        [WEIGHT_OF_RATE, WEIGHT_OF_LENGTH],
        WEIGHT_OF_AMOUNT,
    )
    typical = np.sqrt(np.maximum(sums["xx"] / sums["nn"], sums["yy"] / sums["mm"]))
    is_absolute = (is_weighty & (sums["is_rate"] > 0)) | (typical == 0)
    return weights * difference.abs() / typical.mask(is_absolute, 1)


def traits(
    before: Summary, after: Summary, kind: str, name: object, *, by_points: bool = False
) -> Traits:
    """Give the traits of a difference in who wins, or in the named measure."""
    if kind == SIDE:
        marks = traits(before, after, MEASURE, "score" if by_points else "win")
        is_one_test = all(summary.sides[0].are_opposed for summary in (before, after))
        return marks._replace(tests=marks.tests / (1 + is_one_test), is_rate=not by_points)
    if by_points and kind in (SEAT, BOT):
        of_scores = traits(before, after, MEASURE, "score")
        return of_scores._replace(is_rate=False, by_fair_share=is_by_fair_share(before, after))
    is_win, tests, is_sure = kind in (SEAT, BOT) or name == "win", 1.0, False
    by_fair_share = is_win and is_by_fair_share(before, after)
    sides = [summary.outcomes for summary in (before, after)][by_fair_share:]
    if kind in (SEAT, BOT):
        rates = [side.fairness.seats if kind == SEAT else side.bots for side in sides]
        if all(len(rate) == 2 for rate in rates) and all(side.has_one_win_a_game for side in sides):
            tests = 0.5  # What one of two gains, the other loses.
        is_sure = kind == BOT and all((rate["low"] == rate["high"]).all() for rate in rates)
    is_exact = is_sure or before.play == after.play
    is_yes_or_no = name == NO_WINNER or all(name in side.yes_or_no for side in sides)
    source = "score" if name == "margin" else name
    return Traits(
        tests=0 if is_exact else tests,
        is_rate=is_win or is_yes_or_no or name in TRACED_RATES,
        is_exact=is_exact,
        is_one_a_game=is_win and not any(side.may_have_teams for side in sides),
        by_fair_share=by_fair_share,
        swamped=not (is_win or is_exact) and any(source in side.swamped for side in sides),
    )


def difference_as_json(row: Any, centre: str) -> dict[str, object]:
    return {
        centre: tidy(row.difference),
        "low": tidy(row.low),
        "high": tidy(row.high),
        **({"against": "fair_share"} if row.by_fair_share else {}),
        **({"swamped": True} if row.swamped else {}),
    }


def comparison_of(
    store: Store, chunks: Iterable[Chunk], games: range, jobs: int, numbers: set[int] | None = None
) -> Comparison:
    """Compare the conditions with these `numbers`, or all, leaving out any with no games yet."""
    chunks = list(chunks)
    stored, conditions = by_condition(chunks), store.manifest.conditions
    every = [Summary(Sample(store, stored[c.condition], games, jobs), c) for c in conditions]
    wanted = [s for s in every if numbers is None or s.condition.condition in numbers]
    summaries = [summary for summary in wanted if summary.sample.games]
    if not summaries:
        raise InputError(
            f"{quoted(store.as_typed)} holds none of the games numbered {games.start:,} to "
            f"{games.stop - 1:,}. If its run was cut short, repeat that"
        )
    others = range(1, len(every)) if every[0].sample.games else ()
    missing = len(games) * len(wanted) - sum(summary.sample.games for summary in wanted)
    shards = missing_shards(store.manifest, chunks) if missing else []
    return Comparison(summaries, dict.fromkeys(others, every[0]), len(others), missing, shards)


def between(earlier: Comparison, later: Comparison) -> Comparison:
    """Compare each condition of the later run with the earlier one that has the same settings."""
    folders = [str(run.first.sample.store.as_typed) for run in (earlier, later)]
    if folders[0] == folders[1]:
        folders[1] += " again"
    by_settings = {settings_of(summary): summary for summary in reversed(earlier.summaries)}
    matches = [by_settings.get(settings_of(summary)) for summary in later.summaries]
    if len(earlier.summaries) == 1:
        matches = [earlier.first] * len(matches)
    if not any(matches):
        raise InputError(
            f"no condition of {quoted(folders[1])} has the settings of one in "
            f"{quoted(folders[0])}. Compare runs of one experiment, or put a plain run first"
        )

    def renamed(summary: Summary, number: int, folder: str) -> Summary:
        update = {"condition": number, "settings": {RUN: folder} | summary.condition.settings}
        return Summary(summary.sample, summary.condition.model_copy(update=update))

    old = {id(s): renamed(s, n, folders[0]) for n, s in enumerate(earlier.summaries)}
    new = [renamed(s, n, folders[1]) for n, s in enumerate(later.summaries, len(old))]
    baselines = {s.condition.condition: old[id(m)] for s, m in zip(new, matches, strict=True) if m}
    return Comparison(
        [*old.values(), *new], baselines, len(baselines), earlier.missing + later.missing
    )


def settings_of(summary: Summary) -> frozenset[tuple[str, object]]:
    return frozenset(summary.condition.settings.items())
