"""One game, a move at a time. It has the same luck and bots as the game of its number in a run.

The rules run as Python, so it starts at once and a debugger works. Only a search is compiled.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np

from sim.engine import loop
from sim.engine.lineup import Player, knowing_items, words_of
from sim.engine.match import Builds
from sim.engine.python_build import PythonBuild, python_rules
from sim.engine.python_calls import CheckedCalls
from sim.engine.rows import Rows, blank_rows, write_result
from sim.jit import hooks
from sim.jit.translate.bailing import Bail
from sim.kernel.game import GAME_OVER, Function, Game
from sim.records.operations import as_numpy, as_python, copy_record, new

# A user's game is compiled for a search that imagines more, or once searching has taken longer.
MOST_SIMULATIONS, MOST_SECONDS = 200, 3


class Stepper:
    """Plays one game. Its NumPy `state` and `rules` may be read and changed between two moves.

    The game itself plays on `play.state` and `python_rules`, which are kept in step with them.
    """

    def __init__(
        self,
        game: Game,
        rules: Any,
        seated: Sequence[Player],
        on_compile: Callable[[], None] = lambda: None,
        parts: CheckedCalls | None = None,
    ) -> None:
        seated = knowing_items(game, rules, seated)
        self.game, self.seated = game, seated
        self.stop = np.zeros(1, np.int64)
        self.searchers = Builds(game, [player for player in seated if player.rollout], self.stop)
        self.searchers.on_compile = on_compile
        self.build = PythonBuild(game, seated, self.stop, parts=parts)
        self.parts, self.play = self.build.parts, self.build.play
        self.parts.is_wary = True
        self.state, self.rule_sets, self.rules = new(game.state)[0], rules, rules[0]
        self.python_rules, self.in_step = python_rules(game, rules), (b"", rules.tobytes())
        self.knobs: list[Any] = []
        self.search_seconds, self.workspaces = 0.0, dict[int, Any]()
        for index, bot in enumerate(self.build.bots):
            if any(player.rollout and player.bot is bot for player in seated):
                self.build.calls[index] = partial(self.search, self.build.calls[index])

    @contextmanager
    def playing(self) -> Iterator[None]:
        state, rules = self.state.tobytes(), self.rules.tobytes()
        if state != self.in_step[0]:
            self.play.state = as_python(self.state)
        if rules != self.in_step[1]:
            self.python_rules = python_rules(self.game, self.rules)
        self.in_step = b"", rules  # If it fails, the position is as it was.
        with self.build.watched():
            yield
        copy_record(self.state, self.play.state)
        self.in_step = self.state.tobytes(), rules

    def begin(self, seed: int, number: int) -> None:
        self.seed, self.number = seed, number
        with self.playing():
            self.knobs = self.build.seat_in_order(number)
            self.build.link(loop.begin)(self.play, self.python_rules, loop.new_job(seed, number)[0])

    @property
    def is_finished(self) -> bool:
        return bool(self.state.to_move == GAME_OVER)

    @property
    def is_over(self) -> bool:
        return self.is_finished or bool(self.play.moves_made >= self.rules.max_moves)

    def moves(self) -> list[int]:
        with self.playing():
            return self.listed()

    def listed(self) -> list[int]:
        moves = self.play.moves
        moves.count = 0
        if not self.is_over:
            self.parts.hooks[hooks.list_moves](self.play.state, self.python_rules, moves)
        return list(map(int, moves.move[: moves.count]))

    def choice(self) -> int:
        """Give the move of the bot whose turn it is."""
        with self.playing():
            first, *others = self.listed()
            choose = self.build.link(loop.choose)
            return int(choose(self.play, self.python_rules, self.knobs)) if others else first

    def make(self, move: int) -> None:
        with self.playing():
            if self.play.has_witness:
                self.build.link(loop.notify)(self.play, self.python_rules, self.knobs, move)
            play_move = self.parts.hooks[hooks.play_move]
            play_move(self.play.state, self.python_rules, move, self.play.luck)
        self.play.moves_made += 1

    def result(self) -> Rows:
        rows = blank_rows(self.game, 1, len(self.seated))
        with self.playing():
            self.build.link(write_result)(self.play, self.python_rules, self.is_finished, 0, rows)
        return rows

    def search(
        self, python_search: Function, state: Any, rules: Any, moves: Any, knobs: Any, rng: Any
    ) -> int:
        is_small = knobs.simulations <= MOST_SIMULATIONS and self.search_seconds < MOST_SECONDS
        self.parts.calls = None  # The watchdog is not to count the wait for a compiler.
        try:
            translation = self.searchers.translation
            if not translation.refusal and not (translation.parts and is_small):
                with suppress(Bail):
                    return self.compiled_search(state, moves, rng)
        finally:
            self.parts.calls = 0
        began = time.perf_counter()
        with self.parts.unwary():
            move: int = python_search(state, rules, moves, knobs, rng)
        self.search_seconds += time.perf_counter() - began
        return move

    def compiled_search(self, state: Any, moves: Any, rng: Any) -> int:
        """Search with compiled code, copying in and out what it remembers between moves."""
        seat = state.to_move if moves.count else moves.move[1]  # See `loop.notify`.
        player, compiled_build = self.seated[seat], self.searchers.compiled
        if seat not in self.workspaces:
            workspace = self.workspaces[seat] = new(compiled_build.records[player.bot])
            words = compiled_build.line_up([player]).knobs[0]
            words_of(workspace)[: len(words)] = words
        workspace, stream = self.workspaces[seat], as_numpy(rng)
        self.build.keep_knobs(self.knobs, seat, words_of(workspace))
        with compiled_build.in_play(lambda: self.python_rules):
            move = compiled_build.searches[player.bot](
                self.state, self.rules, as_numpy(moves), workspace[0], stream
            )
        self.build.recall_knobs(self.knobs, seat, words_of(workspace))
        copy_record(rng, as_python(stream))
        return int(move)
