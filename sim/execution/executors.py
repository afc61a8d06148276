"""Hands chunks to workers in this machine's threads, and packs them for other processes."""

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
from sim.engine.match import Stopped, derived_of
from sim.errors import PlayError
from sim.execution.worker import BuildCache, Task, Worker
from sim.learning import weights_cache
from sim.plugins.serialize import deserialize, serialize
from sim.storage.chunks import Chunk
from sim.system.threads import off_main_thread

MOST_BUILD_CACHES = 8
LOCK = threading.Lock()
build_caches: dict[str, BuildCache] = {}  # In a process that plays for others, by each run's token.


class Executor:
    """Plays tasks on this machine, in `jobs` threads. As many threads later read the results."""

    handling = 0.0  # The seconds to allow for handing out a task, which only a cluster needs.

    def __init__(self, build_cache: BuildCache, jobs: int) -> None:
        self.build_cache, self.jobs = build_cache, jobs
        self.processes = Processes(build_cache, jobs)

    def cores(self) -> int:
        return self.jobs

    def results(self, tasks: Iterable[Task]) -> Generator[tuple[Task, Any], None, None]:
        """Give each task with its result as it ends. Tasks are drawn only as room comes free."""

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
    """A pool of processes for games that cannot be compiled, and so hold Python's global lock.

    It starts at the first task. A game that cannot be serialized is played in this process instead.
    """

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
        arguments = sys.path, self.game, pack_order(task.work, worker), task.chunk
        try:
            return self.pool.submit(play_in_process, *arguments).result()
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
    """Make this process exit when its parent does, even if the parent is killed."""

    def wait() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def play_in_process(paths: list[str], game: bytes, order: bytes, chunk: Chunk) -> Any:
    sys.path += [path for path in paths if path not in sys.path]
    work, worker, _ = unpack_order("pool", game, order)  # A pool serves only one run.
    return work(worker, chunk)


# Orders, which carry a task to another process, here or on a cluster.


def pack_order(work: Any, worker: Worker) -> bytes:
    """Serialize the work, with all that another process needs to make the same worker."""
    match = worker.match
    derived = derived_of(match.game, match.rules)
    experiment = worker.experiment
    weights = {
        bot.weights: weights_cache.contents_of(bot.weights)
        for bot in experiment.bots
        if bot.weights
    }
    return serialize((work, experiment.model_dump_json(), derived, match.rounds_expected, weights))


def unpack_order(
    token: str, game: bytes, order: bytes, load: Callable[[bytes], Any] = deserialize
) -> tuple[Any, Worker, bool]:
    """Give an order's work and worker, and whether the game's `derive` gives the same values here.

    The orders of one run have one `token`, and share their builds.
    """
    with LOCK:
        if token not in build_caches:
            build_caches[token] = BuildCache(load(game))
            for old in list(build_caches)[:-MOST_BUILD_CACHES]:
                del build_caches[old]
        return cached_order(build_caches[token], order, load)


@lru_cache(16)
def cached_order(
    build_cache: BuildCache, order: bytes, load: Callable[[bytes], Any]
) -> tuple[Any, Worker, bool]:
    work, experiment, derived, rounds, weights = load(order)
    weights_cache.held.update(weights)
    worker = build_cache.worker(Experiment.model_validate_json(experiment))
    worker.match.rounds_expected = rounds
    return work, worker, derived_of(build_cache.game, worker.match.rules) == derived
