"""A game, its rules and its bots, bound to the play loop and ready to play."""

import copy
import hashlib
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from sim.kernel import hooks, loop, referee
from sim.kernel.chance import Rng
from sim.kernel.errors import CannotCompile, PlayError
from sim.kernel.game import Function, Game
from sim.kernel.linking import Linker, code_hash
from sim.kernel.moves import Moves
from sim.kernel.players import Player, line_up_of, records_of, widest, with_rollouts
from sim.kernel.records import layout, new
from sim.kernel.rows import GameRow, MarketRow, RoundRow, Rows, SeatRow
from sim.kernel.trace import MAX_GOODS, MAX_ITEMS, Pick

REFEREE: dict[Function, Function] = {loop.decide: referee.decide, loop.inspect: referee.inspect}
SECONDS_TO_FIND_A_LINE = 30  # Uncompiled, a search may take hours to reach its fault again.


class Stopped(Exception):
    """The stop flag went up before the last game was played."""


class Match:
    """Any number of threads may `play` at once. Every build plays the same games.

    A `checked` build tests bounds and division and has a referee. One that is not `compiled` is
    thousands of times slower, and gives a debugger and line numbers. `overrides` puts Python
    functions in the place of hooks there.
    """

    repeats = 1  # Games running that have the same deal.
    counts_kinds = False  # Of move, in traced games.

    def __init__(
        self,
        game: Game,
        rules: Any,
        players: Sequence[Player],
        *,
        compiled: bool = True,
        checked: bool = False,
        on_compile: Callable[[], None] = lambda: None,
        overrides: Mapping[Function, Function] | None = None,
    ) -> None:
        self.game, self.compiled, self.checked = game, compiled, checked
        self.stop = np.zeros(1, np.int64)
        self.records = records_of(game, players)
        self.address_of = {bot: index for index, bot in enumerate(self.records)}
        self.set_up(rules, players)
        swaps = hooks.parts_of(game) | (REFEREE if checked else {})
        try:
            self.loop = self.compile(swaps, on_compile) if compiled else self.link(swaps, overrides)
        except CannotCompile:  # Python names a slip, such as a misspelt field, better than numba.
            alone = np.arange(len(players))[:, None].repeat(rules[0].players, axis=1)
            self.play_uncompiled(0, 0, alone, traced=True)
            raise

    def set_up(self, rules: Any, players: Sequence[Player]) -> None:
        self.rules, self.players = rules, players
        self.goods, self.items = len(self.game.goods(rules[0])), len(self.game.items(rules[0]))
        if self.goods > MAX_GOODS or self.items > MAX_ITEMS:
            raise PlayError(f"a game may name at most {MAX_GOODS} goods and {MAX_ITEMS} items")
        self.rounds_expected = 64.0
        self.line_up = line_up_of(players, self.records, self.address_of, self.stop)
        self.widest = widest(players, self.records)

    def varied(self, rules: Any, players: Sequence[Player]) -> "Match":
        """With other rules, knobs or some of the same bots. It shares the build and `halt`."""
        other = copy.copy(self)
        other.set_up(rules, players)
        return other

    def halt(self) -> None:
        """From any thread: every `play` raises `Stopped`, once its game in progress ends."""
        self.stop[0] = True

    def compile(self, swaps: Mapping[Function, Function], hear: Callable[[], None]) -> Function:
        from sim.kernel.compiler import build  # numba is slow to import.

        for bot in self.address_of:
            records = self.game.state, self.game.rules, Moves, self.records[bot], Rng
            examples = [new(record)[0] for record in records]
            self.address_of[bot] = build(
                bot.choose, swaps, examples, is_bot=True, checked=self.checked, on_compile=hear
            ).address
        self.set_up(self.rules, self.players)
        arguments = self.arguments(0, 0, np.zeros((0, self.rules[0].players), np.int64), False)
        return build(
            loop.play_games, swaps, arguments, is_bot=False, checked=self.checked, on_compile=hear
        ).call

    def link(
        self, swaps: Mapping[Function, Function], overrides: Mapping[Function, Function] | None
    ) -> Function:
        def call_bot(index: int, state: Any, rules: Any, moves: Any, words: Any, rng: Rng) -> Any:
            choose, knobs = bots[index]
            return choose(state, rules, moves, np.frombuffer(words, knobs, 1)[0], rng)

        calls: dict[Function, Function] = {hooks.call_bot: call_bot}
        bots = [
            (Linker(swaps, calls).link(bot.choose), layout(knobs))
            for bot, knobs in self.records.items()
        ]
        linked: Function = Linker(swaps, calls | dict(overrides or {})).link(loop.play_games)
        return linked

    def arguments(self, seed: int, first: int, seating: Any, traced: bool) -> tuple[Any, ...]:
        games, seats = seating.shape
        job = new(loop.Job)
        job[0].seed, job[0].first, job[0].traced, job[0].goods = seed, first, traced, self.goods
        job[0].repeats = self.repeats
        rounds = int(games * self.rounds_expected) if traced else 0
        rows = Rows(
            games=new(GameRow, games),
            seats=new(SeatRow, games, seats),
            items=new(Pick, games if traced else 0, seats, self.items),
            rounds=new(RoundRow, rounds * seats),
            market=new(MarketRow, rounds * self.goods),
            game_columns=new(self.game.game_columns, games),
            seat_columns=new(self.game.seat_columns, games, seats),
            kinds=new(Pick, games * (traced and self.counts_kinds), max(self.game.kinds) + 1),
        )
        line_up = self.line_up._replace(seating=seating)
        knobs = np.zeros((seats + 1, self.widest), np.int64)  # And the referee's copy.
        play = new(loop.play_record(self.game.state))
        return job, self.rules, line_up, play, knobs, rows, self.stop

    def play(self, seed: int, first: int, seating: Any, *, traced: bool = False) -> Rows:
        """Play games `first`, `first + 1`, ... Each row of `seating` gives each seat's player."""
        seating = np.array(seating, np.int64, order="C")
        if seating.shape[1:] != (self.rules[0].players,) or not (
            (seating >= 0).all() and (seating < len(self.players)).all()
        ):
            raise ValueError("the seating must name one of the players for every seat")
        while True:
            arguments = self.arguments(seed, first, seating, traced)
            job, rows = arguments[0][0], arguments[5]
            try:
                self.loop(*arguments)
            except Exception as error:
                raise self.fault(error, seed, job.game, seating[job.game - first], traced) from (
                    error
                )
            if self.stop[0]:
                raise Stopped
            if job.round_rows <= len(rows.rounds):
                rounds, market = rows.rounds[: job.round_rows], rows.market[: job.market_rows]
                return rows._replace(rounds=rounds, market=market)  # type: ignore[no-any-return]
            self.rounds_expected = 1.25 * job.round_rows / seating.size + 1

    def play_uncompiled(self, seed: int, first: int, seating: Any, *, traced: bool) -> None:
        """For the sake of what it may raise."""
        plain = Match(self.game, self.rules, self.players, compiled=False, checked=self.checked)
        plain.repeats = self.repeats
        patience = threading.Timer(SECONDS_TO_FIND_A_LINE, plain.halt)
        patience.daemon = True
        patience.start()
        try:
            with suppress(Stopped):
                plain.play(seed, first, seating, traced=traced)
        finally:
            patience.cancel()

    def fault(self, error: Exception, seed: int, game: int, table: Any, traced: bool) -> PlayError:
        """Compiled code has no traceback, so play that game again uncompiled to find the line."""
        if self.compiled:
            try:
                self.play_uncompiled(seed, game, [table], traced=traced)
            except PlayError as located:
                return located
        frames = traceback.extract_tb(error.__traceback__)
        kernel = Path(__file__).parent
        outside = [frame for frame in frames if not Path(frame.filename).is_relative_to(kernel)]
        place = f" ({outside[-1].filename}, line {outside[-1].lineno})" if outside else ""
        bots = ", ".join(self.players[index].bot.name for index in table)
        return PlayError(
            f"{self.game.name} failed in game {game} of seed {seed}, between {bots}: "
            f"{str(error) or type(error).__name__}{place}"
        )


def code_of(game: Game, players: Sequence[Player]) -> str:
    """A hash of all the compiled code that decides how a game goes and what is noted of it."""
    swaps = hooks.parts_of(game)
    bots = dict.fromkeys(player.bot.choose for player in with_rollouts(players))
    parts = [code_hash(entry, swaps) for entry in (loop.play_games, *bots)]
    parts += [player.rollout.knobs.tobytes().hex() for player in players if player.rollout]
    records = [
        layout(record).descr for record in (game.state, game.game_columns, game.seat_columns)
    ]
    return hashlib.sha256(repr((parts, records, list(game.endings))).encode()).hexdigest()[:16]


def derived_of(game: Game, rules: Any) -> str:
    """`derive`, `goods` and `items` are ordinary Python, so they are known by what they make."""
    names = game.goods(rules[0]), game.items(rules[0])
    return hashlib.sha256(repr(names).encode() + rules.tobytes()).hexdigest()[:16]
