"""A designer's deck-builder in both builds, and pyminion's Dominion. Each plays Big Money twice."""

import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from sim.config.bots import players_of
from sim.config.experiment import experiment_of, rules_of
from sim.engine.match import Match
from sim.plugins.registry import find_game

KEEP = Path(__file__).with_name("keep")


def keep(games: int, *, compiled: bool) -> Callable[[], float]:
    """What plays so many games, and gives the CPU seconds of one."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(KEEP / "cards_draft.csv", Path(folder, "cards.csv"))
        game = find_game(shutil.copy(KEEP / "draft.py.txt", Path(folder, "draft.py")))
    experiment = experiment_of(game, players=2, bots="big_money")
    players = players_of(game, experiment.bots)
    match = Match(game, rules_of(game, experiment), players, compiled=compiled)
    assert match.is_compiled == compiled

    def play() -> float:
        began = time.process_time()
        match.play(1, 0, np.zeros((games, 2), np.int64))
        return (time.process_time() - began) / games

    play()
    return play


def pyminion(games: int = 200) -> float:
    """CPU seconds for a game, as it comes but for printing nothing."""
    from pyminion.bots.examples import BigMoney
    from pyminion.expansions.base import base_set
    from pyminion.game import Game

    game = Game([BigMoney("one"), BigMoney("other")], [base_set], log_stdout=False)
    began = time.process_time()
    for _ in range(games):
        game.play()
    return (time.process_time() - began) / games
