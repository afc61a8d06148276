"""Turns a CSV file or a workbook into grids of text, with rows numbered as a spreadsheet does."""

import csv
import io
import itertools
import re
import warnings
import zipfile
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from sim.errors import InputError, quoted
from sim.system.files import text_of

MOST_UNZIPPED, MOST_ROWS, MOST_COLUMNS, LAST_ROW = 10_000_000, 10_000, 256, 2**20
CURE = "Save the sheet as CSV or xlsx"
MERGED_RANGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')


class Number(str):
    """A workbook's cell that holds a number, which cannot be read in two ways."""


class Formula(str):
    """A workbook's cell that holds a formula, and was saved without its value."""


class Merged(str):
    """A workbook's cell that is empty because it is merged with one above it or on its left."""


class Line(NamedTuple):
    number: int
    cells: list[str]
    source: Sequence[str] = ()  # In a CSV file, its lines of text: several, if a quote spans them.

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""


class Grid(NamedTuple):
    lines: list[Line]  # Those that are not empty, up to one more than MOST_ROWS.
    sheet: str = ""
    delimiter: str = ""
    is_hidden: bool = False


def place_of(path: Path, grid: Grid) -> str:
    return quoted(path) + f", sheet {quoted(grid.sheet)}" * bool(grid.sheet)


@lru_cache(32)  # Each condition and each trial reads the game's tables again.
def grids_in(data: bytes, path: Path) -> list[Grid]:
    """Give a grid for each sheet of a workbook, or for each delimiter that a text might have."""
    if data.startswith(b"PK\x03\x04"):
        return sheets_in(data, quoted(path))
    text = io.StringIO(text_of(data, path, CURE), newline="").readlines()
    return [Grid(used(csv_lines(text, mark, path)), delimiter=mark) for mark in ",;\t|"]


def csv_lines(text: Sequence[str], delimiter: str, path: Path) -> Iterator[Line]:
    rows, start, number = csv.reader(text, delimiter=delimiter, skipinitialspace=True), 0, 0
    try:
        for number, row in enumerate(rows, 1):
            yield Line(number, list(map(text_in, row)), text[start : rows.line_num])
            start = rows.line_num
    except csv.Error:  # A cell of over 131,072 characters.
        raise stray_quote(quoted(path), number + 1) from None


def stray_quote(place: str, row: int) -> InputError:
    return InputError(
        f'{place}, row {row}: a quotation mark (") is not closed, so its cell runs on into the '
        "rows below. Close it or delete it"
    )


def has_paired_quotes(line: Line, delimiter: str) -> bool:
    try:
        list(csv.reader(line.source, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def used(lines: Iterable[Line]) -> list[Line]:
    return list(itertools.islice((line for line in lines if any(line.cells)), MOST_ROWS + 1))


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
            load = partial(openpyxl.load_workbook, read_only=True)
            with (
                closing(load(io.BytesIO(data), data_only=True)) as values,
                closing(load(io.BytesIO(data))) as formulas,
            ):
                return list(map(grid_of, values.worksheets, formulas.worksheets))
    except InputError:
        raise
    except Exception:  # openpyxl has no one error for a file that it cannot read.
        raise InputError(f"{place} is damaged, or is not an xlsx workbook. {CURE}") from None


def grid_of(values: Any, formulas: Any) -> Grid:
    """Make a sheet's grid from both its values and its formulas.

    openpyxl reads one or the other, and it takes both to tell an empty cell from a formula that was
    saved without its value.
    """

    def rows_of(sheet: Any, **options: bool) -> Iterator[Any]:
        sheet.reset_dimensions()  # Some programs state them wrongly.
        return itertools.islice(sheet.iter_rows(max_col=MOST_COLUMNS, **options), LAST_ROW)

    rows = enumerate(zip(rows_of(values), rows_of(formulas, values_only=True), strict=True), 1)
    lines = (
        Line(number, list(map(cell_text, cells, typed)))
        for number, (cells, typed) in rows
        if typed.count(None) < len(typed)
    )
    is_hidden = values.sheet_state != "visible"
    return Grid(with_merged_cells(used(lines), values), values.title, is_hidden=is_hidden)


def cell_text(cell: Any, typed: object) -> str:
    is_unsaved = cell.value is None and typed is not None and cell.data_type == "n"
    return Formula(typed) if is_unsaved else text_in(cell.value)


def with_merged_cells(lines: list[Line], sheet: Any) -> list[Line]:
    from openpyxl.utils import range_boundaries

    with sheet._get_source() as xml:  # A sheet that is opened read-only does not list them.
        ranges = [range_boundaries(text.decode()) for text in MERGED_RANGE.findall(xml.read())]
    for left, top, right, bottom in ranges:
        first, stop = (bisect(lines, n, key=lambda line: line.number) for n in (top - 1, bottom))
        for line in lines[first:stop]:
            for at in range(left - (line.number > top), min(right, len(line.cells))):
                line.cells[at] = line.cells[at] or Merged()
    return lines
