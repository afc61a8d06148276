"""`Game` and `bot`, with which games and bots are declared, and the checks of a declaration."""

import inspect
import linecache
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, partial
from traceback import walk_stack
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from sim.kernel.chance import Luck, Rng
from sim.kernel.moves import KIND_BITS, Moves
from sim.kernel.scoring import Scores
from sim.kernel.trace import Trace
from sim.mistakes import Mistake, Mistaken, Place, likeliest
from sim.records.declarations import declared, ruling
from sim.records.slots import MAX_SEATS, MOST_SEATS, is_enum, widened
from sim.system.origins import unjitted

GAME_OVER = -1
Function = Callable[..., Any]
BotFunction = TypeVar("BotFunction", bound=Callable[..., int])
Marked = TypeVar("Marked", bound=Function)
KEPT_APART: set[Function] = set()

TEXTS = "title credit about round_name score_unit market_note items_note"
POSITION, MOVE = "state, rules", "state, rules, move"
REQUIRED_FUNCTIONS = {
    "setup": "state, rules, luck",
    "list_moves": "state, rules, moves",
    "play_move": "state, rules, move, luck",
    "score": "state, rules, scores",
    "derive": "rules",
    "goods": "rules",
    "items": "rules",
}
OPTIONAL_FUNCTIONS = {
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
TAKING_KINDS = 63  # The kinds of move that a word has bits for.


class BaseRules:
    players: int
    max_moves: int = ruling(
        20_000, "A game still going after this many moves is unfinished", 1, 1_000_000
    )


class BaseState:
    """A state starts as zeros, in round 1. Seats count from 0 here, and from 1 for readers."""

    to_move: int  # A seat, or GAME_OVER.
    round: int
    ending: int


def left_of(rules: BaseRules, seat: int) -> int:
    """Give the next seat, clockwise."""
    return seat + 1 if seat + 1 < rules.players else 0


class Nothing:
    """The knobs of a bot that has none, and the columns of a game that adds none."""


class Ending(IntEnum):
    FINISHED = 0


def do_nothing(rules: Any) -> None:
    """Stand in for the `derive` of a game that has no tables to work out."""


def no_names(rules: Any) -> Sequence[str]:
    return ()


def row_names(table: str, rules: Any) -> list[str]:
    """Name each row of a table. One with no name, or with a name that is taken, gets its number."""
    names: list[str] = []
    for number, row in enumerate(
        getattr(rules, table)[: getattr(rules, f"{table}_count", None)], 1
    ):
        name = str(getattr(row, "name", "")) or f"row {number}"
        names.append(f"{name} (row {number})" if name in names else name)
    return names


def table_of_items(game: "Game") -> str:
    tables = [name for name, rule in declared(game.rules).items() if rule.is_table]
    if game.items in tables or (game.items is no_names and len(tables) == 1):
        return str(game.items if game.items in tables else tables[0])
    what = f"items must name one of the rules' tables: {', '.join(tables) or 'there are none'}"
    raise Mistaken(Mistake(what, place_of_argument("items" if tables else "taken_by")))


class Breakdown(NamedTuple):
    """One of a game's own figures: the mean of the column `of` at each value of the column `by`.

    With no `of`, it shows how often `by` takes each value.
    """

    title: str
    by: str
    of: str = ""
    note: str = ""


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """All that the kernel needs to know of a game. `docs/writing-a-game.md` explains the parts."""

    name: str
    title: str = ""
    credit: str = ""
    about: str = ""
    players: tuple[int, int]
    usual_players: int = 4
    cooperative: bool = False
    goal: str = "win"  # Or "points", where each point counts for itself, as chips do in poker.

    rules: type[BaseRules]
    state: type
    kinds: type[IntEnum]
    endings: type[IntEnum] = Ending
    setup: Callable[[Any, Any, Luck], None]
    list_moves: Callable[[Any, Any, Moves], None]
    play_move: Callable[[Any, Any, int, Luck], None]
    score: Callable[[Any, Any, Scores], None]
    redeal: Callable[[Any, Any, int, Rng], None] | None  # None declares that nothing is hidden.

    derive: Callable[[Any], None] = do_nothing
    check: Callable[[Any, Any], None] | None = None
    measure_game: Callable[[Any, Any, Any], None] | None = None
    measure_seat: Callable[[Any, Any, int, Any], None] | None = None
    watch: Callable[[Any, Any, int, Trace], None] | None = None
    goods: Callable[[Any], Sequence[str]] = no_names
    items: Any = no_names  # A function of the rules, as `goods` is, or the name of a table.
    taken_by: Any = ()  # One or more kinds of move that take an item, whose row is their detail.
    figures: Sequence[Breakdown] = ()

    tell_move: Callable[[Any, Any, int], str] | None = None
    tell_in_public: Callable[[Any, Any, int], str] | None = None  # What other seats see of a move.
    tell_outcome: Callable[[Any, Any, int], str] | None = None  # What all see, once it is made.
    # For replays: by a function of the rules, what tells its effect from (before, after, rules).
    tell_steps: Mapping[Function, Callable[[Any, Any, Any], str]] = field(default_factory=dict)
    tell_state: Callable[[Any, Any], str] | None = None
    draw_state: Callable[[Any, Any], str] | None = None  # SVG, of what all can see.
    round_name: str = "round"
    score_unit: str = "points"
    rulings: Mapping[str, str] = field(default_factory=dict)  # Those that have no switch.
    market_note: str = ""
    items_note: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.taken_by, IntEnum):
            object.__setattr__(self, "taken_by", (self.taken_by,))
        refuse_misdeclared(self, {"rules": BaseRules, "state": BaseState, "figures": Breakdown})
        if isinstance(self.items, str) or (self.taken_by and self.items is no_names):
            object.__setattr__(self, "items", partial(row_names, table_of_items(self)))
        for part in ("rules", "state"):
            object.__setattr__(self, part, widened(getattr(self, part), self.players[1]))

    @property
    def records(self) -> tuple[type, ...]:
        return self.rules, self.state, self.game_columns, self.seat_columns

    @property
    def default_players(self) -> int:
        return min(max(self.usual_players, self.players[0]), self.players[1])

    @property
    def game_columns(self) -> type:
        return record_taken_by(self.measure_game, 2)

    @property
    def seat_columns(self) -> type:
        return record_taken_by(self.measure_seat, 3)

    def outcome_in_words(self, state: Any, rules: Any, move: int) -> str:
        """Give what came of a move, in brackets, to follow the move's own words."""
        words = said(self.tell_outcome, state, rules, move) if self.tell_outcome else ""
        return words and f" ({words})"


def said(tell: Callable[..., str], *arguments: Any) -> str:
    """Call one of a game's functions for words, with NumPy's numbers printed as plain ones."""
    with np.printoptions(legacy="1.25"):
        return tell(*arguments)


def kept_apart(function: Marked) -> Marked:
    """Mark a long function that is called from many places. All others are inlined."""
    KEPT_APART.add(function)
    return function


def record_taken_by(function: Function | None, position: int) -> type:
    """Give the class that annotates one of a function's parameters, or else `Nothing`."""
    if function is None:
        return Nothing
    parameters = list(inspect.signature(function, eval_str=True).parameters.values())
    notes = [parameter.annotation for parameter in parameters[position:]]
    return Nothing if notes[:1] in ([], [inspect.Parameter.empty], [Any], [object]) else notes[0]


# Bots.


@dataclass(frozen=True)
class Bot:
    choose: Function
    game: Game | str | None = None  # None plays any game.
    seats: int = field(default=MAX_SEATS, compare=False)  # The most that its game has.

    @property
    def game_name(self) -> str | None:
        return self.game.name if isinstance(self.game, Game) else self.game

    @property
    def name(self) -> str:
        return self.choose.__name__

    @property
    def about(self) -> str:
        """Give the first paragraph of the bot's docstring."""
        return " ".join((inspect.getdoc(self.choose) or "").partition("\n\n")[0].split())

    @cached_property
    def knobs(self) -> type:
        return widened(record_taken_by(self.choose, 3), self.seats)


def bot(game: Game | str | None = None) -> Callable[[BotFunction], BotFunction]:
    """Mark `def careful(state, rules, moves, knobs, rng) -> move` as a bot for `game`, or for all.

    The function stays a plain function, so that one bot can call another.
    """
    if not isinstance(game, Game | str | None):
        raise TypeError('bot needs its brackets, as in @bot(GAME), @bot("NAME") or @bot()')

    def mark(choose: BotFunction) -> BotFunction:
        vars(choose)["bot"] = Bot(choose, game)
        return choose

    return mark


def bot_with(game: Game, choose: Any, name: str, knobs: type) -> Callable[..., int]:
    """Make a bot of `choose` with other knobs, whose class's docstring describes it.

    Bots that are made from one function are the very same code, which is compiled only once.
    """
    variant = FunctionType(choose.__code__, choose.__globals__, name)
    variant.__doc__, variant.__annotations__ = (
        knobs.__doc__,
        choose.__annotations__ | {"knobs": knobs},
    )
    return bot(game)(variant)


# Checking a game's declaration.


def refuse_misdeclared(game: Any, classes: Mapping[str, type]) -> None:
    """Raise at the first wrong argument of a `Game`. `classes` has the class for some of them."""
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
    yield "goal", lambda goal: goal in ("win", "points"), '"win" or "points"'
    yield "cooperative", lambda switch: switch in (True, False), "True or False"
    for part in ("rules", "state"):
        base = classes[part]
        wanted = f"a class that extends {base.__name__}"
        yield part, partial(extends, base), wanted
    most = (1 << KIND_BITS) - 1
    wanted = f"an IntEnum class whose members are from 0 to {most}"
    yield "kinds", lambda enum: has_members(enum) and 0 <= min(enum) <= max(enum) <= most, wanted
    yield "endings", has_members, "an IntEnum class with a member for each ending"
    for part, parameters in REQUIRED_FUNCTIONS.items():
        if part != "items":
            yield part, callable, f"a function of ({parameters})"
    wanted = "a function of (rules), or the name of a table"
    yield "items", lambda items: callable(items) or isinstance(items, str), wanted
    wanted = f"a kind of move from 0 to {TAKING_KINDS - 1}, or a list of those"
    yield (
        "taken_by",
        lambda kinds: is_list_of(kinds, IntEnum) and max([0, *kinds]) < TAKING_KINDS,
        wanted,
    )
    for part, parameters in OPTIONAL_FUNCTIONS.items():
        wanted = f"None or a function of ({parameters})"
        yield part, lambda function: function is None or callable(function), wanted
    yield "figures", lambda items: is_list_of(items, classes["figures"]), "a list of Breakdowns"
    yield "tell_steps", is_function_by_function, "a dict of functions and those that tell of them"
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


def is_function_by_function(tellers: Any) -> bool:
    if not isinstance(tellers, Mapping):
        return False
    return is_list_of([*map(unjitted, [*tellers, *tellers.values()])], FunctionType)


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
    """Yield each of a game's functions, with the names of the parameters that it must take."""
    for part, parameters in (REQUIRED_FUNCTIONS | OPTIONAL_FUNCTIONS).items():
        function = unjitted(getattr(game, part))
        is_called_in_play = part in IN_PLAY.split()
        if function is not None and (is_called_in_play or inspect.isfunction(function)):
            yield function, tuple(parameters.split(", "))
