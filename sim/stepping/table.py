"""One game, stepped from Python."""

from collections.abc import Mapping, Sequence
from functools import partial
from textwrap import indent
from typing import Any, NamedTuple

from sim.kernel.errors import InputError, without_control_codes
from sim.kernel.moves import kind_of
from sim.kernel.players import Player
from sim.kernel.records import copy_record
from sim.kernel.sitting import Sitting
from sim.kernel.telling import (
    drawn,
    in_public,
    move_in_words,
    outcome,
    redeals,
    state_as_seen,
    state_in_words,
)
from sim.runs.catalog import DEFAULT
from sim.runs.experiment import MOST_GAMES, bot_choice, players_of
from sim.runs.typed import plain, quoted, whole
from sim.runs.waiting import off_main_thread
from sim.stepping.seats import seats_of


class Move(int):
    """A move's number, which shows itself in words."""

    words: str

    def __repr__(self) -> str:
        return without_control_codes(self.words)


class Seen(NamedTuple):
    """What the other seats saw of a move."""

    seat: int
    words: str
    outcome: str


class Table:
    """`bots` has a bot or None for each seat, and its last fills the rest. Python plays the Nones.

    It has the luck of the game of this `number` in a run with this seed. The rules run uncompiled.
    """

    def __init__(
        self,
        game: object,
        *,
        players: float | str | None = None,
        seed: float | str | None = None,
        rules: Mapping[str, object] | None = None,
        bots: Sequence[object] | None = None,
        number: int = 0,
        plugins: object = None,
    ) -> None:
        self._seats = seats = seats_of(game, players, seed, rules, bots, plugins)
        self._game, self._sitting = seats.kit, self._sit(seats.players)
        self._log: list[Seen] = []
        self.state, self.rules = self._sitting.state, self._sitting.rules
        self._sitting.begin(seats.experiment.seed, whole(number, "number", 0, MOST_GAMES))
        self._let_bots_play()

    @property
    def is_over(self) -> bool:
        return self._sitting.is_over

    @property
    def scores(self) -> list[float]:
        """Each seat's points, as things stand."""
        return list(self._sitting.result().seats[0]["score"].tolist())

    @property
    def wins(self) -> list[float]:
        """Each seat's share of the win: all 0 until the game is finished."""
        return list(self._sitting.result().seats[0]["win"].tolist())

    def moves(self) -> list[Move]:
        """The legal moves: none once the game is over."""
        return [self._told(move) for move in self._sitting.moves()]

    def play(self, move: int | str) -> None:
        """By its number, its words or its kind. Any bots then play, until Python is to move."""
        legal = self.moves()
        if not legal:
            raise InputError("the game is over")
        if isinstance(move, str):
            meant = [own for own in legal if plain(own.words) == plain(move)]
            kinds = self._game.kinds
            meant = meant or [m for m in legal if plain(kinds(kind_of(m)).name) == plain(move)]
        else:
            meant = [own for own in legal if own == move]
        if len(set(meant)) != 1:
            fault = "could be several moves" if meant else "is not a legal move"
            raise InputError(f"{quoted(move)} {fault}. Choose from: {(meant or legal)[:20]}")
        self._make(int(meant[0]))
        self._let_bots_play()

    def hint(self, bot: str = DEFAULT) -> Move:
        """What a bot would play here."""
        if self.is_over:
            raise InputError("the game is over")
        seated = players_of(self._game, [bot_choice(self._game, bot)]) * self.rules.players
        adviser = self._sit(seated)
        adviser.begin(self._sitting.seed, self._sitting.play.moves_made)
        copy_record(adviser.state, self.state)
        return self._told(adviser.choice())

    def view(self) -> str:
        """The position as the seat to move sees it. `print(table)` shows all."""
        if self.is_over:
            return str(self)
        words = state_as_seen(self._game, self._worlds(), self.rules)
        return self._headed(words)

    def picture(self) -> str:
        """The position as SVG, if the game can be drawn. A notebook shows it by itself."""
        return drawn(self._game, self.state, self.rules)

    def _repr_svg_(self) -> str | None:
        return self.picture() if self._game.draw_state else None

    def __repr__(self) -> str:
        return self._headed(state_in_words(self._game, self.state, self.rules))

    def _sit(self, seated: Sequence[Player]) -> Sitting:
        from sim.reporting.progress import ProgressBar

        hear = ProgressBar(shown=True).compiling
        sit = partial(Sitting, self._seats.kit, self._seats.rules, seated, hear)
        return off_main_thread(sit) if any(player.rollout for player in seated) else sit()

    def _headed(self, position: str) -> str:
        turn = outcome(self._sitting) if self.is_over else f"Seat {self.state.to_move + 1} to move."
        heading = f"{self._game.round_name.capitalize()} {self.state.round}. {turn}"
        return without_control_codes(f"{heading}\n{indent(position, '  | ')}")

    def _worlds(self) -> list[Any]:
        return redeals(self._game, self.state, self.rules, self.state.to_move)

    def _told(self, number: int) -> Move:
        move = Move(number)
        move.words = move_in_words(self._game, self.state, self.rules, number)
        return move

    def _make(self, move: int) -> None:
        seat, words = self.state.to_move, in_public(self._game, self.state, self.rules, move)
        self._sitting.make(move)
        self._log.append(
            Seen(seat, words, self._game.outcome_in_words(self.state, self.rules, move))
        )

    def _let_bots_play(self) -> None:
        while not self.is_over and self._seats.choices[self.state.to_move]:
            self._make(self._sitting.choice())
