"""What it costs to store games and sum them up, and to report on a very large run."""

import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import sim
from benchmarks import peers, timing
from sim.engine.match import Match

IN_A_ROW = Path(__file__).parent / "solved/inarow.py"
CONNECT_FOUR = {"wide": 7, "high": 6, "need": 4, "drop": 1}
TIC_TAC_TOE = {"wide": 3, "high": 3, "need": 3, "drop": 0}


class Case(NamedTuple):
    game: str | Path
    rules: dict[str, int]
    games: int
    open_spiels_name: str


CASES = {
    "Pig": Case("pig", {}, 4_000_000, "pig"),
    "Connect Four": Case(IN_A_ROW, CONNECT_FOUR, 2_000_000, "connect_four"),
    "tic-tac-toe": Case(IN_A_ROW, TIC_TAC_TOE, 4_000_000, "tic_tac_toe"),
}


class Cost(NamedTuple):
    """The CPU seconds of one game."""

    whole: float
    outside_the_loop: float


def random_run(case: Case, games: int | None = None) -> Cost:
    """A whole run of random games on one core, with its summary. The first call is cold."""
    in_the_loop, fill, games = [], Match.fill, games or case.games

    def timed(*arguments: Any, **keywords: Any) -> None:
        began = time.thread_time()
        fill(*arguments, **keywords)
        in_the_loop.append(time.thread_time() - began)

    options: Any = {"bots": "random", "jobs": 1, "progress": False, "report": False}
    with tempfile.TemporaryDirectory() as out, mock.patch.object(Match, "fill", timed):
        began = time.process_time()
        sim.run(case.game, games=games, rules=case.rules, out=out, **options).summary()
        seconds = time.process_time() - began
    return Cost(seconds / games, (seconds - sum(in_the_loop)) / games)


def against_open_spiel(case: Case) -> tuple[float, float]:
    """How many times as fast as OpenSpiel's playouts such a run is, and its play loop alone."""
    theirs, ours = peers.open_spiel(name=case.open_spiels_name), random_run(case)
    return theirs / ours.whole, theirs / (ours.whole - ours.outside_the_loop)


def report_seconds(games: str = "1000M", *options: str) -> tuple[float, float]:
    """The CPU seconds of `playtest report` on 10,000 games of Pig, and on so many."""

    def seconds(count: str) -> float:
        with tempfile.TemporaryDirectory() as out:
            timing.playtest_run("pig", count, f"--out={out}", *options)
            return timing.python("-m", "sim", "report", out).cpu

    return seconds("10k"), seconds(games)
