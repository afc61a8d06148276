"""Mombasa's bookkeeping, and Cooked Books.

Of the stand-in books, A1 and A4 demand 1 coffee for £1, A7 the same for a point, A3 1 cotton, A10
2 coffee for £2, and A19 2 expansion points. The Cooked Books 1 to 3 cost 2, 3 and 4 for twice that.
"""

import pytest
from games.mombasa.table import BOOKKEEPERS, CAIRO, Table, move
from support import rules_for

from sim.games.mombasa import GAME
from sim.games.mombasa.books import refill_books
from sim.games.mombasa.state import NONE, Fate, Move, Phase, pair
from sim.kernel.bits import size


def with_points(points, **rules):
    """A bookkeeper that has not moved the ink jar."""
    table = Table(rules={"cards.bookkeeper.strength": points}, **rules).show("bookkeeper")
    return table.keep_books().do(Move.MOVE_INK_JAR, 0)


def stops(books, *cards, cash=0, **rules):
    table = Table(**rules).shelve(*books).show("bookkeeper", *cards)
    table.me.cash = cash
    return table.keep_books().details(Move.MOVE_INK_JAR)


def test_an_a_or_b_book_or_a_pound_costs_a_point_and_a_c_book_two():
    table = with_points(4)
    assert table.do(Move.TAKE_BOOK, 8).state.turn.points == 2
    table.do(Move.TAKE_BOOK, 4)
    assert table.details(Move.TAKE_BOOK) == [0, 1, 2, 3, 5, 6, 7]
    assert table.do(Move.TAKE_POUNDS).me.cash == 2


def test_books_are_laid_and_the_display_refilled_only_as_the_turn_ends():
    table = with_points(2)
    first, second = table.state.books[[0, 4]]
    table.state.coins[0] = 1
    table.do(Move.TAKE_BOOK, 0).do(Move.TAKE_BOOK, 4).do(Move.PLACE_BOOK, 3)
    assert table.state.books[0] == NONE
    table.do(Move.PLACE_BOOK, 15)
    assert table.me.shelves["book"][[3, 15]].tolist() == [first, second]
    assert table.rules.books["letter"][table.state.books[[0, 4]]].tolist() == [0, 1]
    assert (table.me.cash, table.state.coins[0]) == (2, 0)


def test_a_letter_that_has_run_out_is_not_refilled():
    table = with_points(1)
    table.state.supply[0] = 0
    assert table.do(Move.TAKE_BOOK, 0).do(Move.PLACE_BOOK, 2).state.books[0] == NONE


def test_an_a_book_goes_neither_on_a_crossed_space_nor_over_a_b_or_c_book():
    table = with_points(2).shelve("A1", "B1", "C1")
    table.do(Move.TAKE_BOOK, 0).do(Move.TAKE_BOOK, 4)
    assert table.details(Move.PLACE_BOOK) == [1, 4, 5, 6, 7]
    assert table.do(Move.PLACE_BOOK, 1).details(Move.PLACE_BOOK) == list(range(1, 16))


def test_an_a_book_with_no_legal_space_is_lost():
    table = with_points(1).shelve(*["B1"] * 7).do(Move.TAKE_BOOK, 0)
    assert table.moves() == [Move.PLACE_BOOK]
    assert table.do(Move.PLACE_BOOK).me.shelves[0].book == NONE


def test_each_book_is_checked_by_itself_and_the_first_that_fails_stops_the_jar():
    assert stops(["A10", "A1", "A10", "A3", "A1"], "coffee_2") == [0, 1, 2, 3]


def test_an_empty_space_blocks_the_way():
    assert stops(["A1", "", "A4"], "coffee_2") == [0, 1]


@pytest.mark.parametrize(
    ("book", "cards", "is_met"),
    [
        ("B23", ["cotton_2", "A5"], True),  # 4 of any one good.
        ("B23", ["cotton_2", "coffee_2"], False),
        ("C4", ["B1", "B7"], True),  # 3 coffee, and 3 more of any one good.
        ("C4", ["B1", "B4"], True),
        ("C4", ["B1", "B2"], True),
        ("C4", ["B1", "coffee_2"], False),
        ("C4", ["B4", "B7"], False),
        ("A24", [], False),  # A merchant or a second bookkeeper.
        ("A24", ["A9"], True),
        ("A24", ["bookkeeper tile"], True),
        ("A19", ["expansion_1", "seat_1"], True),
        ("A19", ["expansion_1"], False),
    ],
)
def test_the_rulebooks_examples_of_requirements(book, cards, is_met):
    assert stops([book], *cards) == [0] + [1] * is_met


def test_a_used_card_meets_no_requirement():
    table = Table().shelve("A1").show("coffee_1", "bookkeeper")
    table.goods(0).do(Move.BUY_NOTHING).do(Move.ADVANCE, CAIRO, 1)
    assert table.again().keep_books().details(Move.MOVE_INK_JAR) == [0]


def test_only_the_last_book_gives_its_reward_and_no_card_is_used_up():
    table = Table().shelve("A1", "A10", "A13").show("bookkeeper", "coffee_2")
    table.keep_books().do(Move.MOVE_INK_JAR, 2)
    assert (table.me.jar, table.me.cash, table.me.diamonds) == (2, 1 + 2, 0)
    assert table.names(table.me.face_up) == {"coffee_2"}


def test_no_move_gives_no_reward():
    table = Table().shelve(jar=1).show("bookkeeper", "coffee_2").keep_books()
    assert table.do(Move.MOVE_INK_JAR, 1).me.cash == 1


def test_one_book_may_be_turned_down_for_two_pounds_and_then_asks_and_gives_nothing():
    table = Table().shelve("A1", "A19", "A3").show("bookkeeper", "coffee_2")
    table.me.cash = 4
    assert table.keep_books().details(Move.FLIP_BOOK) == [1, 2, 3]
    assert table.do(Move.FLIP_BOOK, 2).moves() == [move(Move.MOVE_INK_JAR, n) for n in range(3)]
    assert table.do(Move.MOVE_INK_JAR, 2).me.cash == 2


def test_turning_a_book_down_needs_the_cash():
    assert not Table().show("bookkeeper").keep_books().details(Move.FLIP_BOOK)


def test_a_books_points_are_spent_apart_from_the_bookkeepers():
    table = Table().shelve("A7").show("bookkeeper tile", "coffee_1")
    table.keep_books("bookkeeper tile").do(Move.MOVE_INK_JAR, 1)
    for _ in range(2):
        assert table.details(Move.TAKE_BOOK) == list(range(8))
        table.do(Move.TAKE_POUNDS)
    assert (table.me.cash, table.state.to_move) == (3, 1)


@pytest.mark.parametrize(("cards", "pounds"), [(["B7", "B8"], 5), (["B7"], 2)])
def test_the_cotton_book_pays_the_cotton_less_one(cards, pounds):
    table = Table().shelve("B24").show("bookkeeper", *cards)
    assert table.keep_books().do(Move.MOVE_INK_JAR, 1).me.cash == 1 + pounds


def test_a_book_may_remove_two_posts_from_different_bases():
    table = Table().shelve("C4").show("bookkeeper", "B1", "B2")
    table.keep_books().do(Move.MOVE_INK_JAR, 1).do(Move.TAKE_POUNDS)
    table.do(Move.REMOVE_POST, 0, 0).do(Move.REMOVE_POST, 3, 2)
    assert (table.state.firms["in_base"].tolist(), table.state.to_move) == ([14, 15, 15, 14], 1)


def test_on_the_last_space_every_point_is_two_pounds():
    table = Table().shelve("A7", jar=14).show("bookkeeper", "coffee_1")
    table.keep_books().do(Move.MOVE_INK_JAR, 15)
    assert (table.me.cash, table.state.to_move) == (1 + 2 * (1 + 2), 1)


def test_three_cooked_books_join_each_of_a_and_b():
    assert [size(own) for own in rules_for(GAME, 4, {"cooked_books": True})[0].supply] == [
        27,
        27,
        24,
    ]


def test_a_cooked_book_costs_a_point_and_its_fate_is_noted():
    table = with_points(1, cooked_books=True)
    table.state.fates[:], table.state.books[0] = 0, NONE
    table.state.supply[0] = 1 << 24
    refill_books(table.state, table.rules, table.luck.table)
    assert table.state.fates[0] == Fate.SEEN
    table.do(Move.TAKE_COOKED_BOOK, 0).do(Move.PLACE_BOOK, 1)
    assert table.state.fates[0] == Fate.TAKEN
    table.me.cash = 2
    table.again().show("bookkeeper").keep_books().do(Move.MOVE_INK_JAR, 1)
    assert table.state.fates.tolist() == [Fate.ENTERED] + [Fate.UNSEEN] * 5


@pytest.mark.parametrize(("cash", "furthest"), [(1, 0), (2, 2), (4, 2), (5, 3)])
def test_every_cooked_book_entered_needs_its_cash_in_hand(cash, furthest):
    assert max(stops(["cooked_1", "A10", "cooked_2"], "coffee_2", cash=cash)) == furthest


def test_cooked_books_reached_or_passed_add_their_bonus_and_give_no_reward():
    table = Table().shelve("cooked_1", "A10", "cooked_2", "cooked_3").show("bookkeeper", "coffee_2")
    table.me.cash = 9
    table.keep_books().do(Move.MOVE_INK_JAR, 3)
    assert table.me.cash == 9 - 2 - 3
    assert table.scores()[0] == 4 + 10 + 4 + 6


@pytest.mark.parametrize(("face_down_scores", "bonus"), [(False, 0), (True, 8)])
def test_a_cooked_book_turned_down_costs_only_the_fee(face_down_scores, bonus):
    table = Table(face_down_scores=face_down_scores).shelve("cooked_3").show("bookkeeper")
    table.me.cash = 2
    table.keep_books().do(Move.FLIP_BOOK, 1).do(Move.MOVE_INK_JAR, 1)
    assert (table.me.cash, table.scores()[0]) == (0, bonus)


def test_a_cooked_book_scores_nothing_once_covered_or_if_laid_behind_the_jar():
    table = Table().shelve("cooked_1").show("bookkeeper")
    table.me.cash, table.state.books[0] = 2, table.book("cooked_2")
    assert table.keep_books().do(Move.MOVE_INK_JAR, 1).scores()[0] == 4
    table.do(Move.TAKE_COOKED_BOOK, 0).do(Move.TAKE_POUNDS).do(Move.PLACE_BOOK, 1)
    assert table.scores()[0] == 1


@pytest.mark.parametrize(
    ("cards", "pounds"),
    [
        (["bookkeeper"], 2),
        (["bookkeeper", "bookkeeper tile"], 5),
        (["bookkeeper", "A8", "B13"], 9),
        (["bookkeeper", "A8", "B13", "bookkeeper tile"], 9),
    ],
)
def test_the_bookkeeper_majority_pays_2_5_or_9_and_uses_none_up(cards, pounds):
    table = Table(bookkeeper_majority=True).show(*cards)
    table.play(move(Move.BOOKKEEPER_MAJORITY, max(table.details(Move.BOOKKEEPER_MAJORITY))))
    assert (table.me.cash, size(table.me.face_up)) == (1 + pounds, len(cards))
    assert not table.again().details(Move.BOOKKEEPER_MAJORITY)


def test_the_bookkeeper_majority_counts_cards_not_points_and_a_tie_will_do():
    table = Table(bookkeeper_majority=True).show("bookkeeper tile").show("C10", seat=1)
    assert table.details(Move.BOOKKEEPER_MAJORITY) == [pair(BOOKKEEPERS, 0)]
    assert not table.show("C10", "A8", seat=1).details(Move.BOOKKEEPER_MAJORITY)


def test_the_bookkeeper_majority_needs_the_expansion_and_a_face_up_bookkeeper():
    assert not Table().show("bookkeeper").details(Move.BOOKKEEPER_MAJORITY)
    table = with_points(1, bookkeeper_majority=True).do(Move.TAKE_POUNDS).again()
    assert table.state.phase == Phase.ACTING
    assert not table.details(Move.BOOKKEEPER_MAJORITY)
