"""playtest-sim: a Monte Carlo balance and playtest simulator for board games."""

from sim.api.making import describe, new, play, verify
from sim.api.reading import compare, load, merge, replay, report
from sim.api.running import audit, balance, run, tune
from sim.kernel.errors import InputError, PlayError
from sim.stepping.batch import Batch
from sim.stepping.table import Table
from sim.studies.study import Study

__all__ = [
    "Batch",
    "InputError",
    "PlayError",
    "Study",
    "Table",
    "audit",
    "balance",
    "compare",
    "describe",
    "load",
    "merge",
    "new",
    "play",
    "replay",
    "report",
    "run",
    "tune",
    "verify",
]
