"""Add up named tallies over the parts of a sample."""

from collections.abc import Callable, Iterable

import pandas as pd

from sim.analysis.sums import add
from sim.runs.sample import Part, Sample

Tallies = dict[str, pd.DataFrame]
MOST_WAITING = 32


def add_up(sample: Sample, tally: Callable[[Part], Tallies], *, traced: bool = False) -> Tallies:
    return total_of(sample.map(tally, traced=traced))


def total_of(each: Iterable[Tallies]) -> Tallies:
    waiting: dict[str, list[pd.DataFrame]] = {}
    for tallies in each:
        for name, rows in tallies.items():
            waiting.setdefault(name, []).append(rows)
            if len(waiting[name]) > MOST_WAITING:
                waiting[name] = [add(waiting[name])]
    return {name: add(rows) for name, rows in waiting.items()}
