"""One game, stepped from Python."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from functools import partial
from textwrap import indent
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from sim.config.bots import bot_choice, bot_texts, learner_in, players_of
from sim.config.experiment import MOST_GAMES, experiment_of, rules_of
from sim.config.options import SEED
from sim.config.parse import whole
from sim.config.schema import BotChoice, Experiment
from sim.config.seating import filling_seats
from sim.engine.lineup import OUTSIDER, Player, knowing_items
from sim.engine.narration import (
    drawn,
    in_public,
    move_in_words,
    outcome,
    redeals,
    state_as_seen,
    state_in_words,
)
from sim.engine.stepper import Stepper
from sim.errors import InputError, plain, quoted, without_control_codes
from sim.execution.coach import Coach
from sim.interactive.playouts import WHOLE_TRUTH, Playouts, Position, odds_table
from sim.kernel.chance import keyed
from sim.kernel.moves import kind_of
from sim.plugins.registry import DEFAULT, LoadedGame, each_of, find_game
from sim.records.operations import copy_record
from sim.stats.estimate import Estimate
from sim.system.machine import cores
from sim.system.progress import ProgressBar
from sim.system.threads import off_main_thread
from sim.verification.checks import quick_check

if TYPE_CHECKING:
    import pandas as pd

PLAYOUTS, MOST_PLAYOUTS = 10_000, 10**7
PLAYOUT_STREAM = 2**62  # No stream of a game has this number, so playouts share none of its luck.


class Seats(NamedTuple):
    game: LoadedGame
    experiment: Experiment  # Of the bots alone.
    rules: Any
    choices: list[BotChoice | None]  # None where Python plays.
    typed: list[str | None]

    @property
    def players(self) -> list[Player]:
        return [players_of(self.game, [bot])[0] if bot else OUTSIDER for bot in self.choices]


def seats_of(
    game: object, players: object, seed: object, rules: Any, bots: object, plugins: object
) -> Seats:
    """Load a game and decide who plays each seat. The last of `bots` fills the remaining seats."""
    loaded = find_game(game, plugins, bots)
    typed: list[str | None] = [*bot_texts(each_of(bots) or [None])]
    experiment = experiment_of(
        loaded,
        players=players,
        seed=SEED if seed is None else seed,
        rules=rules,
        bots=[text for text in typed if text is not None] or "random",
    )
    if len(typed) > experiment.players:
        raise InputError(f"{len(typed)} bots and Nones are too many for {experiment.players} seats")
    typed = filling_seats(typed, experiment.players)
    choices = [None if text is None else ready(loaded, experiment, text) for text in typed]
    return Seats(loaded, experiment, rules_of(loaded, experiment), choices, typed)


def ready(
    game: LoadedGame, experiment: Experiment, text: str, *, may_wait: bool = False
) -> BotChoice:
    """Read a bot. `learned` is trained if it is asked for by name, and `default` if it may wait."""
    bot, stop = bot_choice(game, text), np.zeros(1, np.int64)
    if bot.weights or not learner_in(game, bot):
        return bot
    with closing(ProgressBar(shown=True)) as bar:
        coach, alone = Coach(game, experiment, bar, cores(), stop), {"bots": [bot]}
        if bot.name == DEFAULT and not may_wait:
            return coach.at_once(experiment, bot)
        quick_check(game, experiment, bar)
        train = partial(coach.trained, experiment.model_copy(update=alone))
        return off_main_thread(train, partial(stop.fill, 1)).bots[0]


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
    """One game that Python plays a move at a time, with `moves` and `play`.

    `bots` has a bot or None for each seat, and its last entry fills the rest. Python plays the
    seats with None. You may read and change `state` between moves. The game has the luck of game
    `number` in a run with this seed. Its rules run uncompiled, so a debugger works.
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
        self._game, self._stepper = seats.game, self._new_stepper(seats.players)
        self._log: list[Seen] = []
        self.state, self.rules = self._stepper.state, self._stepper.rules
        self._stepper.begin(seats.experiment.seed, whole(number, "number", 0, MOST_GAMES))
        self._let_bots_play()

    @property
    def is_over(self) -> bool:
        return self._stepper.is_over

    @property
    def scores(self) -> list[float]:
        """Give each seat's victory points, as things stand."""
        return list(self._stepper.result().seats[0]["score"].tolist())

    @property
    def wins(self) -> list[float]:
        """Give each seat's share of the win, which is 0 until the game is finished."""
        return list(self._stepper.result().seats[0]["win"].tolist())

    def moves(self) -> list[Move]:
        """List the legal moves. There are none once the game is over."""
        return [self._told(move) for move in self._stepper.moves()]

    def play(self, move: int | str) -> None:
        """Make a move, given as its number, words or kind. Bots then play until it is your turn."""
        legal = self.moves()
        if not legal:
            raise InputError("the game is over")
        if isinstance(move, str):
            meant = [option for option in legal if plain(option.words) == plain(move)]
            kinds = self._game.kinds
            meant = meant or [m for m in legal if plain(kinds(kind_of(m)).name) == plain(move)]
        else:
            meant = [option for option in legal if option == move]
        if len(set(meant)) != 1:
            fault = "could be several moves" if meant else "is not a legal move"
            raise InputError(f"{quoted(move)} {fault}. Choose from: {(meant or legal)[:20]}")
        self._make(int(meant[0]))
        self._let_bots_play()

    def hint(self, bot: str = DEFAULT) -> Move:
        """Give the move that a bot would make here, without making it."""
        if self.is_over:
            raise InputError("the game is over")
        seated = (
            players_of(self._game, [ready(self._game, self._seats.experiment, bot)])
            * self.rules.players
        )
        adviser = self._new_stepper(seated)
        adviser.begin(self._stepper.seed, self._stepper.play.moves_made)
        copy_record(adviser.state, self.state)
        return self._told(adviser.choice())

    def odds(
        self,
        games: float | str = PLAYOUTS,
        bots: object = None,
        *,
        seen_by: int | None = None,
    ) -> "pd.DataFrame":
        """Give each seat's chance of winning from here: `win`, and the `low` and `high` of 95%.

        It plays the position out so many `games` times, with fresh luck. `bots` has a bot for each
        seat in order, and its last fills the rest. By default the table's own bots play, and
        `default` takes Python's seats. With `seen_by`, a seat that counts from 1, all that this
        seat cannot see is drawn afresh for each game. The table itself is left as it is.
        """
        count, seats = whole(games, "games", 2, MOST_PLAYOUTS), self._seats.experiment.players
        viewer = WHOLE_TRUTH if seen_by is None else whole(seen_by, "seen_by", 1, seats) - 1
        typed = bot_texts(bots) or [text or DEFAULT for text in self._seats.typed]
        if len(typed) > seats:
            raise InputError(f"{len(typed)} bots are too many for {seats} seats")
        if self.is_over:
            return odds_table([Estimate(win, win, win) for win in self.wins])
        whole(self.state.to_move, "state.to_move, which counts from 0,", 0, seats - 1)
        stepper = self._stepper
        seed = int(keyed(keyed(stepper.seed, stepper.number), PLAYOUT_STREAM)) >> 1
        position = Position.of(
            self._game, self._seats.rules, self.state, stepper.play.moves_made, viewer
        )
        return self._played_out(position, filling_seats(typed, seats), seed, count)

    def view(self) -> str:
        """Describe the position as the seat to move sees it. `print(table)` shows everything."""
        if self.is_over:
            return str(self)
        words = state_as_seen(self._game, self._worlds(), self.rules)
        return self._headed(words)

    def picture(self) -> str:
        """Draw the position as SVG, if the game has a picture. A notebook shows it by itself."""
        return drawn(self._game, self.state, self.rules)

    def _repr_svg_(self) -> str | None:
        return self.picture() if self._game.draw_state else None

    def __repr__(self) -> str:
        return self._headed(state_in_words(self._game, self.state, self.rules))

    def _new_stepper(self, seated: Sequence[Player]) -> Stepper:
        on_compile = ProgressBar(shown=True).compiling
        make = partial(Stepper, self._seats.game, self._seats.rules, seated, on_compile)
        return off_main_thread(make) if any(player.rollout for player in seated) else make()

    def _played_out(
        self, position: Position, typed: list[str], seed: int, games: int
    ) -> "pd.DataFrame":
        game, experiment, stop = self._game, self._seats.experiment, np.zeros(1, np.int64)
        bots = {text: ready(game, experiment, text, may_wait=True) for text in dict.fromkeys(typed)}
        players = players_of(game, [bots[text] for text in typed])
        players = knowing_items(game, position.rules, players)

        def play() -> "pd.DataFrame":
            playouts = Playouts(game, players, stop, ProgressBar(shown=True).compiling)
            if not any(player.rollout for player in players):  # As Python, a search is too slow.
                playouts.try_as_python(position, seed)
            return playouts.odds(position, seed, games, cores())

        return off_main_thread(play, partial(stop.fill, 1))

    def _headed(self, position: str) -> str:
        turn = outcome(self._stepper) if self.is_over else f"Seat {self.state.to_move + 1} to move."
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
        self._stepper.make(move)
        result = self._game.outcome_in_words(self.state, self.rules, move)
        self._log.append(Seen(seat, words, result))

    def _let_bots_play(self) -> None:
        while not self.is_over and self._seats.choices[self.state.to_move]:
            self._make(self._stepper.choice())
