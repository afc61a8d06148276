"""The games of a run that are worth reading."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.analysis.bubbles import mark_bubbles, measure_bubbles
from sim.analysis.lead import deficits, is_won_outright, winners_lead
from sim.stats.sums import BEST, MERIT, Tallies, names_of
from sim.storage.reader import Part, columns_in

NOTABLE_KINDS = "longest", "closest", "comeback", "bubble", "unfinished"
LONGEST, CLOSEST, COMEBACK, BUBBLE, UNFINISHED = NOTABLE_KINDS


class Notable(NamedTuple):
    game: int
    size: float  # Rounds, the margin, the winner's deficit, RAD, or moves.


def notable_games(tallies: Tallies) -> dict[str, Notable]:
    """Give the best game of each kind. Comebacks and bubbles are sought in traced games only.

    If games are equally notable, the first is chosen.
    """
    best = tallies["notable"]
    return {
        kind: Notable(int(best["game"][kind]), float(merit(kind, best[MERIT][kind])))
        for kind in NOTABLE_KINDS
        if kind in best.index
    }


def merit(kind: str, size: Any) -> Any:
    return -size if kind == CLOSEST else size


def tally_notable(part: Part, *, is_contest: bool) -> Tallies:
    games = columns_in(part, "games")
    numbers, finished = games["game"], games["finished"]
    lists = {
        LONGEST: (numbers[finished], games["rounds"][finished]),
        UNFINISHED: (numbers[~finished], games["moves"][~finished]),
    }
    if is_contest:
        seats = part.arrow("seats")
        scores, wins = (seats[n].to_numpy().reshape(len(numbers), -1) for n in ("score", "win"))
        is_outright = is_won_outright(wins)
        lists[CLOSEST] = numbers[is_outright], winners_lead(scores, wins)[is_outright]
        if part.is_traced:
            behind = deficits(part.read("rounds"), numbers, wins) * is_outright
            lists[COMEBACK] = numbers[behind > 0], behind[behind > 0]
    if part.is_traced and (market := part.read("market"))["value"].notna().any():
        series = measure_bubbles(mark_bubbles(market)).query("bubble == 1")
        lists[BUBBLE] = series["game"].to_numpy(), series["rad"].to_numpy()
    best = {kind: np.argmax(merit(kind, sizes)) for kind, (_, sizes) in lists.items() if len(sizes)}
    rows = [(merit(kind, lists[kind][1][at]), lists[kind][0][at]) for kind, at in best.items()]
    return {
        "notable": pd.DataFrame(np.array(rows, float).reshape(-1, 2), names_of(tuple(best)), BEST)
    }
