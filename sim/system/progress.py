"""A run's progress: a bar in a terminal or a notebook, and a few lines in a log."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from rich.console import Console

from sim.errors import without_control_codes

COMPILING = (
    "Compiling the game and its bots to machine code. That can take up to a minute, and is kept "
    "for the next run."
)
SECONDS_BETWEEN_LINES, SECONDS_BETWEEN_UPDATES = 10, 0.1


class ProgressBar:
    """Shows a run's progress on standard error. The workers' threads may report to it."""

    def __init__(self, *, shown: bool) -> None:
        self.console = Console(stderr=True, quiet=not shown, markup=False, highlight=False)
        self.gauge: Gauge = Lines(self.console)
        if shown and self.console.is_jupyter and "IPython" in sys.modules:
            self.gauge = CellBar(self.console)
        elif shown and self.console.is_terminal:
            self.gauge = TerminalBar(self.console)
        self.lock, self.said = threading.Lock(), set[str]()
        self.done = self.games = 0

    def say(self, line: str) -> None:
        self.console.print(without_control_codes(line), soft_wrap=True)

    def say_once(self, line: str) -> None:
        if line not in self.said:
            self.said.add(line)
            self.say(line)

    def step(self, line: str) -> None:
        """Announce a study's next step, and count its games from zero."""
        self.close()
        self.done = self.games = 0
        self.gauge.head(without_control_codes(line))

    def compiling(self) -> None:
        self.say_once(COMPILING)

    def starting(self, stored: int, games: int) -> None:
        """Show that play starts. A run with a precision does so several times, for more games."""
        is_news = stored > self.done and (stored < games or not self.games)
        self.done, self.games = stored, games
        if is_news:
            self.gauge.head(f"{stored:,} of {games:,} games are already stored.")
        if stored < games:
            self.gauge.start(stored, games)

    def going_on(self, widest: float, games: int) -> None:
        self.say(f"Known to ± {100 * widest:.2g} points so far. Going on to {games:,} games each.")

    def played(self, games: int) -> None:
        with self.lock:
            self.done += games
            self.gauge.show(self.done, self.games)

    @contextmanager
    def learning(self, work: int) -> Iterator[Callable[[int], None]]:
        """Show a bot's training, unless games are being counted. Give a function to report work."""
        gauge = Gauge(self.console) if self.done < self.games else type(self.gauge)(self.console)
        gauge.verb, gauge.count, done = "Learning", "{0:,}%", 0

        def on_work(more: int) -> None:
            nonlocal done
            with self.lock:
                done += more
                gauge.show(min(100 * done // max(work, 1), 99), 100)

        if self.done >= self.games:
            self.gauge.stop()
        gauge.start(0, 100)
        try:
            yield on_work
            if not isinstance(gauge, Lines):
                gauge.show(100, 100)
        finally:
            gauge.stop()

    def close(self) -> None:
        self.gauge.stop()


class Gauge:
    verb, count = "Playing", "{0:,} of {1:,} games"

    def __init__(self, console: Console) -> None:
        self.console, self.last_shown = console, 0.0

    def head(self, line: str) -> None:
        self.console.print(line, soft_wrap=True)

    def start(self, done: int, games: int) -> None:
        self.last_shown = time.monotonic()

    def show(self, done: int, games: int) -> None: ...
    def stop(self) -> None: ...

    def is_due(self, done: int, games: int, seconds: float) -> bool:
        if done != games and time.monotonic() < self.last_shown + seconds:
            return False
        self.last_shown = time.monotonic()
        return True


class Lines(Gauge):
    def show(self, done: int, games: int) -> None:
        if self.is_due(done, games, SECONDS_BETWEEN_LINES):
            played = f"Played {done:,} of {games:,} games ({done / games:.0%})."
            self.head(played if self.verb == Gauge.verb else f"{self.verb}: {done}%.")


class TerminalBar(Gauge):
    def __init__(self, console: Console) -> None:
        from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

        super().__init__(console)
        self.bar = Progress(
            TextColumn("{task.description}"),
            BarColumn(),
            TextColumn("{task.fields[count]}"),
            TimeRemainingColumn(elapsed_when_finished=True),
            console=console,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self.task = self.bar.add_task("", count="")

    def start(self, done: int, games: int) -> None:
        self.bar.reset(
            self.task,
            total=games,
            completed=done,
            description=self.verb,
            count=self.count.format(done, games),
        )
        self.bar.start()

    def show(self, done: int, games: int) -> None:
        self.bar.update(self.task, completed=done, count=self.count.format(done, games))

    def stop(self) -> None:
        if self.bar.live.is_started:
            self.bar.stop()


class CellBar(Gauge):
    """Redraws one output of a notebook, with no widgets, so that a long study leaves one line."""

    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self.heading = ""
        self.output: Any = None

    def head(self, line: str) -> None:
        self.heading = line
        self.draw("", "")

    def start(self, done: int, games: int) -> None:
        count = self.count.format(done, games)
        self.draw(f'<progress value="{done}" max="{games}"></progress>', count)

    def show(self, done: int, games: int) -> None:
        if self.is_due(done, games, SECONDS_BETWEEN_UPDATES):
            self.start(done, games)

    def draw(self, bar: str, count: str) -> None:
        from IPython.display import display

        text = f"{count} {self.heading}".strip()
        bundle = {"text/html": f"{bar} {escape(text)}", "text/plain": text}
        if self.output is None:
            self.output = display(bundle, raw=True, display_id=True)
        else:
            self.output.update(bundle, raw=True)
