"""What all studies do with their runs and their figures."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.playing import folder_of, play
from sim.reporting.progress import ProgressBar
from sim.reporting.repeating import command_line, variants_file
from sim.runs.crews import Crew
from sim.runs.files import save
from sim.runs.folders import digest_of
from sim.runs.request import Request
from sim.summary.comparison import Comparison
from sim.summary.whole import Summary


class Run(NamedTuple):
    comparison: Comparison
    folder: Path
    command: str

    @property
    def first(self) -> Summary:
        return self.comparison.first


def stored_run(
    request: Request, parent: Path, name: str, bar: ProgressBar, crew: Crew | None = None
) -> Run:
    """In a subfolder, beside the file of its variants if it has any."""
    manifest, what = request.manifest, request.game.name
    folder = parent / f"{name}-{digest_of(manifest.identity())[:8]}"
    if manifest.experiment.variants:
        what = f"{folder}.toml"
        save(Path(what), f"{variants_file(manifest, is_elsewhere=True)}\n".encode())
    bar.step(f"  {name}")
    comparison = play(
        replace(request, folder=folder, is_folder_chosen=False), bar, crew, is_alone=False
    )
    return Run(comparison, folder_of(comparison), command_line(manifest, what))


def estimates_in(groups: Mapping[str, Any], scale: float = 1) -> dict[str, Any]:
    """From each group's DataFrame or dict of an estimate, low and high. Gaps are left out."""
    found: dict[str, Any] = {}
    for group, rows in groups.items():
        for name, row in rows.iterrows() if isinstance(rows, pd.DataFrame) else rows.items():
            if np.isfinite(estimate := scale * np.array(row, float)).all():
                found.setdefault(str(group), {})[str(name)] = tuple(estimate)
    return found
