"""Component tables, read from CSV files and workbooks as people and spreadsheets save them."""

import re
import unicodedata
from pathlib import Path

from sim.kernel.declarations import Declared, declared
from sim.kernel.errors import InputError
from sim.kernel.records import TEXT_LENGTH
from sim.runs.grids import Grid, Number, grids_in
from sim.runs.manifest import Scalar
from sim.runs.typed import plain, quoted, setting

Row = dict[str, Scalar]
NAME = "name"  # The key of a row's name, whatever the file calls its first column.
TOTALS = "total", "totals", "sum", "grand_total"
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # A thousand, or one?
DECIMAL = re.compile(r"[+-]?\d+([.,])\d+")
FORMULA = re.compile(r"\s*[=+@\t\r-]")  # An apostrophe before it keeps it text in a spreadsheet.


def columns_of(row_type: type) -> dict[str, tuple[str, int | None, Declared]]:
    """Each header's field, its index if the field is a list, and its declaration."""
    columns: dict[str, tuple[str, int | None, Declared]] = {}
    for field, column in declared(row_type).items():
        if column.shape:
            columns |= {header: (field, i, column) for i, header in enumerate(column.headers)}
        else:
            columns[field] = field, None, column
    return columns


def read_table(
    path: Path, row_type: type, name_header: str | None = None, table: str = ""
) -> list[Row]:
    """The rows under the header. The first column that is not one of the table's names them."""
    columns, place = columns_of(row_type), quoted(path)
    grid = from_header(grids_in(path), list(columns), table, place)
    place += f", sheet {quoted(grid.sheet)}" * bool(grid.sheet)
    (header_row, header), *lines = grid.lines
    headers = [plain(cell) for cell in header]
    for name in columns:
        if headers.count(plain(name)) != 1:
            fault = "has no column" if plain(name) not in headers else "has more than one column"
            raise InputError(
                f"{place}: the header in row {header_row} {fault} {quoted(name)}. "
                f"It needs: {', '.join(columns)}"
            )
    names_at = find_names(headers, {plain(name) for name in columns}, name_header, place)
    places = {name: headers.index(plain(name)) for name in columns}
    lines = [(number, cells + [""] * (len(headers) - len(cells))) for number, cells in lines]
    mark = decimal_mark([cells[at] for _, cells in lines for at in places.values()])

    rows: dict[str, Row] = {}
    for number, cells in lines:
        where = f"{place}, row {number}"
        if not any(cells[at] for at in (names_at, *places.values())):
            continue  # A note.
        if number == lines[-1][0] and plain(cells[names_at]).rstrip(":") in TOTALS:
            raise InputError(f"{where} looks like a row of totals. Delete it, or rename it")
        if any(cells[len(headers) :]):
            raise InputError(f"{where}: there are more cells than columns")
        row: Row = {NAME: row_name(cells[names_at], f"{where}, column {header[names_at] or 1}")}
        if rows.setdefault(plain(row[NAME]), row) is not row:
            raise InputError(f"{where}: there are two rows named {quoted(row[NAME])}")
        for name, (_, _, column) in columns.items():
            own = mark or "." * (grid.delimiter == "," and column.kind is float)
            row[name] = read_cell(cells[places[name]], f"{where}, column {name}", column, own)
    return list(rows.values())


def name_header_of(path: Path, row_type: type) -> str:
    """What a game's own table calls the column that names its rows."""
    columns = columns_of(row_type)
    header = from_header(grids_in(path), list(columns), "", quoted(path)).lines[0][1]
    taken = set(map(plain, columns))
    return header[find_names(list(map(plain, header)), taken, None, quoted(path))] or NAME


def from_header(grids: list[Grid], wanted: list[str], table: str, place: str) -> Grid:
    """The grid that shows most of the wanted headers in one line, from that line on."""
    keys, found = set(map(plain, wanted)), []
    for grid in grids:
        matches = [len(keys & set(map(plain, filter(None, cells)))) for _, cells in grid.lines]
        if most := max(matches, default=0):
            fit = most, plain(grid.sheet) == plain(table)
            found.append((fit, grid._replace(lines=grid.lines[matches.index(most) :])))
    if not found:
        raise InputError(f"{place} has no header row. It needs a name, then: {', '.join(wanted)}")
    first, *others = (grid for fit, grid in found if fit == max(fit for fit, _ in found))
    if others and first.sheet:
        raise InputError(
            f"{place} has such a table in both {quoted(first.sheet)} and {quoted(others[0].sheet)}"
            f". Name the sheet to use {quoted(table)}"
        )
    return first


def decimal_mark(cells: list[str]) -> str:
    """The one that the table's plain fractions use, if they agree."""
    texts = (cell for cell in cells if not isinstance(cell, Number) and not GROUPED.fullmatch(cell))
    marks = {found[1] for found in map(DECIMAL.fullmatch, texts) if found}
    return marks.pop() if len(marks) == 1 else ""


def find_names(headers: list[str], taken: set[str], usual: str | None, place: str) -> int:
    for name in (usual, NAME):
        if name and plain(name) in headers:
            return headers.index(plain(name))
    others = [index for index, header in enumerate(headers) if header not in taken]
    if not others:
        raise InputError(f"{place} needs a first column that names the rows")
    return next((index for index in others if headers[index]), others[0])


def row_name(cell: str, place: str) -> str:
    name = " ".join((cell[1:] if cell[:1] == "'" and FORMULA.match(cell[1:]) else cell).split())
    if not 0 < len(name) <= TEXT_LENGTH or any(unicodedata.category(c) == "Cc" for c in name):
        raise InputError(
            f"{place}: a row needs a name of 1 to {TEXT_LENGTH} characters and no control codes, "
            f"not {quoted(name)}"
        )
    return name


def read_cell(cell: str, what: str, column: Declared, mark: str) -> Scalar:
    """`mark` is the decimal mark, if that is known."""
    if not cell:
        raise InputError(f"{what} is empty, or is a formula that was saved without its value")
    grouped = not isinstance(cell, Number) and GROUPED.fullmatch(cell)
    if grouped and (grouped[1] != mark or column.kind is int):
        raise InputError(
            f"{what} is {quoted(cell)}, which can be read in two ways. Write it plainly"
        )
    plainly = cell.replace(",", ".") if DECIMAL.fullmatch(cell) else cell
    return setting(plainly, what, column, suffixes=False)
