"""The bots of a compiled build, each at an address: compiled, or as the Python that they are."""

import ctypes
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from sim.kernel import hooks
from sim.kernel.chance import Rng
from sim.kernel.game import Bot, Function, Game
from sim.kernel.loop import OUTSIDE
from sim.kernel.mistakes import CannotCompile
from sim.kernel.moves import Moves
from sim.kernel.packing import blank, pack, unpack
from sim.kernel.players import OUTSIDER, Player, records_of
from sim.kernel.python.parts import Parts
from sim.kernel.records import new
from sim.kernel.slots import slot_of
from sim.kernel.translate import heap
from sim.kernel.translation import Translation
from sim.kernel.watchdog import python_watched, watched

# numba's own convention: a status, from places for the result and for an error, and the records.
NATIVE_BOT = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 6)
DONE, RAISED = 0, -1
ONE_AT_A_TIME = threading.RLock()  # Python gains nothing by threads, and a user's may fear them.


def ask_bot(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> Any:
    return hooks.choose(state, rules, moves, knobs, rng)


class Cast:
    """Compiled code calls back to a bot that is `slow`, which is given Python objects."""

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        translation: Translation,
        *,
        checked: bool = False,
        on_compile: Callable[[], None] = lambda: None,
    ) -> None:
        self.game, self.records, self.translation = game, records_of(game, players), translation
        self.checked, self.on_compile = checked, on_compile
        self.addresses: dict[Bot, int] = {OUTSIDER.bot: OUTSIDE}
        self.calls: dict[Bot, Function] = {}
        self.callbacks: list[object] = []  # An address is good only while its callback lives.
        self.raised: BaseException | None = None
        self.rules: Any = None  # As Python objects, for the slow bots.
        self.answers, self.is_asking = 0, False
        for bot in (bot for bot in self.records if bot is not OUTSIDER.bot):
            self.addresses[bot] = self.address_of(bot)

    def compiled(self, entry: Function, examples: Sequence[Any], swaps: Any = None) -> Function:
        """One of the kernel's loops, bound to the game."""
        return self.build(entry, examples, self.translation.parts, swaps or {}).call  # type: ignore[no-any-return]

    def build(self, entry: Function, examples: Sequence[Any], programs: Any, swaps: Any) -> Any:
        from sim.kernel.compiler import build  # numba is slow to import.

        shipped = {
            h: p for h, p in hooks.parts_of(self.game).items() if h not in self.translation.parts
        }
        is_bot = entry is ask_bot or any(entry is bot.choose for bot in self.records)
        options: Any = {"is_bot": is_bot, "checked": self.checked, "on_compile": self.on_compile}
        return build(entry, shipped | swaps, programs, examples, **options)

    def address_of(self, bot: Bot) -> int:
        records = self.game.state, self.game.rules, Moves, self.records[bot], Rng
        examples, translation = [new(record)[0] for record in records], self.translation
        if bot in translation.bots and bot not in translation.slow:
            try:
                made = self.build(ask_bot, examples, {hooks.choose: translation.bots[bot]}, {})
            except CannotCompile as refusal:
                translation.slow[bot] = refusal.mistake
        elif bot not in translation.slow:
            made = self.build(bot.choose, examples, translation.parts, {})
        if bot in translation.slow:
            return self.call_back(bot)
        self.calls[bot] = made.call
        return made.address  # type: ignore[no-any-return]

    def call_back(self, bot: Bot) -> int:
        ask = Parts(self.game, [bot.choose]).checked_bot(bot.choose, bot.knobs)
        state, knobs, moves = slot_of(self.game.state), slot_of(bot.knobs), blank(Moves)
        rng, words = slot_of(Rng), ctypes.POINTER(ctypes.c_int64)

        def callback(result: Any, _: int, *addresses: int) -> int:
            try:
                self.is_asking, listed = True, ctypes.cast(addresses[2], words)
                moves.count = count = listed[0]
                moves.move[:count] = listed[1 : count + 1]
                position, *changing = (
                    unpack(slot, ctypes.string_at(addresses[place], 8 * slot.words))
                    for slot, place in ((state, 0), (knobs, 3), (rng, 4))
                )
                result[0] = ask(position, self.rules, moves, *changing)
                for slot, own, address in zip((knobs, rng), changing, addresses[3:], strict=True):
                    if slot.items:
                        ctypes.memmove(address, pack(slot, own), 8 * slot.words)
            except BaseException as error:  # ctypes would print it, and go on.
                self.raised = error
                return RAISED
            finally:
                self.answers, self.is_asking = self.answers + 1, False
            return DONE

        self.callbacks.append(pointer := NATIVE_BOT(callback))
        return ctypes.cast(pointer, ctypes.c_void_p).value or 0

    @contextmanager
    def in_play(self, python_rules: Callable[[], Any]) -> Iterator[None]:
        """Round each call to compiled code. It raises what a slow bot raised, if one did."""
        with ExitStack() as held:
            if self.translation.programs:
                words = heap.own_heap()
                held.enter_context(
                    watched(lambda: words[heap.CALLS], lambda: words.put(heap.HALT, 1))
                )
            if self.callbacks:
                held.enter_context(ONE_AT_A_TIME)
                held.enter_context(python_watched(lambda: self.answers if self.is_asking else None))
                self.rules = python_rules()
            try:
                yield
            except Exception as error:
                raised, self.raised = self.raised, None
                raise raised or error from None
