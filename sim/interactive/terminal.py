"""A person at the terminal, who sees only what their seat may see."""

import sys
from functools import partial
from itertools import groupby

from sim.engine.narration import UNSEEN, as_seen, move_in_words
from sim.errors import plain, printable
from sim.interactive.table import Move, Table

HINT, QUIT = ("h", "hint", "?"), ("q", "quit", "exit")
HOW = "Type a move's number, h for a hint or q to quit."


class Person:
    def __init__(self, table: Table, seat: int) -> None:
        self.table, self.seat, self.moves_shown = table, seat, 0
        self.labels = [bot.label if bot else "you" for bot in table._seats.choices]

    def play(self) -> None:
        table, game = self.table, self.table._game
        rivals = [f"{label} in seat {n}" for n, label in enumerate(self.labels, 1)]
        say(f"{game.title or game.name}, seed {table._stepper.seed}: {', '.join(rivals)}.")
        say(f"Another --seed deals another game, and playtest describe lists the rules.\n{HOW}")
        if game.redeal and not game.tell_in_public:
            say("Rivals' moves are kept secret, since the game has no tell_in_public.")
        while not table.is_over:
            moves = self.moves()
            if moves[1:]:
                self.catch_up()
                say(f"\n{table.view()}")
            if (move := self.ask(moves) if moves[1:] else moves[0]) is None:
                return
            made = len(table._log)
            table.play(move)
            table._log[made] = table._log[made]._replace(words=move.words)
        self.catch_up()
        say(f"\n{table}")

    def moves(self) -> list[Move]:
        """List the legal moves, leaving out of their words whatever the seat cannot see."""
        table, moves = self.table, self.table.moves()
        worlds = table._worlds()
        for move in moves:
            words = partial(move_in_words, table._game, rules=table.rules, move=int(move))
            move.words = as_seen(worlds, words)
        return moves

    def catch_up(self) -> None:
        """Print the latest moves. A run of secret ones is told as one, to hide their number."""
        news, self.moves_shown = self.table._log[self.moves_shown :], len(self.table._log)
        news = [seen for seen in news if seen.words]
        for seat, made in groupby(news, lambda seen: seen.seat):
            words = [seen.words + seen.outcome for seen in made]
            if self.table._game.redeal and seat != self.seat:
                words = [w for n, w in enumerate(words) if n == 0 or w != UNSEEN]
            say(f"  Seat {seat + 1} ({self.labels[seat]}) {', '.join(words)}")

    def ask(self, moves: list[Move]) -> Move | None:
        numbered = {str(number): move for number, move in enumerate(moves, 1)}
        say("\n".join(f"{number:>4}. {move.words}" for number, move in numbered.items()))
        while True:
            try:
                typed = plain(input("> ")).rstrip(".")
            except EOFError:
                typed = QUIT[0]
            meant = [move for n, move in numbered.items() if typed in (n, plain(move.words))]
            if typed in QUIT:
                return None
            if len(meant) == 1:
                return meant[0]
            if typed in HINT:
                place = moves.index(self.table.hint())
                say(f"Hint: {place + 1}. {moves[place].words}")
            else:
                say(HOW)


def say(text: str) -> None:
    sys.stdout.write("".join(f"{printable(line)}\n" for line in text.split("\n")))
