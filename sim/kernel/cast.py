"""The bots of a match, each at an address: compiled, or as the Python that they are."""

import ctypes
import operator
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from sim.kernel import hooks
from sim.kernel.chance import Rng
from sim.kernel.game import Bot, Function, Game
from sim.kernel.linking import Linker
from sim.kernel.loop import OUTSIDE
from sim.kernel.mistakes import CannotCompile, Mistake
from sim.kernel.moves import Moves
from sim.kernel.origins import is_shipped
from sim.kernel.players import OUTSIDER, Player, records_of, searches
from sim.kernel.records import layout, new

# numba's own convention: a status, from places for the result and for an error, and the records.
NATIVE_BOT = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 6)
DONE, RAISED = 0, -1


class Cast:
    """A user's bot that numba refuses is `slow`: compiled code calls back to it, in Python."""

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        compiled: Collection[Bot],
        *,
        checked: bool = False,
        on_compile: Callable[[], None] = lambda: None,
    ) -> None:
        self.game, self.records = game, records_of(game, players)
        self.addresses: dict[Bot, int] = {}
        self.calls: dict[int, tuple[Function, np.dtype[Any]]] = {}
        self.slow: dict[Bot, Mistake] = {}
        self.callbacks: list[object] = []  # An address is good only while its callback lives.
        self.raised: BaseException | None = None
        for index, (bot, knobs) in enumerate(self.records.items()):
            address, call = OUTSIDE if bot is OUTSIDER.bot else index, bot.choose
            if bot in compiled and bot is not OUTSIDER.bot:
                address, call = self.compile(bot, checked, on_compile)
            elif searches(bot):
                call = self.linker().link(bot.choose)
            self.addresses[bot], self.calls[address] = address, (call, layout(knobs))

    def linker(self) -> Linker:
        """For running the kernel uncompiled, with the game's own functions as they stand."""
        return Linker({}, hooks.parts_of(self.game) | {hooks.call_bot: self.call_bot})

    def call_bot(
        self, address: int, state: Any, rules: Any, moves: Any, words: Any, rng: Any
    ) -> Any:
        choose, knobs = self.calls[address]
        return choose(state, rules, moves, np.frombuffer(words, knobs, 1)[0], rng)

    def compile(self, bot: Bot, checked: bool, hear: Callable[[], None]) -> tuple[int, Function]:
        from sim.kernel.compiler import build  # numba is slow to import.

        records = self.game.state, self.game.rules, Moves, self.records[bot], Rng
        examples, swaps = [new(record)[0] for record in records], hooks.parts_of(self.game)
        try:
            made = build(bot.choose, swaps, examples, is_bot=True, checked=checked, on_compile=hear)
        except CannotCompile as refusal:
            if is_shipped(bot.choose) or searches(bot):
                raise
            self.slow[bot] = refusal.mistake
            return self.call_back(bot, records), bot.choose
        return made.address, made.call

    def call_back(self, bot: Bot, records: Sequence[type]) -> int:
        def callback(result: Any, _: int, *addresses: int) -> int:
            try:
                move = bot.choose(*map(record_at, addresses, records))
                if not hasattr(move, "__index__"):
                    raise ValueError(f"{bot.name} returned {move!r}, which is not a move")
                result[0] = operator.index(move)
            except BaseException as error:  # ctypes would print it, and go on.
                self.raised = error
                return RAISED
            return DONE

        self.callbacks.append(pointer := NATIVE_BOT(callback))
        return ctypes.cast(pointer, ctypes.c_void_p).value or 0

    def cause_of(self, error: Exception) -> BaseException:
        """What a slow bot raised, if that is why compiled code gave up."""
        raised, self.raised = self.raised, None
        return raised or error


@lru_cache(256)
def record_at(address: int, record: type) -> Any:
    memory = (ctypes.c_char * layout(record).itemsize).from_address(address)
    return np.frombuffer(memoryview(memory), layout(record))[0]
