"""What no seat can see: all of the mission that the team has not read, or has forgotten.

Agents tell each other what they read, so every seat knows the same.
"""

from sim.games.time_stories.missions import deal
from sim.games.time_stories.rules import Rules
from sim.games.time_stories.state import State
from sim.kernel import Rng


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    """Another mission that can be won, and that agrees with all the team knows.

    Its chain goes on from the furthest known step, and its route is not held to the rules' bounds.
    """
    deal(state, rules, rng, False)
