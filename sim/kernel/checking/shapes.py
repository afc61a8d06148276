"""What can be seen to be wrong with a game or a bot before any game is played."""

import inspect
import linecache
import re
from collections.abc import Iterator
from typing import NoReturn

from sim.kernel import hooks
from sim.kernel.declarations import Declared
from sim.kernel.game import Bot, Function, Game
from sim.kernel.handicaps import MAX_KINDS
from sim.kernel.mistakes import Mistake, Mistaken, Place, blaming, place_of
from sim.kernel.origins import unjitted
from sim.kernel.records import fields, is_enum, is_record

BOT = "state", "rules", "moves", "knobs", "rng"


def refuse_misshapen_game(game: Game) -> None:
    for hook, part in hooks.parts_of(game).items():
        refuse_other_parameters(part, tuple(inspect.signature(hook).parameters))
    if not is_enum(game.kinds) or not 0 <= min(game.kinds) <= max(game.kinds) < MAX_KINDS:
        what = f"{game.name}: kinds must be an IntEnum, with values from 0 to {MAX_KINDS - 1}"
        raise Mistaken(Mistake(what))
    with blaming():
        for record in (game.rules, game.state, game.game_columns, game.seat_columns):
            refuse_idle_values(record, game.setup)


def refuse_misshapen_bot(bot: Bot) -> None:
    refuse_other_parameters(bot.choose, BOT)
    with blaming():
        refuse_idle_values(bot.knobs, bot.choose)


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
    try:
        inside = [kind for kind, _ in fields(record).values() if is_record(kind)]
    except TypeError as error:
        blame(record, str(error).split()[0].rpartition(".")[2], neighbour, str(error), "")
    yield record
    for kind in inside:
        yield from records_in(kind, neighbour)


def blame(record: type, field: str, neighbour: Function, what: str, cure: str) -> NoReturn:
    """A class knows neither its file nor its line, so look for it beside a function."""
    file, is_inside = place_of(unjitted(neighbour)).file, False
    for number, line in enumerate(linecache.getlines(file), 1):
        is_inside |= bool(re.match(rf"\s*class {record.__name__}\b", line))
        if is_inside and re.match(rf"\s+{re.escape(field)}\s*[:=]", line):
            raise Mistaken(Mistake(what, Place(file, number), cure))
    raise Mistaken(Mistake(what, None, cure))
