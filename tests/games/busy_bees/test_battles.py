"""Busy Bees' drone, Idle Bees and Bee-Battles. Seats count from 0 here, as in the code."""

from collections import Counter

import pytest
from games.busy_bees.table import BEE, FLOWER, HIVE, TOP, Table, at, load, spot, square

from sim.games.busy_bees import GAME
from sim.games.busy_bees.battles import roll_battle_die
from sim.games.busy_bees.measures import GameColumns, SeatColumns, Start
from sim.games.busy_bees.state import Move, Phase
from sim.records.operations import new


def idle(table, *chased_to):
    load(table.luck.table, *((64, square(name)) for name in chased_to))
    table.draft("DTV").play(Move.IDLE, Move.LET_BE)
    return table


def wild(table):
    table.draft("DTV").play(Move.WILD_BATTLE)
    return table


def test_a_bee_that_ends_a_turn_beside_the_drone_swaps_with_a_rolled_square():
    table = idle(Table("*:d5 L:g2"), "g2")
    assert (table.mark("g2"), table.mark("d4"), table.mark("d5")) == ("1", "L", "*")
    assert table.is_drafting(1)


def test_the_drone_also_chases_the_bee_whose_turn_it_is_not():
    assert idle(Table("*:h7"), "b2").bees() == ["d4", "b2", "h7"]


def test_the_drone_chases_both_bees_and_the_players_own_first():
    assert idle(Table("*:d5 2:d6"), "b2", "g7").bees() == ["b2", "g7", "d5"]


def test_the_drone_chases_a_bee_only_once_a_turn():
    table = idle(Table("*:d5"), "d6")
    assert table.bees()[0] == "d6"
    assert table.is_drafting(1)


def test_a_diagonal_neighbour_brings_neither_a_chase_nor_a_battle():
    table = idle(Table("*:e5 2:c3"))
    assert table.bees() == ["d4", "c3", "e5"]
    assert table.is_drafting(1)


def test_a_turn_that_ends_with_the_bees_side_by_side_brings_a_battle():
    table = Table("2:d6 .:d5").fly(1)
    table.play(at(Move.MOVE_OWN_BEE, "d5"))
    assert (table.state.phase, table.state.to_move) == (Phase.BATTLING, 0)


def test_the_drone_chases_before_any_battle():
    assert idle(Table("2:d3 *:d5"), "g2").is_drafting(1)
    assert idle(Table("*:d5"), "h7").state.phase == Phase.BATTLING


def test_the_rival_of_an_idle_bee_chooses_whether_to_battle():
    table = Table().draft("DTV")
    table.play(Move.IDLE)
    assert (table.state.to_move, table.kinds()) == (1, {Move.OPTIONAL_BATTLE, Move.LET_BE})
    table.play(Move.OPTIONAL_BATTLE)
    assert table.state.phase == Phase.BATTLING
    assert table.players["wild_battles"].tolist() == [3, 3]


@pytest.mark.parametrize("dice", ["DTV", "DTB", "BBB"])
def test_a_wild_battle_may_follow_any_draft_and_takes_the_place_of_the_play(dice):
    table = Table().draft(dice)
    table.play(Move.WILD_BATTLE)
    table.win_battle(0, HIVE).play(Move.TAKE_NOTHING)
    assert table.players["wild_battles"].tolist() == [2, 3]
    assert table.is_drafting(1)


def test_a_player_with_no_wild_battle_left_cannot_start_one():
    table = wild(Table(wild_battles=[1, 3]))
    table.win_battle(0, HIVE).play(Move.TAKE_NOTHING)
    assert Move.WILD_BATTLE not in idle(table).draft("DTV").kinds()


@pytest.mark.parametrize(
    ("first", "second", "victor"),
    [("LLD", "LDT", 0), ("LDT", "BBP", 1), ("LLL", "DDT", 0), ("LLD", "TTT", 1)],
)
def test_the_most_matching_flowers_win_a_battle(first, second, victor):
    table = wild(Table()).draft(first).draft(second)
    assert table.state.phase != Phase.BATTLING
    assert table.state.to_move == victor


@pytest.mark.parametrize(("first", "second"), [("LDT", "VPB"), ("LLD", "BBP"), ("LLL", "DDD")])
def test_a_tied_battle_is_drafted_again(first, second):
    table = wild(Table()).draft(first).draft(second)
    assert (table.state.phase, table.state.to_move) == (Phase.BATTLING, 0)


def test_each_draft_in_a_battle_has_one_reroll():
    table = wild(idle(Table()))
    for seat in (1, 0):
        assert (table.state.to_move, table.kinds()) == (seat, {Move.KEEP, Move.REROLL})
        table.play(table.moves()[-1])


def test_the_battle_die_has_three_bees_two_hives_and_a_flower():
    table, prizes = Table(), Counter()
    for face in range(6):
        load(table.luck.table, (6, face))
        roll_battle_die(table.state, table.rules, table.luck.table)
        prizes[table.state.phase] += 1
    assert prizes == {Phase.MOVING_A_BEE: 3, Phase.TAKING: 2, Phase.UPROOTING: 1}


def test_a_victor_who_rolls_a_bee_moves_any_bee_to_any_open_square():
    table = wild(Table(".:a1,h2")).win_battle(1, BEE)
    for kind in (Move.MOVE_OWN_BEE, Move.MOVE_RIVAL, Move.MOVE_DRONE):
        assert table.squares(kind) == {"a1", "h2"}
    assert len(table.moves()) == 6
    table.play(at(Move.MOVE_RIVAL, "a1"))
    assert table.bees() == ["a1", "h8", "a8"]
    assert table.is_drafting(1)


def test_a_victor_who_rolls_a_hive_attacks_the_loser():
    table = Table(".:a1")
    table.fill(0, "L")
    table.fill(1, "D")
    wild(table).win_battle(1, HIVE).play(spot(Move.TAKE, TOP, "L"), at(Move.PUT_BACK, "a1"))
    assert (table.hive(0)[0], table.hive(1)[0], table.mark("a1")) == (".", "D", "L")


def test_a_victor_who_rolls_a_flower_replants():
    table = wild(Table()).win_battle(1, FLOWER)
    assert (table.state.to_move, table.kinds()) == (1, {Move.UPROOT})


def test_battles_go_on_until_the_bees_are_apart():
    table = idle(Table("2:d5 .:a1,h1"))
    table.win_battle(0, HIVE).play(Move.TAKE_NOTHING)
    table.win_battle(1, BEE).play(at(Move.MOVE_DRONE, "a1"))
    table.win_battle(1, BEE).play(at(Move.MOVE_OWN_BEE, "h1"))
    assert table.is_drafting(1)


def test_a_wild_battle_that_leaves_the_bees_side_by_side_brings_another_before_the_drone():
    table = wild(Table("*:d3 .:d5,a1"))
    load(table.luck.table, (64, square("g2")))
    table.win_battle(0, BEE).play(at(Move.MOVE_RIVAL, "d5"))
    assert table.bees() == ["d4", "d5", "d3"]
    table.win_battle(0, BEE).play(at(Move.MOVE_RIVAL, "a1"))
    assert table.bees() == ["g2", "a1", "d3"]


def test_the_columns_count_what_happened():
    table = Table(".:a1")
    table.fill(1, ". D T LVPB DVPB TVPB")
    wild(table).win_battle(0, HIVE).play(table.moves()[0], at(Move.PUT_BACK, "a1"))
    idle(table)
    game, seats = new(GameColumns), new(SeatColumns, 2)
    GAME.measure_game(table.state, table.rules, game[0])
    for seat in range(2):
        GAME.measure_seat(table.state, table.rules, seat, seats[seat])
    assert (game[0].battles, game[0].setbacks) == (1, 1)
    assert seats["wild_battles_spent"].tolist() == seats["battles_won"].tolist() == [1, 0]
    assert seats["flowers_lost"].tolist() == seats["idle_turns"].tolist() == [0, 1]
    assert not seats["attacks"].any()


def test_the_start_column_names_the_kind_of_square():
    row, seen = new(SeatColumns)[0], set()
    for seed in range(40):
        table = Table(None, seed)
        for seat, (column, rank) in enumerate(table.bees()[:2]):
            GAME.measure_seat(table.state, table.rules, seat, row)
            edges = (column in "ah") + (rank in "18")
            assert row.start == [Start.INSIDE, Start.EDGE, Start.CORNER][edges]
            seen.add(edges)
    assert seen == {0, 1, 2}
