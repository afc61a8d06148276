"""Keeps weights by their digest, and remembers which were last trained for what."""

import json
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sim.engine.bridge import Brain
from sim.errors import InputError, quoted
from sim.kernel.game import Game
from sim.system import cache
from sim.system.files import save

if TYPE_CHECKING:
    from sim.learning.weights import Weights

FOLDER = "weights"  # In a run's folder.
held: dict[str, bytes] = {}  # The cache may be one that cannot be written.
notes: dict[str, Any] = {}


def keep(weights: "Weights") -> str:
    """Keep weights, and give the digest by which to ask for them."""
    if contents_of(weights.digest) is None:
        held[weights.digest] = weights.as_bytes()
        write(f"weights-{weights.digest}", held[weights.digest])
    return weights.digest


def read(file: Path) -> str:
    """Keep the weights in a file, and give their digest."""
    from sim.learning.weights import Weights  # It imports numba, which is slow.

    return keep(Weights.from_bytes(file.read_bytes()))


def contents_of(digest: str) -> bytes | None:
    return held.get(digest) or cache.read(f"weights-{digest}")


@lru_cache(16)
def weights_of(digest: str) -> "Weights":
    from sim.learning.weights import Weights  # It imports numba, which is slow.

    try:
        weights = Weights.from_bytes(contents_of(digest) or b"")
    except ValueError:
        weights = None
    if weights is None or weights.digest != digest:
        raise InputError(
            f"the learned weights {quoted(digest)} are missing or damaged, or need a newer "
            f"playtest-sim. A run keeps them in its folder {FOLDER}"
        )
    return weights


def store_in(folder: Path, digests: Iterable[str]) -> None:
    """Put weights in a run's folder, so that it can be resumed and replayed anywhere."""
    for digest in filter(None, set(digests)):
        path = folder / FOLDER / f"{digest}.npz"
        if not path.exists() and (contents := contents_of(digest)):
            save(path, contents)


def read_from(folder: Path) -> None:
    """Take in the weights that a run has stored."""
    for path in (folder / FOLDER).glob("*.npz"):
        if contents_of(path.stem) is None:
            held[path.stem] = path.read_bytes()


def recall(key: str) -> Any:
    """Give what was noted under a key, or None. Another process may have noted it since."""
    stored = cache.read(f"learned-{key}")
    return json.loads(stored) if stored else notes.get(f"{cache.folder()}{key}")


def note(key: str, facts: Any) -> None:
    notes[f"{cache.folder()}{key}"] = facts
    write(f"learned-{key}", json.dumps(facts).encode())


def write(name: str, contents: bytes) -> None:
    with cache.lock(name):
        cache.write(name, contents)


def brain_for(digest: str, game: Game) -> Brain:
    from sim.learning.weights import brain_of

    return brain_of(weights_of(digest), game)
