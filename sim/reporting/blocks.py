"""The building blocks of a report: answers, sections and tables."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sim.config.cells import FORMULA
from sim.reporting.charts import Chart
from sim.reporting.format import DASH, Shown
from sim.storage.study_files import Finding

PLAIN_NUMBER = re.compile(r"-?\d+(\.\d+)?(e-?\d+)?")


class Answer(NamedTuple):
    topic: str
    question: str
    headline: str
    details: list[str]
    verdict: str = ""
    to_paste: str = ""
    more: Sequence[str] = ()  # For its section of the page, since the answer itself is brief.
    trust: Sequence[str] = ()  # How far to trust it, which stands beside it.


def brief(
    topic: str, question: str, headline: str, *sentences: str, trust: Sequence[str] = ()
) -> Answer:
    """Make an answer of a headline and one more sentence. Any others go to its section."""
    return Answer(topic, question, headline, list(sentences[:1]), more=sentences[1:], trust=trust)


class DataTable:
    def __init__(
        self, caption: str, header: list[str], rows: Iterable[list[str]], folded: bool = False
    ) -> None:
        self.caption, self.header, self.rows, self.folded = caption, header, list(rows), folded

    def as_csv(self) -> bytes:
        """Give the table as CSV, with numbers unrounded and rates as fractions.

        An interval takes two more columns.
        """
        cells = [[values_of(cell) for cell in row] for row in self.rows]
        widths = [max([1, *(len(row[at]) for row in cells)]) for at in range(len(self.header))]
        header = [[as_text(name + end) for end in ("", " low", " high")] for name in self.header]
        text = io.StringIO()
        for row in [header, *cells]:
            padded = ([*cell, "", ""][:width] for cell, width in zip(row, widths, strict=True))
            csv.writer(text).writerow(value for cell in padded for value in cell)
        return text.getvalue().encode("utf-8-sig", "replace")  # Excel needs the mark.


@dataclass
class Section:
    topic: str
    title: str
    charts: list[Chart]
    tables: list[DataTable]
    notes: list[str] = field(default_factory=list)
    headline: str = ""
    findings: list[Finding] = field(default_factory=list)
    to_paste: str = ""
    text: list[str] = field(default_factory=list)  # What its answers had no room for.
    folded: bool = False


def values_of(cell: str) -> list[str]:
    if isinstance(cell, Shown):
        return [f"{number:.12g}" if math.isfinite(number) else "" for number in cell.numbers]
    return ["" if cell == DASH else as_text(cell)]


def as_text(text: str) -> str:
    """Put an apostrophe before any text that a spreadsheet would run as a formula."""
    return f"'{text}" if FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text) else text
