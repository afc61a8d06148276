"""The files that keep tallies, so that a large run need not be read again to be summed up.

A file holds one tally of a range of games, as compressed JSON, with a stamp of the code that made
it and of each Parquet file that it sums up. It is used only while all of those still hold. So
anyone may write or delete one at any time, without a lock.
"""

import hashlib
import json
import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.stats.keys import Keys, Level, index_of, level_index
from sim.stats.sums import Tallies
from sim.system.origins import HOME

FOLDER = ".tallies"
NAME = re.compile(r"(\d+)-(\d+)")
SOURCES = "errors.py", "analysis/*.py", "stats/*.py", "storage/*.py"  # All that shapes a tally.


def code_digest() -> str:
    digest = hashlib.sha256(f"{np.__version__} {pd.__version__}".encode())
    for pattern in SOURCES:
        for path in sorted((HOME / "sim").glob(pattern), key=lambda path: path.name):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


CODE = code_digest()  # Of the files as they were imported, in case they are edited later.


class Stamp(NamedTuple):
    """What a file held. As in git's index, its time only saves reading it to make sure."""

    size: int
    checksum: int
    time: int

    @classmethod
    def of(cls, path: Path, known: "Stamp | None" = None) -> "Stamp":
        status = path.stat()
        if known and (known.size, known.time) == (status.st_size, status.st_mtime_ns):
            return known
        return cls(status.st_size, zlib.crc32(path.read_bytes()), status.st_mtime_ns)

    def is_like(self, other: "Stamp") -> bool:
        return (self.size, self.checksum) == (other.size, other.checksum)


class TallyFile(NamedTuple):
    """The place of one tally of some games. Its `key` stands for what is tallied, and where."""

    key: str
    games: range

    @property
    def name(self) -> str:
        return f"{self.key}/{self.games.start}-{self.games.stop}"

    def path_in(self, run: Path) -> Path:
        return run / FOLDER / self.name

    def make_room(self, run: Path) -> Path:
        """Make its folders and give its path. A run that has been deleted is not brought back."""
        for folder in (run / FOLDER, run / FOLDER / self.key):
            folder.mkdir(exist_ok=True)
        return self.path_in(run)

    def contents(self, stamps: Sequence[Stamp], tallies: bytes) -> bytes:
        """Give the file's bytes, for tallies that are already `packed`."""
        return json.dumps([CODE, self.name, stamps]).encode() + b"\n" + tallies

    def read(self, run: Path) -> tuple[list[Stamp], Tallies] | None:
        """Give the stamps and tallies, or None if they are missing, damaged or of other code."""
        try:
            heading, _, tallies = self.path_in(run).read_bytes().partition(b"\n")
            code, name, stamps = json.loads(heading)
            if (code, name) == (CODE, self.name):
                return [Stamp(*stamp) for stamp in stamps], unpacked(tallies)
        except (OSError, ValueError, TypeError, zlib.error):
            pass
        return None


def tally_files_in(run: Path, key: str = "*") -> list[TallyFile]:
    """List a run's files in the order of their first games, with the longest first."""
    files = (
        TallyFile(path.parent.name, range(*map(int, ends.groups())))
        for path in (run / FOLDER).glob(f"{key}/*")
        if (ends := NAME.fullmatch(path.name))
    )
    return sorted(files, key=lambda file: (file.games.start, -file.games.stop))


# Tallies as bytes. zlib's own checksum finds any damage.


def packed(tallies: Tallies) -> bytes:
    plainly = {
        name: [Keys.of(rows.index), rows.columns.tolist(), rows.to_numpy().T.tolist()]
        for name, rows in tallies.items()
    }
    return zlib.compress(json.dumps(plainly).encode())


def unpacked(contents: bytes) -> Tallies:
    def frame(keys: list[Any], columns: list[str], values: list[Any]) -> pd.DataFrame:
        names, described, codes = keys
        levels = (Level(tuple(v), k if isinstance(k, str) else tuple(k)) for v, k in described)
        index = index_of(Keys(tuple(names), tuple(levels), tuple(map(tuple, codes))))
        return pd.DataFrame(np.array(values).T, index, level_index(Level(tuple(columns), "str")))

    return {name: frame(*own) for name, own in json.loads(zlib.decompress(contents)).items()}
