"""Commands to show to a user, quoted for the shell of the system that shows them."""

import re
import shlex
import sys
from collections.abc import Iterable

PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-][\w+=:./\\@-]*")


def shell_join(words: Iterable[str]) -> str:
    return " ".join(map(windows_word if sys.platform == "win32" else shlex.quote, words))


def windows_word(word: str) -> str:
    """Quote a word in double quotes, which both cmd and PowerShell take.

    `subprocess.list2cmdline` quotes for no shell, and so leaves & and brackets bare.
    """
    if PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # cmd expands %NAME% even inside quotes, and a backslash before a quote must be doubled.
    pieces = word.split("%") if re.search(r"%[^\W\d][^%]*%", word) else [word]
    escaped = (re.sub(r'(\\+)(?="|\Z)', r"\1\1", piece).replace('"', '""') for piece in pieces)
    return "^%".join(f'"{piece}"' for piece in escaped)
