"""Each rule of a turn of TulpenMania."""

import itertools

import numpy as np
import pytest
from games.tulpenmania.table import (
    ANVERS,
    GOUDA,
    SEMPER,
    SWITSER,
    B,
    M,
    R,
    Table,
    W,
    Y,
    acting,
    bid,
    plant,
    week_one,
)

from sim.games.tulpenmania.market import add_to_history
from sim.games.tulpenmania.state import Move, Phase, sale_of


class TestBidding:
    @staticmethod
    def placings(table):
        """Every way in which the seat to move can place its tokens, by trying all its moves."""
        if table.state.phase != Phase.BIDDING:
            return {tuple(table.state.line["bids"][1:, 0].tolist())}
        found, before = set(), table.state.base.copy()
        for move in table.moves():
            table.play(move)
            found |= TestBidding.placings(table)
            table.state.base[:] = before
        return found

    def test_up_to_five_tokens_go_on_any_of_the_three_later_contracts_but_never_tie(self):
        allowed = {
            (1 + a, b, c)
            for a, b, c in itertools.product(range(6), repeat=3)
            if a + b + c <= 5 and 1 + a != 3 and b != 1
        }
        assert self.placings(week_one((2, 1), (1, 3, 1))) == allowed

    def test_opening_bids_may_not_tie_either(self):
        table = Table()
        table.place(4)
        assert bid(4) not in table.moves()
        assert {bid(0), bid(3), bid(5)} <= set(table.moves())

    def test_tokens_are_placed_before_they_are_reclaimed(self):
        table = week_one(10, 0, tokens=12)
        assert table.moves() == [bid(0), bid(1), bid(2)]

    def test_a_player_with_no_tokens_left_still_takes_the_turn(self):
        table = week_one(10, 0, tokens=10)
        table.play(Move.NO_BID, Move.PAY)
        assert table.state.phase == Phase.ACTING


class TestPaying:
    def test_bids_of_5_3_and_1_cost_4k_1k_and_0_and_earn_0_3k_and_2k(self):
        table = week_one(5, 3, 1)
        for _ in range(3):
            table.pay()
            table.play(Move.END_TURN)
        assert table.players["ledger"]["paid_to_rivals"].tolist() == [4, 1, 0]
        assert table.players["ledger"]["paid_by_rivals"].tolist() == [0, 3, 2]
        assert table.money() == [46, 52, 52]

    def test_if_the_top_bidder_walks_away_the_second_still_pays_1k(self):
        table = week_one(5, 3, 1)
        table.pass_turn()
        table.pay()
        assert table.money() == [50, 49, 51]

    def test_a_bidder_who_walks_away_keeps_what_they_were_paid(self):
        table = week_one(5, 3, 1)
        table.pay()
        table.play(Move.END_TURN)
        table.pass_turn()
        assert table.money() == [46, 53, 51]

    def test_tokens_come_back_whether_or_not_the_bid_is_paid(self):
        table = week_one(5, 3, 1)
        table.pass_turn()
        table.pay()
        table.play(Move.END_TURN)
        assert table.players["tokens"].tolist() == [20, 20, 19]

    def test_tokens_that_leave_at_week_end_are_paid_by_everyone(self):
        table = week_one(5, 3, 1, tokens_leave="at_week_end")
        for _ in range(3):
            table.pay()
            table.play(Move.END_TURN)
        assert table.money() == [50 - 4 + 10, 50 - 6 + 6, 50 - 8 + 2]
        assert table.players["tokens"].tolist() == [20] * 3

    @pytest.mark.parametrize(("money", "may_pay"), [(3, False), (4, True)])
    def test_a_bid_that_cannot_be_paid_is_rescinded(self, money, may_pay):
        table = week_one(5, 3, 1, starting_money=money)
        table.place()
        assert table.moves() == [Move.WALK_AWAY] + [Move.PAY] * may_pay


class TestActions:
    def test_planting_takes_its_dice_from_the_pool(self):
        table = acting()
        table.hold(SWITSER, GOUDA, SEMPER)
        table.roll(R, R, B, W, M)
        assert table.offered(Move.PLANT) == [plant(SWITSER)]
        table.play(plant(SWITSER))
        assert table.state.pool.tolist() == [1, 0, 0, 1, 0, 1]
        assert (table.players[0].hand[SWITSER], table.players[0].planted[SWITSER]) == (0, 1)

    def test_a_later_bidder_has_only_the_dice_that_are_left(self):
        table = week_one(2, 1)
        table.roll(R, R, Y, B)
        table.pay()
        table.hold(GOUDA)
        table.play(plant(GOUDA), Move.END_TURN)
        table.pay()
        table.hold(SWITSER)
        assert table.offered(Move.PLANT) == []

    def test_a_tulip_that_needs_two_of_a_face_needs_both(self):
        table = acting(**{"tulips.Switser.r": 2})
        table.hold(SWITSER)
        table.roll(R, B, B, M)
        assert table.offered(Move.PLANT) == []

    @pytest.mark.parametrize(
        "actions", list(itertools.permutations([plant(SWITSER), sale_of(GOUDA, 1), Move.DRAW]))
    )
    def test_each_action_may_be_taken_once_in_any_order(self, actions):
        table = acting()
        table.hold(SWITSER, SWITSER)
        table.roll(R, R, B, B)
        table.players[0].planted[GOUDA] = 2
        table.play(*actions)
        assert table.moves() == [Move.END_TURN]

    def test_a_card_may_be_drawn_planted_and_sold_in_one_turn(self):
        table = acting()
        table.players[0].hand[:] = 0
        table.state.pile[0] = np.eye(8)[ANVERS] * 6
        table.roll(R, Y, B)
        table.play(Move.DRAW, plant(ANVERS), sale_of(ANVERS, 1))
        assert table.money()[0] == 50 - 1 + 7

    def test_cards_cost_what_their_backs_say_cheapest_first(self):
        table, costs = acting(starting_money=1000), []
        while Move.DRAW in table.moves():
            before = table.money()[0]
            table.play(Move.DRAW)
            costs.append(before - table.money()[0])
            table.state.turn.has_drawn = False
        assert costs == [1] * 6 + [2] * 12 + [4] * 12 + [8] * 12

    @pytest.mark.parametrize(("money", "may_draw"), [(0, False), (1, True)])
    def test_drawing_needs_the_cash(self, money, may_draw):
        assert (Move.DRAW in acting(starting_money=money).moves()) == may_draw


class TestSelling:
    @staticmethod
    def earnings(sold, count=1, **rules):
        """From Semper Augustus, after these batches were sold."""
        table = acting(**rules)
        for kind, batch in sold:
            add_to_history(table.state, table.rules, kind, batch)
        table.players[0].planted[SEMPER] = count
        table.play(sale_of(SEMPER, count))
        return table.money()[0] - 50

    def test_three_semper_augustus_onto_a_history_that_holds_one_pay_36k(self):
        assert self.earnings([(SEMPER, 1), (GOUDA, 2)], count=3) == 36

    def test_the_price_falls_a_step_for_each_like_it_down_to_the_fourth(self):
        assert [self.earnings([(SEMPER, n)]) for n in range(6)] == [16, 12, 9, 6, 6, 6]

    def test_a_batch_is_any_number_of_one_kind(self):
        table = acting()
        table.players[0].planted[[GOUDA, SEMPER]] = 2, 1
        sales = [sale_of(GOUDA, 1), sale_of(GOUDA, 2), sale_of(SEMPER, 1)]
        assert table.offered(Move.SELL) == sales

    def test_a_sale_goes_into_the_history(self):
        table = acting()
        table.players[0].planted[SEMPER] = 3
        table.play(sale_of(SEMPER, 2))
        assert (table.state.price[SEMPER], table.players[0].planted[SEMPER]) == (9, 1)

    def test_the_history_is_cleared_at_ten_cards_or_more(self):
        assert self.earnings([(SEMPER, 2), (GOUDA, 7)]) == 9
        assert self.earnings([(SEMPER, 2), (GOUDA, 8)]) == 16
        assert self.earnings([(GOUDA, 9), (SEMPER, 3)]) == 16

    def test_or_it_is_the_last_ten_sold(self):
        after = [self.earnings([(SEMPER, 2), (GOUDA, n)], history="last_ten") for n in (8, 9, 10)]
        assert after == [9, 12, 16]
