"""One game of a run, played again and kept turn by turn, with the odds after any turn."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from sim.config.schema import Experiment
from sim.config.seating import Seater
from sim.engine.lineup import knowing_items
from sim.engine.match import Stopped
from sim.engine.narration import drawn, outcome, state_in_words
from sim.interactive.playouts import Playouts, Position
from sim.interactive.table import Table
from sim.plugins.registry import LoadedGame
from sim.records.operations import copy_record, new

if TYPE_CHECKING:
    import pandas as pd


class Turn(NamedTuple):
    """A run of moves by one seat within one round, and the position that it left."""

    round: int
    seat: int | None  # It counts from 0. The set-up, which comes first, has none.
    moves: list[str]
    position: str
    state: Any
    moves_made: int


class Recording(Table):
    """A table at which the bots of a run play its game `number`. Raising `stop` ends any play.

    In playouts, each search gives its seat to its rollout bot, since it would take far too long.
    """

    def __init__(
        self,
        game: LoadedGame,
        experiment: Experiment,
        rules: dict[str, Any],
        number: int,
        stop: Any,
        on_compile: Callable[[], None],
    ) -> None:
        seating = Seater(experiment).seat(number, number + 1)[0]
        self.bots = [experiment.distinct_bots[index] for index in seating]
        self.turns: list[Turn] = []
        self._stop, self._on_compile = stop, on_compile
        options: Any = {"players": experiment.players, "seed": experiment.seed, "rules": rules}
        super().__init__(game, bots=self.bots, number=number, **options)
        self.outcome = outcome(self._stepper)

    def odds_after(self, turn: Turn, games: int) -> "pd.DataFrame":
        copy_record(self.state, turn.state)
        self._stepper.play.moves_made = turn.moves_made
        return self.odds(games)

    def picture_after(self, turn: Turn) -> str:
        """Draw the position as SVG, or give "" if the game has no picture."""
        return drawn(self._game, turn.state, self.rules) if self._game.draw_state else ""

    @cached_property
    def _playouts(self) -> Playouts:
        players = [player.rollout or player for player in self._seats.players]
        players = knowing_items(self._game, self._seats.rules, players)
        return Playouts(self._game, players, self._stop, self._on_compile)

    def _played_out(
        self, position: Position, typed: list[str], seed: int, games: int
    ) -> "pd.DataFrame":
        return self._playouts.odds(position, seed, games, 1)

    def _let_bots_play(self) -> None:
        state = self.state
        self._note(1, None, [])
        while not self.is_over:
            round, seat, moves = int(state.round), int(state.to_move), []
            while not self.is_over and (state.round, state.to_move) == (round, seat):
                if self._stop[0]:
                    raise Stopped
                move = self._told(self._stepper.choice())
                self._make(int(move))
                moves.append(move.words + self._log[-1].outcome)
            self._note(round, seat, moves)

    def _note(self, round: int, seat: int | None, moves: list[str]) -> None:
        copy_record(kept := new(self._game.state)[0], self.state)
        position = state_in_words(self._game, self.state, self.rules)
        self.turns.append(Turn(round, seat, moves, position, kept, self._stepper.play.moves_made))
