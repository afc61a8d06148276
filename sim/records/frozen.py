"""Objects that refuse to change: the rules, and a record that is in two places at once."""

from functools import cache
from typing import Any, NoReturn

from sim.mistakes import Mistake, Mistaken
from sim.records.packing import class_of, compared_by_value, subclass_of
from sim.records.slots import Fields, ListSlot, MapSlot, OptionSlot, RecordSlot, Scalar, Slot
from sim.records.views import DICT_CHANGES, LIST_CHANGES

RULES = Mistake(
    "it changes the rules, or a row of one of their tables",
    cure="Only derive changes the rules. Keep what changes in the state, or change a copy.",
)
SHARED = Mistake(
    "it changes a record that has been in two places at once, or that is a constant",
    cure="Put a copy in the second place, with copy.copy(record).",
)


def refuse_change(*_: object, **__: object) -> NoReturn:
    raise Mistaken(RULES)


class FrozenList(list[Any]):
    def __reduce_ex__(self, protocol: Any) -> Any:
        return list, (list(self),)


class FrozenDict(dict[Any, Any]):
    def __reduce_ex__(self, protocol: Any) -> Any:
        return dict, (dict(self),)


for kind, changes in (FrozenList, LIST_CHANGES), (FrozenDict, DICT_CHANGES):
    for method in [*changes.split(), "__setitem__", "__delitem__"]:
        setattr(kind, method, refuse_change)


class FrozenTable(FrozenList):
    """A frozen list whose rows can also be looked up by name."""

    def __init__(self, rows: list[Any]) -> None:
        super().__init__(rows)
        self.named = {row.name: row for row in reversed(rows)}

    def __getitem__(self, key: Any) -> Any:
        return self.named[key] if isinstance(key, str) else list.__getitem__(self, key)


def has_names(slot: Slot) -> bool:
    return isinstance(slot, Fields) and slot.places.get("name", (0, None))[1] == Scalar(str)


def is_compared_by_value(slot: RecordSlot) -> bool:
    return class_of(slot).__eq__ is not object.__eq__  # type: ignore[comparison-overlap]


def is_shareable(slot: RecordSlot) -> bool:
    """Tell whether a record that never changes cannot be told from a copy of it."""
    return is_compared_by_value(slot) and all(item.is_value for item in slot.items)


@cache
def frozen_class(slot: RecordSlot, why: Mistake) -> type:
    """Make the subclass that refuses changes. Copies are of the ordinary class, and can change."""
    usual, names = class_of(slot), slot.names

    def refuse(*_: object) -> NoReturn:
        raise Mistaken(why)

    members = {
        "_is_fixed": True,
        "__setattr__": refuse,
        "__new__": lambda _, *given, **named: usual(*given, **named),
        "__reduce_ex__": lambda old, _: (thawed, (usual, {n: getattr(old, n) for n in names})),
    }
    is_own_equality = "__eq__" in vars(slot.cls) and not hasattr(slot.cls, "__dataclass_fields__")
    if is_compared_by_value(slot) and not is_own_equality:
        members |= compared_by_value(slot)
    return subclass_of(usual, **members)


def thawed(cls: type, values: dict[str, Any]) -> Any:
    record: Any = object.__new__(cls)
    for name, value in values.items():
        object.__setattr__(record, name, value)
    return record


def frozen(value: Any, slot: Slot, why: Mistake = RULES) -> Any:
    """Make a value refuse changes. Records are frozen in place, and lists and dicts are copied."""
    if slot.is_value or value is None:
        return value
    if isinstance(slot, ListSlot):
        items = [frozen(item, slot.item, why) for item in value]
        return FrozenTable(items) if has_names(slot.item) else FrozenList(items)
    if isinstance(slot, MapSlot):
        return FrozenDict({key: frozen(item, slot.values.item, why) for key, item in value.items()})
    if isinstance(slot, OptionSlot):
        return frozen(value, slot.item, why)
    if isinstance(slot, RecordSlot):
        for name, item in zip(slot.names, slot.items, strict=True):
            setattr(value, name, frozen(getattr(value, name), item, why))
        value.__class__ = frozen_class(slot, why)
    return value
