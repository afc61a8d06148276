"""Bots that play any game."""

from typing import Any

from sim.engine.bridge import Learned, ask_learner
from sim.engine.mcts import Search, search
from sim.kernel import Moves, Rng, below, bot


@bot()
def random(state: Any, rules: Any, moves: Moves, knobs: Any, rng: Rng) -> int:
    """Picks any legal move, all equally likely."""
    return moves.move[below(rng, moves.count)]


@bot()
def mcts(state: Any, rules: Any, moves: Moves, knobs: Search, rng: Rng) -> int:
    """Tries each move in imagined games, with what it cannot see dealt afresh, and leaves its
    rollout bot's choice only for one that does clearly better.
    """
    return search(state, rules, moves, knobs, rng)


@bot()
def learned(state: Any, rules: Any, moves: Moves, knobs: Learned, rng: Rng) -> Any:
    """Learns the game by playing it, and starts from its default bot if it has one."""
    return ask_learner(state, rules, moves, knobs, rng)


@bot()
def default(state: Any, rules: Any, moves: Moves, knobs: Learned, rng: Rng) -> Any:
    """The bot learned, since the game has no default bot of its own."""
    return ask_learner(state, rules, moves, knobs, rng)
