"""What `learned` learns, in games whose best play is known."""

import json
from pathlib import Path

import pytest
from support import near, playtest, run

import sim

SOLVED = Path(__file__).parents[2] / "benchmarks/solved"
BRIEF = "learned:training=0.15"
pytestmark = pytest.mark.xdist_group("learning")


def training_of(results):
    return json.loads((results.out / "manifest.json").read_text())["experiment"]["bots"][0][
        "training"
    ]


@pytest.mark.parametrize(("matches", "wins"), [(21, 1), (20, 0)])
def test_a_game_with_no_bot_gets_its_true_verdict(matches, wins):
    results = run(SOLVED / "nim.py", rules={"a": matches, "b": 0, "c": 0, "most": 3}, games=300)
    assert results.win_rates()["win"][0] == wins


def test_it_punishes_any_slip_in_nim():
    bots = [BRIEF, "random"]
    assert run(SOLVED / "nim.py", bots=bots, seating="fixed", games=999).win_rates()["win"][0] == 1


def test_it_bluffs_for_chips_as_kuhn_found():
    hands = run(SOLVED / "kuhn.py", bots=BRIEF, games=60_000).games
    assert hands["chips"].mean() == pytest.approx(-1 / 18, abs=0.03)
    checked_to_a_jack = hands.query("card_2 == 0 and bettor != 1")
    assert (checked_to_a_jack["bettor"] == 2).mean() == pytest.approx(1 / 3, abs=0.05)


@pytest.mark.parametrize("table", [{"players": 1}, {}, {"players": 4, "rules": {"teams": True}}])
def test_a_network_reads_a_pile_of_names(quiz, table):
    results = run(quiz, bots=BRIEF, games=300, **table)
    assert set(results.seats["learned_copy"]) == {1, 2, 3}
    assert training_of(results)["method"] != "table"
    assert results.seats["right"].mean() > 7.7  # Of 8, where guessing gets 4.


def test_it_does_not_see_the_hidden_coin(quiz):
    seats = run(quiz, bots=f"{BRIEF},never=yes+no", players=1, games=1000).seats
    assert (seats["gambles"] == 8).all()
    assert near(seats["right"].mean() / 8, 0.5, 8000)
    checked = playtest("verify", quiz, "--bot", BRIEF)
    assert "No mistake found" in checked.stdout, checked.stderr


def test_each_condition_is_learned_and_like_conditions_are_alike(quiz):
    variants = {"usual": {}, "same": {}, "lying": {"rules": {"lie": True}}}
    seats = run(quiz, bots="learned:training=0.3", variants=variants, games=300).seats
    usual, same, lying = (rows["right"].to_numpy() for _, rows in seats.groupby("condition"))
    assert (usual == same).all()
    assert min(usual.mean(), lying.mean()) > 7.5


@pytest.mark.parametrize(("answer", "is_used"), [("0", True), ('"owl" not in hand', False)])
def test_a_correction_is_kept_only_if_it_gains(quiz, answer, is_used):
    bot = f"""
from sim.kernel import bot
@bot(GAME)
def default(state, rules, moves, knobs, rng):
    hand = state.players[state.to_move].hand
    return int({answer})
"""
    quiz.write_text(quiz.read_text() + bot)
    results = run(quiz, bots=BRIEF, games=300)
    assert training_of(results)["is_used"] == is_used
    assert results.seats["right"].mean() > 7  # Always saying yes gets 3.5.


def test_a_game_that_cannot_be_compiled_learns_a_little_and_says_so(brief_training):
    source = (SOLVED / "nim.py").read_text()
    Path("nim.py").write_text(source.replace("in range(4):", "in {0, 1, 2, 3}:"))
    done = playtest("run", "nim.py", "--set=a=2", "--set=b=1", "--set=c=0", "--games=30", "--json")
    assert "nim cannot be compiled, so default learns from few games" in " ".join(
        done.stderr.split()
    )
    (folder,) = Path("results").iterdir()
    assert sim.load(folder).win_rates()["win"][0] == 1


def test_a_policy_that_replies_under_a_ban_keeps_what_it_knew():
    """Big Money never buys a Hag, so a player that may not either should still be its match."""
    bots = ["tried=learned:training=0.25,never=Hag", "big_money"]
    results = run(SOLVED.parent / "keep/keep.py", players=2, bots=bots, seating="fixed", games=300)
    assert training_of(results)["method"] == "policy"
    assert results.items.query("item == 'Hag'")["taken"].sum() == 0
    assert results.win_rates()["win"][0] > 0.35
