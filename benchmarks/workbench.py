"""Time the workbench in a browser, from a change of a control to the first figure on the page."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from sim.workbench.bench import Bench

PATIENCE = 600_000  # Milliseconds, for a first compile.


@contextmanager
def first_figure(game: str) -> Iterator[Callable[[], float]]:
    """Give a function that makes a new change, and gives the seconds until its first figure shows.

    Each change comes while the last one's games are still being played, as it does in a drag.
    """
    from playwright.sync_api import sync_playwright

    from sim.workbench.server import Server

    bench = Bench(game, {"games": "1M"})
    limits = iter(range(int(str(bench.edition.usual["max_moves"])) - 1, 0, -1))
    with closing(Server(bench)) as server, sync_playwright() as driver:
        path, is_sandboxed = shutil.which("chromium"), os.geteuid() != 0
        page = driver.chromium.launch(
            executable_path=path, chromium_sandbox=is_sandboxed
        ).new_page()
        page.set_default_timeout(PATIENCE)
        page.goto(server.address)
        page.locator(".answers .figure").first.wait_for()

        def seconds() -> float:
            box, limit = page.locator(".of-max_moves input"), str(next(limits))
            box.fill(limit)
            began = time.perf_counter()
            box.press("Enter")
            for part in (f".changes b:text-is('{limit}')", ".answers .figure"):
                while not page.locator(part).count():
                    time.sleep(0.01)
            return time.perf_counter() - began

        yield seconds
