"""Finds a table among a file's grids by its headers: the sheet, the header row and the names."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

from sim.config.grids import Grid, grids_in
from sim.errors import InputError, plain, quoted

NAME_HEADER = "name"  # The usual header of the column of names.
NAME_LIKE = re.compile(r"(.+_)?(name|title)")
LONGEST_SHEET_NAME = 31


@lru_cache(1 << 14)  # Any cell may be a header, and each trial reads the game's tables again.
def header_key(header: str) -> str:
    """Normalise a header for comparison. An apostrophe may have kept it from being a formula."""
    return plain(unicodedata.normalize("NFKC", header).removeprefix("'"))


def table_in(
    contents: bytes, path: Path, columns: Collection[str], table: str, name_header: str
) -> Grid:
    """Give the grid that shows most of a table's headers, from its header row on."""
    grids = [from_header(grid, columns) for grid in grids_in(contents, path)]
    if any(grid.sheet for grid in grids):
        return sheet_for(grids, columns, table, name_header, quoted(path))
    return max(grids, key=lambda grid: headers_shown(grid, columns))


def from_header(grid: Grid, columns: Collection[str]) -> Grid:
    """Drop the lines above the first that shows most of the headers."""
    wanted = set(map(header_key, columns))
    matches = [len(wanted & set(map(header_key, filter(None, line.cells)))) for line in grid.lines]
    return grid._replace(lines=grid.lines[matches.index(max(matches)) :]) if matches else grid


def headers_shown(grid: Grid, columns: Collection[str]) -> int:
    header = grid.lines[0].cells if grid.lines else []
    return len(set(map(header_key, columns)) & set(map(header_key, header)))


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
    headers, taken = list(map(header_key, header)), set(map(header_key, columns))
    for name in map(header_key, (usual, NAME_HEADER)):
        if name in headers:
            return headers.index(name)
    others = [index for index, header in enumerate(headers) if header not in taken]
    return min(others, key=lambda index: not headers[index], default=None)
