"""Send chunks to a Dask scheduler, a few for each thread at a time, and take back their results."""

import itertools
import json
import os
import secrets
import time
from collections.abc import Generator, Iterable
from concurrent.futures import CancelledError, wait
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from sim.kernel.errors import InputError, PlayError
from sim.kernel.match import derived_of
from sim.runs.cluster import remote
from sim.runs.crews import Crew
from sim.runs.files import read_text
from sim.runs.hearing import Listener
from sim.runs.parcels import packed
from sim.runs.shop import Shop, Task, Worker
from sim.runs.typed import quoted
from sim.runs.waiting import SECONDS_TO_STOP, in_background, off_main_thread

try:
    from distributed import Client, KilledWorker, as_completed
except ImportError:
    raise InputError(
        'a scheduler needs Dask. In a clone of playtest-sim, run: pip install ".[cluster]"'
    ) from None

TASKS_A_THREAD, SECONDS_BETWEEN_COUNTS, SECONDS_TO_CONNECT, MOST_DEATHS = 2, 1, 10, 3


class ClusterCrew(Crew):
    """`scheduler` is an address, the file in which a scheduler wrote its own, or a client."""

    def __init__(self, shop: Shop, jobs: int, scheduler: Any, listener: Listener) -> None:
        super().__init__(shop, jobs)
        self.listener, self.token, self.numbers = listener, secrets.token_hex(8), itertools.count()
        try:
            self.kit = packed(shop.kit)
        except Exception as error:
            raise InputError(f"the game and its bots cannot be sent to workers: {error}") from None
        self.is_own = not isinstance(scheduler, Client)
        self.client = off_main_thread(lambda: connect(scheduler)) if self.is_own else scheduler
        self.running: dict[Any, tuple[Task, int]] = {}
        self.threads, self.counted = 0, 0.0
        self.order_for = lru_cache(4)(order_for)
        try:
            off_main_thread(self.look_over)
        except BaseException:
            self.close()
            raise

    def look_over(self) -> None:
        names = {
            address: remote.name_of(worker["name"], address)
            for address, worker in self.client.scheduler_info(-1)["workers"].items()
        }
        for address, theirs in self.client.run(remote.facts, on_error="return").items():
            name = names.get(address, address)
            if isinstance(theirs, ImportError | AttributeError):
                raise remote.refusal(name, f"it lacks this playtest-sim ({theirs})")
            if isinstance(theirs, dict):  # Or else it has just died.
                remote.refuse_unlike(name, theirs, remote.facts())
        if not names:
            self.listener.say_once("The scheduler has no workers yet. Waiting for some.")

    def cores(self) -> int:
        if time.monotonic() > self.counted + SECONDS_BETWEEN_COUNTS:
            self.threads, self.counted = sum(self.client.nthreads().values()), time.monotonic()
        return max(self.threads, 1)

    def results(self, tasks: Iterable[Task]) -> Generator[tuple[Task, Any], None, None]:
        waiting = iter(tasks)
        finished = as_completed(loop=self.client.loop, with_results=True, raise_errors=False)
        try:
            while not self.shop.stop[0]:
                room = max(TASKS_A_THREAD * self.cores() + 1 - len(self.running), 0)
                for task in itertools.islice(waiting, room):
                    finished.add(self.submit(task, 0))
                if not self.running:
                    return
                future, result = next(finished)
                task, deaths = self.running.pop(future)
                if future.status == "error" and isinstance(result[1], KilledWorker):
                    finished.add(self.submit(task, deaths + 1))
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

    def submit(self, task: Task, deaths: int) -> Any:
        """Dask itself tries a task again when its worker dies, and gives up after three."""
        if deaths == MOST_DEATHS:
            raise PlayError(
                f"workers keep dying in games {task.chunk.first:,} to {task.chunk.stop - 1:,}. "
                "Have they too little memory? playtest verify finds a crash in a plug-in"
            )
        order, key = self.order_for(task.work, task.worker), f"playtest-{self.token}"
        arguments = self.token, remote.facts(), self.kit, order, task.chunk
        future = self.client.submit(remote.play, *arguments, key=(key, next(self.numbers)))
        self.running[future] = task, deaths
        return future

    def lost(self) -> PlayError:
        return PlayError(
            "the scheduler has gone, or dropped our work. The same command goes on from here"
        )

    def close(self) -> None:
        """Briefly, since a scheduler that has gone must not hold up Ctrl-C."""

        def leave() -> None:
            with suppress(Exception):
                self.client.cancel(list(self.running))
                self.client.run(remote.halt, self.token, on_error="ignore")
            if self.is_own:
                self.client.close()

        super().close()
        wait([in_background(leave)[0]], SECONDS_TO_STOP)


def order_for(work: Any, worker: Worker) -> bytes:
    match = worker.match
    derived = derived_of(match.game, match.rules)
    return packed((work, worker.experiment.model_dump_json(), derived, match.rounds_expected))


def connect(scheduler: Any) -> Any:
    """For a tls:// address, Dask reads its own settings."""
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
