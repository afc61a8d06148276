"""What training leaves: plain numbers that can be saved, checked and made ready to play."""

import hashlib
import io
import math
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from sim.engine.bridge import Brain
from sim.kernel.game import Game
from sim.learning.compiled import compiled
from sim.learning.encoding import Encoding, Parts, install, parents_of
from sim.learning.model import (
    CHANNEL_ROWS,
    MOST_CHANCES,
    MOST_ROWS,
    MOST_VIEWS,
    Method,
    Model,
    aligned,
    as_matrix,
)
from sim.learning.optimiser import Optimiser, rebuild
from sim.learning.policy import choose
from sim.learning.vectors import WIDTH
from sim.stats.copies import COPIES

FORMAT = 1
SHARPNESS = 250.0  # Logits for a whole win, in play by the method VALUE.
LEAD_SHARE = 0.1  # What a usual lead is worth beside a win. It guides play while wins are rare.
# How many times more a network's game costs in training than in play.
TRAINING_COSTS = {Method.POLICY: 2, Method.VALUE: 2, Method.BRANCHES: 6, Method.SEARCH: 3}
NETWORK = {"weights": np.float16, "share": np.float32, "scale": np.float32}
TABLE = {"views": np.int64, "counts": np.uint16, "chances": np.uint8}


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: int = Field(default=FORMAT, le=FORMAT)
    method: Method
    encoding: Encoding
    longest: int = Field(ge=1, le=10**6)
    centre: float
    spread: float = Field(gt=0)
    trust: float = 1.0
    is_used: bool = True  # False for a correction that showed no gain on its base bot.
    games: int = 0  # That it has been trained on.
    work: int = 0


@dataclass(frozen=True)
class Copy:
    """One trained player. Its arrays are those of NETWORK, or those of TABLE."""

    settings: Settings
    arrays: Mapping[str, Any]

    def having(self, arrays: Mapping[str, Any] | None = None, **settings: Any) -> "Copy":
        kinds = NETWORK | TABLE
        changed = {name: np.asarray(array, kinds[name]) for name, array in (arrays or {}).items()}
        return Copy(self.settings.model_copy(update=settings), {**self.arrays, **changed})


@dataclass(frozen=True, eq=False)
class Weights:
    """The copies of one bot. While they are being chosen, there may be fewer than COPIES."""

    copies: tuple[Copy, ...]

    @cached_property
    def arrays(self) -> dict[str, Any]:
        arrays: dict[str, Any] = {}
        for number, copy in enumerate(self.copies):
            settings = np.frombuffer(copy.settings.model_dump_json().encode(), np.uint8)
            named = {"settings": settings, **copy.arrays}
            arrays |= {f"{number}.{name}": named[name] for name in sorted(named)}
        return arrays

    @cached_property
    def digest(self) -> str:
        contents = hashlib.sha256()
        for name, array in self.arrays.items():
            contents.update(f"{name}{array.shape}".encode() + array.tobytes())
        return contents.hexdigest()[:24]

    def as_bytes(self) -> bytes:
        np.savez_compressed(file := io.BytesIO(), **self.arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, contents: bytes) -> "Weights":
        """Raise ValueError unless every size fits, since compiled code takes them on trust."""
        try:
            with np.load(io.BytesIO(contents), allow_pickle=False) as arrays:
                count = sum(name.endswith(".settings") for name in arrays)
                return cls(tuple(copy_in(arrays, number) for number in range(count or 1)))
        except (KeyError, OSError, EOFError, TypeError, zipfile.BadZipFile) as error:
            raise ValueError(error) from error

    def having(self, **settings: Any) -> "Weights":
        return Weights(tuple(copy.having(**settings) for copy in self.copies))

    @property
    def settings(self) -> Settings:
        return self.copies[0].settings


def copy_in(arrays: Any, number: int) -> Copy:
    settings = Settings.model_validate_json(arrays[f"{number}.settings"].tobytes())
    kinds = TABLE if settings.method == Method.TABLE else NETWORK
    named = {name: arrays[f"{number}.{name}"].astype(kind) for name, kind in kinds.items()}
    if kinds is TABLE:
        views, chances = len(named["views"]), int(named["counts"].sum())
        shapes = [(min(views, MOST_VIEWS),)] * 2 + [(min(chances, MOST_CHANCES),)]
    else:
        rows = (
            min(settings.encoding.rows, MOST_ROWS + 1)
            if settings.encoding.rows <= MOST_ROWS
            else -1
        )
        shapes = [(rows, WIDTH), (rows,), (rows,)]  # type: ignore[list-item]
    if [array.shape for array in named.values()] != shapes:
        raise ValueError("its arrays do not fit its settings")
    return Copy(settings, named)


def model_of(copy: Copy, game: Game, optimisers: Any = None) -> Any:
    """Make the record that compiled code plays with. It leaves `optimisers` ready to train it."""
    array, settings = aligned(Model), copy.settings
    model, is_for_points = array[0], game.goal == "points"
    install(model, Parts(game, settings.encoding))
    model.method = settings.method if settings.is_used else Method.BASE
    model.hides, model.longest = game.redeal is not None, settings.longest
    model.centre, model.spread, model.trust = settings.centre, settings.spread, settings.trust
    model.win_share, model.sharpness = not is_for_points, SHARPNESS
    model.lead_share = 1.0 if is_for_points else LEAD_SHARE * (settings.method != Method.TABLE)
    if "views" in copy.arrays:
        views, counts, chances = (copy.arrays[name] for name in TABLE)
        model.view_count, model.views[: len(views)] = len(views), views
        model.first_chance[1 : len(views) + 1] = counts.cumsum()
        model.chances[: len(chances)] = chances
    elif copy.arrays:
        optimisers = aligned(Optimiser) if optimisers is None else optimisers
        optimiser, rows = optimisers[0], settings.encoding.rows
        optimiser.row_count, optimiser.parent[:rows] = rows, parents_of(settings.encoding)
        as_matrix(optimiser.weights)[:rows] = copy.arrays["weights"]
        optimiser.share[:rows], optimiser.scale[:rows] = copy.arrays["share"], copy.arrays["scale"]
        as_matrix(model.rows)[:CHANNEL_ROWS] = copy.arrays["weights"][:CHANNEL_ROWS]
        compiled(rebuild).call(array.ctypes.data, optimisers.ctypes.data)
    return array


@lru_cache(16)
def brain_of(weights: Weights, game: Game) -> Brain:
    models = [model_of(copy, game) for copy in weights.copies]
    settings = weights.settings
    work = settings.is_used * settings.work / max(settings.games, 1)
    work /= TRAINING_COSTS.get(settings.method, math.inf)
    return Brain(compiled(choose).address, (models * COPIES)[:COPIES], work)
