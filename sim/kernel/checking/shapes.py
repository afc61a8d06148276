"""What can be seen to be wrong with a game or a bot before any game is played."""

import inspect
import linecache
import os
import re
from collections.abc import Iterator
from typing import NoReturn

from sim.kernel import hooks
from sim.kernel.checking.declared import parameters_of
from sim.kernel.declarations import Declared, declared
from sim.kernel.game import Bot, Function, Game
from sim.kernel.linking import names_in, values_read_by
from sim.kernel.mistakes import Mistake, Mistaken, Place, blaming, place_of
from sim.kernel.origins import is_shipped, unjitted
from sim.kernel.slots import (
    MAX_SEATS,
    BadField,
    Fields,
    ListSlot,
    RecordSlot,
    Scalar,
    Slot,
    fields,
    slot_of,
)

BOT = "state", "rules", "moves", "knobs", "rng"


def refuse_misshapen_game(game: Game) -> None:
    for function, names in parameters_of(game):
        refuse_other_parameters(function, names)
    with blaming():
        for record in game.records:
            refuse_idle_values(record, game.setup)
        for row in (game.game_columns, game.seat_columns):
            refuse_odd_columns(row, game.setup)
        refuse_odd_rules(game.rules, game.setup)
    if game.players[1] > MAX_SEATS:
        refuse_six_seats(game)


def refuse_odd_columns(row: type, neighbour: Function) -> None:
    for name, (_, slot) in slot_of(row).places.items():
        if not isinstance(slot, Scalar) or slot.kind is str:
            what = f"the column {row.__name__}.{name} must be an int, float, bool or IntEnum"
            blame(row, name, neighbour, what, "For a name, make an IntEnum of the names.")


def refuse_odd_rules(record: type, neighbour: Function) -> None:
    """Those that could not be typed, or read from a table."""
    for name, rule in declared(record).items():
        slot, what = slot_of(record).places[name][1], f"{record.__name__}.{name}"
        is_list = isinstance(slot, ListSlot)
        item = slot.item if isinstance(slot, ListSlot) else slot
        if isinstance(item, Fields) and is_list and item.cls is not tuple:
            if not isinstance(rule.default, str | os.PathLike):
                cure = 'Write printed(Path(__file__).parent / "cards.csv", "The cards").'
                blame(record, name, neighbour, f"{what} is a table, so its value is a file", cure)
        elif not isinstance(item, Scalar) or isinstance(rule.default, list | tuple | dict):
            cure = "A rule is one number, switch or choice, a PerSeat of one value, or a table."
            blame(record, name, neighbour, f"{what} cannot be a rule or a knob", cure)


def refuse_six_seats(game: Game) -> None:
    for function in values_read_by(hooks.parts_of(game).values(), game.records):
        if inspect.isfunction(function) and not is_shipped(function):  # noqa: SIM102
            if "MAX_SEATS" in names_in(function.__code__, "LOAD_GLOBAL"):
                what = f"{function.__name__} reads MAX_SEATS, which is {MAX_SEATS} in any game"
                raise Mistaken(Mistake(what, place_of(function), "Use rules.players."))


def refuse_misshapen_bot(bot: Bot) -> None:
    refuse_other_parameters(bot.choose, BOT)
    with blaming():
        refuse_idle_values(bot.knobs, bot.choose)
        refuse_odd_rules(bot.knobs, bot.choose)


def refuse_other_parameters(function: Function, names: tuple[str, ...]) -> None:
    plain = unjitted(function)
    if not inspect.isfunction(plain):
        raise Mistaken(Mistake(f"{function!r} stands where a plain function belongs"))
    try:
        inspect.signature(plain).bind(*names)
    except TypeError:
        what = f"{plain.__name__} must take ({', '.join(names)})"
        raise Mistaken(Mistake(what, place_of(plain))) from None


def refuse_idle_values(record: type, neighbour: Function) -> None:
    """`coins: int = 3` would be 0 in play, without a word."""
    for own in records_in(record, neighbour):
        for name in (name for name in dir(own) if not name.startswith("_")):
            value, what = getattr(own, name), f"{own.__name__}.{name}"
            if name not in fields(own) and isinstance(value, Declared | int | float):
                blame(own, name, neighbour, f"{what} has no type", f"Write: {name}: int")
            if name in fields(own) and not isinstance(value, Declared) and value:
                cure = (
                    "A state starts as zeros: set it in setup. Declare a rule with "
                    'printed(VALUE, "help"), and a knob with knob(VALUE, "help").'
                )
                blame(own, name, neighbour, f"the value given to {what} would be ignored", cure)


def records_in(record: type, neighbour: Function) -> Iterator[type]:
    """Those that start as zeros. What is put in a pile is made by its class, with its values."""
    try:
        waiting: list[Slot] = [slot_of(record)]
    except BadField as error:
        blame(error.record, error.field, neighbour, str(error), error.cure)
    while waiting:
        if isinstance(slot := waiting.pop(), RecordSlot):
            yield slot.cls
            waiting += slot.items
        elif isinstance(slot, ListSlot) and not slot.is_pile:
            waiting.append(slot.item)


def blame(record: type, field: str, neighbour: Function, what: str, cure: str) -> NoReturn:
    """A class knows neither its file nor its line, so look for it beside a function."""
    file, is_inside = place_of(unjitted(neighbour)).file, False
    for number, line in enumerate(linecache.getlines(file), 1):
        is_inside |= bool(re.match(rf"\s*class {record.__name__}\b", line))
        if is_inside and re.match(rf"\s+{re.escape(field)}\s*[:=]", line):
            raise Mistaken(Mistake(what, Place(file, number), cure))
    raise Mistaken(Mistake(what, None, cure))
