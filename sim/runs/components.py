"""Component tables, read from CSV files and workbooks as people and spreadsheets save them."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from sim.kernel.declarations import Declared, declared
from sim.kernel.errors import InputError
from sim.runs.grids import MOST_ROWS, Formula, Grid, Line, Number, has_paired_quotes, stray_quote
from sim.runs.headers import NAME_HEADER, names_column, place_of, table_in
from sim.runs.manifest import Scalar
from sim.runs.typed import GROUPED, plain, quoted, setting, two_readings

Row = dict[str, Scalar]
NAME = "name"  # The key of a row's name, whatever the file calls its first column.
Columns = Mapping[int, tuple[str, Declared]]  # Each one's header and declaration, by its place.
LONGEST_NAME = 48
TOTALS = "total", "totals", "subtotal", "sub_total", "grand_total"
DECIMAL = re.compile(r"[+-]?\d+([.,])\d+")
FORMULA = re.compile(r"\s*[=+@\t\r-]")  # An apostrophe before it keeps it text in a spreadsheet.
GARBLED = re.compile(r"\b[À-ÖØ-öø-ÿ]{4,}\b")  # No Western word is all accented letters.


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
            own = mark or "." * (grid.delimiter == "," and column.kind is float)
            row[key] = read_cell(line.cell(at), f"{where}, column {key}", column, own)
    return list(rows.values())


def name_header_of(table: str, rule: Declared) -> str:
    """What a game's own file calls the column that names a table's rows."""
    path, wanted = Path(str(rule.default)), {h: c for h, (_, _, c) in columns_of(rule.kind).items()}
    grid = table_in(path, wanted, table)
    header = grid.lines[0]
    return (
        header.cells[find_names(header, wanted, NAME_HEADER, place_of(path, grid))] or NAME_HEADER
    )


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
        own = looks_like_row(line.cells, columns)
        if rows > own or not has_paired_quotes(line, grid.delimiter):
            raise stray_quote(place, line.number)


def looks_like_row(cells: list[str], columns: Columns) -> bool:
    for at, (_, column) in columns.items() if len(cells) > max(columns) else ():
        with suppress(InputError):
            read_cell(cells[at].strip(), "", column, "")
            return True
    return False


def refuse_extra_cells(line: Line, header: Line, last: int, delimiter: str, where: str) -> None:
    """A comma in a number pushes the last value into the notes, and makes the line too long."""
    is_pushed = delimiter == "," and line.cell(last + 1).isdecimal()
    if any(extra := line.cells[len(header.cells) :]) or (extra and is_pushed):
        advice = ". Write numbers without commas, and put text that has one in quotes"
        raise InputError(f"{where}: there are more cells than columns{advice * (delimiter == ',')}")


def decimal_mark(cells: list[str]) -> str:
    """The one that the table's plain fractions use, if they agree."""
    texts = (cell for cell in cells if not isinstance(cell, Number) and not GROUPED.fullmatch(cell))
    marks = {found[1] for found in map(DECIMAL.fullmatch, texts) if found}
    return marks.pop() if len(marks) == 1 else ""


def tidied(text: str) -> str:
    """As it was meant, however a spreadsheet saved it."""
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
    """`mark` is the decimal mark, if that is known."""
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
