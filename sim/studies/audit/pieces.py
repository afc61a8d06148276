"""Is a card or faction too strong? Who holds what, and who wins: an association, not an effect."""

from collections.abc import Iterator

import pandas as pd
import pyarrow as pa

from sim.analysis.summary import Summary
from sim.reporting.format import listed, percent, rate
from sim.stats import intervals
from sim.stats.sums import MEASURE, where
from sim.storage.study_files import Finding, Verdict
from sim.studies.audit.context import AuditContext

STRIKING = 2.5  # Times the tolerance. Winners hold more of most things, so the bar is high.
NOT_PIECES = "bot", "ending"
MOST_DRAWN, MOST_LISTED = 24, 40


def ask(context: AuditContext) -> list[Finding]:
    findings = [*items(context, context.usual.first), *named_columns(context, context.usual.first)]
    return findings or [
        context.finding("note", "The game names no cards, factions or other items.")
    ]


def items(context: AuditContext, usual: Summary) -> Iterator[Finding]:
    if usual.picks.empty:
        return
    takers = where(usual.pick_sums, **{MEASURE: "win"}).droplevel(MEASURE)
    yield standing_out(context, takers, usual.sample.traced, "item", "Seats that take {}")
    picks = usual.picks[usual.picks["offered"] > 0]
    if picks.empty:
        return
    least, most = picks.loc[picks["pick_rate"].idxmin()], picks.loc[picks["pick_rate"].idxmax()]
    answer = (
        f"When offered, {most.name} is taken most, {rate(most, 'pick_rate')} of the time, and "
        f"{least.name} least, {rate(least, 'pick_rate')}."
    )
    estimate = least[["pick_rate", "low", "high"]]
    yield context.finding(
        "note", answer, context.usual.command, estimate, f"{least.name}'s pick rate"
    )


def named_columns(context: AuditContext, usual: Summary) -> Iterator[Finding]:
    """Judge each column of names. In a contest, skip those that a whole game's seats share."""
    of_seats = usual.sample.store.read("seats", None, None).column_names
    for column, kind in usual.columns.items():
        is_own = column in of_seats or not context.is_contest
        if pa.types.is_dictionary(kind) and is_own and column not in NOT_PIECES:
            tally = usual.win_sums([column]).droplevel(MEASURE)
            if len(tally) > 1:
                table = "seats" if column in of_seats else "games"
                names = usual.sample.parts[0].read(table, [column])[column].cat.categories
                tally = tally.rename(str).reindex(list(names), fill_value=0)
                holders = f"Seats whose {column} is {{}}"
                yield standing_out(context, tally, usual.sample.games, column, holders)


def standing_out(
    context: AuditContext, tally: pd.DataFrame, games: int, what: str, holders: str
) -> Finding:
    """Judge the piece whose win rate is surely furthest from the mean, over so many `games`."""
    if context.column != "win":
        is_for_points = context.game.goal == "points"
        why = "points are the goal" if is_for_points else "the table nearly always wins, or never"
        answer = f"Win rates cannot judge any {what}: {why}."
        return context.finding("undecided", answer, context.usual.command)
    unseen, tally = blind_spots(context, tally, games, what), tally[tally["games"] > 0]
    if tally.empty:
        return context.finding("undecided", unseen)
    in_teams = context.usual.first.outcomes.may_have_teams
    rates = intervals.win_rates(tally, len(tally), in_teams=in_teams)
    mean = tally["x"].sum() / tally["n"].sum()
    edges = rates[["win", "low", "high"]] - mean
    surely = pd.concat([edges["low"], -edges["high"]], axis=1).max(axis=1)
    name, bar = surely.idxmax(), STRIKING * context.tolerance
    drawn = rates.loc[surely.nlargest(MOST_DRAWN).index].sort_values("win", ascending=False)
    context.draw(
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
    return context.finding(verdict, sentences, "", edges.loc[name], measure)


def blind_spots(context: AuditContext, tally: pd.DataFrame, games: int, what: str) -> list[str]:
    """Name the pieces that nobody held, or that so many held that they could not stand out."""
    held, usual_win = tally[tally["games"] > 0], context.usual.first.outcomes.mean_win
    # Rivals share a game's win, and partners have it or lack it together.
    seats = context.base.players * (held["games"] if context.is_contest else games)
    most = usual_win * seats / held["n"]
    groups = {
        "Nobody took" if what == "item" else "No seat had": tally.index[tally["games"] == 0],
        "Nearly all at the table had": held.index[most - usual_win < STRIKING * context.tolerance],
    }
    kind = "items" if what == "item" else f"values of {what}"
    return [
        f"{who} {len(names)} of the {len(tally)} {kind}, so win rates cannot judge these: "
        f"{listed(names, MOST_LISTED)}."
        for who, names in groups.items()
        if len(names)
    ]
