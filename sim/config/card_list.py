"""Works out the declarations of a designer's table of cards, from the file alone."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sim.config.cells import (
    BLANK,
    CROSSES,
    DECIMAL,
    LETTERS,
    TICKS,
    decimal_mark,
    figures_in,
    mark_in,
    refuse_garbled,
    tidied,
)
from sim.config.grids import Grid, Line, Number, grids_in, place_of
from sim.config.headers import NAME_HEADER, NAME_LIKE, header_key, is_named_for
from sim.config.parse import GROUPED, MARKED, NUMBER, SWITCHES
from sim.config.source_text import field_for, words_in
from sim.config.spreadsheet import LONGEST_NAME, NAME, NAMES, Row, read_table
from sim.errors import InputError, plain, quoted
from sim.records.declarations import Declared
from sim.system.files import read_bytes

TABLE = "cards"
# What a column may be for. The first pattern is a field's whole name, and the second a part of it.
ROLES = {
    "cost": (
        "costs?|price|kosten|preis|coût|prix|coste?|costo|precio|цена|стоимость",
        "cost|price",
    ),
    "points": ("points?|vps?|pts|score|punkte|siegpunkte|puntos|очки", "vps?|victory|prestige"),
    "copies": (
        "qty|quantity|count|copies|supply|card_count|anzahl|quantité|cantidad|количество",
        "qty|quantity|copies|in_deck|of_cards",
    ),
}
NOTES = re.compile(r"(.+_)?(notes?|comments?|remarks?)")
NOT_NAMES = re.compile(r"(.+_)?(type|kind|category|suit|colou?r|effect|text|description|ability)")
REMARK = re.compile(r"[*†#]|(notes?|source|nb)\b.*:|.*:$", re.IGNORECASE)
MOST_TITLE_ROWS = 20


class CardList(NamedTuple):
    columns: dict[str, Declared]  # By field, with the names first.
    rows: list[Row]
    notes: list[str]  # Sentences on whatever was not plain in the file.


def card_list(path: Path) -> CardList:
    """Declare a file's columns, and read it as a game with those declarations would."""
    grid = only_table(path)
    place, (header, *lines) = place_of(path, grid), grid.lines
    for line in grid.lines:
        for cell in filter(None, line.cells):
            refuse_garbled(cell, f"{place}, row {line.number}: the text")
    headers = {
        at: tidied(cell) for at, cell in enumerate(header.cells) if cell or any(cells_at(at, lines))
    }
    names_at = likely_names(headers, lines)
    names_header = None if names_at is None else headers.pop(names_at)
    read = {at: text for at, text in headers.items() if not is_for_notes(text)}
    if not read:
        raise InputError(f"{place} has only names. Add a column, such as a cost or points")
    lines = [
        line
        for line in lines
        if any(c for at, c in enumerate(line.cells) if at in (*read, names_at))
    ]
    kinds = {at: kind_of(at, lines) for at in read}
    refuse_totals(lines, [at for at in read if kinds[at] in (int, float)], place)
    refuse_remarks(lines, kinds, place)

    names = [] if names_at is None else cells_at(names_at, lines)
    columns = {NAME: names_declared(names_header, names)}
    for at, field in zip(read, fields_for(list(read.values())), strict=True):
        columns[field] = declared_as(field, read[at], kinds[at], cells_at(at, lines))
    hints = {field: column.kind for field, column in columns.items()}
    row_type = type("Card", (), {"__annotations__": hints, **columns})
    rows = read_table(path, row_type, names_header or NAME_HEADER, TABLE)

    notes = [f"The cards are those of the sheet {quoted(grid.sheet)}."] * bool(grid.sheet)
    notes += notes_on(columns, names_at is None)
    notes += [text for at in read if kinds[at] is str for text in why_text(read[at], at, lines)]
    if others := [
        quoted(text) if text else str(at + 1) for at, text in headers.items() if at not in read
    ]:
        notes.append(f"These columns are taken for notes, and not read: {', '.join(others)}.")
    return CardList(columns, rows, notes)


def is_for_notes(header: str) -> bool:
    return not header or bool(NOTES.fullmatch(words_in(header)))


def cells_at(at: int, lines: Sequence[Line]) -> list[str]:
    return [line.cell(at) for line in lines]


def is_number(cell: str) -> bool:
    """Tell whether a cell is meant as a number, even as one that the reader will refuse."""
    text = figures_in(cell).lower()
    match = NUMBER.fullmatch(text)
    return bool((match and not match[2]) or DECIMAL.fullmatch(text) or MARKED.fullmatch(text))


def has_number(line: Line) -> bool:
    return any(is_number(cell) for cell in line.cells if cell)


# Finding the table, with no headers to look for.


def only_table(path: Path) -> Grid:
    """Give the file's one table, from its header row on."""
    grids = [grid for grid in grids_in(read_bytes(path, "table"), path) if not grid.is_hidden]
    if not any(grid.sheet for grid in grids):
        grids = sorted(grids, key=regularity)[-1:]  # In a tie, commas may be decimal marks.
    grids = [grid for grid in grids if is_named_for(grid, TABLE)] or grids
    wide = [grid for grid in grids if sum(width_of(line) > 1 for line in grid.lines) > 1]
    if len(wide) > 1:
        raise InputError(
            f"{quoted(path)} has a table in both {quoted(wide[0].sheet)} and "
            f"{quoted(wide[1].sheet)}. Name the sheet to use {quoted(TABLE)}"
        )
    for grid in (grid for grid in wide or grids if grid.lines[1:]):
        return grid._replace(lines=grid.lines[header_row(grid.lines, place_of(path, grid)) :])
    raise InputError(
        f"{quoted(path)} shows no table. It needs a row of headers, and then a row for each card"
    )


def regularity(grid: Grid) -> tuple[int, int, int]:
    """Rate a delimiter by the lines that it splits, and by how many of them it splits alike."""
    widths = Counter(len(line.cells) for line in grid.lines if len(line.cells) > 1)
    alike, width = max(((count, width) for width, count in widths.items()), default=(0, 0))
    return widths.total(), alike, width


def width_of(line: Line) -> int:
    return sum(map(bool, line.cells))


def usual_headers(line: Line) -> int:
    """Count the cells that are headers which many lists of cards have."""
    patterns = [NAME_LIKE.pattern, NOT_NAMES.pattern, *(whole for whole, _ in ROLES.values())]
    return sum(bool(re.fullmatch("|".join(patterns), words_in(c))) for c in line.cells if c)


def header_row(lines: Sequence[Line], place: str) -> int:
    """Find the header below any title: the widest line of words, with nothing like a row above."""
    top = lines[: min(MOST_TITLE_ROWS, len(lines) - 1)]
    least = min(max(map(width_of, lines)), 2)
    worded = [
        index
        for index, line in enumerate(top)
        if width_of(line) >= least and (usual_headers(line) or not has_number(line))
    ]
    if worded:
        best = max(worded, key=lambda index: width_of(top[index]) + 2 * usual_headers(top[index]))
        above = max(map(width_of, top[:best]), default=0)
        is_plain = usual_headers(top[best]) and not has_number(top[best])
        if is_plain or above < max(width_of(top[best]) - 1, 2):
            return best
    raise InputError(
        f"{place} has no row that is plainly its header. Put a header in words, such as "
        f"{quoted(NAME_HEADER)} or {quoted('cost')}, over each column, and nothing above them"
    )


# Lines that blanks would let pass for cards.


def refuse_totals(lines: Sequence[Line], numbers: Collection[int], place: str) -> None:
    """Raise if a line is labelled as a total of something, or the last adds up those above it."""
    for index, line in enumerate(lines):
        words = words_in(" ".join(line.cells)).split("_")
        is_total = words_in(first_cell(line)).endswith(("_total", "_totals", "_subtotal"))
        if line is lines[-1]:
            sums = [
                sum_terms(line.cell(at), cells_at(at, lines[:index]))
                for at in numbers
                if line.cell(at)
            ]
            is_total |= bool(sums) and (min(sums) > 2 or (max(sums) > 1 and "total" in words))
        if is_total:
            raise InputError(
                f"{place}, row {line.number} looks like a row of totals. Delete it; or, if it is a "
                "card, rename it or move it up"
            )


def refuse_remarks(lines: Sequence[Line], kinds: Mapping[int, type], place: str) -> None:
    """Raise if a line with no numbers stands apart from the cards, or is very unlike them."""
    numbers = [at for at, kind in kinds.items() if kind in (int, float)]
    cards = [line for line in lines if any(map(line.cell, numbers))]
    if not cards:
        return
    always = {at for at in kinds if all(cells_at(at, cards))}
    texts = always - {*numbers}
    for above, line in zip([lines[0], *lines], lines, strict=False):
        if any(map(line.cell, numbers)):
            continue
        is_apart = line.number > max(above.number + 1, cards[-1].number)
        is_unlike = len(cards) > 2 and len(always - texts) > 1
        is_unlike &= not (texts and all(map(line.cell, texts)))
        if is_apart or is_unlike or REMARK.match(first_cell(line)):
            raise InputError(
                f"{place}, row {line.number} has {quoted(first_cell(line))} and no numbers. Fill "
                "one in; or, if it is a heading or a footnote, delete it"
            )


def first_cell(line: Line) -> str:
    return next(filter(None, line.cells))


def sum_terms(total: str, cells: Sequence[str]) -> int:
    """Count the cells that are not 0 if they add up to a total, and otherwise give 0."""
    terms = [amount for amount in map(rough_value, cells) if amount]
    return len(terms) * (round(sum(terms) - rough_value(total), 6) == 0)


def rough_value(cell: str) -> float:
    text = figures_in(cell).replace(",", ".")
    return float(text) if is_number(cell) and text.count(".") < 2 else 0


# Declaring the columns.


def likely_names(headers: Mapping[int, str], lines: Sequence[Line]) -> int | None:
    """Find the names by their header, or else as the column of short texts that differ most."""
    for at in (at for at, header in headers.items() if header_key(header) == NAME_HEADER):
        return at
    for pattern in ("(card_)?(name|title)", "card", NAME_LIKE.pattern):
        for at in (at for at, header in headers.items() if re.fullmatch(pattern, words_in(header))):
            if any(cell and not is_number(cell) for cell in cells_at(at, lines)):
                return at
    rows = [line for line in lines if width_of(line) > 1 or has_number(line)]
    variety = {
        at: len(set(map(plain, cells_at(at, rows))))
        for at, header in headers.items()
        if may_be_names(header, cells_at(at, rows)) and kind_of(at, rows) is str
    }
    best = max(variety, key=lambda at: variety[at], default=None)
    return best if best is not None and variety[best] > len(rows) / 2 else None


def may_be_names(header: str, cells: Sequence[str]) -> bool:
    if role_of(header) or any(words.fullmatch(words_in(header)) for words in (NOT_NAMES, NOTES)):
        return False
    return all(0 < len(cell) <= LONGEST_NAME for cell in cells) and not is_numeric(cells)


def names_declared(header: str | None, names: Sequence[str]) -> Declared:
    if header is None:
        return replace(NAMES, numbered=True)
    is_usual = header_key(header) == NAME_HEADER
    has_repeats = len({plain(tidied(name)) for name in names}) < len(names)
    return replace(NAMES, header=None if is_usual else header, numbered=has_repeats)


def fields_for(headers: Sequence[str]) -> list[str]:
    """Name a field for each header. One that is already a good name has the first claim to it."""
    fields = {NAME: NAME}
    for header in sorted(headers, key=lambda header: plain(header) != words_in(header)):
        fields[header] = field_for(header, fields.values())
    return [fields[header] for header in headers]


def kind_of(at: int, lines: Sequence[Line]) -> type:
    """Tell what a column holds. A line with no number may be a footnote, so it has no say."""
    for some in (list(filter(has_number, lines)), lines):
        if cells := [cell for cell in cells_at(at, some) if not BLANK.fullmatch(cell)]:
            break
    if not cells:
        return int if any(cells_at(at, lines)) else str
    if all(map(is_number, cells)):
        fractions = [cell for cell in cells if rough_value(cell) % 1]
        is_in_doubt = all(
            GROUPED.fullmatch(figures_in(c)) and not isinstance(c, Number) for c in fractions
        )
        has_mark = fractions and decimal_mark([cell for line in lines for cell in line.cells])
        return int if is_in_doubt and not has_mark else float  # An int refuses 1.200.
    marks = set(map(mark_in, cells))
    is_worded = marks <= {*SWITCHES, *LETTERS, *TICKS}
    return bool if is_worded or marks <= {*CROSSES} else str


def is_numeric(cells: Sequence[str]) -> bool:
    """Tell whether most of the cells that are not blank are numbers."""
    filled = [cell for cell in cells if not BLANK.fullmatch(cell)]
    return sum(map(is_number, filled)) * 2 >= len(filled) > 0


def declared_as(field: str, header: str, kind: type, cells: Sequence[str]) -> Declared:
    has_blanks = any(BLANK.fullmatch(cell) or mark_in(cell) in CROSSES for cell in cells)
    return Declared(
        header,
        kind=kind,
        header=None if header_key(header) == plain(field) else header,
        blank=None if kind is str or not has_blanks else False if kind is bool else 0,
    )


def role_of(header: str) -> str | None:
    words = words_in(header)
    for role, (whole, part) in ROLES.items():
        if re.fullmatch(whole, words) or re.search(f"(^|_)({part})(_|$)", words):
            return role
    return None


def fields_in_role(role: str, columns: dict[str, Declared]) -> list[str]:
    """List the columns of numbers that look like a cost, points or copies, the likeliest first."""
    numbers = {field: c.help for field, c in columns.items() if c.kind in (int, float)}
    fields = [field for field, header in numbers.items() if role_of(header) == role]
    return sorted(
        fields, key=lambda field: not re.fullmatch(ROLES[role][0], words_in(numbers[field]))
    )


# Telling the designer what was assumed.


def notes_on(columns: dict[str, Declared], is_nameless: bool) -> Iterator[str]:
    names = columns[NAME]
    if is_nameless:
        yield 'No column names the cards, so they are "Card 1", "Card 2" and so on.'
    elif names.header is not None:
        column = f"the column {quoted(names.header)}" if names.header else "a column with no header"
        yield f"The cards' names are in {column}."
    if names.numbered and not is_nameless:
        yield 'Cards that share a name are numbered, as in "NAME 1" and "NAME 2".'
    for is_switch, reading in (False, "means 0"), (True, "means no, and an x means yes"):
        some = [
            c for c in columns.values() if c.blank is not None and (c.kind is bool) == is_switch
        ]
        if some:
            headers = ", ".join(quoted(column.help) for column in some)
            yield f"In {headers}, an empty cell or a dash {reading}."


def why_text(header: str, at: int, lines: Sequence[Line]) -> list[str]:
    """Say why a column that one would expect to hold numbers does not."""
    if is_numeric(cells_at(at, lines)) or role_of(header):
        for line in lines:
            if not BLANK.fullmatch(cell := line.cell(at)) and not is_number(cell):
                reason = f"row {line.number} has {quoted(cell)}"
                return [f"The column {quoted(header)} is read as text, since {reason}."]
    return []
