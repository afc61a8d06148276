"""A game, its rules and its bots, bound to the play loop and ready to play."""

import copy
import hashlib
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from typing import Any

import numpy as np

from sim.kernel import hooks, loop, referee
from sim.kernel.cast import Cast
from sim.kernel.errors import GameFault, PlayError
from sim.kernel.game import Function, Game
from sim.kernel.linking import Linker, code_hash
from sim.kernel.mistakes import CannotCompile, blaming, mistake_of
from sim.kernel.players import Player, line_up_of, records_of, widest, with_rollouts
from sim.kernel.records import layout, new
from sim.kernel.rows import MarketRow, RoundRow, Rows, blank_rows
from sim.kernel.trace import MAX_GOODS, MAX_ITEMS, Pick

REFEREE: dict[Function, Function] = {loop.decide: referee.decide, loop.inspect: referee.inspect}
SECONDS_TO_FIND_A_LINE = 30  # Uncompiled, a search may take hours to reach its fault again.
ONE_AT_A_TIME = threading.RLock()  # A bot in Python gains nothing by threads, and may fear them.


class Stopped(Exception):
    """The stop flag went up before the last game was played."""


class Match:
    """Any number of threads may `play` at once. Every build plays the same games.

    A `checked` build tests bounds and division and has a referee. One that is not `compiled` is
    thousands of times slower, and gives a debugger and line numbers.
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
        stop: Any = None,
    ) -> None:
        self.game, self.compiled, self.checked = game, compiled, checked
        self.stop = np.zeros(1, np.int64) if stop is None else stop
        self.cast = Cast(game, players, ())
        self.set_up(rules, players)
        try:
            self.loop = self.compile(on_compile) if compiled else self.link()
        except CannotCompile:  # Python names a slip, such as a misspelt field, better than numba.
            alone = np.arange(len(players))[:, None].repeat(rules[0].players, axis=1)
            try:
                self.play_uncompiled(0, 0, alone, traced=True)
            except GameFault as fault:  # Which is in none of the caller's games.
                raise PlayError(str(fault)) from None
            raise

    def set_up(self, rules: Any, players: Sequence[Player]) -> None:
        self.rules, self.players = rules, players
        self.goods, self.items = len(self.game.goods(rules[0])), len(self.game.items(rules[0]))
        if self.goods > MAX_GOODS or self.items > MAX_ITEMS:
            raise PlayError(f"a game may name at most {MAX_GOODS} goods and {MAX_ITEMS} items")
        self.rounds_expected = 64.0
        self.line_up = line_up_of(players, self.cast.records, self.cast.addresses, self.stop)
        self.widest = widest(players, self.cast.records)

    def varied(self, rules: Any, players: Sequence[Player]) -> "Match":
        """With other rules, knobs or some of the same bots. It shares the build and `halt`."""
        other = copy.copy(self)
        other.set_up(rules, players)
        return other

    def halt(self) -> None:
        """From any thread: every `play` raises `Stopped`, once its game in progress ends."""
        self.stop[0] = True

    def compile(self, hear: Callable[[], None]) -> Function:
        from sim.kernel.compiler import build  # numba is slow to import.

        game, players, checked = self.game, self.players, self.checked
        swaps = hooks.parts_of(game) | (REFEREE if checked else {})
        examples = self.arguments(0, 0, np.zeros((0, self.rules[0].players), np.int64), False)
        made = build(
            loop.play_games, swaps, examples, is_bot=False, checked=checked, on_compile=hear
        )
        self.cast = Cast(game, players, records_of(game, players), checked=checked, on_compile=hear)
        self.set_up(self.rules, players)
        return made.call

    def link(self) -> Function:
        linker = Linker(REFEREE if self.checked else {}, self.cast.linker().verbatim)
        linked: Function = linker.link(loop.play_games)
        return linked

    def arguments(self, seed: int, first: int, seating: Any, traced: bool) -> tuple[Any, ...]:
        games, seats = seating.shape
        job = new(loop.Job)
        job[0].seed, job[0].first, job[0].traced, job[0].goods = seed, first, traced, self.goods
        job[0].repeats = self.repeats
        rows = blank_rows(self.game, games, seats)
        if traced:
            rounds = int(games * self.rounds_expected)
            rows = rows._replace(
                items=new(Pick, games, seats, self.items),
                rounds=new(RoundRow, rounds * seats),
                market=new(MarketRow, rounds * self.goods),
                kinds=new(Pick, games * self.counts_kinds, max(self.game.kinds) + 1),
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
                self.run(arguments)
            except (Exception, SystemExit) as error:
                table = seating[job.game - first]
                raise self.fault(error, seed, job.game, table, traced) from error
            if self.stop[0]:
                raise Stopped
            if job.round_rows <= len(rows.rounds):
                rounds, market = rows.rounds[: job.round_rows], rows.market[: job.market_rows]
                return rows._replace(rounds=rounds, market=market)  # type: ignore[no-any-return]
            self.rounds_expected = 1.25 * job.round_rows / seating.size + 1

    def run(self, arguments: tuple[Any, ...]) -> None:
        with ONE_AT_A_TIME if self.cast.slow else nullcontext():
            try:
                self.loop(*arguments)
            except Exception as error:
                raise self.cast.cause_of(error) from None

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

    def fault(
        self, error: BaseException, seed: int, game: int, table: Any, traced: bool
    ) -> PlayError:
        """Compiled code has no traceback, so play that game again uncompiled to find the line."""
        mistake = mistake_of(error)
        if self.compiled and not mistake.place:
            try:
                self.play_uncompiled(seed, game, [table], traced=traced)
            except PlayError as located:
                return located
        bots = ", ".join(self.players[index].bot.name for index in table)
        fault = GameFault(
            f"{self.game.name} failed in game {game} of seed {seed}, between {bots}: "
            f"{mistake.what}{f' ({mistake.place})' if mistake.place else ''}"
        )
        fault.number = int(game)
        return fault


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
    with blaming():
        names = game.goods(rules[0]), game.items(rules[0])
    return hashlib.sha256(repr(names).encode() + rules.tobytes()).hexdigest()[:16]
