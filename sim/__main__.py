"""Starts and ends the process of the `playtest` command.

Left to itself, the garbage collector takes a fifth of a short run: it goes over the libraries again
and again as they load, and frees them piece by piece as Python exits.
"""

import atexit
import gc
import io
from typing import NoReturn

# Young objects are collected as often as ever. Otherwise a file that a user's code never closes can
# be freed before its buffer is written.
YOUNG_COLLECTIONS_TO_AN_OLDER_ONE = 1000


def main() -> NoReturn:
    gc.set_threshold(gc.get_threshold()[0], YOUNG_COLLECTIONS_TO_AN_OLDER_ONE)
    atexit.register(skip_last_collection)
    from sim import cli

    gc.freeze()  # Nothing so far is garbage, or a user's.
    cli.main()


def skip_last_collection() -> None:
    """Leave the memory to the system, unless that would lose the end of a file left open."""
    writers = {io.BufferedWriter, io.BufferedRandom}
    if all(each.closed for each in gc.get_objects() if type(each) in writers):
        gc.freeze()
    else:
        gc.unfreeze()


if __name__ == "__main__":
    main()
