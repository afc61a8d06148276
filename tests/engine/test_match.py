"""A user's game gives the same rows, or the same mistake, as Python and compiled."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from support import (
    RACE,
    assert_same_rows,
    play,
    player,
    playtest_process,
    rules_for,
    run,
    same_rows,
)

import sim
from sim.engine.match import Match
from sim.plugins.registry import find_game
from sim.verification.trials import refuse_unlike_builds

pytestmark = pytest.mark.xdist_group("builds")
CACHE = os.environ["PLAYTEST_CACHE"]
STEP = "    state.next_die = roll(luck.table, 6)\n    state.to"
LAST = "    if state.space[seat] >= rules.finish:\n"
# One game has them all, and so compiles once. The rule `fault` picks one.
RARE = {
    "state.space[seat] += 0.5": "5 is put in state.space",
    "state.space[seat] = (state.space[seat] + 3) * 2**62": "grows to 6. bits",
    "state.next_die = below(luck.table, state.space[5])": "among 0 things",
    "state.to_move = seat + 2": "leaves to_move at",
    "state.ending = 2": "ending to 2, which has no name",
    "state.spare = state.space": "are one list",
    "state.bonus = math.inf - math.inf": "not a number",
    "while state.next_die: state.spare[0] ^= 1": "loop never ends: play_move",
}
FIRST_HARMLESS = len(RARE) + 1
HARMLESS = ["state.space[seat] += (seat + 7) * 2**62 % 5", "state.space[seat] += 4 / 2"]


def write_race(*lines, name="mine.py"):
    """Gives the number of the first of the lines, which come after the turn has passed."""
    text = RACE.replace("import IntEnum", "import IntEnum; import math")
    text = text.replace("printed, roll", "printed, roll, below")
    text = text.replace("    next_die: int", "    next_die: int; bonus: float; spare: PerSeat[int]")
    text = text.replace("    finish: int", '    fault: int = printed(0, ""); finish: int')
    text = text.replace("= state.space[seat]\n", "= state.space[seat] + state.bonus\n")
    Path(name).write_text(text.replace(LAST, "".join(f"    {own}\n" for own in lines) + LAST))
    return text[: text.index(LAST)].count("\n") + 1


def write_rare_race():
    branches = enumerate([*RARE, *HARMLESS], 1)
    lines = [f"if rules.fault == {n} and is_rare:\n        {line}" for n, line in branches]
    return write_race("is_rare = below(luck.seat[seat], 5000) == 0", *lines)


@pytest.fixture
def unchecked(monkeypatch):
    monkeypatch.setattr("sim.execution.worker.quick_check", lambda *_: None)
    monkeypatch.setenv("PLAYTEST_PATIENCE", "1")


@pytest.mark.parametrize(("fault", "what"), list(enumerate(RARE.values(), 1)), ids=RARE.values())
def test_a_rare_mistake_stops_a_long_run_with_its_line_and_game(fault, what, unchecked):
    line = write_rare_race() + 2 * fault
    with pytest.raises(sim.PlayError) as raised:
        run("mine.py", games=10**6, rules={"fault": fault}, jobs=1, out="out")
    heading, _, shown_by, cure, replay = str(raised.value).splitlines()
    line = r"\d+" if what == "not a number" else line  # The line of `score`.
    assert re.match(rf"mine.py, line {line}: .*{what}", heading)
    game = re.match(r"  It shows in game (\d+) of seed 1", shown_by)[1]
    assert int(game) > 2
    assert cure.strip()
    assert f"playtest replay out {game} " in replay


@pytest.mark.parametrize("fault", [FIRST_HARMLESS, FIRST_HARMLESS + 1])
def test_games_that_compiled_code_gives_up_are_played_as_python_among_the_rest(fault):
    write_rare_race()
    game, bails = find_game("mine.py"), []
    match = Match(game, rules_for(game, 2, {"fault": fault}), [player(game, "random")])
    match.builds.on_bail = bails.append
    rows = match.play(1, 0, np.zeros((2000, 2)), traced=True)
    python = play(game, ["random"] * 2, 2000, rules={"fault": fault}, traced=True, compiled=False)
    assert same_rows(rows, python)
    assert 0 < len(bails) < 20
    assert bails[0].what.startswith("play_move ")


def test_a_batch_goes_on_past_a_step_that_compiled_code_gives_up(unchecked):
    write_rare_race()
    options = {"rules": {"fault": FIRST_HARMLESS}}
    batch = sim.Batch("mine.py", 3000, bots=[None, "random"], **options)
    while not batch.is_over.all():
        batch.play(0)
    game = find_game("mine.py")
    rows = play(game, ["default", "random"], 3000, compiled=False, **options)
    assert (batch.scores == rows.seats["score"]).all()
    assert batch._stepper.builds.python.parts.calls > 0


def test_a_fraction_that_only_one_condition_makes_is_a_mistake(unchecked):
    line = write_race("state.space[seat] += rules.fault / 2")
    run("mine.py", games=20, rules={"fault": 2})
    with pytest.raises(sim.PlayError, match=rf"line {line}: \d.5 is put in state.space\[0\]"):
        run("mine.py", games=20, sweep={"fault": [2, 1, 3]})


def test_a_small_run_compiles_nothing_and_has_the_rows_of_a_compiled_one(unchecked, monkeypatch):
    write_rare_race()
    monkeypatch.setenv("PLAYTEST_CACHE", "empty")
    done = playtest_process(
        "run", "mine.py", "--games", 300, "--out", "small", python=["-X", "importtime"]
    )
    assert done.returncode == 0
    assert " sim.engine.match\n" in done.stderr
    assert " numba\n" not in done.stderr
    monkeypatch.setenv("PLAYTEST_CACHE", CACHE)
    monkeypatch.setattr("sim.execution.worker.is_brief", lambda *_: False)
    assert_same_rows("small", run("mine.py", games=300).out)


def test_a_game_that_cannot_be_compiled_plays_the_same_in_other_processes(
    unchecked, monkeypatch, capsys
):
    write_race(name="quick.py")
    line = write_race("open(f'{__import__(\"os\").getpid()}.pid', 'w').close()")
    monkeypatch.setattr("sim.execution.worker.COMPILING_SECONDS", 0)
    slow = run("mine.py", games=3000, jobs=2, progress=True)
    told = re.findall(r"race cannot be compiled.*line (\d+)", capsys.readouterr().err)
    assert told == [str(line)]
    assert len(list(Path().glob("*.pid"))) > 1
    monkeypatch.setattr("sim.execution.worker.COMPILING_SECONDS", 1000)
    monkeypatch.setattr("sim.execution.worker.LOADING_SECONDS", 1000)
    assert_same_rows(slow.out, run("quick.py", games=3000).out)


def test_a_search_and_a_batch_play_a_game_that_cannot_be_compiled(unchecked):
    write_race("seat = int(str(seat))")
    table = sim.Table("mine.py", bots=["mcts:simulations=30", "random"])
    batch = sim.Batch("mine.py", 2, bots=["mcts:simulations=30", "random"])
    assert batch.scores[0].tolist() == table.scores
    assert (batch.views().space == batch.states.space).all()


def test_a_search_plays_alike_in_both_builds():
    write_rare_race()
    game = find_game("mine.py")
    bots = [player(game, "mcts", simulations=40), "random"]
    assert same_rows(play(game, bots, 6), play(game, bots, 6, compiled=False))


def test_builds_that_differ_are_caught_at_their_first_unlike_move():
    write_race("state.space[seat] += STRIDE[0] * (state.space[1] > 0)")
    Path("mine.py").write_text(Path("mine.py").read_text() + "STRIDE = [1]\n")
    game = find_game("mine.py")
    match = Match(game, rules_for(game, 2), [player(game, "random")])
    refuse_unlike_builds(match, 1, 0, [0, 0])
    game.play_move.__globals__["STRIDE"][0] = 2
    with pytest.raises(sim.PlayError, match="otherwise than it does as Python, from move 2"):
        refuse_unlike_builds(match, 1, 0, [0, 0])


def test_a_game_may_have_twelve_seats(unchecked):
    write_race()
    Path("mine.py").write_text(Path("mine.py").read_text().replace("(2, 2)", "(2, 12)"))
    game = find_game("mine.py")
    rows = play(game, ["default"] * 11 + [player(game, "mcts", simulations=20)], 20)
    assert set(rows.seats["score"][:, 1:11].ravel()) <= {12, 15, 18}
    results = run("mine.py", players=12, bots="default", games=10, report=True)
    assert results.win_rates()["win"].tolist() == [1] + [0] * 11
    assert len(sim.Table("mine.py", players=12).state.space) == 12


def test_a_state_with_a_field_named_study_is_no_study():
    Path("mine.py").write_text(
        RACE.replace("    next_die: int", "    next_die: int\n    study: int")
    )
    assert run("mine.py", games=5).win_rates()["win"][0] == 1


def test_a_fraction_that_derive_puts_in_a_whole_number_is_a_mistake(unchecked):
    write_race()
    text = Path("mine.py").read_text().replace("redeal=redeal,", "redeal=redeal, derive=derive,")
    text = text.replace("    fault: int", "    half: int; halves: PerSeat[int]; fault: int")
    for target in ("half", "halves[1]", "halves"):
        derive = f"def derive(rules): rules.{target} = rules.fault / 2\n"
        Path("mine.py").write_text(derive + text)
        sim.Table("mine.py", rules={"fault": 2})
        with pytest.raises(sim.PlayError, match=r"line 1: 1\.5 is put in a field"):
            sim.Table("mine.py", rules={"fault": 3})


def test_a_game_that_rests_on_the_order_of_a_set_is_caught_though_it_is_not_compiled(monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    write_race("str(seat)", "state.spare[:] = [int(n) for n in set(map(str, range(99)))][:6]")
    with pytest.raises(sim.PlayError, match="two ways in two processes"):
        run("mine.py", games=5)
