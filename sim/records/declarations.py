"""Rules, knobs and columns are declared once, as the defaults of a record's fields.

Validation, `describe`, the report and the kernel's record all come from that declaration. A field
with no declaration is the code's own: a table that `derive` fills, or a bot's memory.
"""

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any, Literal

from sim.records.slots import fields, is_enum, is_record

Origin = Literal["printed", "ruling", "stand-in"]
Default = int | float | str | IntEnum | Path


@dataclass(frozen=True)
class Declared:
    help: str
    default: Default = 0
    low: float = -math.inf
    high: float = math.inf
    origin: Origin | None = None
    headers: tuple[str, ...] = ()
    header: str | None = None
    blank: int | float | str | IntEnum | None = None
    numbered: bool = False
    kind: Any = int
    shape: tuple[int, ...] = ()
    unused_if: tuple[str, Default] | None = None

    @property
    def is_table(self) -> bool:
        return is_record(self.kind)

    @property
    def is_per_seat(self) -> bool:
        return bool(self.shape) and not self.is_table

    @property
    def choices(self) -> dict[str, int]:
        return names_of(self.kind) if is_enum(self.kind) else {}


def printed(default: Default, help: str, low: float = -math.inf, high: float = math.inf) -> Any:
    """Declare a rule that the rulebook states. A component table's default is its CSV file."""
    return Declared(help, default, low, high, "printed")


def ruling(default: Default, help: str, low: float = -math.inf, high: float = math.inf) -> Any:
    """Declare our reading of a point that the rulebook leaves open."""
    return Declared(help, default, low, high, "ruling")


def stand_in(
    default: Default,
    help: str,
    low: float = -math.inf,
    high: float = math.inf,
    *,
    unused_if: tuple[str, Default] | None = None,
) -> Any:
    """Declare a number or table that the rulebook lacks and that we invented.

    `unused_if` is the name of another rule, and the value of it that leaves this one out of play.
    """
    return Declared(help, default, low, high, "stand-in", unused_if=unused_if)


def knob(default: Default, help: str, low: float = -math.inf, high: float = math.inf) -> Any:
    """Declare a setting of a bot."""
    return Declared(help, default, low, high)


def column(
    help: str,
    low: float = -math.inf,
    high: float = math.inf,
    *,
    header: str | None = None,
    headers: tuple[str, ...] = (),
    blank: int | float | str | IntEnum | None = None,
    numbered: bool = False,
) -> Any:
    """Declare a column of a component table or of the results.

    In a table, `header` is the file's header where that is not the field's name, and a list has one
    of `headers` for each item. `blank` is what an empty cell or a dash stands for. The field `name`
    may be `numbered`, which tells apart the rows that share a name or have none.
    """
    options: dict[str, Any] = {"header": header, "blank": blank, "numbered": numbered}
    return Declared(help, 0, low, high, headers=headers, **options)


def preset(inherited: Any, default: Default) -> Any:
    """Give an inherited knob another default."""
    return replace(inherited, default=default)


def declared(record: type) -> dict[str, Declared]:
    return dict(declarations_of(record))


@cache
def declarations_of(record: type) -> dict[str, Declared]:
    return {
        name: replace(getattr(record, name), kind=kind, shape=shape)
        for name, (kind, shape) in fields(record).items()
        if is_declared(record, name)
    }


def is_declared(record: type, field: str) -> bool:
    return isinstance(getattr(record, field, None), Declared)


def names_of(enum: type[IntEnum]) -> dict[str, int]:
    """Give an enum's values by the names that users type and read."""
    return {member.name.lower(): member.value for member in enum}
