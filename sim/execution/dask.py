"""An executor that plays chunks on a Dask cluster. Its workers need this package alone."""

import hashlib
import itertools
import json
import os
import secrets
import time
from collections.abc import Generator, Iterable, Mapping
from concurrent.futures import CancelledError, wait
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from sim.config.conditions import versions
from sim.errors import InputError, PlayError, quoted
from sim.execution.executors import Executor, build_caches, pack_order, unpack_order
from sim.execution.worker import BuildCache, Task
from sim.plugins.serialize import deserialize, serialize
from sim.storage.chunks import Chunk
from sim.system.files import read_text
from sim.system.origins import HOME, PACKAGES
from sim.system.progress import ProgressBar
from sim.system.threads import SECONDS_TO_STOP, in_background, off_main_thread

TASKS_A_THREAD, SECONDS_BETWEEN_COUNTS, SECONDS_TO_CONNECT, MOST_DEATHS = 2, 1, 10, 3


try:
    from distributed import Client, KilledWorker, as_completed
except ImportError:
    raise InputError(
        'a scheduler needs Dask. In a clone of playtest-sim, run: pip install ".[cluster]"'
    ) from None


class DaskExecutor(Executor):
    """Sends chunks to a Dask scheduler, a few for each thread at a time.

    `scheduler` is an address, the file in which a scheduler wrote its own, or a client.
    """

    handling = 0.006  # Well over what a task costs the scheduler, or this process.

    def __init__(
        self, build_cache: BuildCache, jobs: int, scheduler: Any, bar: ProgressBar
    ) -> None:
        super().__init__(build_cache, jobs)
        self.bar, self.token, self.numbers = bar, secrets.token_hex(8), itertools.count()
        try:
            self.game = serialize(build_cache.game)
        except Exception as error:
            raise InputError(f"the game and its bots cannot be sent to workers: {error}") from None
        self.is_own = not isinstance(scheduler, Client)
        self.client = off_main_thread(lambda: connect(scheduler)) if self.is_own else scheduler
        self.running: dict[Any, tuple[Task, int]] = {}
        self.threads, self.counted = 0, 0.0
        self.order_for = lru_cache(4)(pack_order)
        try:
            off_main_thread(self.look_over)
        except BaseException:
            self.close()
            raise

    def look_over(self) -> None:
        """Raise if any worker lacks this package, or has other versions or code."""
        names = {
            address: name_of(worker["name"], address)
            for address, worker in self.client.scheduler_info(-1)["workers"].items()
        }
        for address, theirs in self.client.run(facts, on_error="return").items():
            name = names.get(address, address)
            if isinstance(theirs, ImportError | AttributeError):
                raise refusal(name, f"it lacks this playtest-sim ({theirs})")
            if isinstance(theirs, dict):  # Or else it has just died.
                refuse_unlike(name, theirs, facts())
        if not names:
            self.bar.say_once("The scheduler has no workers yet. Waiting for some.")

    def cores(self) -> int:
        if time.monotonic() > self.counted + SECONDS_BETWEEN_COUNTS:
            self.threads, self.counted = sum(self.client.nthreads().values()), time.monotonic()
        return max(self.threads, 1)

    def results(self, tasks: Iterable[Task]) -> Generator[tuple[Task, Any], None, None]:
        waiting = iter(tasks)
        finished = as_completed(loop=self.client.loop, with_results=True, raise_errors=False)
        try:
            while not self.build_cache.stop[0]:
                room = max(TASKS_A_THREAD * self.cores() + 1 - len(self.running), 0)
                finished.update(self.submit(list(itertools.islice(waiting, room)), 0))
                if not self.running:
                    return
                for future, result in finished.next_batch():
                    task, deaths = self.running.pop(future)
                    if future.status == "error" and isinstance(result[1], KilledWorker):
                        finished.update(self.submit([task], deaths + 1))
                    elif future.status == "error":
                        if not isinstance(result[1], InputError | PlayError):
                            self.look_over()  # One that joined late may lack this package.
                        raise result[1]
                    elif isinstance(result, BaseException):
                        raise CancelledError
                    else:
                        yield task, result
        except (OSError, CancelledError) as error:
            raise self.lost() from error
        except Exception as error:
            if self.client.status == "running":
                raise
            raise self.lost() from error

    def submit(self, tasks: list[Task], deaths: int) -> list[Any]:
        """Submit tasks in one message, unless workers have died on them too often.

        Dask itself retries a task when its worker dies. Each of these `deaths` is a time that it
        gave up.
        """
        if not tasks:
            return []
        if deaths == MOST_DEATHS:
            chunk = tasks[0].chunk
            raise PlayError(
                f"workers keep dying in games {chunk.first:,} to {chunk.stop - 1:,}. "
                "Have they too little memory? playtest verify finds a crash in a plug-in"
            )
        play = partial(play_on_worker, self.token, facts(), self.game)
        orders = [self.order_for(task.work, task.worker) for task in tasks]
        keys = [(f"playtest-{self.token}", next(self.numbers)) for _ in tasks]
        futures: list[Any] = self.client.map(play, orders, [t.chunk for t in tasks], key=keys)
        self.running |= {
            future: (task, deaths) for future, task in zip(futures, tasks, strict=True)
        }
        return futures

    def lost(self) -> PlayError:
        return PlayError(
            "the scheduler has gone, or dropped our work. The same command goes on from here"
        )

    def close(self) -> None:
        """Cancel the work, but wait only briefly: a lost scheduler must not hold up Ctrl-C."""

        def leave() -> None:
            with suppress(Exception):
                self.client.cancel(list(self.running))
                self.client.run(halt, self.token, on_error="ignore")
            if self.is_own:
                self.client.close()

        super().close()
        wait([in_background(leave)[0]], SECONDS_TO_STOP)


def connect(scheduler: Any) -> Any:
    """Connect to a scheduler. For a tls:// address, Dask reads its own settings."""
    if not isinstance(scheduler, str | os.PathLike) or not str(scheduler).strip():
        raise InputError(f"scheduler must be an address or a Dask client, not {quoted(scheduler)}")
    address = str(scheduler).strip()
    try:
        if address.lower().endswith(".json"):
            address = json.loads(read_text(Path(address), "scheduler file"))["address"]
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except InputError:
        raise
    except Exception as error:
        reason = error.__cause__ or error
        raise InputError(f"cannot reach the scheduler {quoted(scheduler)}: {reason}") from None


# Checking that a worker is like this machine.


@cache
def facts() -> dict[str, str]:
    """Give the versions and the code's hash, which machines must share to store the same rows."""
    digest = hashlib.sha256()
    for package in PACKAGES:
        paths = [path for kind in ("py", "csv") for path in (HOME / package).rglob(f"*.{kind}")]
        for path in sorted(paths, key=lambda path: path.parts):
            if "experiments" not in path.relative_to(HOME).parts:  # Only a wheel has them here.
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return versions() | {"code": digest.hexdigest()[:12]}


facts()  # Hash the files now, as they were imported, in case they are edited later.


def refuse_unlike(name: object, theirs: Mapping[str, str], ours: Mapping[str, str]) -> None:
    unlike = [
        f"{k} {theirs.get(k)} where this has {v}" for k, v in ours.items() if theirs.get(k) != v
    ]
    if unlike:
        raise refusal(name, f"it has {', and '.join(unlike)}")


def refusal(name: object, reason: str) -> InputError:
    return InputError(
        f"the worker {name} is refused: {reason}. Install the same on both, and start it again"
    )


def name_of(name: object, address: str) -> str:
    return address if name == address else f"{name} ({address})"


# What runs on the cluster's workers.


def play_on_worker(
    token: str, expected: Mapping[str, str], game: bytes, order: bytes, chunk: Chunk
) -> Any:
    """Play a chunk, after checking this worker, which may have joined since the run began."""
    refuse_unlike(own_name(), facts(), expected)
    work, worker, derives_alike = unpack_order(token, game, order, opened)
    if not derives_alike:
        raise refusal(own_name(), "the game's derive gives other values there")
    return work(worker, chunk)


def own_name() -> str:
    from distributed import get_worker

    return name_of(get_worker().name, get_worker().address)


def opened(payload: bytes) -> Any:
    try:
        return deserialize(payload)
    except (ImportError, AttributeError) as error:
        raise refusal(own_name(), f"it lacks a library that the run needs ({error})") from None


def halt(token: str) -> None:
    if build_cache := build_caches.pop(token, None):
        build_cache.halt()
