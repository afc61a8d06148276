"""Checks the rules that a user typed, makes the game's record of them, and tells what changed."""

import copy
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.config.parse import is_table, refuse_repeats, setting, value_of, whole
from sim.config.schema import Manifest, Scalar, SettingInfo, Value
from sim.config.spreadsheet import NAME, Row, columns_of, name_header_of, read_table
from sim.errors import InputError, find, plain, quoted
from sim.kernel.game import Game
from sim.mistakes import blaming
from sim.records.declarations import Declared, declared
from sim.records.operations import layout
from sim.records.packing import blank, packed
from sim.records.slots import ListSlot, fields, slot_of
from sim.records.views import strictly
from sim.system.files import path_of


class RuleKey(NamedTuple):
    """What a key such as RULE, RULE@SEAT or TABLE.ROW.COLUMN stands for."""

    name: str  # The key, as the game spells it.
    rule: str
    path: tuple[Any, ...]  # The indices that lead into the rule's value.
    declared: Declared


# From what was typed to checked values.


def rule_values(game: Game, players: int, typed: Mapping[str, object]) -> dict[str, Value]:
    """Give every rule's value: the one typed, or else its default."""
    rules = declared(game.rules)
    usual = {name: rule_value(game, name, r, r.default, players) for name, r in rules.items()}
    return with_changes(game, players, usual, typed)


def with_changes(
    game: Game, players: int, values: Mapping[str, Value], typed: Mapping[str, object]
) -> dict[str, Value]:
    """Apply typed changes to the rules. One cell or seat wins over its whole table or rule."""
    changed: dict[str, Any] = dict(values)
    refuse_repeats(list(typed), "rule")
    for key in sorted(typed, key=is_part_of_rule):
        name, rule, path, kind = rule_key(game, changed, str(key))
        if path:
            changed[rule] = replaced(changed[rule], path, setting(typed[key], name, kind))
        else:
            changed[rule] = rule_value(game, rule, kind, typed[key], players)
    return changed


def own_tables(
    game: Game, values: Mapping[str, Any], typed: Mapping[str, object]
) -> dict[str, str]:
    """Give what was typed for each table that came from a file: the file, and any cells."""
    slots = [(rule_key(game, values, key), str(value)) for key, value in typed.items()]
    from_files = {slot.rule for slot, _ in slots if slot.declared.is_table}
    return {slot.name: text for slot, text in slots if slot.rule in from_files}


def is_part_of_rule(key: object) -> bool:
    return "." in str(key) or "@" in str(key)


def replaced(holder: Any, path: tuple[Any, ...], value: Scalar) -> Any:
    """Give a copy with one value replaced, since conditions share the values that they keep."""
    copy = holder.copy()
    copy[path[0]] = replaced(holder[path[0]], path[1:], value) if path[1:] else value
    return copy


def rule_key(game: Game, values: Mapping[str, Any], key: str) -> RuleKey:
    rules = declared(game.rules)
    head = re.split("[.@]", key)[0]
    if plain(head) == "players":
        raise InputError("players is not a rule: use the option --players")
    name, rest = find(head, rules, "rule", f"in {game.name}"), key[len(head) :]
    if rest.startswith("@"):
        return seat_key(values[name], name, rules[name], rest[1:])
    if rest:
        return cell_key(values[name], name, rules[name], rest[1:])
    return RuleKey(name, name, (), rules[name])


def rule_value(game: Game, name: str, rule: Declared, value: object, players: int) -> Value:
    if rule.is_table:
        is_pile = getattr(slot_of(game.rules).places[name][1], "is_pile", False)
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


def seat_key(values: Any, name: str, rule: Declared, typed: str) -> RuleKey:
    if not rule.is_per_seat:
        raise InputError(f"{name} is one value for the whole table, so it takes no @SEAT")
    seat = whole(typed, f"the seat in {name}@SEAT", 1, len(values))
    return RuleKey(f"{name}@{seat}", name, (seat - 1,), rule)


def cell_key(rows: Any, name: str, rule: Declared, cell: str) -> RuleKey:
    typed_row, dot, typed_column = cell.rpartition(".")
    if not rule.is_table or not dot:
        form = f"write {name}.ROW.COLUMN" if rule.is_table else "it has no cells"
        raise InputError(f"{name} is {'a' if rule.is_table else 'not a'} table: {form}")
    names, columns = [row[NAME] for row in rows], columns_of(rule.kind)
    place = re.fullmatch(r"#(\d{1,9})", typed_row)
    if place and typed_row not in names:
        index = whole(place[1], f"the row in {name}.#ROW", 1, len(names)) - 1
    else:
        index = names.index(find(typed_row, names, "row", f"in {name}"))
    column = find(typed_column, columns, "column", f"in {name}")
    return RuleKey(cell_name(name, rows, index, column), name, (index, column), columns[column][2])


def cell_name(table: str, rows: Sequence[Row], index: int, column: str) -> str:
    """Give a cell's key. A row whose name would split KEY=VALUE goes by its place, as in #3."""
    row = str(rows[index][NAME])
    if "=" in row and all(other[NAME] != f"#{index + 1}" for other in rows):
        row = f"#{index + 1}"
    return f"{table}.{row}.{column}"


# From checked values to the game's records.


def filled(record: type, values: Mapping[str, Any]) -> Any:
    """Give an array of one record, filled with checked values."""
    made, slots = blank(record), slot_of(record).places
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


# How a stored run's rules differ from the usual ones.


def shared_changes(manifests: Sequence[Manifest]) -> dict[str, str]:
    """Give the changes of rules that every one of the conditions makes."""
    shared = rule_changes(manifests[0])
    for manifest in manifests[1:]:
        changes = rule_changes(manifest) if shared else {}
        shared = {key: text for key, text in shared.items() if changes.get(key) == text}
    return shared


def is_changed(rule: SettingInfo, manifest: Manifest) -> bool:
    return any(changes_to(rule, manifest))


def own_file(rule: SettingInfo, manifest: Manifest) -> str | None:
    """Give the user's file for a table, or None if the table is the same as the game's."""
    is_ours = manifest.experiment.rules[rule.name] == rule.default
    return None if is_ours else manifest.experiment.own_tables.get(rule.name)


def has_other_rows(rule: SettingInfo, manifest: Manifest) -> bool:
    tables: Any = rule.default, manifest.experiment.rules[rule.name]
    return len({tuple(row[NAME] for row in rows) for rows in tables}) > 1


def origin_of(rule: SettingInfo, manifest: Manifest) -> str | None:
    """Give a rule's declared origin, or "own" for a table that the user supplied.

    A stored run may not name the file, so other rows also mark a table as the user's.
    """
    is_own = is_table(rule.default) and (own_file(rule, manifest) or has_other_rows(rule, manifest))
    return "own" if is_own else rule.origin


def is_stand_in(rule: SettingInfo, manifest: Manifest) -> bool:
    """Tell whether a rule still holds numbers that we invented.

    A table with only some cells changed still does, in the rest.
    """
    if rule.origin != "stand-in" or origin_of(rule, manifest) == "own":
        return False
    return is_table(rule.default) or not is_changed(rule, manifest)


def rules_from(origin: str, manifest: Manifest) -> list[SettingInfo]:
    return [rule for rule in manifest.game_info.rules if origin_of(rule, manifest) == origin]


def rule_changes(manifest: Manifest) -> dict[str, str]:
    rules = manifest.game_info.rules
    return dict(change for rule in rules for change in changes_to(rule, manifest))


def changes_to(rule: SettingInfo, manifest: Manifest) -> Iterator[tuple[str, str]]:
    """Give each key and value that `--set` would need, to make a rule as a run has it."""
    usual: Any = rule.default
    value: Any = manifest.experiment.rules[rule.name]
    if own_file(rule, manifest):
        typed = manifest.experiment.own_tables.items()
        yield from ((key, text) for key, text in typed if key.partition(".")[0] == rule.name)
    elif is_table(usual) and has_other_rows(rule, manifest):
        yield rule.name, "YOUR-FILE.csv"
    elif is_table(usual):
        for index, (was, row) in enumerate(zip(usual, value, strict=True)):
            for column in (column for column in row if row[column] != was[column]):
                yield cell_name(rule.name, value, index, column), value_of(row[column])
    elif isinstance(usual, list) and len(set(value)) == 1:
        if value[0] != usual[0]:
            yield rule.name, value_of(value)
    elif isinstance(usual, list):
        for seat, amount in enumerate(value, 1):
            if amount != usual[0]:
                yield f"{rule.name}@{seat}", value_of(amount)
    elif value != usual:
        yield rule.name, value_of(value)
