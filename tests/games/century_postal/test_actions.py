"""Postal Century, steps 1 to 3 and the end: payment, Play and Claim, Rest, missed turns, score."""

import pytest
from games.century.table import heap
from games.century_postal.table import Postal, bid, claim, discard, pay, pot_bid
from support import near

from sim.games.century.cards import after_play, is_play
from sim.games.century.cubes import can_pay
from sim.games.century_postal import GAME
from sim.games.century_postal.actions import open_orders
from sim.games.century_postal.state import Ending, Move, Phase
from sim.kernel import GAME_OVER

TO_YYRR = "upgrade 2: YYRR"


def test_everyone_starts_with_three_yellows_and_a_red():
    table = Postal(5)
    assert [table.cubes(seat) for seat in range(5)] == ["YYYR"] * 5
    assert (table.state.points.length, table.state.merchants.length, table.pot()) == (5, 6, "")


def test_the_claim_order_rotates():
    table, orders = Postal(5), []
    for _ in range(6):
        orders.append("".join(map(str, table.claim_order())))
        table.turn()
    assert orders == ["12345", "23451", "34512", "45123", "51234", "12345"]


def owing(price, cubes, **rules):
    """In turn 2, seat 1 has these cubes and has won "get B"."""
    table = Postal(**rules)
    table.lay_merchants("get B")
    table.turn([bid(1, price)])
    table.give(0, cubes)
    return table


def test_a_player_with_two_cubes_who_owes_5_may_pay_both_and_go_3_into_debt():
    table = owing(5, "YR")
    table.turn(pay("YR"))
    assert (table.scores()[0], table.pot(), table.cubes(0)) == (-3, "YR", "")


def test_points_may_be_paid_though_there_are_cubes_and_do_not_go_into_the_pot():
    table = owing(3, "YYYB")
    table.turn(pay("B"))
    assert (table.spent()[0], table.pot(), table.cubes(0)) == (2, "B", "YYY")


def test_no_more_cubes_are_paid_than_are_owed():
    table = owing(2, "YYYY")
    table.write()
    table.write()
    table.begin()
    table.play(*pay("YY"))
    assert table.state.draft.phase == Phase.PLAYING


def test_a_new_card_can_be_played_at_once_but_its_cubes_cannot_pay_for_it():
    table = owing(2, "")
    table.turn(["get B"])
    assert (table.cubes(0), table.spent()[0]) == ("B", 2)


def test_a_player_may_play_and_then_claim():
    table = Postal()
    table.lay_points("GGGG", "BBBB", "YYRR")
    table.turn([TO_YYRR, claim(3)])
    assert (table.cubes(0), table.scores()[0], table.pot()) == ("", 6, "")


def test_the_only_claim_possible_in_turn_1_is_yyrr():
    table = Postal()
    caravans = [after_play(table.rules, heap("YYYR"), m) for m in table.moves() if is_play(m)]
    costs = table.rules.cost[:36]
    assert {cost for cost in costs for cubes in caravans if can_pay(cubes, cost)} == {heap("YYRR")}


def test_yyrr_is_in_5_of_36_opening_rows():
    table, deals, seen = Postal(), 1000, 0
    for _ in range(deals):
        table.state.points.length = 0
        GAME.setup(table.state, table.rules, table.luck)
        seen += table.point_card("YYRR") in table.row(table.state.points)
    assert near(seen / deals, 5 / 36, deals)


@pytest.mark.parametrize(("turn", "winner"), [(1, 0), (2, 1), (3, 2)])
def test_the_first_in_the_claim_order_has_first_call_and_the_others_claims_lapse(turn, winner):
    table = Postal()
    table.lay_points("YYRR")
    for _ in range(turn - 1):
        table.turn()
    table.turn(*[[TO_YYRR, claim(1)]] * 3)
    for seat in range(3):
        assert table.cubes(seat) == ("" if seat == winner else "YYYR")
        assert table.holds(seat, "upgrade 2") == (seat != winner)


def test_a_play_that_is_repeated_as_the_fallback_happens_either_way():
    table = Postal()
    table.lay_points("YYRR")
    table.turn([TO_YYRR, claim(1)], [TO_YYRR, claim(1), TO_YYRR])
    assert (table.cubes(1), table.players[1].claims) == ("YYRR", 0)


@pytest.mark.parametrize(
    ("gone", "cubes", "points"), [(0, "GG", 15), (1, "YYYYBB", 8), (2, "YYYYRRBBB", 0)]
)
def test_the_rulebooks_conditional_order(gone, cubes, points):
    """The 15 after a double upgrade, or else the 8 after two turmerics, or else only a trade."""
    table = Postal(coins=False)
    table.lay_points("YYRRBB", "YYGG")
    table.give(0, "YYRRBB")
    table.give(1, "YYGG")
    table.give(2, "YYYYGGBB", "GG→RRB")
    mine = ["upgrade 2: YYRRGGBB", claim(1), "get YY", claim(2), "GG→RRB"]
    table.turn([claim(1)] * (gone > 0), [claim(2)] * (gone > 1), mine)
    assert (table.cubes(2), table.players[2].card_points) == (cubes, points)


def test_only_a_claim_that_could_fail_has_a_fallback():
    table = Postal()
    table.lay_points("YYRR")
    table.use("upgrade 2", "YYRR")
    table.play(claim(1))
    assert table.state.draft.phase == Phase.RESTING
    table.write()
    table.use("get YY")
    table.play(Move.NO_CLAIM)
    assert table.state.draft.phase == Phase.RESTING


def three_claims(places, gold=6, **rules):
    table = Postal(**rules)
    table.state.gold = min(table.state.gold, gold)
    for seat, place in enumerate(places):
        table.players[seat].cubes = table.rules.cost[table.state.points.cards[place - 1]]
    row = table.row(table.state.points)
    table.turn(*[[claim(place)] for place in places])
    return table, row, list(zip(table.players["gold"], table.players["silver"], strict=True))


def test_coins_go_by_the_places_in_the_report_and_the_row_closes_up_afterwards():
    table, row, coins = three_claims([1, 2, 4])
    assert coins == [(1, 0), (0, 1), (0, 0)]
    assert table.row(table.state.points)[:2] == [row[2], row[4]]
    assert table.state.points.length == 5


def test_if_cards_slide_a_turn_may_award_several_gold():
    assert three_claims([1, 2, 4], cards_slide=True)[2] == [(1, 0), (1, 0), (0, 1)]


def test_the_silver_moves_only_at_the_refill():
    table, _, coins = three_claims([1, 2, 3], gold=1)
    assert coins == [(1, 0), (0, 1), (0, 0)]
    assert table.state.silver_place == 0


def test_a_game_may_have_no_coins():
    assert three_claims([1, 2, 3], coins=False)[2] == [(0, 0)] * 3


def overloaded(**rules):
    table = Postal(**rules)
    table.lay_points("YYRR")
    table.give(0, "YYYYYYRRGB")
    return table


def test_cubes_over_ten_may_be_spent_in_the_same_turn():
    table = overloaded()
    table.turn(["get YY", claim(1)])
    assert table.cubes(0) == "YYYYYYGB"


def test_the_limit_may_apply_after_each_gain():
    table = overloaded(limit_applies="after_each_gain")
    table.turn(["get YY", *discard("YY"), claim(1)])
    assert table.cubes(0) == "YYYYGB"


def test_players_name_their_discards_which_do_not_go_into_the_pot():
    table = overloaded()
    table.turn(["get YY", *discard("BR")])
    assert (table.cubes(0), table.pot()) == ("YYYYYYYYRG", "")


def test_rests_that_are_paid_free_paid_paid_cost_1_0_2_3():
    table, fees = Postal(), []
    paid = ["upgrade 2: YYYR", Move.PAID_REST]
    for orders in (paid, ["upgrade 2: YYYR"], [Move.FREE_REST], paid, paid):
        before = table.spent()[0]
        table.turn(orders)
        fees += [table.spent()[0] - before] * bool(table.post[0].report.rested)
    assert fees == [1, 0, 2, 3]
    assert table.spent() == [6, 0, 0]


def test_the_fees_are_rules():
    table = Postal(first_rest_fee=2, rest_fee_rise=3)
    for _ in range(2):
        table.turn(["get YY", Move.PAID_REST])
    assert table.spent()[0] == 2 + 5


@pytest.mark.parametrize("recovers", [True, False])
def test_a_rest_takes_back_the_card_just_played_unless_ruled_otherwise(recovers):
    table = Postal(rest_recovers_play=recovers)
    table.turn(["upgrade 2: YYYR"])
    table.turn(["get YY", Move.PAID_REST])
    assert table.holds(0, "upgrade 2")
    assert table.holds(0, "get YY") == recovers


def test_a_claim_alone_makes_a_rest_paid_but_a_claim_that_fails_does_not():
    table = Postal()
    table.lay_points("YYRR")
    table.turn([], [TO_YYRR], [TO_YYRR])
    table.turn([], [claim(1), Move.PAID_REST], [claim(1), Move.PAID_REST])
    assert table.spent() == [0, 1, 0]
    assert table.holds(2, "upgrade 2") and table.post[2].paid_rests == 0


def test_a_rest_with_nothing_to_take_back_is_ignored():
    table = Postal()
    table.lay_points("YYRR")
    table.give(0, "YYRR")
    table.turn([claim(1), Move.PAID_REST])
    assert (table.spent()[0], table.post[0].paid_rests) == (0, 0)


def test_a_missed_turn_is_a_free_rest_and_no_bid():
    table = Postal(**{"missed_turn@1": 2})
    table.turn(["get YY"])
    table.turn(["upgrade 2: YYYRRR", bid(1, 5), Move.UNSPECIFIED_CARD, pot_bid(5)])
    assert (table.cubes(0), table.spent()[0], table.won()[0]) == ("YYYYYR", 0, None)
    assert table.holds(0, "get YY") and not table.post[0].due.has_pot


@pytest.mark.parametrize(("price", "left", "points"), [(2, "B", 0), (5, "", 2)])
def test_a_missed_turn_still_pays_with_the_lowest_cubes_and_then_points(price, left, points):
    table = owing(price, "YGB", missed_turn=2)
    table.turn()
    assert (table.cubes(0), table.spent()[0]) == (left, points)
    assert table.holds(0, "get B")


def test_by_default_the_least_valuable_cubes_are_jettisoned():
    table = Postal(missed_turn=2)
    table.state.pot = heap("YYRRRRGB")
    table.turn([pot_bid(2)])
    table.turn(discard("GB"))
    assert (table.cubes(0), table.spent()[0]) == ("YYYRRRRRGB", 2)


def test_turns_are_missed_at_each_seats_rate():
    table, turns = Postal(nmr_rate=[0, 0.3, 1]), 600
    for seat in [0, 1, 2] * turns:
        open_orders(table.state, table.rules, seat, table.luck.table)
    never, sometimes, always = table.post["ledger"]["missed_turns"]
    assert (never, always) == (0, turns)
    assert near(sometimes / turns, 0.3, turns)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_a_fifth_card_ends_the_game_after_later_seats_have_claimed(players):
    table = Postal(players)
    table.lay_points("YYRR", "GGGG")
    table.players[0].claims = 4
    table.give(2, "GGGG")
    table.turn([TO_YYRR, claim(1), Move.PAID_REST], [bid(1, 5)], [claim(2)])
    assert (table.state.to_move, table.state.ending) == (GAME_OVER, Ending.LAST_CARD_CLAIMED)
    assert table.scores()[:3] == [6 + 3 - 1, 1, 12 + 1]  # The Rest is charged, and the bid is void.


def test_three_players_may_need_six_cards():
    table = Postal(cards_to_end_with_few=6)
    table.lay_points("YYRR")
    table.players[0].claims = 4
    table.turn([TO_YYRR, claim(1)])
    assert table.state.to_move != GAME_OVER


def to_the_cap(players=3, **rules):
    table = Postal(players, **rules)
    while table.state.to_move != GAME_OVER:
        table.turn()
    return table


@pytest.mark.parametrize(("players", "turns"), [(3, 15), (4, 16), (5, 15)])
def test_at_the_cap_a_tie_goes_to_the_last_in_the_claim_order_the_last_seat_but_one(players, turns):
    table = to_the_cap(players)
    assert (table.state.round, table.state.ending) == (turns, Ending.TURN_CAP)
    assert table.wins().index(1) + 1 == players - 1


@pytest.mark.parametrize(("tie", "wins"), [("shared", [1 / 3] * 3), ("highest_seat", [0, 0, 1])])
def test_a_tie_may_be_settled_otherwise(tie, wins):
    assert to_the_cap(turn_cap=3, tie=tie).wins() == wins


@pytest.mark.parametrize(
    ("reading", "at_cap", "otherwise"), [("always", 1, 1), ("not_at_cap", 0, 1), ("never", 0, 0)]
)
def test_leftover_cubes_score_as_ruled(reading, at_cap, otherwise):
    table = Postal(cubes_score=reading)
    table.lay_points("YYRR")
    table.players[0].claims = 4
    table.turn([TO_YYRR, claim(1)])
    assert table.scores()[1] == otherwise
    assert to_the_cap(turn_cap=1, cubes_score=reading).scores()[1] == at_cap
