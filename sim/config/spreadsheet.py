"""Reads component tables from CSV files and workbooks, as people and spreadsheets save them."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from sim.config.cells import (
    BLANK,
    CROSSES,
    TICKS,
    decimal_mark,
    mark_in,
    read_cell,
    refuse_garbled,
    refuse_hidden_value,
    tidied,
)
from sim.config.grids import (
    MOST_ROWS,
    Grid,
    Line,
    has_paired_quotes,
    place_of,
    stray_quote,
)
from sim.config.headers import (
    NAME_HEADER,
    NAME_LIKE,
    header_key,
    headers_shown,
    names_column,
    table_in,
)
from sim.config.parse import value_of
from sim.config.schema import Scalar
from sim.config.source_text import declaration_of, words_in
from sim.errors import InputError, plain, quoted
from sim.records.declarations import Declared, declared
from sim.system.files import read_bytes
from sim.system.origins import PACKAGES

Row = dict[str, Scalar]
NAME = "name"  # The key of a row's name, whatever the file calls its column.
NAMES = Declared("Its name", kind=str)  # For a class that does not declare its names.
LONGEST_NAME = 48
TOTALS = "total", "totals", "subtotal", "sub_total", "grand_total"


class Column(NamedTuple):
    key: str  # Its name in a row, and so in TABLE.ROW.COLUMN.
    field: str
    declared: Declared
    at: int


@dataclass(frozen=True)
class Table:
    """Where a table lies in its file."""

    row_type: type
    place: str  # The file, and any sheet, for a message.
    grid: Grid  # From the header on.
    columns: Sequence[Column] = ()
    names_at: int | None = None

    @property
    def header(self) -> Line:
        return self.grid.lines[0]

    @cached_property
    def lines(self) -> list[Line]:
        """Give the lines that hold rows, and not only notes."""
        return [line for line in self.grid.lines[1:] if self.filled(line)]

    def filled(self, line: Line) -> list[str]:
        """Give those cells of a line that are read and are not empty."""
        places = {column.at for column in self.columns} | {self.names_at}
        return [cell for at, cell in enumerate(line.cells) if cell and at in places]

    def name_in(self, line: Line) -> str:
        return "" if self.names_at is None else line.cell(self.names_at)

    def label(self, at: int) -> str:
        header = tidied(self.header.cell(at))
        return header if header.isidentifier() else quoted(header) if header else str(at + 1)


# What a class of rows declares.


def columns_of(row_type: type) -> dict[str, tuple[str, int | None, Declared]]:
    """Give each key's field, its index if the field is a list, and its declaration."""
    columns: dict[str, tuple[str, int | None, Declared]] = {}
    for field, column in declared(row_type).items():
        if column.shape:
            columns |= {header: (field, i, column) for i, header in enumerate(column.headers)}
        elif (field, column.kind) != (NAME, str):
            columns[field] = field, None, column
    return columns


def headers_of(row_type: type) -> dict[str, str]:
    """Give each key's header in a file."""
    return {
        key: column.header if column.header and index is None else key
        for key, (_, index, column) in columns_of(row_type).items()
    }


def name_field(row_type: type) -> Declared:
    return declared(row_type).get(NAME, NAMES)


def cure(row_type: type, lead: str, field: str, **options: Any) -> str:
    """Give a sentence that ends in a field's declaration with some options, if the user owns it."""
    if row_type.__module__.partition(".")[0] in PACKAGES:
        return ""
    line = declaration_of(field, replace(declared(row_type).get(field, NAMES), **options))
    return f". {lead}, write this line in class {row_type.__name__}: {line}"


# Finding the columns.


def find_table(path: Path, row_type: type, name_header: str = NAME_HEADER, name: str = "") -> Table:
    """Find the table of some name. `name_header` is the header that its names usually have."""
    return table_of(read_bytes(path, "table"), path, row_type, name_header, name)


def table_of(contents: bytes, path: Path, row_type: type, name_header: str, name: str) -> Table:
    headers = headers_of(row_type)
    grid = table_in(contents, path, headers.values(), name, name_header)
    table = Table(row_type, place_of(path, grid), grid)
    if not headers_shown(grid, headers.values()):
        raise InputError(
            f"{table.place} has no header row with the table's columns. "
            f"It needs a name, then: {', '.join(headers.values())}"
            + header_cure(table, next(iter(headers), ""), name_header)
        )
    if len(grid.lines) > MOST_ROWS:
        raise InputError(f"{table.place} has over {MOST_ROWS:,} rows, which is the limit")
    present, columns = list(map(header_key, table.header.cells)), []
    for key, (field, _, column) in columns_of(row_type).items():
        count = present.count(header_key(headers[key]))
        if count != 1:
            raise InputError(
                f"{table.place}: the header in row {table.header.number} has "
                f"{'more than one' if count else 'no'} column {quoted(headers[key])}. "
                + ("Rename one" if count else f"It needs: {', '.join(headers.values())}")
                + header_cure(table, key, name_header) * (not count)
            )
        columns.append(Column(key, field, column, present.index(header_key(headers[key]))))
    table = replace(table, columns=columns)
    return replace(table, names_at=find_names(table, name_header))


def header_cure(table: Table, key: str, name_header: str) -> str:
    """Suggest the header, among those that nothing reads, that a missing column may have."""
    headers = headers_of(table.row_type)
    if not table.grid.lines or key not in declared(table.row_type):
        return ""
    taken = {"", *map(header_key, [*headers.values(), name_header, NAME_HEADER])}
    spare = {
        words_in(cell): tidied(cell) for cell in table.header.cells if header_key(cell) not in taken
    }
    near = difflib.get_close_matches(words_in(headers[key]), spare, n=1)
    near = near or [words for words in spare if key in words.split("_")] or list(spare)
    if len(near) != 1:
        return cure(table.row_type, "If it has another header", key, header="ITS HEADER")
    header = spare[near[0]]
    return cure(table.row_type, f"If that is the column {quoted(header)}", key, header=header)


def find_names(table: Table, usual: str) -> int | None:
    """Give the place of the column of names, or None for rows that are only numbered."""
    names, present = name_field(table.row_type), list(map(header_key, table.header.cells))
    used = [
        at for at, key in enumerate(present) if key or any(x.cell(at) for x in table.grid.lines)
    ]
    if names.header is not None or names.numbered:
        for header in (header for header in (names.header, NAME_HEADER) if header is not None):
            for at in (at for at in used if present[at] == header_key(header)):
                return at
        if names.header is not None:
            raise InputError(
                f"{table.place}: the header in row {table.header.number} has no column "
                f"{quoted(names.header)}, which names the rows"
            )
        refuse_likelier_names(table, "", "it")
        return None
    guess = names_column(table.header.cells, headers_of(table.row_type).values(), usual)
    if guess is None or guess not in used:
        raise InputError(
            f"{table.place} has no column that names the rows. Add one, with the header "
            f"{quoted(NAME_HEADER)}"
            + cure(table.row_type, "Or, to number them", NAME, numbered=True)
        )
    if present[guess] != header_key(usual) and not is_name_like(table, guess):
        refuse_likelier_names(table, f"either the column {table.label(guess)} or ", "one of them")
    return guess


def refuse_likelier_names(table: Table, lead: str, which: str) -> None:
    for at in spare_columns(table):
        if NAME_LIKE.fullmatch(header_key(table.header.cell(at))):
            raise InputError(
                f"{table.place}: {lead}the column {table.label(at)} may name the rows. Give "
                f"{which} the header {quoted(NAME_HEADER)}{names_cure(table, at)}"
            )


def is_name_like(table: Table, at: int) -> bool:
    header = header_key(table.header.cell(at))
    usual = "id", "card", plain(table.row_type.__name__)
    return header in usual or bool(NAME_LIKE.fullmatch(header))


def spare_columns(table: Table) -> list[int]:
    read = {column.at for column in table.columns}
    return [at for at, header in enumerate(table.header.cells) if header and at not in read]


def names_cure(table: Table, at: int) -> str:
    header = tidied(table.header.cell(at))
    return cure(table.row_type, f"Or, to use {table.label(at)}", NAME, header=header)


def name_header_of(name: str, rule: Declared) -> str:
    """Give the header that the game's own file has over the names of a table's rows."""
    usual = name_field(rule.kind).header or NAME_HEADER
    table = find_table(Path(str(rule.default)), rule.kind, usual, name)
    return table.name_in(table.header) or NAME_HEADER


# From lines to checked rows.


def read_table(
    path: Path, row_type: type, name_header: str = NAME_HEADER, table: str = ""
) -> list[Row]:
    return list(map(dict, rows_in(read_bytes(path, "table"), path, row_type, name_header, table)))


@lru_cache(32)  # Each condition of a run asks for its tables, as does each try of the workbench.
def rows_in(contents: bytes, path: Path, row_type: type, name_header: str, name: str) -> list[Row]:
    return rows_of(table_of(contents, path, row_type, name_header, name))


def rows_of(table: Table) -> list[Row]:
    """Read the rows under the header, or refuse the file at the first that is in doubt."""
    refuse_swallowed_rows(table)
    lines = table.lines
    for line in lines:
        refuse_other_than_row(table, line, is_last=line is lines[-1])
    numbers = [column for column in table.columns if column.declared.kind is not str]
    mark = decimal_mark([line.cell(column.at) for line in lines for column in numbers])
    for column in (column for column in numbers if column.declared.kind is bool):
        refuse_crosses_among_ticks(table, column)
    return [
        {NAME: name}
        | {column.key: cell_value(table, line, column, mark) for column in table.columns}
        for name, line in zip(row_names(table), lines, strict=True)
    ]


def refuse_swallowed_rows(table: Table) -> None:
    """Raise if a quoted cell spans lines that are rows, as it does between two ditto marks."""
    delimiter = table.grid.delimiter
    for line in (line for line in table.grid.lines if line.source[1:]):
        texts = (text.replace('"', "").split(delimiter) for text in line.source)
        rows = sum(looks_like_row(cells, table.columns) for cells in texts)
        expected = looks_like_row(line.cells, table.columns)
        if rows > expected or not has_paired_quotes(line, delimiter):
            raise stray_quote(table.place, line.number)


def looks_like_row(cells: list[str], columns: Sequence[Column]) -> bool:
    if len(cells) <= max(column.at for column in columns):
        return False
    for column in [column for column in columns if column.declared.kind is not str] or columns:
        with suppress(InputError):
            read_cell(cells[column.at].strip(), "", column.declared, "")
            return True
    return False


def refuse_other_than_row(table: Table, line: Line, *, is_last: bool) -> None:
    """Raise if a line holds totals, a heading, a footnote or the header again."""
    where = f"{table.place}, row {line.number}"
    filled, name = table.filled(line), table.name_in(line)
    labels = {plain(cell).rstrip(":") for cell in ([name] if name else line.cells)}
    if labels & {*TOTALS, *["sum"] * is_last}:
        raise InputError(f"{where} looks like a row of totals. Delete it, or rename it")
    if name:
        has_values = any(line.cell(column.at) for column in table.columns)
    else:
        is_lone_text = len(filled) == 1 and any(map(str.isalpha, filled[0]))
        has_values = not is_lone_text or len(table.columns) == 1
    is_all_dashes = len(filled) > 1 and all(map(BLANK.fullmatch, filled))
    if not has_values or is_all_dashes:
        raise InputError(
            f"{where} has {quoted(filled[0])} and no values. Fill them in; or, if it is a heading "
            "or a footnote, delete it or move it to a column of notes"
        )
    if filled == table.filled(table.header) and not any(map(str.isdecimal, filled)):
        raise InputError(f"{where} repeats the header. Delete it")
    refuse_extra_cells(table, line, where)


def refuse_extra_cells(table: Table, line: Line, where: str) -> None:
    """Raise if a line has more cells than the header.

    A comma in a number does that. It pushes the last number into the text that follows, or into a
    last column that was left blank.
    """
    width, has_commas = len(table.header.cells), table.grid.delimiter == ","
    if len(line.cells) <= width:
        return
    numbers = [column for column in table.columns if column.declared.kind is not str]
    is_pushed = bool(numbers) and line.cell(max(column.at for column in numbers) + 1).isdecimal()
    may_be_blank = [column.at for column in numbers if column.declared.blank is not None]
    if line.cell(width - 1) and width - 1 in may_be_blank:
        is_pushed = any(len(other.cells) == width for other in table.grid.lines[1:])
    if any(line.cells[width:]) or (has_commas and is_pushed):
        advice = ". Write numbers without commas, and put text that has one in quotes"
        raise InputError(f"{where}: there are more cells than columns{advice * has_commas}")


# Names.


def row_names(table: Table) -> list[str]:
    lines, at = table.lines, table.names_at
    if at is None:
        return [f"{table.row_type.__name__} {n}" for n, _ in enumerate(lines, 1)]
    names = [
        row_name(line.cell(at), f"{table.place}, row {line.number}, column {table.label(at)}")
        for line in lines
    ]
    if name_field(table.row_type).numbered:
        return numbered(names)
    seen = set()
    for name, line in zip(names, lines, strict=True):
        if plain(name) in seen:
            raise InputError(
                f"{table.place}, row {line.number}: there are two rows named {quoted(name)} in "
                f"column {table.label(at)}. Rename one{repeat_cure(table, at, name)}"
            )
        seen.add(plain(name))
    return names


def repeat_cure(table: Table, at: int, name: str) -> str:
    """Suggest another column for the names if this one was a guess, or else numbers."""
    header = tidied(table.header.cell(at))
    is_usual = header_key(header) == NAME_HEADER
    advice = f", or give the column of names the header {quoted(NAME_HEADER)}" * (not is_usual)
    if name_field(table.row_type).header is None and not is_name_like(table, at):
        for other in spare_columns(table):
            if are_names(line.cell(other) for line in table.lines):
                return advice + names_cure(table, other)
    lead = f"Or, to call them {quoted(f'{name} 1')} and {quoted(f'{name} 2')}"
    options = {"header": None if is_usual else header, "numbered": True}
    return advice + cure(table.row_type, lead, NAME, **options)


def are_names(cells: Iterable[str]) -> bool:
    counts = Counter(map(plain, cells))
    return all(0 < len(name) <= LONGEST_NAME and count == 1 for name, count in counts.items())


def numbered(names: list[str]) -> list[str]:
    """Number the names that are repeated, passing over any number that would make another's."""
    counts, last = Counter(map(plain, names)), Counter[str]()
    taken = {key for key, count in counts.items() if count == 1}

    def distinct(name: str) -> str:
        while True:
            last[plain(name)] += 1
            if plain(new := f"{name} {last[plain(name)]}") not in taken:
                taken.add(plain(new))
                return new

    return [distinct(name) if counts[plain(name)] > 1 else name for name in names]


def row_name(cell: str, place: str) -> str:
    refuse_hidden_value(cell, place)
    name = tidied(cell)
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(c) == "Cc" for c in name):
        raise InputError(
            f"{place}: a row needs a name of 1 to {LONGEST_NAME} characters and no control codes, "
            f"not {quoted(name)}"
        )
    refuse_garbled(name, f"{place}: the name")
    return name


# Cells.


def cell_value(table: Table, line: Line, column: Column, mark: str) -> Scalar:
    cell, rule = line.cell(column.at), column.declared
    what = f"{table.place}, row {line.number}, column {table.label(column.at)}"
    refuse_hidden_value(cell, what)
    is_unclear = BLANK.fullmatch(cell) or (rule.kind is bool and plain(cell) in CROSSES)
    if is_unclear and rule.blank is None and rule.kind is not str:
        values = ["true", "false"] if rule.kind is bool else rule.choices or ["a number"]
        raise InputError(
            f"{what} is {quoted(cell) if cell else 'empty'}. Write {' or '.join(values)}"
            + blank_cure(table, column)
        )
    has_points = table.grid.delimiter == "," and rule.kind is float
    return read_cell(cell, what, rule, mark or "." * has_points)


def blank_cure(table: Table, column: Column) -> str:
    rule = column.declared
    none: Any = False if rule.kind is bool else min(max(0, rule.low), rule.high)
    if rule.choices:
        none = rule.kind(rule.choices.get("none", next(iter(rule.choices.values()))))
    meaning = none.name.lower() if rule.choices else value_of(none)
    crosses = "x means true and " * (rule.kind is bool)
    lead = f"Or, if {crosses}an empty cell or a dash means {meaning}"
    others = [
        table.label(other.at)
        for other in table.columns
        if other.field != column.field and other.declared.kind is not str
        if other.declared.blank is None
        if any(BLANK.fullmatch(line.cell(other.at)) for line in table.lines)
    ]
    also = f" (as it may in {', '.join(others)} too)" * bool(others)
    return cure(table.row_type, lead + also, column.field, blank=none)


def refuse_crosses_among_ticks(table: Table, column: Column) -> None:
    """Raise if a column has both, since an x then means no to some people and yes to others."""
    marks = {mark_in(line.cell(column.at)): line for line in table.lines[::-1]}
    for cross in (cross for cross in CROSSES if cross in marks and marks.keys() & TICKS):
        raise InputError(
            f"{table.place}, row {marks[cross].number}, column {table.label(column.at)} is "
            f"{quoted(cross)} among ticks, where it may mean yes or no. Write true or false"
        )
