"""Joins runs of one experiment, such as the shards of a job array. Each game is taken once."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sim.config.schema import Manifest
from sim.errors import InputError, quoted
from sim.learning import weights_cache
from sim.storage.chunks import Chunk, by_condition, gaps
from sim.storage.drafts import ChunkFiles
from sim.storage.locks import difference_between, lock_run
from sim.storage.reader import parts_of
from sim.storage.store import ALL_GAMES, EVERY_GAME, TRACED, Store, encoded
from sim.storage.tally_files import tally_files_in
from sim.system.files import cannot_write, replacing


def joint_manifest(sources: Sequence[Store]) -> Manifest:
    first = max(sources, key=lambda source: bool(source.manifest.first_games))
    for other in sources:
        if difference := difference_between(other.manifest, first.manifest):
            raise InputError(
                f"{quoted(other.as_typed)} is not of the same experiment as "
                f"{quoted(first.as_typed)}: it differs in {difference}"
            )
    longest = max((s.manifest for s in sources), key=lambda m: (m.experiment.games, m.shards or 0))
    return longest.model_copy(update={"first_games": first.manifest.first_games})


def merge_stores(sources: Sequence[Store], manifest: Manifest, folder: Path) -> Store:
    """Copy the games of the sources into `folder`, skipping those that it already has.

    The folder may be one of the sources, or hold an earlier merge. The other sources are only read.
    """
    held = [source.chunks() for source in sources]
    if not any(held):
        raise InputError("none of those folders holds any games yet")
    with lock_run(folder, manifest) as claim:
        store = claim.store
        try:
            stored = by_condition(store.tidied(ALL_GAMES))
            store.aim_at(manifest.experiment.games)
            for source, chunks in zip(sources, held, strict=True):
                weights_cache.read_from(source.folder)
                weights_cache.store_in(folder, (bot.weights for bot in manifest.bots))
                if source.has_schemas() and not store.has_schemas():
                    empty = {table: source.read(table, None, None) for table in EVERY_GAME + TRACED}
                    store.write_schemas(empty)
                for chunk in chunks:
                    for gap in list(gaps(stored[chunk.condition], chunk.condition, chunk.numbers)):
                        claim.write(ChunkFiles(gap, files_of(source, chunk, gap)))
                        stored[gap.condition].append(gap)
                copy_tallies(source.folder, store.folder)
        except OSError as error:
            raise cannot_write(folder, error) from None
    return Store.open(folder)


def copy_tallies(source: Path, run: Path) -> None:
    """Copy all that the run lacks. Any whose games it holds in other files will not be used.

    A reader of the source may delete one meanwhile.
    """
    for file in tally_files_in(source):
        if not file.path_in(run).exists():
            with suppress(FileNotFoundError), replacing(file.make_room(run)) as draft:
                shutil.copyfile(file.path_in(source), draft)


def files_of(source: Store, chunk: Chunk, wanted: Chunk) -> dict[str, bytes]:
    tables = source.tables_in(chunk)
    if wanted == chunk:
        return {table: source.path(table, chunk).read_bytes() for table in tables}
    parts = parts_of(source, chunk, wanted.numbers)
    return encoded({table: part.arrow(table) for table in tables} for part in parts)
