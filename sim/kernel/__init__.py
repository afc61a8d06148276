"""What a game or a bot is written with. Importing this does not import numba."""

from sim.kernel.chance import Luck, Rng, below, draw_from, roll, total, uniform
from sim.kernel.declarations import column, knob, printed, ruling, stand_in
from sim.kernel.errors import InputError
from sim.kernel.game import GAME_OVER, BaseRules, BaseState, Breakdown, Game, bot, left_of
from sim.kernel.moves import Moves, detail_of, is_offered, kind_of, move_of, offer, offer_if
from sim.kernel.piles import shuffle, shuffle_together
from sim.kernel.records import copy_record
from sim.kernel.scoring import Scores
from sim.kernel.slots import MAX_SEATS, Map, PerSeat, Pile
from sim.kernel.trace import Trace, quote

__all__ = [
    "GAME_OVER",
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
    "column",
    "copy_record",
    "detail_of",
    "draw_from",
    "is_offered",
    "kind_of",
    "knob",
    "left_of",
    "move_of",
    "offer",
    "offer_if",
    "printed",
    "quote",
    "roll",
    "ruling",
    "shuffle",
    "shuffle_together",
    "stand_in",
    "total",
    "uniform",
]
