"""Century's merchant cards, ranked by what a seat loses if it may not take one."""

from typing import Any

import sim

GAME = "century"
QUESTION = "Which merchant cards win games?"
GAMES = 4000  # For each trial. A card is in the row in only some of them.


def study(**options: Any) -> sim.Findings:
    lab = sim.Study(GAME, QUESTION, **{"games": GAMES} | options)
    lab.worth(QUESTION, bots="default")  # It rates each card itself, and so needs no training.
    return lab.finish()
