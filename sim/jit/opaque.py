"""How one build of the engine serves many games, so that an edit compiles only what it changed.

Such a build knows only the fields of `BaseState` and `BaseRules`. All else is in a *table* of
words: the address of each hook, or 0 if the game leaves it out, and then the state's size in bytes.
"""

from functools import cache
from typing import Annotated, Any

import numpy as np

from sim.jit.hooks import HOOKS
from sim.kernel.game import BaseRules, BaseState, Game
from sim.records.operations import layout
from sim.records.slots import slot_of

KEY_LENGTH = 24
TABLE = f"playtest_table_{'x' * KEY_LENGTH}"  # Its symbol, which is renamed for each table.
SIZE = len(HOOKS)

ROOM = "room_for_any_state"
LEAST_ROOM, GROWTH = 2000, 8  # Words. Few sizes mean few builds, and spare room costs no time.


def can_be_opaque(game: Game) -> bool:
    """Tell whether the base fields come first. Those of a second base class may precede them."""
    pairs = (game.state, BaseState), (game.rules, BaseRules)
    return all(
        slot_of(record).names[: len(slot_of(base).names)] == slot_of(base).names
        for record, base in pairs
    )


def opaque_state(state: type) -> type:
    """Give a class with the base fields, and room for the rest of this state."""
    room = LEAST_ROOM
    while room < slot_of(state).words:
        room *= GROWTH
    return state_with(room)


@cache
def state_with(room: int) -> type:
    return type(
        "OpaqueState", (BaseState,), {"__annotations__": {ROOM: Annotated[list[int], room]}}
    )


def as_base_rules(rule_sets: Any) -> Any:
    """View an array of one game's rules as `BaseRules`, at the same address."""
    return np.frombuffer(rule_sets, layout(BaseRules), 1)


def as_words(records: Any) -> Any:
    """View an array of records with one more axis, which runs over each record's words."""
    return records[..., None].view(np.int64)
