"""playtest-sim: a Monte Carlo balance and playtest simulator for board games."""

from sim.api import compare, describe, load, new, report, run
from sim.kernel.errors import InputError, PlayError

__all__ = ["InputError", "PlayError", "compare", "describe", "load", "new", "report", "run"]
