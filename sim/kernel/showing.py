"""A position in words, field by field, for a game that has no `tell_state`.

Each function takes one value for each of several worlds, and shows `?` where they differ.
"""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any

from sim.kernel.game import BaseState
from sim.kernel.naming import name_of
from sim.kernel.packing import members_of, pack
from sim.kernel.python.frozen import has_names
from sim.kernel.slots import Fields, ListSlot, MapSlot, OptionSlot, RecordSlot, Slot, fields

UNKNOWN = "?"


def lines_for(states: Sequence[Any], slot: Fields, players: int) -> Iterator[str]:
    for name, (_, item) in slot.places.items():
        values = [getattr(state, name) for state in states]
        if isinstance(item, ListSlot) and item.is_per_seat and isinstance(item.item, RecordSlot):
            for seat in range(players):
                own = shown([value[seat] for value in values], item.item, players)
                yield f"{name}, seat {seat + 1}: {own}"
        elif name not in fields(BaseState):
            yield f"{name}: {shown(values, item, players)}"


def shown(values: Sequence[Any], slot: Slot, players: int) -> str:
    first = values[0]
    if isinstance(slot, OptionSlot):
        if any(value is None for value in values):
            return "none" if all(value is None for value in values) else UNKNOWN
        return shown(values, slot.item, players)
    if isinstance(slot, ListSlot):
        return list_shown(values, slot, players)
    if isinstance(slot, MapSlot):
        if any(list(value) != list(first) for value in values):
            return UNKNOWN
        keys = (shown([key], slot.keys.item, players) for key in first)
        items = (shown([own[key] for own in values], slot.values.item, players) for key in first)
        return f"{{{', '.join(f'{k}: {v}' for k, v in zip(keys, items, strict=True))}}}"
    is_card = isinstance(slot, Fields) and (slot.is_value or has_names(slot))
    if isinstance(slot, Fields) and (slot.cls is tuple or not is_card):
        columns = zip(*(members_of(slot, value) for value in values), strict=True)
        members = [shown(own, item, players) for own, item in zip(columns, slot.items, strict=True)]
        labels = ("" if slot.cls is tuple else f"{name}=" for name in slot.names)
        return f"({', '.join(map(str.__add__, labels, members))})"
    if len({pack(slot, value) for value in values}) > 1:
        return UNKNOWN
    if is_card:
        return name_of(first) or "none"
    return (
        first.name.lower() if isinstance(first, Enum) else str(+first if first in (0, 1) else first)
    )


def list_shown(lists: Sequence[Any], slot: ListSlot, players: int) -> str:
    if len(set(map(len, lists))) > 1:
        return UNKNOWN
    if slot.is_per_seat and not any(any(pack(slot.item, own)) for own in lists[0][players:]):
        lists = [items[:players] for items in lists]
    items = [shown(own, slot.item, players) for own in zip(*lists, strict=True)]
    is_unknown = slot.is_pile and items[1:] and set(items) == {UNKNOWN}
    return f"[{len(items)} × {UNKNOWN}]" if is_unknown else f"[{', '.join(items)}]"
