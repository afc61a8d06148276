"""The learner's entries, compiled once for all games and kept in the build cache."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.engine.bridge import Learned
from sim.engine.handicap import note_taken
from sim.jit.build import build
from sim.kernel.chance import Rng
from sim.kernel.game import Function
from sim.kernel.moves import Moves
from sim.learning import episodes, network, optimiser, policy, self_play, tabular, teacher
from sim.learning.model import Model
from sim.records.operations import new

WORDS = np.zeros((1, 1), np.int64)


def derive_all(model: Model, states: Any) -> None:
    for index in range(len(states)):
        network.derive(model, states[index])


ARGUMENTS: dict[Function, tuple[Any, ...]] = {
    policy.choose: (Rng, Rng, Moves, Learned, Rng),
    teacher.estimate: (Rng, Rng, Moves, Learned, Rng),
    derive_all: (Model, WORDS),
    episodes.survey: (Model, episodes.Episodes, episodes.Sample, WORDS, WORDS),
    self_play.play_lane: (0, 0, 0, 0, 0),
    optimiser.update: (0, 0, 0.0),
    optimiser.rebuild: (0, 0),
    tabular.play_table: (Model, tabular.Table, 0, 0),
}


builds: dict[Function, Any] = {}


def compiled(entry: Function, on_compile: Callable[[], None] = lambda: None) -> Any:
    if entry not in builds:
        examples = [new(kind)[0] if isinstance(kind, type) else kind for kind in ARGUMENTS[entry]]
        options: Any = {"is_bot": entry in (policy.choose, teacher.estimate), "checked": False}
        swaps: dict[Function, Function] = {note_taken: episodes.ask_taken}
        builds[entry] = build(entry, swaps, (), examples, on_compile=on_compile, **options)
    return builds[entry]


def compile_all(on_compile: Callable[[], None]) -> None:
    for entry in ARGUMENTS:
        if entry is not teacher.estimate:  # Only a long training needs it.
            compiled(entry, on_compile)
