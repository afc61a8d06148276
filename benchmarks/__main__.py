"""Measure each target beside what it is stated against, and print one table.

A machine's speed drifts, so the two sides of a ratio are timed in turn, and the median is shown.
Names of this file's measures, as arguments, pick those alone.
"""

import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec

from benchmarks import peers, search, timing
from sim.kernel import cache
from sim.playing import cores
from sim.runs import catalog
from sim.runs.experiment import GAMES, usual_bots

REPEATS = 5
SEARCHED_GAMES = {"pig": 10_000}
YARDSTICK_GAMES = {
    "tulpenmania": 80,
    "quacks": 150,
}  # The most that one game of the default run may take.


def show(
    measure: str, value: float, unit: str, *, least: float | None = None, most: float | None = None
) -> None:
    target = f"at least {least:g}" if least is not None else f"at most {most:g}" if most else ""
    is_met = (least is None or value >= least) and (most is None or value <= most)
    outcome = "" if not target else "met" if is_met else "MISSED"
    print(f"{measure:<52}{value:>8.3g} {unit:<16}{target:<15}{outcome}".rstrip(), flush=True)


def median(measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(REPEATS))


def first_compiles() -> None:
    for game in ("pig", *YARDSTICK_GAMES):
        cold, warm = timing.playtest_run(game, "1"), timing.playtest_run(game, "1")
        show(f"First compile of {game} and its bots", cold.cpu - warm.cpu, "CPU s", most=60)


def memory() -> None:
    """Before this process has grown, since a child's peak starts from its parent's size."""
    for game in ("pig", *YARDSTICK_GAMES):
        small, large = (timing.playtest_run(game, games).megabytes for games in ("1M", "10M"))
        show(f"Peak memory, 10 million games of {game}", large, "MB", most=1000)
        show("  against 1 million", large / small, "times", most=1.2)


def conditions() -> None:
    few, many = (
        timing.playtest_run("pig", "1k", "--sweep", f"target=101..{100 + count}", "--trace", "100")
        for count in (100, 1000)
    )
    show("A sweep of 100 conditions of Pig, and its report", few.cpu, "CPU s")
    show("  1,000 against 100, in time", many.cpu / few.cpu, "times", most=11)
    show("  and in peak memory", many.megabytes / few.megabytes, "times", most=10)


def start_up() -> None:
    imports = "import numba, pandas, matplotlib.pyplot"
    ratio = median(lambda: timing.playtest_run("pig", "10k").cpu / timing.python("-c", imports).cpu)
    show("10,000 games of Pig and the report, against imports", ratio, "times", most=3)


def speeds() -> None:
    program = peers.build_yardstick(cache.folder())
    show("A yardstick game", 1e6 * median(lambda: peers.yardstick(program)), "µs")
    ratio = median(lambda: peers.yardstick(program) / timing.random_pig())
    show("Speed of random Pig, against the yardstick", ratio, "times", least=0.3)
    for game, most in YARDSTICK_GAMES.items():
        timing.stored_run(game, 1, 1)

        def cost(game: str = game, bots: Sequence[str] = ()) -> float:
            return timing.stored_run(game, GAMES, 1, bots).cpu / GAMES / peers.yardstick(program)

        show(f"A game of {game}'s default run, stored", median(cost), "yardstick games", most=most)
        house = usual_bots(catalog.find_game(game))[1:]
        show("  with its house bots alone", median(partial(cost, bots=house)), "yardstick games")


def against_open_spiel() -> None:
    ratio = median(lambda: peers.open_spiel() / timing.random_pig())
    show("Speed of random Pig, against OpenSpiel's C++", ratio, "times", least=4)


def search_against_open_spiel() -> None:
    speed = search.duel(20, search.THEIR_SIMULATIONS).speed
    found = search.duel(400, int(speed * search.THEIR_SIMULATIONS))
    show("mcts's simulations a second, against OpenSpiel's", found.speed, "times", least=3)
    show("  its wins in 400 games against it", 100 * found.wins, "%", least=50)
    show("  with this share of its thinking time", found.time, "times", most=1)


def strengths() -> None:
    for game in catalog.games():
        for bot, field, games, least in (
            ("mcts", "default", SEARCHED_GAMES.get(game, 200), 0),
            ("default", "random", 10_000, 25),
        ):
            gain, error = search.gain(game, bot, field, games)
            show(f"{game}: what {bot} gains on {field}", gain, f"± {error:.1f} points")
            show("  at most", gain + error, "points", least=least)


def audits() -> None:
    for game in catalog.games():
        cost = timing.python("-m", "sim", "audit", game, "--jobs", "2")
        show(f"The audit of {game}, in CPU time over two cores", cost.cpu / 120, "minutes", most=10)


def scaling() -> None:
    def wall(jobs: int) -> float:
        return timing.stored_run("tulpenmania", 2 * GAMES, jobs).wall

    wall(2)
    show(
        "Two cores against one, in wall time", median(lambda: wall(1) / wall(2)), "times", least=1.8
    )


with tempfile.TemporaryDirectory() as scratch:
    os.environ["PLAYTEST_CACHE"] = scratch
    for measure, lacking in (
        *((own, None) for own in (first_compiles, start_up, memory, conditions)),
        (speeds, not shutil.which("cc") and "a C compiler"),
        (against_open_spiel, not find_spec("pyspiel") and "OpenSpiel"),
        (search_against_open_spiel, not find_spec("pyspiel") and "OpenSpiel"),
        (scaling, cores() < 2 and "a second core"),
        (strengths, None),
        (audits, None),
    ):
        if sys.argv[1:] and measure.__name__ not in sys.argv[1:]:
            continue
        if lacking:
            print(f"Not measured: what needs {lacking}.")
        else:
            measure()
