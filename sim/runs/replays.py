"""Play a stored run's game again, and be sure that it is the same game."""

from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from sim.kernel.errors import InputError, PlayError
from sim.kernel.match import code_of, derived_of
from sim.kernel.mistakes import mistake_of
from sim.kernel.sitting import Sitting
from sim.kernel.telling import drawn, story
from sim.runs.catalog import Kit, Shelf
from sim.runs.chunks import Chunk
from sim.runs.experiment import players_of, rules_of
from sim.runs.files import save
from sim.runs.hearing import Listener
from sim.runs.knobs import builds_for, knob_values
from sim.runs.manifest import BotChoice, Condition, Experiment, Manifest
from sim.runs.rechecking import has_rows
from sim.runs.sample import Part, parts_of
from sim.runs.seating import Seater
from sim.runs.settings import rule_values
from sim.runs.store import EVERY_GAME, Store
from sim.runs.tables import tables_of
from sim.runs.typed import quoted
from sim.runs.waiting import off_main_thread


class FailedReplay(PlayError):
    story = ""


def told(
    store: Store, number: int, which: int, shelf: Shelf, picture: Path | None, listener: Listener
) -> str:
    """The last position is also drawn, if there is a file for the `picture`."""
    condition = store.manifest.conditions[which]
    kit, stored = kit_for(store, shelf), stored_part(store, Chunk(which, number, number + 1))
    is_same_code = is_unchanged(kit, store.manifest, condition)
    if not is_same_code and stored is None:
        raise changed(store, shelf, f"game {number} has no stored row to check a replay against")
    try:
        experiment = with_new_defaults(kit, store.manifest.experiment_in(condition))
        rules, _ = rules_of(kit, experiment), players_of(kit, experiment.bots)
    except (KeyError, ValueError, TypeError, IndexError) as error:
        raise changed(store, shelf, "its rules or knobs no longer fit") from error
    seating = Seater(experiment).seat(number, number + 1)
    bots = [experiment.distinct_bots[n] for n in seating[0]]
    seated, pieces = players_of(kit, bots), list[str]()
    sitting = off_main_thread(partial(Sitting, kit, rules, seated, listener.compiling))
    telling = story(sitting, [bot.label for bot in bots], experiment.seed, number)
    try:
        off_main_thread(lambda: pieces.extend(telling), lambda: sitting.stop.fill(1))
    except (Exception, SystemExit) as error:
        if not is_same_code:
            what = f"game {number} now fails ({mistake_of(error).heading})"
            raise changed(store, shelf, what) from error
        failure = FailedReplay(mistake_of(error))
        failure.story = "".join([*pieces, "\n"])
        raise failure from error
    game = Chunk(which, number, number + 1)
    tables = tables_of(kit, rules[0], experiment.labels, game, seating, sitting.result())
    if stored and not has_rows(stored, {name: tables[name] for name in EVERY_GAME}):
        otherwise = f"game {number} does not go as it went when it was stored"
        if not is_same_code:
            raise changed(store, shelf, otherwise)
        raise PlayError(
            f"{otherwise}. Has a file that its game or a bot reads changed? Does one use chance of "
            "its own? playtest verify can tell"
        )
    if picture:
        save(picture, drawn(kit, sitting.state, sitting.rules).encode())
    return "".join(pieces)


def kit_for(store: Store, shelf: Shelf) -> Kit:
    manifest, name = store.manifest, quoted(store.as_typed)
    game, bots = manifest.experiment.game, {bot.name for bot in manifest.bots}
    known = {game, *shelf.kit(game).bots} if game in shelf.games() else set()
    for lacking in sorted({game, *bots} - known, key=game.__ne__):
        needed = plugin_options(manifest)
        advice = f"It was played with {needed}" if needed else "Define it, or give it as --plugin"
        raise InputError(f"{name} needs the code of {quoted(lacking)}. {advice}")
    return shelf.kit(game)


def plugin_options(manifest: Manifest) -> str:
    return " ".join(f"--plugin {quoted(file)}" for file in manifest.experiment.plugins)


def stored_part(store: Store, game: Chunk) -> Part | None:
    """A game that failed, or that a partial run has not reached, has none."""
    chunks = (chunk for chunk in store.files(game.numbers) if chunk.condition == game.condition)
    parts = (parts_of(store, chunk, game.numbers) for chunk in filter(store.is_whole, chunks))
    return next(chain.from_iterable(parts), None)


def is_unchanged(kit: Kit, manifest: Manifest, condition: Condition) -> bool:
    bots = builds_for(bot for c in manifest.conditions for bot in manifest.experiment_in(c).bots)
    with suppress(KeyError, ValueError, TypeError, IndexError):  # A rule or a knob has changed.
        derived = derived_of(kit, rules_of(kit, manifest.experiment_in(condition)))
        return (code_of(kit, players_of(kit, bots)), derived) == (manifest.code, condition.derived)
    return False


def with_new_defaults(kit: Kit, experiment: Experiment) -> Experiment:
    """Give their defaults to the rules and knobs that the code has gained since a run."""

    def completed(bot: BotChoice) -> BotChoice:
        knobs = knob_values(kit, kit.bots[bot.name], {}) | bot.knobs
        return bot.model_copy(update={"knobs": knobs})

    rules = rule_values(kit, experiment.players, {}) | experiment.rules
    bots = list(map(completed, experiment.bots))
    return experiment.model_copy(update={"rules": rules, "bots": bots})


def changed(store: Store, shelf: Shelf, consequence: str) -> InputError:
    needed = plugin_options(store.manifest)
    hint = f" (it was played with {needed})" if needed and not shelf.files else ""
    return InputError(
        "the code of the game or its bots, or the version of Python or playtest-sim, has changed "
        f"since {quoted(store.as_typed)} was played{hint}, and {consequence}. Go back to that "
        "code, or run it again"
    )
