"""Plays stored games again, to tell one move by move or to see that they still go the same way.

No hash covers all that a user's code depends on, such as a file that it reads. So before its stored
games are reused, some are played again and compared.
"""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from sim.config.bots import ROLLOUT, builds_for, knob_values, players_of
from sim.config.experiment import rules_of
from sim.config.rules import rule_values
from sim.config.schema import BotChoice, Condition, Experiment, Manifest
from sim.config.seating import Seater
from sim.engine.lineup import learns, with_helpers
from sim.engine.match import code_of, derived_of
from sim.engine.narration import drawn, story
from sim.engine.stepper import Stepper
from sim.errors import InputError, PlayError, quoted
from sim.execution.worker import BuildCache, Worker, in_condition
from sim.learning import weights_cache
from sim.mistakes import mistake_of
from sim.plugins.registry import LoadedGame, Registry, is_shipped_game
from sim.storage.chunks import Chunk, by_condition
from sim.storage.reader import StoredPart, parts_of
from sim.storage.store import EVERY_GAME, Store
from sim.storage.tables import tables_of
from sim.system.files import digest_of, save
from sim.system.origins import is_shipped
from sim.system.progress import ProgressBar
from sim.system.threads import off_main_thread

FEWEST_REPLAYED, MOST_REPLAYED = 16, 4096  # To play again, of each condition.
SECONDS = 1  # For all conditions, beyond their fewest games.
LAST_DIGITS = 1e-9  # Two machines may round math.exp differently.


# Telling one game.


class FailedReplay(PlayError):
    story = ""


def replay_story(
    store: Store,
    number: int,
    which: int,
    registry: Registry,
    picture: Path | None,
    bar: ProgressBar,
) -> str:
    """Replay a game of condition `which`, give its story, and draw its end in any `picture`."""
    condition = store.manifest.conditions[which]
    weights_cache.read_from(store.folder)
    for bot in filter(lambda bot: bot.weights, store.manifest.experiment_in(condition).bots):
        weights_cache.weights_of(bot.weights)  # If they are missing, that is the error to give.
    loaded, stored = game_for(store, registry), stored_part(store, Chunk(which, number, number + 1))
    is_same_code = is_unchanged(loaded, store.manifest, condition)
    if not is_same_code and stored is None:
        raise changed(store, registry, f"game {number} has no stored row to check a replay against")
    try:
        experiment = with_new_defaults(loaded, store.manifest.experiment_in(condition))
        rules, _ = rules_of(loaded, experiment), players_of(loaded, experiment.bots)
    except (KeyError, ValueError, TypeError, IndexError) as error:
        raise changed(store, registry, "its rules or knobs no longer fit") from error
    seating = Seater(experiment).seat(number, number + 1)
    bots = [experiment.distinct_bots[n] for n in seating[0]]
    seated, pieces = players_of(loaded, bots), list[str]()
    stepper = off_main_thread(partial(Stepper, loaded, rules, seated, bar.compiling))
    telling = story(stepper, [bot.label for bot in bots], experiment.seed, number)
    try:
        off_main_thread(lambda: pieces.extend(telling), lambda: stepper.stop.fill(1))
    except (Exception, SystemExit) as error:
        if not is_same_code:
            what = f"game {number} now fails ({mistake_of(error).heading})"
            raise changed(store, registry, what) from error
        failure = FailedReplay(mistake_of(error))
        failure.story = "".join([*pieces, "\n"])
        raise failure from error
    game = Chunk(which, number, number + 1)
    tables = tables_of(loaded, rules[0], experiment.labels, game, seating, stepper.result())
    if stored and not has_rows(stored, {name: tables[name] for name in EVERY_GAME}):
        otherwise = f"game {number} does not go as it went when it was stored"
        if not is_same_code:
            raise changed(store, registry, otherwise)
        raise PlayError(
            f"{otherwise}. Has a file that its game or a bot reads changed? Does one use chance of "
            "its own? playtest verify can tell"
        )
    if picture:
        save(picture, drawn(loaded, stepper.state, stepper.rules).encode())
    return "".join(pieces)


def game_for(store: Store, registry: Registry) -> LoadedGame:
    manifest, name = store.manifest, quoted(store.as_typed)
    game, bots = manifest.experiment.game, {bot.name for bot in manifest.bots}
    known = {game, *registry.find_game(game).bots} if game in registry.games() else set()
    for lacking in sorted({game, *bots} - known, key=game.__ne__):
        needed = plugin_options(manifest)
        advice = f"It was played with {needed}" if needed else "Define it, or give it as --plugin"
        raise InputError(f"{name} needs the code of {quoted(lacking)}. {advice}")
    return registry.find_game(game)


def plugin_options(manifest: Manifest) -> str:
    return " ".join(f"--plugin {quoted(file)}" for file in manifest.experiment.plugins)


def stored_part(store: Store, game: Chunk) -> StoredPart | None:
    """Give a game's stored rows, or None if it failed or a partial run has not reached it."""
    chunks = (chunk for chunk in store.files(game.numbers) if chunk.condition == game.condition)
    parts = (parts_of(store, chunk, game.numbers) for chunk in filter(store.is_whole, chunks))
    return next(chain.from_iterable(parts), None)


def is_unchanged(game: LoadedGame, manifest: Manifest, condition: Condition) -> bool:
    bots = builds_for(bot for c in manifest.conditions for bot in manifest.experiment_in(c).bots)
    with suppress(KeyError, ValueError, TypeError, IndexError):  # A rule or a knob has changed.
        derived = derived_of(game, rules_of(game, manifest.experiment_in(condition)))
        code = code_of(game, players_of(game, bots))
        return code == manifest.code and derived == condition.derived
    return False


def with_new_defaults(game: LoadedGame, experiment: Experiment) -> Experiment:
    """Give their defaults to the rules and knobs that the code has gained since a run."""

    def completed(bot: BotChoice) -> BotChoice:
        if ROLLOUT in bot.knobs and learns(game.bots[bot.name]):  # `default` was once a search.
            bot = bot.model_copy(update={"name": "mcts"})
        knobs = knob_values(game, game.bots[bot.name], {}) | bot.knobs
        return bot.model_copy(update={"knobs": knobs})

    rules = rule_values(game, experiment.players, {}) | experiment.rules
    bots = list(map(completed, experiment.bots))
    return experiment.model_copy(update={"rules": rules, "bots": bots})


def changed(store: Store, registry: Registry, consequence: str) -> InputError:
    needed = plugin_options(store.manifest)
    hint = f" (it was played with {needed})" if needed and not registry.files else ""
    return InputError(
        "the code of the game or its bots, or the version of Python or playtest-sim, has changed "
        f"since {quoted(store.as_typed)} was played{hint}, and {consequence}. Go back to that "
        "code, or run it again"
    )


# Checking that stored games still go the same way.


class StaleResults(InputError):
    """A folder's games no longer come out as they were stored."""


def has_users_code(game: LoadedGame, bots: Iterable[BotChoice]) -> bool:
    players = with_helpers(players_of(game, bots))
    return not is_shipped_game(game) or not all(is_shipped(each.bot.choose) for each in players)


def refuse_stale(store: Store, build_cache: BuildCache) -> None:
    """Raise unless the first stored games of each condition come out the same again."""
    manifest, stored = store.manifest, by_condition(store.files())
    for condition, chunks in stored.items():
        experiment = manifest.experiment_in(manifest.conditions[condition])
        if has_users_code(build_cache.game, experiment.distinct_bots):
            whole = filter(store.is_whole, chunks)
            parts = (part for chunk in whole for part in parts_of(store, chunk, chunk.numbers))
            with in_condition(condition):
                worker = build_cache.worker(experiment, FEWEST_REPLAYED * len(stored))
                is_same = plays_alike(worker, parts, SECONDS / len(stored))
            if not is_same:
                raise StaleResults(
                    f"{quoted(store.as_typed)} holds games that now go otherwise, so the game, a "
                    "bot or a file that they read has changed. Choose another --out"
                )


def plays_alike(worker: Worker, parts: Iterable[StoredPart], seconds: float) -> bool:
    played, deadline = 0, time.monotonic() + seconds
    for part in parts:
        left = part.games
        while left:
            games, left = left[: played or FEWEST_REPLAYED], left[played or FEWEST_REPLAYED :]
            chunk = Chunk(part.chunk.condition, games.start, games.stop)
            if not has_rows(part.within(games), worker.tables(chunk, part.is_traced)):
                return False
            played += len(games)
            is_late = played >= FEWEST_REPLAYED and time.monotonic() > deadline
            if played >= MOST_REPLAYED or is_late:
                return True
    return True


def has_rows(stored: StoredPart, tables: Mapping[str, pa.Table]) -> bool:
    """Compare stored games with the tables of the same games, in the columns that both have."""
    for name, table in tables.items():
        rows = stored.arrow(name)
        shared = set(rows.column_names) & set(table.column_names)
        if len(rows) != len(table) or not all(are_alike(rows[c], table[c]) for c in shared):
            return False
    return True


def are_alike(one: pa.ChunkedArray, other: pa.ChunkedArray) -> bool:
    if pa.types.is_dictionary(one.type) or pa.types.is_dictionary(other.type):
        return bool(one.cast(pa.string()).equals(other.cast(pa.string())))
    first, second = one.to_numpy(), other.to_numpy()
    if pa.types.is_floating(one.type):
        return np.allclose(first, second, LAST_DIGITS, LAST_DIGITS, equal_nan=True)
    return np.array_equal(first, second)


def note_first_games(store: Store, build_cache: BuildCache) -> None:
    """Record a hash of the first games, so that `merge` can spot an edit without loading code."""
    if store.manifest.experiment.games >= FEWEST_REPLAYED:
        digest = first_games_hash(store.manifest, build_cache)
        store.manifest = store.manifest.model_copy(update={"first_games": digest})


def first_games_hash(manifest: Manifest, build_cache: BuildCache) -> str:
    """Hash how the first games go, for where there are no stored rows to compare.

    It is empty for shipped code, all of which the manifest's own hash covers.
    """
    outcomes, seen = [], set()
    for condition in manifest.conditions:
        experiment = manifest.experiment_in(condition)
        code = frozenset((bot.name, bot.knobs.get(ROLLOUT)) for bot in experiment.bots)
        if code not in seen and has_users_code(build_cache.game, experiment.distinct_bots):
            with in_condition(condition.condition):
                worker = build_cache.worker(experiment, FEWEST_REPLAYED)
                tables = worker.tables(Chunk(0, 0, FEWEST_REPLAYED), False)
            outcomes += tables["games"]["moves"].to_pylist()
            outcomes += [f"{score:.6g}" for score in tables["seats"]["score"].to_pylist()]
        seen.add(code)
    return digest_of(outcomes)[:16] if outcomes else ""
