"""Reads one cell of a table: a number, a text, a switch or a blank, as people write them."""

import re
import unicodedata

from sim.config.grids import Formula, Merged, Number
from sim.config.parse import GROUPED, setting, two_readings
from sim.config.schema import Scalar
from sim.errors import InputError, quoted
from sim.records.declarations import Declared

DECIMAL = re.compile(r"[+-]?\d+([.,])\d+")
FORMULA = re.compile(r"\s*[=+@\t\r-]")  # An apostrophe before it keeps it text in a spreadsheet.
GARBLED = re.compile(r"\b[À-ÖØ-öø-ÿ]{4,}\b|\N{REPLACEMENT CHARACTER}")  # As no Western word is.
BLANK = re.compile(r"('?[-–—−]+)?")
CURRENCY = re.compile(r"(?<![^-])[$€£¥] ?(?=-?\d)|(?<=\d)\s?[$€£¥]$")
ERRORS = "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"
DITTOS = '"', "''", "”", "〃"
CROSSES, TICKS = ("x", "×"), ("✓", "✔", "☑", "✅")
LETTERS = {"y": True, "n": False}


def read_cell(cell: str, what: str, column: Declared, mark: str) -> Scalar:
    """Read and check one cell. `mark` is the decimal mark, or "" if that is not known."""
    if column.blank is not None and BLANK.fullmatch(cell):
        return setting(column.blank, f"{what}, whose blank={column.blank!r},", column)
    if column.kind is str:
        return setting(tidied(cell), what, column)
    if column.kind is bool:
        is_ticked = mark_in(cell) in (*TICKS, *CROSSES * (not column.blank))
        return is_ticked or setting(LETTERS.get(mark_in(cell), cell), what, column)
    if isinstance(cell, Number):
        return setting(cell, what, column)
    cell = cell if column.choices else figures_in(cell)
    grouped = GROUPED.fullmatch(cell)
    if grouped and (grouped[1] != mark or column.kind is int):
        raise two_readings(cell, what)
    plainly = cell.replace(",", ".") if DECIMAL.fullmatch(cell) else cell
    return setting(plainly, what, column, suffixes=False)


def decimal_mark(cells: list[str]) -> str:
    """Give the decimal mark of the table's unambiguous fractions, or "" unless they agree."""
    texts = (figures_in(cell) for cell in cells if not isinstance(cell, Number))
    marks = {m[1] for m in map(DECIMAL.fullmatch, texts) if m and not GROUPED.fullmatch(m[0])}
    return marks.pop() if len(marks) == 1 else ""


def figures_in(cell: str) -> str:
    """Give a number as it would be without a spreadsheet's formats, such as a currency's sign."""
    return CURRENCY.sub("", unguarded(cell).replace("−", "-"), count=1)


def unguarded(text: str) -> str:
    """Drop the apostrophe that keeps a text from being taken for a formula."""
    return text[1:] if text[:1] == "'" and FORMULA.match(text[1:]) else text


def tidied(text: str) -> str:
    """Undo what a spreadsheet does to text: a guarding apostrophe, odd spaces and split accents."""
    return unicodedata.normalize("NFC", " ".join(unguarded(text).split()))


def refuse_garbled(text: str, what: str) -> None:
    if GARBLED.search(text):
        raise InputError(
            f"{what} {quoted(text)} is garbled. Save the sheet as CSV UTF-8, or as xlsx"
        )


def mark_in(cell: str) -> str:
    return cell.casefold().removesuffix("\N{VARIATION SELECTOR-16}")


def refuse_hidden_value(cell: str, what: str) -> None:
    """Raise if a cell's value is to be found somewhere else."""
    if isinstance(cell, Formula):
        raise InputError(
            f"{what} is a formula that was saved without its value. Open the workbook in a "
            "spreadsheet, and save it again"
        )
    if isinstance(cell, Merged):
        raise InputError(f"{what} is merged with another cell. Unmerge them, and fill in each")
    if cell in ERRORS:
        raise InputError(f"{what} is {quoted(cell)}, which is a formula's error. Mend the formula")
    if cell in DITTOS:
        raise InputError(f"{what} is a ditto mark. Write out what it stands for")
