"""The bots of T.I.M.E Stories, the missions in bulk, and the study of the Special Reward."""

import numpy as np
import pytest
from games.time_stories.table import PLAN_4, SUCCESS, B, C, D, Table, card, go
from support import near, play, player, run

import sim
from sim.games.time_stories import GAME
from sim.games.time_stories.state import Move


def games(bot="default", count=500, **rules):
    """In the fast build, which the study needs too: the checked one redeals at every choice."""
    return play(GAME, [bot] * 4, count, rules=rules)


def follow(table, moves):
    chosen = []
    for _ in range(moves):
        chosen.append(table.choice_of("default"))
        table.play(chosen[-1])
    return chosen


def test_default_spreads_out_to_read():
    table = Table(*["nothing"] * 4)
    follow(table, 5)
    assert table.known() == [0, 1, 2, 3]


def test_after_a_beacon_default_shuns_the_traps_and_gathers_on_the_test():
    table = Table("detour", card("guard", PLAN_4), "ambush").go_to_run(3)
    assert follow(table, 6) == [Move.BEACON, Move.ENTER, *[go(Move.PLACE, C)] * 4]


def test_default_steps_off_a_useless_test_that_costs_time():
    table = Table("mechanism", "nothing").enter(B, C, C, C)
    table.play(Move.SPEND)
    assert table.choice_of("default") == go(Move.MOVE, C)


def test_default_keeps_its_beacon_where_it_knows_every_card():
    table = Table(rules={"recall": 1}).enter(B, C, D, D).go_to_run(3)
    assert table.choice_of("default") == Move.PASS_BY
    assert table.choice_of("default", moment="first_chance") == Move.BEACON


def test_default_goes_straight_to_a_final_test_that_it_remembers():
    table = Table(second=[card("last_stand", SUCCESS), "nothing"], rules={"recall": 1})
    table.travel(1)
    table.enter(B, B, B, B).go_to_run(2)
    assert follow(table, 4) == [Move.PASS_BY, go(Move.TRAVEL, 1), Move.ENTER, go(Move.PLACE, B)]


@pytest.mark.parametrize("rival", ["completist", "sprinter", "huddle"])
def test_default_needs_fewer_runs_than_each_house_bot(rival):
    own, other = (games(bot, 2000).seats["score"][:, 0] for bot in ("default", rival))
    assert (own - other).mean() > 3 * (own - other).std() / np.sqrt(2000)


def test_an_informed_team_needs_65_to_85_percent_of_a_run_and_the_median_team_three_runs():
    informed = games(briefed=1).game_columns
    assert 0.65 * 30 < informed["time_used"].mean() < 0.85 * 30
    won = games(beacons=0).game_columns["won_in_run"]
    assert np.median(np.where(won > 0, won, 6)) == 3


def test_beacons_change_nothing_before_run_3():
    without, with_four = (games(beacons=count).game_columns for count in (0, 4))
    for column in ("route", "reached_run_3", "known_before_run_3"):
        assert np.array_equal(without[column], with_four[column])
    early = without["reached_run_3"] == 0
    assert early.any() and without[early].tobytes() == with_four[early].tobytes()
    assert (without["time_used"] != with_four["time_used"]).any()


def test_a_beacon_used_at_an_arrival_that_never_comes_changes_nothing():
    late = player(GAME, "default", moment="arrival", arrival=60)
    assert games(late).game_columns.tobytes() == games(beacons=0).game_columns.tobytes()


def test_a_card_is_remembered_as_often_as_recall_says():
    """Run 1 is the same in both, so run 2 starts with all that was read or with a share of it."""
    whole, part = (
        games(recall=recall, beacon_run=2, max_runs=2).game_columns["known_before_run_3"].sum()
        for recall in (1, 0.6)
    )
    assert near(part / whole, 0.6, whole)


@pytest.mark.parametrize("known", [0.5, 0.95])
def test_a_redeal_finds_room_however_much_is_known(known):
    rules = {"briefed": known, "recall": known, "riddles": 4, "sealed_share": 0.4}
    assert play(GAME, ["default", "random"], 20, rules=rules, checked=True).games["finished"].all()


def test_the_study_answers_each_question_from_paired_games():
    found = run("special-reward", games=160)
    counts = found.findings["question"].value_counts(sort=False)
    assert counts.tolist() == [4, 3, 2, 1, 1]
    assert counts.index[0] == "What does adding it do to the game?"

    (main,) = found.out.glob("main-*/")
    third = sim.load(main).games.query("reached_run_3").groupby("variant", observed=True)
    wins = third["won_run_3"].mean()
    assert found.findings["size"][0] == pytest.approx(100 * (wins["with"] - wins["without"]))
    assert found.findings["size"][8] > 0  # Hindsight may always choose to use no beacon.


def test_an_audit_sets_whole_teams_against_default():
    options = {"games": 400, "only": "strategies", "progress": False, "report": False}
    answers = sim.audit("time-stories", **options).findings["answer"]
    (teams,) = (answer for answer in answers if answer.startswith("In every seat"))
    assert "completist loses" in teams and "huddle loses" in teams
