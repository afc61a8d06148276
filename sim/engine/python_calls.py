"""The Python build's checked calls to a game and its bots, and the replay that finds a line."""

import random
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from operator import index
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from sim.jit import hooks
from sim.jit.hooks import guards_of
from sim.jit.link import values_read_by
from sim.kernel.game import BaseRules, Function, Game
from sim.kernel.moves import KIND_MASK
from sim.kernel.scoring import Scores
from sim.kernel.trace import Trace
from sim.mistakes import GENERATED, Mistake, Mistaken, Place, place_of
from sim.records.fitting import Fitter, quick_test
from sim.records.operations import copy_record
from sim.records.packing import blank, is_numpy, packed, slot_in, unpack
from sim.records.slots import Fields, is_record, slot_of, widened
from sim.system.origins import (
    is_generic_file,
    is_library_file,
    is_shipped,
    is_shipped_file,
    unjitted,
)

Check = Callable[[Sequence[Any], bool], None]  # Of a call's arguments, and whether it may mend.
CHANGERS = hooks.setup, hooks.play_move, hooks.redeal  # The parts that may change the state.
ONE_AT_A_TIME = threading.RLock()  # Python gains nothing by threads, and may not be thread-safe.
MOST_CONSTANTS = 100_000
kind_in = KIND_MASK.__and__

Step = tuple[Place, Any]
Look = Callable[[FrameType, object, Sequence[Any]], object]  # Also given the call's arguments.


class CheckedCalls:
    """Checks what each call leaves. While it `is_wary` it is slower, and finds a mistake's line."""

    def __init__(self, game: Game, bots: Iterable[Function]) -> None:
        self.game, self.is_wary = game, False
        self.calls: Any = 0  # For the watchdog.
        self.guards, self.state = guards_of(game), slot_of(game.state)
        self.scores, self.trace = (slot_of(widened(r, game.players[1])) for r in (Scores, Trace))
        functions = {hook: unjitted(part) for hook, part in hooks.parts_of(game).items()}
        self.held = changeable_in(values_read_by([*functions.values(), *bots], game.records))
        self.constants = frozenset(self.held)
        self.hooks = {
            hook: part if part is hook else self.checked(hook, part)
            for hook, part in functions.items()
        }

    @contextmanager
    def unwary(self) -> Iterator[None]:
        was_wary, self.is_wary = self.is_wary, False
        try:
            yield
        finally:
            self.is_wary = was_wary

    def checked(self, hook: Function, part: Function) -> Function:
        if hook in CHANGERS:
            return self.checked_change(hook, part, self.guards[hook])
        if hook is hooks.list_moves:
            return self.checked_list(part, self.guards[hook])
        if hook is hooks.score:
            return self.checked_output(hook, part, self.scores, "scores", self.guards[hook])
        if hook in (hooks.measure_game, hooks.measure_seat):
            row = self.game.game_columns if hook is hooks.measure_game else self.game.seat_columns
            return self.checked_output(hook, part, slot_of(row), "row", self.guards[hook])

        def check(arguments: Sequence[Any], mends: bool) -> None:
            self.fit([(arguments[-1], self.trace, "trace")], 0, mends)

        return lambda *arguments: self.call(
            hook, part, arguments, check if hook is hooks.watch and self.is_wary else None
        )

    def checked_change(self, hook: Function, part: Function, guard: Function) -> Function:
        """Wrap a function that changes the state. The usual case is written out, for speed."""
        test, constants = quick_test(self.state, False), self.constants

        def check(arguments: Sequence[Any], mends: bool) -> None:
            self.fit([(arguments[0], self.state, "state")], arguments[1].players, mends)
            guard_with_name(part, guard, arguments)

        def change(*arguments: Any) -> Any:
            if self.is_wary:
                return self.call(hook, part, arguments, check)
            self.calls += 1
            part(*arguments)
            state, rules = arguments[:2]
            try:
                ids: list[int] = []
                is_fit = test(state, rules.players, ids) and constants.isdisjoint(ids)
                if is_fit and len(set(ids)) == len(ids):
                    return guard(state, rules, None)
            except Exception:
                pass
            return check(arguments, True)

        return change

    def checked_list(self, part: Function, guard: Function) -> Function:
        kinds = frozenset(map(int, self.game.kinds))

        def list_moves(state: Any, rules: Any, moves: Any) -> None:
            if self.is_wary:
                self.call(hooks.list_moves, part, (state, rules, moves), None)
            else:
                self.calls += 1
                part(state, rules, moves)
            try:
                listed = moves.move[: moves.count]
                if 0 < len(listed) == moves.count and kinds.issuperset(map(kind_in, listed)):
                    return
            except TypeError:
                pass
            try:
                guard(state, rules, moves)
            except Mistaken as error:
                refuse(error.mistake._replace(place=place_of(part)), part)

        return list_moves

    def checked_output(
        self, hook: Function, part: Function, slot: Fields, name: str, guard: Function
    ) -> Function:
        def check(arguments: Sequence[Any], mends: bool) -> None:
            self.fit([(arguments[-1], slot, name)], 0, mends)
            guard_with_name(part, guard, arguments)

        def score(*arguments: Any) -> None:
            self.call(hook, part, arguments, check)
            arguments[-1].points = [points + 0.0 for points in arguments[-1].points]

        def measure(*arguments: Any) -> None:
            """Let the function fill a Python row, and copy that into NumPy's."""
            self.call(hook, part, (*arguments[:-1], row := blank(slot.cls)), check)
            copy_record(arguments[-1], row)

        return score if hook is hooks.score else measure

    def checked_bot(self, choose: Function, knobs: type) -> Function:
        choose, slot = unjitted(choose), slot_of(knobs)
        could_share = not all(item.is_value for item in slot.items)

        def check(arguments: Sequence[Any], mends: bool) -> None:
            roots = [(arguments[0], self.state, "state")] * could_share
            self.fit([*roots, (arguments[3], slot, "knobs")], arguments[1].players, mends)

        def ask(*arguments: Any) -> int:
            if slot.items or self.is_wary:
                move = self.call(hooks.choose, choose, arguments, check)
            else:
                self.calls += 1
                move = choose(*arguments)
            if not hasattr(move, "__index__"):
                cure = "Return one of moves.move[:moves.count]."
                what = f"{choose.__name__} returned {move!r}, which is not a move"
                raise Mistaken(Mistake(what, place_of(choose), cure))
            return index(move)

        return ask

    def call(
        self, hook: Function, function: Function, arguments: Sequence[Any], check: Check | None
    ) -> Any:
        self.calls += 1
        call = Call(function, arguments) if self.is_wary and check else None
        result = function(*arguments)
        if check is None:
            return result
        try:
            check(arguments, True)
        except Mistaken as error:
            if call is None:
                raise
            place = call.line_that_settles(lambda copies: cure_of(check, copies))
            raise Mistaken(error.mistake._replace(place=place)) from None
        return result

    def fit(self, roots: Sequence[tuple[Any, Fields, str]], players: int, mends: bool) -> None:
        """Raise unless the records fit their declarations. With 0 `players`, check every seat."""
        ids: list[int] = []
        is_thorough = self.is_wary or not players
        try:
            fits = all(
                quick_test(slot, is_thorough)(record, players, ids) for record, slot, _ in roots
            )
        except (AttributeError, TypeError, OverflowError):
            fits = False
        if not fits or len(set(ids).difference(self.constants)) != len(ids):
            fitter = Fitter(self.constants, mends=mends)
            for root in roots:
                fitter.fitted(*root)


def guard_with_name(part: Function, guard: Function, arguments: Sequence[Any]) -> None:
    try:
        guard(arguments[0], arguments[1], arguments[-1])
    except Mistaken as error:
        refuse(error.mistake, part)


def refuse(mistake: Mistake, part: Function) -> NoReturn:
    raise Mistaken(mistake._replace(what=f"{part.__name__} {mistake.what}")) from None


def cure_of(check: Check, arguments: Sequence[Any]) -> str | None:
    """Give the cure for the mistake that a check finds, which identifies its kind, or None."""
    try:
        check(arguments, False)
    except Mistaken as error:
        return error.mistake.cure
    return None


def changeable_in(values: Iterable[Any]) -> dict[int, Any]:
    """Give the lists, dicts and records among some values and inside them, by their ids."""
    held, waiting = dict[int, Any](), list(values)
    while waiting and len(held) < MOST_CONSTANTS:
        value = waiting.pop()
        if isinstance(value, list | tuple | dict) and id(value) not in held:
            waiting += value.values() if isinstance(value, dict) else value
        elif is_record(type(value)) and id(value) not in held:
            waiting += getattr(value, "__dict__", {}).values()
        else:
            continue
        held[id(value)] = value
    return held


# Replaying a call, to find the line to blame.


class Call:
    """A call that can be replayed line by line, since it keeps its arguments as they first were."""

    def __init__(self, function: Function, arguments: Sequence[Any]) -> None:
        self.function, self.arguments = function, arguments
        self.before = contents(arguments)

    def make(self) -> Any:
        return self.function(*self.arguments)

    def copies(self) -> list[Any]:
        pairs = zip(self.arguments, self.before, strict=True)
        return [argument if was is None else like(argument, was) for argument, was in pairs]

    def make_again(self) -> Any:
        return self.function(*self.copies())

    def steps(self, look: Look) -> list[Step]:
        """Replay the call, and give each line run with what `look` returns after that line."""
        steps: list[Step] = []
        lines: dict[FrameType, int] = {}
        arguments = self.copies()

        def trace(frame: FrameType, event: str, value: object) -> Any:
            file = frame.f_code.co_filename
            if is_shipped_file(file) != is_shipped(self.function) or is_library_file(file):
                return None
            if is_generic_file(file) or file == GENERATED != self.function.__code__.co_filename:
                return None
            if event in ("line", "return") and frame in lines:
                steps.append((Place(file, lines[frame]), look(frame, value, arguments)))
            if event == "line":
                lines[frame] = frame.f_lineno
            return trace

        with hooked(trace, sys.gettrace, sys.settrace):
            self.function(*arguments)
        return steps

    def line_that_changes(self, read: Callable[[Sequence[Any]], object], was: object) -> Place:
        steps = self.steps(lambda _, __, arguments: read(arguments))
        return next((place for place, now in steps if now != was), place_of(self.function))

    def line_that_settles(self, read: Callable[[Sequence[Any]], object]) -> Place:
        """Give the line after which `read` gives its final answer, and goes on giving it."""
        steps = self.steps(lambda _, __, arguments: read(arguments))
        while steps[1:] and steps[-2][1] == steps[-1][1]:
            steps.pop()
        return steps[-1][0] if steps else place_of(self.function)

    def last_line(self) -> Place:
        steps = self.steps(lambda *_: None)
        return steps[-1][0] if steps else place_of(self.function)

    def line_that_parts_from(self, other: "Call") -> Place:
        """Give the first line after which two calls hold different values or go different ways."""
        pairs = zip(self.steps(values_in_hand), other.steps(values_in_hand), strict=False)
        return next((one[0] for one, two in pairs if one != two), place_of(self.function))


@contextmanager
def hooked(hook: Any, current: Callable[[], Any], install: Callable[[Any], None]) -> Iterator[None]:
    """Install a trace or profile hook, and afterwards put back the one that was there."""
    earlier = current()
    install(hook)
    try:
        yield
    finally:
        install(earlier)


def contents(arguments: Sequence[Any]) -> list[bytes | None]:
    """Give the words of each argument that can change, and None for the others."""
    return [None if isinstance(value, int | BaseRules) else packed(value) for value in arguments]


def like(record: Any, words: bytes) -> Any:
    if is_numpy(record):
        return np.frombuffer(bytearray(words), record.dtype)[0]
    return unpack(slot_in(record), words)


def values_in_hand(frame: FrameType, returned: object, _: object) -> object:
    values = [returned, *frame.f_locals.values()]
    return frame.f_lineno, [repr(v) for v in values if isinstance(v, int | float | str | np.number)]


def foreign_chance(*_: object) -> object:
    """Give a fingerprint of where Python's and NumPy's own generators stand."""
    state: Any = np.random.get_state()  # noqa: NPY002
    return hash(random.getstate()), state[1][0], state[2]
