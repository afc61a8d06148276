"""The compile cache: one checksummed file for each build, since a damaged one can crash numba.

Where the folder cannot be written, builds last as long as the process.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from sim.system.files import locked

CHECKSUM_BYTES = 32
SECONDS_TO_WAIT = 120  # For another process to compile: twice what the slowest game takes.


def folder() -> Path:
    return Path(os.environ.get("PLAYTEST_CACHE") or user_cache_path("playtest-sim"))


def checksum(key: str, payload: bytes) -> bytes:
    return hashlib.sha256(key.encode() + payload).digest()


def read(key: str) -> bytes | None:
    try:
        stored = (folder() / f"{key}.build").read_bytes()
    except OSError:
        return None
    payload = stored[CHECKSUM_BYTES:]
    return payload if stored[:CHECKSUM_BYTES] == checksum(key, payload) else None


def write(key: str, payload: bytes) -> None:
    """Store a build. A reader that meets it half written sees a bad checksum, and locks."""
    with suppress(OSError):
        (folder() / f"{key}.build").write_bytes(checksum(key, payload) + payload)


@contextmanager
def lock(key: str) -> Iterator[None]:
    """Hold a build's lock, so that processes compile it only once. Go on if the holder is stuck."""
    with ExitStack() as held:
        with suppress(OSError):  # Which a Timeout is, too.
            folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(locked(folder() / f"{key}.lock", SECONDS_TO_WAIT))
        yield
