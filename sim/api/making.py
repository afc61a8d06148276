"""For those who write games and bots: see what there is, start a file, check it and play it."""

from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from sim.api.arguments import AnyGame, Bots, Count, Folder, Plugins
from sim.kernel.errors import InputError, PlayError
from sim.kernel.mistakes import blaming
from sim.runs import catalog, starters
from sim.runs.catalog import DEFAULT, Shelf, each_of
from sim.runs.data_files import new_data
from sim.runs.experiment import experiment_of
from sim.runs.modules import CannotLoad
from sim.runs.sheet import sheet_of
from sim.runs.typed import find, named, whole
from sim.stepping.person import Person
from sim.stepping.table import Table


def describe(game: AnyGame | None = None, *, plugins: Plugins = None) -> str:
    """A game's rules, rulings, stand-ins, bots and ready experiments; or the list of games."""
    from sim.reporting.sheets import experiments_text, fields_text, games_text, sheet_text

    shelf = Shelf(plugins)
    if game is None:
        return games_text(shelf.games().values()) + experiments_text(starters.questions())
    found = shelf.kit(game)
    questions = starters.questions(found.name) if catalog.is_shipped_game(found) else {}
    return sheet_text(sheet_of(found)) + fields_text(found) + experiments_text(questions)


def new(
    kind: str,
    name: str | None = None,
    table: str | None = None,
    *,
    template: str | None = None,
    game: AnyGame | None = None,
    rules: Mapping[str, object] | None = None,
    plugins: Plugins = None,
    out: Folder | None = None,
) -> Path:
    """Write a working "game", "bot", "experiment" or "data" file, and give its path.

    `name` is the new file's; or, but for a game, that of the game that it is for. An experiment's
    may be a ready one to copy. Data is a game's `table`, with any `rules`. A game's
    `template` is "dice" or "deck-builder". Nothing is overwritten.
    """
    kind, shelf = find(kind, ["game", "bot", "experiment", "data"], "kind of file"), Shelf(plugins)
    if template and kind != "game":
        raise InputError("only a new game takes a template")
    if kind == "data":
        if game is not None and table is None:
            name, table = None, name
        if game is None and name is None:
            raise InputError("name a game and one of its tables: playtest new data GAME TABLE")
        return new_data(shelf.kit(game or name), table, named(rules, "rules"), out)
    if kind == "bot" and table and game is None:  # new bot GAME NAME, or new bot NAME GAME.
        game, name = (table, name) if table in shelf.games() else (name, table)
    elif table or rules or (game and kind == "game"):
        raise InputError(f"a new {kind} takes one name. See playtest new --help")
    if kind == "game":
        return starters.new_game(name, template, out)
    write = starters.new_bot if kind == "bot" else starters.new_experiment
    return write(name, None if game is None else shelf.kit(game), shelf, out)


def verify(
    what: object, *, bots: Bots = None, plugins: Plugins = None, progress: bool = True
) -> str:
    """Check a game, a bot, or all that a file defines. Says what held, or raises `PlayError`.

    A game is checked with its own bots, or with just these `bots`.
    """
    from sim.reporting.progress import ProgressBar
    from sim.runs.verifying.subjects import verdicts

    try:
        with closing(ProgressBar(shown=progress)) as bar:
            return "\n".join(verdicts(what, bots, Shelf(plugins, [what, *each_of(bots)]), bar))
    except CannotLoad as error:
        raise PlayError(str(error)) from None


def play(
    game: AnyGame,
    *,
    seat: Count | None = None,
    players: Count | None = None,
    seed: Count | None = None,
    bots: Bots = None,
    rules: Mapping[str, object] | None = None,
    plugins: Plugins = None,
) -> None:
    """Take a seat, by default the first, against `bots`. The last fills the remaining seats."""
    kit = catalog.find_game(game, plugins, bots)
    count = experiment_of(kit, players=players).players
    own, rivals = whole(1 if seat is None else seat, "seat", 1, count) - 1, each_of(bots)
    if len(rivals) >= count:
        raise InputError(f"with you, {len(rivals)} bots are too many for {count} seats")
    rivals += (rivals[-1:] or [DEFAULT]) * (count - 1 - len(rivals))
    rivals.insert(own, None)
    with blaming():
        Person(Table(kit, players=count, seed=seed, rules=rules, bots=rivals), own).play()
