"""Each of a beginner's mistakes is named with its file, line, game and cure."""

import re
from pathlib import Path

import pytest
from support import RACE, playtest, run

import sim

pytestmark = pytest.mark.xdist_group("plugins")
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


def watching(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return (
        "GAME = Game(",
        f"def watch(state, rules, move, trace):\n{body}\n\nGAME = Game(watch=watch,",
    )


MISTAKES = {
    "field read": (in_play("seat += state.spaec[0]  #"), 'no field "spaec"', 'mean "space"'),
    "field set": (in_play("state.next_dei = 1  #"), 'no field "next_dei"', 'mean "next_die"'),
    "name": (in_play("rol(luck.table, 6)  #"), "'rol' is not defined", 'mean "roll"'),
    "float": (in_play("state.round = 3 / 2  #"), "1.5 is put in state.round", "with //"),
    "float in list": (in_play("state.space[0] += 0.5  #"), r"put in state.space\[0\]", "with //"),
    "index": (in_play("state.space[state.space[0]] = 1  #"), "out of range", "count from 0"),
    "negative": (
        in_play("state.space[seat - 1] += 0  #"),
        "index -1, which wraps round",
        "% rules.players",
    ),
    "no move": (
        (MOVES, MOVES[:-1] + "  #\n    if state.space[0] > 9:\n        return\n"),
        "no legal move",
        "Offer a pass",
    ),
    "no kind": ((MOVES, MOVES[:-1] + "  #\n    offer(moves, 7)\n"), "offers 7", "move_of"),
    "no seat": ((" % rules.players", "  #"), "to_move at 2", "% rules.players"),
    "no ending": (in_play("state.ending = 3  #"), "ending to 3", "endings="),
    "too large": (in_play("state.space[3] += 2**62  #"), "grows to 64 bits", "Cap it"),
    "no sides": (in_play("roll(luck.table, seat)  #"), "among 0 things", "from 1"),
    "longer list": (in_play("state.space.append(0)  #"), "left with 7 items", "one by one"),
    "the rules": (in_play("rules.finish -= 1  #"), "changes the rules", "Only derive"),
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
    "restless watch": (
        watching("if state.space[0] == 3:", "    state.space[1] += 1  #"),
        "watch changes the state",
        "Only setup",
    ),
    "float in trace": (
        watching("if state.space[0] == 3:", "    trace.picks[0][0].taken = 0.5  #"),
        "0.5 is put in trace.picks",
        "with //",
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
        ("    next_die: int", "    next_die: dict[str, int]  #", "a Map or"),
        ("    redeal=redeal,", '    redeal=redeal,\n    endings=("won", "lost"),  #', "an IntEnum"),
        ("    players=(2, 2),", "    players=2,  #", "the fewest and the most"),
        ("    players=(2, 2),", "    players=(2, 13),  #", "from 1 to 12"),
        ("    kinds=Move,", "    kinds=Move.WALK,  #", "an IntEnum class"),
        ("    state=State,", "    state=State(),  #", "extends BaseState"),
        ("    score=score,", "    score=None,  #", r"a function of \(state, rules, scores"),
        ("    score=score,", '    score=score,\n    items=["a"],  #', r"a function of \(rules"),
        ("    score=score,", '    score=score,\n    figures="wins",  #', "list of Breakdowns"),
        (
            "    score=score,",
            "    score=score,\n    tell_move=list_moves,\n    about=3,  #",
            "text",
        ),
    ],
)
def test_a_mistake_before_play_is_named(old, new, what):
    line = spoilt(old, new)
    with pytest.raises(sim.PlayError, match=rf"^mine.py, line {line}: .*{what}") as raised:
        sim.verify("mine.py", progress=False)
    assert len(str(raised.value).splitlines()) <= 3


def test_a_rare_mistake_is_found_among_the_compiled_games():
    line = spoilt(*in_play("if roll(luck.seat[0], 1500) == 1:", "    state.space[9 + seat] = 0  #"))
    with pytest.raises(sim.PlayError, match=rf"mine.py, line {line}: .*index out of range"):
        sim.verify("mine.py", progress=False)


def test_the_command_exits_with_0_or_1():
    Path("mine.py").write_text(RACE)
    done = playtest("verify", "mine.py")
    assert (done.returncode, done.stdout.splitlines()[-1][:16]) == (0, "No mistake found")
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
    monkeypatch.setattr("sim.verification.checks.passed", set())
    run("mine.py", games=20, out="out", progress=True)
    assert "Checking" not in capsys.readouterr().err


def test_a_shipped_game_passes():
    assert "the rules of pig, default, hold_at." in sim.verify("pig", progress=False)


def test_a_game_that_cannot_be_compiled_passes_after_one_line_that_says_why():
    line = spoilt(*in_play("seat = int(str(seat))  #"))
    why, hidden, verdict = sim.verify("mine.py", progress=False).splitlines()
    assert re.match(rf"race cannot be compiled.*mine.py, line {line}: .*cannot call str", why)
    assert hidden == "A seat cannot see next_die."
    assert verdict.startswith("No mistake found")
