import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support import playtest, playtest_process

import sim


def test_run_ends_with_the_summary_and_the_path_of_the_report():
    done = playtest_process("run", "pig", "--games", "2k")
    (report,) = Path().glob("results/pig-*/report.html")
    assert done.returncode == 0
    assert done.stdout.startswith("Pig: 2,000 games, 2 players")
    assert done.stdout.endswith(f"Report: {report}\n")
    assert "2,000 of 2,000 games" in done.stderr
    report.unlink()
    assert playtest("report", report.parent).stdout == done.stdout
    assert report.exists()


def test_every_option_reaches_the_run_and_json_stands_alone(undrawn):
    options = "--games 500 --players 3 --seed 9 --seating fixed --tolerance 1.5 --trace 7 --jobs 1"
    bots = "--bot", "timid=hold_at:total=5", "--bot", "random"
    done = playtest(
        "run", "pig", *options.split(), *bots, "--set", "sides=4", "--out", "é x", "--json"
    )
    summary = json.loads(done.stdout)
    assert list(summary) == ["format", "game", "out", "partial", "conditions"]
    assert (summary["out"], summary["conditions"][0]["games"]) == ("é x", 500)
    assert json.loads(playtest("report", "é x", "--json").stdout) == summary
    stored = json.loads(Path("é x/manifest.json").read_text("utf-8"))["experiment"]
    assert [stored[name] for name in ("seed", "tolerance", "trace")] == [9, 1.5, 7]
    assert stored["rules"]["sides"] == 4
    assert sim.load("é x").seats["bot"].tolist() == ["timid", "random", "random"] * 500


def test_games_and_describe():
    assert "tulpenmania (2-4 players)" in playtest("games").stdout
    text = playtest("describe", "tulpenmania").stdout
    rules, rest = text.split("Rulings")
    rulings, stand_ins = rest.split("Stand-ins")
    assert "tokens = 20" in rules
    assert "history = pile  [pile or last_ten]" in rulings
    assert all(
        word in stand_ins for word in ("Semper Augustus", "walk_away", "chaser", "reserve =")
    )


@pytest.mark.parametrize(
    "arguments",
    [
        "run",
        "rnu pig",
        "run pig --gmes 5",
        "run pig --games",
        "run pig --games many",
        "run pig extra",
        "run pig --set target",
        "run pig --set target=5 --set target=6",
        "describe pgi",
        "report nowhere",
        "run pig --plugin nowhere.py",
        "run pig --shard 3/3",
        "merge nowhere --out all",
        "new data pig tulips",
    ],
)
def test_bad_input_gets_one_line_and_status_2(arguments, monkeypatch):
    monkeypatch.delattr("sim.engine.match.Match.compile")
    monkeypatch.setenv("PLAYTEST_CACHE", "cache")
    done = (playtest_process if arguments == "run" else playtest)(*arguments.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert len(done.stderr.splitlines()) == 1
    assert not list(Path().iterdir())


PLUGIN = """
from sim.kernel import bot
log = open("log.txt", "w"); log.write("never closed")
@bot()
def quitter(state, rules, moves, knobs, rng):
    raise RuntimeError("I give up")
"""


def test_an_installed_bot_is_found_its_fault_gets_status_1_and_its_open_file_is_saved():
    Path("mine.py").write_text(PLUGIN)
    Path("mine-1.dist-info").mkdir()
    Path("mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    Path("mine-1.dist-info/entry_points.txt").write_text("[playtest_sim.plugins]\nmine = mine\n")
    done = playtest_process("run", "pig", "--bot", "quitter")
    assert (done.returncode, done.stdout) == (1, "")
    assert all(words in done.stderr for words in ("game 0", "mine.py, line 6: I give up"))
    assert "Traceback" not in done.stderr
    assert Path("log.txt").read_text() == "never closed"

    Path("mine.py").write_text(PLUGIN + "(")
    Path("other.py").write_text(PLUGIN.replace("log.txt", "other.txt"))
    done = playtest_process("games", "--plugin", "other.py")
    assert done.returncode == 0
    assert Path("other.txt").read_text() == "never closed"
    assert "the installed plug-in mine is left out: mine.py, line 7" in done.stderr


def test_a_terminal_without_unicode_still_gets_its_summary():
    command = "run", "pig", "--games", "100"
    done = playtest_process(*command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    usual = playtest(*command).stdout
    assert usual.startswith("Pig: 100 games") and "±" in usual
    assert (done.returncode, done.stdout) == (0, usual.encode("ascii", "replace").decode())


def test_heavy_libraries_and_other_games_wait_until_they_are_needed():
    script = "import sys, sim.cli; sim.describe('tulpenmania'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numba", "pandas", "matplotlib", "scipy", "strategies.pig"} & set(loaded)
    assert all(getattr(sim, name).__name__ == name for name in sim.__all__)
