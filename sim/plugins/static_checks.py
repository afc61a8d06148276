"""What can be seen to be wrong with a game or a bot before any game is played, all told at once."""

import inspect
import linecache
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import MemberDescriptorType
from typing import Any, NamedTuple, get_args, get_origin

from sim.jit import hooks
from sim.jit.link import names_in, values_read_by
from sim.kernel.game import Bot, Function, Game, parameters_of
from sim.mistakes import Mistake, Mistaken, Place, blaming, place_of
from sim.records.declarations import Declared, declared
from sim.records.slots import (
    MAX_SEATS,
    BadField,
    BadHint,
    Fields,
    ListSlot,
    Map,
    Pile,
    Scalar,
    hints_of,
    is_frozen,
    is_record,
    slot_for,
    slot_of,
)
from sim.system.origins import is_shipped, unjitted

BOT = "state", "rules", "moves", "knobs", "rng"
MOST_TOLD = 12
IDLE = (
    "A state starts as zeros: set it in setup. Declare a rule with "
    'printed(VALUE, "help"), and a knob with knob(VALUE, "help").'
)


class Flaw(NamedTuple):
    record: type
    field: str
    what: str  # It follows the field's name.
    cure: str


def refuse_misshapen_game(game: Game) -> None:
    for function, names in parameters_of(game):
        refuse_other_parameters(function, names)
    with blaming():
        refuse((flaw for record in game.records for flaw in flaws_in(record)), game.setup)
        columns = [*odd_columns(game.game_columns), *odd_columns(game.seat_columns)]
        refuse([*columns, *odd_rules(game.rules)], game.setup)
    if game.players[1] > MAX_SEATS:
        refuse_six_seats(game)


def refuse_misshapen_bot(bot: Bot) -> None:
    refuse_other_parameters(bot.choose, BOT)
    with blaming():
        refuse(flaws_in(bot.knobs), bot.choose)
        refuse(odd_rules(bot.knobs), bot.choose)


def refuse_other_parameters(function: Function, names: tuple[str, ...]) -> None:
    plain = unjitted(function)
    if not inspect.isfunction(plain):
        raise Mistaken(Mistake(f"{function!r} stands where a plain function belongs"))
    try:
        inspect.signature(plain).bind(*names)
    except TypeError:
        what = f"{plain.__name__} must take ({', '.join(names)})"
        raise Mistaken(Mistake(what, place_of(plain))) from None


def refuse_six_seats(game: Game) -> None:
    values = values_read_by(hooks.parts_of(game).values(), game.records)
    for function in (
        value for value in values if inspect.isfunction(value) and not is_shipped(value)
    ):
        if "MAX_SEATS" in names_in(function.__code__, "LOAD_GLOBAL"):
            what = f"{function.__name__} reads MAX_SEATS, which is {MAX_SEATS} in any game"
            raise Mistaken(Mistake(what, place_of(function), "Use rules.players."))


def flaws_in(record: type, outer: tuple[type, ...] = (), is_made: bool = False) -> Iterator[Flaw]:
    """Yield the flaws in a record's fields. One that `is_made` in play may have default values."""
    hints = hints_of(record)
    for name, hint in hints.items():
        try:
            slot_for(hint, (*outer, record))
        except BadHint as error:
            yield Flaw(record, name, *error.args)
        except BadField:
            pass  # Its own class is looked at next.
        for inner, is_item in records_in(hint):
            if inner not in (*outer, record):
                yield from flaws_in(inner, (*outer, record), is_made or is_item)
    for name in () if is_made or is_frozen(record) else dir(record):
        value = None if name.startswith("_") else inspect.getattr_static(record, name)
        if name not in hints and isinstance(value, Declared | int | float):
            yield Flaw(record, name, "has no type", f"Write: {name}: int")
        elif name in hints and value and not isinstance(value, Declared | MemberDescriptorType):
            yield Flaw(record, name, "is given a value, which would be ignored", IDLE)


def records_in(hint: Any, is_item: bool = False) -> Iterator[tuple[type, bool]]:
    """Yield the classes in an annotation, and whether each is in a pile, a map or an option."""
    if is_record(hint):
        yield hint, is_item
    parts = get_args(hint) if get_origin(hint) else ()
    is_item |= any(part in (Pile, Map, type(None)) for part in parts)
    for part in parts:
        yield from records_in(part, is_item)


def odd_columns(row: type) -> Iterator[Flaw]:
    for name, (_, slot) in slot_of(row).places.items():
        if not isinstance(slot, Scalar) or slot.kind is str:
            what = "is a column, and so must be an int, float, bool or IntEnum"
            yield Flaw(row, name, what, "For a name, make an IntEnum of the names.")


def odd_rules(record: type) -> Iterator[Flaw]:
    """Yield a flaw for each rule or knob that could not be typed, or read from a table."""
    for name, rule in declared(record).items():
        slot, value = slot_of(record).places[name][1], rule.default
        item = slot.item if isinstance(slot, ListSlot) else slot
        if not isinstance(rule.help, str):
            cure = 'Its arguments are its value, its help and its bounds: (5, "Cards dealt", 1, 9).'
            yield Flaw(record, name, "has no line of help", cure)
        elif isinstance(item, Fields) and item is not slot and item.cls is not tuple:
            if not isinstance(value, str | os.PathLike):
                cure = 'Write printed(Path(__file__).parent / "cards.csv", "The cards").'
                yield Flaw(record, name, "is a table, so its value is a file", cure)
        elif not isinstance(item, Scalar) or isinstance(value, list | tuple | dict):
            cure = "That is one number, switch or name, a PerSeat with one value, or a table."
            yield Flaw(record, name, "cannot be a rule or a knob", cure)
        elif isinstance(value, int | float) and not rule.low <= value <= rule.high:
            what = f"is {value}, which is not within its bounds, {rule.low} to {rule.high}"
            yield Flaw(record, name, what, "Widen them.")
        elif isinstance(value, float) and item.kind is int and value % 1:
            yield Flaw(record, name, f"is an int, and is given {value}", "Declare it as a float.")


def refuse(flaws: Iterable[Flaw], neighbour: Function) -> None:
    mistakes = [
        Mistake(f"{bad.record.__name__}.{bad.field} {bad.what}", line_of(bad, neighbour), bad.cure)
        for bad in dict.fromkeys(flaws)
    ]
    if shown := sorted(mistakes, key=lambda mistake: mistake.place or ())[:MOST_TOLD]:
        raise Mistaken(shown[0]._replace(cure="\n".join([shown[0].cure, *map(str, shown[1:])])))


def line_of(flaw: Flaw, neighbour: Function) -> Place | None:
    """Find a field's line in the files near a function, since its class does not know it."""
    beside = Path(place_of(unjitted(neighbour)).file)
    for owner in (cls for cls in flaw.record.__mro__ if cls is not object):
        for file in map(str, (beside, beside.parent / f"{owner.__module__}.py")):
            is_inside = False
            for number, line in enumerate(linecache.getlines(file), 1):
                if heading := re.match(r"\s*class (\w+)", line):
                    is_inside = heading[1] == owner.__name__
                elif is_inside and re.match(rf"\s+{re.escape(flaw.field)}\s*[:=]", line):
                    return Place(file, number)
    return None
