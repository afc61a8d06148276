"""A game's words are shown on the terminal, and never obeyed by it."""

import re
from pathlib import Path

import pytest
from support import playtest, run
from typer.testing import CliRunner

import sim
from sim.cli import app

CODES = "\x1b[2J\x1b]0;title\x07\x9b1m\r\x08\u202e"
GAME = f'''
from enum import IntEnum
from sim.kernel import *

CODES = {CODES!r}

class Rules(BaseRules):
    fault: int = printed(0, "Help" + CODES, 0, 2)

class State(BaseState):
    pass

class Move(IntEnum):
    ONE = 0
    TWO = 1

def derive(rules):
    if rules.fault == 1:
        raise InputError("refused" + CODES)
    if rules.fault == 2:
        raise ValueError("broken" + CODES)

def setup(state, rules, luck):
    pass

def list_moves(state, rules, moves):
    offer(moves, Move.ONE)
    offer(moves, Move.TWO)

def play_move(state, rules, move, luck):
    state.to_move = GAME_OVER

def score(state, rules, scores):
    scores.points[0] = 1

GAME = Game(
    name="loud", title="Title" + CODES, about="About\\u00a0it" + CODES, credit=CODES,
    round_name="round" + CODES, score_unit="points" + CODES, rulings={{CODES: CODES}},
    players=(2, 2), rules=Rules, state=State, kinds=Move, derive=derive, setup=setup,
    list_moves=list_moves, play_move=play_move, score=score, redeal=None,
    tell_move=lambda state, rules, move: "moves" + CODES,
    tell_state=lambda state, rules: "stands" + CODES,
)

@bot(GAME)
def default(state, rules, moves, knobs, rng):
    """Plays\\x1b[2J."""
    return moves.move[0]
'''


def assert_shown_and_not_obeyed(text):
    assert r"\x1b[2J" in text
    assert not re.search("[\x1b\x07\x9b\r\x08\u202e]", text)


@pytest.fixture(autouse=True)
def loud_game():
    Path("loud.py").write_text(GAME)


def output_of(command):
    done = CliRunner().invoke(app, command.split(), input="1\n")
    assert done.exit_code == 0, done.exception
    return done.stdout_bytes.decode() + done.stderr_bytes.decode()


@pytest.mark.xdist_group("loud")
def test_no_command_passes_on_a_control_code():
    for command in (
        "games --plugin loud.py",
        "describe loud.py",
        "run loud.py --games 20 --out one",
        "run loud.py --games 20 --sweep max_moves=5,6",
        "replay one 0 --plugin loud.py",
        "play loud.py",
        "audit loud.py --games 20 --only pace",
    ):
        assert_shown_and_not_obeyed(output_of(command))
    assert_shown_and_not_obeyed(repr(sim.Table("loud.py")))
    assert_shown_and_not_obeyed(repr(sim.Table("loud.py").moves()))
    assert "About\u00a0it" in sim.describe("loud.py")


@pytest.mark.parametrize("fault", [1, 2])
def test_nor_does_an_error(fault):
    assert_shown_and_not_obeyed(playtest("run", "loud.py", "--set", f"fault={fault}").stderr)


def test_a_run_that_cannot_be_written_to_can_still_be_exported():
    """A folder in the page's place refuses the write even to root."""
    (run(games=50, out="kept").out / "report.html").mkdir()
    assert "Report: not written (cannot write" in output_of("report kept --export files")
    assert {path.suffix for path in Path("files").iterdir()} == {".csv", ".svg", ".png"}
    assert isinstance(CliRunner().invoke(app, ["report", "kept"]).exception, sim.InputError)
