"""Reads TOML as people type it."""

import re
import tomllib
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

from sim.config.parse import GROUPED, refuse_thousands_marks
from sim.errors import InputError, quoted
from sim.system.files import read_text

NUMBER = r"[+-]?\d[\d_]*(?:\.\d+)?(?:e[+-]?\d+)?"
# What TOML wants in quotes, and can only mean one thing without: 200k, 0..10, yes, money@4.
BARE = re.compile(
    r'''"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?|#.*'''
    rf"|(?<![\w.+-])(?P<value>{NUMBER}[km]?\.\.{NUMBER}[km]?(?::{NUMBER}[km]?)?|{NUMBER}[km]"
    r"|yes|no|on|off|true|false)(?=[ \t]*(?:[,\]}#\n]|\Z))"
    r"|(?<![\w-])(?P<key>[\w-]+@\d+)(?=[ \t]*=)",
    re.IGNORECASE,
)
HINTS = {
    "[“”‘’]": "Use straight quotes",  # noqa: RUF001
    r'"[^"]*\\': "Write a path with / or in 'single quotes'",
    r"=\s*\d+,\d": "Write a number without commas, or a list in [brackets]",
    r"=\s*\[?\s*[^\W\d]": 'Text needs "quotes"',
}


def read_toml(path: Path) -> dict[str, Any]:
    text = re.sub(r"\r+\n?", "\n", read_text(path, "experiment")).rstrip("\x1a")
    refuse_marked_lists(path, text)
    try:
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(text, parse_float=fraction)
        return tomllib.loads(BARE.sub(in_quotes, text.replace("\xa0", " ")), parse_float=fraction)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{quoted(path)}{explained(error, text)}") from None


def refuse_marked_lists(path: Path, text: str) -> None:
    """Raise for a list such as [800, 1,200], which TOML would read as three numbers."""
    bare = BARE.sub(lambda match: "\n" * match[0].count("\n"), text)
    for match in re.finditer(r"\[([\d\s,.-]+)\]", bare):
        try:
            refuse_thousands_marks(match[1])
        except InputError as error:
            line = bare.count("\n", 0, match.start()) + 1
            raise InputError(f"{quoted(path)}, line {line}: {error}") from None


def fraction(text: str) -> float | Decimal:
    """Keep 100.000 as it was typed, so that it can be refused where a whole number belongs."""
    return Decimal(text) if GROUPED.fullmatch(text) else float(text)


def in_quotes(match: re.Match[str]) -> str:
    return f'"{match[0]}"' if match["value"] or match["key"] else match[0]


def explained(error: Exception, text: str) -> str:
    reason, _, place = str(error).partition(" (at ")
    lines = text.rstrip("\n").split("\n")
    stated = re.match(r"line (\d+)", place)
    number = min(int(stated[1]), len(lines)) if stated else len(lines)
    line = lines[number - 1].strip()[:200]
    if reason.startswith("Cannot"):
        reason = "a name is given twice"
    else:
        reason += next((f". {hint}" for sign, hint in HINTS.items() if re.search(sign, line)), "")
    return f", line {number}: cannot read {quoted(line)} as TOML: {reason}"
