"""Finds the factions that a rule or a column names, and the line-ups that seat each in turn."""

import itertools
import math
import random
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from sim.config.game_info import is_contest
from sim.config.rules import rules_record, with_changes
from sim.config.schema import Experiment
from sim.errors import InputError, find
from sim.kernel.game import Game
from sim.records.declarations import declared, names_of
from sim.records.slots import fields, is_enum

RANDOM = "random"  # A rule's value that deals a faction, and is not one itself.
FEWEST_LINE_UPS = 36  # Unless there are no more.


class Factions(NamedTuple):
    """A per-seat rule of names, a column of names, or both if they are called the same."""

    name: str
    values: list[str]  # Those to be seated in turn. Empty if the game deals them.
    table: str  # That has the column: "seats", "games" or none.
    in_column: dict[int, str]
    can_deal: bool  # The rule has the value RANDOM.

    def dealt(self) -> "Factions":
        """Let the game deal them, if it can and notes what it dealt. That needs only one table."""
        return self._replace(values=[]) if self.can_deal and self.table else self

    def tables(self, game: Game, experiment: Experiment) -> list[dict[str, Any]]:
        """Give the change of rules for each table that the game allows."""
        if not self.values:
            return [{self.name: RANDOM} if self.can_deal else {}]
        seats, tables = experiment.players, list[dict[str, Any]]()
        for line_up in line_ups(self.values, seats, are_partners=not is_contest(game, seats)):
            with suppress(InputError):
                rules = with_changes(game, seats, experiment.rules, {self.name: line_up})
                rules_record(game, seats, rules)
                tables.append({self.name: line_up})
        return tables or [{}]


def factions_by_name(game: Game, players: int) -> dict[str, Factions]:
    """Find all that could be factions. Where seats are partners, a game's own column counts too."""
    rules = {
        name: list(rule.choices)
        for name, rule in declared(game.rules).items()
        if rule.is_per_seat and rule.choices
    }
    records = {"seats": game.seat_columns}
    records |= {} if is_contest(game, players) else {"games": game.game_columns}
    columns = {
        name: (table, {value: word for word, value in names_of(kind).items()})
        for table, record in records.items()
        for name, (kind, _) in fields(record).items()
        if is_enum(kind)
    }
    return {
        name: Factions(
            name,
            [value for value in rules.get(name, []) if value != RANDOM],
            *columns.get(name, ("", {})),
            RANDOM in rules.get(name, []),
        )
        for name in [*rules, *columns]
    }


def factions_in(game: Game, players: int, typed: object) -> Factions:
    known = factions_by_name(game, players)
    if not known:
        raise InputError(
            f"{game.name} has no factions. Declare them as a PerSeat rule that is an IntEnum, "
            "or as such a column in measure_seat"
        )
    return known[find(typed, known, "per-seat rule or column of names", f"in {game.name}")]


def line_ups(values: Sequence[str], seats: int, *, are_partners: bool) -> list[list[str]]:
    """List tables at which each faction has each seat equally often, and meets every other.

    A table has no faction twice, unless there are too few. Rivals never all have the same.
    """
    count, dice = len(values), random.Random(0)
    patterns: list[tuple[int, ...]] = []
    if seats == 1 or count == 1:
        patterns = [(0,) * seats]
    elif math.perm(count - 1, min(seats, count) - 1) * count > FEWEST_LINE_UPS or seats > 6:
        for turn in range(math.ceil(FEWEST_LINE_UPS / count / (count - 1)) * (count - 1)):
            second = 1 + turn % (count - 1)
            others = dice.sample([at for at in range(1, count) if at != second], count - 2)
            patterns.append(tuple(itertools.islice(itertools.cycle([0, second, *others]), seats)))
    elif seats <= count:
        patterns = [(0, *rest) for rest in itertools.permutations(range(1, count), seats - 1)]
    else:
        every = itertools.product(range(count), repeat=seats - 1)
        patterns = [(0, *rest) for rest in every if any(rest) or are_partners]
        patterns = dice.sample(patterns, min(len(patterns), math.ceil(FEWEST_LINE_UPS / count)))
    return [
        [values[(first + offset) % count] for offset in pattern]
        for pattern in dict.fromkeys(patterns)
        for first in range(count)
    ]
