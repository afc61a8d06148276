"""What the tests share: games set up by name, and stepped by hand."""

import io
import math
import os
import signal
import socket
import subprocess
import sys
import time
import warnings
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import sim
from sim import cli
from sim.config.bots import knob_values, player_of
from sim.config.rules import rule_values, rules_record
from sim.engine.lineup import Player
from sim.engine.match import Match
from sim.kernel import Luck, Moves
from sim.kernel.chance import keyed, start
from sim.plugins.registry import find_bot
from sim.records.operations import new

PLAYTEST = sys.executable, "-m", "sim"
RACE = (Path(__file__).parent / "plugins/race.py").read_text()


def rules_for(game, players, rules=None):
    return rules_record(game, players, rule_values(game, players, rules or {}))


def player(game, bot, **knobs):
    found = find_bot(game, bot) if isinstance(bot, str) else bot.bot
    return player_of(game, found, knob_values(game, found, knobs))


def play(game, bots, games=1, *, rules=None, seed=1, first=0, traced=False, **build):
    """Games with `bots[n]` in seat n."""
    players = [bot if isinstance(bot, Player) else player(game, bot) for bot in bots]
    match = Match(game, rules_for(game, len(bots), rules), players, **build)
    assert match.is_compiled == build.get("compiled", True), match.builds.translation.refusal
    return match.play(seed, first, np.tile(range(len(bots)), (games, 1)), traced=traced)


def same_rows(one, other):
    return all(a.tobytes() == b.tobytes() for a, b in zip(one, other, strict=True))


def near(rate, truth, games):
    """Within four standard errors, which a right answer misses once in 16,000 seeds."""
    return abs(rate - truth) <= 4 * math.sqrt(truth * (1 - truth) / games)


def run(game="pig", **options):
    return sim.run(game, **{"progress": False, "report": False, **options})


def playtest(*arguments):
    """Run the command in this process, which saves the seconds that a new one spends on imports."""
    command, out, err = ["playtest", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        mock.patch("sys.argv", command),
        mock.patch("signal.signal"),
        redirect_stdout(out),
        redirect_stderr(err),
        warnings.catch_warnings(record=True) as warned,
        pytest.raises(SystemExit) as ended,
    ):
        warnings.simplefilter("ignore", ResourceWarning)  # Earlier tests may leave the cause.
        cli.main()
    err.writelines(f"{warning.message}\n" for warning in warned)
    return subprocess.CompletedProcess(command, ended.value.code, out.getvalue(), err.getvalue())


def playtest_process(*arguments, python=(), **options):
    """Run the command in a process of its own."""
    command = [PLAYTEST[0], *python, *PLAYTEST[1:], *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)


class Position:
    """One game, uncompiled, a move at a time."""

    def __init__(self, game, players, rules=None, seed=1):
        self.game, self.rules = game, rules_for(game, players, rules)[0]
        self.state, self.luck = new(game.state)[0], new(Luck)[0]
        for stream, rng in enumerate([self.luck.table, *self.luck.seat]):
            start(rng, keyed(np.uint64(seed), stream))
        self.state.round = 1
        game.setup(self.state, self.rules, self.luck)

    def listed(self):
        moves = new(Moves)[0]
        self.game.list_moves(self.state, self.rules, moves)
        return moves

    def moves(self):
        moves = self.listed()
        return moves.move[: moves.count].tolist()

    def play(self, *moves):
        for move in moves:
            assert move in self.moves()
            self.game.play_move(self.state, self.rules, move, self.luck)

    def choice_of(self, bot, **knobs):
        bot, knobs, *_ = player(self.game, bot, **knobs)
        return bot.choose(self.state, self.rules, self.listed(), knobs[0], self.luck.seat[5])


def words(results):
    """The summary, on one line."""
    return " ".join(repr(results).split())


def told(results):
    """All that the answers say, with what the page keeps for its sections."""
    from sim.reporting.opening import opening_of

    answers = opening_of(results._comparison).answers
    return " ".join(" ".join([a.question, a.headline, *a.details, *a.more]) for a in answers)


def assert_same_rows(one, other):
    """In two folders, as plain pandas reads them."""
    for table in ("games", "seats", "rounds", "market", "items"):
        first, second = (pd.read_parquet(Path(folder, table)) for folder in (one, other))
        assert first.equals(second), f"the table {table} differs"


def wait_until(condition, seconds=300, every=0.02):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(every)


@contextmanager
def started(*command, **options):
    """A process of its own group, which is killed at the end."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(list(map(str, command)), start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def chunks_in(folder):
    return len(list(Path(folder, "games").glob("c*")))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
