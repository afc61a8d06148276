"""What a game or a bot is written with. Importing this does not import numba."""

from sim.errors import InputError
from sim.kernel.chance import (
    Luck,
    Rng,
    below,
    draw_from,
    reseed,
    roll,
    shuffle,
    shuffle_together,
    total,
    uniform,
)
from sim.kernel.game import (
    GAME_OVER,
    BaseRules,
    BaseState,
    Breakdown,
    Game,
    bot,
    bot_with,
    kept_apart,
    left_of,
)
from sim.kernel.moves import (
    MAX_MOVES,
    Moves,
    detail_of,
    is_offered,
    kind_of,
    move_of,
    offer,
    offer_each,
    offer_if,
)
from sim.kernel.scoring import Scores
from sim.kernel.trace import Trace, quote
from sim.records.declarations import column, knob, preset, printed, ruling, stand_in
from sim.records.operations import clear, copy_record
from sim.records.slots import MAX_SEATS, Map, PerSeat, Pile

__all__ = [
    "GAME_OVER",
    "MAX_MOVES",
    "MAX_SEATS",
    "BaseRules",
    "BaseState",
    "Breakdown",
    "Game",
    "InputError",
    "Luck",
    "Map",
    "Moves",
    "PerSeat",
    "Pile",
    "Rng",
    "Scores",
    "Trace",
    "below",
    "bot",
    "bot_with",
    "clear",
    "column",
    "copy_record",
    "detail_of",
    "draw_from",
    "is_offered",
    "kept_apart",
    "kind_of",
    "knob",
    "left_of",
    "move_of",
    "offer",
    "offer_each",
    "offer_if",
    "preset",
    "printed",
    "quote",
    "reseed",
    "roll",
    "ruling",
    "shuffle",
    "shuffle_together",
    "stand_in",
    "total",
    "uniform",
]
