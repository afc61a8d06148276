"""The rules of Birds of Pair o' Dice, in the rulebook's order. Seats count from 0 here."""

import itertools
from collections import Counter

import pytest
from games.birds.table import D6, D8, D10, D12, Table
from support import near, rules_for

from sim.games.birds import GAME
from sim.games.birds.measures import TOKEN, DiceType, GameColumns, SeatColumns
from sim.games.birds.rounds import roll_dice
from sim.games.birds.state import Move, pair_of
from sim.kernel import GAME_OVER, InputError, Scores, Trace, kind_of, move_of
from sim.records.operations import new


def buy(pool):
    return move_of(Move.BUY_DICE, pool)


class TestSetup:
    @pytest.mark.parametrize("players", [3, 4, 5])
    def test_everyone_starts_with_two_d6s_5_influence_and_markers_on_0(self, players):
        table = Table(players)
        assert table.influence() == [5] * players
        assert table.players["owns"].tolist() == [[1, 0, 0, 0]] * players
        assert not table.players["marker"].any()
        for seat in range(players):
            assert [len(table.dice(seat, pool)) for pool in range(4)] == [2, 0, 0, 0]

    def test_seat_one_starts_with_the_token_on_its_board_so_richer_rivals_go_later(self):
        assert Table(starting_influence=[5, 9, 5]).state.to_move == 0

    @pytest.mark.parametrize(
        ("rules", "cause"),
        [
            ({"most_influence": 23}, 'nobody could win: "d12" costs 24'),
            ({"starting_influence@2": 31}, "no more than most_influence"),
            ({"dice.d6.price": 12}, "its price must be 0"),
        ],
    )
    def test_rules_that_do_not_fit_together_are_refused(self, rules, cause):
        with pytest.raises(InputError, match=cause):
            rules_for(GAME, 3, rules)

    def test_tracks_in_another_order_than_the_dice_are_refused(self, tmp_path):
        (tmp_path / "tracks.csv").write_text("track,length\nd12,9\nd10,8\nd8,7\nd6,6\n")
        with pytest.raises(InputError, match='tracks has "d12" where dice has "d6"'):
            rules_for(GAME, 3, {"tracks": tmp_path / "tracks.csv"})


class TestPrivilege:
    def test_with_the_token_on_no_board_the_most_influence_takes_it(self):
        table = Table().set(influence=[5, 5, 6])
        assert table.next_round() == 2
        assert (table.state.token_holder, table.state.token_is_on_board) == (2, False)

    @pytest.mark.parametrize("influence", [[9, 9, 5], [5, 9, 9], [9, 9, 9]])
    def test_a_tie_for_most_leaves_the_token_where_it_is(self, influence):
        assert Table().set(influence=influence).next_round() == 0

    def test_a_tie_below_the_most_does_not(self):
        assert Table().set(influence=[5, 5, 9]).next_round() == 2
        assert Table().set(influence=[5, 9, 5]).next_round() == 1

    @pytest.mark.parametrize(("lasts", "then"), [("one_round", 2), ("until_bought", 1)])
    def test_the_token_on_a_board_beats_any_influence_for_as_long_as_it_lasts(self, lasts, then):
        table = Table(privilege_lasts=lasts).set(d6=[(2, 1), (4, 2), ()], influence=[5, 5, 20])
        table.take(D6, 2, 1).take(D6, 4, 2).play(Move.BUY_TOKEN)
        assert (table.state.round, table.state.to_move) == (2, 1)
        assert table.next_round() == then

    def test_until_bought_also_holds_for_the_starting_token(self):
        assert Table(privilege_lasts="until_bought").set(influence=[0, 9, 5]).next_round() == 0


class TestRolling:
    def test_each_die_shows_each_of_its_sides_equally_often(self):
        table, seen, rolls = Table(), Counter(), 400
        table.players[0].owns[:] = True
        for _ in range(rolls):
            roll_dice(table.players[0], table.rules, table.luck.seat[0])
            seen.update((pool, die) for pool in range(4) for die in table.dice(0, pool))
        for pool, sides in enumerate([6, 8, 10, 12]):
            assert {die for own, die in seen if own == pool} == set(range(1, sides + 1))
            assert all(
                near(seen[pool, die] / (2 * rolls), 1 / sides, 2 * rolls)
                for die in range(1, sides + 1)
            )

    def test_buying_dice_shifts_nobodys_luck(self):
        plain, richer = Table(), Table()
        richer.players[0].owns[D12] = True
        for _ in range(3):
            plain.next_round(), richer.next_round()
            assert all(plain.dice(seat, D6) == richer.dice(seat, D6) for seat in range(3))


class TestSelecting:
    def test_a_pair_is_of_one_type_and_at_least_one_die_is_the_players(self):
        table = Table().set(d6=[(6, 1), (4, 2), ()], d8=[(), (5,), (3,)], d10=[(9,), (), (3,)])
        assert table.pairs() == {
            (D6, 6, 0, 1),
            *((D6, own, 1, other) for own in (6, 1) for other in (4, 2)),
            (D10, 9, 2, 3),
        }

    def test_a_rivals_die_costs_its_value_which_goes_to_its_owner(self):
        table = Table().set(d6=[(6, 1), (4, 3), (2, 2)]).take(D6, 6, 3, owner=1)
        assert table.influence() == [2, 8, 5]
        assert [table.dice(seat, D6) for seat in range(3)] == [[1], [4], [2, 2]]

    def test_the_price_must_be_paid_before_the_gain(self):
        table = Table().set(d6=[(6,), (6, 5), (1,)])
        assert table.pairs() == {(D6, 6, 1, 5), (D6, 6, 2, 1)}

    def test_equal_dice_make_one_move_and_leave_their_twin(self):
        table = Table().set(d6=[(3, 3), (2, 2), ()])
        assert len(table.moves()) == 2
        table.take(D6, 3, 2, owner=1)
        assert (table.dice(0, D6), table.dice(1, D6)) == ([3], [2])

    def test_play_goes_clockwise_one_pair_at_a_time(self):
        table = Table().set(d6=[(2, 1)] * 3, d8=[(2, 1)] * 3, to_move=1)
        seats = []
        for pool in (D6, D6, D6, D8, D8, D8):
            seats.append(table.state.to_move)
            table.take(pool, 2, 1)
        assert (seats, table.state.round) == ([1, 2, 0, 1, 2, 0], 2)

    def test_a_player_with_no_dice_left_is_skipped(self):
        assert Table().set(d6=[(2, 1), (), (2, 1)]).take(D6, 2, 1).state.to_move == 2

    def test_a_player_who_cannot_pay_is_skipped_and_may_act_once_paid(self):
        table = Table().set(d6=[(2, 1), (4,), (3,)], d8=[(), (5,), (2,)], influence=[5, 0, 5])
        assert table.take(D6, 2, 1).state.to_move == 2
        table.take(D8, 2, 5, owner=1)
        assert (table.state.to_move, table.pairs()) == (1, {(D6, 4, 2, 3)})

    @pytest.mark.parametrize(
        ("may_pass", "with_own_pair", "without"),
        [("to_avoid_paying", False, True), ("always", True, True), ("never", False, False)],
    )
    def test_passing(self, may_pass, with_own_pair, without):
        table = Table(may_pass=may_pass)
        assert (Move.PASS in table.set(d6=[(2, 1), (4, 3), ()]).moves()) == with_own_pair
        assert (Move.PASS in table.set(d6=[(2,), (4, 3), (1,)]).moves()) == without

    def test_a_player_who_passed_may_act_later_and_the_round_ends_when_all_pass_in_a_row(self):
        table = Table().set(d6=[(2,), (3,), ()], d8=[(), (), (2, 1)])
        table.play(Move.PASS, Move.PASS)
        table.take(D8, 2, 1).play(Move.PASS)
        assert (table.state.round, table.state.to_move) == (1, 1)
        table.play(Move.PASS)
        assert table.state.round == 2

    def test_the_last_to_act_may_act_again_when_all_the_others_are_skipped(self):
        table = Table().set(d6=[(2, 1), (), ()], d8=[(2, 1), (), ()]).take(D6, 2, 1)
        assert (table.state.round, table.state.to_move) == (1, 0)


class TestGaining:
    @pytest.mark.parametrize(
        ("dice", "gain"), [((4, 2), 3), ((5, 1), 3), ((4, 4), 8), ((1, 1), 2), ((6, 4), 5)]
    )
    def test_two_odd_or_two_even_dice_gain_their_mean_and_doubles_twice_that(self, dice, gain):
        table = Table().set(d6=[dice, (), ()]).take(D6, *dice)
        assert table.influence() == [5 + gain, 5, 5]
        assert not table.players["marker"].any()

    def test_doubles_count_with_a_rivals_die(self):
        table = Table().set(d6=[(4,), (4,), ()]).take(D6, 4, 4, owner=1)
        assert table.influence() == [5 - 4 + 8, 5 + 4, 5]

    def test_influence_stops_at_the_top_of_its_track(self):
        table = Table().set(d6=[(6,), (6,), ()], influence=[29, 28, 5]).take(D6, 6, 6, owner=1)
        assert table.influence() == [30, 30, 5]

    @pytest.mark.parametrize(("pool", "price"), [(D8, 16), (D10, 20), (D12, 24)])
    def test_new_dice_cost_their_highest_sum_in_any_order(self, pool, price):
        assert buy(pool) not in Table().gaining_to(price - 1).moves()
        assert buy(pool) in Table().gaining_to(price).moves()
        table = Table().gaining_to(price + 1)
        table.play(buy(pool))
        assert table.influence()[0] == 1
        assert table.players[0].owns.tolist() == [own in (D6, pool) for own in range(4)]

    def test_spending_is_optional(self):
        table = Table().gaining_to(30)
        table.play(Move.SAVE)
        assert (table.influence()[0], table.state.to_move) == (30, 1)

    def test_a_gain_allows_one_purchase(self):
        table = Table(most_influence=60).gaining_to(60)
        table.play(buy(D8))
        assert (table.state.to_move, table.state.may_spend) == (1, False)

    def test_dice_are_bought_once(self):
        table = Table()
        table.players[0].owns[D10] = True
        assert table.gaining_to(30).moves() == [Move.SAVE, buy(D8), buy(D12), Move.BUY_TOKEN]

    def test_new_dice_are_rolled_from_the_next_round(self):
        table = Table().gaining_to(16)
        table.play(buy(D8))
        assert table.dice(0, D8) == []
        table.next_round()
        assert (len(table.dice(0, D8)), table.dice(1, D8)) == (2, [])

    def test_neither_moving_nor_being_paid_allows_a_purchase(self):
        table = Table().set(d6=[(2,), (5, 1), (1,)], influence=[30, 25, 5]).take(D6, 2, 5, owner=1)
        assert (table.state.to_move, table.influence()[:2]) == (1, [25, 30])
        assert {kind_of(move) for move in table.moves()} == {Move.PASS, Move.PAY_TO_GAIN}

    def test_the_token_costs_all_ones_influence_which_goes_to_nobody(self):
        table = Table().gaining_to(13)
        table.play(Move.BUY_TOKEN)
        assert table.influence() == [0, 5, 5]
        assert (table.state.token_holder, table.state.token_is_on_board) == (0, True)

    def test_the_token_can_be_bought_off_a_board_for_less_and_the_round_goes_on(self):
        table = Table().set(d6=[(6, 6), (1, 1), (2, 1)], influence=[18, 0, 9])
        table.take(D6, 6, 6).play(Move.BUY_TOKEN)
        table.take(D6, 1, 1).play(Move.BUY_TOKEN)
        assert (table.influence(), table.state.to_move) == ([0, 0, 9], 2)
        assert table.take(D6, 2, 1).state.to_move == 1

    def test_the_token_cannot_be_bought_off_ones_own_board(self):
        assert Table(privilege_lasts="until_bought").gaining_to(9).moves() == [Move.SAVE]

    def test_the_token_has_a_least_price(self):
        assert Move.BUY_TOKEN not in Table(least_token_price=10).gaining_to(9).moves()
        assert Move.BUY_TOKEN in Table(least_token_price=10).gaining_to(10).moves()


class TestMoving:
    def test_a_2_and_a_5_move_the_marker_of_their_type_2_spaces(self):
        table = Table().set(d10=[(5, 2), (2, 1), ()]).take(D10, 5, 2)
        assert table.players["marker"].tolist() == [[0, 0, 2, 0], [0] * 4, [0] * 4]
        assert table.influence() == [5, 5, 5]

    @pytest.mark.parametrize(("own", "other"), [(5, 2), (2, 5)])
    def test_the_lower_die_counts_whoever_owns_it(self, own, other):
        table = Table().set(d6=[(own,), (other,), ()]).take(D6, own, other, owner=1)
        assert table.players["marker"][:, D6].tolist() == [2, 0, 0]

    def test_a_mixed_pair_of_d6s_moves_22_ninths_on_average(self):
        moved = [
            Table().set(d6=[dice, (), ()]).take(D6, *dice).players[0].marker[D6]
            for dice in itertools.combinations(range(6, 0, -1), 2)
            if sum(dice) % 2
        ]
        assert (sum(moved), len(moved)) == (22, 9)
        assert Table().rules.dice[D6].usual_move == pytest.approx(22 / 9)

    def test_a_d6_roll_gains_7_thirds_on_average(self):
        """Half of all rolls gain 3.5 on average, and a sixth are doubles and gain that again."""
        assert Table().rules.dice[D6].usual_income == pytest.approx(3.5 / 2 + 3.5 / 6)

    @pytest.mark.parametrize("to_go", [2, 0])
    def test_a_marker_stops_at_the_end_of_its_track(self, to_go):
        table = Table().set(d6=[(6, 5), (), ()]).leave(0, to_go, 1, 1, 1).take(D6, 6, 5)
        assert table.players[0].marker[D6] == table.rules.tracks[D6].length


class TestTheEnd:
    def test_the_first_to_finish_every_track_wins_at_once(self):
        table = Table(**{f"tracks.{name}.length": 10 for name in ("d6", "d8", "d10", "d12")})
        table.set(d8=[(4, 3), (2, 1), ()]).leave(0, 0, 3, 0, 0).leave(1, 0, 1, 0, 0).take(D8, 4, 3)
        scores = new(Scores)[0]
        GAME.score(table.state, table.rules, scores)
        assert (table.state.to_move, scores.points[:3].tolist()) == (GAME_OVER, [40, 39, 0])

    def test_three_birds_are_not_enough(self):
        table = Table().set(d8=[(4, 3), (2, 1), ()]).leave(0, 0, 3, 0, 1).take(D8, 4, 3)
        assert table.state.to_move == 1


class TestWordsAndColumns:
    def test_every_move_reads_differently_and_has_the_kind_that_it_says(self):
        table = Table().set(d6=[(4, 3), (4, 3), (4, 4)], d8=[(4, 3), (4,), (3,)])
        told = {GAME.tell_move(table.state, table.rules, move): move for move in table.moves()}
        assert len(told) == len(table.moves()) == 1 + 4 + 2 + 1 + 2 + 2
        assert pair_of(told["pairs own d8 4 with seat 3's 3 (paying 3) to move 3"]) == (D8, 4, 2, 3)
        for words, move in told.items():
            kind = ("PAY_TO_" if "paying" in words else "") + (
                "GAIN" if "gain" in words else "ADVANCE"
            )
            assert kind_of(move) == Move[kind]

    def test_minutes_count_the_pairs_used_and_the_rounds(self):
        table = Table(seconds_an_action=10, seconds_a_roll=40).leave(1, 0, 0, 1, 0)
        table.set(d6=[(2, 1), (), ()], d10=[(), (2, 1), ()]).take(D6, 2, 1).take(D10, 2, 1)
        row = new(GameColumns)[0]
        GAME.measure_game(table.state, table.rules, row)
        assert (row.actions, row.minutes, row.last_bird) == (2, 1, DiceType.D10)

    def test_a_purchase_is_noted_for_its_seat(self):
        table, trace, rows = Table().gaining_to(21), new(Trace)[0], new(SeatColumns, 3)
        GAME.watch(table.state, table.rules, buy(D10), trace)
        table.play(buy(D10))
        for seat, row in enumerate(rows):
            GAME.measure_seat(table.state, table.rules, seat, row)
        assert trace.picks[0][[TOKEN, D8, D10, D12]].tolist() == [(1, 0), (1, 0), (1, 1), (0, 0)]
        assert rows["first_bought"].tolist() == [DiceType.D10, DiceType.NONE, DiceType.NONE]
        assert (rows["dice_bought"].tolist(), rows["bought_after"].tolist()) == (
            [1, 0, 0],
            [0, 1, 1],
        )
