"""What the public functions take."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sim.kernel.game import Game

Folder = str | os.PathLike[str]
Count = int | float | str  # 200_000, 2e5 and "200k" are all one.
# NAME=VALUE, a list of those, or a dict.
Ranges = str | Sequence[str] | Mapping[str, object] | None
AnyGame = str | os.PathLike[str] | Game  # A name, a file or the thing itself.
Bot = str | Callable[..., Any]
Bots = Bot | Sequence[Bot] | None
Plugins = Folder | Sequence[Folder] | None
