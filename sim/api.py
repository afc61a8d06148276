"""The functions behind the commands. They import pandas and numba only once the input is good."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from sim.kernel.errors import InputError, PlayError
from sim.runs import catalog
from sim.runs.experiment import (
    GAMES,
    MOST_GAMES,
    SEED,
    TOLERANCE,
    TRACE,
    experiment_of,
    manifest_of,
    rules_of,
    usual_folder,
)
from sim.runs.sheet import sheet_of
from sim.runs.typed import quoted, whole

if TYPE_CHECKING:
    from sim.results import Results
    from sim.runs.store import Store

Folder = str | os.PathLike[str]
Count = int | float | str  # 200_000, 2e5 and "200k" are all one.
MOST_JOBS = 1024


def run(
    game: str,
    *,
    games: Count = GAMES,
    players: Count | None = None,
    seed: Count = SEED,
    bots: str | Sequence[str] = (),
    seating: str | None = None,
    rules: Mapping[str, object] | None = None,
    tolerance: Count = TOLERANCE,
    trace: Count = TRACE,
    out: Folder | None = None,
    jobs: Count | None = None,
    progress: bool = True,
    report: bool = True,
) -> "Results":
    """Play a game many times, store the rows and write the report.

    The keywords are the options of `playtest run`. The same call again plays only what is not
    stored yet. Raises `InputError` before anything is compiled or written, or `PlayError`.
    """
    found = catalog.find_game(game)
    experiment = experiment_of(
        found,
        games=games,
        players=players,
        seed=seed,
        bots=bots,
        seating=seating,
        rules=rules,
        tolerance=tolerance,
        trace=trace,
    )
    record = rules_of(found, experiment)
    manifest = manifest_of(found, experiment, record)
    folder = usual_folder(manifest) if out is None else folder_of(out)
    workers = cores() if jobs is None else whole(jobs, "jobs", 1, MOST_JOBS)

    from sim.reporting.progress import ProgressBar
    from sim.runs.runner import complete
    from sim.runs.store import claim

    with claim(folder, manifest) as store, closing(ProgressBar(shown=progress)) as bar:
        try:
            complete(store, found, record, workers, bar)
        except OSError as error:
            raise PlayError(
                f"cannot store results in {quoted(folder)}: {error.strerror or error}. "
                "Once that is mended, the same command goes on from here"
            ) from error
        results = results_of(store, None, range(experiment.games), workers)
    if report:
        results.report()
    return results


def load(
    out: Folder,
    *,
    conditions: int | Iterable[int] | None = None,
    games: Count | range | None = None,
) -> "Results":
    """Open stored results. `games` is how many to read from the first, or a range of numbers."""
    from sim.runs.store import Store

    store = Store.open(folder_of(out))
    if not isinstance(games, range):
        games = range(MOST_GAMES if games is None else whole(games, "games", 1, MOST_GAMES))
    if games.step != 1 or games.start < 0:
        raise InputError(f"games must be a range of game numbers in steps of 1, not {games}")
    wanted = range(games.start, min(games.stop, store.manifest.experiment.games))
    if not wanted:
        raise InputError(
            f"{quoted(out)} has {store.manifest.experiment.games:,} games, none in {games}"
        )
    results = results_of(store, conditions, wanted, cores())
    if results.partial:
        warnings.warn(f"{quoted(out)} is partial: repeat its run to finish it", stacklevel=2)
    return results


def describe(game: str | None = None) -> str:
    """A game's rules, rulings, stand-ins, kinds of move, bots and knobs; or the list of games."""
    from sim.reporting.sheets import games_text, sheet_text

    if game is None:
        return games_text(map(sheet_of, catalog.games().values()))
    return sheet_text(sheet_of(catalog.find_game(game)))


def report(out: Folder) -> Path:
    """Write the page again from stored results, and give its path."""
    return load(out).report()


def results_of(
    store: "Store", conditions: int | Iterable[int] | None, games: range, jobs: int
) -> "Results":
    from sim.results import Results
    from sim.runs.sample import Sample

    chosen, chunks = store.manifest.conditions, store.chunks()
    if conditions is not None:
        typed = conditions if isinstance(conditions, Iterable) else [conditions]
        numbers = {whole(number, "a condition", 0, len(chosen) - 1) for number in typed}
        chosen = [chosen[number] for number in sorted(numbers)]
    samples = [Sample(store, chunks, condition, games, jobs) for condition in chosen]
    if not samples or not all(sample.games for sample in samples):
        raise InputError(
            f"{quoted(store.as_typed)} holds none of the games numbered {games.start:,} to "
            f"{games.stop - 1:,}. If its run was cut short, repeat that"
        )
    return Results(store, samples)


def folder_of(out: Folder) -> Path:
    if not isinstance(out, str | os.PathLike) or not str(out).strip() or "\0" in str(out):
        raise InputError(f"{quoted(out)} is not the name of a folder")
    return Path(os.path.expanduser(out))  # noqa: PTH111 - Path's own raises on an unknown user.


def cores() -> int:
    """Those that this process may use, by its affinity and its container's limits."""
    from joblib import cpu_count

    return int(cpu_count())
