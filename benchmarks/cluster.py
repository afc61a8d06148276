"""A Dask cluster of our own on loopback, and what a chunk costs those who hand it out."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sim.config.request import checked_request
from sim.execution.runner import executor_for
from sim.execution.worker import Task, Worker
from sim.plugins.registry import find_game
from sim.storage import chunks
from sim.storage.chunks import Chunk
from sim.storage.store import Store
from sim.system.progress import ProgressBar

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
QUIET: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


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


def spent(client: Any, game: str, count: int, size: int, padding: int = 0) -> Feeding:
    """On each of `count` chunks of `size` games, with so many more bytes sent back and written."""
    marks: list[Feeding] = []

    def clocks(megabytes: float) -> Feeding:
        workers, scheduler = (
            client.run(time.process_time),
            client.run_on_scheduler(time.process_time),
        )
        return Feeding(sum(workers.values()), scheduler, time.process_time(), megabytes)

    def files(worker: Worker, chunk: Chunk) -> dict[str, bytes]:
        own = worker.files(chunk, has_bans=False)
        return own | {"seats": own["seats"] + os.urandom(padding)}

    request = checked_request(find_game(game), game, {"trace": 0, "scheduler": client})
    with (
        tempfile.TemporaryDirectory() as out,
        executor_for(request, ProgressBar(shown=False)) as executor,
    ):
        store, worker = (
            Store(Path(out), request.manifest),
            executor.build_cache.worker(request.manifest.experiment),
        )
        store.write_schemas(worker.tables(Chunk(0, 0, 0), traced=True))
        tasks = [Task(files, worker, Chunk(0, n * size, (n + 1) * size)) for n in range(count)]
        executor.carry_out(
            [task._replace(chunk=Chunk(0, 0, 1)) for task in tasks[:8]], lambda *_: None
        )
        marks.append(clocks(0))
        executor.carry_out(tasks, lambda task, result: store.write(task.chunk, result))
        marks.append(clocks(megabytes_in(Path(out))))
    return Feeding(*((after - before) / count for before, after in zip(*marks, strict=True)))


def feeding(client: Any, game: str, games: int) -> Feeding:
    """A chunk of the longest kind. A few of `games` games each show how many bytes it has.

    Then quick chunks, padded to that size, come fast enough to drown what an idle scheduler spends.
    """
    real = spent(client, game, 4, games)
    megabytes = real.megabytes * chunks.MOST_SECONDS / real.worker
    padded = spent(client, game, min(int(1000 / megabytes), 500), 8, int(megabytes * 1e6))
    return Feeding(chunks.MOST_SECONDS, padded.scheduler, padded.run, megabytes)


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
