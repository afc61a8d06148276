"""Each faction's win rate, and how it fares against each other one, less the seats' edge."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from sim.config.factions import Factions
from sim.config.game_info import is_contest
from sim.stats.estimate import Estimate
from sim.studies.worth.bench import Bench
from sim.studies.worth.trials import Outcome, Trial, Trials

MATCH_UPS, ALL_TABLES = 40, 4  # The stage of the trials, and their least share of the usual games.
Verdict = Literal["strong", "fine", "weak", "undecided"]


class Standing(NamedTuple):
    result: Estimate  # Its win rate, or whatever else the gauge measures.
    edge: Estimate  # Over the median faction, which one strong faction does not move.
    verdict: Verdict
    ahead_of: dict[str, Estimate]


def whole_table(bench: Bench, table: str, column: str, adapts: bool) -> Outcome:
    player = bench.adapted(bench.usual, in_every_seat=True, share=0.5) if adapts else bench.usual
    match = bench.match.varied(bench.match.rules, [player.player])
    rows = match.play(bench.seed, bench.numbers.start, np.zeros((bench.games, bench.players), int))
    if not table:
        return {"seats": rows.seats}
    own = rows.seat_columns if table == "seats" else rows.game_columns[:, None]
    return {"seats": rows.seats, "factions": np.broadcast_to(own[column], rows.seats.shape)}


def seats_played(trials: Trials, factions: Factions) -> pd.DataFrame:
    """Give a row for each seat of each game, at each table."""
    tables, planned = factions.tables(trials.game, trials.base), {}
    for number, changes in enumerate(tables):
        experiment = trials.with_rules(changes)
        is_new = experiment.rules != trials.base.rules or bool(tables[1:])
        arguments, is_divisible = (
            (factions.table, factions.name, is_new),
            not (is_new and trials.adapts),
        )
        games = max(ALL_TABLES, 2 * len(factions.values)) / len(tables)
        planned[number] = Trial(experiment, whole_table, arguments, MATCH_UPS, games, is_divisible)
    parts = []
    for number, outcome in trials.carry_out(f"Playing each {factions.name}.", planned).items():
        seats = outcome["seats"]
        game, seat = np.indices(seats.shape).reshape(2, -1)
        if factions.table:
            names = pd.Series(outcome["factions"].ravel()).map(factions.in_column)
        else:
            names = np.array(planned[number].experiment.rules[factions.name])[seat]
        result = seats[trials.gauge.column].ravel() / trials.gauge.whole
        facts = {"game": game, "seat": seat, "rank": seats["rank"].ravel(), "result": result}
        parts.append(pd.DataFrame({"table": number, "faction": names, **facts}))
    return pd.concat(parts, ignore_index=True)


def standings(trials: Trials, factions: Factions) -> dict[str, Standing]:
    """Judge each faction against the median one, with the strongest first."""
    seats = seats_played(trials, factions)
    # Each seat's edge is fitted beside the factions', since a faction may always have one seat.
    seats["result"] -= seat_edges(seats, "result", seats["faction"], seats["seat"])
    games = pd.Index(np.unique(seats["game"]))
    results = {str(name): by_game(rows, "result", games) for name, rows in seats.groupby("faction")}
    order = sorted(results, key=lambda name: -results[name].mean())
    middle = (results[order[len(order) // 2]] + results[order[(len(order) - 1) // 2]]) / 2
    rates = trials.estimates(results, len(results))
    edges = trials.estimates({name: each - middle for name, each in results.items()}, len(results))
    ahead = match_ups(trials, seats, games) if is_contest(trials.game, trials.base.players) else {}
    return {
        name: Standing(
            within_limits(rates[name]) if trials.gauge.column == "win" else rates[name],
            edges[name],
            verdict_on(edges[name], trials.tolerance),
            {other: ahead[name, other] for other in order if (name, other) in ahead},
        )
        for name in order
    }


def seat_edges(rows: pd.DataFrame, value: str, factions: pd.Series, seats: pd.Series) -> Any:
    """Give each row its seat's edge, by least squares. Where the two coincide, that is none."""
    cells = rows[value].groupby([factions.to_numpy(), seats.to_numpy()]).agg(["mean", "size"])
    of_faction, of_seat = (pd.get_dummies(cells.index.get_level_values(n)) for n in range(2))
    roots = np.sqrt(cells["size"].to_numpy())[:, None]
    own = roots * of_faction.to_numpy(float)
    left = np.eye(len(cells)) - own @ np.linalg.pinv(own)  # What the factions cannot explain.
    design = (left @ (roots * of_seat.to_numpy(float))).round(6)
    fitted = np.linalg.lstsq(design, left @ (roots[:, 0] * cells["mean"].to_numpy()), 1e-6)[0]
    edges = seats.map(dict(zip(of_seat.columns, fitted, strict=True)))
    return edges - edges.mean()


def by_game(rows: pd.DataFrame, value: str, games: pd.Index) -> pd.Series:
    """Give a value for each game, whose mean and its error are those of the rows.

    Rows with one game's number have the same luck, so together they are one observation.
    """
    mean = rows[value].mean()
    excess = (rows[value] - mean).groupby(rows["game"]).sum().reindex(games, fill_value=0)
    return mean + excess * len(games) / len(rows)


def match_ups(
    trials: Trials, seats: pd.DataFrame, games: pd.Index
) -> dict[tuple[str, str], Estimate]:
    """Give how often one faction finishes ahead of another. A tie counts as half."""
    pairs = seats.merge(seats, on=["table", "game"], suffixes=("", "_other"))
    pairs = pairs[pairs["faction"] != pairs["faction_other"]].copy()
    if pairs.empty:
        return {}
    pairs["ahead"] = (1 + np.sign(pairs["rank_other"] - pairs["rank"])) / 2
    who = pairs.groupby(["faction", "faction_other"]).ngroup()
    pairs["ahead"] -= seat_edges(
        pairs, "ahead", who, pairs.groupby(["seat", "seat_other"]).ngroup()
    )
    samples = {
        (one, other): by_game(rows, "ahead", games)
        for (one, other), rows in pairs.groupby(["faction", "faction_other"])
        if one < other
    }
    ahead = trials.estimates(samples, len(samples))
    ahead |= {(other, one): 1 - rate for (one, other), rate in ahead.items()}
    return {pair: within_limits(rate) for pair, rate in ahead.items()}


def within_limits(rate: Estimate) -> Estimate:
    return Estimate(*(min(max(end, 0), 1) for end in rate))


def verdict_on(edge: Estimate, tolerance: float) -> Verdict:
    if edge.low > tolerance or edge.high < -tolerance:
        return "strong" if edge.value > 0 else "weak"
    return "fine" if -2 * tolerance < edge.low and edge.high < 2 * tolerance else "undecided"
