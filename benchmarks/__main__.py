"""Measure each target beside what it is stated against, and print one table.

A machine's speed drifts, so the two sides of a ratio are timed in turn, and the median is shown.
Names of this file's measures, as arguments, pick those alone, and `quick` picks the headlines.
"""

import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import (
    cards,
    cluster,
    compiling,
    learning,
    network,
    peers,
    plainly,
    search,
    stored,
    timing,
    workbench,
    worth,
)
from benchmarks.learning import KEEP, SOLVED, Pupil
from sim.config.options import GAMES
from sim.execution.coach import ADAPTING, FIRST_WORK
from sim.plugins.registry import find_game, installed_games
from sim.system import cache
from sim.system.machine import cores

IS_QUICK = sys.argv[1:] == ["quick"]
REPEATS = 3 if IS_QUICK else 5
SEEDS = range(1, 6)  # Of training. The worst of them is shown.
OLD_SEARCH = "mcts:simulations=48,rollout=random"
CORRECTED = {
    "birds": 40,
    "tulpenmania": 30,
}  # The least that `learned` should win among `default`s.
SEARCHED_GAMES = {"pig": 10_000}
SPARE = 0.8  # Of a limit, which the whole command must also keep on a busier machine.
YARDSTICK_GAMES = {
    "tulpenmania": 80 * SPARE,
    "quacks": 75,
    "birds": 80 * SPARE,
    "busy-bees": 200 * SPARE,
    "diced-veggies": 80 * SPARE,
    "ores": 150 * SPARE,
    "century": 200,
    "century-postal": 400 * SPARE,
    "isle-of-skye": 1000 * SPARE,
    "mombasa": 600 * SPARE,
    "time-stories": 200 * SPARE,
}  # The most that one game of the default run may take.
PACKED = "isle-of-skye", "mombasa", "century", "quacks"  # These use vectors and packed integers.


def show(
    measure: str, value: float, unit: str, *, least: float | None = None, most: float | None = None
) -> None:
    target = (
        f"at least {least:g}" if least is not None else "" if most is None else f"at most {most:g}"
    )
    is_met = (least is None or value >= least) and (most is None or value <= most)
    outcome = "" if not target else "met" if is_met else "MISSED"
    print(
        f"{measure:<56}{float(f'{value:.3g}'):>8g} {unit:<16}{target:<15}{outcome}".rstrip(),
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


def waits() -> None:
    ours, releases = compiling.waits(), compiling.releases_waits()
    show("The wait for a new deck-builder, checked and compiled", ours.first, "CPU s")
    show("  against the release's", ours.first / releases.first, "times", most=0.5)
    show("  after an edit to one function", ours.edit, "CPU s")
    show("  against the release's", ours.edit / releases.edit, "times", most=0.2)


def start_up() -> None:
    imports = "import numba, pandas, matplotlib.pyplot"
    timing.compile_to_bytecode()
    timing.playtest_run("pig", "1")
    ratio = median(lambda: timing.playtest_run("pig", "10k").cpu / timing.python("-c", imports).cpu)
    show("10,000 games of Pig and the report, against imports", ratio, "times", most=1.8)


def play_loop() -> None:
    program = peers.build_c("yardstick", cache.folder())
    show("A yardstick game", 1e6 * median(lambda: peers.in_c(program)), "µs")
    ratio = median(lambda: peers.in_c(program) / timing.random_pig())
    show("Speed of random Pig, against the yardstick", ratio, "times", least=0.3)
    ratio = median(lambda: peers.in_c(program) / search.playout())
    show("  as a search imagines it", ratio, "times", least=0.7)


def shipped_games() -> None:
    """The quick form times one run of each, on all cores."""
    program = peers.build_c("yardstick", cache.folder())
    with ThreadPoolExecutor(cores()) as pool:
        list(pool.map(lambda game: timing.playtest_run(game, "1"), YARDSTICK_GAMES))
    for game, most in YARDSTICK_GAMES.items():
        timing.stored_run(game, 1, 1)

        def cost(game: str = game) -> float:
            run = timing.stored_run(game, GAMES, cores() if IS_QUICK else 1)
            return run.cpu / GAMES / peers.in_c(program)

        taken = cost() if IS_QUICK else median(cost)
        show(f"A game of {game}'s default run, stored", taken, "yardstick games", most=most)


def deck_builder() -> None:
    program, fast = peers.build_c("yardstick", cache.folder()), cards.keep(20_000, compiled=True)
    ratio = median(lambda: fast() / peers.in_c(program))
    show("A designer's deck-builder, compiled", ratio, "yardstick games", most=70)
    python = cards.keep(500, compiled=False)
    ratio = median(lambda: python() / cards.pyminion())
    show("  as Python, against pyminion", ratio, "times", most=1 / 3)
    show("  and against its own compiled build", median(lambda: python() / fast()), "times")


def vectors() -> None:
    for game in PACKED:
        fast = timing.default_games(game)
        with plainly.building():
            plain = timing.default_games(game)
        gain = statistics.median(plain() / fast() for _ in range(REPEATS))
        show(f"{game}: what vectors and packed integers gain", gain, "times", least=1)


def against_open_spiel() -> None:
    plain = peers.build_c("inarow", cache.folder())
    for name, least in ("Pig", 8), ("Connect Four", 5), ("tic-tac-toe", 3):
        case = stored.CASES[name]
        stored.random_run(case, 300_000)
        ratios = [stored.against_open_spiel(case) for _ in range(REPEATS)]
        whole, in_the_loop = np.median(ratios, axis=0)
        show(f"Random {name}, stored, against OpenSpiel", whole, "times", least=least)
        show("  the play loop alone", in_the_loop, "times")
        if case.rules:
            ratio = peers.open_spiel(name=case.open_spiels_name) / peers.in_c(plain, case.rules)
            show("  the same rules in plain C, unchecked", ratio, "times")


def search_against_open_spiel() -> None:
    speed, games = search.duel(20, 5 * search.THEIR_SIMULATIONS).speed, 100 if IS_QUICK else 400
    found = search.duel(games, int(speed * search.THEIR_SIMULATIONS))
    show("mcts's simulations a second, against OpenSpiel's", found.speed, "times", least=6)
    show(f"  its wins in {games} games against it", 100 * found.wins, "%", least=50)
    show("  with this share of its thinking time", found.time, "times", most=1)
    ratio = median(lambda: peers.open_spiel() / search.playout())
    show("  its playouts alone", ratio, "times", least=8)


def against_pytorch() -> None:
    for case in network.CASES:
        speeds = network.against_pytorch(case)
        show(f"The network for {case}, against PyTorch", speeds.play, "times", least=5)
        show("  in training", speeds.training, "times", least=2)
        show("  its share of the processor's peak", 100 * speeds.share, "%")


def learners_scaling() -> None:
    show("The learner on two cores against one", network.two_cores(), "times", least=1.8)


def strengths() -> None:
    for game in installed_games():
        for bot, field, games, least in (
            ("mcts", "default", SEARCHED_GAMES.get(game, 200), 0),
            ("default", "random", 10_000, 25),
        ):
            gain, error = search.gain(game, bot, field, games)
            show(f"{game}: what {bot} gains on {field}", gain, f"± {error:.1f} points")
            show("  at most", gain + error, "points", least=least)


def pupils(title: str, game: object, most: float = 30, **options: Any) -> list[Pupil]:
    trained = [Pupil(game, seed, **options) for seed in SEEDS]
    show(f"Learning {title}", max(pupil.seconds for pupil in trained), "CPU s", most=most)
    return trained


def known_values() -> None:
    for title, file, rules, value in (
        ("Nim", "nim.py", {}, learning.nim_value),
        ("21 matches", "nim.py", {"a": 21, "b": 0, "c": 0, "most": 3}, learning.nim_value),
        ("tic-tac-toe", "inarow.py", {}, learning.tic_tac_toe_value),
    ):
        trained = pupils(title, SOLVED / file, rules=rules)
        show("  moves that lose value", sum(p.blunders(value) for p in trained), "moves", most=0)
    trained = pupils("to win at once", SOLVED / "dither.py")
    longest = max(pupil.play(600)[0].games["rounds"].max() for pupil in trained)
    show("  its longest game", longest, "rounds", most=1)
    trained = pupils("Shut the Box", SOLVED / "shut_box.py")
    show("  shut, of a possible 7.14%", min(p.wins(10**6).mean() for p in trained), "%", least=7)
    trained = pupils("Goofspiel", SOLVED / "goofspiel.py")
    error = max(abs(pupil.wins(200_000).mean() - 50) for pupil in trained)
    show("  the first seat's distance from 50%", error, "points")
    kuhn = find_game(SOLVED / "kuhn.py")
    trained = pupils("Kuhn poker, for the lottery", replace(kuhn, goal="win"), rules={"payout": 1})
    error = max(abs(pupil.wins(10**6).mean() - 100 * 35 / 72) for pupil in trained)
    show("  the first seat's distance from 48.611%", error, "points", most=0.5)
    gain = 25 * max(map(learning.kuhn_best_reply, trained))
    show("  what a perfect reply gains", gain, "points", most=1)
    trained = pupils("Kuhn poker, for chips", kuhn)
    error = max(abs(p.play(10**6)[0].seats["score"][:, 0].mean() + 1 / 18) for p in trained)
    show("  the first seat's distance from -1/18", error, "chips", most=0.02)
    trained = pupils("a reply to an honest player", kuhn, rivals=["honest"])
    show("  bets that the queen calls", max(map(learning.queens_calls, trained)), "%", most=1)


def learned_deck_builder() -> None:
    trained = pupils("a deck-builder", KEEP, players=2)
    for rival, least in (("big_money", 93), ("money_plus:card=14", 70)):
        show(
            f"  against {rival}", min(p.wins(6000, rival).mean() for p in trained), "%", least=least
        )
    change: Any = {
        "players": 2,
        "rules": {"cards.hag.cost": 8},
        "seconds": ADAPTING * FIRST_WORK / 1e9,
    }
    later = [
        Pupil(KEEP, seed, parent=p.bot, **change) for seed, p in zip(SEEDS, trained, strict=True)
    ]
    show("Adapting once Hag costs 8", max(pupil.seconds for pupil in later), "CPU s", most=5)
    wins = min(new.wins(6000, old.bot).mean() for new, old in zip(later, trained, strict=True))
    show("  against the stale weights", wins, "%", least=65)


def learned_pig() -> None:
    trained = pupils("Pig", find_game("pig", SOLVED / "pig.py"), from_scratch=True)
    wins = min(pupil.wins(600_000, "optimal").mean() for pupil in trained)
    show("  against optimal play", wins, "%", least=49.5)


def learned_from_scratch() -> None:
    for game in YARDSTICK_GAMES:
        pupil = Pupil(game, 1, seconds=150, from_scratch=True)
        show(f"Learning {game} from scratch", pupil.seconds, "CPU s", most=180)
        if pupil.game.cooperative:
            scores = (
                pupil.play(60, bot=bot)[0].seats["score"].mean() for bot in (None, OLD_SEARCH)
            )
            show(
                "  its table's lead on the small search's", np.subtract(*scores), "points", least=0
            )
        else:
            least = min(200 / pupil.experiment.players, 75)
            show("  among small searches", pupil.wins(60, OLD_SEARCH).mean(), "%", least=least)
        show("  unfinished", 100 - 100 * pupil.play(600)[0].games["finished"].mean(), "%", most=1)


def learned_on_default() -> None:
    for game in YARDSTICK_GAMES:
        pupil = Pupil(game, 1, seconds=500)
        show(f"Learning {game} on top of default", pupil.seconds, "CPU s", most=600)
        field = [] if pupil.game.cooperative else ["default"]
        plain, plain_seconds = pupil.wins(12_000, *field, bot="default"), pupil.playing
        wins = pupil.wins(12_000, *field)
        error = 1.96 * np.std(wins - plain) / np.sqrt(len(wins))
        show("  its wins", wins.mean(), "%", least=CORRECTED.get(game))
        show("  its gain on default", np.mean(wins - plain), f"± {error:.1f} points", least=-1)
        show("  a game's time, against default's", pupil.playing / plain_seconds, "times", most=10)


def planted_worths() -> None:
    found, error = worth.planted()
    show("Planted cards and pairs that worth finds, of 3", found, "", least=3)
    show("  its worst error in a price", error, "coins", most=1)
    alarms = sum(worth.has_false_alarm(seed, 3000) for seed in range(20))
    show("  false alarms in 20 runs of a fair game", alarms, "runs", most=1)
    few, many = (worth.seconds_for(cards) for cards in (15, 150))
    show("  its time for 150 cards, against 15", many / few, "times", most=10)


def deck_builders_prices() -> None:
    summary = worth.summary_of(KEEP, players=2, price="cards.cost", jobs=2)
    show("Pricing a deck-builder on two cores", summary["seconds"] / 60, "minutes", most=10)
    tables = summary["items"], summary.get("proposal", summary)["items"]
    before, after = map(worth.verdicts_in, tables)
    is_right = before["Hag"] == "strong" != after["Hag"] and before["Gold"] != "dead"
    show("  Hag is found and mended, and Gold is not called useless", is_right, "", least=1)
    old, new = (sum(item["taken"] > 0.1 for item in items) for items in tables)
    show("  more kinds of card that are bought", new - old, "kinds", least=1)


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
    program = peers.build_c("yardstick", cache.folder())
    ratio = median(lambda: peers.in_c(program) / timing.batch_move())
    show("Moves of a Batch of Pig in one yardstick game", ratio, "moves", least=10)


def first_figures() -> None:
    for game in installed_games():
        with workbench.first_figure(game) as seconds:
            show(f"The workbench's first figure of {game}", median(seconds), "s", most=1)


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


def large_report() -> None:
    small, large = stored.report_seconds("1000M")
    show("The report on a billion games of Pig", large, "CPU s", most=10)
    show("  against that on 10,000", large / small, "times")


def feeding() -> None:
    with cluster.two_workers() as client:
        for game, games in ("tulpenmania", 20_000), ("pig", 1_000_000):
            cost = cluster.feeding(client, game, games)
            show(f"A {cost.worker:.0f} s chunk of {game}", cost.megabytes, "MB")
            show("  costs the scheduler", 1000 * cost.scheduler, "CPU ms")
            show("  and the run's own process", 1000 * cost.run, "CPU ms")
            fed = cost.worker / max(cost.scheduler, cost.run)
            show("  so one run can feed", round(fed, -1), "threads", least=10_000)


def dask() -> None:
    with cluster.two_workers() as client:

        def wall(scheduler: object) -> float:
            return timing.stored_run("tulpenmania", 3 * GAMES, 2, scheduler=scheduler).wall

        wall(client)
        ratio = median(lambda: wall(None) / wall(client))
        show("Two Dask workers against two local cores", ratio, "times", least=0.85)
        seconds = cluster.seconds_to_stop(f"--scheduler={client.scheduler.address}")
        show("From SIGTERM to the end of a search on Dask", seconds, "s", most=2)
    show("  and of one on this machine", cluster.seconds_to_stop(), "s", most=2)


HEADLINES = (
    *(waits, start_up, play_loop, against_open_spiel, search_against_open_spiel),
    *(shipped_games, against_pytorch, learners_scaling, feeding),
)
OTHERS = (
    *(large_report, deck_builder, vectors, batches, scaling, dask, first_figures, strengths),
    *(known_values, learned_deck_builder, learned_pig, learned_from_scratch, learned_on_default),
    *(audits, planted_worths, deck_builders_prices),
)
MEASURES = first_compiles, memory, large_run, conditions, *HEADLINES, *OTHERS
NEEDS = {  # Whether each thing is here, and the measures that need it.
    "a C compiler": (
        shutil.which("cc"),
        [play_loop, shipped_games, deck_builder, batches, against_open_spiel],
    ),
    "the release in git": (compiling.has_release(), [waits]),
    "OpenSpiel": (find_spec("pyspiel"), [against_open_spiel, search_against_open_spiel]),
    "pyminion": (find_spec("pyminion"), [deck_builder]),
    "PyTorch": (find_spec("torch"), [against_pytorch]),
    "a second core": (cores() > 1, [scaling, learners_scaling]),
    "Dask": (find_spec("distributed"), [feeding, dask]),
    "Chromium": (shutil.which("chromium"), [first_figures]),
}

named = {measure.__name__: measure for measure in MEASURES}
if unknown := set(sys.argv[1:]) - {*named, *["quick"] * IS_QUICK}:
    sys.exit(f"No measure {', '.join(unknown)}. Give quick alone, or any of: {', '.join(named)}")
chosen = HEADLINES if IS_QUICK else [named[name] for name in sys.argv[1:] or named]
with tempfile.TemporaryDirectory() as scratch:
    if first_compiles in chosen:
        os.environ["PLAYTEST_CACHE"] = scratch
    cache.folder().mkdir(parents=True, exist_ok=True)
    for measure in chosen:
        if lacking := [n for n, (is_here, of) in NEEDS.items() if measure in of and not is_here]:
            print(f"Not measured: {measure.__name__}, which needs {' and '.join(lacking)}.")
        else:
            measure()
