"""Is a card or faction too strong? Who holds what, and who wins: an association, not an effect."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from sim.analysis import intervals
from sim.analysis.cells import MEASURE
from sim.analysis.sums import where
from sim.reporting.wording import percent, rate
from sim.runs.notes import Finding, Verdict
from sim.studies.audit.bench import Bench
from sim.summary.whole import Summary

STRIKING = 2.5  # Times the tolerance. Winners hold more of most things, so the bar is high.
NOT_PIECES = "bot", "ending"
MOST_DRAWN = 24


def ask(bench: Bench) -> list[Finding]:
    found = [*items(bench, bench.usual.first), *named_columns(bench, bench.usual.first)]
    return found or [bench.finding("note", "The game names no cards, factions or other items.")]


def items(bench: Bench, usual: Summary) -> Iterator[Finding]:
    picks = usual.picks[usual.picks["offered"] > 0]
    if picks.empty:
        return
    takers = where(usual.pick_sums, **{MEASURE: "win"}).droplevel(MEASURE)
    if (takers["games"] > 0).any():
        yield standing_out(bench, takers[takers["games"] > 0], "item", "Seats that take {}")
    least, most = (
        picks.loc[end(picks["pick_rate"])] for end in (pd.Series.idxmin, pd.Series.idxmax)
    )
    answer = (
        f"When offered, {most.name} is taken most, {rate(most, 'pick_rate')} of the time, and "
        f"{least.name} least, {rate(least, 'pick_rate')}."
    )
    estimate = least[["pick_rate", "low", "high"]]
    yield bench.finding("note", answer, bench.usual.command, estimate, f"{least.name}'s pick rate")


def named_columns(bench: Bench, usual: Summary) -> Iterator[Finding]:
    """In a contest, what a whole game shares cannot go with winning."""
    of_seats = usual.sample.store.read("seats", None, None).column_names
    for column, kind in usual.columns.items():
        is_own = column in of_seats or not bench.is_contest
        if pa.types.is_dictionary(kind) and is_own and column not in NOT_PIECES:
            tally = usual.win_sums([column]).droplevel(MEASURE)
            if len(tally) > 1:
                yield standing_out(bench, tally, column, f"Seats whose {column} is {{}}")


def standing_out(bench: Bench, tally: pd.DataFrame, what: str, holders: str) -> Finding:
    """The one that is surely furthest from the holders' mean."""
    rates, mean = intervals.win_rates(tally, len(tally)), tally["x"].sum() / tally["n"].sum()
    edges = rates[["win", "low", "high"]] - mean
    surely = pd.concat([edges["low"], -edges["high"]], axis=1).max(axis=1)
    name, bar = surely.idxmax(), STRIKING * bench.tolerance
    drawn = rates.loc[surely.nlargest(MOST_DRAWN).index].sort_values("win", ascending=False)
    bench.draw(
        f"Win rate by {what}: an association",
        "Win rate, with 95% intervals that hold together",
        {"": drawn[["win", "low", "high"]]},
        (mean, "their mean"),
        is_share=True,
    )
    verdict: Verdict = "fine" if edges.abs().max(axis=None) < bar else "undecided"
    opening = f"No {what} {'stands' if verdict == 'fine' else 'surely stands'} out."
    if surely[name] > bar:
        verdict = "suspect"
        opening = f"The {what} {name} may be too {'strong' if edges['win'][name] > 0 else 'weak'}."
    answer = (
        f"{opening} {holders.format(name)} win {rate(rates.loc[name])}, against {percent(mean)} "
        f"for the mean {what}. That is an association, and may not be its effect."
    )
    measure = f"{name}'s win rate less the mean"
    return bench.finding(verdict, answer, bench.usual.command, edges.loc[name], measure)
