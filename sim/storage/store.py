"""A run's folder: a manifest, and for each table a folder with a Parquet file for each chunk.

A file is written under another name and then renamed, so what is on disk is always whole.
"""

import itertools
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import ValidationError

from sim.config.schema import FORMAT, Manifest
from sim.errors import InputError, quoted
from sim.storage.chunks import MOST_SEAT_ROWS, Chunk, overlap
from sim.system.files import replacing

MANIFEST = "manifest.json"
EMPTY = "schema.parquet"  # So that a table with no rows still opens, with its columns.
EVERY_GAME, TRACED = ("games", "seats"), ("rounds", "market", "items")
# How columns are encoded, if not by a dictionary. Either way is quick, and leaves these tiny.
ENCODINGS = {"condition": "PLAIN", "seat": "PLAIN"}
ENCODINGS |= dict.fromkeys(["game", "round"], "DELTA_BINARY_PACKED")
CHUNK_FILE = re.compile(r"c(\d{5})-(\d{13})-(\d{13})\.parquet")
ALL_GAMES = range(10**13)


class Store:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.as_typed, self.manifest = folder, manifest
        self.folder = folder.absolute()  # A notebook may move to another folder.
        self.groups: dict[Chunk, list[int]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Store, (self.folder, self.manifest)

    @classmethod
    def open(cls, folder: Path) -> "Store":
        path = folder / MANIFEST
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                raise InputError(f"{quoted(folder)} needs a newer playtest-sim than this one")
            return cls(folder, Manifest.model_validate(stored))
        except InputError:
            raise
        except OSError as error:
            raise InputError(
                f"no results in {quoted(folder)}: cannot read {MANIFEST} ({error.strerror})"
            ) from None
        except (ValidationError, ValueError, KeyError, TypeError):
            raise InputError(f"{quoted(path)} is damaged, or is not a run's manifest") from None

    def aim_at(self, games: int) -> None:
        """Note the games that each condition is to have. A longer run here is left as it was."""
        experiment = self.manifest.experiment.model_copy(update={"games": games})
        self.manifest = self.manifest.with_experiment(experiment)
        if all(chunk.stop <= games for chunk in self.files()):
            self.write_manifest()

    def write_manifest(self) -> None:
        with replacing(self.folder / MANIFEST) as draft:
            draft.write_text(self.manifest.model_dump_json(indent=1), encoding="utf-8")

    def path(self, table: str, chunk: Chunk) -> Path:
        return path_of(self.folder, table, chunk)

    def tables_in(self, chunk: Chunk) -> tuple[str, ...]:
        return tables_in(chunk, self.manifest.experiment.trace)

    def files(self, games: range = ALL_GAMES) -> set[Chunk]:
        """Give every chunk that has any of these games and any file, even if it is not whole."""
        paths = (path for table in EVERY_GAME + TRACED for path in (self.folder / table).glob("c*"))
        chunks = filter(None, (chunk_named(path.name) for path in paths))
        return {chunk for chunk in chunks if overlap(chunk.numbers, games)}

    def chunks(self, games: range = ALL_GAMES) -> list[Chunk]:
        """List the chunks that are stored whole, in order."""
        chunks = sorted(filter(self.is_whole, self.files(games)))
        for one, after in itertools.pairwise(chunks):
            if one.condition == after.condition and one.stop > after.first:
                raise InputError(
                    f"{quoted(self.folder)} holds game {after.first} twice. "
                    "Were files copied in from another run? playtest merge joins runs"
                )
        return chunks

    def is_whole(self, chunk: Chunk) -> bool:
        try:
            footers = {t: pq.read_metadata(self.path(t, chunk)) for t in self.tables_in(chunk)}
        except PermissionError as error:
            raise InputError(f"cannot read {quoted(self.folder)}: {error}") from None
        except (OSError, pa.ArrowException):
            return False
        games = footers["games"]
        self.groups[chunk] = [games.row_group(n).num_rows for n in range(games.num_row_groups)]
        return bool(games.num_rows == chunk.games)

    def pieces(self, chunk: Chunk) -> list[range]:
        """Give the range of games in each of a stored chunk's row groups."""
        if chunk not in self.groups and not self.is_whole(chunk):
            raise damaged(self.path("games", chunk))
        ends = itertools.accumulate(self.groups[chunk], initial=chunk.first)
        return list(itertools.starmap(range, itertools.pairwise(ends)))

    def rows(self, table: str, chunk: Chunk) -> int:
        is_there = table in self.tables_in(chunk)
        return pq.read_metadata(self.path(table, chunk)).num_rows if is_there else 0

    def read(
        self,
        table: str,
        chunk: Chunk | None,
        columns: Sequence[str] | None,
        piece: int | None = None,
    ) -> pa.Table:
        """Read a chunk of a table, or one piece of it. With no chunk, give an empty table."""
        path = self.path(table, chunk) if chunk else self.folder / table / EMPTY
        try:
            with pq.ParquetFile(path, page_checksum_verification=True) as file:
                if piece is None:
                    return file.read(columns, use_threads=False)
                return file.read_row_group(piece, columns, use_threads=False)
        except (OSError, pa.ArrowException):
            raise damaged(path) from None

    def has_schemas(self) -> bool:
        try:
            return all(pq.read_schema(self.folder / t / EMPTY) for t in EVERY_GAME + TRACED)
        except (OSError, pa.ArrowException):
            return False

    def write_schemas(self, tables: Mapping[str, pa.Table]) -> None:
        for name, contents in encoded([{n: t.slice(0, 0) for n, t in tables.items()}]).items():
            (self.folder / name).mkdir(exist_ok=True)
            with replacing(self.folder / name / EMPTY) as draft:
                draft.write_bytes(contents)

    def tidied(self, games: range) -> list[Chunk]:
        """Remove what a killed run left unfinished among these games, and list the whole chunks."""
        whole = self.chunks(games)
        for chunk, table in itertools.product(self.files(games) - set(whole), EVERY_GAME + TRACED):
            self.path(table, chunk).unlink(missing_ok=True)
        return whole


def path_of(run: Path, table: str, chunk: Chunk) -> Path:
    return run / table / f"c{chunk.condition:05}-{chunk.first:013}-{chunk.stop:013}.parquet"


def damaged(path: Path) -> InputError:
    return InputError(
        f"{quoted(path)} is damaged or missing. Delete it, and repeat the run to mend it"
    )


def encoded(pieces: Iterable[Mapping[str, pa.Table]]) -> dict[str, bytes]:
    """Encode each table as a Parquet file, with a row group for each piece."""
    writers: dict[str, tuple[pq.ParquetWriter, pa.BufferOutputStream]] = {}
    for tables in pieces:
        for name, table in tables.items():
            if name not in writers:
                sink = pa.BufferOutputStream()
                writers[name] = writer_for(sink, table.schema), sink
            writers[name][0].write_table(table)
    for writer, _ in writers.values():
        writer.close()
    return {name: sink.getvalue().to_pybytes() for name, (_, sink) in writers.items()}


def writer_for(sink: pa.BufferOutputStream, schema: pa.Schema) -> pq.ParquetWriter:
    return pq.ParquetWriter(
        sink,
        schema,
        compression="zstd",
        use_dictionary=[name for name in schema.names if name not in ENCODINGS],
        column_encoding={name: ENCODINGS[name] for name in schema.names if name in ENCODINGS},
        write_statistics=["condition", "game"],
        write_page_checksum=True,
        write_batch_size=MOST_SEAT_ROWS,
        max_rows_per_page=MOST_SEAT_ROWS,
    )


def tables_in(chunk: Chunk, trace: int) -> tuple[str, ...]:
    return EVERY_GAME + TRACED if chunk.first < trace else EVERY_GAME


def chunk_named(name: str) -> Chunk | None:
    match = CHUNK_FILE.fullmatch(name)
    return Chunk(*map(int, match.groups())) if match else None
