"""The rules of Diced Veggies, in the rulebook's order. Seats count from 0 here, as in the code."""

import itertools
from collections import Counter

import numpy as np
import pytest
from games.diced_veggies.table import CROP_NAMES, SOLD, Table, lot, trays, work
from support import near

from sim.games.diced_veggies import GAME
from sim.games.diced_veggies.drafting import begin_draft
from sim.games.diced_veggies.market import roll_weather
from sim.games.diced_veggies.moves import Move, hire_of, pick_of
from sim.games.diced_veggies.rules import Face
from sim.games.diced_veggies.state import Phase
from sim.kernel import GAME_OVER, InputError, Scores, Trace, detail_of, kind_of
from sim.records.operations import new

PLANTER, GROWER, HARVESTER = Face.PLANTER, Face.GROWER, Face.HARVESTER


class TestSetUp:
    @pytest.mark.parametrize("players", [3, 4, 5])
    def test_each_player_has_5_crop_dice_4_labour_dice_5_coins_and_9_plots(self, players):
        for player in Table(players).players:
            assert (sum(player.rolled[:4]), sum(player.rolled[4:])) == (5, 4)
            assert (player.coins, player.open_plots) == (5, 9)

    def test_each_face_of_a_die_comes_up_a_quarter_of_the_time(self):
        table = Table()
        player = table.hold(rolled="")
        for _ in range(400):
            begin_draft(table.state, table.rules, table.luck)
        assert all(near(count / 2000, 1 / 4, 2000) for count in player.rolled[:4])
        assert all(near(count / 1600, 1 / 4, 1600) for count in player.rolled[4:])

    def test_more_dice_than_a_tray_can_hold_are_refused(self):
        with pytest.raises(InputError, match="come to 13, and a tray holds at most 12"):
            Table(crop_dice=9)


class TestDraft:
    def test_any_face_that_was_rolled_may_be_picked(self):
        table = Table()
        table.hold(rolled="CCCTT pp$$")
        assert [(kind_of(move), detail_of(move)) for move in table.moves()] == [
            (Move.KEEP_CROP, Face.CORN),
            (Move.KEEP_CROP, Face.TOMATOES),
            (Move.KEEP_LABOURER, PLANTER),
            (Move.KEEP_SELLER, Face.SELLER),
        ]

    @pytest.mark.parametrize("players", [3, 4, 5])
    def test_odd_picks_are_kept_2_and_6_go_right_and_4_and_8_go_left(self, players):
        table, receivers = Table(players), []
        for seat in range(players):
            table.hold(seat, rolled="C" * 9 if seat == 0 else "T" * 9)
        for _ in range(9):
            before = table.players["tray"][:, Face.CORN].copy()
            table.play_first(players)
            receivers.append((table.players["tray"][:, Face.CORN] - before).argmax())
        right = players - 1
        assert receivers == [0, right, 0, 1, 0, right, 0, 1, 0]

    def test_a_full_tray_has_5_of_its_owners_dice_and_2_from_each_neighbour(self):
        table = Table(4)
        for seat, crop in enumerate(CROP_NAMES):
            table.hold(seat, rolled=crop * 9)
        table.play_first(36)
        assert table.players["tray"][:, :4].tolist() == [
            [5, 2, 0, 2],
            [2, 5, 2, 0],
            [0, 2, 5, 2],
            [2, 0, 2, 5],
        ]
        assert (table.state.phase, table.state.to_move) == (Phase.PLANTING, 0)

    def test_no_die_moves_until_everyone_has_picked(self):
        table = Table()
        table.play_first(2)
        assert table.players["tray"].sum() == 0
        table.play_first(1)
        assert table.players["tray"].sum(axis=1).tolist() == [1, 1, 1]

    def test_a_pick_is_hidden_from_the_others_and_nothing_else_is(self):
        table, seen = Table(), Counter()
        table.hold(rolled="CCCCC $$$$")
        table.play(pick_of(Face.SELLER, True))
        told = GAME.tell_state(table.state, table.rules)
        GAME.redeal(table.state, table.rules, 0, table.luck.table)
        assert GAME.tell_state(table.state, table.rules) == told
        for _ in range(40):
            GAME.redeal(table.state, table.rules, 1, table.luck.table)
            seen[GAME.tell_state(table.state, table.rules)] += 1
        assert set(seen) == {told, told.replace("Has picked: Seller", "Has picked: corn")}
        assert {GAME.tell_in_public(table.state, table.rules, move) for move in table.moves()} == {
            "keeps a die"
        }

    def test_unused_dice_are_lost_and_each_week_has_a_new_draft(self):
        table = trays("CCT pg")
        table.pass_week()
        assert (table.state.round, table.state.phase) == (2, Phase.DRAFTING)
        assert table.players["tray"].sum() == 0
        assert table.players["rolled"].sum(axis=1).tolist() == [9, 9, 9]

    def test_with_a_monthly_draft_one_tray_lasts_four_weeks(self):
        table = trays("CCCCC p", draft="monthly")
        table.play(work(PLANTER, "CC"))
        for week in (2, 3, 4):
            table.pass_week()
            assert (table.state.round, table.state.phase) == (week, Phase.PLANTING)
            assert table.players[0].tray.tolist() == [3, 0, 0, 0, 1, 0, 0, 0]
        table.pass_week()
        assert (table.state.round, table.state.phase) == (5, Phase.DRAFTING)


def at_step(labourer, tray, garden="CCCTTT", **rules):
    """Seat 0 is about to do a labourer's work, with room, seeds or grown plants to do it on."""
    table = trays(tray, **rules)
    table.hold(seeds=garden * (labourer == GROWER), grown=garden * (labourer == HARVESTER))
    table.play(*[Move.PASS] * (labourer - PLANTER))
    return table


@pytest.mark.parametrize(("labourer", "die"), [(PLANTER, "p"), (GROWER, "g"), (HARVESTER, "h")])
class TestEachStepInTheGarden:
    def test_without_its_labourer_it_handles_one_of_each_crop(self, labourer, die):
        table = at_step(labourer, "CCCTT" + "pgh$".replace(die, ""))
        assert table.handfuls() == {"", "C", "T", "CT"}

    def test_with_its_labourer_it_handles_as_many_as_there_are_dice(self, labourer, die):
        table = at_step(labourer, "CCCT" + die)
        assert table.handfuls() == {"", "C", "CC", "CCC", "T", "CT", "CCT", "CCCT"}

    def test_each_plant_takes_a_matching_die_and_the_labourer_stays(self, labourer, die):
        table = at_step(labourer, "CCCTS" + die)
        table.play(work(labourer, "CCT"))
        assert table.players[0].tray[:4].tolist() == [1, 0, 1, 0]
        assert table.players[0].tray[labourer] == 1

    @pytest.mark.parametrize(("crops", "wages"), [("CT", 0), ("CCT", 1), ("CCC", 1), ("CCTT", 2)])
    def test_a_coin_is_due_for_each_crop_with_more_than_one(self, labourer, die, crops, wages):
        table = at_step(labourer, "CCCTT" + die)
        table.play(work(labourer, crops))
        assert table.players[0].coins == 5 - wages

    def test_the_coin_must_be_in_hand(self, labourer, die):
        assert "CC" not in at_step(labourer, "CCTT" + die, starting_coins=0).handfuls()
        with_one = at_step(labourer, "CCTT" + die, starting_coins=1).handfuls()
        assert {"CCT", "CTT"} <= with_one and "CCTT" not in with_one

    def test_its_wage_is_a_rule_of_its_own(self, labourer, die):
        table = at_step(labourer, "CC" + die, **{f"{labourer.name.lower()}_wage": 3})
        table.play(work(labourer, "CC"))
        assert table.players[0].coins == 2

    def test_work_that_takes_a_labourer_is_a_kind_of_move_of_its_own(self, labourer, die):
        kinds = [Move(kind_of(move)).name for move in at_step(labourer, "CC" + die).moves()]
        by_hand = {"p": "PLANT", "g": "GROW", "h": "HARVEST"}[die]
        assert kinds == ["PASS", by_hand, f"HIRE_{labourer.name}"]


class TestGarden:
    def test_a_seed_needs_an_open_plot(self):
        table = trays("CCT p")
        table.hold(seeds="SSSS", grown="AAA")
        assert table.handfuls() == {"", "C", "T", "CC", "CT"}
        table.play(work(PLANTER, "CT"))
        assert table.players[0].seeds.tolist() == [1, 1, 4, 0]
        assert table.players[0].open_plots == 0

    def test_growing_needs_a_seed_and_turns_it_into_a_plant(self):
        table = at_step(GROWER, "CCCT g", garden="CCS")
        assert table.handfuls() == {"", "C", "CC"}
        table.play(work(GROWER, "CC"))
        player = table.players[0]
        assert (player.seeds.tolist(), player.grown.tolist()) == ([0, 0, 1, 0], [2, 0, 0, 0])

    def test_harvesting_needs_a_grown_plant_sets_it_aside_and_clears_its_plot(self):
        table = at_step(HARVESTER, "CCCT h", garden="CCS")
        assert table.handfuls() == {"", "C", "CC"}
        table.play(work(HARVESTER, "CC"))
        player = table.players[0]
        assert (player.grown.tolist(), player.harvest.tolist()) == ([0, 0, 1, 0], [2, 0, 0, 0])
        assert player.open_plots == 8

    def test_three_dice_take_a_plant_from_seed_to_harvest_in_one_week(self):
        table = trays("CCC")
        table.play(work(PLANTER, "C"), work(GROWER, "C"), work(HARVESTER, "C"))
        assert table.players[0].harvest.tolist() == [1, 0, 0, 0]

    def test_under_the_other_reading_a_plant_takes_one_step_a_week(self):
        table = trays("CCCTTT gh", same_week=False)
        table.hold(seeds="T", grown="T")
        table.play(work(PLANTER, "CT"))
        assert table.handfuls() == {"", "T"}
        table.hold(tray="CCTTT gh")
        table.play(work(GROWER, "T"))
        assert table.handfuls() == {"", "T"}

    def test_one_players_young_plants_do_not_hold_up_the_next_player(self):
        table = trays("C", "C", same_week=False)
        table.hold(1, seeds="C")
        table.play(work(PLANTER, "C"), *[Move.PASS] * 3)
        assert (table.state.to_move, table.handfuls()) == (1, {"", "C"})

    def test_the_garden_stands_from_week_to_week(self):
        table = trays("")
        table.hold(seeds="C", grown="TT")
        table.pass_week()
        assert (sum(table.players[0].seeds), sum(table.players[0].grown)) == (1, 2)


class TestSellerAsACropDie:
    def test_a_seller_stands_in_for_a_die_of_any_crop(self):
        assert trays("$").moves() == [Move.PASS, *map(hire_of, range(4))]

    def test_it_costs_a_coin_is_used_up_and_the_turn_goes_on(self):
        table = trays("T $")
        table.play(hire_of(Face.CORN))
        assert (table.players[0].coins, table.players[0].tray[Face.SELLER]) == (4, 0)
        assert (table.state.to_move, table.handfuls()) == (0, {"", "C", "T", "CT"})

    def test_three_sellers_take_a_plant_from_seed_to_harvest_for_three_coins(self):
        table = trays("$$$")
        table.play(*[hire_of(Face.CORN)] * 3)
        table.play(work(PLANTER, "C"), work(GROWER, "C"), work(HARVESTER, "C"))
        assert (table.players[0].harvest.tolist(), table.players[0].coins) == ([1, 0, 0, 0], 2)

    def test_it_takes_a_labourer_to_handle_a_second_plant_as_with_any_die(self):
        table = trays("C $")
        table.play(hire_of(Face.CORN))
        assert table.handfuls() == {"", "C"}

    def test_the_coin_must_be_in_hand(self):
        assert trays("$", starting_coins=0).moves() == [Move.PASS]

    def test_it_is_hired_before_planting(self):
        assert at_step(HARVESTER, "$").moves() == [Move.PASS]

    def test_it_is_no_crop_at_the_market(self):
        table = at_market("C$", seller_stands_for="crop_die")
        assert table.moves() == [Move.PASS, lot("C")]
        assert best_in_table(table, "C$") == 2
        assert at_market("$$", seller_stands_for="crop_die").state.round == 2

    def test_under_the_other_reading_it_is_no_die_in_the_garden(self):
        assert trays("$", seller_stands_for="harvested_crop").moves() == [Move.PASS]


def at_market(goods, **rules):
    """The weather has been rolled, and seat 0 has these crops, and Sellers that count as crops."""
    table = trays("$" * goods.count("$"), **SOLD | rules)
    table.hold(harvest=goods.replace("$", ""))
    table.play(*[Move.PASS] * 9)
    return table


class TestWeather:
    def test_a_third_of_the_markets_are_rained_out(self):
        table = Table(rainy_faces=2)
        assert GAME.rules.rainy_faces.default == 2
        for _ in range(1500):
            roll_weather(table.state, table.rules, table.luck.table)
        assert near(table.state.rainy_weeks / 1500, 1 / 3, 1500)

    def test_rain_stops_all_sales_and_every_harvest_is_lost(self):
        table = trays("$", rainy_faces=6, **SOLD)
        for seat in range(3):
            table.hold(seat, harvest="CC")
        table.play(*[Move.PASS] * 9)
        assert (table.state.round, table.players["harvest"].sum()) == (2, 0)
        assert table.players["coins"].tolist() == [5, 5, 5]
        assert table.players["ledger"]["washed_out"].tolist() == [9, 7, 7]

    def test_a_seller_outlasts_the_rain_if_its_tray_does(self):
        player = at_market("C$", rainy_faces=6, draft="monthly").players[0]
        assert (player.tray[Face.SELLER], player.ledger.washed_out) == (1, 2)


def best_by_trial(table):
    """The most that seat 0 can come to hold, by trying every way to sell."""
    if (table.state.round, table.state.to_move) != (1, 0):
        return table.players[0].coins
    best, before = 0, table.state.base.copy()
    for move in table.moves():
        table.play(move)
        best = max(best, best_by_trial(table))
        table.state.base[:] = before
    return best


def best_in_table(table, goods):
    harvest = 0
    for crop in CROP_NAMES:
        harvest = table.rules.with_pile[harvest][goods.count(crop)]
    return table.rules.best_sale[table.rules.lots][harvest][goods.count("$")]


class TestMarket:
    @pytest.mark.parametrize(
        ("crops", "coins"),
        [("C", 2), ("CT", 5), ("CC", 7), ("CTS", 7), ("TTT", 10), ("CTSA", 10), ("AAAA", 15)],
    )
    def test_each_lot_earns_its_printed_price(self, crops, coins):
        table = at_market(crops)
        table.play(lot(crops))
        assert table.players[0].coins == 5 + coins

    def test_a_lot_is_up_to_four_crops_all_the_same_or_all_different(self):
        lots = ["C", "CC", "CCC", "CCCC", "T", "S", "CT", "CS", "TS", "CTS"]
        assert sorted(at_market("CCCCCTS").moves()) == sorted([Move.PASS, *map(lot, lots)])

    @pytest.mark.parametrize(
        ("crops", "coins"),
        [("CCT", 9), ("CCTT", 14), ("CCCCC", 17), ("CTSA", 10), ("CCCTS", 15), ("CCTSA", 14)],
    )
    def test_the_best_sale_of_a_harvest(self, crops, coins):
        table = at_market(crops)
        assert best_by_trial(table) - 5 == best_in_table(table, crops) == coins

    @pytest.mark.parametrize(
        "rules",
        [{}, {"seller_only_lots": False, "lots": 1}, {"two_different": 9, "seller_wage": 3}],
    )
    def test_the_table_of_best_sales_agrees_with_trying_every_lot(self, rules):
        for crops, sellers in itertools.product(["", "C", "CT", "CCT"], ["$", "$$$"]):
            table = at_market(crops + sellers, **rules)
            assert best_by_trial(table) - 5 == best_in_table(table, crops + sellers)

    def test_a_player_sells_at_most_two_lots_and_the_rest_goes_bad(self):
        table = at_market("CTS")
        table.play(lot("C"), lot("T"))
        assert (table.state.round, table.players[0].coins) == (2, 9)
        assert table.players["harvest"].sum() == 0

    def test_everyone_with_something_to_sell_has_two_lots(self):
        table = trays("", "", "$", **SOLD)
        table.hold(0, harvest="C")
        table.hold(2, harvest="TS")
        table.play(*[Move.PASS] * 9, lot("C"), lot("T$"), lot("S"))
        assert table.players["coins"].tolist() == [7, 5, 13]

    def test_under_the_other_reading_a_seller_stands_in_as_any_harvested_crop(self):
        as_same, as_different = ["C", "T", "$", "C$", "T$"], ["CT", "C$", "T$", "CT$"]
        lots = [*map(lot, as_same), *(lot(goods, mixed=True) for goods in as_different)]
        assert sorted(at_market("CT$").moves()) == sorted([Move.PASS, *lots])

    @pytest.mark.parametrize(("goods", "coins"), [("C$", 6), ("CT$", 6), ("C$$$", 12), ("$$", 5)])
    def test_each_seller_costs_a_coin_out_of_the_sale(self, goods, coins):
        table = at_market(goods, starting_coins=0)
        table.play(lot(goods))
        assert table.players[0].coins == coins

    def test_a_seller_is_used_up(self):
        table = at_market("CT$")
        table.play(lot("C$"))
        assert table.moves() == [Move.PASS, lot("T")]

    def test_a_lot_must_cover_its_sellers_wages(self):
        assert lot("$") not in at_market("C$", seller_wage=3).moves()

    def test_lots_of_sellers_alone_can_be_ruled_out(self):
        moves = at_market("C$$", seller_only_lots=False).moves()
        assert lot("C$$") in moves and not {lot("$"), lot("$$")} & set(moves)
        assert at_market("$$", seller_only_lots=False).state.round == 2

    def test_different_moves_read_differently(self):
        for table in (Table(), at_step(PLANTER, "CCTTS p$"), at_market("CCTS$$")):
            told = {GAME.tell_move(table.state, table.rules, move) for move in table.moves()}
            assert len(told) == len(table.moves()) > 3


class TestEnd:
    def test_after_twelve_weeks_only_coins_count(self):
        table, scores = Table(starting_coins=[5, 9, 7]), new(Scores)[0]
        table.hold(grown="CCCC")
        while table.state.to_move != GAME_OVER:
            table.play_first(1)
        GAME.score(table.state, table.rules, scores)
        assert (table.state.round, scores.points[:3].tolist()) == (12, [5, 9, 7])

    @pytest.mark.parametrize(("lost", "changed"), [(3, False), (4, False), (5, True)])
    def test_rain_changed_the_winner_if_another_would_have_won_alone(self, lost, changed):
        table, row = Table(starting_coins=[9, 5, 5]), new(GAME.game_columns)[0]
        table.players[1].ledger.washed_out = lost
        GAME.measure_game(table.state, table.rules, row)
        assert row.rain_changed_winner == changed


class TestTables:
    def test_a_die_is_offered_when_rolled_and_taken_when_kept(self):
        table, trace = Table(), new(Trace)[0]
        table.hold(rolled="CCCCC $$$$")
        while table.state.phase == Phase.DRAFTING:
            GAME.watch(table.state, table.rules, table.moves()[0], trace)
            table.play_first(1)
        picks = trace.picks[0][[Face.CORN, Face.SELLER]]
        assert picks.tolist() == [(5, 3), (4, 2)]

    def test_the_last_roll_finishes_a_plant_as_often_as_it_brings_the_dice(self):
        """Of 1,024 rolls of five dice, 243 have none of a crop, 405 one, and 270 two."""
        to_come = Table().rules.plants_to_come
        at_least = 1 - np.cumsum([243, 405, 270, 90, 15]) / 1024
        assert to_come[11][0][0] == pytest.approx(at_least[2])
        assert to_come[11][1][0] == pytest.approx(at_least[1] + at_least[4])
        assert to_come[11][0][1] == pytest.approx(at_least[0] + at_least[3])
        assert not to_come[12].any()
