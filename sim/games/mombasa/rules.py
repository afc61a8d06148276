"""Mombasa's numbers, rulings and components, with those of Cooked Books. Money is in pounds."""

from enum import IntEnum
from pathlib import Path
from typing import Annotated

from sim.kernel import BaseRules, column, printed, ruling, stand_in

DATA = Path(__file__).parent / "data"
ROUNDS = 7
GOODS, COMPANIES, SIDES = 3, 4, 8
COMPANY_NAMES = "mombasa", "cape_town", "saint_louis", "cairo"
COLUMNS, POSTS_A_COLUMN = 3, 5  # Of a company's base.
ROWS, PLACES = 4, 12  # Of the card display, whose places count down each column, from the right.
LETTERS, BOOKS_A_LETTER = 3, 4  # Of the book display, which also has 12 places.
PILES, TIERS, TILES, COOKED = 5, 3, 4, 6
MOST_REGIONS, MOST_STEPS, MOST_SPACES, MOST_SHARES, MOST_STARTING = 40, 40, 20, 10, 12

# `derive` puts the bonus tiles after the cards, and the Cooked and starting books after the books.
FIRST_TILE, MOST_CARDS = 59, 63
FIRST_COOKED = 96
FIRST_STARTING = FIRST_COOKED + COOKED
MOST_BOOKS = FIRST_STARTING + MOST_STARTING

TALLY_BITS = 10  # A tally is one number that holds a total for each kind of card.


class Kind(IntEnum):
    COFFEE = 0
    BANANAS = 1
    COTTON = 2
    EXPANSION = 3
    BOOKKEEPER = 4
    MERCHANT = 5
    SHARE = 6


class Good(IntEnum):
    COFFEE = 0
    BANANAS = 1
    COTTON = 2
    NONE = 3


class Company(IntEnum):
    MOMBASA = 0
    CAPE_TOWN = 1
    SAINT_LOUIS = 2
    CAIRO = 3
    NONE = 4


class Pile(IntEnum):
    A = 0
    B = 1
    C = 2
    D = 3
    E = 4
    START = 5  # Everyone has one.
    SEAT = 6  # One for each seat, in order.


class Letter(IntEnum):
    A = 0
    B = 1
    C = 2


class Tile(IntEnum):
    EXPANSION = 0
    BOOKKEEPER = 1
    MERCHANT = 2
    GOODS = 3


class Ability(IntEnum):
    """Of a company track, at its first / second special space. The last four are bonus spaces."""

    EXPANSION = 0  # 1 / 2 more expansion points.
    MARKERS = 1  # 1 / 2 more bonus markers.
    BANANAS = 2  # A card costs 1 less in bananas / in any goods, which may be mixed.
    COTTON = 3  # A card costs 1 less in cotton / each cotton card is worth 1 more.
    LEDGER = 4  # Bookkeeping points and diamond steps: 1 and 2, or 2 and 1 / 2 and 2.
    MARKET = 5  # 1 diamond step and a card for pounds / 2 steps, and the card at 1 less.
    RESALE = 6  # Discard a card for its crates and 3 / a coffee card for its crates and 8.
    LOBBY = 7  # 2 steps on two / on all three of the other tracks.


class Card:
    name: str
    pile: Pile = column("Where it starts")
    kind: Kind = column("What it is")
    strength: int = column("Its units, expansion points, bookkeeping points or diamond steps", 0, 6)
    crates: int = column("Its crate value", 0, 12)
    share: Company = column("The company of which it shows a share")
    mines_of: Company = column("The company whose mines a merchant counts")
    pounds: int = column("What a merchant pays", 0, 20)
    tally: int  # Derived: what it adds to an action area.


class Reward:
    pounds: int = column("Pounds gained", 0, 40)
    diamonds: int = column("Diamond steps gained", 0, 10)
    points: int = column("Bookkeeping points gained", 0, 6)


class Entry(Reward):
    """What a book demands and gives."""

    demands: Annotated[list[int], 4] = column(
        "Units or expansion points needed",
        0,
        12,
        headers=("coffee", "bananas", "cotton", "expansion"),
    )
    any_good: int = column("Further units of any one good needed", 0, 12)
    staff: int = column("Merchants or further bookkeepers needed", 0, 2)
    posts: int = column("Posts removed from bases", 0, 3)
    sells: Good = column("A good whose face-up units, less one, it pays in pounds")


class Book(Entry):
    name: str
    letter: Letter = column("The letter on its back")
    tally: int  # Derived: its `demands`.
    cost: int  # Derived, like `bonus`: 0 but for a Cooked Book.
    bonus: int


class CookedBook:
    name: str
    letter: Letter = column("The letter on its back")
    cost: int = column("Pounds to enter it", 0, 30)
    bonus: int = column("What it scores once entered", 0, 60)


class StartingTile(Entry):
    name: str
    resting: Annotated[list[int], 3] = column(
        "A starting card that begins at rest, by its row in cards",
        1,
        FIRST_TILE,
        headers=("resting_1", "resting_2", "resting_3"),
    )
    steps: Annotated[list[int], COMPANIES] = column("Its head start", 0, 5, headers=COMPANY_NAMES)
    head_start_diamonds: int = column("Its head start in diamond steps", 0, 5)


class Region(Reward):
    name: str
    steps: int = column("Steps gained on the expanding company's track", 0, 6)
    mines: int = column("Mine icons", 0, 4)
    to_base: Annotated[list[int], COMPANIES] = column(
        "The lines of its border with a base, or 0", 0, 2, headers=COMPANY_NAMES
    )


class Border:
    name: str
    between: Annotated[list[int], 2] = column(
        "A region, by its row in regions", 1, MOST_REGIONS, headers=("one", "other")
    )
    lines: int = column("1 for a single line, 2 for a double", 1, 2)


class Borders:
    """The regions that lie over a single line, and over a double one."""

    single: int
    double: int


class BaseColumn:
    name: str
    coins: Annotated[list[int], POSTS_A_COLUMN] = column(
        "Coins on each space, from the front", 0, 5, headers=tuple(f"coins_{n}" for n in "12345")
    )
    shown: Annotated[list[int], POSTS_A_COLUMN + 1]  # Derived: the coins on so many front spaces.


class Scale:
    """What a track is worth at each space. `pro_rata` also counts the way to the next value."""

    length: int
    value: Annotated[list[int], MOST_STEPS + 1]
    pro_rata: Annotated[list[float], MOST_STEPS + 1]


class Track:
    name: str
    ability: Ability = column("What its special spaces unlock")
    length: int = column("Its last space", 1, MOST_STEPS)
    toll_at: Annotated[list[int], 2] = column(
        "The space just past a toll, or 0", 0, MOST_STEPS, headers=("toll_1_at", "toll_2_at")
    )
    toll: Annotated[list[int], 2] = column("Pounds to cross", 0, 20, headers=("toll_1", "toll_2"))
    special_at: Annotated[list[int], 2] = column(
        "A special space", 1, MOST_STEPS, headers=("special_1_at", "special_2_at")
    )
    special: Annotated[list[int], 2] = column(
        "Pounds that it pays", 0, 10, headers=("special_1", "special_2")
    )
    fee: Annotated[list[int], 2] = column(
        "Pounds to use its bonus space", 0, 10, headers=("fee_1", "fee_2")
    )
    share_at: Annotated[list[int], MOST_SHARES] = column(
        "The space that gives so many shares, or 0",
        0,
        MOST_STEPS,
        headers=tuple(f"share_{n + 1}_at" for n in range(MOST_SHARES)),
    )
    # Derived, for each space.
    shares: Scale
    levels: Scale  # Of its ability.
    tolls: Annotated[list[int], MOST_STEPS + 1]  # All that is paid on the way there.
    free_until: Annotated[list[int], MOST_STEPS + 1]  # The last space before a toll, or of all.


class DiamondSpace:
    name: str
    value: int = column("The pounds printed there, or 0", 0, 200)


class BookSpace(DiamondSpace):
    takes_a: bool = column("Whether an A book may go there while it is empty")


class DisplayRow:
    name: str
    crates: Annotated[list[int], 3] = column(
        "Added to a card's price", 0, 3, headers=("right", "middle", "left")
    )


class RoundCoins:
    name: str
    coins: Annotated[list[int], 3] = column(
        "Coins for the book display", 0, 2, headers=("two_players", "three_players", "four_players")
    )


class BonusTile:
    name: str
    strength: int = column("Its points, steps or units", 0, 6)
    fee: int = column("Pounds to reserve it", 0, 10)


class Tier(Reward):
    name: str
    needs: int = column("The least total", 1, 15)
    company: Company = column("The track on which it gives steps")
    steps: int = column("Steps gained", 0, 10)
    posts: int = column("Posts removed from bases", 0, 3)


class Rules(BaseRules):
    cooked_books: bool = printed(False, "Cooked Books: the six tiles join the book supply")
    bookkeeper_majority: bool = printed(False, "Cooked Books: the fifth majority space is in play")
    first_game: bool = printed(False, "Tracks A1 to D1 in order, and a fixed starting tile a seat")
    rounds: int = printed(ROUNDS, "Rounds in a game", 1, ROUNDS)
    starting_cash: int = printed(1, "Pounds to start with", 0, 50)
    markers: int = printed(2, "Bonus markers each, with three or four players", 0, 5)
    markers_for_two: int = printed(3, "Bonus markers each, with two players", 0, 5)
    buying_fee: int = printed(1, "Pounds to use the space that buys a card", 0, 10)
    discard_premium: int = printed(2, "What a discarded card pays beyond its crates", 0, 10)
    resale_premium: int = printed(3, "The same, on a track's first bonus space", 0, 20)
    coffee_premium: int = printed(8, "The same, for coffee on its second", 0, 20)
    lobby_steps: int = printed(2, "Steps that track D2's bonus spaces give on each track", 0, 6)
    first_player_points: int = printed(1, "Bookkeeping points for taking the lead", 0, 6)
    c_book_points: int = printed(2, "Bookkeeping points for a C book. The others cost 1", 1, 6)
    flip_fee: int = printed(2, "Pounds to turn a book face down", 0, 20)
    overflow: int = printed(2, "Pounds for a step or point once its track is finished", 0, 10)
    mines_a_step: int = printed(2, "Mines that give a merchant one more step", 1, 10)
    round_coins: Annotated[list[RoundCoins], ROUNDS - 1] = printed(
        DATA / "round-coins.csv", "The coins that go to the book display before rounds 2 to 7"
    )
    bookkeeper_tiers: Annotated[list[Tier], TIERS] = printed(
        DATA / "bookkeeper-majority.csv", "What the bookkeeper majority pays"
    )

    face_down_scores: bool = ruling(
        False,
        "A Cooked Book that is turned face down, and so costs nothing, still scores its bonus",
    )

    cooked: Annotated[list[CookedBook], COOKED] = stand_in(
        DATA / "cooked-books-stand-in.csv",
        "The six Cooked Books. No cost or bonus is known",
        unused_if=("cooked_books", False),
    )
    cards: Annotated[list[Card], MOST_CARDS] = stand_in(
        DATA / "cards-stand-in.csv",
        "The action cards. Only their kinds and the piles' sizes are known",
    )
    cards_count: int
    books: Annotated[list[Book], MOST_BOOKS] = stand_in(
        DATA / "books-stand-in.csv", "The 72 books. Only the kinds of demand and reward are known"
    )
    books_count: int
    starting_tiles: Annotated[list[StartingTile], MOST_STARTING] = stand_in(
        DATA / "starting-tiles-stand-in.csv", "The starting tiles, each with its book"
    )
    starting_tiles_count: int
    regions: Annotated[list[Region], MOST_REGIONS] = stand_in(
        DATA / "regions-stand-in.csv", "The map: 24 regions, of which two are enclaves"
    )
    regions_count: int
    borders: Annotated[list[Border], 3 * MOST_REGIONS] = stand_in(
        DATA / "borders-stand-in.csv", "The borders between the regions"
    )
    borders_count: int
    bases: Annotated[list[BaseColumn], COMPANIES * COLUMNS] = stand_in(
        DATA / "bases-stand-in.csv", "The coins in the bases. Each column's last 2 are printed"
    )
    tracks: Annotated[list[Track], SIDES] = stand_in(
        DATA / "tracks-stand-in.csv", "The company tracks. Their abilities are printed"
    )
    book_track: Annotated[list[BookSpace], MOST_SPACES] = stand_in(
        DATA / "book-track-stand-in.csv", "The bookkeeping track, with values from Skymines"
    )
    book_track_count: int
    diamond_track: Annotated[list[DiamondSpace], MOST_STEPS] = stand_in(
        DATA / "diamond-track-stand-in.csv", "The diamond track, with values from Skymines"
    )
    diamond_track_count: int
    book_slot_at: int = stand_in(4, "The book that unlocks an action slot", 1, MOST_SPACES)
    diamond_slot_at: int = stand_in(8, "The diamond step that unlocks one", 1, MOST_STEPS)
    surcharges: Annotated[list[DisplayRow], ROWS] = stand_in(
        DATA / "surcharges-stand-in.csv", "The crates beside the card display's spaces"
    )
    majorities: Annotated[list[Tier], 4 * TIERS] = stand_in(
        DATA / "majorities-stand-in.csv", "The four majority spaces. Coffee's tiers are printed"
    )
    bonus_tiles: Annotated[list[BonusTile], TILES] = stand_in(
        DATA / "bonus-tiles-stand-in.csv", "The bonus tiles. Their strengths are printed"
    )

    # Derived. Sets of cards and of regions are as in `sim.kernel.bits`.
    in_pile: Annotated[list[int], PILES]
    of_kind: Annotated[list[int], len(Kind)]
    starting_hand: Annotated[list[int], 4]
    surcharge: Annotated[list[int], PLACES]
    lettered: Annotated[list[list[int]], LETTERS, 63]  # The books in each letter's supply,
    supply: Annotated[list[int], LETTERS]  # and the set of their places in that list.
    region_borders: Annotated[list[Borders], MOST_REGIONS]
    base_borders: Annotated[list[Borders], COMPANIES]
    top_value: Annotated[list[int], COMPANIES]
    book_scale: Scale
    diamond_scale: Scale
    tiers: Annotated[list[list[Tier]], 5, TIERS]  # By the kind of card that is counted.
    markers_each: int
