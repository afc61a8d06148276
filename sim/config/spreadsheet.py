"""Reads component tables from CSV files and workbooks, as people and spreadsheets save them."""

import csv
import io
import itertools
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from sim.config.parse import GROUPED, setting, two_readings
from sim.config.schema import Scalar
from sim.errors import InputError, plain, quoted
from sim.records.declarations import Declared, declared
from sim.system.files import read_bytes, text_of

Row = dict[str, Scalar]
NAME = "name"  # The key of a row's name, whatever the file calls its first column.
Columns = Mapping[int, tuple[str, Declared]]  # Each one's header and declaration, by its place.
LONGEST_NAME = 48
TOTALS = "total", "totals", "subtotal", "sub_total", "grand_total"
DECIMAL = re.compile(r"[+-]?\d+([.,])\d+")
FORMULA = re.compile(r"\s*[=+@\t\r-]")  # An apostrophe before it keeps it text in a spreadsheet.
GARBLED = re.compile(r"\b[À-ÖØ-öø-ÿ]{4,}\b")  # No Western word is all accented letters.

NAME_HEADER = "name"  # The usual header of the column of names.
MOST_UNZIPPED, MOST_ROWS, MOST_COLUMNS, LAST_ROW = 10_000_000, 10_000, 256, 2**20
LONGEST_SHEET_NAME = 31
CURE = "Save the sheet as CSV or xlsx"


class Number(str):
    """A workbook's cell that holds a number, which cannot be read in two ways."""


class Formula(str):
    """A workbook's cell that holds a formula, and was saved without its value."""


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


# From a grid to checked rows.


def columns_of(row_type: type) -> dict[str, tuple[str, int | None, Declared]]:
    """Give each header's field, its index if the field is a list, and its declaration."""
    columns: dict[str, tuple[str, int | None, Declared]] = {}
    for field, column in declared(row_type).items():
        if column.shape:
            columns |= {header: (field, i, column) for i, header in enumerate(column.headers)}
        else:
            columns[field] = field, None, column
    return columns


def read_table(
    path: Path, row_type: type, name_header: str = NAME_HEADER, table: str = ""
) -> list[Row]:
    """Read the rows under the header, or refuse the file at the first that is in doubt."""
    wanted = {header: column for header, (_, _, column) in columns_of(row_type).items()}
    grid = table_in(path, wanted, table, name_header)
    place, (header, *lines) = place_of(path, grid), grid.lines
    if len(grid.lines) > MOST_ROWS:
        raise InputError(f"{place} has over {MOST_ROWS:,} rows, which is the limit")
    columns = columns_under(header, wanted, place)
    names_at = find_names(header, wanted, name_header, place)
    refuse_swallowed_rows(grid, columns, place)
    lines = [line for line in lines if any(map(line.cell, (names_at, *columns)))]  # Not the notes.
    mark = decimal_mark([line.cell(at) for line in lines for at in columns])

    rows: dict[str, Row] = {}
    for line in lines:
        where, name = f"{place}, row {line.number}", line.cell(names_at)
        if plain(name).rstrip(":") in (*TOTALS, *["sum"] * (line is lines[-1])):
            raise InputError(f"{where} looks like a row of totals. Delete it, or rename it")
        if not any(map(line.cell, columns)):
            raise InputError(
                f"{where} has {quoted(name)} and no values. Fill them in; or, if it is a heading "
                "or a footnote, delete it or move it to a column of notes"
            )
        refuse_extra_cells(line, header, max(columns), grid.delimiter, where)
        names_header = header.cells[names_at] or names_at + 1
        row: Row = {NAME: row_name(name, f"{where}, column {names_header}")}
        if rows.setdefault(plain(row[NAME]), row) is not row:
            is_guessed = plain(names_header) != NAME_HEADER
            advice = f", or give the column of names the header {quoted(NAME_HEADER)}" * is_guessed
            raise InputError(
                f"{where}: there are two rows named {quoted(row[NAME])} in column {names_header}. "
                f"Rename one{advice}"
            )
        for at, (key, column) in columns.items():
            cell_mark = mark or "." * (grid.delimiter == "," and column.kind is float)
            row[key] = read_cell(line.cell(at), f"{where}, column {key}", column, cell_mark)
    return list(rows.values())


def name_header_of(table: str, rule: Declared) -> str:
    """Give the header that the game's own file has over the names of a table's rows."""
    path, wanted = Path(str(rule.default)), {h: c for h, (_, _, c) in columns_of(rule.kind).items()}
    grid = table_in(path, wanted, table)
    header = grid.lines[0]
    names_at = find_names(header, wanted, NAME_HEADER, place_of(path, grid))
    return header.cells[names_at] or NAME_HEADER


def columns_under(header: Line, wanted: Mapping[str, Declared], place: str) -> Columns:
    headers = [plain(cell) for cell in header.cells]
    for name in wanted:
        if headers.count(plain(name)) != 1:
            fault = "has no column" if plain(name) not in headers else "has more than one column"
            raise InputError(
                f"{place}: the header in row {header.number} {fault} {quoted(name)}. "
                f"It needs: {', '.join(wanted)}"
            )
    return {headers.index(plain(name)): (name, column) for name, column in wanted.items()}


def find_names(header: Line, wanted: Mapping[str, Declared], usual: str, place: str) -> int:
    names_at = names_column(header.cells, wanted, usual)
    if names_at is None:
        raise InputError(f"{place} needs a first column that names the rows")
    return names_at


def refuse_swallowed_rows(grid: Grid, columns: Columns, place: str) -> None:
    """Raise if a quoted cell spans lines that are rows, as it does between two ditto marks."""
    for line in (line for line in grid.lines if line.source[1:]):
        texts = (text.replace('"', "").split(grid.delimiter) for text in line.source)
        rows = sum(looks_like_row(cells, columns) for cells in texts)
        expected = looks_like_row(line.cells, columns)
        if rows > expected or not has_paired_quotes(line, grid.delimiter):
            raise stray_quote(place, line.number)


def looks_like_row(cells: list[str], columns: Columns) -> bool:
    for at, (_, column) in columns.items() if len(cells) > max(columns) else ():
        with suppress(InputError):
            read_cell(cells[at].strip(), "", column, "")
            return True
    return False


def refuse_extra_cells(line: Line, header: Line, last: int, delimiter: str, where: str) -> None:
    """Raise if a line has more cells than the header.

    A comma in a number does that, and pushes the last value into the notes.
    """
    is_pushed = delimiter == "," and line.cell(last + 1).isdecimal()
    if any(extra := line.cells[len(header.cells) :]) or (extra and is_pushed):
        advice = ". Write numbers without commas, and put text that has one in quotes"
        raise InputError(f"{where}: there are more cells than columns{advice * (delimiter == ',')}")


def decimal_mark(cells: list[str]) -> str:
    """Give the decimal mark of the table's unambiguous fractions, or "" unless they agree."""
    texts = (cell for cell in cells if not isinstance(cell, Number) and not GROUPED.fullmatch(cell))
    marks = {match[1] for match in map(DECIMAL.fullmatch, texts) if match}
    return marks.pop() if len(marks) == 1 else ""


def tidied(text: str) -> str:
    """Undo what a spreadsheet does to text: a guarding apostrophe, odd spaces and split accents."""
    text = text[1:] if text[:1] == "'" and FORMULA.match(text[1:]) else text
    return unicodedata.normalize("NFC", " ".join(text.split()))


def row_name(cell: str, place: str) -> str:
    refuse_formula(cell, place)
    name = tidied(cell)
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(c) == "Cc" for c in name):
        raise InputError(
            f"{place}: a row needs a name of 1 to {LONGEST_NAME} characters and no control codes, "
            f"not {quoted(name)}"
        )
    if GARBLED.search(name) or "\N{REPLACEMENT CHARACTER}" in name:
        raise InputError(
            f"{place}: the name {quoted(name)} is garbled. Save the sheet as CSV UTF-8, or as xlsx"
        )
    return name


def refuse_formula(cell: str, what: str) -> None:
    if isinstance(cell, Formula):
        raise InputError(
            f"{what} is a formula that was saved without its value. Open the workbook in a "
            "spreadsheet, and save it again"
        )


def read_cell(cell: str, what: str, column: Declared, mark: str) -> Scalar:
    """Read and check one cell. `mark` is the decimal mark, or "" if that is not known."""
    refuse_formula(cell, what)
    if not cell and column.kind is not str:
        values = ["true", "false"] if column.kind is bool else column.choices or ["a number"]
        raise InputError(f"{what} is empty. Write {' or '.join(values)}")
    if column.kind is str:
        return setting(tidied(cell), what, column)
    if isinstance(cell, Number):
        return setting(cell, what, column)
    grouped = GROUPED.fullmatch(cell)
    if grouped and (grouped[1] != mark or column.kind is int):
        raise two_readings(cell, what)
    plainly = cell.replace(",", ".") if DECIMAL.fullmatch(cell) else cell
    return setting(plainly, what, column, suffixes=False)


# Finding the table among a file's grids.


def table_in(
    path: Path, columns: Collection[str], table: str, name_header: str = NAME_HEADER
) -> Grid:
    """Give the grid that holds a table, from its header row on."""
    grids = [from_header(grid, columns) for grid in grids_in(read_bytes(path, "table"), path)]
    if any(grid.sheet for grid in grids):
        grid = sheet_for(grids, columns, table, name_header, quoted(path))
    else:
        grid = max(grids, key=lambda grid: headers_shown(grid, columns))
    if not headers_shown(grid, columns):
        raise InputError(
            f"{place_of(path, grid)} has no header row with the table's columns. "
            f"It needs a name, then: {', '.join(columns)}"
        )
    return grid


def place_of(path: Path, grid: Grid) -> str:
    return quoted(path) + f", sheet {quoted(grid.sheet)}" * bool(grid.sheet)


def from_header(grid: Grid, columns: Collection[str]) -> Grid:
    """Drop the lines above the first that shows most of the headers."""
    wanted = set(map(plain, columns))
    matches = [len(wanted & set(map(plain, filter(None, line.cells)))) for line in grid.lines]
    return grid._replace(lines=grid.lines[matches.index(max(matches)) :]) if matches else grid


def headers_shown(grid: Grid, columns: Collection[str]) -> int:
    header = grid.lines[0].cells if grid.lines else []
    return len(set(map(plain, columns)) & set(map(plain, header)))


def is_named_for(sheet: Grid, table: str) -> bool:
    return bool(sheet.sheet) and plain(sheet.sheet) == plain(table[:LONGEST_SHEET_NAME])


def sheet_for(
    sheets: list[Grid], columns: Collection[str], table: str, name_header: str, place: str
) -> Grid:
    """Choose the visible sheet that is named for the table, or else the one with its headers."""
    visible = [sheet for sheet in sheets if not sheet.is_hidden]
    for sheet in (sheet for sheet in visible if is_named_for(sheet, table)):
        return sheet
    best = max(visible or sheets, key=lambda sheet: headers_shown(sheet, columns))
    most, stem = headers_shown(best, columns), plain(table).removesuffix("s")
    for other in sheets:
        shown = headers_shown(other, columns)
        if other.is_hidden:
            is_needed = shown and (best.is_hidden or not most)
            if is_needed or (is_named_for(other, table) and not has_replaced(best, other, columns)):
                raise InputError(
                    f"{place}: the sheet {quoted(other.sheet)} is hidden. Unhide it to use it, or "
                    f"delete it and name the sheet to use {quoted(table)}"
                )
        elif most and other is not best:
            has_headers = headers_shown(other, [*columns, name_header])
            is_namesake = stem in plain(other.sheet) and has_headers
            if shown == most or is_namesake:
                raise InputError(
                    f"{place} has such a table in both {quoted(best.sheet)} and "
                    f"{quoted(other.sheet)}. Name the sheet to use {quoted(table)}"
                )
    return best


def has_replaced(new: Grid, old: Grid, columns: Collection[str]) -> bool:
    """Tell a later version of a table from another table, by whether they share a row's name."""
    names = []
    for grid in (new, old):
        at = names_column(grid.lines[0].cells, columns) if grid.lines else None
        names.append({plain(line.cell(at)) for line in grid.lines[1:] if at is not None})
    return bool(names[0] & names[1] - {""})


def names_column(
    header: list[str], columns: Collection[str], usual: str = NAME_HEADER
) -> int | None:
    """Find the column that names the rows: by its header, or else the first that is left over."""
    headers, taken = list(map(plain, header)), set(map(plain, columns))
    for name in map(plain, (usual, NAME_HEADER)):
        if name in headers:
            return headers.index(name)
    others = [index for index, header in enumerate(headers) if header not in taken]
    return min(others, key=lambda index: not headers[index], default=None)


# From a file to grids of text. Rows are numbered as a spreadsheet shows them.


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
    return Grid(used(lines), values.title, is_hidden=values.sheet_state != "visible")


def cell_text(cell: Any, typed: object) -> str:
    is_unsaved = cell.value is None and typed is not None and cell.data_type == "n"
    return Formula(typed) if is_unsaved else text_in(cell.value)
