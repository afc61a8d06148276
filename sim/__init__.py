"""playtest-sim: a Monte Carlo balance and playtest simulator for board games."""

from importlib import import_module
from typing import TYPE_CHECKING

from sim import kernel as kernel  # So that `import sim` is enough to reach it.

if TYPE_CHECKING:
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
    from sim.results import Findings, Results
    from sim.stats.estimate import Estimate
    from sim.studies.study import Study
    from sim.workbench import explore
else:
    _HOMES = {  # The rest are in `api`.
        "Batch": "interactive.batch",
        "Estimate": "stats.estimate",
        "Findings": "results",
        "InputError": "errors",
        "PlayError": "errors",
        "Results": "results",
        "Study": "studies.study",
        "Table": "interactive.table",
        "explore": "workbench",
    }

    def __getattr__(name: str) -> object:
        """Import each name on first use, so that a process loads only what it needs."""
        if name not in __all__:
            raise AttributeError(f"module 'sim' has no attribute {name!r}")
        return getattr(import_module(f"sim.{_HOMES.get(name, 'api')}"), name)

    def __dir__() -> list[str]:
        return __all__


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
