"""Conditions, each beside its baseline, with their differences corrected as families."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.cells import MEASURE
from sim.analysis.differences import PAIRED_SUMS, differences, is_clear
from sim.analysis.intervals import arrays
from sim.summary import pairing
from sim.summary.tallying import Tallies
from sim.summary.whole import Summary, tidy

SEAT, BOT, TRACED = "seat", "bot", "traced"  # With MEASURE, the kinds of difference.
TRACED_SHOWN = ["leader_50", "lead_changes", "margin", "bubble", "rad"]
MOST_TRACED = 64  # Conditions whose traced games a report compares unasked.
KEYS = ["condition", "kind", "name"]
TRAITS = ["tests", "is_rate", "is_exact", "by_fair_share"]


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

    @cached_property
    def sums(self) -> pd.DataFrame:
        return self.by_kind(lambda was, now: pairing.tally_pair(was, now, pairing.summary_views))

    @cached_property
    def traced_sums(self) -> pd.DataFrame:
        def tally(before: Summary, after: Summary) -> Tallies:
            if len(self.pairs) > MOST_TRACED:
                return {}
            found = pairing.tally_pair(before, after, pairing.traced_views, traced=True)
            return {TRACED + name: t[t.index.isin(TRACED_SHOWN)] for name, t in found.items()}

        return self.by_kind(tally)

    def by_kind(self, tally: Callable[[Summary, Summary], Tallies]) -> pd.DataFrame:
        """A row for each condition, kind and name: a seat's number, a bot's label or a measure."""
        keys, rows = [], []
        for before, after in self.pairs:
            for view, summed in tally(before, after).items():
                kind = view if view in (SEAT, BOT) else TRACED if TRACED in view else MEASURE
                names = summed.index.get_level_values(-1)
                for name, values in zip(names, summed.to_numpy(), strict=True):
                    keys.append((after.condition.condition, kind, name))
                    rows.append([*values, *traits(before, after, kind, name)])
        columns = [*PAIRED_SUMS, *TRAITS]
        return pd.concat(
            [pd.DataFrame(keys, columns=KEYS), pd.DataFrame(rows, columns=columns, dtype=float)],
            axis=1,
        )

    def estimates(self, sums: pd.DataFrame, families: Any) -> pd.DataFrame:
        """`families` names the family of each row."""
        tests = sums["tests"].groupby(np.asarray(families)).transform("sum").to_numpy()
        family = tests * self.comparisons / max(len(self.pairs), 1)
        is_rate, is_exact, by_fair_share = (sums[name].to_numpy() > 0 for name in TRAITS[1:])
        return differences(sums[PAIRED_SUMS], family, is_rate, is_exact).assign(
            by_fair_share=by_fair_share
        )

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Those of the JSON summary. Seats are one family, bots another, and measures a third."""
        return self.sums[KEYS].join(self.estimates(self.sums, self.sums["kind"]))

    @cached_property
    def changes(self) -> pd.DataFrame:
        """With the traced games' too. One is `clear` only if it is so with all as one family."""
        sums = pd.concat([self.sums, self.traced_sums], ignore_index=True)
        strict = self.estimates(sums, np.zeros(len(sums)))
        return sums[KEYS].join(self.estimates(sums, sums["kind"])).assign(clear=is_clear(strict))

    def of_column(
        self, column: str, by: Sequence[str], *, is_rate: bool, only: object = None
    ) -> pd.DataFrame:
        """One family: a row for each condition and group, or for `only` one group."""
        tallies = {}
        for before, after in self.pairs:
            if column in pairing.SHAPE_COLUMNS + pairing.MARKET_COLUMNS and not after.has(column):
                found = pairing.tally_pair(before, after, pairing.traced_views, traced=True)
                found = {name: t.loc[[column]] for name, t in found.items() if column in t.index}
            else:
                found = pairing.tally_pair(before, after, pairing.column_viewer(column, by))
            for summed in found.values():
                if only is not None:
                    summed = summed[summed.index.get_level_values(-1) == only]
                kind = by[0] if column == "win" and by in ([SEAT], [BOT]) else MEASURE
                own = [
                    traits(before, after, kind, name) for name in summed.index.get_level_values(-1)
                ]
                tallies[after.condition.condition] = summed.assign(
                    tests=[row[0] if only is None else math.ceil(row[0]) for row in own],
                    is_rate=is_rate,
                    is_exact=[row[2] for row in own],
                    by_fair_share=column == "win" and pairing.is_by_fair_share(before, after),
                )
        if not tallies:
            return pd.DataFrame()
        sums = pd.concat(tallies, names=["condition"])
        return self.estimates(sums, np.zeros(len(sums))).reset_index()

    @cached_property
    def widest(self) -> float:
        """How far from its estimate any win rate or difference of win rates may lie."""
        found, is_win = self.differences, self.differences["kind"].isin([SEAT, BOT]).to_numpy()
        estimates = [[found[name].to_numpy()[is_win] for name in ("difference", "low", "high")]]
        for summary in self.summaries:
            for rates in map(arrays, (summary.outcomes.fairness.seats, summary.outcomes.bots)):
                estimates.append([rates["win"], rates["low"], rates["high"]])
        return max(float(np.abs(np.array(ends) - win).max(initial=0)) for win, *ends in estimates)

    @property
    def is_precise(self) -> bool | None:
        """None where no precision was asked for."""
        asked = self.first.experiment.precision
        return None if asked is None else round(100 * self.widest / asked, 9) <= 1

    def as_json(self) -> list[dict[str, Any]]:
        found = {
            tuple(getattr(row, key) for key in KEYS): row for row in self.differences.itertuples()
        }
        conditions = [summary.as_json() for summary in self.summaries]
        for condition in (c for c in conditions if c["condition"] in self.baselines):
            entries = [
                (kind, entry[kind], entry)
                for kind in (SEAT, BOT)
                for entry in condition[f"{kind}s"]
            ]
            entries += [(MEASURE, name, entry) for name, entry in condition["measures"].items()]
            for kind, name, entry in entries:
                row = found.get((condition["condition"], kind, name))
                entry["difference"] = row and difference_as_json(row)
        return conditions


def traits(
    before: Summary, after: Summary, kind: str, name: object
) -> tuple[float, bool, bool, bool]:
    """How many tests a difference is, and whether it is a rate, sure, and against a fair share."""
    is_win, tests, is_sure = kind in (SEAT, BOT), 1.0, False
    by_fair_share = is_win and pairing.is_by_fair_share(before, after)
    sides = [summary.outcomes for summary in (before, after)][by_fair_share:]
    if is_win:
        rates = [side.fairness.seats if kind == SEAT else side.bots for side in sides]
        if all(len(rate) == 2 for rate in rates) and all(side.has_one_win_a_game for side in sides):
            tests = 0.5  # What one of two gains, the other loses.
        is_sure = kind == BOT and all((rate["low"] == rate["high"]).all() for rate in rates)
    is_exact = is_sure or before.play == after.play
    return 0 if is_exact else tests, is_win or name in pairing.TRACED_RATES, is_exact, by_fair_share


def difference_as_json(row: Any) -> dict[str, object]:
    centre = "mean" if row.kind == MEASURE else "win"
    found = {centre: tidy(row.difference), "low": tidy(row.low), "high": tidy(row.high)}
    return {**found, "against": "fair_share"} if row.by_fair_share else {**found}
