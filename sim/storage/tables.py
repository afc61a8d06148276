"""Turns the engine's rows into the five Arrow tables that are stored."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from sim.engine.rows import Rows
from sim.errors import PlayError
from sim.kernel.game import Game
from sim.records.declarations import names_of
from sim.records.slots import fields, is_enum
from sim.storage.chunks import Chunk

UNFINISHED, OVERRULED = "unfinished", "overruled"
Columns = dict[str, Any]


def tables_of(
    game: Game, rules: Any, labels: Sequence[str], chunk: Chunk, seating: Any, rows: Rows
) -> dict[str, pa.Table]:
    numbers = np.arange(chunk.first, chunk.stop)
    seats = np.arange(1, seating.shape[1] + 1, dtype=np.int32)
    results = rows.seats.ravel()
    tables = {
        "games": with_own(games_table(game, numbers, rows), game.game_columns, rows.game_columns),
        "seats": with_own(
            {
                "game": numbers.repeat(len(seats)),
                "seat": np.tile(seats, len(numbers)),
                "bot": named(seating, labels),
                "score": results["score"],
                "rank": results["rank"].astype(np.int32),
                "win": results["win"],
            },
            game.seat_columns,
            rows.seat_columns,
        ),
        "rounds": {
            "game": rows.rounds["game"],
            "round": rows.rounds["round"].astype(np.int32),
            "seat": rows.rounds["seat"].astype(np.int32),
            "score": rows.rounds["score"],
        },
        "market": {
            "game": rows.market["game"],
            "round": rows.market["round"].astype(np.int32),
            "good": named(rows.market["good"], game.goods(rules)),
            "price": rows.market["price"],
            "value": pa.array(rows.market["value"], from_pandas=True),  # NaN is stored as null.
            "traded": rows.market["traded"] != 0,
        },
        "items": items_table(chunk.first, game.items(rules), rows.items),
    }
    return {
        name: table_of({"condition": np.full(len(t["game"]), chunk.condition, np.int32), **t})
        for name, t in tables.items()
    }


def table_of(columns: Columns) -> pa.Table:
    """Make a table in which only a good's value may be null. That makes it quicker to encode."""
    arrays = {
        name: values if isinstance(values, pa.Array) else pa.array(np.ascontiguousarray(values))
        for name, values in columns.items()
    }
    schema = [pa.field(name, array.type, name == "value") for name, array in arrays.items()]
    return pa.Table.from_arrays(list(arrays.values()), schema=pa.schema(schema))


def with_overruled(tables: dict[str, pa.Table], rows: Rows) -> dict[str, pa.Table]:
    counts = pa.array(rows.seats[OVERRULED].ravel())
    return tables | {"seats": tables["seats"].append_column(OVERRULED, counts)}


def games_table(game: Game, numbers: Any, rows: Rows) -> Columns:
    finished, endings = rows.games["finished"] != 0, names_of(game.endings)
    endings[UNFINISHED] = max(endings.values()) + 1
    return {
        "game": numbers,
        "rounds": rows.games["rounds"],
        "moves": rows.games["moves"],
        "finished": finished,
        "ending": members(np.where(finished, rows.games["ending"], endings[UNFINISHED]), endings),
    }


def items_table(first: int, names: Sequence[str], picks: Any) -> Columns:
    game, seat, item = np.indices(picks.shape).reshape(3, -1)
    return {
        "game": first + game.astype(np.int64),
        "seat": (seat + 1).astype(np.int32),
        "item": named(item, names),
        "offered": picks["offered"].ravel(),
        "taken": picks["taken"].ravel(),
    }


def with_own(columns: Columns, record: type, rows: Any) -> Columns:
    """Add the columns that the game itself declares."""
    for name, (kind, shape) in fields(record).items():
        if name in (*columns, "condition", OVERRULED) or shape:
            raise PlayError(f"{record.__name__}.{name}: a column needs a new name and one value")
        values = rows[name].ravel()
        columns[name] = values != 0 if kind is bool else values
        if is_enum(kind):
            columns[name] = members(values, names_of(kind))
    return columns


def members(values: Any, names: Mapping[str, int]) -> pa.Array:
    codes = np.full(len(values), -1, np.int32)
    for code, value in enumerate(names.values()):
        np.putmask(codes, values == value, code)
    if (codes < 0).any():
        raise PlayError(f"a game stored {values[codes < 0][0]} where one of {list(names)} belongs")
    return named(codes, list(names))


def named(codes: Any, names: Sequence[str]) -> pa.Array:
    return pa.DictionaryArray.from_arrays(
        codes.astype(np.int32, copy=False).ravel(), pa.array(names, pa.string())
    )
