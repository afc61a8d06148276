"""What our speeds are stated against. Each gives the CPU seconds of one game of random moves."""

import subprocess
import time
from collections.abc import Mapping
from pathlib import Path


def build_c(name: str, folder: Path) -> Path:
    program, source = folder / name, Path(__file__).with_name(f"{name}.c")
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
    return program


def in_c(program: Path, rules: Mapping[str, int] | None = None) -> float:
    numbers = map(str, (rules or {}).values())
    return 1 / float(subprocess.check_output([program, *numbers]).split()[0])


def open_spiel(games: int = 100_000, name: str = "pig") -> float:
    """One simulation of its search is one evaluation, which is this many playouts, all in C++."""
    import pyspiel

    game = pyspiel.load_game(name, {"winscore": 100, "horizon": 100_000} if name == "pig" else {})
    evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
    search = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 1, False)
    began = time.process_time()
    search.mcts_search(game.new_initial_state())
    return (time.process_time() - began) / games
