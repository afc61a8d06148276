"""Time our own work: in this process where start-up is no part of the figure, else in a new one."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import sim
from sim.config.bots import players_of
from sim.config.experiment import experiment_of, rules_of
from sim.config.seating import Seater
from sim.engine.match import Match
from sim.plugins.registry import find_game
from sim.system.origins import HOME


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float = 0.0


def random_pig(games: int = 500_000) -> float:
    """CPU seconds for one game through the ordinary loop."""
    game = find_game("pig")
    experiment = experiment_of(game, bots="random")
    match = Match(game, rules_of(game, experiment), players_of(game, experiment.bots))
    began = time.process_time()
    match.play(1, 0, np.zeros((games, 2), np.int64))
    return (time.process_time() - began) / games


def default_games(name: str, games: int = 2000) -> Callable[[], float]:
    """What plays a game's default run in the kernel alone, and gives the CPU seconds of a game."""
    game = find_game(name)
    experiment = experiment_of(game)
    match = Match(game, rules_of(game, experiment), players_of(game, experiment.distinct_bots))
    seating = Seater(experiment).seat(0, games)

    def play() -> float:
        began = time.process_time()
        match.play(1, 0, seating)
        return (time.process_time() - began) / games

    return play


def batch_move(steps: int = 2000) -> float:
    """CPU seconds for a move of Pig in a batch, with a NumPy policy and ended games renewed."""
    batch, moves = sim.Batch("pig", 4096), 0
    began = time.process_time()
    for step in range(steps):
        moves += int(np.count_nonzero(batch.counts))
        batch.play(batch.states.turn_total < 20)
        if step % 10 == 0:
            batch.restart()
    return (time.process_time() - began) / moves


def stored_run(game: str, games: int, jobs: int, **options: Any) -> Cost:
    """Playing and storing the default run."""
    with tempfile.TemporaryDirectory() as out:
        cpu, wall = time.process_time(), time.perf_counter()
        sim.run(game, games=games, jobs=jobs, out=out, progress=False, report=False, **options)
        return Cost(time.process_time() - cpu, time.perf_counter() - wall)


def compile_to_bytecode(source: Path = HOME) -> None:
    """As an install does. The libraries have theirs."""
    for package in ("sim", "strategies"):
        compileall.compile_dir(source / package, quiet=1)


def python(*arguments: str, **settings: str) -> Cost:
    """A new Python, in an empty folder, with these `settings` added to its environment."""
    with tempfile.TemporaryDirectory() as folder:
        began, quiet = time.perf_counter(), subprocess.DEVNULL
        command = [sys.executable, *arguments]
        child = subprocess.Popen(
            command, cwd=folder, env=os.environ | settings, stdout=quiet, stderr=quiet
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, command)
        unit = 1e6 if sys.platform == "darwin" else 1e6 / 1024
        return Cost(
            usage.ru_utime + usage.ru_stime, time.perf_counter() - began, usage.ru_maxrss / unit
        )


def playtest_run(game: str, games: str, *options: str) -> Cost:
    """The whole command, report included."""
    return python("-m", "sim", "run", game, "--games", games, *options)
