"""playtest-sim: a Monte Carlo balance and playtest simulator for board games."""

from sim.api import audit, balance, compare, describe, load, new, report, run, tune
from sim.kernel.errors import InputError, PlayError
from sim.studies.study import Study

__all__ = [
    "InputError",
    "PlayError",
    "Study",
    "audit",
    "balance",
    "compare",
    "describe",
    "load",
    "new",
    "report",
    "run",
    "tune",
]
