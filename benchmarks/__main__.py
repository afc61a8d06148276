"""Measure each target beside what it is stated against, and print one table.

A machine's speed drifts, so the two sides of a ratio are timed in turn, and the median is shown.
Names of this file's measures, as arguments, pick those alone.
"""

import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from benchmarks import cards, cluster, peers, plainly, search, timing
from sim.config.options import GAMES
from sim.plugins.registry import installed_games
from sim.system import cache
from sim.system.machine import cores

REPEATS = 5
SEARCHED_GAMES = {"pig": 10_000}
YARDSTICK_GAMES = {
    "tulpenmania": 80,
    "quacks": 150,
    "birds": 80,
    "busy-bees": 200,
    "diced-veggies": 80,
    "ores": 150,
    "century": 400,
    "century-postal": 400,
    "isle-of-skye": 1000,
    "mombasa": 600,
    "time-stories": 200,
}  # The most that one game of the default run may take.
HALVED = "isle-of-skye", "mombasa", "century", "quacks"  # These aim at half of that too.


def show(
    measure: str, value: float, unit: str, *, least: float | None = None, most: float | None = None
) -> None:
    target = f"at least {least:g}" if least is not None else f"at most {most:g}" if most else ""
    is_met = (least is None or value >= least) and (most is None or value <= most)
    outcome = "" if not target else "met" if is_met else "MISSED"
    print(
        f"{measure:<52}{float(f'{value:.3g}'):>8g} {unit:<16}{target:<15}{outcome}".rstrip(),
        flush=True,
    )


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
    ratio = median(lambda: peers.yardstick(program) / search.playout())
    show("  as a search imagines it", ratio, "times", least=0.7)
    for game, most in YARDSTICK_GAMES.items():
        timing.stored_run(game, 1, 1)

        def cost(game: str = game) -> float:
            return timing.stored_run(game, GAMES, 1).cpu / GAMES / peers.yardstick(program)

        taken = median(cost)
        show(f"A game of {game}'s default run, stored", taken, "yardstick games", most=most)
        if game in HALVED:
            show("  against the further aim", taken, "yardstick games", most=most / 2)


def deck_builder() -> None:
    program, fast = peers.build_yardstick(cache.folder()), cards.keep(20_000, compiled=True)
    ratio = median(lambda: fast() / peers.yardstick(program))
    show("A designer's deck-builder, compiled", ratio, "yardstick games", most=70)
    python = cards.keep(500, compiled=False)
    ratio = median(lambda: python() / cards.pyminion())
    show("  as Python, against pyminion", ratio, "times", most=1 / 3)
    show("  and against its own compiled build", median(lambda: python() / fast()), "times")


def vectors() -> None:
    for game in HALVED:
        fast = timing.default_games(game)
        with plainly.building():
            plain = timing.default_games(game)
        gain = statistics.median(plain() / fast() for _ in range(REPEATS))
        show(f"{game}: what vectors and packed integers gain", gain, "times", least=1)


def against_open_spiel() -> None:
    ratio = median(lambda: peers.open_spiel() / timing.random_pig())
    show("Speed of random Pig, against OpenSpiel's C++", ratio, "times", least=4)
    ratio = median(lambda: peers.open_spiel() / search.playout())
    show("  as a search imagines it", ratio, "times", least=8)


def search_against_open_spiel() -> None:
    speed = search.duel(20, search.THEIR_SIMULATIONS).speed
    found = search.duel(400, int(speed * search.THEIR_SIMULATIONS))
    show("mcts's simulations a second, against OpenSpiel's", found.speed, "times", least=3)
    show("  its wins in 400 games against it", 100 * found.wins, "%", least=50)
    show("  with this share of its thinking time", found.time, "times", most=1)


def strengths() -> None:
    for game in installed_games():
        for bot, field, games, least in (
            ("mcts", "default", SEARCHED_GAMES.get(game, 200), 0),
            ("default", "random", 10_000, 25),
        ):
            gain, error = search.gain(game, bot, field, games)
            show(f"{game}: what {bot} gains on {field}", gain, f"± {error:.1f} points")
            show("  at most", gain + error, "points", least=least)


def audits() -> None:
    for game in installed_games():
        cost = timing.python("-m", "sim", "audit", game, "--jobs", "2")
        show(f"The audit of {game}, in CPU time over two cores", cost.cpu / 120, "minutes", most=10)


def scaling() -> None:
    def wall(jobs: int) -> float:
        return timing.stored_run("tulpenmania", 2 * GAMES, jobs).wall

    wall(2)
    show(
        "Two cores against one, in wall time", median(lambda: wall(1) / wall(2)), "times", least=1.8
    )


def batches() -> None:
    program = peers.build_yardstick(cache.folder())
    ratio = median(lambda: peers.yardstick(program) / timing.batch_move())
    show("Moves of a Batch of Pig in one yardstick game", ratio, "moves", least=10)


def large_run() -> None:
    with tempfile.TemporaryDirectory() as out:
        steps = {
            "Peak memory, 100 million games of Pig: run": (
                "-m",
                "sim",
                "run",
                "pig",
                "--games=100M",
                f"--out={out}",
            ),
            "  load, and win rates": ("-c", f"import sim; sim.load({out!r}).win_rates('bot')"),
            "  report": ("-m", "sim", "report", out),
        }
        for name, arguments in steps.items():
            show(name, timing.python(*arguments).megabytes, "MB", most=1000)
        files = [path for path in Path(out).rglob("*") if path.is_file()]
        show("  its files", len(files), "files", most=999)
        show("  a game on disk", sum(path.stat().st_size for path in files) / 1e8, "bytes", most=10)


def dask() -> None:
    with cluster.two_workers() as client:

        def wall(scheduler: object) -> float:
            return timing.stored_run("tulpenmania", 3 * GAMES, 2, scheduler=scheduler).wall

        wall(client)
        ratio = median(lambda: wall(None) / wall(client))
        show("Two Dask workers against two local cores", ratio, "times", least=0.85)
        for game, games, least in (("tulpenmania", 20_000, 1000), ("pig", 1_000_000, None)):
            cost = cluster.feeding(client, game, games)
            show(f"A {cost.worker:g} s chunk of {game}", cost.megabytes, "MB")
            show("  costs the scheduler", 1000 * cost.scheduler, "CPU ms")
            show("  and the run's own process", 1000 * cost.run, "CPU ms")
            fed = cost.worker / max(cost.scheduler, cost.run)
            show("  so one run can feed", round(fed, -1), "threads", least=least)
        seconds = cluster.seconds_to_stop(f"--scheduler={client.scheduler.address}")
        show("From SIGTERM to the end of a search on Dask", seconds, "s", most=2)
    show("  and of one on this machine", cluster.seconds_to_stop(), "s", most=2)


with tempfile.TemporaryDirectory() as scratch:
    if not sys.argv[1:] or "first_compiles" in sys.argv:
        os.environ["PLAYTEST_CACHE"] = scratch
    cache.folder().mkdir(parents=True, exist_ok=True)
    for measure, lacking in (
        *((own, None) for own in (first_compiles, start_up, memory, large_run, conditions)),
        (speeds, not shutil.which("cc") and "a C compiler"),
        (deck_builder, not (shutil.which("cc") and find_spec("pyminion")) and "cc and pyminion"),
        (vectors, None),
        (batches, not shutil.which("cc") and "a C compiler"),
        (against_open_spiel, not find_spec("pyspiel") and "OpenSpiel"),
        (search_against_open_spiel, not find_spec("pyspiel") and "OpenSpiel"),
        (scaling, cores() < 2 and "a second core"),
        (dask, not find_spec("distributed") and "Dask"),
        (strengths, None),
        (audits, None),
    ):
        if sys.argv[1:] and measure.__name__ not in sys.argv[1:]:
            continue
        if lacking:
            print(f"Not measured: what needs {lacking}.")
        else:
            measure()
