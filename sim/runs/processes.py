"""A game that cannot be compiled holds Python's lock, so its chunks go to other processes."""

import os
import pickle
import sys
import threading
from contextlib import suppress
from functools import lru_cache
from typing import Any

import psutil

from sim.kernel.errors import PlayError
from sim.kernel.match import Stopped
from sim.runs.chunks import Chunk
from sim.runs.manifest import Experiment
from sim.runs.parcels import packed, unpacked
from sim.runs.shop import Shop, Task, Worker


class Processes:
    """They start at the first task. A game that cannot be sent to them is played here."""

    def __init__(self, shop: Shop, count: int) -> None:
        self.shop, self.count, self.lock = shop, count, threading.Lock()
        self.kit: bytes | None = None
        self.pool: Any = None

    def carry_out(self, task: Task) -> Any:
        from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

        worker = task.worker
        with self.lock:
            if self.kit is None and not self.shop.stop[0]:
                self.kit = b""
                with suppress(TypeError, pickle.PicklingError):
                    self.kit = packed(self.shop.kit)
                    self.pool = ProcessPoolExecutor(
                        self.count, initializer=end_with, initargs=[os.getpid()]
                    )
        if self.pool is None:
            return task.work(worker, task.chunk)
        order = packed(
            (task.work, worker.experiment.model_dump_json(), worker.match.rounds_expected)
        )
        try:
            return self.pool.submit(play, sys.path, self.kit, order, task.chunk).result()
        except (BrokenProcessPool, RuntimeError) as error:
            if self.shop.stop[0]:
                raise Stopped from None
            if isinstance(error, PlayError):
                raise
            games = f"games {task.chunk.first:,} to {task.chunk.stop - 1:,}"
            raise PlayError(
                f"a process died in {games}. playtest verify can find a crash"
            ) from error

    def close(self) -> None:
        with self.lock:
            if self.pool:
                self.pool.shutdown(kill_workers=True)


def end_with(parent: int) -> None:
    """Even if that is killed."""

    def wait() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def play(paths: list[str], kit: bytes, order: bytes, chunk: Chunk) -> Any:
    sys.path += [path for path in paths if path not in sys.path]
    work, worker = order_in(kit, order)
    return work(worker, chunk)


@lru_cache(1)
def shop_for(kit: bytes) -> Shop:
    return Shop(unpacked(kit))


@lru_cache(16)
def order_in(kit: bytes, order: bytes) -> tuple[Any, Worker]:
    work, experiment, rounds = unpacked(order)
    worker = shop_for(kit).worker(Experiment.model_validate_json(experiment))
    worker.match.rounds_expected = rounds
    return work, worker
