"""Play a request until it has its games or its precision, and open what was stored."""

import itertools
from contextlib import nullcontext
from pathlib import Path

from sim.kernel.errors import GameFault, PlayError
from sim.reporting.repeating import replay_line
from sim.runs.chunks import overlap
from sim.runs.claims import claim
from sim.runs.crews import Crew, crew_for
from sim.runs.experiment import rules_of
from sim.runs.files import cannot_write
from sim.runs.hearing import Listener
from sim.runs.hidden import hidden_sheet
from sim.runs.rechecking import StaleResults, note_first_games, refuse_stale
from sim.runs.request import Request
from sim.runs.runner import Runner
from sim.runs.shop import Shop
from sim.runs.store import ALL_GAMES, Store
from sim.runs.typed import quoted
from sim.summary.comparison import Comparison
from sim.summary.opening import comparison_of
from sim.summary.precision import first_stop, next_stop


def play(
    request: Request, listener: Listener, crew: Crew | None = None, *, is_alone: bool = True
) -> Comparison:
    """Play in the request's folder, or beside it if that is only the usual one and is stale."""
    with nullcontext(crew) if crew else crew_for(request, listener) as hired:
        folder, numbers = request.folder, itertools.count(2)
        while True:
            try:
                found = play_in(folder, request, listener, hired, is_alone=is_alone)
                break
            except StaleResults:
                if request.is_folder_chosen:
                    raise
                folder = Path(f"{request.folder}-{next(numbers)}")
    if folder != request.folder:
        listener.say(
            f"The games in {quoted(request.folder)} now go otherwise, so the game, a bot or a file "
            f"that they read has changed. These results are in {quoted(folder)}."
        )
    return found


def folder_of(played: Comparison) -> Path:
    return played.first.sample.store.as_typed


def play_in(
    folder: Path, request: Request, listener: Listener, crew: Crew, *, is_alone: bool
) -> Comparison:
    """A run that `is_alone`, and not one of a study's many, also notes what is hidden."""
    manifest, shard = request.manifest, request.shard
    claimed = shard.share_of(manifest.experiment.games) if shard else ALL_GAMES
    with claim(folder, manifest, claimed) as store:
        try:
            crew.wait_for(lambda: refuse_stale(store, crew.shop))
            if is_alone:
                crew.wait_for(lambda: note_hidden(store, crew.shop))
            if shard:
                crew.wait_for(lambda: note_first_games(store, crew.shop))
            return fill(store, claimed, crew, listener)
        except GameFault as fault:
            line = replay_line(manifest, folder, fault.number, fault.condition)
            raise PlayError(f"{fault}\n  To see that game: {line}") from fault
        except OSError as error:
            raise cannot_write(folder, error, is_under_way=True) from error


def note_hidden(store: Store, shop: Shop) -> None:
    """It plays the game in this process, so a user's has its check first."""
    kit, manifest = shop.kit, store.manifest
    shop.check(manifest.experiment)
    hidden = hidden_sheet(kit, rules_of(kit, manifest.experiment))
    sheet = manifest.sheet.model_copy(update={"hidden": hidden})
    store.manifest = manifest.model_copy(update={"sheet": sheet})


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
