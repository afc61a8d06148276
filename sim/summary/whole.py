"""A condition's summary, and its form as JSON."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from sim.analysis import picks
from sim.runs.manifest import Manifest
from sim.runs.sample import Part, Sample
from sim.summary.markets import Markets, markets
from sim.summary.outcomes import Outcomes, outcomes
from sim.summary.tallying import Tallies, add_up


@dataclass
class Summary:
    """Each part is worked out when it is first wanted."""

    sample: Sample
    manifest: Manifest

    @cached_property
    def outcomes(self) -> Outcomes:
        return outcomes(self.sample, self.manifest)

    @cached_property
    def markets(self) -> Markets | None:
        return markets(self.sample)

    @cached_property
    def picks(self) -> pd.DataFrame:
        tallies = add_up(self.sample, tally_picks, traced=True) or tally_picks(self.sample.parts[0])
        return picks.pick_rates(tallies["picks"])

    def as_json(self) -> dict[str, Any]:
        found, judged = self.outcomes, self.outcomes.fairness
        measures = found.measures.drop(columns="games")
        return {
            **self.sample.condition.model_dump(),
            "games": self.sample.games,
            "unfinished": found.unfinished,
            "ties": int(found.ties["count"]),
            "fair_share": tidy(judged.fair_share),
            "verdict": judged.verdict,
            "seats": [{"seat": int(s), **rate(row)} for s, row in judged.seats.iterrows()],
            "bots": [{"bot": bot, **rate(row)} for bot, row in found.bots.iterrows()],
            "measures": {
                name: {key: tidy(value) for key, value in row.items()}
                for name, row in measures.iterrows()
            },
        }


def tally_picks(part: Part) -> Tallies:
    items, seats = part.read("items"), part.read("seats", ["game", "seat", "win"])
    return {"picks": picks.tally_picks(items, seats)}


def rate(row: pd.Series) -> dict[str, float | None]:
    return {key: tidy(row[key]) for key in ("win", "low", "high")}


def tidy(value: float) -> float | None:
    """JSON has no NaN. Rounding hides the order in which chunks were added."""
    if not math.isfinite(value):
        return None
    rounded = float(f"{value:.12g}")
    return int(rounded) if rounded.is_integer() else rounded
