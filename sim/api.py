"""The functions behind the commands. They import pandas and numba only once the input is good."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.kernel.errors import InputError
from sim.runs import catalog, starters
from sim.runs.conditions import usual_folder
from sim.runs.experiment import MOST_GAMES
from sim.runs.files import REPORT, path_of
from sim.runs.notes import Best, Found, read_note
from sim.runs.request import file_of, request_of
from sim.runs.sheet import sheet_of
from sim.runs.typed import find, quoted, whole
from sim.studies.scripts import run_script

if TYPE_CHECKING:
    from sim.findings import Findings
    from sim.results import Results
    from sim.runs.store import Store
    from sim.studies.confirming import Quest
    from sim.summary.comparison import Comparison

Folder = str | os.PathLike[str]
Count = int | float | str  # 200_000, 2e5 and "200k" are all one.
# NAME=VALUE, a list of those, or a dict.
Ranges = str | Sequence[str] | Mapping[str, object] | None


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
) -> Any:
    """Play a game, an experiment or a study, shipped or by path; store it and write the report.

    The keywords are the options of `playtest run`, and win over a file. The same call again plays
    only what is not stored yet. Gives `Results`, or for a study what it returns. Raises
    `InputError` before anything is compiled or written, or `PlayError`.
    """
    options = given(games=games, precision=precision, players=players, seed=seed, bots=bots)
    options |= given(seating=seating, rules=rules, sweep=sweep, variants=variants)
    options |= given(question=question, tolerance=tolerance, trace=trace, out=out, jobs=jobs)
    if (path := file_of(game)) and path.suffix.lower() == ".py":
        return run_script(str(game), path, options, {"progress": progress, "report": report})
    request = request_of(game, options)

    from sim.playing import play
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


def tune(
    game: str,
    *,
    bots: str | Sequence[str] | None = None,
    vary: Ranges = None,
    trials: Count | None = None,
    games: Count | None = None,
    players: Count | None = None,
    seed: Count | None = None,
    seating: str | None = None,
    rules: Mapping[str, object] | None = None,
    tolerance: Count | None = None,
    trace: Count | None = None,
    out: Folder | None = None,
    jobs: Count | None = None,
    progress: bool = True,
    report: bool = True,
) -> "Results":
    """Search the first bot's knobs for its best play against the other bots, or `default`.

    Gives the run that confirms it, with the knobs in `.best`. `vary` narrows the search.
    """
    options = given(bots=bots, games=games, players=players, seed=seed, seating=seating)
    options |= given(rules=rules, tolerance=tolerance, trace=trace, out=out, jobs=jobs)
    found = catalog.find_game(game)

    from sim.studies.tune import Tuning

    return carried_out(Tuning(found, options, vary, trials), progress, report)


def balance(
    game: str,
    *,
    vary: Ranges = None,
    goal: Ranges = None,
    trials: Count | None = None,
    games: Count | None = None,
    players: Count | None = None,
    seed: Count | None = None,
    bots: str | Sequence[str] | None = None,
    seating: str | None = None,
    rules: Mapping[str, object] | None = None,
    tolerance: Count | None = None,
    trace: Count | None = None,
    out: Folder | None = None,
    jobs: Count | None = None,
    progress: bool = True,
    report: bool = True,
) -> "Results":
    """Search rule values, as in `vary={"RULE": "0..10"}`, for fair seats or `goal={"rounds": 12}`.

    Gives the run that confirms them, with the values in `.best`.
    """
    options = given(bots=bots, games=games, players=players, seed=seed, seating=seating)
    options |= given(rules=rules, tolerance=tolerance, trace=trace, out=out, jobs=jobs)
    found = catalog.find_game(game)

    from sim.studies.balance import Balancing

    return carried_out(Balancing(found, options, vary, goal, trials), progress, report)


def carried_out(quest: "Quest", progress: bool, report: bool) -> "Results":
    from sim.reporting.progress import ProgressBar
    from sim.results import Results

    with closing(ProgressBar(shown=progress)) as bar:
        confirmed, folder, best = quest.carry_out(bar)
    results = Results(confirmed, folder, best=best)
    if report:
        results.report()
    return results


def audit(
    game: str,
    *,
    only: str | Sequence[str] | None = None,
    games: Count | None = None,
    players: Count | None = None,
    seed: Count | None = None,
    rules: Mapping[str, object] | None = None,
    tolerance: Count | None = None,
    out: Folder | None = None,
    jobs: Count | None = None,
    progress: bool = True,
    report: bool = True,
) -> "Findings":
    """Look for a game's flaws, and rank what is found. `games` scales every budget."""
    options = given(games=games, players=players, seed=seed, rules=rules, tolerance=tolerance)
    found = catalog.find_game(game)

    from sim.findings import Findings
    from sim.reporting.progress import ProgressBar
    from sim.studies.audit import whole

    with closing(ProgressBar(shown=progress)) as bar:
        findings = Findings(*whole.audit(found, options | given(out=out, jobs=jobs), only, bar))
    if report:
        findings.report()
    return findings


def given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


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
            raise InputError(f"{quoted(folder)} holds a study. Each of its runs is in a subfolder")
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


def opened(
    store: "Store", games: Count | range | None = None, numbers: set[int] | None = None
) -> "Comparison":
    from sim.playing import cores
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
