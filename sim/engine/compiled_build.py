"""The compiled build of a game and its bots. A bot that cannot be compiled is called as Python."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine.bridge import PythonBridge, bridge_records, operate
from sim.engine.lineup import (
    OUTSIDER,
    Links,
    Player,
    learns,
    line_up_of,
    records_of,
    searches,
    with_helpers,
)
from sim.engine.loop import OUTSIDE, LineUp
from sim.engine.python_calls import ONE_AT_A_TIME, CheckedCalls
from sim.engine.watchdog import python_watched, watched
from sim.jit import hooks
from sim.jit.translate import heap
from sim.jit.translate.bailing import Bail, Reason
from sim.jit.translate.program import Program, program_of, programs_of
from sim.kernel.chance import Rng
from sim.kernel.game import Bot, Function, Game
from sim.kernel.moves import Moves
from sim.mistakes import CannotCompile, Mistake
from sim.records.operations import new
from sim.records.packing import blank, pack, unpack
from sim.records.slots import slot_of
from sim.system.origins import is_shipped, unjitted


class Translation:
    """A user's game and bots, translated for numba. A sure mistake, such as a typo, raises.

    `refusal` says why the game cannot be compiled, and `slow` why a bot cannot.
    """

    def __init__(self, game: Game, players: Sequence[Player]) -> None:
        self.parts: dict[Function, Program] = {}
        self.bots: dict[Bot, Program] = {}
        self.slow: dict[Bot, Mistake] = {}
        self.refusal: Mistake | None = None
        try:
            self.parts = programs_of(game)
        except CannotCompile as refusal:
            self.refusal = refusal.mistake
        for bot in dict.fromkeys(player.bot for player in with_helpers(players)):
            if not (is_shipped(unjitted(bot.choose)) or searches(bot) or bot is OUTSIDER.bot):
                try:
                    self.bots[bot] = program_of(game, bot)
                except CannotCompile as refusal:
                    self.slow[bot] = refusal.mistake

    @property
    def is_users(self) -> bool:
        """Tell whether any of the code is a user's."""
        return bool(self.parts or self.bots or self.slow or self.refusal)

    @property
    def programs(self) -> list[Program]:
        return [*self.parts.values(), *self.bots.values()]

    def mistake_in(self, bail: Bail) -> Mistake:
        """Explain why compiled code gave a game up."""
        name, digest = bail.args or ("ERROR", "")
        origins = {k: v for program in self.programs for k, v in program.origins().items()}
        function, place = origins.get(digest, ("it", None))
        what, cure = Reason[name].value
        return Mistake(f"{function} {what}", place, cure)


def slow_lines(game: str, translation: Translation) -> list[str]:
    """Say why a game, or else any of its bots, cannot be compiled, and what would make it fast."""
    slow_bots = {bot.name: why for bot, why in translation.slow.items()}
    slow = {game: translation.refusal} if translation.refusal else slow_bots
    return [
        f"{name} cannot be compiled, so it plays slowly, as Python. {one_line(why)}"
        for name, why in slow.items()
    ]


def slow_games(why: Mistake) -> str:
    return f"Some games are played slowly, as Python. {one_line(why)}"


def one_line(why: Mistake) -> str:
    return f"{why.heading}. {why.cure}".strip()


def ask_bot(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> Any:
    return hooks.choose(state, rules, moves, knobs, rng)


class CompiledBuild:
    """The machine code of a game and its bots. It calls back to Python for a `slow` bot."""

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        translation: Translation,
        stop: Any,
        *,
        checked: bool = False,
        on_compile: Callable[[], None] = lambda: None,
    ) -> None:
        self.game, self.records, self.translation = game, records_of(game, players), translation
        self.stop, self.checked, self.on_compile = stop, checked, on_compile
        self.addresses: dict[Bot, int] = {OUTSIDER.bot: OUTSIDE}
        self.calls: dict[Bot, Function] = {}
        self.callbacks: list[object] = []  # An address is good only while its callback lives.
        self.raised: BaseException | None = None
        self.rules: Any = None  # As Python objects, for the slow bots.
        self.answers, self.is_asking = 0, False
        for bot in (bot for bot in self.records if bot is not OUTSIDER.bot):
            self.addresses[bot] = self.address_of(bot)

    def compiled(self, entry: Function, examples: Sequence[Any], swaps: Any = None) -> Function:
        """Compile one of the engine's loops for this game."""
        return self.build(entry, examples, self.translation.parts, swaps or {}).call  # type: ignore[no-any-return]

    def line_up(self, players: Sequence[Player]) -> LineUp:
        bridge = self.bridge if self.has_learner else 0
        links = Links(self.game, self.addresses.__getitem__, self.stop, bridge)
        return line_up_of(players, self.records, links)

    @property
    def has_learner(self) -> bool:
        return any(map(learns, self.records))

    @cached_property
    def bridge(self) -> int:
        """The address at which the learner reaches the game."""
        if self.translation.refusal:
            return self.python_bridge.address
        examples = [new(record)[0] for record in bridge_records(self.game)]
        return int(self.build(operate, examples, self.translation.parts, {}).address)

    @cached_property
    def python_bridge(self) -> PythonBridge:
        return PythonBridge(self.game)

    def knob_rows(self, seats: int) -> Any:
        """Make room for each seat's knobs, as words, and for the referee's copy."""
        words = max(slot_of(record).words for record in self.records.values())
        return np.zeros((seats + 1, words), np.int64)

    def build(self, entry: Function, examples: Sequence[Any], programs: Any, swaps: Any) -> Any:
        from sim.jit.build import build, check_calling_convention  # numba is slow to import.

        check_calling_convention()
        shipped = {
            h: p for h, p in hooks.parts_of(self.game).items() if h not in self.translation.parts
        }
        is_bot = entry in (ask_bot, operate) or any(entry is bot.choose for bot in self.records)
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
        from sim.jit.numba_internals import DONE, NATIVE_BOT, RAISED

        ask = CheckedCalls(self.game, [bot.choose]).checked_bot(bot.choose, bot.knobs)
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
                for slot, record, address in zip(
                    (knobs, rng), changing, addresses[3:], strict=True
                ):
                    if slot.items:
                        ctypes.memmove(address, pack(slot, record), 8 * slot.words)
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
        """Wrap a call to compiled code: watch for a hang, and raise whatever a slow bot raised."""
        with ExitStack() as held:
            words = heap.own_heap()
            if self.translation.programs:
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
