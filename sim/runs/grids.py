"""The cells of a CSV file or a workbook, as text. Rows are numbered as a spreadsheet shows them."""

import csv
import io
import itertools
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from sim.kernel.errors import InputError
from sim.runs.files import read_bytes, text_of
from sim.runs.typed import quoted

MOST_UNZIPPED, MOST_ROWS, MOST_COLUMNS, LAST_ROW = 10_000_000, 10_000, 256, 2**20
CURE = "Save the sheet as CSV or xlsx"
Line = tuple[int, list[str]]


class Number(str):
    """A workbook's cell that holds a number, which cannot be read in two ways."""


class Grid(NamedTuple):
    lines: list[Line]  # Those that are not empty.
    sheet: str = ""
    delimiter: str = ""


def grids_in(path: Path) -> list[Grid]:
    """Each sheet of a workbook, or a text under each delimiter."""
    data = read_bytes(path, "table")
    if data.startswith(b"PK\x03\x04"):
        return sheets_in(data, quoted(path))
    return list(splits_of(text_of(data, path, CURE)))


def splits_of(text: str) -> Iterator[Grid]:
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        with suppress(csv.Error):
            yield Grid(lines_of(rows), delimiter=delimiter)


def lines_of(rows: Iterable[Iterable[object]]) -> list[Line]:
    numbered = ((n, list(map(text_in, row))) for n, row in enumerate(rows, 1) if is_used(row))
    return list(itertools.islice((line for line in numbered if any(line[1])), MOST_ROWS))


def is_used(row: Iterable[object]) -> bool:
    return not set(row) <= {None, ""}


def text_in(cell: object) -> str:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return Number(f"{cell:.15g}")  # The figures that a spreadsheet keeps.
    return "" if cell is None else str(cell).strip(" \t\r\n\xa0\x1a")


def sheets_in(data: bytes, place: str) -> list[Grid]:
    import openpyxl  # Slow to import.

    try:
        unzipped = sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unzipped > MOST_UNZIPPED:  # zipfile never gives more than the size that is stated.
            raise InputError(
                f"{place} is {unzipped:,} bytes once unzipped, over the limit of "
                f"{MOST_UNZIPPED:,}. Save the table alone"
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of styles and extensions.
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            with closing(book):
                return [Grid(lines_in(sheet), sheet.title) for sheet in book.worksheets]
    except InputError:
        raise
    except Exception:  # openpyxl has no one error for a file that it cannot read.
        raise InputError(f"{place} is damaged, or is not an xlsx workbook. {CURE}") from None


def lines_in(sheet: Any) -> list[Line]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    rows = sheet.iter_rows(max_col=MOST_COLUMNS, values_only=True)
    return lines_of(itertools.islice(rows, LAST_ROW))
