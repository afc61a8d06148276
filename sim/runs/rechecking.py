"""No hash sees all that a user's code depends on, such as a file that it reads.

So before its stored games are reused, some are played again and compared.
"""

import time
from collections.abc import Iterable, Mapping

import numpy as np
import pyarrow as pa

from sim.kernel.errors import InputError
from sim.kernel.origins import is_shipped
from sim.kernel.players import with_rollouts
from sim.runs.catalog import Kit, is_shipped_game
from sim.runs.chunks import Chunk, by_condition
from sim.runs.experiment import players_of
from sim.runs.folders import digest_of
from sim.runs.knobs import ROLLOUT
from sim.runs.manifest import BotChoice, Manifest
from sim.runs.sample import Part, parts_of
from sim.runs.shop import Shop, Worker, in_condition
from sim.runs.store import Store
from sim.runs.typed import quoted

FEWEST_GAMES, MOST_GAMES = 16, 4096  # To play again, of each condition.
SECONDS = 1  # For all conditions, beyond their fewest games.
LAST_DIGITS = 1e-9  # Two machines may round math.exp differently.


class StaleResults(InputError):
    """A folder's games no longer come out as they were stored."""


def has_users_code(kit: Kit, bots: Iterable[BotChoice]) -> bool:
    players = with_rollouts(players_of(kit, bots))
    return not is_shipped_game(kit) or not all(is_shipped(each.bot.choose) for each in players)


def refuse_stale(store: Store, shop: Shop) -> None:
    """Raise unless the first stored games of each condition come out the same again."""
    manifest, stored = store.manifest, by_condition(store.files())
    for condition, chunks in stored.items():
        experiment = manifest.experiment_in(manifest.conditions[condition])
        if has_users_code(shop.kit, experiment.distinct_bots):
            whole = filter(store.is_whole, chunks)
            parts = (part for chunk in whole for part in parts_of(store, chunk, chunk.numbers))
            with in_condition(condition):
                is_same = plays_alike(
                    shop.worker(experiment, FEWEST_GAMES * len(stored)),
                    parts,
                    SECONDS / len(stored),
                )
            if not is_same:
                raise StaleResults(
                    f"{quoted(store.as_typed)} holds games that now go otherwise, so the game, a "
                    "bot or a file that they read has changed. Choose another --out"
                )


def plays_alike(worker: Worker, parts: Iterable[Part], seconds: float) -> bool:
    played, deadline = 0, time.monotonic() + seconds
    for part in parts:
        left = part.games
        while left:
            games, left = left[: played or FEWEST_GAMES], left[played or FEWEST_GAMES :]
            chunk = Chunk(part.chunk.condition, games.start, games.stop)
            if not has_rows(part.within(games), worker.tables(chunk, part.is_traced)):
                return False
            played += len(games)
            if played >= MOST_GAMES or (played >= FEWEST_GAMES and time.monotonic() > deadline):
                return True
    return True


def has_rows(stored: Part, tables: Mapping[str, pa.Table]) -> bool:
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


def note_first_games(store: Store, shop: Shop) -> None:
    """Let `merge`, which loads no code, tell shards that were played before and after an edit."""
    if store.manifest.experiment.games >= FEWEST_GAMES:
        digest = first_games_hash(store.manifest, shop)
        store.manifest = store.manifest.model_copy(update={"first_games": digest})


def first_games_hash(manifest: Manifest, shop: Shop) -> str:
    """Hash how the first games go, for where there are no stored rows to compare.

    It is empty for shipped code, all of which the manifest's own hash covers.
    """
    outcomes, seen = [], set()
    for condition in manifest.conditions:
        experiment = manifest.experiment_in(condition)
        code = frozenset((bot.name, bot.knobs.get(ROLLOUT)) for bot in experiment.bots)
        if code not in seen and has_users_code(shop.kit, experiment.distinct_bots):
            with in_condition(condition.condition):
                tables = shop.worker(experiment, FEWEST_GAMES).tables(
                    Chunk(0, 0, FEWEST_GAMES), False
                )
            outcomes += tables["games"]["moves"].to_pylist()
            outcomes += [f"{score:.6g}" for score in tables["seats"]["score"].to_pylist()]
        seen.add(code)
    return digest_of(outcomes)[:16] if outcomes else ""
