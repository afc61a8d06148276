"""The cards of A Game of Ores. Their strengths are the stand-ins: 10, 20 and 30%, or 1, 2 and 3."""

import pytest
from games.ores.table import ENDLESS, HIGH, LOW, MEDIUM, ONE_TURN, SUMMED, Table, holding

from sim.games.ores import GAME
from sim.games.ores.rules import Ability, Level
from sim.games.ores.state import Move, Phase, blocks_of, is_purchase, purchase_of, use_of
from sim.kernel import GAME_OVER, below

EQUIPMENT, CUT, STRIP, STALL, DEFENCE = Ability


class TestBuying:
    @pytest.mark.parametrize("ability", Ability)
    def test_a_card_costs_1000_5000_or_10000_whatever_its_type(self, ability):
        table, left = Table(starting_money=16_000).settle(), []
        for level in Level:
            table.play(purchase_of(ability, level, 1))
            left.append(table.players[0].money)
        assert left == [15_000, 10_000, 0]
        assert table.players[0].hand[ability].tolist() == [1, 1, 1]

    def test_cards_must_be_paid_for(self):
        wanted = {purchase_of(ability, LOW, count) for ability in Ability for count in (1, 2)}
        assert set(filter(is_purchase, Table().settle().moves())) == wanted

    def test_ten_cards_a_turn_and_the_unplayed_are_kept(self):
        table = Table(starting_money=99_000).settle()
        for held in (10, 20):
            table.on_to(Phase.BUYING).play(purchase_of(CUT, LOW, 1), purchase_of(STALL, LOW, 9))
            assert not any(map(is_purchase, table.moves()))
            assert table.end_turn().players[0].hand_size == held

    def test_a_hand_limit_stops_buying(self):
        table = Table(starting_money=99_000, hand_limit=4).settle()
        table.play(purchase_of(CUT, LOW, 4))
        assert not any(map(is_purchase, table.end_turn().on_to(Phase.BUYING).moves()))


class TestTheStack:
    def test_only_the_copies_left_in_the_stack_can_be_bought(self):
        table = Table(starting_money=99_000, copies=13).settle()
        table.play(purchase_of(CUT, LOW, 10), Move.DONE)
        assert purchase_of(CUT, LOW, 10) not in table.moves()
        table.play(purchase_of(CUT, LOW, 3))
        assert purchase_of(CUT, LOW, 1) not in table.moves()
        assert purchase_of(CUT, MEDIUM, 7) in table.moves()

    @pytest.mark.parametrize("cards_return", [True, False])
    @pytest.mark.parametrize(("ability", "mine"), [(EQUIPMENT, 0), (STALL, 1)])
    def test_a_played_card_can_be_bought_again_if_cards_return(self, ability, mine, cards_return):
        table = holding([(ability,)], [], copies=1, cards_return=cards_return)
        table.use(ability, mine=mine)
        is_offered = purchase_of(ability, LOW, 1) in table.on_to(Phase.BUYING).moves()
        assert is_offered == cards_return

    @pytest.mark.parametrize("cards_return", [True, False])
    def test_a_defence_returns_to_the_stack_once_it_has_blocked(self, cards_return):
        table = holding([(DEFENCE,)], [(STALL,)], copies=1, cards_return=cards_return)
        table.use(DEFENCE)
        assert purchase_of(DEFENCE, LOW, 1) not in table.on_to(Phase.BUYING).moves()
        table.on_to(Phase.USING_CARDS).use(STALL)
        assert purchase_of(DEFENCE, LOW, 1) in table.on_to(Phase.BUYING).moves()


class TestSummedPercentages:
    def test_three_cards_of_20_percent_add_60_percent(self):
        table = holding([(EQUIPMENT, MEDIUM, 3)], [], **SUMMED)
        table.use(EQUIPMENT, MEDIUM, run=True)
        assert table.ore(0) == 16

    def test_each_cards_share_of_the_base_output_is_rounded(self):
        """A tenth of 17.3 is 1.7."""
        table = holding([(EQUIPMENT, LOW, 10)], [], base_output=17.3, **SUMMED)
        table.use(EQUIPMENT, run=True)
        assert table.ore(0) == 34.3

    @pytest.mark.parametrize(("attack", "ore"), [(CUT, 15), (STRIP, 13)])
    def test_sabotage_takes_its_percentage_of_the_base_output(self, attack, ore):
        table = holding([(EQUIPMENT, HIGH, 2)], [(attack,)], **SUMMED)
        table.use(EQUIPMENT, HIGH, run=True)
        table.play(Move.PASS)
        table.use(attack)
        assert table.ore(0) == ore

    def test_cuts_stop_at_no_output(self):
        table = holding([], [(CUT, HIGH, 4)], **SUMMED)
        for _ in range(4):
            table.use(CUT, HIGH)
        assert table.output(0) == 0


class TestEquipment:
    def test_three_medium_cards_make_the_samples_17_3(self):
        table, outputs = holding([(EQUIPMENT, MEDIUM, 4)], []), []
        for _ in range(3):
            table.use(EQUIPMENT, MEDIUM)
            outputs.append(table.output(0))
        assert outputs == [12, 14.4, 17.3]
        assert table.end_turn().ore(0) == 17.3

    def test_output_is_rounded_to_a_tenth_after_each_card(self):
        """1.1, 1.2, 1.3, 1.4, 1.5 and, with its half going up, 1.7. Rounded once, it is 1.8."""
        table = holding([(EQUIPMENT, LOW, 6)], [], base_output=1)
        table.use(EQUIPMENT, run=True)
        assert table.ore(0) == 1.7

    @pytest.mark.parametrize(("effects", "ore"), [("one_turn", 13 + 10), ("lasting", 13 + 13)])
    def test_how_long_equipment_works(self, effects, ore):
        table = holding([(EQUIPMENT, HIGH, 2)], [], card_effects=effects)
        table.use(EQUIPMENT, HIGH)
        assert table.end_turn(2).ore(0) == ore

    def test_equipment_lasts_and_compounds_unless_a_rule_is_changed(self):
        table = holding([(EQUIPMENT, LOW, 2)], [])
        table.use(EQUIPMENT)
        table.end_turn().on_to(Phase.USING_CARDS).use(EQUIPMENT)
        assert table.ore(0) == 23.1  # 11, and then 12.1.

    def test_a_whole_games_cards_compound_on_one_mine(self):
        table = holding([(EQUIPMENT, HIGH, 290)], [], **ENDLESS)
        table.use(EQUIPMENT, HIGH, run=True)
        assert table.ore(0) == pytest.approx(10 * 1.3**290, rel=0.02)


class TestSabotage:
    def test_equipment_goes_on_ones_own_mines_and_sabotage_on_the_others(self):
        table = holding([(EQUIPMENT,), (CUT,)], [], [])
        assert table.offered(Move.EQUIP) == [use_of(EQUIPMENT, LOW, 0, False)]
        assert table.offered(Move.CUT) == [use_of(CUT, LOW, mine, False) for mine in (1, 2)]

    @pytest.mark.parametrize(("effects", "ore"), [("one_turn", 17.9), ("lasting", 15.8)])
    def test_equipment_and_two_cuts_make_the_samples_7_9(self, effects, ore):
        table = holding([(EQUIPMENT,)], [(CUT,), (CUT, MEDIUM)], card_effects=effects)
        table.use(EQUIPMENT)
        table.use(CUT)
        table.use(CUT, MEDIUM)
        assert table.ore(0) == 7.9 and table.end_turn().ore(0) == ore

    @pytest.mark.parametrize(("level", "ore"), [(LOW, 11), (MEDIUM, 10), (HIGH, 10)])
    def test_a_strip_removes_the_highest_equipment_first(self, level, ore):
        table = holding([(EQUIPMENT, HIGH), (EQUIPMENT, LOW)], [(STRIP, level)])
        table.use(EQUIPMENT, HIGH)
        table.play(Move.PASS)
        table.use(EQUIPMENT, LOW)
        table.use(STRIP, level)
        assert table.ore(0) == ore

    @pytest.mark.parametrize(("reaches", "output"), [(True, 10), (False, 13)])
    def test_whether_a_strip_reaches_equipment_of_an_earlier_turn(self, reaches, output):
        table = holding([(EQUIPMENT, HIGH)], [(STRIP,)], strip_old_equipment=reaches)
        table.use(EQUIPMENT, HIGH)
        table.end_turn().on_to(Phase.USING_CARDS).use(STRIP)
        assert table.output(0) == output

    @pytest.mark.parametrize("effects", ["one_turn", "lasting"])
    def test_a_stall_lasts_its_turns_counting_this_one(self, effects):
        table = holding([], [(STALL, HIGH)], card_effects=effects)
        table.use(STALL, HIGH)
        assert [table.ore(0), *(table.end_turn().ore(0) for _ in range(3))] == [0, 0, 0, 10]

    def test_stalls_on_one_mine_add_up(self):
        table = holding([], [(STALL, LOW, 2)])
        table.use(STALL)
        table.use(STALL)
        assert [table.end_turn().ore(0) for _ in range(2)] == [0, 10]

    def test_a_stall_wastes_equipment_that_works_for_one_turn(self):
        table = holding([(EQUIPMENT,)], [(STALL,)], **ONE_TURN)
        table.use(EQUIPMENT)
        table.use(STALL)
        assert table.end_turn().ore(0) == 10


class TestDefence:
    @pytest.mark.parametrize(("level", "ore"), [(LOW, 7.3), (MEDIUM, 8.1), (HIGH, 9)])
    def test_a_defence_blocks_the_next_so_many_sabotage_cards(self, level, ore):
        table = holding([(DEFENCE, level)], [(CUT, LOW, 4)])
        table.use(DEFENCE, level)
        for _ in range(4):
            table.use(CUT)
        assert table.ore(0) == ore and table.players[1].hand_size == 0

    def test_it_cannot_stop_a_card_played_before_it(self):
        table = holding([(STALL,)], [(DEFENCE,)])
        table.use(STALL, mine=1)
        table.use(DEFENCE)
        assert table.ore(1) == 0 and blocks_of(table.players[1], table.rules) == 1

    def test_it_stays_until_it_is_used_and_leaves_that_turn_whatever_it_has_left(self):
        table = holding([(DEFENCE, HIGH)], [(STALL, LOW, 2)])
        table.use(DEFENCE, HIGH)
        table.end_turn(3).on_to(Phase.USING_CARDS).use(STALL)
        table.end_turn().on_to(Phase.USING_CARDS).use(STALL)
        assert table.state.round == 6 and table.ore(0) == 40

    def test_it_covers_all_its_owners_mines_and_nobody_elses(self):
        table = holding([(DEFENCE, HIGH)], [], [(STALL, LOW, 2)], [])
        table.mines[3].owner, table.players[0].owned, table.players[3].owned = 0, 0b1001, 0
        table.use(DEFENCE, HIGH)
        table.use(STALL, mine=1)
        table.play(use_of(STALL, LOW, 3, False))
        assert table.ore(1) == 0 and table.mines[3].stranded == 100

    def test_defences_work_one_at_a_time_the_lowest_first(self):
        table = holding([(DEFENCE, HIGH), (DEFENCE, LOW)], [(STALL,)])
        table.use(DEFENCE, HIGH)
        table.play(Move.PASS)
        table.use(DEFENCE, LOW)
        table.use(STALL)
        assert table.state.round == 2 and blocks_of(table.players[0], table.rules) == 3


class TestTakingGoes:
    def goes(self, table, *moves):
        seats = []
        for move in moves:
            seats.append(table.state.to_move)
            table.play(move)
        return seats

    def test_players_take_turns_to_play_one_card_until_none_remain(self):
        table = holding([(DEFENCE, LOW, 3)], [], [(DEFENCE, LOW, 1)])
        assert self.goes(table, *[use_of(DEFENCE, LOW, 0, False)] * 4) == [0, 2, 0, 0]
        assert table.state.round == 2

    def test_the_phase_ends_when_all_pass_with_no_card_played(self):
        table = holding([(DEFENCE,)], [(DEFENCE,)])
        assert self.goes(table, Move.PASS, Move.PASS) == [0, 1] and table.state.round == 2

    def test_a_player_who_passed_may_answer_once_the_others_have_finished(self):
        table, equip = holding([(STALL,)], [(EQUIPMENT, LOW, 2)]), use_of(EQUIPMENT, LOW, 1, False)
        stall = use_of(STALL, LOW, 1, False)
        assert self.goes(table, Move.PASS, equip, equip, stall) == [0, 1, 1, 0]
        assert table.state.round == 2 and table.ore(1) == 0

    def test_sabotage_brings_its_victim_back_in_at_once(self):
        table = holding([(DEFENCE,)], [(CUT, LOW, 2)])
        table.play(Move.PASS)
        table.use(CUT)
        assert table.state.to_move == 0

    def test_a_run_plays_one_card_a_go_and_stops_when_its_player_is_sabotaged(self):
        table = holding([(EQUIPMENT, LOW, 9)], [(DEFENCE,), (CUT,)])
        table.use(EQUIPMENT, run=True)
        assert table.output(0) == 11
        table.use(DEFENCE)
        assert table.output(0) == 12.1
        table.use(CUT)
        assert (table.state.to_move, table.players[0].hand_size) == (0, 7)


class TestWhatIsHidden:
    def test_a_redeal_moves_cards_between_rivals_and_keeps_each_ones_levels(self):
        hands = [(STALL, LOW, 5)], [(EQUIPMENT, LOW, 3), (CUT, HIGH, 2)], [(DEFENCE, LOW, 4)]
        table, seen = holding(*hands), set()
        own, rival, other = table.players["hand"]
        table.players[1].run = use_of(EQUIPMENT, LOW, 1, True)
        for _ in range(60):
            GAME.redeal(table.state, table.rules, 0, table.luck.table)
            assert own[STALL][LOW] == 5 and rival.sum(axis=0).tolist() == [3, 0, 2]
            assert (rival + other)[:, LOW].tolist() == [3, 0, 0, 0, 4]
            seen.add(rival[EQUIPMENT][LOW])
        assert seen == {0, 1, 2, 3} and table.players[1].run == 0

    def test_rivals_hear_neither_what_is_bought_nor_that_a_run_is_meant(self):
        table = Table().settle()
        told = {
            GAME.tell_in_public(table.state, table.rules, purchase_of(a, LOW, 2)) for a in Ability
        }
        assert told == {"buys 2 low cards for 2,000"}
        table = holding([(EQUIPMENT, LOW, 9)], [])
        uses = table.offered(Move.EQUIP)
        assert len(uses) == 2
        assert len({GAME.tell_in_public(table.state, table.rules, use) for use in uses}) == 1


@pytest.mark.parametrize("quote", ["roll_first", "commit_first"])
def test_different_moves_read_differently(quote):
    table = Table(3, turns=5, starting_money=30_000, mine_quote=quote, steady=False)
    while table.state.to_move != GAME_OVER:
        moves = table.moves()
        assert len({GAME.tell_move(table.state, table.rules, m) for m in moves}) == len(moves)
        assert GAME.tell_state(table.state, table.rules).startswith(f"Turn {table.state.round} of")
        table.play(moves[below(table.luck.seat[5], len(moves))])
