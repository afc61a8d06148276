"""What is said of games with no winner, draws, teams and rare events, whose rates are known."""

import re

import pytest
from lottery import LOTTERY
from support import near, run, told, words

import sim
from sim.kernel import bot

pytestmark = pytest.mark.xdist_group("lottery")
QUIET = {"progress": False, "report": False}


@bot(LOTTERY)
def default(state, rules, moves, knobs, rng):
    return moves.move[0]


@pytest.fixture(autouse=True)
def with_the_lottery(install):
    install(LOTTERY, default)


def lottery(games=40_000, **options):
    return run("lottery", games=games, **options)


def conditions(results):
    return results.summary()["conditions"]


def test_games_that_nobody_wins_hide_no_tilt():
    """Seat 1 wins 53% of the games that are won, which is 1.7 points over its share of all."""
    results = lottery(rules={"unwon": 0.45, "edge": 0.06})
    (found,) = conditions(results)
    won = found["when_won"]
    assert (found["verdict"], won["fair_share"]) == ("tilted", 0.5)
    assert won["games"] + found["no_winner"] == 40_000
    assert near(won["seats"][0]["win"], 0.53, won["games"])
    assert f"seat 1 wins {won['seats'][0]['win']:.1%}" in words(results)
    drawn = results.plot.win_rates().axes[0].lines[0].get_ydata()
    assert list(drawn) == pytest.approx([seat["win"] for seat in won["seats"]])


def test_nor_do_unfinished_games():
    results = run(bots="default", rules={"max_moves": 84, "head_start": 2})
    assert conditions(results)[0]["verdict"] != "fair"


def test_a_teams_many_wins_do_not_pass_for_many_games_won():
    (found,) = conditions(lottery(players=5, rules={"unwon": 0.7, "team_wins": 1}))
    assert found["verdict"] == "undecided"


def test_how_often_nobody_wins_and_how_often_a_game_is_drawn_come_second():
    said = repr(lottery(rules={"unwon": 0.2, "drawn": 0.5})).split("\n\n")[2]
    assert said.startswith("Is there always a winner?")
    unwon, drawn = (float(rate) / 100 for rate in re.findall(r"([\d.]+)%\s+\(", said))
    assert near(unwon, 0.2, 40_000) and near(drawn, 0.4, 40_000)
    assert "always a winner" not in repr(lottery())


def test_a_sweep_does_not_recommend_a_setting_for_its_lack_of_winners():
    results = lottery(players=5, sweep={"unwon": [0.48, 0, 0.9]}, report=True)
    said = told(results)
    assert "unwon of 0 makes the seats fair" in said
    assert "since most games have no winner: unwon 0.9" in said
    assert re.search(r"nobody wins runs from 0\.0+% .* to (89|90)\.\d%", said)
    assert re.search(r"lowers the share of games that nobody wins by 4[78]\.\d", said)
    assert "How often nobody wins" in (results.out / "report.html").read_text("utf-8")


def test_a_sweep_in_which_nobody_ever_wins_still_reports():
    results = lottery(50, sweep={"unwon": [1, 0.5], "edge": [0, 1]}, report=True)
    assert conditions(results)[0]["when_won"] is None
    assert "nan" not in words(results)


@pytest.mark.parametrize(
    ("goal", "rules"),
    [("seats=fair", {"edge": 0.06}), ("win=0.3", {}), ("seats=fair", {"edge": 1})],
)
def test_balance_meets_no_goal_by_games_that_nobody_wins(goal, rules):
    options = {"vary": "unwon=0,0.4,0.49,0.97,1", "goal": goal, "rules": rules, "games": 20_000}
    assert sim.balance("lottery", **options, **QUIET).summary()["good_enough"] is not True


def test_balance_meets_no_goal_by_cutting_games_short():
    results = sim.balance("lottery", vary="max_moves=2..8", goal="moves=4", games=500, **QUIET)
    assert results.summary()["good_enough"] is False
    goals = ["moves=4", "finished=0"]
    results = sim.balance("lottery", vary="max_moves=2..8", goal=goals, games=500, **QUIET)
    assert (results.best, results.summary()["good_enough"]) == ({"max_moves": 4}, True)


def test_a_seat_picked_blindly_wins_as_often_as_the_mean_seat():
    """Four of five seats win half the games, and one seat the rest."""
    said = words(lottery(players=5, rules={"team_wins": 0.5, "false_leads": True}))
    assert float(re.search(r"blindly wins ([\d.]+)%", said)[1]) == pytest.approx(50, abs=1.3)


def test_points_that_come_only_at_the_end_show_no_leader():
    assert "run away with it? The points do not tell." in words(lottery(500))


@pytest.mark.parametrize("rules", [{}, {"false_leads": True}])
def test_and_the_audit_does_not_call_their_leader_fine(rules):
    found = sim.audit("lottery", only="pace", games=2000, rules=rules, **QUIET).findings
    (leader,) = found[found["answer"].str.contains("leader")].itertuples()
    assert leader.verdict == "undecided"


def test_nor_that_games_which_were_cut_short_do_not_drag():
    found = sim.audit("pig", only="pace", games=2000, rules={"max_moves": 84}, **QUIET).findings
    assert found[found["answer"].str.contains("drag")]["verdict"].tolist() == ["undecided"]


@pytest.mark.parametrize(("rules", "most"), [({"unwon": 1}, 0.8), ({}, 0.6)])
def test_a_team_that_has_not_won_yet_may_still_win(rules, most):
    """After 20 games, 1 - 0.05 ** (1 / 20) = 14% may go the other way, each worth `most`."""
    results = lottery(20, players=5, rules=rules | {"team_wins": 0}, sweep={"omen": [0, 1]})
    (entry,) = conditions(results)[1]["bots"]
    assert entry["high"] > entry["win"] + 0.14 * most
    assert entry["difference"]["high"] > 0.14 * most
    assert (results.win_rates(by=["bot", "ending"])["high"] >= entry["high"] - 1e-9).all()


@pytest.mark.parametrize("column", ["saw_omen", "omens"])
def test_what_never_happened_in_a_few_games_may_still_happen(column):
    results = lottery(20, players=5, sweep={"omen": [0, 1e-9]})
    entry = conditions(results)[1]["measures"][column]
    assert entry["mean"] == entry["difference"]["mean"] == 0
    assert min(entry["high"], entry["difference"]["high"], *results.compare(column)["high"]) > 0.14


def test_a_swamped_mean_is_marked_wherever_it_is_given():
    results = lottery(4000, sweep={"hoard": [1, 1e20]})
    summary = results.summary()
    usual, vast = (condition["measures"] for condition in summary["conditions"])
    assert vast["hoard"]["swamped"] is vast["hoard"]["difference"]["swamped"] is True
    assert "swamped" not in usual["hoard"] | vast["score"]
    assert results.compare("hoard")["swamped"].all() and "swamped" not in results.compare("score")
    (caution,) = summary["cautions"]
    assert "in hoard" in caution and caution in words(results)
