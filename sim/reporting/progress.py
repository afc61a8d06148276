"""A run's progress on standard error: a bar in a terminal, and a few lines in a log."""

import threading
import time

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

COMPILING = (
    "Compiling the game and its bots to machine code. That can take up to a minute, and is kept "
    "for the next run."
)
SECONDS_BETWEEN_LINES = 10


class ProgressBar:
    """Hears from the workers' threads."""

    def __init__(self, *, shown: bool) -> None:
        self.console = Console(stderr=True, quiet=not shown, markup=False, highlight=False)
        self.is_live = shown and self.console.is_terminal
        self.bar = Progress(
            TextColumn("Playing"),
            BarColumn(),
            TextColumn("{task.completed:,.0f} of {task.total:,.0f} games"),
            TimeRemainingColumn(elapsed_when_finished=True),
            console=self.console,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self.task = self.bar.add_task("")
        self.lock = threading.Lock()
        self.has_said_why = False
        self.done = self.games = 0
        self.last_line = 0.0

    def say(self, line: str) -> None:
        self.last_line = time.monotonic()
        self.console.print(line, soft_wrap=True)

    def step(self, line: str) -> None:
        """A study goes on to something new, which counts its games afresh."""
        self.close()
        self.done = self.games = 0
        self.say(line)

    def compiling(self) -> None:
        if not self.has_said_why:
            self.has_said_why = True
            self.say(COMPILING)

    def starting(self, stored: int, games: int) -> None:
        """With a precision, a run starts several times, each time for more games."""
        is_news = stored > self.done and (stored < games or not self.games)
        self.done, self.games, self.last_line = stored, games, time.monotonic()
        if is_news:
            self.say(f"{stored:,} of {games:,} games are already stored.")
        if self.is_live and stored < games:
            self.bar.reset(self.task, total=games, completed=stored)
            self.bar.start()

    def going_on(self, widest: float, games: int) -> None:
        self.say(f"Known to ± {100 * widest:.2g} points so far. Going on to {games:,} games each.")

    def played(self, games: int) -> None:
        with self.lock:
            self.done += games
            if self.is_live:
                self.bar.advance(self.task, games)
            elif (
                self.done == self.games or time.monotonic() > self.last_line + SECONDS_BETWEEN_LINES
            ):
                self.say(
                    f"Played {self.done:,} of {self.games:,} games ({self.done / self.games:.0%})."
                )

    def close(self) -> None:
        if self.bar.live.is_started:
            self.bar.stop()
