"""What joins the learner to a game.

The learner is compiled once for all games. It reaches a game's functions through one address, the
bridge, behind which they are compiled or run as Python. The bot `learned` asks the base bot for
its pick, and hands over to the learner.
"""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from functools import cache
from types import SimpleNamespace
from typing import Annotated, Any, NamedTuple

from sim.engine.handicap import Items, Taken, note_taken
from sim.engine.python_calls import ONE_AT_A_TIME, CheckedCalls
from sim.engine.rows import SeatRow
from sim.engine.watchdog import python_watched
from sim.jit import hooks
from sim.jit.link import Linker
from sim.jit.translate import heap
from sim.kernel.chance import Luck, Rng
from sim.kernel.game import GAME_OVER, Game
from sim.kernel.moves import Moves
from sim.kernel.scoring import Scores, rank_seats
from sim.kernel.trace import Trace
from sim.records.declarations import knob
from sim.records.frozen import frozen
from sim.records.operations import clear, copy_record
from sim.records.packing import blank, pack, packed, renew, unpack
from sim.records.slots import MOST_SEATS, PerSeat, slot_of, widened
from sim.stats.copies import COPIES

ORDER_WORDS = 1 << 13  # Enough for what `order_record` adds, at the largest table.
NO_PICK = -1


class Notes:
    """All that changes in a learned bot's knobs. `copy` must be their first word."""

    copy: int
    decisions: int
    pick: int  # The base bot's.
    outlook: int  # Its chance of winning as it last saw it, in thousandths from 1. 0 for no view.


class Learned:
    notes: Notes
    seed: int = knob(1, "Another seed trains other copies", 0, 1_000_000)
    training: float = knob(1.0, "Multiplies how long it trains on first use", 0.001, 1000)

    # `lineup` fills these in. All are addresses.
    chooser: int
    models: Annotated[list[int], COPIES]
    bridge: int
    has_base: bool
    base_bot: int


class Brain(NamedTuple):
    """Trained weights, ready to play."""

    chooser: int  # The address of the learner's own bot.
    models: Sequence[Any]  # An array of one record for each copy.
    work: float  # About the nanoseconds of a game with it in every seat.


@cache
def learner_record(knobs: type, base: type) -> type:
    """Give the class of a learned bot's knobs, with the base bot's inside them."""
    return type(knobs.__name__, (knobs,), {"__annotations__": {"base": base}})


def ask_learner(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> Any:
    knobs.notes.pick = NO_PICK
    if knobs.has_base:
        knobs.notes.pick = hooks.call_bot(knobs.base_bot, state, rules, moves, knobs.base, rng)
    return hooks.call_bot(knobs.chooser, state, rules, moves, knobs, rng)


class Operation(IntEnum):
    SET_UP = 0
    LIST = 1
    PLAY = 2
    REDEAL = 3
    SCORE = 4
    TAKE = 5  # Only asks what a move would take.


class Order:
    operation: Operation
    argument: int  # A move, or the seat to redeal for.
    points: Annotated[list[float], MOST_SEATS]
    wins: Annotated[list[float], MOST_SEATS]  # Only once the game is over.
    sides: Annotated[list[int], MOST_SEATS]
    items: Items
    taken: Taken


@cache
def order_record(seats: int, has_trace: bool = True) -> type:
    """Give the class of a game's orders. With a trace, which is long, one serves as a `Probe`."""
    more = {"scores": Scores, "results": PerSeat[SeatRow]} | ({"trace": Trace} if has_trace else {})
    return widened(type("Order", (Order,), {"__annotations__": more}), seats)


def bridge_records(game: Game) -> tuple[type, ...]:
    seats = game.players[1]
    return game.state, game.rules, Moves, order_record(seats), widened(Luck, seats)


def operate(state: Any, rules: Any, moves: Moves, order: Any, luck: Luck) -> int:
    """Carry out one order of the learner's. This is the bridge."""
    if order.operation == Operation.PLAY:
        hooks.play_move(state, rules, order.argument, luck)
    elif order.operation == Operation.LIST:
        moves.count = 0
        hooks.list_moves(state, rules, moves)
    elif order.operation == Operation.REDEAL:
        hooks.redeal(state, rules, order.argument, luck.table)
    elif order.operation == Operation.TAKE:
        note_taken(state, rules, order.argument, order.items, order)
    elif order.operation == Operation.SET_UP:
        clear(state)
        state.round = 1
        hooks.setup(state, rules, luck)
    else:
        score(state, rules, order)
    return 0


def score(state: Any, rules: Any, order: Any) -> None:
    scores = order.scores
    clear(scores)
    for seat in range(rules.players):
        scores.side[seat] = seat
    hooks.score(state, rules, scores)
    if state.to_move == GAME_OVER:
        rank_seats(scores, rules.players, True, order.results)
    for seat in range(rules.players):
        order.points[seat], order.sides[seat] = scores.points[seat], scores.side[seat]
        order.wins[seat] = order.results[seat].win


class PythonBridge:
    """The bridge to a game's own Python, and the way from Python to the learner's bot."""

    def __init__(self, game: Game) -> None:
        from sim.jit.numba_internals import NATIVE_BOT  # numba is slow to import.

        self.calls = CheckedCalls(game, [])
        self.operate = Linker({}, {**self.calls.hooks, clear: renew}).link(operate)
        self.state, self.rules, _, _, self.luck = map(slot_of, bridge_records(game))
        self.order = slot_of(order_record(game.players[1], has_trace=False))
        self.moves, self.trace = blank(Moves), blank(widened(Trace, game.players[1]))
        self.known_rules: tuple[bytes, Any] = b"", None
        self.packed_rules: tuple[Any, bytes] = None, b""
        self.raised: BaseException | None = None
        self.callback = NATIVE_BOT(self.answer)  # An address is good only while its callback lives.
        self.address = ctypes.cast(self.callback, ctypes.c_void_p).value or 0

    def answer(self, _: Any, __: int, state: int, rules: int, moves: int, *others: int) -> int:
        from sim.jit.numba_internals import DONE, RAISED

        try:
            if (words := ctypes.string_at(rules, 8 * self.rules.words)) != self.known_rules[0]:
                self.known_rules = words, frozen(unpack(self.rules, words), self.rules)
            slots, places = (self.state, self.order, self.luck), (state, *others)
            records = [
                unpack(slot, ctypes.string_at(place, 8 * slot.words))
                for slot, place in zip(slots, places, strict=True)
            ]
            operation = records[1].operation
            order = SimpleNamespace(**vars(records[1]), trace=self.trace)
            self.operate(records[0], self.known_rules[1], self.moves, order, records[2])
            if operation == Operation.LIST:
                listed = [self.moves.count, *self.moves.move[: self.moves.count]]
                (ctypes.c_int64 * len(listed)).from_address(moves)[:] = listed
                return DONE
            for changed in (1,) if operation in (Operation.SCORE, Operation.TAKE) else (0, 2):
                words = pack(slots[changed], records[changed])
                ctypes.memmove(places[changed], words, len(words))
        except BaseException as error:  # ctypes would print it, and go on.
            self.raised = error
            return RAISED
        return DONE

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Surround compiled code that uses this bridge, and raise what the game raised."""
        with ONE_AT_A_TIME, python_watched(lambda: self.calls.calls):
            try:
                yield
            except Exception as error:
                raised, self.raised = self.raised, None
                raise raised or error from None

    def choose(self, chooser: int, state: Any, rules: Any, moves: Any, knobs: Any, rng: Any) -> int:
        """Call the learner's compiled bot with Python's objects."""
        from sim.jit.numba_internals import DONE, NATIVE_BOT

        if rules is not self.packed_rules[0]:
            self.packed_rules = rules, pack(self.rules, rules)
        listed = (ctypes.c_int64 * (moves.count + 1))(moves.count, *moves.move[: moves.count])
        head = ctypes.create_string_buffer(pack(slot_of(Learned), knobs))
        records = pack(self.state, state), self.packed_rules[1], listed, head, packed(rng)
        move, error = ctypes.c_int64(), ctypes.c_void_p()
        heap.own_heap()
        if NATIVE_BOT(chooser)(move, ctypes.addressof(error), *records) != DONE:
            raised, self.raised = self.raised, None
            raise raised or RuntimeError("the learner failed")
        copy_record(knobs.notes, unpack(slot_of(Notes), head.raw[: 8 * slot_of(Notes).words]))
        return move.value
