"""Rules: from what a user typed, to checked values, to the kernel's records."""

import copy
import os
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sim.kernel.declarations import Declared, declared
from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.kernel.mistakes import blaming
from sim.kernel.packing import blank, packed
from sim.kernel.records import layout
from sim.kernel.slots import ListSlot, fields
from sim.kernel.slots import slot_of as slot_of_record
from sim.kernel.views import strictly
from sim.runs.components import NAME, Row, columns_of, name_header_of, read_table
from sim.runs.files import path_of
from sim.runs.manifest import Scalar, Value
from sim.runs.typed import find, plain, quoted, refuse_repeats, setting, whole


class Slot(NamedTuple):
    """What a key such as RULE, RULE@SEAT or TABLE.ROW.COLUMN stands for."""

    name: str  # The key, as the game spells it.
    rule: str
    path: tuple[Any, ...]  # The indices that lead into the rule's value.
    declared: Declared


def rule_values(game: Game, players: int, typed: Mapping[str, object]) -> dict[str, Value]:
    """Every rule's value."""
    rules = declared(game.rules)
    usual = {name: rule_value(game, name, r, r.default, players) for name, r in rules.items()}
    return with_changes(game, players, usual, typed)


def with_changes(
    game: Game, players: int, values: Mapping[str, Value], typed: Mapping[str, object]
) -> dict[str, Value]:
    """One cell or one seat's value wins over the whole table or rule."""
    changed: dict[str, Any] = dict(values)
    refuse_repeats(list(typed), "rule")
    for key in sorted(typed, key=is_part_of_rule):
        name, rule, path, kind = slot_of(game, changed, str(key))
        if path:
            changed[rule] = replaced(changed[rule], path, setting(typed[key], name, kind))
        else:
            changed[rule] = rule_value(game, rule, kind, typed[key], players)
    return changed


def own_tables(
    game: Game, values: Mapping[str, Any], typed: Mapping[str, object]
) -> dict[str, str]:
    """What was typed for the tables that came from a file: the file, and any of their cells."""
    slots = [(slot_of(game, values, key), str(value)) for key, value in typed.items()]
    from_files = {slot.rule for slot, _ in slots if slot.declared.is_table}
    return {slot.name: text for slot, text in slots if slot.rule in from_files}


def is_part_of_rule(key: object) -> bool:
    return "." in str(key) or "@" in str(key)


def replaced(holder: Any, path: tuple[Any, ...], value: Scalar) -> Any:
    """A copy, since conditions share the values that they leave alone."""
    copy = holder.copy()
    copy[path[0]] = replaced(holder[path[0]], path[1:], value) if path[1:] else value
    return copy


def slot_of(game: Game, values: Mapping[str, Any], key: str) -> Slot:
    rules = declared(game.rules)
    head = re.split("[.@]", key)[0]
    if plain(head) == "players":
        raise InputError("players is not a rule: use the option --players")
    name, rest = find(head, rules, "rule", f"in {game.name}"), key[len(head) :]
    if rest.startswith("@"):
        return seat_slot(values[name], name, rules[name], rest[1:])
    return (
        cell_slot(values[name], name, rules[name], rest[1:])
        if rest
        else Slot(name, name, (), rules[name])
    )


def rule_value(game: Game, name: str, rule: Declared, value: object, players: int) -> Value:
    if rule.is_table:
        is_pile = getattr(slot_of_record(game.rules).places[name][1], "is_pile", False)
        return table_value(name, rule, value, is_pile or f"{name}_count" in fields(game.rules))
    if not rule.is_per_seat:
        return setting(value, name, rule)
    each = value if isinstance(value, list | tuple) else [value] * players
    if len(each) != players:
        raise InputError(f"{name} needs one value, or one for each of the {players} seats")
    return [setting(item, name, rule) for item in each]


def table_value(name: str, rule: Declared, file: object, may_be_shorter: bool) -> list[Row]:
    if not isinstance(file, str | os.PathLike):
        raise InputError(
            f"{name} is a table: give a CSV or xlsx file, or one cell as {name}.ROW.COLUMN"
        )
    path = path_of(file, "file")
    rows = read_table(path, rule.kind, name_header_of(name, rule), name)
    (room,) = rule.shape
    if len(rows) > room or len(rows) < (1 if may_be_shorter else room):
        needs = f"1 to {room}" if may_be_shorter else room
        raise InputError(f"{quoted(path)} has {len(rows)} rows, and {name} takes {needs}")
    return rows


def seat_slot(values: Any, name: str, rule: Declared, typed: str) -> Slot:
    if not rule.is_per_seat:
        raise InputError(f"{name} is one value for the whole table, so it takes no @SEAT")
    seat = whole(typed, f"the seat in {name}@SEAT", 1, len(values))
    return Slot(f"{name}@{seat}", name, (seat - 1,), rule)


def cell_slot(rows: Any, name: str, rule: Declared, cell: str) -> Slot:
    typed_row, dot, typed_column = cell.rpartition(".")
    if not rule.is_table or not dot:
        form = f"write {name}.ROW.COLUMN" if rule.is_table else "it has no cells"
        raise InputError(f"{name} is {'a' if rule.is_table else 'not a'} table: {form}")
    names, columns = [row[NAME] for row in rows], columns_of(rule.kind)
    row = find(typed_row, names, "row", f"in {name}")
    column = find(typed_column, columns, "column", f"in {name}")
    return Slot(f"{name}.{row}.{column}", name, (names.index(row), column), columns[column][2])


def filled(record: type, values: Mapping[str, Any]) -> Any:
    """An array of one record that holds checked values."""
    made, slots = blank(record), slot_of_record(record).places
    for name, rule in declared(record).items():
        value, slot = values[name], slots[name][1]
        if rule.is_table:
            rows = [filled_row(rule.kind, row) for row in value]
            getattr(made, name)[: len(rows)] = rows
            if f"{name}_count" in slots:
                setattr(made, f"{name}_count", len(rows))
        elif isinstance(slot, ListSlot):
            getattr(made, name)[: len(value)] = [rule.choices.get(item, item) for item in value]
        else:
            setattr(made, name, rule.choices.get(value, value))
    return np.frombuffer(bytearray(packed(made)), layout(record))


def filled_row(row_type: type, row: Row) -> Any:
    made = copy.copy(blank(row_type))  # A frozen class has one blank for all.
    if NAME in fields(row_type):
        object.__setattr__(made, NAME, row[NAME])
    for header, (field, index, column) in columns_of(row_type).items():
        value = column.choices.get(row[header], row[header])  # type: ignore[arg-type]
        if index is None:
            object.__setattr__(made, field, value)
        else:
            getattr(made, field)[index] = value
    return made


def rules_record(game: Game, players: int, values: Mapping[str, Value]) -> Any:
    rules = filled(game.rules, values)
    rules[0].players = players
    with blaming(), strictly():
        game.derive(rules[0])
    return rules
