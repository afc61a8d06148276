"""Results are reused exactly when the code would store them again."""

import shutil
from pathlib import Path

import pytest
from support import assert_same_rows, run

import sim
from sim.config.request import request_of
from sim.plugins.registry import Registry

pytestmark = pytest.mark.xdist_group("plugins")
BOT = """
import functools
from pathlib import Path
from typing import Annotated
from sim.kernel import bot

class Base:
    HOLD_AT = 20

class Settings(Base):
    @property
    def margin(self):
        return 0

class Knobs:
    seen: Annotated[list[int], 20]

SETTINGS = Settings()

@functools.cache
def aim():
    return int(Path(__file__).with_name("aim.txt").read_text())

@bot("pig")
def mine(state, rules, moves, knobs: Knobs, rng):
    if moves is None:
        return None
    return int(state.turn_total < min(aim(), len(knobs.seen), SETTINGS.HOLD_AT + SETTINGS.margin))
"""
OPTIONS = {"plugins": "mine.py", "bots": ["mine", "default"], "games": 40}


@pytest.fixture(autouse=True)
def bot_and_its_file(in_an_empty_folder, monkeypatch):
    Path("mine.py").write_text(BOT)
    Path("aim.txt").write_text("20")
    monkeypatch.setattr("sim.execution.worker.quick_check", lambda *_: None)


def usual_folder(source):
    Path("mine.py").write_text(source)
    return request_of("pig", {"bots": "mine"}, Registry("mine.py")).folder


@pytest.mark.parametrize("edit", [("HOLD_AT = 20", "HOLD_AT = 2"), ("return 0", "return 1")])
def test_a_value_in_a_class_is_part_of_the_hash(edit):
    assert usual_folder(BOT) != usual_folder(BOT.replace(*edit))


@pytest.mark.parametrize("words", ['"""Holds."""', '"""Holds early."""', "# Holds."])
def test_docstrings_and_comments_are_no_part_of_the_hash(words):
    edited = BOT
    for line in ("rng):\n", "def aim():\n", "class Base:\n"):
        edited = edited.replace(line, f"{line}    {words}\n")
    assert usual_folder(edited) == usual_folder(BOT)


@pytest.mark.parametrize(("file", "old", "new"), [("aim.txt", "20", "2"), ("mine.py", "20]", "2]")])
def test_an_edit_that_no_hash_sees_gives_new_results_and_keeps_the_old(file, old, new):
    before, text = run(**OPTIONS).out, Path(file).read_text()
    shutil.copytree(before, "kept")
    Path(file).write_text(text.replace(old, new))
    after = run(**OPTIONS).out
    assert_same_rows(after, run(bots=["mine=hold_at:total=2", "default"], games=40).out)
    assert_same_rows(before, "kept")
    assert run(**OPTIONS).out == after
    Path(file).write_text(text)
    assert run(**OPTIONS).out == before


def test_a_chosen_folder_is_extended_until_its_games_go_otherwise():
    for games in (20, 40):
        run(**OPTIONS | {"games": games}, out="mine", trace=9)
    Path("aim.txt").write_text("19")
    with pytest.raises(sim.InputError, match="games that now go otherwise"):
        run(**OPTIONS | {"games": 99}, out="mine", trace=9)
    assert not sim.load("mine").partial


def test_every_condition_is_checked():
    options = {"variants": {"usual": {"bots": "default"}, "new": {"bots": "mine"}}, "games": 20}
    before = run(plugins="mine.py", **options).out
    Path("aim.txt").write_text("2")
    assert run(plugins="mine.py", **options).out != before


def test_shards_from_before_and_after_an_edit_are_not_joined():
    run(**OPTIONS, shard="0/2", out="first")
    run(**OPTIONS, shard="1/2", out="second")
    assert not sim.merge("first", "second", out="whole", report=False).partial
    Path("aim.txt").write_text("2")
    run(**OPTIONS, shard="1/2", out="edited")
    for folders, out in ((["first", "edited"], "mixed"), (["edited"], "first")):
        with pytest.raises(sim.InputError, match="how its first games go"):
            sim.merge(folders, out=out)
    with pytest.raises(sim.InputError, match="games that now go otherwise"):
        run(**OPTIONS, shard="1/2", out="first")


def test_a_search_is_made_again_after_an_edit_that_no_hash_sees():
    options = {"vary": "head_start=0,9", "games": 200, "progress": False, "report": False}
    options["rules"] = {"target": 30}  # The bot plays as Python, so its games are kept short.
    before = sim.balance("pig", plugins="mine.py", bots="mine", **options).out
    assert sim.balance("pig", plugins="mine.py", bots="mine", **options).out == before
    Path("aim.txt").write_text("2")
    after = sim.balance("pig", plugins="mine.py", bots="mine", **options).out
    assert after != before
    assert_same_rows(after, sim.balance("pig", bots="mine=hold_at:total=2", **options).out)


def test_a_studys_run_is_played_again_after_an_edit_that_no_hash_sees():
    def studied():
        study = sim.Study("pig", plugins="mine.py", games=40, out="study", progress=False)
        return study.run("one", bots="mine").out

    before = studied()
    Path("aim.txt").write_text("2")
    assert studied() != before
    assert_same_rows(studied(), run(bots="mine=hold_at:total=2", games=40).out)
