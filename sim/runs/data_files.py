"""A game's component table, written out for a spreadsheet."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.kernel.declarations import declared
from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.runs.components import FORMULA, name_header_of
from sim.runs.files import path_of, save_new
from sim.runs.grids import LONGEST_SHEET_NAME
from sim.runs.settings import rule_values
from sim.runs.typed import find

NOTE = "a stand-in that we invented"


def new_data(game: Game, table: str | None, rules: Mapping[str, object], out: object) -> Path:
    tables = {name: rule for name, rule in declared(game.rules).items() if rule.is_table}
    if table is None and len(tables) != 1:
        raise InputError(f"name one of the tables of {game.name}: {', '.join(tables) or 'none'}")
    name = find(table or next(iter(tables)), tables, "table", f"in {game.name}")
    values: Any = rule_values(game, game.default_players, rules)[name]
    rule, (_, *columns) = tables[name], values[0]
    notes = rule.origin == "stand-in"
    rows = [[name_header_of(name, rule), *columns, *["note"] * notes]]
    rows += [[*row.values(), *[NOTE] * notes] for row in values]
    path = path_of(out or name, "file")
    if path.suffix.lower() == ".xlsx":
        return save_new(path, workbook(name, rows))
    return save_new(path if path.suffix.lower() == ".csv" else Path(f"{path}.csv"), as_csv(rows))


def as_csv(rows: list[list[Any]]) -> bytes:
    def cell(value: object) -> object:
        if isinstance(value, str):
            return f"'{value}" if FORMULA.match(value) else value
        return str(value).lower().removesuffix(".0")

    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    plain = text.getvalue()
    return plain.encode("utf-8" if plain.isascii() else "utf-8-sig")  # Excel needs the mark.


def workbook(name: str, rows: list[list[Any]]) -> bytes:
    import openpyxl  # Slow to import.

    book, contents = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    sheet.title = name[:LONGEST_SHEET_NAME]
    for row in rows:
        sheet.append(row)
    for cell in (cell for row in sheet.rows for cell in row if isinstance(cell.value, str)):
        cell.data_type = "s"  # Never a formula.
    book.save(contents)
    return contents.getvalue()
