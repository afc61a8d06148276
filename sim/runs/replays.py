"""Play a stored run's game again, and be sure that it is the same game."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from sim.kernel.errors import InputError, PlayError
from sim.kernel.match import code_of, derived_of
from sim.kernel.mistakes import mistake_of
from sim.kernel.sitting import Sitting
from sim.kernel.telling import drawn, story
from sim.runs.catalog import Kit, Shelf
from sim.runs.chunks import Chunk
from sim.runs.experiment import players_of, rules_of
from sim.runs.files import save
from sim.runs.knobs import builds_for
from sim.runs.manifest import Condition, Manifest
from sim.runs.sample import parts_of
from sim.runs.seating import Seater
from sim.runs.store import Store
from sim.runs.typed import quoted
from sim.runs.waiting import off_main_thread


class FailedReplay(PlayError):
    story = ""


def told(store: Store, number: int, which: int, shelf: Shelf, picture: Path | None) -> str:
    """The last position is also drawn, if there is a file for the `picture`."""
    condition = store.manifest.conditions[which]
    kit, experiment = kit_for(store, condition, shelf), store.manifest.experiment_in(condition)
    bots = [experiment.distinct_bots[n] for n in Seater(experiment).seat(number, number + 1)[0]]
    seated, pieces = players_of(kit, bots), list[str]()
    sitting = off_main_thread(lambda: Sitting(kit, rules_of(kit, experiment), seated))
    telling = story(sitting, [bot.label for bot in bots], experiment.seed, number)
    try:
        off_main_thread(lambda: pieces.extend(telling), lambda: sitting.stop.fill(1))
    except (Exception, SystemExit) as error:
        failure = FailedReplay(mistake_of(error))
        failure.story = "".join([*pieces, "\n"])
        raise failure from error
    refuse_another_game(store, Chunk(which, number, number + 1), sitting)
    if picture:
        save(picture, drawn(kit, sitting.state, sitting.rules).encode())
    return "".join(pieces)


def kit_for(store: Store, condition: Condition, shelf: Shelf) -> Kit:
    manifest, name = store.manifest, quoted(store.as_typed)
    needed = " ".join(f"--plugin {quoted(file)}" for file in manifest.experiment.plugins)
    advice = f"It was played with {needed}" if needed else "Define it, or give it as --plugin"
    game, bots = manifest.experiment.game, {bot.name for bot in manifest.bots}
    known = {game, *shelf.kit(game).bots} if game in shelf.games() else set()
    for lacking in sorted({game, *bots} - known, key=game.__ne__):
        raise InputError(f"{name} needs the code of {quoted(lacking)}. {advice}")
    kit = shelf.kit(game)
    with suppress(KeyError, InputError):  # A rule or a knob has come or gone.
        if is_unchanged(kit, manifest, condition):
            return kit
    hint = f" ({advice.lower()[0]}{advice[1:]})" if needed and not shelf.files else ""
    raise InputError(
        f"the code of the game or its bots, or the version of Python or playtest-sim, has changed "
        f"since {name} was played{hint}, so this could be another game. Go back to that code, or "
        "run it again"
    )


def is_unchanged(kit: Kit, manifest: Manifest, condition: Condition) -> bool:
    bots = builds_for(bot for c in manifest.conditions for bot in manifest.experiment_in(c).bots)
    derived = derived_of(kit, rules_of(kit, manifest.experiment_in(condition)))
    return (code_of(kit, players_of(kit, bots)), derived) == (manifest.code, condition.derived)


def refuse_another_game(store: Store, game: Chunk, sitting: Sitting) -> None:
    chunks = (own for own in store.files(game.numbers) if own.condition == game.condition)
    for chunk in filter(store.is_whole, chunks):
        (part,) = parts_of(store, chunk, game.numbers)
        moves, scores = part.arrow("games")["moves"][0].as_py(), part.arrow("seats")["score"]
        is_same = np.array_equal(scores, sitting.result().seats[0]["score"], equal_nan=True)
        if moves != sitting.play.moves_made or not is_same:
            raise PlayError(
                f"game {game.first} does not go as it went when it was stored. Does its game or a "
                "bot use chance of its own? playtest verify can tell"
            )
