"""One game, told move by move. It is played uncompiled, by the loop that plays all the others."""

from collections.abc import Sequence
from textwrap import indent
from typing import Any

from sim.kernel import hooks
from sim.kernel.declarations import names_of
from sim.kernel.game import Game
from sim.kernel.match import Match
from sim.kernel.players import Player


class Teller:
    """Writes a line for each run of moves by one seat, and the position as each round begins."""

    def __init__(self, game: Game, labels: Sequence[str]) -> None:
        self.game, self.labels = game, labels
        self.lines: list[str] = []
        self.round = self.seat = -1

    def watch(self, state: Any, rules: Any, move: int, trace: Any) -> None:
        if state.round != self.round:
            self.round, self.seat = state.round, -1
            self.position(f"{self.game.round_name.capitalize()} {state.round}", state, rules)
        words = self.game.move_in_words(state, rules, move)
        if state.to_move == self.seat:
            self.lines[-1] += f", {words}"
        else:
            self.seat = state.to_move
            self.lines.append(f"  Seat {self.seat + 1} ({self.labels[self.seat]}) {words}")

    def end(self, state: Any, rules: Any, row: Any) -> None:
        self.position("The end", state, rules)

    def position(self, heading: str, state: Any, rules: Any) -> None:
        self.lines += ["", heading]
        if self.game.tell_state:
            self.lines.append(indent(self.game.tell_state(state, rules), "  | "))


def tell(game: Game, rules: Any, seated: Sequence[Player], seed: int, number: int) -> str:
    teller = Teller(game, [player.bot.name for player in seated])
    overrides: dict[Any, Any] = {hooks.watch: teller.watch, hooks.measure_game: teller.end}
    match = Match(game, rules, seated, compiled=False, overrides=overrides)
    rows = match.play(seed, number, [range(len(seated))], traced=True)

    endings = {value: name for name, value in names_of(game.endings).items()}
    ending = endings[rows.games[0].ending] if rows.games[0].finished else "unfinished"
    winners = [f"seat {seat}" for seat, row in enumerate(rows.seats[0], 1) if row.win]
    result = (
        f"  {ending.replace('_', ' ').capitalize()}. Won by {' and '.join(winners) or 'nobody'}."
    )
    heading = f"{game.title or game.name}, game {number} of seed {seed}"
    return "\n".join([heading, *teller.lines, result, ""])
