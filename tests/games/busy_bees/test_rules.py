"""Busy Bees' rules, in the rulebook's order, as far as the battles. Seats count from 0 here."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from games.busy_bees.table import (
    BOTTOM,
    INITIALS,
    LEFT,
    RIGHT,
    TOP,
    WINNING,
    Table,
    at,
    load,
    name_of,
    spot,
    square,
)
from support import near

from sim.games.busy_bees import GAME, hives, meadow
from sim.games.busy_bees.state import Move, Phase
from sim.kernel import GAME_OVER, InputError, Scores, detail_of, kind_of, move_of
from sim.kernel.bits import members, only, size
from sim.records.operations import new

# Set-up


@pytest.mark.parametrize("flowers", [60, 40])
def test_the_meadow_starts_with_three_bees_and_its_flowers_and_the_rest_open(flowers):
    for seed in range(20):
        table = Table(None, seed, flowers=flowers)
        marks = Counter(table.mark(name_of(n)) for n in range(64))
        assert [marks[mark] for mark in "12*."] == [1, 1, 1, 61 - flowers]
        GAME.check(table.state, table.rules)


def test_a_location_that_comes_up_twice_is_rolled_again():
    table = Table()
    load(table.luck.table, (64, square("c2")), (64, square("c2")))
    table.state.meadow.flowers[:] = 0
    GAME.setup(table.state, table.rules, table.luck)
    assert table.bees()[0] == "c2"
    assert len(set(table.bees())) == 3


def test_flowers_show_random_faces():
    meadows = [Table(None, seed).state.meadow for seed in range(30)]
    for flower in range(6):
        counts = [size(each.flowers[flower]) for each in meadows]
        assert near(sum(counts) / 1800, 1 / 6, 1800)
        assert len(set(counts)) > 3


def test_each_player_starts_with_an_empty_hive_and_three_wild_battles():
    table = Table()
    assert table.hive(0) == table.hive(1) == ". . . . . ."
    assert table.players["wild_battles"].tolist() == [3, 3]
    assert table.is_drafting(0)


# Winning


def test_a_hive_has_15_spaces_and_1_658_880_full_hives_win():
    """Every winning hive has different corners, and each middle may be in any of its orders."""
    table, wins = Table(), 0
    for corners in itertools.product(INITIALS, repeat=3):
        middles = [sorted(set(INITIALS) - {*corners[:n], *corners[n + 1 :]})[:4] for n in range(3)]
        hive = table.fill(0, " ".join([*corners, *map("".join, middles)]))
        assert hive.size == 15
        assert hive.room == 0
        assert (hive.right == 15) == hives.is_complete(hive)
        wins += hives.is_complete(hive) * math.factorial(4) ** 3
    assert wins == 1_658_880


def test_any_other_flower_in_any_space_spoils_a_winning_hive():
    table = Table()
    for place, initial in enumerate(WINNING):
        for other in set(INITIALS + ".") - {initial} if initial != " " else ():
            hive = table.fill(0, WINNING[:place] + other + WINNING[place + 1 :])
            assert not hives.is_complete(hive)
            assert hive.right == 14


def test_the_score_is_the_most_flowers_that_could_stay_in_a_winning_hive():
    table, scores = Table(), new(Scores)[0]
    table.fill(0, "L L . DD T .")  # One corner must go, and one Daisy.
    table.fill(1, "L D T VP . B")
    GAME.score(table.state, table.rules, scores)
    assert scores.points[:2].tolist() == [3, 6]


def test_the_play_that_completes_a_hive_wins_before_any_battle():
    table = Table("L:c4 2:d5 *:e4")
    table.fill(0, ". D T LVPB DVPB TVPB")
    table.draft("LDT").play(at(Move.COLLECT, "c4"), spot(Move.PLACE, TOP, "L"))
    assert table.state.to_move == GAME_OVER
    assert table.bees() == ["d4", "d5", "e4"]


def test_a_full_hive_with_a_flower_twice_on_a_side_does_not_win():
    table = Table("V:c4")
    table.fill(0, ". D T LVPB DVPB TVPB")
    table.draft("VDT").play(at(Move.COLLECT, "c4"), spot(Move.PLACE, TOP, "V"))
    assert table.is_drafting(1)


# The draft


@pytest.mark.parametrize(
    ("dice", "kept"),
    [("LDT", "L D T LD LT DT"), ("LLD", "L D LL LD"), ("LLL", "L LL")],
)
def test_all_any_or_none_of_the_dice_may_be_rerolled(dice, kept):
    table = Table().roll(dice)
    offered = [(kind_of(move), table.dice(detail_of(move))) for move in table.moves()]
    assert sorted(offered) == sorted(
        [(Move.KEEP, dice), *((Move.REROLL, some) for some in ["", *kept.split()])]
    )


@pytest.mark.parametrize("rerolls", [0, 1, 2])
def test_a_draft_is_rerolled_only_as_often_as_the_rules_say(rerolls):
    table = Table(rerolls=rerolls)
    for _ in range(rerolls):
        table.play(move_of(Move.REROLL, table.handful("")))
    assert table.state.phase == Phase.PLAYING if rerolls else table.kinds() == {Move.KEEP}


def test_a_reroll_keeps_the_other_dice():
    table = Table().roll("LLD")
    load(table.luck.seat[0], (6, INITIALS.index("P")))
    table.play(move_of(Move.REROLL, table.handful("LL")))
    assert table.dice(table.players[0].draft) == "LLP"


@pytest.mark.parametrize("dice", [2, 3, 4])
def test_every_roll_of_the_dice_has_its_handful(dice):
    table = Table(drafting_dice=dice)
    for faces in itertools.product(range(6), repeat=dice):
        handful = 0
        for face in faces:
            handful = table.rules.handfuls[handful].plus[face]
        assert table.dice(handful) == "".join(INITIALS[face] for face in sorted(faces))
        assert table.rules.handfuls[handful].alike == max(Counter(faces).values())


def test_playing_for_a_triple_gets_one_73_times_in_648():
    table = Table()
    handfuls = table.rules.handfuls

    def rolled(kept):
        if handfuls[kept].size == 3:
            return [kept]
        return [draft for more in handfuls[kept].plus for draft in rolled(more)]

    def best_chance(draft):
        choices = map(detail_of, table.roll(table.dice(draft)).moves())
        return max(np.mean([handfuls[n].alike == 3 for n in rolled(kept)]) for kept in choices)

    chances = [best_chance(draft) * ways for draft, ways in Counter(rolled(0)).items()]
    assert sum(chances) / 216 == pytest.approx(73 / 648)


# The plays


@pytest.mark.parametrize(
    ("dice", "plays"),
    [
        ("LLL", {Move.ATTACK, Move.REPLANT, Move.FLY, Move.COLLECT}),
        ("LLD", {Move.FLY, Move.COLLECT}),
        ("LDT", {Move.COLLECT}),
        ("DDT", {Move.FLY}),
        ("DTV", {Move.IDLE}),
    ],
)
def test_the_plays_that_triples_doubles_and_singles_allow(dice, plays):
    assert Table("L:c4", wild_battles=0).draft(dice).kinds() == plays


def test_the_dice_that_each_play_needs_can_be_set():
    table = Table(alike_to_attack=2, alike_to_replant=1, alike_to_fly=3, wild_battles=0)
    assert table.draft("LLD").kinds() == {Move.ATTACK, Move.REPLANT}


def test_seats_take_turns_and_a_round_is_a_turn_for_each():
    table = Table()
    table.draft("LDT").play(Move.IDLE, Move.LET_BE)
    assert table.is_drafting(1)
    assert table.state.round == 1
    table.draft("LDT").play(Move.IDLE, Move.LET_BE)
    assert table.is_drafting(0)
    assert table.state.round == 2


def test_an_attack_moves_any_flower_of_the_rivals_to_any_vacant_square():
    table = Table(".:a1,h7")
    table.fill(1, "L . . DDV . .")
    table.draft("TTT").play(Move.ATTACK)
    assert set(table.moves()) == {
        spot(Move.TAKE, *where) for where in [(TOP, "L"), (BOTTOM, "D"), (BOTTOM, "V")]
    }
    table.play(spot(Move.TAKE, BOTTOM, "D"))
    assert table.squares(Move.PUT_BACK) == {"a1", "h7"}
    table.play(at(Move.PUT_BACK, "a1"))
    assert (table.hive(1), table.mark("a1")) == ("L . . DV . .", "D")
    assert table.is_drafting(1)


def test_an_attack_on_an_empty_hive_does_nothing():
    table = Table(".:a1")
    before = table.state.meadow.tobytes()
    table.draft("TTT").play(Move.ATTACK, Move.TAKE_NOTHING)
    assert table.state.meadow.tobytes() == before
    assert table.is_drafting(1)


def test_replanting_changes_any_flower_in_the_meadow_to_a_different_one():
    table = Table("L:h1 .:a1").draft("TTT")
    table.play(Move.REPLANT)
    assert len(table.squares(Move.UPROOT) - {"a1", *table.bees()}) == len(table.moves()) == 60
    table.play(at(Move.UPROOT, "h1"))
    assert table.moves() == [move_of(Move.SOW, flower) for flower in range(1, 6)]
    table.play(move_of(Move.SOW, INITIALS.index("V")))
    assert table.mark("h1") == "V"
    assert table.is_drafting(1)


def test_the_flying_die_reads_1_1_1_2_2_3():
    rules = Table().rules
    assert rules.flying_die["honeycombs"][: rules.flying_die_count].tolist() == [1, 1, 1, 2, 2, 3]


@pytest.mark.parametrize(("where", "mark"), [("g2", "L"), ("f1", "."), ("d4", "1"), ("a8", "*")])
def test_a_flight_first_swaps_the_drone_with_whatever_is_on_the_rolled_square(where, mark):
    table = Table("L:g2 .:f1").fly(1, drone=where)
    assert (table.mark(where), table.mark("a8")) == ("*", mark)


def test_any_bee_may_be_flown_but_only_orthogonally_over_open_squares():
    table = Table(".:d5,e5,c3,h7,b8").fly(1)
    kinds = Move.MOVE_OWN_BEE, Move.MOVE_RIVAL, Move.MOVE_DRONE
    assert [table.squares(kind) for kind in kinds] == [{"d5"}, {"h7"}, {"b8"}]
    assert Move.MOVE_NO_BEE not in table.kinds()
    table.play(at(Move.MOVE_RIVAL, "h7"))
    assert (table.mark("h8"), table.mark("h7")) == (".", "2")
    assert table.is_drafting(1)


@pytest.mark.parametrize(
    ("open_squares", "honeycombs", "landings"),
    [
        ("d5,d6,e5,c4", 2, {"d6", "e5"}),
        ("d5,e5,e4", 3, {"d5", "e4"}),
        ("d5,d6,c4", 3, {"d6"}),
        ("d5", 2, {"d5"}),
    ],
)
def test_a_flight_is_exactly_the_roll_or_as_far_as_is_open(open_squares, honeycombs, landings):
    assert Table(f".:{open_squares}").fly(honeycombs).squares(Move.MOVE_OWN_BEE) == landings


def test_under_up_to_a_flight_may_stop_short():
    table = Table(".:d5,d6,d7,c4,h7,b8", flight="up_to").fly(2)
    assert table.squares(Move.MOVE_OWN_BEE) == {"d5", "d6", "c4"}
    assert Move.MOVE_NO_BEE in table.kinds()


def test_a_bee_cannot_fly_through_another():
    assert Table("2:d6 .:d5,d7").fly(3).squares(Move.MOVE_OWN_BEE) == {"d5"}


def test_a_flight_may_be_given_to_a_bee_that_is_boxed_in():
    table = Table(".:d5").fly(1)
    table.play(Move.MOVE_NO_BEE)
    assert table.bees() == ["d4", "h8", "a8"]


def neighbours(here, diagonally=False):
    gaps = {n: sorted([abs(n % 8 - here % 8), abs(n // 8 - here // 8)]) for n in range(64)}
    return [n for n, gap in gaps.items() if gap == [0, 1] or (diagonally and gap == [1, 1])]


def test_no_step_wraps_round_the_meadows_edge():
    for here in range(64):
        assert members(meadow.beside(only(here))) == neighbours(here)
        assert members(meadow.around(only(here))) == neighbours(here, diagonally=True)


def test_flights_agree_with_a_search_of_every_path():
    rng, table = np.random.default_rng(1), Table()
    for here in range(64):
        is_open = rng.random(64) < rng.uniform(0.4, 0.9)
        is_open[here] = False
        table.state.meadow.open = np.packbits(is_open, bitorder="little").view("<i8")[0]
        table.state.meadow.bee[0], paths, visited = here, [[here]], {here}
        for steps in range(5):
            ends = {path[-1] for path in paths}
            visited |= ends
            found = meadow.flight_paths(table.state.meadow, 0, steps)
            assert [set(members(squares)) for squares in found] == [ends, visited]
            longer = ([*p, n] for p in paths for n in neighbours(p[-1]) if n not in p)
            paths = [path for path in longer if is_open[path[-1]]] or paths


def test_pollen_is_any_adjacent_flower_that_matches_any_one_die():
    table = Table("L:c3,d5,d6 D:e5 T:e4").draft("LLD")
    assert table.squares(Move.COLLECT) == {"c3", "d5", "e5"}


def test_a_collected_flower_goes_into_any_open_space():
    table = Table("L:c3")
    table.fill(0, ". D T LLLL L .")
    table.draft("LDT").play(at(Move.COLLECT, "c3"))
    assert set(table.moves()) == {spot(Move.PLACE, part, "L") for part in (TOP, RIGHT, LEFT)}
    table.play(spot(Move.PLACE, RIGHT, "L"))
    assert (table.hive(0), table.mark("c3")) == (". D T LLLL LL .", ".")
    assert table.is_drafting(1)


def test_a_full_hive_swaps_any_flower_and_puts_it_back_on_any_open_square():
    table = Table("L:c3 .:h1")
    table.fill(0, "L D T VVPB DVPB TVPB")
    table.draft("LDT").play(at(Move.COLLECT, "c3"))
    assert table.kinds() == {Move.REPLACE}
    assert len(table.moves()) == 14  # The two Verbenas of one side are one choice.
    table.play(spot(Move.REPLACE, BOTTOM, "V"))
    assert table.squares(Move.PUT_BACK) == {"c3", "h1"}
    table.play(at(Move.PUT_BACK, "h1"))
    assert (table.hive(0), table.mark("h1")) == (WINNING, "V")
    assert table.state.to_move == GAME_OVER


# The whole game


def test_meadow_and_hives_hold_60_flowers_between_turns_and_all_moves_read_differently():
    table, rng, seen = Table(None), np.random.default_rng(1), set()
    for _ in range(700):
        moves = table.moves()
        if table.state.phase == Phase.DRAFTING:
            in_meadow = sum(size(squares) for squares in table.state.meadow.flowers)
            assert in_meadow + table.players["hive"]["copies"].sum() == 60
        assert len({GAME.tell_move(table.state, table.rules, move) for move in moves}) == len(moves)
        seen.add(table.state.phase)
        table.play(moves[rng.integers(len(moves))])
    assert seen == set(Phase)


def test_the_check_notices_a_flower_that_is_lost():
    table = Table(None)
    meadow.pick(table.state.meadow, members(table.state.meadow.flowers[0])[0])
    with pytest.raises(AssertionError, match="flowers came or went"):
        GAME.check(table.state, table.rules)


def test_a_position_is_drawn_as_a_picture():
    table = Table("L:a1 D:h1 .:c4,c5")
    table.fill(0, "L D . VP T B")
    table.players[1].wild_battles, table.state.round = 2, 2
    assert GAME.tell_state(table.roll("LLD").state, table.rules).splitlines() == [
        "8  * B B B B B B 2      Seat 1: 6 of 15 right   Seat 2: 0 of 15 right",
        "7  B B B B B B B B           L                       .",
        "6  B B B B B B B B          B T                     . .",
        "5  B B . B B B B B         .   .                   .   .",
        "4  B B . 1 B B B B        .     .                 .     .",
        "3  B B B B B B B B       .       .               .       .",
        "2  B B B B B B B B      D V P . . .             . . . . . .",
        "1  L B B B B B B D      Wants L D T V P B       Wants L D T V P B",
        "   a b c d e f g h      Wild Battles: 3         Wild Battles: 2",
        "Seat 1 drafts Lily-Lily-Daisy",
    ]


@pytest.mark.parametrize(
    "rule", [{"flowers": 61}, {"bee_faces": 0}, {"flying_die.sixth.honeycombs": 5}]
)
def test_rules_that_the_meadow_cannot_hold_are_refused(rule):
    with pytest.raises(InputError, match=next(iter(rule)).rpartition(".")[2]):
        Table(**rule)
