"""The interfaces: a game is a few plain functions over one record, and a bot is one function."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from sim.kernel.chance import Luck, Rng
from sim.kernel.checking.declared import refuse_misdeclared
from sim.kernel.declarations import ruling
from sim.kernel.moves import Moves
from sim.kernel.scoring import Scores
from sim.kernel.slots import MAX_SEATS, widened
from sim.kernel.trace import Trace

GAME_OVER = -1
Function = Callable[..., Any]
BotFunction = TypeVar("BotFunction", bound=Callable[..., int])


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
    """The next seat, clockwise."""
    return seat + 1 if seat + 1 < rules.players else 0


class Nothing:
    """The knobs of a bot that has none, and the columns of a game that adds none."""


class Ending(IntEnum):
    FINISHED = 0


def do_nothing(rules: Any) -> None:
    """The `derive` of a game with no tables to work out."""


def no_names(rules: Any) -> Sequence[str]:
    return ()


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
    items: Callable[[Any], Sequence[str]] = no_names
    figures: Sequence[Breakdown] = ()

    tell_move: Callable[[Any, Any, int], str] | None = None
    tell_in_public: Callable[[Any, Any, int], str] | None = None  # What other seats see of a move.
    tell_outcome: Callable[[Any, Any, int], str] | None = None  # What all see, once it is made.
    tell_state: Callable[[Any, Any], str] | None = None
    draw_state: Callable[[Any, Any], str] | None = None  # SVG, of what all can see.
    round_name: str = "round"
    score_unit: str = "points"
    rulings: Mapping[str, str] = field(default_factory=dict)  # Those that have no switch.
    market_note: str = ""
    items_note: str = ""

    def __post_init__(self) -> None:
        refuse_misdeclared(self, {"rules": BaseRules, "state": BaseState, "figures": Breakdown})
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
        """To follow a move's words."""
        words = said(self.tell_outcome, state, rules, move) if self.tell_outcome else ""
        return words and f" ({words})"


def said(tell: Callable[..., str], *arguments: Any) -> str:
    """With NumPy's numbers shown as plain ones, even inside a list."""
    with np.printoptions(legacy="1.25"):
        return tell(*arguments)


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
        """The first paragraph of the docstring."""
        return " ".join((inspect.getdoc(self.choose) or "").partition("\n\n")[0].split())

    @cached_property
    def knobs(self) -> type:
        return widened(record_taken_by(self.choose, 3), self.seats)


def bot(game: Game | str | None = None) -> Callable[[BotFunction], BotFunction]:
    """Marks `def careful(state, rules, moves, knobs, rng) -> move` as a bot for `game`, or for all.

    The function stays a plain function, so that one bot can call another.
    """
    if not isinstance(game, Game | str | None):
        raise TypeError('bot needs its brackets, as in @bot(GAME), @bot("NAME") or @bot()')

    def mark(choose: BotFunction) -> BotFunction:
        vars(choose)["bot"] = Bot(choose, game)
        return choose

    return mark


def bot_with(game: Game, choose: Any, name: str, knobs: type) -> Callable[..., int]:
    """The bot that is `choose` with these knobs, whose docstring describes it.

    Bots that are made from one function are the very same code, which is compiled only once.
    """
    own = FunctionType(choose.__code__, choose.__globals__, name)
    own.__doc__, own.__annotations__ = knobs.__doc__, choose.__annotations__ | {"knobs": knobs}
    return bot(game)(own)


def record_taken_by(function: Function | None, position: int) -> type:
    """The class that annotates one of a function's parameters."""
    if function is None:
        return Nothing
    parameters = list(inspect.signature(function, eval_str=True).parameters.values())
    notes = [parameter.annotation for parameter in parameters[position:]]
    return Nothing if notes[:1] in ([], [inspect.Parameter.empty], [Any]) else notes[0]
