"""Mistakes in the arguments of `Game`, each told at the line of that argument."""

import inspect
import linecache
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from traceback import walk_stack
from typing import Any

from sim.kernel.mistakes import Mistake, Mistaken, Place, likeliest
from sim.kernel.moves import KIND_BITS
from sim.kernel.origins import unjitted
from sim.kernel.slots import MOST_SEATS, is_enum

TEXTS = "title credit about round_name score_unit market_note items_note"
POSITION, MOVE = "state, rules", "state, rules, move"
NEEDED = {
    "setup": "state, rules, luck",
    "list_moves": "state, rules, moves",
    "play_move": "state, rules, move, luck",
    "score": "state, rules, scores",
    "derive": "rules",
    "goods": "rules",
    "items": "rules",
}
OPTIONAL = {
    "redeal": "state, rules, seat, rng",
    "check": POSITION,
    "measure_game": "state, rules, row",
    "measure_seat": "state, rules, seat, row",
    "watch": "state, rules, move, trace",
    "tell_move": MOVE,
    "tell_in_public": MOVE,
    "tell_outcome": MOVE,
    "tell_state": POSITION,
    "draw_state": POSITION,
}
IN_PLAY = "setup list_moves play_move score redeal check measure_game measure_seat watch"
LINES_OF_A_GAME = 80


def refuse_misdeclared(game: Any, classes: Mapping[str, type]) -> None:
    """`classes` are those that its rules and its state must extend, and that of its figures."""
    for part, is_right, wanted in requirements(classes):
        if not is_right(value := getattr(game, part)):
            shown = getattr(value, "__name__", None) or repr(value)[:40]
            what = f"{part} must be {wanted}, not {shown}"
            raise Mistaken(Mistake(what, place_of_argument(part)))


def requirements(classes: Mapping[str, type]) -> Iterator[tuple[str, Callable[[Any], Any], str]]:
    yield "name", lambda name: isinstance(name, str) and name.strip(), "some text"
    for part in TEXTS.split():
        yield part, lambda text: isinstance(text, str), "text"
    yield "players", is_table_size, f"the fewest and the most, from 1 to {MOST_SEATS}, as in (2, 4)"
    yield "usual_players", lambda number: type(number) is int, "a whole number"
    yield "cooperative", lambda switch: switch in (True, False), "True or False"
    for part in ("rules", "state"):
        base = classes[part]
        wanted = f"a class that extends {base.__name__}"
        yield part, partial(extends, base), wanted
    most = (1 << KIND_BITS) - 1
    wanted = f"an IntEnum class whose members are from 0 to {most}"
    yield "kinds", lambda enum: has_members(enum) and 0 <= min(enum) <= max(enum) <= most, wanted
    yield "endings", has_members, "an IntEnum class with a member for each ending"
    for part, parameters in (NEEDED | OPTIONAL).items():
        if part in NEEDED:
            yield part, callable, f"a function of ({parameters})"
        else:
            yield (
                part,
                lambda own: own is None or callable(own),
                f"None or a function of ({parameters})",
            )
    yield "figures", lambda own: is_list_of(own, classes["figures"]), "a list of Breakdowns"
    yield "rulings", is_text_by_name, "a dict of questions and their answers"


def extends(base: type, cls: Any) -> bool:
    return isinstance(cls, type) and issubclass(cls, base)


def is_table_size(players: Any) -> bool:
    is_pair = is_list_of(players, int) and len(players) == 2
    return is_pair and bool(1 <= players[0] <= players[1] <= MOST_SEATS)


def has_members(enum: Any) -> bool:
    return is_enum(enum) and len(enum) > 0


def is_list_of(items: Any, kind: type) -> bool:
    is_list = isinstance(items, Sequence) and not isinstance(items, str | kind)
    return is_list and all(isinstance(item, kind) for item in items)


def is_text_by_name(texts: Any) -> bool:
    return isinstance(texts, Mapping) and is_list_of([*texts, *texts.values()], str)


def place_of_argument(part: str) -> Place | None:
    stack = walk_stack(inspect.currentframe())
    place = likeliest(Place(frame.f_code.co_filename, line) for frame, line in stack)
    if place is None:
        return None
    linecache.checkcache(place.file)
    for line in range(place.line, place.line + LINES_OF_A_GAME):
        if re.search(rf"(^|[(,])\s*{part}\s*=", linecache.getline(place.file, line)):
            return Place(place.file, line)
    return place


def parameters_of(game: Any) -> Iterator[tuple[Any, tuple[str, ...]]]:
    """Each of the game's functions, and what it must take."""
    for part, parameters in (NEEDED | OPTIONAL).items():
        function = unjitted(getattr(game, part))
        is_called_in_play = part in IN_PLAY.split()
        if function is not None and (is_called_in_play or inspect.isfunction(function)):
            yield function, tuple(parameters.split(", "))
