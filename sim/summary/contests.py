"""The contest within games: bot against bot, each seating, and the fight for the lead."""

from dataclasses import dataclass

import pandas as pd

from sim.analysis import distributions, intervals, rivals, shape
from sim.analysis.cells import MEASURE
from sim.analysis.line_ups import SOLE_BOT, with_sole_bot
from sim.analysis.sums import sums
from sim.runs.sample import Part, Sample
from sim.summary.tallying import Tallies, add_up


@dataclass(frozen=True)
class Shape:
    games: int  # Traced, and won by somebody.
    leaders: pd.DataFrame  # How often the leader wins, by stage.
    measures: pd.DataFrame  # mean, low, high and percentiles.
    counts: pd.DataFrame


def head_to_head(sample: Sample) -> pd.DataFrame:
    def tally(part: Part) -> Tallies:
        seats = part.read("seats", ["game", "seat", "bot", "rank"])
        finished = part.read("games", ["game", "finished"])["finished"].to_numpy()
        return {"meetings": rivals.tally_meetings(seats, finished)}

    return rivals.head_to_head(add_up(sample, tally)["meetings"])


def shapes(part: Part, bot: str | None = None) -> pd.DataFrame:
    """Of the games that `bot` had to itself, or of all."""
    seats = with_sole_bot(part.read("seats", ["game", "seat", "bot", "score", "win"]))
    rows = shape.shapes(part.read("rounds"), seats)
    return rows[rows["game"].isin(seats["game"][seats[SOLE_BOT] == bot])] if bot else rows


def shape_of(sample: Sample, bot: str | None) -> Shape | None:
    """None where no traced game was won."""

    def tally(part: Part) -> Tallies:
        rows = shapes(part, bot)
        if rows.empty:
            return {}
        return {
            "sums": sums(rows, [*shape.MEASURES, *shape.LEADER_WINS.values()]),
            "counts": distributions.counts(rows, shape.MEASURES),
        }

    tallies = add_up(sample, tally, traced=True)
    if not tallies:
        return None
    summed, counts = tallies["sums"], tallies["counts"]
    measures = distributions.with_tails(intervals.means(summed.loc[shape.MEASURES]), counts)
    stages = summed.loc[list(shape.LEADER_WINS.values())].set_axis(list(shape.STAGES))
    leaders = intervals.shares(stages[stages["games"] > 0], "win").rename_axis("stage")
    return Shape(int(measures["games"].max()), leaders, measures.rename_axis(MEASURE), counts)
