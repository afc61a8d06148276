"""Writes a copy of a game's table with some cells changed, and keeps the file's other columns."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.config.cells import BLANK, FORMULA, unguarded
from sim.config.grids import Number
from sim.config.headers import LONGEST_SHEET_NAME, header_key
from sim.config.parse import value_of
from sim.config.rules import rule_values
from sim.config.spreadsheet import Row, Table, find_table, name_header_of, rows_of
from sim.errors import plain, without_control_codes
from sim.kernel.game import Game
from sim.records.declarations import declared
from sim.system.files import path_of, save, save_new

NOTE = "a stand-in that we invented"
PLAIN_NUMBER = re.compile(r"0|-?[1-9]\d{0,14}")


def write_table(
    game: Game, table: str, rules: Mapping[str, object], path: Path, *, overwrite: bool = False
) -> Path:
    """Write a table as `rules` make it, in a file that `--set TABLE=FILE` reads.

    `rules` are as `--set` takes them, and only those of this table count: its cells, and a file to
    start from. The file is a workbook if `path` ends in .xlsx, and otherwise it is CSV.
    """
    own = {key: v for key, v in rules.items() if plain(str(key).partition(".")[0]) == plain(table)}
    rows: Any = rule_values(game, game.default_players, own)[table]
    rule = declared(game.rules)[table]
    files = [file for key, file in own.items() if plain(key) == plain(table)]
    source = path_of(files[0] if files else rule.default, "file")
    cells = cells_with(find_table(source, rule.kind, name_header_of(table, rule), table), rows)
    if rule.origin == "stand-in" and not files:
        has_notes = "note" in (header_key(str(header)) for header in cells[0])
        cells = [[*cells[0], "origin" if has_notes else "note"], *([*c, NOTE] for c in cells[1:])]
    write = save if overwrite else save_new
    write(path, workbook(table, cells) if path.suffix.lower() == ".xlsx" else as_csv(cells))
    return path


def cells_with(table: Table, rows: list[Row]) -> list[list[Any]]:
    """Give a file's cells from its header on, with other values in its rows.

    Text, blanks and ticks stay as the designer wrote them, unless they change. Numbers are written
    afresh, since the file may have had decimal commas.
    """
    lines = table.grid.lines
    places = [at for at in range(len(table.header.cells)) if any(line.cell(at) for line in lines)]
    cells = {line.number: {at: as_written(line.cell(at)) for at in places} for line in lines}
    for line, old, new in zip(table.lines, rows_of(table), rows, strict=True):
        for key, _, column, at in table.columns:
            is_number = column.kind in (int, float) and not BLANK.fullmatch(line.cell(at))
            if is_number or new[key] != old[key]:
                cells[line.number][at] = new[key]
    return [list(line.values()) for line in cells.values()]


def as_written(cell: str) -> str | float:
    is_number = isinstance(cell, Number) or PLAIN_NUMBER.fullmatch(cell)
    return float(cell) if is_number and value_of(float(cell)) == cell else unguarded(cell)


def as_csv(rows: list[list[Any]]) -> bytes:
    def cell(value: object) -> str:
        is_risky = isinstance(value, str) and FORMULA.match(value) and not BLANK.fullmatch(value)
        return "'" * bool(is_risky) + value_of(value)

    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    encoding = "utf-8" if text.getvalue().isascii() else "utf-8-sig"  # Excel needs the mark.
    return text.getvalue().encode(encoding)


def workbook(name: str, rows: list[list[Any]]) -> bytes:
    import openpyxl  # Slow to import.

    book, contents = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    sheet.title = name[:LONGEST_SHEET_NAME]
    for row in rows:
        sheet.append([without_control_codes(c) or None if isinstance(c, str) else c for c in row])
    for cell in (cell for row in sheet.rows for cell in row if isinstance(cell.value, str)):
        cell.data_type = "s"  # Never a formula.
    book.save(contents)
    return contents.getvalue()
