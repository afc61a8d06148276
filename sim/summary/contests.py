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
    clear_leaders: pd.DataFrame  # The same in the games with a clear leader, and their `share`.
    base_rate: float  # How often a seat picked blindly wins the games in `leaders`.
    measures: pd.DataFrame  # mean, low, high and percentiles.
    counts: pd.DataFrame

    def is_led_at(self, stage: int) -> bool:
        """Whether most games have a clear leader. None has, where points come only at the end."""
        return bool(self.clear_leaders["share"][stage] >= 0.5)


def head_to_head(sample: Sample) -> pd.DataFrame:
    def tally(part: Part) -> Tallies:
        seats = part.read("seats", ["game", "seat", "bot", "rank"])
        finished = part.read("games", ["game", "finished"])["finished"].to_numpy()
        return {"meetings": rivals.tally_meetings(seats, finished)}

    return rivals.head_to_head(add_up(sample, tally)["meetings"])


def shapes(part: Part, bot: str | None = None, *, in_teams: bool = False) -> pd.DataFrame:
    """Of the games that `bot` had to itself, or of all."""
    seats = with_sole_bot(part.read("seats", ["game", "seat", "bot", "score", "win"]))
    rows = shape.shapes(part.read("rounds"), seats, in_teams=in_teams)
    return rows[rows["game"].isin(seats["game"][seats[SOLE_BOT] == bot])] if bot else rows


def shape_of(sample: Sample, bot: str | None, *, in_teams: bool) -> Shape | None:
    """None where no traced game was won."""
    leads = [*shape.LEADER_WINS.values(), *shape.CLEAR_LEADER_WINS.values()]

    def tally(part: Part) -> Tallies:
        rows = shapes(part, bot, in_teams=in_teams)
        if rows.empty:
            return {}
        return {
            "sums": sums(rows, [*shape.MEASURES, *leads, shape.BLIND]),
            "counts": distributions.counts(rows, shape.MEASURES),
        }

    tallies = add_up(sample, tally, traced=True)
    if not tallies:
        return None
    summed, counts = tallies["sums"], tallies["counts"]
    measures = distributions.with_tails(intervals.means(summed.loc[shape.MEASURES]), counts)
    leaders, clear = (
        intervals.shares(summed.loc[list(names.values())], "win").set_axis(
            pd.Index(list(names), name="stage")
        )
        for names in (shape.LEADER_WINS, shape.CLEAR_LEADER_WINS)
    )
    return Shape(
        games=int(measures["games"].max()),
        leaders=leaders[leaders["games"] > 0],
        clear_leaders=clear.assign(share=clear["games"] / leaders["games"]),
        base_rate=float(summed["x"][shape.BLIND] / max(summed["n"][shape.BLIND], 1)),
        measures=measures.rename_axis(MEASURE),
        counts=counts,
    )
