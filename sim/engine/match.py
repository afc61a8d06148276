"""A game, its rules and its bots, bound to the play loop and ready to play."""

import copy
import hashlib
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from sim.engine import loop
from sim.engine.compiled_build import CompiledBuild, Translation
from sim.engine.lineup import OUTSIDER, Player, knowing_items, taking_kinds, with_helpers
from sim.engine.python_build import PythonBuild, python_rules
from sim.engine.python_calls import ONE_AT_A_TIME
from sim.engine.rows import MarketRow, RoundRow, Rows, blank_rows, rows_from
from sim.errors import GameFault, PlayError
from sim.jit import hooks
from sim.jit.link import code_hash, members_hash
from sim.jit.translate.bailing import Bail
from sim.kernel.game import Bot, Function, Game
from sim.kernel.trace import MAX_GOODS, MAX_ITEMS, Pick
from sim.mistakes import CannotCompile, Mistake, blaming, mistake_of
from sim.records.operations import layout, new

LONG_PLAY = 2  # Seconds under one set of rules, after which a user's game is compiled for them.
SECONDS_TO_FIND_A_LINE = 30  # As Python, a search may take hours to reach its fault again.


class Stopped(Exception):
    """The stop flag went up before the last game was played."""


class Builds:
    """The two builds of one game and its bots. Each is made when it is first needed."""

    def __init__(
        self, game: Game, players: Sequence[Player], stop: Any, checked: bool = False
    ) -> None:
        self.game, self.players, self.stop, self.checked = game, players, stop, checked
        self.on_compile: Callable[[], None] = lambda: None
        self.loop: Function | None = None
        self.python_seconds = self.bail_seconds = 0.0  # Spent so far; and on games given up.
        self.on_bail: Callable[[Mistake], None] = lambda _: None

    @cached_property
    def translation(self) -> Translation:
        return Translation(self.game, self.players)

    @cached_property
    def python(self) -> PythonBuild:
        return PythonBuild(self.game, self.players, self.stop)

    @cached_property
    def compiled(self) -> CompiledBuild:
        """Give the compiled build. Ask for it only if the translation has no refusal."""
        options: Any = {"checked": self.checked, "on_compile": self.on_compile}
        return CompiledBuild(self.game, self.players, self.translation, self.stop, **options)


class Match:
    """Plays games, from any number of threads at once. Every build plays the same games.

    Until it is `compiled`, or where the game cannot be, it plays as Python: some tens of times
    slower, but at once. A `checked` build has a referee, and tests shipped code's indices too.
    """

    repeats = 1  # Games in a row that have the same deal.
    counts_kinds = False  # Whether traced games count the kinds of move offered and taken.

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
        self.game, self.stop = game, np.zeros(1, np.int64) if stop is None else stop
        self.builds = Builds(game, players, self.stop, checked)
        self.set_up(rules, players)
        if compiled:
            self.compile(on_compile)

    def set_up(self, rules: Any, players: Sequence[Player]) -> None:
        self.rules, self.players = rules, knowing_items(self.game, rules, players)
        self.goods, self.items = len(self.game.goods(rules[0])), len(self.game.items(rules[0]))
        if self.goods > MAX_GOODS or self.items > MAX_ITEMS:
            raise PlayError(f"a game may name at most {MAX_GOODS} goods and {MAX_ITEMS} items")
        self.rounds_expected, self.compiled_seconds = 64.0, 0.0
        self.own_loop: Function | None = None  # For these rules alone. It plays the same games.
        for worked_out in ("python_rules", "line_up"):
            vars(self).pop(worked_out, None)

    def varied(self, rules: Any, players: Sequence[Player]) -> "Match":
        """Copy the match with other rules, knobs or fewer bots, sharing its builds and `halt`."""
        other = copy.copy(self)
        other.set_up(rules, players)
        return other

    def halt(self) -> None:
        """Make every `play` raise `Stopped` once its present game ends. Any thread may call it."""
        self.stop[0] = True

    @property
    def is_compiled(self) -> bool:
        return self.builds.loop is not None

    @property
    def is_quick(self) -> bool:
        """Tell whether no Python is called in play."""
        return self.is_compiled and not self.slow

    @property
    def slow(self) -> Collection[Bot]:
        """Give the bots that must play as Python: all of them, if the game cannot be compiled."""
        translation = self.builds.translation
        if translation.refusal:
            return [player.bot for player in with_helpers(self.players)]
        return translation.slow

    @cached_property
    def python_rules(self) -> Any:
        return python_rules(self.game, self.rules)

    @cached_property
    def line_up(self) -> loop.LineUp:
        return self.builds.compiled.line_up(self.players)

    def compile(self, on_compile: Callable[[], None]) -> None:
        builds, translation = self.builds, self.builds.translation
        if self.is_compiled or translation.refusal:
            return
        builds.on_compile = on_compile
        try:
            seating = np.zeros((0, self.rules[0].players), np.int64)
            blank = self.job(0, 0, False), seating, self.blank(seating, False)
            examples = self.varied(self.rules, [OUTSIDER]).arguments(*blank)
            builds.loop = builds.compiled.compiled(loop.play_games, examples)
        except CannotCompile as refusal:
            if not translation.parts:
                raise
            translation.refusal = refusal.mistake

    def job(self, seed: int, first: int, traced: bool) -> Any:
        job = loop.new_job(seed, first, self.repeats)
        job["traced"], job["goods"], job["is_refereed"] = traced, self.goods, self.builds.checked
        job["items"] = self.items, taking_kinds(self.game)
        return job

    def blank(self, seating: Any, traced: bool) -> Rows:
        games, seats = seating.shape
        rows, rounds = blank_rows(self.game, games, seats), int(games * self.rounds_expected)
        if not traced:
            return rows
        return rows._replace(
            items=new(Pick, games, seats, self.items),
            rounds=new(RoundRow, rounds * seats),
            market=new(MarketRow, rounds * self.goods),
            kinds=new(Pick, games * self.counts_kinds, max(self.game.kinds) + 1),
        )

    def arguments(self, job: Any, seating: Any, rows: Rows) -> tuple[Any, ...]:
        line_up = self.line_up._replace(seating=seating)
        return self.builds.compiled.arguments(job, self.rules, line_up, rows)

    def play(self, seed: int, first: int, seating: Any, *, traced: bool = False) -> Rows:
        """Play games `first`, `first + 1`, ... Each row of `seating` gives each seat's player."""
        seating = np.array(seating, np.int64, order="C")
        if seating.shape[1:] != (self.rules[0].players,) or not (
            (seating >= 0).all() and (seating < len(self.players)).all()
        ):
            raise ValueError("the seating must name one of the players for every seat")
        while True:
            job, rows = self.job(seed, first, traced), self.blank(seating, traced)
            self.fill(job, seating, rows, compiled=self.is_compiled)
            if job[0].round_rows <= len(rows.rounds):
                rounds, market = rows.rounds[: job[0].round_rows], rows.market[: job[0].market_rows]
                return rows._replace(rounds=rounds, market=market)
            self.rounds_expected = 1.25 * job[0].round_rows / seating.size + 1

    def trail(self, seed: int, number: int, table: Any, *, compiled: bool) -> tuple[int, Rows]:
        """Play one game, and give a hash of all its moves and positions, and its rows."""
        seating, job = np.array([table], np.int64), self.job(seed, number, True)
        job[0].leaves_trail, rows = True, self.blank(seating, True)
        self.fill(job, seating, rows, compiled=compiled)
        return int(job[0].trail), rows

    def fill(self, job: Any, seating: Any, rows: Rows, *, compiled: bool) -> None:
        first = int(job[0].first)
        try:
            (self.fill_compiled if compiled else self.fill_as_python)(job, seating, rows)
        except (Exception, SystemExit) as error:
            raise self.fault(error, job[0], seating[job[0].game - first]) from error
        if self.stop[0]:
            raise Stopped

    def fill_as_python(self, job: Any, seating: Any, rows: Rows) -> float:
        """Play as Python, and give the seconds that it took."""
        with ONE_AT_A_TIME:
            python, rules, began = self.builds.python, self.python_rules, time.perf_counter()
            python.play_games(job, rules, self.players, seating, rows)
            self.builds.python_seconds += (seconds := time.perf_counter() - began)
        return seconds

    def fill_compiled(self, job: Any, seating: Any, rows: Rows) -> None:
        """Play compiled. A game that is given up is played as Python, and the rest go on."""
        builds, progress = self.builds, job[0]
        assert builds.loop
        if self.compiled_seconds > LONG_PLAY and builds.compiled.is_users and not self.own_loop:
            self.own_loop = builds.compiled.loop_for(self.rules, self.arguments(job, seating, rows))
        while True:
            try:
                began = time.thread_time()
                with builds.compiled.in_play(lambda: self.python_rules):
                    (self.own_loop or builds.loop)(*self.arguments(job, seating, rows))
                self.compiled_seconds += time.thread_time() - began
                return
            except Bail as bail:
                done, cause = progress.game - progress.first, bail
            seating, rows = seating[done:], rows_from(rows, done)
            loop.forget_game(progress, rows)
            builds.bail_seconds += self.fill_as_python(job, seating[:1], rows)
            builds.on_bail(builds.translation.mistake_in(cause))
            seating, rows, progress.first = seating[1:], rows_from(rows, 1), progress.first + 1

    def fault(self, error: BaseException, job: Any, table: Any) -> PlayError:
        """Make the error for a failed game, replaying it as Python if its line is not known."""
        mistake = mistake_of(error)
        if not mistake.place and not self.stop[0]:
            with suppress(Stopped):
                mistake = self.located(job, table) or mistake
        bots = ", ".join(self.players[index].bot.name for index in table)
        shown_by = f"It shows in game {job.game} of seed {job.seed}, between {bots}."
        fault = GameFault(mistake._replace(shown_by=shown_by))
        fault.number = int(job.game)
        return fault

    def located(self, job: Any, table: Any) -> Mistake | None:
        stop, seating = np.zeros(1, np.int64), np.array([table])
        python = PythonBuild(self.game, self.players, stop)
        python.parts.is_wary = True
        patience = threading.Timer(SECONDS_TO_FIND_A_LINE, stop.fill, [1])
        patience.daemon = True
        patience.start()
        again, rows = self.job(job.seed, job.game, job.traced), self.blank(seating, job.traced)
        try:
            with ONE_AT_A_TIME:
                python.play_games(again, self.python_rules, self.players, seating, rows)
        except (Exception, SystemExit) as error:
            return mistake_of(error)
        finally:
            patience.cancel()
        return None


def code_of(game: Game, players: Sequence[Player]) -> str:
    """Hash all the code that decides how a game goes and what is noted of it."""
    swaps = hooks.parts_of(game)
    bots = dict.fromkeys(player.bot for player in with_helpers(players))
    parts = [code_hash(entry, swaps) for entry in (loop.play_games, *(bot.choose for bot in bots))]
    helpers = (helper for p in with_helpers(players) for helper in (p.rollout, p.base) if helper)
    parts += [helper.knobs.tobytes().hex() for helper in helpers]
    records = [*game.records, *(bot.knobs for bot in bots)]
    parts += [members_hash(records), *(repr(layout(record).descr) for record in records)]
    parts.append(str(taking_kinds(game)))
    return hashlib.sha256(repr((parts, list(game.endings), game.goal)).encode()).hexdigest()[:16]


def derived_of(game: Game, rules: Any) -> str:
    """Hash what `derive`, `goods` and `items` make, since their code is not hashed."""
    with blaming():
        names = game.goods(rules[0]), game.items(rules[0])
    return hashlib.sha256(repr(names).encode() + rules.tobytes()).hexdigest()[:16]
