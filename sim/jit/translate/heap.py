"""Each thread's scratch memory. Lists that a call makes live there until the next call begins.

Compiled code finds it through a thread-specific key of Python's, so nothing is allocated in play.
"""

import ctypes
import threading
from typing import Any

import numpy as np

# The first words: where the free ones begin and end; how many forwards and marks there are, and
# whether a commit is due; the last copy that waits for it; and what the watchdog reads and sets.
TOP, END, ENTRIES, IS_DUE, QUEUE, CALLS, HALT = range(7)
PLACES, ENTRY_WORDS = 1 << 15, 3  # Of the hash table. An entry is a key, a pointer and a room.
LOG = 8  # The places that are in use, of which there are at most half.
TABLE = LOG + PLACES // 2
FREE = TABLE + PLACES * ENTRY_WORDS
WORDS = 1 << 23  # A page costs nothing until it is used.
LEARNERS_WORDS = 1 << 19  # After those comes the room in which the bot `learned` thinks.

python = ctypes.pythonapi
python.PyThread_tss_alloc.restype = ctypes.c_void_p
KEY = ctypes.c_void_p(python.PyThread_tss_alloc())
python.PyThread_tss_create(KEY)
threads = threading.local()


def own_heap() -> Any:
    """Give this thread's heap. A thread must ask for it before it runs translated code."""
    if not hasattr(threads, "heap"):
        threads.heap = np.zeros(WORDS + LEARNERS_WORDS, np.int64)
        threads.heap[END] = WORDS
        python.PyThread_tss_set(KEY, ctypes.c_void_p(threads.heap.ctypes.data))
    return threads.heap
