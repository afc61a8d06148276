"""Component tables, read from CSV files as people and spreadsheets save them."""

import csv
import io
import re
import unicodedata
from pathlib import Path

from sim.kernel.declarations import Declared, declared
from sim.kernel.errors import InputError
from sim.kernel.records import TEXT_LENGTH
from sim.runs.files import read_text
from sim.runs.manifest import Scalar
from sim.runs.typed import plain, quoted, setting

Row = dict[str, Scalar]
Line = tuple[int, list[str]]
NAME = "name"  # The key of a row's name, whatever the file calls its first column.
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # A thousand, or one?


def columns_of(row_type: type) -> dict[str, tuple[str, int | None, Declared]]:
    """Each header's field, its index if the field is a list, and its declaration."""
    columns: dict[str, tuple[str, int | None, Declared]] = {}
    for field, column in declared(row_type).items():
        if column.shape:
            columns |= {header: (field, i, column) for i, header in enumerate(column.headers)}
        else:
            columns[field] = field, None, column
    return columns


def read_table(path: Path, row_type: type, name_header: str | None = None) -> list[Row]:
    """The rows under the header. The first column that is not one of the table's names them."""
    columns = columns_of(row_type)
    place, text = quoted(path), read_text(path, "table", "Save the sheet as CSV")
    delimiter, (_, header), lines = split_at_header(text, list(columns), place)
    headers = [plain(cell) for cell in header]
    for name in columns:
        if headers.count(plain(name)) != 1:
            fault = "has no column" if plain(name) not in headers else "has more than one column"
            raise InputError(f"{place} {fault} {quoted(name)}. It needs: {', '.join(columns)}")
    names_at = find_names(headers, {plain(name) for name in columns}, name_header, place)

    rows: list[Row] = []
    for line, cells in lines:
        if any(cells[len(headers) :]):
            raise InputError(f"{place}, line {line}: there are more cells than columns")
        cells = cells + [""] * (len(headers) - len(cells))
        row: Row = {NAME: row_name(cells[names_at], rows, f"{place}, line {line}")}
        for name, (_, _, column) in columns.items():
            cell = cells[headers.index(plain(name))]
            row[name] = read_cell(cell, f"{place}, line {line}: {name}", column, delimiter)
        rows.append(row)
    return rows


def name_header_of(path: Path) -> str:
    """What a shipped table calls its first column."""
    return read_text(path, "table").partition(",")[0]


def split_at_header(text: str, wanted: list[str], place: str) -> tuple[str, Line, list[Line]]:
    """The delimiter and the line that show most of the wanted headers, and the lines below it."""
    keys, best, found = {plain(name) for name in wanted}, 0, None
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            lines = [(reader.line_num, [cell.strip(" \t\xa0\x1a") for cell in r]) for r in reader]
        except csv.Error:
            continue
        lines = [line for line in lines if any(line[1])]
        for index, line in enumerate(lines):
            matches = len(keys & {plain(cell) for cell in line[1]})
            if matches > best:
                best, found = matches, (delimiter, line, lines[index + 1 :])
    if found is None:
        raise InputError(f"{place} has no header line. It needs a name, then: {', '.join(wanted)}")
    return found


def find_names(headers: list[str], taken: set[str], usual: str | None, place: str) -> int:
    for name in (usual, NAME):
        if name and plain(name) in headers:
            return headers.index(plain(name))
    others = [index for index, header in enumerate(headers) if header not in taken]
    if not others:
        raise InputError(f"{place} needs a first column that names the rows")
    return next((index for index in others if headers[index]), others[0])


def row_name(cell: str, earlier: list[Row], place: str) -> str:
    name = " ".join(cell.split())
    if not 0 < len(name) <= TEXT_LENGTH or any(unicodedata.category(c) == "Cc" for c in name):
        raise InputError(
            f"{place}: a row needs a name of 1 to {TEXT_LENGTH} characters and no control codes, "
            f"not {quoted(name)}"
        )
    if any(plain(row[NAME]) == plain(name) for row in earlier):
        raise InputError(f"{place}: there are two rows named {quoted(name)}")
    return name


def read_cell(cell: str, what: str, column: Declared, delimiter: str) -> Scalar:
    if not cell:
        raise InputError(f"{what} is empty")
    if GROUPED.fullmatch(cell) and ("," in cell or delimiter != "," or column.kind is int):
        raise InputError(
            f"{what} is {quoted(cell)}, which can be read in two ways. Write it plainly"
        )
    is_decimal_comma = re.fullmatch(r"[+-]?\d+,\d+", cell)
    return setting(
        cell.replace(",", ".") if is_decimal_comma else cell, what, column, suffixes=False
    )
