"""The rules of T.I.M.E Stories, in the rulebook's order. Locations and seats count from 0 here."""

import itertools
from collections import Counter

import pytest
from games.time_stories.table import (
    BRAWLER,
    CLUE,
    COMBAT_TOOL,
    HUNTER,
    LIFE,
    PLAN_4,
    SOLDIER,
    SUCCESS,
    THIEF,
    TOKEN,
    B,
    C,
    D,
    Table,
    card,
    go,
)
from support import near

from sim.games.time_stories import GAME, dice, locations
from sim.games.time_stories.state import Ending, Move, Phase
from sim.kernel import GAME_OVER, Scores
from sim.records.operations import new


@pytest.mark.parametrize(
    ("players", "hosts", "seats"),
    [(4, 4, [0, 1, 2, 3]), (3, 4, [0, 1, 2]), (2, 4, [0, 1, 0, 1]), (2, 3, [0, 1, 0])],
)
def test_each_player_runs_a_different_host_and_two_players_run_more(players, hosts, seats):
    table = Table(players=players, rules={"two_player_hosts": hosts}, hosts=False)
    for taken, seat in enumerate(seats):
        assert (table.state.to_move, table.details(Move.HOST)) == (seat, list(range(taken, 8)))
        table.play(go(Move.HOST, taken))
    assert (table.state.phase, table.state.time) == (Phase.ARRIVING, 30)


def test_a_shared_third_host_is_played_by_the_time_captain():
    table = Table(players=2, rules={"two_player_hosts": 3})
    table.travel(1)
    assert table.enter(B, B).state.to_move == 1


def test_entering_is_free_and_nobody_reads_until_all_are_placed():
    table = Table().enter(B, B, D)
    assert table.known() == []
    assert table.details(Move.PLACE) == [B, C, D] == [move >> 8 for move in table.moves()]
    table.play(go(Move.PLACE, D))
    assert (table.known(), table.state.time) == ([B, D], 30)


def test_the_team_may_leave_without_entering():
    table = Table("detour")
    table.travel(1, roll=1)
    assert (table.known(), table.state.time) == ([], 29)


def test_a_state_token_opens_a_sealed_card_for_everyone_and_is_kept():
    table = Table("nothing", card("find", TOKEN), card("nothing", seal=TOKEN)).enter(B, B, B, B)
    table.play(Move.SPEND)
    assert table.details(Move.MOVE) == [C]
    table.play(go(Move.MOVE, C), go(Move.MOVE, D), go(Move.MOVE, D))
    assert table.holds(TOKEN)


def test_a_location_with_only_sealed_cards_cannot_be_entered():
    assert Table(card("nothing", seal=TOKEN)).moves() == [Move.PASS_BY]


def test_somebody_must_take_a_compulsory_card():
    table = Table("nothing", card("delay", mark="compulsory"))
    assert table.moves() == [Move.ENTER]
    assert table.enter(B, B, B).details(Move.PLACE) == [C]
    assert Table("nothing", card("delay", mark="compulsory")).enter(C, B, B).details(
        Move.PLACE
    ) == [B, C]


@pytest.mark.parametrize("enters", [True, False])
def test_a_now_or_never_card_that_nobody_takes_is_lost_until_the_next_run(enters):
    table = Table("nothing", card("find", TOKEN, mark="fleeting"))
    if enters:
        table.enter(B, B, B, B).play(Move.SPEND)
        assert table.details(Move.MOVE) == []
        table.finish_tu()
    table.travel(1)
    table.travel(0)
    assert table.enter().details(Move.PLACE) == [B]
    table.play(*[go(Move.PLACE, B)] * 4)
    assert table.go_to_run(2).enter(C, B, B, B).holds(TOKEN)


def test_one_tu_gives_every_agent_one_action_and_a_card_moved_to_is_read_at_once():
    table = Table().enter(B, B, B, B)
    table.play(Move.SPEND, go(Move.MOVE, C))
    assert table.known() == [B, C]
    table.play(Move.WAIT, Move.WAIT, go(Move.MOVE, D))
    assert (table.state.time, table.moves()) == (29, [Move.SPEND, Move.LEAVE])


def test_agents_act_in_any_order():
    table = Table().enter(B, B, B, B)
    table.state.time = 60
    for order in itertools.permutations(range(4)):
        table.play(Move.SPEND)
        for agent in order:
            if table.state.to_move != agent:
                table.play(go(Move.GIVE_WAY, agent))
                assert table.details(Move.GIVE_WAY) == []
            assert table.state.to_move == agent
            table.play(Move.WAIT)
    assert table.state.time == 60 - 24


def test_a_journey_goes_to_another_location_on_the_plan_and_the_captain_passes_left():
    table = Table(card("find", PLAN_4))
    table.play(Move.PASS_BY)
    assert table.details(Move.TRAVEL) == [1, 2]
    table.play(go(Move.TRAVEL, 1))
    assert table.state.to_move == 1
    table.travel(0)
    table.enter(B, B, B, B).play(Move.LEAVE)
    assert (table.state.to_move, table.details(Move.TRAVEL)) == (2, [1, 2, 3])


def test_the_captains_die_shows_1_2_2_2_3_3():
    table, times = Table(), Counter()
    for _ in range(1500):
        table.state.time = 30
        locations.travel(table.state, table.rules, 1, table.luck.table)
        times[30 - table.state.time] += 1
    assert all(
        near(times[time] / 1500, sides / 6, 1500) for time, sides in {1: 1, 2: 3, 3: 2}.items()
    )


def test_leaving_a_red_location_costs_2_more_and_entering_one_does_not():
    table = Table()
    table.state.mission.red = 0b10
    table.travel(1, roll=2)
    assert table.state.time == 28
    table.travel(2, roll=2)
    assert table.state.time == 24


@pytest.mark.parametrize(("face", "time"), [("detour", 28), ("shortcut", 31)])
def test_a_card_takes_or_gives_time_once_in_a_run(face, time):
    table = Table(face, "nothing").enter(B, B, C, C)
    assert table.state.time == time
    table.spend(Move.WAIT, Move.WAIT, go(Move.MOVE, B))
    assert table.state.time == time - 1


def test_the_time_track_ends_at_60():
    assert Table("shortcut", rules={"time": 60}).enter(B, B, B, B).state.time == 60


def test_a_card_can_make_one_agent_lose_actions():
    table = Table("snare", "nothing").enter(B, C, C, C)
    for first in (1, 1, 0):
        table.play(Move.SPEND)
        assert table.state.to_move == first
        table.finish_tu()


def test_a_die_averages_two_thirds_of_a_hit_and_a_third_of_a_skull():
    table = Table("chat").enter(B, B, B, B)  # The soldier has one die for it.
    table.play(Move.SPEND)
    rolls = Counter(dice.roll_dice(table.state, table.rules, table.luck.table) for _ in range(1500))
    sides = {(2, 0): 1, (1, 0): 2, (0, 1): 2, (0, 0): 1}
    assert rolls.keys() == sides.keys()
    assert all(near(rolls[side] / 1500, count / 6, 1500) for side, count in sides.items())


def test_hosts_roll_separately_and_a_test_is_passed_with_its_last_shield():
    table = Table(card("safe", TOKEN), "nothing").enter(B, B, B, B)  # Deftness 2, 1, 4, 3.
    table.load_dice(hits=1)
    table.play(Move.SPEND, Move.ROLL, Move.ROLL)
    assert (table.state.shields[B], table.holds(TOKEN)) == (5 - 2 - 1, False)
    table.play(Move.ROLL)
    assert table.holds(TOKEN)
    assert table.moves() == [Move.WAIT, go(Move.MOVE, C)]


@pytest.mark.parametrize(
    ("stacks", "hits", "skulls", "resistance", "life", "time"),
    [
        ((2, 3, 0, 0), 3, 1, 4, 0, 0),  # The rulebook's four examples.
        ((2, 2, 0, 1), 2, 1, 2, 2, 0),
        ((2, 2, 0, 1), 4, 0, 2, 1, 0),
        ((0, 1, 2, 1), 1, 0, 2, 1, 2),
        ((0, 2, 0, 0), 0, 1, 3, 0, 0),  # A riposte as strong as the resistance does nothing.
        ((0, 5, 0, 0), 0, 3, 1, 1, 0),  # However strong, it takes one life point.
        ((0, 5, 0, 0), 1, 0, 1, 0, 0),  # It needs a skull on the dice,
        ((3, 0, 0, 0), 0, 3, 1, 0, 0),  # and a skull shield,
        ((0, 1, 0, 2), 1, 3, 1, 2, 0),  # which is still there after the hits.
        ((0, 1, 1, 1), 3, 3, 1, 0, 0),  # A passed test does no harm.
    ],
)
def test_hits_then_riposte_then_automatic_penalty(stacks, hits, skulls, resistance, life, time):
    names = (f"cards.guard.{stack}" for stack in ("normal", "skulls", "clocks", "hearts"))
    rules = dict(zip(names, stacks, strict=True)) | {"hosts.Soldier.resistance": resistance}
    table = Table("guard", "nothing", rules=rules).enter(B, C, C, C)
    table.play(Move.SPEND)
    dice.struggle(table.state, table.rules, hits, skulls, False)
    assert (table.life()[SOLDIER], table.state.time) == (6 - life, 29 - time)


@pytest.mark.parametrize(
    ("face", "life", "time"),
    [("guard", 1, 0), ("beast", 2, 0), ("mechanism", 0, 1), ("latch", 0, 0)],
)
def test_waiting_on_a_test_costs_what_its_shields_say(face, life, time):
    table = Table(face, "nothing").enter(B, C, C, C)
    table.spend()
    assert (table.life()[SOLDIER], table.state.time) == (6 - life, 29 - time)


def test_a_host_without_the_characteristic_cannot_roll():
    table = Table("chat", rules={"hosts.Soldier.speech": 0}).enter(B, B, B, B)
    table.play(Move.SPEND)
    assert Move.ROLL not in table.moves()


def test_progress_lasts_while_anyone_stays_and_an_abandoned_test_is_reset():
    table = Table("safe", "nothing").enter(B, B, C, C)
    table.load_dice(hits=1)
    table.spend(Move.ROLL, go(Move.MOVE, C))
    assert table.state.shields[B] == 3
    table.spend(go(Move.MOVE, C), go(Move.MOVE, B))
    assert table.state.shields[B] == 5
    table.spend(Move.WAIT, Move.ROLL)
    table.travel(1)
    table.travel(0)
    assert table.enter(B, B, B, B).state.shields[B] == 5


def test_a_locked_card_holds_its_agents_and_so_the_team_until_it_is_passed():
    table = Table("ambush", "nothing").enter(B, C, C, C)
    table.load_dice(hits=1)
    assert table.moves() == [Move.SPEND]
    table.play(Move.SPEND)
    assert table.details(Move.MOVE) == []
    table.play(Move.ROLL)
    table.finish_tu()
    assert Move.LEAVE in table.moves()


def test_a_beaten_opponent_is_gone_until_the_next_run():
    table = Table("scuffle", "nothing").enter(B, C, C, C)
    table.load_dice(hits=1)
    table.spend(Move.ROLL)
    table.travel(1)
    table.travel(0)
    assert table.enter().details(Move.PLACE) == [C]
    table.play(*[go(Move.PLACE, C)] * 4)
    assert table.go_to_run(2).enter(B, B, B, B).state.shields[B] == 2


def test_life_never_rises_above_the_hosts_own():
    table = Table("first_aid")
    table.agents["life"] = [1, 4, 4, 2]
    assert table.enter(B, B, B, B).life() == [3, 5, 4, 4]


def death_at(time, *cards):
    table = Table("ambush", "nothing", "nothing", *cards).enter(B, C, C, D)
    table.state.time, table.agents["life"][SOLDIER] = time + 1, 1
    table.spend()
    return table


def test_a_dead_host_returns_after_7_tu_with_full_life_beside_another_agent():
    table = death_at(20)
    assert Move.LEAVE in table.moves()
    for _ in range(6):
        table.spend()
    assert (table.state.time, table.life()[SOLDIER]) == (14, 0)
    table.play(Move.SPEND)
    assert (table.state.to_move, table.moves()) == (0, [go(Move.RETURN, C), go(Move.RETURN, D)])
    table.play(go(Move.RETURN, D))
    assert (table.life(), table.state.to_move) == (LIFE, 1)


def test_a_host_that_comes_due_on_a_journey_enters_with_the_others():
    table = death_at(20)
    table.travel(1, roll=6)
    assert table.life()[SOLDIER] == 0
    table.travel(2, roll=3)
    assert table.enter(B, B, B, B).life() == LIFE


@pytest.mark.parametrize(("time", "life"), [(8, 6), (7, 0)])
def test_with_7_tu_or_fewer_left_a_host_does_not_return(time, life):
    table = death_at(time)
    table.travel(1, roll=time - 1)
    assert (table.state.time, table.life()[SOLDIER]) == (1, life)


def test_a_tool_adds_a_die_for_one_host_in_a_tu():
    table = Table(card("find", COMBAT_TOOL), "brute", rules={"cards.brute.normal": 20})
    table.enter(B, C, C, C).load_dice(hits=1)
    table.play(Move.SPEND, go(Move.GIVE_WAY, BRAWLER))
    assert table.details(Move.TAKE) == []  # The soldier is on another card.
    table.play(Move.ROLL, go(Move.MOVE, C), go(Move.TAKE, COMBAT_TOOL), Move.ROLL)
    assert table.state.shields[C] == 23 - 4 - (2 + 1)
    table.play(go(Move.TAKE, COMBAT_TOOL), Move.ROLL)
    assert table.state.shields[C] == 16 - 3


def test_no_roll_has_more_than_6_dice():
    table = Table("brute", rules={"cards.brute.normal": 20, "hosts.Soldier.combat": 6})
    table.agents["tools"][SOLDIER] = 1 << COMBAT_TOOL
    table.enter(B, B, B, B).load_dice(hits=1)
    table.play(Move.SPEND, Move.ROLL)
    assert table.state.shields[B] == 23 - 6


def test_items_change_hands_freely_on_a_journey():
    table = Table(card("find", COMBAT_TOOL)).enter(B, B, B, B)
    table.travel(1)
    table.enter(B, C).play(go(Move.TAKE, COMBAT_TOOL))
    assert table.agents["tools"].tolist() == [0, 0, 1 << COMBAT_TOOL, 0]


def test_others_may_use_a_dead_hosts_items_until_it_returns():
    table = Table("ambush", "nothing", card("find", COMBAT_TOOL)).enter(D, C, C, C)
    table.agents["life"][SOLDIER] = 1
    table.spend(go(Move.MOVE, B))
    table.spend(Move.WAIT, go(Move.TAKE, COMBAT_TOOL))
    assert table.agents["tools"][BRAWLER]
    table.travel(1, roll=7)
    assert table.agents["tools"].tolist() == [1 << COMBAT_TOOL, 0, 0, 0]


def test_a_run_fails_as_the_last_tu_is_spent():
    table = Table(card("chat", SUCCESS), rules={"time": 2}).enter(B, B, B, B)
    table.spend()
    table.play(Move.SPEND)
    assert (table.state.round, table.state.ending) == (2, Ending.OUT_OF_TIME)


def test_a_run_fails_when_all_are_dead_together():
    table = Table("ambush").enter(B, B, B, B)
    table.agents["life"] = 1
    table.spend()
    assert (table.state.round, table.state.ending) == (2, Ending.ALL_DEAD)


def test_a_run_fails_when_a_card_says_so():
    table = Table("blunder", "nothing").enter(B, C, C, C)
    assert (table.state.round, table.state.ending) == (2, Ending.FAILED_BY_A_CARD)


@pytest.mark.parametrize("has_logo", [True, False])
def test_a_new_run_resets_all_but_items_with_the_logo(has_logo):
    table = Table(*(card("find", key) for key in (TOKEN, PLAN_4, COMBAT_TOOL)), "snare")
    table.state.mission.logos = has_logo * (1 << PLAN_4 | 1 << COMBAT_TOOL)
    table.enter(0, 1, 2, 3).fail_run()
    table.play(*(go(Move.HOST, host) for host in (HUNTER, THIEF, BRAWLER, SOLDIER)))
    assert (table.state.time, table.state.here, table.life()) == (30, 0, LIFE[::-1])
    assert [table.holds(key) for key in (TOKEN, PLAN_4, COMBAT_TOOL)] == [False, has_logo, has_logo]
    assert table.agents["tools"][2] == has_logo << COMBAT_TOOL


@pytest.mark.parametrize("recall", [0, 1])
def test_a_riddle_stays_solved_while_its_clue_is_remembered(recall):
    table = Table(card("find", CLUE), card("nothing", seal=CLUE), rules={"recall": recall})
    table.enter(B, B, B, B).go_to_run(2)
    assert table.known() == [B] * recall
    assert table.enter().details(Move.PLACE) == [B] + [C] * recall


def outcome(table):
    scores = new(Scores)[0]
    GAME.score(table.state, table.rules, scores)
    return table.state.to_move, scores.points[:4].tolist(), scores.nobody_wins


@pytest.mark.parametrize(("run", "points"), [(1, 5), (5, 1)])
def test_the_final_test_wins_the_mission_and_fewer_runs_is_better(run, points):
    table = Table(card("last_stand", SUCCESS)).go_to_run(run).enter(B, B, B, B)
    table.load_dice(hits=2)
    table.play(Move.SPEND, Move.ROLL)
    assert outcome(table) == (GAME_OVER, [points] * 4, False)


def test_the_team_gives_up_after_max_runs():
    table = Table().go_to_run(5)
    table.fail_run()
    assert outcome(table) == (GAME_OVER, [0] * 4, True)
