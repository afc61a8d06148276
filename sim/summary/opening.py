"""Stored runs, opened as comparisons: a run's conditions against its first, or run against run."""

from collections.abc import Iterable

from sim.kernel.errors import InputError
from sim.runs.chunks import Chunk, by_condition
from sim.runs.sample import Sample
from sim.runs.shards import missing_shards
from sim.runs.store import Store
from sim.runs.typed import quoted
from sim.summary.comparison import Comparison
from sim.summary.whole import Summary

RUN = "run"  # The setting that tells two runs apart.


def comparison_of(
    store: Store, chunks: Iterable[Chunk], games: range, jobs: int, numbers: set[int] | None = None
) -> Comparison:
    """Of the conditions with these numbers, or of all. One that has no games yet is left out."""
    chunks = list(chunks)
    stored, conditions = by_condition(chunks), store.manifest.conditions
    every = [Summary(Sample(store, stored[c.condition], games, jobs), c) for c in conditions]
    wanted = [s for s in every if numbers is None or s.condition.condition in numbers]
    summaries = [summary for summary in wanted if summary.sample.games]
    if not summaries:
        raise InputError(
            f"{quoted(store.as_typed)} holds none of the games numbered {games.start:,} to "
            f"{games.stop - 1:,}. If its run was cut short, repeat that"
        )
    others = range(1, len(every)) if every[0].sample.games else ()
    missing = len(games) * len(wanted) - sum(summary.sample.games for summary in wanted)
    shards = missing_shards(store.manifest, chunks) if missing else []
    return Comparison(summaries, dict.fromkeys(others, every[0]), len(others), missing, shards)


def between(earlier: Comparison, later: Comparison) -> Comparison:
    """The earlier run's conditions, then the later's, each against the one with its settings."""
    folders = [str(run.first.sample.store.as_typed) for run in (earlier, later)]
    if folders[0] == folders[1]:
        folders[1] += " again"
    by_settings = {settings_of(summary): summary for summary in reversed(earlier.summaries)}
    matches = [by_settings.get(settings_of(summary)) for summary in later.summaries]
    if len(earlier.summaries) == 1:
        matches = [earlier.first] * len(matches)
    if not any(matches):
        raise InputError(
            f"no condition of {quoted(folders[1])} has the settings of one in "
            f"{quoted(folders[0])}. Compare runs of one experiment, or put a plain run first"
        )

    def renamed(summary: Summary, number: int, folder: str) -> Summary:
        update = {"condition": number, "settings": {RUN: folder} | summary.condition.settings}
        return Summary(summary.sample, summary.condition.model_copy(update=update))

    old = {id(s): renamed(s, n, folders[0]) for n, s in enumerate(earlier.summaries)}
    new = [renamed(s, n, folders[1]) for n, s in enumerate(later.summaries, len(old))]
    baselines = {s.condition.condition: old[id(m)] for s, m in zip(new, matches, strict=True) if m}
    return Comparison(
        [*old.values(), *new], baselines, len(baselines), earlier.missing + later.missing
    )


def settings_of(summary: Summary) -> frozenset[tuple[str, object]]:
    return frozenset(summary.condition.settings.items())
