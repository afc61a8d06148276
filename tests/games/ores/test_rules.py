"""The economy, the map and the turn of A Game of Ores, in the rulebook's order."""

from collections import Counter
from pathlib import Path

import pytest
from games.ores.table import LOW, Table, always
from support import near

from sim.games.ores import GAME, building, economy
from sim.games.ores.rules import DATA, Ability, Holds
from sim.games.ores.state import EVERY_ORE, THIS_ORE, Move, Phase, purchase_of
from sim.kernel import GAME_OVER, InputError, Scores, move_of
from sim.records.operations import new

SELL, SELL_EVERYTHING = move_of(Move.SELL, THIS_ORE), move_of(Move.SELL, EVERY_ORE)
FALLING = {f"rolls.{roll}.price_change": -100 for roll in range(2, 13)}


class TestPrices:
    def test_the_chart_of_price_changes(self):
        changes = [-100, -100, -50, -50, 0, 0, 0, 50, 50, 100, 100]
        assert Table(steady=False).rules.rolls["price_change"].tolist() == changes

    def test_every_ore_begins_at_500_and_nothing_is_rolled_in_turn_1(self):
        table = Table(rules=FALLING).settle()
        table.play(Move.DONE)
        assert table.state.round == 1 and set(table.state.price) == {500}

    def test_only_mined_ores_move(self):
        price = Table(rules=FALLING).settle().end_turn().state.price
        assert price[Holds.GRANITE] == price[Holds.IRON] == 400
        assert Counter(price.tolist()) == {400: 2, 500: 8}

    @pytest.mark.parametrize("floor", [50, 0])
    def test_a_price_stops_at_the_floor(self, floor):
        table = Table(rules=FALLING, price_floor=floor).settle().end_turn(7)
        assert table.state.price[Holds.IRON] == floor

    def test_ore_is_sold_at_the_price_after_the_roll(self):
        table = Table(rules=FALLING).settle().end_turn()
        table.play(SELL)
        assert table.players[0].money == 2500 + 10 * 400


class TestNewMines:
    def test_the_chart_of_multipliers_has_a_mean_of_490_in_36(self):
        rules = Table().rules
        assert rules.rolls["multiplier"].tolist() == [5, 5, 10, 10, 20, 20, 20, 10, 10, 5, 5]
        assert rules.mean_multiplier == pytest.approx(490 / 36)

    def test_the_multiplier_is_rolled_with_two_dice(self):
        table, rolls = Table(), 3000
        seen = Counter(
            economy.roll_two_dice(table.rules, table.luck.table).multiplier for _ in range(rolls)
        )
        assert all(near(seen[m] / rolls, n / 36, rolls) for m, n in {5: 6, 10: 14, 20: 16}.items())

    def test_a_mine_costs_its_ores_price_times_the_multiplier(self):
        table = Table(rules=always(10), starting_money=9000).settle()
        table.state.price[Holds.IRON] = 650
        table.play(table.found("Iron 2"))
        assert table.players[0].money == 9000 - 6500 and table.players[0].mines == 2

    def test_only_a_mine_that_can_be_paid_for_is_offered(self):
        table = Table(rules=always(10)).settle()
        assert not table.offered(Move.FOUND_MINE)
        table.state.price[Holds.IRON] = 250
        assert table.named(Move.FOUND_MINE) == {"Iron 2", "Iron 3"}

    @pytest.mark.parametrize("quotes", [1, 2])
    def test_a_turn_has_one_quote_unless_the_rule_gives_more(self, quotes):
        table = Table(rules=always(5), starting_money=9000, quotes_a_turn=quotes).settle()
        for site in ["Gold 1", "Gold 2"][:quotes]:
            table.play(table.found(site))
        assert not table.offered(Move.FOUND_MINE)

    def test_a_quote_may_be_declined(self):
        table = Table(rules=always(5)).settle().end_turn()
        assert table.players["money"].tolist() == [2500, 2500]

    @pytest.mark.parametrize(("multiplier", "mines", "money"), [(5, 2, 0), (10, 1, 2500)])
    def test_committing_first_pays_the_roll_or_lets_it_lapse(self, multiplier, mines, money):
        table = Table(rules=always(multiplier), mine_quote="commit_first").settle()
        assert table.state.go.multiplier == 0
        table.play(table.found("Gold 1"))
        assert (table.players[0].mines, table.players[0].money) == (mines, money)
        assert not table.offered(Move.FOUND_MINE)

    @pytest.mark.parametrize(("limit", "left"), [(2, set()), (3, {"Iron 3"})])
    def test_an_area_holds_so_many_mines_and_a_site_one(self, limit, left):
        table = Table(rules=always(5), mines_an_area=limit).settle()
        table.play(table.found("Iron 2"), Move.DONE)
        assert {name for name in table.named(Move.FOUND_MINE) if "Iron" in name} == left


class TestRoads:
    def test_a_short_segment_costs_100_and_a_long_one_200(self):
        table = Table().settle()
        table.play(table.road("Granite 1 - Granite 2"), Move.DONE, table.road("Iron 1 - Iron 2"))
        assert table.players["money"].tolist() == [2400, 2300]

    def test_a_segment_starts_from_ones_own_mine_or_road_and_must_be_paid_for(self):
        table = Table().settle()
        assert table.named(Move.BUILD_ROAD) == {"Granite 1 - Granite 2", "Redford - Mithril 1"}
        table.players[0].money = 150
        assert table.named(Move.BUILD_ROAD) == {"Granite 1 - Granite 2"}

    def test_a_mine_with_no_road_produces_but_cannot_sell_until_it_has_one(self):
        table = Table()
        table.play(table.place("Iron 2"), Move.DONE, table.place("Gold 1"), Move.DONE)
        table.end_turn(2)
        assert table.state.phase == Phase.BUYING and table.ore(0) == 0
        table.play(table.road("Iron 1 - Iron 2"))
        assert table.ore(0) == 0
        table.play(table.road("Redwick - Iron 1"))
        assert (table.ore(0), table.ore(1)) == (20, 0)

    @pytest.mark.parametrize(("shared", "ore"), [(False, 0), (True, 10)])
    def test_a_rivals_road_serves_only_if_roads_are_shared(self, shared, ore):
        table = Table(shared_roads=shared)
        table.play(table.place("Granite 1"), table.road("Redford - Granite 1"), Move.DONE)
        table.play(table.place("Granite 2"), table.road("Granite 1 - Granite 2"), Move.DONE)
        assert table.end_turn().ore(1) == ore

    def test_no_road_is_built_once_none_could_serve(self):
        table = Table(rules=always(5)).settle()
        table.state.open_sites = 0
        assert not table.offered(Move.BUILD_ROAD)
        building.place_mine(table.state, table.rules, table.site("Gold 1"))
        assert "Gold 1 - Gold 2" in table.named(Move.BUILD_ROAD)

    def test_the_cheapest_way_to_a_town(self):
        table = Table()
        sites = {"Granite 1": 100, "Granite 3": 200, "Mithril 3": 500, "Gold 2": 500}
        assert {name: table.rules.places[table.site(name)].route_price for name in sites} == sites


class TestSetUp:
    def test_the_map_has_eight_of_the_ten_ores(self):
        assert sum(sites != 0 for sites in Table().rules.area) == 8

    @pytest.mark.parametrize("players", range(2, 7))
    def test_each_player_gets_a_mine_and_2500_in_seat_order(self, players):
        table = Table(players).settle()
        assert table.mines["owner"][:players].tolist() == list(range(players))
        assert set(table.players["money"]) == {2500}
        assert (table.state.phase, table.state.to_move) == (Phase.BUYING, 0)

    def test_the_free_road_is_two_short_segments_or_one_long(self):
        table = Table()
        table.play(table.place("Granite 1"), table.road("Redford - Granite 1"))
        assert table.named(Move.BUILD_ROAD) == {"Granite 1 - Granite 2"}
        table.play(table.road("Granite 1 - Granite 2"))
        assert table.moves() == [Move.DONE]
        table.play(Move.DONE, table.place("Mithril 1"), table.road("Redford - Mithril 1"))
        assert table.moves() == [Move.DONE]


class TestTheTurn:
    def two_ores(self):
        table = Table(rules=always(5), starting_money=2600).settle()
        table.play(table.found("Uranium 1"), table.road("Greenport - Uranium 1"))
        return table.end_turn()

    def test_all_sell_then_all_buy_then_all_use_cards(self):
        table, goes = Table(3).settle().end_turn(), []
        for seat in range(3):
            table.give(seat, Ability.DEFENCE)
        while table.state.round == 2:
            goes.append((table.state.phase, table.state.to_move))
            table.idle()
        phases = Phase.SELLING, Phase.BUYING, Phase.USING_CARDS
        assert goes == [(phase, seat) for phase in phases for seat in range(3)]

    @pytest.mark.parametrize(("rule", "firsts"), [("fixed", [0, 0, 0]), ("rotates", [1, 2, 0])])
    def test_who_moves_first(self, rule, firsts):
        table = Table(3, first_player=rule).settle()
        assert [table.end_turn().state.to_move for _ in firsts] == firsts

    def test_each_mine_gives_its_ore_at_the_end_of_the_turn(self):
        ore = self.two_ores().players[0].ore
        assert ore[Holds.GRANITE] == ore[Holds.URANIUM] == 100 == ore.sum() / 2

    def test_all_ore_may_be_sold_at_once(self):
        table = self.two_ores()
        table.play(SELL_EVERYTHING)
        assert (table.players[0].money, table.ore(0), table.state.to_move) == (10_000, 0, 1)

    def test_any_part_of_an_ore_may_be_sold_and_the_rest_kept(self):
        table = self.two_ores()
        table.play(*[move_of(Move.SELL_PART, tenths) for tenths in (10, 10, 1)], Move.HOLD, SELL)
        assert (table.players[0].money, table.ore(0)) == (2.1 * 500 + 5000, 7.9)
        assert table.end_turn().ore(0) == 27.9

    def test_no_more_ore_can_be_sold_than_is_held(self):
        lots = [move_of(Move.SELL_PART, tenths) for tenths in (1, 10)]
        assert self.two_ores().offered(Move.SELL_PART) == lots

    def test_mines_roads_and_cards_are_bought_in_any_order(self):
        table = Table(rules=always(5), starting_money=5000).settle()
        card = purchase_of(Ability.STALL, LOW, 1)
        table.play(card, table.road("Granite 1 - Granite 2"), table.found("Granite 2"), card)
        assert table.players[0].money == 400


class TestVictory:
    @pytest.mark.parametrize(("rules", "turns"), [({}, 30), ({"turns": 10}, 10)])
    def test_the_game_lasts_the_agreed_turns(self, rules, turns):
        state = Table(rules=rules).settle().end_turn(99).state
        assert (state.to_move, state.round) == (GAME_OVER, turns)

    @pytest.mark.parametrize(("final_sale", "points"), [(False, 2500), (True, 2500 + 30 * 500)])
    def test_only_money_counts_unless_there_is_a_final_sale(self, final_sale, points):
        table, scores = Table(turns=3, final_sale=final_sale).settle().end_turn(3), new(Scores)[0]
        GAME.score(table.state, table.rules, scores)
        assert scores.points[:2].tolist() == [points, points]


@pytest.mark.parametrize(
    ("table", "old", "new_text", "message"),
    [
        ("roads", "Redford - Granite 1", "Redford - Gold 1", "would cross an ocean"),
        ("roads", "Redford - Granite 1", "Redford to Granite 1", "must name two rows of places"),
        ("roads", "Greenport - Uranium 1,short\n", "", 'no way from "Uranium 1" to a town'),
        ("cards", "cut,", "flood,", "in this order: equipment, cut, strip, stall, defence"),
    ],
)
def test_a_bad_table_is_refused(table, old, new_text, message):
    text = (DATA / f"{table}-stand-in.csv").read_text("utf-8")
    Path("mine.csv").write_text(text.replace(old, new_text), "utf-8")
    with pytest.raises(InputError, match=message):
        Table(**{table: "mine.csv"})


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"price_floor": 600}, "above starting_price"),
        ({"turns": 50, "cards.equipment.high": 100}, "more ore than can be counted"),
        (
            {"mines_an_area": 1}
            | {
                f"places.{ore} {n}.holds": "mithril"
                for ore in ("Granite", "Iron", "Gold")
                for n in (1, 2, 3)
            },
            "room for 5 mines",
        ),
    ],
)
def test_rules_that_do_not_fit_together_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        Table(6, rules)
