"""TulpenMania's rules, in the rulebook's order. Seats count from 0 here, as in the code."""

import itertools
from collections import Counter

import numpy as np
import pytest
from games.tulpenmania.table import (
    ANVERS,
    BR,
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
from support import near

from sim.games.tulpenmania import GAME, weeks
from sim.games.tulpenmania.market import add_to_history
from sim.games.tulpenmania.measures import FIRST_PICK, FIRST_TULIP
from sim.games.tulpenmania.state import Ending, Move, Phase, first_pick_value, sale_of
from sim.kernel import GAME_OVER, Scores, Trace, kind_of
from sim.records.operations import new


class TestComponents:
    rules = Table().rules

    def test_the_dice_are_as_printed(self):
        sides = [sorted(die.side) for die in self.rules.dice]
        assert sides == [[R, R, Y, Y, W, M], [R, R, B, B, BR, M], [Y, Y, B, B, W, BR]]

    def test_there_are_twelve_cards_to_each_back(self):
        assert self.rules.tulips["copies"].sum(axis=0).tolist() == [12] * 4
        assert self.rules.backs["cost"].tolist() == [1, 2, 4, 8]

    def test_a_tulip_needs_two_to_four_types_and_has_falling_prices(self):
        assert set((self.rules.tulips["needs"] > 0).sum(axis=1)) == {2, 3, 4}
        assert set(self.rules.tulips["needs"].sum(axis=1)) == {2, 3, 4}
        assert (np.diff(self.rules.tulips["price"]) < 0).all()

    def test_the_harder_to_plant_the_dearer_and_the_later(self):
        copies = self.rules.tulips["copies"]
        chances = self.rules.chance[: self.rules.futures_count, 1 << np.arange(8)]
        assert (np.diff(chances.mean(axis=0)) < 0).all()
        assert (np.diff(self.rules.tulips["price"][:, 0]) > 0).all()
        assert (np.diff(copies @ np.arange(4) / copies.sum(axis=1)) > 0).all()

    def test_the_24_futures_differ_and_roll_six_to_twelve_dice(self):
        dice = self.rules.futures["dice"][: self.rules.futures_count]
        assert len(dice) == len(set(map(tuple, dice))) == 24
        assert set(dice.sum(axis=1)) == set(range(6, 13))
        assert dice.max() == 4


class TestSetUp:
    def test_each_player_gets_50k_20_tokens_and_three_free_cards_from_the_top(self):
        table = Table()
        assert table.money() == [50] * 4
        assert table.players["tokens"].tolist() == [20] * 4
        assert table.players["hand_by_back"].sum(axis=2).tolist() == [[3, 0, 0, 0]] * 4
        assert table.state.cards_left == 36

    def test_four_contracts_are_in_line_and_a_fifth_is_face_up(self):
        state = Table().state
        assert len({*state.line["card"], state.face_up}) == 5
        assert state.futures_pile.sum() == 19

    def test_one_seat_can_start_with_more(self):
        assert Table(**{"starting_money@4": 56}).money() == [50, 50, 50, 56]


class TestFirstWeek:
    def test_seats_bid_in_order_and_do_nothing_else(self):
        table = Table()
        for seat in range(4):
            assert table.state.to_move == seat
            assert {kind_of(move) for move in table.moves()} == {Move.NO_BID, Move.BID}
            table.place(seat + 1)
        assert (table.state.round, table.state.phase) == (1, Phase.BIDDING)

    def test_up_to_ten_tokens_go_on_any_of_the_four_contracts(self):
        table = Table()
        assert table.moves() == [bid(n) for n in range(11)]
        table.play(bid(1), bid(2), bid(3))
        assert table.moves() == [bid(n) for n in range(5)]
        table.play(bid(4))
        assert table.state.line["bids"][:, 0].tolist() == [1, 2, 3, 4]
        assert table.state.to_move == 1

    def test_the_first_contract_then_matures(self):
        first = Table(2).state.line[0].card
        table = week_one(3, 1)
        assert table.state.line[0].card == first
        assert table.state.line[0].bids[:2].tolist() == [3, 1]

    def test_or_it_leaves_unplayed_and_gives_back_its_tokens(self):
        second = Table(2).state.line[1].card
        table = week_one((3, 1), (1, 2), opening_week="discard")
        assert (table.state.round, table.state.line[0].card) == (1, second)
        assert table.players["tokens"].tolist() == [19, 18]

    def test_a_discarded_contract_with_no_bid_does_not_end_the_game(self):
        assert week_one((0, 1), 0, opening_week="discard").state.last_week == 0

    def test_in_our_variant_whoever_bids_last_on_a_contract_starts_the_next(self):
        table, seen = Table(opening="by_contract"), []
        for tokens in [1, 2, 3, 4] * 4:
            seen.append(table.state.to_move)
            table.play(bid(tokens))
        assert seen == [0, 1, 2, 3, 3, 0, 1, 2, 2, 3, 0, 1, 1, 2, 3, 0]
        bids = [[1, 2, 3, 4], [2, 3, 4, 1], [3, 4, 1, 2], [4, 1, 2, 3]]
        assert table.state.line["bids"].tolist() == bids
        assert (table.state.round, table.state.phase, table.state.to_move) == (1, Phase.BIDDING, 3)

    def test_in_our_variant_the_ten_tokens_must_last_all_four_contracts(self):
        table = Table(2, opening="by_contract")
        table.play(bid(7), bid(1), bid(0))
        assert table.moves() == [bid(n) for n in range(4)]


class TestWeeks:
    def test_the_dice_rolled_are_those_of_the_mature_contract(self):
        dice = {"futures.F7.black": 4, "futures.F7.white": 0, "futures.F7.gray": 1}
        table = week_one(1, 2, **dice)
        table.state.line[0].card = 6  # That is F7.
        seen, rolls = np.zeros(6), 2000
        for _ in range(rolls):
            weeks.roll_dice(table.state, table.rules, table.luck.table)
            seen += table.state.pool
        assert seen.sum() == 5 * rolls
        sides = np.array([8, 10, 2, 5, 1, 4])  # Of the 30 on four black dice and a gray one.
        assert all(map(near, seen / seen.sum(), sides / 30, [5 * rolls] * 6))

    @pytest.mark.parametrize(
        ("bids", "order"),
        [
            ((2, 5, 1, 3), [1, 3, 0, 2]),
            ((0, 2, 0, 5), [3, 1, 2, 0]),
            ((0, 5, 0, 2), [1, 3, 0, 2]),
            ((0, 0, 4, 0), [2, 3, 0, 1]),
            ((0, 0, 0, 0), [0, 1, 2, 3]),
            ((0, 1, 0), [1, 2, 0]),
        ],
    )
    def test_most_tokens_go_first_then_clockwise_from_the_lowest_bidder(self, bids, order):
        table, seen = week_one(*bids), []
        for _ in bids:
            seen.append(table.state.to_move)
            table.pass_turn()
        assert seen == order

    def test_a_player_with_no_token_on_the_contract_may_only_bid(self):
        table = week_one(1, 0, 0)
        table.pass_turn()
        table.play(bid(1), bid(1), bid(1))
        assert table.state.to_move == 2

    def test_the_contracts_advance_with_their_tokens(self):
        table = week_one((1, 2, 3, 4), 0)
        cards = [*table.state.line["card"], table.state.face_up]
        table.pass_week()
        assert table.state.line["card"].tolist() == cards[1:]
        assert table.state.line["bids"][:, 0].tolist() == [2, 3, 4, 0]
        assert table.state.face_up not in cards

    def test_the_discards_are_shuffled_when_the_futures_pile_is_empty(self):
        table, matured = week_one(1, 0), []
        for _ in range(44):
            matured.append(table.state.line[0].card)
            weeks.advance_contracts(table.state, table.rules, table.luck.table)
        assert sorted(matured[:24]) == list(range(24))
        assert sorted(matured[24:]) == sorted(matured[:20])
        assert matured[24:] != matured[:20]


class TestTheEnd:
    @staticmethod
    def play_out(table):
        while table.state.to_move != GAME_OVER:
            table.pass_turn()
        return table.state.round, table.state.ending

    def test_the_week_after_a_contract_matures_with_no_bid_is_the_last(self):
        assert self.play_out(week_one((1, 1, 0, 1), 0)) == (4, Ending.NO_BIDS)

    def test_the_last_week_is_played_in_full(self):
        table = week_one((0, 2), (0, 1))
        table.pass_week()
        table.pay()
        table.play(Move.END_TURN)
        assert (table.state.round, table.state.to_move, table.money()) == (2, 1, [49, 51])
        table.pass_turn()
        assert table.state.to_move == GAME_OVER

    @staticmethod
    def draw_the_last_card(table):
        table.state.pile[:] = 0
        table.state.pile[0][GOUDA] = table.state.cards_left = 1
        table.play(Move.DRAW, Move.END_TURN)

    def test_the_week_after_the_last_card_is_drawn_is_the_last(self):
        table = week_one(1, 0)  # So week 2 has no bid, which changes nothing.
        table.pay()
        self.draw_the_last_card(table)
        assert self.play_out(table) == (2, Ending.PILE_RAN_OUT)

    def test_drawing_the_last_card_in_the_last_week_does_not_prolong_the_game(self):
        table = week_one((0, 1, 1), 0)
        table.pass_week()
        table.pay()
        self.draw_the_last_card(table)
        assert self.play_out(table) == (2, Ending.NO_BIDS)

    def test_only_money_counts(self):
        table, scores = Table(2), new(Scores)[0]
        table.players[0].planted[SEMPER], table.players[1].money = 4, 51
        GAME.score(table.state, table.rules, scores)
        assert scores.points[:2].tolist() == [50, 51]
        assert not scores.tie_break.any()


class TestPace:
    @staticmethod
    def idle(table, weeks):
        for _ in range(weeks):
            table.state.line[1].bids[0] = 1  # So that the game goes on.
            table.pass_week()
        return table.state.pace

    def test_a_game_has_stalled_after_five_weeks_in_which_no_card_moves(self):
        table = week_one(1, 0)
        assert not self.idle(table, 4).has_stalled
        assert self.idle(table, 1).has_stalled

    @pytest.mark.parametrize("move", [Move.DRAW, plant(GOUDA), sale_of(GOUDA, 1)])
    def test_drawing_planting_or_selling_starts_the_five_weeks_again(self, move):
        table = acting()
        table.hold(GOUDA)
        table.roll(Y, B)
        table.players[0].planted[GOUDA] = 1
        table.play(move, Move.END_TURN)
        table.pass_turn()
        assert not self.idle(table, 4).has_stalled
        assert self.idle(table, 1).has_stalled

    @pytest.mark.parametrize(("cards", "late_weeks"), [(5, 0), (4, 3)])
    def test_a_week_is_late_if_it_begins_with_four_cards_or_fewer(self, cards, late_weeks):
        table = week_one(1, 0)
        table.state.cards_left = cards
        assert self.idle(table, 3).late_weeks == late_weeks


class TestHidden:
    def test_a_redeal_changes_only_the_faces_that_the_seat_cannot_see(self):
        table, hands = Table(3, starting_cards=6), Counter()
        before = table.state.base.copy()[0]
        for _ in range(20):
            GAME.redeal(table.state, table.rules, 1, table.luck.table)
            GAME.check(table.state, table.rules)
            hands.update((seat, *table.players[seat].hand) for seat in range(3))
            backs = table.state.players["hand_by_back"].sum(axis=2)
            assert np.array_equal(backs, before.players["hand_by_back"].sum(axis=2))
        ways = Counter(seat for seat, *_ in hands)
        assert ways[1] == 1 and ways[0] > 10 and ways[2] > 10


class TestMarket:
    @staticmethod
    def watched(table, *moves):
        trace = new(Trace)[0]
        for move in moves:
            GAME.watch(table.state, table.rules, move, trace)
            table.play(move)
        return trace

    @pytest.mark.parametrize(("answer", "traded"), [(Move.PAY, True), (Move.WALK_AWAY, False)])
    def test_first_pick_costs_what_the_top_bidder_must_pay_traded_or_not(self, answer, traded):
        trace = self.watched(week_one(3, 9, 5), *[Move.NO_BID] * 3, answer)
        assert (trace.market[FIRST_PICK].price, trace.market[FIRST_PICK].traded) == (8, traded)

    def test_a_later_bidder_who_pays_does_not_trade_first_pick(self):
        turn = [Move.NO_BID] * 3
        trace = self.watched(week_one(3, 9, 5), *turn, Move.WALK_AWAY, *turn, Move.PAY)
        assert (trace.market[FIRST_PICK].price, trace.market[FIRST_PICK].traded) == (8, False)

    @pytest.mark.parametrize(("players", "floor"), [(2, 1), (3, 3), (4, 6)])
    def test_its_value_is_at_least_the_price_that_a_full_table_forces(self, players, floor):
        table = week_one(*range(1, players + 1), starting_cards=0)
        assert self.watched(table, Move.NO_BID).market[FIRST_PICK].value == floor

    def test_each_tulip_has_its_price_and_no_value(self):
        table = week_one(1, 2)
        add_to_history(table.state, table.rules, SEMPER, 1)
        quote = self.watched(table, Move.NO_BID).market[FIRST_TULIP + SEMPER]
        assert quote.price == 12 and np.isnan(quote.value)

    @pytest.mark.parametrize("sold", [0, 1, 2, 3])  # Anvers then fetches 7, 5, 4 and 3.
    def test_its_value_is_the_best_card_over_every_possible_roll(self, sold):
        table = week_one(2, 1)
        table.hold(SWITSER, GOUDA, GOUDA, ANVERS, SEMPER)
        add_to_history(table.state, table.rules, ANVERS, sold)
        cards = [({R, B}, 4), ({Y, B}, 5), ({R, Y, B}, [7, 5, 4, 3][sold]), ({Y, B, W, M}, 16)]
        dice = [(R, R, Y, Y, W, M), (B, B, R, R, BR, M), (Y, Y, B, B, W, BR)] * 2  # Contract F1.
        best = [
            max([0, *(price for needs, price in cards if needs.issubset(roll))])
            for roll in itertools.product(*dice)
        ]
        assert first_pick_value(table.state, table.rules, 0, 0) == pytest.approx(np.mean(best))
        table.state.line[0].card = 0
        assert self.watched(table, 0).market[FIRST_PICK].value == pytest.approx(np.mean(best))

    def test_a_tulip_is_offered_once_in_a_turn_that_could_plant_it(self):
        table = acting()
        table.hold(SWITSER, GOUDA, SEMPER)
        table.roll(R, Y, B, B)
        picks = self.watched(table, plant(GOUDA), Move.END_TURN).picks[0][:8]
        assert picks["offered"].tolist() == [1, 1, 0, 0, 0, 0, 0, 0]
        assert picks["taken"].tolist() == [0, 1, 0, 0, 0, 0, 0, 0]
