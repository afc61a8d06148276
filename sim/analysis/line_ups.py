"""Tells which bots were at the table. It relies on every game having as many rows in `seats`."""

from typing import Any

import numpy as np
import pandas as pd

from sim.stats.sums import Columns, Tallies, array_of, sums
from sim.storage.reader import Part, categories_of, columns_in

SOLE_BOT, MIXED, LINE_UP, SEATING = "sole_bot", "mixed", "line_up", "seating"
MOST_SEATINGS = 2000  # That a report lists.
NOBODY = ""  # The sole bot of a mixed table. No label is empty.


def bots_by_game(seats: Columns) -> Any:
    """Give the bots' codes, in a row for each game."""
    players = int(np.asarray(seats["seat"]).max(initial=1))
    return array_of(seats["bot"]).codes.reshape(-1, players)


def with_sole_bot(seats: pd.DataFrame) -> pd.DataFrame:
    return seats.assign(**sole_bot_columns(seats))


def sole_bot_columns(seats: Columns) -> dict[str, Any]:
    """Give each row the bot that held every seat of its game, if any, and whether it was mixed."""
    bots, labels = bots_by_game(seats), array_of(seats["bot"]).categories.tolist()
    mixed = np.zeros(len(bots), bool)
    for seat in range(1, bots.shape[1]):
        mixed |= bots[:, seat] != bots[:, 0]
    codes = np.where(mixed, len(labels), bots[:, 0]).repeat(bots.shape[1])
    sole = pd.Categorical.from_codes(codes, dtype=categories_of((*labels, NOBODY)), validate=False)
    return {SOLE_BOT: sole, MIXED: mixed.repeat(bots.shape[1])}


def company(seats: pd.DataFrame) -> pd.DataFrame:
    """Give a row for each game and each bot of the run, which says whether it `is_seated`."""
    held = seats.groupby(["game", "bot"], observed=False).size()
    return (held > 0).rename("is_seated").reset_index()


def line_ups(seats: pd.DataFrame) -> pd.Series:
    """Name each game's bots, whatever their order, as in "3 × chaser + value"."""
    bots, labels = bots_by_game(seats), seats["bot"].cat.categories
    tables, which = np.unique(np.sort(bots, axis=1), axis=0, return_inverse=True)
    names = [
        " + ".join(
            f"{count} × {labels[bot]}" if count > 1 else labels[bot]
            for bot, count in zip(*np.unique(table, return_counts=True), strict=True)
        )
        for table in tables
    ]
    games = seats["game"].to_numpy()[:: bots.shape[1]]
    return pd.Series(np.array(names, object)[which.ravel()], games, "str", LINE_UP)


def seatings(seats: pd.DataFrame) -> pd.Categorical:
    """Give each row its game's bots in the order of their seats, as in "value | chaser"."""
    bots, labels = bots_by_game(seats), list(seats["bot"].cat.categories)
    places = (len(labels),) * bots.shape[1]
    which, tables = pd.factorize(np.ravel_multi_index(tuple(bots.T), places))
    seated = zip(*np.unravel_index(tables, places), strict=True)
    names = pd.Categorical([" | ".join(labels[bot] for bot in table) for table in seated])
    return names.take(which.repeat(bots.shape[1]))


def tally_wins(part: Part, *, by: list[str]) -> Tallies:
    """Tally the wins by some columns of `seats` or `games`, or by seating."""
    rows = part.read("seats")
    if SEATING in by and SEATING not in rows:
        rows[SEATING] = seatings(rows)
    if not set(by) <= set(rows):
        rows = rows.merge(part.read("games"))
    return {"wins": sums(rows, ["win"], by)}


def seats_in(part: Part) -> dict[str, Any]:
    seats = columns_in(part, "seats")
    return seats | sole_bot_columns(seats)
