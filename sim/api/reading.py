"""Open, compare, join and replay stored results."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sim.api.arguments import Count, Folder, Plugins
from sim.kernel.errors import InputError
from sim.runs.catalog import Shelf, each_of
from sim.runs.experiment import MOST_GAMES
from sim.runs.files import REPORT, path_of
from sim.runs.folders import usual_folder
from sim.runs.machine import cores
from sim.runs.notes import Best, Found, read_note
from sim.runs.typed import find, quoted, whole

if TYPE_CHECKING:
    from sim.findings import Findings
    from sim.results import Results
    from sim.runs.store import Store
    from sim.summary.comparison import Comparison


def load(
    out: Folder,
    *,
    conditions: Count | Iterable[Count] | None = None,
    games: Count | range | None = None,
) -> "Results | Findings":
    """Open stored results. `games` is how many to read from the first, or a range of numbers."""
    from sim.findings import Findings
    from sim.results import Results
    from sim.runs.store import Store

    folder = path_of(out, "folder")
    if study := read_note(Found, folder):
        if conditions is not None or games is not None:
            raise not_a_run(folder)
        return Findings(study, folder)
    store, numbers, page = Store.open(folder), None, REPORT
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
    return Results(opened(store, games, numbers), folder, page, read_note(Best, folder))


def not_a_run(folder: Path) -> InputError:
    return InputError(f"{quoted(folder)} holds a study. Each of its runs is in a subfolder")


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


def report(out: Folder) -> Path:
    """Write the page again from stored results, and give its path."""
    return load(out).report()


def merge(
    *folders: "Folder | Sequence[Folder]", out: Folder | None = None, report: bool = True
) -> "Results":
    """Join the shards of a job array in `out`, which may be one of them. Each game counts once.

    If shards are missing, the result is partial and names them.
    """
    from sim.results import Results
    from sim.runs import merging
    from sim.runs.store import Store
    from sim.summary.opening import comparison_of

    paths = [path_of(folder, "folder") for typed in folders for folder in each_of(typed)]
    # A job that was killed as it began may leave an empty folder.
    sources = [Store.open(path) for path in paths if not path.is_dir() or any(path.glob("[!.]*"))]
    if not sources:
        raise InputError("there are no results to merge")
    manifest = merging.joint_manifest(sources)
    usual = usual_folder(manifest.experiment.game, manifest.identity())
    folder = usual if out is None else path_of(out, "folder")
    store = merging.merge(sources, manifest, folder)
    games = range(store.manifest.experiment.games)
    results = Results(comparison_of(store, store.chunks(), games, cores()), folder)
    if report:
        results.report()
    return results


def replay(
    out: Folder,
    number: Count,
    *,
    condition: Count | None = None,
    plugins: Plugins = None,
    picture: Folder | None = None,
) -> str:
    """Tell a game of a run, move by move. `number` may also be "longest", "closest", "comeback",
    "bubble" or "unfinished". `picture` names an SVG file in which to draw its end.

    If the game fails, the `PlayError` has the `story` up to there.
    """
    from sim.kernel.errors import without_control_codes
    from sim.reporting.progress import ProgressBar
    from sim.runs.replays import told
    from sim.runs.store import Store
    from sim.summary.notable import KINDS, notable_games

    folder = path_of(out, "folder")
    if read_note(Found, folder):
        raise not_a_run(folder)
    file = None if picture is None else path_of(picture, "picture")
    if file and file.suffix.lower() != ".svg":
        raise InputError(f"a picture is an SVG file, so {quoted(file)} must end in .svg")
    store = Store.open(folder)
    which = whole(condition or 0, "the condition", 0, len(store.manifest.conditions) - 1)
    if str(number).isalpha():
        kind, found = find(number, KINDS, "kind of game"), opened(store, None, {which}).first
        if not (game := notable_games(found).get(kind)):
            raise InputError(f'{quoted(folder)} has no game to tell as "{kind}"')
        number = game.game
    last = store.manifest.experiment.games - 1
    number = whole(number, "the game's number", 0, last)
    return without_control_codes(
        told(store, number, which, Shelf(plugins), file, ProgressBar(shown=True))
    )
