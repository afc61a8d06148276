"""What a game costs. Budgets are counted in moves and never by a clock, so that they repeat."""

import time
from typing import Any

import numpy as np

from sim.kernel.match import Match
from sim.kernel.players import Player
from sim.kernel.search.records import ENDLESS

PILOT_GAMES, SLOW_PILOT_GAMES = 64, 4
CPU_TICK = 1 / 64  # In seconds: the step in which Windows counts a thread's time.
SLOWNESS = 100  # The moves that one of a bot in Python counts for.


def pilot(match: Match, seed: int, seating: Any) -> tuple[float, float, float]:
    """A mean game's rounds, its moves, and its moves with the imagined ones.

    A search is played by its rollout bot here.
    """
    quick = match.varied(match.rules, [player.rollout or player for player in match.players])
    seating = seating if match.is_quick else seating[:SLOW_PILOT_GAMES]
    games = quick.play(seed, 0, seating).games
    moves = games["moves"].astype(float)
    imagined = np.array([imagined_for_a_move(player, games) for player in match.players])
    is_slow = np.array([player.bot in match.slow for player in quick.players])
    costs = (1 + imagined.T) * np.where(is_slow, SLOWNESS, 1)
    efforts = moves * np.take_along_axis(costs, seating, axis=1).mean(axis=1)
    return max(games["rounds"].mean(), 1), moves.mean(), efforts.mean()


def imagined_for_a_move(player: Player, games: Any) -> Any:
    """In each of these games. A search rests through most of one that never ends."""
    moves = games["moves"].clip(1)
    if not player.rollout:
        return 0 * moves
    is_endless = (games["finished"] == 0) & (moves >= ENDLESS)
    share_searched = np.where(is_endless, np.log2(moves) / moves, 1)
    knobs = player.knobs[0]
    return share_searched * knobs.simulations * np.minimum(moves / 2 + 1, knobs.horizon)


def seconds_a_game(match: Match, seed: int, seating: Any) -> float:
    """Of this thread. A search's imagined moves are taken to cost what real ones do."""
    seating = seating if match.is_quick else seating[:SLOW_PILOT_GAMES]
    quick = match.varied(match.rules, [player.rollout or player for player in match.players])
    quick.play(seed, 0, seating[:1])  # Whatever is made at first use is no part of a game.
    began, cpu_began = time.perf_counter(), time.thread_time()
    games = quick.play(seed, 0, seating).games
    # The wall clock counts other threads' work, and the thread's own may not have ticked at all.
    seconds = min(time.perf_counter() - began, time.thread_time() - cpu_began + CPU_TICK)
    imagined = np.array([imagined_for_a_move(player, games) for player in match.players])
    return (
        seconds / len(seating) * float(np.take_along_axis(1 + imagined.T, seating, axis=1).mean())
    )
