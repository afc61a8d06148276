"""The public functions, such as `sim.run` and `sim.load`.

They import pandas and numba only once their input is known to be good, so that errors come quickly.
"""

import inspect
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, Unpack, cast, get_args, get_type_hints

from sim.config.bots import bot_choice, bot_texts
from sim.config.experiment import MOST_GAMES, experiment_of
from sim.config.game_info import game_info_of
from sim.config.options import (
    AuditOptions,
    Bots,
    Count,
    Folder,
    Plugins,
    RunOptions,
    SearchOptions,
    TableOptions,
)
from sim.config.parse import given, whole
from sim.config.request import file_of, request_of
from sim.config.scaffold import new_file, ready_questions
from sim.config.seating import filling_seats
from sim.errors import InputError, PlayError, find, quoted
from sim.execution.coach import Coach
from sim.interactive.table import Table
from sim.interactive.terminal import Person
from sim.kernel.game import Game
from sim.mistakes import blaming
from sim.plugins.loader import CannotLoad, is_study
from sim.plugins.registry import DEFAULT, LoadedGame, Registry, each_of, find_game, is_shipped_game
from sim.storage.study_files import SearchResult, StudyRecord, read_study_file
from sim.studies.study import run_script
from sim.system.files import REPORT, path_of, usual_folder
from sim.system.machine import cores
from sim.system.progress import ProgressBar

if TYPE_CHECKING:
    from sim.analysis.comparison import Comparison
    from sim.results import Findings, Results
    from sim.storage.store import Store
    from sim.studies.parameter_search import ParameterSearch


Ranges = str | Sequence[str] | Mapping[str, object] | None  # NAME=VALUE, a list of such, or a dict.
AnyGame = str | os.PathLike[str] | Game  # A name, a file or the game itself.
Public = TypeVar("Public", bound=Callable[..., Any])


def spelling_out_options(function: Public) -> Public:
    """Make each key of a function's `**options` a keyword, for `help` and for a misspelt name."""
    signature = inspect.signature(function)
    *parameters, options = signature.parameters.values()
    parameters += [
        inspect.Parameter(name, options.KEYWORD_ONLY, default=None, annotation=hint)
        for name, hint in get_type_hints(get_args(options.annotation)[0]).items()
    ]
    signature = signature.replace(parameters=parameters)

    @wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        signature.bind(*arguments, **keywords)
        return function(*arguments, **keywords)

    vars(call)["__signature__"] = signature
    return cast(Public, call)


# Playing and storing games.


@spelling_out_options
def run(
    game: AnyGame, *, progress: bool = True, report: bool = True, **options: Unpack[RunOptions]
) -> "Results | Findings":
    """Play a game, an experiment or a study, store the results and write the report.

    `game` is a name from `playtest games`, the path of a TOML or Python file, or a `Game`. The
    keywords are the options of `playtest run`, and they override those in a file. The same call
    again plays only the games that are not stored yet.

    It gives `Results`, or `Findings` for a study. Bad input raises `InputError` before anything is
    compiled or written, and a fault in play raises `PlayError`.
    """
    typed = given(**options)
    registry = Registry(typed.get("plugins"), typed.get("bots"))
    if (path := file_of(game, registry)) and path.suffix.lower() == ".py" and is_study(path):
        courtesies = {"progress": progress, "report": report}
        return cast("Findings", run_script(str(game), path, typed, courtesies))
    typed.pop("plugins", None)
    request = request_of(game, typed, registry)

    from sim.execution.runner import folder_of, play_request
    from sim.results import Results

    with closing(ProgressBar(shown=progress)) as bar:
        if request.overruled:
            bar.say(
                f"The options take the place of some of the file: {', '.join(request.overruled)}."
            )
        played = play_request(request, bar)
    results = Results(played, folder_of(played))
    if report:
        results.report()
    return results


@spelling_out_options
def tune(
    game: AnyGame,
    *,
    vary: Ranges = None,
    trials: Count | None = None,
    progress: bool = True,
    report: bool = True,
    **options: Unpack[SearchOptions],
) -> "Results":
    """Search the first bot's knobs for its best play against the other bots, or `default`.

    `vary` narrows the search, as in `vary={"KNOB": "10..30"}`, and `trials` is the number of
    settings to try. It gives the run that confirms the best on a new seed, with the knobs in
    `.best`.
    """
    loaded, typed = game_and_options(game, options)

    from sim.studies.tune import Tuning

    return carried_out(Tuning(loaded, typed, vary, trials), progress, report)


@spelling_out_options
def balance(
    game: AnyGame,
    *,
    vary: Ranges = None,
    goal: Ranges = None,
    trials: Count | None = None,
    progress: bool = True,
    report: bool = True,
    **options: Unpack[SearchOptions],
) -> "Results":
    """Search for the values of rules that make the seats fair, or that meet another goal.

    `vary` names the rules, as in `vary={"RULE": "0..10"}`. A goal is a column's mean, as in
    `goal={"rounds": 12}`, and `trials` is the number of settings to try. It gives the run that
    confirms the best on a new seed, with the values in `.best`.
    """
    loaded, typed = game_and_options(game, options)

    from sim.studies.balance import Balancing

    return carried_out(Balancing(loaded, typed, vary, goal, trials), progress, report)


@spelling_out_options
def audit(
    game: AnyGame,
    *,
    only: str | Sequence[str] | None = None,
    progress: bool = True,
    report: bool = True,
    **options: Unpack[AuditOptions],
) -> "Findings":
    """Look for a game's flaws, and give the findings with the most serious first.

    `only` picks some of the questions: seats, strategies, skill, options, pieces, habits, pace and
    gaps. `games` is the number of games between default bots, and every other budget scales with
    it, training included.
    """
    loaded, typed = game_and_options(game, options)

    from sim.results import Findings
    from sim.studies.audit import run_audit

    with closing(ProgressBar(shown=progress)) as bar:
        findings = Findings(*run_audit(loaded, typed, only, bar))
    if report:
        findings.report()
    return findings


@spelling_out_options
def learn(
    game: AnyGame,
    *,
    bots: Bots = None,
    minutes: Count | None = None,
    progress: bool = True,
    report: bool = True,
    **options: Unpack[AuditOptions],
) -> "Findings":
    """Train the bot `learned` for longer, going on from where it was, and say what it has found.

    It plays itself, or learns a best reply to `bots`. `minutes` is about how many CPU minutes it
    trains for, and is 1 by default. `games` and `seed` are those of the games that measure it.
    """
    loaded, typed = game_and_options(game, {**options, "bots": bots})

    from sim.results import Findings
    from sim.studies.learn import run_learning

    with closing(ProgressBar(shown=progress)) as bar:
        findings = Findings(*run_learning(loaded, typed, minutes, bar))
    if report:
        findings.report()
    return findings


@spelling_out_options
def worth(
    game: AnyGame,
    *,
    price: str | Mapping[str, str] | None = None,
    of: str | None = None,
    only: str | Sequence[str] | None = None,
    bots: Bots = None,
    progress: bool = True,
    report: bool = True,
    **options: Unpack[AuditOptions],
) -> "Findings":
    """Say what each of a game's items is worth: the win rate that a seat loses without it.

    `price="TABLE.COLUMN"` also finds each row's break-even price, and proposes new prices. If
    the rows are not named as the items are, give each item's TABLE.ROW.COLUMN in a dict. `only`
    picks some of the items. `of` names a per-seat rule or a column, whose factions are compared
    instead. `games` is for one trial, and every other budget scales with it, training included.
    The figures are in `.items` or `.factions`.
    """
    loaded, typed = game_and_options(game, {**options, "bots": bots})

    from sim.results import Findings
    from sim.studies.worth import Question

    with closing(ProgressBar(shown=progress)) as bar:
        findings = Findings(*Question(loaded, typed, price, of, only).answer(bar))
    if report:
        findings.report()
    return findings


# Reading stored results.


def load(
    out: Folder,
    *,
    conditions: Count | Iterable[Count] | None = None,
    games: Count | range | None = None,
) -> "Results | Findings":
    """Open the results of a run, or the findings of a study, from their folder.

    To read only part of a run, give the numbers of some `conditions`, or give `games`: either a
    count from the first game, or a range of game numbers.
    """
    from sim.results import Findings, Results
    from sim.storage.store import Store

    folder = path_of(out, "folder")
    if study := read_study_file(StudyRecord, folder):
        if conditions is not None or games is not None:
            raise not_a_run(folder)
        return Findings(study, folder)
    store, numbers, page = Store.open(folder), None, REPORT
    if conditions is not None:
        typed = [conditions] if isinstance(conditions, str) else conditions
        typed = typed if isinstance(typed, Iterable) else [typed]
        last = len(store.manifest.conditions) - 1
        numbers = {whole(number, "a condition", 0, last) for number in typed}
        if len(numbers) <= last:  # The page of a part leaves the page of the whole alone.
            page = f"report-{'-'.join(map(str, sorted(numbers)))[:100]}.html"
    return Results(
        opened(store, games, numbers), folder, page, read_study_file(SearchResult, folder)
    )


def compare(
    before: "Folder | Results",
    after: "Folder | Results",
    *,
    out: Folder | None = None,
    report: bool = True,
) -> "Results":
    """Show what differs between two stored runs of a game.

    The conditions of `before` come first, and are the baselines. If both runs have the same seed,
    their games are paired, which narrows the intervals. The report is written in the folder `out`.
    """
    from sim.analysis.comparison import between
    from sim.results import Results
    from sim.storage.store import MANIFEST, Store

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
    from sim.analysis.comparison import comparison_of
    from sim.results import Results
    from sim.storage.merge import joint_manifest, merge_stores
    from sim.storage.store import Store

    paths = [path_of(folder, "folder") for typed in folders for folder in each_of(typed)]
    # A job that was killed as it began may leave an empty folder.
    sources = [Store.open(path) for path in paths if not path.is_dir() or any(path.glob("[!.]*"))]
    if not sources:
        raise InputError("there are no results to merge")
    manifest = joint_manifest(sources)
    usual = usual_folder(manifest.experiment.game, manifest.identity())
    folder = usual if out is None else path_of(out, "folder")
    store = merge_stores(sources, manifest, folder)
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
    """Play one game of a stored run again, and give its story, move by move.

    `number` is the game's number, or "longest", "closest", "comeback", "bubble" or "unfinished".
    `picture` names an SVG file in which to draw the last position. If the game fails, the
    `PlayError` has the `story` up to that move.
    """
    from sim.analysis.notable_games import NOTABLE_KINDS
    from sim.errors import without_control_codes
    from sim.execution.replay import replay_story
    from sim.storage.store import Store

    folder = path_of(out, "folder")
    if read_study_file(StudyRecord, folder):
        raise not_a_run(folder)
    file = None if picture is None else path_of(picture, "picture")
    if file and file.suffix.lower() != ".svg":
        raise InputError(f"a picture is an SVG file, so {quoted(file)} must end in .svg")
    store = Store.open(folder)
    which = whole(condition or 0, "the condition", 0, len(store.manifest.conditions) - 1)
    if str(number).isalpha():
        kind = find(number, NOTABLE_KINDS, "kind of game")
        if not (game := opened(store, None, {which}).first.notable_games.get(kind)):
            raise InputError(f'{quoted(folder)} has no game to tell as "{kind}"')
        number = game.game
    last = store.manifest.experiment.games - 1
    number = whole(number, "the game's number", 0, last)
    return without_control_codes(
        replay_story(store, number, which, Registry(plugins), file, ProgressBar(shown=True))
    )


# Working on a game.


def describe(game: AnyGame | None = None, *, plugins: Plugins = None) -> str:
    """Describe a game's rules, rulings, stand-ins, bots and experiments, or list all the games."""
    from sim.reporting.description import experiments_text, fields_text, game_text, games_text

    registry = Registry(plugins)
    if game is None:
        return games_text(registry.games().values()) + experiments_text(ready_questions())
    loaded = registry.find_game(game)
    questions = ready_questions(loaded.name) if is_shipped_game(loaded) else {}
    return game_text(game_info_of(loaded)) + fields_text(loaded) + experiments_text(questions)


def new(
    kind: str,
    name: str | None = None,
    table: str | None = None,
    *,
    template: str | None = None,
    cards: Folder | None = None,
    game: AnyGame | None = None,
    rules: Mapping[str, object] | None = None,
    plugins: Plugins = None,
    out: Folder | None = None,
) -> Path:
    """Write a working "game", "bot", "experiment" or "data" file, and give its path.

    `name` is the name of the new file. For a bot, an experiment or data, it may instead name the
    game that the file is for, and for an experiment it may name a ready one to copy. Data is a copy
    of a game's `table`, with any cells that `rules` changes. A new game's `template` is "dice" or
    "deck-builder", and `cards` names a spreadsheet to build it on. No file is ever overwritten.
    """
    options: Any = {"template": template, "game": game, "rules": rules, "plugins": plugins}
    return new_file(kind, name, table, cards=cards, out=out, **options).path


def verify(
    what: object, *, bots: Bots = None, plugins: Plugins = None, progress: bool = True
) -> str:
    """Check a game, a bot, or all that a file defines, and give a text that says what passed.

    A mistake raises `PlayError`. A game is checked with its own bots, or with only the `bots`
    given.
    """
    from sim.verification.checks import verdicts

    try:
        with closing(ProgressBar(shown=progress)) as bar:
            return "\n".join(verdicts(what, bots, Registry(plugins, [what, *each_of(bots)]), bar))
    except CannotLoad as error:
        raise PlayError(str(error)) from None


@spelling_out_options
def play(
    game: AnyGame, *, seat: Count | None = None, bots: Bots = None, **options: Unpack[TableOptions]
) -> None:
    """Play a game in the terminal against `bots`, the last of which fills the remaining seats.

    You take the first seat, unless you name another `seat`.
    """
    loaded, typed = game_and_options(game, {**options, "bots": bots})
    count = experiment_of(loaded, players=typed.get("players")).players
    yours, rivals = whole(1 if seat is None else seat, "seat", 1, count) - 1, each_of(bots)
    if len(rivals) >= count:
        raise InputError(f"with you, {len(rivals)} bots are too many for {count} seats")
    experiment = experiment_of(loaded, players=count, rules=typed.get("rules"))
    coach = Coach(loaded, experiment, ProgressBar(shown=False), 1, None)
    choices = [bot_choice(loaded, text) for text in bot_texts(rivals or [DEFAULT])]
    rivals = filling_seats([coach.at_once(experiment, bot) for bot in choices], count)[: count - 1]
    typed["bots"] = [*rivals[:yours], None, *rivals[yours:]]
    with blaming():
        Person(Table(loaded, **typed), yours).play()


# What the functions above share.


def game_and_options(
    game: AnyGame, options: Mapping[str, Any]
) -> tuple[LoadedGame, dict[str, Any]]:
    """Load a game with its plug-ins, and give the other options that were set."""
    typed = given(**options)
    return find_game(game, typed.pop("plugins", None), typed.get("bots")), typed


def carried_out(search: "ParameterSearch", progress: bool, report: bool) -> "Results":
    from sim.results import Results

    with closing(ProgressBar(shown=progress)) as bar:
        confirmed, folder, best = search.carry_out(bar)
    results = Results(confirmed, folder, best=best)
    if report:
        results.report()
    return results


def not_a_run(folder: Path) -> InputError:
    return InputError(f"{quoted(folder)} holds a study. Each of its runs is in a subfolder")


def opened(
    store: "Store", games: Count | range | None = None, numbers: set[int] | None = None
) -> "Comparison":
    """Read some games of some conditions from a store, and warn if any are missing."""
    from sim.analysis.comparison import comparison_of

    if not isinstance(games, range):
        games = range(MOST_GAMES if games is None else whole(games, "games", 1, MOST_GAMES))
    if games.step != 1 or games.start < 0:
        raise InputError(f"games must be a range of game numbers in steps of 1, not {games}")
    name, planned = quoted(store.as_typed), store.manifest.experiment.games
    wanted = range(games.start, min(games.stop, planned))
    if not wanted:
        raise InputError(f"{name} has {planned:,} games, none in {games}")
    comparison = comparison_of(store, store.chunks(), wanted, cores(), numbers)
    if comparison.missing:
        warnings.warn(f"{name} is partial: repeat its run to finish it", stacklevel=3)
    return comparison
