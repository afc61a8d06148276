"""Locks between processes, which work on file systems that have no `flock` and outlive no holder.

filelock's own fallback will not do: it takes ENOSYS alone, and nothing on one machine can free
the marker that a killed job left on another. A lease can be taken over, once it is not renewed.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, SoftFileLease, Timeout

LEASE = ".lease"  # The suffix of its file.
LEASE_SECONDS = 10


@contextmanager
def locked(path: Path, seconds: float) -> Iterator[Callable[[], bool]]:
    """Hold a lock, or raise `Timeout`. Yields a function that tells whether it is still held.

    Where `flock` fails, it waits up to a lease longer than `seconds`, to see if the holder lives.
    """
    lease_path = Path(f"{path}{LEASE}")
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(path, timeout=seconds, fallback_to_soft=False))
            needs_lease = lease_path.exists()  # flock may fail on another machine alone.
        except (Timeout, PermissionError):
            raise
        except OSError:  # File systems say so with ENOSYS, ENOLCK, EOPNOTSUPP and others.
            needs_lease = True
        lease = SoftFileLease(
            lease_path,
            timeout=seconds + 1.5 * LEASE_SECONDS,
            lease_duration=LEASE_SECONDS,
            heartbeat_interval=LEASE_SECONDS / 10,
            thread_local=False,  # Workers' threads ask whether it is still held.
        )
        if needs_lease:
            held.enter_context(lease)
        yield lambda: lease.compromise is None
