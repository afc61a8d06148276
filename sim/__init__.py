"""playtest-sim: a Monte Carlo balance and playtest simulator for board games."""

from sim.api import describe, load, report, run
from sim.kernel.errors import InputError, PlayError

__all__ = ["InputError", "PlayError", "describe", "load", "report", "run"]
