"""Plays the games that a run still lacks, until it has its number or its precision."""

import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from sim.analysis.comparison import Comparison, comparison_of
from sim.analysis.subject import further_totals
from sim.analysis.usual_tallies import usual_tally
from sim.config.bots import has_ban
from sim.config.command_line import replay_line
from sim.config.experiment import rules_of
from sim.config.request import Request
from sim.engine.match import Stopped
from sim.errors import GameFault, InputError, PlayError, quoted
from sim.execution.coach import Coach
from sim.execution.executors import Executor
from sim.execution.replay import StaleResults, note_first_games, refuse_stale
from sim.execution.sides import note_sides
from sim.execution.worker import BuildCache, Task, Worker, in_condition
from sim.learning import weights_cache
from sim.stats.intervals import first_stop, next_stop
from sim.storage.chunks import Chunk, by_condition, gaps, overlap, split
from sim.storage.drafts import ChunkFiles, Drafts
from sim.storage.locks import Claim, lock_run
from sim.storage.store import ALL_GAMES, MANIFEST, Store
from sim.storage.totals import Span, Total, keeps_tallies
from sim.system.files import cannot_write, usual_folder
from sim.system.machine import cores
from sim.system.progress import ProgressBar
from sim.verification.hidden import hidden_info


@contextmanager
def executor_for(request: Request, bar: ProgressBar) -> Iterator[Executor]:
    build_cache, jobs = BuildCache(request.game, bar), request.jobs or cores()
    build_cache.coach = Coach(
        request.game, request.manifest.experiment, bar, jobs, build_cache.stop
    )
    if request.scheduler is None:
        executor = Executor(build_cache, jobs)
    else:
        from sim.execution.dask import DaskExecutor

        executor = DaskExecutor(build_cache, jobs, request.scheduler, bar)
    try:
        yield executor
    finally:
        executor.close()


def play_request(
    request: Request, bar: ProgressBar, executor: Executor | None = None, *, is_alone: bool = True
) -> Comparison:
    """Play a request in its folder, or beside it if that is stale and not the user's choice."""
    with nullcontext(executor) if executor else executor_for(request, bar) as executor_in_use:
        request = executor_in_use.wait_for(
            partial(trained, request, executor_in_use.build_cache, bar)
        )
        folder, numbers = request.folder, itertools.count(2)
        while True:
            try:
                comparison = play_in(folder, request, bar, executor_in_use, is_alone=is_alone)
                break
            except StaleResults:
                if request.is_folder_chosen:
                    raise
                folder = Path(f"{request.folder}-{next(numbers)}")
    if folder != request.folder:
        bar.say(
            f"The games in {quoted(request.folder)} now go otherwise, so the game, a bot or a file "
            f"that they read has changed. These results are in {quoted(folder)}."
        )
    return comparison


def trained(request: Request, build_cache: BuildCache, bar: ProgressBar) -> Request:
    """Give a request's learned bots their weights. A run that is being resumed keeps its own."""
    manifest, coach, folder = request.manifest, build_cache.coach, request.folder
    each = map(manifest.experiment_in, manifest.conditions)
    if coach is None or not (untrained := list(filter(coach.is_untrained, each))):
        return request
    if request.is_folder_chosen and (folder / MANIFEST).exists():
        stored = Store.open(folder).manifest
        if stored.without_weights().identity() == manifest.identity():
            weights_cache.read_from(folder)
            bar.say(f"The learned bots play with the weights that {quoted(folder)} began with.")
            bots = [stored.experiment_in(condition).bots for condition in stored.conditions]
            return replace(request, manifest=manifest.with_bots(bots))
    build_cache.check(untrained[0])
    manifest = coach.trained_manifest(manifest)
    if not request.is_folder_chosen:
        folder = folder.with_name(usual_folder(folder.name[:-9], manifest.identity()).name)
    return replace(request, manifest=manifest, folder=folder)


def folder_of(played: Comparison) -> Path:
    return played.first.sample.store.as_typed


def play_in(
    folder: Path, request: Request, bar: ProgressBar, executor: Executor, *, is_alone: bool
) -> Comparison:
    """Lock a folder and fill it. A run that `is_alone`, in no study, also notes what is hidden."""
    manifest, shard = request.manifest, request.shard
    claimed = shard.share_of(manifest.experiment.games) if shard else ALL_GAMES
    with lock_run(folder, manifest, claimed) as claim:
        store = claim.store
        try:
            weights_cache.store_in(folder, (bot.weights for bot in manifest.bots))
            executor.wait_for(lambda: refuse_stale(store, executor.build_cache))
            if is_alone:
                executor.wait_for(lambda: note_hidden(store, executor.build_cache))
            if shard:
                executor.wait_for(lambda: note_first_games(store, executor.build_cache))
            return fill(claim, executor, bar)
        except GameFault as fault:
            line = replay_line(manifest, folder, fault.number, fault.condition)
            raise PlayError(f"{fault}\n  To see that game: {line}") from fault
        except OSError as error:
            raise cannot_write(folder, error, is_under_way=True) from error


def note_hidden(store: Store, build_cache: BuildCache) -> None:
    """Record what the game hides. That plays it in this process, so a user's is checked first."""
    game, manifest = build_cache.game, store.manifest
    build_cache.check(manifest.experiment)
    hidden = hidden_info(game, rules_of(game, manifest.experiment))
    info = manifest.game_info.model_copy(update={"hidden": hidden})
    store.manifest = manifest.model_copy(update={"game_info": info})


def fill(claim: Claim, executor: Executor, bar: ProgressBar) -> Comparison:
    store, runner = claim.store, Runner(claim, executor, bar)
    most = store.manifest.experiment.games
    precision = (store.manifest.experiment.precision or 0) / 100
    games: int | None = first_stop(precision, most) if precision else most
    while games:
        store.aim_at(games)
        runner.complete(overlap(range(games), claim.games))
        executor.wait_for(lambda: note_sides(store, runner.stored, executor.build_cache.game))
        comparison = comparison_of(store, runner.stored, range(games), executor.jobs)
        if keeps_tallies(games):
            runner.add_up([summary.usual_total for summary in comparison.summaries])
            runner.add_up(further_totals(comparison))
        games = next_stop(games, comparison.widest, precision, most) if precision else None
        if games:
            bar.going_on(comparison.reach, games)
    return comparison


class Runner:
    """Fills the games of a store that this run has claimed."""

    def __init__(self, claim: Claim, executor: Executor, bar: ProgressBar) -> None:
        self.claim, self.store, self.executor, self.bar = claim, claim.store, executor, bar
        self.stored = self.store.tidied(claim.games)
        self.has_bans = any(map(has_ban, self.store.manifest.bots))

    def worker(self, condition: int, games: int) -> Worker:
        """Give a condition's worker. `games` is how many are still to play in all conditions."""
        manifest = self.store.manifest
        experiment = manifest.experiment_in(manifest.conditions[condition])
        return self.executor.build_cache.worker(experiment, games)

    def complete(self, games: range) -> None:
        """Play whatever is missing of these games, in each condition."""
        store, stored = self.store, by_condition(self.stored)
        numbers = range(len(store.manifest.conditions))
        missing = [gap for number in numbers for gap in gaps(stored[number], number, games)]
        if missing or not store.has_schemas():
            worker = self.executor.wait_for(lambda: self.worker(0, 0))
            store.write_schemas(worker.tables(Chunk(0, 0, 0), True, self.has_bans))
        total = len(games) * len(numbers)
        self.bar.starting(total - sum(gap.games for gap in missing), total)
        if missing:
            self.executor.carry_out(self.plan(missing, total), self.keep)

    def plan(self, missing: list[Chunk], total: int) -> Iterator[Task]:
        """Give a task for each chunk. Workers are made as needed, so few are in memory at once."""
        left = sum(gap.games for gap in missing)
        for condition, its_gaps in by_condition(missing).items():
            with in_condition(condition):
                worker = self.worker(condition, left)
                sizes = worker.sizes(total, self.executor.cores(), self.executor.handling)
            tally = usual_tally(self.store.manifest.with_experiment(worker.experiment))
            work = partial(
                Worker.store,
                has_bans=self.has_bans,
                tally=tally if keeps_tallies(worker.experiment.games) else None,
                drafts=self.claim.drafts,
            )
            left -= sum(gap.games for gap in its_gaps)
            for gap in its_gaps:
                for chunk in split(gap, worker.experiment.trace, sizes):
                    yield Task(work, worker, chunk)

    def keep(self, task: Task, files: ChunkFiles | None) -> None:
        if self.executor.build_cache.stop[0]:  # The claim may be over.
            raise Stopped
        self.claim.write(files)
        self.stored.append(task.chunk)
        self.bar.played(task.chunk.games)

    def add_up(self, totals: Sequence[Total]) -> None:
        """Have these totals kept: by a cluster's workers if they can, and otherwise from here."""

        def left() -> list[Span]:
            return [span for total in totals for span in total.spans() if not span.is_done]

        if self.executor.handling and (spans := left()):
            worker = self.executor.wait_for(lambda: self.worker(0, 0))
            work = partial(add_up_within_reach, self.claim.drafts)
            tasks = (Task(partial(work, span), worker, span.chunk) for span in spans)
            self.executor.carry_out(tasks, lambda *_: None)
        for span in left():
            span.added_up()


def add_up_within_reach(drafts: Drafts, span: Span, *_: object) -> None:
    if drafts.folder.exists():
        with suppress(InputError):  # A shared disk may be slow to show another worker's files.
            span.added_up()
