"""Bookkeeping: spending points, placing books and moving the ink jar, over Cooked Books too."""

from sim.games.mombasa.cards import turn_down
from sim.games.mombasa.rules import (
    BOOKS_A_LETTER,
    FIRST_COOKED,
    GOODS,
    PLACES,
    Book,
    Letter,
    Rules,
)
from sim.games.mombasa.state import (
    NONE,
    Fate,
    Move,
    Phase,
    Player,
    State,
    any_of,
    count_in,
    gain_diamonds,
    is_cooked,
    meets,
)
from sim.kernel import Moves, Rng, move_of, offer, offer_if
from sim.kernel.bits import only


def note_fate(state: State, book: int, fate: Fate) -> None:
    if is_cooked(book):
        state.fates[book - FIRST_COOKED] = fate


def refill_books(state: State, rules: Rules, rng: Rng) -> None:
    for place in range(PLACES):
        letter = place // BOOKS_A_LETTER
        if state.books[place] == NONE and state.supply[letter]:
            drawn = any_of(rng, state.supply[letter])
            state.supply[letter] ^= only(drawn)
            state.books[place] = rules.lettered[letter][drawn]
            note_fate(state, state.books[place], Fate.SEEN)


def points_for(rules: Rules, place: int) -> int:
    return rules.c_book_points if place >= Letter.C * BOOKS_A_LETTER else 1


def has_points_to_spend(state: State, rules: Rules) -> bool:
    """With the ink jar on the last space, points can only be taken as pounds."""
    player, turn = state.players[state.to_move], state.turn
    if player.jar == rules.book_scale.length:
        player.cash += (turn.points + turn.later_points) * rules.overflow
        turn.points = turn.later_points = 0
    if turn.points == 0:
        turn.points, turn.later_points = turn.later_points, 0
    return turn.points > 0


def list_books(state: State, rules: Rules, moves: Moves) -> None:
    offer(moves, Move.TAKE_POUNDS)
    for place in range(PLACES):
        book = state.books[place]
        kind = Move.TAKE_COOKED_BOOK if is_cooked(book) else Move.TAKE_BOOK
        can_pay = points_for(rules, place) <= state.turn.points
        offer_if(book != NONE and can_pay, moves, move_of(kind, place))


def take_book(state: State, rules: Rules, place: int) -> None:
    player, turn, book = state.players[state.to_move], state.turn, state.books[place]
    turn.points -= points_for(rules, place)
    turn.books[turn.books_taken] = book
    turn.books_taken += 1
    player.cash += state.coins[place]
    state.books[place], state.coins[place] = NONE, 0
    player.ledger.books_taken += 1
    player.ledger.cooked_taken += is_cooked(book)
    note_fate(state, book, Fate.TAKEN)


def may_place(rules: Rules, player: Player, book: int, space: int) -> bool:
    """An A book may neither go on a crossed-out space nor cover a B or C book."""
    if rules.books[book].letter != Letter.A:
        return True
    under = player.shelves[space].book
    if under == NONE:
        return rules.book_track[space - 1].takes_a != 0
    return rules.books[under].letter == Letter.A


def list_shelves(state: State, rules: Rules, moves: Moves) -> None:
    player, book = state.players[state.to_move], state.turn.books[state.turn.books_placed]
    for space in range(1, rules.book_scale.length + 1):
        offer_if(may_place(rules, player, book, space), moves, move_of(Move.PLACE_BOOK, space))
    offer_if(moves.count == 0, moves, Move.PLACE_BOOK)


def place_book(state: State, space: int) -> None:
    """Ruling: a book laid where the ink jar has already been is never entered."""
    player, turn = state.players[state.to_move], state.turn
    if space:
        shelf = player.shelves[space]
        shelf.book, shelf.is_face_down, shelf.bonus = turn.books[turn.books_placed], False, 0
    turn.books_placed += 1


def list_entries(state: State, rules: Rules, moves: Moves) -> None:
    """The books that may be turned face down, and the spaces on which the ink jar may stop."""
    player = state.players[state.to_move]
    ahead, cash = range(player.jar + 1, rules.book_scale.length + 1), player.cash
    if not state.turn.has_flipped and cash >= rules.flip_fee:
        for space in ahead:
            shelf = player.shelves[space]
            is_face_up = shelf.book != NONE and not shelf.is_face_down
            offer_if(is_face_up, moves, move_of(Move.FLIP_BOOK, space))
    offer(moves, move_of(Move.MOVE_INK_JAR, player.jar))
    for space in ahead:
        shelf = player.shelves[space]
        if shelf.book == NONE:
            return
        if not shelf.is_face_down:
            book = rules.books[shelf.book]
            if book.cost > cash or not meets(book, player.showing):
                return
            cash -= book.cost
        offer(moves, move_of(Move.MOVE_INK_JAR, space))


def flip_book(state: State, rules: Rules, space: int) -> None:
    player = state.players[state.to_move]
    player.cash -= rules.flip_fee
    player.shelves[space].is_face_down = state.turn.has_flipped = True
    player.ledger.books_flipped += 1
    state.phase = Phase.INKING


def pounds_from(book: Book, tally: int) -> int:
    return book.pounds + (max(count_in(tally, book.sells) - 1, 0) if book.sells < GOODS else 0)


def move_ink_jar(state: State, rules: Rules, stop: int) -> None:
    """Only the book on which it stops gives its reward. Then come the bookkeeper's own points."""
    player, turn = state.players[state.to_move], state.turn
    for space in range(player.jar + 1, stop + 1):
        shelf = player.shelves[space]
        book = rules.books[shelf.book]
        if rules.face_down_scores or not shelf.is_face_down:
            shelf.bonus = book.bonus
            note_fate(state, shelf.book, Fate.ENTERED)
        if not shelf.is_face_down:
            player.cash -= book.cost
            player.ledger.cooked_paid += book.cost
            if space == stop:
                player.cash += pounds_from(book, player.showing)
                gain_diamonds(rules, player, book.diamonds)
                turn.points, turn.removals = book.points, book.posts
    player.jar = stop
    turn.later_points = rules.cards[turn.bookkeeper].strength
    turn_down(player, rules, turn.bookkeeper)


def cooked_bonus(player: Player) -> int:
    bonus = 0
    for space in range(1, player.jar + 1):
        bonus += player.shelves[space].bonus
    return bonus
