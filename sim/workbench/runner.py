"""Plays one page's games in the background. New work cancels the old, which then shows nothing."""

import logging
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from sim.analysis.comparison import Comparison
from sim.config.bots import ROLLOUT
from sim.config.request import Request
from sim.engine.compiled_build import slow_lines
from sim.engine.match import Stopped
from sim.errors import InputError, PlayError
from sim.execution.runner import executor_for, play_request
from sim.results import Results
from sim.stats.intervals import two_figures
from sim.system.files import digest_of
from sim.system.progress import ProgressBar
from sim.system.threads import in_background
from sim.workbench.bench import one_line

FIRST_GAMES, FIRST_SEARCHED_GAMES = 50, 12
SECONDS_A_STAGE, LEAST_GROWTH, MOST_GROWTH = 1.5, 2, 10
RUNS_KEPT = 4
Action = Callable[[], None]


class Status(NamedTuple):
    line: str
    state: str = "working"  # Or "done", or "failed".
    share: float | None = None  # Of the work that is done, if that is known.


class Stage(NamedTuple):
    """A run, as far as it has been played."""

    results: Results
    comparison: Comparison
    games: int
    wanted: int

    @property
    def status(self) -> Status:
        each = " of each" * (len(self.comparison.summaries) > 1)
        if self.games == self.wanted:
            return Status(f"From {self.games:,} games{each}.", "done")
        line = f"From {self.games:,} of {self.wanted:,} games so far."
        return Status(line, share=self.games / self.wanted)


class Reporter(ProgressBar):
    """Passes on what a run has to say while it checks, compiles or trains."""

    def __init__(self) -> None:
        super().__init__(shown=False)
        self.report: Callable[[Status], None] = lambda _: None
        self.line = ""

    def say(self, line: str) -> None:
        self.line = line
        self.report(Status(line))

    def say_once(self, line: str) -> None:
        self.say(line)

    @contextmanager
    def learning(self, work: int) -> Iterator[Callable[[int], None]]:
        line, done = f"The bot {self.line} The answers will follow.", 0

        def on_work(more: int) -> None:
            nonlocal done
            with self.lock:
                before, done = done, done + more
                if 50 * done // max(work, 1) > 50 * before // max(work, 1):
                    self.report(Status(line, share=min(done / max(work, 1), 1)))

        self.report(Status(line, share=0))
        yield on_work


class Runner:
    """Does one piece of work at a time, with one edition of a game, and keeps its builds.

    `post` has an action carried out later by the page's own thread. That is also the thread that
    starts and cancels work, so nothing of cancelled work can reach the page.
    """

    def __init__(self, request: Request, scratch: str, post: Callable[[Action], Any]) -> None:
        self.game, self.post = request.game, post
        self.held, self.reporter = ExitStack(), Reporter()
        self.executor = self.held.enter_context(executor_for(request, self.reporter))
        self.stop = self.executor.build_cache.stop
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        self.played: dict[Path, int] = {}  # The games in each run's folder, latest run last.
        self.turn, self.switch = threading.Lock(), threading.Lock()
        self.wanted: object = None  # The token of the work that the page waits for,
        self.working: object = None  # and of that which is being done.

    def start(self, work: Action, report: Callable[[Status], None]) -> None:
        self.cancel()
        self.wanted = token = object()
        in_background(partial(self.carry_out, token, work, report))

    def cancel(self) -> None:
        with self.switch:
            self.wanted, self.stop[0] = None, True

    def close(self) -> None:
        def tidy() -> None:
            self.held.close()
            with self.turn:
                shutil.rmtree(self.folder, ignore_errors=True)

        self.cancel()
        in_background(tidy)

    def carry_out(self, token: object, work: Action, report: Callable[[Status], None]) -> None:
        with self.turn:
            with self.switch:
                if token is not self.wanted:
                    return
                self.working, self.stop[0] = token, False
            self.reporter.report = partial(self.show_for, token, report)
            try:
                work()
            except (Exception, SystemExit) as error:
                if token is self.wanted and not isinstance(error, InputError | PlayError):
                    logging.getLogger(__name__).exception("The workbench failed.")
                self.report(Status(one_line(error), "failed"))

    # The rest is for the work to call.

    def show(self, action: Callable[..., None], *arguments: Any) -> None:
        """Have the page call an action, unless this work is cancelled before it does so."""
        if self.stop[0]:
            raise Stopped
        self.show_for(self.working, action, *arguments)

    def show_for(self, token: object, action: Callable[..., None], *arguments: Any) -> None:
        if token is self.wanted:
            self.post(lambda: action(*arguments) if token is self.wanted else None)

    def report(self, status: Status) -> None:
        self.reporter.report(status)

    def slow_lines(self) -> list[str]:
        builds = (match.builds for match in self.executor.build_cache.builds.values())
        lines = (line for own in builds for line in slow_lines(self.game.name, own.translation))
        return list(dict.fromkeys(lines))

    def stages(self, request: Request, most_searched: int | None = None) -> Iterator[Stage]:
        """Play a run as `sim.run` does, but give its results each time that it has grown."""
        manifest = request.manifest
        folder, wanted = self.folder_for(request), manifest.experiment.games
        first = FIRST_GAMES
        if any(ROLLOUT in bot.knobs for bot in manifest.bots):
            first, wanted = FIRST_SEARCHED_GAMES, min(wanted, most_searched or wanted)
        games = min(max(self.played[folder], first), wanted)
        while not self.stop[0]:
            began = time.monotonic()
            so_far = manifest.with_experiment(
                manifest.experiment.model_copy(update={"games": games})
            )
            request = replace(request, manifest=so_far, folder=folder, is_folder_chosen=True)
            comparison = play_request(request, self.reporter, self.executor, is_alone=False)
            self.played[folder] = max(self.played[folder], games)
            growth = SECONDS_A_STAGE / max(time.monotonic() - began, SECONDS_A_STAGE / MOST_GROWTH)
            yield Stage(Results(comparison, folder), comparison, games, wanted)
            if games == wanted:
                return
            games = min(two_figures(games * max(growth, LEAST_GROWTH)), wanted)
        raise Stopped

    def folder_for(self, request: Request) -> Path:
        """Give a run's folder, and remove all but the latest few."""
        folder = self.folder / digest_of(request.manifest.identity())[:24]
        self.played[folder] = self.played.pop(folder, 0)
        for old in list(self.played)[:-RUNS_KEPT]:
            del self.played[old]
            shutil.rmtree(old, ignore_errors=True)
        return folder
