"""Mombasa's set-up, planning, preparation and scoring. Seats count from 0, as in the code."""

from collections import Counter

import pytest
from games.mombasa.table import CAPE_TOWN, MOMBASA, Table, move
from support import Position, rules_for

from sim import InputError
from sim.engine.narration import as_seen, redeals
from sim.games.mombasa import GAME
from sim.games.mombasa.rules import Kind, Pile, Tile
from sim.games.mombasa.state import NONE, Move, Phase, markers_left
from sim.kernel import GAME_OVER
from sim.kernel.bits import members, set_of, size


def test_the_components_are_as_many_as_the_rulebook_says():
    rules = rules_for(GAME, 4)[0]
    cards = rules.cards[: rules.cards_count]
    assert Counter(cards["pile"]) == {0: 9, 1: 16, 2: 11, 3: 4, 4: 4, Pile.START: 9, Pile.SEAT: 4}
    assert Counter(cards["pile"][cards["kind"] == Kind.SHARE]) == {Pile.D: 4, Pile.E: 4}
    merchants = cards[cards["kind"] == Kind.MERCHANT]
    assert sorted(merchants["mines_of"]) == [0, 1, 2, 3, 4]
    assert merchants["pile"].max() < Pile.START
    assert [size(supply) for supply in rules.supply] == [24, 24, 24]
    assert (rules.regions_count, rules.starting_tiles_count) == (24, 10)


def test_two_enclaves_lie_inside_the_only_regions_with_no_reward():
    rules = rules_for(GAME, 4)[0]
    regions = rules.regions[:24]
    gains = regions["pounds"] + regions["diamonds"] + regions["steps"] + regions["points"]
    neighbours = [members(own.single | own.double) for own in rules.region_borders[:24]]
    surrounding = sorted(own[0] for own in neighbours if len(own) == 1)
    assert len(surrounding) == 2
    assert surrounding == [region for region in range(24) if gains[region] == 0]


@pytest.mark.parametrize(("players", "markers"), [(2, 3), (3, 2), (4, 2)])
def test_each_player_starts_with_a_pound_ten_cards_and_markers(players, markers):
    table = Table(players)
    for seat, player in enumerate(table.players):
        assert (player.cash, markers_left(table.rules, player)) == (1, markers)
        assert size(player.hand) == 7
        assert [size(deck) for deck in player.resting] == [1, 1, 1, 0, 0]
        assert f"seat_{seat + 1}" in table.names(player.hand)


def test_the_nine_a_cards_fill_the_display_from_the_right_and_four_books_of_each_letter_show():
    table = Table()
    assert table.rules.cards["pile"][table.state.cards].tolist() == [Pile.A] * 9 + [Pile.B] * 3
    assert table.rules.books["letter"][table.state.books].tolist() == [0] * 4 + [1] * 4 + [2] * 4


def test_a_first_game_has_fixed_tracks_and_later_games_one_side_of_each_letter():
    assert Table().state.firms["side"].tolist() == [0, 2, 4, 6]
    sides = [Position(GAME, 2, seed=seed).state.firms["side"].tolist() for seed in range(12)]
    assert all(sorted(side // 2 for side in own) == [0, 1, 2, 3] for own in sides)
    assert len({own[0] for own in sides}) > 4


def test_a_starting_tile_is_one_of_two_and_gives_rests_a_book_and_a_head_start():
    table = Position(GAME, 4)
    dealt = [members(player.tiles_dealt) for player in table.state.players]
    assert len({tile for own in dealt for tile in own}) == 8
    table.state.players[0].tiles_dealt = set_of([4, 5])
    for tile in 4, *(own[1] for own in dealt[1:]):
        table.play(move(Move.KEEP_STARTING_TILE, tile))
    player, names = table.state.players[0], table.rules.cards["name"]
    resting = [names[members(deck)[0]] for deck in player.resting[:3]]
    assert resting == ["coffee_1", "bananas_1", "expansion_2"]
    assert (player.steps.tolist(), player.diamonds, player.jar) == ([1, 0, 0, 0], 2, 0)
    assert table.rules.books[player.shelves[1].book].name == "S5"


def test_plans_stay_hidden_until_all_are_made():
    table = Table(2).end_round()
    card = table.card("bookkeeper")
    table.do(Move.PLAN, card).play(Move.LEAVE_SLOT_EMPTY, Move.LEAVE_SLOT_EMPTY)
    assert (table.state.to_move, table.me.face_up) == (1, 0)
    worlds = redeals(GAME, table.state, table.rules, 1)
    assert "1: bookkeeper" in GAME.tell_state(table.state, table.rules)
    assert "1: bookkeeper" not in as_seen(worlds[:2], lambda own: GAME.tell_state(own, table.rules))
    table.plan_nothing()
    assert table.me.face_up == 1 << card
    assert "bookkeeper" not in table.names(table.me.hand)


def test_a_card_goes_in_one_slot_and_a_single_share_in_none():
    table = Table(2).end_round()
    table.me.hand = set_of(map(table.card, ["coffee_2", "cotton_2", "D1"]))
    table.do(Move.PLAN, table.card("coffee_2"))
    assert table.details(Move.PLAN) == [table.card("cotton_2")]


@pytest.mark.parametrize(
    ("diamonds", "jar", "slots"), [(7, 3, 0b00111), (8, 3, 0b01111), (7, 4, 0b10111), (8, 4, 31)]
)
def test_each_track_unlocks_a_slot_for_the_next_planning(diamonds, jar, slots):
    table = Table(2).shelve(jar=jar)
    table.me.diamonds = diamonds
    assert table.end_round().me.to_plan == slots


def test_a_deck_is_picked_up_before_the_played_cards_rest():
    table = Table().show("coffee_2", "cotton_2", "bookkeeper")
    table.do(Move.END_PHASE, 1)  # The first starting tile rests coffee 1, bananas 2, expansion 1.
    assert "bananas_2" in table.names(table.me.hand)
    assert [table.names(deck) for deck in table.me.resting[:3]] == [
        {"coffee_1", "coffee_2"},
        {"cotton_2"},
        {"expansion_1", "bookkeeper"},
    ]
    assert table.me.showing == 0


def test_turns_go_clockwise_and_skip_those_who_have_ended():
    table = Table(3)
    table.do(Move.RESERVE_TILE, Tile.GOODS).do(Move.END_PHASE).do(
        Move.RESERVE_TILE, Tile.BOOKKEEPER
    )
    assert table.state.to_move == 0
    assert table.do(Move.END_PHASE).state.to_move == 2
    assert table.do(Move.END_PHASE).state.round == 2


@pytest.mark.parametrize(
    ("players", "coins"), [(2, [1, 0] * 6), (3, [1, 1, 1, 0] * 3), (4, [1] * 12)]
)
def test_the_round_track_pays_its_coins_to_the_books_and_seven_rounds_are_played(players, coins):
    table = Table(players).end_round()
    assert table.state.coins.tolist() == coins[:2] + [0] * 10
    while table.state.to_move != GAME_OVER:
        table.plan_nothing()
        table.end_round()
    assert (table.state.round, table.state.coins.tolist()) == (7, coins)


def test_the_right_column_is_discarded_and_the_rows_slide_before_the_refill():
    table = Table()
    table.display("A1", "A2", "", "", "A3", "", "A4", "", "A5", "A6", "", "")
    table.state.stack = set_of(map(table.card, ["B1", "C1", "D1"]))
    cards = table.end_round().state.cards
    names = [table.rules.cards[card].name if card != NONE else "" for card in cards]
    assert names == ["A3", "A6", "A4", "B1", "A5", "C1", "D1", "", "", "", "", ""]
    assert table.names(table.state.discards) == {"A1", "A2"}


def test_the_score_is_cash_shares_and_the_last_value_passed_on_each_track():
    """The rulebook's example: 5 shares on the track and 2 on cards, at 6 each, are 42."""
    table = Table().shelve(jar=6)
    table.me.cash, table.me.diamonds = 3, 12
    table.me.steps[CAPE_TOWN], table.me.card_shares[CAPE_TOWN] = 23, 2
    table.me.steps[MOMBASA] = 30
    table.state.firms[CAPE_TOWN].value = 6
    assert table.scores() == [3 + 42 + 15 + 15, 1, 1, 1]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"borders.R1-R2.other": 25}, "must join two of the 24 regions"),
        ({"tracks.A1.ability": "cotton"}, "an ability of its own"),
        ({"tracks.A1.length": 20}, "past its last space"),
        ({"tracks.A1.special_1_at": 18}, "out of order"),
        ({"book_track.5.value": 2}, "must not fall in value"),
        ({"starting_tiles.S1.resting_1": 20}, "3 different starting cards"),
        ({"tracks.B1.toll_1_at": 2}, "reaches a toll"),
        ({"cards.seat_4.pile": "a"}, "for each player"),
        ({"cards.A1.strength": 0}, "needs a strength"),
        ({"majorities.coffee_1.company": "none"}, "needs a company"),
        ({"majorities.coffee_2.needs": 1}, "must need more"),
    ],
)
def test_tables_that_do_not_fit_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        rules_for(GAME, 4, rules)


def test_the_moves_of_a_decision_all_read_differently():
    table = Position(GAME, 3, {"cooked_books": True, "bookkeeper_majority": True}, seed=5)
    phases = set()
    while table.state.to_move != GAME_OVER:
        moves = table.moves()
        assert len({GAME.tell_move(table.state, table.rules, own) for own in moves}) == len(moves)
        phases.add(table.state.phase)
        table.play(moves[(5 * table.state.round + len(phases)) % max(len(moves) - 3, 1)])
    assert phases > {Phase.PLANNING, Phase.BUYING, Phase.EXPANDING, Phase.PLACING}
