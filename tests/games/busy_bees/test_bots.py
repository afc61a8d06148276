import numpy as np
import pytest
from games.busy_bees.table import BEE, BOTTOM, LEFT, Table, at, spot
from support import player, rules_for

from sim.engine.match import Match
from sim.games.busy_bees import GAME
from sim.games.busy_bees.state import Move, Phase
from sim.kernel import detail_of, move_of

HOUSE = ["builder", "raider", "brawler"]
LACKS_A_LILY = ". D T LVPB DVPB TVPB"


def duel(one, other, games, **rules):
    """The rows, and the first bot's seats. The two take turns to start."""
    bots = [player(GAME, one), player(GAME, other)]
    seating = np.tile([[0, 1], [1, 0]], (games // 2, 1))
    match = Match(GAME, rules_for(GAME, 2, rules), bots, checked=True)
    return match.play(1, 0, seating), seating == 0


def kept(table, dice, bot="default"):
    return table.dice(detail_of(table.roll(dice).choice_of(bot)))


@pytest.mark.parametrize("rival", HOUSE)
def test_default_beats_each_house_bot(rival):
    rows, own = duel("default", rival, 600)
    assert rows.seats["win"][own].mean() > 0.5 + 4 * 0.5 / 600**0.5


@pytest.mark.parametrize("bot", ["default", *HOUSE])
def test_a_bot_finishes_nine_games_in_ten_against_itself(bot):
    assert duel(bot, bot, 200)[0].games["finished"].mean() > 0.9


def test_each_house_bot_follows_its_own_plan():
    builder, raider, brawler = (
        rows.seat_columns[own] for rows, own in (duel(bot, "builder", 200) for bot in HOUSE)
    )
    assert not builder["attacks"].any()
    assert not builder["wild_battles_spent"].any()
    assert raider["attacks"].mean() > 1.2 * brawler["attacks"].mean()
    assert brawler["battles_won"].mean() > 1.5 * raider["battles_won"].mean()


def test_a_stalled_game_is_unfinished_after_2000_moves():
    rows, _ = duel("random", "random", 10)
    assert (rows.games["moves"] == 2000).all()
    assert not rows.games["finished"].any()
    assert not rows.seats["win"].any()


@pytest.mark.parametrize(
    "rules",
    [
        {"drafting_dice": 4, "rerolls": 5, "flowers": 31, "flying_die.first.honeycombs": 4},
        {"drafting_dice": 2, "rerolls": 0, "alike_to_fly": 1, "flying_die.first.honeycombs": 0},
    ],
)
def test_games_finish_at_the_bounds_of_the_rules(rules):
    assert duel("default", "builder", 50, **rules)[0].games["finished"].any()


@pytest.mark.parametrize("bot", ["default", *HOUSE])
def test_a_bot_collects_the_flower_that_wins_sooner_than_attack(bot):
    table = Table("L:c4,g8")
    table.fill(0, LACKS_A_LILY)
    table.fill(1, LACKS_A_LILY)
    assert table.draft("LLL").choice_of(bot) == at(Move.COLLECT, "c4")


def test_default_rerolls_everything_for_the_flower_that_wins():
    table = Table("L:c4")
    table.fill(0, LACKS_A_LILY)
    assert kept(table, "DDT") == ""
    assert "L" in kept(table, "LDD")


def test_default_keeps_a_pair_that_it_can_collect_and_tries_for_the_triple():
    table = Table("L:c4")
    table.fill(1, "L D T")
    assert kept(table, "LLD") == "LL"


def test_default_flies_a_rival_away_from_the_flower_that_would_win():
    table = Table("L:c4,g8 .:h7,h6,d5")
    table.fill(1, LACKS_A_LILY)
    assert table.draft("LLD").choice_of("default") == Move.FLY
    table.state.phase = Phase.DRAFTING
    assert table.fly(2).choice_of("default") == at(Move.MOVE_RIVAL, "h6")


def test_default_saves_its_wild_battles_for_a_rival_who_is_about_to_win():
    early, late = Table("L:g8"), Table("L:g8")
    late.fill(1, LACKS_A_LILY)
    assert early.draft("DTV").choice_of("default") == Move.IDLE
    assert late.draft("DTV").choice_of("default") == Move.WILD_BATTLE


def test_in_a_battle_a_bot_keeps_its_largest_group():
    table = Table().draft("DTV")
    table.play(Move.WILD_BATTLE)
    assert [kept(table, dice) for dice in ("LLL", "LDD")] == ["LLL", "DD"]
    assert len(kept(table, "LDT")) < 2


def test_a_bot_swaps_out_the_flower_that_is_wrong():
    table = Table("L:c3")
    table.fill(0, "L D T VVPB DVPB TVPB")
    table.draft("LDT").play(at(Move.COLLECT, "c3"))
    assert table.choice_of("default") == spot(Move.REPLACE, BOTTOM, "V")


def test_a_bot_places_a_flower_where_it_can_stay():
    table = Table("T:c3")
    table.fill(0, "L D T V V V")
    table.draft("LDT").play(at(Move.COLLECT, "c3"))
    assert table.choice_of("default") == spot(Move.PLACE, LEFT, "T")


def test_a_bot_takes_what_the_rival_will_miss_and_puts_it_by_its_own_bee():
    table = Table(".:c4,g7,a1")
    table.fill(1, ". . . LLLV . .")
    table.draft("TTT").play(Move.ATTACK)
    assert table.choice_of("default") == spot(Move.TAKE, BOTTOM, "V")
    table.play(spot(Move.TAKE, BOTTOM, "V"))
    assert table.choice_of("default") == at(Move.PUT_BACK, "c4")


@pytest.mark.parametrize(("meadow", "play"), [("", Move.REPLANT), ("L:a1", Move.ATTACK)])
def test_default_replants_sooner_than_attack_when_its_flower_has_died_out(meadow, play):
    table = Table(meadow)
    table.fill(0, ". D T .VPB DVPB TVPB")
    table.fill(1, ". D T .VPB DVPB TVPB")
    assert table.draft("TTT").choice_of("default") == play


def test_a_bot_replants_the_flower_that_it_lacks_within_reach():
    table = Table()
    table.fill(0, LACKS_A_LILY)
    table.draft("TTT").play(Move.REPLANT)
    table.play(table.choice_of("builder"))
    assert table.choice_of("builder") == move_of(Move.SOW, 0)
    table.play(move_of(Move.SOW, 0))
    assert "L" in [table.mark(column + row) for column in "cde" for row in "345"]


@pytest.mark.parametrize(("rivals_hive", "fights_on"), [(".", False), ("L", True)])
def test_a_brawler_picks_a_fight_but_fights_on_only_from_behind(rivals_hive, fights_on):
    table = Table("2:d6 .:d5,a1").fly(1)
    table.fill(1, rivals_hive)
    assert table.choice_of("brawler") == at(Move.MOVE_OWN_BEE, "d5")
    table.play(at(Move.MOVE_OWN_BEE, "d5"))
    table.play(table.win_battle(0, BEE).choice_of("brawler", battle=10))
    assert (table.state.phase == Phase.BATTLING) == fights_on
