"""A user's game or bot, from a file, an experiment, a study or a notebook cell."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest
from support import RACE, assert_same_rows, playtest, run

import sim
from sim.plugins.registry import (
    Registry,
    bots_among,
    find_game,
    installed_games,
    installed_modules,
    parts_in,
)

pytestmark = pytest.mark.xdist_group("plugins")
ROLLER = """
from sim.kernel import bot

@bot("race")
def runner(state, rules, moves, knobs, rng):
    return 1
"""


def final_space(results):
    """Walkers go three at a time."""
    return set(results.seats.query("seat == 1")["score"])


def test_every_door_leads_to_the_same_game():
    Path("folder").mkdir()
    Path("folder/my game.py").write_text(RACE, "utf-8-sig", newline="\r\n")
    Path("folder/a.toml").write_text('game = "race"\nplugins = ["my game.py"]')
    Path("folder/b.toml").write_text('game = "my game.py"')
    assert final_space(run("race", plugins="folder/my game.py", games=9, out="first")) == {21}
    for out, what in enumerate(["folder/my game.py", "folder/a.toml", "folder/b.toml"]):
        assert_same_rows("first", run(what, games=9, out=str(out)).out)
    with pytest.raises(sim.InputError, match='no game or experiment "race"'):
        run("race")
    assert "--plugin &#39;folder/my game.py&#39;" in sim.report("first").read_text("utf-8")


def test_a_file_may_be_called_strategies_even_beside_a_script_that_imports_it():
    Path("strategies.py").write_text(RACE)
    script = """
import sim, strategies
assert strategies.GAME.name == "race"
quiet = dict(games=9, report=False, bots=["default", "random"])
print(len(sim.run(strategies.GAME, plugins="strategies.py", **quiet).seats))
print(len(sim.run("pig", **quiet).seats))
import strategies as again
assert again is strategies
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "18\n18\n"


def test_an_edit_to_a_file_that_a_plugin_imports_takes_effect():
    Path("bots.py").write_text("from __future__ import annotations\nfrom mine import GAME" + ROLLER)
    for finish, space in ((20, 21), (22, 24)):
        Path("mine.py").write_text(RACE.replace("printed(20", f"printed({finish}"))
        assert final_space(run("race", plugins="bots.py", bots="default", games=3)) == {space}
    assert "mine" not in sys.modules
    assert "runner" in sim.describe("race", plugins=["mine.py", "bots.py"])


def test_a_users_game_takes_the_place_of_a_shipped_namesake_without_its_bots():
    Path("mine.py").write_text(RACE.replace('"race"', '"pig"'))
    assert list(find_game("pig", "mine.py").bots) == ["default", "learned", "mcts", "random"]


def test_two_files_with_one_game_are_refused():
    for name in "ab":
        Path(f"{name}.py").write_text(RACE)
    with pytest.raises(sim.InputError, match=r'a.py and .*b.py both define a game "race"'):
        run("race", plugins=["a.py", "b.py"])


@pytest.mark.parametrize(
    "other", [ROLLER, ROLLER.replace('"race"', ""), ROLLER.replace("def r", "def R")]
)
def test_two_files_with_one_bot_are_refused(other):
    for name, source in {"race": RACE, "a": ROLLER, "b": other}.items():
        Path(f"{name}.py").write_text(source)
    with pytest.raises(
        sim.InputError, match=r"a.py, line 4, and .*b.py, line 4, both define a bot"
    ):
        run("race.py", plugins=["a.py", "b.py"])


def test_a_bot_that_two_files_import_is_one_bot():
    Path("race.py").write_text(RACE + ROLLER)
    Path("more.py").write_text("from race import runner")
    assert "runner" in find_game("race.py", "more.py").bots


def test_two_functions_of_one_name_are_not_taken_for_one_bot():
    def holding_at(total):
        def timid(state, rules, moves, knobs, rng):
            return int(state.turn_total < total)

        return timid

    with pytest.raises(sim.InputError, match='both define a bot "timid"'):
        run(bots=[holding_at(10), holding_at(20)])


@pytest.fixture
def cell(monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", notebook := ModuleType("__main__"))
    return lambda source: exec(source, vars(notebook))


def test_an_edited_cell_takes_effect_even_if_the_game_was_made_in_another(cell):
    cell(RACE)
    assert final_space(run("race", games=3)) == {21}
    cell(RACE[RACE.index("def play_move") : RACE.index("def score")].replace("else 3", "else 4"))
    assert final_space(run("race", games=3)) == {20}


def test_a_bot_whose_cell_is_run_again_takes_the_place_of_the_old_one(cell):
    cell(RACE + ROLLER)
    cell("old = runner\ndel runner\n" + ROLLER.replace("return 1", "return 0"))
    assert find_game("race").bots["runner"].choose(*[None] * 5) == 0


def test_a_game_that_a_notebook_has_looked_up_is_not_taken_for_one_that_it_defines(cell):
    Path("race.py").write_text(RACE)
    cell("from sim.plugins import registry; found = registry.find_game('race.py')")
    assert "race" not in Registry().games()
    cell(RACE)
    assert final_space(run("race", games=3)) == {21}


def test_a_part_that_two_games_of_a_notebook_could_mean_is_not_guessed_at(cell):
    cell(RACE)
    cell(RACE.replace('"race"', '"other"').replace("GAME =", "OTHER ="))
    assert find_game("race").setup is not find_game("other").setup
    cell("def setup(state, rules, luck): ...")
    with pytest.raises(sim.InputError, match="setup was defined again"):
        run("race")


def test_every_study_works_on_a_users_game_and_repeats_with_its_file():
    Path("mine.py").write_text(RACE)
    quiet = {"games": 200, "progress": False, "report": False}
    audit = sim.audit("mine.py", only=["options", "pace"], **quiet)
    assert all("--plugin mine.py" in command for command in audit.findings["command"])
    best = sim.balance("mine.py", vary="finish=1..9", goal="moves=3", **quiet)
    assert best.best["finish"] in (4, 5, 6)  # The first seat's second step of three.
    assert "--plugin mine.py" in json.loads((best.out / "best.json").read_text())["command"]
    Path("study.py").write_text(
        "import sim\ndef study(**options):\n    return sim.Study('race', **options).run('one')"
    )
    assert final_space(run("study.py", plugins="mine.py", games=3)) == {21}


def test_the_starting_files_work_as_their_messages_say(undrawn):
    for arguments in (["game", "dice race"], ["bot", "class", "--game", "dice race.py"]):
        then = playtest("new", *arguments).stdout.partition("and then: playtest ")[2]
        done = playtest(*shlex.split(then), "--games", "99", "--json")
        assert done.returncode == 0, done.stderr
    assert "my_class" in done.stdout
    assert run(sim.new("experiment", "sub/mine", game="dice race.py"), games=9).games.size
    with pytest.raises(sim.InputError, match="exists already"):
        sim.new("game", "dice race")


@pytest.mark.parametrize("game", installed_games())
def test_the_starting_bot_is_under_20_lines_and_plays_any_shipped_game(game):
    path = sim.new("bot", "mine", game=game)
    assert len(path.read_text().splitlines()) < 20
    table = sim.Table(game, plugins=path, bots=["mine"], rules={"max_moves": 60})
    assert table.is_over


@pytest.mark.parametrize("name", installed_games())
def test_a_shipped_game_and_its_bots_are_in_modules_named_for_it(name):
    game = installed_games(name)[name]
    alone, among_all = (parts_in(installed_modules(wanted)) for wanted in (name, None))
    assert bots_among(alone, game) == bots_among(among_all, game)


SLOW = """
import threading
from sim.kernel import bot, knob

class Model:
    lock = threading.Lock()
    def aim(self, total):
        return int(f"{total}")

MODEL = Model()

class Knobs:
    total: int = knob(20, "")
    asked: int

@bot("pig")
def modelled(state, rules, moves, knobs: Knobs, rng):
    knobs.asked += 1
    if knobs.total == 99 and knobs.asked == 150:
        raise RuntimeError("tired")
    return int(state.turn_total < MODEL.aim(knobs.total))

@bot("pig")
def tabled(state, rules, moves, knobs, rng):
    return int(str(state.turn_total < 20) == "True")
"""


@pytest.mark.parametrize("name", ["modelled", "tabled"])
def test_a_bot_that_cannot_be_compiled_plays_the_same_games_after_one_line(name, capsys):
    Path("slow.py").write_text(SLOW)
    options = {"games": 300, "sweep": {"sides": [6, 8]}}
    slow = run(plugins="slow.py", bots=[f"a={name}", "random"], progress=True, **options)
    assert (
        len(re.findall(f"{name} cannot be compiled.*slow.py, line", capsys.readouterr().err)) == 1
    )
    assert_same_rows(slow.out, run(bots=["a=hold_at", "random"], **options).out)


def test_what_a_slow_bot_raises_is_a_fault_with_its_line():
    Path("slow.py").write_text(SLOW)
    run(plugins="slow.py", bots="modelled", games=1)
    with pytest.raises(sim.PlayError, match=r"(?s)slow.py, line 20: tired.*in game \d+ "):
        run(plugins="slow.py", bots="modelled:total=99", games=300)


def test_a_function_may_be_given_as_a_bot():
    def timid(state, rules, moves, knobs, rng):
        return int(state.turn_total < 20)

    assert_same_rows(run(bots=[timid], games=9).out, run(bots="timid=hold_at", games=9).out)
