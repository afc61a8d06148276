"""Play the chunks that a run still lacks, and store each as it ends."""

from collections.abc import Iterator
from functools import partial

from sim.kernel.match import Stopped
from sim.runs.chunks import Chunk, by_condition, gaps, split
from sim.runs.crews import Crew
from sim.runs.hearing import Listener
from sim.runs.knobs import has_ban
from sim.runs.shop import Task, Worker, in_condition
from sim.runs.store import Store


class Runner:
    """Fills the games of a store that this run has `claimed`."""

    def __init__(self, store: Store, claimed: range, crew: Crew, listener: Listener) -> None:
        self.store, self.crew, self.listener = store, crew, listener
        self.stored, self.has_bans = store.tidied(claimed), any(map(has_ban, store.manifest.bots))

    def worker(self, condition: int, games: int) -> Worker:
        """With so many `games` to come, in all conditions."""
        manifest = self.store.manifest
        return self.crew.shop.worker(manifest.experiment_in(manifest.conditions[condition]), games)

    def complete(self, games: range) -> None:
        """Play whatever is missing of these games, in each condition."""
        store, stored = self.store, by_condition(self.stored)
        numbers = range(len(store.manifest.conditions))
        missing = [gap for number in numbers for gap in gaps(stored[number], number, games)]
        if missing or not store.has_schemas():
            worker = self.crew.wait_for(lambda: self.worker(0, 0))
            store.write_schemas(worker.tables(Chunk(0, 0, 0), True, self.has_bans))
        total = len(games) * len(numbers)
        self.listener.starting(total - sum(gap.games for gap in missing), total)
        if missing:
            self.crew.carry_out(self.plan(missing, total), self.keep)

    def plan(self, missing: list[Chunk], total: int) -> Iterator[Task]:
        """A condition's rules are made when its turn comes, so that few are in memory at once."""
        work = partial(Worker.files, has_bans=self.has_bans)
        left = sum(gap.games for gap in missing)
        for condition, own in by_condition(missing).items():
            with in_condition(condition):
                worker = self.worker(condition, left)
                sizes = worker.sizes(total, self.crew.cores())
            left -= sum(gap.games for gap in own)
            for gap in own:
                for chunk in split(gap, worker.experiment.trace, sizes):
                    yield Task(work, worker, chunk)

    def keep(self, task: Task, files: dict[str, bytes]) -> None:
        if self.crew.shop.stop[0]:  # The claim may be over.
            raise Stopped
        self.store.write(task.chunk, files)
        self.stored.append(task.chunk)
        self.listener.played(task.chunk.games)
