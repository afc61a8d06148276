"""The functions behind the commands. They import pandas and numba only once the input is good."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.kernel.errors import InputError, PlayError
from sim.runs import catalog, starters
from sim.runs.conditions import usual_folder
from sim.runs.experiment import MOST_GAMES
from sim.runs.files import path_of
from sim.runs.request import Request, request_of
from sim.runs.sheet import sheet_of
from sim.runs.typed import find, quoted, whole

if TYPE_CHECKING:
    from sim.results import Results
    from sim.runs.runner import Listener
    from sim.runs.store import Store
    from sim.summary.comparison import Comparison

Folder = str | os.PathLike[str]
Count = int | float | str  # 200_000, 2e5 and "200k" are all one.


def run(
    game: str | os.PathLike[str],
    *,
    games: Count | None = None,
    precision: Count | None = None,
    players: Count | None = None,
    seed: Count | None = None,
    bots: str | Sequence[str] | None = None,
    seating: str | None = None,
    rules: Mapping[str, object] | None = None,
    sweep: Mapping[str, object] | None = None,
    variants: Mapping[str, Mapping[str, Any]] | None = None,
    question: str | None = None,
    tolerance: Count | None = None,
    trace: Count | None = None,
    out: Folder | None = None,
    jobs: Count | None = None,
    progress: bool = True,
    report: bool = True,
) -> "Results":
    """Play a game, a ready experiment or an experiment file; store the rows and write the report.

    The keywords are the options of `playtest run`, and win over a file. The same call again plays
    only what is not stored yet. Raises `InputError` before anything is compiled or written, or
    `PlayError`.
    """
    options = {
        **{"games": games, "precision": precision, "players": players, "seed": seed},
        **{"bots": bots, "seating": seating, "rules": rules, "sweep": sweep, "variants": variants},
        **{"question": question, "tolerance": tolerance, "trace": trace, "out": out, "jobs": jobs},
    }
    request = request_of(game, options)

    from sim.reporting.progress import ProgressBar
    from sim.results import Results

    with closing(ProgressBar(shown=progress)) as bar:
        if request.overruled:
            bar.say(
                f"The options take the place of some of the file: {', '.join(request.overruled)}."
            )
        results = Results(play(request, bar), request.folder)
    if report:
        results.report()
    return results


def play(request: Request, listener: "Listener") -> "Comparison":
    from sim.runs.runner import Runner
    from sim.runs.store import claim
    from sim.summary.opening import comparison_of
    from sim.summary.precision import first_stop, next_stop

    jobs, most = request.jobs or cores(), request.manifest.experiment.games
    precision = (request.manifest.experiment.precision or 0) / 100
    games: int | None = first_stop(precision, most) if precision else most
    with claim(request.folder, request.manifest) as store:
        try:
            runner = Runner(store, request.game, jobs, listener)
            while games:
                runner.complete(games)
                found = comparison_of(store, runner.stored, range(games), jobs)
                games = next_stop(games, found.widest, precision, most) if precision else None
                if games:
                    listener.going_on(found.widest, games)
        except OSError as error:
            raise PlayError(
                f"cannot store results in {quoted(request.folder)}: {error.strerror or error}. "
                "Once that is mended, the same command goes on from here"
            ) from error
    return found


def load(
    out: Folder,
    *,
    conditions: Count | Iterable[Count] | None = None,
    games: Count | range | None = None,
) -> "Results":
    """Open stored results. `games` is how many to read from the first, or a range of numbers."""
    from sim.results import REPORT, Results
    from sim.runs.store import Store

    store, numbers, page = Store.open(path_of(out, "folder")), None, REPORT
    if conditions is not None:
        typed = (
            [conditions]
            if isinstance(conditions, str) or not isinstance(conditions, Iterable)
            else conditions
        )
        last = len(store.manifest.conditions) - 1
        numbers = {whole(number, "a condition", 0, last) for number in typed}
        if len(numbers) <= last:  # The page of a part leaves the page of the whole alone.
            page = f"report-{'-'.join(map(str, sorted(numbers)))[:100]}.html"
    return Results(opened(store, games, numbers), store.as_typed, page)


def opened(
    store: "Store", games: Count | range | None = None, numbers: set[int] | None = None
) -> "Comparison":
    from sim.summary.opening import comparison_of

    if not isinstance(games, range):
        games = range(MOST_GAMES if games is None else whole(games, "games", 1, MOST_GAMES))
    if games.step != 1 or games.start < 0:
        raise InputError(f"games must be a range of game numbers in steps of 1, not {games}")
    name, planned = quoted(store.as_typed), store.manifest.experiment.games
    wanted = range(games.start, min(games.stop, planned))
    if not wanted:
        raise InputError(f"{name} has {planned:,} games, none in {games}")
    found = comparison_of(store, store.chunks(), wanted, cores(), numbers)
    if found.missing:
        warnings.warn(f"{name} is partial: repeat its run to finish it", stacklevel=3)
    return found


def compare(
    before: "Folder | Results",
    after: "Folder | Results",
    *,
    out: Folder | None = None,
    report: bool = True,
) -> "Results":
    """What differs between two stored runs of a game. With one seed, their games are paired.

    The conditions of `before` come first, and are the baselines. The page is written to `out`.
    """
    from sim.results import Results
    from sim.runs.store import MANIFEST, Store
    from sim.summary.opening import between

    typed = (run.out if isinstance(run, Results) else run for run in (before, after))
    stores = [Store.open(path_of(run, "folder")) for run in typed]
    one, other = (store.manifest.experiment.game for store in stores)
    if one != other:
        raise InputError(f"one run is of {one} and the other of {other}. Compare runs of one game")
    identities = [store.manifest.identity() for store in stores]
    folder = usual_folder(f"{one}-compared", identities) if out is None else path_of(out, "folder")
    if (folder / MANIFEST).exists():
        raise InputError(f"{quoted(folder)} holds a run and its report. Choose another --out")
    results = Results(between(opened(stores[0]), opened(stores[1])), folder)
    if report:
        results.report()
    return results


def describe(game: str | None = None) -> str:
    """A game's rules, rulings, stand-ins, bots and ready experiments; or the list of games."""
    from sim.reporting.sheets import experiments_text, games_text, sheet_text

    if game is None:
        sheets = map(sheet_of, catalog.games().values())
        return games_text(sheets) + experiments_text(starters.questions())
    found = catalog.find_game(game)
    return sheet_text(sheet_of(found)) + experiments_text(starters.questions(found.name))


def report(out: Folder) -> Path:
    """Write the page again from stored results, and give its path."""
    return load(out).report()


def new(
    kind: str, name: str | None = None, *, game: str | None = None, out: Folder | None = None
) -> Path:
    """Write a working "experiment" file to start from, and give its path. Nothing is overwritten.

    `name` is a game, a ready experiment to copy, or else the name of the new file.
    """
    find(kind, ["experiment"], "kind of file")
    return starters.new_experiment(name, game, out)


def cores() -> int:
    """Those that this process may use, by its affinity and its container's limits."""
    from joblib import cpu_count

    return int(cpu_count())
