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
    is_random,
    learns,
    line_up_of,
    records_of,
    searches,
    with_helpers,
)
from sim.engine.loop import OUTSIDE, LineUp, play_games, play_record_for
from sim.engine.python_calls import ONE_AT_A_TIME, CheckedCalls
from sim.engine.referee import NO_REFEREE
from sim.engine.rows import Rows
from sim.engine.watchdog import python_watched, watched
from sim.jit import hooks, opaque
from sim.jit.translate import heap
from sim.jit.translate.bailing import Bail, Reason
from sim.jit.translate.program import Program, program_of, programs_of
from sim.kernel.chance import Rng
from sim.kernel.game import BaseRules, BaseState, Bot, Function, Game
from sim.kernel.moves import Moves
from sim.mistakes import CannotCompile, Mistake
from sim.records.operations import layout, new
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
        name, digest = bail.args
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


def compiler() -> Any:
    from sim.jit import build  # numba is slow to import.

    build.check_calling_convention()
    return build


def examples_of(parameters: Sequence[type]) -> list[Any]:
    return [0 if kind is int else new(kind)[0] for kind in parameters]


class CompiledBuild:
    """The machine code of a game and its bots. It calls back to Python for a `slow` bot.

    The fast build of a shipped game is one whole, with its hooks inlined. Otherwise the hooks are
    compiled *apart*, and the engine's code is the same for all games.
    """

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
        self.game, self.translation = game, translation
        self.is_users = bool(translation.parts)
        self.is_apart = self.is_users or (checked and not translation.refusal)
        self.is_opaque = self.is_apart and opaque.can_be_opaque(game)
        self.position: tuple[type, type] = game.state, game.rules  # As the engine's code knows it.
        if self.is_opaque:
            self.position = opaque.opaque_state(game.state), BaseRules
        self.records = records_of(game, players, self.position[0])
        self.stop, self.checked, self.on_compile = stop, checked, on_compile
        self.addresses: dict[Bot, int] = {OUTSIDER.bot: OUTSIDE}
        self.searches: dict[Bot, Function] = {}
        self.callbacks: list[object] = []  # An address is good only while its callback lives.
        self.raised: BaseException | None = None
        self.rules: Any = None  # As Python objects, for the slow bots.
        self.answers, self.is_asking = 0, False
        for bot in (bot for bot in self.records if bot is not OUTSIDER.bot):
            self.addresses[bot] = self.address_of(bot)

    def compiled(self, entry: Function, examples: Sequence[Any]) -> Function:
        """Compile one of the engine's loops for this game."""
        return self.engine(entry, examples).call  # type: ignore[no-any-return]

    def loop_for(self, rules: Any, examples: Sequence[Any]) -> Function:
        """Give a play loop whose busiest hooks are compiled again for these rules alone."""
        table = self.table.copy()
        for hook in self.translation.parts.keys() & {hooks.list_moves, hooks.play_move}:
            program = self.translation.parts[hook].with_rules(rules.tobytes())
            table[hooks.HOOKS.index(hook)] = compiler().address_of(program, lambda: None)
        return self.engine(play_games, examples, table=table).call  # type: ignore[no-any-return]

    def arguments(self, job: Any, rules: Any, line_up: LineUp, rows: Rows) -> tuple[Any, ...]:
        """Give the arguments of `play_games`, with fresh room to play in."""
        if self.is_opaque:
            of_game, of_seats = map(opaque.as_words, (rows.game_columns, rows.seat_columns))
            rows = rows._replace(game_columns=of_game, seat_columns=of_seats)
            rules = opaque.as_base_rules(rules)
        play = new(play_record_for(self.position[0], self.game.players[1]))
        return job, rules, line_up, play, self.knob_rows(line_up.seating.shape[1]), rows, self.stop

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
        examples = examples_of([*self.position, *bridge_records(self.game)[2:]])
        return int(self.engine(operate, examples, is_bot=True).address)

    @cached_property
    def python_bridge(self) -> PythonBridge:
        return PythonBridge(self.game)

    def knob_rows(self, seats: int) -> Any:
        """Make room for each seat's knobs, as words, and for the referee's copy."""
        words = max(slot_of(record).words for record in self.records.values())
        return np.zeros((seats + 1, words), np.int64)

    @cached_property
    def table(self) -> list[int]:
        """What `opaque` describes, for a game whose hooks are compiled apart."""
        return [*map(self.address_of_hook, hooks.HOOKS), layout(self.game.state).itemsize]

    def address_of_hook(self, hook: Function) -> int:
        if hook in self.translation.parts:
            return self.users(self.translation.parts[hook])
        part = hooks.parts_of(self.game)[hook]
        return 0 if part is hook else self.shipped(part, hooks.parameters_of(self.game)[hook])

    def address_of(self, bot: Bot) -> int:
        if bot in self.translation.slow:
            return self.call_back(bot)
        if bot in self.translation.bots:
            return self.users(self.translation.bots[bot])
        others = Moves, self.records[bot], Rng
        if searches(bot):
            made = self.engine(bot.choose, examples_of([*self.position, *others]), is_bot=True)
            self.searches[bot] = made.call
            return int(made.address)
        is_blind = is_random(bot) or learns(bot)  # It reads no field, so one build serves all.
        position = (BaseState, BaseRules) if is_blind else (self.game.state, self.game.rules)
        return self.shipped(bot.choose, [*position, *others], is_bot=True)

    def users(self, program: Program) -> int:
        return int(compiler().address_of(program, self.on_compile))

    def shipped(self, function: Function, parameters: Sequence[type], is_bot: bool = False) -> int:
        swaps, examples = hooks.parts_of(self.game), examples_of(parameters)
        checked = self.checked and BaseState not in parameters
        options = {"is_bot": is_bot, "checked": checked, "on_compile": self.on_compile}
        return int(compiler().build(function, swaps, (), examples, **options).address)

    def engine(
        self,
        entry: Function,
        examples: Sequence[Any],
        is_bot: bool = False,
        table: Sequence[int] = (),
    ) -> Any:
        """Build generic code that calls the hooks. For a user's game, verify and run share it."""
        swaps = {} if self.is_apart else hooks.parts_of(self.game)
        swaps |= {} if self.is_apart and entry is play_games else NO_REFEREE
        table = table or (self.table if self.is_apart else ())
        checked = self.checked and not self.is_users
        options = {"is_bot": is_bot, "checked": checked, "on_compile": self.on_compile}
        return compiler().build(entry, swaps, table, examples, **options)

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
