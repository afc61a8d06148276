"""Makes, copies and compares records. One typed class serves numba, Python, mypy and readers.

Every number is 64 bits wide, switches and enums included, so that nothing wraps at a small size.
The functions here take a record in either form: NumPy's (`views`), or a Python object (`packing`).
"""

import hashlib
from functools import cache
from typing import Any

import numpy as np

from sim.records.packing import blank, fill, is_numpy, packed, slot_in, unpack
from sim.records.slots import slot_of
from sim.records.views import dtype_of, words_of

DIGEST_SHIFT = 32


@cache
def layout(record: type) -> np.dtype[Any]:
    """Give a record's NumPy type, whose fields are also attributes, as they are when compiled."""
    return dtype_of(slot_of(record))


def new(record: type, *shape: int) -> Any:
    """Make an array of zeroed records. Compiled code is handed these, and allocates none itself."""
    return np.zeros(shape or 1, layout(record))


def as_python(record: Any) -> Any:
    """Copy a NumPy record into Python's own ints, lists and objects."""
    return unpack(record._slot, record.tobytes())


def as_numpy(record: Any) -> Any:
    """Copy a Python object into a NumPy record."""
    return np.frombuffer(bytearray(packed(record)), dtype_of(slot_in(record)))[0]


# `sim.jit.intrinsics` holds the compiled twin of each function below.


def clear(record: Any) -> None:
    """Set every field to zero."""
    if is_numpy(record):
        words_of(record)[:] = 0
    else:
        fill(record, blank(type(record)), slot_in(record))


def copy_record(target: Any, source: Any) -> None:
    """Make `target` equal to `source`, a record of the same class."""
    if is_numpy(target):
        words_of(target)[:] = np.frombuffer(packed(source), np.int64)
    else:
        fill(target, as_python(source) if is_numpy(source) else source, slot_in(target))


def copy_words(target: Any, source: Any, count: int) -> None:
    """Copy a bot's knobs, which compiled code knows only as so many words."""
    copy_record(target, source)


def same(one: Any, other: Any) -> bool:
    return packed(one) == packed(other)


def digest(record: Any) -> Any:
    """Hash all that a record holds. Each word is folded, since floats differ in their high bits."""
    words = np.frombuffer(packed(record), np.uint64)
    return int((words ^ words >> DIGEST_SHIFT) @ digest_factors(len(words)))


@cache
def digest_factors(words: int) -> Any:
    """Give a random odd number for each word. A longer list starts with a shorter one."""
    return np.frombuffer(hashlib.shake_128().digest(8 * words), np.uint64) | 1
