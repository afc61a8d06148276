import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from support import playtest, run

import sim
from sim.games import pig
from sim.jit import build


def last_scores(story):
    return [float(points) for points in re.findall(r"Scores: (.*)", story)[-1].split(", ")]


@pytest.mark.parametrize(
    "bots", [["random", "default:never=hold"], ["mcts:simulations=8", "random"]]
)
def test_a_replay_tells_the_stored_game(bots):
    results = run(bots=bots, games=40, trace=5, sweep={"players": [2, 3]})
    for condition, game in ((0, 3), (1, 39)):
        seats = results.seats.query(f"condition == {condition} and game == {game}")
        story = sim.replay(results.out, game, condition=condition)
        assert last_scores(story) == seats["score"].tolist()
        assert f"Seat 1 ({seats['bot'].iloc[0]})" in story


def test_a_replay_or_a_hint_that_compiles_a_search_says_so_once(monkeypatch, capsys):
    out, real_build = run(bots=["mcts:simulations=8", "random"], games=2).out, build.build

    def build_afresh(*arguments, on_compile, **options):
        on_compile()
        return real_build(*arguments, on_compile=on_compile, **options)

    monkeypatch.setattr(build, "build", build_afresh)
    sim.replay(out, 0)
    assert capsys.readouterr().err.count("Compiling") == 1
    table = sim.Table("pig")
    table.hint()
    assert not capsys.readouterr().err
    table.hint("mcts:simulations=8")
    assert capsys.readouterr().err.count("Compiling") == 1


def test_a_replay_under_changed_code_is_refused_if_the_game_goes_otherwise(monkeypatch):
    out = run(games=5).out
    monkeypatch.setattr("sim.games.pig.end_turn", lambda state, rules: None)
    with pytest.raises(sim.InputError, match="has changed since"):
        sim.replay(out, 0)


HOLDER = """
from sim.kernel import bot, knob

class Knobs:
    total: int = knob(20, "")

@bot("pig")
def holder(state, rules, moves, knobs: Knobs, rng):
    return int(state.turn_total < knobs.total)
"""


def test_a_replay_under_changed_code_tells_just_the_games_that_come_out_as_stored():
    Path("mine.py").write_text(HOLDER)
    results = run(plugins="mine.py", bots="holder", games=30)
    stories = [sim.replay(results.out, game, plugins="mine.py") for game in range(30)]
    edited = HOLDER.replace('"")', '"")\n    late: int = knob(10, "")')
    Path("mine.py").write_text(
        edited.replace(
            "< knobs.total", "< 20 * (state.round < knobs.late) + 9 * (state.round >= knobs.late)"
        )
    )
    is_short = results.games["rounds"] < 10
    assert 0 < is_short.sum() < 30
    for game in np.flatnonzero(is_short):
        assert sim.replay(results.out, game, plugins="mine.py") == stories[game]
    with pytest.raises(sim.InputError, match=r"has changed since .* does not go as it went"):
        sim.replay(results.out, "longest", plugins="mine.py")


def test_a_run_of_an_earlier_release_is_replayed_but_for_games_that_it_lacks():
    folder = Path(__file__).parents[1] / "storage/format-1-shard"
    with pytest.warns(UserWarning, match="partial"):
        seats = sim.load(folder).seats.query("condition == 1 and game == 7")
    assert last_scores(sim.replay(folder, 7, condition=1)) == seats["score"].tolist()
    with pytest.raises(sim.InputError, match="no stored row"):
        sim.replay(folder, 20)


def test_a_replay_that_goes_otherwise_than_the_stored_game_is_refused(monkeypatch):
    out = run(games=5).out
    monkeypatch.setattr("sim.execution.replay.is_unchanged", lambda *_: True)
    monkeypatch.setattr("sim.games.pig.roll", lambda rng, sides: 6)
    with pytest.raises(sim.PlayError, match="does not go as it went"):
        sim.replay(out, 0)


@pytest.mark.parametrize(
    ("number", "options", "message"),
    [(5, {}, "0 to 4"), (0, {"condition": 1}, "0 to 0"), ("bubble", {}, "no game to tell")],
)
def test_a_game_that_the_run_lacks_is_refused(number, options, message):
    with pytest.raises(sim.InputError, match=message):
        sim.replay(run(games=5).out, number, **options)


RARE = """
from sim.kernel import bot

@bot("pig")
def brittle(state, rules, moves, knobs, rng):
    if rules.sides == 8 and state.round == 13:
        raise RuntimeError("too long")
    return int(state.turn_total < 20)
"""


def test_a_bot_that_raises_gives_status_1_and_the_game_to_replay():
    sweep = {"sides": [6, 8]}
    games = run(bots="hold_at", games=9000, sweep=sweep).games
    first = games.query("sides == 8 and rounds >= 13")["game"].iloc[0]
    Path("mine.py").write_text(RARE)
    options = "--plugin mine.py --bot brittle --sweep sides=6,8 --games 9000 --jobs 1 --out out"
    done = playtest("run", "pig", *options.split())
    command = f"replay out {first} --condition 1 --plugin mine.py"
    assert (done.returncode, done.stderr.split("playtest ")[-1]) == (1, f"{command}\n")

    done = playtest(*shlex.split(command))
    assert done.returncode == 1
    assert "Round 13" in done.stdout
    assert "mine.py, line 7: too long" in done.stderr
    with pytest.raises(sim.InputError, match=r'played with --plugin "mine.py"'):
        sim.replay("out", first)


def test_the_games_worth_reading_are_those_that_pandas_finds():
    results = run(games=3000, trace=1000, players=3, rules={"max_moves": 170}, report=True)
    games, seats = results.games.set_index("game"), results.seats
    winners, losers = (
        rows.groupby("game")["score"].max()
        for rows in (seats[seats["win"] == 1], seats[seats["win"] == 0])
    )
    rounds = results.rounds.merge(seats[["game", "seat", "win"]])
    sides = rounds.pivot_table("score", ["game", "round"], "win", "max")
    expected = {
        "longest": games["rounds"][games["finished"]].idxmax(),
        "closest": (winners - losers).idxmin(),
        "comeback": (sides[0] - sides[1]).idxmax()[0],
        "unfinished": games["finished"].idxmin(),
    }
    found = results._comparison.first.notable_games
    assert {kind: own.game for kind, own in found.items()} == expected
    page = (results.out / "report.html").read_text("utf-8")
    for kind, game in expected.items():
        assert f"playtest replay {results.out} {game}" in page
        assert sim.replay(results.out, kind).startswith(f"Pig, game {game} ")


def test_the_biggest_bubble_is_the_most_mispriced():
    results = run("tulpenmania", games=60)
    bubbles = results.bubbles().query("bubble == 1").set_index("game")
    assert f"game {bubbles['rad'].idxmax()} of seed" in sim.replay(results.out, "bubble")


def test_a_game_that_has_pictures_is_drawn_as_it_ended(install):
    install(replace(pig.GAME, draw_state=lambda state, rules: f"<svg>{max(state.score)}</svg>"))
    results = run(games=10, out="out")
    sim.replay("out", 3, picture="pictures/end.svg")
    best = results.seats.query("game == 3")["score"].max()
    assert Path("pictures/end.svg").read_text() == f"<svg>{best:.0f}</svg>"
    assert sim.Table("pig")._repr_svg_() == "<svg>0</svg>"


def test_a_picture_that_cannot_be_drawn_is_refused():
    run(games=10, out="out")
    with pytest.raises(sim.InputError, match="pig has no picture"):
        sim.replay("out", 3, picture="end.svg")
    with pytest.raises(sim.InputError, match=r"must end in \.svg"):
        sim.replay("out", 3, picture="end.png")
    assert sim.Table("pig")._repr_svg_() is None
