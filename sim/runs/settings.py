"""Rules and knobs: from what a user typed, to checked values, to the kernel's records."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sim.kernel.declarations import Declared, declared
from sim.kernel.errors import InputError
from sim.kernel.game import Bot, Game
from sim.kernel.records import fields, new
from sim.runs.components import NAME, Row, columns_of, name_header_of, read_table
from sim.runs.manifest import Scalar, Value
from sim.runs.typed import find, plain, quoted, setting, whole


def rule_values(game: Game, players: int, typed: Mapping[str, object]) -> dict[str, Value]:
    """Every rule's value. One cell or one seat's value wins over the whole table or rule."""
    rules = declared(game.rules)
    values = {name: rule_value(game, name, r, r.default, players) for name, r in rules.items()}
    refuse_repeats(list(typed), "rule")
    typed = {str(key): value for key, value in typed.items()}
    for key in sorted(typed, key=lambda key: "." in key or "@" in key):
        head, at, seat = key.partition("@")
        table, dot, cell = head.partition(".")
        if plain(table) == "players":
            raise InputError("players is not a rule: use the option --players")
        name = find(table, rules, "rule", f"in {game.name}")
        if at:
            set_seat(values[name], name, rules[name], seat, typed[key])
        elif dot:
            set_cell(values[name], name, rules[name], cell, typed[key])
        else:
            values[name] = rule_value(game, name, rules[name], typed[key], players)
    return values


def rule_value(game: Game, name: str, rule: Declared, value: object, players: int) -> Value:
    if rule.is_table:
        return table_value(name, rule, value, f"{name}_count" in fields(game.rules))
    if not rule.is_per_seat:
        return setting(value, name, rule)
    each = value if isinstance(value, list | tuple) else [value] * players
    if len(each) != players:
        raise InputError(f"{name} needs one value, or one for each of the {players} seats")
    return [setting(item, name, rule) for item in each]


def table_value(name: str, rule: Declared, file: object, may_be_shorter: bool) -> list[Row]:
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"{name} is a table: give a CSV file, or one cell as {name}.ROW.COLUMN")
    path = Path(os.path.expanduser(file))  # noqa: PTH111 - Path's own raises on an unknown user.
    rows = read_table(path, rule.kind, name_header_of(Path(str(rule.default))))
    (room,) = rule.shape
    if len(rows) > room or len(rows) < (1 if may_be_shorter else room):
        needs = f"1 to {room}" if may_be_shorter else room
        raise InputError(f"{quoted(path)} has {len(rows)} rows, and {name} takes {needs}")
    return rows


def set_seat(values: Any, name: str, rule: Declared, seat: str, value: object) -> None:
    if not rule.is_per_seat:
        raise InputError(f"{name} is one value for the whole table, so it takes no @SEAT")
    values[whole(seat, f"the seat in {name}@SEAT", 1, len(values)) - 1] = setting(value, name, rule)


def set_cell(rows: Any, name: str, rule: Declared, cell: str, value: object) -> None:
    typed_row, dot, typed_column = cell.rpartition(".")
    if not rule.is_table or not dot:
        form = f"write {name}.ROW.COLUMN" if rule.is_table else "it has no cells"
        raise InputError(f"{name} is {'a' if rule.is_table else 'not a'} table: {form}")
    named, columns = {row[NAME]: row for row in rows}, columns_of(rule.kind)
    row = find(typed_row, named, "row", f"in {name}")
    column = find(typed_column, columns, "column", f"in {name}")
    named[row][column] = setting(value, f"{name}.{row}.{column}", columns[column][2])


def knob_values(bot: Bot, typed: Mapping[str, object]) -> dict[str, Scalar]:
    knobs = declared(bot.knobs)
    given = {find(key, knobs, "knob", f"on {bot.name}"): value for key, value in typed.items()}
    return {
        name: setting(given.get(name, knob.default), f"{bot.name}'s {name}", knob)
        for name, knob in knobs.items()
    }


def refuse_repeats(names: list[str], what: str) -> None:
    seen = set()
    for name in names:
        if plain(name) in seen:
            raise InputError(f"the {what} {quoted(name)} is given twice")
        seen.add(plain(name))


def filled(record: type, values: Mapping[str, Any]) -> Any:
    """An array of one record that holds checked values."""
    array = new(record)
    for name, rule in declared(record).items():
        value = values[name]
        if rule.is_table:
            fill_table(array[0][name], rule.kind, value)
            if f"{name}_count" in array.dtype.names:
                array[f"{name}_count"] = len(value)
        elif rule.is_per_seat:
            array[0][name][: len(value)] = [rule.choices.get(item, item) for item in value]
        else:
            array[name] = rule.choices.get(value, value)
    return array


def fill_table(records: Any, row_type: type, rows: list[Any]) -> None:
    if NAME in records.dtype.names:
        records[NAME][: len(rows)] = [row[NAME] for row in rows]
    for header, (field, index, column) in columns_of(row_type).items():
        cells = records[field] if index is None else records[field][:, index]
        cells[: len(rows)] = [column.choices.get(row[header], row[header]) for row in rows]


def rules_record(game: Game, players: int, values: Mapping[str, Value]) -> Any:
    rules = filled(game.rules, values)
    rules[0].players = players
    game.derive(rules[0])
    return rules
