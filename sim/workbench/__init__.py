"""The workbench: a page on which a designer changes a game and watches the answers follow."""

import sys
import time
import webbrowser
from contextlib import closing
from importlib.util import find_spec
from typing import Unpack

from sim.api import AnyGame, spelling_out_options
from sim.config.options import Bots, Count, TableOptions
from sim.config.parse import given, whole
from sim.errors import InputError
from sim.system.progress import ProgressBar

MISSING = 'the extra "workbench" is not installed. Add it with: pip install "panel>=1.9,<2"'
FRAME_HEIGHT = 820  # In pixels.


@spelling_out_options
def explore(
    game: AnyGame,
    *,
    bots: Bots = None,
    games: Count | None = None,
    tolerance: Count | None = None,
    jobs: Count | None = None,
    port: Count | None = None,
    browser: bool = True,
    **options: Unpack[TableOptions],
) -> None:
    """Open the workbench, on which you change a game's rules and see the answers follow.

    `players`, `rules` and `bots` set the baseline, and `games` is how many each answer rests on in
    the end. In a notebook it shows below the cell, and the kernel stays free. Elsewhere it prints
    its address, opens a `browser` there, and waits for Ctrl-C. It listens on this machine alone,
    at `port` or else at any that is free.
    """
    if not find_spec("panel"):
        raise InputError(MISSING)

    from sim.workbench.bench import Bench

    number = 0 if port is None else whole(port, "port", 1, 65_535)
    bench = Bench(game, given(bots=bots, games=games, tolerance=tolerance, jobs=jobs, **options))

    from sim.workbench.server import Server  # Panel is slow to import.

    server, bar = Server(bench, number), ProgressBar(shown=True)
    if bar.console.is_jupyter and "IPython" in sys.modules:
        from IPython.display import IFrame, display

        display(IFrame(server.address, "100%", FRAME_HEIGHT, ['title="The workbench"']))
        return
    with closing(server):
        bar.say(f"The workbench is at {server.address}\nPress Ctrl-C to close it.")
        if browser:
            webbrowser.open(server.address)
        while True:
            time.sleep(1)
