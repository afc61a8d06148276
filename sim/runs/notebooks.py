"""Games and bots that a notebook, a script or a study has defined for itself."""

import sys
from dataclasses import replace
from types import FunctionType, ModuleType
from typing import Any

from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.kernel.slots import widened

STUDY = "playtest_study"  # The module of the study that is running.


def open_modules() -> list[ModuleType]:
    return [sys.modules[name] for name in (STUDY, "__main__") if name in sys.modules]


def is_outdated(function: Any) -> bool:
    """Tell whether a later cell has defined a function of the same name."""
    latest = vars(sys.modules["__main__"]).get(function.__qualname__)
    is_newer = isinstance(latest, FunctionType) and latest is not function
    return is_newer and function.__module__ == latest.__module__ == "__main__"


def refreshed(game: Game) -> Game:
    """With the latest of each part whose cell was run again after the one that made the game."""
    scope = vars(sys.modules["__main__"])
    games = [item for name, item in scope.items() if isinstance(item, Game) and name[0] != "_"]
    held = [part for own in games for part in vars(own).values()]
    newer: dict[str, Any] = {}
    for field, part in vars(game).items():
        if isinstance(part, type | FunctionType) and part.__module__ == "__main__":
            latest = scope.get(part.__qualname__, part)
            latest = (
                widened(latest, game.players[1])
                if field in ("rules", "state") and isinstance(latest, type)
                else latest
            )
            is_newer = getattr(latest, "__qualname__", "") == part.__qualname__
            if is_newer and latest is not part and not any(latest is own for own in held):
                newer[field] = latest
    if newer and len({own.name for own in games if own.setup.__module__ == "__main__"}) > 1:
        raise InputError(
            f"{next(iter(newer.values())).__name__} was defined again, and several games here may "
            "mean it. Run the cell that makes its Game again"
        )
    return replace(game, **newer) if newer else game
