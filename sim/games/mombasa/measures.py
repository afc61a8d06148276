"""What is noted of a game: its own columns and figures, and the cards and tiles that were taken."""

from enum import IntEnum

from sim.games.mombasa.books import cooked_bonus, points_for
from sim.games.mombasa.rounds import book_score, share_score
from sim.games.mombasa.rules import COMPANIES, COOKED, FIRST_COOKED, PLACES, Kind, Rules
from sim.games.mombasa.state import (
    NONE,
    Fate,
    Move,
    Phase,
    State,
    cards_owned,
    is_cooked,
    price_of,
)
from sim.kernel import Breakdown, Trace, column, detail_of, kind_of
from sim.kernel.bits import size

ITEMS_NOTE = (
    "A card is offered whenever a player who is buying could pay for it, and a Cooked Book "
    "whenever a player has a bookkeeping point to spend while it is on display."
)
FIGURES = (
    Breakdown(
        "Wins by the larger of a player's two tracks",
        by="better_track",
        of="win",
        note="An association. Both tracks' values are stand-ins.",
    ),
    Breakdown(
        "Wins by the bookkeepers owned at the end",
        by="bookkeepers",
        of="win",
        note="An association: the bots that buy bookkeepers differ in other ways too.",
    ),
    Breakdown("What each bot scores for books", by="bot", of="book_score"),
    Breakdown("What each bot scores for diamonds", by="bot", of="diamond_score"),
    Breakdown("What each bot scores for shares", by="bot", of="share_score"),
)


class BetterTrack(IntEnum):
    NEITHER = 0
    BOOKS = 1
    DIAMONDS = 2


class GameColumns:
    lowest_value: int = column("The cheapest company's share value")
    highest_value: int = column("The dearest company's share value")
    cooked_1: Fate = column("How far the first Cooked Book got")
    cooked_2: Fate = column("How far the second got")
    cooked_3: Fate = column("How far the third got")
    cooked_4: Fate = column("How far the fourth got")
    cooked_5: Fate = column("How far the fifth got")
    cooked_6: Fate = column("How far the sixth got")


class SeatColumns:
    cash: int = column("Cash at the end")
    share_score: int = column("Pounds for shares")
    diamond_score: int = column("Pounds for diamonds")
    book_score: int = column("Pounds for books, Cooked Books included")
    better_track: BetterTrack = column("The track that scored more")
    cards_bought: int = column("Cards bought")
    bookkeepers: int = column("Bookkeepers owned at the end")
    books_taken: int = column("Books taken")
    books_entered: int = column("Books entered")
    books_flipped: int = column("Books turned face down")
    cooked_taken: int = column("Cooked Books taken")
    cooked_paid: int = column("Pounds paid for Cooked Books")
    cooked_bonus: int = column("Pounds scored for Cooked Books")
    majority_1: int = column("Bookkeeper majorities at the first tier")
    majority_2: int = column("Bookkeeper majorities at the second tier")
    majority_3: int = column("Bookkeeper majorities at the third tier")


def measure_game(state: State, rules: Rules, row: GameColumns) -> None:
    row.lowest_value = row.highest_value = state.firms[0].value
    for company in range(COMPANIES):
        row.lowest_value = min(row.lowest_value, state.firms[company].value)
        row.highest_value = max(row.highest_value, state.firms[company].value)
    row.cooked_1, row.cooked_2, row.cooked_3 = state.fates[0], state.fates[1], state.fates[2]
    row.cooked_4, row.cooked_5, row.cooked_6 = state.fates[3], state.fates[4], state.fates[5]


def measure_seat(state: State, rules: Rules, seat: int, row: SeatColumns) -> None:
    player = state.players[seat]
    ledger, claims = player.ledger, player.ledger.bookkeeper_majorities
    row.cash, row.share_score = player.cash, share_score(state, rules, player)
    row.diamond_score = rules.diamond_scale.value[player.diamonds]
    row.book_score = book_score(rules, player)
    row.better_track = BetterTrack.NEITHER
    if row.book_score != row.diamond_score:
        is_books = row.book_score > row.diamond_score
        row.better_track = BetterTrack.BOOKS if is_books else BetterTrack.DIAMONDS
    row.cards_bought = ledger.cards_bought
    row.bookkeepers = size(cards_owned(player) & rules.of_kind[Kind.BOOKKEEPER])
    row.books_taken, row.books_entered = ledger.books_taken, player.jar
    row.books_flipped, row.cooked_taken = ledger.books_flipped, ledger.cooked_taken
    row.cooked_paid, row.cooked_bonus = ledger.cooked_paid, cooked_bonus(player)
    row.majority_1, row.majority_2, row.majority_3 = claims[0], claims[1], claims[2]


def items(rules: Rules) -> list[str]:
    """The Cooked Books, and then the cards."""
    cards = rules.cards[: rules.cards_count]
    named = [f"{card.name} ({Kind(card.kind).name.lower()} {card.strength})" for card in cards]
    return [*(str(tile.name) for tile in rules.cooked), *named]


def watch(state: State, rules: Rules, move: int, trace: Trace) -> None:
    """Sees each move just before it is played."""
    picks, turn = trace.picks[state.to_move], state.turn
    if state.phase == Phase.BUYING:
        means = state.players[state.to_move].cash if turn.pays_cash else turn.units
        for place in range(PLACES):
            if state.cards[place] != NONE and price_of(state, rules, place, turn.discount) <= means:
                picks[COOKED + state.cards[place]].offered += 1
        if kind_of(move) == Move.BUY_CARD:
            picks[COOKED + state.cards[detail_of(move)]].taken += 1
    elif state.phase == Phase.SPENDING:
        for place in range(PLACES):
            if is_cooked(state.books[place]) and points_for(rules, place) <= turn.points:
                picks[state.books[place] - FIRST_COOKED].offered += 1
        if kind_of(move) == Move.TAKE_COOKED_BOOK:
            picks[state.books[detail_of(move)] - FIRST_COOKED].taken += 1
