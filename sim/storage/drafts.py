"""Lets whoever plays a chunk store it, for only as long as the run lasts.

A writer has a folder of its own for drafts. Files are written there, and then renamed into place.
A worker that sees that folder is sure to be on the run's file system. It is taken away when the
run ends or another takes over, and from then on a worker that is left behind can store nothing.
"""

import re
import secrets
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sim.storage.chunks import Chunk, overlap
from sim.storage.store import path_of
from sim.storage.tally_files import Stamp, TallyFile

NAME = re.compile(r"\.drafts-(\d+)-(\d+)-\w+")


class ChunkFiles(NamedTuple):
    chunk: Chunk
    tables: Mapping[str, bytes]
    tally: tuple[str, bytes] | None = None  # Its key, and the packed tallies.


class Drafts(NamedTuple):
    folder: Path

    def store(self, files: ChunkFiles) -> None:
        """Write a chunk's files. They take their names together, once all are written."""
        run, stamps = self.folder.parent, []
        with ExitStack() as drafts:
            for table, contents in files.tables.items():
                draft = drafts.enter_context(self.draft(path_of(run, table, files.chunk), contents))
                stamps.append(Stamp(len(contents), zlib.crc32(contents), draft.stat().st_mtime_ns))
            if files.tally:
                key, tallies = files.tally
                file = TallyFile(key, files.chunk.numbers)
                drafts.enter_context(
                    self.draft(file.make_room(run), file.contents(stamps, tallies))
                )

    @contextmanager
    def draft(self, path: Path, contents: bytes) -> Iterator[Path]:
        draft = self.folder / secrets.token_hex(8)  # A cluster may play a chunk twice.
        try:
            draft.write_bytes(contents)
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def drafts_in(run: Path, games: range) -> Iterator[Drafts]:
    """Make the folder of a writer that has locked these games."""
    folder = run / f".drafts-{games.start}-{games.stop}-{secrets.token_hex(8)}"
    folder.mkdir()
    try:
        yield Drafts(folder)
    finally:
        with suppress(OSError):  # The next writer will see to it.
            take_away(folder)


def shut_out_earlier_writers(run: Path, games: range) -> None:
    for folder in run.glob(".drafts-*"):
        ends = NAME.fullmatch(folder.name)
        if ends and overlap(range(*map(int, ends.groups())), games):
            take_away(folder)


def take_away(folder: Path) -> None:
    """Rename it first, which shuts out its workers in one step."""
    shutil.rmtree(folder.rename(f"{folder}_"), ignore_errors=True)
