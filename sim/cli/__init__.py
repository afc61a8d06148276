"""The `playtest` command. It exits with 0 done, 1 a fault in play, 2 bad input, 130 interrupted."""

import io
import os
import signal
import sys
import warnings
from typing import NoReturn

import typer

from sim import InputError, PlayError
from sim.cli.commands import app
from sim.kernel.errors import without_control_codes

INTERRUPTED = 130
STORING = {"run", "tune", "balance", "audit", "merge"}


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A terminal that lacks ± must not lose a run.
    warnings.filterwarnings("ignore", ".* is partial")  # The summary says so.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As a queue stops a job.
    try:
        status = app(sys.argv[1:] or ["--help"], prog_name="playtest", standalone_mode=False)
    except InputError as error:
        fail(str(error), 2)
    except typer.TyperException as error:
        fail(f"{error.format_message().rstrip('.')}. See playtest --help", 2)
    except PlayError as error:
        fail(str(error), 1)
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    if status == INTERRUPTED:
        advice = " The same command goes on from what is stored." * (sys.argv[1] in STORING)
        print(f"playtest: interrupted.{advice}", file=sys.stderr)
        sys.stdout.flush()
        os._exit(INTERRUPTED)  # A worker that is stuck in compiled code ends only with its process.
    sys.exit(status or 0)


def fail(message: str, status: int) -> NoReturn:
    lines = " ".join(message.splitlines()) if status == 2 else message
    print(without_control_codes(f"playtest: {lines}"), file=sys.stderr)
    sys.exit(status)
