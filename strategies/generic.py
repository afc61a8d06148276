"""Bots that play any game."""

from typing import Any

from sim.kernel import Moves, Rng, below, bot


@bot()
def random(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> int:
    """Picks any legal move, all equally likely."""
    return moves.move[below(rng, moves.count)]
