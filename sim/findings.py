"""What a study found."""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from sim.reporting.findings import study_text
from sim.runs.files import REPORT, path_of
from sim.runs.manifest import FORMAT
from sim.runs.notes import Finding, Found


class Findings:
    """What `sim.audit` returns, and `sim.load` for its folder. Its runs are in subfolders."""

    def __init__(self, study: Found, out: Path) -> None:
        self._study, self._page = study, out.absolute() / REPORT
        self.out, self.partial = out, study.partial

    @cached_property
    def findings(self) -> pd.DataFrame:
        """A row for each, with those that matter most first."""
        return pd.DataFrame(self.summary()["findings"], columns=list(Finding.model_fields))

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "format": FORMAT,
            "game": self._study.manifest.experiment.game,
            "out": str(self.out),
            "partial": self.partial,
            "findings": [finding.model_dump() for finding in self._study.findings],
        }

    def report(self) -> Path:
        """Write the page, and give its path."""
        from sim.reporting.document import document_of_study  # matplotlib is slow to import.
        from sim.reporting.page import write_page

        write_page(lambda: document_of_study(self._study), self._page)
        return self.out / REPORT

    def export(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Save the report's figures as SVG and PNG and its tables as CSV. Gives their paths."""
        from sim.reporting.document import document_of_study
        from sim.reporting.page import write_files

        return write_files(lambda: document_of_study(self._study), path_of(folder, "folder"))

    def __repr__(self) -> str:
        return study_text(self._study)

    def _repr_html_(self) -> str:
        from sim.reporting.document import document_of_study
        from sim.reporting.page import cell

        return cell(lambda: document_of_study(self._study))
