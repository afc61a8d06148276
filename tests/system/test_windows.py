"""What differs on Windows, with its shell, paths and clock mocked."""

import ast
import ntpath
import tomllib
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support import player, rules_for

import sim
from sim.config import command_line, scaffold
from sim.config.command_line import shell_join
from sim.engine.match import Match
from sim.execution import worker
from sim.execution.worker import seconds_a_game
from sim.games import pig
from sim.plugins.registry import LoadedGame, Registry


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(command_line, "sys", SimpleNamespace(platform="win32"))


@pytest.mark.parametrize(
    ("word", "shown"),
    [
        (r"C:\games\g.py", r"C:\games\g.py"),
        ("starting_money@4=60", "starting_money@4=60"),
        (r"C:\my games\g.py", r'"C:\my games\g.py"'),
        ("my runs\\", r'"my runs\\"'),
        ("a&b", '"a&b"'),
        ("target=1,2", '"target=1,2"'),
        ("it's", '"it\'s"'),
        ('6" & up', '"6"" & up"'),
        ("%PATH%", '""^%"PATH"^%""'),
        ("", '""'),
    ],
)
def test_a_word_is_quoted_for_windows_shells(word, shown, windows):
    assert shell_join(["playtest", word]) == f"playtest {shown}"


def with_file(file):
    return LoadedGame(**vars(pig.GAME), bots=Registry().find_game("pig").bots, files=(file,))


def test_a_new_bots_command_keeps_its_backslashes(windows):
    path = sim.new("bot", "mine", game=with_file(r"C:\my games\g.py"))
    assert r'--plugin "C:\my games\g.py" --plugin mine.py' in path.read_text().splitlines()[0]


@pytest.mark.parametrize("name", [r"a\N.py", 'a"""b.py'])
def test_a_new_games_docstring_holds_any_file_name(name):
    source = sim.new("game", "mine", out=name).read_text()
    assert f"playtest run '{name}'" in ast.get_docstring(ast.parse(source))


def test_a_new_experiment_names_a_plugin_on_another_drive_in_full(monkeypatch):
    def relpath(file, folder):
        return ntpath.relpath(rf"C:\{file}", rf"D:\{folder}")

    monkeypatch.setattr(scaffold, "os", SimpleNamespace(path=SimpleNamespace(relpath=relpath)))
    path = sim.new("experiment", "sub/mine", game=with_file("g.py"))
    assert tomllib.loads(path.read_text())["plugins"] == [Path("g.py").absolute().as_posix()]


@pytest.mark.parametrize(("wall", "cpu", "seconds"), [(0.008, 0, 0.008), (9, 1, 1 + 1 / 64)])
def test_the_pilot_is_misled_by_neither_a_slow_tick_nor_other_threads(
    wall, cpu, seconds, monkeypatch
):
    clocks = {"perf_counter": iter([0, wall]).__next__, "thread_time": iter([0, cpu]).__next__}
    monkeypatch.setattr(worker, "time", SimpleNamespace(**clocks))
    match = Match(pig.GAME, rules_for(pig.GAME, 2), [player(pig.GAME, "hold_at")])
    assert seconds_a_game(match, 1, np.zeros((8, 2), int)) == pytest.approx(seconds / 8)
