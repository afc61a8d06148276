"""Mombasa's goods, company tracks, expansion, merchants and bonus spaces.

The stand-in tracks have tolls of 2 and 4 before spaces 9 and 21, special spaces at 7 and 17, and
32 spaces. A base's column shows 1, 0, 1, 0 and 2 coins. A card's crates are its units.
"""

import pytest
from games.mombasa.table import (
    BANANAS,
    CAIRO,
    CAPE_TOWN,
    COFFEE,
    COTTON,
    EXPANSION,
    MOMBASA,
    SAINT_LOUIS,
    Table,
    move,
)

from sim.games.mombasa.companies import change_base
from sim.games.mombasa.markers import offer_of
from sim.games.mombasa.rules import Tile
from sim.games.mombasa.state import NONE, Move, Phase, count_in, markers_left, pair
from sim.kernel.bits import members


def advance(table, company, steps):
    return table.goods(0).do(Move.BUY_NOTHING).do(Move.ADVANCE, company, steps)


def test_goods_buy_one_card_and_the_rest_become_steps():
    """The rulebook's example: 1 and 3 coffee buy a card priced 3, and one step."""
    table = Table().show("coffee_1", "B1")
    table.display("", "", "", "", "A3")
    table.goods(0, 1).do(Move.BUY_CARD, 4)
    assert table.details(Move.ADVANCE) == [pair(company, 1) for company in range(4)]
    table.do(Move.ADVANCE, CAIRO, 1)
    assert "A3" in table.names(table.me.hand)
    assert (table.me.steps[CAIRO], table.me.face_up, table.state.cards[4]) == (1, 0, NONE)
    assert table.state.to_move == 1


def test_any_cards_of_one_good_may_be_used_and_no_mixture():
    table = Table().show("coffee_1", "coffee_2", "cotton_2")
    assert sorted(table.details(Move.USE_GOODS)) == [0b001, 0b010, 0b011, 0b100]


def test_a_price_is_crates_and_the_surcharge_of_the_space():
    table = Table().show("B1")
    table.display("B2", "C1", "", "", "A1", "B4", "", "", "A2")
    assert table.goods(0).details(Move.BUY_CARD) == [0, 4]


def test_units_may_be_split_between_tracks():
    table = advance(Table().show("B1"), MOMBASA, 2).do(Move.ADVANCE, CAIRO, 1)
    assert table.me.steps.tolist() == [2, 0, 0, 1]


def test_a_bought_card_brings_its_share():
    table = Table().show("C1")
    table.display("D2")
    table.state.firms[CAPE_TOWN].value = 5
    assert table.goods(0).do(Move.BUY_CARD, 0).scores()[0] == 1 + 5


@pytest.mark.parametrize(
    ("cash", "choice", "after"),
    [(2, Move.PAY_TOLL, (10, 0)), (2, Move.STOP_AT_TOLL, (8, 2)), (1, None, (8, 1))],
)
def test_a_toll_is_paid_or_the_steps_are_lost(cash, choice, after):
    table = Table().show("B1")
    table.me.steps[MOMBASA], table.me.cash = 7, cash
    advance(table, MOMBASA, 3).play(*[choice] if choice else [])
    assert (table.me.steps[MOMBASA], table.me.cash, table.state.to_move) == (*after, 1)


def test_steps_past_the_end_are_lost():
    table = Table().show("B1")
    table.me.steps[MOMBASA] = 31
    assert advance(table, MOMBASA, 3).me.steps[MOMBASA] == 32
    assert table.state.to_move == 1


@pytest.mark.parametrize(("space", "pounds"), [(7, 1), (17, 2)])
def test_a_special_space_pays_the_newcomer_and_all_who_are_there_or_beyond(space, pounds):
    table = Table().show("coffee_2")
    table.players["steps"][:, MOMBASA] = space - 1, space, space + 3, space - 1
    advance(table, MOMBASA, 2)
    assert table.players["cash"].tolist() == [1 + pounds] * 3 + [1]


def test_an_ability_begins_with_the_next_turn():
    table = Table().show("coffee_2", "expansion_1")
    table.me.steps[CAPE_TOWN] = 6  # Track B1 adds expansion points.
    advance(table, CAPE_TOWN, 1)
    assert count_in(table.me.showing, EXPANSION) == 1
    assert count_in(table.do(Move.ADVANCE, CAIRO, 1).me.showing, EXPANSION) == 2


@pytest.mark.parametrize(
    ("level", "cards", "total"),
    [(1, ["expansion_2", "seat_1"], 4), (2, ["expansion_2"], 4), (2, ["coffee_1"], 0)],
)
def test_the_expansion_ability_needs_a_card_and_its_levels_do_not_add(level, cards, total):
    assert count_in(Table().unlock("B1", level).show(*cards).me.showing, EXPANSION) == total


@pytest.mark.parametrize("level", [1, 2])
def test_the_marker_ability_gives_one_or_two_more(level):
    table = Table().unlock("B2", level)
    assert markers_left(table.rules, table.me) == 2 + level


@pytest.mark.parametrize(
    ("side", "level", "card", "can_buy"),
    [
        ("A1", 1, "bananas_2", True),
        ("A1", 1, "coffee_2", False),
        ("A1", 2, "coffee_2", True),
        ("A2", 1, "cotton_2", True),
        ("A2", 1, "bananas_2", False),
        ("A2", 2, "cotton_2", True),
    ],
)
def test_a_goods_ability_takes_one_off_a_price(side, level, card, can_buy):
    table = Table().unlock(side, level).show(card)
    table.display("B1", "C1")
    assert table.goods(0).details(Move.BUY_CARD) == [0] * can_buy


def test_the_second_cotton_ability_adds_to_each_card():
    table = Table().unlock("A2", 2).show("cotton_1", "cotton_2")
    assert count_in(table.me.showing, COTTON) == table.goods(0, 1).state.turn.units == 5


def test_mixed_goods_must_buy_a_card():
    table = Table().unlock("A1", 2).show("coffee_1", "cotton_1", "bananas_2")
    table.display("C1")
    assert sorted(table.details(Move.USE_GOODS)) == [0b001, 0b010, 0b100, 0b101, 0b110, 0b111]
    assert table.goods(0, 1, 2).moves() == [move(Move.BUY_CARD, 0)]
    assert table.do(Move.BUY_CARD, 0).state.turn.units == 1


def test_a_price_never_falls_below_nothing():
    table = Table(rules={"cards.A1.crates": 0}).unlock("A1", 1).show("bananas_2")
    table.display("A1")
    assert table.goods(0).do(Move.BUY_CARD, 0).state.turn.units == 2


def test_entering_costs_1_over_a_single_line_2_over_a_double_and_1_more_to_oust():
    """As in the rulebook's example, 5 points enter regions for 1, 1 and 3."""
    table = Table().show("B11", "expansion_2")
    table.show("expansion_1", seat=1).again(1).do(Move.EXPAND, CAPE_TOWN).enter(4)
    table.again().do(Move.EXPAND, MOMBASA)
    assert table.details(Move.ENTER_REGION) == [0, 1, 2]
    assert table.enter(2).state.turn.expansion == 4
    assert 1 not in table.details(Move.ENTER_REGION)
    assert table.enter(3).state.turn.expansion == 3
    table.enter(4).do(Move.TAKE_POUNDS).do(Move.RETURN_POST, CAPE_TOWN, 0)
    assert members(table.state.firms[MOMBASA].regions) == [1, 2, 3]
    assert (table.state.firms[CAPE_TOWN].regions, table.state.firms[CAPE_TOWN].value) == (0, 0)
    assert (table.me.face_up, table.state.to_move) == (0, 1)


def test_a_region_out_of_reach_of_the_points_left_is_not_offered():
    table = Table().show("expansion_1").do(Move.EXPAND, MOMBASA)
    assert table.details(Move.ENTER_REGION) == [0, 1]
    assert table.do(Move.STOP_EXPANDING).me.face_up == 0


def test_the_regions_rewards_go_to_the_player_and_their_points_are_pooled():
    table = Table().show("B11").do(Move.EXPAND, MOMBASA).enter(2, 3, 1)
    assert (table.me.cash, table.me.diamonds, table.state.turn.points) == (2, 1, 1)
    assert table.do(Move.TAKE_POUNDS).me.steps.tolist() == [1, 0, 0, 0]
    table = Table().show("B11").do(Move.EXPAND, MOMBASA).enter(2, 3, 14)
    assert table.state.turn.points == 2


def test_uncovered_coins_are_the_value_and_a_columns_last_space_is_never_covered_again():
    table, values = Table(), []
    firm = table.state.firms[CAIRO]
    for posts in [-1] * 5 + [1] * 4:
        change_base(table.state, table.rules, CAIRO, 0, posts)
        values.append(firm.value)
    assert values == [1, 1, 2, 2, 4, 4, 3, 3, 2]


def test_an_ousted_post_with_no_space_leaves_the_game():
    table = Table().show("expansion_1", seat=1).again(1).do(Move.EXPAND, CAPE_TOWN).enter(4)
    firm = table.state.firms[CAPE_TOWN]
    firm.cleared[0] = 1
    table.show("B11", "expansion_2").again().do(Move.EXPAND, MOMBASA).enter(2, 3, 4)
    assert table.do(Move.TAKE_POUNDS).state.to_move == 1
    assert (firm.removed, firm.posts.tolist()) == (1, [4, 5, 5])


def test_an_empty_base_cannot_expand():
    table = Table().show("B11")
    table.state.firms[CAIRO].in_base = 0
    firm = table.state.firms[MOMBASA]
    firm.posts[:], firm.in_base = [1, 0, 0], 1
    assert table.details(Move.EXPAND) == [MOMBASA, CAPE_TOWN, SAINT_LOUIS]
    assert table.do(Move.EXPAND, MOMBASA).enter(1).state.to_move == 1


@pytest.mark.parametrize(
    ("card", "mines", "steps", "pounds"), [("C11", 3, 3, 1), ("C11", 4, 4, 1), ("A9", 4, 1, 2)]
)
def test_a_merchant_gains_a_step_for_two_of_its_companys_mines(card, mines, steps, pounds):
    table = Table().show(card)
    table.state.firms[CAIRO].mines = mines
    table.do(Move.USE_MERCHANT, table.card(card))
    assert (table.me.diamonds, table.me.cash, table.me.showing) == (steps, 1 + pounds, 0)


def test_mines_go_with_their_region():
    table = Table().show("expansion_2").do(Move.EXPAND, MOMBASA).enter(3).do(Move.TAKE_POUNDS)
    assert table.state.firms["mines"].tolist() == [1, 0, 0, 0]
    table.show("B11", "expansion_1", seat=1).do(Move.EXPAND, CAPE_TOWN).enter(4, 3)
    assert table.state.firms["mines"].tolist() == [0, 1, 0, 0]


def test_the_merchant_tile_gains_a_step_for_each_other_face_up_merchant():
    table = Table().show("A9", "B14", "B15", "merchant tile")
    table.do(Move.USE_MERCHANT, table.card("A9")).again()
    assert table.do(Move.USE_MERCHANT, table.card("merchant tile")).me.diamonds == 1 + 4


def test_a_diamond_step_past_the_end_pays_two_pounds():
    table = Table().show("B14")
    table.me.diamonds = 27
    table.do(Move.USE_MERCHANT, table.card("B14"))
    assert (table.me.diamonds, table.me.cash) == (28, 1 + 1 + 2)


def test_the_first_player_space_is_closed_on_the_opening_turn_and_changes_the_lead():
    table = Table()
    assert Move.FIRST_PLAYER_SPACE not in table.moves()
    table.do(Move.RESERVE_TILE, Tile.GOODS).do(Move.FIRST_PLAYER_SPACE).do(Move.TAKE_POUNDS)
    assert (table.players[1].cash, table.state.to_move) == (2, 2)
    table.end_round().plan_nothing()
    assert table.state.to_move == 1
    assert Move.FIRST_PLAYER_SPACE not in table.moves()


def test_a_space_holds_one_marker_and_markers_come_back():
    table = Table()
    table.players["cash"] = 9
    table.do(Move.RESERVE_TILE, Tile.GOODS)
    assert Tile.GOODS not in table.details(Move.RESERVE_TILE)
    table.again().do(Move.RESERVE_TILE, Tile.MERCHANT).again()
    assert table.moves() == [move(Move.END_PHASE, slot) for slot in range(3)]
    table.end_round().plan_nothing()
    assert table.details(Move.RESERVE_TILE) == [0, 1, 2, 3]


def test_the_buying_space_costs_a_pound_and_the_price():
    table = Table()
    table.display("", "", "", "", "A1")
    table.me.cash = 3
    assert Move.BUYING_SPACE not in table.moves()
    table.me.cash = 4
    assert table.do(Move.BUYING_SPACE).moves() == [move(Move.BUY_CARD, 4)]
    assert table.do(Move.BUY_CARD, 4).me.cash == 0


def test_a_discarded_hand_card_pays_its_crates_and_two():
    table = Table().show("cotton_2").do(Move.DISCARD_SPACE)
    assert table.details(Move.DISCARD) == members(table.me.hand)
    assert table.do(Move.DISCARD, table.card("cotton_1")).me.cash == 1 + 3
    assert "cotton_1" not in table.names(table.me.hand)


def test_a_discarded_card_takes_its_share_with_it():
    table = Table().show("C1")
    table.display("D2")
    table.state.firms[CAPE_TOWN].value = 9
    table.goods(0).do(Move.BUY_CARD, 0).again().do(Move.DISCARD_SPACE)
    assert table.do(Move.DISCARD, table.card("D2")).scores()[0] == 1 + 4 + 2


@pytest.mark.parametrize(
    ("cards", "tiers", "steps"), [(["coffee_2"], 1, 2), (["C1"], 2, 3), (["coffee_2", "B1"], 3, 4)]
)
def test_the_coffee_majority_pays_by_the_total_and_uses_no_card(cards, tiers, steps):
    table = Table().show(*cards)
    assert table.details(Move.MAJORITY) == [pair(COFFEE, tier) for tier in range(tiers)]
    table.do(Move.MAJORITY, COFFEE, tiers - 1)
    assert (table.me.steps[CAIRO], len(members(table.me.face_up))) == (steps, len(cards))
    assert (table.state.phase == Phase.REMOVING) == (tiers == 3)


def test_a_removed_post_leaves_the_game_and_raises_the_value():
    table = Table().show("coffee_2", "B1").do(Move.MAJORITY, COFFEE, 2)
    firm = table.do(Move.REMOVE_POST, SAINT_LOUIS, 1).state.firms[SAINT_LOUIS]
    assert (firm.posts.tolist(), firm.value, firm.regions) == ([5, 4, 5], 1, 0)


def test_five_bananas_give_three_steps_and_a_diamond():
    table = Table(2).show("bananas_2", "B4").show("B5", seat=1).do(Move.MAJORITY, BANANAS, 1)
    assert (table.me.steps[CAPE_TOWN], table.me.diamonds) == (3, 1)


def test_a_tie_is_a_majority_and_used_cards_do_not_count():
    table = Table().show("coffee_2").show("coffee_2", "coffee_1", seat=1)
    assert not table.details(Move.MAJORITY)
    table.again(1).goods(1).do(Move.BUY_NOTHING).do(Move.ADVANCE, CAIRO, 1)
    assert table.again().details(Move.MAJORITY) == [pair(COFFEE, 0)]


def test_a_reserved_tile_is_a_card_of_the_next_round_only():
    table = Table()
    table.me.cash = 2
    table.do(Move.RESERVE_TILE, Tile.EXPANSION)
    assert (table.me.cash, table.me.face_up) == (0, 0)
    assert table.end_round().me.to_plan == 0b111
    table.plan_nothing()
    assert count_in(table.me.showing, EXPANSION) == 2
    assert table.end_round().me.face_up == 0


def test_the_goods_tile_adds_a_unit_to_one_card_and_takes_no_turn():
    table = Table().do(Move.RESERVE_TILE, Tile.GOODS).end_round()
    table.plan_nothing()
    table.show("coffee_2", "expansion_2", "coffee_1")
    assert table.details(Move.ADD_GOODS_TILE) == [0, 2]
    table.do(Move.ADD_GOODS_TILE, 0)
    assert (table.state.to_move, count_in(table.me.showing, COFFEE)) == (0, 4)
    assert not table.details(Move.ADD_GOODS_TILE)
    assert Move.FIRST_PLAYER_SPACE not in table.moves()
    assert table.goods(0).state.turn.units == 3


@pytest.mark.parametrize(
    ("level", "points", "diamonds", "fee"), [(1, 1, 2, 2), (1, 2, 1, 2), (2, 2, 2, 1)]
)
def test_the_ledger_spaces_give_points_and_diamonds(level, points, diamonds, fee):
    table = Table().unlock("C1", 2)
    table.me.cash = 2
    assert len(table.details(Move.TRACK_SPACE)) == 3
    table.do(Move.TRACK_SPACE, MOMBASA, offer_of(level, points))
    assert (table.state.turn.points, table.me.diamonds, table.me.cash) == (
        points,
        diamonds,
        2 - fee,
    )


def test_a_player_uses_one_space_of_a_track_in_a_round_and_blocks_it():
    table = Table().unlock("C2", 2).unlock("C2", 2, seat=1)
    table.do(Move.TRACK_SPACE, MOMBASA, offer_of(2, 0)).do(Move.BUY_NOTHING)
    assert table.details(Move.TRACK_SPACE) == [pair(MOMBASA, offer_of(1, 0))]
    assert not table.again().details(Move.TRACK_SPACE)
    assert not table.again(2).details(Move.TRACK_SPACE)


@pytest.mark.parametrize(("level", "cash"), [(1, 2), (2, 3)])
def test_the_market_spaces_give_diamonds_and_sell_a_card(level, cash):
    table = Table().unlock("C2", level)
    table.display("B1")
    table.me.cash = 5
    table.do(Move.TRACK_SPACE, MOMBASA, offer_of(level, 0)).do(Move.BUY_CARD, 0)
    assert (table.me.diamonds, table.me.cash) == (level, cash)


@pytest.mark.parametrize(("level", "choices", "pounds"), [(1, 7, 2 + 3), (2, 1, 2 + 8)])
def test_the_resale_spaces_pay_three_more_or_eight_for_coffee(level, choices, pounds):
    table = Table().unlock("D1", level).do(Move.TRACK_SPACE, MOMBASA, offer_of(level, 0))
    assert len(table.moves()) == choices
    assert table.do(Move.DISCARD, table.card("coffee_2")).me.cash == 1 + pounds


@pytest.mark.parametrize(("level", "left_out", "steps"), [(1, CAIRO, [2, 2, 0]), (2, 0, [2, 2, 2])])
def test_the_lobby_spaces_advance_on_other_tracks(level, left_out, steps):
    table = Table().unlock("D2", level).do(Move.TRACK_SPACE, MOMBASA, offer_of(level, left_out))
    assert (table.me.steps[1:].tolist(), table.me.cash) == (steps, 0)
