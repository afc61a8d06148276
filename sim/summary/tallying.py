"""Add up named tallies over the parts of a sample."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
import pyarrow as pa

from sim.analysis.line_ups import sole_bot_columns
from sim.analysis.sums import add
from sim.runs.sample import Part, Sample

Tallies = dict[str, pd.DataFrame]
MOST_WAITING = 32


def columns_in(part: Part, table: str) -> dict[str, Any]:
    """For what every run tallies, where a DataFrame would cost more than a small run's games."""

    def array(column: pa.ChunkedArray) -> Any:
        if not pa.types.is_dictionary(column.type):
            return column.to_numpy()
        names = column.combine_chunks()
        return pd.Categorical.from_codes(names.indices.to_numpy(), names.dictionary.to_pylist())

    rows = part.arrow(table)
    return dict(zip(rows.column_names, map(array, rows.columns), strict=True))


def seats_in(part: Part) -> dict[str, Any]:
    seats = columns_in(part, "seats")
    return seats | sole_bot_columns(seats)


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
