"""Reading, naming, writing and locking files."""

import errno
import hashlib
import json
import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, SoftFileLease, Timeout

from sim.errors import InputError, PlayError, quoted

MOST_BYTES = 1_000_000
REPORT = "report.html"
# With any more code pages to choose from, chardet misreads short files in Windows-1252.
ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"

LEASE = ".lease"  # The suffix of its file.
LEASE_SECONDS = 10


# Reading.


def path_of(typed: object, what: str) -> Path:
    if not isinstance(typed, str | os.PathLike) or not str(typed).strip() or "\0" in str(typed):
        raise InputError(f"{quoted(typed)} is not the name of a {what}")
    return Path(os.path.expanduser(typed))  # noqa: PTH111 - Path's own raises on an unknown user.


def read_bytes(path: Path, what: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the {what} {quoted(path)}: {reason}") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"the {what} {quoted(path)} is over the limit of {MOST_BYTES:,} bytes")
    return data


def read_text(path: Path, what: str) -> str:
    return text_of(read_bytes(path, what), path, "Save it as plain text")


def text_of(data: bytes, path: Path, cure: str) -> str:
    import chardet  # Slow to import.

    encoding = chardet.detect(data, max_bytes=MOST_BYTES, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(f"{quoted(path)} is a workbook, a document or some other file. {cure}")
    return data.decode(encoding, errors="replace")


# Writing.


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield the path of a draft, which replaces the file only once it is wholly written."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")  # Unique across machines.
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(path: Path, contents: bytes) -> None:
    """Write a file that a user asked for, and the folders that lead to it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(contents)
    except OSError as error:
        raise cannot_write(path, error) from None


def cannot_write(path: Path, error: OSError, *, is_under_way: bool = False) -> Exception:
    """Give the error for a failed write: the input's fault, unless in play or on a full disk."""
    text = f"cannot write to {quoted(path)}: {error.strerror or error}"
    if is_under_way or error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return PlayError(f"{text}. Once that is mended, the same command goes on from here")
    return InputError(text)


def save_new(path: Path, contents: bytes) -> Path:
    if os.path.lexists(path):
        raise InputError(f"{quoted(path)} exists already. Choose another name, with --out")
    save(path, contents)
    return path


# Naming.


def digest_of(identity: object) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()


def usual_folder(name: str, identity: object) -> Path:
    return Path("results", f"{name[:100]}-{digest_of(identity)[:8]}")


def file_name(text: str, longest: int = 60) -> str:
    """Make a file's name of a text's words, in any script, joined by hyphens."""
    return "-".join(re.findall(r"[^\W_]+", text.casefold()))[:longest] or "untitled"


# Locking.


@contextmanager
def locked(path: Path, seconds: float) -> Iterator[Callable[[], bool]]:
    """Hold a lock, or raise `Timeout`. Yield a function that tells whether it is still held.

    Where `flock` fails, it takes a lease, and may wait a lease longer than `seconds` to see if the
    holder lives. filelock's own fallback will not do: it handles only ENOSYS, and cannot free the
    marker that a killed job left on another machine. A lease that is not renewed can be taken over.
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
