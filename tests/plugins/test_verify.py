"""Each of a beginner's mistakes is named with its file, line, game and cure."""

import re
from pathlib import Path

import pytest
from support import playtest, run

import sim

pytestmark = pytest.mark.xdist_group("plugins")
RACE = Path(__file__).with_name("race.py").read_text()
STEP, TURN = "    state.next_die = roll(luck.table, 6)\n    state.to", "    choice = Move.WALK\n"


def spoilt(old, new):
    """Gives the line that ends in a #."""
    assert RACE.count(old) == 1
    lines = RACE.replace(old, new).splitlines()
    Path("mine.py").write_text("\n".join(lines))
    return next(number for number, line in enumerate(lines, 1) if line.endswith("#"))


def in_play(*lines):
    return STEP, "".join(f"    {line}\n" for line in lines) + STEP


def in_bot(*lines):
    return TURN, TURN + "".join(f"    {line}\n" for line in lines)


MOVES = "def list_moves(state, rules, moves):\n"
PLAY = RACE[RACE.index("def play_move") : RACE.index("\n\ndef score")]


def play_with(old, new):
    return PLAY, PLAY.replace(old, new).replace("luck):", "luck):  #")


MISTAKES = {
    "field read": (in_play("seat += state.spaec[0]  #"), 'no field "spaec"', 'mean "space"'),
    "field set": (in_play("state.next_dei = 1  #"), 'no field "next_dei"', 'mean "next_die"'),
    "name": (in_play("rol(luck.table, 6)  #"), "'rol' is not defined", 'mean "roll"'),
    "float": (in_play("state.next_die = 3 / 2  #"), "1.5 is put in the int field", "with //"),
    "float in list": (in_play("state.space[0] += 0.5  #"), "put in a list of ints", "with //"),
    "index": (in_play("state.space[state.space[0]] = 1  #"), "out of bounds", "count from 0"),
    "negative": (in_play("state.space[seat - 1] += 0  #"), "index -1", "wraps round"),
    "no move": (
        (MOVES, MOVES[:-1] + "  #\n    if state.space[0] > 9:\n        return\n"),
        "no legal move",
        "Offer a pass",
    ),
    "no kind": ((MOVES, MOVES[:-1] + "  #\n    offer(moves, 7)\n"), "offers 7", "move_of"),
    "no seat": (play_with(" % rules.players", ""), "to_move at 2", "% rules.players"),
    "endless game": (play_with("GAME_OVER", "0"), "game never ends", "GAME_OVER"),
    "endless loop": (
        in_play("while seat == 1:  #", "    roll(luck.table, 6)"),
        "loop never ends",
        "every loop can end",
    ),
    "restless list": ((MOVES, MOVES + "    state.round += 1  #\n"), "changes the state", "Only"),
    "random": (
        in_play("import random", "state.space[0] += random.randint(0, 1)  #"),
        "Python's or NumPy's random",
        "roll, below",
    ),
    "own generator": (
        in_play(
            "import random", "luck_too = random.Random().random()  #", "seat = int(2 * luck_too)"
        ),
        "does two things",
        "roll, below",
    ),
    "illegal": (in_bot("if state.space[0] > 5:", "    return 2  #"), "returns 2", r"0 \(walk\)"),
    "no return": (("    return choice", "    choice += 0  #"), "returns None", "Return one of"),
    "peek": (in_bot("die = state.next_die  #", "choice = int(die > 3)"), "peeks", "redeal"),
    "meddle": (in_bot("state.space[0] += 1  #"), "default changes the state", "knobs"),
    "bot's random": (
        in_bot("import numpy", "choice = numpy.random.randint(2)  #"),
        "NumPy's random",
        "roll, below",
    ),
    "crash": (in_bot("import os", "os.abort()  #"), "brought Python down", "library"),
}


@pytest.mark.parametrize(("edit", "what", "cure"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_in_play_is_named(edit, what, cure, monkeypatch):
    monkeypatch.setenv("PLAYTEST_PATIENCE", "2")
    line = spoilt(*edit)
    with pytest.raises(sim.PlayError) as raised:
        sim.verify("mine.py", progress=False)
    heading, source, shown_by, advice = str(raised.value).splitlines()
    assert re.match(rf"mine.py, line {line}: .*{what}", heading)
    assert source.endswith("#")
    assert re.match(r"  It shows in game \d+ of seed 1, between ", shown_by)
    assert re.search(cure, advice)


@pytest.mark.parametrize(
    ("old", "new", "what"),
    [
        ("    next_die: int", "    next_die: int = 4  #", "would be ignored"),
        ("    next_die: int", "    next_die: list[int]  #", "with its length"),
        (
            "    finish: int = printed(20,",
            "    bonus = 2  #\n    finish: int = printed(20,",
            "no type",
        ),
        ("def setup(state, rules, luck):", "def setup(state, rules):  #", r"\(state, rules, luck"),
        ("    RUN = 1", "    RUN = = 1  #", "invalid syntax"),
        ("@bot(GAME)", "@bot  #", "needs its brackets"),
        (*in_play("seat = sum(n * seat for n in (0, 1))  #"), "no generators"),
    ],
)
def test_a_mistake_before_play_is_named(old, new, what):
    line = spoilt(old, new)
    with pytest.raises(sim.PlayError, match=rf"^mine.py, line {line}: .*{what}") as raised:
        sim.verify("mine.py", progress=False)
    assert len(str(raised.value).splitlines()) <= 3


def test_a_rare_mistake_is_found_among_the_compiled_games():
    line = spoilt(*in_play("if roll(luck.seat[0], 1500) == 1:", "    state.space[9 + seat] = 0  #"))
    with pytest.raises(sim.PlayError, match=rf"mine.py, line {line}: index \d+ is out of bounds"):
        sim.verify("mine.py", progress=False)


def test_the_command_exits_with_0_or_1():
    Path("mine.py").write_text(RACE)
    done = playtest("verify", "mine.py")
    assert (done.returncode, done.stdout[:16]) == (0, "No mistake found")
    spoilt(*MISTAKES["peek"][0])
    done = playtest("verify", "mine.py")
    assert (done.returncode, done.stdout) == (1, "")
    assert "peeks" in done.stderr


def test_a_first_run_checks_by_itself_and_a_second_does_not(capsys, monkeypatch):
    spoilt(*MISTAKES["peek"][0])
    with pytest.raises(sim.PlayError, match=r"(?s)peeks.*playtest replay out 0 --plugin mine.py"):
        run("mine.py", out="out")
    assert not list(Path("out").glob("*/c*"))

    Path("mine.py").write_text(RACE)
    run("mine.py", games=10, out="out")
    monkeypatch.setattr("sim.runs.verifying.checks.passed", set())
    run("mine.py", games=20, out="out", progress=True)
    assert "Checking" not in capsys.readouterr().err


def test_a_shipped_game_passes():
    assert "the rules of pig, default, hold_at." in sim.verify("pig", progress=False)


def test_all_that_cannot_be_compiled_is_told_at_once():
    lines = "STEPS = {1: 2}", "def stride(n):", "    return len({m for m in (n, 1)}) * STEPS[1]  #"
    line = spoilt("def setup(", "\n".join([*lines, "def setup("]))
    edited = Path("mine.py").read_text().replace("else 3", "else sum(stride(n) for n in (0, 2))")
    Path("mine.py").write_text(edited)
    with pytest.raises(sim.PlayError) as raised:
        sim.verify("mine.py", progress=False)
    assert set(re.findall(r"line (\d+): compiled code (.*)", str(raised.value))) == {
        (str(line), "has no set comprehensions"),
        (str(line), "cannot read the dict STEPS"),
        (str(line + 12), "has no generators"),
    }
