"""A position of Mombasa, and the questions that rules and bots alike ask of it.

Cards, regions, slots and bonus spaces are held in sets, as in `sim.kernel.bits`. Each player has
their own copy of a starting card, under the same number.
"""

from enum import IntEnum
from typing import Annotated

from sim.games.mombasa.rules import (
    COLUMNS,
    COMPANIES,
    COOKED,
    FIRST_COOKED,
    FIRST_STARTING,
    LETTERS,
    MOST_SPACES,
    PLACES,
    SIDES,
    TALLY_BITS,
    TIERS,
    Ability,
    Book,
    Borders,
    Kind,
    Rules,
    Tile,
)
from sim.kernel import BaseState, Rng, below
from sim.kernel.bits import lowest, size, without_lowest

SEATS, SLOTS = 4, 5
FIRST_SLOTS, DIAMOND_SLOT, BOOK_SLOT = 0b111, 3, 4
NONE = -1  # In the place of a card, a book or a seat.
SECOND = 64  # A move with two details holds `first + SECOND * second`.
TOP_BITS = sum(1 << TALLY_BITS * (kind + 1) - 1 for kind in range(Kind.SHARE))  # Of each total.


class Move(IntEnum):
    KEEP_STARTING_TILE = 0  # With the tile.
    PLAN = 1  # With the card for the next slot.
    LEAVE_SLOT_EMPTY = 2
    # A turn is one of these,
    USE_GOODS = 3  # With the set of slots.
    EXPAND = 4  # With the company.
    USE_BOOKKEEPER = 5  # With the card.
    USE_MERCHANT = 6  # With the card.
    FIRST_PLAYER_SPACE = 7
    BUYING_SPACE = 8
    DISCARD_SPACE = 9
    MAJORITY = 10  # With the kind of card and the tier.
    BOOKKEEPER_MAJORITY = 11  # The same.
    RESERVE_TILE = 12  # With the tile.
    TRACK_SPACE = 13  # With the company, and `markers.offer_of` a level and an option.
    END_PHASE = 14  # With the slot whose deck is picked up.
    # perhaps after this,
    ADD_GOODS_TILE = 15  # With the slot.
    # and leads to these.
    BUY_CARD = 16  # With its place.
    BUY_NOTHING = 17
    DISCARD = 18  # With the card.
    ADVANCE = 19  # With the company and the steps.
    PAY_TOLL = 20
    STOP_AT_TOLL = 21
    ENTER_REGION = 22  # With the region.
    STOP_EXPANDING = 23
    SEND_POST = 24  # With the company and the column, as are the next two.
    RETURN_POST = 25
    REMOVE_POST = 26
    FLIP_BOOK = 27  # With its space.
    MOVE_INK_JAR = 28  # With the space on which it stops.
    TAKE_BOOK = 29  # With its place.
    TAKE_COOKED_BOOK = 30  # The same.
    TAKE_POUNDS = 31  # For all the points that are left.
    PLACE_BOOK = 32  # With the space, or 0 for a book that may go nowhere.


class Phase(IntEnum):
    STARTING = 0
    PLANNING = 1
    ACTING = 2
    BUYING = 3
    DISCARDING = 4
    EXPANDING = 5
    SENDING = 6
    INKING = 7
    SPENDING = 8
    AT_TOLL = 9
    ADVANCING = 10
    REMOVING = 11
    RETURNING = 12
    PLACING = 13
    SETTLING = 14  # Only within a move: see `turns.settle`.


class Space(IntEnum):
    """Bonus spaces. The last three each begin a run: by kind, by tile, by company and level."""

    FIRST_PLAYER = 0
    BUYING = 1
    DISCARD = 2
    MAJORITY = 3
    TILE = 8
    TRACK = 12


class Fate(IntEnum):
    """How far a Cooked Book got."""

    UNSEEN = 0
    SEEN = 1
    TAKEN = 2
    ENTERED = 3


class Ledger:
    """What the report counts. No rule reads it."""

    cards_bought: int
    books_taken: int
    books_flipped: int
    cooked_taken: int
    cooked_paid: int
    bookkeeper_majorities: Annotated[list[int], TIERS]


class Shelf:
    """A space of the bookkeeping track."""

    book: int
    is_face_down: bool
    bonus: int  # What a Cooked Book scores, once the ink jar has entered it.


class Player:
    cash: int
    tiles_dealt: int  # Starting tiles. These and the one kept are hidden until all have chosen.
    tile_kept: int
    is_done: bool  # With choosing that tile, with planning, or with this round's actions.

    hand: int  # A planned card stays here until all are revealed.
    resting: Annotated[list[int], SLOTS]
    slots: Annotated[list[int], SLOTS]  # Hidden while planning.
    to_plan: int  # The slots that are still to be decided.
    face_up: int  # Bonus tiles that count as cards included.
    has_goods_tile: bool  # And has yet to place it.
    boosted: int  # The set of the card on which it lies.
    showing: int  # A tally of the face-up cards.

    markers_placed: int
    spaces: int  # Where they are.
    steps: Annotated[list[int], COMPANIES]
    card_shares: Annotated[list[int], COMPANIES + 1]  # The last counts cards with no share.
    level: Annotated[list[int], SIDES]  # Of each ability, as the turn began.
    diamonds: int
    jar: int
    shelves: Annotated[list[Shelf], MOST_SPACES + 1]  # From 1. The ink jar starts at 0.
    ledger: Ledger


class Firm:
    """A company in play."""

    side: int  # Of its track.
    posts: Annotated[list[int], COLUMNS]
    cleared: Annotated[list[int], COLUMNS]  # 1 once a column's last space is uncovered for good.
    in_base: int
    removed: int
    value: int
    regions: int
    mines: int
    borders: Borders  # Of its base and its regions.


class Turn:
    """What the player to move has still to use or settle."""

    units: int
    discount: int
    pays_cash: bool
    must_buy: bool
    premium: int
    may_discard: int
    company: int  # That is expanding, or at whose toll the player stands.
    expansion: int
    ousted: Annotated[list[int], COMPANIES]
    steps: Annotated[list[int], COMPANIES]
    removals: int
    bookkeeper: int
    has_flipped: bool
    points: int
    later_points: int  # A bookkeeper's own, which cannot be pooled with a book's.
    books: Annotated[list[int], PLACES]
    books_taken: int
    books_placed: int


class State(BaseState):
    phase: Phase
    start_player: int
    is_opening_turn: bool
    turn: Turn
    players: Annotated[list[Player], SEATS]
    firms: Annotated[list[Firm], COMPANIES]
    occupied: int  # Regions.
    blocked: int  # Bonus spaces.

    stack: int
    discards: int  # Without the starting cards.
    cards: Annotated[list[int], PLACES]
    supply: Annotated[list[int], LETTERS]
    books: Annotated[list[int], PLACES]
    coins: Annotated[list[int], PLACES]
    fates: Annotated[list[Fate], COOKED]


def pair(first: int, second: int) -> int:
    return first + SECOND * second


def first_of(detail: int) -> int:
    return detail & SECOND - 1


def second_of(detail: int) -> int:
    return detail // SECOND


def any_of(rng: Rng, members: int) -> int:
    for _ in range(below(rng, size(members))):
        members = without_lowest(members)
    return lowest(members)


def tally_for(kind: int, count: int) -> int:
    return count << TALLY_BITS * kind


def count_in(tally: int, kind: int) -> int:
    return tally >> TALLY_BITS * kind & (1 << TALLY_BITS) - 1


def units_in(tally: int) -> int:
    return (
        count_in(tally, Kind.COFFEE) + count_in(tally, Kind.BANANAS) + count_in(tally, Kind.COTTON)
    )


def card_tally(rules: Rules, player: Player, card: int) -> int:
    """With the goods tile, and the second cotton ability."""
    kind = rules.cards[card].kind
    more = (player.boosted >> card & 1) * rules.bonus_tiles[Tile.GOODS].strength
    more += kind == Kind.COTTON and player.level[Ability.COTTON] == 2
    return rules.cards[card].tally + tally_for(kind, more)


def with_expansion_ability(player: Player, tally: int) -> int:
    more = player.level[Ability.EXPANSION] if count_in(tally, Kind.EXPANSION) else 0
    return tally + tally_for(Kind.EXPANSION, more)


def tally_of(rules: Rules, player: Player, cards: int) -> int:
    tally = 0
    while cards:
        tally += card_tally(rules, player, lowest(cards))
        cards = without_lowest(cards)
    return tally


def meets(book: Book, tally: int) -> bool:
    """The tally includes the bookkeeper in use. A total that falls short loses its top bit."""
    spare = ((tally | TOP_BITS) - book.tally) ^ TOP_BITS
    most = max(count_in(spare, Kind.COFFEE), count_in(spare, Kind.BANANAS))
    most = max(most, count_in(spare, Kind.COTTON))
    staff = count_in(tally, Kind.MERCHANT) + max(count_in(tally, Kind.BOOKKEEPER) - 1, 0)
    return (spare & TOP_BITS == 0) & (most >= book.any_good) & (staff >= book.staff)


def is_cooked(book: int) -> bool:
    return FIRST_COOKED <= book < FIRST_STARTING


def open_slots(rules: Rules, player: Player) -> int:
    by_diamonds = 1 << DIAMOND_SLOT if player.diamonds >= rules.diamond_slot_at else 0
    return FIRST_SLOTS | by_diamonds | (1 << BOOK_SLOT if player.jar >= rules.book_slot_at else 0)


def markers_left(rules: Rules, player: Player) -> int:
    return rules.markers_each + player.level[Ability.MARKERS] - player.markers_placed


def cards_owned(player: Player) -> int:
    cards = player.hand
    for slot in range(SLOTS):
        cards |= player.resting[slot] | (1 << player.slots[slot] if player.slots[slot] >= 0 else 0)
    return cards


def price_of(state: State, rules: Rules, place: int, discount: int) -> int:
    return max(rules.cards[state.cards[place]].crates + rules.surcharge[place] - discount, 0)


def shares_of(state: State, rules: Rules, player: Player, company: int) -> int:
    track = rules.tracks[state.firms[company].side]
    return track.shares.value[player.steps[company]] + player.card_shares[company]


def gain_diamonds(rules: Rules, player: Player, steps: int) -> None:
    moved = min(steps, rules.diamond_scale.length - player.diamonds)
    player.diamonds += moved
    player.cash += (steps - moved) * rules.overflow
