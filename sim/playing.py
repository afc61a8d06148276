"""Play a request until it has its games or its precision, and open what was stored."""

from joblib import cpu_count

from sim.kernel.errors import PlayError
from sim.runs.request import Request
from sim.runs.runner import Listener, Runner
from sim.runs.store import claim
from sim.runs.typed import quoted
from sim.summary.comparison import Comparison
from sim.summary.opening import comparison_of
from sim.summary.precision import first_stop, next_stop


def play(request: Request, listener: Listener) -> Comparison:
    jobs, most = request.jobs or cores(), request.manifest.experiment.games
    precision = (request.manifest.experiment.precision or 0) / 100
    games: int | None = first_stop(precision, most) if precision else most
    with claim(request.folder, request.manifest) as store:
        try:
            runner = Runner(store, request.game, jobs, listener)
            while games:
                runner.complete(games)
                found = comparison_of(store, runner.stored, range(games), jobs)
                games = next_stop(games, found.widest, precision, most) if precision else None
                if games:
                    listener.going_on(found.widest, games)
        except OSError as error:
            raise PlayError(
                f"cannot store results in {quoted(request.folder)}: {error.strerror or error}. "
                "Once that is mended, the same command goes on from here"
            ) from error
    return found


def cores() -> int:
    """Those that this process may use, by its affinity and its container's limits."""
    return int(cpu_count())
