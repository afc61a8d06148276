"""Postal Century, steps 4 and 4a: bids, the burn and the Spice Pot. Also secrecy and the report."""

import pytest
from games.century.table import heap
from games.century_postal.table import Postal, bid, claim, discard, pay, pot_bid
from support import rules_for

from sim.games.century_postal import GAME
from sim.games.century_postal.state import Move, Phase, place_and_amount
from sim.kernel import InputError, kind_of

ANY = Move.UNSPECIFIED_CARD


def auction(*orders, table=None, **rules):
    """Each seat's card, by its place from 1, and its price; and the places of the cards left."""
    table = table or Postal(max(len(orders), 3), **rules)
    row = [None, *table.merchants()]
    table.turn(*orders)
    won = [own and (row.index(own[0]), own[1]) for own in table.won()]
    return won, [row.index(card) for card in table.merchants() if card in row]


def at_the_bids(**rules):
    table = Postal(**rules)
    table.play(Move.NO_PLAY, Move.NO_CLAIM)
    return table


def bids_offered(table):
    return {place_and_amount(move) for move in table.moves() if kind_of(move) == Move.BID}


def test_the_rulebooks_five_player_auction():
    table = Postal(5)
    for _ in range(3):
        table.turn()
    assert table.claim_order() == [4, 5, 1, 2, 3]  # Dave, Eric, Alice, Bob, Carol.
    alice, bob, carol, dave, eric = [bid(2, 2), bid(3, 3)], [bid(3, 2)], [ANY], [ANY], []
    won, left = auction(alice, bob, carol, dave, eric, table=table)
    assert won == [(2, 2), (3, 2), (4, 1), (1, 1), None]
    assert left == [5, 6]
    assert len(table.merchants()) == 6


def test_bids_run_from_2_to_5_on_any_cards_whatever_the_bidder_has():
    table = at_the_bids()
    assert bids_offered(table) == {(place, amount) for place in range(6) for amount in (2, 3, 4, 5)}
    table.play(*(bid(card, 5) for card in range(1, 7)))
    assert table.moves() == [ANY, Move.NO_CARD]


def test_the_bid_limits_are_rules():
    table = at_the_bids(min_bid=3, max_bid=7, min_pot_bid=2, max_pot_bid=3)
    assert {amount for _, amount in bids_offered(table)} == {3, 4, 5, 6, 7}
    table.play(Move.NO_CARD)
    assert table.offered(Move.BID_FOR_POT) == [2, 3]


@pytest.mark.parametrize("rule", ["min_bid", "min_pot_bid"])
def test_a_lowest_bid_above_the_highest_is_refused(rule):
    with pytest.raises(InputError, match=f"{rule} is 6, which is above"):
        rules_for(GAME, 3, {rule: 6})


def test_the_winner_pays_their_own_bid_and_a_lower_tie_does_not_matter():
    assert auction([bid(2, 3)], [bid(2, 3)], [bid(2, 5)])[0] == [None, None, (2, 5)]


def test_a_tie_at_the_top_sells_to_nobody_and_the_card_is_burned():
    assert auction([bid(1, 4)], [bid(1, 4)], [bid(1, 3)]) == ([None] * 3, [2, 3, 4, 5, 6])


@pytest.mark.parametrize(("is_dealt", "card"), [(False, 2), (True, 1)])
def test_a_tied_bidders_fallback_skips_the_tied_card_unless_ruled_otherwise(is_dealt, card):
    won, _ = auction([bid(1, 4)], [bid(1, 4), ANY], [bid(1, 3)], tied_card_is_dealt=is_dealt)
    assert won == [None, (card, 1), None]


def test_tied_bidders_stay_in_for_cards_further_right():
    assert auction([bid(1, 4), bid(4, 2)], [bid(1, 4)])[0] == [(4, 2), None, None]


def test_a_winner_is_out_and_causes_no_tie():
    assert auction([bid(1, 2), bid(2, 4), ANY], [bid(2, 4)])[0] == [(1, 2), (2, 4), None]


def test_failed_bidders_and_outright_takers_share_one_queue():
    assert auction([bid(1, 2), ANY], [ANY], [bid(1, 3)])[0] == [(2, 1), (3, 1), (1, 3)]


def test_an_unspecified_card_prevents_the_burn():
    assert auction([ANY])[1] == [2, 3, 4, 5, 6]


def test_a_claim_or_the_pot_does_not_and_a_burned_card_leaves_the_game():
    table = Postal()
    table.lay_points("YYRR")
    first = table.merchants()[0]
    assert auction(["upgrade 2: YYRR", claim(1)], [pot_bid(1)], table=table)[1] == [2, 3, 4, 5, 6]
    assert table.state.burned == 1 << first


def test_five_takers_empty_the_deck_after_turn_8_and_then_some_get_nothing():
    table, rows = Postal(5), []
    for _ in range(8):
        table.turn(*[[ANY]] * 5)
        rows.append((len(table.merchants()), table.state.merchants.deck > 0))
    assert rows == [(6, True)] * 7 + [(3, False)]
    won, _ = auction([ANY], [ANY, pot_bid(1)], [ANY], [ANY], [ANY], table=table)
    assert won == [(3, 1), None, None, (1, 1), (2, 1)]  # Turn 9 begins with seat 4.
    assert table.post[1].due.has_pot


@pytest.mark.parametrize(
    ("reading", "left"),
    [
        ("row_shrinks", [1, 2, 3, 4, 5, 6]),
        ("keep_burning", [2, 3, 4, 5, 6]),
        ("reshuffle_burned", [2, 3, 4, 5, 6, 1]),
    ],
)
def test_the_burn_with_no_deck_is_as_ruled(reading, left):
    table = Postal(empty_deck=reading)
    table.state.merchants.deck = 0
    assert auction(table=table)[1] == left


def with_pot(cubes, *orders, **rules):
    table = Postal(**rules)
    table.state.pot = heap(cubes)
    table.turn(*orders)
    return table


def pot_winners(table):
    return [seat for seat, post in enumerate(table.post) if post.due.has_pot]


def test_the_pots_winner_pays_in_points_next_turn_and_may_use_the_cubes_at_once():
    table = with_pot("RG", [pot_bid(2)], [pot_bid(4)], [pot_bid(2)])
    assert (table.spent(), table.cubes(1)) == ([0, 0, 0], "YYYR")
    table.lay_points("YYRR")
    table.turn([], [claim(1)])
    assert (table.spent(), table.cubes(1), table.pot()) == ([0, 4, 0], "YG", "")


def test_after_a_tie_nobody_gets_the_pot_or_pays():
    table = with_pot("RG", [pot_bid(3)], [pot_bid(3)], [pot_bid(1)])
    table.turn()
    assert (table.spent(), table.pot()) == ([0, 0, 0], "RG")


@pytest.mark.parametrize("card", [bid(1, 2), ANY])
def test_a_pot_bid_is_void_for_whoever_gets_a_card(card):
    assert pot_winners(with_pot("RG", [card, pot_bid(3)], [pot_bid(3)])) == [1]


def test_a_failed_bidder_may_still_win_the_pot():
    assert pot_winners(with_pot("RG", [bid(1, 2), pot_bid(1)], [bid(1, 3)])) == [0]


def test_an_empty_pot_is_sold_all_the_same():
    table = with_pot("", [pot_bid(2)])
    table.turn()
    assert (table.spent()[0], table.cubes(0)) == (2, "YYYR")


@pytest.mark.parametrize(
    ("includes", "cubes", "pot"), [(False, "YYYRB", "YR"), (True, "YYYYRRB", "")]
)
def test_the_next_turns_payments_start_a_new_pot_unless_ruled_otherwise(includes, cubes, pot):
    table = with_pot("B", [bid(1, 2)], [pot_bid(1)], pot_includes_new_payments=includes)
    table.turn(pay("YR"))
    assert (table.cubes(1), table.pot()) == (cubes, pot)


def test_a_turns_payments_are_in_the_pot_that_is_sold_in_that_turn():
    table = with_pot("", [bid(1, 2)])
    table.turn(pay("YR"), [pot_bid(1)])
    table.turn()
    assert table.cubes(1) == "YYYYRR"


@pytest.mark.parametrize(
    ("reading", "discards_first", "cubes"),
    [("after_claim", False, "YYYYYYYYY"), ("after_each_gain", True, "YYYYYY")],
)
def test_a_pot_that_overloads_a_caravan_is_cut_as_ruled(reading, discards_first, cubes):
    table = with_pot("YYYYYYYYR", [pot_bid(1)], limit_applies=reading)
    table.lay_points("YYRR")
    table.turn([*discard("YYY"), claim(1)] if discards_first else [claim(1), *discard("YYY")])
    assert table.cubes(0) == cubes


def test_nobody_bids_in_the_last_turn():
    table = at_the_bids(turn_cap=1)
    assert (table.state.to_move, table.state.draft.phase) == (1, Phase.PLAYING)


def test_a_gift_is_won_in_turn_1_at_its_price_in_place_of_a_bid():
    table = at_the_bids(gift=[8, -1, 0], gift_price=5)
    table.play(Move.NO_PLAY, Move.NO_CLAIM)
    table.write(bid(1, 2))
    assert table.won()[:2] == [(table.card("get B"), 5), None]
    GAME.check(table.state, table.rules)


def test_nothing_of_a_seats_orders_shows_until_all_are_in():
    tables = Postal(), Postal()
    for table in tables:
        table.lay_points("YYRR")
    tables[0].write("upgrade 2: YYRR", claim(1), Move.PAID_REST, bid(1, 4), ANY, pot_bid(2))
    tables[1].write()
    assert tables[0].told() == tables[1].told()
    assert tables[0].moves() == tables[1].moves()
    assert tables[0].state.tobytes() != tables[1].state.tobytes()
    for table in tables:
        GAME.redeal(table.state, table.rules, 1, table.luck.table)
    assert tables[0].state.tobytes() == tables[1].state.tobytes()


def test_orders_that_a_redeal_tore_up_are_written_again():
    table = Postal()
    table.write("get YY")
    GAME.redeal(table.state, table.rules, 1, table.luck.table)
    table.write()
    assert (table.state.to_move, table.state.round) == (0, 1)


def test_rivals_hear_the_same_of_any_orders():
    def heard(*moves):
        table, said = Postal(), []
        for move in moves:
            said.append(GAME.tell_in_public(table.state, table.rules, move))
            table.play(move)
        return [words for words in said if words]

    idle = Move.NO_PLAY, Move.NO_CLAIM
    assert heard(*idle, bid(1, 2), bid(2, 3), ANY) == heard(*idle, ANY) == ["writes sealed orders"]


def test_the_turn_report_tells_actions_auctions_caravans_hands_and_rows():
    table = Postal(**{"missed_turn@3": 2})
    table.lay_points("YYRR")
    table.lay_merchants("get B", "YY→G", "RR→GG", "B→GG")
    table.turn([bid(1, 3)])
    table.turn(
        [*pay("Y"), "get B", Move.PAID_REST, bid(1, 4), ANY],
        ["upgrade 2: YYRR", claim(1), bid(1, 4), pot_bid(2)],
    )
    lines = [line.strip() for line in table.told().splitlines()]
    assert lines[:12] == [
        "Actions of turn 2",
        "Seat 2 plays upgrade 2 (Y to R), claims YYRR (6) with a gold",
        "Seat 3 sends no orders (NMR)",
        "Seat 1 pays Y and 2 points for get B, plays get B, rests for 1",
        "Auctions",
        "YY→G: tied (seat 1 bid 4, seat 2 bid 4)",
        "RR→GG: dealt unspecified to seat 1 for 1",
        "The pot (Y): sold to seat 2 for 2 (seat 2 bid 2)",
        "Caravans and hands",
        "Seat 1: YYRB; -1 points, 0 of 5 cards; holds get B, get YY, upgrade 2; "
        "has played nothing; a Rest costs 2; owes 1 for RR→GG",
        "Seat 2: no cubes; 9 points, 1 of 5 cards; holds get YY; has played upgrade 2; "
        "a Rest costs 1; owes 2 for the pot (Y)",
        "Seat 3: YYYR; 1 point, 0 of 5 cards; holds get YY, upgrade 2; has played nothing; "
        "a Rest costs 1",
    ]
    assert "under 5 gold" in lines[12] and "under 6 silver" in lines[12]
    assert lines[13].startswith("Merchant cards: 1: YY→G | 2: B→GG")
    assert lines[14:] == ["Spice Pot: no cubes", "Claim Order for turn 3 of at most 15: 3, 1, 2"]


def test_a_pot_counts_as_stocked_in_each_auction_until_it_is_sold():
    table, counts = Postal(3), []
    for orders in [[bid(1, 2)]], [pay("YY")], [], [[pot_bid(1)]], []:
        table.turn(*orders)
        counts.append(table.state.stocked_pots)
    assert counts == [0, 1, 2, 3, 3]


def test_the_turn_report_says_which_bids_were_void_and_that_the_pot_was_tied():
    table = Postal(3)
    table.lay_merchants("get B", "YY→G", "RR→GG")
    table.turn([bid(1, 2), bid(2, 5), pot_bid(4)], [bid(2, 3)], [])
    void = "void, having won a card: seat 1 bid"
    assert f"YY→G: sold to seat 2 for 3 (seat 2 bid 3; {void} 5)" in table.told()
    assert f"The pot (no cubes): unsold ({void} 4)" in table.told()
    table = Postal(3)
    table.turn([pot_bid(2)], [pot_bid(2)], [])
    assert "The pot (no cubes): tied (seat 1 bid 2, seat 2 bid 2)" in table.told()
