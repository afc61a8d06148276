"""Play games: one run, a search or an audit."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from sim.api.arguments import AnyGame, Bots, Count, Folder, Plugins, Ranges
from sim.runs import catalog
from sim.runs.catalog import Shelf
from sim.runs.request import file_of, request_of
from sim.runs.typed import given
from sim.studies.scripts import is_study, run_script

if TYPE_CHECKING:
    from sim.findings import Findings
    from sim.results import Results
    from sim.studies.confirming import Quest


def run(
    game: AnyGame,
    *,
    games: Count | None = None,
    precision: Count | None = None,
    players: Count | None = None,
    seed: Count | None = None,
    bots: Bots = None,
    seating: str | None = None,
    rules: Mapping[str, object] | None = None,
    sweep: Mapping[str, object] | None = None,
    variants: Mapping[str, Mapping[str, Any]] | None = None,
    question: str | None = None,
    tolerance: Count | None = None,
    trace: Count | None = None,
    out: Folder | None = None,
    jobs: Count | None = None,
    plugins: Plugins = None,
    scheduler: object = None,
    shard: str | tuple[int, int] | None = None,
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
    options |= given(scheduler=scheduler, shard=shard)
    shelf = Shelf(plugins, bots)
    if (path := file_of(game, shelf)) and path.suffix.lower() == ".py" and is_study(path):
        courtesies = {"progress": progress, "report": report}
        return run_script(str(game), path, options | given(plugins=plugins), courtesies)
    request = request_of(game, options, shelf)

    from sim.playing import folder_of, play
    from sim.reporting.progress import ProgressBar
    from sim.results import Results

    with closing(ProgressBar(shown=progress)) as bar:
        if request.overruled:
            bar.say(
                f"The options take the place of some of the file: {', '.join(request.overruled)}."
            )
        played = play(request, bar)
    results = Results(played, folder_of(played))
    if report:
        results.report()
    return results


def tune(
    game: AnyGame,
    *,
    bots: Bots = None,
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
    plugins: Plugins = None,
    scheduler: object = None,
    progress: bool = True,
    report: bool = True,
) -> "Results":
    """Search the first bot's knobs for its best play against the other bots, or `default`.

    Gives the run that confirms it, with the knobs in `.best`. `vary` narrows the search.
    """
    options = given(bots=bots, games=games, players=players, seed=seed, seating=seating)
    options |= given(rules=rules, tolerance=tolerance, trace=trace, out=out, jobs=jobs)
    options |= given(scheduler=scheduler)
    found = catalog.find_game(game, plugins, bots)

    from sim.studies.tune import Tuning

    return carried_out(Tuning(found, options, vary, trials), progress, report)


def balance(
    game: AnyGame,
    *,
    vary: Ranges = None,
    goal: Ranges = None,
    trials: Count | None = None,
    games: Count | None = None,
    players: Count | None = None,
    seed: Count | None = None,
    bots: Bots = None,
    seating: str | None = None,
    rules: Mapping[str, object] | None = None,
    tolerance: Count | None = None,
    trace: Count | None = None,
    out: Folder | None = None,
    jobs: Count | None = None,
    plugins: Plugins = None,
    scheduler: object = None,
    progress: bool = True,
    report: bool = True,
) -> "Results":
    """Search rule values, as in `vary={"RULE": "0..10"}`, for fair seats or `goal={"rounds": 12}`.

    Gives the run that confirms them, with the values in `.best`.
    """
    options = given(bots=bots, games=games, players=players, seed=seed, seating=seating)
    options |= given(rules=rules, tolerance=tolerance, trace=trace, out=out, jobs=jobs)
    options |= given(scheduler=scheduler)
    found = catalog.find_game(game, plugins, bots)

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
    game: AnyGame,
    *,
    only: str | Sequence[str] | None = None,
    games: Count | None = None,
    players: Count | None = None,
    seed: Count | None = None,
    rules: Mapping[str, object] | None = None,
    tolerance: Count | None = None,
    out: Folder | None = None,
    jobs: Count | None = None,
    plugins: Plugins = None,
    scheduler: object = None,
    progress: bool = True,
    report: bool = True,
) -> "Findings":
    """Look for a game's flaws, and rank what is found. `games` scales every budget."""
    options = given(games=games, players=players, seed=seed, rules=rules, tolerance=tolerance)
    options |= given(out=out, jobs=jobs, scheduler=scheduler)
    found = catalog.find_game(game, plugins)

    from sim.findings import Findings
    from sim.reporting.progress import ProgressBar
    from sim.studies.audit import whole

    with closing(ProgressBar(shown=progress)) as bar:
        findings = Findings(*whole.audit(found, options, only, bar))
    if report:
        findings.report()
    return findings
