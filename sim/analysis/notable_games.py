"""The games of a run that are worth reading."""

from typing import Any, NamedTuple

import numpy as np

from sim.analysis.bubbles import mark_bubbles, measure_bubbles
from sim.analysis.lead import deficits, is_won_outright, margins
from sim.analysis.summary import Summary
from sim.storage.reader import Part

NOTABLE_KINDS = "longest", "closest", "comeback", "bubble", "unfinished"
LONGEST, CLOSEST, COMEBACK, BUBBLE, UNFINISHED = NOTABLE_KINDS


class Notable(NamedTuple):
    game: int
    size: float  # Rounds, the margin, the winner's deficit, RAD, or moves.


def notable_games(summary: Summary) -> dict[str, Notable]:
    """Find the best game of each kind. Comebacks and bubbles are sought in traced games only.

    If games are equally notable, the first is chosen.
    """
    best: dict[str, Notable] = {}
    is_contest = summary.is_contest
    for candidates in summary.sample.map(lambda part: notable_in(part, is_contest)):
        for kind, game in candidates.items():
            if kind not in best or merit(kind, game.size) > merit(kind, best[kind].size):
                best[kind] = game
    return {kind: best[kind] for kind in NOTABLE_KINDS if kind in best}


def merit(kind: str, size: Any) -> Any:
    return -size if kind == CLOSEST else size


def notable_in(part: Part, is_contest: bool) -> dict[str, Notable]:
    games = part.read("games", ["game", "rounds", "moves", "finished"])
    numbers, finished = games["game"].to_numpy(), games["finished"].to_numpy()
    lists = {
        LONGEST: (numbers[finished], games["rounds"].to_numpy()[finished]),
        UNFINISHED: (numbers[~finished], games["moves"].to_numpy()[~finished]),
    }
    if is_contest:
        seats = part.read("seats", ["game", "score", "win"])
        scores, wins = (seats[name].to_numpy().reshape(len(games), -1) for name in ("score", "win"))
        is_outright = is_won_outright(wins)
        lists[CLOSEST] = numbers[is_outright], margins(scores, wins)[is_outright]
        if part.is_traced:
            behind = deficits(part.read("rounds"), numbers, wins) * is_outright
            lists[COMEBACK] = numbers[behind > 0], behind[behind > 0]
    if part.is_traced and (market := part.read("market"))["value"].notna().any():
        series = measure_bubbles(mark_bubbles(market)).query("bubble == 1")
        lists[BUBBLE] = series["game"].to_numpy(), series["rad"].to_numpy()
    best = {kind: np.argmax(merit(kind, sizes)) for kind, (_, sizes) in lists.items() if len(sizes)}
    return {k: Notable(int(lists[k][0][at]), float(lists[k][1][at])) for k, at in best.items()}
