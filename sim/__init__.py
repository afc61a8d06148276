"""playtest-sim: a Monte Carlo balance and playtest simulator for board games."""

from typing import TYPE_CHECKING

from sim.api import (
    audit,
    balance,
    compare,
    describe,
    learn,
    load,
    merge,
    new,
    play,
    replay,
    report,
    run,
    tune,
    verify,
    worth,
)
from sim.errors import InputError, PlayError
from sim.interactive.batch import Batch
from sim.interactive.table import Table
from sim.stats.estimate import Estimate
from sim.studies.study import Study
from sim.workbench import explore

if TYPE_CHECKING:
    from sim.results import Findings, Results
else:

    def __getattr__(name: str) -> type:
        """Import these two on first use, since they bring pandas, which is slow to import."""
        if name not in ("Findings", "Results"):
            raise AttributeError(f"module 'sim' has no attribute {name!r}")
        from sim import results

        return getattr(results, name)


__all__ = [
    "Batch",
    "Estimate",
    "Findings",
    "InputError",
    "PlayError",
    "Results",
    "Study",
    "Table",
    "audit",
    "balance",
    "compare",
    "describe",
    "explore",
    "learn",
    "load",
    "merge",
    "new",
    "play",
    "replay",
    "report",
    "run",
    "tune",
    "verify",
    "worth",
]
