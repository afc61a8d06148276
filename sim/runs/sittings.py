"""Sit down to one game, for a replay, a table or a hint."""

from collections.abc import Sequence
from typing import Any

from sim.kernel.cast import Cast
from sim.kernel.game import Game
from sim.kernel.players import Player, with_rollouts
from sim.kernel.sitting import Sitting
from sim.runs.hearing import Listener
from sim.runs.waiting import off_main_thread


def sitting_of(game: Game, rules: Any, seated: Sequence[Player], listener: Listener) -> Sitting:
    """Any search is compiled first, so that the listener hears of the wait."""
    if searchers := with_rollouts([player for player in seated if player.rollout]):
        bots = {player.bot for player in searchers}
        off_main_thread(lambda: Cast(game, seated, bots, on_compile=listener.compiling))
    return Sitting(game, rules, seated)
