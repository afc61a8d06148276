"""Finds the column that gives each seat its side, role or faction.

A column of names may as well say how a seat ended or what it chose, and then its win rates are no
verdict on balance. A side is dealt before anyone moves. So some stored games are set up again, and
a column holds the sides if every seat starts with the value that it ended with.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from sim.config.bots import bot_choice, players_of
from sim.config.experiment import rules_of
from sim.config.schema import Experiment
from sim.engine.stepper import Stepper
from sim.kernel.game import Game
from sim.mistakes import Mistaken
from sim.records.declarations import names_of
from sim.records.packing import blank
from sim.records.slots import fields, is_enum
from sim.storage.chunks import Chunk, by_condition
from sim.storage.reader import Sample
from sim.storage.store import ALL_GAMES, Store
from sim.system.origins import unjitted

MOST_CONDITIONS = 16
FIRST_GAMES = 400  # To set up again, over all those conditions.
FEWEST_GAMES = 20  # In fewer, a column that play changes may well end as it began.
GAMES_A_VALUE, MOST_SEARCHED = 3, 20_000  # A value that is rare may be one that is never dealt.


def note_sides(store: Store, chunks: Sequence[Chunk], game: Game) -> None:
    """Record in the manifest which column holds the sides, if one does."""
    column = ""
    if sum(chunk.games for chunk in chunks) >= FEWEST_GAMES:
        with suppress(Mistaken):  # The games are stored, and `verify` will name the line.
            column = column_of_sides(store, chunks, game)
    if column != store.manifest.game_info.sides:
        info = store.manifest.game_info.model_copy(update={"sides": column})
        store.manifest = store.manifest.model_copy(update={"game_info": info})
        store.aim_at(store.manifest.experiment.games)


def column_of_sides(store: Store, chunks: Sequence[Chunk], game: Game) -> str:
    """Give the first column of names that is dealt and that differs within a table, or ""."""
    manifest, stored, differing = store.manifest, by_condition(chunks), set[str]()
    dealt = [name for name, (kind, _) in fields(game.seat_columns).items() if is_enum(kind)]
    places = np.linspace(0, len(manifest.conditions) - 1, MOST_CONDITIONS).round().astype(int)
    conditions = [manifest.conditions[place] for place in dict.fromkeys(places)]
    for condition in conditions:
        if dealt and stored[condition.condition]:
            sample = Sample(store, sorted(stored[condition.condition]), ALL_GAMES, 1)
            rows = first_seats(sample, dealt, manifest.experiment.games)
            experiment, count = manifest.experiment_in(condition), FIRST_GAMES // len(conditions)
            dealt = dealt_columns(game, experiment, rows, count)
            differing |= {c for c in dealt if rows.groupby("game")[c].nunique().max() > 1}
    return next((column for column in dealt if column in differing), "")


def first_seats(sample: Sample, columns: list[str], games: int) -> pd.DataFrame:
    first = sample.chunks[0].first
    wanted = range(first, max(min(first + MOST_SEARCHED, games), first + 1))
    return pd.concat(part.read("seats", ["game", *columns]) for part in sample.within(wanted).parts)


def dealt_columns(game: Game, experiment: Experiment, rows: pd.DataFrame, count: int) -> list[str]:
    """List the columns in which each seat was set up with the value that `rows` end with."""
    dealt, columns = list(rows.columns.drop("game")), game.seat_columns
    numbers = rows["game"].to_numpy()[:: experiment.players]
    chosen = set(numbers[:count])
    for column in dealt:
        chosen |= set(rows.groupby(column, observed=True).head(GAMES_A_VALUE)["game"])
    ends = {column: values_in(game, rows[column]).reshape(len(numbers), -1) for column in dealt}
    seated = players_of(game, [bot_choice(game, "random")] * experiment.players)
    stepper = Stepper(game, rules_of(game, experiment), seated)
    for at in np.searchsorted(numbers, sorted(chosen)):
        stepper.begin(experiment.seed, int(numbers[at]))
        starts = list(measured_seats(stepper, columns))
        dealt = [c for c in dealt if [getattr(row, c) for row in starts] == ends[c][at].tolist()]
        if not dealt:
            break
    return dealt


def values_in(game: Game, column: pd.Series) -> Any:
    kind, _ = fields(game.seat_columns)[str(column.name)]
    return column.map(names_of(kind)).to_numpy(int)


def measured_seats(stepper: Stepper, columns: type) -> Iterator[object]:
    """Fill in each seat's row as far as possible. A mean over no turns, say, will fail."""
    game = stepper.game
    for seat in range(len(stepper.seated)):
        row = blank(columns)
        with suppress(Exception):
            unjitted(game.measure_seat)(stepper.play.state, stepper.python_rules, seat, row)
        yield row
