"""Locks a folder, so that it holds one experiment and each game has one writer at a time.

A writer holds a lock that is named for its range of games. It is freed if the writer dies.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from filelock import Timeout

from sim.config.schema import Manifest
from sim.errors import InputError, PlayError, quoted
from sim.storage.chunks import overlap
from sim.storage.drafts import ChunkFiles, Drafts, drafts_in, shut_out_earlier_writers
from sim.storage.store import ALL_GAMES, MANIFEST, Store
from sim.storage.study_files import FILES, SearchResult
from sim.system.files import LEASE, cannot_write, locked
from sim.system.threads import in_threads

GATE, STUDY = ".lock", ".lock-study"  # The gate is held only while a writer comes or goes.
WRITER = re.compile(r"\.lock-(\d+)-(\d+)")
MOST_THREADS = 256  # That wait together for the leases of killed writers to run out.
SECONDS_AT_THE_GATE = 600
ADVICE = "Choose another --out"


class Claim(NamedTuple):
    """A writer's hold on some games of a store."""

    store: Store
    games: range
    drafts: Drafts
    is_held: Callable[[], bool]  # A writer can lose its lease.

    def write(self, files: ChunkFiles | None) -> None:
        """Store a chunk, or None for one that its worker has stored. Raise if the hold is lost."""
        if not self.is_held():
            raise PlayError(
                f"this run has lost its lock on {quoted(self.store.as_typed)}, perhaps to another "
                "run while it was suspended. The same command goes on from here"
            )
        if files:
            self.drafts.store(files)


@contextmanager
def lock_run(folder: Path, manifest: Manifest, games: range = ALL_GAMES) -> Iterator[Claim]:
    """Lock some games in a folder, which must be new or hold results of the same experiment."""
    store, lock = Store(folder, manifest), folder.absolute() / f".lock-{games.start}-{games.stop}"
    with ExitStack() as held:
        try:
            holds_the_same(folder, manifest)
            folder.mkdir(parents=True, exist_ok=True)
            refuse_other_writers(folder, games, LEASE)  # That takes a while, so not in the gate.
            with holding(folder / GATE, SECONDS_AT_THE_GATE):
                is_same = holds_the_same(folder, manifest)  # Again, now that nothing can change.
                refuse_other_writers(folder, games if is_same else ALL_GAMES)
                is_held = held.enter_context(holding(lock))
                shut_out_earlier_writers(folder, games if is_same else ALL_GAMES)
                if not is_same:
                    holds_the_same(folder, manifest)  # Their workers may just have stored a chunk.
                    store.write_manifest()
                drafts = held.enter_context(drafts_in(store.folder, games))
        except OSError as error:
            raise cannot_write(folder, error) from None
        yield Claim(store, games, drafts, is_held)


@contextmanager
def lock_study(folder: Path) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(holding(folder / STUDY))
        except OSError as error:
            raise cannot_write(folder, error) from None
        yield


@contextmanager
def holding(path: Path, seconds: float = 0) -> Iterator[Callable[[], bool]]:
    with ExitStack() as held:
        try:
            is_held = held.enter_context(locked(path, seconds))
        except Timeout as error:
            is_lease = error.lock_file.endswith(LEASE)
            advice = f". If none is, delete {quoted(error.lock_file)}" * is_lease
            raise InputError(f"another run is writing to {quoted(path.parent)}{advice}") from None
        yield is_held


def refuse_other_writers(folder: Path, games: range, suffix: str = "") -> None:
    """Raise if a lock for any of these games is held, of those whose files have the `suffix`."""

    def try_lock(name: str) -> None:
        ends = WRITER.fullmatch(name)
        if ends and overlap(range(*map(int, ends.groups())), games):
            with holding(folder / name):
                pass

    names = {path.name.removesuffix(LEASE) for path in folder.glob(f".lock-*{suffix}")}
    list(in_threads(try_lock, sorted(names), MOST_THREADS if suffix else 1))


def holds_the_same(folder: Path, manifest: Manifest) -> bool:
    """Tell whether the folder holds this experiment. Raise if it holds anything else of value."""
    names = [path.name for path in folder.iterdir()] if folder.exists() else []
    if MANIFEST not in names:
        if any(not name.startswith(".") and name != FILES[SearchResult] for name in names):
            raise InputError(f"{quoted(folder)} holds files that are not a run's. {ADVICE}")
        return False
    store = Store.open(folder)
    difference = difference_between(store.manifest, manifest)
    if difference and store.files():
        raise InputError(f"{quoted(folder)} holds a run that differs in {difference}. {ADVICE}")
    return not difference


def difference_between(there: Manifest, here: Manifest) -> str:
    was, now = there.identity(), here.identity()
    for name in (name for name in now if was.get(name) != now[name]):
        is_short = isinstance(was.get(name), int | float | str)
        return f"{name} ({was[name]} there, {now[name]} here)" if is_short else name
    if there.first_games and here.first_games and there.first_games != here.first_games:
        return "how its first games go, as when a file that a bot reads has changed"
    return ""
