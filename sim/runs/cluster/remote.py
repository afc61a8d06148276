"""What runs on a cluster's worker."""

import hashlib
import threading
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from sim.kernel.errors import InputError
from sim.kernel.match import derived_of
from sim.kernel.origins import HOME, PACKAGES
from sim.runs.chunks import Chunk
from sim.runs.conditions import versions
from sim.runs.manifest import Experiment
from sim.runs.parcels import unpacked
from sim.runs.shop import Shop, Worker

LOCK = threading.Lock()
MOST_SHOPS = 8
shops: dict[str, Shop] = {}


@cache
def facts() -> dict[str, str]:
    """All that must be alike for two machines to store the same rows."""
    digest = hashlib.sha256()
    for package in PACKAGES:
        paths = [path for kind in ("py", "csv") for path in (HOME / package).rglob(f"*.{kind}")]
        for path in sorted(paths, key=lambda path: path.parts):
            if "experiments" not in path.relative_to(HOME).parts:  # Only a wheel has them here.
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return versions() | {"code": digest.hexdigest()[:12]}


facts()  # Of the files as they were imported, and not as they are later.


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


def own_name() -> str:
    from distributed import get_worker

    return name_of(get_worker().name, get_worker().address)


def name_of(name: object, address: str) -> str:
    return address if name == address else f"{name} ({address})"


def play(token: str, expected: Mapping[str, str], kit: bytes, order: bytes, chunk: Chunk) -> Any:
    """A worker may have joined since the others were looked over."""
    refuse_unlike(own_name(), facts(), expected)
    with LOCK:
        if token not in shops:
            shops[token] = Shop(opened(kit))
            for old in list(shops)[:-MOST_SHOPS]:
                del shops[old]
        work, worker = order_in(shops[token], order)
    return work(worker, chunk)


@lru_cache(16)
def order_in(shop: Shop, order: bytes) -> tuple[Any, Worker]:
    work, experiment, derived, rounds = opened(order)
    worker = shop.worker(Experiment.model_validate_json(experiment))
    if derived_of(shop.kit, worker.match.rules) != derived:
        raise refusal(own_name(), "the game's derive gives other values there")
    worker.match.rounds_expected = rounds
    return work, worker


def opened(parcel: bytes) -> Any:
    try:
        return unpacked(parcel)
    except (ImportError, AttributeError) as error:
        raise refusal(own_name(), f"it lacks a library that the run needs ({error})") from None


def halt(token: str) -> None:
    if shop := shops.pop(token, None):
        shop.halt()
