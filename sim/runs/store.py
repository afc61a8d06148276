"""A run's folder: a manifest, and for each table a folder with a Parquet file for each chunk.

A file is written under a name that starts with a dot, which pandas passes over, and then renamed.
So what is on disk is always whole.
"""

import itertools
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock, Timeout
from pydantic import ValidationError

from sim.kernel.errors import InputError
from sim.runs.chunks import Chunk
from sim.runs.files import replacing
from sim.runs.manifest import FORMAT, Manifest
from sim.runs.notes import FILES, Best
from sim.runs.typed import quoted

MANIFEST = "manifest.json"
EMPTY = "schema.parquet"  # So that a table with no rows still opens, with its columns.
EVERY_GAME, TRACED = ("games", "seats"), ("rounds", "market", "items")
COUNTERS = "condition", "game", "round", "seat"  # Stored as their steps, which are mostly alike.
CHUNK_FILE = re.compile(r"c(\d{5})-(\d{13})-(\d{13})\.parquet")


class Store:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.as_typed, self.manifest = folder, manifest
        self.folder = folder.absolute()  # A notebook may move to another folder.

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
            with replacing(self.folder / MANIFEST) as draft:
                draft.write_text(self.manifest.model_dump_json(indent=1), encoding="utf-8")

    def path(self, table: str, chunk: Chunk) -> Path:
        name = f"c{chunk.condition:05}-{chunk.first:013}-{chunk.stop:013}.parquet"
        return self.folder / table / name

    def tables_in(self, chunk: Chunk) -> tuple[str, ...]:
        return EVERY_GAME + TRACED if chunk.first < self.manifest.experiment.trace else EVERY_GAME

    def files(self) -> set[Chunk]:
        """Every chunk of which there is any file."""
        paths = (path for table in EVERY_GAME + TRACED for path in (self.folder / table).glob("c*"))
        matches = filter(None, (CHUNK_FILE.fullmatch(path.name) for path in paths))
        return {Chunk(*map(int, match.groups())) for match in matches}

    def chunks(self) -> list[Chunk]:
        """Those that are whole, in order."""
        chunks = sorted(filter(self.is_whole, self.files()))
        for one, after in itertools.pairwise(chunks):
            if one.condition == after.condition and one.stop > after.first:
                raise InputError(
                    f"{quoted(self.folder)} holds game {after.first} twice. "
                    "Were files copied in from another run?"
                )
        return chunks

    def is_whole(self, chunk: Chunk) -> bool:
        try:
            rows = {
                t: pq.read_metadata(self.path(t, chunk)).num_rows for t in self.tables_in(chunk)
            }
        except PermissionError as error:
            raise InputError(f"cannot read {quoted(self.folder)}: {error}") from None
        except (OSError, pa.ArrowException):
            return False
        return bool(rows["games"] == chunk.games)

    def read(self, table: str, chunk: Chunk | None, columns: Sequence[str] | None) -> pa.Table:
        """One chunk of a table or, for no chunk, the table with no rows."""
        path = self.path(table, chunk) if chunk else self.folder / table / EMPTY
        try:
            with pq.ParquetFile(path, page_checksum_verification=True) as file:
                return file.read(columns, use_threads=False)
        except (OSError, pa.ArrowException):
            raise InputError(
                f"{quoted(path)} is damaged or missing. Delete it, and repeat the run to mend it"
            ) from None

    def write(self, chunk: Chunk, tables: Mapping[str, pa.Table]) -> None:
        for name in self.tables_in(chunk):
            write_parquet(self.path(name, chunk), tables[name])

    def has_schemas(self) -> bool:
        return all((self.folder / table / EMPTY).exists() for table in EVERY_GAME + TRACED)

    def write_schemas(self, tables: Mapping[str, pa.Table]) -> None:
        for name, table in tables.items():
            (self.folder / name).mkdir(exist_ok=True)
            write_parquet(self.folder / name / EMPTY, table.slice(0, 0))

    def remove_all_but(self, whole: Sequence[Chunk]) -> None:
        """What an interrupted run left of a chunk would otherwise be there twice."""
        for chunk in self.files() - set(whole):
            for table in EVERY_GAME + TRACED:
                self.path(table, chunk).unlink(missing_ok=True)


@contextmanager
def claim(folder: Path, manifest: Manifest) -> Iterator[Store]:
    """The folder, for this run alone. It must be new, or hold results of the same experiment."""
    lock = FileLock(folder / ".lock")
    try:
        refuse_other_contents(folder, manifest)
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"another run is writing to {quoted(folder)}") from None
    except OSError as error:
        raise InputError(f"cannot write to {quoted(folder)}: {error.strerror}") from None
    try:
        refuse_other_contents(folder, manifest)  # Again, now that nothing can change.
        yield Store(folder, manifest)
    finally:
        lock.release()


def refuse_other_contents(folder: Path, manifest: Manifest) -> None:
    advice = "Choose another --out"
    if not (folder / MANIFEST).exists():
        if folder.exists() and any(map(is_foreign, folder.iterdir())):
            raise InputError(f"{quoted(folder)} holds files that are not a run's. {advice}")
        return
    store = Store.open(folder)
    earlier, was, now = store.files(), store.manifest.identity(), manifest.identity()
    differences = [name for name in now if was.get(name) != now[name]]
    if earlier and differences:
        name = differences[0]
        values = f" ({was[name]} there, {now[name]} here)" if is_short(was.get(name)) else ""
        raise InputError(f"{quoted(folder)} holds a run that differs in {name}{values}. {advice}")


def is_foreign(path: Path) -> bool:
    return not path.name.startswith(".") and path.name != FILES[Best]


def is_short(value: object) -> bool:
    return isinstance(value, int | float | str)


def write_parquet(path: Path, table: pa.Table) -> None:
    with replacing(path) as draft:
        pq.write_table(
            table,
            draft,
            compression="zstd",
            use_dictionary=[name for name in table.column_names if name not in COUNTERS],
            column_encoding={n: "DELTA_BINARY_PACKED" for n in COUNTERS if n in table.column_names},
            write_statistics=["condition", "game"],
            write_page_checksum=True,
        )
