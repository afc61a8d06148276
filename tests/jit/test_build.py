"""Ways in which numba gives a wrong answer without a word, each of which the kernel shuts.

`docs/architecture.md` lists them. Most need a second process to show, since they lie in the cache.
"""

import json
import linecache
import os
import shutil
import subprocess
import sys
import threading
from enum import IntEnum
from types import ModuleType

import numpy as np
import pytest
from support import play, player, rules_for
from toys import GUESS, Dial, guess_with, says

from sim import PlayError
from sim.engine.match import Match
from sim.jit.link import code_hash
from sim.kernel import bot
from sim.system import cache
from sim.system.origins import HOME

pytestmark = pytest.mark.xdist_group("traps")

GAME_FILE = """
import prizes, toys

def score(state, rules, scores):
    scores.points[0] = prizes.prize()

GAME = toys.guess_with(score=score)
"""
PRELUDE = """
import importlib, json, pathlib, game, prizes, support, toys
compiled = []

def points(game, bots=(toys.says,), **options):
    rows = support.play(game, bots, on_compile=lambda: compiled.append(1), **options)
    return rows.seats["score"][0, 0]

def set_prize(amount):
    pathlib.Path("prizes.py").write_text(f"def prize():\\n    return {amount}\\n")
    importlib.reload(prizes)
"""


def in_new_process(folder, *lines, **environment):
    """Gives the value of the last line, and whether anything was compiled."""
    script = "\n".join([PRELUDE, *lines[:-1], f"print(json.dumps([{lines[-1]}, bool(compiled)]))"])
    settings = {"PYTHONPATH": f"{HOME}{os.pathsep}{HOME / 'tests'}", "PLAYTEST_CACHE": "cache"}
    done = subprocess.run(
        [sys.executable, "-B", "-c", script],
        cwd=folder,
        env=os.environ | settings | environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return tuple(json.loads(done.stdout))


@pytest.fixture(scope="module")
def first_use(tmp_path_factory):
    folder = tmp_path_factory.mktemp("warm")
    (folder / "game.py").write_text(GAME_FILE)
    (folder / "prizes.py").write_text("def prize():\n    return 1\n")
    assert in_new_process(folder, "points(game.GAME)") == (1, True)
    return folder


@pytest.fixture
def warm(first_use, tmp_path):
    """A game whose score comes from another file, and a cache that holds it."""
    return shutil.copytree(first_use, tmp_path / "warm")


def test_a_new_rule_knob_or_line_up_compiles_nothing(warm):
    bots = "[support.player(game.GAME, toys.says, number=n) for n in (1, 0, 1)]"
    assert in_new_process(warm, f"points(game.GAME, {bots}, rules=dict(turns=9))") == (1, False)


def test_an_edit_in_another_file_takes_effect_and_builds_cached_apart_keep_their_own_rules(warm):
    """The edit makes a list, so a build that does so loads from the cache. Then come reloads."""
    two = "[n for n in range(5)][2]"
    (warm / "prizes.py").write_text(f"def prize():\n    return {two}\n")
    assert in_new_process(warm, "points(game.GAME)") == (2, True)
    each = f"[set_prize(n) or points(game.GAME) for n in [1, {two!r}] * 2]"
    assert in_new_process(warm, each) == ([1, 2, 1, 2], False)


def flip_a_byte(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 255]) + data[middle + 1 :]


def test_a_damaged_cache_is_rebuilt(warm, monkeypatch):
    monkeypatch.setenv("PLAYTEST_CACHE", str(warm / "cache"))
    for number, path in enumerate(sorted(warm.glob("cache/*.build"))):
        assert cache.read(path.stem)
        whole = path.read_bytes()
        damaged = [flip_a_byte(whole), whole[: len(whole) // 2]]
        for data in damaged:
            path.write_bytes(data)
            assert cache.read(path.stem) is None
        path.write_bytes(damaged[number % 2])
    assert in_new_process(warm, "points(game.GAME)") == (1, True)
    assert in_new_process(warm, "points(game.GAME)") == (1, False)


def test_a_cache_that_cannot_be_written_is_done_without(warm):
    assert in_new_process(warm, "points(game.GAME)", PLAYTEST_CACHE="game.py/cache") == (1, True)


def test_a_build_for_another_processor_is_not_used(warm):
    assert in_new_process(warm, "points(game.GAME)", NUMBA_CPU_NAME="generic") == (1, True)


def cell(source, **names):
    """A function defined with no file behind it, as in a notebook."""
    scope = {"__name__": "__main__", **names}
    linecache.cache["<cell>"] = len(source), None, source.splitlines(True), "<cell>"
    exec(compile(source, "<cell>", "exec"), scope)
    return scope["f"]


def test_an_edited_notebook_cell_takes_effect():
    for amount in (3, 4):
        score = cell(f"def f(state, rules, scores): scores.points[0] = {amount}")
        assert play(guess_with(score=score), [says]).seats["score"][0, 0] == amount


class Model:
    def __init__(self, weights):
        self.weights, self.lock, self.me = weights, threading.Lock(), self

    def run(self):
        return self.weights


def module_with(**names):
    module = ModuleType("helpers")
    vars(module).update(names)
    return module


@pytest.mark.parametrize(
    "make",
    [
        lambda n: cell("def f(): return LIMIT", LIMIT=n),
        lambda n: cell("def f(): return TABLE[0][1]", TABLE=((0, n),)),
        lambda n: cell("def f(): return TABLE[5000]", TABLE=np.eye(1, 9999, 5000)[0] * n),
        lambda n: cell("def f(): return Kind.A", Kind=IntEnum("Kind", {"A": n})),
        lambda n: cell("def f(): return m.LIMIT", m=module_with(LIMIT=n)),
        lambda n: cell("def f(): return m.m.LIMIT", m=module_with(m=module_with(LIMIT=n))),
        lambda n: cell("def f(): return g()", g=cell(f"def f(x={n}): return x")),
        lambda n: cell("def f(): return g(2.0)", g=[None, np.sin, np.cos][n]),
        lambda n: cell(f"def f(): return 1 in {{5, {n}}}"),
        lambda n: lambda: n,
        lambda n: cell("def f(): return WORTH[0]", WORTH={0: [n]}),
        lambda n: cell("def f(): return model.run()", model=Model(np.full(9, n))),
        lambda n: cell("def f(): return run()", run=Model(n).run),
        lambda n: cell("def f(): return PLANS['a']()", PLANS={"a": cell(f"def f(): return {n}")}),
        lambda n: cell(f"class M:\n def run(self): return {n}\nm = M()\ndef f(): return m.run()"),
    ],
)
def test_the_key_follows_everything_that_the_code_reads(make):
    assert code_hash(make(1), {}) == code_hash(make(1), {}) != code_hash(make(2), {})


def test_the_key_ignores_comments_and_line_numbers():
    moved = cell("\n\ndef f():\n    # Why.\n    return 1")
    assert code_hash(cell("def f():\n    return 1"), {}) == code_hash(moved, {})


@bot()
def quitter(state, rules, moves, knobs, rng):
    if state.turns == 3 and state.right[0] == 2:
        raise RuntimeError("I give up")
    return 0


def test_a_bot_that_raises_is_a_fault_with_its_game_and_line(capfd):
    honest = play(GUESS, [says] * 2, 50, seed=3, compiled=False)
    game = honest.seats["score"][:, 0].tolist().index(2)
    assert game > 0
    with pytest.raises(PlayError, match=rf"(?s)_build.py, line \d+: I give up.*game {game} of "):
        play(GUESS, [quitter] * 2, 50, seed=3)
    assert capfd.readouterr().err == ""


@bot()
def indexer(state, rules, moves, knobs: Dial, rng):
    return state.right[knobs.number] & 1


@bot()
def divider(state, rules, moves, knobs: Dial, rng):
    return 6 // (6 - knobs.number) & 1


@pytest.mark.parametrize(("faulty", "error"), [(indexer, IndexError), (divider, ZeroDivisionError)])
def test_the_checked_build_checks_even_when_the_fast_one_is_cached(faulty, error, monkeypatch):
    monkeypatch.setattr("sim.engine.match.Match.fault", lambda _, raised, *__: raised)
    monkeypatch.setattr("sim.engine.compiled_build.is_shipped", lambda _: True)
    play(GUESS, [player(GUESS, faulty, number=5)])
    with pytest.raises(error):
        play(GUESS, [player(GUESS, faulty, number=6)], checked=True)


@pytest.mark.parametrize(("faulty", "error"), [(indexer, "out of range"), (divider, "by zero")])
def test_a_users_code_is_checked_in_the_fast_build_too(faulty, error):
    with pytest.raises(PlayError, match=rf"test_build.py, line \d+: .*{error}"):
        play(GUESS, [player(GUESS, faulty, number=6)])


PRIZES, PLACES = [[3, 5], [7, 11]], range(6)


def listed_score(state, rules, scores):
    scores.points = [PRIZES[1][n % 2] for n in PLACES]
    scores.points[0] += any(scores.points) + 2 * all(scores.points) + 4 * any(state.right[1:])


def test_a_users_game_may_make_lists_and_read_constant_ones():
    assert play(guess_with(score=listed_score), [says]).seats["score"][0, 0] == 7 + 1 + 2


def test_shipped_code_may_not_allocate(monkeypatch):
    def score(state, rules, scores):
        scores.points[0] = np.zeros(2)[0]

    monkeypatch.setattr("sim.jit.translate.program.is_shipped", lambda _: True)
    with pytest.raises(PlayError, match="cannot make a new array or list"):
        play(guess_with(score=score), [says])


@bot()
def dangler(state, rules, moves, knobs, rng):
    return np.zeros(1, "i8,i8")[0]["f0"]


def depth(n):
    return 0 if n == 0 else depth(n - 1)


@bot()
def recursive(state, rules, moves, knobs, rng):
    return depth(3)


@pytest.mark.parametrize(
    ("risky", "reason"), [(dangler, "cannot call zeros"), (recursive, "depth calls itself")]
)
def test_what_could_crash_numba_is_not_compiled(risky, reason):
    match = Match(GUESS, rules_for(GUESS, 1), [player(GUESS, risky)])
    assert reason in match.slow[risky.bot].what
    assert match.play(1, 0, [[0]]).games["finished"][0]
