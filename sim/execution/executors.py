"""Executors hand chunks to workers, in this machine's threads or processes."""

import os
import pickle
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from functools import lru_cache
from typing import Any

import psutil
from joblib import Parallel, delayed

from sim.config.schema import Experiment
from sim.engine.match import Stopped
from sim.errors import PlayError
from sim.execution.worker import BuildCache, Task, Worker
from sim.plugins.serialize import deserialize, serialize
from sim.storage.chunks import Chunk
from sim.system.threads import off_main_thread


class Executor:
    """`jobs` are this machine's, which also reads the results."""

    def __init__(self, build_cache: BuildCache, jobs: int) -> None:
        self.build_cache, self.jobs, self.processes = (
            build_cache,
            jobs,
            Processes(build_cache, jobs),
        )

    def cores(self) -> int:
        return self.jobs

    def results(self, tasks: Iterable[Task]) -> Generator[tuple[Task, Any], None, None]:
        """As they come. A task is drawn only when there is nearly room for it."""

        def carry_out(task: Task) -> tuple[Task, Any]:
            if task.worker.needs_processes and self.jobs > 1:
                return task, self.processes.carry_out(task)
            return task, task.work(task.worker, task.chunk)

        parallel = Parallel(self.jobs, "threading", return_as="generator_unordered", batch_size=1)
        yield from parallel(map(delayed(carry_out), tasks))

    def carry_out(self, tasks: Iterable[Task], done: Callable[[Task, Any], None]) -> None:
        def work() -> None:
            with closing(self.results(tasks)) as results:
                for task, result in results:
                    done(task, result)

        self.wait_for(work)

    def wait_for(self, work: Callable[[], Any]) -> Any:
        return off_main_thread(work, self.build_cache.halt)

    def close(self) -> None:
        self.build_cache.halt()
        self.processes.close()


class Processes:
    """They start at the first task. A game that cannot be sent to them is played here."""

    def __init__(self, build_cache: BuildCache, count: int) -> None:
        self.build_cache, self.count, self.lock = build_cache, count, threading.Lock()
        self.game: bytes | None = None
        self.pool: Any = None

    def carry_out(self, task: Task) -> Any:
        from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

        worker = task.worker
        with self.lock:
            if self.game is None and not self.build_cache.stop[0]:
                self.game = b""
                with suppress(TypeError, pickle.PicklingError):
                    self.game = serialize(self.build_cache.game)
                    self.pool = ProcessPoolExecutor(
                        self.count, initializer=end_with, initargs=[os.getpid()]
                    )
        if self.pool is None:
            return task.work(worker, task.chunk)
        order = serialize(
            (task.work, worker.experiment.model_dump_json(), worker.match.rounds_expected)
        )
        try:
            return self.pool.submit(
                play_in_process, sys.path, self.game, order, task.chunk
            ).result()
        except (BrokenProcessPool, RuntimeError) as error:
            if self.build_cache.stop[0]:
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


def play_in_process(paths: list[str], game: bytes, order: bytes, chunk: Chunk) -> Any:
    sys.path += [path for path in paths if path not in sys.path]
    work, worker = cached_order(game, order)
    return work(worker, chunk)


@lru_cache(1)
def cached_builds(game: bytes) -> BuildCache:
    return BuildCache(deserialize(game))


@lru_cache(16)
def cached_order(game: bytes, order: bytes) -> tuple[Any, Worker]:
    work, experiment, rounds = deserialize(order)
    worker = cached_builds(game).worker(Experiment.model_validate_json(experiment))
    worker.match.rounds_expected = rounds
    return work, worker
