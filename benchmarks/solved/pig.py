"""Exact optimal play of Pig for two, by value iteration (Neller and Presser, 2004)."""

from typing import Any

import numpy as np

from sim.games.pig import GAME, Move, Rules, State
from sim.kernel import Moves, Rng, bot

TARGET, HALF = 100, 50


def solved() -> tuple[float, Any]:
    """Give the first seat's chance, and whether to roll, by own score, rival's score and total."""
    wins, rolls = np.ones((TARGET, TARGET, TARGET + 6)), np.zeros((TARGET,) * 3, np.int64)
    for _ in range(100):
        handed_over = 1 - wins[:, :, 0].T.copy()
        for total in range(TARGET - 1, -1, -1):
            open_scores = slice(TARGET - total)
            ahead = wins[open_scores, :, total + 2 : total + 7].sum(axis=2)
            roll, hold = (handed_over[open_scores] + ahead) / 6, handed_over[total:]
            wins[open_scores, :, total] = np.maximum(roll, hold)
            rolls[open_scores, :, total] = roll > hold
    return wins[0, 0, 0], rolls


FIRST_SEATS_CHANCE, rolls = solved()
ROLLS = (rolls.reshape(TARGET, TARGET, 2, HALF) << np.arange(HALF)).sum(axis=3).tolist()  # As bits.
assert round(FIRST_SEATS_CHANCE, 4) == 0.5306  # As Neller and Presser give it.


@bot(GAME)
def optimal(state: State, rules: Rules, moves: Moves, knobs: object, rng: Rng) -> int:
    """Plays perfectly, with two seats and the printed rules."""
    own, rivals = state.score[state.to_move], state.score[1 - state.to_move]
    word, bit = divmod(state.turn_total, HALF)
    return Move.ROLL if ROLLS[own][rivals][word] >> bit & 1 else Move.HOLD
