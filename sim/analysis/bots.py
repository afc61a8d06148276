"""Bots against one another: who finishes ahead of whom, and a ranking that allows for cycles."""

from functools import partial
from itertools import combinations, permutations
from typing import Any

import numpy as np
import pandas as pd

from sim.analysis.line_ups import bots_by_game
from sim.stats.intervals import of_shares, with_family
from sim.stats.sums import MEASURE, Tallies, sums
from sim.storage.reader import Part

AHEAD = "ahead"


def tally_meetings(part: Part) -> Tallies:
    """Tally every pair of seats with different bots. A tie or an unfinished game counts half."""
    seats = part.read("seats", ["game", "seat", "bot", "rank"])
    finished = part.read("games", ["game", "finished"])["finished"].to_numpy()
    bots, labels = bots_by_game(seats), seats["bot"].cat.categories
    ranks = seats["rank"].to_numpy().reshape(bots.shape) * finished[:, None]
    left, right = np.triu_indices(bots.shape[1], 1)
    game, pair = np.nonzero(bots[:, left] != bots[:, right])
    one, other = bots[game, left[pair]], bots[game, right[pair]]
    lead = np.sign(ranks[game, right[pair]] - ranks[game, left[pair]])
    meetings = {
        "game": seats["game"].to_numpy()[game * bots.shape[1]],
        "bot": pd.Categorical.from_codes(np.minimum(one, other), labels),
        "rival": pd.Categorical.from_codes(np.maximum(one, other), labels),
        AHEAD: 0.5 + np.where(one < other, lead, -lead) / 2,
    }
    return {"meetings": sums(meetings, [AHEAD], ["bot", "rival"])}


def head_to_head(tally: pd.DataFrame) -> pd.DataFrame:
    """Give a row for each bot and rival. A bot `beats` a rival only if luck cannot explain it."""
    one_way = with_family(partial(of_shares, name=AHEAD), tally).droplevel(MEASURE)
    turned = {AHEAD: AHEAD, "low": "high", "high": "low", "family_low": "family_high"}
    back = one_way.assign(**{name: 1 - one_way[source] for name, source in turned.items()})
    both = pd.concat([one_way, back.swaplevel().rename_axis(["bot", "rival"])]).sort_index()
    return both[[AHEAD, "low", "high", "games"]].assign(beats=both["family_low"] > 0.5)


def meeting_matrix(meetings: pd.DataFrame, column: str, labels: list[str], unmet: float) -> Any:
    pairs = pd.MultiIndex.from_product([labels, labels])
    values = meetings[column].astype(float).reindex(pairs, fill_value=unmet).to_numpy(copy=True)
    return values.reshape(len(labels), -1)


def ranking(meetings: pd.DataFrame, labels: list[str]) -> pd.DataFrame:
    """Rank the bots. They share a `tier` unless all of one group clearly beat all of the other.

    The `mix` is the way to draw a bot by lot that no bot beats on average, and a `rating` is how
    often a bot finishes ahead of that draw: Nash averaging (Balduzzi and others, 2018).
    """
    ahead = meeting_matrix(meetings, AHEAD, labels, 0.5)
    low = meeting_matrix(meetings, "low", labels, 0)
    high = meeting_matrix(meetings, "high", labels, 1)
    for bound in (low, high):
        np.fill_diagonal(bound, 0.5)
    mix = unbeaten_mix(ahead - 0.5)
    holds_its_own = reachable(meeting_matrix(meetings, "beats", labels, 0).T == 0)
    tiers = pd.Series(holds_its_own.sum(axis=1)).rank(method="dense", ascending=False)
    table = pd.DataFrame(
        {
            "tier": tiers.to_numpy(int),
            "rating": (ahead @ mix).round(9),
            "low": low @ mix,
            "high": high @ mix,
            "mix": mix,
        },
        pd.Index(labels, name="bot"),
    )
    return table.sort_values(["tier", "rating", "mix"], ascending=[True, False, False])


def unbeaten_mix(edge: Any) -> Any:
    """Find shares p with `edge @ p <= 0`. Only exact ties allow more than one such mix."""
    if (unbeaten := (edge >= 0).all(axis=1)).any():
        return unbeaten / unbeaten.sum()
    from scipy.optimize import linprog  # Slow to import.

    zeros = np.zeros(len(edge))
    return linprog(zeros, edge, zeros, [zeros + 1], [1]).x.clip(0)


def reachable(steps: Any) -> Any:
    """Tell, for each pair of nodes, whether some steps lead from the first to the second."""
    return np.linalg.matrix_power(steps | np.eye(len(steps), dtype=bool), len(steps))


def cycle(meetings: pd.DataFrame, labels: list[str]) -> list[str]:
    """Find three bots that clearly beat one another in a circle, or give an empty list."""
    beats = set(meetings.index[meetings["beats"]])
    for first, *others in combinations(labels, 3):
        for second, third in permutations(others):
            if {(first, second), (second, third), (third, first)} <= beats:
                return [first, second, third]
    return []
