"""Who plays the chunks: this machine's threads, or a cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Any

from joblib import Parallel, delayed

from sim.runs.hearing import Listener
from sim.runs.machine import cores
from sim.runs.processes import Processes
from sim.runs.request import Request
from sim.runs.shop import Shop, Task
from sim.runs.waiting import off_main_thread


class Crew:
    """`jobs` are this machine's, which also reads the results."""

    def __init__(self, shop: Shop, jobs: int) -> None:
        self.shop, self.jobs, self.processes = shop, jobs, Processes(shop, jobs)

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
        return off_main_thread(work, self.shop.halt)

    def close(self) -> None:
        self.shop.halt()
        self.processes.close()


@contextmanager
def crew_for(request: Request, listener: Listener) -> Iterator[Crew]:
    shop, jobs = Shop(request.game, listener), request.jobs or cores()
    if request.scheduler is None:
        crew = Crew(shop, jobs)
    else:
        from sim.runs.cluster.crew import ClusterCrew

        crew = ClusterCrew(shop, jobs, request.scheduler, listener)
    try:
        yield crew
    finally:
        crew.close()
