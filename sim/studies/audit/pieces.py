"""Is a card or faction too strong? Who holds what, and who wins: an association, not an effect."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from sim.analysis import intervals
from sim.analysis.cells import MEASURE
from sim.analysis.sums import where
from sim.reporting.wording import listed, percent, rate
from sim.runs.notes import Finding, Verdict
from sim.studies.audit.bench import Bench
from sim.summary.whole import Summary

STRIKING = 2.5  # Times the tolerance. Winners hold more of most things, so the bar is high.
NOT_PIECES = "bot", "ending"
MOST_DRAWN, MOST_LISTED = 24, 40


def ask(bench: Bench) -> list[Finding]:
    found = [*items(bench, bench.usual.first), *named_columns(bench, bench.usual.first)]
    return found or [bench.finding("note", "The game names no cards, factions or other items.")]


def items(bench: Bench, usual: Summary) -> Iterator[Finding]:
    if usual.picks.empty:
        return
    takers = where(usual.pick_sums, **{MEASURE: "win"}).droplevel(MEASURE)
    yield standing_out(bench, takers, usual.sample.traced, "item", "Seats that take {}")
    picks = usual.picks[usual.picks["offered"] > 0]
    if picks.empty:
        return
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
                table = "seats" if column in of_seats else "games"
                names = usual.sample.parts[0].read(table, [column])[column].cat.categories
                tally = tally.rename(str).reindex(list(names), fill_value=0)
                holders = f"Seats whose {column} is {{}}"
                yield standing_out(bench, tally, usual.sample.games, column, holders)


def standing_out(bench: Bench, tally: pd.DataFrame, games: int, what: str, holders: str) -> Finding:
    """The one that is surely furthest from the holders' mean. `tally` is of so many `games`."""
    if bench.column != "win":
        answer = f"Win rates cannot judge any {what}: the table nearly always wins, or never."
        return bench.finding("undecided", answer, bench.usual.command)
    unseen, tally = blind_spots(bench, tally, games, what), tally[tally["games"] > 0]
    if tally.empty:
        return bench.finding("undecided", " ".join(unseen))
    in_teams = bench.usual.first.outcomes.may_have_teams
    rates = intervals.win_rates(tally, len(tally), in_teams=in_teams)
    mean = tally["x"].sum() / tally["n"].sum()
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
    figure = (
        f"{holders.format(name)} win {rate(rates.loc[name])}, against {percent(mean)} for the mean "
        f"{what}. That is an association, and may not be its effect."
    )
    is_level = edges.abs().max(axis=None) < bar
    level = f"No {'other ' * bool(unseen)}{what} {'' if is_level else 'surely '}stands out."
    verdict: Verdict = "fine" if is_level and not unseen else "undecided"
    sentences = [*unseen, level, figure]
    if surely[name] > bar:
        how = "strong" if edges["win"][name] > 0 else "weak"
        verdict, sentences = "suspect", [f"The {what} {name} may be too {how}.", figure, *unseen]
    measure = f"{name}'s win rate less the mean"
    return bench.finding(verdict, " ".join(sentences), "", edges.loc[name], measure)


def blind_spots(bench: Bench, tally: pd.DataFrame, games: int, what: str) -> list[str]:
    """Sentences on those that nobody held, or so many that their win rate could not stand out."""
    held, usual_win = tally[tally["games"] > 0], bench.usual.first.outcomes.mean_win
    # Rivals share a game's win, and partners have it or lack it together.
    seats = bench.base.players * (held["games"] if bench.is_contest else games)
    most = usual_win * seats / held["n"]
    groups = {
        "Nobody took" if what == "item" else "No seat had": tally.index[tally["games"] == 0],
        "Nearly all at the table had": held.index[most - usual_win < STRIKING * bench.tolerance],
    }
    kind = "items" if what == "item" else f"values of {what}"
    return [
        f"{who} {len(names)} of the {len(tally)} {kind}, so win rates cannot judge these: "
        f"{listed(names, MOST_LISTED)}."
        for who, names in groups.items()
        if len(names)
    ]
