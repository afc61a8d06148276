"""A Dask cluster of our own on loopback, and what a chunk costs those who hand it out."""

import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

import sim
from sim.execution.worker import Worker
from sim.storage import totals
from sim.storage.chunks import timed_size

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
QUIET: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
IDLE_SECONDS = 3
THREADS = 10_000  # The cluster that chunks are cut for.
SPAN = 8 * THREADS // totals.MOST_SPANS  # The chunks in a span, if each thread has played eight.


class Feeding(NamedTuple):
    """For one chunk of a long run."""

    worker: float  # CPU seconds.
    scheduler: float
    run: float
    megabytes: float


@contextmanager
def two_workers() -> Iterator[Any]:
    from distributed import Client

    with ExitStack() as stack:
        file = Path(stack.enter_context(tempfile.TemporaryDirectory()), "scheduler.json")

        def dask(*arguments: str) -> None:
            command = [sys.executable, "-m", "dask", *arguments, f"--scheduler-file={file}"]
            stack.callback(
                stack.enter_context(subprocess.Popen([*command, *LOOPBACK], **QUIET)).kill
            )

        dask("scheduler", "--port=0")
        for _ in range(2):
            dask("worker", "--nthreads=1", "--no-nanny")
        with Client(scheduler_file=str(file), timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2)
            yield client


def spent(client: Any, game: str, count: int, size: int) -> Feeding:
    """On each of `count` chunks of `size` games, in a whole run that keeps tallies.

    What Dask spends in as long a time with nothing to do is left out.
    """

    def clocks() -> Any:
        workers = sum(client.run(time.process_time).values())
        own = client.run_on_scheduler(time.process_time), time.process_time()
        return np.array([workers, *own, time.perf_counter()])

    before = clocks()
    time.sleep(IDLE_SECONDS)
    idle = clocks() - before
    with (
        tempfile.TemporaryDirectory() as out,
        mock.patch.object(Worker, "sizes", lambda *_: (size, size)),
        mock.patch.object(totals, "FEWEST_KEPT", 1),
        mock.patch.object(totals, "SHORTEST_SPAN", SPAN * size),
    ):
        options: Any = {"trace": 0, "progress": False, "report": False}
        before = clocks()
        sim.run(game, games=count * size, out=out, scheduler=client, **options).summary()
        busy = clocks() - before
        seconds = (busy - idle * busy[-1] / idle[-1])[:-1].tolist()
        return Feeding(*(total / count for total in (*seconds, megabytes_in(Path(out)))))


def feeding(client: Any, game: str, games: int) -> Feeding:
    """A chunk of a long run on 10,000 threads. A few of `games` games each show its bytes.

    Workers store those themselves. So chunks of a few games cost the scheduler and the run as much.
    """
    from sim.execution.dask import DaskExecutor

    spent(client, game, 4, 8)  # The workers load their builds.
    real = spent(client, game, 4, games)
    a_game, endless = real.worker / games, 10**13
    seconds = a_game * timed_size(endless, endless, THREADS, a_game, DaskExecutor.handling)
    quick = spent(client, game, 300, 8)
    return Feeding(seconds, quick.scheduler, quick.run, real.megabytes * seconds / real.worker)


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.glob("*/*.parquet")) / 1e6


def seconds_to_stop(*options: str) -> float:
    """From SIGTERM, in the middle of a search that would take days."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "sim", "run", "pig", "--set=target=9999", f"--out={out}"]
        with subprocess.Popen([*command, "--bot=mcts:simulations=1M", *options], **QUIET) as job:
            while job.poll() is None and not Path(out, "items/schema.parquet").exists():
                time.sleep(0.1)
            time.sleep(3)
            began = time.perf_counter()
            job.send_signal(signal.SIGTERM)
            job.wait()
            return time.perf_counter() - began
