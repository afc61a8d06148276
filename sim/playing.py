"""Play a request until it has its games or its precision, and open what was stored."""

from contextlib import nullcontext

from sim.kernel.errors import GameFault, PlayError
from sim.reporting.repeating import replay_line
from sim.runs.chunks import overlap
from sim.runs.claims import claim
from sim.runs.crews import Crew, crew_for
from sim.runs.files import cannot_write
from sim.runs.hearing import Listener
from sim.runs.request import Request
from sim.runs.runner import Runner
from sim.runs.store import ALL_GAMES, Store
from sim.summary.comparison import Comparison
from sim.summary.opening import comparison_of
from sim.summary.precision import first_stop, next_stop


def play(request: Request, listener: Listener, crew: Crew | None = None) -> Comparison:
    manifest, shard = request.manifest, request.shard
    claimed = shard.share_of(manifest.experiment.games) if shard else ALL_GAMES
    with (
        nullcontext(crew) if crew else crew_for(request, listener) as hired,
        claim(request.folder, manifest, claimed) as store,
    ):
        try:
            return fill(store, claimed, hired, listener)
        except GameFault as fault:
            line = replay_line(manifest, request.folder, fault.number, fault.condition)
            raise PlayError(f"{fault}\n  To see that game: {line}") from fault
        except OSError as error:
            raise cannot_write(request.folder, error, is_under_way=True) from error


def fill(store: Store, claimed: range, crew: Crew, listener: Listener) -> Comparison:
    runner, most = Runner(store, claimed, crew, listener), store.manifest.experiment.games
    precision = (store.manifest.experiment.precision or 0) / 100
    games: int | None = first_stop(precision, most) if precision else most
    while games:
        store.aim_at(games)
        runner.complete(overlap(range(games), claimed))
        found = comparison_of(store, runner.stored, range(games), crew.jobs)
        games = next_stop(games, found.widest, precision, most) if precision else None
        if games:
            listener.going_on(found.widest, games)
    return found
